// Runs the program a tick at a time, in either shape, and finds its image.
#include "sdl/sdl_adapter.h"

#include "platform/fiber.h"
#include "sdl/entry/sdl_entry.h"
#include "sdl/sdl_driver.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { MAIN_STACK_BYTES = 8 << 20 };

_Thread_local ph_world *calling_world;

static char program_name[] = "game";
static char *arguments[] = {program_name, NULL};

static struct {
    SDL_AppResult result;
    void *app_state;
    bool may_use_driver, is_initialized;
    SDL_WindowID window_id;
    ph_bitmap bitmap;
    Uint64 tick_start_ns;

    os_fiber *fiber; // of a program with its own loop
    int (*main)(int argc, char **argv);
    bool is_in_main, has_polled;
} program;

static Uint64 get_tick_ns(void) { return (Uint64)((double)ph_world_dt(calling_world) * 1e9) - 2; }

SDL_Window *get_main_window(void) {
    if (!SDL_WasInit(SDL_INIT_VIDEO)) return NULL;
    SDL_Window *window = program.window_id ? SDL_GetWindowFromID(program.window_id) : NULL;
    return window ? window : SDL_GetKeyboardFocus();
}

// A program with its own loop

static bool can_yield(void) { return calling_world && program.is_in_main; }

static void end_tick(void) {
    if (can_yield()) os_fiber_yield(program.fiber);
}

static void run_main(void) {
    const int exit_status = program.main(1, arguments);
    program.result = exit_status == 0 ? SDL_APP_SUCCESS : SDL_APP_FAILURE;
    if (exit_status != 0) ph_fail(calling_world, "main returned %d", exit_status);
}

static void resume_main(const ph_sdl_app *app) {
    if (!program.fiber) {
        void *memory = check_allocation(calloc(1, MAIN_STACK_BYTES));
        program.fiber = os_fiber_create(memory, MAIN_STACK_BYTES, run_main);
        program.main = app->main;
    }
    program.is_in_main = true;
    program.has_polled = false;
    os_fiber_resume(program.fiber);
    program.is_in_main = false;
}

bool finish_frame(SDL_Window *window, bool is_presented) {
    if (window) program.window_id = SDL_GetWindowID(window);
    end_tick();
    return is_presented;
}

static bool present_renderer(SDL_Renderer *renderer) {
    return finish_frame(SDL_GetRenderWindow(renderer), SDL_RenderPresent(renderer));
}

static bool update_surface(SDL_Window *window) {
    return finish_frame(window, SDL_UpdateWindowSurface(window));
}

static bool update_surface_rects(SDL_Window *window, const SDL_Rect *rects, int count) {
    return finish_frame(window, SDL_UpdateWindowSurfaceRects(window, rects, count));
}

// A loop that presents only when something changes must still reach the next tick's input.
static void end_idle_tick(void) {
    if (!can_yield()) return;
    if (program.has_polled && SDL_GetTicksNS() >= program.tick_start_ns + get_tick_ns()) end_tick();
    program.has_polled = true;
}

static void pump_events(void) {
    end_idle_tick();
    input_deliver_events();
    SDL_PumpEvents();
}

static bool poll_event(SDL_Event *event) {
    input_deliver_events();
    const bool has_event = SDL_PollEvent(event);
    if (!has_event) end_idle_tick();
    return has_event;
}

static bool wait_for_event_or_timeout(SDL_Event *event, Sint32 timeout_ms) {
    const Uint64 start_ms = SDL_GetTicks();
    for (;;) {
        input_deliver_events();
        SDL_PumpEvents();
        const SDL_EventAction action = event ? SDL_GETEVENT : SDL_PEEKEVENT;
        if (SDL_PeepEvents(event, 1, action, SDL_EVENT_FIRST, SDL_EVENT_POLL_SENTINEL - 1) > 0 ||
            SDL_PeepEvents(event, 1, action, SDL_EVENT_USER, SDL_EVENT_LAST) > 0)
            return true;
        const bool has_expired = timeout_ms >= 0 && SDL_GetTicks() - start_ms >= (Uint64)timeout_ms;
        if (has_expired) end_idle_tick();
        if (has_expired || !can_yield()) return false;
        end_tick();
    }
}

static bool wait_for_event(SDL_Event *event) { return wait_for_event_or_timeout(event, -1); }

const ph_import lifecycle_imports[] = {
    REPLACE(SDL_RenderPresent, present_renderer),
    REPLACE(SDL_UpdateWindowSurface, update_surface),
    REPLACE(SDL_UpdateWindowSurfaceRects, update_surface_rects),
    REPLACE(SDL_PumpEvents, pump_events),
    REPLACE(SDL_PollEvent, poll_event),
    REPLACE(SDL_WaitEvent, wait_for_event),
    REPLACE(SDL_WaitEventTimeout, wait_for_event_or_timeout),
    {0},
};

// Main callbacks

static void set_result(const char *callback, SDL_AppResult result) {
    program.result = result;
    if (result == SDL_APP_FAILURE) ph_fail(calling_world, "%s returned SDL_APP_FAILURE", callback);
}

static void initialize_app(const ph_sdl_app *app) {
    program.is_initialized = true;
    set_result("SDL_AppInit", app->init(&program.app_state, 1, arguments));
    SDL_InitSubSystem(SDL_INIT_EVENTS);
}

static void run_callbacks(const ph_sdl_app *app) {
    // The program may continue after a failure, once its code is fixed.
    program.result = SDL_APP_CONTINUE;
    if (!program.is_initialized) initialize_app(app);
    input_deliver_events();
    for (SDL_Event event; program.result == SDL_APP_CONTINUE && SDL_PollEvent(&event);)
        set_result("SDL_AppEvent", app->event(program.app_state, &event));
    if (program.result == SDL_APP_CONTINUE)
        set_result("SDL_AppIterate", app->iterate(program.app_state));
}

// Either shape

// A tick lasts at least its duration, also after delays have taken the clock past game time. One
// that the program's delays made longer is paced accordingly.
static void advance_clock(void) {
    const Uint64 now = SDL_GetTicksNS(), due = program.tick_start_ns + get_tick_ns();
    if (now < due) SDL_DelayNS(due - now);
    const float speed = (float)get_tick_ns() / (float)(PH_MAX(now, due) - program.tick_start_ns);
    ph_world_set_speed(calling_world, speed > 0.95f ? 1 : ph_max(speed, 1.0f / 16));
    program.tick_start_ns = PH_MAX(now, due);
}

static void update_bitmap(void) {
    SDL_Window *window = get_main_window();
    const SDL_Surface *surface =
        window && SDL_WindowHasSurface(window) ? SDL_GetWindowSurface(window) : NULL;
    program.bitmap =
        surface ? (ph_bitmap){surface->pixels, surface->w, surface->h} : driver_get_bitmap();
}

static ph_bitmap get_bitmap(void) {
    static const uint32_t black = 0;
    return program.bitmap.pixels ? program.bitmap : (ph_bitmap){&black, 1, 1};
}

void ph_sdl_start(ph_world *world, const ph_sdl_app *app) {
    calling_world = world;
    services_start(world);
    // A driver's state is rebuilt by replaying ticks, so a tick must create it.
    if (app->iterate && !program.may_use_driver) initialize_app(app);
    update_bitmap();
    if (program.result == SDL_APP_SUCCESS) ph_quit(world);
    calling_world = NULL;
}

uint64_t ph_sdl_run_tick(ph_world *world, const ph_sdl_app *app) {
    calling_world = world;
    opengl_enter();
    advance_clock();
    input_deliver_events();
    services_run_timers();
    if (app->iterate) {
        run_callbacks(app);
    } else if (program.result == SDL_APP_CONTINUE) {
        resume_main(app);
    } else {
        ph_quit(world);
    }
    if (program.result == SDL_APP_SUCCESS) ph_quit(world);
    update_bitmap();
    opengl_leave();
    calling_world = NULL;
    const ph_bitmap bitmap = get_bitmap();
    return XXH3_64bits(bitmap.pixels, sizeof *bitmap.pixels * bitmap.width * bitmap.height);
}

void ph_sdl_stop(ph_world *world, const ph_sdl_app *app) {
    calling_world = world;
    program.bitmap = (ph_bitmap){0};
    opengl_enter();
    if (program.is_initialized)
        app->quit(program.app_state, program.result ? program.result : SDL_APP_SUCCESS);
    opengl_leave();
    calling_world = NULL;
}

static bool note_import(const char *name) {
    const bool is_in_driver = gpu_is_driver_function(name);
    program.may_use_driver |= is_in_driver || strcmp(name, "SDL_GL_CreateContext") == 0;
    return !is_in_driver;
}

static bool has_own_loop(void) { return program.fiber != NULL; }

static const void *get_library_address(void) { return SDL_GetPlatform(); }

const ph_program ph_sdl_program = {
    .handle_event = input_queue_event,
    .mix = audio_mix,
    .get_bitmap = get_bitmap,
    .has_own_loop = has_own_loop,
    .has_external_state = driver_has_state,
    .note_import = note_import,
    .library = SDL_SONAME,
    .symbol_prefix = "SDL_",
    .get_library_address = get_library_address,
    .game_imports = (const ph_import *const[]){lifecycle_imports, input_imports, audio_imports,
                                               service_imports, opengl_imports, gpu_imports, NULL},
    .library_imports = library_imports,
};
