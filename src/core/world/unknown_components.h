// Components in a scene or a prefab whose type neither the game nor a system has. The play goes on
// without them, and a reload that adds the type reads them.
#ifndef PH_UNKNOWN_COMPONENTS_H
#define PH_UNKNOWN_COMPONENTS_H

#include "core/world/world_internal.h"

// Whether no column holds this type, under its current or its former name.
bool world_lacks_component(const ph_world *world, const char *type_name);

// Returns the slot of the same object in the scene, or NO_SLOT for a spawned one.
uint32_t world_find_authored_slot(const ph_world *world, uint32_t slot);

// Adds a system report for each unknown type in the scene.
void world_list_unknown_components(ph_world *world);
// Logs a warning for each of those reports.
void world_log_unknown_components(ph_world *world);
// Whether the spawn of `table` in the slot `root` leaves out `component`. If so, and `t` is the
// world's own tables, its type is listed.
bool world_skip_spawned_component(ph_world *world, const tables *t, uint32_t root,
                                  const ph_value *table, const scene_component *component);

// After a reload: adds the components of the types that `old_game` lacked, from the scene and from
// the prefabs of spawned instances, to the objects that still exist. `report` may be NULL.
void world_read_new_components(ph_world *world, const ph_game *old_game, ph_problems *report);

#endif
