// The GLSL files that materials and [finish] name.
#ifndef PH_SHADER_IMPORT_H
#define PH_SHADER_IMPORT_H

#include "core/scene/scene_loader.h"

// Does nothing if the scene has the file. An error in its GLSL does not fail the load.
void import_shader(loader *l, path_reference reference);
// Imports the `shader` of a material's or the finish's `table`, and the images in its
// `parameters`. Warns of parameters that do not fit the shader's uniforms.
void import_shader_keys(loader *l, const reflect_reader *r, const char *prefix, section_id id,
                        const ph_value *table);
// Warns of `parameters` of an object's `table` that no shader of the scene declares.
void check_object_parameters(loader *l, const reflect_reader *r, const ph_value *table);

#endif
