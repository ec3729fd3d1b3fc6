// The options of the tile commands.
#ifndef PH_TILE_OPTIONS_H
#define PH_TILE_OPTIONS_H

#include <playhead/declare.h>

// clang-format off
PH_ENUM(paint_tool,
    PH_OPTION(PAINT_BRUSH, "brush"), PH_OPTION(PAINT_ERASER, "eraser"),
    PH_OPTION(PAINT_RECTANGLE, "rectangle"), PH_OPTION(PAINT_FILL, "fill"));
// clang-format on

#endif
