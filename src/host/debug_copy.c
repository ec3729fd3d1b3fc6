// Makes a query's worker a copy of the play for a debugger: it runs to a tick or to a write,
// reports where to set breakpoints, and waits until a debugger has attached.
#include "base/strings.h"
#include "host/query_worker.h"
#include "platform/loaded_binary.h"
#include "platform/real_time.h"
#include "platform/this_process.h"

#define TRACER_POLL_SECONDS 0.05

typedef struct breakpoint_collector {
    os_binary_list binaries;
    value_list breakpoints;
    ph_arena *arena;
} breakpoint_collector;

// By name where it has debug information, so that the debugger stops after the prologue.
static void add_function(breakpoint_collector *collector, uintptr_t address) {
    const os_binary *binary = address ? os_find_binary(&collector->binaries, address) : NULL;
    if (!binary) return;
    os_crash *stack = HEAP_NEW(os_crash, 1);
    stack->frames[stack->frame_count++].address = address - binary->load_bias;
    TEXT_COPY(stack->frames[0].file, binary->path);
    uint32_t count;
    const os_source_location *locations = os_symbolize_crash(stack, NULL, collector->arena, &count);
    free(stack);
    const os_source_location outermost =
        count > 0 ? locations[count - 1] : (os_source_location){"", "", 0};
    ARRAY_PUSH(collector->breakpoints,
               TABLE(collector->arena, MEMBER("address", count_value(address)),
                     MEMBER("function", ph_value_text(outermost.function)),
                     MEMBER("file", ph_value_text(outermost.file))));
}

// Any of these may be the first game code that a tick runs.
static ph_value list_tick_callbacks(const ph_game *game, ph_arena *arena) {
    breakpoint_collector collector = {os_list_binaries(), .arena = arena};
    add_function(&collector, (uintptr_t)game->tick);
    add_function(&collector, (uintptr_t)game->events);
    add_function(&collector, (uintptr_t)game->animated);
    for (size_t i = 0; i < PH_COUNT(game->components); i++) {
        const ph_behaviour *b = &game->components[i];
        const uintptr_t callbacks[] = {(uintptr_t)b->start,     (uintptr_t)b->fixed_update,
                                       (uintptr_t)b->coroutine, (uintptr_t)b->collision,
                                       (uintptr_t)b->animated,  (uintptr_t)b->destroy};
        for (size_t k = 0; k < PH_COUNT(callbacks); k++) add_function(&collector, callbacks[k]);
    }
    for (size_t i = 0; i < PH_COUNT(game->systems); i++) {
        for (size_t phase = 0; game->systems[i] && phase < PH_PHASE_COUNT; phase++)
            add_function(&collector, (uintptr_t)game->systems[i]->phases[phase]);
    }
    ARRAY_FREE(collector.binaries);
    return list_finish(&collector.breakpoints, arena);
}

// Returns the generation that runs the tick after `tick`, at whose end the session is.
static uint32_t find_next_generation(const history_query *q, uint64_t tick) {
    const ph_journal *journal = ph_session_journal(q->session);
    if (tick == ph_journal_get_info(journal).last_tick)
        return (uint32_t)get_count_or(q->params, "newest_generation", 0);
    uint32_t generation = ph_session_get_status(q->session).code_id;
    for (uint32_t i = ph_journal_find(journal, tick); i < ph_journal_find(journal, tick + 1); i++) {
        const ph_journal_entry entry = ph_journal_read(journal, i, q->arena);
        if (entry.kind == PH_ENTRY_CODE) generation = (uint32_t)entry.value.integer;
    }
    return generation;
}

static void wait_for_debugger(history_query *q, uint64_t tick, uint32_t generation,
                              ph_value breakpoints) {
    os_allow_debuggers();
    q->result =
        TABLE(q->arena, MEMBER("pid", ph_value_integer(os_get_process_id())),
              MEMBER("tick", count_value(tick)), MEMBER("generation", count_value(generation)),
              MEMBER("breakpoints", breakpoints));
    query_send_reply(q, PH_OK);
    if (q->channel->disconnected) _Exit(EXIT_SUCCESS); // the query was cancelled
    os_set_process_timeout(0);
    while (!os_is_traced()) os_sleep(TRACER_POLL_SECONDS);
}

// Runs the recorded ticks, for further breakpoints. It ends at the next reload, since the debugger
// has the sources of only one generation.
_Noreturn static void run_to_end(const history_query *q) {
    ph_session_status status = ph_session_get_status(q->session);
    while (status.tick < status.last_tick &&
           find_next_generation(q, status.tick) == status.code_id &&
           ph_session_step(q->session, 1, NULL) == PH_OK)
        status = ph_session_get_status(q->session);
    _Exit(EXIT_SUCCESS);
}

static void stop_at_write(void *context, uintptr_t program_counter) {
    history_query *q = context;
    const ph_value breakpoint = TABLE(q->arena, MEMBER("address", count_value(program_counter)));
    wait_for_debugger(q, ph_world_tick(ph_session_world(q->session)),
                      ph_session_get_status(q->session).code_id, ph_value_array(&breakpoint, 1));
}

static ph_status debug_write(history_query *q) {
    const ph_status status = query_run_to_write(q, stop_at_write, q);
    if (status != PH_OK) return status;
    if (q->result.kind == PH_VALUE_NONE)
        return ph_error_set(q->err, PH_DIVERGED, "the write did not recur when its tick ran again");
    run_to_end(q);
}

ph_status query_debug_tick(history_query *q) {
    ph_session_end_loop(q->session);
    if (get_text(q->params, "target")[0]) return debug_write(q);
    const uint64_t tick = get_count_or(q->params, "tick", 1);
    ph_status status = ph_session_seek(q->session, tick - 1, q->err);
    if (status != PH_OK) return status;
    const uint32_t generation = find_next_generation(q, tick - 1);
    ph_code code;
    status = code_find(q->host, generation, &code, q->err);
    if (status != PH_OK) return status;
    const ph_value breakpoints = list_tick_callbacks(code.game, q->arena);
    if (breakpoints.count == 0)
        return ph_error_set(q->err, PH_MISSING, "the game has no callback that a tick runs");
    wait_for_debugger(q, tick, generation, breakpoints);
    ph_session_step(q->session, 1, NULL);
    run_to_end(q);
}
