// Decides which of a game's shared libraries are game memory.
#ifndef PH_LIBRARY_SELECTION_H
#define PH_LIBRARY_SELECTION_H

#include "platform/loaded_binary.h"

#include <playhead/game.h>
#include <playhead/scene.h>

typedef struct selected_library {
    const os_binary *binary;
    const char *name; // its original soname
} selected_library;

typedef ARRAY(selected_library) selected_library_list;

typedef struct library_selection {
    selected_library_list tracked; // the game's own binary is first
    selected_library_list foreign; // the others to which it may pass a heap block
    os_binary_list binaries;
    ph_arena arena;
} library_selection;

// Tracks each library that the binary at `game_address` needs, unless Playhead or an external
// library needs it too. Warns of a name in the project's `external_libraries` that matches none.
library_selection libraries_select(uintptr_t game_address, const ph_project *project,
                                   ph_problems *problems);
// Whether `game` links an external library, or imports a function such as `signal` or `atexit`.
bool libraries_may_export_callbacks(const library_selection *selection, const ph_game *game);
void library_selection_free(library_selection *selection);

#endif
