#include <playhead/look.h>

static ph_affine get_camera_pose(const ph_camera *camera) {
    const ph_quat facing = ph_quat_facing(ph_vec3_sub(camera->look_at, camera->at), camera->up);
    return ph_affine_from_transform((ph_transform){camera->at, facing, {1, 1, 1}});
}

// Half the view height: in metres if orthographic, else in metres per metre of depth.
static float get_half_height(const ph_camera *camera) {
    return camera->projection == PH_ORTHOGRAPHIC ? camera->height / 2 : ph_tan_deg(camera->fov / 2);
}

ph_affine ph_camera_view(const ph_camera *camera) {
    const ph_affine pose = get_camera_pose(camera);
    return ph_affine_inverse(&pose);
}

ph_mat4 ph_camera_projection(const ph_camera *camera, float aspect) {
    const float half = get_half_height(camera);
    const float depth = camera->far - camera->near;
    ph_mat4 matrix = {.m[0][0] = 1 / (half * aspect), .m[1][1] = 1 / half};
    if (camera->projection == PH_ORTHOGRAPHIC) {
        matrix.m[2][2] = -2 / depth;
        matrix.m[2][3] = -(camera->far + camera->near) / depth;
        matrix.m[3][3] = 1;
    } else {
        matrix.m[2][2] = -(camera->far + camera->near) / depth;
        matrix.m[2][3] = -2 * camera->far * camera->near / depth;
        matrix.m[3][2] = -1;
    }
    return matrix;
}

ph_ray ph_camera_ray(const ph_camera *camera, float aspect, ph_vec2 screen) {
    const ph_affine pose = get_camera_pose(camera);
    const float half = get_half_height(camera);
    const float x = (screen.x * 2 - 1) * half * aspect;
    const float y = (1 - screen.y * 2) * half;
    if (camera->projection == PH_ORTHOGRAPHIC) {
        return (ph_ray){ph_affine_point(&pose, ph_v3(x, y, 0)),
                        ph_affine_direction(&pose, ph_v3(0, 0, -1))};
    }
    return (ph_ray){camera->at, ph_vec3_normalize(ph_affine_direction(&pose, ph_v3(x, y, -1)))};
}

bool ph_camera_project(const ph_camera *camera, float aspect, ph_vec3 point, ph_vec2 *screen) {
    const ph_affine view = ph_camera_view(camera);
    const ph_vec3 view_point = ph_affine_point(&view, point);
    if (!(view_point.z < 0)) return false;
    const float half =
        get_half_height(camera) * (camera->projection == PH_ORTHOGRAPHIC ? 1 : -view_point.z);
    *screen =
        (ph_vec2){0.5f + view_point.x / (2 * half * aspect), 0.5f - view_point.y / (2 * half)};
    return true;
}
