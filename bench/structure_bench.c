// Benchmarks of how the costs of structural edits and of live undo grow.
#include "bench_workbench.h"

enum { LARGE_CROWD = 100000, SMALL_CROWD = 1000, EDITS_PER_SAMPLE = 10, LIVE_EDIT_COUNT = 400 };

#define PLACE_PARAMS "{\"value\": {\"prefab\": \"chest.prefab.toml\"}}"

typedef struct edited_crowd {
    ph_workbench *workbench;
    uint32_t size;
} edited_crowd;

static edited_crowd open_crowd(uint32_t size) {
    const char *path =
        workload_write(bench_arena(), (workload){.kind = WORKLOAD_CROWD, .count = size});
    return (edited_crowd){bench_open((ph_workbench_desc){.path = path}), size};
}

// The first unsaved change writes the whole file to the crash log, so one is made in advance.
static void compare_crowds(double (*measure)(void *crowd)) {
    edited_crowd crowds[] = {open_crowd(LARGE_CROWD), open_crowd(SMALL_CROWD)};
    for (size_t i = 0; i < PH_COUNT(crowds); i++)
        bench_call(crowds[i].workbench, "create", "{\"name\": \"unsaved\"}");
    bench_compare((bench_side){.measure = measure, .context = &crowds[0]},
                  (bench_side){"crowd-1k", measure, &crowds[1]}, 11);
    for (size_t i = 0; i < PH_COUNT(crowds); i++) ph_workbench_close(crowds[i].workbench);
}

static void edit_and_undo(const edited_crowd *crowd, const char *method, const char *params) {
    bench_call(crowd->workbench, method, params);
    bench_call(crowd->workbench, "undo", NULL);
}

static double time_creations(void *crowd) {
    const double start = bench_now();
    for (int i = 0; i < EDITS_PER_SAMPLE; i++)
        edit_and_undo(crowd, "create", "{\"value\": {\"mesh\": \"box\"}}");
    return (bench_now() - start) / EDITS_PER_SAMPLE;
}

BENCH("edit-create", .about = "Create an object and undo it while editing, crowd-100k",
      .goal = BENCH_WITHIN, .target = 2) {
    compare_crowds(time_creations);
}

// The object is a child in the middle of the file.
static double time_structural_edits(void *context) {
    const edited_crowd *crowd = context;
    ph_arena *arena = bench_arena();
    const char *target = ph_arena_format(arena, "\"object:o%u\"", crowd->size / 2 + 7);
    const char *const edits[][2] = {
        {"delete", ph_arena_format(arena, "{\"targets\": [%s]}", target)},
        {"rename", ph_arena_format(arena, "{\"target\": %s, \"name\": \"renamed\"}", target)},
        {"reparent", ph_arena_format(arena, "{\"targets\": [%s], \"parent\": \"o0\"}", target)},
        {"set",
         ph_arena_format(arena, "{\"target\": %s, \"key\": \"tags\", \"value\": [\"a\"]}", target)},
    };
    const double start = bench_now();
    for (size_t i = 0; i < PH_COUNT(edits); i++) edit_and_undo(crowd, edits[i][0], edits[i][1]);
    return bench_now() - start;
}

BENCH("edit-structure", .about = "Delete, rename, reparent and tag, each undone, crowd-100k",
      .goal = BENCH_WITHIN, .target = 2) {
    compare_crowds(time_structural_edits);
}

// Each object has a component, and the scene has one instance of the prefab.
static edited_crowd open_crowd_with_prefab(uint32_t size) {
    static const char prefab[] = "[[object]]\nname = 'lid'\nmesh = 'box'\nbody = {}\n";
    ph_arena *arena = bench_arena();
    const char *directory = ph_arena_format(arena, WORKLOAD_DIR "/crowd-%u-prefab", size);
    workload_write_file(arena, directory, "chest.prefab.toml",
                        (ph_bytes){(const uint8_t *)prefab, sizeof prefab - 1});
    const char *path = workload_write(arena, (workload){.kind = WORKLOAD_CROWD,
                                                        .count = size,
                                                        .component = "coin",
                                                        .directory = directory});
    const edited_crowd crowd = {bench_open((ph_workbench_desc){.path = path}), size};
    bench_call(crowd.workbench, "create", PLACE_PARAMS);
    return crowd;
}

static void compare_crowds_with_prefab(double (*measure)(void *crowd)) {
    edited_crowd large = open_crowd_with_prefab(LARGE_CROWD),
                 small = open_crowd_with_prefab(SMALL_CROWD);
    bench_compare((bench_side){.measure = measure, .context = &large},
                  (bench_side){"crowd-1k", measure, &small}, 11);
    ph_workbench_close(small.workbench);
    ph_workbench_close(large.workbench);
}

static double time_placements(void *crowd) {
    const double start = bench_now();
    for (int i = 0; i < EDITS_PER_SAMPLE; i++) {
        edit_and_undo(crowd, "create", PLACE_PARAMS);
        edit_and_undo(crowd, "duplicate", "{\"targets\": [\"object:o7\"]}");
    }
    return (bench_now() - start) / EDITS_PER_SAMPLE;
}

BENCH("edit-place", .about = "Place a prefab and duplicate an object, each undone, crowd-100k") {
    compare_crowds_with_prefab(time_placements);
}

static double time_key_edits(void *context) {
    static const char *const edits[][2] = {{"name", "\"renamed\""}, {"parent", "\"o0\""},
                                           {"tags", "[\"a\"]"},     {"id", "\"marker\""},
                                           {"body", "{}"},          {"components.coin", "null"}};
    const edited_crowd *crowd = context;
    const double start = bench_now();
    for (size_t i = 0; i < PH_COUNT(edits); i++) {
        edit_and_undo(
            crowd, "set",
            ph_arena_format(bench_arena(),
                            "{\"target\": \"object:o%u\", \"key\": \"%s\", \"value\": %s}",
                            crowd->size / 2 + 7, edits[i][0], edits[i][1]));
    }
    return bench_now() - start;
}

BENCH("edit-keys", .about = "Rename, reparent, tag, set an id, add a body and remove a component, "
                            "each undone, crowd-100k") {
    compare_crowds_with_prefab(time_key_edits);
}

static double time_live_undos(void *context) {
    const edited_crowd *crowd = context;
    bench_call(crowd->workbench, "discard", NULL); // an interrupted run leaves its edits pending
    bench_call(crowd->workbench, "play", "{\"paused\": true}");
    for (uint32_t i = 0; i < crowd->size; i++) {
        bench_call(crowd->workbench, "set",
                   ph_arena_format(
                       bench_arena(),
                       "{\"target\": \"object:o%u\", \"key\": \"at\", \"value\": [0, 9, 0]}", i));
    }
    const double start = bench_now();
    for (uint32_t i = 0; i < crowd->size; i++) bench_call(crowd->workbench, "undo", NULL);
    const double seconds = bench_now() - start;
    bench_call(crowd->workbench, "stop", NULL);
    return seconds;
}

BENCH("undo-live", .about = "Undo 4,000 live edits, one to each object of crowd-4k",
      .goal = BENCH_WITHIN, .target = 11) {
    edited_crowd large = open_crowd(10 * LIVE_EDIT_COUNT), small = open_crowd(LIVE_EDIT_COUNT);
    bench_compare((bench_side){.measure = time_live_undos, .context = &large},
                  (bench_side){"400 edits", time_live_undos, &small}, 5);
    ph_workbench_close(small.workbench);
    ph_workbench_close(large.workbench);
}
