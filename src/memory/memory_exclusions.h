// The bytes of game memory that do not rewind, because they refer to something outside it.
#ifndef PH_MEMORY_EXCLUSIONS_H
#define PH_MEMORY_EXCLUSIONS_H

#include "memory/tracked_region.h"
#include "platform/loaded_binary.h"

// Excludes static bytes until their binary is unloaded. Any thread may call it.
void game_memory_exclude(uintptr_t address, size_t size);
// Excludes the PH_EXTERNAL variables, by their symbols.
void exclusions_add_annotated(const os_binary *binary);
void exclusions_remove_within(address_range binary);

// The caller frees these lists.

address_range_list exclusions_list_statics(void);
// Also lists each heap block that holds the argument or the handle of a running thread.
address_range_list exclusions_list_all(void);

// Observes the threads that `binary` creates. Returns whether it can create any.
bool exclusions_observe_threads(const os_binary *binary);
bool exclusions_has_running_thread(void);

#endif
