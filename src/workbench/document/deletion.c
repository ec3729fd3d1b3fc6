// Deleting targets from their files.
#include "workbench/document/edit_batch.h"

#include "base/strings.h"
#include "base/target_syntax.h"
#include "requests/subtree_walk.h"

#include <playhead/prefab.h>

typedef struct deletion {
    ARRAY(table_location) locations;
    ARRAY(const char *) targets;   // parallel to `locations` until that is sorted
    ARRAY(table_location) members; // of prefab instances, which an override removes
} deletion;

static void add_deleted(deletion *deleted, const char *target, table_location location) {
    ARRAY_PUSH(deleted->locations, location);
    ARRAY_PUSH(deleted->targets, target);
}

// Skips objects inside prefab instances, which are removed with their prefab instance.
static void add_descendants(batch *b, ph_world *world, ph_object root, deletion *deleted) {
    FOR_EACH_IN_SUBTREE (world, root, object) {
        if (ph_object_equal(object, root)) continue;
        table_location location;
        const char *target = format_object_target(&b->arena, ph_object_name(world, object));
        if (locate_table(b->doc, target, &b->arena, &location, NULL) == PH_OK && !location.inner)
            add_deleted(deleted, target, location);
    }
}

// Sorts by descending position in the file, so that a removal does not shift the remaining indices.
static int compare_locations(const void *first, const void *second) {
    const table_location *a = first, *b = second;
    const int order = a->file != b->file ? strcmp(a->file->path, b->file->path)
                                         : strcmp(a->table.parts[0].key, b->table.parts[0].key);
    if (order != 0) return order;
    if (a->table.count < 2) return 0;
    if (a->table.parts[1].key) return strcmp(a->table.parts[1].key, b->table.parts[1].key);
    if (a->inner && a->table.parts[1].index == b->table.parts[1].index)
        return strcmp(a->inner, b->inner);
    return (a->table.parts[1].index < b->table.parts[1].index) -
           (a->table.parts[1].index > b->table.parts[1].index);
}

static ph_status collect_deleted(batch *b, const ph_edit *edit, ph_world *world,
                                 deletion *deleted) {
    table_location location;
    const ph_status status = locate_table(b->doc, edit->target, &b->arena, &location, b->err);
    if (status != PH_OK) return status;
    if (location.inner && !is_whole_tile(&location)) {
        ARRAY_PUSH(deleted->members, location);
    } else {
        add_deleted(deleted, edit->target, location);
    }
    add_descendants(b, world, find_object(world, edit->target), deleted);
    return PH_OK;
}

static ph_status collect_all_deleted(batch *b, const ph_edit *edits, uint32_t count,
                                     deletion *deleted) {
    ph_session *session = ph_session_create(&(ph_session_desc){.scene = b->doc->scene}, b->err);
    if (!session) return b->err->code;
    ph_status status = PH_OK;
    for (uint32_t i = 0; status == PH_OK && i < count; i++) {
        status = collect_deleted(b, &edits[i], ph_session_world(session), deleted);
        if (status != PH_OK && batch_skip_edit(b, &edits[i])) status = PH_OK;
    }
    ph_session_destroy(session);
    return status;
}

void batch_remove_tables(batch *b, table_location *locations, uint32_t count) {
    if (count > 0) qsort(locations, count, sizeof(table_location), compare_locations);
    ph_arena scratch = {0};
    for (uint32_t i = 0; i < count; i++) {
        const table_location *location = &locations[i];
        if (i > 0 && compare_locations(location - 1, location) == 0) continue;
        ph_arena_reset(&scratch);
        if (location->inner) clear_tile(b->doc, location, &scratch);
        if (text_equal(location->table.parts[0].key, "layers")) batch_unlist_layer(b, location);
        b->is_behind |=
            location->inner || remove_value(b->doc, location->file, &location->table, &scratch);
    }
    ph_arena_free(&scratch);
}

// The reload, and the check of the components, find what still refers to them.
static void remove_members(batch *b, const table_location *members, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        batch_write_key(b, &members[i],
                        &(ph_edit){.key = PH_REMOVED_KEY, .value = ph_value_bool(true)});
        b->is_behind = b->has_components = true;
    }
}

// Returns "" if the target lacks the key.
static const char *get_target_text(batch *b, const char *target, const char *key) {
    ph_value value = {0};
    ph_scene_get(b->doc->scene, target, key, &b->arena, &value, NULL);
    return value.kind == PH_VALUE_TEXT ? value.text : "";
}

// Whether `edit` gives the name of `target` to a table of the same file and prefab.
static bool is_renamed_to(batch *b, const ph_edit *edit, const char *target) {
    table_location source, deleted;
    return text_equal(edit->key, "name") && edit->value.kind == PH_VALUE_TEXT &&
           text_equal(replace_target_name(edit->target, edit->value.text, &b->arena), target) &&
           locate_table(b->doc, edit->target, &b->arena, &source, NULL) == PH_OK &&
           locate_table(b->doc, target, &b->arena, &deleted, NULL) == PH_OK &&
           source.file == deleted.file &&
           text_equal(get_target_text(b, edit->target, "prefab"),
                      get_target_text(b, target, "prefab"));
}

// Whether the edits from `later` on give another table the name and the id of `target`, as Keep
// does after a cut and a paste.
static bool is_replaced(batch *b, const ph_edit *later, const char *target) {
    const char *id = get_target_text(b, target, "id");
    bool has_name = false, has_id = !id[0];
    for (const ph_edit *edit = later; edit != b->edits + b->count; edit++) {
        has_name = has_name || is_renamed_to(b, edit, target);
        has_id |= text_equal(edit->key, "id") && text_equal(get_text(&edit->value, ""), id);
    }
    return has_name && has_id;
}

// A reference to a replaced target stays valid. The first check has all the targets, since it
// ignores the references that they contain.
static ph_status check_deletion(batch *b, deletion *deleted, const ph_edit *later,
                                const char *ignored_file) {
    const char **targets = deleted->targets.items;
    const ph_status status = check_unreferenced(b->doc, targets, deleted->targets.count,
                                                ignored_file, b->options.types, b->err);
    if (status == PH_OK || !later) return status;
    uint32_t count = 0;
    for (uint32_t i = 0; i < deleted->targets.count; i++) {
        if (!is_replaced(b, later, targets[i])) targets[count++] = targets[i];
    }
    return check_unreferenced(b->doc, targets, count, ignored_file, b->options.types, b->err);
}

ph_status batch_delete_targets(batch *b, const ph_edit *edits, uint32_t count, bool is_last) {
    deletion deleted = {0};
    ph_status status = batch_update_scene(b);
    if (status == PH_OK) status = collect_all_deleted(b, edits, count, &deleted);
    if (status == PH_OK) {
        // References that are ignored here are checked by the reload, or by the component check
        // after the last edit.
        const bool defers = !is_last && b->options.types;
        b->has_components |= defers;
        status =
            check_deletion(b, &deleted, !is_last && b->options.is_from_play ? edits + count : NULL,
                           defers ? ph_scene_project(b->doc->scene)->scene_file : NULL);
    }
    if (status == PH_OK) {
        const structure_mark mark = batch_mark_structure(b);
        remove_members(b, deleted.members.items, deleted.members.count);
        batch_remove_tables(b, deleted.locations.items, deleted.locations.count);
        batch_apply_removals(b, mark);
    }
    ARRAY_FREE(deleted.members);
    ARRAY_FREE(deleted.locations);
    ARRAY_FREE(deleted.targets);
    if (status != PH_OK || batch_update_scene(b) == PH_OK) return status;
    const ph_error load_error = *b->err;
    ph_error_set(b->err, PH_CONFLICT, "this still uses what would be deleted%s%s",
                 load_error.code == PH_UNKNOWN_NAME ? "; change it first" : ": ",
                 load_error.code == PH_UNKNOWN_NAME ? "" : load_error.message);
    ph_error_locate(b->err, load_error.file, load_error.place, load_error.key);
    return PH_CONFLICT;
}
