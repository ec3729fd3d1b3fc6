#include "editor/event_waker.h"

#include "platform/descriptor_io.h"

#include <errno.h>
#include <string.h>

static int run_poll_thread(void *context) {
    const int requests = ((const waker *)context)->requests[0];
    for (int descriptor = -1;;) {
        if (os_wait_readable(requests, descriptor, -1)) {
            if (os_read(requests, &descriptor, sizeof descriptor) <= 0) return 0;
        } else {
            descriptor = -1;
            SDL_PushEvent(&(SDL_Event){.user = {.type = SDL_USEREVENT}});
        }
    }
}

ph_status waker_open(waker *w, ph_error *err) {
    *w = (waker){0};
    if (!os_socket_pair(w->requests)) {
        return ph_error_set(err, PH_UNAVAILABLE, "can't create a socket: %s", strerror(errno));
    }
    w->thread = SDL_CreateThread(run_poll_thread, "waker", w);
    if (w->thread) return PH_OK;
    os_close(w->requests[0]);
    os_close(w->requests[1]);
    return ph_error_set(err, PH_UNAVAILABLE, "can't start a thread: %s", SDL_GetError());
}

void waker_close(waker *w) {
    if (!w->thread) return;
    os_close(w->requests[1]);
    SDL_WaitThread(w->thread, NULL);
    os_close(w->requests[0]);
    *w = (waker){0};
}

void waker_watch(waker *w, int descriptor) {
    const ph_bytes request = {(const uint8_t *)&descriptor, sizeof descriptor};
    w->watching = w->watching || os_write_all(w->requests[1], request);
}

bool waker_handle_event(waker *w, const SDL_Event *event) {
    if (event->type != SDL_USEREVENT) return false;
    w->watching = false;
    return true;
}
