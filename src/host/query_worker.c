#include "host/query_worker.h"

#include "base/strings.h"
#include "platform/real_time.h"
#include "player/stdio_redirect.h"
#include "protocol/query_values.h"

#define PROGRESS_INTERVAL_SECONDS 0.05

static const struct {
    const char *method;
    ph_status (*run)(history_query *q);
} runners[] = {
    {"last_write", query_last_write}, {"next_write", query_next_write},
    {"find_tick", query_find_tick},   {"compare", query_compare},
    {"debug_tick", query_debug_tick},
};

void query_report_progress(history_query *q, double fraction) {
    if (os_now() < q->reported_at + PROGRESS_INTERVAL_SECONDS) return;
    q->reported_at = os_now();
    message_send(q->channel, MESSAGE(MESSAGE_QUERY_PROGRESS, .progress = (float)fraction));
    worker_flush_channel(q->channel);
    if (q->channel->disconnected) _Exit(EXIT_SUCCESS);
}

void query_send_reply(history_query *q, ph_status status) {
    q->err->code = status;
    message_send(q->channel,
                 MESSAGE(MESSAGE_REPLY, .reply = {.error = *q->err, .result = q->result}));
    worker_flush_channel(q->channel);
}

static ph_status run_query(history_query *q) {
    const char *method = get_text(q->params, "method");
    if (!q->session) return ph_error_set(q->err, PH_UNAVAILABLE, "the play can't be copied");
    for (size_t i = 0; i < PH_COUNT(runners); i++) {
        if (text_equal(runners[i].method, method)) return runners[i].run(q);
    }
    return ph_error_set(q->err, PH_UNKNOWN_NAME, "`%s` is not a query", method);
}

// `clone` may be NULL.
_Noreturn static void answer_query(host *h, ph_session *clone, const ph_value *params,
                                   os_channel *channel) {
    ph_arena arena = {0};
    ph_error err = {0};
    history_query q = {.host = h,
                       .session = clone,
                       .params = params,
                       .arena = &arena,
                       .err = &err,
                       .channel = channel,
                       .reported_at = os_now()};
    stdio_set_session(clone);
    query_send_reply(&q, run_query(&q));
    _Exit(EXIT_SUCCESS);
}

void query_fork_worker(host *h, const ph_value *params) {
    os_channel channel = os_channel_open(os_channel_read_descriptor(&h->channel));
    if (worker_fork(h, query_is_debug_copy(params) ? &h->debug_copy_pids : &h->query_pids,
                    &channel))
        answer_query(h, ph_session_clone(h->session, NULL), params, &channel);
    os_channel_close(&channel);
}

_Noreturn void query_run_isolated(host *h, const ph_value *play) {
    os_channel channel = os_channel_open(os_channel_read_descriptor(&h->channel));
    answer_query(h, worker_recover_clone(h, play), ph_value_member(play, "query"), &channel);
}
