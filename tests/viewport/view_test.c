// Picking, the free camera and the overlays, through the workbench's commands.
#include "viewport/viewport_fixture.h"

#define FLOOR BOX("floor", "at = [0, -3.5, 0]\nscale = [8, 1, 8]\nbody = { kind = 'fixed' }")
#define CRATE BOX("crate", "at = [0, -2.5, 0]\nbody = {}")

static uint32_t count_selected(void) { return call_command("selection", NULL)->count; }

static const ph_viewport *get_viewport(void) {
    call_command("view", NULL);
    return ph_workbench_viewport(workbench);
}

TEST(a_pick_finds_the_nearest_surface_that_is_seen) {
    open_front_view(BOX("back", "at = [0, 0, -2]\nscale = [4, 4, 1]") MESH_OBJECT(
        "ball", "sphere", "scale = 2") BOX("hidden", "at = [0, 0, 3]\nhidden = true")
                        BOX("caster", "at = [0, 0, 4]\nshadow = 'only'")
                            MESH_OBJECT("reversed", "quad", "at = [0, 0, 5]\nrotate = [0, 180, 0]")
                                BOX("behind us", "at = [0, 0, 12]"));
    assert_string_equal(click_at(0, 0, ""), "object:ball");
    assert_string_equal(click_at(0.9, 0.9, ""), "object:back"); // inside the ball's bounds
    assert_string_equal(click_at(3, 0, ""), "");
    assert_vector(require_vector_at(call_formatted("pick", "{'at': [0.5, 0.5]}"), "point"), 0, 0,
                  1);
    assert_int_equal(count_selected(), 0);
}

TEST(a_pick_goes_through_a_sprites_holes_and_respects_its_order) {
    REQUIRE_OK(ph_png_write(test_path("half.png"), 2, 1,
                            (const uint8_t[]){9, 9, 9, 255, 9, 9, 9, 0}, &test_error));
    open_front_view(
        "[materials.half]\ntexture = 'half.png'\n" MESH_OBJECT("under", "quad", "scale = 2")
            MESH_OBJECT("over", "quad", "material = 'half'\norder = 1\nscale = 2") MESH_OBJECT(
                "sign", "quad", "at = [3, 0, 0]\nrotate = [0, 90, 0]\nface_camera = true"));
    assert_string_equal(click_at(-0.5, 0, ""), "object:over");
    assert_string_equal(click_at(0.5, 0, ""), "object:under");
    assert_string_equal(click_at(3.3, 0, ""), "object:sign");
}

TEST(clicks_replace_toggle_and_clear_the_selection) {
    open_front_view(BOX("a", "") BOX("b", "at = [2, 0, 0]") LAMP);
    click_at(0, 0, "replace");
    click_at(2, 0, "toggle");
    assert_string_equal(click_at(3, 3, "toggle"), "light:lamp");
    assert_int_equal(count_selected(), 3);
    click_at(0, 0, "toggle");
    assert_false(ph_workbench_is_selected(workbench, "object:a"));
    click_at(-3, 0, "toggle");
    assert_int_equal(count_selected(), 2);
    click_at(-3, 0, "replace");
    assert_int_equal(count_selected(), 0);
}

TEST(clicks_go_from_a_placed_prefab_inward_and_during_play_start_at_the_body) {
    test_write("cart.prefab.toml", BOX("frame", "body = { kind = 'fixed' }")
                                       BOX("flag", "parent = 'frame'\nat = [0, 2, 0]"));
    open_front_view("[[object]]\nname = 'cart'\nprefab = 'cart.prefab.toml'\n");
    const char *const expected[] = {"object:cart", "object:cart/frame", "object:cart/flag",
                                    "object:cart"};
    for (size_t i = 0; i < PH_COUNT(expected); i++)
        assert_string_equal(click_at(0, 2, "replace"), expected[i]);
    assert_int_equal(get_viewport()->view.outlined_count, 3);
    call_formatted("play", "{'paused': true}");
    assert_string_equal(click_at(0, 2, "replace"), "object:cart/frame");
}

TEST(running_and_spawned_objects_are_picked_where_they_are_now) {
    open_front_view(FLOOR BOX("falling", "at = [0, 2, 0]\nbody = {}"));
    call_formatted("play", "{'paused': true}");
    call_formatted("spawn", "{'object': {'name': 'new', 'mesh': 'box', 'at': [2, 2, 0]}}");
    step_ticks(120);
    assert_string_equal(click_at(0, 2, ""), "");
    assert_string_equal(click_at(0, -2.5, ""), "object:falling");
    assert_string_equal(click_at(2, 2, "replace"), "object:new");
    assert_vector(get_viewport()->pivot, 2, 2, 0);
    call_command("stop", NULL);
    assert_false(get_viewport()->has_pivot);
    assert_int_equal(count_log_lines("new"), 0);
}

TEST(framing_fits_the_selection_with_its_children) {
    open_front_view(BOX("far", "at = [100, 0, -300]")
                        BOX("child", "parent = 'far'\nat = [20, 0, 0]"));
    expect_rejection(PH_MISSING, "frame_selection", NULL);
    call_formatted("select", "{'targets': ['object:far']}");
    assert_vector(
        require_vector_at(call_formatted("frame_selection", "{'aspect': 0.5}"), "look_at"), 110, 0,
        -300);
    const ph_camera camera = ph_workbench_camera(workbench);
    ph_vec2 at;
    REQUIRE(ph_camera_project(&camera, 0.5f, ph_v3(120.5f, 0, -300), &at));
    REQUIRE(at.x > 0.8f && at.x < 1);
}

TEST(a_play_has_its_own_free_camera_and_stop_restores_the_view) {
    open_front_view(FLOOR);
    call_formatted("view", "{'at': [1, 2, 3]}");
    call_formatted("play", "{'paused': true}");
    assert_false(ph_workbench_camera_is_free(workbench));
    call_formatted("view", "{'at': [7, 7, 7]}");
    assert_vector(require_vector_at(call_formatted("view", "{'free': false}"), "at"), 0, 0, 10);
    assert_vector(require_vector_at(call_formatted("view", "{'free': true}"), "at"), 7, 7, 7);
    call_command("stop", NULL);
    assert_vector(require_vector_at(call_command("view", NULL), "at"), 1, 2, 3);
    call_formatted("play", "{'paused': true}");
    assert_vector(require_vector_at(call_formatted("view", "{'free': true}"), "at"), 0, 0, 10);
}

static ph_bounds compute_line_bounds(const ph_view *view) {
    REQUIRE(view->line_count > 0);
    ph_bounds all = {view->lines[0].from, view->lines[0].from};
    for (uint32_t i = 0; i < view->line_count; i++) {
        all = ph_bounds_union(all, (ph_bounds){view->lines[i].from, view->lines[i].from});
        all = ph_bounds_union(all, (ph_bounds){view->lines[i].to, view->lines[i].to});
    }
    return all;
}

TEST(overlays_trace_the_shapes_that_physics_uses) {
    open_front_view(
        BOX("a", "at = [1, 0, 0]\nrotate = [0, 0, 90]\nscale = 9\n"
                 "body = { shape = 'capsule', radius = 0.5, half_height = 2, offset = [1, "
                 "0, 0] }") "[[object]]\nname = 'zone'\nat = [0, 0, -5]\ntrigger = { half = "
                            "[1, 2, 3] }\n");
    REQUIRE(get_viewport()->view.line_count > 0);
    call_formatted("overlays", "{'grid': false}");
    assert_int_equal(get_viewport()->view.line_count, 0);
    call_formatted("overlays", "{'colliders': true}");
    assert_vector(compute_line_bounds(&get_viewport()->view).min, -1.5, 0.5, -0.5);
    assert_vector(compute_line_bounds(&get_viewport()->view).max, 3.5, 1.5, 0.5);
    call_formatted("overlays", "{'colliders': false, 'triggers': true}");
    assert_vector(compute_line_bounds(&get_viewport()->view).min, -1, -2, -8);
    assert_int_equal(get_viewport()->view.line_count, 12);
}

TEST(a_selected_spot_light_shows_its_cone_which_follows_its_object_and_rotations) {
    open_front_view("[[object]]\nname = 'arm'\nat = [1, 0, 0]\nrotate = [0, 0, 90]\n"
                    "[[light]]\nname = 'lamp'\nobject = 'arm'\nposition = [0, 0, 0]\n"
                    "intensity = 1\nrange = 2\ncone = 120\n");
    call_formatted("overlays", "{'grid': false, 'lights': false}");
    call_formatted("select", "{'targets': ['light:lamp']}");
    assert_vector(compute_line_bounds(&get_viewport()->view).min, 1, -sqrt(3), -sqrt(3));
    assert_vector(compute_line_bounds(&get_viewport()->view).max, 2, sqrt(3), sqrt(3));
    call_formatted("set", "{'target': 'object:arm', 'key': 'rotate', 'value': [0, 0, 0]}");
    assert_vector(compute_line_bounds(&get_viewport()->view).min, 1 - sqrt(3), -1, -sqrt(3));
    call_formatted("transform", "{'axis': [1, 0, 0], 'degrees': 90}");
    assert_vector(compute_line_bounds(&get_viewport()->view).min, 1 - sqrt(3), -sqrt(3), -1);
}

TEST(contacts_mark_the_corners_of_a_resting_box_even_asleep) {
    open_front_view(FLOOR CRATE);
    call_formatted("overlays", "{'contacts': true}");
    call_formatted("play", "{'paused': true}");
    assert_int_equal(get_viewport()->view.line_count, 0);
    step_ticks(300);
    const ph_view *view = &get_viewport()->view;
    assert_int_equal(view->line_count, 4 * 3);
    for (uint32_t i = 2; i < view->line_count; i += 3) {
        const ph_vec3 point = view->lines[i].from;
        assert_near(point.y, -3, 0.03);
        assert_near(fabsf(point.x) + fabsf(point.z), 1, 0.11);
    }
}

TEST(viewing_picking_and_drawing_never_change_a_hash) {
    open_front_view(FLOOR CRATE BOX("second", "at = [0.4, 0, 0]\nrotate = [10, 0, 20]\nbody = {}")
                        LAMP);
    call_formatted("play", "{'paused': true}");
    step_ticks(90);
    const uint64_t undisturbed = get_status()->hash;
    call_command("stop", NULL);
    call_formatted("overlays", "{'colliders': true, 'triggers': true, 'contacts': true}");
    call_formatted("play", "{'paused': true}");
    for (int i = 0; i < 30; i++) {
        call_formatted("view", "{'reset': true}");
        click_at(0, -2.5, "replace");
        call_command("frame_selection", NULL);
        step_ticks(3);
    }
    call_formatted("screenshot", "{'path': '%s', 'viewport': true, 'width': 64, 'height': 64}",
                   test_path("marked.png"));
    call_formatted("screenshot", "{'path': '%s', 'width': 64, 'height': 64}",
                   test_path("plain.png"));
    REQUIRE(test_read(test_path("marked.png")).size != test_read(test_path("plain.png")).size);
    assert_int_equal(get_status()->hash, undisturbed);
}

TEST(a_play_from_the_view_puts_the_player_there_or_else_the_camera) {
    open_front_view(FLOOR BOX("hero", "tags = ['player']\nbody = {}")
                        BOX("bystander", "at = [2, 0, 0]"));
    call_formatted("view", "{'at': [3, 4, 5]}");
    call_formatted("play", "{'paused': true, 'from_view': true}");
    assert_vector(get_vector("object:hero", "at"), 3, 4, 5);
    assert_int_equal(get_status()->pending, 0);
    step_ticks(10);
    call_command("restart", NULL);
    assert_vector(get_vector("object:hero", "at"), 3, 4, 5);
    call_command("stop", NULL);
    assert_vector(get_vector("object:hero", "at"), 0, 0, 0);

    open_front_view(BOX("hero", "character = { kind = '2d' }"));
    call_formatted("view", "{'at': [3, 4, 5]}");
    call_formatted("play", "{'paused': true, 'from_view': true}");
    assert_vector(get_vector("object:hero", "at"), 3, 4, 0);

    open_front_view(FLOOR);
    call_formatted("view", "{'at': [3, 4, 5]}");
    call_formatted("play", "{'from_view': true}");
    assert_vector(get_vector("camera", "at"), 3, 4, 5);
}

TEST(a_wrong_parameter_is_rejected_by_name_and_changes_nothing) {
    open_front_view(CRATE);
    assert_string_equal(expect_rejection(PH_WRONG_TYPE, "pick", "{\"at\": [1]}")->error.key, "at");
    assert_string_equal(
        expect_rejection(PH_OUT_OF_RANGE, "pick", "{\"at\": [0, 0], \"aspect\": 0}")->error.key,
        "aspect");
    assert_string_equal(
        expect_rejection(PH_UNKNOWN_NAME, "pick", "{\"at\": [0, 0], \"select\": \"all\"}")
            ->error.key,
        "select");
    assert_string_equal(
        expect_rejection(PH_WRONG_TYPE, "view", "{\"at\": [1, 2, 3], \"look_at\": [1, 2, \"x\"]}")
            ->error.key,
        "look_at");
    expect_rejection(PH_CONFLICT, "view", "{\"at\": [0, 0, 0]}");
    assert_false(ph_workbench_camera_is_free(workbench));
}
