// Creates objects and entries during play, and deletes entries.
#include "core/scene/instantiation_plan.h"

#include "base/problem_list.h"
#include "base/strings.h"
#include "base/target_syntax.h"
#include "base/value_literals.h"
#include "core/scene/scene_assets.h"
#include "core/scene/target_lookup.h"
#include "core/scene/tunable_values.h"

#include <playhead/object.h>

static bool has_slot(const planned_table *in) {
    return instance_is_object(in) && in->row != NO_SLOT;
}

static void release_objects(const plan *p, tables *t, uint32_t root) {
    const planned_table *instances = p->instances.items;
    for (uint32_t i = 0; i < p->instances.count; i++) {
        if (has_slot(&instances[i])) tables_set_parent(t, instances[i].row, NO_SLOT);
    }
    for (uint32_t i = p->instances.count; i-- > 1;) {
        if (has_slot(&instances[i])) tables_release(t, instances[i].row);
    }
    tables_release(t, root);
}

static void spawn_object(plan *p, tables *t, uint32_t slot, const ph_value *table) {
    const reflect_reader *r = &p->reader;
    if (!expect_table(r, "object", table)) return;
    const ph_value *name = read_required_text(r, "object", table, "name");
    const ph_value *id = read_optional_text(r, "object", table, "id");
    const ph_value *prefab = read_optional_text(r, "object", table, "prefab");
    ph_error err;
    if (prefab && scene_check_prefab(p->scene, prefab->text, &err) != PH_OK) {
        report_problem(r, &err, err.place, err.key[0] ? NULL : "object.prefab");
    }
    if (!name || r->problems->count > 0) return;
    source_table *root = PH_ARENA_NEW(p->arena, source_table, 1);
    *root = (source_table){SECTION_OBJECT, .name = name->text, .id = id ? id->text : NULL,
                           .table = *table};
    plan_expand(p, root, 1);
    if (r->problems->count == 0) plan_build(p, t, slot);
}

ph_status scene_spawn(const ph_scene *scene, tables *t, uint32_t slot, const ph_value *table,
                      ph_arena *arena, scene_spawn_result *spawned, ph_error *err) {
    ph_problems problems = {0};
    plan p = {scene, NULL, arena, .reader = {tables_make_heap(t), &problems, NULL}};
    spawn_object(&p, t, slot, table);
    if (problems.count == 0) {
        tables_refresh_concealed(t, slot);
        *spawned = (scene_spawn_result){p.components.items, p.components.count};
        return PH_OK;
    }
    release_objects(&p, t, slot);
    return problems_finish(&problems, err);
}

static ph_status reject_target(const char *target, ph_error *err) {
    return ph_error_set(err, PH_WRONG_STATE,
                        "%.200s can't be created or deleted during play; name a key to set",
                        target);
}

// Also accepts `value`, which a tunable's table has in place of `default` when read from a world.
static void spawn_tunable(plan *p, tables *t, const char *name, ph_value table) {
    const ph_value *value = ph_value_member(&table, "value");
    if (value) {
        table = table_with(p->arena, table_without(p->arena, table, "value"),
                           (ph_member)MEMBER("default", *value));
    }
    ph_error err;
    const uint32_t row =
        tables_add_entry(t, ENTRY_TUNABLE, name, find_member_text(&table, "id"), true, &err);
    if (row == NO_ROW) {
        report_in_table(&p->reader, &err, "", &table);
        return;
    }
    tunable_read(&p->reader, "", &table,
                 TABLES_WRITE(t, get_entry_column(ENTRY_TUNABLE), ph_tunable, row));
}

ph_status scene_spawn_entry(const ph_scene *scene, tables *t, const char *target,
                            const ph_value *table, ph_arena *arena, ph_error *err) {
    if (table->kind != PH_VALUE_TABLE)
        return ph_error_set(err, PH_WRONG_TYPE, "expected a table, or no value to delete it");
    ph_problems problems = {0};
    plan p = {scene, NULL, arena, .reader = {tables_make_heap(t), &problems, NULL}};
    source_table entry = {SECTION_LIGHT, .name = get_name_part(target),
                          .id = find_member_text(table, "id"), .table = *table};
    while (entry.section <= SECTION_RIG &&
           !text_relative_to(target, sections[entry.section].target, ':'))
        entry.section++;
    if (entry.section <= SECTION_RIG) {
        plan_expand(&p, &entry, 1);
        plan_build(&p, t, NO_SLOT);
    } else if (text_starts_with(target, "tunable:")) {
        spawn_tunable(&p, t, entry.name, *table);
    } else {
        return reject_target(target, err);
    }
    return problems_finish(&problems, err);
}

// A look with per-node materials has a variant of its mesh, whose parts have those materials.
static bool look_uses_entry(const scene_assets *assets, const ph_look *look, entry_kind kind,
                            uint32_t id) {
    if (kind == ENTRY_MATERIAL && look->material.id) return look->material.id == id;
    if (look->mesh.id - 1 >= assets->meshes.count) // none, or made by game code
        return kind == ENTRY_MESH && look->mesh.id == id;
    if (kind == ENTRY_MESH)
        return look->mesh.id == id || assets->mesh_sources.items[look->mesh.id - 1].base.id == id;
    const ph_mesh *mesh = &assets->meshes.items[look->mesh.id - 1];
    for (uint32_t i = 0; i < mesh->part_count; i++) {
        if (mesh->parts[i].material.id == id) return true;
    }
    return false;
}

static ph_status check_unused(const ph_scene *scene, const tables *t, entry_kind kind, uint32_t row,
                              ph_error *err) {
    const char *name = tables_get_entry_name(t, kind, row);
    for (uint32_t slot = 0; kind <= ENTRY_MATERIAL && slot < tables_slot_count(t); slot++) {
        const ph_look *look = TABLES_READ(t, COLUMN_LOOK, ph_look, slot);
        if (!tables_is_alive(t, slot) || !look_uses_entry(scene->assets, look, kind, row + 1))
            continue;
        return ph_error_set(err, PH_CONFLICT, "\"%.200s\" still uses the %s \"%.200s\"",
                            tables_get_name(t, slot), get_entry_noun(kind), name);
    }
    return PH_OK;
}

ph_status scene_delete_entry(const ph_scene *scene, tables *t, const char *target, ph_error *err) {
    resolved_target found;
    ph_status status = resolve_defined_target(t, target, &found, err);
    if (status != PH_OK) return status;
    if (found.section->form == FORM_SINGLE || found.id == SECTION_TERRAIN ||
        found.id == SECTION_LAYER)
        return reject_target(target, err);
    status = check_unused(scene, t, found.section->entry, found.row, err);
    if (status == PH_OK) tables_remove_entry(t, found.section->entry, found.row);
    return status;
}
