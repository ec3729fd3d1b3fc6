// Where a run leaves the one that a reload or an edit in the past replaced.
#include "support/json_helpers.h"
#include "workbench/workbench_fixture.h"

#include <signal.h>

static const ph_value *call_with_json(const char *method, const char *params) {
    return call_command(method, to_double_quotes(params));
}

static void assert_json(const ph_value *result, const char *key, const char *expected) {
    REQUIRE(ph_value_at(result, key));
    assert_string_equal(format_json(*ph_value_at(result, key)), to_double_quotes(expected));
}

// The static `total` shows whether each run gets its own game memory back, and what frames
// write must be no difference. A thread makes the worker
// restore the editor's backup instead of forking the host.
static const char *format_game(const char *extra_field, int jump_tick) {
    return GAME(
            .fields = ph_arena_format(
                test_arena(), "PH_FIELD(int, count), PH_FIELD(int, threads)%s", extra_field),
            .members = ".frame = count_frame",
            .top = "#include <pthread.h>\n"
                   "static int total;\n"
                   "int frame_count, *frame_counter = &frame_count;\n"
                   "static void count_frame(ph_world *w, float s) { (void)w, (void)s, "
                   "++*frame_counter; }\n"
                   "static void *block(void *unused) { pause(); return unused; }",
            .tick = ph_arena_format(
                test_arena(),
                "s->count = total += ph_world_tick(world) == %d ? 100 : 1;\n"
                "if (s->threads) s->threads = pthread_create(&(pthread_t){0}, NULL, block, NULL);",
                jump_tick));
}

static void assert_differs_at_tick_40(void) {
    const char *hash = require_text_at(call_command("status", NULL), "hash");
    const ph_value *result = call_command("compare", NULL);
    assert_json(result, "tick", "40");
    assert_json(result, "branch_tick", "10");
    assert_json(result, "fields",
                "[{'target':'state','key':'count','old':40,'new':139},"
                "{'target':'global:total','key':'','old':40,'new':139}]");
    assert_string_equal(require_text_at(call_command("status", NULL), "hash"), hash);
}

TEST(a_reload_in_the_past_differs_where_its_code_first_computes_another_value) {
    workbench_fixture_play(format_game("", 55));
    step_ticks(60);
    expect_rejection(PH_MISSING, "compare", NULL);
    call_with_json("seek", "{'tick': 10}");
    reload_source(format_game(", PH_FIELD(int, added)", 40));
    assert_differs_at_tick_40();
    assert_int_equal(get_status()->tick, 10);
    for (int i = 0; i < 10; i++) step_ticks(4);
    assert_differs_at_tick_40();

    const int host = get_status()->host_pid;
    kill(host, SIGKILL);
    WAIT_UNTIL(get_status()->host_pid != host && get_status()->fault.kind);
    assert_differs_at_tick_40();

    call_command("restore_future", NULL);
    step_ticks(45);
    assert_near(get_state_number("count"), 154, 0);
    workbench_fixture_close();
}

TEST(a_game_with_a_thread_is_compared_from_the_backup) {
    workbench_fixture_play(format_game("", 55));
    call_with_json("set", "{'target': 'state', 'key': 'threads', 'value': 1}");
    step_ticks(60);
    call_with_json("seek", "{'tick': 10}");
    call_with_json("set", "{'target': 'state', 'key': 'count', 'value': -1}");
    call_with_json("destroy", "{'name': 'floor'}");
    step_ticks(5);
    const ph_value *result = call_command("compare", NULL);
    assert_json(result, "tick", "11");
    assert_json(result, "fields.0.target", "'object:floor'");
    assert_json(result, "fields.0.new", "null");
    workbench_fixture_close();
}

TEST(an_edit_in_the_past_differs_at_its_first_effect) {
    workbench_fixture_play(NULL);
    step_ticks(90);
    call_with_json("seek", "{'tick': 2}");
    call_with_json("set", "{'target': 'object:box', 'key': 'body.restitution', 'value': 0.9}");
    assert_json(call_command("compare", NULL), "last_tick", "2");
    step_ticks(5);
    const ph_value *falling = call_command("compare", NULL);
    assert_json(falling, "tick", "null");
    assert_json(falling, "last_tick", "7");
    assert_json(falling, "edited.0.key", "'body.restitution'");

    while (call_command("events", NULL)->count == 0) step_ticks(1);
    const uint64_t contact_tick = get_status()->tick;
    step_ticks(20);
    const ph_value *bounced = call_command("compare", NULL);
    assert_near(ph_value_at(bounced, "tick")->integer, contact_tick, 1);
    assert_json(bounced, "fields.0.target", "'object:box'");
    workbench_fixture_close();
}

// It changes level at `level_tick`, and a node of its list takes a hit at `hit_tick`.
static const char *format_list_game(int level_tick, int hit_tick) {
    return GAME(
            .top =
                "typedef struct node { struct node *next; int health; } node;\nstatic node *nodes;",
            .tick =
                ph_arena_format(test_arena(),
                                "if (++s->count <= 5) { node *n = malloc(sizeof *n); *n = "
                                "(node){nodes, 9}; nodes = n; }\n"
                                "if (s->count == %d) ph_level_change(world, \"cave.scene.toml\");\n"
                                "if (s->count == %d) nodes->next->next->next->health--;",
                                level_tick, hit_tick));
}

TEST(runs_are_compared_in_the_heap_and_across_a_level_change) {
    test_write("cave.scene.toml", "[[object]]\nname = 'torch'\n");
    workbench_fixture_play(format_list_game(20, 0));
    step_ticks(40);
    call_with_json("seek", "{'tick': 10}");
    reload_source(format_list_game(20, 30));
    const ph_value *result = call_command("compare", NULL);
    assert_json(result, "tick", "30");
    assert_json(result, "fields",
                "[{'target':'global:nodes','key':'next{3}.health','old':9,'new':8}]");

    reload_source(format_list_game(25, 30));
    result = call_command("compare", NULL);
    assert_json(result, "tick", "20");
    assert_contains(format_json(*result), to_double_quotes("'target':'object:torch'"));
    workbench_fixture_close();
}

static void assert_edit_differs_at(const char *edit, const char *tick, const char *key) {
    call_with_json("seek", "{'tick': 10}");
    call_with_json("set", edit);
    step_ticks(50);
    const ph_value *result = call_command("compare", NULL);
    assert_json(result, "tick", tick);
    assert_json(result, ph_value_at(result, "fields.0") ? "fields.0.key" : "edited.0.key", key);
    call_command("restore_future", NULL);
}

// Each edited value is beside one that every tick changes.
TEST(a_late_effect_of_an_edit_is_found_even_if_it_lasts_one_tick) {
    workbench_fixture_play(
        GAME(.fields = "PH_FIELD(int, count), PH_FIELD(int, bonus), PH_FIELD(ph_vec3, aim)",
             .top = "struct { int timer, limit; } options;\n"
                    "struct node { int timer, armor, unused, damage; } *node;",
             .tick =
                 "if (!node) node = calloc(1, sizeof *node);\n"
                 "node->timer = options.timer = ++s->count;\n"
                 "node->damage = s->count == 30 ? node->armor : s->count == 35 ? s->bonus : 0;\n"
                 "s->aim.y += s->count == 45;\n"
                 "options.limit += s->count == 50;"));
    step_ticks(60);
    assert_edit_differs_at("{'target': 'global:node', 'key': 'armor', 'value': 3}", "30",
                           "'damage'");
    assert_edit_differs_at("{'target': 'state', 'key': 'bonus', 'value': 3}", "35", "'damage'");
    assert_edit_differs_at("{'target': 'state', 'key': 'aim', 'value': [3, 0, 0]}", "45", "'aim'");
    assert_edit_differs_at("{'target': 'global:options', 'key': 'limit', 'value': 3}", "50",
                           "'limit'");
    assert_edit_differs_at("{'target': 'global:node', 'key': 'unused', 'value': 3}", "null",
                           "'unused'");
    workbench_fixture_close();
}
