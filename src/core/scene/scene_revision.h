// A revision is a scene that has gained assets or prefabs during play. It has the authored tables
// of its original, and its meshes and images extend the original's, in the order of the entries in
// the running world's tables.
#ifndef PH_SCENE_REVISION_H
#define PH_SCENE_REVISION_H

#include "core/scene/scene_data.h"

// Returns a copy of `base` whose source and assets may be extended.
ph_scene *scene_begin_revision(const ph_scene *base);
// Marks a new scene, which was copied or decoded from `base`, as its revision `id`.
void scene_set_revision(ph_scene *scene, const ph_scene *base, uint64_t id);
// Returns the scene that it extends, or NULL.
const ph_scene *scene_get_base(const ph_scene *scene);
// Returns `scene` itself unless it is a revision.
const ph_scene *scene_get_original(const ph_scene *scene);

#endif
