// A GPU cache of geometries and images. Each is uploaded when first drawn, and released when no
// frame references it.
#ifndef PH_GPU_CACHE_H
#define PH_GPU_CACHE_H

#include "player/render/render_context.h"

// How an image's bytes are interpreted.
typedef enum image_use {
    IMAGE_DATA,
    IMAGE_COLOR,
    IMAGE_COLOR_AND_ALPHA, // premultiplied, so that filtering leaves no fringe
    IMAGE_USE_COUNT,
} image_use;

typedef struct gpu_geometry {
    uint64_t key; // its digest
    GLuint array, vertices, indices;
    stream morph_deltas;
    bool in_use;
} gpu_geometry;

typedef struct gpu_image {
    uint64_t key; // its digest
    GLuint textures[IMAGE_USE_COUNT];
    bool in_use;
} gpu_image;

typedef struct gpu_sampler {
    uint64_t key; // its ph_sampler, packed
    GLuint name;
} gpu_sampler;

// What a camera drew in place of an image.
typedef struct drawn_image {
    ph_image_id id;
    GLuint texture;
} drawn_image;

typedef struct gpu_cache {
    drawn_image drawn[PH_MAX_CAMERAS]; // so far in this frame
    uint32_t drawn_count;
    ARRAY(gpu_geometry) geometries;
    ARRAY(gpu_image) images;
    ARRAY(gpu_sampler) samplers;
    float anisotropy;
    ph_buffer summary, known_assets, known_materials;
    uint64_t asset_revision,
        material_revision; // incremented when the frame's assets or materials change
} gpu_cache;

void gpu_cache_free(gpu_cache *l);
void gpu_cache_update(gpu_cache *l, const ph_frame *frame);

void gpu_cache_bind_geometry(const render_context *s, const ph_geometry *geometry);
// No image gives white.
void gpu_cache_bind_image(const render_context *s, texture_unit unit, ph_image_id id, image_use use,
                          ph_sampler sampler);
// Binds the material's base texture.
void gpu_cache_bind_base_map(const render_context *s, const ph_material *material,
                             ph_sampler sampler);
// The same, filtered and wrapped as the material says.
void gpu_cache_bind_texture(const render_context *s, const ph_material *material);

// Returns the texture coordinate offset and scale for a region.
ph_vec4 get_uv_rect(ph_vec4 region, bool flip_x, bool flip_y);

#endif
