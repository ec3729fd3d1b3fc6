// All that core does on more than one thread. `make threads` runs it under ThreadSanitizer.
#include "support/test.h"

#include <playhead/embed.h>
#include <playhead/playhead.h>
#include <playhead/reload.h>

#include <pthread.h>

// NOLINTBEGIN(bugprone-reserved-identifier): the sanitizer chooses this name
// Jolt is not built with it, so it would see Jolt's memory calls and not the atomics that order
// them.
PH_API const char *__tsan_default_suppressions(void);
const char *__tsan_default_suppressions(void) {
    return "called_from_lib:libJolt.so\n"
           "mutex:JPH::\n"
           "race:JPH::TempAllocator\n"
           "race:JPH::PhysicsSystem::operator delete\n";
}
// NOLINTEND(bugprone-reserved-identifier)

// Enough awake bodies for physics to use its workers, and a model, which is read on a thread too.
static ph_scene *load_pile(void) {
    test_write_bytes("gem.gltf", test_read(SOURCE_DIR "/examples/siege/pieces/gem.gltf"));
    test_write(
        "gem.prefab.toml",
        "mesh.gem.file = 'gem.gltf'\n[[object]]\nname = 'gem'\nmesh = 'gem'\nbody.shape = 'hull'");
    return ph_scene_load(test_write("main.scene.toml",
                                    "[[terrain]]\nname = 'hills'\nat = [-2, 0, -8]\nsamples = 17\n"
                                    "[[tiles]]\nname = 'pile'\ncell = 1.5\norigin = [0, 1, "
                                    "0]\npalette = { x = 'gem.prefab.toml' }\n"
                                    "rows = ['xxxxxxxx', 'xxxxxxxx', 'xxxxxxxx', 'xxxxxxxx', "
                                    "'xxxxxxxx', 'xxxxxxxx', 'xxxxxxxx']"),
                         NULL);
}

static int idle;
static ph_relay relay = {.idle = &idle};

static ph_status point_relay(ph_world *world, void **self, ph_error *err) {
    (void)self, (void)err;
    return ph_relay_point(world, &relay, world);
}

typedef struct thread_run {
    const ph_scene *shared;
    const char *path;
    uint32_t threads;
    uint64_t hash;
} thread_run;

// It uses a scene that another thread is playing, and one that it loads for itself.
static void *run_session(void *data) {
    static const ph_system relayed = {.name = "relayed", .attach = point_relay};
    thread_run *p = data;
    ph_scene *own =
        ph_scene_load_with(&(ph_scene_desc){.path = p->path, .previous = p->shared}, NULL);
    ph_scene *edited = ph_scene_set(p->shared, "camera", "fov", PH_VALUE(50), NULL);
    ph_session *s = ph_session_create(
        &(ph_session_desc){p->shared, (const ph_system *[]){&relayed}, 1, .threads = p->threads},
        NULL);
    ph_session_play(s, &(ph_play_desc){.paused = true}, NULL);
    ph_session_step(s, 40, NULL);
    ph_terrain_height(ph_session_world(s), "hills", (ph_vec2){0, 0}, &(float){0});
    ph_session_edit(s, &(ph_edit){"physics", "gravity", PH_XYZ(1, -9, 0)}, 1, NULL);
    ph_session_step(s, 20, NULL);
    ph_session *clone = ph_session_clone(s, NULL);
    ph_session_seek(clone, 50, NULL);
    ph_session_frame(clone);
    p->hash = ph_relay_get(&relay) == &idle ? 0 : ph_session_hash(clone);
    ph_session_destroy(clone);
    ph_session_queue_reload(s, edited, NULL, NULL);
    ph_stopped stopped;
    ph_session_stop_into(s, &stopped, NULL);
    ph_stopped_free(&stopped);
    ph_session_destroy(s);
    ph_scene_release(edited);
    ph_scene_release(own);
    return NULL;
}

TEST(sessions_that_share_a_scene_agree_on_any_number_of_threads) {
    ph_scene *scene = load_pile();
    REQUIRE(scene);
    thread_run runs[3];
    pthread_t threads[PH_COUNT(runs)];
    for (uint32_t i = 0; i < PH_COUNT(runs); i++)
        runs[i] = (thread_run){scene, test_directory(), .threads = i + 1};
    for (size_t i = 0; i < PH_COUNT(runs); i++)
        pthread_create(&threads[i], NULL, run_session, &runs[i]);
    for (size_t i = 0; i < PH_COUNT(runs); i++) pthread_join(threads[i], NULL);
    assert_true(runs[0].hash && runs[0].hash == runs[1].hash && runs[0].hash == runs[2].hash);
    ph_scene_release(scene);
}

static pthread_t worker;
static int work_done;

static void *run_worker(void *lease) {
    work_done = 1;
    ph_lease_end(lease);
    return NULL;
}

static void start_worker(ph_world *world) {
    pthread_create(&worker, NULL, run_worker, ph_lease_take(world));
}

TEST(a_reload_comes_after_all_that_a_thread_did_under_its_lease) {
    static const ph_game games[] = {{.version = PH_GAME_VERSION, .start = start_worker},
                                    {.version = PH_GAME_VERSION}};
    ph_scene *scene = ph_scene_load(test_write("main.scene.toml", ""), NULL);
    ph_session *s = ph_session_create(&(ph_session_desc){.scene = scene}, &test_error);
    REQUIRE_OK(ph_session_play(s, &(ph_play_desc){games, .paused = true}, &test_error));
    while (ph_session_reload(s, (ph_code){&games[1], .id = 1}, NULL, &test_error) == PH_BUSY)
        sched_yield();
    assert_int_equal(work_done, 1);
    pthread_join(worker, NULL);
    ph_session_destroy(s);
    ph_scene_release(scene);
}

// Its padding makes the hash use the chunk pool.
PH_STRUCT(walker, PH_FIELD(bool, is_odd), PH_FIELD(double, distance), PH_FIELD(double, speed));

// Enough for parallel matrices and hashes, in groups that cross pages.
static void spawn_walkers(ph_world *world) {
    ph_object parent = {0};
    for (int i = 0; i < 17000; i++) {
        const ph_object object =
            ph_spawn(world, &(ph_spawn_desc){.parent = i % 1000 ? parent : (ph_object){0}});
        PH_ADD(world, object, walker, NULL);
        if (i % 1000 == 0) parent = object;
    }
}

static void walk_span(const ph_span_arrays *span, void *context) {
    (void)context;
    walker *walkers = span->write.components;
    for (uint32_t i = 0; i < span->count; i++)
        span->write.positions[i].x = (float)++walkers[i].distance;
}

// Ticks alternate between the two ways to compute matrices and hashes.
static void walk_all(ph_world *world) {
    const bool is_odd = ph_world_tick(world) % 2;
    const uint32_t write_mask = PH_SPAN_POSITIONS | PH_SPAN_COMPONENTS;
    PH_PARALLEL_SPANS(world, walker, write_mask | (is_odd ? PH_SPAN_MATRICES : 0), walk_span, NULL);
    for (ph_span span = PH_SPANS(walker); !is_odd && ph_span_next(world, &span);)
        PH_SPAN_WRITE(world, &span, walker)->speed++;
}

TEST(a_tick_has_the_same_hash_on_one_thread_and_on_several) {
    static const ph_game game = {.version = PH_GAME_VERSION,
                                 .components = {{.type = &ph_type_walker}},
                                 .start = spawn_walkers,
                                 .tick = walk_all};
    ph_scene *scene = ph_scene_load(test_write("main.scene.toml", ""), NULL);
    uint64_t hashes[2];
    for (uint32_t i = 0; i < PH_COUNT(hashes); i++) {
        ph_session *s = ph_session_create(&(ph_session_desc){scene, .threads = 1 + 3 * i}, NULL);
        REQUIRE_OK(ph_session_play(s, &(ph_play_desc){&game, .paused = true}, &test_error));
        REQUIRE_OK(ph_session_step(s, 6, &test_error));
        hashes[i] = ph_session_hash(s);
        ph_session_destroy(s);
    }
    assert_int_equal(hashes[0], hashes[1]);
    ph_scene_release(scene);
}
