// Validates external input, spawns, destroys and edits, and appends them to the journal.
#include "core/session/session_state.h"

#include "base/queued_entries.h"
#include "core/session/ui_queries.h"

#include <playhead/edit_undo.h>
#include <playhead/scripted_input.h>

// The player's mapper receives the event unless the UI consumes it. Returns whether it did.
static bool deliver_event(ph_session *session, uint32_t player, const ph_device_event *event,
                          bool is_real) {
    session_play *play = &session->play;

    const menu_target target = session_get_menu_target(session, player);
    const bool is_consumed = menu_feed(&play->menu, &target, event);
    if (!is_consumed)
        (is_real ? mapper_feed : mapper_feed_scripted)(play->players.mappers[player], event);
    session_apply_settings(session);
    if (play->menu.controls.count > 0 || event->kind == PH_DEVICE_VIEWPORT) session->frame = NULL;
    return is_consumed;
}

static void route_event(ph_session *session, const ph_device_event *event, bool is_real) {
    if (event->kind == PH_DEVICE_KEY_LAYOUT) {
        session->settings.key_layout.characters[control_from_event(event)] = event->character;
        session->frame = NULL;
        return;
    }
    const ph_game *game = session->play.world->game;
    if (game && game->program) {
        ph_device_event typed = *event;
        if (event->kind == PH_DEVICE_KEY)
            typed.character = session->settings.key_layout.characters[control_from_event(event)];
        program_input_feed(&session->play.program_input, game->program, typed, is_real);
        return;
    }
    local_players *players = &session->play.players;
    players_route_event(players, session->play.world, event, is_real);
    for (uint32_t i = 0; i < players->routed.count; i++) {
        const routed_event *routed = &players->routed.items[i];
        // A key that several players bind operates a control once.
        if (deliver_event(session, routed->player, &routed->event, is_real) &&
            event->kind == PH_DEVICE_KEY)
            break;
    }
}

ph_status ph_session_feed(ph_session *session, const ph_device_event *event, ph_error *err) {
    ph_status status = session_check_running(session, err);
    if (status == PH_OK) status = mapper_check_event(event, err);
    if (status == PH_OK) route_event(session, event, true);
    return status;
}

ph_status ph_session_feed_scripted(ph_session *session, const ph_device_event *event,
                                   ph_error *err) {
    OWN_ERROR_IF_NULL(err);
    ph_status status = session_enter(session, err);
    if (status != PH_OK) return status;
    status = mapper_check_event(event, err);
    if (status == PH_OK) status = session_branch(session, err);
    if (status == PH_OK) route_event(session, event, false);
    return session_leave(session, status);
}

// A request at a past tick is validated against the newest code and content, which are activated
// temporarily. No journal entry is added.
typedef ph_status entry_validator(ph_session *session, const ph_journal_entry *entry,
                                  ph_error *err);

static ph_status check_in_newest_code(ph_session *session, entry_validator *check,
                                      const ph_journal_entry *entry, ph_error *err) {
    session_play *play = &session->play;
    if (play_is_newest(play)) return check(session, entry, err);
    ph_keyframe *before = session_make_keyframe(session);
    const bool has_newest_code = play->code_id == play->newest_id;
    ph_status status = has_newest_code ? PH_OK : session_swap(session, play->newest_id, NULL, err);
    if (status == PH_OK) session_apply_additions(session, play->addition_count);
    if (status == PH_OK) session_preview_newest_files(session);
    if (status == PH_OK) status = check(session, entry, err);
    session_restore_keyframe(session, before, &(ph_error){0});
    keyframe_release(before, session->pool);
    return status;
}

// `entry->value` is [player, value].
static ph_status parse_input(const session_play *play, const ph_journal_entry *entry,
                             uint32_t *channel, ph_vec2 *parsed, ph_error *err) {
    const uint32_t player = (uint32_t)entry->value.items[0].integer;
    if (input_check_player(play->world->game, player, err) != PH_OK) {
        ph_error_locate(err, NULL, (ph_place){0}, "player");
        return PH_OUT_OF_RANGE;
    }
    return mapper_parse(play->players.mappers[player], entry->name, entry->value.items[1], channel,
                        parsed, err);
}

static ph_status check_input(ph_session *session, const ph_journal_entry *entry, ph_error *err) {
    return parse_input(&session->play, entry, &(uint32_t){0}, &(ph_vec2){0}, err);
}

ph_status ph_session_set_player_input(ph_session *session, uint32_t player, const char *action,
                                      ph_value value, ph_error *err) {
    OWN_ERROR_IF_NULL(err);
    ph_status status = session_enter(session, err);
    if (status != PH_OK) return status;
    const ph_value parts[] = {ph_value_integer(player), value};
    const ph_journal_entry entry = {.name = action ? action : "",
                                    .value = ph_value_array(parts, PH_COUNT(parts))};
    status = check_in_newest_code(session, check_input, &entry, err);
    if (status == PH_OK) status = session_branch(session, err);
    uint32_t channel;
    ph_vec2 parsed;
    if (status == PH_OK) status = parse_input(&session->play, &entry, &channel, &parsed, err);
    if (status == PH_OK)
        mapper_set_scripted(session->play.players.mappers[player], channel, parsed);
    return session_leave(session, status);
}

ph_status ph_session_input(ph_session *session, const char *action, ph_value value, ph_error *err) {
    return ph_session_set_player_input(session, 0, action, value, err);
}

static ph_status preview_entry(session_play *play, const ph_journal_entry *entry, ph_error *err) {
    return entry->kind == PH_ENTRY_SPAWN
               ? world_spawn_now(play->world, &play->preview, &entry->value, err)
               : world_destroy_now(play->world, &play->preview, entry->name, err);
}

static ph_status check_structure(ph_session *session, const ph_journal_entry *entry,
                                 ph_error *err) {
    session_play *play = &session->play;
    const ph_journal *journal = &play->journal;
    const ph_scene *scene = play->world->scene; // an import replaces it
    if (is_cancellation(entry)) {
        play->has_preview = false;
        return PH_OK;
    }
    if (!play->has_preview) {
        tables_assign(&play->preview, &play->world->tables);
        const uint32_t first = ph_journal_find(journal, journal->now.tick), end = play_cursor(play);
        const text_map cancellations = map_cancellations(journal, first, end, &play->scratch);
        for (uint32_t i = first; i < end; i++) {
            if (!entry_waits_for_tick(journal_get_kind(journal, i))) continue;
            const ph_journal_entry pending = ph_journal_read(journal, i, &play->scratch);
            if (!is_cancelled(&cancellations, &pending, i)) preview_entry(play, &pending, err);
        }
    }
    const ph_status status = preview_entry(play, entry, err);
    // The entries that an import adds to the preview are valid only with its revision.
    play->has_preview = status == PH_OK && play->world->scene == scene;
    play->world->scene = scene;
    return status;
}

static ph_status change_structure(ph_session *session, ph_journal_entry entry, ph_error *err) {
    OWN_ERROR_IF_NULL(err);
    ph_status status = session_check_editable(session, err);
    if (status != PH_OK) return status;
    session_enter(session, err);
    status = check_in_newest_code(session, check_structure, &entry, err);
    if (status == PH_OK) status = session_branch(session, err);
    if (status == PH_OK) {
        log_queued_entry(session->play.world, &entry);
        session_insert(session, entry);
    }
    return session_leave(session, status);
}

ph_status ph_session_spawn(ph_session *session, ph_value object, ph_error *err) {
    return change_structure(session, (ph_journal_entry){PH_ENTRY_SPAWN, .value = object}, err);
}

ph_status ph_session_despawn(ph_session *session, const char *name, ph_error *err) {
    return change_structure(session, (ph_journal_entry){PH_ENTRY_DESTROY, .name = name ? name : ""},
                            err);
}

ph_status ph_session_cancel_queued(ph_session *session, const char *name, ph_error *err) {
    return change_structure(
        session,
        (ph_journal_entry){PH_ENTRY_DESTROY, name ? name : "", .value = ph_value_bool(true)}, err);
}

static ph_status check_edits(ph_session *session, const ph_journal_entry *entry, ph_error *err) {
    session_play *play = &session->play;
    return world_check_edits(play->world, get_entry_edits(entry, &play->scratch),
                             entry->value.count, err);
}

ph_journal_entry make_edit_entry(const ph_edit *edits, uint32_t count, ph_arena *arena) {
    ph_value *items = PH_ARENA_NEW(arena, ph_value, count);
    for (uint32_t i = 0; i < count; i++) {
        const ph_value parts[] = {ph_value_text(edits[i].target ? edits[i].target : ""),
                                  ph_value_text(edits[i].key ? edits[i].key : ""), edits[i].value};
        const ph_value edit = ph_value_array(parts, PH_COUNT(parts));
        items[i] = ph_value_copy(arena, &edit);
    }
    return (ph_journal_entry){PH_ENTRY_EDIT, .value = ph_value_array(items, count)};
}

ph_status ph_session_check_edits(ph_session *session, const ph_edit *edits, uint32_t count,
                                 ph_error *err) {
    OWN_ERROR_IF_NULL(err);
    const ph_status status = session_check_editable(session, err);
    if (status != PH_OK) return status;
    session_enter(session, err);
    const ph_journal_entry entry = make_edit_entry(edits, count, &session->play.scratch);
    return session_leave(session, check_in_newest_code(session, check_edits, &entry, err));
}

static ph_status submit_edits(ph_session *session, const ph_edit *edits, uint32_t count,
                              bool keeps_future, ph_error *err) {
    OWN_ERROR_IF_NULL(err);
    ph_status status = session_check_editable(session, err);
    if (status != PH_OK || count == 0) return status;
    session_enter(session, err);
    session_play *play = &session->play;
    ph_journal_entry entry = make_edit_entry(edits, count, &play->scratch);
    entry.name = session_get_level_label(session);
    status = check_in_newest_code(session, check_edits, &entry, err);
    if (status == PH_OK)
        status = (keeps_future ? session_activate_newest : session_branch)(session, err);
    if (status == PH_OK) {
        ph_edit *copies = get_entry_edits(&entry, &play->scratch);
        ph_edits_by_name(copies, count, play->world, &play->scratch);
        world_apply_edits(play->world, copies, count);
        session_add_pending(session, copies, count);
        play->has_preview = false;
        session_insert(session, entry);
    }
    return session_leave(session, status);
}

ph_status ph_session_edit(ph_session *session, const ph_edit *edits, uint32_t count,
                          ph_error *err) {
    return submit_edits(session, edits, count, session->play.loop.enabled, err);
}

ph_status ph_session_amend(ph_session *session, const ph_edit *edits, uint32_t count,
                           ph_error *err) {
    return submit_edits(session, edits, count, true, err);
}

const ph_journal *ph_session_journal(const ph_session *session) { return &session->play.journal; }

ph_journal *ph_session_copy_journal(const ph_session *session) {
    return ph_journal_copy(&session->play.journal);
}
