// SDL waits only for its own events, so a thread converts descriptor readiness to an SDL event.
#ifndef PH_EVENT_WAKER_H
#define PH_EVENT_WAKER_H

#include <playhead/error.h>

#include <SDL.h>

typedef struct waker {
    SDL_Thread *thread;
    int requests[2]; // sockets that carry each descriptor to watch; end of file ends the thread
    bool watching;
} waker;

// `w` must not move until it is closed.
ph_status waker_open(waker *w, ph_error *err);
// Accepts one that is zeroed or failed to open.
void waker_close(waker *w);
// Posts one event when `descriptor` becomes readable. Repeated calls before then have no effect.
void waker_watch(waker *w, int descriptor);
// True if the event was the waker's own.
bool waker_handle_event(waker *w, const SDL_Event *event);

#endif
