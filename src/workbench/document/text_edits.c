// Applies edits to the files' text. A simple value is also set directly in the scene, which
// validates it, as are the changes in structure_updates.c. Anything else is validated by one reload
// for the whole batch.
#include "workbench/document/edit_batch.h"

#include "base/file_kinds.h"
#include "base/located_error.h"
#include "base/qualified_targets.h"
#include "workbench/document/deferred_changes.h"
#include "workbench/document/tile_edits.h"

#include <playhead/describe.h>
#include <playhead/references.h>

ph_status batch_update_scene(batch *b) {
    if (!b->is_behind) return PH_OK;
    b->is_behind = b->has_new_names = false;
    return document_reload(b->doc, b->err);
}

ph_value round_to_floats(const ph_value *value, ph_arena *arena) {
    if (value->kind == PH_VALUE_NUMBER) {
        const bool is_exact =
            value->number == floor(value->number) || !isfinite((float)value->number);
        return is_exact ? *value : ph_value_float((float)value->number);
    }
    ph_value copy = *value;
    if (value->kind == PH_VALUE_ARRAY) {
        ph_value *items = PH_ARENA_NEW(arena, ph_value, value->count);
        for (uint32_t i = 0; i < value->count; i++)
            items[i] = round_to_floats(&value->items[i], arena);
        copy.items = items;
    } else if (value->kind == PH_VALUE_TABLE) {
        ph_member *members = PH_ARENA_NEW(arena, ph_member, value->count);
        for (uint32_t i = 0; i < value->count; i++) {
            members[i] = value->members[i];
            if (strstr(members[i].key, "components") || text_equal(members[i].key, "authoring"))
                continue;
            members[i].value = round_to_floats(&members[i].value, arena);
        }
        copy.members = members;
    }
    return copy;
}

static int compare_positions(const void *first, const void *second) {
    const ph_place a = ((const ph_member *)first)->place, b = ((const ph_member *)second)->place;
    return a.line != b.line ? (a.line < b.line ? -1 : 1)
                            : (a.column > b.column) - (a.column < b.column);
}

void sort_by_position(ph_value *table) {
    if (table->kind != PH_VALUE_TABLE || table->count == 0) return;
    ph_member *members = (ph_member *)table->members;
    for (uint32_t i = 1; i < table->count; i++) {
        const ph_member inserted = members[i];
        uint32_t k = i;
        for (; k > 0 && compare_positions(&members[k - 1], &inserted) > 0; k--)
            members[k] = members[k - 1];
        members[k] = inserted;
    }
    for (uint32_t i = 0; i < table->count; i++) sort_by_position(&members[i].value);
}

// Creating

static open_file *choose_file_for_section(const batch *b, const char *section) {
    document *doc = b->doc;
    open_file *project = document_find(doc, "project.toml");
    if (text_equal(section, "tunables") || text_equal(section, "layers")) return project;
    open_file *scene = document_find(doc, ph_scene_project(doc->scene)->scene_file);
    if (!text_equal(section, "materials")) return scene;
    // A material is shared: in the scene's last library if it lists any, or else in project.toml.
    ph_arena arena = {0};
    const toml_path path = path_key((toml_path){0}, section);
    const ph_value *libraries = file_get_value(scene, &path, &arena);
    open_file *file = project ? project : scene;
    if (libraries && libraries->kind == PH_VALUE_ARRAY && libraries->count > 0) {
        const char *last = libraries->items[libraries->count - 1].text;
        file = document_find(doc, text_starts_with(last, "./") ? last + 2 : last);
    }
    ph_arena_free(&arena);
    return file;
}

// Whether a file other than a prefab defines the keyed table `path`, which is that of `target`.
static bool is_already_defined(batch *b, const char *target, const toml_path *path) {
    ph_origin origin;
    return ph_scene_origin(b->doc->scene, target, &origin, NULL) == PH_OK &&
           !is_prefab_path(origin.file) &&
           file_get_value(document_find(b->doc, origin.file), path, &b->arena);
}

static ph_status create_target(batch *b, const ph_edit *edit) {
    bool is_listed;
    const char *section = find_section_key(edit->target, &is_listed);
    if (!section)
        return ph_error_set(b->err, PH_MISSING,
                            "name the key to set; only a named target can be made");
    if (edit->value.kind != PH_VALUE_TABLE)
        return ph_error_set(b->err, PH_WRONG_TYPE, "expected a table, or no value to delete it");
    open_file *file = choose_file_for_section(b, section);
    if (!file)
        return ph_error_set(b->err, PH_MISSING,
                            "there is no file to hold it; %s are in project.toml", section);
    if (text_equal(section, "layers")) return batch_create_layer(b, file, edit);

    const char *name = strchr(edit->target, ':') + 1;
    ph_member *members = PH_ARENA_NEW(&b->arena, ph_member, edit->value.count + 1);
    ph_value table = ph_value_table(members, 0);
    if (is_listed) members[table.count++] = (ph_member){"name", .value = ph_value_text(name)};
    for (uint32_t i = 0; i < edit->value.count; i++) {
        if (!is_listed || !text_equal(edit->value.members[i].key, "name"))
            members[table.count++] = edit->value.members[i];
    }
    table = ph_value_copy(&b->arena, &table);
    if (parse_object_target(edit->target))
        table = ph_game_migrate_value(b->options.types, "", &table, &b->arena);
    table = round_to_floats(&table, &b->arena);
    sort_by_position(&table);
    toml_path path = path_key((toml_path){0}, section);
    const structure_mark mark = batch_mark_structure(b);
    if (is_listed) {
        append_table(b->doc, file, &path, &table, &b->arena);
    } else {
        path = path_key(path, name);
        if (file_get_value(file, &path, &b->arena) || is_already_defined(b, edit->target, &path))
            return ph_error_set(b->err, PH_CONFLICT, "\"%.200s\" already exists", name);
        write_value(b->doc, file, &path, &table, true, &b->arena);
    }
    names_record_creation(b->doc, edit->target);
    b->is_behind = b->has_new_names = true;
    b->has_components |= ph_value_member(&table, "components") || ph_value_member(&table, "set");
    if (parse_object_target(edit->target)) batch_apply_creation(b, mark);
    return PH_OK;
}

bool batch_skip_edit(const batch *b, const ph_edit *edit) {
    if (!b->options.skipped) return false;
    ph_error err = {0};
    set_key_error(&err, b->err->code, edit->key, "%.150s was not kept: %s", edit->target,
                  b->err->message);
    b->options.is_skipped[edit - b->edits] = true;

    ph_problems_add(b->options.skipped, PH_WARNING, &err);
    return true;
}

// Components

// `object` is a name, or NULL for all.
static void find_problems(const batch *b, const ph_scene *scene, const char *object,
                          ph_problems *problems) {
    if (object) {
        ph_game_check_object(b->options.types, scene, object, problems);
    } else {
        ph_game_check_scene(b->options.types, scene, problems);
    }
}

// Ignores the text after a semicolon: it is a suggestion that depends on the rest of the scene.
static bool is_same_problem(const ph_error *a, const ph_error *b) {
    return strncmp(a->message, b->message, strcspn(a->message, ";") + 1) == 0;
}

ph_status batch_check_components(const batch *b, const ph_scene *old, const ph_scene *updated,
                                 const char *object) {
    if (!b->options.types) return PH_OK;
    ph_problems now = {0}, before = {0};
    find_problems(b, updated, object, &now);
    if (now.count > 0) find_problems(b, old, object, &before);
    ph_status status = PH_OK;
    for (uint32_t i = 0, matched = 0; status == PH_OK && i < now.count; i++) {
        const ph_error *problem = &now.items[i].error;
        uint32_t k = matched;
        while (k < before.count && !is_same_problem(&before.items[k].error, problem)) k++;
        matched = k + 1;
        if (k < before.count) continue;
        *b->err = *problem;
        status = problem->code;
    }
    ph_problems_free(&now);
    ph_problems_free(&before);
    return status;
}

// The batch

enum { MIN_TRANSFORM_RUN = 16 };

// Returns the length of the leading run of deletions or of creations, or 1 if the first edit sets a
// key.
static uint32_t count_similar_edits(const ph_edit *edits, uint32_t count) {
    uint32_t similar = 1;
    while (similar < count && !edits[0].key[0] && !edits[similar].key[0] &&
           is_deletion(&edits[similar]) == is_deletion(&edits[0]))
        similar++;
    return similar;
}

static ph_status apply_edits(batch *b, deferred_changes *deferred, const ph_edit *edits,
                             uint32_t count) {
    for (uint32_t i = 0, run, transforms_end = 0; i < count; i += run) {
        ph_arena_reset(&b->arena);
        if (i >= transforms_end) {
            run = count_transform_edits(&edits[i], count - i);
            transforms_end = i + run;
            if (run >= MIN_TRANSFORM_RUN && batch_apply_transforms(b, &edits[i], run)) continue;
        }
        run = count_cell_edits(&edits[i], count - i);
        deferred->has_others |= run > 0 || is_deletion(&edits[i]);
        if (run > 0) {
            if (batch_paint_cells(b, &edits[i], run) != PH_OK) return b->err->code;
            continue;
        }
        run = is_deletion(&edits[i]) ? count_similar_edits(&edits[i], count - i) : 1;
        if (is_deletion(&edits[i])) {
            if (batch_delete_targets(b, &edits[i], run, i + run == count) != PH_OK)
                return b->err->code;
            continue;
        }
        // A stale scene must not make an edit fail, or be skipped.
        const bool needs_scene = edits[i].key[0] && (b->has_new_names || b->options.skipped) &&
                                 deferred_changes_affect(deferred, &edits[i]);
        if (needs_scene && batch_update_scene(b) != PH_OK) return b->err->code;
        if (!b->is_behind) deferred_changes_clear(deferred);
        deferred_changes_add(deferred, &edits[i]);
        const step_position position = step_get_position(b->doc);
        if ((edits[i].key[0] ? batch_set_key : create_target)(b, &edits[i]) == PH_OK) continue;
        if (!b->err->key[0]) ph_error_locate(b->err, NULL, b->err->place, edits[i].key);
        if (!batch_skip_edit(b, &edits[i])) return b->err->code;
        step_rewind(b->doc, position);
    }
    const ph_status status = batch_update_scene(b);
    if (status != PH_OK && count == 1 && edits[0].key[0] && strstr(b->err->key, edits[0].key)) {
        TEXT_COPY(b->err->key, edits[0].key);
    }
    return status;
}

// Whether only the components in the edit's own table can gain a problem.
static bool affects_own_components(const ph_edit *edit) {
    return parse_object_target(edit->target) && !get_prefab_member(edit->target) &&
           (is_creation(edit) ? !ph_value_member(&edit->value, "prefab")
                              : text_relative_to(edit->key, "components", '.') != NULL);
}

static ph_status check_edited_components(const batch *b, const ph_scene *before,
                                         const ph_edit *edits, uint32_t count) {
    enum { MAX_SEPARATE_CHECKS = 256 };
    bool checks_each = count <= MAX_SEPARATE_CHECKS;
    for (uint32_t i = 0; checks_each && i < count; i++)
        checks_each = affects_own_components(&edits[i]);
    if (!checks_each) return batch_check_components(b, before, b->doc->scene, NULL);
    ph_status status = PH_OK;
    for (uint32_t i = 0; status == PH_OK && i < count; i++)
        status =
            batch_check_components(b, before, b->doc->scene, parse_object_target(edits[i].target));
    return status;
}

// Applies and checks `edits`, or leaves the text and the scene as they were.
static ph_status apply_checked(batch *b, const ph_edit *edits, uint32_t count) {
    const step_position position = step_get_position(b->doc);
    ph_scene *before = ph_scene_retain(b->doc->scene);
    b->is_behind = b->has_new_names = b->has_components = false;
    if (b->options.is_from_play) {
        batch_declare_meshes(b, edits, count);
        batch_declare_images(b, edits, count);
    }
    deferred_changes deferred = {.has_others = b->is_behind};
    ph_status status = apply_edits(b, &deferred, edits, count);
    ph_arena_free(&deferred.arena);
    if (status == PH_OK && b->has_components)
        status = check_edited_components(b, before, edits, count);
    if (status != PH_OK) {
        step_rewind(b->doc, position);
        document_set_scene(b->doc, ph_scene_retain(before));
    }
    ph_scene_release(before);
    return status;
}

// A failed reload does not identify the invalid edit, so this reloads after each. It first tries
// runs of creations or deletions together, since they may refer to one another.
static void apply_each(batch *b) {
    for (uint32_t i = 0, run; i < b->count; i += run) {
        const ph_edit *first = &b->edits[i];
        run =
            PH_MAX(count_similar_edits(first, b->count - i), count_cell_edits(first, b->count - i));
        if (run > 1 && apply_checked(b, first, run) == PH_OK) continue;
        for (const ph_edit *edit = first; edit != first + run; edit++) {
            if (!b->options.is_skipped[edit - b->edits] && apply_checked(b, edit, 1) != PH_OK)
                batch_skip_edit(b, edit);
        }
    }
}

ph_status batch_apply_edits(batch *b) {
    ph_status status = apply_checked(b, b->edits, b->count);
    if (status == PH_OK || !b->options.skipped) return status;
    ph_problems_free(b->options.skipped);
    memset(b->options.is_skipped, 0, b->count * sizeof(bool));
    apply_each(b);
    return PH_OK;
}

ph_status document_edit(document *doc, const ph_edit *edits, uint32_t count, edit_options options,
                        ph_error *err) {
    batch b = {doc, edits, count, options, .err = err};
    ph_status status = step_begin_in_level(doc, options.level, err);
    if (status != PH_OK) return status;
    status = batch_apply_edits(&b);
    ph_arena_free(&b.arena);
    if (step_leave_level(doc, err) != PH_OK) status = err->code;
    const bool changes = status == PH_OK && !options.is_dry_run && doc->open_step.splices.count > 0;
    if (changes) {
        step_commit(doc, options.merge);
    } else {
        step_cancel(doc);
    }
    // A drag whose first event changed nothing must not merge into the previous step.
    if (changes || !options.merge) doc->may_merge = changes;
    return status;
}
