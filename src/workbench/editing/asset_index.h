// The project's supported files. The `assets` command scans the disk only after a change, and
// filters only when its search changes, so a page costs the same in a project of any size.
#ifndef PH_ASSET_INDEX_H
#define PH_ASSET_INDEX_H

#include "base/allocation.h"

#include <playhead/workbench.h>

typedef ARRAY(const char *) asset_path_list;

// Appends the sorted paths, relative to `directory`, of the supported files under it. Skips hidden
// entries and CMake build directories. The strings are in `arena`.
ph_status list_supported_files(const char *directory, ph_arena *arena, asset_path_list *paths,
                               ph_error *err);

// Scenes and prefabs are not, since their paths start at the root of their own project.
bool is_importable(const char *path);
// `asset` is a material's target, or the path of a supported file.
const char *get_asset_kind(const char *asset);

// Initialize with {0}.
typedef struct asset_index {
    uint64_t serial; // incremented when a supported file may have changed
    bool is_current;
    asset_path_list paths;
    char *kind, *search; // that `matches` is for; NULL if it is out of date
    asset_path_list matches;
    ph_arena arena;
} asset_index;

// `path` is as in document_mark_changed.
void assets_note_change(ph_workbench *workbench, const char *path);
uint64_t assets_get_serial(const ph_workbench *workbench);
void asset_index_free(asset_index *index);

#endif
