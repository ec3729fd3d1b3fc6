// When a host crashes, a new one resumes its play from the editor's copy of the journal.
#include "base/strings.h"
#include "workbench/play/play_internal.h"

#include <inttypes.h>

// The second attempt covers a standby host that exited together with the playing one.
enum { MAX_ATTEMPTS = 2 };

void recovery_clear_fault(play *p) {
    p->recovery.fault = p->status->fault = (ph_fault){0};
    p->workbench->has_changed = true;
}

void recovery_on_report(play *p, const char *failure) {
    recovery_state *r = &p->recovery;
    if (p->operation == OPERATION_RECOVERY) r->recovered_tick = p->status->tick;
    if (p->status->state == PH_PLAYING || p->status->tick != r->recovered_tick)
        r->fault = (ph_fault){0};
    p->status->hung = false;
    ph_fault *reported = &p->status->fault;
    *reported = r->fault;
    if (!failure || r->fault.kind != PH_FAULT_NONE) return;
    *reported = (ph_fault){.kind = PH_FAULT_FAILED, .tick = p->status->tick};
    TEXT_COPY(reported->message, failure);
}

uint64_t recovery_get_tick(play *p, const shared_status *host_status) {
    // An attached game sends no journal.
    const uint64_t finished = p->status->attached
                                  ? p->status->tick
                                  : ph_journal_get_info(supervisor_get_journal(p->supervisor)).tick;
    return finished + (fault_get_activity(host_status) == ACTIVITY_TICKING);
}

static void fail_job(play *p, const ph_fault *fault) {
    command_job *job = job_detach(&p->job);
    if (!job) return;
    job_reject(job, PH_GAME_FAILED, "%s", fault->message);
    job->result = TABLE(&job->arena, MEMBER("fault", fault_to_value(fault, &job->arena)));
    job->is_logged = true;
}

// The host may have run any part of the job's request.
static void resolve_interrupted_job(play *p, host_activity activity) {
    const request_kind kind = p->request.kind;
    if (kind == REQUEST_STEP || kind == REQUEST_PAUSE || kind == REQUEST_RESUME ||
        kind == REQUEST_PLAY) {
        p->request = (host_request){.kind = REQUEST_FRAME};
        return;
    }
    const bool is_read_only =
        kind == REQUEST_FRAME || (p->callback != play_reply_status && !request_changes_world(kind));
    if (!is_read_only || activity == ACTIVITY_QUERYING) fail_job(p, &p->recovery.fault);
}

// The crash is in the new code, so the old code continues as if the reload had been rejected.
static void reject_crashed_swap(play *p) {
    recovery_state *r = &p->recovery;
    fault_log(&p->workbench->log, "while it took new code", &r->fault);
    host_reply rejection = {0};
    ph_error_set(&rejection.error, PH_GAME_FAILED, "the new code was refused: as it came in, %s",
                 r->fault.message);
    command_job *job = p->code.swap_job;
    if (job)
        job->result = TABLE(&job->arena, MEMBER("fault", fault_to_value(&r->fault, &job->arena)));
    swap_finish(p, &rejection);
    r->resumes = p->status->state == PH_PLAYING;
    r->fault = (ph_fault){0};
}

static ph_fault describe_exit(ph_workbench *workbench, const host_exit *ended) {
    return fault_from_exit(ended, workbench->code.generations.directory,
                           &workbench->play_resources.fault_arena);
}

static void handle_first_exit(play *p, const host_exit *ended) {
    recovery_state *r = &p->recovery;
    const host_operation operation = p->operation;
    const host_activity activity = fault_get_activity(ended->status);
    recovery_clear_fault(p);
    ph_arena_reset(&p->workbench->play_resources.fault_arena);
    r->fault = describe_exit(p->workbench, ended);
    r->fault.tick = recovery_get_tick(p, ended->status);
    r->resumes = false;
    r->attempt_count = 0;
    r->is_abandoned = p->phase == PLAY_STARTING;
    if (operation == OPERATION_SWAP && activity == ACTIVITY_RELOADING) {
        reject_crashed_swap(p);
        return;
    }
    char prefix[32];
    text_format(prefix, sizeof prefix, "%s tick %" PRIu64,
                activity == ACTIVITY_TICKING ? "in" : "after", r->fault.tick);
    fault_log(&p->workbench->log, r->is_abandoned ? "as it started" : prefix, &r->fault);
    if (operation == OPERATION_JOB && !r->is_abandoned) resolve_interrupted_job(p, activity);
    // Content that crashed the host is dropped. Any other is sent to the next host.
    if (operation == OPERATION_CONTENT && activity == ACTIVITY_CHANGING) content_finish(p, NULL);
    if (operation == OPERATION_SWAP) { // the swap never started, so send it to the next host
        p->code.incoming = NULL;
        p->code.needs_swap = true;
    }
}

void recovery_on_exit(void *context, const host_exit *ended) {
    play *p = ((ph_workbench *)context)->play;
    recovery_state *r = &p->recovery;
    if (p->status->attached) {
        log_format(&p->workbench->log, PH_FROM_EDITOR, PH_WARNING,
                   "the attached game ended or disconnected after tick %" PRIu64, p->status->tick);
    } else if (p->operation == OPERATION_RECOVERY) {
        const ph_fault new_fault = describe_exit(p->workbench, ended);
        fault_log(&p->workbench->log, "while the play was recovered", &new_fault);
        if (r->fault.kind == PH_FAULT_NONE) r->fault = new_fault;
        r->is_abandoned = ended->interrupted || r->attempt_count >= MAX_ATTEMPTS;
    } else if (p->operation == OPERATION_INPUT_REPLAY) {
        ph_fault fault = describe_exit(p->workbench, ended);
        fault.tick = recovery_get_tick(p, ended->status);
        input_replay_on_exit(p, &fault);
    } else {
        handle_first_exit(p, ended);
    }
    p->operation = OPERATION_REPLACEMENT;
    p->watchdog.is_interrupting = false;
    p->status->hung = p->status->in_debugger = p->status->captures_mouse = false;
}

void recovery_abandon(play *p, const ph_error *err) {
    log_error(&p->workbench->log, PH_FROM_EDITOR, PH_ERROR, err);
    p->recovery.is_abandoned = true;
    p->operation = OPERATION_REPLACEMENT;
}

static void stop_with_fault(play *p) {
    ph_workbench *workbench = p->workbench;
    const ph_fault fault = p->recovery.fault;
    if (p->phase == PLAY_RUNNING) {
        log_format(&workbench->log, PH_FROM_EDITOR, PH_ERROR, "the play could not be recovered");
    }
    if (fault.kind != PH_FAULT_NONE) fail_job(p, &fault);
    play_stop(workbench);
    workbench->status.fault = fault;
}

void recovery_replace_host(play *p) {
    if (p->status->attached) {
        play_stop(p->workbench);
        return;
    }
    recovery_state *r = &p->recovery;
    ph_error err;
    r->attempt_count++;
    if (!r->is_abandoned && play_start_host(p, HOST_RECOVERS_PLAY, &err) != PH_OK) {
        recovery_abandon(p, &err);
    }
    if (r->is_abandoned) stop_with_fault(p);
}
