// Converts a Tiled map to generated files and to edits of a scene.
#ifndef PH_TILED_IMPORT_H
#define PH_TILED_IMPORT_H

#include "protocol/edit_values.h"
#include "workbench/tiled/tile_directory.h"

#include <playhead/scene.h>

// Appends the creations of the map's layers and objects, with names that `scene` does not have.
// `tile_size` is the width of a cell, in metres. Whatever is left out gets a warning.
ph_status tiled_convert_map(tile_directory *d, const char *path, double tile_size,
                            const ph_scene *scene, edit_list *edits, ph_problems *warnings);

#endif
