// The editor's per-tick data for a play, beyond its journal. It survives host crashes.
#ifndef PH_TIMELINE_MODEL_H
#define PH_TIMELINE_MODEL_H

#include "protocol/tick_samples.h"
#include "workbench/supervisor/supervisor.h"

#include <playhead/recording.h>

typedef struct tick_summary {
    float seconds; // of its first run, so that seeking to a slow tick does not erase the evidence
    cost_breakdown costs; // its names are the timeline's
    uint32_t
        log_line; // the tick's most severe line, as a 1-based offset from the play's first; or 0
    uint16_t events;
    uint8_t severity; // of that line
} tick_summary;

typedef struct track_point {
    watch_value reading;
    bool is_valid; // false if unknown or invalidated
} track_point;

typedef ARRAY(track_point) track; // by tick

typedef struct annotation {
    uint64_t tick;
    char text[160];
} annotation;

typedef ARRAY(annotation) annotation_list; // sorted by tick

// One branch of the play's history.
typedef struct timeline_branch {
    ARRAY(tick_summary) ticks;
    track tracks[WATCH_COUNT];
    annotation_list bookmarks, faults;
} timeline_branch;

typedef struct timeline_desc {
    os_loop *loop;
    const log_buffer *log;
    supervisor *supervisor;
    ph_workbench_status *status;
    void *context;
    // Starts a replay worker as a new host process, which takes ownership of `socket`.
    void (*start_isolated_worker)(void *context, tick_range range, int socket);
} timeline_desc;

typedef struct timeline {
    timeline_desc desc;
    bool has_changed; // the owner clears it
    timeline_branch current, replaced;
    uint64_t branch_tick; // the last tick that both branches share
    uint64_t first_log_line, log_end;
    cost_name_list cost_names;
    bool shows_fault;
    uint64_t fatal_tick; // a tick that crashed a host and never completed; or 0

    watch_expression watches[WATCH_COUNT]; // their strings are heap-allocated
    uint32_t last_serial;
    int watching_pid; // the host that has received those watches

    // A replay worker fills the invalid points in these ranges.
    bool is_requested[WATCH_COUNT];
    tick_range requested[WATCH_COUNT];
    watch_id awaited; // its request cannot be replaced; WATCH_COUNT if none

    peer worker;          // its `watch` is NULL unless one is running
    bool worker_is_stale; // the play changed after the worker started
    bool is_fork_unsafe;  // the game has had threads, so each replay worker is a new host
    tick_range replayed;
    uint32_t replayed_serials[WATCH_COUNT];
    double replayed_at;
    os_timer *wake;
} timeline;

// timeline_model.c

void timeline_init(timeline *t, const timeline_desc *desc);
// Accepts a zeroed timeline.
void timeline_free(timeline *t);
void timeline_invalidate(timeline *t, tick_invalidation invalidation);
void timeline_add_samples(timeline *t, const sample_batch *batch, bool is_replayed);
// Call after updating the status from a host's report. Excludes a fatal tick from `last_tick`.
void timeline_on_report(timeline *t);
// Call after the replaced future has been restored.
void timeline_restore(timeline *t);
void timeline_changed(timeline *t);

// Returns NULL for a tick past the recording limit.
track_point *get_point(track *t, uint64_t tick);
// Replaces any annotation at `tick`.
void annotation_set(annotation_list *annotations, uint64_t tick, const char *text);
// Returns the index of the first annotation at or after `tick`.
uint32_t annotation_find(const annotation_list *annotations, uint64_t tick);

// replay_worker.c

// Sets a watch expression, and requests its values over `range`. An empty `target` disables it.
void replay_request(timeline *t, watch_id id, watch_expression watch, tick_range range);
bool replay_is_done(const timeline *t, watch_id id, tick_range range);
// Call after each loop iteration.
void replay_update(timeline *t);
void replay_stop(timeline *t);

#endif
