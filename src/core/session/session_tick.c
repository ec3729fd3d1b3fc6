// Runs one tick: applies the journal's entries, then records or checks the hash.
#include "core/session/session_state.h"

#include "base/queued_entries.h"
#include "base/strings.h"
#include "base/value_literals.h"
#include "core/session/tick_check.h"

#include <playhead/file_hosting.h>

#include <inttypes.h>

static void append_input(session_play *play, const char *name, double x, double y) {
    const ph_value axes[] = {ph_value_number(x), ph_value_number(y)};
    journal_append(
        &play->journal,
        &(ph_journal_entry){PH_ENTRY_INPUT, name, ph_value_array(axes, 2), play->journal.now.tick});
}

static void record_player_input(session_play *play, uint32_t player) {
    ph_vec2 values[CHANNEL_COUNT];
    if (!mapper_read_values(play->players.mappers[player], values)) return;
    for (uint32_t channel = 0; channel < CHANNEL_COUNT; channel++) {
        const ph_vec2 old = input_read_channel(play->world, player, channel);
        if (old.x == values[channel].x && old.y == values[channel].y) continue;
        const char *name =
            input_get_channel_name(play->world->game, player, channel, &play->scratch);
        append_input(play, name, (double)values[channel].x, (double)values[channel].y);
    }
}

static void record_input(session_play *play) {
    program_input_record(&play->program_input, &play->journal);
    players_follow_world(&play->players, play->world);
    for (uint32_t player = 0; player < play->players.count; player++)
        record_player_input(play, player);
    focus_input inputs[FOCUS_SCOPE_COUNT];
    const uint32_t count = menu_list_focus_inputs(&play->menu, play->world, inputs);
    for (uint32_t i = 0; i < count; i++)
        append_input(play, inputs[i].name, (double)inputs[i].key, 0);
}

ph_edit *get_entry_edits(const ph_journal_entry *entry, ph_arena *arena) {
    ph_edit *edits = PH_ARENA_NEW(arena, ph_edit, entry->value.count);
    for (uint32_t i = 0; i < entry->value.count; i++) {
        const ph_value *parts = entry->value.items[i].items;
        edits[i] = (ph_edit){parts[0].text, parts[1].text, parts[2]};
    }
    return edits;
}

ph_status session_apply_edits(ph_session *session, const ph_journal_entry *entry, ph_error *err) {
    session_play *play = &session->play;
    const ph_edit *edits = get_entry_edits(entry, &play->scratch);
    const ph_status status = world_check_edits(play->world, edits, entry->value.count, err);
    if (status == PH_OK) world_apply_edits(play->world, edits, entry->value.count);
    play->has_preview = false;
    return status;
}

void log_queued_entry(ph_world *world, const ph_journal_entry *entry) {
    world_log_queued_edit(world, get_entry_object_name(entry),
                          entry->kind == PH_ENTRY_SPAWN ? entry->value : (ph_value){0});
}

void report_skipped(ph_world *world, const char *description, const ph_error *err) {
    world_log(world, PH_WARNING, "skipped a recorded %s: %s%s%s", description, err->key,
              err->key[0] ? ": " : "", err->message);
}

ph_status session_catch_up(ph_session *session, uint32_t end, ph_error *err) {
    session_play *play = &session->play;
    ph_journal *journal = &play->journal;
    const uint32_t first = ph_journal_find(journal, journal->now.tick);
    for (uint32_t i = first + journal->now.entry_offset; i < end; i++) {
        // The journal position never advances past input, which a branch must be able to drop.
        if (journal_get_kind(journal, i) == PH_ENTRY_INPUT) continue;
        ph_arena_reset(&play->scratch);
        const ph_journal_entry entry = ph_journal_read(journal, i, &play->scratch);
        if (entry.kind == PH_ENTRY_CODE) {
            const ph_status status =
                session_swap(session, (uint32_t)entry.value.integer, NULL, err);
            if (status != PH_OK) return status;
        } else if (is_structural_entry(entry.kind)) {
            log_queued_entry(play->world, &entry);
        } else if (entry.kind == PH_ENTRY_FILE) {
            session_replay_file_change(session, &entry);
        } else if (entry.kind == PH_ENTRY_CONTENT) {
            session_apply_additions(session, (uint32_t)entry.value.integer);
        } else if (entry.kind == PH_ENTRY_EDIT) {
            ph_error edit_error;
            if (session_apply_edits(session, &entry, &edit_error) != PH_OK)
                report_skipped(play->world, "edit", &edit_error);
        }
        journal->now.entry_offset = i + 1 - first;
    }
    return PH_OK;
}

static void apply_in_tick(ph_world *world, const ph_journal_entry *entry) {
    ph_error err;
    if (entry->kind == PH_ENTRY_INPUT) {
        uint32_t player;
        const uint32_t channel = input_find_channel(world->game, entry->name, &player);
        const ph_vec2 value = {(float)entry->value.items[0].number,
                               (float)entry->value.items[1].number};
        if (channel != NO_CHANNEL) {
            input_set_channel(world, player, channel, value);
        } else if (!program_input_apply(world, entry)) {
            preload_apply_input(world, entry->name);
            menu_apply_focus_input(world, entry->name, entry->value.items[0].number);
        }
    } else if (entry->kind == PH_ENTRY_SPAWN) {
        if (world_spawn_now(world, &world->tables, &entry->value, &err) != PH_OK)
            report_skipped(world, "spawn", &err);
    } else if (world_destroy_now(world, &world->tables, entry->name, &err) != PH_OK) {
        report_skipped(world, "destroy", &err);
    }
}

static void run_tick(session_play *play) {
    ph_journal *journal = &play->journal;
    const uint64_t done = journal->now.tick;
    play->has_preview = false;
    world_begin_tick(play->world);
    const uint32_t first = ph_journal_find(journal, done), end = ph_journal_find(journal, done + 1);
    ph_arena arena = {0};
    const text_map cancellations = map_cancellations(journal, first, end, &arena);
    for (uint32_t i = first; i < end; i++) {
        if (!entry_waits_for_tick(journal_get_kind(journal, i))) continue;
        ph_arena_reset(&play->scratch);
        const ph_journal_entry entry = ph_journal_read(journal, i, &play->scratch);
        if (!is_cancelled(&cancellations, &entry, i)) apply_in_tick(play->world, &entry);
    }
    ph_arena_free(&arena);
    world_finish_tick(play->world);
    journal->now = (journal_position){.tick = done + 1};
}

static void report_divergence(session_play *play) {
    const journal_position now = play->journal.now;
    const uint32_t index = history_find(&play->history, now);
    const keyframe_entry *m = index != NO_KEYFRAME ? &play->history.entries.items[index] : NULL;
    ph_error difference = {0};
    const bool found = m && m->keyframe && !position_is_before(m->label.position, now) &&
                       world_can_restore(play->world, &m->keyframe->snapshot) &&
                       world_find_difference(play->world, &m->keyframe->snapshot, &difference);
    play->diverged_tick = now.tick;
    ph_error_set(&play->divergence, PH_DIVERGED,
                 "tick %" PRIu64 " differs from its recorded run%s%s", now.tick, found ? ": " : "",
                 difference.message);
    if (play->journal.foreign_simulation) {
        text_append(play->divergence.message, sizeof play->divergence.message,
                    "; that had simulation version %u, and this Playhead has version %d",
                    play->journal.foreign_simulation, PH_SIMULATION_VERSION);
    }
    world_set_silent(play->world, false);
    world_log(play->world, PH_ERROR, "%s", play->divergence.message);
}

bool play_matches_recorded_tick(const session_play *play) {
    const ph_journal *journal = &play->journal;
    const uint64_t index = journal->now.tick - journal->first_tick;
    return index >= journal->checks.count ||
           journal->checks.items[index] == (uint32_t)store_hash(&play->world->tables.store);
}

bool session_check_tick(ph_session *session) {
    session_play *play = &session->play;
    ph_journal *journal = &play->journal;
    if (journal->now.tick - journal->first_tick == journal->checks.count) {
        ARRAY_PUSH(journal->checks, (uint32_t)store_hash(&play->world->tables.store));
        // Every earlier check has matched, so all are valid for this simulation version.
        if (play->divergence.code == PH_OK) journal->foreign_simulation = 0;
        return true;
    }
    if (play_matches_recorded_tick(play)) return true;
    if (play->divergence.code == PH_OK) report_divergence(play);
    return false;
}

static void report_tick(ph_session *session, bool repeated, double seconds) {
    ph_world *world = session->play.world;
    ph_tick_report report = {
        .tick = ph_world_tick(world), .repeated = repeated, .seconds = seconds};
    ph_world_events(world, &report.event_count);
    report.costs = world_get_costs(world, &report.cost_count);
    report.behaviour_costs = world_get_behaviour_costs(world, &report.behaviour_cost_count);
    session->hooks.ticked(session->hooks.context, &report);
}

bool ph_session_is_repeating_tick(const ph_session *session) {
    const session_play *play = &session->play;
    const uint64_t tick = play->files.running_tick;
    // A clone in a new process runs `start` again too.
    return session->is_clone || (tick > 0 && (play->seeking || tick <= play->logged_tick));
}

ph_status session_tick(ph_session *session, ph_error *err) {
    session_play *play = &session->play;
    ph_journal *journal = &play->journal;
    const uint64_t tick = journal->now.tick + 1;
    const bool recorded = tick <= journal->last_tick;
    const bool repeated = tick <= play->logged_tick;
    world_set_silent(play->world, repeated || play->seeking);
    ph_status status = session_catch_up(session, ph_journal_find(journal, tick), err);
    if (status == PH_OK && !recorded) status = session_activate_newest(session, err);
    if (status != PH_OK) {
        world_set_silent(play->world, false);
        return status;
    }
    if (!recorded) {
        if (play->has_script) session_apply_script(session);
        record_input(play);
        journal->last_tick = tick;
    }
    session_update_preloads(session, !recorded);
    session_back_up_journal(session);

    const double started = session_now(session);
    play->is_first_run = !recorded && !play->is_replay;
    session->speaker.muted = play->seeking || session->is_clone;
    session->speaker.newest = session->next_scene;
    play->files.running_tick = tick;
    play->files.tick_serial++;
    session_share_files(session);
    run_tick(play);
    session_apply_level_change(session);
    session_share_files(session);
    play->files.running_tick = 0;
    play->is_first_run = false;
    if (!play->seeking) play->logged_tick = PH_MAX(play->logged_tick, tick);
    const bool matches = session_check_tick(session);
    const double seconds = session_now(session) - started;
    world_set_silent(play->world, false);
    if (recorded) players_resynchronize(&play->players, play->world);
    if (recorded) program_input_resynchronize(&play->program_input);
    if (matches) session_update_history(session, seconds);
    if (session->hooks.ticked) report_tick(session, repeated, seconds);
    return PH_OK;
}
