// Depth peeling, for translucent parts that no order of whole parts draws correctly. It divides
// each pixel's fragments into layers by depth, which are then blended from back to front.
#ifndef PH_DEPTH_LAYERS_H
#define PH_DEPTH_LAYERS_H

#include "player/render/render_context.h"

// The nearest layers have one surface each, and the last has all that remain.
enum { MAX_DEPTH_LAYERS = 5 };

// What a translucent part may cover.
typedef struct part_extent {
    uint32_t index; // in the order of drawing
    float near, far;
    screen_area area;
    uint32_t surface_count; // that one pixel usually shows
} part_extent;

typedef struct layer_plan {
    uint32_t first, end;  // the range of indices that must be drawn in layers
    uint32_t layer_count; // 0 if none must
    screen_area area;     // outside it, one layer is enough
} layer_plan;

// Finds the parts that overlap both on the screen and in depth. `extents` is sorted by index.
layer_plan depth_layers_plan(const part_extent *extents, uint32_t count);

// Initialize with {0}.
typedef struct depth_layers {
    target ends[2]; // each pass reads one and writes the other
} depth_layers;

// Draws the planned range, with the context's `layering` and `depth_layer`.
typedef void layer_drawer(const render_context *s, const void *context);

// Expects and restores the scene's framebuffer and the blending of the blended pass.
void depth_layers_draw(depth_layers *layers, const render_context *s, const layer_plan *plan,
                       layer_drawer *draw, const void *context);
void depth_layers_free(depth_layers *layers);

#endif
