// What renaming or deleting a target means for the references in a project's files.
#include "core/scene/project_references.h"

#include "base/strings.h"
#include "core/asset/builtin_meshes.h"
#include "core/scene/scene_assets.h"

#define UNTYPED_ADVICE "build or play the game first, so that its component types are known"

static void append_path(char *text, size_t size, const ph_value_path *path) {
    if (!path) return;
    append_path(text, size, path->parent);
    if (path->key) text_append(text, size, "%s%s", text[0] ? "." : "", path->key);
}

static void locate_error(ph_error *err, const file_reference *found) {
    char key[sizeof err->key] = "";
    append_path(key, sizeof key, found->path);
    ph_error_locate(err, found->file->path, found->value->place, key);
}

// Without game code or plugins nothing reads a component, so its strings refer to nothing.
static bool is_unread(const project_index *index, const file_reference *found) {
    const ph_project *project = ph_scene_project(index->desc->scene);
    return found->is_untyped && !project->game_target && project->plugin_count == 0;
}

// A model's material takes the entry of its own name, or of its name up to the first dot. No file
// spells that reference.
static bool is_model_material(const ph_scene *scene, const char *name,
                              const text_map *ignored_meshes) {
    const scene_assets *assets = scene->assets;
    for (uint32_t row = 0; row < assets->mesh_sources.count; row++) {
        const mesh_source *mesh = &assets->mesh_sources.items[row];
        if (mesh->asset == NO_ASSET || mesh->variant[0] ||
            map_find(ignored_meshes,
                     tables_get_entry_name(scene_get_tables(scene), ENTRY_MESH, row)) != NOT_FOUND)
            continue;
        const asset *model = assets->retained.items[mesh->asset];
        for (uint32_t i = 0; i < model->material_count; i++) {
            if (text_relative_to(model->materials[i].name, name, '.')) return true;
        }
    }
    return false;
}

// Renaming

typedef struct rename_plan {
    project_index index;
    relabeling relabeled;
    ph_arena *arena; // of the result
    PLAN_LIST(ph_reference_change) changes;
    text_map visited; // the address of a reference's value to its index in `new_names`
    PLAN_LIST(const char *) new_names;
    ph_error error;

    // In place of `relabeled`:
    const char *prefix;
    text_map prefixed; // the addresses of the definitions that get it
} rename_plan;

static const ph_value_path *copy_path(const ph_value_path *path, ph_arena *arena) {
    if (!path) return NULL;
    ph_value_path *copy = PH_ARENA_NEW(arena, ph_value_path, 1);
    *copy =
        (ph_value_path){copy_path(path->parent, arena),
                        path->key ? ph_arena_format(arena, "%s", path->key) : NULL, path->index};
    return copy;
}

static const name_part *find_part(const resolved_name *name, const definition *defined) {
    for (uint32_t i = 0; i < name->part_count; i++) {
        if (name->parts[i].definition == defined && name->parts[i].length > 0)
            return &name->parts[i];
    }
    return NULL;
}

static bool names_same_definitions(const resolved_name *a, const resolved_name *b) {
    bool is_same = a->part_count == b->part_count;
    for (uint32_t i = 0; is_same && i < a->part_count; i++)
        is_same = a->parts[i].definition == b->parts[i].definition;
    return is_same;
}

static const char *splice_text(const char *text, size_t offset, size_t length, const char *inserted,
                               ph_arena *arena) {
    return ph_arena_format(arena, "%.*s%s%s", (int)offset, text, inserted, text + offset + length);
}

// False if the replaced bytes of the name are spread over several keys.
static bool add_change(rename_plan *renaming, const file_reference *found, const name_part *part,
                       const char *label) {
    const ph_value_path *path = found->path;
    const char *text = found->name;
    size_t offset = (size_t)(part->text - found->name);
    for (uint32_t keys_left = found->key_count; keys_left > 0; keys_left--) {
        path = found->path;
        for (uint32_t i = 1; i < keys_left; i++) path = path->parent;
        text = path->key;
        if (offset <= strlen(text)) break;
        offset -= strlen(text) + 1;
    }
    if (offset + part->length > strlen(text)) return false;
    const ph_reference_change change = {
        ph_arena_format(renaming->arena, "%s", found->file->path), copy_path(path, renaming->arena),
        found->key_count > 0, splice_text(text, offset, part->length, label, renaming->arena)};
    PLAN_PUSH(renaming->arena, renaming->changes, change);
    return true;
}

// Returns the name that an earlier visit of this reference needed, or records `new_name`.
static const char *exchange_new_name(rename_plan *renaming, const file_reference *found,
                                     const char *new_name) {
    ph_arena *arena = &renaming->index.arena;
    const char *key = ph_arena_format(arena, "%p %u", (const void *)found->value, found->key_count);
    if (!map_add(&renaming->visited, arena, key, renaming->new_names.count))
        return renaming->new_names.items[map_find(&renaming->visited, key)];
    PLAN_PUSH(arena, renaming->new_names, new_name);
    return NULL;
}

static bool contains_label(const char *text, const char *name, const char *id) {
    return strstr(text, name) || (id && strstr(text, id));
}

// Replaces `part` of the reference, which may be NULL, with `label`. With `to`, the new name must
// resolve to the same definitions.
static void plan_replacement(rename_plan *renaming, const file_reference *found,
                             const name_part *part, const char *label, const relabeling *to) {
    const char *new_name = !part ? found->name
                                 : splice_text(found->name, (size_t)(part->text - found->name),
                                               part->length, label, &renaming->index.arena);
    const bool changes = !text_equal(new_name, found->name);
    const char *earlier = exchange_new_name(renaming, found, new_name);
    resolved_name after;
    if (changes && found->is_untyped) {
        ph_error_set(&renaming->error, PH_CONFLICT,
                     "\"%.100s\" may be a reference; " UNTYPED_ADVICE, found->name);
    } else if (earlier && !text_equal(earlier, new_name)) {
        ph_error_set(
            &renaming->error, PH_CONFLICT,
            "\"%.100s\" also names another %s, where another file uses this one; change it first",
            found->name, get_section_kind(found->section));
    } else if (to && (!file_reference_resolve(found, new_name, to, &after) ||
                      !names_same_definitions(&found->resolved, &after))) {
        ph_error_set(&renaming->error, PH_CONFLICT,
                     "\"%.100s\" would name another %s here; choose another name", new_name,
                     get_section_kind(found->section));
    } else if (changes && !earlier && !add_change(renaming, found, part, label)) {
        ph_error_set(&renaming->error, PH_CONFLICT,
                     "the name \"%.100s\" is split over several keys; quote it as one key first",
                     found->name);
    }
    if (renaming->error.code != PH_OK) locate_error(&renaming->error, found);
}

static void plan_reference(void *context, const file_reference *found) {
    rename_plan *renaming = context;
    const relabeling *to = &renaming->relabeled;
    if (renaming->error.code != PH_OK || is_unread(&renaming->index, found) ||
        (!contains_label(found->name, to->definition->name, to->definition->id) &&
         !contains_label(found->name, to->name, to->id)))
        return;
    const name_part *part = find_part(&found->resolved, to->definition);
    plan_replacement(renaming, found, part, part && part->is_id && to->id ? to->id : to->name, to);
}

static ph_status finish_plan(rename_plan *renaming, const ph_reference_change **changes,
                             uint32_t *change_count, ph_error *err) {
    project_index_free(&renaming->index);
    *changes = renaming->changes.items;
    *change_count = renaming->changes.count;
    if (renaming->error.code != PH_OK && err) *err = renaming->error;
    return renaming->error.code;
}

static bool scope_has_other(const name_scope *scope, const text_map *labels, const char *label,
                            const definition *defined) {
    const uint32_t index = label ? map_find(labels, label) : NOT_FOUND;
    return index != NOT_FOUND && scope->definitions.items[index] != defined;
}

static ph_status check_new_label(const project_index *index, const relabeling *to, ph_error *err) {
    const definition *d = to->definition;
    const char *kind = get_section_kind(d->section);
    for (uint32_t i = 0; i < index->scopes.count; i++) {
        const name_scope *scope = index->scopes.items[i];
        const uint32_t own = map_find(&scope->names[d->section], d->name);
        if (own == NOT_FOUND || scope->definitions.items[own] != d) continue;
        const bool has_name = scope_has_other(scope, &scope->names[d->section], to->name, d);
        if (!has_name && !scope_has_other(scope, &scope->ids[d->section], to->id, d)) continue;
        return ph_error_set(err, PH_CONFLICT, "another %s already has the %s \"%.100s\", in %.100s",
                            kind, has_name ? "name" : "id", has_name ? to->name : to->id,
                            scope->path);
    }
    if (text_equal(d->name, to->name)) return PH_OK;
    for (builtin_mesh mesh = 0; d->section == SECTION_MESH && mesh < BUILTIN_MESH_COUNT; mesh++) {
        if (text_equal(to->name, get_builtin_mesh_name(mesh)))
            return ph_error_set(err, PH_CONFLICT, "a built-in mesh has the name \"%s\"", to->name);
    }
    const char *const names[] = {d->name, to->name};
    for (size_t i = 0; d->section == SECTION_MATERIAL && i < PH_COUNT(names); i++) {
        if (!is_model_material(index->desc->scene, names[i], &(text_map){0})) continue;
        return ph_error_set(
            err, PH_CONFLICT,
            "a model selects its material by the name \"%.100s\"; rename it in the model too",
            names[i]);
    }
    return PH_OK;
}

ph_status ph_project_plan_rename(const ph_project_desc *desc, const ph_edit *edit, ph_arena *arena,
                                 const ph_reference_change **changes, uint32_t *change_count,
                                 ph_error *err) {
    rename_plan renaming = {.arena = arena};
    project_index_build(&renaming.index, desc, &renaming.error);
    const char *cell, *label = edit->value.kind == PH_VALUE_TEXT ? edit->value.text : NULL;
    const definition *d = project_index_find_target(&renaming.index, edit->target, &cell);
    const bool is_id = text_equal(edit->key, "id");
    if (!d || cell[0]) {
        ph_error_set(&renaming.error, PH_MISSING, "no table of a file defines %.200s",
                     edit->target);
    } else if (label ? !label[0] : !is_id || edit->value.kind != PH_VALUE_NONE) {
        ph_error_set(&renaming.error,
                     label || edit->value.kind == PH_VALUE_NONE ? PH_MISSING : PH_WRONG_TYPE,
                     "expected the %s as text that is not empty", is_id ? "id" : "name");
    } else {
        renaming.relabeled = (relabeling){d, is_id ? d->name : label, is_id ? label : d->id};
        // A tile map's name starts those of its tiles' objects, lights and so on.
        const uint32_t section_mask = d->section == SECTION_TILES ? UINT32_MAX : 1u << d->section;
        if (check_new_label(&renaming.index, &renaming.relabeled, &renaming.error) == PH_OK)
            project_visit_references(&renaming.index, section_mask, plan_reference, &renaming);
    }
    return finish_plan(&renaming, changes, change_count, err);
}

// Moving into a prefab instance

static bool is_prefixed(const rename_plan *renaming, const definition *d) {
    char address[32];
    text_format(address, sizeof address, "%p", (const void *)d);
    return map_has(&renaming->prefixed, address);
}

static void plan_prefixed_reference(void *context, const file_reference *found) {
    rename_plan *renaming = context;
    if (renaming->error.code != PH_OK || is_unread(&renaming->index, found) ||
        is_prefixed(renaming, found->owner))
        return;
    const name_part *part = NULL;
    for (uint32_t i = 0; !part && i < found->resolved.part_count; i++) {
        const name_part *candidate = &found->resolved.parts[i];
        if (candidate->length > 0 && is_prefixed(renaming, candidate->definition)) part = candidate;
    }
    const char *label = part ? ph_arena_format(&renaming->index.arena, "%s%.*s", renaming->prefix,
                                               (int)part->length, part->text)
                             : NULL;
    plan_replacement(renaming, found, part, label, NULL);
}

ph_status ph_project_plan_prefix(const ph_project_desc *desc, const char *const *targets,
                                 uint32_t target_count, const char *prefix, ph_arena *arena,
                                 const ph_reference_change **changes, uint32_t *change_count,
                                 ph_error *err) {
    rename_plan renaming = {.arena = arena, .prefix = prefix};
    project_index *index = &renaming.index;
    project_index_build(index, desc, &renaming.error);
    for (uint32_t i = 0; i < target_count; i++) {
        const char *cell;
        const definition *d = project_index_find_target(index, targets[i], &cell);
        if (d)
            map_add(&renaming.prefixed, &index->arena,
                    ph_arena_format(&index->arena, "%p", (const void *)d), i);
    }
    project_visit_references(index, 1u << SECTION_OBJECT, plan_prefixed_reference, &renaming);
    return finish_plan(&renaming, changes, change_count, err);
}

// Deleting

typedef struct usage_check {
    project_index index;
    const char *ignored_file;
    text_map deleted_names; // a quick filter for `deleted`
    text_map deleted;       // the keys of format_definition_key
    ph_error error;
} usage_check;

static const char *format_definition_key(usage_check *check, const definition *d, const char *cell,
                                         size_t cell_length) {
    return ph_arena_format(&check->index.arena, "%p%.*s", (const void *)d, (int)cell_length, cell);
}

static bool is_deleted(usage_check *check, const name_part *part) {
    if (map_find(&check->deleted_names, part->definition->name) == NOT_FOUND) return false;
    const char *key = format_definition_key(check, part->definition, part->text + part->length,
                                            part->cell_length);
    return map_find(&check->deleted, key) != NOT_FOUND;
}

// References inside a deleted table, or in a deleted tile's overrides, are deleted with it.
static bool is_deleted_with_owner(usage_check *check, const file_reference *found) {
    return (found->owner && is_deleted(check, &(name_part){found->owner, .text = ""})) ||
           (found->overridden && found->overridden->length == 0 &&
            is_deleted(check, found->overridden));
}

static void check_reference(void *context, const file_reference *found) {
    usage_check *check = context;
    if (check->error.code != PH_OK || found->is_optional || is_unread(&check->index, found)) return;
    bool names_deleted = false;
    for (uint32_t i = 0; i < found->resolved.part_count; i++)
        names_deleted |= is_deleted(check, &found->resolved.parts[i]);
    if (!names_deleted || is_deleted_with_owner(check, found) ||
        (check->ignored_file && text_equal(found->file->path, check->ignored_file)))
        return;
    ph_error_set(&check->error, PH_CONFLICT, "\"%.100s\" %s \"%.100s\", which would be deleted; %s",
                 found->owner ? found->owner->name : found->file->path,
                 found->is_untyped ? "may still use" : "still uses", found->name,
                 found->is_untyped ? UNTYPED_ADVICE : "change it first");
    locate_error(&check->error, found);
}

ph_status ph_project_check_unused(const ph_project_desc *desc, const char *const *targets,
                                  uint32_t target_count, const char *ignored_file, ph_error *err) {
    usage_check check = {.ignored_file = ignored_file};
    project_index_build(&check.index, desc, &check.error);
    uint32_t section_mask = 0;
    for (uint32_t i = 0; i < target_count; i++) {
        const char *cell;
        const definition *d = project_index_find_target(&check.index, targets[i], &cell);
        if (!d) continue;
        section_mask |= 1u << find_section_of_target(targets[i]);
        map_add(&check.deleted_names, &check.index.arena, d->name, 0);
        map_add(&check.deleted, &check.index.arena,
                format_definition_key(&check, d, cell, strlen(cell)), 0);
    }
    for (uint32_t i = 0; i < target_count; i++) {
        const char *material = text_strip_prefix(targets[i], "material:");
        if (material && is_model_material(desc->scene, material, &check.deleted_names))
            ph_error_set(&check.error, PH_CONFLICT,
                         "a model still uses the material \"%.100s\", by its name", material);
    }
    project_visit_references(&check.index, section_mask, check_reference, &check);
    project_index_free(&check.index);
    if (check.error.code != PH_OK && err) *err = check.error;
    return check.error.code;
}
