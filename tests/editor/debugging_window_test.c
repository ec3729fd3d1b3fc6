// Source links, log lines, Compare and Debug this tick, in the real window. One test, as each would
// build the game again.
#include "editor/editor_driver.h"

#include <stdlib.h>
#include <sys/stat.h>

static void write_project(void) {
    test_write("project.toml", "[project]\nscene = 'main.scene.toml'\n[game]\ntarget = 'game'\n");
    test_write("main.scene.toml", "[[object]]\nname = 'box'\nmesh = 'box'\n");
    test_write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.25)\n"
                                 "project(game LANGUAGES C)\n"
                                 "find_package(playhead 0.1 REQUIRED)\n"
                                 "playhead_add_game(game game.c)\n");
    test_write("game.c", "#include <playhead/playhead.h>\n"
                         "PH_STRUCT(state, PH_FIELD(int, count), PH_FIELD(int, bonus));\n"
                         "static void tick(ph_world *world) {\n"
                         "    state *s = PH_STATE(world, state);\n"
                         "    if (++s->count == 7) ph_log(world, \"seven\");\n"
                         "    if (s->count == 20) s->count += s->bonus;\n"
                         "    PH_CHECK(world, s->count < 30);\n"
                         "}\n"
                         "PH_GAME(.state = &ph_type_state, .tick = tick);\n");
}

// One script stands in for the code editor and the terminal.
static void install_recorder(void) {
    const char *script = ph_arena_format(test_arena(), "#!/bin/sh\necho \"$@\" > '%s'\n",
                                         test_write("arguments", ""));
    REQUIRE(chmod(test_write("tools/code", script), 0700) == 0);
    setenv("XDG_CONFIG_HOME", test_path("config"), true);
    setenv("TERMINAL", test_path("tools/code"), true);
}

static bool arguments_contain(const char *text) {
    return strstr((const char *)test_read(test_path("arguments")).data, text) != NULL;
}

static double get_tick(void) { return require_number_at(editor_call("status", "{}"), "tick"); }

static const char *find_log_row(const char *text) {
    const ph_value *lines = ph_value_member(editor_call("log", "{}"), "lines");
    for (uint32_t i = 0; i < lines->count; i++) {
        if (json_equals(&lines->items[i], "text", text))
            return ph_arena_format(test_arena(), "log/%u", i);
    }
    FAIL("the log lacks %s", text);
}

TEST(a_click_leads_to_the_source_the_tick_the_difference_and_the_debugger) {
    if (child_wait(child_start("gdb", ARGV("gdb", "--version"))) != 0) test_skip_all("gdb");
    write_project();
    install_recorder();
    editor_launch(test_directory());
    editor_call("play", "{'paused': true}");
    editor_call("step", "{'ticks': 40}");

    menu_choose("edit", "code-editor");
    widget_type("dialog/text", test_path("tools/code"));
    widget_click("problem-list/problem:0");
    AWAIT(arguments_contain("--goto") && arguments_contain("/game.c:7:1"));

    widget_click("bottom/log");
    widget_click(find_log_row("'seven'"));
    AWAIT(get_tick() == 7);

    editor_call("set", "{'target': 'state', 'key': 'bonus', 'value': 2}");
    editor_call("step", "{'ticks': 16}");
    widget_click("bottom/compare");
    widget_click("compare/state:count");
    AWAIT(get_tick() == 20);

    menu_choose("time", "debug-tick");
    widget_click("dialog/Open GDB");
    AWAIT(arguments_contain("-e gdb") && arguments_contain("/build/debug-tick.gdb"));

    widget_hover("inspector/count");
    run_xdotool("click 3");
    widget_click("popup/previous-change");
    widget_click("changes/debug-write");
    widget_click("dialog/Cancel");
    widget_click("changes/call:0");
    AWAIT(arguments_contain("/game.c:6:1"));
    editor_call("stop", "{}");
    editor_call("discard", "{}");
    AWAIT(editor_state_is("Editing"));
    assert_int_equal(desktop_close(), 0);
}
