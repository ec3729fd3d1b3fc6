// What a game keeps outside its memory, and edits and scenes that depend on that memory.
#include "workbench/workbench_fixture.h"

#include <signal.h>

#define FORMAT(...) to_double_quotes(ph_arena_format(test_arena(), __VA_ARGS__))

static void write_game(int version) {
    write_game_source(ph_arena_format(
        test_arena(), "#define VERSION %d\n#define DIRECTORY \"%s\"\n%s", version,
        test_path("build"),
        (const char *)test_read(SOURCE_DIR "/tests/rewind/game/side_effects_game.c").data));
}

static void seek_to(int tick) {
    call_command("seek", FORMAT("{'tick': %d}", tick));
    REQUIRE(!get_status()->diverged);
}

static void require_files(const char *expected_ticks, const char *expected_latest) {
    static const char *const names[] = {"build/static.log", "build/heap.log", "build/appended.log",
                                        "build/descriptor.log"};
    for (size_t i = 0; i < PH_COUNT(names); i++)
        assert_string_equal((const char *)test_read(test_path(names[i])).data, expected_ticks);
    assert_string_equal((const char *)test_read(test_path("build/latest.log")).data,
                        expected_latest);
}

static void check_repeated_ticks(void) {
    // The descriptor that a frame opens must not change those of the ticks.
    WAIT_UNTIL(require_number_at(
                   call_command("get", FORMAT("{'target': 'global:frame_descriptor'}")), "") > 0);
    step_ticks(8);
    assert_near(get_state_number("input"), 812, 0);
    seek_to(3);
    assert_near(get_state_number("letter"), 'c', 0);
    require_files("1 2 3 4 5 6 7 8 ", "8");
    step_ticks(6);
    call_command("plot", FORMAT("{'target': 'global:list', 'key': 'weight'}"));
    require_files("1 2 3 4 5 6 7 8 9 ", "9");
    assert_near(get_state_number("letter"), 'd', 0);
}

static void kill_host_and_step(void) {
    const int host_pid = get_status()->host_pid;
    REQUIRE(kill(host_pid, SIGKILL) == 0);
    WAIT_UNTIL(get_status()->host_pid && get_status()->host_pid != host_pid);
    call_command("pause", NULL);
    step_ticks(1);
}

static void check_recovery(void) {
    kill_host_and_step();
    require_files("1 2 3 4 5 6 7 8 9 10 ", "10");
    assert_near(get_state_number("letter"), 'e', 0);
    assert_near(get_state_number("adopted_letter"), 'i', 0);
    assert_near(get_state_number("handled_version"), 1, 0);
}

static void check_scene_is_refused(void) {
    const ph_error *err = &expect_rejection(PH_CONFLICT, "write_scene",
                                            FORMAT("{'path': '%s'}", test_path("tick.scene.toml")))
                               ->error;
    assert_contains(err->message, "`start` sets the static");
    assert_contains(err->message, "set it on first use");
}

static void require_weight(const char *key, int expected) {
    const ph_value *weight =
        call_command("get", FORMAT("{'target': 'global:list', 'key': '%s'}", key));
    assert_near(require_number_at(weight, ""), expected, 0);
}

// 1 adds a node at the head, and -1 replaces the head with a node at the same address.
static void set_change(int change) {
    call_command("set",
                 FORMAT("{'target': 'tunable:change', 'key': 'value', 'value': %d}", change));
}

static void edit_head(void) {
    call_command("set", FORMAT("{'target': 'global:list', 'key': 'weight', 'value': 55}"));
}

static void check_undo(void) {
    set_change(1);
    edit_head();
    step_ticks(2);
    call_command("undo", NULL);
    require_weight("weight", 2);
    require_weight("next{2}.weight", 100);
    call_command("redo", NULL);
    require_weight("weight", 2);
    require_weight("next{2}.weight", 55);
    call_command("discard", NULL);
    require_weight("weight", 2);
    require_weight("next{2}.weight", 100);

    set_change(-1);
    edit_head();
    step_ticks(1);
    call_command("undo", NULL);
    require_weight("weight", 3);
    assert_int_equal(count_log_lines("can't be undone"), 1);
    set_change(0);
}

static void check_reload(void) {
    edit_head();
    write_game(2);
    call_command("reload", NULL);
    call_command("undo", NULL);
    require_weight("weight", 3);
    step_ticks(1);
    assert_near(get_state_number("handled_version"), 2, 0);
    seek_to(2);
    step_ticks(1);
    assert_near(get_state_number("handled_version"), 1, 0);
    seek_to(4);
    step_ticks(1);
    assert_near(get_state_number("handled_version"), 2, 0);
    // The keyframe of the reload has a descriptor that tick 6 closes.
    step_ticks(3);
    seek_to(4);
    assert_near(get_state_number("letter"), 'd', 0);
    assert_near(get_state_number("adopted_letter"), 'c', 0);
    // The keyframe of the next reload has a FILE that has adopted a descriptor.
    seek_to(8);
    write_game(3);
    call_command("reload", NULL);
    step_ticks(1);
    seek_to(4);
    seek_to(9);
    assert_near(get_state_number("adopted_letter"), 'h', 0);
    kill_host_and_step();
    assert_near(get_state_number("adopted_letter"), 'i', 0);
    assert_near(get_state_number("handled_version"), 3, 0);
}

TEST(files_callbacks_and_edits_follow_the_history) {
    write_box_project("");
    test_write("project.toml", FORMAT("[project]\nscene = 'main.scene.toml'\n[game]\ntarget = "
                                      "'game'\n[tunables.change]\ntype = 'int'\ndefault = 0\n"));
    test_write("letters.txt", "abcde");
    test_write("alphabet.txt", "abcdefghij");
    write_game(1);
    workbench_fixture_open((ph_workbench_desc){0});
    call_command("play", FORMAT("{'paused': true}"));
    check_repeated_ticks();
    check_recovery();
    check_scene_is_refused();
    call_command("stop", NULL);
    call_command("play", FORMAT("{'paused': true}"));
    check_undo();
    check_reload();
    workbench_fixture_close();
}
