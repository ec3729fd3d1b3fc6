// A window with an OpenGL 3.3 context. The player and the editor share it.
#ifndef PH_GL_WINDOW_H
#define PH_GL_WINDOW_H

#include <playhead/error.h>
#include <playhead/math.h>

#include <SDL.h>

// There are three units: pixels, SDL window coordinates (used by events), and density-independent
// points.
typedef struct window {
    SDL_Window *handle;
    SDL_GLContext context;
    float scale;                              // SDL coordinates per point
    double paced_at;                          // from os_now
    uint32_t frame_cap, background_frame_cap; // per second; 0 means the display's rate, and 30
    bool lacks_vsync;
} window;

typedef struct window_desc {
    const char *title;
    uint32_t width, height; // in points, clamped to the display
    bool exact_size;        // the size is in SDL coordinates and is not clamped
} window_desc;

typedef struct window_size {
    uint32_t pixel_width, pixel_height; // at least 1
    ph_vec2 coordinates, points;
} window_size;

// Makes the context current. Returns PH_UNAVAILABLE without a display or OpenGL 3.3.
ph_status window_open(window *w, const window_desc *desc, ph_error *err);
// Accepts a window that is zeroed or failed to open.
void window_close(window *w);

window_size window_measure(const window *w);
bool window_has_focus(const window *w);
void window_set_full_screen(window *w, bool full);
void window_toggle_full_screen(window *w);

// Swaps the buffers.
void window_present(window *w);
// Sleeps to enforce the frame cap, unless vertical sync already does.
void window_pace(window *w);

#endif
