// Keeps SDL away from devices and threads, and names what can't be made to repeat.
#include "sdl/sdl_adapter.h"

#include "platform/object_loader.h"

#include <errno.h>

// Start-up

static void forward_log(void *context, int category, SDL_LogPriority priority, const char *text) {
    if (!calling_world) {
        SDL_GetDefaultLogOutputFunction()(context, category, priority, text);
    } else {
        (priority >= SDL_LOG_PRIORITY_WARN ? ph_warn : ph_log)(calling_world, "%s", text);
    }
}

void services_start(ph_world *world) {
    static const char *const hints[][2] = {
        {SDL_HINT_VIDEO_DRIVER, "dummy"},   {SDL_HINT_AUDIO_DRIVER, "dummy"},
        {SDL_HINT_CAMERA_DRIVER, "dummy"},  {SDL_HINT_RENDER_DRIVER, "software"},
        {SDL_HINT_RENDER_VSYNC, "0"},       {SDL_HINT_FRAMEBUFFER_ACCELERATION, "0"},
        {SDL_HINT_JOYSTICK_HIDAPI, "0"},    {SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1"},
        {SDL_HINT_NO_SIGNAL_HANDLERS, "1"}, {SDL_HINT_ASSERT, "abort"},
    };
    for (size_t i = 0; i < PH_COUNT(hints); i++)
        SDL_SetHintWithPriority(hints[i][0], hints[i][1], SDL_HINT_OVERRIDE);
    SDL_SetLogOutputFunction(forward_log, NULL);
    SDL_GetTicks(); // starts SDL's clock
    SDL_srand((uint64_t)ph_random(world) << 1 | 1);
}

static bool initialize_subsystems(SDL_InitFlags flags) {
    const bool is_initialized = SDL_InitSubSystem(flags);
    input_attach_first_pad();
    return is_initialized;
}

// SDL_Quit clears the hints, and a program may initialize SDL again.
static void quit_sdl(void) {
    SDL_Quit();
    if (calling_world) services_start(calling_world);
}

// Windows and renderers

static SDL_Window *create_window(const char *title, int width, int height, SDL_WindowFlags flags) {
    return SDL_CreateWindow(title, width, height, flags & ~(SDL_WINDOW_OPENGL | SDL_WINDOW_VULKAN));
}

static SDL_Renderer *create_renderer(SDL_Window *window, const char *name) {
    (void)name;
    return SDL_CreateRenderer(window, NULL);
}

static bool create_window_and_renderer(const char *title, int width, int height,
                                       SDL_WindowFlags flags, SDL_Window **window,
                                       SDL_Renderer **renderer) {
    flags &= ~(SDL_WINDOW_OPENGL | SDL_WINDOW_VULKAN);
    return SDL_CreateWindowAndRenderer(title, width, height, flags, window, renderer);
}

// The session paces the ticks.
static bool ignore_vsync(SDL_Renderer *renderer, int interval) {
    (void)interval;
    return renderer != NULL;
}

// Timers, which SDL would run on a thread

typedef struct timer {
    SDL_TimerCallback callback_ms;
    SDL_NSTimerCallback callback_ns;
    void *context;
    Uint64 interval_ns, due_ns;
    Uint64 id; // 0 in a free slot
} timer;

static ARRAY(timer) timers;
static SDL_TimerID last_timer_id;

static timer *find_timer(SDL_TimerID id) {
    for (uint32_t i = 0; i < timers.count; i++) {
        if (timers.items[i].id == id) return &timers.items[i];
    }
    return NULL;
}

static SDL_TimerID add_timer(timer added) {
    added.id = ++last_timer_id;
    added.due_ns = SDL_GetTicksNS() + added.interval_ns;
    if (!find_timer(0)) ARRAY_PUSH(timers, (timer){0});
    *find_timer(0) = added;
    return last_timer_id;
}

static SDL_TimerID add_timer_ms(Uint32 interval, SDL_TimerCallback callback, void *context) {
    return add_timer((timer){callback, .context = context, .interval_ns = SDL_MS_TO_NS(interval)});
}

static SDL_TimerID add_timer_ns(Uint64 interval, SDL_NSTimerCallback callback, void *context) {
    return add_timer((timer){.callback_ns = callback, .context = context, .interval_ns = interval});
}

static bool remove_timer(SDL_TimerID id) {
    timer *found = id ? find_timer(id) : NULL;
    if (found) *found = (timer){0};
    return found || SDL_SetError("Timer not found");
}

void services_run_timers(void) {
    const Uint64 now = timers.count > 0 ? SDL_GetTicksNS() : 0;
    for (uint32_t i = 0; i < timers.count; i++) {
        while (timers.items[i].id && timers.items[i].due_ns <= now) {
            const timer t = timers.items[i];
            const SDL_TimerID id = (SDL_TimerID)t.id;
            const Uint32 interval_ms = (Uint32)SDL_NS_TO_MS(t.interval_ns);
            const Uint64 next_ns = t.callback_ns
                                       ? t.callback_ns(t.context, id, t.interval_ns)
                                       : SDL_MS_TO_NS(t.callback_ms(t.context, id, interval_ms));
            if (timers.items[i].id != id) break; // the callback removed it
            timers.items[i].interval_ns = next_ns;
            timers.items[i].due_ns += next_ns;
            if (next_ns == 0) remove_timer(id);
        }
    }
}

// Files

// A relative path starts at the project's root, and what it reads is pinned in the journal.
static const char *get_base_path(void) { return "./"; }

static void free_file_content(void *context, void *content) {
    (void)context;
    SDL_free(content);
}

// A stream over a FILE would keep its position through a seek, so the content is loaded instead.
static SDL_IOStream *open_file(const char *path, const char *mode) {
    if (!mode || mode[0] != 'r' || strchr(mode, '+')) return SDL_IOFromFile(path, mode);
    size_t size;
    void *content = SDL_LoadFile(path, &size);
    if (!content) return NULL;
    SDL_IOStream *stream = size > 0 ? SDL_IOFromConstMem(content, size) : SDL_IOFromDynamicMem();
    SDL_SetPointerPropertyWithCleanup(SDL_GetIOProperties(stream), "playhead.content", content,
                                      free_file_content, NULL);
    return stream;
}

// SDL may load what the game asks for, but not D-Bus, udev or a driver.
static _Thread_local bool is_loading_object;

SDL_SharedObject *load_object(const char *path) {
    is_loading_object = true;
    SDL_SharedObject *object = SDL_LoadObject(path);
    is_loading_object = false;
    return object;
}

static void *load_requested_object(const char *path, int flags) {
    return is_loading_object ? os_load_object(path, flags) : NULL;
}

// What can't be hosted

void *reject_graphics_api(const char *name) {
    static bool is_reported;
    SDL_SetError("%s is not available in Playhead", name);
    if (!is_reported && calling_world) {
        ph_warn(calling_world,
                "the game asked for %s, which Playhead can't show or rewind, so the call fails; "
                "SDL_Renderer, one OpenGL context and one GPU device give an image",
                name);
    }
    is_reported = true;
    return NULL;
}

static void *reject_vulkan(void) { return reject_graphics_api("Vulkan"); }

const ph_import service_imports[] = {
    REPLACE(SDL_Init, initialize_subsystems),
    REPLACE(SDL_InitSubSystem, initialize_subsystems),
    REPLACE(SDL_Quit, quit_sdl),
    REPLACE(SDL_CreateWindow, create_window),
    REPLACE(SDL_CreateRenderer, create_renderer),
    REPLACE(SDL_CreateWindowAndRenderer, create_window_and_renderer),
    REPLACE(SDL_SetRenderVSync, ignore_vsync),
    REPLACE(SDL_AddTimer, add_timer_ms),
    REPLACE(SDL_AddTimerNS, add_timer_ns),
    REPLACE(SDL_RemoveTimer, remove_timer),
    REPLACE(SDL_GetBasePath, get_base_path),
    REPLACE(SDL_LoadObject, load_object),
    REPLACE(SDL_IOFromFile, open_file),

    STUB(SDL_Vulkan_LoadLibrary, reject_vulkan),
    STUB(SDL_Vulkan_GetInstanceExtensions, reject_vulkan),
    STUB(SDL_Vulkan_CreateSurface, reject_vulkan),
    {0},
};

// SDL's own imports

static int return_error(void) {
    errno = ENOSYS;
    return -1;
}

const ph_import library_imports[] = {
    STUB(dlopen, load_requested_object),
    // SDL then keeps its thread-local data in its own heap.
    STUB(pthread_key_create, return_error),
    // It finds joysticks with these.
    STUB(inotify_init1, return_error),
    STUB(scandir, return_error),
    STUB(scandir64, return_error),
    {0},
};
