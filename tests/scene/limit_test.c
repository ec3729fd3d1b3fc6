// Each file here would exhaust memory or take minutes if the loader had no limits.
#include "examples/example_fixture.h"
#include "scene/scene_fixture.h"

#include "base/allocation.h"
#include "base/strings.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CAP_SECONDS = 20, CAP_BYTES = 512 << 20 };

// AddressSanitizer reserves terabytes, so RLIMIT_DATA can't apply.
#ifdef __SANITIZE_ADDRESS__
#define IS_SANITIZED true
#else
#define IS_SANITIZED false
#endif

static const char *repeat_text(const char *text, size_t times) {
    const size_t length = strlen(text);
    char *all = ph_arena_alloc(test_arena(), length * times + 1);
    for (size_t i = 0; i < times; i++) mempcpy(all + i * length, text, length);
    return all;
}

#define FORMAT(...) ph_arena_format(test_arena(), __VA_ARGS__)

// Returns `times` repetitions of `before`, an index from 0, and `after`.
static const char *repeat_numbered(const char *before, const char *after, uint32_t times) {
    const size_t capacity = strlen(before) + strlen(after) + 12;
    char *all = ph_arena_alloc(test_arena(), capacity * times), *end = all;
    for (uint32_t i = 0; i < times; i++, end += strlen(end))
        text_format(end, capacity, "%s%u%s", before, i, after);
    return all;
}

static void set_limit(int resource, rlim_t limit) {
    setrlimit(resource, &(struct rlimit){limit, limit});
}

// Loads `text` in a child process under the resource limits, and returns its first problem.
static const char *load_capped(const char *text) {
    if (text) test_write(MAIN, text);
    const pid_t child = fork();
    if (child == 0) {
        set_limit(RLIMIT_CPU, CAP_SECONDS);
        if (!IS_SANITIZED) set_limit(RLIMIT_DATA, CAP_BYTES);
        ph_problems problems = {0};
        ph_scene_load(test_path(MAIN), &problems);
        problems.count = PH_MIN(problems.count, 1);
        test_write("problems", drain_problems(&problems));
        _exit(0);
    }
    int status;
    REQUIRE(waitpid(child, &status, 0) == child);
    assert_int_equal(status, 0);
    return (const char *)test_read(test_path("problems")).data;
}

TEST(a_file_past_a_limit_of_size_or_nesting_is_rejected_before_it_is_parsed) {
    REQUIRE(truncate(test_write(MAIN, ""), (off_t)1 << 32) == 0);
    assert_contains(load_capped(NULL), "larger than the limit of 256 MiB");
    assert_contains(load_capped(FORMAT("authoring = [%s]", repeat_text("0,", 17 << 20))),
                    "at most 16777216 values");
    assert_contains(load_capped(FORMAT("%sz = 1", repeat_text("a.", 200000))),
                    ":1:48: error: keys, tables and arrays can nest at most 24");
    assert_contains(load_capped(FORMAT("[%sz]", repeat_text("\"a\" . ", 200000))),
                    "at most 24 deep");
    assert_contains(load_capped(FORMAT("a = %s", repeat_text("[", 200000))), "at most 24 deep");
    assert_contains(load_capped(FORMAT("a = %s", repeat_text("{ a.a.a = ", 200000))),
                    "at most 24 deep");
    assert_contains(load_capped(FORMAT(OBJECT("%s", ""), repeat_text("n", 1024))), "1023");
    assert_contains(load_capped(FORMAT("include = [\"%s\"]", repeat_text("a/", 600))),
                    "over 1023 bytes");
}

TEST(includes_nest_to_their_limit_and_many_ways_to_one_file_cost_one_read) {
    for (int i = 1; i < 64; i++)
        test_write(FORMAT("%d.toml", i),
                   FORMAT("include = [\"%d.toml\", \"%d.toml\"]", i + 1, i + 1));
    test_write("64.toml", "");
    assert_string_equal(load_capped("include = [\"2.toml\"]"), "");
    assert_contains(load_capped("include = [\"1.toml\"]"), "includes nest at most 64 deep");
}

static void write_prefabs(int depth, uint32_t fan_out) {
    for (int i = 0; i < depth; i++) {
        test_write(FORMAT("%d.prefab.toml", i),
                   repeat_numbered("[[object]]\nname = \"",
                                   FORMAT("\"\nprefab = \"%d.prefab.toml\"\n", i + 1), fan_out));
    }
    test_write(FORMAT("%d.prefab.toml", depth), OBJECT("leaf", ""));
}

TEST(prefabs_and_tiles_are_counted_before_they_are_placed) {
    write_prefabs(12, 10);
    assert_contains(load_capped(PREFAB_INSTANCE("a", "0", "")),
                    "past the limit of 4194304 objects");
    assert_contains(load_capped(""), "warning: object.prefab: placing this goes past the limit");
    static const char tiles[] = "[[tiles]]\nname = \"t\"\npalette = { x = \"9.prefab.toml\" }\n";
    assert_contains(load_capped(FORMAT("%srows = [\"%s\"]", tiles, repeat_text("x", 5000))),
                    "past the limit");
    assert_contains(load_capped(FORMAT("%srows = [\"%s\"]", tiles, repeat_text("x", 5000000))),
                    "at most 4194304 objects");
    write_prefabs(70, 1);
    assert_contains(load_capped(PREFAB_INSTANCE("a", "0", "")), "prefabs nest at most 64 deep");
}

TEST(terrains_and_layers_are_limited_in_all) {
    static const char terrain[] = "[[terrain]]\nname = \"";
    assert_contains(
        load_capped(repeat_numbered(terrain, "\"\ntiles = [8, 8]\nsamples = 257\n", 60)),
        "the limit is 4500000");
    assert_contains(load_capped(repeat_numbered(terrain, "\"\n", 5000)), "at most 64 terrains");
    test_write("project.toml", FORMAT("[layers]\n%s", repeat_numbered("l", " = []\n", 33)));
    assert_contains(load_capped(""), "expected at most 32");
}

TEST(problems_stop_at_their_limit) {
    test_write(MAIN, FORMAT("[sun]\n%s", repeat_numbered("key", " = 1\n", 3000)));
    ph_problems problems = {0};
    assert_null(ph_scene_load(test_path(MAIN), &problems));
    assert_int_equal(problems.count, PH_MAX_PROBLEMS);
    ph_problems_free(&problems);
}

// Runs playhead under the same limits, with the output of `input_command` as its input.
static command_result run_capped(const char *input_command, const char *arguments) {
    return run_command(FORMAT(
        "ulimit -t %d; ulimit -d %s; { %s; } | \"$BUILD/bin/playhead\" %s", CAP_SECONDS,
        IS_SANITIZED ? "unlimited" : FORMAT("%d", CAP_BYTES >> 10), input_command, arguments));
}

TEST(an_unbounded_request_is_rejected_and_the_next_is_answered) {
    test_write(MAIN, "");
    const command_result drive =
        run_capped("head -c 600M /dev/zero; echo; head -c 900000 /dev/zero | tr '\\0' '['; echo;"
                   "echo '{\"jsonrpc\": \"2.0\", \"id\": 1, \"method\": \"status\"}'",
                   "drive");
    assert_contains(drive.output, "a line may have 1048576 bytes at most");
    assert_contains(drive.output, "depth");
    assert_contains(drive.output, "\"state\":\"editing\"");
}
