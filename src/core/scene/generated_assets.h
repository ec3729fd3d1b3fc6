// Meshes and images by id, whether the scene owns them or game code made them in the tables.
#ifndef PH_GENERATED_ASSETS_H
#define PH_GENERATED_ASSETS_H

#include "base/generated_mesh.h"
#include "core/scene/scene_data.h"
#include "core/tables/generated_rows.h"

// Returns NULL for no mesh. A generated mesh points into `storage` and into the tables, and is
// valid until it changes.
const ph_mesh *scene_find_mesh(const ph_scene *scene, const tables *t, ph_mesh_id id,
                               generated_mesh *storage);
// `id` is not none. A destroyed image is one transparent pixel.
ph_image scene_find_image(const ph_scene *scene, const tables *t, ph_image_id id);

// Returns false unless `target` is "image:NAME" for any image, or "mesh:NAME" for a generated mesh.
// `summary` is then a table of its sizes.
bool describe_asset(const ph_scene *scene, const tables *t, const char *target, ph_arena *arena,
                    ph_value *summary);

#endif
