// What an editor needs, besides ph_world_find_references, to compute the undo of live edits.
#ifndef PLAYHEAD_EDIT_UNDO_H
#define PLAYHEAD_EDIT_UNDO_H

#include <playhead/edit.h>

/// Returns the error that ph_session_edit would give for the batch, and changes nothing.
PH_API ph_status ph_session_check_edits(ph_session *session, const ph_edit *edits, uint32_t count,
                                        ph_error *err);

/// Cancels the spawns and destroys of the object `name` that wait for the next tick.
PH_API ph_status ph_session_cancel_queued(ph_session *session, const char *name, ph_error *err);

#define PH_JOINT_TARGET_PREFIX "joint:"

/// Returns one edit for each joint of `objects`, in `arena`. Once the joint has ended with a body,
/// the edit creates it again, under the same handle; until then it does nothing. Its value has the
/// handle's `id`, and the names of the bodies `a` and `b`.
PH_API const ph_edit *ph_world_find_joints(ph_world *world, const ph_object *objects,
                                           uint32_t object_count, ph_arena *arena,
                                           uint32_t *edit_count);

#endif
