// Workloads other than crowds and piles. Each baseline differs in one factor that should cost
// little, so a ratio far above 1 indicates a scaling bug.
#include "bench.h"

#include <playhead/playhead.h>

PH_STRUCT(agent, PH_FIELD(int, age));

#define AGENT "[object.components.agent]\n"
#define FLOOR                                                                                      \
    "[[object]]\nname = \"floor\"\nbody = { kind = \"fixed\", half = [999, 1, 999] }\nat = [0, "   \
    "-1.5, 0]\n"

// Objects 3 m apart, in rows of 200.
typedef struct object_grid {
    const char *name, *keys;
    uint32_t count;
    bool chained; // each is the child of the one before
} object_grid;

static void print_grid(ph_buffer *text, object_grid f) {
    for (uint32_t i = 0; i < f.count; i++) {
        workload_print(text, "[[object]]\nname = \"%s%u\"\nmesh = \"box\"\n", f.name, i);
        if (f.chained && i > 0) workload_print(text, "parent = \"%s%u\"\n", f.name, i - 1);
        if (!f.chained) workload_print(text, "at = [%u, 0, %u]\n", i % 200 * 3, i / 200 * 3);
        workload_print(text, "%s\n", f.keys);
    }
}

static bench_side make_game_side(const char *name, const ph_game *game, object_grid first,
                                 object_grid second) {
    const char *directory = WORKLOAD_DIR "/games";
    ph_buffer text = {0};
    workload_print(&text, "[tunables.pace]\ntype = \"float\"\ndefault = 0.01\n");
    workload_write_file(bench_arena(), directory, "project.toml", ph_buffer_bytes(&text));
    text.size = 0;
    workload_print(&text, "[[object]]\nname = \"shell\"\nmesh = \"sphere\"\n" AGENT);
    workload_write_file(bench_arena(), directory, "shell.prefab.toml", ph_buffer_bytes(&text));
    workload_print(&text, "[[light]]\nname = \"lamp\"\nposition = [0, 1, 0]\nintensity = 5\n"
                          "[[mover]]\nname = \"bob\"\nobjects = [\"shell\"]\nkind = \"slide\"\n"
                          "axis = [0, 1, 0]\ntravel = [0, 1]\n");
    workload_write_file(bench_arena(), directory, "lamp.prefab.toml", ph_buffer_bytes(&text));
    text.size = 0;
    workload_print(&text, FLOOR);
    print_grid(&text, first);
    print_grid(&text, second);
    const char *path =
        workload_write_file(bench_arena(), directory, "main.scene.toml", ph_buffer_bytes(&text));
    ph_buffer_free(&text);

    const bench_side side = bench_ticking(name, (ph_session_desc){.scene = bench_load(path)}, game);
    for (int i = 0; i < 3; i++) side.measure(side.context); // bodies fall asleep
    return side;
}

#define AGENTS(update, ...)                                                                        \
    (&(const ph_game){.version = PH_GAME_VERSION,                                                  \
                      .components = {{&ph_type_agent, .fixed_update = update}},                    \
                      __VA_ARGS__})

static void turn_and_read_position(ph_world *world, ph_object self) {
    ph_object_turn(world, self, (ph_quat){0, 0.01f, 0, 0.99995f});
    PH_CHECK(world, ph_vec3_finite(ph_object_position(world, self)));
}

BENCH("tick-deep",
      .about = "Tick, a chain of 10,000 objects that each turn and ask where they are") {
    const ph_game *game = AGENTS(turn_and_read_position, );
    bench_compare(
        make_game_side(NULL, game, (object_grid){"link", AGENT, 10000, true}, (object_grid){0}),
        make_game_side("as many roots", game, (object_grid){"link", AGENT, 10000, false},
                       (object_grid){0}),
        15);
}

static void age_and_destroy(ph_world *world, ph_object self) {
    if (++PH_WRITE(world, self, agent)->age < 10) return;
    const ph_object placement = ph_object_parent(world, self);
    ph_destroy(world, ph_object_is_none(placement) ? self : placement);
}

static void spawn_shells(ph_world *world) {
    ph_body body = PH_DEFAULT(ph_body);
    body.collider.shape = PH_SPHERE;
    for (int i = 0; i < 100; i++) {
        const ph_vec3 at = {(float)i * 2, 50, (float)(ph_world_tick(world) % 16) * 2};
        PH_ADD(world, ph_spawn(world, &(ph_spawn_desc){.mesh = "box", .at = at}), agent, NULL);
        PH_ADD(world, ph_spawn(world, &(ph_spawn_desc){.mesh = "sphere", .at = at, .body = &body}),
               agent, NULL);
        ph_spawn(world, &(ph_spawn_desc){.prefab = "shell.prefab.toml", .at = at});
    }
}

BENCH("tick-spawns",
      .about =
          "Tick that spawns and destroys 100 each of objects, bodies and prefabs, among 100,000") {
    const ph_game *game = AGENTS(age_and_destroy, .tick = spawn_shells);
    bench_compare(
        make_game_side(NULL, game, (object_grid){"tree", "", 100000, false}, (object_grid){0}),
        make_game_side("among none", game, (object_grid){0}, (object_grid){0}), 15);
}

static void spawn_lamps(ph_world *world) {
    for (int i = 0; i < 100; i++) ph_spawn(world, &(ph_spawn_desc){.prefab = "lamp.prefab.toml"});
}

static void spawn_bare_shells(ph_world *world) {
    for (int i = 0; i < 100; i++) ph_spawn(world, &(ph_spawn_desc){.prefab = "shell.prefab.toml"});
}

BENCH("tick-spawns-lit",
      .about = "Tick that spawns and destroys 100 prefabs with a light and a mover") {
    bench_compare(make_game_side(NULL, AGENTS(age_and_destroy, .tick = spawn_lamps),
                                 (object_grid){0}, (object_grid){0}),
                  make_game_side("with neither", AGENTS(age_and_destroy, .tick = spawn_bare_shells),
                                 (object_grid){0}, (object_grid){0}),
                  15);
}

static void hop(ph_world *world, ph_object self) {
    if (ph_body_grounded(world, self)) ph_body_set_velocity(world, self, ph_v3(0, 1, 0));
}

BENCH("tick-asleep", .about = "Tick, 10 bodies awake among 20,000 asleep", .goal = BENCH_WITHIN,
      .target = 2) {
    const ph_game *game = AGENTS(hop, );
    const object_grid awake = {"frog", "body = { offset = [1.5, 0, 1.5] }\n" AGENT, 10, false};
    bench_compare(
        make_game_side(NULL, game, awake, (object_grid){"stone", "body = {}", 20000, false}),
        make_game_side("among 200", game, awake, (object_grid){"stone", "body = {}", 200, false}),
        31);
}

static void patrol(ph_world *world, ph_object self) {
    const float pace = ph_tunable_float(world, "pace") * (ph_world_tick(world) % 2 ? 1.0f : -1.0f);
    ph_object_move(world, self, ph_v3(pace, 0, 0));
    const ph_ray down = {ph_object_position(world, self), {0, -1, 0}};
    const bool supported = ph_cast_ray(world, down, 2, NULL, NULL);
    ph_object_set_color(world, self, (ph_color){supported ? 0.5f + pace : 0, 0, 0});
}

BENCH(
    "tick-agents",
    .about =
        "Tick, 1,000 objects that each move, cast a ray and change colour, among 1,000 triggers") {
    const ph_game *game = AGENTS(patrol, );
    const object_grid guards = {"guard", AGENT, 1000, false};
    bench_compare(
        make_game_side(NULL, game, guards, (object_grid){"zone", "trigger = {}", 1000, false}),
        make_game_side("no triggers", game, guards, (object_grid){0}), 15);
}

enum { CELL_COUNT = 1 << 18 };

PH_STRUCT(big_map, PH_LIST(int32_t, cells));

static void make_map(ph_world *world) {
    for (int32_t i = 0; i < CELL_COUNT; i++)
        PH_PUSH(world, &PH_STATE(world, big_map)->cells, int32_t, i);
}

static void read_cell(ph_world *world) {
    PH_CHECK(world, PH_ITEMS(world, &PH_STATE(world, big_map)->cells, int32_t)[7] == 7);
}

static void write_cell(ph_world *world) {
    ++*PH_WRITE_ITEM(world, &PH_STATE(world, big_map)->cells, int32_t, 7);
}

static void write_cell_of_array(ph_world *world) {
    PH_WRITE_ITEMS(world, &PH_STATE(world, big_map)->cells, int32_t)[7]++;
}

static bench_side make_map_side(const char *name, const ph_game *game) {
    return make_game_side(name, game, (object_grid){0}, (object_grid){0});
}

#define MAP_GAME(function)                                                                         \
    AGENTS(NULL, .state = &ph_type_big_map, .start = make_map, .tick = function)

// Most samples have no keyframe, so this one is long enough to include several.
static double time_many_samples(void *side) {
    enum { SAMPLE_COUNT = 30 };
    const bench_side *ticking = side;
    double seconds = 0;
    for (int i = 0; i < SAMPLE_COUNT; i++) seconds += ticking->measure(ticking->context);
    return seconds / SAMPLE_COUNT;
}

static void compare_with_reading(const ph_game *writing) {
    bench_side ours = make_map_side(NULL, writing),
               baseline = make_map_side(NULL, MAP_GAME(read_cell));
    bench_compare((bench_side){NULL, time_many_samples, &ours},
                  (bench_side){"only reading it", time_many_samples, &baseline}, 9);
}

BENCH("tick-big-state", .about = "Tick that changes one number in a list of 1 MiB",
      .goal = BENCH_WITHIN, .target = 4) {
    compare_with_reading(MAP_GAME(write_cell));
}

BENCH("tick-big-state-array", .about = "The same through PH_WRITE_ITEMS, a pointer to every item") {
    compare_with_reading(MAP_GAME(write_cell_of_array));
}
