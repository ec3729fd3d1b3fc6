// The interface between an SDL program's module and Playhead's SDL adapter.
#ifndef PH_SDL_ENTRY_H
#define PH_SDL_ENTRY_H

#include <playhead/program.h>

#include <SDL3/SDL_init.h>

// Without `iterate`, the program has its own loop in `main`.
typedef struct ph_sdl_app {
    int (*main)(int argc, char **argv);
    SDL_AppInit_func init;
    SDL_AppIterate_func iterate;
    SDL_AppEvent_func event;
    SDL_AppQuit_func quit;
} ph_sdl_app;

PH_API void ph_sdl_start(ph_world *world, const ph_sdl_app *app);
// Returns a hash of the tick's image.
PH_API uint64_t ph_sdl_run_tick(ph_world *world, const ph_sdl_app *app);
PH_API void ph_sdl_stop(ph_world *world, const ph_sdl_app *app);
PH_API const ph_program ph_sdl_program;

#endif
