// Entering a level.
#include "bench.h"

#include "base/strings.h"
#include "platform/descriptor_io.h"
#include "platform/file_io.h"
#include "platform/real_time.h"
#include "platform/record_spool.h"

#include <playhead/history.h>
#include <playhead/playhead.h>

#define DIRECTORY BINARY_DIR "/workloads/levels"
#define LEVEL_FILE "level.scene.toml"

enum { MODEL_COUNT = 100, OBJECT_COUNT = 2000, ROW_LENGTH = 45, TICKS_IN_LEVEL = 10 };

static bool is_in_level(ph_world *world) { return text_equal(ph_level_path(world), LEVEL_FILE); }

static void enter_when_preloaded(ph_world *world) {
    if (!is_in_level(world) && ph_level_is_preloaded(world, LEVEL_FILE))
        ph_level_change(world, LEVEL_FILE);
}

static void enter_at_once(ph_world *world) {
    if (!is_in_level(world)) ph_level_change(world, LEVEL_FILE);
}

static void write_backup(void *spool, ph_bytes bytes) {
    BENCH_REQUIRE(os_spool_write(*(const int *)spool, bytes));
}

static void keep_backup(void *spool, uint64_t id, ph_bytes bytes) {
    (void)id;
    write_backup(spool, bytes);
}

static void drop_backup(void *spool, uint64_t id) { (void)spool, (void)id; }

// Plays in real time, with history and a backup as in the editor's host. Returns the longest tick.
static double time_longest_tick(void *game) {
    ph_scene *title = bench_load(DIRECTORY);
    ph_session *session = bench_session((ph_session_desc){.scene = title});
    int spool = os_spool_create("backup");
    const ph_backup backup = {&spool, write_backup, keep_backup, drop_backup,
                              .keeps_levels_on_any_thread = true};
    BENCH_OK(
        ph_session_play(session, &(ph_play_desc){.game = game, .backup = &backup}, &bench_error));
    const double tick_seconds = (double)ph_world_dt(ph_session_world(session));
    double longest = 0;
    for (uint32_t ticks_in_level = 0; ticks_in_level < TICKS_IN_LEVEL;) {
        const double start = bench_now();
        BENCH_OK(ph_session_advance(session, tick_seconds, NULL, &bench_error));
        longest = fmax(longest, bench_now() - start);
        ticks_in_level += is_in_level(ph_session_world(session));
        os_sleep(fmax(start + tick_seconds - bench_now(), 0));
    }
    BENCH_REQUIRE(ph_session_frame(session)->posed_count == OBJECT_COUNT);
    ph_session_destroy(session);
    ph_scene_release(title);
    os_close(spool);
    return longest;
}

static void write_text(const char *name, ph_buffer *text) {
    workload_write_file(bench_arena(), DIRECTORY, name, ph_buffer_bytes(text));
    ph_buffer_free(text);
}

static void write_project(void) {
    ph_buffer model = {0}, text = {0};
    workload_print(&text, "[project]\nscene = \"title.scene.toml\"\n");
    write_text("project.toml", &text);
    workload_print(&text, "[[object]]\nname = \"logo\"\nmesh = \"box\"\n");
    write_text("title.scene.toml", &text);
    BENCH_OK(os_read_file(SOURCE_DIR "/examples/lighthouse/models/fox.glb", &model, &bench_error));
    for (uint32_t i = 0; i < MODEL_COUNT; i++) {
        const char *file = ph_arena_format(bench_arena(), "fox%u.glb", i);
        workload_write_file(bench_arena(), DIRECTORY, file, ph_buffer_bytes(&model));
        workload_print(&text, "[mesh.fox%u]\nfile = \"%s\"\n", i, file);
    }
    ph_buffer_free(&model);
    for (uint32_t i = 0; i < OBJECT_COUNT; i++) {
        workload_print(&text,
                       "[[object]]\nname = \"o%u\"\nmesh = \"fox%u\"\nat = [%u, 0, %u]\n"
                       "animation = {blend = [{clip = \"run\"}, {clip = \"idle\"}]}\n",
                       i, i % MODEL_COUNT, i % ROW_LENGTH, i / ROW_LENGTH);
    }
    write_text(LEVEL_FILE, &text);
}

BENCH("level-change",
      .about = "The longest tick while entering a preloaded level of skinned models",
      .goal = BENCH_AT_MOST, .target = 1000.0 / 60) {
    static ph_game preloading = {.version = PH_GAME_VERSION, .tick = enter_when_preloaded};
    static ph_game loading = {.version = PH_GAME_VERSION, .tick = enter_at_once};
    write_project();
    bench_compare((bench_side){NULL, time_longest_tick, &preloading},
                  (bench_side){"without a preload", time_longest_tick, &loading}, 5);
}
