#include "editor/viewport/free_camera.h"
#include "support/test.h"

static const ph_camera level = {
    .at = {0, 0, 5}, .up = {0, 1, 0}, .fov = 40, .height = 10, .near = 0.05f, .far = 100};

static void assert_at(ph_vec3 actual, float x, float y, float z) {
    assert_near(ph_vec3_distance(actual, ph_v3(x, y, z)), 0, 1e-3);
}

TEST(an_orbit_circles_the_target_and_a_look_turns_on_the_spot) {
    ph_camera camera = level;
    camera_orbit(&camera, (ph_vec2){90, 0});
    assert_at(camera.at, -5, 0, 0);
    assert_at(camera.look_at, 0, 0, 0);

    camera = level;
    camera_look(&camera, (ph_vec2){90, 0});
    assert_at(camera.at, 0, 0, 5);
    assert_at(camera.look_at, 5, 0, 5);
}

TEST(an_orbit_stops_short_of_the_pole_and_can_start_from_it) {
    ph_camera camera = level;
    camera_orbit(&camera, (ph_vec2){0, 500});
    REQUIRE(camera.at.y > 4.99f && camera.at.z > 0);

    camera.at = ph_v3(0, 5, 0);
    camera.up = ph_v3(-1, 0, 0);
    camera_orbit(&camera, (ph_vec2){0, -90});
    assert_at(camera.at, 5, 0, 0);
}

TEST(a_pan_keeps_the_target_under_the_pointer_in_both_projections) {
    for (ph_projection projection = PH_PERSPECTIVE; projection <= PH_ORTHOGRAPHIC; projection++) {
        ph_camera camera = level;
        camera.projection = projection;
        camera_pan(&camera, (ph_vec2){0.25f, 0.125f});
        ph_vec2 screen = {0};
        REQUIRE(ph_camera_project(&camera, 1, ph_v3(0, 0, 0), &screen));
        assert_near(screen.x, 0.75, 1e-4);
        assert_near(screen.y, 0.625, 1e-4);
    }
}

TEST(a_zoom_never_passes_the_target_nor_loses_it) {
    ph_camera camera = level;
    camera_zoom(&camera, 1000);
    REQUIRE(camera.at.z > 0 && camera.at.z < 0.1f);
    camera_zoom(&camera, -1000);
    REQUIRE(ph_vec3_finite(camera.at) && camera.at.z > 100 && camera.far > camera.at.z);

    camera = level;
    camera.projection = PH_ORTHOGRAPHIC;
    camera_zoom(&camera, 1);
    REQUIRE(camera.height < level.height && ph_vec3_equal(camera.at, level.at));
}

TEST(flying_goes_where_the_camera_looks) {
    ph_camera camera = level;
    camera_look(&camera, (ph_vec2){90, 0});
    camera_fly(&camera, ph_v3(0, 0, 1), 1);
    REQUIRE(camera.at.x > 1);
    assert_at(camera.look_at, camera.at.x + 5, 0, 5);
}
