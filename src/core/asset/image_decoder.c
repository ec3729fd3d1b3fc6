// PNG and JPEG files to 8-bit RGBA. Stored values are kept: gamma and colour profiles are ignored,
// as glTF requires, since a material's slot says whether a texture is sRGB or data.
#include "core/asset/asset_builder.h"

#include "base/allocation.h"
#include "base/hash_functions.h"

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>
#include <png.h>

// Last, because its codes depend on the configuration that jpeglib.h includes.
#include <jerror.h>

// A crafted progressive JPEG could otherwise take hours.
enum { MAX_JPEG_SCANS = 500 };

// Both libraries report an error through a callback that must not return.
typedef struct image_reader {
    ph_bytes unread;
    ph_arena *arena;
    ph_image *image;
    ph_error error;
    jmp_buf on_error;
    bool has_reached_end; // of the file, for a JPEG
} image_reader;

static _Noreturn void fail_as_damaged(image_reader *reader, const char *format_name,
                                      const char *cause) {
    ph_error_set(&reader->error, PH_MALFORMED, "the %s image is damaged: %s", format_name, cause);
    longjmp(reader->on_error, 1);
}

static uint8_t *allocate_pixels(image_reader *reader, uint32_t width, uint32_t height) {
    if (width > ASSET_MAX_IMAGE_SIDE || height > ASSET_MAX_IMAGE_SIDE) {
        ph_error_set(&reader->error, PH_TOO_BIG,
                     "the image is %u by %u pixels, and the limit is %d", width, height,
                     ASSET_MAX_IMAGE_SIDE);
        longjmp(reader->on_error, 1);
    }
    uint8_t *pixels = ph_arena_alloc(reader->arena, (size_t)width * height * 4);
    *reader->image = (ph_image){.width = width, .height = height, .pixels = pixels};
    return pixels;
}

static void on_png_error(png_structp png, const char *message) {
    fail_as_damaged(png_get_error_ptr(png), "PNG", message);
}

static void ignore_png_warning(png_structp png, const char *message) { (void)png, (void)message; }

static void read_png_bytes(png_structp png, uint8_t *data, size_t size) {
    ph_bytes *unread = png_get_io_ptr(png);
    if (size > unread->size) png_error(png, "the file is truncated");
    memcpy(data, unread->data, size);
    *unread = (ph_bytes){unread->data + size, unread->size - size};
}

static void read_png(image_reader *reader, png_structp png, png_infop info) {
    if (setjmp(reader->on_error)) return;
    png_set_read_fn(png, &reader->unread, read_png_bytes);
    // Skips every ancillary chunk except tRNS.
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(png, info);
    const size_t width = png_get_image_width(png, info);
    const uint32_t height = png_get_image_height(png, info);
    uint8_t *pixels = allocate_pixels(reader, (uint32_t)width, height);
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 255, PNG_FILLER_AFTER);
    const int pass_count = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < pass_count; pass++) {
        for (uint32_t y = 0; y < height; y++) png_read_row(png, pixels + y * width * 4, NULL);
    }
}

static void decode_png(image_reader *reader) {
    png_structp png = check_allocation(
        png_create_read_struct(PNG_LIBPNG_VER_STRING, reader, on_png_error, ignore_png_warning));
    png_infop info = check_allocation(png_create_info_struct(png));
    read_png(reader, png, info);
    png_destroy_read_struct(&png, &info, NULL);
}

static void on_jpeg_error(j_common_ptr jpeg) {
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    fail_as_damaged(jpeg->client_data, "JPEG", message);
}

// The library recovers from a warning. Only running out of file inside a scan is an error here,
// because the missing part of the image would be grey.
static void on_jpeg_warning(j_common_ptr jpeg, int level) {
    (void)level;
    image_reader *reader = jpeg->client_data;
    reader->has_reached_end |= jpeg->err->msg_code == JWRN_JPEG_EOF;
    if (reader->has_reached_end && jpeg->err->msg_code == JWRN_HIT_MARKER)
        fail_as_damaged(reader, "JPEG", "the file is truncated");
}

static void check_jpeg_scan_count(j_common_ptr jpeg) {
    if (((j_decompress_ptr)jpeg)->input_scan_number > MAX_JPEG_SCANS)
        fail_as_damaged(jpeg->client_data, "JPEG", "it has too many scans");
}

// Adobe's programs store each ink inverted.
static void convert_cmyk_to_rgba(uint8_t *pixels, size_t pixel_count, bool is_inverted) {
    const unsigned mask = is_inverted ? 0 : 255;
    for (uint8_t *pixel = pixels; pixel != pixels + pixel_count * 4; pixel += 4) {
        for (int i = 0; i < 3; i++)
            pixel[i] = (uint8_t)(((pixel[i] ^ mask) * (pixel[3] ^ mask) + 127) / 255);
        pixel[3] = 255;
    }
}

static void read_jpeg(image_reader *reader, j_decompress_ptr jpeg,
                      struct jpeg_progress_mgr *progress) {
    if (setjmp(reader->on_error)) return;
    jpeg_create_decompress(jpeg);
    jpeg->progress = progress;
    jpeg_mem_src(jpeg, reader->unread.data, reader->unread.size);
    jpeg_read_header(jpeg, TRUE);
    uint8_t *pixels = allocate_pixels(reader, jpeg->image_width, jpeg->image_height);
    const bool is_cmyk = jpeg->out_color_space == JCS_CMYK;
    if (!is_cmyk) jpeg->out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(jpeg);
    const size_t width = jpeg->output_width;
    while (jpeg->output_scanline < jpeg->output_height)
        jpeg_read_scanlines(jpeg, &(JSAMPROW){pixels + jpeg->output_scanline * width * 4}, 1);
    if (is_cmyk) convert_cmyk_to_rgba(pixels, width * jpeg->output_height, jpeg->saw_Adobe_marker);
}

static void decode_jpeg(image_reader *reader) {
    struct jpeg_error_mgr errors;
    struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&errors), .client_data = reader};
    errors.error_exit = on_jpeg_error;
    errors.emit_message = on_jpeg_warning;
    struct jpeg_progress_mgr progress = {.progress_monitor = check_jpeg_scan_count};
    read_jpeg(reader, &jpeg, &progress);
    jpeg_destroy_decompress(&jpeg);
}

ph_status image_decode(ph_bytes bytes, ph_arena *arena, ph_image *image, ph_error *err) {
    const bool png = bytes_start_with(bytes, "\x89PNG");
    if (!png && !bytes_start_with(bytes, "\xff\xd8"))
        return ph_error_set(err, PH_MALFORMED, "the image is neither a PNG nor a JPEG");
    image_reader reader = {.unread = bytes, .arena = arena, .image = image};
    (png ? decode_png : decode_jpeg)(&reader);
    if (reader.error.code != PH_OK)
        return ph_error_set(err, reader.error.code, "%s", reader.error.message);

    const size_t size = (size_t)image->width * image->height * 4;
    for (size_t i = 3; i < size && !image->translucent; i += 4)
        image->translucent = image->pixels[i] < 255;
    image->digest = hash_bytes(image->pixels, size, image->width);
    return PH_OK;
}

asset *asset_import_image(ph_bytes bytes, ph_error *err) {
    asset *builder = asset_create();
    ph_image *image = PH_ARENA_NEW(asset_get_arena(builder), ph_image, 1);
    builder->images = image;
    builder->image_count = 1;
    return asset_finish(builder, image_decode(bytes, asset_get_arena(builder), image, err));
}
