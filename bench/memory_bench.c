// Benchmarks of a game's own heap with history. They run in a real host, with its backups.
#include "bench_workbench.h"

#include <lauxlib.h>
#include <lualib.h>

#include <stdlib.h>
#include <string.h>

// Enough for a sample to include its share of keyframes and backups.
enum { PAGE_TICKS = 60000, LUA_TICKS = 120 };

typedef struct hosted_game {
    ph_workbench *workbench;
    uint32_t ticks_per_sample;
} hosted_game;

static hosted_game play_game(const char *name, const char *source, uint32_t ticks_per_sample) {
    const char *directory =
        bench_write_project(name, (workload){.kind = WORKLOAD_CROWD, .count = 1});
    bench_write_text(directory, "src/game.c", source);
    bench_write_text(directory, "CMakeLists.txt",
                     "cmake_minimum_required(VERSION 3.25)\nproject(game LANGUAGES C)\n"
                     "find_package(playhead REQUIRED)\nplayhead_add_game(game src/game.c)\n"
                     "target_compile_options(game PRIVATE -Og)\n"
                     "target_include_directories(game PRIVATE \"" LUA_INCLUDE_DIR "\")\n"
                     "target_link_libraries(game PRIVATE \"" LUA_LIBRARY "\")\n");
    ph_workbench *workbench = bench_open((ph_workbench_desc){.path = directory});
    bench_call(workbench, "play", "{\"paused\": true}");
    return (hosted_game){workbench, ticks_per_sample};
}

static double time_hosted_tick(void *context) {
    const hosted_game *game = context;
    const char *params = ph_arena_format(bench_arena(), "{\"ticks\": %u}", game->ticks_per_sample);
    const double start = bench_now();
    bench_call(game->workbench, "step", params);
    const double seconds = bench_now() - start;
    BENCH_REQUIRE(!ph_workbench_get_status(game->workbench)->fault.kind);
    return seconds / game->ticks_per_sample;
}

// Writing pages

// Each tick picks its pages at random from the whole heap.
static hosted_game play_page_writer(uint32_t mebibytes) {
    const char *source = ph_arena_format(
        bench_arena(),
        "#include <playhead/playhead.h>\n"
        "#include <stdlib.h>\n"
        "#include <string.h>\n"
        "enum { HEAP_SIZE = %u << 20, PAGE_BYTES = 4096 };\n"
        "static char *heap;\n"
        "static void start(ph_world *world) { memset(heap = malloc(HEAP_SIZE), 1, HEAP_SIZE); }\n"
        "static void tick(ph_world *world) {\n"
        "    for (int i = 0; i < 100; i++) heap[rand() %% (HEAP_SIZE / PAGE_BYTES) * "
        "PAGE_BYTES]++;\n"
        "}\n"
        "PH_GAME(.start = start, .tick = tick);\n",
        mebibytes);
    return play_game(ph_arena_format(bench_arena(), "heap-%u", mebibytes), source, PAGE_TICKS);
}

static double time_heap_copy(void *heaps) {
    const double start = bench_now();
    memcpy((char *)heaps + (256 << 20), heaps, 256 << 20);
    return bench_now() - start;
}

BENCH("memory-tick", .about = "A tick that writes 100 random pages of a 256 MiB heap, with history",
      .goal = BENCH_FASTER, .target = 20) {
    hosted_game game = play_page_writer(256);
    char *heaps = malloc(512 << 20);
    BENCH_REQUIRE(heaps);
    memset(heaps, 1, 512 << 20);
    bench_compare((bench_side){.measure = time_hosted_tick, .context = &game},
                  (bench_side){"copying the heap", time_heap_copy, heaps}, 5);
    free(heaps);
    ph_workbench_close(game.workbench);
}

BENCH("memory-tick-growth", .about = "The same, against a 16 MiB heap", .goal = BENCH_WITHIN,
      .target = 3) {
    hosted_game large = play_page_writer(256), small = play_page_writer(16);
    bench_compare((bench_side){.measure = time_hosted_tick, .context = &large},
                  (bench_side){"16 MiB", time_hosted_tick, &small}, 5);
    ph_workbench_close(large.workbench);
    ph_workbench_close(small.workbench);
}

// Allocating

// Each tick replaces 1,000 of 10,000 entities, which are tables with strings, and moves them all.
#define LUA_WORKLOAD                                                                               \
    "local all, serial = {}, 0 "                                                                   \
    "local function spawn() serial = serial + 1 "                                                  \
    "  all[serial % 10000 + 1] = {name = 'e' .. serial, at = {0, 0}, speed = serial % 7} end "     \
    "for i = 1, 10000 do spawn() end "                                                             \
    "function tick() for i = 1, 1000 do spawn() end "                                              \
    "  for _, e in ipairs(all) do e.at[1] = e.at[1] + e.speed end end"

static const char lua_game[] =
    "#include <playhead/playhead.h>\n"
    "#include <lauxlib.h>\n"
    "#include <lualib.h>\n"
    "static lua_State *lua;\n"
    "static void start(ph_world *world) {\n"
    "    luaL_openlibs(lua = luaL_newstate());\n"
    "    if (luaL_dostring(lua, \"" LUA_WORKLOAD "\")) ph_fail(world, \"the script failed\");\n"
    "}\n"
    "static void tick(ph_world *world) { lua_getglobal(lua, \"tick\"); lua_call(lua, 0, 0); }\n"
    "PH_GAME(.start = start, .tick = tick);\n";

static double time_plain_tick(void *lua) {
    const double start = bench_now();
    for (int i = 0; i < LUA_TICKS; i++) {
        lua_getglobal(lua, "tick");
        lua_call(lua, 0, 0);
    }
    return (bench_now() - start) / LUA_TICKS;
}

BENCH("memory-malloc", .about = "A tick of a Lua workload in the game's heap, with history",
      .goal = BENCH_WITHIN, .target = 1.2) {
    hosted_game game = play_game("lua", lua_game, LUA_TICKS);
    lua_State *lua = luaL_newstate();
    luaL_openlibs(lua);
    BENCH_REQUIRE(luaL_dostring(lua, LUA_WORKLOAD) == LUA_OK);
    bench_compare((bench_side){.measure = time_hosted_tick, .context = &game},
                  (bench_side){"a plain process", time_plain_tick, lua}, 7);
    lua_close(lua);
    ph_workbench_close(game.workbench);
}
