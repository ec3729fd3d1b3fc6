// A game that appends the input it receives to the file named by PROBE_NOTES.
#include <playhead/playhead.h>

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

PH_STRUCT(probe, PH_FIELD(uint32_t, lot));
PH_STRUCT(tally, PH_FIELD(int, runs));
PH_STRUCT(guard, PH_FIELD(float, pace, .initial = {2}), PH_LIST(ph_vec2, route));

static void trace(const char *name, const char *detail) {
    const char *path = getenv("PROBE_NOTES");
    FILE *file = path ? fopen(path, "a") : NULL;
    if (!file) return;
    fprintf(file, "%s %s\n", name, detail);
    fclose(file);
}

static void trace_vec2(const char *name, ph_vec2 pair) {
    char text[64];
    snprintf(text, sizeof text, "%.2f %.2f", (double)pair.x, (double)pair.y);
    trace(name, text);
}

static bool is_due(ph_world *world, const char *tunable) {
    return (int64_t)ph_world_tick(world) == ph_tunable_int(world, tunable);
}

static void start(ph_world *world) {
    PH_STATE(world, probe)->lot = ph_random(world);
    printf("printed by the game, with seed %" PRIu64 "\n", ph_random_get_seed(world));
    ph_log(world, "started");
}

static void increment_run_count(ph_world *world) {
    tally saved = {0};
    if (ph_save_exists(world, "tally")) PH_LOAD(world, "tally", tally, &saved);
    saved.runs++;
    PH_SAVE(world, "tally", tally, &saved);
    ph_log(world, "run %d", saved.runs);
}

static void tick(ph_world *world) {
    static const char *const buttons[] = {"jump", "fire", "marker", "forward"};
    for (size_t i = 0; i < PH_COUNT(buttons); i++) {
        if (ph_input(world, buttons[i]).pressed) trace(buttons[i], "pressed");
        if (ph_input(world, buttons[i]).released) trace(buttons[i], "released");
    }
    if (ph_input(world, "fire").pressed) trace_vec2("pointer", ph_input_pointer(world));
    if (ph_input(world, "wheel").held) trace_vec2("wheel", ph_input(world, "wheel").value);
    if (ph_input(world, "look").held) trace_vec2("look", ph_input(world, "look").value);
    if (ph_input(world, "capture").pressed) ph_input_capture_mouse(world, true);
    if (ph_input(world, "crash").pressed) raise(SIGSEGV);
    while (ph_input(world, "hang").pressed) pause();

    if (ph_input(world, "menu").pressed) ph_world_freeze(world, !ph_world_frozen(world));
    if (ph_world_frozen(world)) {
        ph_ui_menu(world, &(ph_menu){.color = {0, 1, 0},
                                     .controls = {{"Mark", .action = "marker"},
                                                  {"Music", .setting = "volumes.music"},
                                                  {"Jump", .rebind = "jump"}}});
    }

    if (is_due(world, "save_at")) increment_run_count(world);
    if (is_due(world, "warn_at")) ph_warn(world, "running low");
    if (is_due(world, "quit_at")) ph_quit(world);
    if (is_due(world, "fail_at") || ph_input(world, "fail").pressed)
        ph_fail(world, "it went wrong");
}

static void frame(ph_world *world, float seconds) {
    (void)seconds;
    const char *label = ph_input_get_label(world, "w");
    if (label[0] != 'W') trace("forward is", label);
}

PH_GAME(.state = &ph_type_probe, .start = start, .tick = tick, .frame = frame,
        .components = {{.type = &ph_type_guard}},
        .actions = {{.name = "jump", .binds = {"space"}},
                    {.name = "fire", .binds = {"mouse.left"}},
                    {.name = "marker", .binds = {"m"}},
                    {.name = "forward", .binds = {"w"}},
                    {.name = "capture", .binds = {"c"}},
                    {.name = "menu", .binds = {"escape"}},
                    {.name = "fail", .binds = {"f"}},
                    {.name = "crash", .binds = {"x"}},
                    {.name = "hang", .binds = {"h"}},
                    {.name = "wheel", .kind = PH_AXIS, .binds = {"mouse.wheel"}},
                    {.name = "look", .kind = PH_STICK, .binds = {"mouse.motion"}}});
