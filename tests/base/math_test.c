#include "support/test.h"

#include <playhead/look.h>

static float random_between(uint64_t *seed, float low, float high) {
    return ph_lerp(low, high, (float)test_random(seed, 1 << 24) / (float)(1 << 24));
}

static ph_vec3 random_vector(uint64_t *seed, float extent) {
    const float x = random_between(seed, -extent, extent);
    const float y = random_between(seed, -extent, extent);
    return ph_v3(x, y, random_between(seed, -extent, extent));
}

static void assert_same_point(ph_vec3 actual, ph_vec3 expected) {
    assert_near(ph_vec3_distance(actual, expected), 0, 1e-4);
}

TEST(trigonometry_agrees_with_the_c_library_to_a_float) {
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        const float degrees = random_between(&seed, -2000, 2000);
        const double radians = (double)degrees * M_PI / 180;
        assert_near(ph_sin_deg(degrees), sin(radians), 6e-8);
        assert_near(ph_cos_deg(degrees), cos(radians), 6e-8);
        const ph_vec3 v = random_vector(&seed, 1);
        assert_near(ph_atan2_deg(v.y, v.x), atan2((double)v.y, (double)v.x) * 180 / M_PI, 1e-5);
        assert_near(ph_asin_deg(v.z), asin((double)v.z) * 180 / M_PI, 1e-5);
        assert_near(ph_acos_deg(v.z), acos((double)v.z) * 180 / M_PI, 1e-5);
        assert_near((double)ph_exp(v.x * 50) / exp((double)(v.x * 50)), 1, 1e-7);
    }
}

TEST(right_angles_are_exact) {
    assert_true(ph_sin_deg(180) == 0 && ph_cos_deg(90) == 0 && ph_sin_deg(-270) == 1);
    assert_true(ph_atan2_deg(1, 0) == 90 && ph_atan2_deg(0, -1) == 180);
}

TEST(angles_turn_about_x_then_y_then_z) {
    const ph_quat q = ph_quat_from_angles(ph_v3(90, 90, 0));
    assert_same_point(ph_quat_rotate(q, PH_UP), ph_v3(1, 0, 0));
    assert_same_point(ph_quat_rotate(ph_quat_from_angles(ph_v3(0, 0, 90)), ph_v3(1, 0, 0)), PH_UP);
}

TEST(angles_survive_a_rotation_and_back_at_the_poles_too) {
    uint64_t seed = 2;
    for (int i = 0; i < 5000; i++) {
        ph_vec3 angles = random_vector(&seed, 179);
        angles.y = i % 4 == 0 ? copysignf(90, angles.y) : angles.y * 0.48f;
        const ph_quat q = ph_quat_from_angles(angles);
        const ph_vec3 back = ph_quat_to_angles(q);
        assert_near(fabsf(ph_quat_dot(q, ph_quat_from_angles(back))), 1, 1e-6);
        if (i % 4 != 0) assert_near(ph_vec3_distance(back, angles), 0, 1e-2);
    }
}

TEST(a_matrix_gives_back_its_transform_and_its_inverse) {
    uint64_t seed = 3;
    for (int i = 0; i < 2000; i++) {
        const ph_vec3 at = random_vector(&seed, 10);
        const ph_quat rotation = ph_quat_from_angles(random_vector(&seed, 180));
        const ph_transform transform = {at, rotation, {i % 2 ? -2.0f : 2.0f, 0.5f, 3}};
        const ph_affine matrix = ph_affine_from_transform(transform);
        const ph_affine again = ph_affine_from_transform(ph_affine_to_transform(&matrix));
        const ph_affine inverse = ph_affine_inverse(&matrix);
        const ph_vec3 point = random_vector(&seed, 2);
        assert_same_point(ph_affine_point(&again, point), ph_affine_point(&matrix, point));
        assert_same_point(ph_affine_point(&inverse, ph_affine_point(&matrix, point)), point);
    }
}

TEST(slerp_turns_evenly_the_short_way) {
    const ph_quat between =
        ph_quat_slerp(ph_quat_about(PH_UP, 350), ph_quat_about(PH_UP, 90), 0.3f);
    assert_near(ph_quat_to_angles(between).y, 20, 1e-3);
}

TEST(a_ray_through_a_point_on_screen_projects_back_to_it) {
    ph_camera camera = {.at = {3, 4, 5}, .up = {0, 1, 0}, .fov = 50, .height = 6};
    for (int orthographic = 0; orthographic < 2; orthographic++) {
        camera.projection = orthographic ? PH_ORTHOGRAPHIC : PH_PERSPECTIVE;
        const ph_ray ray = ph_camera_ray(&camera, 1.5f, (ph_vec2){0.2f, 0.9f});
        ph_vec2 screen = {0};
        const ph_vec3 ahead = ph_vec3_add(ray.from, ph_vec3_scale(ray.direction, 7));
        assert_true(ph_camera_project(&camera, 1.5f, ahead, &screen));
        assert_near(screen.x, 0.2, 1e-5);
        assert_near(screen.y, 0.9, 1e-5);
        assert_false(
            ph_camera_project(&camera, 1.5f, ph_vec3_sub(ray.from, ray.direction), &screen));
    }
}
