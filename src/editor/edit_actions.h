// The commands that change the scene: its document while editing, and the running world during
// play.
#ifndef PH_EDIT_ACTIONS_H
#define PH_EDIT_ACTIONS_H

#include "editor/editor_state.h"

#include <playhead/editing.h>

// Sends one undo step. With `merges` it extends the previous step, as during a drag.
void edits_send(editor *e, const ph_edit *edits, uint32_t count, bool merges);
void edits_set_all(editor *e, ph_value targets, const char *key, ph_value value);
void edits_delete_targets(editor *e, ph_value targets);
void edits_rename(editor *e, const char *target, const char *name);
// Adds an "object", built-in mesh, "prefab", "model", "light", "material" or "terrain" at the
// viewport's `drop_position`.
void edits_add(editor *e, const char *kind);
// Adds a "prefab", "model" or "sound" from the project's file `path`. An object lands at the
// viewport's `drop_position`.
void edits_add_file(editor *e, const char *kind, const char *path);
// An editor_callback for a command that returns new `targets`.
void edits_select_created(editor *e, const ph_value *result);

// These act on the selection.

void edits_rename_primary(editor *e);
// Whether the primary target is a material or a sound that is not in project.toml.
bool edits_can_share(const editor *e);
void edits_share(editor *e);
void edits_duplicate(editor *e);
void edits_delete(editor *e);
// A NULL `parent` makes them roots.
void edits_reparent(editor *e, const char *parent);
void edits_unparent(editor *e);
void edits_drop_to_floor(editor *e);
void edits_keep_poses(editor *e);

// scene_actions.c. Each first asks for confirmation if it would lose work.

void scenes_create(editor *e);
void scenes_open(editor *e);
// `file` is relative to the project root.
void scenes_open_file(editor *e, const char *file);
void scenes_save_as(editor *e);
void scenes_duplicate(editor *e);
void scenes_quit(editor *e);
bool scenes_is_start_scene(const editor *e);

#endif
