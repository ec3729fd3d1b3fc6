// Makes requests idempotent, so that a client can retry one whose reply was lost. Any request may
// carry a `request_id`, and the `session` that it is intended for.
#ifndef PH_REPLY_CACHE_H
#define PH_REPLY_CACHE_H

#include "workbench/rpc/command_dispatch.h"

enum { REPLY_CACHE_SIZE = 256 };

// The replies to the latest requests that had an id. Initialize with {0}.
typedef struct reply_cache {
    struct cached_reply *ring[REPLY_CACHE_SIZE];
    uint64_t count;
} reply_cache;

// If `job` is a duplicate or is for another session, finishes it and returns true.
bool reply_cache_intercept(ph_workbench *workbench, command_job *job);
// Call for each job that ran, after it has finished.
void reply_cache_add(reply_cache *cache, const command_job *job);
void reply_cache_free(reply_cache *cache);

#endif
