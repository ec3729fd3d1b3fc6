// How a document's steps move names between objects, so that other modules can follow an object
// through a rename, the reuse of its name, undo and revert.
//
// Every change is a swap of two targets, which is its own inverse. Before an object takes a name,
// that name is swapped with a *tombstone*, a unique target that no object has. So whatever still
// refers to a deleted object of that name moves to the tombstone, and an undo moves it back.
#ifndef PH_NAME_HISTORY_H
#define PH_NAME_HISTORY_H

#include "base/allocation.h"
#include "base/strings.h"
#include "workbench/document/document.h"

#define TOMBSTONE_PREFIX "deleted:"

typedef struct name_swap {
    const char *first; // a level target, if the swap is in another level
    const char *second;
} name_swap;

typedef ARRAY(name_swap) name_swap_list;

typedef struct name_history {
    name_swap_list unsaved; // from the saved files to the open ones
    name_swap_list unread;
    uint64_t last_tombstone;
    ph_arena arena; // for the strings of every swap
} name_history;

static inline bool is_tombstone(const char *target) {
    return text_starts_with(target, TOMBSTONE_PREFIX);
}

// The swaps since the last call, in order. The caller frees the list; its strings are the
// document's.
name_swap_list document_pop_name_swaps(document *doc);

// For src/document.

// These add swaps to the open step: one for a creation, and two for a rename. Call the second
// before the scene has the new name.
void names_record_creation(document *doc, const char *target);
void names_record_rename(document *doc, const ph_edit *edit);
// Adds the swaps that lead back to the saved files.
void names_record_revert(document *doc);
void names_append_swaps(name_swap_list *list, const name_swap_list *swaps, bool backwards);
// Call it when a step with these swaps is made, redone or, `backwards`, undone.
void names_apply_swaps(name_history *names, const name_swap_list *swaps, bool backwards);
void names_free(name_history *names);

#endif
