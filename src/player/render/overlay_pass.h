// Lines and selection outlines, drawn after post-processing so that their colours are exact.
#ifndef PH_OVERLAY_PASS_H
#define PH_OVERLAY_PASS_H

#include "player/render/object_buffers.h"

// The per-line data of line.glsl.
typedef struct line_item {
    ph_vec3 from;
    float on_top;
    ph_vec4 to, color;
} line_item;

// Initialize with {0}.
typedef struct marks {
    ARRAY(line_item) lines;
    stream line_stream;
    draw_list outlined;
    target silhouette;
} marks;

// Uses its own render target, so call it before binding the output framebuffer.
void marks_prepare(marks *m, const render_context *s);
void marks_draw(marks *m, const render_context *s);
void marks_free(marks *m);

#endif
