// An object's per-node `materials`. They are stored as a variant of its mesh, so an edit of
// `materials`, or of such an object's `mesh` or `material`, selects another variant.
#ifndef PH_NODE_MATERIALS_H
#define PH_NODE_MATERIALS_H

#include "core/scene/scene_data.h"

// Whether the object's mesh variant determines `key`.
bool is_node_material_key(const ph_scene *scene, const tables *t, uint32_t slot, const char *key);
// Returns the object's `mesh`, `material` and `materials`, as a file gives them.
ph_value node_materials_get(const ph_scene *scene, const tables *t, uint32_t slot, ph_arena *arena);
// Returns that table after an edit of one such key.
ph_value node_materials_edit(ph_value object, const char *key, const ph_value *value,
                             ph_arena *arena);
// Sets the object's mesh and material from such a table. The scene must have the variant.
ph_status node_materials_set(const ph_scene *scene, tables *t, uint32_t slot,
                             const ph_value *object, ph_error *err);

#endif
