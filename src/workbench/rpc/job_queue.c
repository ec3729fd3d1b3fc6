#include "workbench/rpc/job_queue.h"

#include "platform/real_time.h"
#include "workbench/workbench_state.h"

// A job submitted this long after the running one started counts as interactive. An earlier one
// counts as a script's next command, whose replies must stay in order.
#define INTERACTIVE_DELAY_SECONDS 0.1
// After this long, even a script's next command overtakes a long job.
#define OVERTAKE_TIMEOUT_SECONDS 1.0

static bool is_overtaker(const command_job *job) {
    return job->command && job->command->scheduling >= SCHEDULE_OVERTAKES && !job->has_overtaken;
}

static command_job *add_job(ph_workbench *workbench, const ph_command *request,
                            const command_desc *c) {
    job_queue *queue = &workbench->queue;
    command_job *job = HEAP_NEW(command_job, 1);
    *job = (command_job){.command = c,
                         .context = request->context,
                         .done = request->done,
                         .logs_error = request->logs_refusal || !request->done,
                         .sent_time = os_now()};
    *queue->end = job;
    queue->end = &job->next;
    queue->count++;
    queue->overtaker_count += is_overtaker(job);
    queue->has_changes = true;
    return job;
}

void queue_add_rejected(ph_workbench *workbench, const ph_command *request, const ph_error *err) {
    job_fail(add_job(workbench, request, NULL), err);
}

void queue_add(ph_workbench *workbench, const ph_command *request, const command_desc *c) {
    command_job *job = add_job(workbench, request, c);
    job->params = command_add_defaults(c, &request->params, &job->arena);
}

void ph_workbench_send(ph_workbench *workbench, const ph_command *sent) {
    ph_error err;
    const command_desc *c = command_find_method(sent->method ? sent->method : "", &err);
    if (c && command_check_types(c, &sent->params, &err) == PH_OK) {
        queue_add(workbench, sent, c);
    } else {
        queue_add_rejected(workbench, sent, &err);
    }
}

static command_job *unlink_job(job_queue *queue, command_job **link) {
    command_job *job = *link;
    *link = job->next;
    if (!job->next) queue->end = link;
    queue->count--;
    queue->overtaker_count -= is_overtaker(job);
    return job;
}

static void start_job(ph_workbench *workbench, command_job *job) {
    job->started = true;
    job->start_time = os_now();
    job->is_repeat = reply_cache_intercept(workbench, job);
    if (!job->is_repeat) job_dispatch(workbench, job);
}

static void complete_job(ph_workbench *workbench, command_job *job) {
    const ph_error *error = job->error.code == PH_OK ? NULL : &job->error;
    if (job->started && !job->is_repeat) reply_cache_add(&workbench->reply_cache, job);
    if (error && job->logs_error && !job->is_logged) {
        log_error(&workbench->log, PH_FROM_EDITOR, PH_ERROR, error);
    }
    if (job->done) job->done(job->context, &(ph_reply){error, job->result});
    ph_arena_free(&job->arena);
    free(job);
}

static bool may_overtake(const ph_workbench *workbench, const command_job *job) {
    const command_job *running = workbench->queue.first;
    const bool is_interactive = job->sent_time > running->start_time + INTERACTIVE_DELAY_SECONDS;
    const bool is_next = running->next == job;
    if (workbench->status.hung || workbench->status.in_debugger) return true;
    if (running->command->scheduling == SCHEDULE_LONG) {
        return is_interactive ||
               (is_next && os_now() > running->start_time + OVERTAKE_TIMEOUT_SECONDS);
    }
    // A job without a callback comes from a user's click, so it may overtake the panels' queries
    // too.
    return running->command->scheduling == SCHEDULE_CANCELLABLE &&
           job->command->scheduling == SCHEDULE_CANCELS &&
           (!job->done || (is_interactive && is_next));
}

static void insert_after_first(job_queue *queue, command_job *job) {
    job->has_overtaken = true;
    job->next = queue->first->next;
    queue->first->next = job;
    if (!job->next) queue->end = &job->next;
    queue->count++;
}

static bool run_overtaking_job(ph_workbench *workbench) {
    job_queue *queue = &workbench->queue;
    if (queue->overtaker_count == 0) return false;
    command_job **link = &queue->first->next;
    while (*link && !(is_overtaker(*link) && may_overtake(workbench, *link))) link = &(*link)->next;
    if (!*link) {
        os_timer_set(queue->wake, INTERACTIVE_DELAY_SECONDS);
        return false;
    }
    command_job *job = unlink_job(queue, link);
    if (job->command->scheduling == SCHEDULE_INTERRUPTS && !reply_cache_intercept(workbench, job)) {
        watchdog_interrupt(workbench);
        insert_after_first(queue, job);
        return true;
    }
    if (!job->finished) start_job(workbench, job);
    // If it ended the running job, that job's reply still goes first.
    if (queue->first->finished) complete_job(workbench, unlink_job(queue, &queue->first));
    complete_job(workbench, job);
    return true;
}

static bool advance_queue(ph_workbench *workbench) {
    job_queue *queue = &workbench->queue;
    if (!queue->first) return false;
    if (queue->first->finished) {
        complete_job(workbench, unlink_job(queue, &queue->first));
    } else if (!queue->first->started) {
        start_job(workbench, queue->first);
    } else {
        return run_overtaking_job(workbench);
    }
    return true;
}

bool queue_run(ph_workbench *workbench) {
    bool progressed = false;
    while (advance_queue(workbench)) progressed = true;
    workbench->queue.has_changes = false;
    return progressed;
}

// The timer only wakes the event loop.
static void on_wake(void *context) { (void)context; }

void queue_open(ph_workbench *workbench) {
    job_queue *queue = &workbench->queue;
    *queue = (job_queue){.end = &queue->first};
    queue->wake = os_timer_create(workbench->loop, on_wake, NULL);
}

void queue_close(ph_workbench *workbench) {
    job_queue *queue = &workbench->queue;
    while (queue->first) {
        command_job *job = unlink_job(queue, &queue->first);
        if (!job->finished) job_reject(job, PH_WRONG_STATE, "the editor closed first");
        complete_job(workbench, job);
    }
    os_timer_destroy(&queue->wake);
}
