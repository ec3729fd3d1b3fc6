// The variants of PNG and JPEG, from generated files to a frame's pixels.
#include "support/test.h"

#include <playhead/session.h>

#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>
#include <png.h>

// NULL, with `test_error`, if the image is rejected.
static const uint8_t *load_pixels(ph_bytes file) {
    test_write_bytes("image", file);
    ph_problems problems = {0};
    ph_scene *scene =
        ph_scene_load(test_write("a.scene.toml", "[materials.m]\ntexture = 'image'\n"), &problems);
    if (!scene) test_error = problems.items[0].error;
    ph_problems_free(&problems);
    if (!scene) return NULL;
    ph_session *session = ph_session_create(&(ph_session_desc){.scene = scene}, &test_error);
    const ph_image *image = &ph_session_frame(session)->images[0];
    const size_t size = (size_t)image->width * image->height * 4;
    const uint8_t *pixels = memcpy(ph_arena_alloc(test_arena(), size), image->pixels, size);
    ph_session_destroy(session);
    ph_scene_release(scene);
    return pixels;
}

typedef struct png_case {
    int color_type, bit_depth;
    const char *row;      // two pixels
    const char *expected; // as RGBA
} png_case;

// With a gamma of 1, and an ICC profile chunk that is not valid.
static ph_bytes encode_png(const png_case *c, int interlace) {
    FILE *file = fopen(test_path("encoded.png"), "wb");
    REQUIRE(file);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, 2, 1, c->bit_depth, c->color_type, interlace, 0, 0);
    png_set_gAMA_fixed(png, info, PNG_FP_1);
    png_write_info_before_PLTE(png, info);
    png_write_chunk(png, (png_const_bytep) "iCCP", (png_const_bytep) "name\0\0junk", 10);
    if (c->color_type == PNG_COLOR_TYPE_PALETTE) {
        png_set_PLTE(png, info, (const png_color[]){{1, 2, 3}, {0x80, 0x40, 0x20}}, 2);
        png_set_tRNS(png, info, (const png_byte[]){0x7f}, 1, NULL);
    }
    png_write_info(png, info);
    png_write_image(png, &(png_bytep){(png_bytep)c->row});
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    fclose(file);
    return test_read(test_path("encoded.png"));
}

TEST(every_kind_of_png_keeps_its_stored_values_whatever_its_gamma) {
    static const png_case cases[] = {
        {PNG_COLOR_TYPE_RGB, 8, "\x80\x40\x20\1\2\3", "\x80\x40\x20\xff\1\2\3\xff"},
        {PNG_COLOR_TYPE_RGBA, 16, "\x80\x80\x40\x40\x20\x20\x7f\x7f\1\1\2\2\3\3\0\0",
         "\x80\x40\x20\x7f\1\2\3\0"},
        {PNG_COLOR_TYPE_GRAY, 2, "\x60", "\x55\x55\x55\xff\xaa\xaa\xaa\xff"},
        {PNG_COLOR_TYPE_GRAY, 16, "\x80\x80\x10\x10", "\x80\x80\x80\xff\x10\x10\x10\xff"},
        {PNG_COLOR_TYPE_GRAY_ALPHA, 8, "\x80\x40\x10\xff", "\x80\x80\x80\x40\x10\x10\x10\xff"},
        {PNG_COLOR_TYPE_PALETTE, 1, "\x40", "\1\2\3\x7f\x80\x40\x20\xff"},
    };
    for (const png_case *c = cases; c != cases + PH_COUNT(cases); c++) {
        assert_memory_equal(load_pixels(encode_png(c, PNG_INTERLACE_NONE)), c->expected, 8);
        assert_memory_equal(load_pixels(encode_png(c, PNG_INTERLACE_ADAM7)), c->expected, 8);
    }
}

enum { JPEG_SIDE = 64 };

static const uint8_t ORANGE[] = {200, 100, 20, 255};

static ph_bytes encode_jpeg(const uint8_t *pixel, J_COLOR_SPACE input, J_COLOR_SPACE stored,
                            bool is_progressive) {
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    jpeg_create_compress(&jpeg);
    FILE *file = fopen(test_path("encoded.jpg"), "wb");
    REQUIRE(file);
    jpeg_stdio_dest(&jpeg, file);
    jpeg.image_width = jpeg.image_height = JPEG_SIDE;
    jpeg.input_components = 4;
    jpeg.in_color_space = input;
    jpeg_set_defaults(&jpeg);
    jpeg_set_colorspace(&jpeg, stored);
    jpeg_set_quality(&jpeg, 100, TRUE);
    if (is_progressive) jpeg_simple_progression(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    uint8_t row[JPEG_SIDE * 4];
    for (size_t i = 0; i < sizeof row; i++) row[i] = pixel[i % 4];
    for (int y = 0; y < JPEG_SIDE; y++) jpeg_write_scanlines(&jpeg, &(JSAMPROW){row}, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    fclose(file);
    return test_read(test_path("encoded.jpg"));
}

static void assert_last_pixel_is_orange(ph_bytes file) {
    const uint8_t *pixels = load_pixels(file);
    if (!pixels) FAIL("%s", test_error.message);
    for (int i = 0; i < 4; i++)
        assert_near(pixels[(JPEG_SIDE * JPEG_SIDE - 1) * 4 + i], ORANGE[i], 2);
}

TEST(progressive_and_cmyk_jpegs_become_rgba) {
    assert_last_pixel_is_orange(encode_jpeg(ORANGE, JCS_EXT_RGBA, JCS_YCbCr, true));
    static const uint8_t inverted_inks[] = {250, 125, 25, 204};
    assert_last_pixel_is_orange(encode_jpeg(inverted_inks, JCS_CMYK, JCS_CMYK, false));
    assert_last_pixel_is_orange(encode_jpeg(inverted_inks, JCS_CMYK, JCS_YCCK, true));
}

TEST(a_jpeg_with_a_warning_loads_unless_its_scan_is_truncated) {
    const ph_bytes file = encode_jpeg(ORANGE, JCS_EXT_RGBA, JCS_YCbCr, false);
    assert_last_pixel_is_orange((ph_bytes){file.data, file.size - 2}); // no end marker
    // A shorter APP0 segment leaves stray bytes before the next marker.
    ((uint8_t *)file.data)[5] -= 2;
    assert_last_pixel_is_orange(file);
    REQUIRE(!load_pixels((ph_bytes){file.data, file.size - 20}));
    assert_contains(test_error.message,
                    "\"image\": the JPEG image is damaged: the file is truncated");
}
