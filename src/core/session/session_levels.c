// Levels: the scenes that a play has loaded, and transitions between them.
#include "core/session/session_state.h"

#include "core/session/progress_state.h"
#include "core/systems/audio/mixer.h"

#include <playhead/prefab.h>

static ph_status attach(ph_world *world, void **self, ph_error *err) {
    (void)self, (void)err;
    tables_add_single(&world->tables, &ph_type_preload_state);
    return PH_OK;
}

const ph_system progress_system = {.name = "levels", .state = &ph_type_progress, .attach = attach};

const ph_scene *session_find_level(const ph_session *session, uint64_t identity) {
    if (ph_scene_get_id(session->scene) == identity) return session->scene;
    for (uint32_t i = 0; i < session->play.levels.count; i++) {
        const ph_scene *level = session->play.levels.items[i];
        if (ph_scene_get_id(level) == identity) return level;
    }
    return NULL;
}

ph_status ph_level_change(ph_world *world, const char *path) {
    if (world_check_writable(world, __func__) != PH_OK ||
        world_check_text(world, __func__, "path", path) != PH_OK)
        return world->error.code;
    ph_error err;
    const ph_scene *level = session_load_level(world->session, path, &err);
    ph_problems problems = {0};
    if (level) world_check_level(world, level, &problems);
    if (!level || extract_first_error(&problems, &err) != PH_OK) {
        char text[PH_ERROR_TEXT_SIZE];
        return world_fail(world, __func__, err.code, "%s", ph_error_format(&err, PH_ERROR, text));
    }
    const ph_text next = tables_intern(&world->tables, ph_scene_project(level)->scene_file);
    PH_STATE(world, progress)->next_level = next;
    return PH_OK;
}

ph_world *ph_session_preview_level(ph_session *session, const char *path, ph_error *err) {
    OWN_ERROR_IF_NULL(err);
    if (session_check_running(session, err) != PH_OK) return NULL;
    const ph_scene *level = session_load_level(session, path, err);
    return level ? world_preview_level(session->play.world, level) : NULL;
}

void ph_level_preview_destroy(ph_world *preview) { world_destroy(preview); }

const char *session_get_level_label(ph_session *session) {
    const char *file = ph_scene_project(ph_session_level(session))->scene_file;
    return scene_has_path(session->scene, file) ? "" : file;
}

const char *ph_level_path(ph_world *world) {
    const ph_text level = world->runtime ? PH_READ_STATE(world, progress)->level : (ph_text){0};
    return level.id ? tables_get_text(&world->tables, level)
                    : ph_scene_project(world->scene)->scene_file;
}

void session_replace_world(ph_session *session, const ph_scene *level, const ph_game *game,
                           bool skip_components) {
    session_play *play = &session->play;
    world_desc desc = make_world_desc(session, level, game, skip_components);
    desc.tag = play->world->tables.session;
    play->world = world_replace(play->world, &desc);
    session_attach_world(session);
    session->cut = true;
}

void session_apply_level_change(ph_session *session) {
    session_play *play = &session->play;
    ph_world *world = play->world;
    if (!PH_READ_STATE(world, progress)->next_level.id) return;
    play->is_changing_level = true;
    play->level_change_tick = play->journal.now.tick;
    world_end_level(world);
    tables old = {0};
    tables_assign(&old, &world->tables);
    const char *path = tables_get_text(&old, PH_READ_STATE(world, progress)->next_level);
    ph_error err;
    const ph_scene *level = session_load_level(session, path, &err);
    if (level) {
        const voice_list voices = mixer_leave_level(world, ph_scene_get_id(world->scene));
        const recorded_focus focus = draw_get_canvas(world)->focus;
        session_replace_world(session, level, world->game, false);
        world = play->world;
        draw_get_canvas(world)->focus = focus;
        world_open(world);
        world_inherit(world, &old);
        world_inherit_state(world, &old, &ph_type_progress);
        world_inherit_state(world, &old, &ph_type_preload_state);
        input_inherit_state(world, &old);
        world_inherit_state(world, &old, sound_system.state);
        mixer_enter_level(world, voices);
        progress *state = PH_STATE(world, progress);
        state->level = state->next_level;
        state->next_level = (ph_text){0};
        world_close(world);
        session_apply_shared_additions(session);
        world_open(world);
        world_resume_edits(world, &old);
        world_close(world);
        world_start(world);
    } else {
        ph_fail(world, "%s: %s", path, err.message);
    }
    tables_free(&old);
    play->is_changing_level = false;
}
