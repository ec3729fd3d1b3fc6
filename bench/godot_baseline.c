// Godot as a baseline, in the cheapest form that does the job: no window, bare Spatial nodes in
// place of meshes, the scene in its binary format, typed scripts, and no time spent on shutdown.
#include "bench.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// Each script reports its result on standard error, which Godot does not buffer.
#define ANSWER "answer "

static const char project[] = "config_version=4\n"
                              "[application]\n"
                              "run/main_scene=\"res://main.scn\"\n";

static const char convert_script[] = "extends SceneTree\n"
                                     "func _init():\n"
                                     "\tvar scene = load('res://main.tscn')\n"
                                     "\tif ResourceSaver.save('res://main.scn', scene) == OK:\n"
                                     "\t\tprinterr('" ANSWER "0')\n"
                                     "\tquit()\n";

static const char launch_script[] = "extends Spatial\n"
                                    "func _process(_delta):\n"
                                    "\tprinterr('" ANSWER "0')\n";

static const char spin_script[] = "extends Spatial\n"
                                  "func _process(delta: float) -> void:\n"
                                  "\trotate_y(delta)\n";

// Godot computes a world matrix when it is read, so the root runs last and reads them all.
static const char timing_script[] = "extends Spatial\n"
                                    "var nodes := []\n"
                                    "var frames := []\n"
                                    "var last := 0\n"
                                    "func _ready():\n"
                                    "\tprocess_priority = 1\n"
                                    "\tfor group in get_children():\n"
                                    "\t\tnodes.append(group)\n"
                                    "\t\tfor child in group.get_children():\n"
                                    "\t\t\tnodes.append(child)\n"
                                    "func _process(_delta):\n"
                                    "\tfor node in nodes:\n"
                                    "\t\tnode.get_global_transform()\n"
                                    "\tvar now := OS.get_ticks_usec()\n"
                                    "\tframes.append(now - last)\n"
                                    "\tlast = now\n"
                                    "\tif frames.size() == 9:\n"
                                    "\t\tframes.sort()\n"
                                    "\t\tprinterr('" ANSWER "', frames[4] / 1e6)\n";

typedef struct godot_result {
    double value, seconds; // both NAN if Godot is not installed
} godot_result;

// Runs Godot until it prints a result. A non-NULL `script` runs instead of the main scene.
static godot_result run_godot(const char *directory, const char *script) {
    const char *arguments[] = {"godot3-server",      "--path", directory, "--fixed-fps", "60",
                               script ? "-s" : NULL, script,   NULL};
    int ends[2];
    BENCH_REQUIRE(pipe2(ends, O_CLOEXEC) == 0);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
    // Godot stores its settings and logs under $HOME.
    char *environment[] = {ph_arena_format(bench_arena(), "HOME=%s", directory), NULL};

    const double start = bench_now();
    pid_t godot = 0;
    const int error =
        posix_spawnp(&godot, arguments[0], &actions, NULL, (char *const *)arguments, environment);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);

    godot_result result = {NAN, NAN};
    FILE *output = fdopen(ends[0], "r");
    BENCH_REQUIRE(output);
    char line[512] = "";
    while (isnan(result.value) && !strstr(line, "ERROR") && fgets(line, sizeof line, output)) {
        if (strncmp(line, ANSWER, strlen(ANSWER)) == 0)
            result = (godot_result){strtod(line + strlen(ANSWER), NULL), bench_now() - start};
    }
    if (!error) {
        kill(godot, SIGKILL);
        waitpid(godot, NULL, 0);
    }
    fclose(output);
    if (isnan(result.value) && error != ENOENT)
        bench_fail("Godot gave no answer: %s", error ? strerror(error) : line);
    return result;
}

static void write_text(const char *directory, const char *name, const char *text) {
    workload_write_file(bench_arena(), directory, name,
                        (ph_bytes){(const uint8_t *)text, strlen(text)});
}

static void write_scene(const char *directory, uint32_t count, bool scripted) {
    ph_buffer text = {0};
    workload_print(&text, "[gd_scene load_steps=3 format=2]\n"
                          "[ext_resource path=\"res://root.gd\" type=\"Script\" id=1]\n"
                          "[ext_resource path=\"res://spin.gd\" type=\"Script\" id=2]\n"
                          "[node name=\"root\" type=\"Spatial\"]\n"
                          "script = ExtResource( 1 )\n");
    for (uint32_t i = 0; i < count; i++) {
        workload_print(&text, "[node name=\"o%u\" type=\"Spatial\" parent=", i);
        if (i % CROWD_GROUP_SIZE)
            workload_print(&text, "\"o%u\"]\n", i - i % CROWD_GROUP_SIZE);
        else
            workload_print(&text, "\".\"]\n");
        const ph_vec3 at = crowd_position(i);
        workload_print(&text, "transform = Transform( 1, 0, 0, 0, 1, 0, 0, 0, 1, %g, %g, %g )\n",
                       (double)at.x, (double)at.y, (double)at.z);
        if (scripted) workload_print(&text, "script = ExtResource( 2 )\n");
    }
    workload_write_file(bench_arena(), directory, "main.tscn", ph_buffer_bytes(&text));
    ph_buffer_free(&text);
}

static char *write_project(uint32_t count, bool scripted) {
    char *directory = ph_arena_format(bench_arena(), WORKLOAD_DIR "/godot-%u-%s", count,
                                      scripted ? "scripted" : "plain");
    write_text(directory, "project.godot", project);
    write_text(directory, "convert.gd", convert_script);
    write_text(directory, "root.gd", scripted ? timing_script : launch_script);
    write_text(directory, "spin.gd", spin_script);
    write_scene(directory, count, scripted);
    run_godot(directory, "convert.gd");
    return directory;
}

static double time_launch(void *directory) { return run_godot(directory, NULL).seconds; }
static double time_tick(void *directory) { return run_godot(directory, NULL).value; }

bench_side godot_launch(uint32_t count) {
    return (bench_side){"Godot's launch", time_launch, write_project(count, false)};
}

bench_side godot_scripted_tick(uint32_t count) {
    return (bench_side){"Godot, a script a node", time_tick, write_project(count, true)};
}
