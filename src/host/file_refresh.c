// Polls the game's data files for changes. Only the host knows which files the game has read.
#include "host/host_loop.h"
#include "platform/real_time.h"

#define POLL_INTERVAL_SECONDS 0.05

static bool has_files(const host *h) {
    return h->session && ph_session_count_files(h->session) > 0;
}

void files_refresh(host *h, ph_refresh_mode mode) {
    if (!has_files(h)) return;
    host_set_activity(h, ACTIVITY_CHANGING);
    h->changed |= ph_session_refresh_files(h->session, mode) > 0;
}

double files_seconds_until_poll(const host *h) {
    return has_files(h) ? h->file_poll_time + POLL_INTERVAL_SECONDS - os_now() : (double)INFINITY;
}

void files_poll_if_due(host *h) {
    if (files_seconds_until_poll(h) > 0) return;
    files_refresh(h, PH_REFRESH_DEBOUNCED);
    h->file_poll_time = os_now();
}
