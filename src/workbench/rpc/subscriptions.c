#include "workbench/rpc/subscriptions.h"

#include "base/strings.h"
#include "workbench/workbench_state.h"

enum { TOPIC_COUNT = TOPIC_LOG + 1 };

struct subscriber {
    connection *client;
    bool is_subscribed[TOPIC_COUNT];
    ph_buffer last_sent[TOPIC_LOG]; // each topic's last value, encoded
    uint64_t selection_serial, log_end;
};

static ph_value remove_per_tick_members(ph_value status, bool is_playing, ph_arena *arena) {
    ph_member *members = PH_ARENA_NEW(arena, ph_member, status.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < status.count; i++) {
        const char *key = status.members[i].key;
        const bool is_per_tick = strstr(key, "tick") || text_equal(key, "hash");
        if (!is_per_tick || !is_playing) members[count++] = status.members[i];
    }
    return ph_value_table(members, count);
}

// Sends `params` if `compared` has changed. The first call for a topic only records it.
static void notify_if_changed(subscriber *s, topic_id t, ph_value compared, ph_value params) {
    ph_buffer now = {0};
    ph_value_encode(&compared, &now);
    ph_buffer *before = &s->last_sent[t];
    if (s->is_subscribed[t] && before->data &&
        (now.size != before->size || memcmp(now.data, before->data, now.size) != 0)) {
        connection_notify(s->client, ph_type_topic_id.options[t], params);
    }
    ph_buffer_free(before);
    *before = now;
}

static void notify_log(subscriber *s, const log_buffer *log, ph_arena *arena) {
    for (; s->is_subscribed[TOPIC_LOG] && s->log_end < log->end; s->log_end++) {
        const ph_log_line *line = log_line(log, s->log_end);
        if (line) connection_notify(s->client, "log", log_line_value(line, arena));
    }
    s->log_end = log->end;
}

static void notify_subscriber(subscriber *s, ph_workbench *workbench) {
    command_job status_job = {0};
    ph_arena *arena = &status_job.arena;
    notify_log(s, &workbench->log, arena);

    workbench_reply_status(workbench, &status_job);
    const ph_value status = status_job.result;
    const bool is_playing = workbench->status.state == PH_PLAYING;
    notify_if_changed(s, TOPIC_STATUS, remove_per_tick_members(status, is_playing, arena), status);
    const ph_value tick = TABLE(arena, MEMBER("tick", get_value(&status, "tick")),
                                MEMBER("hash", get_value(&status, "hash")));
    notify_if_changed(s, TOPIC_TICK, get_value(&status, "tick"), tick);

    const char *file = ph_scene_project(workbench->scene)->scene_file;
    notify_if_changed(s, TOPIC_SCENE, count_value(workbench->scene_serial),
                      TABLE(arena, MEMBER("file", ph_value_text(file))));

    if (s->selection_serial != workbench->selection.serial || !s->last_sent[TOPIC_SELECTION].size) {
        const ph_value targets = selection_to_value(&workbench->selection, arena);
        notify_if_changed(s, TOPIC_SELECTION, targets, TABLE(arena, MEMBER("targets", targets)));
        s->selection_serial = workbench->selection.serial;
    }
    ph_arena_free(arena);
}

void subscriptions_notify(ph_workbench *workbench) {
    for (uint32_t i = 0; i < workbench->subscribers.count; i++) {
        notify_subscriber(workbench->subscribers.items[i], workbench);
    }
}

static void free_subscriber(subscriber *s) {
    for (size_t i = 0; i < PH_COUNT(s->last_sent); i++) ph_buffer_free(&s->last_sent[i]);
    free(s);
}

void subscription_end(connection *client) {
    subscriber_list *list = &client->workbench->subscribers;
    for (uint32_t i = 0; i < list->count; i++) {
        if (list->items[i]->client != client) continue;
        free_subscriber(list->items[i]);
        list->items[i] = list->items[--list->count];
        return;
    }
}

void subscription_set(connection *client, const ph_value *topics) {
    ph_workbench *workbench = client->workbench;
    subscription_end(client);
    if (topics->count == 0) return;
    subscriber *s = HEAP_NEW(subscriber, 1);
    s->client = client;
    notify_subscriber(s, workbench);
    for (uint32_t i = 0; i < topics->count; i++)
        s->is_subscribed[option_find(&ph_type_topic_id, topics->items[i].text)] = true;
    ARRAY_PUSH(workbench->subscribers, s);
}

void subscriptions_free(subscriber_list *list) {
    for (uint32_t i = 0; i < list->count; i++) free_subscriber(list->items[i]);
    ARRAY_FREE(*list);
}

// The connection subscribes when it gets the reply.
void handle_subscribe(ph_workbench *workbench, command_job *job) {
    (void)workbench;
    job_succeed(job, TABLE(&job->arena, MEMBER("topics", get_value(&job->params, "topics"))));
}
