// The editor's window: a thin view of a workbench.
#ifndef PH_EDITOR_LOOP_H
#define PH_EDITOR_LOOP_H

#include <playhead/player.h>

typedef struct editor_desc {
    const char *path;   // a project directory or a scene file
    const char *socket; // an additional command socket, or NULL
} editor_desc;

// Opens the window and returns when it is closed. If the scene does not load, the window lists its
// problems, and the run fails unless they are fixed. Without a display, prints an error and fails.
ph_exit_status editor_run(const editor_desc *desc);

#endif
