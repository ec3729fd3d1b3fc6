// playhead_add_sdl_game compiles this into the module, where it makes a game of the SDL program.
#include "sdl/entry/sdl_entry.h"

#include <playhead/component.h>

int main(int argc, char **argv);
__attribute__((weak)) SDL_AppResult SDL_AppInit(void **state, int argc, char **argv);
__attribute__((weak)) SDL_AppResult SDL_AppIterate(void *state);
__attribute__((weak)) SDL_AppResult SDL_AppEvent(void *state, SDL_Event *event);
__attribute__((weak)) void SDL_AppQuit(void *state, SDL_AppResult result);

static const ph_sdl_app sdl_app = {main, SDL_AppInit, SDL_AppIterate, SDL_AppEvent, SDL_AppQuit};

// The world's hash covers the image, so a replay or a seek that draws another one is reported.
PH_STRUCT(sdl_program, PH_FIELD(uint64_t, bitmap_hash));

static void start_app(ph_world *world) { ph_sdl_start(world, &sdl_app); }

static void run_app_tick(ph_world *world) {
    const uint64_t bitmap_hash = ph_sdl_run_tick(world, &sdl_app);
    PH_STATE(world, sdl_program)->bitmap_hash = bitmap_hash;
}

static void stop_app(ph_world *world) { ph_sdl_stop(world, &sdl_app); }

PH_GAME(.state = &ph_type_sdl_program, .start = start_app, .tick = run_app_tick, .stop = stop_app,
        .program = &ph_sdl_program);
