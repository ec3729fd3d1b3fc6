// The camera from which a sound is heard.
#ifndef PH_CAMERA_LISTENER_H
#define PH_CAMERA_LISTENER_H

#include <playhead/stage.h>

// Returns the world's camera or, if the areas of rigs cover it, the one of theirs nearest to `at`.
ph_camera cameras_find_listener(ph_world *world, ph_vec3 at);

// Returns the offset of `at` from a listener. An orthographic camera ignores depth.
static inline ph_vec3 get_listener_offset(const ph_camera *camera, ph_vec3 at) {
    const ph_vec3 offset = ph_vec3_sub(at, camera->at);
    if (camera->projection != PH_ORTHOGRAPHIC) return offset;
    const ph_vec3 forward = ph_vec3_normalize(ph_vec3_sub(camera->look_at, camera->at));
    return ph_vec3_sub(offset, ph_vec3_scale(forward, ph_vec3_dot(offset, forward)));
}

#endif
