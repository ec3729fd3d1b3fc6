// Sends the newest code generation to the host, and handles the reply.
#include "workbench/play/play_internal.h"
#include "workbench/play/program_detection.h"

// On entry, the job's result holds the swap's changes.
static void reply_with_changes(ph_workbench *workbench, command_job *job, ph_value unused) {
    (void)unused;
    const ph_value changes = job->result;
    workbench_reply_status(workbench, job);
    job->result = table_with(&job->arena, job->result, (ph_member)MEMBER("changes", changes));
}

static void finish_job(ph_workbench *workbench, command_job *job, ph_value changes) {
    if (!job) return;
    job->result = ph_value_copy(&job->arena, &changes);
    play_request(workbench, job, &(host_request){.kind = REQUEST_FRAME}, reply_with_changes);
}

void swap_await(ph_workbench *workbench, command_job *job) {
    play *p = workbench->play;
    if (job->finished) return;
    if (!p || !p->code.needs_swap) {
        finish_job(workbench, job, ph_value_array(NULL, 0));
    } else if (watchdog_check_debugger(p, job)) {
        p->code.swap_job = job;
    } else if (!p->status->watching) {
        p->code.needs_swap = false;
    }
}

static void reject_swap(play *p, command_job *job, const ph_error *err) {
    p->status->needs_restart = err->code == PH_NEEDS_RESTART;
    p->workbench->has_changed = true;
    log_error(&p->workbench->log, PH_FROM_EDITOR, PH_ERROR, err);
    log_format(&p->workbench->log, PH_FROM_EDITOR, PH_INFO, "The old code goes on%s",
               p->status->needs_restart ? "; `replay_input` or `restart` runs the new" : "");
    if (!job) return;
    job_fail(job, err);
    job->is_logged = true;
}

static void send_swap(play *p) {
    p->operation = OPERATION_SWAP;
    const ph_member number = MEMBER("generation", count_value(p->code.incoming->number));
    supervisor_request(p->supervisor,
                       &(host_request){REQUEST_RELOAD, .params = ph_value_table(&number, 1)});
}

void swap_update(play *p) {
    play_code *code = &p->code;
    generations *all = &p->workbench->code.generations;
    const bool was_delayed = code->is_swap_delayed;
    code->is_swap_delayed = code->needs_swap;
    if (!code->needs_swap || p->phase != PLAY_RUNNING || p->operation != OPERATION_NONE) return;
    watchdog_check_host(p);
    if (p->status->in_debugger) return;
    code->needs_swap = code->is_swap_delayed = false;
    // A long step or a debugger may have delayed the swap past another save.
    if (was_delayed && !source_watch_has_digest(p->workbench, code->swap_sources_digest)) {
        code_build(p->workbench, job_detach(&code->swap_job), swap_await);
        return;
    }

    generation *newest = all->newest;
    ph_error err;
    const bool replays_input =
        code->swap_job && code->swap_job->command == &command_table[COMMAND_REPLAY_INPUT];
    // Recovery needs the running generation's file, so if that is missing even identical code is
    // swapped in.
    const bool is_running =
        newest == code->running || (newest->digest == code->running->digest &&
                                    generations_check(all, code->running, NULL) == PH_OK);
    if (is_running && !replays_input) {
        p->status->needs_restart = false;
        finish_job(p->workbench, job_detach(&code->swap_job), ph_value_array(NULL, 0));
    } else if (generations_check(all, newest, &err) != PH_OK ||
               (replays_input && input_replay_check(p, &err) != PH_OK)) {
        reject_swap(p, job_detach(&code->swap_job), &err);
    } else {
        code->incoming = newest;
        newest->in_play = true;
        if (replays_input) {
            input_replay_begin(p);
        } else {
            send_swap(p);
        }
    }
}

static void log_changes(log_buffer *log, uint32_t number, ph_value changes) {
    log_format(log, PH_FROM_EDITOR, PH_INFO, "Reloaded: generation %u", number);
    for (uint32_t i = 0; i < changes.count; i++) {
        const ph_value *change = &changes.items[i];
        log_format(log, PH_FROM_EDITOR, get_bool(change, "lossy") ? PH_WARNING : PH_INFO, "%s: %s",
                   get_text(change, "key"), get_text(change, "text"));
    }
}

void swap_finish(play *p, const host_reply *reply) {
    play_code *code = &p->code;
    // An SDL game can't be adapted to migration: its `main` may be running, and SDL keeps its state
    // in a `void *`.
    if (reply->error.code == PH_NEEDS_RESTART && workbench_has_sdl_game(p->workbench) &&
        input_replay_check(p, &(ph_error){0}) == PH_OK) {
        log_error(&p->workbench->log, PH_FROM_EDITOR, PH_INFO, &reply->error);
        input_replay_begin(p);
        return;
    }
    generation *loaded = code->incoming;
    code->incoming = NULL;
    // If another swap is pending, the job waits for that one.
    command_job *job = code->needs_swap ? NULL : job_detach(&code->swap_job);
    if (reply->error.code == PH_OK) {
        const ph_value changes = get_array(&reply->result, "changes");
        code->running = loaded;
        p->workbench->code.phases.load = get_number_or(&reply->result, "load", 0);
        p->workbench->code.phases.swap = get_number_or(&reply->result, "swap", 0);
        code_publish_types(p->workbench, loaded);
        p->status->generation = loaded->number;
        p->status->needs_restart = false;
        // An edit that arrived during the swap has not been sent to the host yet.
        command_job *waiting = p->job;
        if (waiting && !job_check_revision(p->workbench, waiting)) p->job = NULL;
        recovery_clear_fault(p);
        log_changes(&p->workbench->log, loaded->number, changes);
        finish_job(p->workbench, job, changes);
    } else {
        loaded->in_play = false;
        reject_swap(p, job, &reply->error);
    }
    code->running->in_play = true;
    generations_sweep(&p->workbench->code.generations);
}

void swap_on_retired(ph_workbench *workbench, uint64_t number) {
    generations *all = &workbench->code.generations;
    for (uint32_t i = 0; i < all->list.count; i++) {
        if (all->list.items[i]->number == number) all->list.items[i]->in_play = false;
    }
    // During a swap, the running generation may be retired before the reply arrives, so
    // swap_finish does the sweep.
    const play_code *code = &workbench->play->code;
    if (code->incoming) return;
    if (code->running) code->running->in_play = true;
    generations_sweep(all);
}
