#include "player/render/shader_cache.h"

#include "base/strings.h"
#include "player/render/gpu_cache.h"
#include "player/render/hook_source.h"

// The `hook_values` of hooks.glsl.
typedef struct hook_uniforms {
    ph_vec4 values[PH_MAX_PARAMETERS];
    float seconds, override_count, override_stride, padding;
} hook_uniforms;

// Compiling

static shader get_base_shader(const ph_shader *project_shader) {
    return project_shader->flags & PH_SHADER_IS_EFFECT ? SHADER_EFFECT : SHADER_SURFACE;
}

// Returns the features of a variant that runs every hook.
static uint32_t get_trial_features(uint32_t flags) {
    if (flags & PH_SHADER_IS_EFFECT) return WITH_EFFECT;
    return WITH_COLOR | WITH_LIGHTING | (flags & PH_SHADER_SHADES ? WITH_SHADE : 0) |
           (flags & PH_SHADER_DISPLACES ? WITH_DISPLACE : 0);
}

// Returns the line of a driver's log that has the first error, or else the first line.
static const char *find_first_error(const char *log) {
    const char *line = strcasestr(log, "error");
    while (line && line > log && line[-1] != '\n') line--;
    return line ? line : log;
}

// Mesa writes "0:12(5): error: TEXT", NVIDIA "0(12) : error C1008: TEXT" and AMD
// "ERROR: 0:12: TEXT". Returns the line number, or 0, and advances `entry` to TEXT.
static uint32_t parse_log_entry(const char **entry) {
    const char *text = *entry + (text_starts_with(*entry, "ERROR: ") ? strlen("ERROR: ") : 0);
    if (!text_starts_with(text, "0:") && !text_starts_with(text, "0(")) return 0;
    char *end;
    const uint32_t line = (uint32_t)strtoul(text + 2, &end, 10);
    const char *label = strstr(end, "error");
    const bool has_label = text == *entry && label;
    const char *colon = strchr(has_label ? label : end, ':');
    *entry = colon ? colon + 1 + (colon[1] == ' ') : end;
    return line;
}

static void convert_log(const char *log, const ph_shader *project_shader, uint32_t line_offset,
                        ph_error *err) {
    const char *text = find_first_error(log);
    const uint32_t line = parse_log_entry(&text);
    char message[sizeof err->message];
    text_format(message, sizeof message, "%.*s", (int)strcspn(text, "\n"), text);
    for (char *prefix; (prefix = strstr(message, HOOK_NAME_PREFIX));) {
        const char *rest = prefix + strlen(HOOK_NAME_PREFIX);
        memmove(prefix, rest, strlen(rest) + 1);
    }
    ph_error_set(err, PH_MALFORMED, "%s", message);
    // The driver finds an unclosed block only in the renderer's code, which follows.
    uint32_t last_line = 1;
    for (const char *at = project_shader->source; *at; at++) last_line += at[0] == '\n' && at[1];
    err->place.line = PH_MIN(PH_MAX(line, line_offset + 1) - line_offset, last_line);
}

static void compile_version(cached_shader *entry, const ph_shader *latest) {
    entry->latest_digest = latest->digest;
    entry->error = latest->error;
    if (entry->error.code != PH_OK) return;
    program_set programs = {0};
    const uint32_t line_offset = hook_source_write(latest, &programs.hooks);
    link_failure failure;
    if (program_set_link(&programs, get_base_shader(latest), get_trial_features(latest->flags),
                         &failure)) {
        program_set_free(&entry->programs);
        entry->programs = programs;
        entry->shader = *latest;
        entry->shader.path = entry->shader.source = NULL;
    } else {
        convert_log(failure.log, latest, failure.lines_before_hooks + line_offset, &entry->error);
        program_set_free(&programs);
    }
}

static cached_shader *get_entry(shader_cache *cache, const ph_shader *latest) {
    for (uint32_t i = 0; i < cache->entries.count; i++) {
        if (text_equal(cache->entries.items[i]->path, latest->path)) return cache->entries.items[i];
    }
    cached_shader *entry = HEAP_NEW(cached_shader, 1);
    entry->path = text_duplicate(latest->path);
    entry->latest_digest = ~latest->digest;
    ARRAY_PUSH(cache->entries, entry);
    return entry;
}

void shader_cache_compile(shader_cache *cache, const ph_frame *frame) {
    cache->current.count = 0;
    for (uint32_t i = 0; i < frame->shader_count; i++) {
        cached_shader *entry = get_entry(cache, &frame->shaders[i]);
        if (entry->latest_digest != frame->shaders[i].digest)
            compile_version(entry, &frame->shaders[i]);
        ARRAY_PUSH(cache->current, entry);
    }
}

void shader_cache_free(shader_cache *cache) {
    for (uint32_t i = 0; i < cache->entries.count; i++) {
        cached_shader *entry = cache->entries.items[i];
        program_set_free(&entry->programs);
        stream_free(&entry->overrides);
        free(entry->path);
        free(entry);
    }
    ARRAY_FREE(cache->entries);
    ARRAY_FREE(cache->current);
    ARRAY_FREE(cache->texels);
    ph_buffer_free(&cache->summary);
    ph_buffer_free(&cache->known_bounds);
    ph_buffer_free(&cache->known_summary);
}

// Parameters

// Returns the index of the first binding at or after `scope` and `index`.
static uint32_t find_bindings(const ph_frame *frame, ph_parameter_scope scope, uint32_t index) {
    const ph_parameter_binding *b = frame->bindings;
    LOWER_BOUND(first, frame->binding_count,
                b[first].scope != scope ? b[first].scope < scope : b[first].index < index);
    return first;
}

// Returns `uniform_count` if there is none.
static uint32_t find_uniform(const ph_shader *project_shader, const ph_parameter_binding *binding) {
    uint32_t index = 0;
    while (index < project_shader->uniform_count &&
           strncmp(project_shader->uniforms[index].name, binding->name, sizeof binding->name) != 0)
        index++;
    return index;
}

static void upload_overrides(shader_cache *cache, gpu *g, const ph_frame *frame,
                             cached_shader *entry) {
    const uint32_t stride = entry->shader.uniform_count + 1;
    cache->texels.count = 0;
    ph_vec4 *record = NULL;
    for (uint32_t i = find_bindings(frame, PH_SCOPE_OBJECT, 0); i < frame->binding_count; i++) {
        const ph_parameter_binding *binding = &frame->bindings[i];
        const uint32_t uniform = find_uniform(&entry->shader, binding);
        if (uniform == entry->shader.uniform_count) continue;
        if (!record || record->x != (float)binding->index) {
            for (uint32_t k = 0; k < stride; k++) ARRAY_PUSH(cache->texels, (ph_vec4){0});
            record = cache->texels.items + cache->texels.count - stride;
            record->x = (float)binding->index;
        }
        record->y = (float)((uint32_t)record->y | 1u << uniform);
        record[1 + uniform] = binding->value;
    }
    entry->override_count = cache->texels.count / stride;
    stream_upload(g, &entry->overrides, cache->texels.items, cache->texels.count * sizeof(ph_vec4));
}

static void update_bounds_revision(shader_cache *cache, const ph_frame *frame) {
    cache->summary.size = 0;
    for (uint32_t i = 0; i < frame->material_count; i++) {
        const uint32_t flags = shader_cache_get_flags(cache, frame->materials[i].shader_id);
        if (!shader_changes_shape(flags)) continue;
        ph_buffer_append(&cache->summary, (const uint32_t[]){i, flags}, 2 * sizeof(uint32_t));
        ph_buffer_append(&cache->summary, &frame->materials[i].max_displacement, sizeof(float));
    }
    cache->bounds_revision +=
        update_cached_copy(&cache->known_bounds, cache->summary.data, cache->summary.size);
}

void shader_cache_update(shader_cache *cache, gpu *g, const ph_frame *frame) {
    shader_cache_compile(cache, frame);
    update_bounds_revision(cache, frame);
    cache->summary.size = 0;
    for (uint32_t i = 0; i < cache->current.count; i++) {
        cached_shader *entry = cache->current.items[i];
        if (entry->shader.flags & PH_SHADER_IS_EFFECT) continue;
        upload_overrides(cache, g, frame, entry);
        if (!shader_changes_shape(entry->shader.flags)) continue;
        ph_buffer_append(&cache->summary, &entry->shader.digest, sizeof(uint64_t));
        ph_buffer_append(&cache->summary, cache->texels.items,
                         cache->texels.count * sizeof(ph_vec4));
        if (entry->shader.flags & PH_SHADER_USES_TIME)
            ph_buffer_append(&cache->summary, &frame->seconds, sizeof frame->seconds);
    }
    // A material has only the ids of its parameters' names, which differ between scenes.
    for (uint32_t i = find_bindings(frame, PH_SCOPE_MATERIAL, 0),
                  end = find_bindings(frame, PH_SCOPE_OBJECT, 0);
         i < end; i++)
        ph_buffer_append(&cache->summary, &frame->bindings[i], sizeof(ph_parameter_binding));
    cache->shadow_revision +=
        update_cached_copy(&cache->known_summary, cache->summary.data, cache->summary.size);
}

static void bind_images(const render_context *s, shader_user user, const ph_shader *project_shader,
                        const ph_image_id *images) {
    const ph_sampler sampler =
        user.scope == PH_SCOPE_MATERIAL
            ? ph_material_get_map_settings(&s->frame->materials[user.index]).samplers[PH_MAP_BASE]
            : (ph_sampler){0};
    texture_unit unit = UNIT_HOOK_IMAGE_0;
    for (uint32_t i = 0; i < project_shader->uniform_count; i++) {
        const ph_uniform *uniform = &project_shader->uniforms[i];
        if (uniform->type != PH_PARAMETER_IMAGE) continue;
        gpu_cache_bind_image(s, unit++, images[i],
                             uniform->is_color ? IMAGE_COLOR_AND_ALPHA : IMAGE_DATA, sampler);
    }
}

void shader_cache_use(const render_context *s, shader_user user, uint32_t features,
                      const void *parameters, size_t size) {
    cached_shader *entry = s->shaders->current.items[user.shader_id - 1];
    const ph_shader *project_shader = &entry->shader;
    const ph_frame *frame = s->frame;
    hook_uniforms uniforms = {.seconds = (float)frame->seconds,
                              .override_count = (float)entry->override_count,
                              .override_stride = (float)(project_shader->uniform_count + 1)};
    ph_image_id images[PH_MAX_PARAMETERS] = {0};
    for (uint32_t i = 0; i < project_shader->uniform_count; i++)
        uniforms.values[i] = project_shader->uniforms[i].initial;
    for (uint32_t i = find_bindings(frame, user.scope, user.index),
                  end = find_bindings(frame, user.scope, user.index + 1);
         i < end; i++) {
        const uint32_t uniform = find_uniform(project_shader, &frame->bindings[i]);
        if (uniform == project_shader->uniform_count) continue;
        uniforms.values[uniform] = frame->bindings[i].value;
        images[uniform] = frame->bindings[i].image;
    }
    bind_images(s, user, project_shader, images);
    stream_bind(&entry->overrides, UNIT_HOOK_OVERRIDES, GL_RGBA32F);
    const program *p = gpu_use_from(s->gpu, &entry->programs, get_base_shader(project_shader),
                                    features, parameters, size);
    glUniform4fv(p->hook_values, sizeof uniforms / sizeof(ph_vec4), &uniforms.values[0].x);
}
