// Finds what made a change to a field, by replaying the change's step with a watchpoint.
#include "base/strings.h"
#include "host/field_storage.h"
#include "host/query_worker.h"
#include "platform/watchpoint.h"
#include "protocol/query_values.h"

#include <inttypes.h>

typedef enum write_cause {
    CAUSE_NONE,
    CAUSE_CODE,
    CAUSE_PHYSICS,
    CAUSE_SYSTEM,
    CAUSE_EDIT,
    CAUSE_MIGRATION,
    CAUSE_SPAWN,
    CAUSE_DESTROY,
    CAUSE_LEVEL,
    CAUSE_ENGINE,
    CAUSE_UNKNOWN,
} write_cause;

static const struct {
    const char *name, *description;
} causes[] = {
    [CAUSE_CODE] = {"code", "written by the game's code"},
    [CAUSE_PHYSICS] = {"physics", "changed by physics"},
    [CAUSE_SYSTEM] = {"system", "changed by the system"},
    [CAUSE_EDIT] = {"edit", "changed by a live edit"},
    [CAUSE_MIGRATION] = {"migration", "changed by the migration of a reload"},
    [CAUSE_SPAWN] = {"spawn", "created with its object, component or list item"},
    [CAUSE_DESTROY] = {"destroy", "removed with its object, component or list item"},
    [CAUSE_LEVEL] = {"level", "changed by entering a level"},
    [CAUSE_ENGINE] = {"engine", "changed by Playhead, as by a queued change or a rejected write"},
    [CAUSE_UNKNOWN] = {"unknown", "changed with no write to its memory, as by a system call"},
};

typedef struct write_watch {
    history_query *query;
    const ph_field_location *location;
    uint32_t write_count;
    const char *system; // that was running at the last write, or NULL
    bool changes_level;
    bool is_last_write_seen;
    os_crash stack;

    uint32_t stop_count; // the write at which to call `on_write`, or 0
    void (*on_write)(void *context, uintptr_t program_counter);
    void *context;
} write_watch;

static bool visit_memory(void *context, os_memory_visitor *visit, void *visitor_context) {
    write_watch *watch = context;
    const bool is_located =
        ph_session_visit_field(watch->query->session, watch->location, visit, visitor_context);
    watch->changes_level |= !is_located;
    return is_located;
}

static bool count_write(void *context) {
    write_watch *watch = context;
    watch->system = ph_session_get_running_system(watch->query->session);
    return ++watch->write_count != watch->stop_count;
}

static void report_stop(void *context, uintptr_t program_counter) {
    const write_watch *watch = context;
    watch->on_write(watch->context, program_counter);
}

static ph_status watch_step(const field_change *change, write_watch *watch) {
    history_query *q = watch->query;
    ph_status status = ph_session_seek_position(q->session, change->start, q->err);
    if (status != PH_OK) return status;
    watch->location = change->new_value.kind != PH_VALUE_NONE
                          ? change->location
                          : storage_locate_field(q->session, q->params, q->arena);
    query_report_progress(q, 1);
    os_watchpoint_start(&(os_watchpoint_desc){watch, visit_memory, count_write, report_stop});
    status = ph_session_replay_step(q->session, q->err);
    watch->is_last_write_seen = os_watchpoint_finish(&watch->stack) && watch->write_count > 0;
    return status;
}

static bool has_game_frame(const os_crash *stack, const char *code_directory) {
    bool found = false;
    for (uint32_t i = 0; code_directory && i < stack->frame_count; i++)
        found |= text_starts_with(stack->frames[i].file, code_directory);
    return found;
}

static write_cause classify_write(const field_change *change, const write_watch *watch) {
    const bool is_seen = watch->is_last_write_seen;
    if (is_seen && has_game_frame(&watch->stack, watch->query->host->code_directory))
        return CAUSE_CODE;
    if (watch->changes_level) return CAUSE_LEVEL;
    if (change->new_value.kind == PH_VALUE_NONE) return CAUSE_DESTROY;
    if (is_seen && watch->system)
        return text_equal(watch->system, "physics") ? CAUSE_PHYSICS : CAUSE_SYSTEM;
    if (change->old_value.kind == PH_VALUE_NONE) return CAUSE_SPAWN;
    return is_seen ? CAUSE_ENGINE : CAUSE_UNKNOWN;
}

static ph_status find_cause(const field_change *change, write_watch *watch, write_cause *cause) {
    const ph_entry_kind kind = change->step.entry_kind;
    *cause = !change->is_found ? CAUSE_NONE : kind == PH_ENTRY_CODE ? CAUSE_MIGRATION : CAUSE_EDIT;
    // A changed data file runs a callback of the game, as a tick does.
    if (!change->is_found || (kind != PH_ENTRY_INPUT && kind != PH_ENTRY_FILE)) return PH_OK;
    const ph_status status = watch_step(change, watch);
    *cause = classify_write(change, watch);
    return status;
}

static ph_value symbolize_stack(const write_watch *watch) {
    const history_query *q = watch->query;
    uint32_t count;
    const os_source_location *locations =
        os_symbolize_crash(&watch->stack, q->host->code_directory, q->arena, &count);
    ph_value *frames = PH_ARENA_NEW(q->arena, ph_value, count);
    for (uint32_t i = 0; i < count; i++) {
        const ph_stack_frame frame = {locations[i].function, locations[i].file, locations[i].line};
        frames[i] = stack_frame_to_value(frame, q->arena);
    }
    return ph_value_array(frames, count);
}

static const char *describe_cause(const write_watch *watch, write_cause cause, bool is_backward) {
    const history_query *q = watch->query;
    if (cause == CAUSE_SYSTEM)
        return ph_arena_format(q->arena, "%s \"%s\"", causes[cause].description, watch->system);
    if (cause != CAUSE_NONE) return causes[cause].description;
    if (!is_backward) return "unchanged up to the end of the history";
    return ph_arena_format(q->arena, "unchanged since the history began, at tick %" PRIu64,
                           ph_session_get_status(q->session).first_tick);
}

static ph_status find_write(history_query *q, bool is_backward) {
    field_change change;
    write_watch watch = {.query = q};
    write_cause cause = CAUSE_NONE;
    ph_status status = query_find_change(q, is_backward, &change);
    if (status == PH_OK) status = find_cause(&change, &watch, &cause);
    const bool has_stack = cause == CAUSE_CODE || cause == CAUSE_SYSTEM;
    const bool has_system = cause == CAUSE_PHYSICS || cause == CAUSE_SYSTEM;
    if (status == PH_OK) {
        q->result = TABLE(
            q->arena,
            MEMBER("tick", change.is_found ? count_value(change.step.end.tick) : (ph_value){0}),
            MEMBER("old", change.old_value), MEMBER("new", change.new_value),
            MEMBER("stack", has_stack ? symbolize_stack(&watch) : ph_value_array(NULL, 0)),
            MEMBER("cause", text_or_null(causes[cause].name)),
            MEMBER("system", text_or_null(has_system ? watch.system : NULL)),
            MEMBER("between_ticks", ph_value_bool(change.step.entry_kind != PH_ENTRY_INPUT)),
            MEMBER("message", ph_value_text(describe_cause(&watch, cause, is_backward))));
    }
    ph_arena_free(&change.arena);
    return status;
}

ph_status query_last_write(history_query *q) { return find_write(q, true); }

ph_status query_next_write(history_query *q) { return find_write(q, false); }

ph_status query_run_to_write(history_query *q,
                             void (*on_write)(void *context, uintptr_t program_counter),
                             void *context) {
    field_change change;
    write_watch counted = {.query = q};
    write_cause cause = CAUSE_NONE;
    ph_status status = query_find_change(q, true, &change);
    if (status == PH_OK) status = find_cause(&change, &counted, &cause);
    if (status == PH_OK && !counted.is_last_write_seen) {
        status = ph_error_set(q->err, PH_MISSING, "there is no write to stop at: the field was %s",
                              describe_cause(&counted, cause, true));
    }
    write_watch stopping = {
        .query = q, .stop_count = counted.write_count, .on_write = on_write, .context = context};
    if (status == PH_OK) status = watch_step(&change, &stopping);
    ph_arena_free(&change.arena);
    return status;
}
