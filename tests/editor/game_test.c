// The editor's window on a project with game code. One test, as each would build the game again.
#include "editor/editor_driver.h"

#include <sys/stat.h>

static bool trace_contains(const char *text) { return strstr(read_probe_trace(), text) != NULL; }

// Input is delivered in order, so once the marker arrives all earlier input has too.
static void await_marker(void) {
    test_write("notes", "");
    run_xdotool("key m");
    AWAIT(trace_contains("marker released"));
}

static void add_component_builds_the_game_to_list_its_components(void) {
    widget_click("outliner/object:box");
    widget_click("inspector/add");
    AWAIT(widget_is_visible("choices/guard"));
    run_xdotool("key Escape");
    AWAIT(!widget_is_visible("choices"));
    editor_call("select", "{'targets': []}");
}

static void a_compiler_error_shows_in_the_log(void) {
    const ph_bytes good = test_read(test_path("probe/src/game.c"));
    test_write("probe/src/game.c", "#error not yet\n");
    widget_click("bottom/messages");
    widget_click("bottom/warnings");
    AWAIT(widget_count("log") == 0);
    run_xdotool("key F5");
    AWAIT(widget_is_visible("problem-list/problem:0") && widget_is_visible("status/build-failed"));
    widget_click("bottom/log");
    AWAIT(widget_count("log") > 0 && editor_state_is("Editing"));
    widget_click("bottom/errors");
    AWAIT(widget_count("log") == 0);
    widget_click("bottom/errors");
    AWAIT(widget_count("log") > 0);

    widget_click("bottom/search");
    AWAIT(widget_is_visible("typing"));
    run_xdotool("type zzz");
    AWAIT(widget_count("log") == 0 && !widget_is_enabled("bottom/copy"));
    run_xdotool("key Escape");
    AWAIT(widget_count("log") > 0);
    widget_click("bottom/clear");
    AWAIT(widget_count("log") == 0);
    test_write_bytes("probe/src/game.c", good);
}

static void the_viewport_forwards_keys_and_the_mouse(void) {
    widget_click("toolbar/play");
    AWAIT(editor_state_is("Playing"));
    run_xdotool("key space");
    AWAIT(trace_contains("jump pressed\njump released\n"));
    const region r = widget_get_region("viewport");
    desktop_move_pointer(r.x + r.width / 4, r.y + r.height * 3 / 4);
    run_xdotool("click 1 click 4");
    AWAIT(trace_contains("pointer 0.25 0.75") && trace_contains("wheel 1.00") &&
          trace_contains("fire released"));
}

static void input_elsewhere_is_not_the_games(void) {
    test_write("notes", "");
    widget_click("status");
    run_xdotool("key space");
    widget_hover("viewport");
    run_xdotool("key m");
    AWAIT(trace_contains("marker released"));
    REQUIRE(!trace_contains("jump") && !trace_contains("fire"));
}

static void only_the_games_half_of_a_split_viewport_gives_it_input(void) {
    run_xdotool("key F10");
    test_write("notes", "");
    widget_click("viewport/free-view");
    run_xdotool("key space");
    const region r = widget_get_region("viewport/game-view");
    desktop_move_pointer(r.x + r.width / 2, r.y + r.height / 4);
    run_xdotool("key m");
    AWAIT(trace_contains("marker released"));
    REQUIRE(!trace_contains("jump") && !trace_contains("fire"));
    run_xdotool("click 1");
    AWAIT(trace_contains("pointer 0.50 0.25") && trace_contains("fire released"));
    run_xdotool("key F10");
    AWAIT(!widget_is_visible("viewport/game-view"));
}

static void a_key_pressed_while_paused_reaches_the_stepped_tick(void) {
    run_xdotool("key F6");
    AWAIT(editor_state_is("Paused"));
    run_xdotool("keydown space key F7");
    AWAIT(trace_contains("jump pressed"));
    run_xdotool("keyup space key F6");
    AWAIT(editor_state_is("Playing") && trace_contains("jump released"));
}

static void the_pointer_is_captured_and_any_halt_frees_it(void) {
    run_xdotool("key c");
    AWAIT(desktop_pointer_is_grabbed());
    run_xdotool("mousemove_relative 700 0");
    AWAIT(trace_contains("look 700.00"));

    run_xdotool("key shift+Escape");
    AWAIT(!desktop_pointer_is_grabbed());
    widget_click("viewport");
    await_marker();
    AWAIT(desktop_pointer_is_grabbed());

    run_xdotool("key F6");
    AWAIT(editor_state_is("Paused") && !desktop_pointer_is_grabbed());
    run_xdotool("key F5");
    AWAIT(desktop_pointer_is_grabbed());
    run_xdotool("key f");
    AWAIT(editor_state_is("Failed") && !desktop_pointer_is_grabbed() &&
          widget_count("problem-list") > 0);
}

static void a_crash_frees_the_pointer_and_the_editor_plays_on(void) {
    run_xdotool("key F8");
    AWAIT(editor_state_is("Editing"));
    run_xdotool("key F5");
    AWAIT(editor_state_is("Playing"));
    run_xdotool("key c");
    AWAIT(desktop_pointer_is_grabbed());
    run_xdotool("key x");
    AWAIT(editor_state_is("Crashed") && !desktop_pointer_is_grabbed());
    AWAIT(widget_is_visible("problem-list/call:1"));
    run_xdotool("key F8");
    AWAIT(editor_state_is("Editing"));
    run_xdotool("key F5");
    AWAIT(editor_state_is("Playing"));
    await_marker();
}

static void a_hang_waits_for_interrupt(void) {
    run_xdotool("key h");
    widget_click("hung/interrupt");
    AWAIT(editor_state_is("Interrupted") && widget_is_visible("problem-list/call:1"));
}

static void the_games_own_types_are_in_the_inspector(void) {
    widget_click("left/library");
    widget_click("library/state");
    widget_type("inspector/lot", "77");
    AWAIT(editor_key_equals("state", "lot", "77"));
    widget_click("bottom/timing");
    AWAIT(widget_is_visible("timing"));
    widget_click("bottom/session");
    AWAIT(widget_is_visible("session/host_pid"));
    widget_click("toolbar/stop");
    AWAIT(editor_state_is("Editing"));

    widget_click("left/outliner");
    widget_click("outliner/object:box");
    widget_click("inspector/section:look");
    AWAIT(!widget_is_visible("inspector/mesh"));
    widget_choose("inspector/add", "guard");
    widget_click("inspector/components.guard.route");
    widget_type("inspector/components.guard.route.0.1", "5");
    AWAIT(editor_key_equals("object:box", "components.guard", "{'route': [[0, 5]]}"));
    widget_click("inspector/remove:components.guard");
    AWAIT(editor_key_equals("object:box", "components.guard", NULL));
}

static void key_labels_follow_the_layout_in_each_new_host(void) {
    desktop_set_keyboard_layout("fr");
    AWAIT(trace_contains("forward is Z"));
    editor_call("stop", "{}");
    test_write("notes", "");
    editor_call("play", "{}");
    AWAIT(trace_contains("forward is Z"));
    desktop_set_keyboard_layout("us");
}

// The compiler blocks on the FIFO, so the build lasts until it is cancelled.
static void the_play_menu_cancels_a_build_and_simulates(void) {
    REQUIRE(mkfifo(test_path("blocked.h"), 0600) == 0);
    test_write("probe/src/game.c",
               ph_arena_format(test_arena(), "#include \"%s\"\n", test_path("blocked.h")));
    menu_choose("play", "watch");
    menu_choose("play", "reload");
    menu_choose("play", "cancel-build");
    menu_choose("play", "simulate");
    widget_click("toolbar/play");
    AWAIT(editor_state_is("Playing"));
}

TEST(a_game_is_built_played_and_controlled_in_the_window) {
    editor_launch(write_probe_project((probe_desc){.has_game = true}));
    add_component_builds_the_game_to_list_its_components();
    a_compiler_error_shows_in_the_log();
    the_viewport_forwards_keys_and_the_mouse();
    key_labels_follow_the_layout_in_each_new_host();
    input_elsewhere_is_not_the_games();
    only_the_games_half_of_a_split_viewport_gives_it_input();
    a_key_pressed_while_paused_reaches_the_stepped_tick();
    the_pointer_is_captured_and_any_halt_frees_it();
    a_crash_frees_the_pointer_and_the_editor_plays_on();
    a_hang_waits_for_interrupt();
    the_games_own_types_are_in_the_inspector();
    the_play_menu_cancels_a_build_and_simulates();
    run_xdotool("key F8");
    AWAIT(editor_state_is("Editing"));
    run_xdotool("key ctrl+q");
    widget_click("dialog/Discard");
    assert_int_equal(desktop_wait(), 0);
}
