#include "editor/viewport/free_camera.h"

static const float max_pitch_degrees = 89;
static const float zoom_step = 0.85f;
static const float min_span = 0.05f; // metres
static const float max_span = 1e5f;

typedef struct axes {
    ph_vec3 right, up, forward;
} axes;

static axes get_camera_axes(const ph_camera *camera) {
    const ph_affine view = ph_camera_view(camera);
    const ph_affine pose = ph_affine_inverse(&view);
    return (axes){ph_affine_axis(&pose, 0), ph_affine_axis(&pose, 1),
                  ph_vec3_scale(ph_affine_axis(&pose, 2), -1)};
}

static float get_target_distance(const ph_camera *camera) {
    return ph_max(ph_vec3_distance(camera->at, camera->look_at), min_span);
}

static float get_view_height(const ph_camera *camera) {
    if (camera->projection == PH_ORTHOGRAPHIC) return camera->height;
    return 2 * get_target_distance(camera) * ph_tan_deg(camera->fov / 2);
}

static void translate_camera(ph_camera *camera, ph_vec3 direction, float metres) {
    const ph_vec3 offset = ph_vec3_scale(direction, metres);
    camera->at = ph_vec3_add(camera->at, offset);
    camera->look_at = ph_vec3_add(camera->look_at, offset);
}

// Returns the camera-to-target vector, rotated by `degrees`. The heading comes from the right axis,
// which is defined even when the camera looks straight down.
static ph_vec3 rotate_target_offset(const ph_camera *camera, ph_vec2 degrees) {
    const axes basis = get_camera_axes(camera);
    const float heading = ph_atan2_deg(-basis.right.z, basis.right.x) - degrees.x;
    const float pitch =
        ph_clamp(ph_asin_deg(basis.forward.y) - degrees.y, -max_pitch_degrees, max_pitch_degrees);
    return ph_quat_rotate(ph_quat_from_angles(ph_v3(pitch, heading, 0)),
                          ph_v3(0, 0, -get_target_distance(camera)));
}

void camera_orbit(ph_camera *camera, ph_vec2 degrees) {
    camera->at = ph_vec3_sub(camera->look_at, rotate_target_offset(camera, degrees));
    camera->up = PH_UP;
}

void camera_look(ph_camera *camera, ph_vec2 degrees) {
    camera->look_at = ph_vec3_add(camera->at, rotate_target_offset(camera, degrees));
    camera->up = PH_UP;
}

void camera_pan(ph_camera *camera, ph_vec2 drag) {
    const axes basis = get_camera_axes(camera);
    const float height = get_view_height(camera);
    translate_camera(camera, basis.right, -drag.x * height);
    translate_camera(camera, basis.up, drag.y * height);
}

void camera_zoom(ph_camera *camera, float notches) {
    const float factor = powf(zoom_step, notches);
    if (camera->projection == PH_ORTHOGRAPHIC) {
        camera->height = ph_clamp(camera->height * factor, min_span, max_span);
        return;
    }
    const float distance = ph_clamp(get_target_distance(camera) * factor, min_span, max_span);
    camera->at =
        ph_vec3_sub(camera->look_at, ph_vec3_scale(get_camera_axes(camera).forward, distance));
    camera->far = ph_max(camera->far, 4 * distance); // so that zooming out does not clip the scene
}

void camera_fly(ph_camera *camera, ph_vec3 direction, float seconds) {
    const axes basis = get_camera_axes(camera);
    const float metres = ph_max(get_view_height(camera), 1) * seconds;
    translate_camera(camera, basis.right, direction.x * metres);
    translate_camera(camera, PH_UP, direction.y * metres);
    translate_camera(camera, basis.forward, direction.z * metres);
}
