// The edits of a batch that the text has and the scene lacks. An edit that does not depend on them
// needs no reload first, so that a batch which changes many objects loads the scene once.
#ifndef PH_DEFERRED_CHANGES_H
#define PH_DEFERRED_CHANGES_H

#include "base/text_map.h"

#include <playhead/edit.h>

// Initialize with {0}, and free `arena`.
typedef struct deferred_changes {
    text_map tables; // "target\ntable", for each table of an object that was set or removed
    bool has_others; // changes that any edit may depend on
    ph_arena arena;
} deferred_changes;

// False for a new name or id, which also changes the references to it.
bool changes_one_object(const ph_edit *edit);

void deferred_changes_add(deferred_changes *deferred, const ph_edit *edit);
void deferred_changes_clear(deferred_changes *deferred);
// Whether `edit` must be applied to a scene that has `deferred`.
bool deferred_changes_affect(deferred_changes *deferred, const ph_edit *edit);

#endif
