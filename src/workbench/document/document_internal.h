// Internal to the document.
#ifndef PH_DOCUMENT_INTERNAL_H
#define PH_DOCUMENT_INTERNAL_H

#include "base/text_map.h"
#include "workbench/document/crash_log.h"
#include "workbench/document/document.h"
#include "workbench/document/file_writes.h"
#include "workbench/document/name_history.h"
#include "workbench/document/open_file.h"

typedef struct splice {
    open_file *file;
    size_t offset;
    ph_buffer removed, inserted;
    int32_t line_delta;
    uint32_t first_moved_line; // before the splice; 0 if `line_delta` is
} splice;

typedef struct undo_step {
    ARRAY(splice) splices;
    name_swap_list name_swaps;
    file_version_list file_versions; // of the files that it wrote to disk; it then has no splices
    ph_scene *scene;    // the scene after undoing or redoing it; NULL if that must be reloaded
    size_t scene_bytes; // that `scene` does not share with the step's other scene
    bool loaded;        // it needed a full load, so its two scenes have their own assets
} undo_step;

typedef ARRAY(open_file *) file_list;

typedef struct open_level {
    char *file;
    ph_scene *scene;        // its last valid version, or NULL
    ph_scene *checked_with; // the document's scene when `is_current` was last updated
    uint64_t revision;      // the sum of its files' revisions when it was loaded
    bool is_current;
    bool assets_changed; // since `scene` was loaded
} open_level;

// A cache for document_find, of the first `file_count` files.
typedef struct file_index {
    text_map map;
    uint32_t file_count;
    ph_arena arena;
} file_index;

struct document {
    char *root, *path;           // absolute; `path` is the scene's file
    const ph_importer *importer; // may be NULL
    file_list files;
    file_index *index; // call document_clear_index after any change to `files` but an append
    ph_scene *scene;
    ARRAY(open_level) levels;
    const char *edited_level; // during a step in a level, which `scene` then is
    char *shown_prefab; // the file that `scene` is loaded from, or NULL; see prefab_operations.h
    ph_problems problems;
    bool is_broken;      // the files on disk did not load
    bool assets_changed; // since the last load
    bool needs_load;     // a file was created or deleted

    ARRAY(undo_step) steps;
    uint32_t undo_count; // the steps from here on can be redone
    bool may_merge;
    undo_step open_step; // the step in progress; its `scene` is restored on cancel
    name_history names;
    crash_log unsaved_log;
    ph_buffer unlogged;  // the records for document_write_log
    bool needs_full_log; // set it after reloading a file's `saved`
};

// document.c

// Returns NULL if not found.
open_file *file_list_find(const file_list *files, const char *path);
open_file *document_find(const document *doc, const char *path);
void document_clear_index(document *doc);
// For a file that is not open, and may not be on disk yet.
void document_add_new_file(document *doc, open_file *file);
// Opens a scene file of the project that the scene does not use. NULL if it can't be read.
open_file *document_open_other_scene(document *doc, const char *path);
// Whether loading the scene read or searched for `path`.
bool document_uses(const document *doc, const char *path);
// Returns an absolute path.
const char *document_get_path(const document *doc, const char *path, ph_arena *arena);
// Loads a scene from the open files: the document's own for a NULL `file`.
ph_scene *document_load_file(document *doc, const char *file, const ph_scene *previous,
                             bool same_assets, ph_problems *problems);
// Loads the scene from the open files. On failure the previous scene stays.
bool document_load(document *doc, bool same_assets, ph_problems *problems);
// Like document_load, but returns the first error.
ph_status document_reload(document *doc, ph_error *err);
// Takes ownership of a reference to `scene`.
void document_set_scene(document *doc, ph_scene *scene);

// created_files.c

// Returns `path`, which may be absolute, relative to the root. NULL unless it is a prefab's path
// inside the project.
const char *document_resolve_prefab_path(const document *doc, const char *path, ph_arena *arena,
                                         ph_error *err);
// Opens a TOML file, which is empty if it is not on disk. NULL if it can't be read.
open_file *document_create_file(document *doc, const char *path, ph_error *err);
// The same for a `path` from a crash log. NULL unless it is a prefab's.
open_file *document_recover_prefab_file(document *doc, const char *path);
// Call it after saving `file`. It removes a file whose creation has been undone.
void document_remove_if_uncreated(document *doc, open_file *file, const char *absolute_path);

// open_levels.c

// Like step_begin. Until step_leave_level, `doc->scene` is that level, which may be NULL.
ph_status step_begin_in_level(document *doc, const char *file, ph_error *err);
// Fails if the step has broken the document's own scene, or the one behind a shown prefab.
ph_status step_leave_level(document *doc, ph_error *err);
// Call it when a file was created or deleted.
void levels_invalidate(document *doc);
void levels_report_errors(document *doc, ph_problems *problems);
void levels_free(document *doc);

// undo_stack.c. Splices go between a begin and either a commit or a cancel.

void step_begin(document *doc);
void document_splice(document *doc, open_file *file, span removed, ph_bytes inserted);
// Replaces the file's text with one splice of the differing bytes.
void document_replace(document *doc, open_file *file, ph_bytes bytes);
typedef struct step_position {
    uint32_t splice_count, swap_count;
} step_position;
static inline step_position step_get_position(const document *doc) {
    return (step_position){doc->open_step.splices.count, doc->open_step.name_swaps.count};
}
// Reverts what the open step has done since `position`.
void step_rewind(document *doc, step_position position);
void step_cancel(document *doc);
void step_commit(document *doc, bool merge);
// Call when the scenes cached in the undo steps are out of date.
void undo_stack_drop_scenes(document *doc);
void undo_stack_free(document *doc);

// Returns the span of `old` that differs from `updated`, and its replacement in `inserted`.
span changed_span(ph_bytes old, ph_bytes updated, ph_bytes *inserted);

// height_edits.c

// The two hooks of a ph_scene_desc.
ph_bytes heights_get_open(void *context, const char *path);
void heights_add_open(void *context, const char *path, ph_bytes bytes);
// Opens an empty heights file that is not on disk. Returns NULL unless `path` is NAME.heights in
// the root.
open_file *heights_create_file(document *doc, const char *path);
// Returns a path for a new heights file if the terrain has none; else NULL.
const char *heights_choose_path(document *doc, const char *target, ph_arena *arena);
// Sets a patch, in the scene and in the terrain's file.
ph_status heights_write(document *doc, const ph_edit *edit, ph_arena *arena, ph_error *err);

// unsaved_log.c

// Queues the records of a step that was just applied or, with `backwards`, undone.
void unsaved_log_add_step(document *doc, const undo_step *step, bool backwards);
void unsaved_log_add_save(document *doc);
void unsaved_log_recover(document *doc, ph_problems *problems);

#endif
