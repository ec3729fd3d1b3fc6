// Validates and loads a game's shared library.
#ifndef PH_GAME_MODULE_H
#define PH_GAME_MODULE_H

#include "platform/shared_library.h"

#include <playhead/game.h>

// Checks, without running it, that `image` is a complete game module for this machine and version.
ph_status os_module_check(ph_bytes image, ph_error *err);

typedef struct os_module {
    os_library *library;
    const ph_game *game;
} os_module;

// `path` must be a checked copy that nothing will write, never the linker's own file. A library
// that it needs is taken from the same directory, if it is there.
ph_status os_module_load(const char *path, os_module *module, ph_error *err);
void os_module_unload(os_module *module);

#endif
