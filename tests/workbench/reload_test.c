// Changing the code of a game that plays, with the real compiler.
#include "workbench/workbench_fixture.h"

#include <playhead/json.h>

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *format_adding_game(int amount) {
    return GAME(.tick = ph_arena_format(test_arena(), "s->count += %d;", amount));
}

// Steps one tick, and returns how much the count increased.
static int measure_increment(void) {
    const double before = get_state_number("count");
    step_ticks(1);
    return (int)(get_state_number("count") - before);
}

TEST(new_code_takes_over_between_ticks_and_earlier_source_counts_as_new) {
    workbench_fixture_play(format_adding_game(1));
    step_ticks(5);
    const int host = get_status()->host_pid;
    const uint32_t first = get_status()->generation;
    call_command("reload", NULL);
    assert_int_equal(get_status()->generation, first);

    REQUIRE(rename(test_path("src/game.c"), test_path("earlier")) == 0);
    assert_string_equal(require_text_at(reload_source(format_adding_game(10)), "state"), "paused");
    REQUIRE(get_status()->generation != first && get_status()->host_pid == host &&
            get_status()->tick == 5);
    assert_near(get_state_number("count"), 5, 0);
    assert_int_equal(measure_increment(), 10);

    // The restored file's modification time is older than the last build.
    REQUIRE(rename(test_path("earlier"), test_path("src/game.c")) == 0);
    call_command("reload", NULL);
    assert_int_equal(measure_increment(), 1);

    call_command("stop", NULL);
    write_game_source(format_adding_game(7));
    call_command("play", "{\"paused\": true}");
    assert_int_equal(measure_increment(), 7);
    workbench_fixture_close();
    assert_int_equal(count_files(test_path("build/development/generations")), 0);
}

#define FIRST_FIELDS                                                                               \
    "PH_FIELD(int, count), PH_FIELD(float, pace), PH_FIELD(int, unused), PH_ARRAY(int, loot, 2),"  \
    "PH_FIELD(ph_text, name), PH_STRING(motto, 8)"

TEST(fields_migrate_by_name_and_what_cannot_be_carried_asks_for_a_restart) {
    workbench_fixture_play(
        GAME(.fields = FIRST_FIELDS,
             .tick =
                 "*s = (state){300, 2.5f, 9, {4, 5}, ph_text_make(world, \"old\"), \"onward\"};"));
    step_ticks(1);
    const ph_value *reply =
        reload_source(GAME(.fields = "PH_STRING(motto, 32), PH_FIELD(int, fresh, .initial = {42}), "
                                     "PH_FIELD(ph_text, name),"
                                     "PH_ARRAY(int, loot, 3), PH_FIELD(float, speed, .former_key = "
                                     "\"pace\"), PH_FIELD(double, count)"));
    step_ticks(1);
    const ph_value *now = call_command("get", "{\"target\": \"state\"}");
    const char *expected =
        "{\"motto\": \"onward\", \"fresh\": 42, \"name\": \"old\", \"loot\": [4, 5, 0],"
        " \"speed\": 2.5, \"count\": 301}";
    const ph_value expected_value = parse_json(expected, strlen(expected));
    REQUIRE(ph_value_equal(now, &expected_value));
    REQUIRE(ph_value_at(reply, "changes")->count >= 4 && count_log_lines("unused") &&
            count_log_lines("renamed from pace"));

    write_game_source(GAME(.fields = "PH_FIELD(uint8_t, count)"));
    assert_contains(expect_rejection(PH_NEEDS_RESTART, "reload", NULL)->error.key, "count");
    REQUIRE(get_status()->needs_restart);
    assert_int_equal(measure_increment(), 1);

    reload_source(
        GAME(.fields = "PH_FIELD(uint8_t, count)",
             .top = "static bool migrate(ph_world *world, const ph_value *before) {"
                    " PH_STATE(world, state)->count = ph_value_at(before, \"count\")->number / "
                    "2; return true; }",
             .members = ".migrate = migrate"));
    REQUIRE(!get_status()->needs_restart);
    assert_near(get_state_number("count"), 151, 0);
    workbench_fixture_close();
}

static void replace_module(ph_bytes bytes) {
    test_write_bytes("build/development/game_module.so", bytes);
}

TEST(bad_code_is_rejected_with_the_reason_while_play_goes_on) {
    workbench_fixture_play(format_adding_game(1));
    const uint32_t generation = get_status()->generation;
    const ph_bytes good = test_read(test_path("build/development/game_module.so"));
    replace_module((ph_bytes){good.data, good.size / 2});
    assert_contains(expect_rejection(PH_MALFORMED, "reload", NULL)->error.message, "truncated");
    replace_module(test_read(BINARY_DIR "/lib/libplayhead_workbench.so"));
    assert_contains(expect_rejection(PH_MISSING, "reload", NULL)->error.message, "no game in it");
    replace_module(test_read(test_path("project.toml")));
    assert_contains(expect_rejection(PH_MALFORMED, "reload", NULL)->error.message, "not a module");
    assert_int_equal(measure_increment(), 1);

    write_game_source(GAME(.tick = "s->cuont++;"));
    const command_response *typo = expect_rejection(PH_BUILD_FAILED, "reload", NULL);
    assert_contains(typo->error.file, "src/game.c");
    assert_int_equal(typo->error.place.line, find_game_line("cuont"));
    assert_contains(require_text_at(&typo->result, "diagnostics.0.text"), "cuont");

    write_game_source(
        "#include <playhead/game.h>\nconst ph_game ph_game_descriptor = {.version = 999};");
    assert_contains(expect_rejection(PH_TOO_NEW, "reload", NULL)->error.message, "999");
    write_game_source(
        GAME(.top = "__attribute__((constructor)) static void boom(void) { abort(); }"));
    assert_contains(expect_rejection(PH_GAME_FAILED, "reload", NULL)->error.message, "Aborted");
    REQUIRE(count_log_lines("in boom"));

    call_command("resume", NULL);
    write_game_source(
        GAME(.fields = "PH_FIELD(float, count)",
             .top = "static bool migrate(ph_world *w, const ph_value *v) { return *(volatile bool "
                    "*)0; }",
             .members = ".migrate = migrate"));
    const command_response *crash = expect_rejection(PH_GAME_FAILED, "reload", NULL);
    assert_string_equal(require_text_at(&crash->result, "fault.stack.0.function"), "migrate");
    const uint64_t tick = get_status()->tick;
    WAIT_UNTIL(get_status()->tick > tick + 2);
    call_command("pause", NULL);
    REQUIRE(get_status()->generation == generation && get_status()->fault.kind == PH_FAULT_NONE);
    assert_near(get_state_number("count"), get_status()->tick, 0);
    workbench_fixture_close();
}

static void await_generation_after(uint32_t generation) {
    WAIT_UNTIL(get_status()->generation > generation);
}

TEST(every_way_of_saving_is_detected_and_the_last_save_wins) {
    write_box_project(format_adding_game(1));
    workbench_fixture_open((ph_workbench_desc){.watch = true});
    call_command("play", "{\"paused\": true}");
    for (int method = 0; method < 6; method++) {
        const uint32_t before = get_status()->generation;
        if (method % 3 == 1) remove(test_path("src/game.c"));
        test_write(method % 3 == 2 ? "src/.new" : "src/game.c", format_adding_game(method + 2));
        if (method % 3 == 2) rename(test_path("src/.new"), test_path("src/game.c"));
        await_generation_after(before);
        assert_int_equal(measure_increment(), method + 2);
    }

    write_game_source(format_adding_game(50));
    WAIT_UNTIL(get_status()->building);
    test_write("src/deep/amount.h", "#define AMOUNT 60\n");
    write_game_source(GAME(.top = "#include \"deep/amount.h\"", .tick = "s->count += AMOUNT;"));
    WAIT_UNTIL(!get_status()->building && measure_increment() == 60);
    test_write("src/deep/amount.h", "#define AMOUNT 70\n");
    await_generation_after(get_status()->generation);
    assert_int_equal(measure_increment(), 70);

    call_command("watch", "{\"on\": false}");
    WAIT_UNTIL(!get_status()->building);
    test_write("src/deep/amount.h", "#define AMOUNT 80\n");
    REQUIRE(measure_increment() == 70 && !get_status()->building);
    workbench_fixture_close();
}

TEST(watch_directories_stay_inside_the_project_and_its_limit) {
    test_write("outside/a.c", "");
    write_box_project(format_adding_game(1));
    test_write("game/project.toml",
               "[project]\nscene = 'a.scene.toml'\n[game]\ntarget = 'game'\nwatch = ['code']\n");
    test_write("game/a.scene.toml", "");
    test_write("game/CMakeLists.txt", "");
    test_write("game/code/a.c", "");
    workbench_fixture_open((ph_workbench_desc){.path = test_path("game")});
    call_command("watch", NULL);
    for (int i = 0; i < 4096; i++)
        test_write(ph_arena_format(test_arena(), "game/code/%d.h", i), "");
    assert_contains(expect_rejection(PH_TOO_BIG, "watch", NULL)->error.message, "4096");
    REQUIRE(rename(test_path("game/code"), test_path("moved")) == 0);
    REQUIRE(symlink("../outside", test_path("game/code")) == 0);
    assert_string_equal(expect_rejection(PH_OUT_OF_RANGE, "watch", NULL)->error.key, "game.watch");
    workbench_fixture_close();
}

TEST(a_build_runs_beside_play_and_stop_ends_it) {
    workbench_fixture_play(format_adding_game(1));
    // The compiler blocks reading this FIFO.
    REQUIRE(mkfifo(test_path("never"), 0600) == 0);
    write_game_source(GAME(.top = "#include \"../never\""));
    call_command("reload", "{\"wait\": false}");
    REQUIRE(measure_increment() == 1 && get_status()->building);
    call_command("cancel_build", NULL);
    REQUIRE(!get_status()->building);

    const command_response *waiting = send_command("reload", NULL);
    call_command("stop", NULL);
    REQUIRE(waiting->error.code == PH_WRONG_STATE && !get_status()->building);
    write_game_source(format_adding_game(2));
    call_command("play", "{\"paused\": true}");
    assert_int_equal(measure_increment(), 2);
    workbench_fixture_close();
}

#define WORKER                                                                                     \
    "#include <pthread.h>\n"                                                                       \
    "static pthread_t thread; static ph_lease *lease; static _Atomic bool ending;\n"               \
    "static void *work(void *unused) { while (!ending) usleep(100); return unused; }\n"            \
    "static void quiesce(ph_world *world) {\n"                                                     \
    "    if (!lease || PH_READ_STATE(world, state)->count >= 100) return;\n"                       \
    "    ending = true; pthread_join(thread, NULL); ph_lease_end(lease); lease = NULL;\n"          \
    "}\n"

static const char *format_worker_game(int amount) {
    const char *tick = "if (!lease) { lease = ph_lease_take(world); ending = false;"
                       " pthread_create(&thread, NULL, work, NULL); free(malloc(7)); malloc(24); }";
    return GAME(.top = WORKER, .members = ".quiesce = quiesce",
                .tick = ph_arena_format(test_arena(), "%s s->count += %d;", tick, amount));
}

TEST(code_is_not_replaced_under_a_lease_and_its_heap_is_counted) {
    workbench_fixture_play(format_worker_game(1));
    step_ticks(1);
    const ph_value *details = call_command("details", NULL);
    REQUIRE(require_number_at(details, "leases") == 1 &&
            require_number_at(details, "allocated.bytes") == 24);
    assert_near(require_number_at(details, "host_pid"), get_status()->host_pid, 0);

    reload_source(format_worker_game(100));
    details = call_command("details", NULL);
    REQUIRE(require_number_at(details, "leases") == 0 &&
            require_number_at(details, "allocated.bytes") == 24);
    REQUIRE(require_number_at(details, "phases.compile") > 0);
    assert_int_equal(measure_increment(), 100);

    write_game_source(format_worker_game(3));
    assert_contains(expect_rejection(PH_NEEDS_RESTART, "reload", NULL)->error.message, "lease");
    assert_int_equal(measure_increment(), 100);
    call_command("restart", NULL);
    assert_int_equal(measure_increment(), 3);
    workbench_fixture_close();
}

TEST(the_types_of_the_last_build_are_known_on_opening_and_no_code_runs) {
    const char *mark = test_path("loaded");
    write_box_project(
        GAME(.top = ph_arena_format(test_arena(),
                                    "PH_STRUCT(coin, PH_FIELD(int, worth));\n"
                                    "__attribute__((constructor)) static void mark(void)"
                                    " { fclose(fopen(\"%s\", \"w\")); }",
                                    mark),
             .members = ".components = {{&ph_type_coin}}"));
    workbench_fixture_open((ph_workbench_desc){.watch = true});
    call_command("status", NULL);
    assert_int_equal(count_files(test_directory()), 4);
    call_command("reload", NULL);
    REQUIRE(remove(mark) == 0 && get_status()->state == PH_EDITING);
    workbench_fixture_open((ph_workbench_desc){0});
    ph_buffer form = {0};
    ph_json_write(call_command("inspect", "{\"targets\": [\"object:box\"]}"), &form);
    REQUIRE(memmem(form.data, form.size, "coin", 4) && access(mark, F_OK) != 0);
    ph_buffer_free(&form);
    workbench_fixture_close();
}

typedef struct usage {
    uint32_t editor_descriptors, host_descriptors, files;
    long editor_pages, host_pages;
} usage;

static long count_resident_pages(int pid) {
    char line[128] = "", *rest;
    FILE *file = fopen(ph_arena_format(test_arena(), "/proc/%d/statm", pid), "r");
    REQUIRE(file && fgets(line, sizeof line, file));
    fclose(file);
    strtol(line, &rest, 10);
    return strtol(rest, NULL, 10);
}

static usage measure_usage(void) {
    const char *module = require_text_at(call_command("details", NULL), "module");
    const char *directory =
        ph_arena_text(test_arena(), module, (size_t)(strrchr(module, '/') - module));
    const int host = get_status()->host_pid;
    return (usage){count_files("/proc/self/fd"),
                   count_files(ph_arena_format(test_arena(), "/proc/%d/fd", host)),
                   count_files(directory), count_resident_pages(getpid()),
                   count_resident_pages(host)};
}

static void record_status(void *code, const ph_reply *reply) {
    *(ph_status *)code = reply->error ? reply->error->code : PH_OK;
}

// Unlike call_command it retains no response, which would count as memory growth.
static ph_status call_for_status(const char *method) {
    static ph_status code;
    code = PH_STATUS_COUNT;
    ph_workbench_send(workbench, &(ph_command){method, .context = &code, .done = record_status});
    WAIT_UNTIL(code != PH_STATUS_COUNT);
    return code;
}

// A sanitizer is slow and holds on to freed memory, but finds each leaked byte by itself.
#ifdef __SANITIZE_ADDRESS__
enum { WARM = 12, RELOADS = 24, SLACK_PAGES = 1 << 20 };
#else
enum { WARM = 100, RELOADS = 500, SLACK_PAGES = 128 };
#endif

// The modules are built once and then alternated, so the reloads compile nothing.
TEST(hundreds_of_reloads_of_which_a_third_fail_leak_nothing) {
    enum { BUDGET_BYTES = 1 << 20 };
    const char *sources[] = {format_adding_game(1), format_adding_game(2),
                             GAME(.fields = "PH_FIELD(ph_vec3, count)", .tick = "")};
    ph_bytes modules[PH_COUNT(sources)];
    write_box_project(sources[0]);
    workbench_fixture_open((ph_workbench_desc){.history_bytes = BUDGET_BYTES});
    for (size_t i = PH_COUNT(sources); i-- > 0;) {
        reload_source(sources[i]);
        modules[i] = test_read(test_path("build/development/game_module.so"));
    }
    call_command("play", "{\"paused\": true}");
    step_ticks(1);

    usage warm = {0};
    int count = 1;
    for (int i = 1; i <= RELOADS; i++) {
        const int variant = i % 3;
        replace_module(
            (ph_bytes){modules[variant].data, modules[variant].size / (i % 6 == 2 ? 2 : 1)});
        assert_int_equal(call_for_status("reload"), variant < 2  ? PH_OK
                                                    : i % 6 == 2 ? PH_MALFORMED
                                                                 : PH_NEEDS_RESTART);
        assert_int_equal(call_for_status("step"), PH_OK);
        count += variant == 0 ? 1 : 2;
        if (i == WARM) warm = measure_usage();
    }
    assert_near(get_state_number("count"), count, 0);
    const usage last = measure_usage();
    REQUIRE(last.editor_descriptors <= warm.editor_descriptors + 12); // keyframes
    assert_int_equal(last.host_descriptors, warm.host_descriptors);
    REQUIRE(last.files / 2 * modules[0].size <= BUDGET_BYTES + 2 * modules[0].size);
    REQUIRE(last.editor_pages < warm.editor_pages + SLACK_PAGES);
    REQUIRE(last.host_pages < warm.host_pages + SLACK_PAGES);
    workbench_fixture_close();
}
