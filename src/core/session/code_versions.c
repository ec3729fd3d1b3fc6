// The game builds that a play has loaded: swapping between them, and unloading unused ones.
#include "core/session/session_state.h"

#include <playhead/describe.h>
#include <playhead/reload.h>

static ph_code *find_code(session_play *play, uint32_t id) {
    for (uint32_t i = play->codes.count; i-- > 0;) {
        if (play->codes.items[i].id == id) return &play->codes.items[i];
    }
    return NULL;
}

void session_register_code(ph_session *session, uint32_t id) {
    if (!find_code(&session->play, id)) ARRAY_PUSH(session->play.codes, (ph_code){.id = id});
}

ph_status session_find_game(ph_session *session, uint32_t id, const ph_game **game, ph_error *err) {
    session_play *play = &session->play;
    ph_code *code = find_code(play, id);
    *game = code ? code->game : NULL;
    if (*game || id == play->code_id) return PH_OK;
    if (!code || !session->hooks.find_code)
        return ph_error_set(err, PH_UNAVAILABLE, "the code that ran then is no longer loaded");
    ph_code found = {0};
    ph_status status = session->hooks.find_code(session->hooks.context, id, &found, err);
    if (status == PH_OK) status = ph_game_check(found.game, err);
    if (status != PH_OK) return status;
    *code = (ph_code){found.game, id, found.bytes};
    *game = found.game;
    return PH_OK;
}

ph_status session_swap(ph_session *session, uint32_t id, ph_problems *report, ph_error *err) {
    session_play *play = &session->play;
    const ph_game *old_game = play->world->game;
    const ph_game *game;
    if (session_find_game(session, id, &game, err) != PH_OK) return err->code;
    if (old_game && old_game->program && old_game->program->has_own_loop())
        return ph_error_set(err, PH_NEEDS_RESTART, "`main` is still running in the old code");
    // A thread of the old code would go on using the old statics.
    if (session->memory) world_quiesce(play->world);
    if (players_check_game(game, err) != PH_OK ||
        world_swap(play->world, game, report, err) != PH_OK)
        return err->code;
    world_open(play->world);
    input_migrate_actions(play->world, old_game);
    world_close(play->world);
    players_set_game(&play->players, game, &session->settings);
    play->code_id = id;
    play->has_preview = false;
    return PH_OK;
}

// Adds a keyframe, so that a later seek needs neither the migration nor the old code.
static ph_status activate_code(ph_session *session, uint32_t id, ph_problems *report,
                               ph_error *err) {
    const ph_status status = session_swap(session, id, report, err);
    if (status != PH_OK) return status;
    session_insert(session, (ph_journal_entry){PH_ENTRY_CODE, .value = ph_value_integer(id)});
    session_add_keyframe(session);
    return PH_OK;
}

bool play_is_newest(session_play *play) {
    return play->code_id == play->newest_id && play->active_additions >= play->addition_count &&
           !play_has_outdated_files(play);
}

ph_status session_activate_newest(ph_session *session, ph_error *err) {
    const session_play *play = &session->play;
    const ph_status status = play->code_id == play->newest_id
                                 ? PH_OK
                                 : activate_code(session, play->newest_id, NULL, err);
    if (status == PH_OK) session_activate_additions(session);
    if (status == PH_OK) session_activate_newest_files(session);
    return status;
}

static void mark_used(session_play *play, uint32_t id, bool *used) {
    const ph_code *code = find_code(play, id);
    if (code) used[code - play->codes.items] = true;
}

static void mark_reloads(session_play *play, const ph_journal *journal, journal_position from,
                         bool *used) {
    ph_arena arena = {0};
    for (uint32_t i = journal_get_index(journal, from); i < journal->marks.count; i++) {
        if (journal_get_kind(journal, i) != PH_ENTRY_CODE) continue;
        mark_used(play, (uint32_t)ph_journal_read(journal, i, &arena).value.integer, used);
    }
    ph_arena_free(&arena);
}

void session_retire_unused(ph_session *session) {
    session_play *play = &session->play;
    if (play->codes.count < 2 || world_lease_count(play->world) > 0) return;
    bool *used = HEAP_NEW(bool, play->codes.count);
    mark_used(play, play->code_id, used);
    mark_used(play, play->newest_id, used);
    if (play->history.entries.count > 0) {
        const keyframe_label *first = &play->history.entries.items[0].label;
        mark_used(play, first->code_id, used);
        mark_reloads(play, &play->journal, first->position, used);
        mark_reloads(play, &play->replaced, first->position, used);
    }
    const uint32_t count = play->codes.count;
    play->codes.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const ph_code code = play->codes.items[i];
        if (used[i]) {
            play->codes.items[play->codes.count++] = code;
        } else if (session->hooks.retire) {
            session->hooks.retire(session->hooks.context, code.id);
        }
    }
    free(used);
}

static ph_status quiesce_game(ph_world *world, ph_error *err) {
    world_quiesce(world);
    const uint32_t leases = world_lease_count(world);
    if (leases == 0) return PH_OK;
    return ph_error_set(err, PH_BUSY, "the game holds %u lease%s on its code", leases,
                        leases == 1 ? "" : "s");
}

static ph_status reload_code(ph_session *session, ph_code code, ph_problems *report,
                             ph_error *err) {
    session_play *play = &session->play;
    if (!code.game) return ph_error_set(err, PH_MISSING, "the new game is NULL");
    if (!play->world->game)
        return ph_error_set(err, PH_NEEDS_RESTART, "this play started without game code");
    if (find_code(play, code.id))
        return ph_error_set(err, PH_CONFLICT, "the play already has code with the id %u", code.id);
    ph_status status = ph_game_check(code.game, err);
    if (status == PH_OK) status = quiesce_game(play->world, err);
    if (status != PH_OK) return status;
    ARRAY_PUSH(play->codes, code);
    status = activate_code(session, code.id, report, err);
    if (status != PH_OK) {
        play->codes.count--;
        return status;
    }
    play->newest_id = code.id;
    session_enforce_budget(session);
    session_retire_unused(session);
    return PH_OK;
}

ph_status ph_session_reload(ph_session *session, ph_code code, ph_problems *report, ph_error *err) {
    OWN_ERROR_IF_NULL(err);
    const ph_status status = session_enter(session, err);
    return status != PH_OK ? status
                           : session_leave(session, reload_code(session, code, report, err));
}
