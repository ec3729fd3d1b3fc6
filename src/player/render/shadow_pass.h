// Shadow maps, each redrawn only when its light or a caster in its frustum changes.
#ifndef PH_SHADOW_PASS_H
#define PH_SHADOW_PASS_H

#include "player/render/object_buffers.h"

enum { MAX_SHADOWED_LIGHTS = 8, CUBE_FACES = 6 };

// The layers of one texture.
typedef struct shadow_maps {
    GLuint texture;
    uint32_t side, count;
    ph_buffer
        cache_keys[MAX_SHADOWED_LIGHTS * CUBE_FACES]; // the inputs that each layer was drawn from
} shadow_maps;

// Initialize with {0}.
typedef struct shadows {
    shadow_maps sun, lights;
    GLuint framebuffer;
    draw_list casters;
    ph_buffer cache_key;
} shadows;

// Fills the context's cascades. `visible` lists the objects in the camera's frustum.
void shadows_draw_sun(shadows *sh, render_context *s, const draw_list *visible);
// Light `i` gets the layers from `i * CUBE_FACES`.
void shadows_draw_lights(shadows *sh, render_context *s, const ph_light *const *lights,
                         uint32_t count);
void shadows_free(shadows *sh);

// The shadow near plane, so that a light can be inside its own lamp mesh.
static inline float get_shadow_near(const ph_light *light) {
    return ph_clamp(light->radius, light->range / 500, light->range / 2);
}

#endif
