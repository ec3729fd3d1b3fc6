// The per-frame state shared by all render passes.
#ifndef PH_RENDER_CONTEXT_H
#define PH_RENDER_CONTEXT_H

#include "player/render/frustum.h"
#include "player/render/gpu.h"

enum { MAX_CASCADES = 4 };

// Mirrors the uniform block in common.glsl, which documents its members.
typedef struct view_uniforms {
    ph_mat4 to_clip;
    ph_vec4 right, up, back, screen, viewport;
    ph_vec4 sun_toward, sunlight, zenith, horizon, skylight, ground, halo;
    ph_mat4 to_sun;
    ph_vec4 cascades[MAX_CASCADES];
} view_uniforms;

typedef struct render_context {
    const ph_frame *frame;
    const ph_view *view;
    const ph_camera *camera;
    gpu *gpu;
    struct gpu_cache *cache;
    struct objects *objects;
    struct shader_cache *shaders;
    uint32_t width, height; // of the scene target, which a quick view may reduce
    ph_vec4 area;           // of the screen, as in ph_frame_camera
    frustum frustum;
    ph_vec3 forward;
    uint32_t lighting; // the shader features that its lights need
    bool low_quality;  // one sample per pixel, and fewer shadow maps
    bool has_emission; // a visible object is emissive
    uint32_t layering; // WITH_PEELING, WITH_LAYER or 0, for the blended pass
    uint32_t depth_layer;
    view_uniforms block;
} render_context;

// Returns the distance of `point` along the camera's forward axis.
static inline float get_view_depth(const render_context *s, ph_vec3 point) {
    return ph_vec3_dot(ph_vec3_sub(point, s->camera->at), s->forward);
}

// An orthographic scene may be pixel art, which must be scaled by whole pixels.
static inline bool is_orthographic(const render_context *s) {
    return s->camera->projection == PH_ORTHOGRAPHIC;
}

// Returns the feature flags for a shader that samples the scene.
static inline uint32_t get_sampling_feature(const render_context *s) {
    return s->low_quality ? WITH_ONE_SAMPLE : 0;
}

// Line and outline width scales with the view's height.
static inline float get_line_width(const render_context *s) {
    return ph_max((float)s->view->height / 640, 1.25f);
}

#endif
