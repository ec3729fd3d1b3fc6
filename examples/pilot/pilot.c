// Plays a game along a route, through its "move", "jump" and "attack" actions, and records the
// play. It steers by the hero's actual position, so a route tolerates small changes to the
// engine. docs/examples.md lists the route commands.
#include <playhead/playhead.h>
#include <playhead/recording.h>
#include <playhead/session.h>

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TIMEOUT_TICKS = 900, TEXT_SIZE = 128 };

typedef struct pilot {
    ph_session *session;
    ph_error error;
    char command[TEXT_SIZE], verb[TEXT_SIZE];
    const char *argument;
    char hero[TEXT_SIZE]; // the object that `player` moves
    uint32_t player;
    uint32_t ticks; // spent on this command
    bool jumping;   // the button is held
    bool failed;
} pilot;

static ph_world *get_world(pilot *p) { return ph_session_world(p->session); }
static ph_object find_player(pilot *p) { return ph_object_find(get_world(p), p->hero); }
static ph_vec3 get_position(pilot *p) { return ph_object_position(get_world(p), find_player(p)); }
static ph_character_status get_status(pilot *p) {
    return ph_character_get_status(get_world(p), find_player(p));
}

static void check(pilot *p, bool succeeded) { p->failed |= !succeeded; }

static void set_action(pilot *p, const char *action, ph_value value) {
    check(p, !p->failed && ph_session_set_player_input(p->session, p->player, action, value,
                                                       &p->error) == PH_OK);
}

// Returns false once the command has failed, which ends the caller's loop.
static bool tick(pilot *p, ph_vec3 direction, bool jump) {
    const float steps = 32; // a stick's, which keep the recording small
    const float length = ph_max(ph_vec3_length(direction), 1);
    if (jump != p->jumping) set_action(p, "jump", ph_value_bool(jump));
    p->jumping = jump;
    ph_value stick[2];
    for (int axis = 0; axis < 2; axis++) {
        const ph_vec3 along = ph_camera_steer(get_world(p), (ph_vec2){axis == 0, axis == 1});
        stick[axis] =
            ph_value_float(truncf(ph_vec3_dot(direction, along) / length * steps) / steps);
    }
    if (++p->ticks > TIMEOUT_TICKS) check(p, !ph_error_set(&p->error, PH_CONFLICT, "it is stuck"));
    set_action(p, "move", ph_value_array(stick, 2));
    check(p, !p->failed && ph_session_step(p->session, 1, &p->error) == PH_OK);
    return !p->failed;
}

// Gets the horizontal offset from the player to "X", "X Z" or an object. Returns false if the
// object does not exist.
static bool get_goal_offset(pilot *p, const char *goal, ph_vec3 *offset) {
    char *rest = NULL;
    ph_vec3 to = {strtof(goal, &rest), 0, 0};
    to.z = strtof(rest, NULL);
    if (rest == goal) {
        const ph_object object = ph_object_try_find(get_world(p), goal);
        if (ph_object_is_none(object)) return false;
        to = ph_object_position(get_world(p), object);
    }
    *offset = ph_vec3_mul(ph_vec3_sub(to, get_position(p)), ph_v3(1, 0, 1));
    return true;
}

// Full speed from afar, and braking in time.
static ph_vec3 get_approach_input(pilot *p, ph_vec3 offset) {
    const ph_vec3 drift = ph_vec3_mul(get_status(p).velocity, ph_v3(0.1f, 0, 0.1f));
    return ph_vec3_scale(ph_vec3_sub(offset, drift), 2);
}

static void go(pilot *p) {
    ph_vec3 offset;
    while (get_goal_offset(p, p->argument, &offset) && ph_vec3_length(offset) > 0.3f &&
           tick(p, get_approach_input(p, offset), false)) {
    }
}

// Steers through the air until it lands. `presses` is 0 to fall, 1 to jump and 2 to jump twice.
static void fly(pilot *p, int presses) {
    bool held = presses == 0 && p->jumping;
    ph_vec3 offset = {0};
    do {
        if (!get_goal_offset(p, p->argument, &offset)) offset = (ph_vec3){0};
        const bool again = presses > 0 && (p->ticks == 0 || get_status(p).velocity.y < 0);
        held = again ? !held : held;
        presses -= again && held;
    } while (tick(p, get_approach_input(p, offset), held) && !get_status(p).grounded);
    tick(p, get_approach_input(p, offset), false);
}

static void fall(pilot *p) { fly(p, 0); }
static void jump(pilot *p) { fly(p, 1); }
static void leap(pilot *p) { fly(p, 2); }

// Jumps on an object until it is gone.
static void stomp(pilot *p) {
    ph_vec3 offset;
    while (get_goal_offset(p, p->argument, &offset)) {
        const ph_character_status now = get_status(p);
        const bool held =
            now.grounded ? ph_vec3_length(offset) < 3.5f && p->ticks % 2 : now.velocity.y > 0;
        if (!tick(p, get_approach_input(p, offset), held)) return;
    }
    fall(p);
}

// Wall jumps, starting to the right, until it is that high and heading right again.
static void climb(pilot *p) {
    ph_vec3 offset = {1, 0, 0};
    bool held = false;
    while ((get_position(p).y < strtof(p->argument, NULL) || offset.x < 0) &&
           tick(p, offset, held)) {
        const ph_character_status now = get_status(p);
        if (now.wall_jumped) offset.x = -offset.x;
        if (now.grounded || (now.on_wall && now.velocity.y < 2)) held = !held;
    }
}

// "near 3 raft" stands until the raft is within 3 m, and "far 3 raft" until it is not.
static void await(pilot *p) {
    char *name = NULL;
    const float distance = strtof(p->argument, &name);
    const ph_object object = ph_object_try_find(get_world(p), name + (*name == ' '));
    while ((ph_vec3_distance(ph_object_position(get_world(p), object), get_position(p)) <
            distance) != (p->verb[0] == 'n') &&
           tick(p, (ph_vec3){0}, false)) {
    }
}

// "wait 60" stands for that many ticks, and "wait 60 door" spends them heading for the door.
static void wait(pilot *p) {
    char *goal = NULL;
    const unsigned long ticks = strtoul(p->argument, &goal, 10);
    ph_vec3 offset;
    while (p->ticks < ticks &&
           tick(p, get_goal_offset(p, goal + (*goal == ' '), &offset) ? offset : (ph_vec3){0},
                false)) {
    }
}

static void press(pilot *p) {
    for (int down = 1; down >= 0 && !p->failed; down--) {
        set_action(p, p->argument, ph_value_bool(down));
        tick(p, (ph_vec3){0}, false);
    }
}

// "choose 2 use" holds the axis "use" at 2 for a tick, as the button of a list does.
static void choose(pilot *p) {
    char *action = NULL;
    const float value = strtof(p->argument, &action);
    for (int down = 1; down >= 0 && !p->failed; down--) {
        set_action(p, action + (*action == ' '), ph_value_float(value * (float)down));
        tick(p, (ph_vec3){0}, false);
    }
}

// Gets the offset to the nearest object with `tag`. Returns false if none is within `distance`.
static bool get_nearest_offset(pilot *p, const char *tag, float distance, ph_vec3 *offset) {
    bool found = false;
    PH_FOR_EACH_TAGGED (get_world(p), tag, object) {
        const ph_vec3 to = ph_vec3_sub(ph_object_position(get_world(p), object), get_position(p));
        if (ph_vec3_length(to) >= distance) continue;
        distance = ph_vec3_length(to);
        *offset = to;
        found = true;
    }
    return found;
}

// "fight 8 enemy" attacks the objects with that tag until none is within 8 m.
static void fight(pilot *p) {
    char *tag = NULL;
    const float distance = strtof(p->argument, &tag);
    ph_vec3 offset = {0};
    while (get_nearest_offset(p, tag + (*tag == ' '), distance, &offset)) {
        set_action(p, "attack", ph_value_bool(ph_vec3_length(offset) < 3));
        if (!tick(p, offset, false)) return;
    }
    set_action(p, "attack", ph_value_bool(false));
}

// "player 1 ranger" stops the current player, and gives the later commands to player 1's hero.
static void select_player(pilot *p) {
    tick(p, (ph_vec3){0}, false);
    char *name = NULL;
    p->player = (uint32_t)strtoul(p->argument, &name, 10);
    snprintf(p->hero, sizeof p->hero, "%s", name + (*name == ' '));
}

static void run_command(pilot *p) {
    static const struct {
        const char *verb;
        void (*run)(pilot *p);
    } commands[] = {{"go", go},
                    {"fall", fall},
                    {"jump", jump},
                    {"leap", leap},
                    {"stomp", stomp},
                    {"climb", climb},
                    {"near", await},
                    {"far", await},
                    {"wait", wait},
                    {"press", press},
                    {"choose", choose},
                    {"fight", fight},
                    {"player", select_player}};
    int start = 0;
    p->command[strcspn(p->command, "#\n")] = '\0';
    if (sscanf(p->command, "%127s %n", p->verb, &start) != 1) return;
    p->argument = p->command + start;
    p->ticks = 0;
    size_t i = 0;
    while (i < PH_COUNT(commands) && strcmp(commands[i].verb, p->verb) != 0) i++;
    if (i == PH_COUNT(commands))
        check(p, !ph_error_set(&p->error, PH_UNKNOWN_NAME, "there is no such order"));
    if (!p->failed) commands[i].run(p);
    const ph_object hero = ph_object_try_find(get_world(p), p->hero); // none until it joins
    const ph_vec3 at = ph_object_is_none(hero) ? (ph_vec3){0} : get_position(p);
    printf("%6u  %-28s to %.1f, %.1f, %.1f\n", (unsigned)ph_world_tick(get_world(p)), p->command,
           (double)at.x, (double)at.y, (double)at.z);
}

static void print_entry(void *context, const ph_log_entry *entry) {
    pilot *p = context;
    puts(entry->message);
    if (entry->severity != PH_INFO)
        check(p, !ph_error_set(&p->error, PH_CONFLICT, "the game complained"));
}

int main(int argc, char **argv) {
    if (argc != 5) {
        fputs("usage: pilot MODULE PROJECT ROUTE RECORDING\n", stderr);
        return 2;
    }
    void *module = dlopen(argv[1], RTLD_NOW);
    const ph_game *game = module ? dlsym(module, "ph_game_descriptor") : NULL;
    ph_problems problems = {0};
    ph_scene *scene = ph_scene_load(argv[2], &problems);
    FILE *route = game && scene ? fopen(argv[3], "r") : NULL;
    if (!route) {
        fprintf(stderr, "error: could not open %s\n", argv[!game ? 1 : !scene ? 2 : 3]);
        return 1;
    }

    pilot p = {.hero = "hero"};
    p.session = ph_session_create(&(ph_session_desc){.scene = scene,
                                                     .no_history = true,
                                                     .hooks = {.context = &p, .log = print_entry}},
                                  &p.error);
    check(&p, p.session && ph_session_play(p.session, &(ph_play_desc){.game = game, .paused = true},
                                           &p.error) == PH_OK);
    while (!p.failed && fgets(p.command, sizeof p.command, route)) run_command(&p);
    if (!p.failed) {
        ph_recording *recording = ph_recording_create(scene, 0);
        recording->journal = ph_session_copy_journal(p.session);
        check(&p, ph_recording_write(recording, argv[4], &p.error) == PH_OK);
        ph_recording_destroy(recording);
    }
    if (p.failed) fprintf(stderr, "error: %s: %s\n", p.command, p.error.message);
    ph_session_destroy(p.session);
    ph_scene_release(scene);
    ph_problems_free(&problems);
    fclose(route);
    return p.failed;
}
