// A game that runs spans on the threads of a real host.
#include "workbench/workbench_fixture.h"

// Its counters are two spans. Once `fault` is set, each waits until the other has started.
static const char *format_parallel_game(void) {
    return GAME(
            .fields = "PH_FIELD(int, fault), PH_FIELD(uint64_t, address), PH_LIST(int, cells)",
            .top =
                "PH_STRUCT(counter, PH_FIELD(int, value));\n"
                "static _Thread_local bool is_tick_thread;\n"
                "static _Atomic int started_count;\n"
                "static int recurse(int n) { volatile int pad[64] = {n}; return recurse(n + 1) + "
                "pad[0]; }\n"
                "static void count_span(const ph_span_arrays *span, void *context) {\n"
                "    const int fault = *(int *)context;\n"
                "    counter *counters = span->write.components;\n"
                "    (void)!malloc(100);\n"
                "    for (uint32_t i = 0; i < span->count; i++) counters[i].value++;\n"
                "    if (fault) for (started_count++; started_count < 2;) usleep(100);\n"
                "    if (fault == 1) *(volatile int *)8 = 1;\n"
                "    if (fault == 2 && !is_tick_thread) recurse(0);\n"
                "}\n"
                "static void start(ph_world *world) {\n"
                "    for (int i = 0; i < 510; i++)\n"
                "        PH_ADD(world, ph_spawn(world, &(ph_spawn_desc){0}), counter, NULL);\n"
                "    PH_ADD(world, ph_object_find(world, \"box\"), counter, NULL);\n"
                "    PH_RESIZE(world, &PH_STATE(world, state)->cells, int, 40000);\n"
                "}",
            .tick =
                "is_tick_thread = true;\n"
                "PH_PARALLEL_SPANS(world, counter, PH_SPAN_COMPONENTS, count_span, &s->fault);\n"
                "s->address = (uintptr_t)malloc(100);\n"
                "*PH_WRITE_ITEM(world, &s->cells, int, 30000) += 2;",
            .members = ".start = start, .components = {{&ph_type_counter}}");
}

static void require_innermost_line(const ph_value *stack, const char *text) {
    uint32_t index = 0;
    while (index < stack->count && !strstr(format_json(stack->items[index]), "src/game.c")) index++;
    REQUIRE(index < stack->count);
    assert_near(require_number_at(&stack->items[index], "line"), find_game_line(text), 0);
}

static void require_last_write(const char *params, const char *text) {
    const ph_value *change = call_command("last_write", params);
    assert_near(require_number_at(change, "tick"), 20, 0);
    require_innermost_line(ph_value_at(change, "stack"), text);
}

TEST(parallel_spans_replay_on_one_thread_and_recover_from_a_crash_on_any) {
    write_box_project(format_parallel_game());
    workbench_fixture_open((ph_workbench_desc){.threads = 3});
    call_command("play", "{\"paused\": true}");
    step_ticks(20);
    // A query worker is a fork with one thread, and fails unless it reproduces the hashes.
    require_last_write("{\"target\": \"object:box\", \"key\": \"components.counter.value\"}",
                       "counters[i].value++");
    require_last_write("{\"target\": \"state\", \"key\": \"cells.30000\"}", "PH_WRITE_ITEM");

    static const struct {
        const char *message, *line;
    } faults[] = {{"Segmentation", "fault == 1"}, {"Stack overflow", "int recurse"}};
    for (size_t i = 0; i < PH_COUNT(faults); i++) {
        call_command("set",
                     ph_arena_format(test_arena(),
                                     "{\"target\": \"state\", \"key\": \"fault\", \"value\": %zu}",
                                     i + 1));
        const ph_value *reply = step_ticks(1);
        REQUIRE(get_status()->tick == 20 && get_status()->fault.kind == PH_FAULT_CRASH);
        assert_contains(get_status()->fault.message, faults[i].message);
        require_innermost_line(ph_value_at(reply, "fault.stack"), faults[i].line);
    }
    workbench_fixture_close();
}
