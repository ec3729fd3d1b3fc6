// Gives a frame its shaders, and the values of their uniforms.
#ifndef PH_FRAME_SHADERS_H
#define PH_FRAME_SHADERS_H

#include "core/scene/scene_data.h"

typedef ARRAY(ph_parameter_binding) binding_list;

// `materials` are the frame's, whose `shader_id` it sets. The frame borrows `bindings`.
void frame_bind_shaders(ph_frame *frame, ph_material *materials, const ph_scene *scene,
                        const tables *t, binding_list *bindings);

#endif
