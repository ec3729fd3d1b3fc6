// A new directory of the project, for generated tile prefabs, their images and their colliders. Its
// files stay in memory until tile_directory_write.
#ifndef PH_TILE_DIRECTORY_H
#define PH_TILE_DIRECTORY_H

#include "base/allocation.h"
#include "base/text_map.h"
#include "platform/atomic_replace.h"

enum { MAX_GENERATED_FILES = 8192 };

typedef struct tile_image {
    const char *path;     // relative to the project root
    const char *material; // a name for it
    uint32_t width, height;
    const uint8_t *pixels; // RGBA; NULL for a JPEG
    bool is_translucent;   // some alpha is neither 0 nor 255
} tile_image;

typedef struct tile_directory {
    const char *root, *name; // `name` is relative to `root`, and does not exist yet
    ph_arena *arena;
    ph_error *err;
    ARRAY(os_replacement) files;
    text_map files_by_name, files_by_text;
    ARRAY(const tile_image *) images;
    text_map images_by_source;
} tile_directory;

// Chooses an unused name that starts with the stem of the file `source`.
tile_directory tile_directory_create(const char *root, const char *source, ph_arena *arena,
                                     ph_error *err);
void tile_directory_free(tile_directory *d);

// Returns the file's path from the root, which is that of an earlier file with the same text.
const char *tile_directory_add_text(tile_directory *d, const char *stem, const char *extension,
                                    ph_bytes text);
// Copies the image unless the project can use it where it is. Pixels of `transparent_color`, which
// is RRGGBB or "", become transparent. Returns NULL on failure.
const tile_image *tile_directory_add_image(tile_directory *d, const char *source,
                                           const char *transparent_color);

// A failure leaves nothing on disk.
ph_status tile_directory_write(tile_directory *d);
void tile_directory_remove(const tile_directory *d);

// Returns the file's name without its directory and extensions, and with only portable characters.
const char *format_file_stem(const char *path, ph_arena *arena);

#endif
