// The target "global:NAME", the tree of variables, and the names that `verify` reports.
#include "workbench/workbench_fixture.h"

#include <signal.h>

#define PLAYHEAD BINARY_DIR "/bin/playhead"
#define FORMAT(...) to_double_quotes(ph_arena_format(test_arena(), __VA_ARGS__))

enum { LEAK_NONE, LEAK_TO_STATIC, LEAK_TO_HEAP, LEAK_TO_PADDING, LEAVE_DANGLING_POINTER };

static void write_settings(int leak) {
    test_write("project.toml", FORMAT("[project]\nscene = 'main.scene.toml'\n[game]\ntarget = "
                                      "'game'\n[tunables.leak]\ntype = 'int'\ndefault = %d\n",
                                      leak));
}

static void write_game(const char *prefix) {
    write_game_source(ph_arena_format(
        test_arena(), "%s%s", prefix,
        (const char *)test_read(SOURCE_DIR "/tests/rewind/game/globals_game.c").data));
}

static void open_project(void) {
    write_box_project("");
    write_settings(LEAK_NONE);
    write_game("");
    test_write("src/other.c",
               "static int calls;\nint count_other_calls(void) { return ++calls; }\n");
    test_write("CMakeLists.txt",
               ph_arena_format(test_arena(), "%starget_sources(game PRIVATE src/other.c)\n",
                               (const char *)test_read(test_path("CMakeLists.txt")).data));
    workbench_fixture_open((ph_workbench_desc){0});
}

static const char *format_get(const char *name, const char *key) {
    return FORMAT("{'target': 'global:%s', 'key': '%s'}", name, key);
}

static const char *format_set(const char *name, const char *key, const char *json) {
    return FORMAT("{'target': 'global:%s', 'key': '%s', 'value': %s}", name, key, json);
}

static void require_json(const ph_value *actual, const char *json) {
    const ph_value expected = parse_json(to_double_quotes(json), strlen(json));
    if (!ph_value_equal(actual, &expected)) FAIL("got %s, expected %s", format_json(*actual), json);
}

static void require_global(const char *name, const char *key, const char *json) {
    require_json(call_command("get", format_get(name, key)), json);
}

static void set_global(const char *name, const char *key, const char *json) {
    call_command("set", format_set(name, key, json));
}

static void restart_play(void) {
    call_command("stop", NULL);
    call_command("discard", NULL);
    call_command("play", FORMAT("{'paused': true}"));
}

static void check_values(void) {
    expect_rejection(PH_MISSING, "get", format_get("increment", ""));
    expect_rejection(PH_WRONG_STATE, "set", format_set("increment", "", "2"));
    restart_play();
    step_ticks(3);
    require_json(call_command("get", FORMAT("{'target': 'global:increment'}")), "1");
    require_global(
        "hero", "",
        "{'name': 'ann', 'title': 'queen', 'mood': 'ANGRY', 'level': 5, 'bias': -2, "
        "'is_alive': true, 'id': '18446744073709551615', 'whole': 1065353216, 'real': 1, "
        "'items': [{'hp': 1}, {'hp': 2}, {'hp': 3}, {'hp': 4}], "
        "'grid': [[0, 0, 0], [0, 0, 0]]}");
    require_global("hero", "items[3].hp", "4");
    require_global("list", "next.next->weight", "2");
    require_global("list", "next{19999}.weight", "19999");
    require_global("list", "next{20000}", "null");
    require_global("table", "[999999]", "0");
    require_global("callback", "", "'count_other_calls'");
    require_global("limit", "", "9");
    require_global("tick_count", "", "3");
    require_global("tick.tick_count", "", "3");
    require_global("game.c:calls", "", "6");
    require_global("src/other.c:calls", "", "3");
}

static void check_rejections(void) {
    call_command("set", FORMAT("{'target': 'tunable:leak', 'key': 'value', 'value': %d}",
                               LEAVE_DANGLING_POINTER));
    step_ticks(1);
    static const struct {
        const char *name, *key, *value;
        ph_status code;
        const char *message;
    } cases[] = {
        {"calls", "", "1", PH_CONFLICT, "global:other.c:calls"},
        {"nothing", "", "1", PH_UNKNOWN_NAME, "no variable \"nothing\""},
        {"hero", "hp", "1", PH_UNKNOWN_KEY, "it has name, title"},
        {"hero", "items[", "1", PH_UNKNOWN_KEY, "member path"},
        {"hero", "items[4].hp", "1", PH_OUT_OF_RANGE, "hero.items has 4"},
        {"table", "[1000000]", "1", PH_OUT_OF_RANGE, "has 1000000"},
        {"list", "next{20000}.weight", "1", PH_MISSING, "is NULL"},
        {"wild", "weight", "1", PH_STALE_HANDLE, "no live heap block"},
        {"dangling", "weight", "1", PH_STALE_HANDLE, "no live heap block"},
        {"list", "next", "null", PH_WRONG_TYPE, "node *"},
        {"limit", "", "1", PH_CONFLICT, "constant"},
        {"hero", "title[0]", "65", PH_CONFLICT, "constant"},
        {"hero", "level", "8", PH_OUT_OF_RANGE, "3 bit"},
        {"hero", "name", "'too long'", PH_TOO_BIG, "8 fit"},
        {"hero", "mood", "'SAD'", PH_WRONG_TYPE, "CALM, ANGRY"},
        {"increment", "", "1.5", PH_WRONG_TYPE, "whole number"},
        {"increment", "", "null", PH_WRONG_TYPE, "a number"},
        {"list", "weight", "1e39", PH_OUT_OF_RANGE, "float"},
        {"hero", "", "{'level': 1, 'bias': 8}", PH_OUT_OF_RANGE, "4 bit"},
    };
    for (size_t i = 0; i < PH_COUNT(cases); i++) {
        const char *params = format_set(cases[i].name, cases[i].key, cases[i].value);
        assert_contains(expect_rejection(cases[i].code, "set", params)->error.message,
                        cases[i].message);
    }
    expect_rejection(PH_CONFLICT, "rename", FORMAT("{'target': 'global:hero', 'name': 'x'}"));
    require_global("hero", "level", "5");
    assert_int_equal(get_status()->pending, 1);
}

static void check_undo_and_keep(void) {
    restart_play();
    const ph_value *hero = call_command("get", format_get("hero", ""));
    call_command("set", FORMAT("{'target': 'global:increment', 'value': 5}"));
    set_global("hero", "name", "'bo'");
    set_global("hero", "", "{'mood': 'CALM', 'bias': -8, 'title': null, 'real': 'inf'}");
    require_global("hero", "bias", "-8");
    require_global("hero", "level", "5");
    require_global("hero", "real", "'inf'");
    call_command("undo", NULL);
    call_command("undo", NULL);
    REQUIRE(ph_value_equal(call_command("get", format_get("hero", "")), hero));
    call_command("undo", NULL);
    require_global("increment", "", "1");
    assert_int_equal(get_status()->pending, 0);
    call_command("redo", NULL);
    require_json(call_command("pending", NULL),
                 "[{'target': 'global:increment', 'key': '', 'value': 5, 'authored': null}]");
    set_global("hero", "", "{'level': 1, 'items': [{'hp': 0}, {}, {}, {}]}");
    call_command("discard", NULL);
    require_global("increment", "", "1");
    REQUIRE(ph_value_equal(call_command("get", format_get("hero", "")), hero));

    set_global("src/game.c:increment", "", "7");
    call_command("set", FORMAT("{'target': 'object:box', 'key': 'scale', 'value': 2}"));
    call_command("keep", NULL);
    assert_int_equal(get_status()->pending, 1);
    assert_int_equal(count_log_lines("increment was not kept"), 1);
    call_command("stop", NULL);
    const ph_error *err =
        &expect_rejection(PH_CONFLICT, "keep",
                          FORMAT("{'only': [{'target': 'global:src/game.c:increment'}]}"))
             ->error;
    assert_string_equal(err->file, "src/game.c");
    assert_int_equal(err->place.line, find_game_line("static int increment"));
    call_command("undo", NULL);
    call_command("play", FORMAT("{'paused': true}"));
    call_command("apply_pending", NULL);
    require_global("increment", "", "7");
}

static const ph_value *list_rows(const char *search, const char *open_ids) {
    return call_command("globals",
                        FORMAT("{'search': '%s', 'open': [%s], 'count': 300}", search, open_ids));
}

static void check_tree(void) {
    const ph_value *tree = list_rows("CALLS", "");
    assert_int_equal(require_number_at(tree, "total"), 2);
    assert_string_equal(require_text_at(tree, "rows.1.target"), "global:other.c:calls");

    tree = list_rows("list", "'global:list', 'global:list/10000..', 'global:list/10000../10100..', "
                             "'global:list/10000../10100../[10100]'");
    assert_int_equal(require_number_at(tree, "total"), 1 + 2 + 100 + 100 + 3);
    assert_string_equal(require_text_at(tree, "rows.2.label"), "[10000..19999]");
    assert_string_equal(require_text_at(tree, "rows.7.key"), "next{10100}.weight");
    assert_int_equal(require_number_at(tree, "rows.7.values.0"), 10100);
    assert_int_equal(require_number_at(list_rows("table", "'global:table'"), "total"), 1 + 100);
    assert_int_equal(require_number_at(list_rows("ring", "'global:ring'"), "total"), 1 + 5);
    assert_int_equal(require_number_at(list_rows("wild", "'global:wild'"), "total"), 1);

    const ph_value *form = call_command("inspect", FORMAT("{'targets': ['global:hero']}"));
    assert_string_equal(require_text_at(form, "sections.0.rows.3.key"), "mood");
    require_json(ph_value_at(form, "sections.0.rows.3.options"), "['CALM', 'ANGRY']");
}

// Runs the ticks from 0 again, and requires the values that the edits at tick 10 lead to.
static void require_edits_hold(void) {
    call_command("seek", FORMAT("{'tick': 10}"));
    require_global("increment", "", "1");
    call_command("seek", FORMAT("{'tick': 0}"));
    step_ticks(30);
    REQUIRE(!get_status()->diverged);
    assert_near(get_state_number("total"), 10 + 20 * (3 + 2), 0);
    assert_near(get_state_number("weight"), 0.5, 0);
}

static int run_program(const char *const *argv) { return child_wait(child_start("run", argv)); }

static void check_journal(void) {
    restart_play();
    step_ticks(10);
    set_global("increment", "", "3");
    set_global("hero", "items[3].hp", "6");
    set_global("list", "next.weight", "0.5");
    step_ticks(10);
    write_game("#define HAS_NEW_FIELD\n");
    call_command("reload", NULL);
    require_global("list", "next.added", "0");
    step_ticks(10);
    require_edits_hold();
    const int host_pid = get_status()->host_pid;
    REQUIRE(kill(host_pid, SIGKILL) == 0);
    WAIT_UNTIL(get_status()->host_pid && get_status()->host_pid != host_pid);
    call_command("pause", NULL);
    require_edits_hold();

    const ph_value *plot = call_command("plot", FORMAT("{'target': 'global:increment'}"));
    assert_near(require_number_at(plot, "values.10"), 1, 0);
    assert_near(require_number_at(plot, "values.30"), 3, 0);
    const char *recording = test_path("play.recording");
    call_command("record", FORMAT("{'path': '%s'}", recording));
    assert_int_equal(
        run_program(ARGV(PLAYHEAD, "replay", recording, "--project", test_directory())), 0);

    call_command("loop", FORMAT("{'first': 2, 'last': 8}"));
    call_command("pause", NULL);
    set_global("increment", "", "4");
    step_ticks(14);
    require_global("increment", "", "4");
    require_global("list", "next.weight", "0.5");
}

static void check_verify(void) {
    static const char *const names[] = {[LEAK_TO_STATIC] = "the variable \"hero.grid[1][2]\"",
                                        [LEAK_TO_HEAP] =
                                            "of a heap block of 24 bytes (\"list.next{3}.weight\")",
                                        [LEAK_TO_PADDING] = NULL};
    for (int leak = LEAK_TO_STATIC; leak <= LEAK_TO_PADDING; leak++) {
        write_settings(leak);
        assert_int_equal(run_program(ARGV(PLAYHEAD, "verify", test_directory(), "--ticks", "4")),
                         names[leak] != NULL);
        if (names[leak]) assert_contains(child_read_stderr("run"), names[leak]);
    }
}

// The checks share the game's builds.
TEST(globals_are_read_edited_journaled_and_named) {
    open_project();
    check_values();
    check_rejections();
    check_undo_and_keep();
    check_tree();
    check_journal();
    workbench_fixture_close();
    check_verify();
}
