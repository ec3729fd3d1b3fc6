// Scrubbing: a dragged timeline shows a preview of each tick at once, and the exact state follows.
#ifndef PLAYHEAD_SCRUBBING_H
#define PLAYHEAD_SCRUBBING_H

#include <playhead/journal.h>
#include <playhead/workbench.h>

// In playhead::workbench

/// Queues a `seek` to `tick`, whose error is logged. Until it is done, ph_workbench_frame and
/// ph_workbench_viewport show that tick's preview, if there is one. No command reads a preview.
/// It supersedes an earlier call that only queries have followed; those see the tick that the
/// earlier seek had reached. Like a pump, it invalidates the results of those two functions.
PH_API void ph_workbench_scrub(ph_workbench *workbench, uint64_t tick);
/// Returns the tick of the latest ph_workbench_scrub that is not done, or else the status's tick.
PH_API uint64_t ph_workbench_get_scrub_tick(const ph_workbench *workbench);

// In playhead::core, for an editor that stores previews of its own

/// Returns the frame of the simulation alone, or NULL in a callback other than the `ticked` hook.
/// It runs no frame callback and no system's `present`, so it has no skeletons, particles or UI.
/// It replaces the result of ph_session_frame, and is valid as long as that would be.
PH_API const ph_frame *ph_session_get_simulated_frame(ph_session *session);

/// Whether `hash` is the recorded hash of `tick`. If not, a preview is of a replaced future.
PH_API bool ph_journal_has_hash(const ph_journal *journal, uint64_t tick, uint64_t hash);

/// Returns the effective `history_bytes` of ph_session_desc, or 0 without history.
PH_API size_t ph_session_get_history_budget(const ph_session *session);
/// Counts `bytes` that are stored outside the session toward the current play's history budget.
PH_API void ph_session_set_external_history_size(ph_session *session, size_t bytes);

typedef struct ph_cancellation {
    bool (*is_requested)(void *context); // NULL: never
    void *context;
} ph_cancellation;

/// Like ph_session_seek, but polls `cancellation` before each tick that it replays. A cancelled
/// seek succeeds, paused at the exact state of an earlier tick.
PH_API ph_status ph_session_seek_cancellable(ph_session *session, uint64_t tick,
                                             ph_cancellation cancellation, ph_error *err);

#endif
