// Which ways of keeping state in C a reload carries over, and how it refuses the others.
#include "migration/reload_fixture.h"

#include "base/strings.h"

// The cases of programs/idioms_game.c.
enum {
    INITIALIZERS,
    LIBRARY,
    INTRUSIVE_LIST,
    FREE_LIST,
    CONSTANTS,
    VOID_POINTER,
    HEADER,
    UNION_MEMBER,
    REMOVED_FUNCTION,
    NARROWED,
    SHRUNK,
    OVERLAY,
    FOREIGN_MEMORY,
    DANGLING,
    CAST,
    UNREAD,
    STALE_COPY,
    SIZED_COPY,
    LIBRARY_COPY,
    POOLED,
    TILE_MAP,
};

static const toolchain default_toolchain = {"gcc", "-O0"};

// The library has no debug information. Each `option` may be "-w" for none.
static os_module load_idioms(toolchain tools, uint32_t version, const char *game_option,
                             const char *library_option) {
    const char *library = compile_module(
        tools, "library.o", ARGV("-c", "-g0", library_option, PROGRAM_PATH("script_library.c")));
    const char *path = compile_module(tools, version ? "new.so" : "old.so",
                                      ARGV(version ? "-DVERSION=1" : "-DVERSION=0", game_option,
                                           PROGRAM_PATH("idioms_game.c"), library));
    return load_game(path, version + 1);
}

static void check_accepted_cases(const os_module *from, const os_module *to) {
    const char *changes = require_accepted(from, to, INITIALIZERS);
    assert_contains(changes, "count_call.call_count: converted from short");
    assert_contains(changes, "dropped: dropped, with its value");
    assert_contains(changes, "enemy.armor: added");
    assert_contains(require_accepted(from, to, LIBRARY), "heap: 1 block reallocated");
    require_accepted(from, to, INTRUSIVE_LIST);
    require_accepted(from, to, FREE_LIST);
    require_accepted(from, to, CONSTANTS);
    require_accepted(from, to, TILE_MAP);
}

static void check_refused_cases(const os_module *from, const os_module *to) {
    const ph_error error = require_refused(from, to, VOID_POINTER, "user_data", "may hold enemy");
    assert_true(text_ends_with(error.file, "idioms_game.c") && error.place.line > 0);
    require_refused(from, to, HEADER, "stretchy", "a header before an array");
    require_refused(from, to, UNION_MEMBER, "events[1].payload", "union");
    require_refused(from, to, REMOVED_FUNCTION, "think", "the function wander");
    require_refused(from, to, NARROWED, "score", "tally.points, in a heap block");
    require_refused(from, to, SHRUNK, "history", "from 8 to 4 elements");
    require_refused(from, to, OVERLAY, "stored", "inside storage");
    require_refused(from, to, FOREIGN_MEMORY, "mapped", "outside the game's statics and heap");
    require_refused(from, to, DANGLING, "last_target", "may be dangling");
    require_refused(from, to, STALE_COPY, "packet", "a copy of enemy");
    require_refused(from, to, SIZED_COPY, "checkpoint", "resized together with a struct");
    require_refused(from, to, POOLED, "byte_pool", "hold numbers or pointers");
    require_refused(from, to, CAST, "particle_bytes", "hold numbers or pointers");
    require_refused(from, to, LIBRARY_COPY, "behaviour", "a copy of enemy");
}

static void check_idioms(toolchain tools) {
    os_module from = load_idioms(tools, 0, "-w", "-w"), to = load_idioms(tools, 1, "-w", "-w");
    check_accepted_cases(&from, &to);
    check_refused_cases(&from, &to);
    unload_game(&to);
    unload_game(&from);
}

TEST(idioms_are_migrated_or_refused_with_gcc) { check_idioms(default_toolchain); }

TEST(idioms_are_migrated_or_refused_with_optimizing_clang) {
    check_idioms((toolchain){"clang", "-O2"});
}

TEST(a_change_that_no_variables_type_shows_is_refused) {
    os_module from = load_idioms(default_toolchain, 0, "-w", "-w");
    os_module to = load_idioms(default_toolchain, 1, "-DHIDES_TYPE", "-DREORDERS_TOTALS");
    require_refused(&from, &to, CAST, "particle_bytes", "may hold particle");
    require_refused(&from, &to, LIBRARY, "totals", "compile its file with -g");
    unload_game(&to);

    to = load_idioms(default_toolchain, 1, "-g0", "-w");
    require_refused(&from, &to, INITIALIZERS, "", "compile it with -g");
    unload_game(&to);
    unload_game(&from);
}

TEST(a_static_that_the_optimizer_removed_is_not_taken_as_unchanged) {
    const toolchain tools = {"clang", "-O1"};
    os_module from = load_idioms(tools, 0, "-w", "-w");
    os_module to = load_idioms(tools, 1, "-DREADS_COUNT", "-w");
    require_refused(&from, &to, UNREAD, "unread_count", "removed its storage from the old code");
    unload_game(&to);
    unload_game(&from);
}

TEST(a_game_without_such_state_needs_no_debug_information) {
    const char *source = test_write("game.c", "#include <playhead/game.h>\nPH_GAME();\n");
    os_module from = load_game(compile_module(default_toolchain, "old.so", ARGV("-g0", source)), 1);
    os_module to = load_game(compile_module(default_toolchain, "new.so", ARGV("-g0", source)), 2);
    require_accepted(&from, &to, 0);
    unload_game(&to);
    unload_game(&from);
}
