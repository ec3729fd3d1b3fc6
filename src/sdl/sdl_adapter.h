// Plays an unchanged SDL3 program. This library and a private copy of SDL are both game memory, and
// SDL uses no device, so textures, renderer state, audio streams and the event queue all rewind.
// Its state is in statics for that reason.
#ifndef PH_SDL_ADAPTER_H
#define PH_SDL_ADAPTER_H

#include "base/allocation.h"

#include <playhead/program.h>

#include <SDL3/SDL.h>

#define SDL_SONAME "libSDL3.so.0"

// The conditional makes the compiler check that the two types match.
#define REPLACE(name, replacement) {#name, (void (*)(void))(1 ? (replacement) : (name))}
// For a replacement that ignores its arguments.
#define STUB(name, replacement) {#name, (void (*)(void))(replacement)}

static inline bool return_true(void) { return true; }

// sdl_lifecycle.c

// The world whose callback the calling thread is in, or NULL.
extern _Thread_local ph_world *calling_world;
extern const ph_import lifecycle_imports[];
// The window that was last presented, else the one with the focus, else NULL.
SDL_Window *get_main_window(void);
// Ends the tick of a program with its own loop. Returns `is_presented`.
bool finish_frame(SDL_Window *window, bool is_presented);

// sdl_opengl.c

extern const ph_import opengl_imports[];

// The game's context is current between these two.
void opengl_enter(void);
void opengl_leave(void);

// sdl_gpu.c

extern const ph_import gpu_imports[];
// Whether the ordinary SDL serves that import.
bool gpu_is_driver_function(const char *name);

// sdl_input.c

extern const ph_import input_imports[];
void input_queue_event(ph_world *world, const ph_device_event *event);
// Passes the queued events to SDL, once the program has a window.
void input_deliver_events(void);
// Call after a subsystem was initialized.
void input_attach_first_pad(void);

// sdl_audio.c

extern const ph_import audio_imports[];
void audio_mix(ph_world *world, ph_stereo *frames, uint32_t count, uint32_t rate);

// sdl_services.c

extern const ph_import service_imports[], library_imports[];
void services_start(ph_world *world);
void services_run_timers(void);
SDL_SharedObject *load_object(const char *path);
// Sets SDL's error, warns once and returns NULL.
void *reject_graphics_api(const char *name);

#endif
