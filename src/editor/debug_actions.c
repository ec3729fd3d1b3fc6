#include "editor/debug_actions.h"

#include "base/strings.h"

#include <inttypes.h>

static void on_query_started(editor *e, const ph_value *unused) {
    (void)unused;
    e->awaits_debug_copy = true;
    query_invalidate(&e->queries[QUERY_DEBUG_COPY]);
}

void debug_shown_tick(editor *e) {
    editor_command_then(e, CALL(e, debug_tick, .wait = ph_value_bool(false)), on_query_started);
}

void debug_last_write(editor *e, const char *target, const char *key, uint64_t tick) {
    editor_command_then(e,
                        CALL(e, debug_tick, .target = ph_value_text(target),
                             .key = ph_value_text(key), .tick = count_value(tick),
                             .wait = ph_value_bool(false)),
                        on_query_started);
}

static void open_debugger(editor *e, const ph_value *unused, const char *button) {
    (void)unused, (void)button;
    editor_send(e, COMMAND_OPEN_DEBUGGER);
}

static void offer_debugger(editor *e, const ph_value *copy) {
    const char *title =
        ph_arena_format(&e->scratch, "Debug tick %" PRIu64, get_count_or(copy, "tick", 0));
    dialog_open(e, &(dialog){.title = title,
                             .message = "A copy of the play waits for a debugger until Stop. Open "
                                        "GDB in a terminal, or start \"Playhead: debug tick\" in "
                                        "VS Code. The log has the command for any other front end.",
                             .buttons = {"Open GDB"},
                             .on_submit = open_debugger});
}

void debug_update(editor *e) {
    e->awaits_debug_copy &= editor_in_play(e);
    if (!e->awaits_debug_copy) return;
    query *q = &e->queries[QUERY_DEBUG_COPY];
    const ph_value *status = query_request(q, CALL(e, query_status));
    if (!q->is_current || get_bool(status, "running")) return;
    e->awaits_debug_copy = false;
    if (!text_equal(get_text(status, "query.method"), "debug_tick")) return;
    if (get_text(status, "error")[0]) {
        ph_workbench_note(e->workbench, PH_ERROR, get_text(status, "error"));
    } else {
        offer_debugger(e, ph_value_member(status, "result"));
    }
}
