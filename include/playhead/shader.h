// A project's GLSL files, and the values of their uniforms. docs/shaders.md has the language.
#ifndef PLAYHEAD_SHADER_H
#define PLAYHEAD_SHADER_H

#include <playhead/declare.h>

enum {
    PH_MAX_PARAMETERS = 16,      // of one shader, material or object
    PH_MAX_SHADER_IMAGES = 4,    // sampler2D uniforms of one shader
    PH_PARAMETER_NAME_SIZE = 32, // with the terminator
};

// clang-format off
/// From PH_PARAMETER_FLOAT to PH_PARAMETER_VEC4, the value is the number of components.
PH_BUILTIN_ENUM(ph_parameter_type,
    PH_OPTION(PH_PARAMETER_NONE, "none"),
    PH_OPTION(PH_PARAMETER_FLOAT, "float"),
    PH_OPTION(PH_PARAMETER_VEC2, "vec2"),
    PH_OPTION(PH_PARAMETER_VEC3, "vec3"),
    PH_OPTION(PH_PARAMETER_VEC4, "vec4"),
    PH_OPTION(PH_PARAMETER_INT, "int"), // only of a uniform; its values are floats
    PH_OPTION(PH_PARAMETER_BOOL, "bool"),
    PH_OPTION(PH_PARAMETER_IMAGE, "sampler2D"));

PH_BUILTIN_STRUCT(ph_parameter,
    PH_FIELD(ph_text, name),
    PH_FIELD(ph_parameter_type, type),
    PH_FIELD(ph_image_id, image),
    PH_FIELD(ph_vec4, value)); // a number or a bool fills every component

/// Values for uniforms, sorted by name and followed by zeroed items. In files it is a table.
/// <playhead/stage.h> has the calls that change one.
PH_BUILTIN_STRUCT(ph_parameters,
    PH_ARRAY(ph_parameter, items, PH_MAX_PARAMETERS, .flags = PH_RUNTIME));

PH_BUILTIN_ENUM(ph_parameter_scope,
    PH_OPTION(PH_SCOPE_FINISH, "finish"),
    PH_OPTION(PH_SCOPE_MATERIAL, "material"),
    PH_OPTION(PH_SCOPE_OBJECT, "object"));

/// A ph_parameter in a frame. An object's replace its materials', and include its ancestors'.
PH_BUILTIN_STRUCT(ph_parameter_binding,
    PH_FIELD(ph_parameter_scope, scope),
    PH_FIELD(uint32_t, index), // 0, an index in the frame's materials, or a slot
    PH_STRING(name, PH_PARAMETER_NAME_SIZE),
    PH_FIELD(ph_image_id, image),
    PH_FIELD(ph_vec4, value));
// clang-format on

typedef struct ph_uniform {
    char name[PH_PARAMETER_NAME_SIZE];
    ph_parameter_type type;
    ph_vec4 initial;
    ph_range range;
    bool is_color;
} ph_uniform;

typedef enum ph_shader_flag {
    PH_SHADER_SHADES = 1 << 0,    // defines shade(inout Surface)
    PH_SHADER_DISPLACES = 1 << 1, // defines displace(inout Vertex)
    PH_SHADER_IS_EFFECT = 1 << 2, // defines shade(inout Pixel)
    PH_SHADER_DISCARDS = 1 << 3,
    PH_SHADER_USES_ALPHA = 1 << 4,
    PH_SHADER_USES_EMISSION = 1 << 5,
    PH_SHADER_USES_TIME = 1 << 6,
} ph_shader_flag;

/// A GLSL file, with its declarations parsed. Only a renderer compiles it.
typedef struct ph_shader {
    const char *path; // as a material spells it
    const char *source;
    uint64_t digest; // of `source`, as in ph_image
    uint32_t flags;  // of ph_shader_flag
    uint32_t uniform_count;
    ph_uniform uniforms[PH_MAX_PARAMETERS]; // without `time`
    ph_error error; // the first invalid declaration, with no file; PH_OK if there is none
} ph_shader;

#endif
