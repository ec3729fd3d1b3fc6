// Draws alpha-blended meshes, sprites and particles, sorted together.
#ifndef PH_BLENDED_PASS_H
#define PH_BLENDED_PASS_H

#include "player/render/depth_layers.h"
#include "player/render/object_buffers.h"

#define SPRITE_PART UINT32_MAX

typedef struct blended_item {
    int32_t order;
    float depth;
    object_kind key; // for a sprite, its material
    uint32_t index;  // a slot, or one of the frame's sprites
    uint32_t part;   // or SPRITE_PART; adjacent items with one key and part share a draw call
    uint32_t instance_count; // of parts from `part`
    uint32_t stream_index;   // in `slots` or `sprites`
} blended_item;

// The per-sprite data of sprite.glsl.
typedef struct sprite_item {
    ph_vec3 at; // relative to the camera
    float radians;
    ph_color color;
    float opacity;
    ph_vec4 window;
    ph_vec2 size;
    float covers, has_region;
} sprite_item;

// Initialize with {0}.
typedef struct blended {
    ARRAY(blended_item) sorted;
    ARRAY(uint32_t) slots;
    ARRAY(sprite_item) sprites;
    ARRAY(part_extent) extents;
    stream slot_stream, sprite_stream;
} blended;

// `layers` belongs to the camera, since it has the size of its view.
void blended_draw(blended *b, depth_layers *layers, const render_context *s,
                  const draw_list *visible);
void blended_free(blended *b);

#endif
