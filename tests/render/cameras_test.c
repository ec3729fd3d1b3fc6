// Several cameras: areas of the screen, textures, layers, shake and screen points.
#include "render/render_fixture.h"

#include <playhead/history.h>

#define RIG(name, keys)                                                                            \
    "[[rig]]\nname = \"" name                                                                      \
    "\"\nkind = \"follow\"\noffset = [0, 0, 10]\northographic = 4\n" keys "\n"
#define WALL(name, x, more) MESH_OBJECT(name, "box", name, x ", 0, 0", "scale = 6\n" more)
// Three walls, of which the world's camera sees the blue one.
#define WALLS                                                                                      \
    FRONT_VIEW NO_LIGHTING RGB_MATERIALS WALL("red", "-20", "") WALL("green", "20", "")            \
        WALL("blue", "0", "")
#define SPLIT_SCREEN                                                                               \
    WALLS RIG("left", "target = \"red\"\nview.area = [0, 0, 0.5, 1]")                              \
        RIG("right", "target = \"green\"\nview.area = [0.5, 0, 0.5, 1]")

enum { LEFT = IMAGE_SIZE / 4, CENTRE = IMAGE_SIZE / 2, RIGHT = IMAGE_SIZE * 3 / 4 };

TEST(each_rig_draws_its_area_and_a_free_camera_draws_none) {
    play_scene(SPLIT_SCREEN);
    assert_null(ph_rig_current(world));
    const rendered_image split = render_linear();
    assert_color(get_pixel(split, CENTRE - 1, CENTRE), 1, 0, 0, 0.01);
    assert_color(get_pixel(split, CENTRE, CENTRE), 0, 1, 0, 0.01);
    assert_int_equal(split.stats.objects_drawn, 2); // the world's camera is covered

    const ph_camera camera = ph_world_camera(world);
    const rendered_image free_view =
        render_view(get_offscreen(), ph_session_frame(session),
                    (ph_view){IMAGE_SIZE, IMAGE_SIZE, &camera, .linear = true});
    assert_color(get_pixel(free_view, LEFT, CENTRE), 0, 0, 1, 0.01);
}

TEST(an_inset_lies_over_the_world_camera_and_under_the_ui) {
    play_scene(WALLS RIG("inset", "target = \"red\"\nview.area = [0, 0, 0.5, 0.5]"));
    const rendered_image plain = render_srgb();
    assert_color(get_pixel(plain, LEFT, LEFT), 1, 0, 0, 0.05);
    assert_color(get_pixel(plain, LEFT, RIGHT), 0, 0, 1, 0.05);
    IN_TICK assert_ok(ph_draw_text(world, (ph_vec2){0.1f, 0.1f}, "over"));
    REQUIRE(count_differing_pixels(plain, render_srgb()) > 0);
}

TEST(a_material_shows_what_a_rig_draws_the_right_way_up) {
    play_scene(
        FRONT_VIEW NO_LIGHTING RGB_MATERIALS FLAT("screen", "1, 1, 1") MESH_OBJECT(
            "monitor", "quad", "screen", "0, 0, 0", "scale = 8")
            MESH_OBJECT("top", "box", "red", "49, 1, 0", "scale = 2") MESH_OBJECT(
                "bottom", "box", "green", "51, -1, 0", "scale = 2") OBJECT("mount", "50, 0, 0", "")
                RIG("spy",
                    "target = \"mount\"\nview = { material = \"screen\", size = [32, 32] }"));
    const rendered_image image = render_srgb();
    assert_color(get_pixel(image, LEFT, LEFT), 1, 0, 0, 0.05);
    assert_color(get_pixel(image, RIGHT, RIGHT), 0, 1, 0, 0.05);
    assert_color(get_pixel(image, RIGHT, LEFT), 0, 0, 0, 0.05);
}

TEST(a_camera_that_sees_its_own_texture_does_not_depend_on_earlier_frames) {
    play_scene(WALLS FLAT("screen", "1, 1, 1")
                   MESH_OBJECT("monitor", "quad", "screen", "0, 0, 4", "scale = 3")
                       RIG("mirror", "view.material = \"screen\""));
    const rendered_image first = render_srgb();
    assert_color(get_pixel(first, CENTRE, CENTRE), 0, 0, 0, 0.05);
    assert_int_equal(count_differing_pixels(first, render_srgb()), 0);
}

TEST(a_screen_effect_tells_areas_apart_and_is_not_in_a_texture) {
    test_write("invert.glsl",
               "void shade(inout Pixel p) { if (p.area.x == 0.0) p.color = 1.0 - p.color; }");
#define INVERTED "[finish]\nshader = 'invert.glsl'\n"
    play_scene(SPLIT_SCREEN INVERTED);
    assert_color(get_pixel(render_srgb(), LEFT, CENTRE), 0, 1, 1, 0.05);
    assert_color(get_pixel(render_srgb(), RIGHT, CENTRE), 0, 1, 0, 0.05);
    play_scene(WALLS INVERTED FLAT("screen", "1, 1, 1")
                   MESH_OBJECT("monitor", "quad", "screen", "0, 0, 4", "scale = 3")
                       RIG("spy", "target = 'red'\nview.material = 'screen'"));
    assert_color(get_pixel(render_srgb(), CENTRE, CENTRE), 0, 1, 1, 0.05);
}

TEST(a_camera_omits_its_hidden_layers) {
    play_scene(WALLS MESH_OBJECT("marker", "box", "red", "0, 0, 5", "scale = 3\nview_layer = 31")
                   RIG("main", "target = \"blue\"\nview.hidden_layers = 0x80000000")
                       RIG("map", "view.area = [0, 0, 0.25, 0.25]"));
    const rendered_image image = render_linear();
    assert_color(get_pixel(image, CENTRE, CENTRE), 0, 0, 1, 0.01);
    assert_color(get_pixel(image, LEFT / 2, LEFT / 2), 1, 0, 0, 0.01);
}

TEST(screen_points_convert_through_each_area) {
    play_scene(SPLIT_SCREEN);
    ph_ray ray;
    REQUIRE(ph_rig_screen_to_ray(world, "right", (ph_vec2){0.75f, 0.25f}, &ray));
    assert_vec3(ray.from, 20, 1, 10, 1e-4);
    REQUIRE(!ph_rig_screen_to_ray(world, "left", (ph_vec2){0.75f, 0.25f}, &ray));
    ph_vec2 screen;
    REQUIRE(ph_rig_world_to_screen(world, "left", ph_v3(-19, 0, 0), &screen));
    assert_near(screen.x, 0.25 + 1 / (4 * 16.0 / 9), 1e-4);
    REQUIRE(!ph_rig_world_to_screen(world, "left", ph_v3(20, 0, 0), &screen));
}

static void shake_right_once(ph_world *w) {
    if (ph_world_tick(w) == 1) ph_rig_shake(w, "right", 1);
}

TEST(a_shake_moves_only_its_camera_and_rewinds) {
    play_game(SPLIT_SCREEN, GAME(.tick = shake_right_once));
    step_session(6);
    const ph_vec3 shaken = ph_session_frame(session)->cameras[1].camera.at;
    REQUIRE(!ph_vec3_equal(shaken, ph_v3(20, 0, 10)));
    assert_vec3(ph_session_frame(session)->cameras[0].camera.at, -20, 0, 10, 0);
    step_session(200);
    assert_vec3(ph_session_frame(session)->cameras[1].camera.at, 20, 0, 10, 0);
    assert_int_equal(ph_session_seek(session, 6, &test_error), PH_OK);
    assert_vec3(ph_session_frame(session)->cameras[1].camera.at, shaken.x, shaken.y, shaken.z, 0);
}

#define EYES(name, x)                                                                              \
    "[[rig]]\nname = \"" name "\"\nkind = \"first-person\"\ntarget = \"blue\"\nview.area = [" x    \
    ", 0, 0.5, 1]\n"

TEST(each_rig_has_its_own_heading) {
    play_scene(WALLS EYES("left", "0") EYES("right", "0.5") RIG("main", "") RIG("unused", ""));
    IN_TICK {
        assert_ok(ph_rig_turn(world, "right", (ph_vec2){90, 0}));
        assert_rejected(ph_rig_use(world, "left", 0) != PH_OK, PH_CONFLICT, "has a view");
        assert_rejected(ph_rig_shake(world, "unused", 1) != PH_OK, PH_WRONG_STATE, "not in use");
    }
    assert_near(ph_rig_get_heading(world, "right").x, 90, 1e-4);
    assert_vec3(ph_rig_steer(world, "right", (ph_vec2){0, 1}), 1, 0, 0, 1e-4);
    assert_vec3(ph_rig_steer(world, "left", (ph_vec2){0, 1}), 0, 0, -1, 1e-4);
    assert_string_equal(ph_rig_current(world), "main");
}

TEST(a_camera_stays_where_its_destroyed_target_was) {
    play_scene(SPLIT_SCREEN);
    IN_TICK assert_ok(teleport_named("red", -30, 2, 0));
    IN_TICK assert_ok(ph_destroy(world, require_object("red")));
    step_session(2);
    assert_vec3(ph_rig_get_camera(world, "left").at, -30, 2, 10, 1e-4);
}
