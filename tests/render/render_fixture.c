#include "render/render_fixture.h"

#include <stdlib.h>

static ph_offscreen *shared_offscreen;

static void destroy_offscreen(void) { ph_offscreen_destroy(shared_offscreen); }

ph_offscreen *get_offscreen(void) {
    if (shared_offscreen) return shared_offscreen;
    shared_offscreen = ph_offscreen_create(&test_error);
    if (!shared_offscreen) test_skip_all(test_error.message);
    // Registered after the driver's exit handler, so that it runs first.
    atexit(destroy_offscreen);
    return shared_offscreen;
}

rendered_image render_view(ph_offscreen *offscreen, const ph_frame *frame, ph_view view) {
    ph_buffer bytes = {0};
    REQUIRE_OK(ph_offscreen_draw(offscreen, frame, &view, &bytes, &test_error));
    const uint32_t count = view.width * view.height;
    const rendered_image p = {PH_ARENA_NEW(test_arena(), ph_color, count), view.width, view.height,
                              view.camera ? *view.camera : frame->camera,
                              ph_offscreen_stats(offscreen)};
    for (uint32_t i = 0; i < count; i++) {
        const uint8_t *code = bytes.data + 4 * i;
        p.pixels[i] = (ph_color){(float)code[0] / 255, (float)code[1] / 255, (float)code[2] / 255};
        if (view.linear) memcpy(&p.pixels[i], bytes.data + i * sizeof(ph_vec4), sizeof(ph_color));
    }
    ph_buffer_free(&bytes);
    return p;
}

rendered_image render_linear(void) {
    return render_view(get_offscreen(), ph_session_frame(session),
                       (ph_view){.width = IMAGE_SIZE, .height = IMAGE_SIZE, .linear = true});
}

rendered_image render_srgb(void) {
    return render_view(get_offscreen(), ph_session_frame(session),
                       (ph_view){.width = IMAGE_SIZE, .height = IMAGE_SIZE});
}

ph_color get_pixel(rendered_image p, uint32_t x, uint32_t y) {
    REQUIRE(x < p.width && y < p.height);
    return p.pixels[y * p.width + x];
}

ph_color sample_at(rendered_image p, float x, float y, float z) {
    ph_vec2 at;
    REQUIRE(ph_camera_project(&p.camera, (float)p.width / (float)p.height, ph_v3(x, y, z), &at));
    REQUIRE(at.x >= 0 && at.y >= 0);
    return get_pixel(p, (uint32_t)(at.x * (float)p.width), (uint32_t)(at.y * (float)p.height));
}

uint32_t count_differing_pixels(rendered_image a, rendered_image b) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < a.width * a.height; i++)
        count += memcmp(&a.pixels[i], &b.pixels[i], sizeof(ph_color)) != 0;
    return count;
}

void write_image(const char *name, const char *texels) {
    static const char keys[] = "rgbw.<>^";
    static const uint8_t colors[][4] = {
        {255, 0, 0, 255}, {0, 255, 0, 255},    {0, 0, 255, 255},     {255, 255, 255, 255},
        {255, 0, 255, 0}, {37, 128, 218, 255}, {218, 128, 218, 255}, {128, 218, 218, 255}};
    uint8_t *pixels = ph_arena_alloc(test_arena(), 4 * strlen(texels));
    size_t count = 0;
    for (const char *c = texels; *c; c++) {
        if (*c != '/') memcpy(pixels + 4 * count++, colors[strchr(keys, *c) - keys], 4);
    }
    const uint32_t width = (uint32_t)strcspn(texels, "/");
    REQUIRE_OK(ph_png_write(test_path(name), width, (uint32_t)count / width, pixels, &test_error));
}
