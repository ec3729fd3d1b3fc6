#include "editor/cached_query.h"

#include "base/strings.h"
#include "platform/real_time.h"

const ph_value *query_request(query *q, ph_command command) {
    q->is_requested = true;
    if (!q->method || !text_equal(command.method, q->method) ||
        !ph_value_equal(&command.params, &q->params)) {
        ph_arena_reset(&q->params_arena);
        q->method = command.method;
        q->params = ph_value_copy(&q->params_arena, &command.params);
        q->is_new = true;
        q->is_current = false;
    }
    return &q->result;
}

static void on_reply(void *context, const ph_reply *reply) {
    query *q = context;
    ph_arena_reset(&q->result_arena);
    q->result = reply->error ? (ph_value){0} : ph_value_copy(&q->result_arena, &reply->result);
    q->error = reply->error ? *reply->error : (ph_error){0};
    q->is_in_flight = false;
    q->is_current = !q->is_new;
}

bool query_send(query *q, ph_workbench *workbench, uint64_t version, double min_interval_seconds) {
    const double now = os_now();
    const bool is_stale = version != q->version && now >= q->sent_at + min_interval_seconds;
    if (!q->is_requested || q->is_in_flight || !(q->is_new || is_stale)) return false;
    q->is_requested = q->is_new = false;
    q->is_in_flight = true;
    q->version = version;
    q->sent_at = now;
    ph_workbench_send(workbench, &(ph_command){q->method, q->params, q, .done = on_reply});
    return true;
}

void query_invalidate(query *q) {
    q->is_new = true;
    q->is_current = false;
}

void query_free(query *q) {
    ph_arena_free(&q->params_arena);
    ph_arena_free(&q->result_arena);
}
