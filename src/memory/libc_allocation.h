// Replacements for the C library's functions that return or take heap blocks.
#ifndef PH_LIBC_ALLOCATION_H
#define PH_LIBC_ALLOCATION_H

#include "platform/loaded_binary.h"

// For the game's binaries: they allocate in the game's heap.
extern const os_import game_allocation_imports[];
// For other libraries: they accept a block of the game's heap, and allocate as before.
extern const os_import foreign_allocation_imports[];

#endif
