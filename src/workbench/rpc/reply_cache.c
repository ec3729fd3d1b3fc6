#include "workbench/rpc/reply_cache.h"

#include "base/strings.h"
#include "workbench/workbench_state.h"

// Only read-only commands return more, and those can safely run again.
enum { MAX_RESULT_BYTES = 64 << 10 };

typedef struct cached_reply {
    ph_arena arena;
    const command_desc *command;
    ph_value params, result;
    ph_error error;
} cached_reply;

static const cached_reply *find_reply(const reply_cache *cache, const char *id) {
    for (size_t i = 0; id[0] && i < REPLY_CACHE_SIZE && cache->ring[i]; i++) {
        if (text_equal(get_text(&cache->ring[i]->params, "request_id"), id)) return cache->ring[i];
    }
    return NULL;
}

bool reply_cache_intercept(ph_workbench *workbench, command_job *job) {
    const cached_reply *cached =
        find_reply(&workbench->reply_cache, get_text(&job->params, "request_id"));
    if (cached &&
        (cached->command != job->command || !ph_value_equal(&cached->params, &job->params))) {
        job_reject_key(job, "request_id", PH_CONFLICT, "another request had this id");
        return true;
    }
    if (cached) {
        job_succeed(job, ph_value_copy(&job->arena, &cached->result));
        job->error = cached->error;
        return true;
    }
    const uint64_t session = workbench->status.session;
    if (get_count_or(&job->params, "session", session) == session) return false;
    job_reject_key(job, "session", PH_STALE_HANDLE, "that play is over");
    return true;
}

static void free_reply(cached_reply *entry) {
    if (entry) ph_arena_free(&entry->arena);
    free(entry);
}

void reply_cache_add(reply_cache *cache, const command_job *job) {
    const char *id = get_text(&job->params, "request_id");
    if (!id[0] || find_reply(cache, id)) return;
    ph_buffer encoded = {0};
    ph_value_encode(&job->result, &encoded);
    const size_t size = encoded.size;
    ph_buffer_free(&encoded);
    if (size > MAX_RESULT_BYTES) return;

    cached_reply *entry = HEAP_NEW(cached_reply, 1);
    entry->command = job->command;
    entry->params = ph_value_copy(&entry->arena, &job->params);
    entry->result = ph_value_copy(&entry->arena, &job->result);
    entry->error = job->error;
    cached_reply **slot = &cache->ring[cache->count++ % REPLY_CACHE_SIZE];
    free_reply(*slot);
    *slot = entry;
}

void reply_cache_free(reply_cache *cache) {
    for (size_t i = 0; i < REPLY_CACHE_SIZE; i++) free_reply(cache->ring[i]);
}
