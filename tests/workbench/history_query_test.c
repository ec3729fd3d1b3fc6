// `last_write`, `next_write`, `find_tick` and `pause_when`, in real hosts and query workers.
#include "workbench/workbench_fixture.h"

#include <signal.h>
#include <stdio.h>

// JSON literals use ' in place of ".
#define JSON(...) to_double_quotes(ph_arena_format(test_arena(), __VA_ARGS__))

static const ph_value *find_write(const char *method, const char *target, const char *key) {
    return call_command(method, JSON("{'target': '%s', 'key': '%s'}", target, key));
}

static const ph_value *find_last_write(const char *target, const char *key) {
    return find_write("last_write", target, key);
}

static const char *format_member(const ph_value *table, const char *key) {
    REQUIRE(ph_value_at(table, key));
    return format_json(*ph_value_at(table, key));
}

// `expected` is "TICK OLD NEW CAUSE".
static void require_change(const ph_value *change, const char *expected) {
    const char *actual = ph_arena_format(test_arena(), "%s %s %s %s", format_member(change, "tick"),
                                         format_member(change, "old"), format_member(change, "new"),
                                         format_member(change, "cause"));
    assert_string_equal(actual, to_double_quotes(expected));
}

// Requires that the innermost frame in `file` is on the line that contains `text`. Returns its
// index.
static uint32_t require_frame(const ph_value *change, const char *file, const char *text) {
    const char *source = (const char *)test_read(test_path(file)).data,
               *found = strstr(source, text);
    REQUIRE(found);
    int line = 1;
    for (; source < found; source++) line += *source == '\n';
    const ph_value *stack = ph_value_member(change, "stack");
    for (uint32_t i = 0; i < stack->count; i++) {
        if (!strstr(format_member(&stack->items[i], "file"), file)) continue;
        assert_near(require_number_at(&stack->items[i], "line"), line, 0);
        return i;
    }
    FAIL("%s is not in %s", file, format_json(*stack));
}

static void require_game_write(const ph_value *change, const char *expected, const char *text) {
    require_change(change, expected);
    require_frame(change, "src/game.c", text);
}

static void seek_to_tick(int tick) { call_command("seek", JSON("{'tick': %d}", tick)); }

static const char *find_tick(const char *key, const char *condition, const char *value) {
    const char *params = JSON("{'target': 'state', 'key': '%s', 'condition': '%s', 'value': %s}",
                              key, condition, value);
    return format_member(call_command("find_tick", params), "tick");
}

static void kill_host(void) {
    const int host = get_status()->host_pid;
    REQUIRE(kill(host, SIGKILL) == 0);
    WAIT_UNTIL(get_status()->host_pid != host);
    call_command("pause", NULL);
}

static void insert_before(const char *file, const char *anchor, const char *text) {
    const char *source = (const char *)test_read(test_path(file)).data;
    const char *found = strstr(source, anchor);
    REQUIRE(found);
    test_write(file, ph_arena_format(test_arena(), "%.*s%s\n%s", (int)(found - source), source,
                                     text, found));
}

static void copy_lighthouse_with_three_bugs(void) {
    const char *const *copy =
        ARGV("sh", "-c", "tar -cC \"$0\" --exclude=./build . | tar -xC \"$1\"",
             SOURCE_DIR "/examples/lighthouse", test_directory());
    assert_int_equal(child_wait(child_start("copy", copy)), 0);
    insert_before("src/game.c", "    handle_menu_actions(world, game);",
                  "if (ph_world_tick(world) == 20) game->coins = game->hearts;");
    insert_before("src/crab.c", "    const ph_vec3 prey",
                  "volatile int axis = -1;\n"
                  "if (ph_world_tick(world) == 30) ((float *)&state->home)[axis] = 17;");
    insert_before("src/game.c", "    show_screen(world);",
                  "void add_bonus(int *total);\n"
                  "if (ph_world_tick(world) == 40) add_bonus(&game->stars);");
    test_write("bonus/bonus.c", "void add_bonus(int *total) {\n    *total += 100;\n}\n");
    const char *project = (const char *)test_read(test_path("CMakeLists.txt")).data;
    test_write("CMakeLists.txt",
               ph_arena_format(test_arena(),
                               "%sadd_library(bonus STATIC bonus/bonus.c)\n"
                               "set_property(TARGET bonus PROPERTY POSITION_INDEPENDENT_CODE ON)\n"
                               "target_link_libraries(lighthouse PRIVATE bonus)\n"
                               "target_compile_options(lighthouse PRIVATE -Og)\n",
                               project));
}

TEST(three_bugs_in_lighthouse_are_traced_to_their_lines) {
    copy_lighthouse_with_three_bugs();
    workbench_fixture_open((ph_workbench_desc){0});
    call_command("play", "{\"paused\": true}");
    const char *hash = require_text_at(step_ticks(150), "hash");

    const ph_value *assignment = find_last_write("state", "coins");
    require_change(assignment, "20 0 5 'code'");
    assert_int_equal(require_frame(assignment, "src/game.c", "coins = game->hearts"), 0);

    const ph_value *overflow = find_last_write("object:guard 2/crab", "components.crab.range");
    require_change(overflow, "30 3.0 17.0 'code'");
    assert_int_equal(require_frame(overflow, "src/crab.c", "[axis] = 17"), 0);

    const ph_value *library = find_last_write("state", "stars");
    require_change(library, "40 0 100 'code'");
    assert_int_equal(require_frame(library, "bonus/bonus.c", "*total += 100"), 0);
    assert_int_equal(require_frame(library, "src/game.c", "add_bonus(&game"), 1);

    const ph_value *walk = find_last_write("object:guard 2/crab", "position");
    assert_string_equal(require_text_at(walk, "system"), "characters");
    assert_string_equal(require_text_at(call_command("status", NULL), "hash"), hash);
    assert_int_equal(get_status()->tick, 150);
    workbench_fixture_close();
}

static const char *format_schedule_game(const char *ratio_type) {
    return GAME(
            .fields =
                ph_arena_format(test_arena(),
                                "PH_FIELD(int, count), PH_FIELD(int, constant), "
                                "PH_FIELD(bool, pulse), PH_FIELD(int, twice), "
                                "PH_FIELD(%s, ratio), PH_LIST(int, items), PH_FIELD(int, rooms)",
                                ratio_type),
            .top = "PH_STRUCT(charge, PH_FIELD(int, volts));\n"
                   "typedef struct node { int slots[2], weight; struct node *next; } node;\n"
                   "static int calls, flash;\n"
                   "static node *head;\n"
                   "static void start(ph_world *world) { PH_STATE(world, state)->rooms++; }",
            .members = ".start = start, .components = {{&ph_type_charge}}",
            .tick =
                "s->count++;\n"
                "s->pulse = s->count == 100;\n"
                "if (s->count == 7) s->twice = 1;\n"
                "if (s->count == 7) s->twice = 2;\n"
                "if (s->count == 8) s->ratio = 0.1f;\n"
                "s->twice = s->twice + s->constant;\n"
                "for (int i = 0; s->count == 9 && i < 40; i++) PH_PUSH(world, &s->items, int, i);\n"
                "if (s->count == 10) PH_WRITE_ITEMS(world, &s->items, int)[5] = 50;\n"
                "if (s->count == 10) PH_WRITE_ITEMS(world, &s->items, int)[6] = 60;\n"
                "if (s->count == 11) ph_spawn(world, &(ph_spawn_desc){\"spark\", .at = {0, 9, "
                "0}});\n"
                "ph_object spark = ph_object_try_find(world, \"spark\");\n"
                "if (s->count == 13) PH_ADD(world, spark, charge, NULL);\n"
                "if (s->count == 15) PH_WRITE(world, spark, charge)->volts = 5;\n"
                "if (s->count == 16) ph_object_set_position(world, spark, (ph_vec3){4, 9, 0});\n"
                "calls++, flash = s->count == 300;\n"
                "if (s->count == 1) head = calloc(1, sizeof *head);\n"
                "if (s->count == 2) head->next = calloc(1, sizeof *head);\n"
                "if (s->count == 20) head->slots[s->count / 10] = 8;\n"
                "if (s->count == 21) head->next = head;\n"
                "if (s->count == 700) ph_destroy(world, spark);\n"
                "if (s->count == 800) ph_level_change(world, \"main.scene.toml\");\n"
                "if (s->count == 900) abort();");
}

static void check_writes_by_code(void) {
    require_game_write(find_last_write("state", "count"), "600 599 600 'code'", "s->count++");
    // The value is the same in every keyframe.
    require_game_write(find_last_write("state", "pulse"), "101 true false 'code'", "s->pulse =");
    require_game_write(find_last_write("state", "twice"), "7 0 2 'code'", "s->twice = 2");
    require_game_write(find_last_write("state", "items.5"), "10 5 50 'code'", "[5] = 50");
    require_game_write(find_last_write("state", "items.39"), "9 null 39 'code'", "PH_PUSH");
    require_frame(find_last_write("state", "items"), "src/game.c", "[6] = 60");
    require_game_write(find_last_write("object:spark", "components.charge.volts"), "15 0 5 'code'",
                       "volts = 5");
    require_game_write(find_last_write("object:spark", "at.0"), "16 0.0 4.0 'code'",
                       "set_position");
    require_change(find_last_write("object:spark", "at.1"), "12 null 9.0 'spawn'");
    const ph_value *constant = find_last_write("state", "constant");
    require_change(constant, "null 0 0 null");
    assert_contains(require_text_at(constant, "message"), "unchanged");
}

static void check_writes_to_globals(void) {
    require_game_write(find_last_write("global:calls", ""), "600 599 600 'code'", "calls++");
    require_game_write(find_last_write("global:flash", ""), "301 1 0 'code'", "flash =");
    require_game_write(find_last_write("global:head", "weight"), "20 0 8 'code'", "/ 10] = 8");
    require_game_write(find_last_write("global:head", "next.weight"), "21 0 8 'code'",
                       "next = head");
    const char *condition = JSON("{'target': 'global:flash', 'condition': '>', 'value': 0}");
    assert_string_equal(format_member(call_command("find_tick", condition), "tick"), "300");
}

static void check_conditions(void) {
    assert_string_equal(find_tick("pulse", "==", "true"), "100");
    assert_string_equal(find_tick("count", "==", "333"), "333");
    assert_string_equal(find_tick("count", "!=", "0"), "1");
    assert_string_equal(find_tick("count", ">", "41.5"), "42");
    assert_string_equal(find_tick("count", ">=", "600"), "600");
    assert_string_equal(find_tick("count", "<=", "0"), "0");
    assert_string_equal(find_tick("count", "<", "0"), "null");
    assert_string_equal(find_tick("items.6", ">", "6"), "10");
}

static void check_rejections(void) {
    const char *typo = JSON("{'target': 'state', 'key': 'cuont'}");
    assert_contains(expect_rejection(PH_UNKNOWN_KEY, "last_write", typo)->error.message, "count");
    expect_rejection(PH_UNKNOWN_NAME, "last_write",
                     JSON("{'target': 'object:ghost', 'key': 'at'}"));
    expect_rejection(PH_OUT_OF_RANGE, "last_write",
                     JSON("{'target': 'state', 'key': 'count', 'tick': 5000}"));
    const char *const methods[] = {"find_tick", "pause_when"};
    for (size_t i = 0; i < PH_COUNT(methods); i++) {
        expect_rejection(
            PH_WRONG_TYPE, methods[i],
            JSON("{'target': 'object:box', 'key': 'at', 'condition': '<', 'value': 1}"));
        expect_rejection(
            PH_WRONG_TYPE, methods[i],
            JSON("{'target': 'state', 'key': 'count', 'condition': '==', 'value': 'a'}"));
        expect_rejection(
            PH_UNKNOWN_NAME, methods[i],
            JSON("{'target': 'object:ghost', 'key': 'at', 'condition': '==', 'value': 1}"));
    }
}

static void check_the_past(void) {
    seek_to_tick(100);
    require_change(find_last_write("state", "pulse"), "100 false true 'code'");
    require_game_write(find_write("next_write", "state", "pulse"), "101 true false 'code'",
                       "s->pulse =");
    require_change(find_write("next_write", "state", "twice"), "null 2 2 null");
    require_change(
        call_command("last_write", JSON("{'target': 'state', 'key': 'count', 'tick': 3}")),
        "3 2 3 'code'");
    const ph_value *fall =
        call_command("last_write", JSON("{'target': 'object:box', 'key': 'at', 'tick': 5}"));
    assert_string_equal(require_text_at(fall, "cause"), "physics");
    assert_int_equal(get_status()->tick, 100);
    seek_to_tick(600);
}

static void check_edits_and_reloads(void) {
    call_command("set", JSON("{'target': 'state', 'key': 'twice', 'value': 9}"));
    require_change(find_last_write("state", "twice"), "600 2 9 'edit'");
    step_ticks(50);
    reload_source(format_schedule_game("double"));
    step_ticks(200);
    require_change(find_last_write("state", "twice"), "600 2 9 'edit'");
    assert_contains(format_json(*find_last_write("state", "ratio")), "\"cause\":\"migration\"");
    require_game_write(find_last_write("global:flash", ""), "301 1 0 'code'", "flash =");
    seek_to_tick(600);
    require_game_write(find_last_write("state", "twice"), "7 0 2 'code'", "s->twice = 2");
    require_change(find_write("next_write", "object:spark", "at.0"), "701 4.0 null 'destroy'");
    seek_to_tick(850);
    require_change(find_last_write("state", "rooms"), "800 1 2 'level'");
}

TEST(queries_find_each_kind_of_change_also_after_a_crash_and_a_branch) {
    workbench_fixture_play(format_schedule_game("float"));
    step_ticks(600);
    check_writes_by_code();
    check_writes_to_globals();
    check_conditions();
    check_rejections();
    check_the_past();
    check_edits_and_reloads();

    step_ticks(100);
    assert_int_equal(get_status()->fault.kind, PH_FAULT_CRASH);
    require_game_write(find_last_write("state", "pulse"), "101 true false 'code'", "s->pulse =");
    assert_string_equal(find_tick("count", "==", "900"), "null");

    // The pulse moves to ticks that left it unchanged in the replaced future.
    seek_to_tick(200);
    step_ticks(200);
    seek_to_tick(200);
    call_command("set", JSON("{'target': 'state', 'key': 'count', 'value': 20}"));
    step_ticks(200);
    require_change(find_last_write("state", "pulse"), "281 true false 'code'");
    call_command("restore_future", NULL);
    seek_to_tick(400);
    require_change(find_last_write("state", "pulse"), "101 true false 'code'");
    workbench_fixture_close();
}

static double get_box_height(void) {
    return require_number_at(call_command("get", JSON("{'target': 'object:box', 'key': 'at'}")),
                             "1");
}

TEST(a_condition_pauses_on_the_tick_that_makes_it_hold) {
    workbench_fixture_play(NULL);
    const char *condition =
        JSON("{'target': 'object:box', 'key': 'at.1', 'condition': '<', 'value': 0.6}");
    call_command("pause_when", condition);
    kill_host();
    call_command("speed", "{\"speed\": 16}");
    call_command("resume", NULL);
    WAIT_UNTIL(get_status()->state == PH_PAUSED);
    const int tick = (int)get_status()->tick;
    assert_near(require_number_at(call_command("find_tick", condition), "tick"), tick, 0);
    REQUIRE(get_box_height() < 0.6 && count_log_lines("paused, since") == 1);

    step_ticks(20);
    assert_int_equal(get_status()->tick, tick + 20);
    seek_to_tick(tick - 1);
    REQUIRE(get_box_height() >= 0.6);
    step_ticks(10);
    assert_int_equal(get_status()->tick, tick);

    call_command("pause_when", NULL);
    seek_to_tick(0);
    step_ticks(tick + 5);
    assert_int_equal(get_status()->tick, tick + 5);
    workbench_fixture_close();
}

// A thread makes the write. In a query worker, tick 3 blocks while the file "gate" exists.
TEST(a_query_of_a_threaded_game_runs_beside_the_play_and_can_be_cancelled) {
    const char *top =
        ph_arena_format(test_arena(),
                        "#include <pthread.h>\n"
                        "#define GATE \"%s\"\n"
                        "static void *idle(void *unused) { pause(); return unused; }\n"
                        "static void *store(void *s) {\n"
                        "    ((state *)s)->stored = 4;\n"
                        "    return s;\n"
                        "}\n"
                        "static void start(ph_world *world) {\n"
                        "    pthread_create(&(pthread_t){0}, NULL, idle, world);\n"
                        "}",
                        test_path("gate"));
    workbench_fixture_play(GAME(.fields = "PH_FIELD(int, count), PH_FIELD(int, stored)", .top = top,
                                .members = ".start = start",
                                .tick = "pthread_t thread;\n"
                                        "if (++s->count == 5) pthread_create(&thread, NULL, store, "
                                        "s), pthread_join(thread, NULL);\n"
                                        "while (s->count == 3 && ph_world_is_clone(world) && "
                                        "!access(GATE, F_OK)) usleep(1000);"));
    step_ticks(10);
    require_game_write(find_last_write("state", "stored"), "5 0 4 'code'", "stored = 4");

    test_write("gate", "");
    const char *params = JSON("{'target': 'state', 'key': 'stored', 'wait': false}");
    assert_string_equal(format_member(call_command("last_write", params), "running"), "true");
    REQUIRE(require_number_at(step_ticks(5), "query_progress") < 1);
    assert_string_equal(format_member(call_command("cancel_query", NULL), "query_progress"),
                        "null");
    assert_contains(require_text_at(call_command("query_status", NULL), "error"), "cancelled");

    const command_response *waiting =
        send_command("last_write", JSON("{'target': 'state', 'key': 'stored'}"));
    call_command("interrupt", NULL);
    assert_contains(waiting->error.message, "cancelled");

    call_command("last_write", params);
    REQUIRE(remove(test_path("gate")) == 0);
    WAIT_UNTIL(!get_status()->querying);
    require_change(ph_value_member(call_command("query_status", NULL), "result"), "5 0 4 'code'");
    REQUIRE(get_status()->tick == 15 && get_status()->fault.kind == PH_FAULT_NONE);
    workbench_fixture_close();
}
