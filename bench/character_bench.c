// Crowds of characters and of skinned models.
#include "bench.h"
#include "physics_baseline.h"

#include "platform/file_io.h"

#include <playhead/playhead.h>

enum { ROW_LENGTH = 45, TICKS_PER_JUMP = 120 };
static const float spacing = 5, radius = 0.3f, height = 1.8f, speed = 5, jump_speed = 5;

static ph_vec3 get_position(uint32_t index) {
    const uint32_t row = index / ROW_LENGTH;
    return ph_v3(spacing * (float)(index % ROW_LENGTH), 0, spacing * (float)row);
}

static ph_scene *load_text(const char *directory, ph_buffer *text) {
    ph_scene *scene = bench_load(
        workload_write_file(bench_arena(), directory, "main.scene.toml", ph_buffer_bytes(text)));
    ph_buffer_free(text);
    return scene;
}

// Characters

// Round a circle 1.2 m in radius.
static ph_vec3 get_heading(uint64_t tick) {
    const float degrees = 4 * (float)(tick % 90);
    return ph_v3(ph_cos_deg(degrees), 0, ph_sin_deg(degrees));
}

static bool should_jump(uint64_t tick, uint32_t index) {
    return (tick + index) % TICKS_PER_JUMP == 0;
}

static void drive_all(ph_world *world) {
    const uint64_t tick = ph_world_tick(world);
    const ph_vec3 heading = get_heading(tick);
    uint32_t index = 0;
    PH_FOR_EACH (world, ph_character, each)
        ph_character_drive(world, each, heading, should_jump(tick, index++));
}

static void print_box(ph_buffer *text, uint32_t index, bare_box box) {
    workload_print(text,
                   "[[object]]\nname = \"box %u\"\nat = [%g, %g, %g]\nbody = {kind = \"fixed\", "
                   "half = [%g, %g, %g]}\n",
                   index, (double)box.at[0], (double)box.at[1], (double)box.at[2],
                   (double)box.half[0], (double)box.half[1], (double)box.half[2]);
}

typedef struct bare_crowd {
    bare_world *world;
    uint32_t count;
    uint64_t tick;
} bare_crowd;

static double time_bare_tick(void *context) {
    bare_crowd *crowd = context;
    const double start = bench_now();
    for (int i = 0; i < TICKS_PER_SAMPLE; i++) {
        const ph_vec3 v = ph_vec3_scale(get_heading(++crowd->tick), speed);
        for (uint32_t k = 0; k < crowd->count; k++)
            bare_world_walk(crowd->world, k, (const float[]){v.x, v.y, v.z},
                            should_jump(crowd->tick, k) ? jump_speed : 0);
        bare_world_step(crowd->world);
    }
    return (bench_now() - start) / (double)TICKS_PER_SAMPLE;
}

static void time_characters(uint32_t count) {
    static const ph_game game = {.version = PH_GAME_VERSION, .tick = drive_all};
    const bare_box floor = {{100, -0.5f, 100}, {150, 0.5f, 150}};
    bare_box *steps = PH_ARENA_NEW(bench_arena(), bare_box, count);
    ph_buffer text = {0};
    print_box(&text, count, floor);
    for (uint32_t i = 0; i < count; i++) {
        const ph_vec3 at = get_position(i);
        steps[i] = (bare_box){{at.x, 0.1f, at.z + 2.4f}, {0.6f, 0.1f, 0.8f}};
        print_box(&text, i, steps[i]);
        workload_print(&text,
                       "[[object]]\nname = \"o%u\"\nat = [%g, 0, %g]\ncharacter = {radius = %g, "
                       "height = %g}\n",
                       i, (double)at.x, (double)at.z, (double)radius, (double)height);
    }
    bare_crowd bare = {bare_course_create(floor, steps, count), count, 0};
    for (uint32_t i = 0; i < count; i++)
        bare_world_add_character(
            bare.world, (const float[]){get_position(i).x, 0, get_position(i).z}, radius, height);
    ph_scene *scene = load_text(BINARY_DIR "/workloads/characters", &text);
    bench_compare(bench_ticking(NULL, (ph_session_desc){.scene = scene}, &game),
                  (bench_side){"Jolt's CharacterVirtual", time_bare_tick, &bare}, 9);
}

BENCH("characters-200", .about = "A tick of 200 running characters") { time_characters(200); }
BENCH("characters-2k", .about = "The same with 2,000", .goal = BENCH_WITHIN, .target = 1.1) {
    time_characters(2000);
}

// Skinned models

static double time_tick_and_frame(void *session) {
    const double start = bench_now();
    for (int i = 0; i < TICKS_PER_SAMPLE; i++) {
        BENCH_OK(ph_session_step(session, 1, &bench_error));
        BENCH_REQUIRE(ph_session_frame(session)->posed_count > 0);
    }
    return (bench_now() - start) / (double)TICKS_PER_SAMPLE;
}

static void time_skinned(uint32_t count) {
    const char *directory = BINARY_DIR "/workloads/skinned";
    ph_buffer model = {0}, text = {0};
    BENCH_OK(os_read_file(SOURCE_DIR "/examples/lighthouse/models/fox.glb", &model, &bench_error));
    workload_write_file(bench_arena(), directory, "fox.glb", ph_buffer_bytes(&model));
    ph_buffer_free(&model);
    workload_print(&text, "[mesh.fox]\nfile = \"fox.glb\"\n");
    for (uint32_t i = 0; i < count; i++) {
        workload_print(
            &text,
            "[[object]]\nname = \"o%u\"\nmesh = \"fox\"\nat = [%g, 0, %g]\n"
            "[object.animation]\nblend = [{clip = \"run\"}, {clip = \"idle\"}]\nstart = 0.%03u\n"
            "events = [{name = \"step\", clip = \"run\", time = 0.12}]\n",
            i, (double)get_position(i).x, (double)get_position(i).z, i % 1000);
    }
    bench_side side =
        bench_ticking(NULL, (ph_session_desc){.scene = load_text(directory, &text)}, NULL);
    BENCH_REQUIRE(ph_session_frame(side.context)->posed_count == count);
    side.measure = time_tick_and_frame;
    bench_alone(side, 15);
}

BENCH("skinned-200", .about = "A tick and a frame's poses, 200 skinned models") {
    time_skinned(200);
}
BENCH("skinned-2k", .about = "The same with 2,000") { time_skinned(2000); }
