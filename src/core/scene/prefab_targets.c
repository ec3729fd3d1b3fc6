#include "core/scene/prefab_targets.h"

#include "base/qualified_targets.h"
#include "base/value_literals.h"
#include "core/tables/instance_origins.h"

#include <playhead/content.h>
#include <playhead/prefab.h>

static ph_value create_instance_table(const char *path, ph_arena *arena) {
    return TABLE(arena, MEMBER("name", ph_value_text(SAMPLE_NAME)),
                 MEMBER("prefab", ph_value_text(path)));
}

ph_value create_sample_table(const char *prefab_target, ph_arena *arena) {
    return create_instance_table(get_prefab_path(prefab_target, arena), arena);
}

// `value` is a deep copy, which is changed in place.
static void strip_scope(ph_value *value, const char *scope) {
    const char *local = value->kind == PH_VALUE_TEXT ? text_strip_prefix(value->text, scope) : NULL;
    if (local) value->text = local;
    for (uint32_t i = 0; value->kind == PH_VALUE_ARRAY && i < value->count; i++)
        strip_scope((ph_value *)&value->items[i], scope);
    for (uint32_t i = 0; value->kind == PH_VALUE_TABLE && i < value->count; i++)
        strip_scope((ph_value *)&value->members[i].value, scope);
}

ph_value localize_names(const ph_value *value, const char *instance, ph_arena *arena) {
    ph_value copy = ph_value_copy(arena, value);
    strip_scope(&copy, ph_arena_format(arena, "%s/", instance));
    return copy;
}

ph_value convert_sample_value(const char *key, const ph_value *value, ph_arena *arena) {
    const ph_value local = localize_names(value, SAMPLE_NAME, arena);
    if (!text_equal(get_text(&local, key[0] ? "" : "parent"), SAMPLE_NAME)) return local;
    return key[0] ? (ph_value){0} : table_with(arena, local, (ph_member){.key = "parent"});
}

// `set` may be null.
static plan plan_instance(const ph_scene *scene, const char *path, ph_value set, ph_arena *arena) {
    ph_problems ignored = {0};
    plan p = {scene, .arena = arena, .reader.problems = &ignored};
    source_table *root = PH_ARENA_NEW(arena, source_table, 1);
    *root = (source_table){SECTION_OBJECT, .name = SAMPLE_NAME,
                           .table = create_instance_table(path, arena)};
    if (set.count > 0) root->table = table_with(arena, root->table, (ph_member)MEMBER("set", set));
    if (scene_check_prefab(scene, path, NULL) == PH_OK) plan_expand(&p, root, 1);
    ph_problems_free(&ignored);
    p.reader.problems = NULL;
    return p;
}

plan plan_sample(const ph_scene *scene, const char *path, ph_arena *arena) {
    return plan_instance(scene, path, (ph_value){0}, arena);
}

const ph_override *ph_prefab_list_overrides(const ph_scene *scene, const ph_value *instance,
                                            ph_arena *arena, uint32_t *count) {
    const ph_value set = get_value(instance, "set");
    *count = 0;
    if (set.count == 0) return NULL;
    const plan p = plan_instance(scene, get_text(instance, "prefab"), set, arena);
    const size_t scope_length = strlen(SAMPLE_NAME "/");
    ph_override *result = PH_ARENA_NEW(arena, ph_override, p.overrides.count);
    for (uint32_t i = 0; i < p.overrides.count; i++) {
        const override *o = &p.overrides.items[i];
        if (!o->applied_name || o->scope_length != scope_length) continue;
        result[(*count)++] =
            (ph_override){o->nearest->target ? o->nearest->target : o->nearest->key,
                          o->applied_name + scope_length,
                          ph_arena_text(arena, o->key, (size_t)(o->nearest_key - 1 - o->key)),
                          o->nearest_key, o->value};
    }
    return result;
}

const ph_edit *ph_prefab_list_members(const ph_scene *scene, const ph_value *instance,
                                      ph_arena *arena, uint32_t *count) {
    const char *path = get_text(instance, "prefab");
    const plan p = plan_instance(scene, path, get_value(instance, "set"), arena);
    ph_edit *result = PH_ARENA_NEW(arena, ph_edit, p.instances.count);
    *count = 0;
    for (uint32_t i = 1; i < p.instances.count; i++) {
        const planned_table *in = &p.instances.items[i];
        if (in->parent_instance != 0 || in->is_removed) continue;
        const char *target =
            format_prefab_target(get_planned_section(in)->target, p.instances.items[0].prefab->path,
                                 get_sample_member(in), arena);
        result[(*count)++] = (ph_edit){target, "", ph_value_copy(arena, in->table)};
    }
    return result;
}

ph_status ph_scene_check_prefab(const ph_scene *scene, const char *path, ph_error *err) {
    ph_error ignored;
    if (!err) err = &ignored;
    tables copy = {0};
    tables_assign(&copy, &scene->tables);
    ph_arena arena = {0};
    const ph_value table = create_instance_table(path, &arena);
    const uint32_t root = tables_reserve(&copy, err);
    const ph_status status = root == NO_SLOT ? err->code
                                             : scene_spawn(scene, &copy, root, &table, &arena,
                                                           &(scene_spawn_result){0}, err);
    ph_arena_free(&arena);
    tables_free(&copy);
    return status;
}

const char *scene_find_instance_prefab(const ph_scene *scene, const tables *t, uint32_t instance) {
    for (uint32_t i = 0; i < scene->source->prefabs.count; i++) {
        const char *path = scene->source->prefabs.items[i]->path;
        if (hash_prefab_path(path) == tables_get_origin(t, instance)->prefab_hash) return path;
    }
    return NULL;
}

// Values

static ph_value get_spawned_components(const scene_spawn_result *spawned, uint32_t slot,
                                       ph_arena *arena) {
    ph_value table = ph_value_table(NULL, 0);
    for (uint32_t i = 0; i < spawned->component_count; i++) {
        const scene_component *component = &spawned->components[i];
        if (component->slot == slot)
            table = table_with(arena, table, (ph_member)MEMBER(component->type, component->fields));
    }
    return table;
}

static ph_status get_from_sample(const ph_scene *scene, tables *t, const char *target,
                                 const char *key, ph_arena *arena, ph_value *value, ph_error *err) {
    const ph_value table = create_sample_table(target, arena);
    const uint32_t root = tables_reserve(t, err);
    if (root == NO_SLOT) return PH_TOO_BIG;
    scene_spawn_result spawned;
    const char *member = format_member_target(target, SAMPLE_NAME, arena);
    const char *component_key = text_relative_to(key, "components", '.');
    ph_status status = scene_spawn(scene, t, root, &table, arena, &spawned, err);
    if (status == PH_OK)
        status = scene_get(scene, t, member, component_key ? "" : key, arena, value, err);
    if (status != PH_OK) return status;

    const char *name = parse_object_target(member);
    const ph_value components =
        get_spawned_components(&spawned, name ? tables_find_object(t, name, NULL) : NO_SLOT, arena);
    if (!key[0] && components.count > 0)
        *value = table_with(arena, *value, (ph_member)MEMBER("components", components));
    if (!component_key) return PH_OK;
    *value = get_value(&components, component_key);
    return value->kind != PH_VALUE_NONE
               ? PH_OK
               : ph_error_set(err, PH_UNKNOWN_KEY, "the prefab does not set this key");
}

ph_status prefab_get(const ph_scene *scene, const char *target, const char *key, ph_arena *arena,
                     ph_value *value, ph_error *err) {
    tables copy = {0};
    tables_assign(&copy, &scene->tables);
    ph_value found;
    const ph_status status = get_from_sample(scene, &copy, target, key, arena, &found, err);
    if (status == PH_OK) *value = convert_sample_value(key, &found, arena);
    tables_free(&copy);
    return status;
}

// Origins

static bool defines_member(const source_table *table, const char *target) {
    const char *rest = text_strip_prefix(get_prefab_member(target), table->name);
    if (!rest) return false;
    if (table->section == SECTION_TILES) return rest[0] == '[';
    return rest[0] ? rest[0] == '/' && ph_value_member(&table->table, "prefab")
                   : text_relative_to(target, sections[table->section].target, ':') != NULL;
}

ph_status prefab_get_origin(const ph_scene *scene, const char *target, ph_origin *origin,
                            ph_error *err) {
    ph_arena arena = {0};
    const char *path = get_prefab_path(target, &arena);
    const ph_status status = scene_check_prefab(scene, path, err);
    const source_unit *prefab = source_find_prefab(scene->source, path);
    ph_arena_free(&arena);
    if (status != PH_OK) return status;
    for (const source_table *p = prefab->tables; p != prefab->tables + prefab->table_count; p++) {
        if (!defines_member(p, target)) continue;
        *origin = (ph_origin){p->text->path, p->table.place, sections[p->section].key, p->index,
                              .name = p->name};
        return PH_OK;
    }
    return ph_error_set(err, PH_UNKNOWN_NAME, "%.200s has no \"%.200s\" of this kind", prefab->path,
                        get_prefab_member(target));
}

ph_edit ph_prefab_convert_edit(const ph_instance_member *member, ph_edit edit, ph_arena *arena) {
    return (ph_edit){member->prefab_target, edit.key,
                     localize_names(&edit.value, member->instance, arena)};
}
