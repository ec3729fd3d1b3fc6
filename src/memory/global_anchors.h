// A member path such as "list.next.weight" reaches another node once the list changes. An anchor
// records where an edit's path led, so that its undo goes to the same value.
#ifndef PH_GLOBAL_ANCHORS_H
#define PH_GLOBAL_ANCHORS_H

#include <playhead/edit.h>

// Returns the anchor of `edit`, or null if its path always reaches the same value.
ph_value create_global_anchor(const ph_edit *edit, ph_arena *arena);
// If one of the array `anchors` is for `edit`, gives `edit` the path that reaches that value now.
// Returns false if none does.
bool follow_global_anchor(const ph_value *anchors, ph_edit *edit, ph_arena *arena);

#endif
