#include "player/render/gpu.h"

#include "base/strings.h"
#include "player/render/sorted_map.h"

extern const char common_glsl[], lighting_glsl[], surface_glsl[], sky_glsl[], sprite_glsl[],
    focus_glsl[], glow_glsl[], finish_glsl[], enlarge_glsl[], outline_glsl[], line_glsl[],
    glyph_glsl[], panel_glsl[], hooks_glsl[], effect_glsl[];

static const char *const sources[] = {
    [SHADER_SURFACE] = surface_glsl, [SHADER_SKY] = sky_glsl,         [SHADER_SPRITE] = sprite_glsl,
    [SHADER_FOCUS] = focus_glsl,     [SHADER_GLOW] = glow_glsl,       [SHADER_FINISH] = finish_glsl,
    [SHADER_ENLARGE] = enlarge_glsl, [SHADER_OUTLINE] = outline_glsl, [SHADER_LINE] = line_glsl,
    [SHADER_GLYPH] = glyph_glsl,     [SHADER_PANEL] = panel_glsl,     [SHADER_EFFECT] = effect_glsl,
};

static const char *const feature_names[FEATURE_COUNT] = {
    "TEXTURE",   "MAPS",        "CUTOUT",      "BLENDING",      "COLOR",
    "LIGHTING",  "SUN_SHADOWS", "LIGHTS",      "LIGHT_SHADOWS", "BLUR",
    "NEUTRAL",   "ACES",        "AGX",         "GLOW",          "JOINT",
    "SKIN",      "ONE_SAMPLE",  "MORPH",       "TANGENTS",      "MAP_UVS",
    "MIRRORING", "INSTANCES",   "MESH_LIGHTS", "EXTRA_JOINTS",  "SPECULAR_GLOSSINESS",
    "SHADE",     "DISPLACE",    "EFFECT",      "PEELING",       "LAYER",
};

static const char *const sampler_names[UNIT_COUNT] = {
    [UNIT_POSES] = "poses",
    [UNIT_STYLES] = "styles",
    [UNIT_JOINTS] = "joints",
    [UNIT_FIRST_JOINTS] = "first_joints",
    [UNIT_MORPH_WEIGHTS] = "morph_weights",
    [UNIT_MORPH_DELTAS] = "morph_deltas",
    [UNIT_SLOTS] = "slots",
    [UNIT_ITEMS] = "items",
    [UNIT_LIGHTS] = "lights",
    [UNIT_TILES] = "tiles",
    [UNIT_SUN_SHADOWS] = "sun_shadows",
    [UNIT_LIGHT_SHADOWS] = "light_shadows",
    [UNIT_BASE_MAP] = "base_map",
    [UNIT_NORMAL_MAP] = "normal_map",
    [UNIT_METAL_ROUGH_MAP] = "metal_rough_map",
    [UNIT_EMISSION_MAP] = "emission_map",
    [UNIT_OCCLUSION_MAP] = "occlusion_map",
    [UNIT_SCENE_COLOR] = "scene_color",
    [UNIT_SCENE_DEPTH] = "scene_depth",
    [UNIT_SOURCE] = "source",
    [UNIT_GLOW] = "glow_map",
    [UNIT_HOOK_OVERRIDES] = "hook_overrides",
    [UNIT_HOOK_IMAGE_0] = "hook_image_0",
    [UNIT_HOOK_IMAGE_0 + 1] = "hook_image_1",
    [UNIT_HOOK_IMAGE_0 + 2] = "hook_image_2",
    [UNIT_HOOK_IMAGE_0 + 3] = "hook_image_3",
};

void program_set_free(program_set *set) {
    for (uint32_t i = 0; i < set->variants.count; i++) glDeleteProgram(set->variants.items[i].name);
    ARRAY_FREE(set->variants);
    ph_buffer_free(&set->hooks);
}

void gpu_free(gpu *g) {
    program_set_free(&g->programs);
    glDeleteVertexArrays(1, &g->no_vertices);
}

// The source is one string, since drivers number the lines of several differently. Returns false
// if it does not compile.
static bool attach_stage(GLuint name, GLenum stage, const program_set *set, shader shader_id,
                         uint32_t features, link_failure *failure) {
    char macros[FEATURE_COUNT * 32];
    text_format(macros, sizeof macros, "#version 330 core\n#define VERTEX %d\n",
                stage == GL_VERTEX_SHADER);
    for (int i = 0; i < FEATURE_COUNT; i++)
        text_append(macros, sizeof macros, "#define WITH_%s %u\n", feature_names[i],
                    features >> i & 1);
    const char *hooks = set->hooks.size > 0 ? (const char *)set->hooks.data : "";
    ph_arena arena = {0};
    const char *source = ph_arena_format(&arena, "%s%s%s%s%s%s", macros, hooks_glsl, hooks,
                                         common_glsl, lighting_glsl, sources[shader_id]);
    failure->lines_before_hooks =
        text_count_lines(source, source + strlen(macros) + strlen(hooks_glsl));
    const GLuint compiled = glCreateShader(stage);
    glShaderSource(compiled, 1, &source, NULL);
    ph_arena_free(&arena);
    glCompileShader(compiled);
    GLint is_compiled = 0;
    glGetShaderiv(compiled, GL_COMPILE_STATUS, &is_compiled);
    if (!is_compiled) glGetShaderInfoLog(compiled, sizeof failure->log, NULL, failure->log);
    glAttachShader(name, compiled);
    glDeleteShader(compiled);
    return is_compiled;
}

const program *program_set_link(program_set *set, shader shader_id, uint32_t features,
                                link_failure *failure) {
    program *p = SORTED_ITEM(set->variants, (uint64_t)shader_id << 32 | features);
    if (p->name) return p;
    const GLuint name = glCreateProgram();
    GLint is_linked = 0;
    if (attach_stage(name, GL_FRAGMENT_SHADER, set, shader_id, features, failure) &&
        attach_stage(name, GL_VERTEX_SHADER, set, shader_id, features, failure)) {
        glLinkProgram(name);
        glGetProgramiv(name, GL_LINK_STATUS, &is_linked);
        glGetProgramInfoLog(name, sizeof failure->log, NULL, failure->log);
    }
    if (!is_linked) {
        glDeleteProgram(name);
        return NULL;
    }
    p->name = name;
    p->parameters = glGetUniformLocation(name, "parameters");
    p->hook_values = glGetUniformLocation(name, "hook_values");
    glUseProgram(name);
    for (int unit = UNIT_SCRATCH + 1; unit < UNIT_COUNT; unit++)
        glUniform1i(glGetUniformLocation(name, sampler_names[unit]), unit);
    return p;
}

const program *gpu_use_from(gpu *g, program_set *set, shader shader_id, uint32_t features,
                            const void *parameters, size_t size) {
    static const program no_program = {0};
    const program *p = &no_program;
    link_failure failure;
    if (g->error.code == PH_OK) p = program_set_link(set, shader_id, features, &failure);
    if (!p) {
        ph_error_set(&g->error, PH_UNAVAILABLE, "the OpenGL driver refused a shader: %s",
                     failure.log);
        p = &no_program;
    }
    glUseProgram(p->name);
    if (size > 0) glUniform4fv(p->parameters, (GLsizei)(size / sizeof(ph_vec4)), parameters);
    g->stats.bytes_uploaded += size;
    return p;
}

void gpu_use(gpu *g, shader shader_id, uint32_t features, const void *parameters, size_t size) {
    gpu_use_from(g, &g->programs, shader_id, features, parameters, size);
}

static void draw_without_attributes(gpu *g, uint32_t first, uint32_t count) {
    glBindVertexArray(g->no_vertices);
    glDisable(GL_CULL_FACE);
    glDrawArrays(GL_TRIANGLES, (GLint)first, (GLsizei)count);
    g->stats.draw_calls++;
}

void gpu_draw_quads(gpu *g, uint32_t first, uint32_t count) {
    draw_without_attributes(g, 6 * first, 6 * count);
}

void gpu_draw_fullscreen(gpu *g) { draw_without_attributes(g, 0, 3); }

void gpu_bind(texture_unit unit, GLenum kind, GLuint texture) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(kind, texture);
}

bool update_cached_copy(ph_buffer *cached, const void *data, size_t size) {
    if (cached->size == size && (size == 0 || memcmp(cached->data, data, size) == 0)) return false;
    cached->size = 0;
    ph_buffer_append(cached, data, size);
    return true;
}

void stream_replace(stream *s, const void *data, size_t size) {
    if (!s->buffer) {
        glGenBuffers(1, &s->buffer);
        glGenTextures(1, &s->texture);
    }
    glBindBuffer(GL_TEXTURE_BUFFER, s->buffer);
    glBufferData(GL_TEXTURE_BUFFER, (GLsizeiptr)size, data, GL_DYNAMIC_DRAW);
}

void stream_upload(gpu *g, stream *s, const void *data, size_t size) {
    if (size == 0 || !update_cached_copy(&s->uploaded, data, size)) return;
    stream_replace(s, data, size);
    g->stats.bytes_uploaded += size;
}

void stream_write(gpu *g, stream *s, size_t offset, const void *data, size_t size) {
    glBindBuffer(GL_TEXTURE_BUFFER, s->buffer);
    glBufferSubData(GL_TEXTURE_BUFFER, (GLintptr)offset, (GLsizeiptr)size, data);
    g->stats.bytes_uploaded += size;
}

void stream_bind(const stream *s, texture_unit unit, GLenum format) {
    gpu_bind(unit, GL_TEXTURE_BUFFER, s->texture);
    if (s->texture) glTexBuffer(GL_TEXTURE_BUFFER, format, s->buffer);
}

void stream_free(stream *s) {
    glDeleteTextures(1, &s->texture);
    glDeleteBuffers(1, &s->buffer);
    ph_buffer_free(&s->uploaded);
}

// Returns false if the target needs new textures.
static bool target_reuse(target *t, uint32_t width, uint32_t height, GLenum format, GLenum kind) {
    const bool fits =
        t->width == width && t->height == height && t->format == format && t->kind == kind;
    if (!fits) {
        target_free(t);
        *t = (target){.format = format, .kind = kind, .width = width, .height = height};
        glGenFramebuffers(1, &t->framebuffer);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, t->framebuffer);
    glViewport(0, 0, (GLsizei)width, (GLsizei)height);
    return fits;
}

static GLuint attach_texture(const target *t, GLenum attachment, GLenum format) {
    const GLsizei width = (GLsizei)t->width, height = (GLsizei)t->height;
    GLuint texture;
    glGenTextures(1, &texture);
    gpu_bind(UNIT_SCRATCH, t->kind, texture);
    if (t->kind == GL_TEXTURE_2D_MULTISAMPLE) {
        glTexImage2DMultisample(t->kind, SCENE_SAMPLES, format, width, height, GL_TRUE);
    } else {
        glTexImage2D(t->kind, 0, (GLint)format, width, height, 0,
                     attachment == GL_DEPTH_ATTACHMENT ? GL_DEPTH_COMPONENT : GL_RGBA,
                     GL_UNSIGNED_BYTE, NULL);
        glTexParameteri(t->kind, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        glTexParameteri(t->kind, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
        glTexParameteri(t->kind, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    }
    glFramebufferTexture(GL_FRAMEBUFFER, attachment, texture, 0);
    return texture;
}

void target_begin(target *t, uint32_t width, uint32_t height, GLenum format) {
    if (!target_reuse(t, width, height, format, GL_TEXTURE_2D))
        t->color = attach_texture(t, GL_COLOR_ATTACHMENT0, format);
}

void target_begin_scene(target *t, uint32_t width, uint32_t height, bool multisampled) {
    if (target_reuse(t, width, height, GL_RGBA16F,
                     multisampled ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D))
        return;
    t->color = attach_texture(t, GL_COLOR_ATTACHMENT0, t->format);
    t->depth = attach_texture(t, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F);
}

void target_free(target *t) {
    glDeleteFramebuffers(1, &t->framebuffer);
    glDeleteTextures(1, &t->color);
    glDeleteTextures(1, &t->depth);
}
