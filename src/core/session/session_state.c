// Session creation, and the transitions between editing, playing and paused.
#include "core/session/session_state.h"

#include "core/session/progress_state.h"
#include "core/systems/audio/mixer.h"
#include "core/systems/builtin_systems.h"
#include "core/systems/motion/movers.h"
#include "core/systems/physics/physics_system.h"
#include "core/world/prebuilt_components.h"
#include "platform/threading.h"

#include <playhead/describe.h>

enum { DEFAULT_MAX_TICKS = 8, MAX_THREADS = 256, DEFAULT_HISTORY_BYTES = 512 << 20 };

enum { MIN_SOUND_RATE = 8000, MAX_SOUND_RATE = 192000 };

static const ph_system *const builtin_systems[] = {
    &draw_system,    &input_system,   &progress_system,   &movers_system,  &characters_system,
    &physics_system, &terrain_system, &animations_system, &cameras_system, &sound_system};

static ph_status check_desc(const ph_session_desc *desc, ph_error *err) {
    if (!desc || !desc->scene) return ph_error_set(err, PH_MISSING, "a session needs a scene");
    if (desc->sound_rate &&
        (desc->sound_rate < MIN_SOUND_RATE || desc->sound_rate > MAX_SOUND_RATE)) {
        return ph_error_set(err, PH_OUT_OF_RANGE, "got a sound rate of %u, expected %d to %d",
                            desc->sound_rate, MIN_SOUND_RATE, MAX_SOUND_RATE);
    }
    if (desc->threads > MAX_THREADS) {
        return ph_error_set(err, PH_OUT_OF_RANGE, "got %u threads, expected at most %d",
                            desc->threads, MAX_THREADS);
    }
    for (uint32_t i = 0; i < desc->system_count; i++) {
        const ph_status status = world_check_system(desc->systems[i], err);
        if (status != PH_OK) return status;
    }
    return PH_OK;
}

static void session_free_prebuilt(ph_session *session) {
    physics_free_prebuilt(session->prebuilt_physics);
    session->prebuilt_physics = NULL;
    prebuilt_components_destroy(session->prebuilt_components);
    session->prebuilt_components = NULL;
}

static void set_authored_scene(ph_session *session, ph_scene *scene) {
    session_free_prebuilt(session);
    world_destroy(session->authored);
    ph_scene_release(session->scene);
    session->scene = scene;
    session->authored = world_create_read_only(scene);
    session->frame = NULL;
}

ph_session *ph_session_create(const ph_session_desc *desc, ph_error *err) {
    if (check_desc(desc, err) != PH_OK) return NULL;
    ph_session *session = HEAP_NEW(ph_session, 1);
    for (size_t i = 0; i < PH_COUNT(builtin_systems); i++)
        ARRAY_PUSH(session->systems, builtin_systems[i]);
    session->builtin_count = session->systems.count;
    for (uint32_t i = 0; i < desc->system_count; i++)
        ARRAY_PUSH(session->systems, desc->systems[i]);
    session->plugins.enabled = desc->load_plugins;
    session->registered_count = session->systems.count;
    session->threads = desc->threads ? desc->threads : os_count_cores();
    session->max_ticks = desc->max_ticks ? desc->max_ticks : DEFAULT_MAX_TICKS;
    if (!desc->no_history)
        session->history_budget = desc->history_bytes ? desc->history_bytes : DEFAULT_HISTORY_BYTES;
    speaker_init(&session->speaker, desc->sound_rate ? desc->sound_rate : PH_USUAL_SOUND_RATE);
    session->speaker.find_level = session_find_level;
    settings_init(&session->settings);
    session->hooks = desc->hooks;
    session->memory = desc->memory;
    session->announces_systems = desc->announces_systems;
    session->pool = store_pool_create(session->threads);
    session->cut = true;
    set_authored_scene(session, ph_scene_retain(desc->scene));
    return session;
}

void ph_session_destroy(ph_session *session) {
    if (!session || ph_session_stop(session, NULL) != PH_OK) return;
    session_free_prebuilt(session);
    world_destroy(session->authored);
    ph_scene_release(session->scene);
    store_pool_destroy(session->pool);
    speaker_free(&session->speaker);
    settings_free(&session->settings);
    file_set_free(&session->unsaved_texts);
    ARRAY_FREE(session->systems);
    plugins_free(&session->plugins);
    ph_problems_free(&session->reload_errors);
    free(session);
}

ph_status session_check_idle(const ph_session *session, ph_error *err) {
    if (!session->busy) return PH_OK;
    return ph_error_set(err, PH_WRONG_STATE, "a session can't be called from its own callback");
}

ph_status session_check_running(const ph_session *session, ph_error *err) {
    const ph_status status = session_check_idle(session, err);
    if (status != PH_OK || session->state != PH_EDITING) return status;
    return ph_error_set(err, PH_WRONG_STATE, "nothing is playing; play first");
}

ph_status ph_session_set_scene(ph_session *session, const ph_scene *scene, ph_error *err) {
    const ph_status status = scene ? session_check_idle(session, err)
                                   : ph_error_set(err, PH_MISSING, "the scene is NULL");
    if (status != PH_OK) return status;
    ph_scene *retained = ph_scene_retain(scene);
    if (session->state == PH_EDITING) {
        set_authored_scene(session, retained);
    } else {
        ph_scene_release(session->next_scene);
        session->next_scene = retained;
        session->frame = NULL; // its fonts measure the frame's text
    }
    return PH_OK;
}

ph_status session_enter(ph_session *session, ph_error *err) {
    const ph_status status = session_check_running(session, err);
    if (status != PH_OK) return status;
    session->busy = true;
    ph_arena_reset(&session->play.scratch);
    return PH_OK;
}

ph_status session_leave(ph_session *session, ph_status status) {
    session_back_up_journal(session);
    session->frame = NULL;
    session->busy = false;
    return status;
}

static void call_hook(const ph_session *session, void (*hook)(void *context)) {
    if (hook) hook(session->hooks.context);
}

void session_cut(ph_session *session) {
    session->frame = NULL;
    session->cut = true;
    if (session->state == PH_EDITING) return;
    session->play.clock = (tick_clock){0};
    session->play.rumbles.count = 0;
    program_input_resynchronize(&session->play.program_input);
    session->play.presented_seconds = ph_world_seconds(session->play.world);
}

void ph_session_warm_up(ph_session *session) {
    if (session->state != PH_EDITING || session->busy || session->prebuilt_physics) return;
    ph_world *world = world_create(&(world_desc){.scene = session->scene,
                                                 .systems = builtin_systems,
                                                 .system_count = PH_COUNT(builtin_systems),
                                                 .threads = session->threads,
                                                 .tag = 1,
                                                 .pool = session->pool,
                                                 .skip_components = true},
                                   NULL);
    if (world) session->prebuilt_physics = physics_prebuild(world);
    world_destroy(world);
}

void ph_session_warm_up_components(ph_session *session, ph_bytes types) {
    if (session->state != PH_EDITING || session->busy) return;
    prebuilt_components_destroy(session->prebuilt_components);
    session->prebuilt_components =
        prebuilt_components_create(session->scene, types, make_session_tag());
}

ph_status ph_session_play(ph_session *session, const ph_play_desc *desc, ph_error *err) {
    static const ph_play_desc defaults = {0};
    OWN_ERROR_IF_NULL(err);
    ph_status status = session_check_idle(session, err);
    if (status != PH_OK || session->state != PH_EDITING) return status;
    session->busy = true;
    status = session_begin(session, desc ? desc : &defaults, err);
    session_free_prebuilt(session);
    if (status != PH_OK) {
        const bool hook_was_called = session->state != PH_EDITING;
        session->state = PH_EDITING; // so that the caller's code is not retired
        session_free_play(session);
        if (hook_was_called) call_hook(session, session->hooks.stop);
    }
    session->cut = true; // not session_cut, which would cancel a rumble that `start` began
    return session_leave(session, status);
}

void session_pause(ph_session *session) {
    if (session->state != PH_PLAYING) return;
    session->state = PH_PAUSED;
    session->play.clock = (tick_clock){0};
    world_restart_interpolation(session->play.world);
    call_hook(session, session->hooks.pause);
}

ph_status ph_session_pause(ph_session *session, ph_error *err) {
    const ph_status status = session_check_idle(session, err);
    if (status != PH_OK || session->state != PH_PLAYING) return status;
    session_enter(session, err);
    session_pause(session);
    return session_leave(session, PH_OK);
}

ph_status ph_session_resume(ph_session *session, ph_error *err) {
    const ph_status status = session_check_idle(session, err);
    if (status != PH_OK || session->state != PH_PAUSED) return status;
    session_enter(session, err);
    session->state = PH_PLAYING;
    *world_get_outcome(session->play.world) = (world_outcome){0};
    call_hook(session, session->hooks.resume);
    return session_leave(session, PH_OK);
}

ph_status ph_session_stop(ph_session *session, ph_error *err) {
    const ph_status status = session_check_idle(session, err);
    if (status != PH_OK || session->state == PH_EDITING) return status;
    session_enter(session, err);
    // A replay does not write saved games, even at its end.
    session->play.is_first_run = !play_has_future(&session->play) && !session->play.is_replay;
    if (!session->is_clone) world_stop(session->play.world);
    session_free_play(session);
    if (session->next_scene) set_authored_scene(session, session->next_scene);
    session->next_scene = NULL;
    session_cut(session);
    call_hook(session, session->hooks.stop);
    return session_leave(session, PH_OK);
}
