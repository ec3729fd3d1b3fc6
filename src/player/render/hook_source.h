// Turns a project's shader into GLSL that can precede the renderer's own.
#ifndef PH_HOOK_SOURCE_H
#define PH_HOOK_SOURCE_H

#include <playhead/memory.h>
#include <playhead/shader.h>

// Added to each global name of the file, so that none collides with the renderer's.
#define HOOK_NAME_PREFIX "user0"

// Appends terminated GLSL, in which the uniforms are globals that `load_uniforms` assigns. The
// file's lines stay consecutive; returns the number of lines before them.
uint32_t hook_source_write(const ph_shader *shader, ph_buffer *out);

#endif
