// Debug this tick, with the real gdb.
#include "workbench/workbench_fixture.h"

static const char *format_game(const char *statement) {
    return GAME(.top = "static void poke(state *s) {\n"
                       "    if (s->count == 6) s->poked = 77;\n"
                       "}",
                .fields = "PH_FIELD(int, count), PH_FIELD(int, poked)",
                .tick = ph_arena_format(test_arena(), "%s\n    poke(s);", statement));
}

// Runs `commands` in the copy once it has stopped, and returns GDB's output.
static const char *debug_copy(const char *params, const char *commands) {
    const ph_value *copy = call_command("debug_tick", params);
    // Only the game's symbols are read, since the rest would take most of this test's time.
    const char *script = ph_arena_format(test_arena(),
                                         "set debuginfod enabled off\nset debug-file-directory\n"
                                         "set auto-solib-add off\nset breakpoint pending on\n"
                                         "source %s\nsharedlibrary generations\ncontinue\n%s",
                                         require_text_at(copy, "script"), commands);
    const pid_t gdb =
        child_start("gdb", ARGV("gdb", "-nx", "-batch", "-x", test_write("commands", script)));
    assert_int_equal(child_wait(gdb), 0);
    return child_read_stdout("gdb");
}

TEST(gdb_stops_in_a_copy_with_the_symbols_and_the_source_of_that_tick) {
    if (child_wait(child_start("gdb", ARGV("gdb", "--version"))) != 0) test_skip_all("gdb");
    test_write("cave.scene.toml", "[[object]]\nname = 'torch'\n");
    workbench_fixture_play(
        format_game("s->count += 1; // first version\n"
                    "    if (s->count == 8) ph_level_change(world, \"cave.scene.toml\");"));
    step_ticks(10);
    reload_source(format_game("s->count += 2; if (s->count > 20) abort(); // second version"));
    const char *hash = require_text_at(step_ticks(5), "hash");
    assert_string_equal(require_text_at(call_command("status", NULL), "level"), "cave.scene.toml");
    write_game_source("// not built\n");
    expect_rejection(PH_WRONG_STATE, "open_debugger", NULL);
    expect_rejection(PH_OUT_OF_RANGE, "debug_tick", "{\"tick\": 0}");
    expect_rejection(PH_OUT_OF_RANGE, "debug_tick", "{\"tick\": 17}");

    const char *output = debug_copy(
        "{\"tick\": 4}", "next\nprint s->count\nbreak poke if s->count > 10\ncontinue\n");
    assert_contains(output, "// first version");
    assert_contains(output, "$1 = 3\n");
    assert_contains(output, "exited normally"); // at the reload

    output = debug_copy("{\"tick\": 11}", "next\nprint s->count\nset s->count = -999\n");
    assert_contains(output, "// second version");
    assert_contains(output, "$1 = 10\n");

    output = debug_copy("{\"target\": \"state\", \"key\": \"poked\"}", "print *s\nup\n");
    assert_contains(output, "$1 = {count = 6, poked = 77}");
    assert_contains(output, "poke(s);");
    assert_string_equal(require_text_at(call_command("status", NULL), "hash"), hash);

    step_ticks(1);
    REQUIRE(get_status()->fault.tick == 16);
    output = debug_copy(NULL, "next\nprint s->count\ncontinue\n");
    assert_contains(output, "$1 = 20\n");
    assert_contains(output, "SIGABRT");

    const int waiting_copy = (int)ph_value_at(call_command("debug_tick", NULL), "pid")->integer;
    call_command("last_write", "{\"target\": \"state\", \"key\": \"count\"}");
    REQUIRE(process_exists(waiting_copy));
    call_command("stop", NULL);
    WAIT_UNTIL(!process_exists(waiting_copy));
    workbench_fixture_close();
}
