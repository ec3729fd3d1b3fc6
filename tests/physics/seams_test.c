// A row of flush fixed colliders behaves as one slab.
#include "world/session_fixture.h"

enum { TILE_COUNT = 24 };

// Its top is at y = 0, from x = -0.5. `row_count` rows lie side by side, the first two about z = 0.
static const char *append_floor(const char *text, const char *keys, int tile_count, int row_count) {
    const double length = (double)TILE_COUNT / tile_count;
    for (int i = 0; i < tile_count * row_count; i++) {
        const int row = i / tile_count;
        text = ph_arena_format(
            test_arena(),
            "%s" OBJECT("tile%d", "%g, -0.5, %g", "mesh = \"box\"\nscale = [%g, 1, %g]") //
            "[object.body]\n" FIXED "%s\n",
            text, i, (i % tile_count + 0.5) * length - 0.5, row_count == 1 ? 0 : 2.0 * row - 1,
            length, 4.0 / row_count, keys);
    }
    return text;
}

typedef struct slide_result {
    ph_vec3 position, velocity;
    float max_height;
} slide_result;

static slide_result run_slide(const char *scene_text, uint32_t tick_count) {
    play_scene(scene_text);
    slide_result result = {0};
    for (uint32_t tick = 0; tick < tick_count; tick++) {
        step_session(1);
        result.max_height = ph_max(result.max_height, get_position("slider").y);
    }
    result.position = get_position("slider");
    result.velocity = ph_body_velocity(world, require_object("slider"));
    return result;
}

static void compare_with_slab(const char *shape, const char *tile_shape, double friction,
                              double speed, int row_count) {
    const char *slider =
        ph_arena_format(test_arena(),
                        OBJECT("slider", "0, 0.25, 0", "rotate = [90, 0, 0]") //
                        "[object.body]\n%s\nfriction = %g\nvelocity = [%g, 0, 0]\n",
                        shape, friction, speed);
    const char *keys =
        ph_arena_format(test_arena(), "shape = \"%s\"\nfriction = %g", tile_shape, friction);
    const uint32_t tick_count = (uint32_t)ph_min(90, (float)(20 * 60 / speed));
    const slide_result slab = run_slide(append_floor(slider, keys, 1, 1), tick_count);
    const slide_result tiles =
        run_slide(append_floor(slider, keys, TILE_COUNT, row_count), tick_count);
    const float position_error = ph_vec3_distance(slab.position, tiles.position);
    const float velocity_error = ph_vec3_distance(slab.velocity, tiles.velocity);
    if (position_error > 0.05f || velocity_error > 0.05f || tiles.max_height > 0.253f) {
        FAIL("%s\non %d rows of %s at %g m/s, friction %g: off by %g m and %g m/s, max height %g",
             shape, row_count, tile_shape, speed, friction, (double)position_error,
             (double)velocity_error, (double)tiles.max_height);
    }
}

static void compare_shapes_with_slab(const char *tile_shape, int row_count) {
    const char *const shapes[] = {
        "shape = \"sphere\"\nradius = 0.25",
        "half = [0.25, 0.25, 0.25]",
        "shape = \"capsule\"\nradius = 0.25\nhalf_height = 0.3",
        "shape = \"cylinder\"\nradius = 0.25\nhalf_height = 0.3",
        "shape = \"sphere\"\nradius = 0.25\nplane = \"xy\"",
        "half = [0.25, 0.25, 0.25]\nplane = \"xy\"",
    };
    for (size_t i = 0; i < PH_COUNT(shapes); i++) {
        compare_with_slab(shapes[i], tile_shape, 0, 5, row_count);
        compare_with_slab(shapes[i], tile_shape, 0.2, 7, row_count);
        compare_with_slab(shapes[i], tile_shape, 0, 70, row_count);
    }
}

TEST(bodies_slide_and_roll_over_box_tiles_as_over_a_slab) { compare_shapes_with_slab("box", 1); }
TEST(bodies_follow_a_seam_across_tile_corners) { compare_shapes_with_slab("box", 2); }
TEST(bodies_slide_and_roll_over_hull_tiles) { compare_shapes_with_slab("hull", 1); }
TEST(bodies_slide_and_roll_over_mesh_tiles) { compare_shapes_with_slab("mesh", 1); }

#define ROLLING_BALL BALL("slider", "0, 0.25, 0", "radius = 0.25\nvelocity = [5, 0, 0]")

TEST(events_name_each_tile) {
    play_scene(append_floor(ROLLING_BALL, "", TILE_COUNT, 1));
    step_session(30);
    const char *events = drain_events();
    assert_contains(events, "begin slider tile1");
    assert_contains(events, "end slider tile1");
    assert_contains(events, "begin slider tile2");
}

TEST(a_wall_or_a_step_on_a_tiled_floor_still_stops_a_body) {
    const char *const obstacles[] = {BOX("wall", "3, 0.5, 0", FIXED),
                                     BOX("step", "3, -0.4, 0", FIXED)};
    for (size_t i = 0; i < PH_COUNT(obstacles); i++) {
        const char *text = ph_arena_format(
            test_arena(),
            "%s" BOX("slider", "0, 0.1, 0", "half = [0.5, 0.1, 0.5]\nfriction = 0") //
            "velocity = [3, 0, 0]\n",
            obstacles[i]);
        play_scene(append_floor(text, "friction = 0", TILE_COUNT, 1));
        step_session(90);
        assert_true(get_position("slider").x < 2.02f);
    }
}

TEST(a_body_pressed_against_a_tiled_wall_falls_freely_and_is_never_grounded) {
    const char *text = "[physics]\ngravity = [-3, -10, 0]\n" //
        BOX("a", "0.75, 0, 0", "half = [0.25, 0.25, 0.25]\nplane = \"xy\"\nfriction = 0");
    for (int i = 0; i < 8; i++)
        text = ph_arena_format(test_arena(), "%s" BOX("t%d", "0, %d, 0", FIXED "friction = 0"),
                               text, i, -i);
    play_scene(text);
    for (int tick = 0; tick < 60; tick++) {
        step_session(1);
        assert_false(ph_body_grounded(world, require_object("a")));
    }
    assert_vec3(ph_body_velocity(world, require_object("a")), 0, -10, 0, 0.02);
}

TEST(a_ball_rolls_from_one_terrain_tile_to_the_next) {
    play_scene("[[terrain]]\nname = \"ground\"\nat = [-1, 0, -1.3]\ntiles = [4, 1]\n" ROLLING_BALL);
    step_session(60);
    const float speed = ph_body_velocity(world, require_object("slider")).x;
    for (int tick = 0; tick < 600; tick++) {
        step_session(1);
        assert_near(get_position("slider").y, 0.25, 0.003);
    }
    assert_near(ph_body_velocity(world, require_object("slider")).x, speed, 0.02);
}
