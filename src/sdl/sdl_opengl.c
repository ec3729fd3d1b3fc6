// The game's OpenGL context, which belongs to a hidden window of the process's ordinary SDL.
#include "sdl/sdl_driver.h"

#include <SDL3/SDL_opengl.h>

enum { ATTRIBUTE_COUNT = SDL_GL_EGL_PLATFORM + 1, BYTES_PER_PIXEL = 4 };

// It is thread-local so that it does not rewind.
static _Thread_local struct {
    bool is_loaded;
    SDL_Window *window, *previous_window;
    SDL_GLContext context, previous_context;
    int width, height;
} driver;

static struct {
    int attributes[ATTRIBUTE_COUNT];
    bool has_attribute[ATTRIBUTE_COUNT];
    bool has_context, is_destroyed;
    SDL_WindowID window_id;

} opengl;

#define GL(type, name) ((type)DRIVER(SDL_GL_GetProcAddress)(#name))
#define GL_1(name) GL(__typeof__(&(name)), name)

// Otherwise each replay would unload the driver with its last window.
static bool load_driver(void) {
    if (!driver.is_loaded) driver.is_loaded = driver_start() && DRIVER(SDL_GL_LoadLibrary)(NULL);
    return driver.is_loaded;
}

// Not every video driver can resize a hidden window's framebuffer, so the window is replaced.
static void match_window_size(void) {
    int width = 1, height = 1;
    SDL_GetWindowSizeInPixels(SDL_GetWindowFromID(opengl.window_id), &width, &height);
    if (driver.window && width == driver.width && height == driver.height) return;
    SDL_Window *replaced = driver.window;
    driver.window =
        DRIVER(SDL_CreateWindow)("", width, height, SDL_WINDOW_OPENGL | SDL_WINDOW_HIDDEN);
    driver.width = width;
    driver.height = height;
    if (driver.context) DRIVER(SDL_GL_MakeCurrent)(driver.window, driver.context);
    if (replaced) DRIVER(SDL_DestroyWindow)(replaced);
}

static void remember_current_context(void) {
    const SDL_GLContext current = DRIVER(SDL_GL_GetCurrentContext)();
    if (current == driver.context) return;
    driver.previous_window = DRIVER(SDL_GL_GetCurrentWindow)();
    driver.previous_context = current;
}

void opengl_enter(void) {
    if (!opengl.has_context) return;
    remember_current_context();
    DRIVER(SDL_GL_MakeCurrent)(driver.window, driver.context);
    if (!opengl.is_destroyed) match_window_size();
}

void opengl_leave(void) {
    if (!driver.previous_context) return;
    DRIVER(SDL_GL_MakeCurrent)(driver.previous_window, driver.previous_context);
    driver.previous_context = NULL;
}

static SDL_GLContext get_current_context(void) {
    return opengl.has_context && !opengl.is_destroyed ? (SDL_GLContext)&opengl : NULL;
}

static void delete_driver_context(void) {
    if (driver.context) DRIVER(SDL_GL_DestroyContext)(driver.context);
    if (driver.window) DRIVER(SDL_DestroyWindow)(driver.window);
    driver.context = NULL;
    driver.window = NULL;
}

static SDL_GLContext create_context(SDL_Window *window) {
    if (get_current_context() || !calling_world)
        return reject_graphics_api("a second OpenGL context, or one on another thread");
    if (load_driver()) {
        remember_current_context();
        delete_driver_context(); // of an earlier run of this tick
        DRIVER(SDL_GL_ResetAttributes)();
        for (int i = 0; i < ATTRIBUTE_COUNT; i++) {
            if (opengl.has_attribute[i])
                DRIVER(SDL_GL_SetAttribute)((SDL_GLAttr)i, opengl.attributes[i]);
        }
        opengl.window_id = SDL_GetWindowID(window);
        match_window_size();
        driver.context = DRIVER(SDL_GL_CreateContext)(driver.window);
    }
    if (!driver.context) return driver_forward_error();
    driver_note_state("OpenGL");
    opengl.has_context = true;
    opengl.is_destroyed = false;
    return get_current_context();
}

static bool destroy_context(SDL_GLContext context) {
    opengl.is_destroyed |= context != NULL;
    return context != NULL;
}

static bool set_attribute(SDL_GLAttr attribute, int value) {
    if ((unsigned)attribute >= ATTRIBUTE_COUNT) return SDL_SetError("Unknown OpenGL attribute");
    opengl.attributes[attribute] = value;
    opengl.has_attribute[attribute] = true;
    return true;
}

static bool get_attribute(SDL_GLAttr attribute, int *value) {
    return opengl.has_context && driver.is_loaded && DRIVER(SDL_GL_GetAttribute)(attribute, value);
}

static SDL_FunctionPointer get_function(const char *name) {
    return opengl.has_context && driver.is_loaded ? DRIVER(SDL_GL_GetProcAddress)(name) : NULL;
}

static bool has_extension(const char *name) {
    return opengl.has_context && driver.is_loaded && DRIVER(SDL_GL_ExtensionSupported)(name);
}

static SDL_Window *get_current_window(void) {
    return get_current_context() ? SDL_GetWindowFromID(opengl.window_id) : NULL;
}

static bool set_window_size(SDL_Window *window, int width, int height) {
    const bool is_set = SDL_SetWindowSize(window, width, height);
    if (calling_world && get_current_context()) match_window_size();
    return is_set;
}

// Reads the default framebuffer, bottom row first, and leaves the context's state as it was.
static void read_framebuffer(uint32_t *pixels) {
    static const GLenum pack_keys[] = {GL_PACK_ALIGNMENT, GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS,
                                       GL_PACK_SKIP_PIXELS};
    GLint framebuffer = 0, buffer = 0, pack_values[PH_COUNT(pack_keys)] = {0};
    GL_1(glGetIntegerv)(GL_READ_FRAMEBUFFER_BINDING, &framebuffer);
    GL_1(glGetIntegerv)(GL_PIXEL_PACK_BUFFER_BINDING, &buffer);
    GL(PFNGLBINDFRAMEBUFFERPROC, glBindFramebuffer)(GL_READ_FRAMEBUFFER, 0);
    GL(PFNGLBINDBUFFERPROC, glBindBuffer)(GL_PIXEL_PACK_BUFFER, 0);
    for (size_t i = 0; i < PH_COUNT(pack_keys); i++) {
        GL_1(glGetIntegerv)(pack_keys[i], &pack_values[i]);
        GL_1(glPixelStorei)(pack_keys[i], i == 0 ? BYTES_PER_PIXEL : 0);
    }
    GL_1(glReadPixels)(0, 0, driver.width, driver.height, GL_BGRA, GL_UNSIGNED_BYTE, pixels);
    for (size_t i = 0; i < PH_COUNT(pack_keys); i++)
        GL_1(glPixelStorei)(pack_keys[i], pack_values[i]);
    GL(PFNGLBINDBUFFERPROC, glBindBuffer)(GL_PIXEL_PACK_BUFFER, (GLuint)buffer);
    GL(PFNGLBINDFRAMEBUFFERPROC, glBindFramebuffer)(GL_READ_FRAMEBUFFER, (GLuint)framebuffer);
}

static bool swap_window(SDL_Window *window) {
    if (!calling_world || !get_current_context()) return SDL_SetError("No OpenGL context");
    const size_t width = (size_t)driver.width, height = (size_t)driver.height;
    uint32_t *pixels = driver_resize_bitmap((uint32_t)width, (uint32_t)height);
    uint32_t *spare_row = pixels + width * height;
    read_framebuffer(pixels);
    for (size_t row = 0; row < height / 2; row++) {
        uint32_t *top = pixels + row * width, *bottom = spare_row - (row + 1) * width;
        memcpy(spare_row, top, width * BYTES_PER_PIXEL);
        memcpy(top, bottom, width * BYTES_PER_PIXEL);
        memcpy(bottom, spare_row, width * BYTES_PER_PIXEL);
    }

    return finish_frame(window, true);
}

const ph_import opengl_imports[] = {
    REPLACE(SDL_GL_CreateContext, create_context),
    REPLACE(SDL_GL_DestroyContext, destroy_context),
    REPLACE(SDL_GL_GetCurrentContext, get_current_context),
    REPLACE(SDL_GL_GetCurrentWindow, get_current_window),
    REPLACE(SDL_GL_SetAttribute, set_attribute),
    REPLACE(SDL_GL_GetAttribute, get_attribute),
    REPLACE(SDL_GL_GetProcAddress, get_function),
    REPLACE(SDL_GL_ExtensionSupported, has_extension),
    REPLACE(SDL_GL_SwapWindow, swap_window),
    REPLACE(SDL_SetWindowSize, set_window_size),
    STUB(SDL_GL_LoadLibrary, return_true),
    STUB(SDL_GL_MakeCurrent, return_true),
    STUB(SDL_GL_SetSwapInterval, return_true),
    {0},
};
