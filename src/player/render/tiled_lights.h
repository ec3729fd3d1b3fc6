// Point lights, and those of meshes. The image is cut into tiles, and a pixel visits only the
// lights of its tile.
#ifndef PH_TILED_LIGHTS_H
#define PH_TILED_LIGHTS_H

#include "player/render/shadow_pass.h"

// A light's strength toward a point is the square of `cone_scale` times the cosine of the angle
// from `direction`, plus `cone_offset`, clamped to 0 to 1.
typedef struct light_beam {
    float cone_scale, cone_offset;
    ph_vec3 direction;
    float is_directional;
} light_beam;

// The per-light data of lighting.glsl.
typedef struct light_item {
    ph_vec3 at; // relative to the camera
    float range;
    ph_color intensity;
    float radius;
    float first_layer, shadow_near; // the layer is -1 with no shadow
    light_beam beam;
} light_item;

typedef struct visible_light {
    ph_light light;
    light_beam beam;
    uint32_t left, right, bottom, top; // the inclusive range of overlapped tiles
} visible_light;

// Initialize with {0}.
typedef struct lights {
    ARRAY(visible_light) visible;
    ARRAY(light_item) items;
    ARRAY(uint32_t) tiles; // each tile's list offset and an end offset, then the lists
    stream item_stream, tile_stream;
} lights;

void lights_prepare(lights *l, shadows *sh, render_context *s);
void lights_free(lights *l);

#endif
