#include "core/scene/shader_import.h"

#include "base/suggestions.h"
#include "base/value_literals.h"

enum { MAX_SHADER_BYTES = 256 << 10 };

void import_shader(loader *l, path_reference reference) {
    if (!reference.path->text[0] || scene_find_shader(l->scene, reference.path->text)) return;
    const char *path = loader_watch(l, reference);
    if (!path) return;
    ph_bytes bytes;
    ph_error err;
    ph_status status = files_read(&l->location, path, MAX_SHADER_BYTES, &l->arena, &bytes, &err);
    if (status == PH_OK && memchr(bytes.data, 0, bytes.size)) {
        status = ph_error_set(&err, PH_MALFORMED, "\"%.200s\" has a null byte, expected UTF-8 text",
                              reference.path->text);
    }
    if (status != PH_OK) {
        report_problem(reference.reader, &err, reference.path->place, reference.key);
        return;
    }
    char *source = ph_arena_text(&l->arena, (const char *)bytes.data, bytes.size);
    // In GLSL a carriage return also ends a line.
    for (char *at = source; (at = strchr(at, '\r')); at++) {
        if (at[1] != '\n') *at = '\n';
    }
    const char *after_mark = text_strip_prefix(source, "\xef\xbb\xbf");
    assets_add_shader(l->assets, reference.path->text, after_mark ? after_mark : source);
}

static void report_warning(const reflect_reader *r, ph_error *err, ph_place place,
                           const char *prefix, const char *key) {
    ph_error_locate(err, r->file, place, join_key(prefix, key).text);
    ph_problems_add(r->problems, PH_WARNING, err);
}

static bool accepts_value(const ph_uniform *uniform, const ph_value *value) {
    if (value->kind == PH_VALUE_ARRAY) return uniform->type == value->count;
    return (value->kind == PH_VALUE_TEXT) == (uniform->type == PH_PARAMETER_IMAGE);
}

// Succeeds if one of `shaders` accepts `parameter`, or may have lost it to a syntax error.
static ph_status check_parameter(const ph_shader *shaders, uint32_t count,
                                 const ph_member *parameter, ph_error *err) {
    suggestion search = {.input = parameter->key};
    const ph_uniform *mismatch = NULL;
    for (const ph_shader *shader = shaders; shader != shaders + count; shader++) {
        if (shader->error.code != PH_OK) return PH_OK;
        for (uint32_t i = 0; i < shader->uniform_count; i++) {
            const ph_uniform *uniform = &shader->uniforms[i];
            suggestion_add_candidate(&search, uniform->name);
            if (!text_equal(uniform->name, parameter->key)) continue;
            if (accepts_value(uniform, &parameter->value)) return PH_OK;
            mismatch = uniform;
        }
    }
    if (!mismatch) return suggestion_error(&search, PH_UNKNOWN_KEY, "uniform", err);
    return ph_error_set(err, PH_WRONG_TYPE, "the value does not fit the uniform's type, %s",
                        ph_type_ph_parameter_type.options[mismatch->type]);
}

static void check_parameters(const reflect_reader *r, const char *prefix, const ph_value *table,
                             const ph_shader *shaders, uint32_t count) {
    const ph_value *parameters = ph_value_member(table, "parameters");
    for (uint32_t i = 0; parameters && parameters->kind == PH_VALUE_TABLE && i < parameters->count;
         i++) {
        const ph_member *parameter = &parameters->members[i];
        ph_error err;
        if (check_parameter(shaders, count, parameter, &err) != PH_OK) {
            report_warning(r, &err, parameter->place, join_key(prefix, "parameters").text,
                           parameter->key);
        }
    }
}

static void check_shader_kind(const reflect_reader *r, const char *prefix, section_id id,
                              const ph_shader *shader, ph_place place) {
    const bool is_effect = shader->flags & PH_SHADER_IS_EFFECT;
    if (shader->error.code != PH_OK || is_effect == (id == SECTION_FINISH)) return;
    ph_error err;
    ph_error_set(&err, PH_WRONG_TYPE, "\"%.200s\" is not drawn here: it has no `void shade(%s)`",
                 shader->path, is_effect ? "inout Surface surface" : "inout Pixel pixel");
    report_warning(r, &err, place, prefix, "shader");
}

void import_shader_keys(loader *l, const reflect_reader *r, const char *prefix, section_id id,
                        const ph_value *table) {
    const ph_value parameters = get_value(table, "parameters");
    for (uint32_t i = 0; parameters.kind == PH_VALUE_TABLE && i < parameters.count; i++) {
        const ph_member *parameter = &parameters.members[i];
        const dotted_key key = join_key(join_key(prefix, "parameters").text, parameter->key);
        if (parameter->value.kind == PH_VALUE_TEXT)
            catalogue_import_image(l, (path_reference){r, key.text, &parameter->value});
    }
    if (!find_member_text(table, "shader")) return;
    const ph_value *path = ph_value_member(table, "shader");
    import_shader(l, (path_reference){r, join_key(prefix, "shader").text, path});
    const uint32_t shader_id = scene_find_shader(l->scene, path->text);
    if (shader_id == 0) return;
    const ph_shader *shader = &l->assets->shaders.items[shader_id - 1];
    check_shader_kind(r, prefix, id, shader, path->place);
    check_parameters(r, prefix, table, shader, 1);
}

void check_object_parameters(loader *l, const reflect_reader *r, const ph_value *table) {
    // A prefab may be loaded with a level that has none of its shaders.
    if (l->assets->shaders.count > 0)
        check_parameters(r, "object", table, l->assets->shaders.items, l->assets->shaders.count);
}
