// Playhead's renderer: a frame to pixels, with OpenGL 3.3. Part of playhead::player.
// The same frame always gives the same pixels, whatever was drawn before it. The exception is a
// shader that does not compile, for which the last version that did is drawn.
#ifndef PLAYHEAD_RENDER_H
#define PLAYHEAD_RENDER_H

#include <playhead/error.h>
#include <playhead/frame.h>
#include <playhead/memory.h>

enum { PH_MAX_VIEW_SIDE = 8192 };

/// How to look at a frame.
typedef struct ph_view {
    uint32_t width, height; // in pixels, from 1 to PH_MAX_VIEW_SIDE
    /// NULL or `&frame->camera`: the game's view, with the areas of the frame's further cameras.
    /// Any other camera fills the image alone, and sees every layer.
    const ph_camera *camera;
    const ph_line *lines; // drawn as well as the frame's, such as an editor's grid
    uint32_t line_count;
    const uint32_t *outlined; // the slots of objects to draw a line round, even behind others
    uint32_t outlined_count;
    ph_color outline_color;
    bool quick;  // on a software rasteriser, shade fewer pixels to keep the frame rate up
    bool linear; // give light as it is after exposure, with no glow, tone mapping, lines or text
} ph_view;

/// Statistics of the last draw.
typedef struct ph_render_stats {
    uint32_t draw_calls; // shadow maps and screen passes included
    uint32_t objects_drawn, objects_culled;
    uint32_t shadow_maps_drawn; // the others had not changed
    uint64_t bytes_uploaded;
} ph_render_stats;

// Rendering on the caller's GL context. It needs no depth, stencil or multisample buffer, and must
// be current for every call. A draw sets all the GL state that it needs, and restores none.

typedef struct ph_renderer ph_renderer;

/// Fails with PH_UNAVAILABLE unless the current context has OpenGL 3.3.
PH_API ph_renderer *ph_renderer_create(ph_error *err);
/// Accepts NULL.
PH_API void ph_renderer_destroy(ph_renderer *renderer);

/// Draws into the renderer's own texture, and leaves framebuffer 0 bound.
PH_API ph_status ph_renderer_draw(ph_renderer *renderer, const ph_frame *frame, const ph_view *view,
                                  ph_error *err);
/// That texture's GL name: sRGB-encoded RGBA8, bottom row first. It may change with each draw.
PH_API uint32_t ph_renderer_texture(const ph_renderer *renderer);
/// Draws into the bottom left of a framebuffer instead, and leaves it bound. 0 is the window.
PH_API ph_status ph_renderer_draw_to(ph_renderer *renderer, uint32_t framebuffer,
                                     const ph_frame *frame, const ph_view *view, ph_error *err);
PH_API ph_render_stats ph_renderer_stats(const ph_renderer *renderer);
/// Compiles the frame's shaders, as a draw does, and adds an error for each that fails. Its file is
/// under the directory `root`. With a NULL `renderer`, it adds only their invalid declarations.
PH_API void ph_renderer_check_shaders(ph_renderer *renderer, const ph_frame *frame,
                                      const char *root, ph_problems *problems);

/// Replaces `pixels` with what ph_renderer_draw last drew, top row first: four bytes of sRGB and
/// alpha a pixel or, for a linear view, four floats.
PH_API void ph_renderer_read(ph_renderer *renderer, ph_buffer *pixels);

// Rendering without a window or display. It has its own context, current only inside these calls,
// so it also works beside a window that SDL opened first.

typedef struct ph_offscreen ph_offscreen;

PH_API ph_offscreen *ph_offscreen_create(ph_error *err);
/// Accepts NULL.
PH_API void ph_offscreen_destroy(ph_offscreen *offscreen);
/// ph_renderer_draw and ph_renderer_read. With NULL for `pixels` it only waits for the image.
PH_API ph_status ph_offscreen_draw(ph_offscreen *offscreen, const ph_frame *frame,
                                   const ph_view *view, ph_buffer *pixels, ph_error *err);
/// Draws a frame and writes it as a PNG file.
PH_API ph_status ph_offscreen_save(ph_offscreen *offscreen, const ph_frame *frame,
                                   const ph_view *view, const char *path, ph_error *err);
PH_API ph_render_stats ph_offscreen_stats(const ph_offscreen *offscreen);
/// ph_renderer_check_shaders. If the frame has a shader and `*offscreen` is NULL, it creates that,
/// or else warns that the code was not compiled.
PH_API void ph_offscreen_check_shaders(ph_offscreen **offscreen, const ph_frame *frame,
                                       const char *root, ph_problems *problems);

/// Writes 8-bit RGBA pixels, top row first.
PH_API ph_status ph_png_write(const char *path, uint32_t width, uint32_t height,
                              const uint8_t *pixels, ph_error *err);

#endif
