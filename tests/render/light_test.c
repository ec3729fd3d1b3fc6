// Light, shadow and the camera, checked against analytic results.
#include "render/render_fixture.h"

#define HOVERING(more) MESH_OBJECT("block", "box", "ground", "0, 2, 0", more)

TEST(a_matte_surface_gives_back_its_albedo_times_the_cosine) {
    play_scene(TOP_VIEW BLACK_SKY SUN("0, 1, 0") GROUND);
    assert_color(sample_at(render_linear(), 1, 0, 1), 0.5, 0.5, 0.5, 0.005);
    play_scene(TOP_VIEW BLACK_SKY SUN("1.732, 1, 0") GROUND);
    assert_color(sample_at(render_linear(), 1, 0, 1), 0.25, 0.25, 0.25, 0.005);
}

TEST(doubling_exposure_doubles_linear_light) {
    play_scene(GROUND HOVERING("") "[camera]\nat = [3, 3, 6]\n");
    ph_frame frame = *ph_session_frame(session);
    const rendered_image once = render_linear();
    frame.finish.exposure = 2;
    const rendered_image twice =
        render_view(get_offscreen(), &frame,
                    (ph_view){.width = IMAGE_SIZE, .height = IMAGE_SIZE, .linear = true});
    for (uint32_t i = 0; i < IMAGE_SIZE * IMAGE_SIZE; i++) {
        REQUIRE(once.pixels[i].g > 0);
        assert_near(twice.pixels[i].g / once.pixels[i].g, 2, 1e-4);
    }
}

TEST(the_suns_shadow_falls_where_geometry_says) {
    play_scene(TOP_VIEW BLACK_SKY SUN("-1, 1, 0") GROUND HOVERING(""));
    const rendered_image p = render_linear();
    // The block spans 1.5 to 2.5 in height, so at 45° its shadow spans 1 to 3.
    for (int i = 0; i < 8; i++) assert_near(sample_at(p, 1.3f + 0.2f * (float)i, 0, 0).r, 0, 0.005);
    const ph_vec2 lit[] = {{0.7f, 0}, {3.3f, 0}, {2, 0.8f}, {2, -0.8f}, {-2, 0}, {0, 0}};
    for (size_t i = 0; i < PH_COUNT(lit); i++)
        assert_near(sample_at(p, lit[i].x, 0, lit[i].y).r, 0.3536, 0.005);
}

TEST(an_object_can_cast_no_shadow_or_only_a_shadow) {
    play_scene(TOP_VIEW BLACK_SKY SUN("-1, 1, 0") GROUND RGB_MATERIALS MESH_OBJECT(
        "ghost", "box", "red", "0, 2, -2", "shadow = \"only\"")
                   MESH_OBJECT("vampire", "box", "red", "0, 2, 2", "shadow = \"none\"")
                       MESH_OBJECT("absent", "box", "red", "0, 2, 0", "hidden = true"));
    const rendered_image p = render_linear();
    assert_near(sample_at(p, 0, 0, -2).g, 0.3536, 0.005);
    assert_near(sample_at(p, 2, 0, -2).g, 0, 0.005);
    assert_color(sample_at(p, 0, 0, 2), 1, 0, 0, 0);
    assert_near(sample_at(p, 2, 0, 2).g, 0.3536, 0.005);
    assert_near(sample_at(p, 0, 0, 0).g + sample_at(p, 2, 0, 0).g, 2 * 0.3536, 0.01);
}

TEST(a_half_faded_object_casts_half_a_shadow) {
    play_scene(TOP_VIEW BLACK_SKY SUN("-1, 1, 0") GROUND HOVERING("fade = 0.5"));
    assert_near(sample_at(render_linear(), 2, 0, 0).r, 0.3536 / 2, 0.01);
}

TEST(shadows_hold_still_while_the_camera_moves) {
    play_scene(TOP_VIEW BLACK_SKY SUN("-1, 1, 0.3") GROUND HOVERING("rotate = [0, 25, 0]"));
    const rendered_image before = render_linear();
    ph_camera camera = before.camera;
    camera.at.x = camera.look_at.x = 8.0f / (float)IMAGE_SIZE; // one pixel
    const rendered_image after =
        render_view(get_offscreen(), ph_session_frame(session),
                    (ph_view){IMAGE_SIZE, IMAGE_SIZE, &camera, .linear = true});
    for (uint32_t y = 0; y < IMAGE_SIZE; y++) {
        for (uint32_t x = IMAGE_SIZE * 5 / 8; x < IMAGE_SIZE; x++)
            assert_near(get_pixel(after, x - 1, y).r, get_pixel(before, x, y).r, 0.01);
    }
}

TEST(near_and_far_objects_both_cast_shadows_in_a_large_scene) {
    play_scene(
        BLACK_SKY SUN("0, 1, 0") MATTE("ground", "0.5, 0.5, 0.5")
            MESH_OBJECT("ground", "plane", "ground", "0, 0, 0", "scale = 2000")
                MESH_OBJECT("near", "box", "ground", "0.5, 0.6, -4", "scale = 0.4") MESH_OBJECT(
                    "far", "box", "ground", "-40, 30, -200",
                    "scale = [60, 1, 240]\nshadow = \"only\"") "[camera]\nat = [0, 2, 0]\nlook_at "
                                                               "= [0, 0.8, -5]\nfar = 1000\n");
    const rendered_image p = render_view(get_offscreen(), ph_session_frame(session),
                                         (ph_view){256, 256, .linear = true});
    assert_near(sample_at(p, 0.5f, 0, -4).r, 0, 0.02);
    assert_near(sample_at(p, -0.2f, 0, -4).r, 0.5, 0.01);
    assert_near(sample_at(p, -35, 0, -150).r, 0, 0.02);
    assert_near(sample_at(p, 35, 0, -150).r, 0.5, 0.01);
}

TEST(a_point_light_falls_off_with_the_square_of_distance_and_ends_at_its_range) {
    play_scene(
        TOP_VIEW NO_LIGHTING GROUND LIGHT("a", "0, 2, 0", "intensity = 25.133\nrange = 100"));
    const rendered_image p = render_linear();
    assert_near(sample_at(p, 0, 0, 0).r, 1, 0.01);
    assert_near(sample_at(p, 2, 0, 0).r, 0.3536, 0.02);
    play_scene(TOP_VIEW NO_LIGHTING GROUND LIGHT("a", "0, 2, 0", "intensity = 25\nrange = 3"));
    assert_near(sample_at(render_linear(), 2.4f, 0, 0).r, 0, 0);
}

TEST(a_point_light_casts_shadows_every_way_unless_told_not_to) {
#define POSTS                                                                                      \
    TOP_VIEW NO_LIGHTING GROUND MESH_OBJECT("e", "box", "ground", "1.5, 1, 0", "scale = 0.5")      \
        MESH_OBJECT("w", "box", "ground", "-1.5, 1, 0", "scale = 0.5")                             \
            MESH_OBJECT("n", "box", "ground", "0, 1, -1.5", "scale = 0.5")                         \
                MESH_OBJECT("s", "box", "ground", "0, 1, 1.5", "scale = 0.5")                      \
                    MESH_OBJECT("under", "box", "ground", "0.4, 1, 0.4", "scale = 0.2")
    const ph_vec2 shaded[] = {{3, 0}, {-3, 0}, {0, 3}, {0, -3}, {0.8f, 0.8f}};
    play_scene(POSTS LIGHT("a", "0, 2, 0", "intensity = 25"));
    const rendered_image with = render_linear();
    play_scene(POSTS LIGHT("a", "0, 2, 0", "intensity = 25\nshadow = false"));
    const rendered_image without = render_linear();
    for (size_t i = 0; i < PH_COUNT(shaded); i++) {
        assert_near(sample_at(with, shaded[i].x, 0, shaded[i].y).r, 0, 0.002);
        REQUIRE(sample_at(without, shaded[i].x, 0, shaded[i].y).r > 0.1f);
    }
    assert_near(sample_at(with, -2, 0, 2).r, sample_at(without, -2, 0, 2).r, 0.002);
}

TEST(each_of_hundreds_of_lights_lights_its_own_patch) {
    enum { ACROSS = 16 };
    play_scene(TOP_VIEW NO_LIGHTING GROUND);
    ph_light lights[ACROSS * ACROSS];
    for (int i = 0; i < ACROSS * ACROSS; i++) {
        const int row = i / ACROSS;
        lights[i] = (ph_light){{(float)(i % ACROSS) / 2 - 3.75f, 0.1f, (float)row / 2 - 3.75f},
                               .intensity = 0.1f,
                               .color = {i % 3 == 0, i % 3 == 1, i % 3 == 2},
                               .range = 0.3f,
                               .shadow = true};
    }
    ph_frame frame = *ph_session_frame(session);
    frame.lights = lights;
    frame.light_count = PH_COUNT(lights);
    const rendered_image p =
        render_view(get_offscreen(), &frame, (ph_view){IMAGE_SIZE, IMAGE_SIZE, .linear = true});
    for (const ph_light *l = lights; l < lights + PH_COUNT(lights); l++) {
        const ph_color c = sample_at(p, l->position.x, 0, l->position.z);
        assert_color(((ph_color){c.r > 0.5f, c.g > 0.5f, c.b > 0.5f}), l->color.r, l->color.g,
                     l->color.b, 0);
    }
}

TEST(a_plain_sky_shows_its_colour_and_lights_what_faces_it) {
#define PLAIN_SKY "[sun]\nmodel = \"none\"\n[sky]\nkind = \"color\"\ncolor = [0.2, 0.4, 0.8]\n"
    play_scene(PLAIN_SKY);
    assert_color(get_pixel(render_linear(), 5, 5), 0.2, 0.4, 0.8, 0.001);
    play_scene(PLAIN_SKY "ambient = 0.5\n" TOP_VIEW GROUND);
    assert_color(get_pixel(render_linear(), 5, 5), 0.05, 0.1, 0.2, 0.001);
}

TEST(a_room_has_its_ceiling_above_and_its_floor_below) {
    play_scene("[camera]\nfov = 150\n[sky]\nkind = \"room\"\n"
               "room = { floor = [1, 0, 0], wall = [0, 1, 0], ceiling = [0, 0, 1] }\n");
    const rendered_image p = render_linear();
    REQUIRE(get_pixel(p, IMAGE_SIZE / 2, 0).b > 0.9f);
    REQUIRE(get_pixel(p, IMAGE_SIZE / 2, IMAGE_SIZE / 2 - 1).g > 0.7f);
    REQUIRE(get_pixel(p, IMAGE_SIZE / 2, IMAGE_SIZE - 1).r > 0.7f);
}

TEST(daylight_comes_from_the_east_then_the_west_and_not_at_night) {
    play_scene(TOP_VIEW BLACK_SKY GROUND HOVERING("") "[sun]\nhour = 9\nlatitude = 0\nday = 81\n");
    const rendered_image morning = render_linear();
    REQUIRE(sample_at(morning, -2, 0, 0).r == 0 && sample_at(morning, 2, 0, 0).r > 0.1f);
    play_scene(TOP_VIEW BLACK_SKY GROUND HOVERING("") "[sun]\nhour = 15\nlatitude = 0\nday = 81\n");
    const rendered_image afternoon = render_linear();
    REQUIRE(sample_at(afternoon, 2, 0, 0).r == 0 && sample_at(afternoon, -2, 0, 0).r > 0.1f);
    play_scene(TOP_VIEW GROUND "[sun]\nhour = 0\n");
    REQUIRE(sample_at(render_linear(), 0, 0, 0).b < 0.03f);
}

TEST(every_tone_mapper_keeps_order_black_and_middle_grey) {
    play_scene(NO_LIGHTING);
    ph_frame frame = *ph_session_frame(session);
    for (ph_tone tone = PH_TONE_NEUTRAL; tone <= PH_TONE_AGX; tone++) {
        frame.finish.tone = tone;
        float before = -1;
        static const float levels[] = {0, 0.05f, 0.18f, 0.6f, 1, 3};
        for (size_t i = 0; i < PH_COUNT(levels); i++) {
            frame.sky.color = (ph_color){levels[i], levels[i], levels[i]};
            const float code =
                get_pixel(render_view(get_offscreen(), &frame, (ph_view){.width = 1, .height = 1}),
                          0, 0)
                    .g;
            REQUIRE(code > before && code < 1);
            if (levels[i] == 0) assert_near(code, 0, 0);
            if (levels[i] == 0.18f)
                assert_near(code, 0.461, tone == PH_TONE_NEUTRAL ? 0.004 : 0.06);
            before = code;
        }
    }
}

// How many pixels of a row are neither black nor full red.
static uint32_t count_partly_red(rendered_image p, uint32_t row) {
    uint32_t count = 0;
    for (uint32_t x = 0; x < p.width; x++) count += fabsf(get_pixel(p, x, row).r - 0.5f) < 0.45f;
    return count;
}

TEST(edges_are_antialiased) {
    play_scene(FRONT_VIEW NO_LIGHTING RGB_MATERIALS MESH_OBJECT("a", "quad", "red", "0, 0, 0",
                                                                "scale = 6\nrotate = [0, 0, 20]"));
    const rendered_image p = render_linear();
    uint32_t count = 0;
    for (uint32_t row = IMAGE_SIZE / 4; row < IMAGE_SIZE * 3 / 4; row++)
        count += count_partly_red(p, row);
    REQUIRE(count > IMAGE_SIZE / 2);
}

TEST(only_what_is_out_of_focus_blurs) {
    play_scene(
        NO_LIGHTING RGB_MATERIALS MESH_OBJECT("near", "quad", "red", "0, 0.2, 3", "scale = 0.3")
            MESH_OBJECT("far", "quad", "red", "0, -4, -35", "scale = 6"));
    ph_camera camera = ph_session_frame(session)->camera;
    camera.fstop = 0.3f;
    camera.focus = 2;
    const ph_view view = {256, 256, &camera, .linear = true};
    const uint32_t near_row = 93;
    const uint32_t far_row = 163;
    rendered_image p = render_view(get_offscreen(), ph_session_frame(session), view);
    REQUIRE(count_partly_red(p, near_row) <= 4 && count_partly_red(p, far_row) >= 12);
    camera.focus = 40;
    p = render_view(get_offscreen(), ph_session_frame(session), view);
    REQUIRE(count_partly_red(p, near_row) >= 12 && count_partly_red(p, far_row) <= 4);
}
