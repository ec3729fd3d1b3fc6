// A small scene that shows one asset, for its thumbnail.
#ifndef PH_ASSET_PREVIEW_H
#define PH_ASSET_PREVIEW_H

#include <playhead/workbench.h>

typedef struct asset_preview asset_preview;

// `asset` is a material's target, or the path of a model, a prefab or an image. The result has
// copies of all that it needs from the workbench.
asset_preview *asset_preview_create(ph_workbench *workbench, const char *asset);
// Frees `preview`, and returns its scene: a sphere with the material or the image, or else the
// model or the prefab. Returns NULL on failure. It may run on any thread, and decodes in a worker
// process.
ph_scene *asset_preview_load(asset_preview *preview, ph_error *err);

// Returns a hash of what previews take from the document: its materials, meshes and unsaved
// prefabs.
uint64_t asset_preview_hash_inputs(ph_workbench *workbench);
// Returns a number that changes whenever that hash may have.
uint64_t asset_preview_get_serial(const ph_workbench *workbench);

#endif
