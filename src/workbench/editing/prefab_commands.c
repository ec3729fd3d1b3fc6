// The commands that create, open, apply, revert and unpack prefabs.
#include "base/qualified_targets.h"
#include "protocol/edit_values.h"
#include "workbench/document/edit_batch.h"
#include "workbench/document/prefab_operations.h"
#include "workbench/editing/keep_commands.h"
#include "workbench/editing/live_prefabs.h"
#include "workbench/editing/prefab_rows.h"
#include "workbench/workbench_state.h"

#include <playhead/prefab.h>

static prefab_request read_request(const ph_workbench *workbench, command_job *job) {
    return (prefab_request){get_array(&job->params, "targets"),
                            get_text(&job->params, "key"),
                            get_text(&job->params, "path"),
                            get_bool(&job->params, "overwrite"),
                            &job->arena,
                            .options.types = workbench->game_types};
}

// Creating and unpacking. Both change only the document, and the identities map the names that a
// running world keeps to the new ones.

static ph_value encode_targets(ph_workbench *workbench, ph_value targets, ph_arena *arena) {
    ph_value *encoded = PH_ARENA_NEW(arena, ph_value, targets.count);
    for (uint32_t i = 0; i < targets.count; i++) {
        const ph_edit edit = encode_edit(&workbench->editing.live.pending.identities,
                                         workbench->play ? SCOPE_WORLD : SCOPE_DOCUMENT,
                                         (ph_edit){targets.items[i].text, .key = ""}, arena);
        encoded[i] = ph_value_text(edit.target);
    }
    return ph_value_array(encoded, targets.count);
}

static void record_position_changes(ph_workbench *workbench, const prefab_request *request) {
    identity_table *table = &workbench->editing.live.pending.identities;
    identities_focus(table, request->options.level);
    for (uint32_t i = 0; i < request->position_changes.count; i++) {
        const position_change *change = &request->position_changes.items[i];
        const identity_id id = identity_find(table, SCOPE_DOCUMENT, change->target);
        if (id) table->entries.items[id - 1].document_offset = change->offset;
    }
    live_drop_redo(&workbench->editing.live);
}

// The targets' pending edits are kept in the same undo step, since they are for the old structure.
static void change_structure(ph_workbench *workbench, command_job *job,
                             prefab_operation *operation) {
    ph_arena *arena = &job->arena;
    live_edits *live = &workbench->editing.live;
    prefab_request request = read_request(workbench, job);
    request.needs_offsets = workbench->play;
    request.options.level = workbench->play ? workbench->status.level : NULL;
    live_focus_level(live, request.options.level);
    const ph_value encoded = encode_targets(workbench, request.targets, arena);
    const edit_plan plan = plan_edits(&live->pending.identities, SCOPE_DOCUMENT,
                                      list_prefab_rows(&live->pending, encoded, arena), arena);
    request.targets = plan_decode_targets(&live->pending.identities, &plan, encoded, arena);
    request.edits = plan.edits;
    request.edit_count = plan.count;
    ph_problems skipped = {0};
    request.options.is_from_play = true;
    request.options.skipped = &skipped;
    request.options.is_skipped = PH_ARENA_NEW(arena, bool, plan.count);
    const ph_status status = document_run_prefab_operation(editing_get_document(workbench),
                                                           operation, &request, &job->error);
    if (status == PH_OK) {
        identities_focus(&live->pending.identities, request.options.level);
        log_blocked_rows(workbench, &plan, "kept", arena);
        workbench_log_problems(workbench, &skipped);
        keep_commit_plan(workbench, &plan, request.options.is_skipped);
    }
    if (status == PH_OK && workbench->play) {
        record_position_changes(workbench, &request);
        log_format(&workbench->log, PH_FROM_EDITOR, PH_INFO,
                   "%s in the scene; this play goes on with the objects that it has",
                   request.created ? "created the prefab" : "unpacked the instance");
    }
    ph_problems_free(&skipped);
    ARRAY_FREE(request.position_changes);
    editing_finish_job(workbench, job, status);
    if (status != PH_OK || !request.created) return;
    const ph_value created = texts_value(&request.created, 1, arena);
    job->result = table_with(arena, job->result, (ph_member)MEMBER("targets", created));
}

void handle_create_prefab(ph_workbench *workbench, command_job *job) {
    change_structure(workbench, job, prefab_create);
}

void handle_unpack_prefab(ph_workbench *workbench, command_job *job) {
    change_structure(workbench, job, prefab_unpack);
}

// Applying and reverting during play

// Keeps the last edit of each target and key, since each one visits every instance. A table merges,
// so it supersedes nothing.
static void remove_superseded_edits(edit_list *edits, ph_arena *arena) {
    text_map last_indices = {0};
    const char **labels = PH_ARENA_NEW(arena, const char *, edits->count);
    for (uint32_t i = 0; i < edits->count; i++) {
        labels[i] = format_row_key(&edits->items[i], arena);
        if (edits->items[i].value.kind != PH_VALUE_TABLE)
            map_set(&last_indices, arena, labels[i], i);
    }
    uint32_t kept_count = 0;
    for (uint32_t i = 0; i < edits->count; i++) {
        const uint32_t last = map_find(&last_indices, labels[i]);
        if (last == NOT_FOUND || last <= i) edits->items[kept_count++] = edits->items[i];
    }
    edits->count = kept_count;
}

// The table that an override sets, or that has its key: "body" for "body" and for "body.mass".
static ph_edit get_override_table(const ph_edit *override, ph_arena *arena) {
    const char *key = get_parent_table_key(override->key, arena);
    return (ph_edit){override->target, key ? key : override->key, ph_value_table(NULL, 0)};
}

// Returns the format_row_key of each table of the job's targets that has an override which is not
// in `selected`.
static text_map list_retained_tables(ph_workbench *workbench, command_job *job,
                                     edit_span selected) {
    ph_arena *arena = &job->arena;
    text_map selected_keys = {0}, retained = {0};
    if (!get_text(&job->params, "key")[0]) return retained;
    for (uint32_t i = 0; i < selected.count; i++)
        map_add(&selected_keys, arena, format_row_key(&selected.items[i], arena), 0);
    const edit_span all =
        list_current_overrides(workbench, get_array(&job->params, "targets"), "", arena);
    for (const ph_edit *edit = all.items; edit != all.items + all.count; edit++) {
        const ph_edit table = get_override_table(edit, arena);
        if (!map_has(&selected_keys, format_row_key(edit, arena)))
            map_add(&retained, arena, format_row_key(&table, arena), 0);
    }
    return retained;
}

static ph_edit create_revert(const ph_edit *override) {
    return (ph_edit){override->target, PH_REVERT_KEY, ph_value_text(override->key)};
}

// `tables` has the running table, or null, of each of the job's overrides.
static void edit_running_overrides(ph_workbench *workbench, command_job *job, ph_value tables) {
    ph_arena *arena = &job->arena;
    const bool applies = job->command == &command_table[COMMAND_APPLY_PREFAB];
    const ph_value overrides = job->result;
    const ph_edit *edits = edits_from_value(arena, overrides);
    const text_map retained_tables =
        list_retained_tables(workbench, job, (edit_span){edits, overrides.count});
    text_map visited_tables = {0};
    edit_list reverts = {0}, prefab_edits = {0};
    job->result = (ph_value){0};
    tables = get_array(&tables, "");
    for (uint32_t i = 0; i < PH_MIN(overrides.count, tables.count); i++) {
        const char *prefab_target = get_text(&tables.items[i], "prefab_target");
        const char *member = get_prefab_member(prefab_target),
                   *name = get_name_part(edits[i].target);
        if (!member || strlen(member) >= strlen(name)) continue;
        const ph_edit table = get_override_table(&edits[i], arena);
        const char *label = format_row_key(&table, arena);
        const bool is_added = get_bool(&tables.items[i], "is_added_table");
        const bool is_first = is_added && map_add(&visited_tables, arena, label, 0);
        const bool is_field = !text_equal(table.key, edits[i].key);
        if (!is_added || map_has(&retained_tables, label)) {
            ARRAY_PUSH(reverts, create_revert(&edits[i]));
        } else if (!applies && is_field &&
                   text_equal(edits[i].key, get_text(&job->params, "key"))) {
            // As in the document, an added table outlasts the revert of one field.
            ARRAY_PUSH(reverts, create_revert(&edits[i]));
            ARRAY_PUSH(reverts, table);
        } else if (is_first) {
            ARRAY_PUSH(reverts, create_revert(&table));
        }
        if (!applies) continue;
        const ph_instance_member found = {
            prefab_target,
            .instance = ph_arena_text(arena, name, strlen(name) - strlen(member) - 1)};
        if (is_first && is_field)
            ARRAY_PUSH(prefab_edits, ph_prefab_convert_edit(&found, table, arena));
        ARRAY_PUSH(prefab_edits, ph_prefab_convert_edit(&found, edits[i], arena));
    }
    remove_superseded_edits(&prefab_edits, arena);
    // A member that no longer overrides a key then gets it from the prefab's edit.
    for (uint32_t i = 0; i < prefab_edits.count; i++) ARRAY_PUSH(reverts, prefab_edits.items[i]);
    workbench_edit(workbench, job, (edit_batch){reverts.items, .count = reverts.count});
    ARRAY_FREE(reverts);
    ARRAY_FREE(prefab_edits);
}

static void request_running_overrides(ph_workbench *workbench, command_job *job) {
    ph_arena *arena = &job->arena;
    const edit_span found = list_current_overrides(workbench, get_array(&job->params, "targets"),
                                                   get_text(&job->params, "key"), arena);
    edit_list overrides = {0};
    value_list members = {0}, table_keys = {0};
    for (const ph_edit *edit = found.items; edit != found.items + found.count; edit++) {
        if (text_equal(edit->key, PH_REMOVED_KEY)) {
            log_format(&workbench->log, PH_FROM_EDITOR, PH_WARNING,
                       "the removal of %s can't be applied or reverted during play", edit->target);
            continue;
        }
        ARRAY_PUSH(overrides, *edit);
        ARRAY_PUSH(members, ph_value_text(edit->target));
        ARRAY_PUSH(table_keys, ph_value_text(get_override_table(edit, arena).key));
    }
    const ph_value edits = edits_to_value(arena, overrides.items, overrides.count);
    job->result = ph_value_copy(arena, &edits);
    const ph_value params = TABLE(arena, MEMBER("targets", list_finish(&members, arena)),
                                  MEMBER("table_keys", list_finish(&table_keys, arena)));
    ARRAY_FREE(overrides);
    play_request(workbench, job, &(host_request){REQUEST_GET_TABLES, .params = params},
                 edit_running_overrides);
}

static void change_overrides(ph_workbench *workbench, command_job *job,
                             prefab_operation *operation) {
    if (workbench->play) {
        request_running_overrides(workbench, job);
    } else {
        prefab_request request = read_request(workbench, job);
        editing_finish_job(workbench, job,
                           document_run_prefab_operation(workbench->editing.document, operation,
                                                         &request, &job->error));
    }
}

void handle_apply_prefab(ph_workbench *workbench, command_job *job) {
    change_overrides(workbench, job, prefab_apply);
}

void handle_revert_prefab(ph_workbench *workbench, command_job *job) {
    change_overrides(workbench, job, prefab_revert);
}

// Opening and closing

// The prefab that `target` instantiates, or else the one that defines it.
static const char *find_prefab_path(const ph_scene *scene, const char *target, ph_arena *arena,
                                    ph_error *err) {
    ph_origin origin;
    if (ph_scene_origin(scene, target, &origin, err) != PH_OK) return NULL;
    if (!origin.prefab && origin.placement)
        ph_scene_origin(scene, format_object_target(arena, origin.placement), &origin, NULL);
    if (origin.prefab) return ph_arena_format(arena, "%s", origin.prefab);
    ph_error_set(err, PH_CONFLICT, "%.200s is not a prefab instance or a member of one", target);
    return NULL;
}

static void select_prefab_roots(ph_workbench *workbench, const char *path, ph_arena *arena) {
    const ph_value instance = TABLE(arena, MEMBER("prefab", ph_value_text(path)));
    uint32_t count;
    const ph_edit *members = ph_prefab_list_members(document_get_scene(workbench->editing.document),
                                                    &instance, arena, &count);
    value_list roots = {0};
    for (const ph_edit *member = members; member != members + count; member++) {
        if (parse_object_target(member->target) && !ph_value_member(&member->value, "parent"))
            ARRAY_PUSH(roots, ph_value_text(
                                  format_object_target(arena, get_prefab_member(member->target))));
    }
    selection_change(&workbench->selection, "replace", list_finish(&roots, arena), arena);
}

void handle_open_prefab(ph_workbench *workbench, command_job *job) {
    if (workbench->play) {
        job_reject(job, PH_WRONG_STATE,
                   "a prefab can't be opened during play; edit its prefab targets, or stop first");
        return;
    }
    document *doc = workbench->editing.document;
    const char *path = get_text(&job->params, "path"), *target = get_text(&job->params, "target");
    if (!path[0] == !target[0]) {
        job_reject_key(job, "path", PH_MISSING, "expected either `path` or `target`");
        return;
    }
    if (target[0]) path = find_prefab_path(workbench->scene, target, &job->arena, &job->error);
    const bool leaves_scene = !document_get_shown_prefab(doc);
    const ph_status status = path ? document_show_prefab(doc, path, &job->error) : job->error.code;
    if (status == PH_OK && leaves_scene) {
        workbench->scene_view = workbench->viewport.edit_view;
        selection_change(&workbench->scene_selection, "replace",
                         selection_to_value(&workbench->selection, &job->arena), &job->arena);
    }
    if (status == PH_OK)
        select_prefab_roots(workbench, document_get_shown_prefab(doc), &job->arena);
    editing_finish_job(workbench, job, status);
}

bool editing_close_prefab(ph_workbench *workbench, command_job *job) {
    document *doc = workbench->editing.document;
    if (!document_get_shown_prefab(doc)) return true;
    if (document_show_prefab(doc, NULL, &job->error) != PH_OK) {
        job->finished = true;
        return false;
    }
    workbench->viewport.edit_view = workbench->scene_view;
    workbench->viewport.serial++;
    selection_change(&workbench->selection, "replace",
                     selection_to_value(&workbench->scene_selection, &job->arena), &job->arena);
    editing_synchronize(workbench);
    return true;
}

void handle_close_prefab(ph_workbench *workbench, command_job *job) {
    if (editing_close_prefab(workbench, job)) workbench_reply_status(workbench, job);
}
