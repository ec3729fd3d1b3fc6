#include "core/asset/shader_parser.h"

#include "base/glsl_tokens.h"
#include "base/hash_functions.h"

#include <stdlib.h>

typedef struct shader_parser {
    ph_shader *shader;
    glsl_token token;
    uint32_t image_count;
} shader_parser;

// Keeps the first error, at the current token. Returns false.
PH_PRINTF(2, 3) static bool reject_token(shader_parser *p, const char *format, ...) {
    ph_error *err = &p->shader->error;
    if (err->code != PH_OK) return false;
    WITH_ARGUMENTS(ph_error_vset(err, PH_MALFORMED, format, arguments));
    err->place.line = p->token.line;
    return false;
}

static bool accept_token(shader_parser *p, const char *text) {
    if (!glsl_is(p->token, text)) return false;
    p->token = glsl_get_next(p->token);
    return true;
}

static bool parse_literal(shader_parser *p, float *value) {
    const float sign = accept_token(p, "-") ? -1.0f : 1.0f;
    if (glsl_is_number(p->token.start)) {
        *value = sign * strtof(p->token.start, NULL);
        p->token = glsl_get_next(p->token);
        return isfinite(*value);
    }
    *value = glsl_is(p->token, "true");
    return accept_token(p, "true") || accept_token(p, "false");
}

static bool parse_initializer(shader_parser *p, ph_uniform *uniform) {
    const uint32_t expected_count = uniform->type <= PH_PARAMETER_VEC4 ? uniform->type : 1;
    const bool is_constructor =
        accept_token(p, ph_type_ph_parameter_type.options[uniform->type]) && accept_token(p, "(");
    float values[4] = {0};
    uint32_t count = 0;
    do {
        if (count == expected_count || !parse_literal(p, &values[count])) return false;
        count++;
    } while (is_constructor && accept_token(p, ","));
    for (uint32_t i = 1; count == 1 && i < expected_count; i++) values[i] = values[0];
    uniform->initial = (ph_vec4){values[0], values[1], values[2], values[3]};
    return (count == 1 || count == expected_count) && (!is_constructor || accept_token(p, ")"));
}

static bool accept_range(shader_parser *p, ph_range *range) {
    float min, max;
    if (!accept_token(p, "range") || !accept_token(p, "(") || !parse_literal(p, &min) ||
        !accept_token(p, ",") || !parse_literal(p, &max) || !accept_token(p, ")"))
        return false;
    if (min < max) *range = (ph_range)PH_BETWEEN((double)min, (double)max);
    return true;
}

// Reads "color" and "range(MIN, MAX)" from the start of a comment later on the token's line.
static void parse_hint(glsl_token token, ph_uniform *uniform) {
    char line[256];
    text_format(line, sizeof line, "%.*s", (int)strcspn(token.start, "\n"), token.start);
    const char *comment = strchr(line, '/'); // a valid declaration has no division
    if (!comment) return;
    shader_parser p = {.token = glsl_get_first(comment + strspn(comment, "/*"))};
    for (;; accept_token(&p, ",")) {
        if (accept_token(&p, "color") || accept_token(&p, "colour")) {
            uniform->is_color = true;
        } else if (!accept_range(&p, &uniform->range)) {
            return;
        }
    }
}

static bool add_uniform(shader_parser *p, const ph_uniform *uniform) {
    ph_shader *shader = p->shader;
    if (text_equal(uniform->name, "time")) {
        shader->flags |= PH_SHADER_USES_TIME;
        return uniform->type == PH_PARAMETER_FLOAT ||
               reject_token(p, "the uniform \"time\" is the game time, so it must be a float");
    }
    for (uint32_t i = 0; i < shader->uniform_count; i++) {
        if (text_equal(shader->uniforms[i].name, uniform->name))
            return reject_token(p, "the uniform \"%s\" is declared twice", uniform->name);
    }
    p->image_count += uniform->type == PH_PARAMETER_IMAGE;
    if (shader->uniform_count == PH_MAX_PARAMETERS || p->image_count > PH_MAX_SHADER_IMAGES) {
        return reject_token(p, "a shader has at most %d uniforms, of which %d may be samplers",
                            PH_MAX_PARAMETERS, PH_MAX_SHADER_IMAGES);
    }
    shader->uniforms[shader->uniform_count++] = *uniform;
    return true;
}

static bool parse_declarator(shader_parser *p, ph_parameter_type type) {
    ph_uniform uniform = {.type = type};
    if (!glsl_is_word(p->token) || p->token.length >= sizeof uniform.name) {
        return reject_token(p, "expected a uniform's name of at most %zu characters",
                            sizeof uniform.name - 1);
    }
    memcpy(uniform.name, p->token.start, p->token.length);
    parse_hint(p->token, &uniform);
    p->token = glsl_get_next(p->token);
    if (glsl_is(p->token, "["))
        return reject_token(p, "the uniform \"%s\" can't be an array", uniform.name);
    if (accept_token(p, "=") &&
        (!parse_initializer(p, &uniform) || glsl_is_one_of(p->token, "+-*/"))) {
        return reject_token(p, "the initial value of \"%s\" must be a %s made of literals",
                            uniform.name, ph_type_ph_parameter_type.options[type]);
    }
    return add_uniform(p, &uniform);
}

// Starts after the keyword `uniform`.
static bool parse_declaration(shader_parser *p) {
    if (!accept_token(p, "highp") && !accept_token(p, "mediump")) accept_token(p, "lowp");
    ph_parameter_type type = PH_PARAMETER_IMAGE;
    while (type != PH_PARAMETER_NONE && !accept_token(p, ph_type_ph_parameter_type.options[type]))
        type--;
    if (type == PH_PARAMETER_NONE) {
        return reject_token(p,
                            "got a uniform of type \"%.*s\", expected float, int, bool, vec2, "
                            "vec3, vec4 or sampler2D",
                            (int)p->token.length, p->token.start);
    }
    const uint32_t line = p->token.line;
    do {
        if (!parse_declarator(p, type)) return false;
    } while (accept_token(p, ","));
    if (accept_token(p, ";")) return true;
    return reject_token(p, "expected \";\" after the uniform of line %u", line);
}

// Whether the tokens from `token` on are those of `pattern`.
static bool matches_tokens(glsl_token token, const char *pattern) {
    for (glsl_token expected = glsl_get_first(pattern); expected.length > 0;
         expected = glsl_get_next(expected), token = glsl_get_next(token)) {
        if (token.length != expected.length ||
            memcmp(token.start, expected.start, token.length) != 0)
            return false;
    }
    return true;
}

static uint32_t match_flags(glsl_token token) {
    static const struct {
        const char *pattern;
        ph_shader_flag flag;
    } patterns[] = {
        {"void shade(inout Surface", PH_SHADER_SHADES},
        {"void displace(inout Vertex", PH_SHADER_DISPLACES},
        {"void shade(inout Pixel", PH_SHADER_IS_EFFECT},
        {"discard", PH_SHADER_DISCARDS},
        {".alpha", PH_SHADER_USES_ALPHA},
        {".emission", PH_SHADER_USES_EMISSION},
    };
    for (size_t i = 0; i < PH_COUNT(patterns); i++) {
        if (token.start[0] == patterns[i].pattern[0] && matches_tokens(token, patterns[i].pattern))
            return patterns[i].flag;
    }
    return 0;
}

ph_shader shader_parse(const char *path, const char *source) {
    ph_shader shader = {path, source, .digest = hash_bytes(source, strlen(source), 0)};
    shader_parser p = {&shader, .token = glsl_get_first(source)};
    while (p.token.length > 0) {
        if (!p.token.is_in_directive && accept_token(&p, "uniform")) {
            parse_declaration(&p);
        } else {
            shader.flags |= match_flags(p.token);
            p.token = glsl_get_next(p.token);
        }
    }
    const bool is_material = shader.flags & (PH_SHADER_SHADES | PH_SHADER_DISPLACES);
    if (is_material == ((shader.flags & PH_SHADER_IS_EFFECT) != 0)) {
        p.token.line = 1;
        reject_token(&p, "a shader defines either `void shade(inout Surface surface)` for a "
                         "material, or `void shade(inout Pixel pixel)` for a screen effect");
    }
    return shader;
}
