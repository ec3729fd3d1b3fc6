// Reads the files of the Tiled map editor: maps, tilesets and templates, as XML or JSON.
#ifndef PH_TILED_DOCUMENT_H
#define PH_TILED_DOCUMENT_H

#include <playhead/value.h>

enum { MAX_TILED_FILE_BYTES = 256 << 20, MAX_LAYER_CELLS = 1 << 24 };

// Gives both formats the structure of the JSON one. `type` is "map", "tileset" or "template".
ph_status tiled_read_document(const char *path, const char *type, ph_arena *arena, ph_value *root,
                              ph_error *err);

// layer_data.c

// Decodes the `data` of `chunk`, which is `layer` or one of its chunks, to `count` global tile ids.
// Returns NULL on failure.
const uint32_t *tiled_decode_data(const ph_value *layer, const ph_value *chunk, uint32_t count,
                                  ph_arena *arena, ph_error *err);

#endif
