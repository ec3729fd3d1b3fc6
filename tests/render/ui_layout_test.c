// Groups, clipping and nine-slice skins, as they reach the pixels.
#include "render/render_fixture.h"

#include <playhead/edit.h>

// The view has a pixel for every 10 UI units.
enum { VIEW_HEIGHT = 72 };

static const ph_ui_style red = {.color = {1, 0, 0}};

static rendered_image render_ui(uint32_t width) {
    return render_view(get_offscreen(), ph_session_frame(session),
                       (ph_view){.width = width, .height = VIEW_HEIGHT});
}

// Returns "left top right bottom", in pixels, of all that is mostly `color`; "" if nothing is.
static const char *find_bounds(rendered_image image, ph_color color) {
    uint32_t left = UINT32_MAX, top = UINT32_MAX, right = 0, bottom = 0;
    for (uint32_t i = 0; i < image.width * image.height; i++) {
        const ph_color p = image.pixels[i];
        if (fabsf(p.r - color.r) + fabsf(p.g - color.g) + fabsf(p.b - color.b) > 0.3f) continue;
        const uint32_t x = i % image.width, y = i / image.width;
        left = x < left ? x : left;
        top = y < top ? y : top;
        right = x >= right ? x + 1 : right;
        bottom = y + 1;
    }
    return right ? ph_arena_format(test_arena(), "%u %u %u %u", left, top, right, bottom) : "";
}

#define assert_red_bounds(width, expected)                                                         \
    assert_string_equal(find_bounds(render_ui(width), red.color), expected)

TEST(a_side_of_zero_is_empty_and_fill_spans_the_parent) {
    play_scene(NO_LIGHTING);
    IN_TICK {
        assert_ok(ph_ui_panel(world, (ph_ui_box){.offset = {20, 20}, .size = {0, 180}}, &red));
        assert_ok(ph_ui_panel(world, (ph_ui_box){.size = {180, 0}}, &red));
        assert_ok(ph_ui_panel(world, (ph_ui_box){0}, &red));
    }
    assert_red_bounds(128, "");
    IN_TICK ph_ui_panel(world, (ph_ui_box){{0.5f, 1}, .size = {-200, 100}, .fill = {1, 0}}, &red);
    assert_red_bounds(128, "10 62 118 72");
    assert_red_bounds(60, "10 62 50 72");
}

TEST(a_grid_in_half_of_the_screen_fits_any_aspect) {
    play_scene(NO_LIGHTING);
    IN_TICK {
        ph_ui_begin(world, (ph_ui_box){{1, 0}, .fill = {0.5f, 1}},
                    &(ph_ui_group){PH_LAYOUT_GRID, 3, 2, .gap = 20, .padding = 30});
        for (int i = 0; i < 6; i++) ph_ui_panel(world, PH_UI_FILL, i == 4 ? &red : NULL);
        ph_ui_end(world);
    }
    assert_red_bounds(80, "55 37 65 69");
    assert_red_bounds(140, "95 37 115 69");
}

TEST(rows_and_columns_advance_by_each_child_and_by_measured_text) {
    play_scene(NO_LIGHTING);
    const ph_ui_style wrapped = {.overflow = PH_OVERFLOW_WRAP};
    IN_TICK {
        ph_ui_begin(world, PH_UI_FILL, &(ph_ui_group){PH_LAYOUT_COLUMN, .gap = 10});
        ph_ui_text(world, (ph_ui_box){.size = {100, 50}}, &wrapped, "one two");
        ph_ui_begin(world, (ph_ui_box){.size = {0, 200}, .fill = {1, 0}},
                    &(ph_ui_group){PH_LAYOUT_ROW, .gap = 20});
        ph_ui_panel(world, (ph_ui_box){.fill = {0.25f, 1}}, NULL);
        ph_ui_panel(world, (ph_ui_box){{1, 1}, .size = {100, 50}}, &red);
        ph_ui_end(world);
        ph_ui_end(world);
    }
    assert_red_bounds(128, "34 26 44 31");
}

static void begin_nested_clips(void) {
    ph_ui_begin(world, (ph_ui_box){.offset = {100, 100}, .size = {300, 300}},
                &(ph_ui_group){.clips = true});
    ph_ui_begin(world, (ph_ui_box){.offset = {100, -50}, .size = {600, 200}},
                &(ph_ui_group){.scroll = {200, 200}, .clips = true});
}

TEST(nested_groups_clip_panels_and_text_to_their_intersection) {
    play_scene(NO_LIGHTING);
    const ph_ui_box large = {.size = {0, 700}};
    for (int is_text = 0; is_text <= 1; is_text++) {
        IN_TICK {
            begin_nested_clips();
            if (is_text) ph_ui_text(world, large, &red, "███");
            if (!is_text) ph_ui_panel(world, (ph_ui_box){.size = {900, 900}}, &red);
            ph_ui_end(world);
            ph_ui_end(world);
        }
        assert_red_bounds(128, "20 10 40 25");
    }
}

TEST(a_nine_slice_keeps_its_border_and_shrinks_it_only_to_fit) {
    write_image("frame.png", "gwwb/wrrw/gwwb");
    play_scene(NO_LIGHTING MATERIAL("frame", "texture = \"frame.png\"\nfilter = \"nearest\"\n"
                                             "border = [1, 1, 1, 1]\nborder_scale = 50"));
    const ph_ui_style skin = {.material = ph_material_find(world, "frame")};
    IN_TICK ph_ui_panel(world, PH_UI_FILL, &skin);
    assert_red_bounds(128, "5 5 123 67");
    assert_string_equal(find_bounds(render_ui(128), (ph_color){0, 0, 1}), "123 0 128 72");
    const ph_edit edit = {"material:frame", "border_scale", ph_value_number(100)};
    REQUIRE_OK(ph_session_edit(session, &edit, 1, &test_error));
    assert_red_bounds(128, "10 10 118 62");
    IN_TICK ph_ui_panel(world, (ph_ui_box){.size = {60, 400}}, &skin);
    assert_string_equal(find_bounds(render_ui(128), (ph_color){0, 1, 0}), "0 0 3 40");
}

TEST(unpaired_and_invalid_groups_are_reported_and_affect_no_later_tick) {
    play_scene(NO_LIGHTING);
    IN_TICK {
        assert_rejected(ph_ui_end(world), PH_WRONG_STATE, "ph_ui_begin");
        assert_rejected(ph_ui_begin(world, PH_UI_FILL, &(ph_ui_group){.gap = NAN}), PH_OUT_OF_RANGE,
                        "gap");
        ph_ui_panel(world, (ph_ui_box){.size = {100, 100}}, &red);
    }
    assert_red_bounds(128, "");
    assert_contains(get_log_text(), "no ph_ui_end");
    IN_TICK ph_ui_panel(world, (ph_ui_box){.size = {100, 100}}, &red);
    assert_red_bounds(128, "0 0 10 10");
}

TEST(a_control_in_a_group_keeps_its_order_and_one_outside_is_on_top) {
    play_scene(NO_LIGHTING);
    const ph_control slider = {"Rumble", .setting = "rumble", .color = {0, 1, 0}};
    for (int is_grouped = 0; is_grouped <= 1; is_grouped++) {
        IN_TICK {
            ph_ui_text(world, (ph_ui_box){.size = {0, 700}}, &red, "███");
            if (is_grouped) ph_ui_begin(world, PH_UI_FILL, NULL);
            ph_ui_control(world, PH_UI_FILL, &slider);
            if (is_grouped) ph_ui_end(world);
            ph_ui_panel(world, (ph_ui_box){{0.5f, 0}, .size = {100, 100}}, &red);
        }
        const rendered_image image = render_ui(128);
        assert_color(get_pixel(image, 64, 5), is_grouped, !is_grouped, 0, 0.01);
        assert_color(get_pixel(image, 40, 12), 0, 1, 0, 0.01);
    }
}
