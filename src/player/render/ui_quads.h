// Rounded rectangles, images and nine-slice images on screen.
#ifndef PH_UI_QUADS_H
#define PH_UI_QUADS_H

#include "player/render/render_context.h"

typedef struct pixel_rect {
    ph_vec2 min, max;
} pixel_rect;

ph_vec2 round_to_pixel(const render_context *s, ph_screen_point point);
// A NULL `clip` gives the whole view.
pixel_rect get_clip_pixels(const render_context *s, const ph_screen_rect *clip);

// The per-quad data of panel.glsl.
typedef struct panel_item {
    ph_vec2 at, size; // in pixels
    ph_vec4 color, window;
    float radius, unused[3];
    pixel_rect clip;
} panel_item;

// Initialize with {0}.
typedef struct panels {
    ARRAY(panel_item) items;
    ARRAY(uint32_t) item_starts; // of each panel, and then the end
    stream item_stream;
} panels;

void panels_prepare(panels *p, const render_context *s);
// Draws as many panels from `first` on as fit in one draw call. Returns the next index.
uint32_t panels_draw_run(panels *p, const render_context *s, uint32_t first);
void panels_free(panels *p);

#endif
