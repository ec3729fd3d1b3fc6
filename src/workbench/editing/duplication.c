#include "workbench/editing/duplication.h"

#include "base/strings.h"
#include "base/target_syntax.h"
#include "workbench/workbench_state.h"

#include <playhead/patch.h>
#include <playhead/references.h>

typedef struct duplication {
    ph_workbench *workbench;
    ph_arena *arena;
    bool is_editing;
    ph_value copies;
    text_map indices; // of each source in `copies`
    ARRAY(ph_edit) edits;
    const char *untyped_name; // a string that only the built game's types could classify, or NULL

    // While mapping the references of something inside a copied prefab instance:
    const char *scope;    // what their names are looked up under, such as "hut/"; otherwise ""
    const char *instance; // the prefix of names that the copied prefab instance resolves itself
} duplication;

// NULL unless the command duplicates `source`.
static const char *find_copy(const duplication *d, const char *source) {
    const uint32_t index = map_find(&d->indices, source);
    return index == NOT_FOUND ? NULL : get_text(&d->copies.items[index], "target");
}

static const ph_scene *get_scene(const duplication *d) {
    return document_get_scene(d->workbench->editing.document);
}

// A file may use an id or a prefab-local name; a running world uses only full names.
static const char *find_new_name(const duplication *d, const char *kind, const char *name) {
    const bool is_object = text_equal(kind, "object");
    const char *full_name =
        qualify_object_name(get_scene(d), is_object ? d->scope : "", name, d->arena);
    const size_t scope_length = strlen(full_name) - strlen(name);
    const char *target = ph_arena_format(d->arena, "%s:%s", kind, full_name);
    if (d->is_editing)
        target = ph_target_by_name(target, ph_workbench_world(d->workbench), d->arena);
    if (d->instance && is_object &&
        (d->scope[0] ? scope_length >= strlen(d->instance) : text_starts_with(name, d->instance)))
        return NULL;
    const char *copy = find_copy(d, target);
    if (copy) return get_name_part(copy);
    // The copy of a nested prefab instance is outside the scope in which this name was found.
    return scope_length > 0 ? get_name_part(target) : NULL;
}

static const char *map_reference(void *context, ph_reference found) {
    duplication *d = context;
    const char *new_name = find_new_name(d, found.kind, found.name);
    if (!found.is_untyped) return new_name;
    if (new_name) d->untyped_name = found.name;
    return NULL;
}

bool check_untyped_reference(const ph_workbench *workbench, command_job *job, const char *name) {
    const ph_project *project = ph_scene_project(document_get_scene(workbench->editing.document));
    if (!name || (!project->game_target && project->plugin_count == 0)) return true;
    job_reject(job, PH_CONFLICT,
               "\"%.100s\" may be a reference; build or play the game first, so that its "
               "component types are known",
               name);
    return false;
}

static ph_value remap_references(duplication *d, const char *target, const char *key,
                                 const ph_value *value) {
    // While editing, add_all_overrides maps a prefab instance's overrides instead.
    const ph_remap_desc desc = {d->workbench->game_types, map_reference, .context = d,
                                .scene = d->is_editing ? NULL : get_scene(d)};
    return ph_references_remap(&desc, target, key, value, d->arena);
}

// Inside prefab instances

// Adds an edit of `copy` for each value under `key` whose references must differ from the source's.
static void add_overrides(duplication *d, const char *copy, const char *key,
                          const ph_value *value) {
    if (value->kind == PH_VALUE_TABLE) {
        for (const ph_member *member = value->members; member != value->members + value->count;
             member++) {
            add_overrides(d, copy,
                          ph_arena_format(d->arena, "%s%s%s", key, key[0] ? "." : "", member->key),
                          &member->value);
        }
        return;
    }
    ph_value mapped = remap_references(d, copy, key, value);
    if (ph_value_equal(value, &mapped)) return;
    // An override replaces a whole list, so its full names inside the prefab instance must change
    // too.
    const char *instance = d->instance;
    if (!d->scope[0]) d->instance = NULL;
    mapped = remap_references(d, copy, key, value);
    d->instance = instance;
    ARRAY_PUSH(d->edits, (ph_edit){copy, key, mapped});
}

// A scene gives full names for the keys of these tables, so they need no scope.
static void override_placed_entries(duplication *d, const char *source, const char *copy) {
    static const char *const kinds[] = {"mover", "sound", "rig"};
    for (size_t i = 0; i < PH_COUNT(kinds); i++) {
        ph_value names = {0}, table;
        ph_world_names(ph_workbench_world(d->workbench), kinds[i], d->arena, &names);
        for (const ph_value *name = names.items; name != names.items + names.count; name++) {
            const char *inner = text_relative_to(name->text, get_name_part(source), '/');
            if (!inner || !inner[0]) continue;
            const char *target = ph_arena_format(d->arena, "%s:%s", kinds[i], name->text);
            ph_origin origin;
            if (ph_scene_origin(get_scene(d), target, &origin, NULL) != PH_OK ||
                !origin.placement ||
                ph_scene_get(get_scene(d), target, "", d->arena, &table, NULL) != PH_OK)
                continue;
            add_overrides(
                d, ph_arena_format(d->arena, "%s:%s/%s", kinds[i], get_name_part(copy), inner), "",
                &table);
        }
    }
}

// `source` is an object inside a prefab instance, and `copy` is its counterpart in the
// copied prefab instance.
static void override_placed_object(duplication *d, const char *source, const char *copy) {
    ph_origin origin;
    ph_value components;
    if (ph_scene_origin(get_scene(d), source, &origin, NULL) != PH_OK || !origin.placement ||
        ph_scene_get(get_scene(d), source, "components.", d->arena, &components, NULL) != PH_OK)
        return;
    d->scope = ph_arena_format(d->arena, "%s/", origin.placement);
    add_overrides(d, copy, "components", &components);
    d->scope = "";
}

// The copies

// In edit mode a copy is made from the source text. A copy of a tile or of a nested prefab instance
// becomes an ordinary prefab instance.
ph_value get_copied_table(ph_workbench *workbench, const ph_value *copy, ph_arena *arena) {
    ph_value table = get_value(copy, "table");
    if (workbench->play) return table;
    document *doc = workbench->editing.document;
    const char *source = get_text(copy, "source");
    const ph_value *written = document_get_table(doc, source, arena);
    if (written) return ph_value_copy(arena, written);
    if (table.kind != PH_VALUE_TABLE || !get_bool(&table, "placement")) return table;
    const ph_value placed = document_get_instance(doc, parse_object_target(source), arena);
    for (uint32_t i = 0; i < placed.count; i++)
        table = table_with(arena, table_without(arena, table, "placement"), placed.members[i]);
    return table;
}

static void add_creation(duplication *d, const ph_value *copy, ph_value table) {
    const char *target = get_text(copy, "target");
    const ph_value parent = get_value(copy, "parent");
    table = table_without(d->arena, table_without(d->arena, table, "name"), "id");
    table = remap_references(d, target, "", &table);
    if (parent.kind == PH_VALUE_TEXT && parse_object_target(target))
        table = table_with(d->arena, table, (ph_member)MEMBER("parent", parent));
    ARRAY_PUSH(d->edits, (ph_edit){target, "", table});
}

// `is_placed[i]` is true if copy `i` is created by a copied prefab instance, which precedes it in
// `copies`.
static void add_all_overrides(duplication *d, const bool *is_placed) {
    ARRAY(const char *) instances = {0};
    for (uint32_t i = 0; i < d->copies.count; i++) {
        const char *source = get_text(&d->copies.items[i], "source"), *copy = find_copy(d, source);
        ph_origin origin;
        if (is_placed[i]) {
            while (instances.count > 1 &&
                   !text_starts_with(get_name_part(source), instances.items[instances.count - 1]))
                instances.count--;
            d->instance = instances.count > 0 ? instances.items[instances.count - 1] : NULL;
            override_placed_object(d, source, copy);
        } else if (ph_scene_origin(get_scene(d), source, &origin, NULL) == PH_OK && origin.prefab) {
            d->instance = ph_arena_format(d->arena, "%s/", get_name_part(source));
            ARRAY_PUSH(instances, d->instance);
            override_placed_entries(d, source, copy);
        }
    }
    ARRAY_FREE(instances);
}

void create_copies(ph_workbench *workbench, command_job *job, ph_value result) {
    ph_arena *arena = &job->arena;
    const ph_value result_copy = ph_value_copy(arena, &result),
                   copies = get_array(&result_copy, "");
    duplication d = {workbench, arena, !workbench->play, copies, .scope = ""};
    for (uint32_t i = 0; i < copies.count; i++)
        map_add(&d.indices, arena, get_text(&copies.items[i], "source"), i);
    bool *is_placed = PH_ARENA_NEW(arena, bool, copies.count);
    value_list created = {0};
    for (uint32_t i = 0; i < copies.count && !job->finished; i++) {
        const ph_value *copy = &copies.items[i];
        const ph_value table = get_copied_table(workbench, copy, arena);
        const bool is_root = get_value(copy, "parent").kind != PH_VALUE_TEXT;
        is_placed[i] = table.kind != PH_VALUE_TABLE && !is_root;
        if (is_root) ARRAY_PUSH(created, get_value(copy, "target"));
        if (table.kind != PH_VALUE_TABLE && is_root && d.is_editing) {
            job_reject(job, PH_CONFLICT,
                       "%.200s is part of a prefab instance; duplicate the instance",
                       get_text(copy, "source"));
        } else if (!is_placed[i]) {
            add_creation(&d, copy, table);
        }
    }
    if (d.is_editing && !job->finished) add_all_overrides(&d, is_placed);
    if (!job->finished) check_untyped_reference(workbench, job, d.untyped_name);
    edit_batch batch = {.count = d.edits.count, .created = list_finish(&created, arena)};
    batch.edits = d.edits.items;
    if (!job->finished) workbench_edit(workbench, job, batch);
    ARRAY_FREE(d.edits);
}
