// Replacements for the C library's functions that change a file. While the game repeats a tick they
// succeed without effect, and a file that it opens stays usable for the ticks that follow.
#ifndef PH_REPEATED_WRITES_H
#define PH_REPEATED_WRITES_H

#include "platform/loaded_binary.h"

// These are called on any thread.
typedef struct os_write_filter {
    bool (*is_repeating)(void);
    // Before a discarded call opens `path` for writing, renames, replaces or removes it.
    void (*on_discarded)(const char *path);
} os_write_filter;

// Wraps the functions that os_intercept_files installs, so call it after each such call. A process
// has one filter, which must stay valid.
void os_filter_writes(const os_binary *binary, const os_write_filter *filter);

#endif
