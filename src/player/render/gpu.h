// OpenGL helpers shared by all passes: programs, buffers, render targets and statistics.
#ifndef PH_GPU_H
#define PH_GPU_H

#include "base/allocation.h"

#include <playhead/render.h>

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

// Each shader sampler has its own texture unit.
typedef enum texture_unit {
    UNIT_SCRATCH, // for creating and uploading textures
    UNIT_POSES,
    UNIT_STYLES,
    UNIT_JOINTS,
    UNIT_FIRST_JOINTS,
    UNIT_MORPH_WEIGHTS,
    UNIT_MORPH_DELTAS,
    UNIT_SLOTS,
    UNIT_ITEMS,
    UNIT_LIGHTS,
    UNIT_TILES,
    UNIT_SUN_SHADOWS,
    UNIT_LIGHT_SHADOWS,
    UNIT_BASE_MAP,
    UNIT_NORMAL_MAP,
    UNIT_METAL_ROUGH_MAP,
    UNIT_EMISSION_MAP,
    UNIT_OCCLUSION_MAP,
    UNIT_SCENE_COLOR,
    UNIT_SCENE_DEPTH,
    UNIT_SOURCE,
    UNIT_GLOW,
    UNIT_HOOK_OVERRIDES,
    UNIT_HOOK_IMAGE_0, // and the rest of a project shader's samplers
    UNIT_COUNT = UNIT_HOOK_IMAGE_0 + PH_MAX_SHADER_IMAGES,
} texture_unit;

typedef enum shader {
    SHADER_SURFACE,
    SHADER_SKY,
    SHADER_SPRITE,
    SHADER_FOCUS,
    SHADER_GLOW,
    SHADER_FINISH,
    SHADER_ENLARGE,
    SHADER_OUTLINE,
    SHADER_LINE,
    SHADER_GLYPH,
    SHADER_PANEL,
    SHADER_EFFECT,
} shader;

// Each is a preprocessor macro in the shader. A software rasteriser runs both sides of every
// branch, so unused features are compiled out.
typedef enum shader_feature {
    WITH_TEXTURE = 1 << 0,
    WITH_MAPS = 1 << 1,
    WITH_CUTOUT = 1 << 2,
    WITH_BLENDING = 1 << 3,
    WITH_COLOR = 1 << 4,
    WITH_LIGHTING = 1 << 5,
    WITH_SUN_SHADOWS = 1 << 6,
    WITH_LIGHTS = 1 << 7,
    WITH_LIGHT_SHADOWS = 1 << 8,
    WITH_BLUR = 1 << 9,
    WITH_NEUTRAL = 1 << 10,
    WITH_ACES = 1 << 11,
    WITH_AGX = 1 << 12,
    WITH_GLOW = 1 << 13,
    WITH_JOINT = 1 << 14, // a single joint moves the whole part
    WITH_SKIN = 1 << 15,
    WITH_ONE_SAMPLE = 1 << 16, // the scene texture is not multisampled
    WITH_MORPH = 1 << 17,
    WITH_TANGENTS = 1 << 18,
    WITH_MAP_UVS = 1 << 19,      // some map has texture coordinates of its own
    WITH_MIRRORING = 1 << 20,    // only objects whose joint has one handedness are drawn
    WITH_INSTANCES = 1 << 21,    // each object draws the part at several consecutive joints
    WITH_MESH_LIGHTS = 1 << 22,  // some light is a spot, or directional
    WITH_EXTRA_JOINTS = 1 << 23, // a skinned vertex has up to eight
    WITH_SPECULAR_GLOSSINESS = 1 << 24,
    WITH_SHADE = 1 << 25, // these three call the hooks of a project's shader
    WITH_DISPLACE = 1 << 26,
    WITH_EFFECT = 1 << 27,
    WITH_PEELING = 1 << 28, // it writes where the layer `depth_layer` ends; see depth_layers.h
    WITH_LAYER = 1 << 29,   // it draws only the fragments of that layer
    FEATURE_COUNT = 30,
} shader_feature;

typedef struct program {
    uint64_t key;
    GLuint name;
    GLint parameters, hook_values; // uniform locations
} program;

// The programs that share one project shader, or none. Initialize with {0}.
typedef struct program_set {
    ph_buffer hooks;         // empty, or the terminated result of hook_source_write
    ARRAY(program) variants; // compiled on first use
} program_set;

typedef struct link_failure {
    char log[2048];
    uint32_t lines_before_hooks;
} link_failure;

// Compiles a variant unless the set has it. Returns NULL on failure.
const program *program_set_link(program_set *set, shader shader_id, uint32_t features,
                                link_failure *failure);
void program_set_free(program_set *set);

typedef struct gpu {
    program_set programs;
    GLuint no_vertices; // an empty vertex array, for shaders that fetch their own data
    ph_render_stats stats;
    ph_error error; // the first error of this draw
} gpu;

void gpu_free(gpu *g);

// `parameters` fills the shader's array of that name, so it is made of vec4s.
void gpu_use(gpu *g, shader shader_id, uint32_t features, const void *parameters, size_t size);
// The same with a program of `set`, which it returns.
const program *gpu_use_from(gpu *g, program_set *set, shader shader_id, uint32_t features,
                            const void *parameters, size_t size);
// Draws six vertices per quad, with no attributes.
void gpu_draw_quads(gpu *g, uint32_t first, uint32_t count);
void gpu_draw_fullscreen(gpu *g);
void gpu_bind(texture_unit unit, GLenum kind, GLuint texture);

// Copies `data` to `cached`. Returns whether it differed.
bool update_cached_copy(ph_buffer *cached, const void *data, size_t size);

// A buffer texture. Initialize with {0}.
typedef struct stream {
    GLuint buffer, texture;
    ph_buffer uploaded;
} stream;

// Uploads only if `data` differs from the previous upload.
void stream_upload(gpu *g, stream *s, const void *data, size_t size);
// For arrays too large to compare. Resizing discards the contents.
void stream_replace(stream *s, const void *data, size_t size); // NULL leaves it undefined
void stream_write(gpu *g, stream *s, size_t offset, const void *data, size_t size);
void stream_bind(const stream *s, texture_unit unit, GLenum format);
void stream_free(stream *s);

// A render target. Initialize with {0}.
typedef struct target {
    GLuint framebuffer, color, depth;
    GLenum format;
    GLenum kind; // of its textures
    uint32_t width, height;
} target;

enum { SCENE_SAMPLES = 4 };

// Both bind the target, recreating it if its size or format differs.
void target_begin(target *t, uint32_t width, uint32_t height, GLenum format);
// Includes a depth texture.
void target_begin_scene(target *t, uint32_t width, uint32_t height, bool multisampled);
void target_free(target *t);

// OpenGL takes an offset into a buffer as a pointer.
static inline const void *gpu_offset(size_t bytes) {
    return (const void *)bytes; // NOLINT(performance-no-int-to-ptr)
}

static inline ph_vec4 vec4_from_vec3(ph_vec3 v, float w) { return (ph_vec4){v.x, v.y, v.z, w}; }
static inline ph_vec4 vec4_from_color(ph_color c, float w) { return (ph_vec4){c.r, c.g, c.b, w}; }

#endif
