// Distinguishes a hung host from one that is stopped in a debugger.
#include "base/strings.h"
#include "platform/process_tree.h"
#include "platform/real_time.h"
#include "workbench/play/play_internal.h"

#include <inttypes.h>

#define POLL_SECONDS 0.2
#define HANG_TIMEOUT_SECONDS 2.0
// A query runs no game code, but dumping a large world is slow.
#define QUERY_TIMEOUT_SECONDS 60.0
// A batch of edits has no heartbeat, and a seek may apply it again.
#define EDIT_TIMEOUT_SECONDS 1e-4
// How long a tick may run after an interrupt is requested.
#define GRACE_SECONDS 0.15

static void on_timer(void *context) {
    play *p = context;
    if (!supervisor_get_status(p->supervisor)) return;
    watchdog_check_host(p);
    os_timer_set(p->watchdog.timer, POLL_SECONDS);
}

void watchdog_start(play *p) {
    watchdog *w = &p->watchdog;
    if (!w->timer) w->timer = os_timer_create(p->workbench->loop, on_timer, p);
    w->heartbeat_time = os_now();
    os_timer_set(w->timer, POLL_SECONDS);
}

static void set_hung(play *p, const shared_status *host_status, bool is_hung) {
    ph_workbench_status *status = p->status;
    if (is_hung == status->hung) return;
    status->hung = is_hung;
    status->fault = (ph_fault){0};
    p->workbench->has_changed = true;
    if (!is_hung) return;
    status->fault = (ph_fault){.kind = PH_FAULT_HANG, .tick = recovery_get_tick(p, host_status)};
    TEXT_COPY(status->fault.message, "the game hangs; interrupt it or stop");
    log_format(&p->workbench->log, PH_FROM_EDITOR, PH_ERROR, "in tick %" PRIu64 ", %s",
               status->fault.tick, status->fault.message);
}

static double get_timeout_seconds(const watchdog *w, host_activity activity) {
    if (activity == ACTIVITY_QUERYING) return QUERY_TIMEOUT_SECONDS;
    const uint32_t edit_count = activity == ACTIVITY_CHANGING ? w->max_edit_count : 0;
    return HANG_TIMEOUT_SECONDS + edit_count * EDIT_TIMEOUT_SECONDS;
}

void watchdog_check_host(play *p) {
    const shared_status *host_status = p ? supervisor_get_status(p->supervisor) : NULL;
    if (!host_status) return;
    watchdog *w = &p->watchdog;
    ph_workbench_status *status = p->status;
    const bool in_debugger = os_is_stopped(host_status->pid);
    p->workbench->has_changed |= in_debugger != status->in_debugger;
    status->in_debugger = in_debugger;

    const host_activity activity = fault_get_activity(host_status);
    const uint64_t heartbeat = atomic_load(&host_status->heartbeat);
    if (heartbeat != w->heartbeat || in_debugger || activity == ACTIVITY_WAITING)
        w->heartbeat_time = os_now();
    w->heartbeat = heartbeat;
    const double idle_seconds = os_now() - w->heartbeat_time;
    set_hung(p, host_status, idle_seconds > get_timeout_seconds(w, activity));
    if (status->hung || in_debugger) status->captures_mouse = false;
    if (w->is_interrupting && idle_seconds > GRACE_SECONDS) supervisor_break(p->supervisor);
}

bool watchdog_check_debugger(play *p, command_job *job) {
    watchdog_check_host(p);
    if (!p || !p->status->in_debugger) return true;
    job_reject(job, PH_BUSY, "the game is stopped in a debugger; continue it there, then reload");
    return false;
}

void watchdog_interrupt(ph_workbench *workbench) {
    if (!supervisor_get_status(workbench->supervisor)) return;
    query_cancel(workbench->play);
    workbench->play->watchdog.is_interrupting = true;
    supervisor_send(workbench->supervisor, MESSAGE(MESSAGE_END_STEP));
    watchdog_check_host(workbench->play);
}
