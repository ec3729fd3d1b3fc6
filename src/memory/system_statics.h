// The statics that describe the heap blocks of a game's systems. They do not rewind, and they start
// anew in other code, since a system's `detach` may free a block without clearing its pointer.
#ifndef PH_SYSTEM_STATICS_H
#define PH_SYSTEM_STATICS_H

#include "memory/tracked_region.h"

// Excludes `size` bytes, at most 8, which held `original` before a system first changed them.
void system_statics_add(uintptr_t address, size_t size, const uint8_t *original);
// Restores the original values of those in `binary`.
void system_statics_reset(address_range binary);
void system_statics_remove_within(address_range binary);

#endif
