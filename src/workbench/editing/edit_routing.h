// Routes an edit to the document while editing, and to the running world during play. The document
// is always up to date, and the workbench shows its scene whenever nothing plays.
#ifndef PH_EDIT_ROUTING_H
#define PH_EDIT_ROUTING_H

#include "workbench/document/document.h"
#include "workbench/editing/file_watch.h"
#include "workbench/editing/level_rows.h"
#include "workbench/editing/live_undo_stack.h"
#include "workbench/rpc/command_dispatch.h"

#include <playhead/recording.h>

typedef struct edit_batch {
    const ph_edit *edits;
    uint32_t count;
    uint32_t transient_count; // trailing edits that only stabilize a play; never kept
    bool merges;              // it joins the last undo step
    bool at_tick;             // during play, its one creation or deletion waits for the next tick
    ph_value created;         // targets, for the result; valid as long as the job
} edit_batch;

// An `apply_pending` or a `discard` in progress. It sends the host one plan for each group, and is
// one undo step. Its arrays are in the job's arena.
typedef struct world_update {
    live_action action;
    level_rows_span groups;
    uint32_t next_group;
    edit_plan plan;   // of that group
    bool *is_skipped; // by group: it needed no edit
    bool has_step;
} world_update;

typedef struct editing_state {
    document *document;
    ARRAY(ph_file_state) files;
    file_watch watch;
    live_edits live;
    edit_batch sent; // to the host
    world_update update;

    // The open files as this play began, copied only when they are about to change.
    ARRAY(ph_recorded_file) played_texts;
    bool has_played_texts;
    ph_arena played_arena;
} editing_state;

// On success the workbench owns `doc`, which replaces the previous one. Only while editing.
ph_status editing_set_document(ph_workbench *workbench, document *doc, ph_error *err);
void editing_close(ph_workbench *workbench);
void editing_enter_play(ph_workbench *workbench);
// Call it when the status's `level` has changed.
void editing_enter_level(ph_workbench *workbench);
void editing_leave_play(ph_workbench *workbench);
// Returns to the scene if a prefab is open. If the scene does not load, it fails `job` and returns
// false.
bool editing_close_prefab(ph_workbench *workbench, command_job *job);

// The document, for a change to it. Call editing_synchronize afterwards.
document *editing_get_document(ph_workbench *workbench);
// Call it when `game_types` has changed.
void editing_follow_types(ph_workbench *workbench);
// Brings the status and the shown scene up to date with the document and the live edits.
void editing_synchronize(ph_workbench *workbench);
// Synchronizes, and finishes the job with the status, or with its error unless `status` is PH_OK.
void editing_finish_job(ph_workbench *workbench, command_job *job, ph_status status);

// Applies a batch whole or not at all, as one undo step, and finishes the job.
void workbench_edit(ph_workbench *workbench, command_job *job, edit_batch batch);

#endif
