// The selected targets, stored by name so that a selection survives Play, Stop and file reloads.
#ifndef PH_SELECTION_H
#define PH_SELECTION_H

#include "base/allocation.h"
#include "base/text_map.h"
#include "workbench/rpc/command_dispatch.h"

// Initialize with {0}.
typedef struct selection {
    ARRAY(const char *) targets; // in selection order
    text_map indices;            // in `targets`
    ph_arena arena;
    uint64_t serial; // incremented on each change
} selection;

// Returns an array value that borrows the strings.
ph_value selection_to_value(const selection *s, ph_arena *arena);
// `mode_name` must be an option of select_mode.
void selection_change(selection *s, const char *mode_name, ph_value specified, ph_arena *arena);
// Call when an object is renamed.
void selection_rename(selection *s, const char *target, const char *new_target);
void selection_free(selection *s);

#endif
