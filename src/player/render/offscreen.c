#include "player/render/gpu.h"

#include <SDL.h>

typedef struct context {
    SDL_Window *window; // never shown
    SDL_GLContext gl;
} context;

struct ph_offscreen {
    context context;
    ph_renderer *renderer;
};

static context get_current_context(void) {
    return (context){SDL_GL_GetCurrentWindow(), SDL_GL_GetCurrentContext()};
}

// Returns the previous context.
static context make_current(context next) {
    const context previous = get_current_context();
    SDL_GL_MakeCurrent(next.window, next.gl);
    return previous;
}

// Shares the video driver of an existing window. Otherwise it needs no display and installs no
// signal handlers.
static bool start_video(void) {
    SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, "offscreen", SDL_HINT_OVERRIDE);
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    const bool started = SDL_InitSubSystem(SDL_INIT_VIDEO) == 0;
    SDL_ResetHint(SDL_HINT_VIDEODRIVER);
    SDL_ResetHint(SDL_HINT_NO_SIGNAL_HANDLERS);
    return started;
}

static context create_context(void) {
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_Window *window = SDL_CreateWindow("", 0, 0, 1, 1, SDL_WINDOW_OPENGL | SDL_WINDOW_HIDDEN);
    return (context){window, window ? SDL_GL_CreateContext(window) : NULL};
}

static ph_offscreen *report_unavailable(ph_error *err) {
    ph_error_set(err, PH_UNAVAILABLE, "drawing needs a driver with OpenGL 3.3, such as Mesa's: %s",
                 SDL_GetError());
    return NULL;
}

ph_offscreen *ph_offscreen_create(ph_error *err) {
    if (!start_video()) return report_unavailable(err);
    const context previous = get_current_context();
    ph_offscreen *offscreen = HEAP_NEW(ph_offscreen, 1);
    offscreen->context = create_context();
    if (offscreen->context.gl) {
        offscreen->renderer = ph_renderer_create(err);
    } else {
        report_unavailable(err);
    }
    make_current(previous);
    if (offscreen->renderer) return offscreen;
    ph_offscreen_destroy(offscreen);
    return NULL;
}

void ph_offscreen_destroy(ph_offscreen *offscreen) {
    if (!offscreen) return;
    if (offscreen->context.gl) {
        const context previous = make_current(offscreen->context);
        ph_renderer_destroy(offscreen->renderer);
        make_current(previous);
        SDL_GL_DeleteContext(offscreen->context.gl);
    }
    if (offscreen->context.window) SDL_DestroyWindow(offscreen->context.window);
    SDL_QuitSubSystem(SDL_INIT_VIDEO);
    free(offscreen);
}

ph_status ph_offscreen_draw(ph_offscreen *offscreen, const ph_frame *frame, const ph_view *view,
                            ph_buffer *pixels, ph_error *err) {
    const context previous = make_current(offscreen->context);
    const ph_status status = ph_renderer_draw(offscreen->renderer, frame, view, err);
    if (status == PH_OK && pixels) ph_renderer_read(offscreen->renderer, pixels);
    glFinish();
    make_current(previous);
    return status;
}

void ph_offscreen_check_shaders(ph_offscreen **offscreen, const ph_frame *frame, const char *root,
                                ph_problems *problems) {
    if (frame->shader_count == 0) return;
    ph_error cause, warning;
    if (!*offscreen) *offscreen = ph_offscreen_create(&cause);
    if (!*offscreen) {
        ph_error_set(&warning, cause.code, "only the shaders' declarations were checked: %s",
                     cause.message);
        ph_problems_add(problems, PH_WARNING, &warning);
        ph_renderer_check_shaders(NULL, frame, root, problems);
        return;
    }
    const context previous = make_current((*offscreen)->context);
    ph_renderer_check_shaders((*offscreen)->renderer, frame, root, problems);
    make_current(previous);
}

ph_render_stats ph_offscreen_stats(const ph_offscreen *offscreen) {
    return ph_renderer_stats(offscreen->renderer);
}
