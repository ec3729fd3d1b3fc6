// Unlit materials and sprites bypass tone mapping.
#include "render/render_fixture.h"

#include <png.h>

#define RAMP_MATERIAL                                                                              \
    MATERIAL("ramp", "unlit = true\nbase = 1\ntexture = \"ramp.png\"\nfilter = \"nearest\"")
#define RAMP_QUAD(keys) MESH_OBJECT("quad", "quad", "ramp", "0, 0, 0", "scale = 8\n" keys)

enum { RAMP_SIDE = 16 };

// Each channel takes every 8-bit value once.
static void get_ramp_texel(uint32_t index, uint8_t rgb[3]) {
    rgb[0] = (uint8_t)index;
    rgb[1] = (uint8_t)(255 - index);
    rgb[2] = (uint8_t)(index * 7);
}

static void play_with_ramp(const char *scene) {
    uint8_t texels[RAMP_SIDE * RAMP_SIDE][3];
    for (uint32_t i = 0; i < PH_COUNT(texels); i++) get_ramp_texel(i, texels[i]);
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = RAMP_SIDE,
                     .height = RAMP_SIDE,
                     .format = PNG_FORMAT_RGB};
    REQUIRE(png_image_write_to_file(&png, test_path("ramp.png"), 0, texels, 0, NULL));
    play_scene(scene);
}

static void assert_ramp_is_exact(rendered_image image) {
    const uint32_t cell = IMAGE_SIZE / RAMP_SIDE;
    for (uint32_t i = 0; i < RAMP_SIDE * RAMP_SIDE; i++) {
        uint8_t expected[3];
        get_ramp_texel(i, expected);
        assert_color(
            get_pixel(image, i % RAMP_SIDE * cell + cell / 2, i / RAMP_SIDE * cell + cell / 2),
            expected[0] / 255.0, expected[1] / 255.0, expected[2] / 255.0, 1e-4);
    }
}

TEST(an_unlit_material_shows_every_texel_value_with_every_tone) {
    play_with_ramp(FRONT_VIEW NO_LIGHTING RAMP_MATERIAL RAMP_QUAD(""));
    ph_frame frame = *ph_session_frame(session);
    for (frame.finish.tone = PH_TONE_NEUTRAL; frame.finish.tone <= PH_TONE_AGX; frame.finish.tone++)
        assert_ramp_is_exact(render_view(get_offscreen(), &frame,
                                         (ph_view){.width = IMAGE_SIZE, .height = IMAGE_SIZE}));
    play_with_ramp(FRONT_VIEW NO_LIGHTING RAMP_MATERIAL RAMP_QUAD("order = 1"));
    assert_ramp_is_exact(render_srgb());
}

TEST(a_drawn_sprite_shows_every_texel_value) {
    play_with_ramp(FRONT_VIEW NO_LIGHTING RAMP_MATERIAL);
    IN_TICK assert_ok(
        ph_draw_sprite(world, &(ph_sprite){.size = {8, 8},
                                           .color = {1, 1, 1},
                                           .material = ph_material_find(world, "ramp")}));
    assert_ramp_is_exact(render_srgb());
}

TEST(a_lit_surface_behind_clear_texels_is_still_tone_mapped) {
#define LAMP                                                                                       \
    MATERIAL("lamp", "emission = 1") MESH_OBJECT("lamp", "quad", "lamp", "0, 0, -1", "scale = 8")
    play_scene(FRONT_VIEW NO_LIGHTING LAMP);
    const float expected = sample_at(render_srgb(), 2, 0, 0).r;
    REQUIRE(expected < 0.98f);
    write_image("ramp.png", "w.");
    play_scene(FRONT_VIEW NO_LIGHTING LAMP RAMP_MATERIAL RAMP_QUAD(""));
    const rendered_image image = render_srgb();
    assert_color(sample_at(image, -2, 0, 0), 1, 1, 1, 0);
    assert_color(sample_at(image, 2, 0, 0), expected, expected, expected, 0);
}
