// A second session on the same history.
#include "core/session/session_state.h"

// `current` is the state of `session`.
static ph_status copy_play(ph_session *clone, ph_session *session, const ph_keyframe *current,
                           ph_error *err) {
    session_play *from = &session->play;
    session_play *play = &clone->play;
    const ph_play_desc desc = {
        .game = from->world->game, .code_id = from->code_id, .tunables = from->tunables};
    clone->original = from->world;
    ph_status status = session_prepare(clone, &desc, true, err);
    clone->original = NULL;
    if (status == PH_OK) {
        status = storage_check_clone(play->world, from->world,
                                     ph_buffer_bytes(&current->snapshot.systems), err);
    }
    if (status != PH_OK) return status;
    clone->state = PH_PAUSED;
    journal_assign(&play->journal, &from->journal);
    if (from->has_replaced) journal_assign(&play->replaced, &from->replaced);
    play->has_replaced = from->has_replaced;
    play->loop = from->loop;
    play->newest_id = from->newest_id;
    for (uint32_t i = 0; i < from->levels.count; i++)
        ARRAY_PUSH(play->levels, ph_scene_retain(from->levels.items[i]));
    play->codes.count = 0;
    for (uint32_t i = 0; i < from->codes.count; i++) ARRAY_PUSH(play->codes, from->codes.items[i]);
    for (uint32_t i = 0; i < from->history.entries.count; i++) {
        keyframe_entry m = from->history.entries.items[i];
        if (m.keyframe) {
            m.keyframe->reference_count++;
            m.backup_id = 0;
        }
        ARRAY_PUSH(play->history.entries, m);
    }
    play->history.bytes = from->history.bytes;
    for (uint32_t i = 0; i < from->memory_bases.count; i++) {
        memory_base base = from->memory_bases.items[i];
        if (base.snapshot) session->memory->retain(base.snapshot);
        ARRAY_PUSH(play->memory_bases, base);
    }
    return session_restore_keyframe(clone, current, err);
}

ph_session *ph_session_clone(ph_session *session, ph_error *err) {
    OWN_ERROR_IF_NULL(err);
    if (session_check_running(session, err) != PH_OK) return NULL;
    const ph_hooks *hooks = &session->hooks;
    const ph_session_desc desc = {
        .scene = session->scene,
        .threads = 1,
        .history_bytes = session->history_budget,
        .no_history = session->history_budget == 0,
        .hooks = {.context = hooks->context, .clock = hooks->clock, .find_code = hooks->find_code},
        .memory = session->memory,
    };
    ph_session *clone = ph_session_create(&desc, err);
    clone->is_clone = true;
    clone->systems.count = 0;
    for (uint32_t i = 0; i < session->systems.count; i++)
        ARRAY_PUSH(clone->systems, session->systems.items[i]);
    for (uint32_t i = 0; i < session->plugins.missing.count; i++)
        ph_problems_add(&clone->plugins.missing, PH_ERROR,
                        &session->plugins.missing.items[i].error);
    session->busy = true;
    ph_keyframe *current = session_make_keyframe(session);
    const ph_status status = copy_play(clone, session, current, err);
    keyframe_release(current, NULL);
    session->busy = false;
    if (status == PH_OK) return clone;
    session_free_play(clone);
    ph_session_destroy(clone);
    return NULL;
}
