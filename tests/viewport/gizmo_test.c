// The motion that dragging a handle produces, from any camera angle.
#include "support/test.h"

#include "editor/viewport/gizmo.h"

static const snap_steps fine_steps = {0, 0.1f, 0.01f}, coarse_steps = {0.25f, 15, 0.1f};

static float random_between(uint64_t *seed, float low, float high) {
    return ph_lerp(low, high, (float)test_random(seed, 1000) / 1000);
}

static gizmo make_random_gizmo(uint64_t *seed, gizmo_tool tool) {
    gizmo g = {tool, PH_DEFAULT(ph_camera), {100, 50, 800, 600}, {1, 0.3f, -1}, PH_QUAT_IDENTITY};
    const ph_quat side =
        ph_quat_from_angles(ph_v3(random_between(seed, -80, 80), random_between(seed, 0, 360), 0));
    g.camera.at = ph_quat_rotate(side, ph_v3(0, 0, random_between(seed, 8, 40)));
    g.camera.projection = test_random(seed, 2) ? PH_ORTHOGRAPHIC : PH_PERSPECTIVE;
    return g;
}

static ui_point project_to_screen(const gizmo *g, ph_vec3 offset) {
    ph_vec2 at;
    REQUIRE(ph_camera_project(&g->camera, g->rect.width / g->rect.height,
                              ph_vec3_add(g->pivot, offset), &at));
    return (ui_point){g->rect.x + at.x * g->rect.width, g->rect.y + at.y * g->rect.height};
}

static ph_vec3 get_axis(const gizmo *g, uint32_t index) {
    return ph_quat_rotate(g->rotation, ph_v3(index % 3 == 0, index % 3 == 1, index % 3 == 2));
}

TEST(what_is_moved_stays_under_the_pointer_on_its_axis_or_plane) {
    uint64_t seed = 1;
    for (int i = 0; i < 300; i++) {
        gizmo g = make_random_gizmo(&seed, TOOL_MOVE);
        g.rotation = ph_quat_about(ph_v3(1, 2, 3), random_between(&seed, 0, 360));
        const gizmo_handle h = test_random(&seed, HANDLE_CENTRE);
        if (gizmo_get_shape(&g, h).count == 0) continue;
        const ph_vec3 expected =
            h <= HANDLE_Z ? ph_vec3_scale(get_axis(&g, h), random_between(&seed, 0.1f, 1))
                          : ph_vec3_sub(ph_vec3_scale(get_axis(&g, h + 1), 0.5f),
                                        ph_vec3_scale(get_axis(&g, h + 2), 0.3f));
        gizmo_motion m;
        REQUIRE(gizmo_drag(&g, h, project_to_screen(&g, ph_v3(0, 0, 0)),
                           project_to_screen(&g, expected), fine_steps, &m));
        assert_near(ph_vec3_distance(m.move, expected), 0, 2e-3);
    }
}

TEST(a_ring_turns_the_way_that_its_near_side_is_pulled) {
    uint64_t seed = 2;
    for (int i = 0; i < 300; i++) {
        const gizmo g = make_random_gizmo(&seed, TOOL_ROTATE);
        const gizmo_handle h = test_random(&seed, 3);
        const ph_vec3 axis = get_axis(&g, h);
        const ph_vec3 near =
            ph_vec3_normalize(ph_vec3_cross(ph_vec3_cross(axis, g.camera.at), axis));
        const ph_vec3 pulled = ph_quat_rotate(ph_quat_about(axis, 30), near);
        gizmo_motion m;
        REQUIRE(gizmo_drag(&g, h, project_to_screen(&g, near), project_to_screen(&g, pulled),
                           fine_steps, &m));
        REQUIRE(ph_vec3_equal(m.axis, axis) && m.degrees > 0);
        if (fabsf(ph_vec3_dot(axis, ph_vec3_normalize(g.camera.at))) > 0.55f)
            assert_near(m.degrees, 30, 0.1);
    }
}

TEST(snapping_lands_on_the_grid_on_the_dragged_axis_alone) {
    uint64_t seed = 3;
    gizmo g = make_random_gizmo(&seed, TOOL_MOVE);
    g.camera.at = ph_v3(0, 0, 20);
    gizmo_motion m;
    const ui_point centre = project_to_screen(&g, ph_v3(0, 0, 0));
    REQUIRE(gizmo_drag(&g, HANDLE_Y, centre, project_to_screen(&g, ph_v3(0.1f, 0.77f, 0)),
                       coarse_steps, &m));
    assert_near(ph_vec3_distance(ph_vec3_add(g.pivot, m.move), ph_v3(1, 1, -1)), 0, 1e-6);
    g.tool = TOOL_ROTATE;
    REQUIRE(gizmo_drag(&g, HANDLE_Z, project_to_screen(&g, ph_v3(1, 0, 0)),
                       project_to_screen(&g, ph_v3(1, 0.9f, 0)), coarse_steps, &m));
    assert_near(m.degrees, 45, 0);
}

TEST(a_scale_never_reaches_zero) {
    uint64_t seed = 4;
    gizmo g = make_random_gizmo(&seed, TOOL_SCALE);
    g.camera.at = ph_v3(0, 0, 20);
    const ui_point tip = gizmo_get_shape(&g, HANDLE_X).anchor;
    assert_int_equal(gizmo_pick(&g, tip), HANDLE_X);
    assert_int_equal(gizmo_pick(&g, (ui_point){tip.x, tip.y + 20}), HANDLE_NONE);
    gizmo_motion m;
    REQUIRE(gizmo_drag(&g, HANDLE_X, tip, (ui_point){tip.x - 400, tip.y}, fine_steps, &m));
    REQUIRE(m.scale.x > 0 && m.scale.x < 0.1f && m.scale.y == 1 && m.scale.z == 1);
}
