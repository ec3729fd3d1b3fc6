// The spawns and destroys that wait for the next tick. The editor treats them as done.
#ifndef PH_QUEUED_EDITS_H
#define PH_QUEUED_EDITS_H

#include "base/text_map.h"
#include "requests/request_dispatch.h"

// Maps the name of each object that the next tick will spawn or destroy to its last journal entry.
text_map list_queued_names(session_request *r);

// Whether the next tick will destroy either body of `joint`, an edit of ph_world_find_joints.
bool joins_queued_object(ph_world *world, const text_map *queued_names, const ph_edit *joint);

// Cancels what is queued for each object that `edits` creates or deletes, and deletes an object
// that they create. Reversing a queued destroy then restores all that reversing a deletion does.
// Sets `is_applied` for the deletion of an object that was yet to be spawned, and appends its
// creation to `reversed_undo` unless that is NULL.
void cancel_queued_edits(session_request *r, edit_span edits, bool *is_applied,
                         edit_list *reversed_undo);

#endif
