// Attach: a play whose host is a game that listens on a socket, in a process that the editor does
// not own.
#ifndef PH_GAME_ATTACHMENT_H
#define PH_GAME_ATTACHMENT_H

#include "workbench/rpc/command_dispatch.h"

// An `attach` command that is waiting for the game.
typedef struct attachment attachment;

// Call after each loop iteration.
void attach_update(ph_workbench *workbench);
// Cancels the waiting command, if any.
void attach_cancel(ph_workbench *workbench);
// Rejects `job` and returns false if a game is attached and the command needs a host's play.
bool attach_check_command(const ph_workbench *workbench, command_job *job);

#endif
