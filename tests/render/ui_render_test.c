// Panels and images on screen, among its text.
#include "render/render_fixture.h"

static const ph_ui_style red = {.color = {1, 0, 0}};

TEST(a_panel_keeps_its_fraction_of_the_height_and_its_corner_at_any_size) {
    play_scene(NO_LIGHTING);
    IN_TICK assert_ok(ph_ui_panel(world, (ph_ui_box){{1, 1}, {-72, -72}, .size = {144, 72}}, &red));
    for (uint32_t height = 40; height <= 80; height += 40) {
        const uint32_t width = 200, unit = height / 10;
        const rendered_image p = render_view(get_offscreen(), ph_session_frame(session),
                                             (ph_view){.width = width, .height = height});
        uint32_t count = 0;
        for (uint32_t i = 0; i < width * height; i++) count += p.pixels[i].r == 1;
        assert_int_equal(count, 2 * unit * unit);
        assert_color(get_pixel(p, width - unit - 1, height - unit - 1), 1, 0, 0, 0);
        assert_color(get_pixel(p, width - 3 * unit, height - 2 * unit), 1, 0, 0, 0);
    }
}

TEST(what_is_drawn_later_lies_on_top_and_an_image_shows_its_region) {
    write_image("icons.png", "gb/w.");
    play_scene(NO_LIGHTING MATERIAL("icons", "texture = \"icons.png\"\nfilter = \"nearest\""));
    const ph_ui_box middle = {{0.5f, 0.5f}, .size = {0, 400}};
    IN_TICK {
        ph_ui_text(world, middle, NULL, "█");
        ph_ui_panel(world, PH_UI_FILL, &(ph_ui_style){.color = {1, 0, 0}, .radius = 200});
        ph_ui_panel(world, (ph_ui_box){{0.5f, 0}, .size = {200, 200}},
                    &(ph_ui_style){.material = ph_material_find(world, "icons"),
                                   .region = {0.5f, 0, 0.5f, 1}});
    }
    const rendered_image covered = render_srgb();
    assert_color(get_pixel(covered, IMAGE_SIZE / 2, IMAGE_SIZE / 2), 1, 0, 0, 0);
    assert_color(get_pixel(covered, 0, 0), 0, 0, 0, 0.01);
    assert_color(get_pixel(covered, IMAGE_SIZE / 2, 5), 0, 0, 1, 0.01);
    assert_color(get_pixel(covered, IMAGE_SIZE / 2, 20), 1, 0, 0, 0);
    IN_TICK {
        ph_ui_panel(world, PH_UI_FILL, &red);
        ph_ui_text(world, middle, NULL, "█");
    }
    assert_color(get_pixel(render_srgb(), IMAGE_SIZE / 2, IMAGE_SIZE / 2), 1, 1, 1, 0.01);
}

TEST(text_shrinks_to_its_width) {
    play_scene(NO_LIGHTING);
    IN_TICK ph_ui_text(world, (ph_ui_box){.size = {360, 300}}, NULL, "██████");
    const rendered_image p = render_srgb();
    assert_color(get_pixel(p, IMAGE_SIZE / 2 - 8, 5), 1, 1, 1, 0.1);
    for (uint32_t y = 0; y < IMAGE_SIZE; y++)
        assert_color(get_pixel(p, IMAGE_SIZE / 2 + 4, y), 0, 0, 0, 0.01);
}
