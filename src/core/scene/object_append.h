// Adds an [[object]] to the end of a scene, where that gives the same tables as a load.
#ifndef PH_OBJECT_APPEND_H
#define PH_OBJECT_APPEND_H

#include "core/scene/scene_source.h"

// Whether adding `label`, or having removed it, leaves the meaning of every other name unchanged. A
// name hides an equal id, and one with a slash may be in the scope of a prefab instance.
bool is_unused_label(const tables *t, const char *label);
// Whether loading `table` imports nothing, and allocates no text or list. A load numbers those in
// the order of their first use.
bool is_self_contained(const ph_value *table);

bool contains_image_path(const ph_value *value);
// Whether a load would make the instance `name` the owner of an entry.
bool has_entry_in_scope(const tables *t, const char *name);
// Whether the instance at `slot`, written as `table`, has only objects, and an earlier instance
// numbers all that they name.
bool is_repeated_instance(const ph_scene *scene, uint32_t slot, const ph_value *table);
bool has_changed_lists(const store *s, const store *before);

// `scene` is an unsealed copy of `before`. `object` needs no name or id, and the positions in its
// table are moved to `header_line`. Returns false, leaving `scene` partly written, if the object is
// invalid or a load might differ.
bool build_last_object(ph_scene *scene, const ph_scene *before, source_table object,
                       uint32_t header_line);

#endif
