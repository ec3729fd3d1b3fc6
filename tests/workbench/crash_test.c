// A play survives every crash and hang of its host.
#include "workbench/workbench_fixture.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

// The number of presses of "go" selects how tick 30 fails.
static const char *format_crashing_game(void) {
    return GAME(.fields = "PH_FIELD(int, count), PH_FIELD(int, way), PH_FIELD(unsigned, lot)",
                .top = "static int dive(int n) { volatile int pad[64] = {n}; return dive(n + 1) + "
                       "pad[0]; }\n"
                       "static void die(int way) {\n"
                       "    if (way == 1) *(volatile int *)8 = 1;\n"
                       "    if (way == 2) abort();\n"
                       "    if (way == 3) dive(0);\n"
                       "    if (way == 4) exit(3);\n"
                       "    if (way == 5) ((void (*volatile)(void))0)();\n"
                       "    if (way == 6) for (int fd = 3; fd < 64; fd++) write(fd, \"nonsense, "
                       "and more\", 18);\n"
                       "    if (way == 6) pause();\n"
                       "    if (way == 7) for (volatile int spins = 0;; spins++) usleep(1000);\n"
                       "}",
                .tick = "s->count++; s->lot ^= ph_random(world); s->way += ph_input(world, "
                        "\"go\").pressed;\n"
                        "if (ph_world_tick(world) == 30) die(s->way);");
}

// Starts a play and presses "go" `fault_kind` times, within 20 ticks.
static void play_with_fault(int fault_kind) {
    call_command("stop", NULL);
    call_command("play", "{\"paused\": true, \"seed\": 5}");
    for (int i = 0; i < 2 * fault_kind; i++) {
        call_command("input", i % 2 ? "{\"action\": \"go\", \"value\": false}"
                                    : "{\"action\": \"go\", \"value\": true}");
        step_ticks(1);
    }
}

static void require_stack_frame(const ph_value *reply, const char *function, const char *text) {
    const ph_value *stack = ph_value_at(reply, "fault.stack");
    for (uint32_t i = 0; i < stack->count; i++) {
        if (strcmp(require_text_at(&stack->items[i], "function"), function) != 0) continue;
        assert_contains(require_text_at(&stack->items[i], "file"), "src/game.c");
        assert_near(require_number_at(&stack->items[i], "line"), find_game_line(text), 0);
        return;
    }
    FAIL("%s is not on the stack", function);
}

TEST(each_kind_of_crash_leaves_a_new_host_at_the_last_good_tick) {
    static const struct {
        const char *kind, *signal, *message, *function, *line;
    } faults[] = {
        {"crash", "SIGSEGV", "Segmentation", "die", "way == 1"},
        {"crash", "SIGABRT", "Aborted", "die", "way == 2"},
        {"crash", "SIGSEGV", "Stack overflow", "dive", "int dive"},
        {"exit", NULL, "status 3", "die", "way == 4"},
        {"crash", "SIGSEGV", "Segmentation", "die", "way == 5"},
        {"garbled", NULL, "damaged", NULL, NULL},
    };
    workbench_fixture_play(format_crashing_game());
    for (int fault_kind = 1; fault_kind <= (int)PH_COUNT(faults); fault_kind++) {
        play_with_fault(fault_kind);
        const char *good = require_text_at(step_ticks(29 - 2 * fault_kind), "hash");
        const int host = get_status()->host_pid;
        const ph_value *reply = step_ticks(50);
        assert_string_equal(require_text_at(reply, "state"), "paused");
        assert_string_equal(require_text_at(reply, "hash"), good);
        REQUIRE(get_status()->tick == 29 && get_status()->fault.tick == 30);
        REQUIRE(get_status()->host_pid != host && process_exists(get_status()->host_pid));
        assert_string_equal(require_text_at(reply, "fault.kind"), faults[fault_kind - 1].kind);
        assert_contains(get_status()->fault.message, faults[fault_kind - 1].message);
        if (faults[fault_kind - 1].signal)
            assert_string_equal(require_text_at(reply, "fault.signal"),
                                faults[fault_kind - 1].signal);
        if (faults[fault_kind - 1].function)
            require_stack_frame(reply, faults[fault_kind - 1].function,
                                faults[fault_kind - 1].line);
    }
    workbench_fixture_close();
}

TEST(after_a_crash_the_fixed_code_goes_on_with_the_input_that_was_held) {
    workbench_fixture_play(GAME(.tick = "s->count += 1;"));
    step_ticks(10);
    reload_source(
        GAME(.tick =
                 "if (ph_input(world, \"go\").held && s->count > 100) abort(); s->count += 2;"));
    call_command("input", "{\"action\": \"go\", \"value\": true}");
    call_command("speed", "{\"speed\": 16}");
    call_command("resume", NULL);
    WAIT_UNTIL(get_status()->fault.kind == PH_FAULT_CRASH);
    REQUIRE(get_status()->state == PH_PAUSED && get_status()->tick == 56 &&
            get_status()->first_tick == 0);
    assert_near(require_number_at(step_ticks(1), "fault.tick"), 57, 0);
    // An edit replaces the tick that crashed, and the retry does not extend last_tick either.
    call_command("set", "{\"target\": \"state\", \"key\": \"count\", \"value\": 102}");
    assert_near(require_number_at(step_ticks(1), "last_tick"), 56, 0);

    reload_source(GAME(.tick = "s->count += ph_input(world, \"go\").held ? 1000 : 0;"));
    REQUIRE(get_status()->fault.kind == PH_FAULT_NONE);
    step_ticks(3);
    assert_near(get_state_number("count"), 3102, 0);
    workbench_fixture_close();
}

static int get_parent_pid(int pid) {
    const char *text = NULL;
    FILE *file = fopen(ph_arena_format(test_arena(), "/proc/%d/stat", pid), "r");
    char line[256];
    if (file && fgets(line, sizeof line, file)) text = strrchr(line, ')');
    if (file) fclose(file);
    REQUIRE(text);
    return (int)strtol(text + 3, NULL, 10);
}

TEST(a_kill_from_outside_loses_no_tick_even_if_it_takes_the_fork_server) {
    workbench_fixture_play(NULL);
    const char *reference_hash = require_text_at(step_ticks(90), "hash");
    call_command("restart", NULL);
    for (int round = 1; round <= 2; round++) {
        const char *hash = require_text_at(step_ticks(30), "hash");
        const int host = get_status()->host_pid;
        kill(round == 1 ? host : get_parent_pid(host), SIGKILL);
        WAIT_UNTIL(get_status()->host_pid != host);
        const ph_value *now = call_command("status", NULL);
        assert_string_equal(require_text_at(now, "hash"), hash);
        assert_string_equal(require_text_at(now, "fault.signal"), "SIGKILL");
        assert_int_equal(get_status()->tick, 30 * round);
    }
    assert_string_equal(require_text_at(step_ticks(30), "hash"), reference_hash);
    REQUIRE(get_status()->fault.kind == PH_FAULT_NONE);
    workbench_fixture_close();
}

TEST(a_hang_is_reported_and_waits_for_interrupt) {
    workbench_fixture_play(format_crashing_game());
    play_with_fault(7);
    const int host = get_status()->host_pid;
    const command_response *hung_step = send_command("step", "{\"ticks\": 100}");
    WAIT_UNTIL(get_status()->hung);
    assert_string_equal(require_text_at(call_command("status", NULL), "fault.kind"), "hang");
    REQUIRE(!hung_step->is_received && process_exists(host) && get_status()->fault.tick == 30);

    const ph_value *reply = call_command("interrupt", NULL);
    REQUIRE(hung_step->is_received && hung_step->error.code == PH_OK && !get_status()->hung);
    REQUIRE(get_status()->state == PH_PAUSED && get_status()->tick == 29 &&
            get_status()->host_pid != host);
    require_stack_frame(reply, "die", "way == 7");

    // Before it has been reported, too.
    call_command("resume", NULL);
    WAIT_UNTIL(get_status()->state == PH_PLAYING);
    WAIT_UNTIL(require_number_at(call_command("interrupt", NULL), "tick") == 29 &&
               get_status()->state == PH_PAUSED);
    workbench_fixture_close();
}

TEST(a_crash_in_a_frame_or_in_start_is_no_loop) {
    workbench_fixture_play(
        GAME(.top =
                 "static void frame(ph_world *w, float s) { if (ph_world_tick(w) >= 3) abort(); }",
             .members = ".frame = frame"));
    assert_string_equal(require_text_at(step_ticks(3), "fault.kind"), "crash");
    REQUIRE(get_status()->state == PH_PAUSED && get_status()->tick == 3 &&
            get_status()->fault.tick == 3);
    assert_near(get_state_number("count"), 3, 0);

    write_game_source(GAME(.top = "static void start(ph_world *world) { abort(); }",
                           .members = ".start = start"));
    require_stack_frame(&expect_rejection(PH_GAME_FAILED, "restart", NULL)->result, "start",
                        "void start");
    REQUIRE(get_status()->state == PH_EDITING && get_status()->fault.kind == PH_FAULT_CRASH);
    workbench_fixture_close();
}
