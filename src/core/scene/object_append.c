#include "core/scene/object_append.h"

#include "base/file_kinds.h"
#include "base/strings.h"
#include "core/scene/edited_origins.h"
#include "core/scene/instantiation_plan.h"
#include "core/tables/instance_origins.h"

bool is_unused_label(const tables *t, const char *label) {
    return !label || (label[0] && strlen(label) <= MAX_TEXT_BYTES && !strpbrk(label, "/[") &&
                      tables_find_object(t, label, NULL) == NO_SLOT);
}

bool contains_image_path(const ph_value *value) {
    for (uint32_t i = 0; i < value->count; i++) {
        if (contains_image_path(value->kind == PH_VALUE_TABLE ? &value->members[i].value
                                                              : &value->items[i]))
            return true;
    }
    return value->kind == PH_VALUE_TEXT && has_file_kind(value->text, PROJECT_FILE_IMAGE);
}

bool is_self_contained(const ph_value *table) {
    for (const ph_member *m = table->members; m != table->members + table->count; m++) {
        const bool is_allowed =
            keys_contain(KEYS("body", "trigger", "character"), m->key)
                ? !ph_value_member(&m->value, "mask")
            : text_equal(m->key, "components")
                ? !contains_image_path(&m->value)
                : keys_contain(KEYS("name", "id", "parent", "tags", "at", "rotate", "scale", "mesh",
                                    "material", "hidden", "shadow", "two_sided", "authoring",
                                    "prefab", "set"),
                               m->key);
        if (!is_allowed) return false;
    }
    return true;
}

// Prefab instances

typedef enum prefab_use {
    PREFAB_UNPLACED,   // placing it moves its meshes and materials before those of other prefabs
    PREFAB_OVERRIDDEN, // no instance is known to have loaded its tables as they are written
    PREFAB_UNMODIFIED, // an instance has imported and interned all that its tables name
} prefab_use;

static prefab_use find_prefab_use(const ph_scene *scene, const source_unit *prefab,
                                  uint32_t end_slot) {
    const tables *t = &scene->tables;
    const uint64_t hash = hash_prefab_path(prefab->path);
    enum { MAX_EXAMINED_INSTANCES = 256 };
    uint32_t instance_count = 0;
    for (uint32_t slot = 0; slot < end_slot && instance_count < MAX_EXAMINED_INSTANCES; slot++) {
        const instance_origin *instance = tables_get_origin(t, slot);
        if (instance->prefab_hash != hash) continue;
        const source_origin origin = scene_get_origin(scene, SECTION_OBJECT, slot);
        if (instance->overrides == 0 && origin.instance == NO_SLOT && !origin.is_tile)
            return PREFAB_UNMODIFIED;
        instance_count++;
    }
    return instance_count > 0 ? PREFAB_OVERRIDDEN : PREFAB_UNPLACED;
}

bool has_entry_in_scope(const tables *t, const char *name) {
    for (entry_kind kind = ENTRY_LIGHT; kind < ENTRY_KIND_COUNT; kind++) {
        for (uint32_t row = 0; row < tables_entry_count(t, kind); row++) {
            if (text_relative_to(tables_get_entry_name(t, kind, row), name, '/')) return true;
        }
    }
    return false;
}

// Whether the planned instance, at `slot` of `scene`, numbers no entry or text. Its own entries,
// such as its lights, would precede those of the scene.
static bool adds_only_objects(const plan *p, const ph_scene *scene, uint32_t slot) {
    const planned_table *root = p->instances.items;
    const prefab_use use = find_prefab_use(scene, root->prefab, slot);
    bool adds_only = use != PREFAB_UNPLACED && !has_entry_in_scope(&scene->tables, root->name);
    for (const planned_table *in = root + 1; adds_only && in != root + p->instances.count; in++) {
        const bool is_repeated = use == PREFAB_UNMODIFIED && in->table == &in->source->table;
        adds_only = instance_is_object(in) && (is_repeated || is_self_contained(in->table));
    }
    return adds_only;
}

static bool can_append_members(const plan *p, const ph_scene *before) {
    const tables *t = &before->tables;
    bool can_append = adds_only_objects(p, before, tables_slot_count(t));
    for (uint32_t i = 1; can_append && i < p->instances.count; i++) {
        const planned_table *in = &p->instances.items[i];
        can_append = tables_find_object(t, in->name, NULL) == NO_SLOT &&
                     (!in->id || tables_find_object(t, in->id, NULL) == NO_SLOT);
    }
    return can_append;
}

bool is_repeated_instance(const ph_scene *scene, uint32_t slot, const ph_value *table) {
    const source_origin origin = scene_get_origin(scene, SECTION_OBJECT, slot);
    source_table object = {SECTION_OBJECT, origin.index, origin.text,
                           tables_get_name(&scene->tables, slot), .table = *table};
    ph_arena arena = {0};
    ph_problems problems = {0};
    // Expanding a tile map may intern text, so it gets a copy of the tables.
    tables scratch = {0};
    tables_assign(&scratch, &scene->tables);
    plan p = {scene, NULL, &arena, .reader = {tables_make_heap(&scratch), &problems, NULL}};
    plan_expand(&p, &object, 1);
    const bool is_repeated = p.instances.items->prefab && adds_only_objects(&p, scene, slot);
    tables_free(&scratch);
    ph_problems_free(&problems);
    ph_arena_free(&arena);
    return is_repeated;
}

// Returns false near a limit on expansion, which only a load applies exactly.
static bool count_expansion(ph_scene *scene, const source_unit *prefab, const char *name) {
    scene->instance_value_count += count_instance_values(prefab, name);
    return scene->instance_value_count + tables_slot_count(&scene->tables) <= MAX_OBJECTS;
}

// Building

bool has_changed_lists(const store *s, const store *before) {
    bool has_changed = s->columns.count != before->columns.count;
    for (uint32_t i = FIXED_COLUMN_COUNT; !has_changed && i < s->columns.count; i++)
        has_changed = s->columns.items[i] != before->columns.items[i];
    return has_changed;
}

static bool uses_placed_entries(const ph_scene *scene, uint32_t first_slot) {
    for (uint32_t slot = first_slot; slot < tables_slot_count(&scene->tables); slot++) {
        const ph_look *look = TABLES_READ(&scene->tables, COLUMN_LOOK, ph_look, slot);
        if (look->mesh.id > scene->source->placed_mesh_count ||
            look->material.id > scene->source->placed_material_count)
            return false;
    }
    return true;
}

static bool build_plan(plan *p, ph_scene *scene, const ph_scene *before, source_table *object) {
    const char *path = find_member_text(&object->table, "prefab");
    const source_unit *prefab = path ? source_find_prefab(scene->source, path) : NULL;
    if (ph_value_member(&object->table, "prefab") &&
        (!prefab || prefab->unbounded || prefab->load_error ||
         !count_expansion(scene, prefab, object->name)))
        return false;
    plan_expand(p, object, 1);
    if (prefab && !can_append_members(p, before)) return false;
    tables *t = &scene->tables;
    const uint32_t slot = tables_slot_count(t);
    plan_build(p, t, NO_SLOT);
    if (p->reader.problems->count > 0 || has_changed_lists(&t->store, &before->tables.store) ||
        !uses_placed_entries(scene, slot))
        return false;
    tables_refresh_concealed(t, slot);
    for (uint32_t i = 0; i < p->instances.count; i++) {
        const planned_table *in = &p->instances.items[i];
        if (!in->is_removed) ARRAY_PUSH(scene->overlay.appended_origins, plan_get_origin(p, in));
    }
    scene_replace_components(scene, scene_component_count(scene), 0, p->components.items,
                             p->components.count);
    return true;
}

bool build_last_object(ph_scene *scene, const ph_scene *before, source_table object,
                       uint32_t header_line) {
    tables *t = &scene->tables;
    object.name = find_member_text(&object.table, "name");
    object.id = find_member_text(&object.table, "id");
    if (!object.name || (!object.id && ph_value_member(&object.table, "id")) ||
        !is_unused_label(t, object.name) || !is_unused_label(t, object.id) ||
        !is_self_contained(&object.table))
        return false;
    ph_arena arena = {0};
    object.table = copy_to_line(&object.table, header_line, &arena);
    ph_problems problems = {0};
    plan p = {scene, NULL, &arena, .reader = {tables_make_heap(t), &problems, NULL},
              .is_authored = true};
    const bool is_built = build_plan(&p, scene, before, &object);
    ph_problems_free(&problems);
    ph_arena_free(&arena);
    return is_built;
}
