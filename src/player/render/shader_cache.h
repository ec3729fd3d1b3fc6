// A project's shaders on the GPU. Each path keeps the last version that compiled.
#ifndef PH_SHADER_CACHE_H
#define PH_SHADER_CACHE_H

#include "player/render/render_context.h"

typedef struct cached_shader {
    char *path;
    uint64_t latest_digest;
    ph_error error;   // of the latest version
    ph_shader shader; // the last version that compiled, without its strings; else zeroed
    program_set programs;
    stream overrides; // see hooks.glsl
    uint32_t override_count;
} cached_shader;

// Initialize with {0}.
typedef struct shader_cache {
    ARRAY(cached_shader *) entries;
    ARRAY(cached_shader *) current; // one for each of the frame's shaders
    ARRAY(ph_vec4) texels;
    ph_buffer summary, known_summary;
    ph_buffer known_bounds;
    uint64_t bounds_revision; // incremented when a material's effect on shapes or bounds changes
    uint64_t shadow_revision; // incremented when a shader may cast another shadow
} shader_cache;

// Compiles the shaders that are new or changed, and fills `current`.
void shader_cache_compile(shader_cache *cache, const ph_frame *frame);
// Does that, and uploads the objects' parameters. Call it before any pass.
void shader_cache_update(shader_cache *cache, gpu *g, const ph_frame *frame);
void shader_cache_free(shader_cache *cache);

// Returns a mask of ph_shader_flag; 0 if `shader_id` is none, or has never compiled.
static inline uint32_t shader_cache_get_flags(const shader_cache *cache, uint32_t shader_id) {
    return shader_id - 1 < cache->current.count ? cache->current.items[shader_id - 1]->shader.flags
                                                : 0;
}

// Whether a shader with `flags` has to run for a shadow or a silhouette.
static inline bool shader_changes_shape(uint32_t flags) {
    return !(flags & PH_SHADER_IS_EFFECT) &&
           flags & (PH_SHADER_DISPLACES | PH_SHADER_DISCARDS | PH_SHADER_USES_ALPHA);
}

// One use of a shader, whose flags are not 0. `scope` and `index` select its bindings.
typedef struct shader_user {
    uint32_t shader_id;
    ph_parameter_scope scope;
    uint32_t index;
} shader_user;

// As gpu_use, with the user's shader and parameters. `features` selects its hooks.
void shader_cache_use(const render_context *s, shader_user user, uint32_t features,
                      const void *parameters, size_t size);

#endif
