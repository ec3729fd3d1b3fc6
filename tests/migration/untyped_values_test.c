// Pointers, enumerators and structs that are stored without their types, or outside game memory.
#include "migration/reload_fixture.h"

// The cases of programs/untyped_game.c.
enum {
    TAGGED_POINTERS,
    EXTERNAL_CALLBACKS,
    LUA_KEYS,
    HASH_MAP,
    CONSTANTS_AND_FLAGS,
    WORLD_POINTER,
    OWN_HASH_TABLE,
    TAGGED_BLOCK,
    USERDATA,
    LIGHT_USERDATA,
    CONTAINER_NODE,
    ENUM_IN_INTEGER,
    ENUM_AS_INDEX,
    FLAGS_IN_INTEGER,
};

// `definition` selects what changes, besides the functions' bodies.
static os_module load_version(const char *definition, uint32_t generation) {
    const char *path = compile_module(
        (toolchain){"gcc", "-O0"}, ph_arena_format(test_arena(), "%u.so", generation),
        ARGV(definition, generation > 1 ? "-DVERSION=1" : "-DVERSION=0", "-I" LUA_INCLUDE_DIR,
             PROGRAM_PATH("untyped_game.c"), LUA_LIBRARY, "-Wl,-rpath," LUA_INCLUDE_DIR "/../lib"));
    return load_game(path, generation);
}

static void check_struct_change(const os_module *from) {
    os_module to = load_version("-DCHANGES_STRUCT", 2);
    for (uint64_t seed = TAGGED_POINTERS; seed <= CONSTANTS_AND_FLAGS; seed++)
        require_accepted(from, &to, seed);
    require_refused(from, &to, WORLD_POINTER, "game_state.callback", "the world can't hold");
    require_refused(from, &to, OWN_HASH_TABLE, "slots", "may be a hash table");
    require_refused(from, &to, TAGGED_BLOCK, "boxed_values", "may hold enemy");
    require_refused(from, &to, USERDATA, "lua", "Lua userdata");
    require_refused(from, &to, LIGHT_USERDATA, "lua", "fit enemy");
    require_refused(from, &to, CONTAINER_NODE, "container", "fit enemy");
    unload_game(&to);
}

static void check_enum_change(const os_module *from) {
    os_module to = load_version("-DRENUMBERS", 3);
    assert_contains(require_accepted(from, &to, CONSTANTS_AND_FLAGS), "mapped to the new");
    require_refused(from, &to, ENUM_IN_INTEGER, "mood", "may hold ANGRY");
    require_refused(from, &to, ENUM_AS_INDEX, "durations", "indexed by ANGRY");
    require_refused(from, &to, FLAGS_IN_INTEGER, "effect_bits", "may hold BURNING");
    require_refused(from, &to, USERDATA, "lua", "was renumbered");
    unload_game(&to);
}

static void check_body_change(const os_module *from) {
    os_module to = load_version("-DCHANGES_BODIES", 4);
    for (uint64_t seed = TAGGED_POINTERS; seed <= FLAGS_IN_INTEGER; seed++) {
        if (seed != WORLD_POINTER && seed != OWN_HASH_TABLE) require_accepted(from, &to, seed);
    }
    unload_game(&to);
}

TEST(values_without_their_types_are_migrated_or_refused) {
    os_module from = load_version("-DCHANGES_BODIES", 1);
    check_struct_change(&from);
    check_enum_change(&from);
    check_body_change(&from);
    unload_game(&from);
}
