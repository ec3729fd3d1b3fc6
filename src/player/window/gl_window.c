#include "player/window/gl_window.h"

#include "base/allocation.h"
#include "base/strings.h"
#include "platform/file_query.h"
#include "platform/real_time.h"
#include "platform/this_process.h"
#include "player/window/compositor.h"

enum { DEFAULT_REFRESH_RATE = 60, BACKGROUND_FRAME_RATE = 30 };

static const float default_dpi = 96;
static const float min_scale = 0.5f;
static const float max_scale = 4;

static void default_to_directory(const char *variable, const char *directory) {
    if (os_file_exists(directory)) os_set_default_variable(variable, directory);
}

// SDL has no libdecor to draw a title bar with. So where the compositor draws none, XWayland comes
// first, since its windows always get one.
static const char *choose_video_drivers(void) {
    if (!getenv("WAYLAND_DISPLAY")) return "x11";
    return getenv("DISPLAY") && !compositor_decorates_windows() ? "x11,wayland" : "wayland,x11";
}

static ph_status start_video(ph_error *err) {
    // The bundled Xlib and libxkbcommon look for their data at their build paths. Without it,
    // window titles and accented input fail.
    default_to_directory("XLOCALEDIR", "/usr/share/X11/locale");
    default_to_directory("XKB_CONFIG_ROOT", "/usr/share/X11/xkb");
    // sdl2-compat turns this on, which makes Wayland's coordinates pixels instead of points.
    SDL_SetHintWithPriority("SDL_VIDEO_WAYLAND_SCALE_TO_DISPLAY", "0", SDL_HINT_OVERRIDE);
    // Keep desktop compositing on, and deliver the click that focuses the window.
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    // By default SDL may fall back to an offscreen driver. A driver named in the environment still
    // takes precedence.
    SDL_SetHint(SDL_HINT_VIDEODRIVER, choose_video_drivers());
    const bool started = SDL_InitSubSystem(SDL_INIT_VIDEO) == 0;
    if (!started) {
        ph_error_set(err, PH_UNAVAILABLE,
                     "there is no display to open a window on (%s); DISPLAY or WAYLAND_DISPLAY "
                     "must name one",
                     SDL_GetError());
    }
    SDL_ResetHint(SDL_HINT_VIDEODRIVER);
    return started ? PH_OK : PH_UNAVAILABLE;
}

// Wayland scales a window's coordinates itself. X11 leaves that to each program.
static ph_status choose_scale(float *scale, ph_error *err) {
    const char *setting = getenv("PLAYHEAD_SCALE");
    if (setting && *setting) {
        char *end = NULL;
        *scale = strtof(setting, &end);
        if (*end == '\0' && *scale >= min_scale && *scale <= max_scale) return PH_OK;
        return ph_error_set(err, PH_OUT_OF_RANGE, "PLAYHEAD_SCALE is \"%s\"; expected %g to %g",
                            setting, (double)min_scale, (double)max_scale);
    }
    float dpi = default_dpi;
    if (text_equal(SDL_GetCurrentVideoDriver(), "x11")) SDL_GetDisplayDPI(0, NULL, &dpi, NULL);
    *scale = ph_clamp(roundf(4 * dpi / default_dpi) / 4, 1, max_scale);
    return PH_OK;
}

static SDL_Point get_initial_size(const window_desc *desc, float scale) {
    SDL_Point size = {(int)desc->width, (int)desc->height};
    SDL_Rect display;
    if (desc->exact_size || SDL_GetDisplayUsableBounds(0, &display) != 0) return size;
    return (SDL_Point){PH_MIN((int)((float)size.x * scale), display.w),
                       PH_MIN((int)((float)size.y * scale), display.h)};
}

static ph_status create_window(window *w, const window_desc *desc, ph_error *err) {
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    const SDL_Point size = get_initial_size(desc, w->scale);
    w->handle = SDL_CreateWindow(
        desc->title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, size.x, size.y,
        SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    w->context = w->handle ? SDL_GL_CreateContext(w->handle) : NULL;
    if (!w->context) {
        return ph_error_set(err, PH_UNAVAILABLE, "can't open a window with OpenGL 3.3: %s",
                            SDL_GetError());
    }
    SDL_GL_SetSwapInterval(1);
    return PH_OK;
}

ph_status window_open(window *w, const window_desc *desc, ph_error *err) {
    *w = (window){0};
    ph_status status = start_video(err);
    if (status != PH_OK) return status;
    status = choose_scale(&w->scale, err);
    if (status == PH_OK) status = create_window(w, desc, err);
    if (status == PH_OK) return PH_OK;
    if (w->handle) SDL_DestroyWindow(w->handle);
    SDL_QuitSubSystem(SDL_INIT_VIDEO);
    *w = (window){0};
    return status;
}

void window_close(window *w) {
    if (!w->handle) return;
    SDL_GL_DeleteContext(w->context);
    SDL_DestroyWindow(w->handle);
    SDL_QuitSubSystem(SDL_INIT_VIDEO);
    *w = (window){0};
}

window_size window_measure(const window *w) {
    SDL_Point pixels, size;
    SDL_GL_GetDrawableSize(w->handle, &pixels.x, &pixels.y);
    SDL_GetWindowSize(w->handle, &size.x, &size.y);
    const ph_vec2 coordinates = {(float)PH_MAX(size.x, 1), (float)PH_MAX(size.y, 1)};
    return (window_size){
        .pixel_width = (uint32_t)PH_MAX(pixels.x, 1),
        .pixel_height = (uint32_t)PH_MAX(pixels.y, 1),
        .coordinates = coordinates,
        .points = {coordinates.x / w->scale, coordinates.y / w->scale},
    };
}

bool window_has_focus(const window *w) {
    return SDL_GetWindowFlags(w->handle) & SDL_WINDOW_INPUT_FOCUS;
}

void window_set_full_screen(window *w, bool full) {
    SDL_SetWindowFullscreen(w->handle, full ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
}

void window_toggle_full_screen(window *w) {
    window_set_full_screen(w, !(SDL_GetWindowFlags(w->handle) & SDL_WINDOW_FULLSCREEN));
}

void window_present(window *w) { SDL_GL_SwapWindow(w->handle); }

static uint32_t get_refresh_rate(const window *w) {
    SDL_DisplayMode mode;
    const int display = SDL_GetWindowDisplayIndex(w->handle);
    const bool known = SDL_GetCurrentDisplayMode(display, &mode) == 0 && mode.refresh_rate > 0;
    return known ? (uint32_t)mode.refresh_rate : DEFAULT_REFRESH_RATE;
}

static uint32_t get_frame_cap(const window *w) {
    if (window_has_focus(w)) return w->frame_cap;
    return w->background_frame_cap ? w->background_frame_cap : BACKGROUND_FRAME_RATE;
}

void window_pace(window *w) {
    const uint32_t cap = get_frame_cap(w), refresh = get_refresh_rate(w);
    if (w->lacks_vsync != (cap > refresh)) SDL_GL_SetSwapInterval(cap > refresh ? 0 : 1);
    w->lacks_vsync = cap > refresh;
    const double period = 1.0 / (cap ? cap : refresh), due = w->paced_at + period;
    // Round down, so that the delay never misses a refresh when vsync paces the frames.
    const double early_ms = (due - os_now()) * 1000;
    if (early_ms >= 1) SDL_Delay((Uint32)early_ms);
    // Measuring from `due` keeps the mean rate accurate. A late frame is not compensated for.
    w->paced_at = fmax(due, os_now() - period / 4);
}
