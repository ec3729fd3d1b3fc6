// Writes images as PNG files.
#include <playhead/render.h>

#include "base/allocation.h"
#include "platform/atomic_replace.h"
#include "player/file_signatures.h"

#include <png.h>

// `trailer` replaces the PNG_END_CHUNK that libpng writes.
static ph_status write_png(const char *path, uint32_t width, uint32_t height, const uint8_t *pixels,
                           ph_bytes trailer, ph_error *err) {
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_RGBA};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    uint8_t *bytes = check_allocation(malloc(size + trailer.size));
    ph_status status;
    if (png_image_write_to_memory(&image, bytes, &size, 0, pixels, 0, NULL)) {
        size -= PNG_END_CHUNK.size;
        memcpy(bytes + size, trailer.data, trailer.size);
        status = os_replace_file(path, (ph_bytes){bytes, size + trailer.size}, err);
    } else {
        status = ph_error_set(err, PH_UNWRITABLE, "can't be made: %s", image.message);
    }
    free(bytes);
    if (status != PH_OK) ph_error_locate(err, path, (ph_place){0}, NULL);
    return status;
}

ph_status ph_png_write(const char *path, uint32_t width, uint32_t height, const uint8_t *pixels,
                       ph_error *err) {
    return write_png(path, width, height, pixels, PNG_END_CHUNK, err);
}

ph_status ph_offscreen_save(ph_offscreen *offscreen, const ph_frame *frame, const ph_view *view,
                            const char *path, ph_error *err) {
    if (view->linear)
        return ph_error_set(err, PH_CONFLICT, "a PNG file can't hold the light of a linear view");
    ph_buffer pixels = {0};
    ph_status status = ph_offscreen_draw(offscreen, frame, view, &pixels, err);
    if (status == PH_OK)
        status = write_png(path, view->width, view->height, pixels.data, SCREENSHOT_TRAILER, err);
    ph_buffer_free(&pixels);
    return status;
}
