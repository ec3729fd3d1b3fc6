// Benchmarks of the editor's panels in an offscreen window, without the viewport's image.
#include "bench.h"

#include "editor/panels/thumbnail_cache.h"
#include "editor/panels/window_panels.h"
#include "platform/file_io.h"

#include <stdlib.h>

enum { SMALL_CROWD = 100, LARGE_CROWD = 100000, WINDOW_WIDTH = 1440, WINDOW_HEIGHT = 900 };

enum { FEW_ASSETS = 100, MANY_ASSETS = 10000, ASSETS_PER_DIRECTORY = 100 };

typedef struct panel_fixture {
    editor editor;
    uint32_t count, turn;
} panel_fixture;

static void (*gl_finish)(void);

static void ignore_widget(void *context, const char *area, const char *name, ui_rect rect,
                          bool enabled) {
    (void)context, (void)area, (void)name, (void)rect, (void)enabled;
}

static void open_window(editor *shared) {
    setenv("SDL_VIDEODRIVER", "offscreen", true);
    const window_desc desc = {
        .title = "", .width = WINDOW_WIDTH, .height = WINDOW_HEIGHT, .exact_size = true};
    BENCH_OK(window_open(&shared->window, &desc, &bench_error));
    *(void **)&gl_finish = SDL_GL_GetProcAddress("glFinish");
    BENCH_REQUIRE(ui_open(
        &(ui_desc){shared->window.handle, shared->window.context, 1, .report = ignore_widget}));
}

static bool has_pending_queries(const editor *e) {
    for (query_id id = 0; id < QUERY_COUNT; id++) {
        if (e->queries[id].is_in_flight) return true;
    }
    return false;
}

// Every panel repeats its query, as it does when the world has changed.
static double time_frame(void *context) {
    editor *e = &((panel_fixture *)context)->editor;
    const double start = bench_now();
    ph_arena_reset(&e->scratch);
    e->version++;
    editor_pump(e);
    while (has_pending_queries(e)) ph_workbench_wait(e->workbench);
    layout_draw_panels(e, ui_begin_frame());
    const double seconds = bench_now() - start;
    ui_end_frame();
    gl_finish(); // or a software renderer's threads would compete with the next sample
    return seconds;
}

// From choosing an object in another group to the frame that has it in the tree and the inspector.
static double time_selection(void *context) {
    panel_fixture *s = context;
    const uint32_t index = s->count - 1 - s->turn++ * (CROWD_GROUP_SIZE + 1) % s->count;
    editor_select(&s->editor, ph_arena_format(bench_arena(), "object:o%u", index), "replace");
    double seconds = time_frame(s);
    while (s->editor.outliner.scroll_target[0]) seconds += time_frame(s);
    return seconds + time_frame(s);
}

static void open_crowd(panel_fixture *s, const editor *shared, uint32_t count, bool plays) {
    *s = (panel_fixture){.editor = *shared, .count = count};
    editor *e = &s->editor;
    e->path = workload_write(bench_arena(), (workload){.kind = WORKLOAD_CROWD, .count = count});
    editor_load(e);
    BENCH_REQUIRE(e->workbench);
    if (plays) SEND(e, play, .paused = ph_value_bool(true));
    while (plays && ph_workbench_get_status(e->workbench)->state != PH_PAUSED) {
        ph_workbench_wait(e->workbench);
    }
    name_set_assign(&e->outliner.open, "o0", true);
    editor_select(e, "object:o1", "replace");
    for (int i = 0; i < 3; i++) time_frame(s);
    BENCH_REQUIRE(get_array(&e->queries[QUERY_OUTLINE].result, "rows").count >= SMALL_CROWD);
    BENCH_REQUIRE(get_array(&e->queries[QUERY_INSPECTION].result, "sections").count > 0);
}

static void compare_crowds(double (*measure)(void *context), bool plays) {
    static editor shared;
    static panel_fixture large, small;
    open_window(&shared);
    open_crowd(&large, &shared, LARGE_CROWD, plays);
    open_crowd(&small, &shared, SMALL_CROWD, plays);
    bench_compare((bench_side){.measure = measure, .context = &large},
                  (bench_side){"100 objects", measure, &small}, 41);
    editor_free(&large.editor);
    editor_free(&small.editor);
}

BENCH("panels-100k", .about = "Editor panels, a frame, crowd-100k", .goal = BENCH_WITHIN,
      .target = 2) {
    compare_crowds(time_frame, false);
}

BENCH("panels-100k-play", .about = "The same during play, with the host answering",
      .goal = BENCH_WITHIN, .target = 2) {
    compare_crowds(time_frame, true);
}

BENCH("panels-100k-select", .about = "Selecting an object during play, until the panels show it") {
    compare_crowds(time_selection, true);
}

// Opens a project of `count` images, and waits for the thumbnails in view.
static void open_assets(panel_fixture *s, const editor *shared, uint32_t count) {
    *s = (panel_fixture){.editor = *shared, .count = count};
    editor *e = &s->editor;
    ph_arena *arena = bench_arena();
    const char *directory = os_create_temporary_directory(arena, &bench_error);
    BENCH_REQUIRE(directory);
    const char *image = ph_arena_format(arena, "%s/.image.png", directory);
    BENCH_OK(ph_png_write(image, 1, 1, (const uint8_t[]){255, 128, 0, 255}, &bench_error));
    for (uint32_t i = 0; i < count; i++) {
        const char *path =
            ph_arena_format(arena, "%s/set-%u/%u.png", directory, i / ASSETS_PER_DIRECTORY, i);
        BENCH_OK(os_copy_file(image, path, &bench_error));
    }
    e->path = workload_write(
        arena, (workload){.kind = WORKLOAD_CROWD, .count = SMALL_CROWD, .directory = directory});
    editor_load(e);
    BENCH_REQUIRE(e->workbench);
    layout_show(e, "assets");
    for (int i = 0; i < 3 || thumbnails_are_loading(e->assets.thumbnails); i++) time_frame(s);
    BENCH_REQUIRE(get_count_or(&e->queries[QUERY_ASSETS].result, "total", 0) >= count);
}

static void close_assets(panel_fixture *s) {
    const char *directory = os_get_parent_directory(bench_arena(), s->editor.path);
    editor_free(&s->editor);
    os_remove(directory);
}

BENCH("panels-assets", .about = "Editor panels, a frame, 10,000 assets", .goal = BENCH_WITHIN,
      .target = 2) {
    static editor shared;
    static panel_fixture large, small;
    open_window(&shared);
    open_assets(&large, &shared, MANY_ASSETS);
    open_assets(&small, &shared, FEW_ASSETS);
    bench_compare((bench_side){.measure = time_frame, .context = &large},
                  (bench_side){"100 assets", time_frame, &small}, 41);
    close_assets(&large);
    close_assets(&small);
}
