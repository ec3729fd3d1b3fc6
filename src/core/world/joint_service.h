// How a live edit reaches the joints, which belong to a system in a higher layer.
#ifndef PH_JOINT_SERVICE_H
#define PH_JOINT_SERVICE_H

#include "core/world/world_internal.h"

#define JOINT_SERVICE_NAME "playhead.joints"

typedef struct joint_service {
    // `value` is from ph_world_find_joints. It is only validated unless `t` is the world's own.
    ph_status (*restore)(ph_world *world, tables *t, const ph_value *value, ph_error *err);
} joint_service;

#endif
