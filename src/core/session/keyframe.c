// Keyframes: a world snapshot and a journal position.
#include "core/session/session_state.h"

ph_keyframe *session_make_keyframe(ph_session *session) {
    session_play *play = &session->play;
    ph_keyframe *keyframe = HEAP_NEW(ph_keyframe, 1);
    keyframe->reference_count = 1;
    keyframe->label = (keyframe_label){
        .position = play->journal.now,
        .digest = journal_get_digest(&play->journal, play_cursor(play)),
        .scene_hash = ph_scene_get_id(play->world->scene),
        .code_id = play->code_id,
        .active_additions = play->active_additions,
    };
    // Reserves about the previous size, to avoid reallocation.
    ph_buffer *saved = &keyframe->snapshot.systems;
    ph_buffer_extend(saved, play->saved_bytes + play->saved_bytes / 16);
    world_save(play->world, &keyframe->snapshot);
    play->saved_bytes = saved->size;
    return keyframe;
}

static ph_status restore_keyframe(ph_session *session, const ph_keyframe *keyframe,
                                  const ph_game *game, ph_error *err) {
    session_play *play = &session->play;
    // A thread can't go on in memory from before it started, or from other code.
    if (session->memory && (!keyframe->snapshot.has_lease || game != play->world->game))
        world_quiesce(play->world);
    if (game != play->world->game) {
        if (players_check_game(game, err) != PH_OK) return err->code;
        players_set_game(&play->players, game, &session->settings);
    }
    const ph_scene *level = session_find_level(session, keyframe->label.scene_hash);
    if (ph_scene_get_id(play->world->scene) != keyframe->label.scene_hash)
        session_replace_world(session, level, game, true);
    const ph_status status = world_restore(play->world, &keyframe->snapshot, game, err);
    if (keyframe->snapshot.has_lease) world_quiesce_absent_threads(play->world);
    play->journal.now = keyframe->label.position;
    play->active_additions = PH_MIN(keyframe->label.active_additions, play->addition_count);
    play->since_keyframe = (replay_cost){0};
    play->divergence.code = PH_OK;
    play->has_preview = false;
    players_resynchronize(&play->players, play->world);
    session_cut(session);
    return status;
}

ph_status session_restore_keyframe(ph_session *session, const ph_keyframe *keyframe,
                                   ph_error *err) {
    session_play *play = &session->play;
    const uint32_t id = keyframe->label.code_id;
    const ph_game *game;
    ph_status status = session_find_game(session, id, &game, err);
    if (status == PH_OK) status = restore_keyframe(session, keyframe, game, err);
    if (status == PH_OK) play->code_id = id;
    return status;
}

ph_keyframe *ph_session_keyframe(ph_session *session, ph_error *err) {
    if (session_check_running(session, err) != PH_OK) return NULL;
    session->busy = true;
    ph_keyframe *keyframe = session_make_keyframe(session);
    session->busy = false;
    return keyframe;
}

// Restarts the play at `keyframe`, discarding its history.
static ph_status restart_from_keyframe(ph_session *session, const ph_keyframe *keyframe,
                                       ph_error *err) {
    session_play *play = &session->play;
    if (!world_can_restore(play->world, &keyframe->snapshot))
        return ph_error_set(err, PH_CONFLICT,
                            "the keyframe is of another game, or of other systems");
    const ph_status status = restore_keyframe(session, keyframe, play->world->game, err);
    const uint64_t tick = keyframe->label.position.tick;
    while (play->history.entries.count > 0)
        session_remove_keyframe(session, play->history.entries.count - 1);
    ph_journal empty = {play->journal.seed, tick, tick, .now.tick = tick};
    journal_copy_pins(&empty, &play->journal);
    journal_clear(&play->journal);
    play->journal = empty;
    play->has_replaced = play->amending = play->loop.enabled = false;
    play->logged_tick = tick;
    session_check_tick(session);
    session_back_up_journal(session);
    session_back_up(session, session_add_keyframe(session));
    return status;
}

ph_status ph_session_restore(ph_session *session, const ph_keyframe *keyframe, ph_error *err) {
    OWN_ERROR_IF_NULL(err);
    const ph_status status = session_check_running(session, err);
    if (status != PH_OK) return status;
    if (!keyframe) return ph_error_set(err, PH_MISSING, "the keyframe is NULL");
    const keyframe_label *label = &keyframe->label;
    if (!session_find_level(session, label->scene_hash))
        return ph_error_set(err, PH_CONFLICT, "the keyframe is of another scene");
    session_enter(session, err);
    const session_play *play = &session->play;
    const bool is_in_history =
        keyframe->snapshot.tables.session == play->world->tables.session &&
        (session->history_budget == 0 || label->position.tick >= session_get_first_tick(session)) &&
        journal_leads_to(&play->journal, label->position, label->digest);
    return session_leave(session, (is_in_history ? session_restore_keyframe
                                                 : restart_from_keyframe)(session, keyframe, err));
}

void ph_keyframe_destroy(ph_keyframe *keyframe) { keyframe_release(keyframe, NULL); }
