// The `clips` key of a mesh: other model files, whose clips it plays as its own.
#ifndef PH_CLIP_IMPORT_H
#define PH_CLIP_IMPORT_H

#include "core/scene/scene_loader.h"

// Sets the `clip_assets` of `source` from `table`, whose key is `mesh_key`.
void import_shared_clips(loader *l, const reflect_reader *r, const char *mesh_key,
                         const ph_value *table, mesh_source *source);

#endif
