// The [[object]] tables that a structural edit may change without a load.
#ifndef PH_AUTHORED_OBJECTS_H
#define PH_AUTHORED_OBJECTS_H

#include "core/scene/scene_source.h"

#include <playhead/scene_structure.h>

// Returns NO_SLOT unless `target` is an [[object]] outside any prefab instance, in a file that the
// scene reads once.
uint32_t find_authored_object(const ph_scene *scene, const char *target, source_origin *origin);
// Returns `slot` and, for a prefab instance, its members, which follow it.
slot_range get_table_slots(const ph_scene *scene, uint32_t slot);

bool is_unused_member_label(const tables *t, const char *label);
// Whether a label that an instance's member had in `before` finds another object in `t`.
bool has_exposed_label(const tables *t, const tables *before, slot_range slots);
// `slot`, which may be NO_SLOT, has lost a child or a child's body. A load marks only the
// ancestors of a solid object.
void clear_body_groups(tables *t, uint32_t slot);

// In these, `scene` is an unsealed copy of `before`. Each returns false, leaving `scene` partly
// written, if the change is invalid or a load might differ.

// object_update.c
bool update_object(ph_scene *scene, const ph_scene *before, const ph_object_change *change);
// object_removal.c
bool remove_objects(ph_scene *scene, const ph_scene *before, const ph_object_change *changes,
                    uint32_t count);

#endif
