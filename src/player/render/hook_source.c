#include "player/render/hook_source.h"

#include "base/allocation.h"
#include "base/glsl_tokens.h"
#include "base/text_map.h"

typedef struct global_names {
    ph_arena arena;
    text_map map;
} global_names;

PH_PRINTF(2, 3) static void append_format(ph_buffer *out, const char *format, ...) {
    char text[256];
    WITH_ARGUMENTS(text_vformat(text, sizeof text, format, arguments));
    ph_buffer_append(out, text, strlen(text));
}

static const char *copy_token(global_names *names, glsl_token token) {
    return ph_arena_text(&names->arena, token.start, token.length);
}

// Whether `token`, in a list of declarations, is a declared name instead of a type or a value.
static bool is_declarator(glsl_token previous, glsl_token token) {
    if (!glsl_is_word(token) || !(glsl_is_word(previous) || glsl_is_one_of(previous, ",]}")))
        return false;
    glsl_token next = glsl_get_next(token);
    if (glsl_is(next, "[")) { // the size may follow the type instead, as in `float[2] name`
        while (next.length > 0 && !glsl_is(next, "]")) next = glsl_get_next(next);
        next = glsl_get_next(next);
    }
    return glsl_is_one_of(next, "(=;,{");
}

static void find_global_names(const char *source, global_names *names) {
    int depth = 0;
    bool is_precision = false; // in a statement such as `precision highp float;`
    glsl_token previous = {.start = ""};
    for (glsl_token token = glsl_get_first(source); token.length > 0;
         previous = token, token = glsl_get_next(token)) {
        is_precision = glsl_is(token, "precision") || (is_precision && !glsl_is(token, ";"));
        if (!token.is_in_directive)
            depth += glsl_is_one_of(token, "({[") - glsl_is_one_of(token, ")}]");
        const bool is_global = token.is_in_directive
                                   ? glsl_is(previous, "define")
                                   : depth == 0 && !is_precision && !previous.is_in_directive &&
                                         is_declarator(previous, token);
        if (is_global) map_add(&names->map, &names->arena, copy_token(names, token), 0);
    }
}

// Returns the first token after a uniform's declaration or a #version line, or else `token`.
static glsl_token skip_replaced(glsl_token token) {
    const uint32_t line = token.line;
    if (glsl_is(token, "#") && glsl_is(glsl_get_next(token), "version")) {
        while (token.length > 0 && token.line == line) token = glsl_get_next(token);
        return skip_replaced(token);
    }
    while (!token.is_in_directive && glsl_is(token, "uniform")) {
        while (token.length > 0 && !glsl_is(token, ";")) token = glsl_get_next(token);
        token = glsl_get_next(token);
    }
    return token;
}

// Comments are dropped, since drivers differ in the characters that they accept there.
static void write_code(const char *source, global_names *names, ph_buffer *out) {
    bool is_struct_pending = false, is_in_struct = false;
    glsl_token previous = {.start = source, .line = 1};
    for (glsl_token token; (token = skip_replaced(glsl_get_next(previous))).length > 0;
         previous = token) {
        for (uint32_t line = previous.line; line < token.line; line++) append_format(out, "\n");
        if (token.start != previous.start + previous.length) append_format(out, " ");
        if (glsl_is_one_of(token, "{}")) is_in_struct = is_struct_pending;
        is_struct_pending = glsl_is(token, "struct") || (is_struct_pending && !is_in_struct);
        const bool is_member =
            glsl_is_one_of(previous, ".#") || (is_in_struct && is_declarator(previous, token));
        if (!is_member && glsl_is_word(token) && map_has(&names->map, copy_token(names, token)))
            append_format(out, HOOK_NAME_PREFIX);
        if (glsl_is(token, "gl_FragCoord") || glsl_is(token, "gl_FrontFacing"))
            append_format(out, "HOOK_");
        ph_buffer_append(out, token.start, token.length);
    }
}

static void write_uniforms(const ph_shader *shader, ph_buffer *out) {
    const char *const *type_names = ph_type_ph_parameter_type.options;
    const bool uses_time = shader->flags & PH_SHADER_USES_TIME;
    if (uses_time) append_format(out, "float " HOOK_NAME_PREFIX "time;\n");
    for (uint32_t i = 0, image_count = 0; i < shader->uniform_count; i++) {
        const ph_uniform *uniform = &shader->uniforms[i];
        if (uniform->type == PH_PARAMETER_IMAGE) {
            append_format(out, "#define " HOOK_NAME_PREFIX "%s hook_image_%u\n", uniform->name,
                          image_count++);
        } else {
            append_format(out, "%s " HOOK_NAME_PREFIX "%s;\n", type_names[uniform->type],
                          uniform->name);
        }
    }
    append_format(out, "void load_uniforms(ivec2 record) {\n");
    if (uses_time) append_format(out, HOOK_NAME_PREFIX "time = hook_values[16].x;\n");
    for (uint32_t i = 0; i < shader->uniform_count; i++) {
        const ph_uniform *uniform = &shader->uniforms[i];
        if (uniform->type == PH_PARAMETER_IMAGE) continue;
        append_format(out, HOOK_NAME_PREFIX "%s = %s(read_uniform(record, %u));\n", uniform->name,
                      type_names[uniform->type], i);
    }
    append_format(out, "}\n");
}

uint32_t hook_source_write(const ph_shader *shader, ph_buffer *out) {
    global_names names = {0};
    find_global_names(shader->source, &names);
    append_format(out, "#if !VERTEX || WITH_DISPLACE\n");
    write_uniforms(shader, out);
    uint32_t line_count = 0;
    for (size_t i = 0; i < out->size; i++) line_count += out->data[i] == '\n';
    write_code(shader->source, &names, out);
    static const char end[] = "\n#endif\n";
    ph_buffer_append(out, end, sizeof end);
    ph_arena_free(&names.arena);
    return line_count;
}
