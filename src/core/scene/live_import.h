// Imports what a live edit names and the running scene lacks: images, sounds, models, prefabs and
// per-node materials. It runs the scene loader on the world's tables.
#ifndef PH_LIVE_IMPORT_H
#define PH_LIVE_IMPORT_H

#include "core/scene/scene_data.h"

#include <playhead/edit.h>

// A conservative test that needs no loader.
bool edit_may_import(const ph_scene *scene, const tables *t, const ph_edit *edit);
// Whether scene_import performs all of `edit`: the creation of a material, a mesh or a prefab.
bool is_import_edit(const ph_edit *edit);

// Adds the entries to `t`, reading files through the hooks of `files`. Returns a revision of
// `scene` that has no id yet, or NULL if the scene needs no change. After a failure, `t` may still
// have new entries, which need the revision.
ph_scene *scene_import(const ph_scene *scene, tables *t, const ph_edit *edit,
                       const ph_scene_desc *files, ph_error *err);

#endif
