// Creating, opening, applying, reverting and unpacking prefabs in a document.
#ifndef PH_PREFAB_OPERATIONS_H
#define PH_PREFAB_OPERATIONS_H

#include "base/allocation.h"
#include "base/text_multimap.h"
#include "workbench/document/document.h"

// A target that has moved into a new prefab, and what that added to its position.
typedef struct position_change {
    const char *target; // its new one
    ph_vec3 offset;
} position_change;

typedef struct prefab_request {
    ph_value targets; // an array of strings
    const char *key;  // limits an apply or a revert to one key; "" for all
    const char *path; // of a new prefab: absolute, or relative to the project root
    bool overwrite;   // `path` may exist
    ph_arena *arena;
    const ph_edit *edits; // are applied first, in the same undo step
    uint32_t edit_count;
    edit_options options; // for them; its `types` and `level` also for the operation
    bool needs_offsets; // a creation fails unless `position_changes` describes all its conversions

    // The results of a creation.
    const char *created;                     // the instance's target, in `arena`
    ARRAY(position_change) position_changes; // the caller frees it
} prefab_request;

struct batch;
typedef ph_status prefab_operation(struct batch *b, prefab_request *request);
prefab_operation prefab_create, prefab_apply, prefab_revert, prefab_unpack;

// Runs `operation` atomically, as one undo step.
ph_status document_run_prefab_operation(document *doc, prefab_operation *operation,
                                        prefab_request *request, ph_error *err);

// Overrides

// One value in the `set` table of an outermost instance.
typedef struct instance_override {
    ph_edit edit;              // of the member
    const char *prefab_target; // the member's counterpart in that instance's prefab
    const char *label;         // the member as the file's key spells it: a name or an id
} instance_override;

typedef struct override_list {
    instance_override *items;
    uint32_t count;
} override_list;

// Returns the name of the outermost prefab instance that is or contains `target`, or NULL.
const char *find_outermost_instance(const ph_scene *scene, const char *target, ph_arena *arena,
                                    ph_error *err);

// Whether a request for `target` and `key` includes the override `edit`. With the key "" that is
// every override in the target. An instance also takes the keys of its `set` table.
bool is_override_selected(const ph_edit *edit, const char *target, const char *key,
                          ph_arena *arena);

// The overrides of the instances that have been read, for one level of an unchanged document.
// Initialize with {0}, and free its `arena`.
typedef struct override_cache {
    text_map instance_indices; // by name
    override_list *lists;
    ph_arena arena;
} override_cache;

// Returns the selected overrides in the files of `level`, which is as in document_get_level. The
// list is in `arena`, and borrows from `cache`.
override_list document_list_overrides(document *doc, const char *level, const char *target,
                                      const char *key, override_cache *cache, ph_arena *arena);

// The open prefab

// Makes the document's scene the prefab at `path` by itself, with the materials, meshes and
// lighting of the scene file. NULL returns to the scene. The files and the undo stack stay.
ph_status document_show_prefab(document *doc, const char *path, ph_error *err);
// Relative to the project root; NULL while the scene is shown.
const char *document_get_shown_prefab(const document *doc);
// Relative to the project root. A shown prefab does not change it.
const char *document_get_scene_file(const document *doc);

#endif
