#include "sdl/sdl_driver.h"

// It is thread-local so that it does not rewind.
static _Thread_local SDL_SharedObject *library;

static bool has_state;
static ARRAY(uint32_t) pixels;
static ph_bitmap bitmap;

// Shares the video driver of the player's window. Otherwise it needs no display.
bool driver_start(void) {
    if (!library) library = load_object(SDL_SONAME);
    if (DRIVER(SDL_WasInit)(SDL_INIT_VIDEO)) return true;
    DRIVER(SDL_SetHintWithPriority)(SDL_HINT_VIDEO_DRIVER, "offscreen", SDL_HINT_OVERRIDE);
    DRIVER(SDL_SetHint)(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    return DRIVER(SDL_InitSubSystem)(SDL_INIT_VIDEO);
}

SDL_FunctionPointer driver_find_function(const char *name) {
    return SDL_LoadFunction(library, name);
}

void *driver_forward_error(void) {
    SDL_SetError("%s", DRIVER(SDL_GetError)());
    return NULL;
}

void driver_note_state(const char *api_name) {
    if (!has_state) {
        ph_log(calling_world,
               "the state of %s can't be copied, so each backward seek and each recovery replays "
               "the game from its start",
               api_name);
    }
    has_state = true;
}

bool driver_has_state(void) { return has_state; }

uint32_t *driver_resize_bitmap(uint32_t width, uint32_t height) {
    ARRAY_RESERVE(pixels, (size_t)width * (height + 1));
    bitmap = (ph_bitmap){pixels.items, width, height};
    return pixels.items;
}

ph_bitmap driver_get_bitmap(void) { return bitmap; }
