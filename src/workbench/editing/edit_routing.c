#include "workbench/editing/edit_routing.h"

#include "base/qualified_targets.h"
#include "base/serialization.h"
#include "workbench/document/abandoned_work.h"
#include "workbench/document/prefab_operations.h"
#include "workbench/document/unsaved_work.h"
#include "workbench/editing/global_edits.h"
#include "workbench/editing/live_member_edits.h"
#include "workbench/editing/retained_work.h"
#include "workbench/viewport/placement.h"
#include "workbench/workbench_state.h"

#include <playhead/object.h>
#include <playhead/prefab.h>

#include <inttypes.h>

static ph_file_state *get_file_state(editing_state *editing, const char *file) {
    for (uint32_t i = 0; i < editing->files.count; i++) {
        if (text_equal(editing->files.items[i].file, file)) return &editing->files.items[i];
    }
    ARRAY_PUSH(editing->files, (ph_file_state){.file = file});
    return &editing->files.items[editing->files.count - 1];
}

static void update_file_status(editing_state *editing, ph_workbench_status *status) {
    editing->files.count = status->conflicts = 0;
    ph_file_state state;
    for (uint32_t cursor = 0; document_next_file(editing->document, &cursor, &state);) {
        ARRAY_PUSH(editing->files, state);
        status->conflicts += state.conflict;
    }
    status->unsaved = editing->files.count > 0;
    status->queued = editing->watch.queued.count;
    for (uint32_t i = 0; i < status->queued; i++)
        get_file_state(editing, editing->watch.queued.items[i])->queued = true;
}

void editing_follow_types(ph_workbench *workbench) {
    editing_state *editing = &workbench->editing;
    if (!editing->document) return;
    live_migrate(&editing->live);
    pending_write_log(&editing->live.pending);
    pending_invalidate_view(&editing->live.pending);
    workbench->status.pending = get_patch_rows(editing->live.pending.rows).count;
}

void editing_synchronize(ph_workbench *workbench) {
    editing_state *editing = &workbench->editing;
    document *doc = editing->document;
    pending_patch *pending = &editing->live.pending;
    ph_workbench_status *status = &workbench->status;
    identities_follow_document(&pending->identities, (identity_list){0});
    pending->running_level = workbench->play ? status->level : NULL;
    pending_write_ahead(pending, doc);
    document_write_log(doc);
    pending_write_log(pending);
    pending_invalidate_view(pending);
    status->pending = get_patch_rows(pending->rows).count;
    if (status->pending == 0 && !workbench->play) identities_clear(&pending->identities);
    ph_error err;
    if (document_pop_warning(doc, &err) || crash_log_pop_warning(&pending->log, &err))
        log_error(&workbench->log, PH_FROM_EDITOR, PH_WARNING, &err);
    if (!workbench->play && document_get_scene(doc) != workbench->scene) {
        status->revision++;
        if (workbench_set_scene(workbench, document_get_scene(doc), &err) != PH_OK)
            log_error(&workbench->log, PH_FROM_FILES, PH_ERROR, &err);
    }
    file_watch_sync_directories(workbench);
    update_file_status(editing, status);
    status->prefab = document_get_shown_prefab(doc);
    status->can_undo = workbench->play ? live_can_undo(&editing->live) : document_can_undo(doc);
    status->can_redo = workbench->play ? live_can_redo(&editing->live) : document_can_redo(doc);
    workbench->has_changed = true;
}

void editing_finish_job(ph_workbench *workbench, command_job *job, ph_status status) {
    editing_synchronize(workbench);
    job->finished = true;
    if (status != PH_OK) return;
    job->error = (ph_error){0};
    workbench_reply_status(workbench, job);
}

// Pending edits that outlast the document must have the names of its saved files.
static void detach_document(ph_workbench *workbench, bool discards_unsaved) {
    editing_state *editing = &workbench->editing;
    if (discards_unsaved) document_abandon_unsaved(editing->document);
    identities_follow_document(&editing->live.pending.identities, (identity_list){0});
    pending_write_log(&editing->live.pending);
    file_watch_stop(&editing->watch);
    editing->watch = (file_watch){0};
}

static void replace_document(ph_workbench *workbench, document *doc) {
    editing_state *editing = &workbench->editing;
    pending_patch *pending = &editing->live.pending;
    const ph_scene *scene = document_get_scene(doc);
    document *previous = editing->document;
    bool is_same_project = false;
    if (previous) {
        detach_document(workbench, true);
        const char *root = ph_scene_project(document_get_scene(previous))->root;
        is_same_project = text_equal(root, ph_scene_project(scene)->root);
        if (workbench->status.pending > 0) {
            log_format(&workbench->log, PH_FROM_EDITOR, PH_INFO,
                       "%" PRIu32 " live edit(s) stay pending in %s", workbench->status.pending,
                       root);
        }
        if (!is_same_project) pending_free(pending, true);
    }
    if (!is_same_project) pending_init(pending);
    pending->identities.types = &workbench->types.combined;
    pending->identities.systems = &workbench->types.systems;
    editing->document = doc;
    pending->identities.document = doc;
    identities_focus(&pending->identities, NULL);
    document_close(previous);
}

ph_status editing_set_document(ph_workbench *workbench, document *doc, ph_error *err) {
    editing_state *editing = &workbench->editing;
    const ph_status status = workbench_set_scene(workbench, document_get_scene(doc), err);
    if (status != PH_OK) return status;
    workbench->status.revision += editing->document != NULL;
    replace_document(workbench, doc);
    uint32_t deferred_count;
    if (pending_recover(&editing->live.pending, doc, &deferred_count)) {
        log_format(&workbench->log, PH_FROM_EDITOR, PH_WARNING,
                   "the live edits of an earlier editor are pending again; keep or discard them");
    }
    if (deferred_count > 0) {
        log_format(&workbench->log, PH_FROM_EDITOR, PH_WARNING,
                   "the live edits of %" PRIu32 " other editor(s) conflict with the pending ones; "
                   "keep or discard these, then open the scene again to recover those",
                   deferred_count);
    }
    editing_follow_types(workbench);
    editing_synchronize(workbench);
    return PH_OK;
}

void editing_retain_work(ph_workbench *workbench) {
    pending_patch *pending = &workbench->editing.live.pending;
    pending->log.is_retained |= get_patch_rows(pending->rows).count > 0;
    document_retain_unsaved(workbench->editing.document);
}

void editing_abandon_work(ph_workbench *workbench) {
    pending_patch *pending = &workbench->editing.live.pending;
    pending_write_log(pending);
    const bool drops_rows =
        get_patch_rows(pending->rows).count > 0 && !pending_has_unavailable_rows(pending);
    ph_error err;
    const ph_status status =
        abandoned_work_store(workbench->editing.document, drops_rows ? &pending->log : NULL, &err);
    if (status == PH_OK) {
        log_format(&workbench->log, PH_FROM_EDITOR, PH_INFO,
                   "the script ended with unsaved work; `recover` restores it");
    } else if (status != PH_MISSING) {
        log_format(&workbench->log, PH_FROM_EDITOR, PH_WARNING,
                   "the script's unsaved work can't be stored for `recover`: %s: %s", err.file,
                   err.message);
    }
}

void editing_close(ph_workbench *workbench) {
    editing_state *editing = &workbench->editing;
    if (!editing->document) return;
    detach_document(workbench, !document_retains_unsaved(editing->document));
    pending_free(&editing->live.pending, false);
    document_close(editing->document);
    ARRAY_FREE(editing->files);
    ARRAY_FREE(editing->played_texts);
    ph_arena_free(&editing->played_arena);
    *editing = (editing_state){0};
}

void editing_enter_play(ph_workbench *workbench) {
    live_begin_play(&workbench->editing.live, workbench->scene);
    editing_synchronize(workbench);
    if (workbench->status.pending == 0 || ph_workbench_count_unapplied(workbench) == 0) return;
    log_format(&workbench->log, PH_FROM_EDITOR, PH_INFO,
               "this play starts without %" PRIu32
               " pending live edit(s); `apply_pending` applies them",
               ph_workbench_count_unapplied(workbench));
}

void editing_enter_level(ph_workbench *workbench) {
    live_focus_level(&workbench->editing.live, workbench->status.level);
    editing_synchronize(workbench);
}

void editing_leave_play(ph_workbench *workbench) {
    editing_state *editing = &workbench->editing;
    if (!editing->document) return;
    live_end_play(&editing->live);
    editing->played_texts.count = 0;
    editing->has_played_texts = false;
    ph_arena_free(&editing->played_arena);
    editing_synchronize(workbench);
    file_watch_clear_queue(&editing->watch);
    update_file_status(editing, &workbench->status);
}

document *editing_get_document(ph_workbench *workbench) {
    editing_state *editing = &workbench->editing;
    if (!workbench->play || editing->has_played_texts) return editing->document;
    editing->has_played_texts = true;
    ph_arena *arena = &editing->played_arena;
    const char *path;
    ph_bytes text;
    for (uint32_t cursor = 0; document_next_text(editing->document, &cursor, &path, &text);) {
        ARRAY_PUSH(editing->played_texts,
                   (ph_recorded_file){.path = ph_arena_format(arena, "%s", path),
                                      .played = bytes_copy(arena, text)});
    }
    return editing->document;
}

// Edits

static void finish_edit(ph_workbench *workbench, command_job *job, const edit_batch *batch) {
    for (const ph_edit *edit = batch->edits; edit != batch->edits + batch->count; edit++) {
        if (!text_equal(edit->key, "name") || edit->value.kind != PH_VALUE_TEXT) continue;
        selection_rename(&workbench->selection, edit->target,
                         replace_target_name(edit->target, edit->value.text, &job->arena));
    }
    if (batch->created.count > 0 && placement_is_requested(job)) {
        editing_synchronize(workbench);
        placement_move_created(workbench, job, batch->created);
        return;
    }
    editing_finish_job(workbench, job, PH_OK);
    if (batch->created.kind == PH_VALUE_NONE) return;
    job->result =
        table_with(&job->arena, job->result, (ph_member)MEMBER("targets", batch->created));
}

// An authored object has the same slot and generation in every world of its scene.
static void locate_objects(ph_workbench *workbench, ph_value objects, ph_arena *arena) {
    identity_table *table = &workbench->editing.live.pending.identities;
    ph_session *level =
        table->level ? ph_session_create(&(ph_session_desc){.scene = table->played_scene}, NULL)
                     : NULL;
    ph_world *played = level ? ph_session_world(level) : ph_workbench_world(workbench);
    for (const ph_value *item = objects.items; item != objects.items + objects.count; item++) {
        const ph_object object = ph_object_in_slot(played, (uint32_t)get_count_or(item, "1", 0));
        const char *target = format_object_target(arena, get_text(item, "0"));
        if (ph_object_is_none(object) || object.generation != get_count_or(item, "2", 0)) {
            identities_locate_spawned(table, target, arena);
        } else {
            identities_locate(table, format_object_target(arena, ph_object_name(played, object)),
                              target, arena);
        }
    }
    ph_session_destroy(level);
}

// Removes at most `count` edits from the start of `edits`, and returns them.
static edit_span take_edits(edit_span *edits, uint64_t count) {
    const edit_span taken = {edits->items, (uint32_t)PH_MIN(count, edits->count)};
    if (taken.count > 0)
        *edits = (edit_span){edits->items + taken.count, edits->count - taken.count};
    return taken;
}

// The segments of the batch are recorded like separate batches that merge into one undo step.
static void on_edited_live(ph_workbench *workbench, command_job *job, ph_value result) {
    editing_state *editing = &workbench->editing;
    const edit_batch *batch = &editing->sent;
    const char *level = get_text(&result, "level");
    const ph_value segments = get_array(&result, "segments");
    edit_span edits = {batch->edits, batch->count};
    edit_span undo = job->reply->undo, offered = job->reply->edits;
    for (uint32_t i = 0; i < segments.count; i++) {
        const ph_value *segment = &segments.items[i];
        const uint64_t edit_count = get_count_or(segment, "edit_count", 0);
        if (live_focus_level(&editing->live, level))
            locate_objects(workbench, get_array(segment, "objects"), &job->arena);
        live_add(&editing->live,
                 &(live_change){.action = LIVE_EDIT,
                                .edits = take_edits(&edits, edit_count),
                                .undo = take_edits(&undo, get_count_or(segment, "undo_count", 0)),
                                .level = level,
                                .members = get_array(segment, "members"),
                                .objects = get_array(segment, "objects"),
                                .anchors = get_array(segment, "anchors"),
                                .merges = batch->merges || i > 0,
                                .offered = take_edits(&offered, edit_count)});
    }
    if (edits.count > 0) {
        log_format(&workbench->log, PH_FROM_EDITOR, PH_WARNING,
                   "the last %" PRIu32 " edit(s) of the batch were skipped, since the game changed "
                   "the world in response to the others",
                   edits.count);
    }
    workbench->status.revision++;
    finish_edit(workbench, job, batch);
}

static void edit_live(ph_workbench *workbench, command_job *job, const edit_batch *batch) {
    const edit_span edits = copy_edits(&job->arena, (edit_span){batch->edits, batch->count});
    workbench->editing.sent = *batch;
    workbench->editing.sent.edits = edits.items;
    const ph_member offered = MEMBER("offered", count_value(batch->count - batch->transient_count));
    const host_request request = {batch->at_tick ? REQUEST_EDIT_AT_TICK : REQUEST_EDIT,
                                  ph_value_table(&offered, 1), edits};
    play_request(workbench, job, &request, on_edited_live);
}

static bool is_set_command(const command_job *job) {
    return job->command == &command_table[COMMAND_SET] ||
           job->command == &command_table[COMMAND_EDIT];
}

// Rejects or converts the live edits of members that a `set` table can't store.
static bool prepare_member_edits(ph_workbench *workbench, command_job *job, edit_batch *batch) {
    identity_table *table = &workbench->editing.live.pending.identities;
    edit_span edits = {batch->edits, batch->count};
    identities_focus(table, workbench->status.level);
    ph_error err = {0};
    if (check_member_edits(table, edits, &job->arena, &err) != PH_OK) {
        job_fail(job, &err);
    } else if (is_set_command(job)) {
        edits = add_member_reverts(&workbench->editing.live.pending, edits, &job->arena);
    }
    identities_focus(table, NULL);
    batch->edits = edits.items;
    batch->count = edits.count;
    return !job->finished;
}

// Level targets and the keys that change a prefab's structure are for the editor's own use.
static bool check_edits(const ph_workbench *workbench, command_job *job, const edit_batch *batch) {
    const bool sets_values = is_set_command(job);
    for (const ph_edit *edit = batch->edits; !job->finished && edit != batch->edits + batch->count;
         edit++) {
        if (strip_level(edit->target) != edit->target ||
            text_equal(edit->target, PH_EDIT_LOG_TARGET)) {
            job_reject_key(job, "target", PH_UNKNOWN_NAME, "unknown kind of target");
        } else if (is_global_target(edit->target) && !sets_values) {
            job_reject(job, PH_CONFLICT, "only `set` and `edit` change a global");
        } else if (is_global_target(edit->target) && !workbench->play) {
            job_reject(job, PH_WRONG_STATE, "the game's globals exist only during play");
        } else if (text_equal(edit->key, PH_INHERIT_KEY) ||
                   (sets_values && text_equal(edit->key, PH_REVERT_KEY))) {
            job_reject_key(job, edit->key, PH_UNKNOWN_KEY,
                           "unknown key; `revert_prefab` or `discard` ends an override");
        } else if (get_prefab_member(edit->target) && !is_value_key(edit->key)) {
            job_reject(job, PH_CONFLICT,
                       "the names and the hierarchy of %.200s change only in that file",
                       get_prefab_path(edit->target, &job->arena));
        }
    }
    return !job->finished;
}

void workbench_edit(ph_workbench *workbench, command_job *job, edit_batch batch) {
    if (!job_check_revision(workbench, job) || !check_edits(workbench, job, &batch)) return;
    if (workbench->play && batch.count > 0) {
        batch.edits = prefix_global_keys(batch.edits, batch.count, &job->arena);
        if (prepare_member_edits(workbench, job, &batch)) edit_live(workbench, job, &batch);
        return;
    }
    const edit_options options = {.merge = batch.merges, .types = workbench->game_types};
    if (document_edit(editing_get_document(workbench), batch.edits,
                      batch.count - batch.transient_count, options, &job->error) == PH_OK) {
        finish_edit(workbench, job, &batch);
    } else {
        job->finished = true;
    }
}

// Accessors

const ph_edit *ph_workbench_pending(const ph_workbench *workbench, uint32_t *count) {
    const pending_patch *pending = &workbench->editing.live.pending;
    *count = get_patch_rows(pending->rows).count;
    return pending_get_view(pending)->rows;
}

bool ph_workbench_is_pending(const ph_workbench *workbench, const char *target, const char *key) {
    const live_edits *live = &workbench->editing.live;
    return pending_has_row(&live->pending, target, key) ||
           live_has_instance_edit(live, target, key);
}

uint32_t ph_workbench_count_unapplied(const ph_workbench *workbench) {
    return pending_get_view(&workbench->editing.live.pending)->unapplied_count;
}

const ph_file_state *ph_workbench_files(const ph_workbench *workbench, uint32_t *count) {
    *count = workbench->editing.files.count;
    return workbench->editing.files.items;
}

const ph_problems *ph_workbench_problems(const ph_workbench *workbench) {
    return document_get_problems(workbench->editing.document);
}
