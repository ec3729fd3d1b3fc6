// Converts the sun and sky settings to shader uniforms.
#ifndef PH_SKY_UNIFORMS_H
#define PH_SKY_UNIFORMS_H

#include "player/render/render_context.h"

void sky_fill_uniforms(const ph_sun *sun, const ph_sky *sky, view_uniforms *block);

#endif
