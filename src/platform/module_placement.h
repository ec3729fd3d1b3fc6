// Loads a game's module and its libraries at addresses that repeat in every process, so that the
// pointers in the game's memory stay valid after a recovery.
#ifndef PH_MODULE_PLACEMENT_H
#define PH_MODULE_PLACEMENT_H

#include "platform/game_module.h"

// As os_module_load. The module's address follows from `generation`, and a library's from its name.
// Where that is not possible, and for a module with no variables or libraries to point into it,
// they load at other addresses.
ph_status os_module_load_placed(const char *path, uint32_t generation, os_module *module,
                                ph_error *err);

// In a forked process, takes the page faults of the dynamic linker's walk over the core's
// dependencies, which loading a module repeats. It loads nothing.
void os_prefault_dynamic_linker(void);

// Whether the symbols of the binary at `path` include a writable variable of its own.
bool os_has_writable_variables(const char *path);

// Loads a second instance of a library, at an address that repeats. For one library a process.
os_library *os_library_load_placed_copy(const char *path, ph_error *err);
// Returns an address inside the library.
uintptr_t os_library_get_address(const os_library *library);

#endif
