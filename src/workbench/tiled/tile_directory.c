#include "workbench/tiled/tile_directory.h"

#include "base/serialization.h"
#include "platform/file_io.h"

#include <ctype.h>
#include <png.h>
#include <turbojpeg.h>

enum { MAX_IMAGE_SIDE = 8192, MAX_IMAGE_BYTES = 1 << 30, MAX_STEM_BYTES = 64 };

const char *format_file_stem(const char *path, ph_arena *arena) {
    const char *name = basename(path);
    char *stem = ph_arena_text(arena, name, PH_MIN(strcspn(name, "."), MAX_STEM_BYTES));
    for (char *c = stem; *c; c++) {
        if ((uint8_t)*c >= 0x80 || (!isalnum((uint8_t)*c) && *c != '_')) *c = '-';
    }
    return stem[0] ? stem : "tile";
}

static const char *get_absolute_path(const tile_directory *d) {
    return ph_arena_format(d->arena, "%s/%s", d->root, d->name);
}

tile_directory tile_directory_create(const char *root, const char *source, ph_arena *arena,
                                     ph_error *err) {
    const char *stem = format_file_stem(source, arena);
    tile_directory d = {root, ph_arena_format(arena, "%s-tiles", stem), arena, .err = err};
    for (uint32_t number = 2; os_file_exists(get_absolute_path(&d)); number++)
        d.name = ph_arena_format(arena, "%s-tiles-%u", stem, number);
    return d;
}

void tile_directory_free(tile_directory *d) {
    ARRAY_FREE(d->files);
    ARRAY_FREE(d->images);
}

static const char *get_relative_path(const tile_directory *d, uint32_t index) {
    return text_relative_to(d->files.items[index].path, d->root, '/');
}

// Borrows `bytes`.
static const char *add_file(tile_directory *d, const char *stem, const char *extension,
                            ph_bytes bytes) {
    const char *name = ph_arena_format(d->arena, "%s%s", stem, extension);
    for (uint32_t number = 2; !map_add(&d->files_by_name, d->arena, name, 0); number++)
        name = ph_arena_format(d->arena, "%s-%u%s", stem, number, extension);
    const char *path = ph_arena_format(d->arena, "%s/%s", get_absolute_path(d), name);
    ARRAY_PUSH(d->files, (os_replacement){path, .bytes = bytes});
    return get_relative_path(d, d->files.count - 1);
}

const char *tile_directory_add_text(tile_directory *d, const char *stem, const char *extension,
                                    ph_bytes text) {
    const char *copy = ph_arena_text(d->arena, (const char *)text.data, text.size);
    if (!map_add(&d->files_by_text, d->arena, copy, d->files.count))
        return get_relative_path(d, map_find(&d->files_by_text, copy));
    return add_file(d, stem, extension, (ph_bytes){(const uint8_t *)copy, text.size});
}

// Images

static bool read_jpeg_size(ph_bytes file, tile_image *image) {
    tjhandle decoder = check_allocation(tj3Init(TJINIT_DECOMPRESS));
    const bool is_valid = tj3DecompressHeader(decoder, file.data, file.size) == 0;
    image->width = (uint32_t)tj3Get(decoder, TJPARAM_JPEGWIDTH);
    image->height = (uint32_t)tj3Get(decoder, TJPARAM_JPEGHEIGHT);
    tj3Destroy(decoder);
    return is_valid;
}

// With a `transparent_color`, it replaces `file`.
static ph_status decode_png(tile_directory *d, ph_bytes *file, const char *transparent_color,
                            tile_image *image) {
    png_image png = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_memory(&png, file->data, file->size))
        return ph_error_set(d->err, PH_MALFORMED, "expected a PNG or JPEG image: %s", png.message);
    if (png.width > MAX_IMAGE_SIDE || png.height > MAX_IMAGE_SIDE) {
        png_image_free(&png);
        return ph_error_set(d->err, PH_TOO_BIG, "an image has at most %d pixels per side",
                            MAX_IMAGE_SIDE);
    }
    png.format = PNG_FORMAT_RGBA;
    const size_t size = (size_t)png.width * png.height * 4;
    uint8_t *pixels = ph_arena_alloc(d->arena, size);
    if (!png_image_finish_read(&png, NULL, pixels, 0, NULL))
        return ph_error_set(d->err, PH_MALFORMED, "the PNG image is corrupt: %s", png.message);
    *image = (tile_image){.width = png.width, .height = png.height, .pixels = pixels};
    const long key = transparent_color[0] ? strtol(transparent_color, NULL, 16) & 0xffffff : -1;
    for (uint8_t *pixel = pixels; pixel != pixels + size; pixel += 4) {
        if ((pixel[0] << 16 | pixel[1] << 8 | pixel[2]) == key) memset(pixel, 0, 4);
        image->is_translucent |= pixel[3] != 0 && pixel[3] != UINT8_MAX;
    }
    if (!transparent_color[0]) return PH_OK;
    png_alloc_size_t encoded_size = PNG_IMAGE_PNG_SIZE_MAX(png);
    uint8_t *encoded = ph_arena_alloc(d->arena, encoded_size);
    PH_ASSERT(png_image_write_to_memory(&png, encoded, &encoded_size, 0, pixels, 0, NULL));
    *file = (ph_bytes){encoded, encoded_size};
    return PH_OK;
}

const tile_image *tile_directory_add_image(tile_directory *d, const char *source,
                                           const char *transparent_color) {
    source = os_resolve_path(d->arena, source);
    const char *key = ph_arena_format(d->arena, "%s\n%s", source, transparent_color);
    if (map_has(&d->images_by_source, key))
        return d->images.items[map_find(&d->images_by_source, key)];

    ph_buffer buffer = {0};
    ph_status status = os_read_regular_file(source, MAX_IMAGE_BYTES, &buffer, d->err);
    ph_bytes file = bytes_copy(d->arena, ph_buffer_bytes(&buffer));
    ph_buffer_free(&buffer);
    tile_image *image = PH_ARENA_NEW(d->arena, tile_image, 1);
    const bool is_jpeg = status == PH_OK && file.size > 0 && read_jpeg_size(file, image);
    if (status == PH_OK && !is_jpeg) status = decode_png(d, &file, transparent_color, image);
    if (status != PH_OK) {
        ph_error_locate(d->err, source, (ph_place){0}, NULL);
        return NULL;
    }
    const char *stem = format_file_stem(source, d->arena);
    image->path = transparent_color[0] ? NULL : text_relative_to(source, d->root, '/');
    if (!image->path) image->path = add_file(d, stem, is_jpeg ? ".jpg" : ".png", file);
    image->material =
        ph_arena_format(d->arena, "%s-%s", d->name, format_file_stem(image->path, d->arena));
    map_add(&d->images_by_source, d->arena, key, d->images.count);
    ARRAY_PUSH(d->images, image);
    return image;
}

// The disk

ph_status tile_directory_write(tile_directory *d) {
    if (d->files.count > MAX_GENERATED_FILES) {
        return ph_error_set(d->err, PH_TOO_BIG, "the tiles need %u files, expected at most %d",
                            d->files.count, MAX_GENERATED_FILES);
    }
    // The files are new, so none needs an atomic replacement and its sync.
    for (uint32_t i = 0; i < d->files.count; i++) {
        if (os_write_file(d->files.items[i].path, d->files.items[i].bytes, d->err) == PH_OK)
            continue;
        tile_directory_remove(d);
        return d->err->code;
    }
    return PH_OK;
}

void tile_directory_remove(const tile_directory *d) {
    if (os_is_directory(get_absolute_path(d))) os_remove(get_absolute_path(d));
}
