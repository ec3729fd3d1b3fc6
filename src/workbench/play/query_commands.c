// Commands that a query worker answers from the play's history. One query runs at a time.
#include "platform/descriptor_io.h"
#include "protocol/query_values.h"
#include "workbench/play/play_internal.h"

static void set_progress(play *p, bool is_querying, double progress) {
    p->status->querying = is_querying;
    p->status->query_progress = progress;
    timeline_changed(&p->timeline);
}

static void disconnect_worker(query_state *query) {
    if (query->is_connected) peer_disconnect(&query->worker);
    query->is_connected = false;
}

// The query's error or result is already set.
static void finish_query(play *p) {
    query_state *query = &p->query;
    command_job *job = job_detach(&query->job);
    set_progress(p, false, 0);
    if (job && query->error.code != PH_OK) job_fail(job, &query->error);
    if (job && query->error.code == PH_OK)
        job_succeed(job, ph_value_copy(&job->arena, &query->result));
}

static void fail_query(play *p, ph_status code, const char *message) {
    ph_error_set(&p->query.error, code, "%s", message);
    finish_query(p);
}

void query_cancel(play *p) {
    if (!p->status->querying) return;
    disconnect_worker(&p->query);
    fail_query(p, PH_WRONG_STATE, "the query was cancelled");
}

static bool on_worker_message(void *context, const host_message *message) {
    play *p = context;
    if (!p->status->querying) return false;
    if (message->kind == MESSAGE_QUERY_PROGRESS) {
        set_progress(p, true, (double)ph_clamp(message->progress, 0, 1));
    } else if (message->kind == MESSAGE_REPLY) {
        p->query.error = message->reply.error;
        p->query.result = ph_value_copy(&p->query.arena, &message->reply.result);
        if (p->query.error.code == PH_OK && query_is_debug_copy(&p->query.params))
            debug_finish_query(p);
        finish_query(p);
    } else {
        // An isolated worker never sends MESSAGE_FORK_UNSAFE.
        if (p->query.is_isolated) return false;
        p->timeline.is_fork_unsafe = p->query.needs_worker = true;
    }
    return true;
}

static void on_worker_disconnect(void *context) {
    play *p = context;
    disconnect_worker(&p->query);
    if (p->status->querying && !p->query.needs_worker)
        fail_query(p, PH_GAME_FAILED, "the game crashed or hung while the query replayed it");
}

void query_update(play *p) {
    query_state *query = &p->query;
    if (!p->status->querying || !query->needs_worker || !supervisor_get_status(p->supervisor))
        return;
    disconnect_worker(query);
    query->needs_worker = false;
    int sockets[2];
    if (!os_socket_pair(sockets)) {
        fail_query(p, PH_UNAVAILABLE, "can't create a socket for the query's worker");
        return;
    }
    const peer_desc desc = {p->workbench->loop, FROM_QUERY_WORKER, .context = p,
                            .on_message = on_worker_message, .on_disconnect = on_worker_disconnect};
    peer_adopt(&query->worker, &desc, sockets[0]);
    query->is_connected = true;
    query->is_isolated = p->timeline.is_fork_unsafe;
    const ph_value params =
        table_with(&query->arena, query->params,
                   (ph_member)MEMBER("last_tick", count_value(p->status->last_tick)));
    if (query->is_isolated) {
        const ph_value request =
            table_with(&query->arena, play_describe(p, p->code.running, &query->arena),
                       (ph_member)MEMBER("query", params));
        const worker_kind kind = query_is_debug_copy(&params) ? WORKER_DEBUG_COPY : WORKER_QUERY;
        supervisor_start_replay_worker(p->supervisor, kind, NULL,
                                       &(host_request){REQUEST_ISOLATED_REPLAY, .params = request},
                                       sockets[1]);
    } else {
        supervisor_fork_worker(p->supervisor, MESSAGE(MESSAGE_QUERY, .query = params), sockets[1]);
    }
}

void query_state_free(query_state *query) {
    disconnect_worker(query);
    ph_arena_free(&query->arena);
    ph_arena_free(&query->pause_arena);
}

void handle_query_status(ph_workbench *workbench, command_job *job) {
    const query_state *query = &workbench->play->query;
    const ph_workbench_status *status = &workbench->status;
    job_succeed(job,
                TABLE(&job->arena, MEMBER("query", query->params),
                      MEMBER("running", ph_value_bool(status->querying)),
                      MEMBER("progress", ph_value_number(status->query_progress)),
                      MEMBER("result", query->result),
                      MEMBER("error", text_or_null(query->error.code ? query->error.message : "")),
                      MEMBER("pause_when", query->pause_condition)));
}

void handle_query(ph_workbench *workbench, command_job *job) {
    play *p = workbench->play;
    query_state *query = &p->query;
    disconnect_worker(query);
    ph_arena_reset(&query->arena);
    const ph_value params = table_with(
        &job->arena, job->params, (ph_member)MEMBER("method", ph_value_text(job->command->method)));
    query->params = ph_value_copy(&query->arena, &params);
    query->result = (ph_value){0};
    query->error = (ph_error){0};
    query->needs_worker = true;
    set_progress(p, true, 0);
    if (get_bool(&job->params, "wait")) {
        query->job = job;
    } else {
        handle_query_status(workbench, job);
    }
    if (p->operation < OPERATION_REPLACEMENT) query_update(p);
}

void handle_cancel_query(ph_workbench *workbench, command_job *job) {
    if (workbench->play) query_cancel(workbench->play);
    workbench_reply_status(workbench, job);
}

// A host that replaces a crashed one gets the condition again.
static void store_pause_condition(ph_workbench *workbench, command_job *job, ph_value result) {
    query_state *query = &workbench->play->query;
    ph_arena_reset(&query->pause_arena);
    query->pause_condition = get_text(&job->params, "target")[0]
                                 ? ph_value_copy(&query->pause_arena, &job->params)
                                 : (ph_value){0};
    play_reply_status(workbench, job, result);
}

void handle_pause_when(ph_workbench *workbench, command_job *job) {
    play_request(workbench, job, &(host_request){REQUEST_PAUSE_WHEN, .params = job->params},
                 store_pause_condition);
}
