// What a new host gets from the editor's backup: after a crash, and for a plot.
#include "workbench/workbench_fixture.h"

#include <signal.h>

enum { LEVEL_COUNT = 150 };

static void kill_host(void) {
    const int host = get_status()->host_pid;
    REQUIRE(kill(host, SIGKILL) == 0);
    WAIT_UNTIL(get_status()->host_pid != host);
    call_command("pause", NULL);
}

static void write_levels(const char *object_name) {
    for (int i = 0; i < LEVEL_COUNT; i++) {
        test_write(ph_arena_format(test_arena(), "levels/%d.scene.toml", i),
                   ph_arena_format(test_arena(), "[[object]]\nname = '%s%d'\n", object_name, i));
    }
}

TEST(recovery_keeps_every_level_as_it_was_loaded) {
    write_levels("original");
    workbench_fixture_play(
        GAME(.tick = "char path[64];\n"
                     "snprintf(path, sizeof path, \"levels/%d.scene.toml\", s->count++);\n"
                     "ph_level_change(world, path);"));
    const char *early_hash = require_text_at(step_ticks(3), "hash");
    const char *last_hash = require_text_at(step_ticks(LEVEL_COUNT - 3), "hash");
    write_levels("changed");
    for (int crash = 0; crash < 2; crash++) {
        kill_host();
        REQUIRE(get_status()->state == PH_PAUSED && get_status()->first_tick == 0);
        assert_string_equal(require_text_at(call_command("status", NULL), "hash"), last_hash);
        assert_string_equal(require_text_at(call_command("seek", "{\"tick\": 3}"), "hash"),
                            early_hash);
        assert_string_equal(require_text_at(step_ticks(LEVEL_COUNT - 3), "hash"), last_hash);
    }
    workbench_fixture_close();
}

TEST(recovery_keeps_the_loop_and_the_last_tick) {
    workbench_fixture_play(NULL);
    step_ticks(7);
    call_command("loop", "{\"first\": 4, \"last\": 6}");
    step_ticks(2);
    call_command("set", "{\"target\": \"camera\", \"key\": \"fov\", \"value\": 50}");
    kill_host();
    REQUIRE(get_status()->tick == 6 && get_status()->last_tick == 7);
    REQUIRE(get_status()->looping && get_status()->loop_first == 4 && get_status()->loop_last == 6);
    step_ticks(1);
    assert_int_equal(get_status()->tick, 5);
    assert_near(require_number_at(call_command("get", "{\"target\": \"camera\"}"), "fov"), 50, 0);

    step_ticks(1);
    call_command("set", "{\"target\": \"camera\", \"key\": \"fov\", \"value\": 60}");
    call_command("end_loop", NULL);
    kill_host();
    REQUIRE(!get_status()->looping && get_status()->tick == 6 && get_status()->last_tick == 7);
    workbench_fixture_close();
}

// The worker holds the mutex at all times, except while it waits for a tick to use it.
static const char mutex_holding_worker[] =
    "#include <pthread.h>\n"
    "#include <semaphore.h>\n"
    "static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;\n"
    "static sem_t requested, used, locked;\n"
    "static int increment;\n"
    "static void *run_worker(void *unused) {\n"
    "    for (;; sem_wait(&used)) {\n"
    "        pthread_mutex_lock(&mutex);\n"
    "        sem_post(&locked);\n"
    "        sem_wait(&requested);\n"
    "        pthread_mutex_unlock(&mutex);\n"
    "    }\n"
    "    return unused;\n"
    "}\n"
    "static void start_worker(ph_world *world) {\n"
    "    pthread_t worker;\n"
    "    ph_log(world, \"worker started\");\n"
    "    increment = 2;\n"
    "    sem_init(&requested, 0, 0), sem_init(&used, 0, 0), sem_init(&locked, 0, 0);\n"
    "    pthread_create(&worker, NULL, run_worker, NULL);\n"
    "    sem_wait(&locked);\n"
    "}";

TEST(a_plot_completes_while_a_game_thread_holds_a_mutex) {
    workbench_fixture_play(GAME(.top = mutex_holding_worker, .members = ".start = start_worker",
                                .tick = "sem_post(&requested);\n"
                                        "pthread_mutex_lock(&mutex);\n"
                                        "s->count += increment;\n"
                                        "pthread_mutex_unlock(&mutex);\n"
                                        "sem_post(&used), sem_wait(&locked);"));
    const char *hash = require_text_at(step_ticks(100), "hash");
    const int host = get_status()->host_pid;
    const ph_value *values = ph_value_member(
        call_command("plot", "{\"target\": \"state\", \"key\": \"count\"}"), "values");
    assert_int_equal(values->count, 101);
    for (uint32_t tick = 0; tick < values->count; tick++)
        assert_near(require_number_at(&values->items[tick], ""), 2 * tick, 0);
    const ph_value *heights = call_command("plot", "{\"target\": \"object:box\", \"key\": \"at\"}");
    assert_int_equal(ph_value_member(heights, "values")->count, 101);

    assert_string_equal(require_text_at(call_command("status", NULL), "hash"), hash);
    assert_int_equal(get_status()->host_pid, host);
    assert_int_equal(count_log_lines("worker started"), 1);
    workbench_fixture_close();
}

// Only a replay worker that is not a fork runs `start`.
TEST(physics_threads_do_not_keep_a_plot_from_forking) {
    write_box_project(GAME(.top = "static void start(ph_world *world) {\n"
                                  "    if (ph_world_is_clone(world)) abort();\n"
                                  "}",
                           .members = ".start = start"));
    const char *scene = "";
    for (int i = 0; i < 64; i++) {
        scene = ph_arena_format(
            test_arena(),
            "%s[[object]]\nname = 'box%d'\nat = [%d, 0, 0]\nmesh = 'box'\nbody = {}\n", scene, i,
            2 * i);
    }
    test_write("main.scene.toml", scene);
    workbench_fixture_open((ph_workbench_desc){.threads = 3});
    call_command("play", "{\"paused\": true}");
    step_ticks(10);
    REQUIRE(count_files(ph_arena_format(test_arena(), "/proc/%d/task", get_status()->host_pid)) >
            1);
    const ph_value *plot = call_command("plot", "{\"target\": \"state\", \"key\": \"count\"}");
    assert_near(require_number_at(plot, "values.10"), 10, 0);
    workbench_fixture_close();
}
