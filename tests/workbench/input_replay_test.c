// Replaying a play's input in code that a reload rejects.
#include "workbench/workbench_fixture.h"

#include <signal.h>

#define TICK "s->count += ph_input(world, \"go\").held ? 100 : 1;"
// The count no longer fits, so a reload is rejected.
#define NEW_FIELDS "PH_FIELD(uint8_t, count), PH_FIELD(int, gain)"

static void play_to_tick_7(void) {
    workbench_fixture_play(
        GAME(.fields = "PH_FIELD(int, count), PH_FIELD(int, gain)", .tick = TICK));
    step_ticks(2);
    call_command("input", "{\"action\": \"go\", \"value\": true}");
    step_ticks(5);
    call_command("set", "{\"target\": \"state\", \"key\": \"gain\", \"value\": 9}");
    call_command("set", "{\"target\": \"object:box\", \"key\": \"hidden\", \"value\": true}");
    assert_near(get_state_number("count"), 502, 0);
}

static void check_crash_returns_to_old_code(const char *source) {
    const uint32_t generation = get_status()->generation;
    write_game_source(source);
    expect_rejection(PH_GAME_FAILED, "replay_input", NULL);
    assert_near(get_state_number("count"), 502, 0);
    assert_int_equal(get_status()->tick, 7);
    assert_int_equal(get_status()->generation, generation);
    assert_int_equal(get_status()->fault.kind, PH_FAULT_NONE);
}

TEST(the_input_and_the_edits_run_again_in_the_new_code) {
    play_to_tick_7();
    check_crash_returns_to_old_code(GAME(.tick = "if (++s->count == 4) __builtin_trap();"));
    const uint32_t pending_count = get_status()->pending;

    write_game_source(
        GAME(.fields = NEW_FIELDS, .tick = "s->count += ph_input(world, \"go\").held ? 10 : 2;"));
    expect_rejection(PH_NEEDS_RESTART, "reload", NULL);
    call_command("replay_input", NULL);
    assert_int_equal(get_status()->tick, 7);
    assert_int_equal(get_status()->state, PH_PAUSED);
    assert_false(get_status()->needs_restart);
    assert_near(get_state_number("count"), 54, 0);
    assert_near(get_state_number("gain"), 9, 0);
    assert_int_equal(get_status()->pending, pending_count);

    call_command("undo", NULL);
    assert_false(call_command("get", "{\"target\": \"object:box\", \"key\": \"hidden\"}")->boolean);
    call_command("seek", "{\"tick\": 3}");
    assert_near(get_state_number("count"), 14, 0);

    // The new history is backed up like any other.
    kill(get_status()->host_pid, SIGKILL);
    WAIT_UNTIL(get_status()->fault.kind == PH_FAULT_CRASH);
    step_ticks(1);
    assert_near(get_state_number("count"), 24, 0);
    workbench_fixture_close();
}
