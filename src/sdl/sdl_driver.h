// A graphics driver can't be game memory, so OpenGL and the GPU API use the process's ordinary SDL.
// The session rebuilds their state by replaying the ticks.
#ifndef PH_SDL_DRIVER_H
#define PH_SDL_DRIVER_H

#include "sdl/sdl_adapter.h"

// A function of the ordinary SDL. Call driver_start first.
#define DRIVER(name) ((__typeof__(&(name)))driver_find_function(#name))

bool driver_start(void);
SDL_FunctionPointer driver_find_function(const char *name);
// Copies the ordinary SDL's error to the game's, and returns NULL.
void *driver_forward_error(void);

// Records that the game has state in the driver, and logs the cost once.
void driver_note_state(const char *api_name);
bool driver_has_state(void);

// Returns the pixels to fill, followed by a spare row.
uint32_t *driver_resize_bitmap(uint32_t width, uint32_t height);
ph_bitmap driver_get_bitmap(void);

#endif
