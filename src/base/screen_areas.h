// Areas of the screen: left, top, width and height, from 0 to 1.
#ifndef PH_SCREEN_AREAS_H
#define PH_SCREEN_AREAS_H

#include <playhead/frame.h>

static inline bool area_is_empty(ph_vec4 area) { return !(area.z > 0 && area.w > 0); }

static inline bool area_contains(ph_vec4 area, ph_vec2 point) {
    return point.x >= area.x && point.x < area.x + area.z && point.y >= area.y &&
           point.y < area.y + area.w;
}

// Returns `point` relative to `area`, from (0, 0) at its top left to (1, 1).
static inline ph_vec2 area_from_screen(ph_vec4 area, ph_vec2 point) {
    return (ph_vec2){(point.x - area.x) / area.z, (point.y - area.y) / area.w};
}

// Returns the last of `cameras` whose area contains `point`, or NULL.
static inline const ph_frame_camera *find_camera_at(const ph_frame_camera *cameras, uint32_t count,
                                                    ph_vec2 point) {
    for (uint32_t i = count; i-- > 0;) {
        if (area_contains(cameras[i].area, point)) return &cameras[i];
    }
    return NULL;
}

// Whether the areas of `cameras` leave no part of the screen uncovered. The top left corner of any
// gap lies on a right edge or the screen's left edge, and on a bottom edge or the screen's top.
static inline bool cameras_cover_screen(const ph_frame_camera *cameras, uint32_t count) {
    const float tolerance = 1e-4f; // less than a pixel
    for (uint32_t i = 0; i <= count; i++) {
        for (uint32_t k = 0; k <= count; k++) {
            const ph_vec2 corner = {
                tolerance + (i < count ? cameras[i].area.x + cameras[i].area.z : 0),
                tolerance + (k < count ? cameras[k].area.y + cameras[k].area.w : 0)};
            if (corner.x < 1 && corner.y < 1 && !find_camera_at(cameras, count, corner))
                return false;
        }
    }
    return true;
}

#endif
