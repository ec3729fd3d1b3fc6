// The editor attached to a game's own process.
#include "workbench/workbench_fixture.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#ifndef __SANITIZE_ADDRESS__ // the game's executable would need the sanitizer too
#define EXECUTABLE "build/development/game"

static const char *format_game(void) {
    return GAME(.fields = "PH_FIELD(int, count), PH_FIELD(int, order)",
                .top = "#include <signal.h>\n",
                .tick = "s->count++;\n"
                        "if (s->order == 1) ph_level_change(world, \"next.scene.toml\");\n"
                        "if (s->order == 2) ph_fail(world, \"as ordered\");\n"
                        "if (s->order == 3) ph_log(world, \"logged as ordered\");\n"
                        "if (s->order == 4) raise(SIGSTOP);\n"
                        "s->order = 0;");
}

static void give_order(int order) {
    call_command("set", ph_arena_format(
                            test_arena(),
                            "{\"target\": \"state\", \"key\": \"order\", \"value\": %d}", order));
}

static const char *format_attach_params(void) {
    return ph_arena_format(test_arena(), "{\"socket\": \"%s\", \"paused\": true}",
                           test_path("socket"));
}

static void check_inspecting_and_stepping(void) {
    const uint64_t tick = get_status()->tick;
    assert_int_equal(get_status()->state, PH_PAUSED);
    assert_near(get_state_number("count"), tick, 0);
    step_ticks(100);
    assert_int_equal(get_status()->tick, tick + 100);
    assert_int_equal(ph_workbench_frame(workbench)->tick, tick + 100);
    assert_near(get_state_number("count"), tick + 100, 0);
    assert_contains(format_json(*call_command("inspect", "{\"targets\": [\"state\"]}")), "order");
    expect_rejection(PH_WRONG_STATE, "seek", "{\"tick\": 0}");
    expect_rejection(PH_WRONG_STATE, "reload", NULL);
    call_command("resume", NULL);
    WAIT_UNTIL(get_status()->tick > tick + 100);
    call_command("pause", NULL);
}

// The game plays the saved scene, which has `box` and lacks `unsaved`.
static void check_launched_game(void) {
    expect_rejection(PH_MISSING, "attach", NULL);
    call_command("create", "{\"name\": \"unsaved\"}");
    call_command("launch", "{\"wait\": false}");
    call_command("attach", "{\"paused\": true}");
    const int pid = get_status()->launched_pid;
    assert_true(get_status()->attached && get_status()->host_pid == pid);
    expect_rejection(PH_UNKNOWN_NAME, "get", "{\"target\": \"object:unsaved\"}");
    give_order(3);
    check_inspecting_and_stepping();
    assert_int_equal(count_log_lines("logged as ordered"), 1);
    call_command("set",
                 "{\"target\": \"object:box\", \"key\": \"body.friction\", \"value\": 0.25}");
    call_command("keep", NULL);

    const uint64_t tick = get_status()->tick;
    call_command("stop", NULL);
    assert_false(get_status()->attached);
    call_command("get", "{\"target\": \"object:unsaved\"}");
    assert_near(
        call_command("get", "{\"target\": \"object:box\", \"key\": \"body.friction\"}")->number,
        0.25, 0);
    call_command("attach", NULL);
    WAIT_UNTIL(get_status()->tick > tick);
    assert_int_equal(get_status()->host_pid, pid);

    kill(pid, SIGKILL);
    WAIT_UNTIL(get_status()->state == PH_EDITING && get_status()->launched_pid == 0);
    assert_int_equal(count_all_files(test_path("tmp")), 0);
}

static void check_second_editor_is_rejected(void) {
    ph_workbench *first = workbench;
    workbench = NULL;
    workbench_fixture_open((ph_workbench_desc){0});
    expect_rejection(PH_BUSY, "attach", format_attach_params());
    workbench_fixture_close();
    workbench = first;
}

static void check_listening_game(void) {
    expect_rejection(PH_UNAVAILABLE, "attach", format_attach_params());
    const pid_t game = child_start(
        "game", ARGV(test_path(EXECUTABLE), "--headless", "--listen", test_path("socket")));
    while (await_response(send_command("attach", format_attach_params()))->error.code != PH_OK) {
        REQUIRE(!strstr(child_read_stderr("game"), "error"));
        usleep(10000);
    }
    struct stat info;
    REQUIRE(stat(test_path("socket"), &info) == 0);
    assert_int_equal(info.st_mode & 0777, 0600);
    check_second_editor_is_rejected();

    give_order(3);
    step_ticks(1);
    assert_int_equal(count_log_lines("logged as ordered"), 2);
    give_order(1);
    step_ticks(2);
    // The game suspends itself in a tick, and so gets the Stop and the new connection at once.
    give_order(4);
    send_command("resume", NULL);
    ph_workbench_pump(workbench);
    REQUIRE(waitpid(game, &(int){0}, WUNTRACED) == game);
    call_command("stop", NULL);
    const command_response *attaching = send_command("attach", format_attach_params());
    ph_workbench_pump(workbench);
    kill(game, SIGCONT);
    assert_int_equal(await_response(attaching)->error.code, PH_OK);
    assert_string_equal(get_status()->level, "next.scene.toml");
    call_command("get", "{\"target\": \"object:next\"}");

    // A game that fails can be inspected until the editor detaches.
    give_order(2);
    call_command("resume", NULL);
    WAIT_UNTIL(get_status()->fault.kind == PH_FAULT_FAILED);
    assert_near(get_state_number("count"), get_status()->tick, 0);
    workbench_fixture_close();
    assert_int_equal(child_wait(game), 1);
    assert_int_equal(access(test_path("socket"), F_OK), -1);
}

TEST(an_attached_game_is_inspected_edited_paused_and_stepped) {
    write_box_project(format_game());
    test_write("next.scene.toml", "[[object]]\nname = 'next'\nmesh = 'sphere'\n");
    REQUIRE(mkdir(test_path("tmp"), 0700) == 0);
    setenv("TMPDIR", test_path("tmp"), 1);
    setenv("XDG_DATA_HOME", test_path("data"), 1);
    setenv("SDL_VIDEODRIVER", "offscreen", 1);
    workbench_fixture_open((ph_workbench_desc){0});
    check_launched_game();
    check_listening_game();
}
#endif
