// A reload that changes the layout of a game's heap blocks. It runs in a real host, with history.
#include "bench_workbench.h"

#include <stdlib.h>

enum { NODE_COUNT = 100000 };

typedef struct growing_game {
    const char *directory;
    ph_workbench *workbench;
    uint32_t save_count;
} growing_game;

// Every second save has one more field.
static void save_game(growing_game *game) {
    const char *source = ph_arena_format(
        bench_arena(),
        "#include <playhead/playhead.h>\n"
        "#include <stdlib.h>\n"
        "typedef struct node { float x, y; int hit_points; %s struct node *next; } node;\n"
        "static node *head;\n"
        "static void start(ph_world *world) {\n"
        "    for (int i = 0; i < %d; i++) {\n"
        "        node *added = malloc(sizeof *added);\n"
        "        *added = (node){.hit_points = i, .next = head};\n"
        "        head = added;\n"
        "    }\n"
        "}\n"
        "static void tick(ph_world *world) {\n"
        "    int remaining = %d;\n"
        "    for (node *n = head; n; n = n->next) PH_CHECK(world, n->hit_points == --remaining);\n"
        "    PH_CHECK(world, remaining == 0);\n"
        "}\n"
        "PH_GAME(.start = start, .tick = tick);\n",
        game->save_count++ % 2 ? "double armor;" : "", NODE_COUNT, NODE_COUNT);
    bench_write_text(game->directory, "src/game.c", source);
}

// Measured by the host, from before it loads the module until it can tick again.
static double time_reload(void *context) {
    growing_game *game = context;
    bench_call(game->workbench, "stop", NULL);
    save_game(game);
    bench_call(game->workbench, "play", "{\"paused\": true}");
    save_game(game);
    bench_call(game->workbench, "reload", NULL);
    const ph_value *details = bench_call(game->workbench, "details", NULL);
    const double seconds =
        ph_value_at(details, "phases.load")->number + ph_value_at(details, "phases.swap")->number;
    bench_call(game->workbench, "step", NULL);
    BENCH_REQUIRE(!ph_workbench_get_status(game->workbench)->fault.kind);
    return seconds;
}

typedef struct old_node {
    float x, y;
    int hit_points;
    struct old_node *next;
} old_node;

typedef struct new_node {
    float x, y;
    int hit_points;
    double armor;
    struct new_node *next;
} new_node;

// The new list stays allocated, so that each sample takes fresh pages, as a new play does.
static double time_copy_loop(void *context) {
    (void)context;
    old_node *old_head = NULL;
    for (int i = 0; i < NODE_COUNT; i++) {
        old_node *added = malloc(sizeof *added);
        BENCH_REQUIRE(added);
        *added = (old_node){.hit_points = i, .next = old_head};
        old_head = added;
    }
    const double start = bench_now();
    new_node *new_head, **link = &new_head;
    for (old_node *old = old_head, *next; old; old = next) {
        next = old->next;
        *link = malloc(sizeof **link);
        BENCH_REQUIRE(*link);
        **link = (new_node){old->x, old->y, old->hit_points, .next = NULL};
        link = &(*link)->next;
        free(old);
    }
    const double seconds = bench_now() - start;
    BENCH_REQUIRE(new_head->hit_points == NODE_COUNT - 1);
    return seconds;
}

BENCH("memory-migrate", .about = "A reload that adds a field to 100,000 heap nodes, with history",
      .goal = BENCH_WITHIN, .target = 5) {
    growing_game game = {.directory = bench_write_project(
                             "migration", (workload){.kind = WORKLOAD_CROWD, .count = 1})};
    game.workbench = bench_open((ph_workbench_desc){.path = game.directory});
    bench_compare((bench_side){.measure = time_reload, .context = &game},
                  (bench_side){"a copy loop", time_copy_loop, NULL}, 7);
    ph_workbench_close(game.workbench);
}
