// The open files of one scene, and the scene loaded from them. Every change is a byte splice, so
// undo restores the exact text.
#ifndef PH_DOCUMENT_H
#define PH_DOCUMENT_H

#include <playhead/edit.h>
#include <playhead/editing.h>

typedef struct document document;

// Like ph_scene_load. It recovers the unsaved changes of a killed editor, with a warning.
// `importer` is as in ph_scene_desc, and must outlive the document. The assets whose files equal
// those of `asset_source`, which may be NULL, are not decoded again.
document *document_open(const char *path, const ph_importer *importer, const ph_scene *asset_source,
                        ph_problems *problems);
// Unsaved changes are dropped. Accepts NULL.
void document_close(document *doc);

// Returns the last scene that loaded. Every change produces a new one.
ph_scene *document_get_scene(const document *doc);
// Returns the errors of the files on disk, or else the warnings of the last load and the errors of
// the open levels.
const ph_problems *document_get_problems(const document *doc);

// Returns another scene of the project, loaded from the open files, or the document's own for a
// NULL `file`. Its files become open. It is valid until the document changes. If it has errors, the
// result is NULL when `problems` is given, and otherwise its last valid version, if any.
ph_scene *document_get_level(document *doc, const char *file, ph_problems *problems);
// Loads the level of `played` for document_get_level, without decoding the assets that it has.
void document_open_level(document *doc, const ph_scene *played);
// Whether `file` is NULL or the document's own scene file.
bool document_is_open_scene(const document *doc, const char *file);

// Returns PH_OK if there is no error.
ph_status get_first_error(const ph_problems *problems, ph_error *err);

uint32_t document_count_files(const document *doc);
// Iterates over the open files' current text. `cursor` starts at 0. `text` may be NULL.
bool document_next_text(const document *doc, uint32_t *cursor, const char **path, ph_bytes *text);

static inline bool is_creation(const ph_edit *edit) {
    return !edit->key[0] && edit->value.kind != PH_VALUE_NONE;
}
static inline bool is_deletion(const ph_edit *edit) {
    return !edit->key[0] && edit->value.kind == PH_VALUE_NONE;
}

typedef struct edit_options {
    bool merge;           // merges into the last undo step, if that was also an edit
    const ph_game *types; // to check components against; may be NULL
    // References are as a world has them: never local to a prefab, and maybe to a generated mesh.
    bool is_from_play;
    // If non-NULL, an edit that no file can store is reported here and skipped.
    ph_problems *skipped;
    bool *is_skipped;  // with `skipped`, one for each edit
    const char *level; // the scene that has the targets, as in document_get_level
    bool is_dry_run;   // only validates
} edit_options;

// Applies `edits` atomically, as one undo step. They are as in <playhead/edit.h>; in addition, the
// key "" creates or deletes any named target, including "mesh:NAME", and a null value removes a
// key.
ph_status document_edit(document *doc, const ph_edit *edits, uint32_t count, edit_options options,
                        ph_error *err);
// Returns a target's table as written in its file, or NULL for a target inside a prefab.
const ph_value *document_get_table(document *doc, const char *target, ph_arena *arena);
// Returns the `prefab` and `set` keys that would instantiate this object again, or null if it is
// not a prefab instance.
ph_value document_get_instance(document *doc, const char *name, ph_arena *arena);
// Returns the value that a file specifies for `key` of `target`, or NULL.
const ph_value *document_get_written(document *doc, const char *target, const char *key,
                                     ph_arena *arena);

// A component inside a prefab instance names the objects of that prefab by their local names.
// Returns the full name that `name` has in `scope`, which is "" or like "hut/"; it ends in `name`.
const char *qualify_object_name(const ph_scene *scene, const char *scope, const char *name,
                                ph_arena *arena);
// Returns the value of `edit` with a full name in each reference.
ph_value qualify_references(const ph_scene *scene, const ph_game *types, ph_edit edit,
                            ph_arena *arena);

bool document_can_undo(const document *doc);
bool document_can_redo(const document *doc);
// These succeed when there is nothing to undo or redo.
ph_status document_undo(document *doc, ph_error *err);
ph_status document_redo(document *doc, ph_error *err);

// Saving and external changes

// Iterates over the files that are unsaved or in conflict. `cursor` starts at 0.
bool document_next_file(const document *doc, uint32_t *cursor, ph_file_state *state);
// Writes all files or none. Without `overwrite`, fails if one has changed on disk.
ph_status document_save(document *doc, bool overwrite, ph_error *err);
// Reloads every file from disk, as an undo step.
ph_status document_revert(document *doc, ph_error *err);

// Records a change on disk. `path` is relative to the root, ends in a slash for a directory, or is
// "" for anything. Returns true if a refresh is needed.
bool document_mark_changed(document *doc, const char *path);
// Reloads the changed files, as an undo step. A file with unsaved changes is marked as in conflict,
// and nothing is applied if the result does not load. With `isolates_errors`, only the files that
// break the scene or a prefab keep their last valid text. Returns true if the scene or the problems
// may have changed.
bool document_refresh(document *doc, bool isolates_errors);
// Whether the text of the open file `path` is not what the disk has.
bool document_differs_from_disk(const document *doc, const char *path);

// Returns true once after a write to the unsaved-work log has failed.
bool document_pop_warning(document *doc, ph_error *warning);

#endif
