// Steps one camera rig: from its target's pose to the camera's.
#ifndef PH_CAMERA_RIG_H
#define PH_CAMERA_RIG_H

#include "core/world/world_internal.h"

// clang-format off

// The persistent state of an active rig.
PH_STRUCT(rig_motion,
    PH_FIELD(rig_id, rig),
    PH_FIELD(ph_object, target), // none before the first step and after the target teleports
    PH_FIELD(ph_vec3, target_at),
    PH_FIELD(ph_vec3, anchor), // the centre of the dead zone
    PH_FIELD(ph_vec3, lead),   // the smoothed look-ahead
    PH_FIELD(ph_vec3, focus),
    PH_FIELD(float, arm),
    PH_FIELD(float, pace)); // the smoothed ground speed of the target, from 0 to 1

// In degrees. `current` is smoothed, and approaches `target`.
PH_STRUCT(rig_heading,
    PH_FIELD(ph_vec2, current),
    PH_FIELD(ph_vec2, target));

// clang-format on

static inline const ph_rig *get_rig(const ph_world *world, uint32_t id) {
    return TABLES_READ(&world->tables, get_entry_column(ENTRY_RIG), ph_rig, id - 1);
}

rig_heading heading_from_camera(const ph_camera *camera);
void heading_step(ph_world *world, const ph_rig *rig, rig_heading *heading);

// Moves `camera`, or leaves it alone and returns false if the rig has no target.
bool rig_step(ph_world *world, rig_motion *motion, ph_vec2 heading, ph_camera *camera);
// Like rig_step for a rig with no target, which keeps its last focus point, at first the origin.
void rig_hold(ph_world *world, rig_motion *motion, ph_vec2 heading, ph_camera *camera);

// Interpolates orientation along the shortest arc, even if the cameras face each other.
ph_camera blend_cameras(const ph_camera *from, const ph_camera *to, float t);

#endif
