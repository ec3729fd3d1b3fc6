// Finds a GLSL file's uniforms and hooks. It checks no other syntax.
#ifndef PH_SHADER_PARSER_H
#define PH_SHADER_PARSER_H

#include <playhead/shader.h>

// The result borrows both strings.
ph_shader shader_parse(const char *path, const char *source);

#endif
