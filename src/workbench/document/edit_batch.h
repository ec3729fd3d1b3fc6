// The state of one document_edit, shared by the files that apply its edits.
#ifndef PH_EDIT_BATCH_H
#define PH_EDIT_BATCH_H

#include "workbench/document/table_location.h"

typedef struct batch {
    document *doc;
    const ph_edit *edits;
    uint32_t count;
    edit_options options;
    ph_arena arena;     // for one edit
    bool is_behind;     // the text has changes that the scene lacks
    bool has_new_names; // or has lost some
    bool has_components;
    ph_error *err;
} batch;

// text_edits.c

// Applies the batch's `edits` within the open step. On failure it leaves the step as it was.
ph_status batch_apply_edits(batch *b);
// Loads the scene again if the text has changes that it lacks.
ph_status batch_update_scene(batch *b);
// Returns false unless the batch may skip edits. Otherwise logs `b->err` as this edit's reason.
bool batch_skip_edit(const batch *b, const ph_edit *edit);

// The scene stores floats, so digits beyond float precision are dropped.
ph_value round_to_floats(const ph_value *value, ph_arena *arena);
// Restores the source order of the keys in a copy of a parsed table.
void sort_by_position(ph_value *table);
// Fails for a problem in the components of `updated` that `old` did not have. `object` is a name,
// or NULL for all.
ph_status batch_check_components(const batch *b, const ph_scene *old, const ph_scene *updated,
                                 const char *object);

// key_edits.c

// Applies an edit whose key is not "".
ph_status batch_set_key(batch *b, const ph_edit *edit);
// Writes a key, and leaves its validation to the next reload.
ph_status batch_set_with_reload(batch *b, const table_location *location, const ph_edit *edit);
// "body" for "body.friction", "components.coin" for "components.coin.worth", or NULL.
const char *get_parent_table_key(const char *key, ph_arena *arena);
// Changes only the text.
ph_status batch_write_key(batch *b, const table_location *location, const ph_edit *edit);

// transform_runs.c

// Returns the number of leading edits that set an object's `at`, `rotate` or `scale`.
uint32_t count_transform_edits(const ph_edit *edits, uint32_t count);
// Returns false, having changed nothing, if those edits must be applied one by one.
bool batch_apply_transforms(batch *b, const ph_edit *edits, uint32_t count);

// structure_updates.c

// The state of a batch before a structural change to the text.
typedef struct structure_mark {
    uint32_t splice_count;
    bool is_current; // the scene matched the text
} structure_mark;

structure_mark batch_mark_structure(const batch *b);
// Moves the scene's positions past the splices since `mark`. Returns false if that needs a reload.
bool batch_move_lines(batch *b, structure_mark mark);
// Each applies the splices since `mark` to the scene, or leaves them to the next reload.
void batch_apply_creation(batch *b, structure_mark mark);
void batch_apply_removals(batch *b, structure_mark mark);
// `edit` has set one key of the table at `location`.
void batch_apply_object_key(batch *b, structure_mark mark, const table_location *location,
                            const ph_edit *edit);

// mesh_declarations.c

// Declares each mesh that the edits name and no file defines. Changes only the text.
void batch_declare_meshes(batch *b, const ph_edit *edits, uint32_t count);

// image_declarations.c

// The same for each image.
void batch_declare_images(batch *b, const ph_edit *edits, uint32_t count);

// prefab_writes.c

ph_status batch_set_prefab_key(batch *b, const table_location *location, const ph_edit *edit);
// The same, which leaves validation to the next reload.
ph_status batch_write_prefab_key(batch *b, const table_location *location, const ph_edit *edit);

// renaming.c

// `edit` sets the name or the id of a target that has its own table.
ph_status batch_set_label(batch *b, const table_location *location, const ph_edit *edit);

// layer_edits.c

// Without `collides` in the edit's table, the layer collides with every layer.
ph_status batch_create_layer(batch *b, open_file *project, const ph_edit *edit);
ph_status batch_set_layer_key(batch *b, const table_location *location, const ph_edit *edit);
// Removes a layer from the lists of the other layers.
void batch_unlist_layer(batch *b, const table_location *location);

// deletion.c

// Changes only the text. It sorts `locations`.
void batch_remove_tables(batch *b, table_location *locations, uint32_t count);
// Applies consecutive deletions together, so that their targets may refer to one another.
// Unless `is_last`, later edits may still change the references in the scene's own file.
ph_status batch_delete_targets(batch *b, const ph_edit *edits, uint32_t count, bool is_last);

#endif
