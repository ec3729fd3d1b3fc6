// Live edits: the user's changes to a running world. They apply between ticks, enter the journal,
// and replay bit for bit. The scene and its files are never touched.
#ifndef PLAYHEAD_EDIT_H
#define PLAYHEAD_EDIT_H

#include <playhead/session.h>

/// Targets and keys are those of ph_world_get, and values are as a file gives them. For an object:
///
///     key                        a table                         no value
///     ""                         creates it, as [[object]] does  deletes it and its descendants
///     "body", "trigger", ...     adds it, or sets its keys       removes it
///     "components.Type"          the same                        the same
///
/// "parent" takes a name, or no value for a root, and keeps the object's `at`, `rotate` and
/// `scale`.
typedef struct ph_edit {
    const char *target, *key;
    ph_value value;
} ph_edit;

/// Applies `edits` immediately, in order and atomically. In the past, this replaces the recorded
/// future, unless a range is looping.
PH_API ph_status ph_session_edit(ph_session *session, const ph_edit *edits, uint32_t count,
                                 ph_error *err);
/// Like ph_session_edit, but keeps the recorded input, which then plays through the changed world.
PH_API ph_status ph_session_amend(ph_session *session, const ph_edit *edits, uint32_t count,
                                  ph_error *err);

/// Returns the table that would create `object` in its current state, without its descendants.
PH_API ph_value ph_object_as_table(ph_world *world, ph_object object, ph_arena *arena);

#endif
