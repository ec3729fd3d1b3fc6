#include "protocol/status_fields.h"

#include "base/value_literals.h"

#include <inttypes.h>

// clang-format off
// A row is SOURCE(member, JSON key or NULL, JSON converter). The source is the host's session, the
// host itself or the editor, and the first two add the range that the editor accepts.
#define STATUS_FIELDS(SESSION, HOST, EDITOR)                                                       \
    SESSION(state,              "state",              STATE_VALUE,     RUNNING_RANGE)              \
    SESSION(tick,               "tick",               count_value,     TICK_RANGE)                 \
    SESSION(first_tick,         "first_tick",         count_value,     TICK_RANGE)                 \
    SESSION(last_tick,          "last_tick",          count_value,     TICK_RANGE)                 \
    HOST   (hash,               "hash",               HASH_VALUE,      FULL_RANGE)                 \
    EDITOR (generation,         "generation",         count_value)                                 \
    EDITOR (pending,            "pending",            count_value)                                 \
    EDITOR (host_pid,           "host_pid",           integer_or_null)                             \
    EDITOR (revision,           "revision",           count_value)                                 \
    EDITOR (unsaved,            "unsaved",            ph_value_bool)                               \
    EDITOR (can_undo,           "can_undo",           ph_value_bool)                               \
    EDITOR (can_redo,           "can_redo",           ph_value_bool)                               \
    EDITOR (queued,             "queued",             count_value)                                 \
    EDITOR (conflicts,          "conflicts",          count_value)                                 \
    EDITOR (level,              "level",              LEVEL_VALUE)                                 \
    EDITOR (prefab,             "prefab",             LEVEL_VALUE)                                 \
    EDITOR (speed,              "speed",              ph_value_number)                             \
    EDITOR (muted,              "muted",              ph_value_bool)                               \
    EDITOR (launched_pid,       "launched_pid",       integer_or_null)                             \
    EDITOR (attached,           "attached",           ph_value_bool)                               \
    SESSION(quit,               "quit",               ph_value_bool,   FULL_RANGE)                 \
    EDITOR (session,            "session",            integer_or_null)                             \
    EDITOR (building,           "building",           ph_value_bool)                               \
    EDITOR (needs_restart,      "needs_restart",      ph_value_bool)                               \
    EDITOR (in_debugger,        "in_debugger",        ph_value_bool)                               \
    SESSION(has_future,         "future",             ph_value_bool,   FULL_RANGE)                 \
    SESSION(can_restore_future, "can_restore_future", ph_value_bool,   FULL_RANGE)                 \
    SESSION(looping,            "loop",               LOOP_VALUE,      FULL_RANGE)                 \
    HOST   (diverged,           "diverged",           DIVERGED_VALUE,  FULL_RANGE)                 \
    EDITOR (querying,           "query_progress",     PROGRESS_VALUE)                              \
    EDITOR (fault,              "fault",              FAULT_VALUE)                                 \
    SESSION(loop_first,         NULL,                 NULL_VALUE,      TICK_RANGE)                 \
    SESSION(loop_last,          NULL,                 NULL_VALUE,      TICK_RANGE)                 \
    SESSION(diverged_tick,      NULL,                 NULL_VALUE,      TICK_RANGE)                 \
    SESSION(captures_mouse,     NULL,                 NULL_VALUE,      FULL_RANGE)                 \
    SESSION(motors,             NULL,                 NULL_VALUE,      FULL_RANGE)                 \
    SESSION(rumble,             NULL,                 NULL_VALUE,      FULL_RANGE)                 \
    SESSION(history_bytes,      NULL,                 NULL_VALUE,      FULL_RANGE)                 \
    HOST   (tick_seconds,       NULL,                 NULL_VALUE,      FULL_RANGE)
// clang-format on

#define FULL_RANGE .min = 0
#define RUNNING_RANGE .min = PH_PLAYING, .max = PH_PAUSED
#define SKIP(...)

#define DESCRIBE(member, key, convert, range) WIRE_FIELD(ph_workbench_status, member, range),
const wire_field reported_status_fields[] = {STATUS_FIELDS(DESCRIBE, DESCRIBE, SKIP){0}};

ph_workbench_status status_from_session(const ph_session_status *session) {
#define INITIALIZE(member, ...) .member = session->member,
    // A divergence's message reaches the editor through the log.
    return (ph_workbench_status){.diverged = session->divergence != NULL,
                                 STATUS_FIELDS(INITIALIZE, SKIP, SKIP)};
}

void status_copy_reported(ph_workbench_status *status, const ph_workbench_status *reported) {
#define ASSIGN(member, ...) status->member = reported->member;
    STATUS_FIELDS(ASSIGN, ASSIGN, SKIP)
}

ph_value status_to_value(const ph_workbench_status *status, ph_value fault, ph_arena *arena) {
    static const char *const state_names[] = {"editing", "playing", "paused"};
    const ph_value loop =
        PH_VALUES(count_value(status->loop_first), count_value(status->loop_last));
#define NULL_VALUE(unused) ((ph_value){0})
#define FAULT_VALUE(unused) fault
#define STATE_VALUE(state) ph_value_text(state_names[state])
#define HASH_VALUE(hash) ph_value_text(ph_arena_format(arena, "%016" PRIx64, hash))
#define LEVEL_VALUE(file) text_or_null((file) ? ph_arena_format(arena, "%s", file) : NULL)
#define LOOP_VALUE(is_looping) ((is_looping) ? ph_value_copy(arena, &loop) : (ph_value){0})
#define DIVERGED_VALUE(diverged) ((diverged) ? count_value(status->diverged_tick) : (ph_value){0})
#define PROGRESS_VALUE(querying)                                                                   \
    ((querying) ? ph_value_number(status->query_progress) : (ph_value){0})
#define EDITOR_MEMBER(member, key, convert) MEMBER(key, convert(status->member)),
#define HOST_MEMBER(member, key, convert, range) EDITOR_MEMBER(member, key, convert)
    const ph_member rows[] = {STATUS_FIELDS(HOST_MEMBER, HOST_MEMBER, EDITOR_MEMBER)};
    ph_member *members = PH_ARENA_NEW(arena, ph_member, PH_COUNT(rows));
    uint32_t count = 0;
    for (size_t i = 0; i < PH_COUNT(rows); i++) {
        if (rows[i].key) members[count++] = rows[i];
    }
    return ph_value_table(members, count);
}
