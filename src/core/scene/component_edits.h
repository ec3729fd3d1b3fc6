// Edits to the game components of an unsealed scene.
#ifndef PH_COMPONENT_EDITS_H
#define PH_COMPONENT_EDITS_H

#include "core/scene/scene_source.h"

// Replaces `removed_count` components from `first` on with copies of `added`, which keeps them
// sorted by slot.
void components_splice(ph_scene *scene, uint32_t first, uint32_t removed_count,
                       const scene_component *added, uint32_t added_count);
// `key` is what follows "components.".
ph_status components_set(ph_scene *scene, const char *target, const char *key, ph_value value,
                         ph_error *err);
// A deep copy, with its present positions. It shares each string that equals its counterpart in
// `previous`, an earlier result or zeroed.
scene_component component_copy(ph_arena *arena, scene_component component,
                               const scene_component *previous);

// Replaces each line in `value`, whose members and items must be writable.
typedef uint32_t line_mapping(const void *context, uint32_t line);
void map_value_lines(ph_value *value, line_mapping *map_line, const void *context);

#endif
