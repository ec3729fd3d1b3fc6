// Post-processing: depth of field, glow, exposure, tone mapping, vignette and the screen effect.
#ifndef PH_POST_PROCESSING_H
#define PH_POST_PROCESSING_H

#include "player/render/render_context.h"

// Initialize with {0}.
typedef struct finish {
    target focus[2], glow[2];
    target effect_input;
    target downscaled; // when the scene has fewer pixels than the view
} finish;

// Reads the scene's colour and depth from their units, and leaves `framebuffer` bound.
void finish_draw(finish *f, const render_context *s, GLuint framebuffer);
void finish_free(finish *f);

#endif
