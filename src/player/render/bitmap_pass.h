// Draws a frame's image, centred and scaled to fit.
#ifndef PH_BITMAP_PASS_H
#define PH_BITMAP_PASS_H

#include "player/render/gpu.h"

// `source` receives the pixels. Leaves `framebuffer` bound.
void bitmap_draw(target *source, ph_bitmap bitmap, const ph_view *view, GLuint framebuffer);

#endif
