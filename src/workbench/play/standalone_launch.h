// Launch: builds and runs the game's standalone executable on the saved files.
#ifndef PH_STANDALONE_LAUNCH_H
#define PH_STANDALONE_LAUNCH_H

#include "workbench/build/game_build.h"
#include "workbench/rpc/command_dispatch.h"

// Initialize with {0}.
typedef struct launch_state {
    build *build;
    command_job *job; // the job waiting for the build, or NULL
    os_process *process;
    char *socket_directory; // private to the running game, or NULL
} launch_state;

void launch_update(ph_workbench *workbench);
// Returns the path at which the running game listens, or "".
const char *launch_get_socket(const ph_workbench *workbench, ph_arena *arena);
// Cancels the build, if any.
void launch_cancel(ph_workbench *workbench);
// Also terminates the game.
void launch_close(ph_workbench *workbench);

#endif
