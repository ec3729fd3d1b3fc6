// The commands that keep, apply or discard the pending edits.
#include "workbench/editing/keep_commands.h"

#include "workbench/document/unsaved_work.h"
#include "workbench/editing/global_edits.h"
#include "workbench/editing/live_prefabs.h"
#include "workbench/workbench_state.h"

static pending_patch *get_pending(ph_workbench *workbench) {
    return &workbench->editing.live.pending;
}

static ph_value describe_row(pending_patch *pending, uint32_t index, bool has_details,
                             ph_arena *arena) {
    const identity_table *table = &pending->identities;
    ph_edit row = get_patch_rows(pending->rows).items[index];
    const ph_edit displayed = pending_get_view(pending)->rows[index];
    const identity_id id = parse_token(table, row.target, NULL);
    const char *scene_file =
        identity_is_in_focus(table, id) ? NULL : identity_get(table, id)->scene_file;
    const ph_value authored = pending_get_authored(pending, &row, arena, &row.value)
                                  ? decode_for_display(table, row, arena).value
                                  : (ph_value){0};
    enum { BASIC_MEMBER_COUNT = 4 };
    const ph_member members[] = {
        MEMBER("target", ph_value_text(displayed.target)),
        MEMBER("key", ph_value_text(displayed.key)),
        MEMBER("value", displayed.value),
        MEMBER("authored", authored),
        MEMBER("index", count_value(index)),
        MEMBER("identity", count_value(id)),
        MEMBER("applied", ph_value_bool(ph_patch_has(pending->applied, row.target, row.key))),
        MEMBER("scene", text_or_null(scene_file)),
        MEMBER("available", ph_value_bool(pending_is_available(pending, &row))),
    };
    return table_create(arena, members, has_details ? PH_COUNT(members) : BASIC_MEMBER_COUNT);
}

void handle_pending(ph_workbench *workbench, command_job *job) {
    const uint32_t total = workbench->status.pending;
    const uint32_t first = (uint32_t)PH_MIN(total, get_count_or(&job->params, "first", 0));
    const uint32_t count =
        (uint32_t)PH_MIN(total - first, get_count_or(&job->params, "count", total));
    ph_value *items = PH_ARENA_NEW(&job->arena, ph_value, count);
    for (uint32_t i = 0; i < count; i++)
        items[i] = describe_row(get_pending(workbench), first + i,
                                get_bool(&job->params, "details"), &job->arena);
    job_succeed(job, ph_value_array(items, count));
}

// Choosing rows

// The row has the target of `filter`.
static bool matches_choice(const pending_patch *pending, uint32_t index, const ph_value *filter) {
    const ph_edit *displayed = &pending_get_view(pending)->rows[index];
    const ph_value key = get_value(filter, "key");
    if (key.kind == PH_VALUE_TEXT && !text_equal(key.text, displayed->key)) return false;
    const identity_id id =
        parse_token(&pending->identities, get_patch_rows(pending->rows).items[index].target, NULL);
    return get_count_or(filter, "identity", id) == id;
}

// Copies the rows that the job's `only` names, or all. Fails the job if an item names none.
static bool choose_rows(ph_workbench *workbench, command_job *job, edit_span *selected) {
    const pending_patch *pending = get_pending(workbench);
    const edit_span rows = get_patch_rows(pending->rows);
    const ph_value only = get_value(&job->params, "only");
    bool *is_named = PH_ARENA_NEW(&job->arena, bool, rows.count);
    for (uint32_t k = 0; k < only.count; k++) {
        bool has_match = false;
        const index_span found = multimap_find(&pending_get_view(pending)->by_target,
                                               get_text(&only.items[k], "target"));
        for (uint32_t i = 0; i < found.count; i++) {
            if (matches_choice(pending, found.items[i], &only.items[k]))
                is_named[found.items[i]] = has_match = true;
        }
        if (has_match) continue;
        job_reject_key(job, ph_arena_format(&job->arena, "only.%u", k), PH_UNKNOWN_NAME,
                       "no live edit has this target and key; `pending` lists them");
        return false;
    }
    edit_list list = {0};
    for (uint32_t i = 0; i < rows.count; i++) {
        if (only.kind == PH_VALUE_NONE || is_named[i]) ARRAY_PUSH(list, rows.items[i]);
    }
    *selected = finish_edit_list(&list, &job->arena);
    return true;
}

// `participle` names the skipped action in the message.
static ph_error explain_blocked_row(const identity_table *table, const blocked_row *blocked,
                                    const char *participle, ph_arena *arena) {
    const ph_edit displayed = decode_for_display(table, blocked->row, arena);
    const identity *missing = blocked->missing ? identity_get(table, blocked->missing) : NULL;
    const char *authored = missing ? missing->targets[SCOPE_DOCUMENT] : NULL;
    ph_error err = {0};
    if (!missing) {
        ph_error_set(&err, PH_CONFLICT,
                     "%.100s was not %s: the prefab has an object with the name of the one that "
                     "an override refers to; rename either",
                     displayed.target, participle);
    } else if (identity_is_in_focus(table, blocked->missing) ||
               (authored && is_tombstone(authored))) {
        ph_error_set(&err, PH_UNKNOWN_NAME,
                     "%.100s was not %s: the edit needs a %.100s that is deleted or was never in "
                     "the scene",
                     displayed.target, participle, missing->last_target);
    } else {
        ph_error_set(&err, PH_CONFLICT, "%.100s was not %s: it is in %.150s; open that scene",
                     displayed.target, participle, missing->scene_file);
    }
    ph_error_locate(&err, NULL, (ph_place){0}, displayed.key);
    return err;
}

void log_blocked_rows(ph_workbench *workbench, const edit_plan *plan, const char *participle,
                      ph_arena *arena) {
    for (uint32_t i = 0; i < plan->blocked_count; i++) {
        const ph_error err = explain_blocked_row(&get_pending(workbench)->identities,
                                                 &plan->blocked[i], participle, arena);
        log_error(&workbench->log, PH_FROM_FILES, PH_WARNING, &err);
    }
}

// keep

// Gives each created identity its name in the document, and withdraws the rows that were kept.
void keep_commit_plan(ph_workbench *workbench, const edit_plan *plan, const bool *is_skipped) {
    // Recovered edits are not safe until they are saved.
    if (get_pending(workbench)->log.is_retained)
        document_retain_unsaved(workbench->editing.document);
    identity_table *table = &get_pending(workbench)->identities;
    identity_list created = {0};
    edit_list kept = {0};
    for (uint32_t i = 0; i < plan->count; i++) {
        const ph_edit *row = &plan->steps[i].row;
        if (is_skipped[i] || plan->steps[i].is_implied) continue;
        ARRAY_PUSH(kept, *row);
        if (!is_creation(row)) continue;
        const char *suffix;
        const identity_id id = parse_token(table, row->target, &suffix);
        ARRAY_PUSH(created, suffix[0] ? 0 : id);
        // Its renames are part of a creation.
        ARRAY_PUSH(kept, (ph_edit){row->target, RENAME_KEY, ph_value_text("")});
    }
    identities_follow_document(table, created);
    live_withdraw(&workbench->editing.live, (edit_span){kept.items, kept.count}, true);
    ARRAY_FREE(created);
    ARRAY_FREE(kept);
}

// Fails with the level's first error.
static ph_status focus_level(ph_workbench *workbench, const char *level, ph_error *err) {
    ph_problems problems = {0};
    document_get_level(workbench->editing.document, level, &problems);
    const ph_status status = get_first_error(&problems, err);
    ph_problems_free(&problems);
    if (status == PH_OK) identities_focus(&get_pending(workbench)->identities, level);
    return status;
}

// Unless `is_atomic`, edits that can't be written to a file are logged and stay pending.
// `propagation` gets the edits that the running prefabs need.
static ph_status keep_level_rows(ph_workbench *workbench, command_job *job, level_rows group,
                                 bool is_atomic, edit_options options, edit_list *propagation) {
    pending_patch *pending = get_pending(workbench);
    if (focus_level(workbench, group.level, &job->error) != PH_OK) return job->error.code;
    const edit_plan plan =
        plan_edits(&pending->identities, SCOPE_DOCUMENT, group.rows, &job->arena);
    if (is_atomic && plan.blocked_count > 0) {
        job->error = explain_blocked_row(&pending->identities, plan.blocked, "kept", &job->arena);
        return job->error.code;
    }
    log_blocked_rows(workbench, &plan, "kept", &job->arena);
    ph_problems skipped = {0};
    options.types = workbench->game_types;
    options.is_from_play = true;
    options.skipped = is_atomic ? NULL : &skipped;
    options.is_skipped = PH_ARENA_NEW(&job->arena, bool, plan.count);
    options.level = group.level;
    document *doc = editing_get_document(workbench);
    const ph_status status = document_edit(doc, plan.edits, plan.count, options, &job->error);
    if (status == PH_OK && !options.is_dry_run) {
        for (uint32_t i = 0; i < plan.count; i++) {
            if (!options.is_skipped[i])
                add_prefab_propagation(&workbench->editing.live, &plan.steps[i].row, &plan.edits[i],
                                       propagation, &job->arena);
        }
        keep_commit_plan(workbench, &plan, options.is_skipped);
        workbench_log_problems(workbench, &skipped);
    }
    ph_problems_free(&skipped);
    return status;
}

static void on_propagated(ph_workbench *workbench, command_job *job, ph_value result) {
    (void)result;
    workbench->status.revision++;
    editing_finish_job(workbench, job, PH_OK);
}

// All the levels are one undo step.
static void keep_rows(ph_workbench *workbench, command_job *job, level_rows_span groups,
                      bool is_atomic) {
    ph_status status = PH_OK;
    edit_list propagation = {0};
    for (uint32_t i = 0; is_atomic && groups.count > 1 && status == PH_OK && i < groups.count; i++)
        status = keep_level_rows(workbench, job, groups.items[i], true,
                                 (edit_options){.is_dry_run = true}, &propagation);
    const bool is_valid = status == PH_OK;
    bool merges = false;
    for (uint32_t i = 0; is_valid && i < groups.count; i++) {
        status = keep_level_rows(workbench, job, groups.items[i], is_atomic,
                                 (edit_options){.merge = merges}, &propagation);
        merges |= status == PH_OK;
        if (status == PH_OK || (is_atomic && groups.count == 1)) continue;
        log_format(&workbench->log, PH_FROM_FILES, PH_WARNING,
                   "the edits in %s were not kept:", groups.items[i].level);
        log_error(&workbench->log, PH_FROM_FILES, PH_WARNING, &job->error);
        status = PH_OK;
    }
    const edit_span edits = finish_edit_list(&propagation, &job->arena);
    // An edit in the past would replace the recorded future, which Keep must not lose.
    if (edits.count == 0 || (workbench->status.has_future && !workbench->status.looping)) {
        editing_finish_job(workbench, job, status);
        return;
    }
    editing_synchronize(workbench);
    play_request(workbench, job, &(host_request){REQUEST_EDIT_EACH, .edits = edits}, on_propagated);
}

static void keep_poses(ph_workbench *workbench, command_job *job, ph_value result) {
    const edit_span poses = job->reply->edits;
    if (poses.count == 0) {
        job_reject(job, PH_MISSING, "select the objects whose poses to keep");
        return;
    }
    const char *level = get_text(&result, "level");
    live_focus_level(&workbench->editing.live, level);
    ph_edit *rows = PH_ARENA_NEW(&job->arena, ph_edit, poses.count);
    for (uint32_t i = 0; i < poses.count; i++)
        rows[i] = encode_edit(&get_pending(workbench)->identities, SCOPE_WORLD, poses.items[i],
                              &job->arena);
    keep_rows(workbench, job, (level_rows_span){&(level_rows){level, {rows, poses.count}}, 1},
              false);
}

// With `only`, a row that can't be kept fails the job.
static void keep_chosen_rows(ph_workbench *workbench, command_job *job, edit_span rows) {
    const bool is_atomic = ph_value_member(&job->params, "only");
    ph_problems skipped = {0};
    rows = remove_global_rows(workbench, rows, &skipped, &job->arena);
    if (is_atomic && skipped.count > 0) {
        job_fail(job, &skipped.items[0].error);
    } else {
        workbench_log_problems(workbench, &skipped);
        keep_rows(workbench, job, split_rows_by_level(get_pending(workbench), rows, &job->arena),
                  is_atomic);
    }
    ph_problems_free(&skipped);
}

void handle_keep(ph_workbench *workbench, command_job *job) {
    const ph_member poses = MEMBER("targets", get_value(&job->params, "poses"));
    edit_span rows;
    if (poses.value.kind == PH_VALUE_NONE) {
        if (choose_rows(workbench, job, &rows)) keep_chosen_rows(workbench, job, rows);
    } else if (!workbench->play) {
        job_reject(job, PH_WRONG_STATE, "simulated poses can be kept only during play");
    } else {
        play_request(workbench, job,
                     &(host_request){REQUEST_POSES, .params = ph_value_table(&poses, 1)},
                     keep_poses);
    }
}

// apply_pending and discard

static void send_next_plan(ph_workbench *workbench, command_job *job);

static void record_change(ph_workbench *workbench, live_change change) {
    world_update *update = &workbench->editing.update;
    change.joins = update->has_step;
    update->has_step = true;
    live_add(&workbench->editing.live, &change);
}

static void on_plan_applied(ph_workbench *workbench, command_job *job, ph_value result) {
    world_update *update = &workbench->editing.update;
    edit_plan *plan = &update->plan;
    const ph_value accepted = get_array(&result, "");
    uint32_t count = 0;
    for (uint32_t i = 0; i < plan->count; i++) {
        if (i < accepted.count && get_bool(&accepted.items[i], "")) {
            plan->steps[count] = plan->steps[i];
            plan->edits[count++] = plan->edits[i];
        } else if (parse_token(&get_pending(workbench)->identities, plan->steps[i].row.target,
                               NULL)) {
            // A target with no identity is a spawned instance, which may be gone.
            log_format(&workbench->log, PH_FROM_EDITOR, PH_WARNING,
                       "%s %s can't be %s in the world as it is now", plan->edits[i].target,
                       plan->edits[i].key, update->action == LIVE_APPLY ? "applied" : "restored");
        }
    }
    const level_rows *group = &update->groups.items[update->next_group++];
    record_change(workbench, (live_change){.action = update->action,
                                           .edits = {plan->edits, count},
                                           .undo = job->reply->undo,
                                           .level = group->level,
                                           .steps = plan->steps,
                                           .discarded = group->rows});
    workbench->status.revision++;
    send_next_plan(workbench, job);
}

static edit_plan plan_group(ph_workbench *workbench, const level_rows *group, ph_arena *arena) {
    live_edits *live = &workbench->editing.live;
    const bool is_discard = workbench->editing.update.action == LIVE_DISCARD;
    if (!workbench->play) return (edit_plan){0};
    live_focus_level(live, group->level);
    const edit_span rows = is_discard ? live_invert_rows(live, group->rows, arena) : group->rows;
    const edit_plan plan = plan_edits(&live->pending.identities, SCOPE_WORLD, rows, arena);
    if (!is_discard) log_blocked_rows(workbench, &plan, "applied", arena);
    override_cache cache = {0};
    for (uint32_t i = 0; !is_discard && i < plan.count; i++)
        plan.edits[i] =
            convert_override_removal(&live->pending.identities, plan.edits[i], &cache, arena);
    ph_arena_free(&cache.arena);
    identities_focus(&live->pending.identities, NULL);
    return plan;
}

// Rows that the world does not have are discarded in the same undo step, if there is one.
static void finish_update(ph_workbench *workbench, command_job *job) {
    const world_update *update = &workbench->editing.update;
    for (uint32_t i = 0; update->action == LIVE_DISCARD && i < update->groups.count; i++) {
        const level_rows *group = &update->groups.items[i];
        if (!update->is_skipped[i]) continue;
        if (update->has_step) {
            record_change(workbench, (live_change){.action = LIVE_DISCARD,
                                                   .level = group->level,
                                                   .discarded = group->rows});
        } else {
            live_withdraw(&workbench->editing.live, group->rows, false);
        }
    }
    editing_finish_job(workbench, job, PH_OK);
}

static void send_next_plan(ph_workbench *workbench, command_job *job) {
    world_update *update = &workbench->editing.update;
    for (; update->next_group < update->groups.count; update->next_group++) {
        const level_rows *group = &update->groups.items[update->next_group];
        update->plan = plan_group(workbench, group, &job->arena);
        update->is_skipped[update->next_group] = update->plan.count == 0;
        if (update->plan.count == 0) continue;
        editing_synchronize(workbench);
        const ph_value anchors = live_get_done_anchors(&workbench->editing.live, &job->arena);
        const host_request request = {REQUEST_EDIT_EACH_UNDOABLY,
                                      TABLE(&job->arena,
                                            MEMBER("level", ph_value_text(group->level)),
                                            MEMBER("anchors", anchors)),
                                      {update->plan.edits, update->plan.count}};
        play_request(workbench, job, &request, on_plan_applied);
        return;
    }
    finish_update(workbench, job);
}

static void start_update(ph_workbench *workbench, command_job *job, live_action action,
                         edit_span rows) {
    const level_rows_span groups = split_rows_by_level(get_pending(workbench), rows, &job->arena);
    workbench->editing.update =
        (world_update){action, groups, .is_skipped = PH_ARENA_NEW(&job->arena, bool, groups.count)};
    send_next_plan(workbench, job);
}

void handle_apply_pending(ph_workbench *workbench, command_job *job) {
    edit_span rows;
    if (!choose_rows(workbench, job, &rows)) return;
    edit_list unapplied = {0};
    for (uint32_t i = 0; i < rows.count; i++) {
        if (pending_is_unapplied(get_pending(workbench), &rows.items[i]))
            ARRAY_PUSH(unapplied, rows.items[i]);
    }
    start_update(workbench, job, LIVE_APPLY, finish_edit_list(&unapplied, &job->arena));
}

void handle_discard(ph_workbench *workbench, command_job *job) {
    edit_span rows;
    if (!choose_rows(workbench, job, &rows)) return;
    start_update(workbench, job, LIVE_DISCARD,
                 live_add_dependent_rows(&workbench->editing.live, rows, &job->arena));
}
