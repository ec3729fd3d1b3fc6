// A property test: after random changes to the structs of a random pointer graph, a reload either
// preserves every value or is refused. MIGRATION_SEEDS sets the number of programs for each
// toolchain, and FUZZ_SEED selects other programs.
#include "migration/program_generator.h"
#include "migration/reload_fixture.h"

#include <inttypes.h>
#include <stdlib.h>

enum { GRAPHS_PER_CASE = 3 };

static uint64_t get_setting(const char *name, uint64_t fallback) {
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : fallback;
}

static os_module load_version(toolchain tools, const generated_program *program, uint32_t version,
                              uint32_t generation) {
    const char *source = test_write("game.c", version ? program->new_source : program->old_source);
    const char *path = compile_module(tools, ph_arena_format(test_arena(), "%u.so", generation),
                                      ARGV(version ? "-DVERSION=1" : "-DVERSION=0", "-include",
                                           PROGRAM_PATH("generated_game.h"), source));
    return load_game(path, generation);
}

typedef struct reload_counts {
    uint64_t total, accepted;
} reload_counts;

static void check_reloads(const generated_program *program, const os_module *from,
                          const os_module *to, reload_counts *counts) {
    for (uint64_t seed = 0; seed < GENERATED_CASE_COUNT * GRAPHS_PER_CASE; seed++) {
        const ph_error error = play_and_reload(from, to, seed).error;
        counts->total++;
        counts->accepted += error.code == PH_OK;
        // Any case may have a variable that starts where an array of its type ends.
        const bool may_be_refused = program->is_hazardous[seed % GENERATED_CASE_COUNT] ||
                                    strstr(error.message, "or to the end of");
        if (error.code != PH_OK &&
            !(may_be_refused && error.code == PH_NEEDS_RESTART && error.key[0]))
            FAIL("seed %" PRIu64 " was refused: %s: %s", seed, error.key, error.message);
    }
}

// A quick build goes from the optimized code to -O0, and the next build goes back.
static void check_program(toolchain tools, uint64_t program_seed, reload_counts *counts) {
    enum { MAX_LEVEL_COUNT = 2 };
    const toolchain levels[MAX_LEVEL_COUNT] = {tools, {tools.compiler, "-O0"}};
    const uint32_t level_count = strcmp(tools.optimization, "-O0") == 0 ? 1 : MAX_LEVEL_COUNT;
    const generated_program program = generate_program(program_seed, test_arena());
    os_module from[MAX_LEVEL_COUNT], to[MAX_LEVEL_COUNT];
    for (uint32_t i = 0; i < level_count; i++) {
        from[i] = load_version(levels[i], &program, 0, 2 * i + 1);
        to[i] = load_version(levels[i], &program, 1, 2 * i + 2);
    }
    check_reloads(&program, &from[0], &to[0], counts);
    for (uint32_t i = 0; level_count > 1 && i < level_count; i++) {
        print_message("from %s to %s\n", levels[i].optimization, levels[1 - i].optimization);
        check_reloads(&program, &from[i], &to[1 - i], counts);
    }
    for (uint32_t i = 0; i < level_count; i++) {
        unload_game(&to[i]);
        unload_game(&from[i]);
    }
}

TEST(a_reload_preserves_every_value_or_is_refused) {
    const uint64_t program_count = get_setting("MIGRATION_SEEDS", 1) * PH_COUNT(toolchains);
    const uint64_t first_seed = get_setting("FUZZ_SEED", 0) * program_count;
    reload_counts counts = {0};
    for (uint64_t i = 0; i < program_count; i++) {
        const toolchain tools = toolchains[i % PH_COUNT(toolchains)];
        print_message("program %" PRIu64 ", %s %s\n", first_seed + i, tools.compiler,
                      tools.optimization);
        check_program(tools, first_seed + i, &counts);
    }
    print_message("%" PRIu64 " of %" PRIu64 " reloads were accepted\n", counts.accepted,
                  counts.total);
    assert_true(counts.accepted > counts.total / 3);
}
