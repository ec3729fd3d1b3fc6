// Shared by the files that implement prefab_operations.h.
#ifndef PH_PREFAB_BATCH_H
#define PH_PREFAB_BATCH_H

#include "base/text_map.h"
#include "workbench/document/edit_batch.h"
#include "workbench/document/prefab_operations.h"

#include <playhead/references.h>

// prefab_operations.c

// Writes a copy of `table`, in the source order of its keys, as the new table of `target`.
void define_target(batch *b, open_file *file, const char *target, const ph_value *table);

// Initialize with the first two members.
typedef struct asset_export {
    batch *batch;
    open_file *file;
    text_map exported; // by target
} asset_export;

// Makes the materials and meshes that the value of `edit` names available to the export's `file`,
// in every scene that uses it.
void export_used_assets(asset_export *export, const ph_edit *edit);

// prefab_creation.c

// Moves the objects that the scene has added under `instance` into its prefab.
ph_status move_added_children(batch *b, const char *instance);

#endif
