// Replaces a play's host with one that runs the recorded input from tick 0 in the newest code. The
// old backup is kept until that succeeds, so a failure returns to the old code.
#include "workbench/play/play_internal.h"

#include <inttypes.h>

void handle_replay_input(ph_workbench *workbench, command_job *job) {
    if (!workbench->play->code.running) {
        job_reject(job, PH_WRONG_STATE, "this play started without game code");
    } else if (watchdog_check_debugger(workbench->play, job)) {
        code_build(workbench, job, swap_await);
    }
}

ph_status input_replay_check(play *p, ph_error *err) {
    const uint64_t first_tick =
        ph_journal_get_info(supervisor_get_journal(p->supervisor)).first_tick;
    if (first_tick == 0) return PH_OK;
    return ph_error_set(err, PH_NEEDS_RESTART,
                        "the history's budget has dropped the input before tick %" PRIu64
                        ", so it can't be replayed from tick 0; restart the play",
                        first_tick);
}

void input_replay_begin(play *p) {
    p->recovery.resumes = p->status->state == PH_PLAYING;
    p->operation = OPERATION_AWAITING_EXIT;
    supervisor_suspend_play(p->supervisor);
    timeline_invalidate(&p->timeline, (tick_invalidation){.tick = 0, .is_new = true});
}

static void return_to_old_code(play *p, const ph_error *err) {
    supervisor_end_input_replay(p->supervisor, false);
    timeline_restore(&p->timeline);
    swap_finish(p, &(host_reply){.error = *err});
    p->status->needs_restart = true;
    p->recovery = (recovery_state){.resumes = p->recovery.resumes};
    p->operation = OPERATION_REPLACEMENT;
}

void input_replay_update(play *p) {
    // The old game must exit first: its stop may release what the new one's start acquires.
    if (p->operation != OPERATION_AWAITING_EXIT || supervisor_is_stopping(p->supervisor)) return;
    ph_error err;
    if (play_start_host(p, HOST_REPLAYS_INPUT, &err) != PH_OK) return_to_old_code(p, &err);
}

void input_replay_finish(play *p, const host_reply *reply) {
    if (reply->error.code != PH_OK) {
        return_to_old_code(p, &reply->error);
        return;
    }
    supervisor_end_input_replay(p->supervisor, true);
    generations *all = &p->workbench->code.generations;
    for (uint32_t i = 0; i < all->list.count; i++) all->list.items[i]->in_play = false;
    const ph_fault failure = p->status->fault;
    swap_finish(p, reply);
    if (failure.kind == PH_FAULT_FAILED) p->status->fault = failure;
    log_format(&p->workbench->log, PH_FROM_EDITOR, PH_INFO,
               "Replayed the input from tick 0 to tick %" PRIu64, p->status->tick);
}

void input_replay_on_exit(play *p, const ph_fault *fault) {
    fault_log(&p->workbench->log, "while the input was replayed", fault);
    command_job *job = p->code.swap_job;
    if (job) job->result = TABLE(&job->arena, MEMBER("fault", fault_to_value(fault, &job->arena)));
    ph_error err;
    ph_error_set(&err, PH_GAME_FAILED,
                 "the new code was refused: in tick %" PRIu64 " of the replay, %s", fault->tick,
                 fault->message);
    return_to_old_code(p, &err);
}
