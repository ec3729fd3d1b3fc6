// Runs an example, in this process or as an executable.
#ifndef PH_EXAMPLE_FIXTURE_H
#define PH_EXAMPLE_FIXTURE_H

#include "support/json_helpers.h"
#include "support/test.h"

#include <playhead/session.h>

typedef struct example_run {
    ph_session *session;
    ph_world *world;
    char log[4096], problem_log[4096];
} example_run;

// Starts paused, and keeps no history, like a shipped game. `game` may be NULL.
example_run *example_start(const char *path, const ph_game *game);
// Fails the test if the game logged a warning or an error.
void example_step(example_run *self, uint32_t ticks);
// Presses `action` for one tick, then releases it for one.
void example_tap_action(example_run *self, const char *action);
// Moves an object, as a live edit.
void example_set_position(example_run *self, const char *target, ph_vec3 at);
void example_stop(example_run *self);

typedef struct command_result {
    int status;
    const char *output, *errors;
} command_result;

// Runs a shell command in the test directory, with $SOURCE and $BUILD set to the project's
// directories.
command_result run_command(const char *command);
// Like run_command, but requires exit status 0. Returns the standard output.
const char *require_command_output(const char *command);

#endif
