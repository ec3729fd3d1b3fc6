#include "core/scene/reference_walk.h"

#include "base/strings.h"
#include "base/target_syntax.h"
#include "core/reflect/field.h"
#include "core/scene/instantiation_plan.h"

#include <playhead/game.h>

const ph_type *game_find_component_type(const ph_game *game, const char *name, size_t length) {
    const ph_type *renamed = NULL;
    for (uint32_t i = 0; game && i < PH_MAX_COMPONENT_TYPES && game->components[i].type; i++) {
        const ph_behaviour *component = &game->components[i];
        if (key_equal(component->type->name, name, length)) return component->type;
        if (key_equal(component->former_name, name, length)) renamed = component->type;
    }
    return renamed;
}

const ph_type *game_find_state_type(const ph_game *game, const char *target) {
    const bool is_state =
        text_relative_to(target, "state", ':') || text_starts_with(target, "system:");
    return game && is_state ? game->state : NULL;
}

section_id find_section_of_target(const char *target) {
    section_id id = 0;
    while (id < SECTION_COUNT && !text_relative_to(target, get_section_kind(id), ':')) id++;
    return id;
}

static const char *skip_key_part(const char *key) {
    const char *dot = strchr(key, '.');
    return dot ? dot + 1 : "";
}

// The member or item `index` of a table or an array.
typedef struct child_value {
    const ph_value *value;
    ph_value_path path;
} child_value;

static child_value get_child(const ph_value *value, const ph_value_path *path, uint32_t index) {
    if (value->kind == PH_VALUE_ARRAY)
        return (child_value){&value->items[index], {path, NULL, index}};
    return (child_value){&value->members[index].value, {path, value->members[index].key, 0}};
}

// Visits every text that is not empty, at any depth.
static void walk_texts(const reference_walk *walk, reference found) {
    if (found.value->kind == PH_VALUE_TEXT && found.value->text[0])
        walk->visit(walk->context, &found);
    for (uint32_t i = 0; i < found.value->count; i++) {
        const child_value child = get_child(found.value, found.path, i);
        walk_texts(walk, (reference){found.section, child.value, &child.path, found.is_untyped});
    }
}

static section_id get_referenced_section(const ph_type *type) {
    if (type->kind == PH_KIND_OBJECT) return SECTION_OBJECT;
    if (type == &ph_type_ph_material_id) return SECTION_MATERIAL;
    if (type == &ph_type_ph_layer_id) return SECTION_LAYER;
    return type == &ph_type_ph_mesh_id ? SECTION_MESH : SECTION_COUNT;
}

void walk_type_references(const reference_walk *walk, const ph_type *type, const char *key,
                          const ph_value *value, const ph_value_path *path) {
    if (type->kind != PH_KIND_STRUCT) {
        const section_id id = get_referenced_section(type);
        if (id != SECTION_COUNT) walk_texts(walk, (reference){id, value, path, false});
    } else if (key[0]) {
        const ph_type *inner = type_follow_key(type, key, strcspn(key, "."));
        if (inner) walk_type_references(walk, inner, skip_key_part(key), value, path);
    } else {
        for (uint32_t i = 0; i < value->count; i++) {
            const child_value child = get_child(value, path, i);
            walk_type_references(walk, type, child.path.key ? child.path.key : "", child.value,
                                 &child.path);
        }
    }
}

static void walk_components(const reference_walk *walk, const char *key, const ph_value *value,
                            const ph_value_path *path) {
    for (uint32_t i = 0; !key[0] && value->kind == PH_VALUE_TABLE && i < value->count; i++) {
        const child_value child = get_child(value, path, i);
        walk_components(walk, child.path.key, child.value, &child.path);
    }
    if (!key[0]) return;
    const ph_type *type = game_find_component_type(walk->game, key, strcspn(key, "."));
    if (type) {
        walk_type_references(walk, type, skip_key_part(key), value, path);
        return;
    }
    static const section_id candidates[] = {SECTION_OBJECT, SECTION_MATERIAL, SECTION_MESH,
                                            SECTION_LAYER};
    for (size_t i = 0; i < PH_COUNT(candidates); i++)
        walk_texts(walk, (reference){candidates[i], value, path, true});
}

static void walk_node_materials(const reference_walk *walk, const ph_value *nodes,
                                const ph_value_path *path) {
    for (uint32_t i = 0; i < nodes->count; i++) {
        const child_value node = get_child(nodes, path, i);
        const ph_value *material = ph_value_member(node.value, "material");
        const ph_value_path material_path = {&node.path, "material", 0};
        if (material)
            walk_texts(walk, (reference){SECTION_MATERIAL, material, &material_path, false});
    }
}

void walk_section_references(const reference_walk *walk, section_id id, const char *key,
                             const ph_value *value, const ph_value_path *path) {
    const bool is_object = id == SECTION_OBJECT;
    if (id == SECTION_LAYER) {
        walk_texts(walk, (reference){SECTION_LAYER, value, path, false});
    } else if (!key[0]) {
        for (uint32_t i = 0; value->kind == PH_VALUE_TABLE && i < value->count; i++) {
            const child_value child = get_child(value, path, i);
            walk_section_references(walk, id, child.path.key, child.value, &child.path);
        }
    } else if (is_object && text_equal(key, "parent")) {
        walk_texts(walk, (reference){SECTION_OBJECT, value, path, false});
    } else if (is_object && key_starts_with(key, "materials")) {
        walk_texts(walk, (reference){SECTION_MATERIAL, value, path, false});
    } else if (is_object && key_starts_with(key, "components")) {
        walk_components(walk, skip_key_part(key), value, path);
    } else if (is_object && component_find(key, NULL)) {
        walk_type_references(walk, component_find(key, NULL)->type, skip_key_part(key), value,
                             path);
    } else if (id == SECTION_MESH && text_equal(key, "nodes")) {
        walk_node_materials(walk, value, path);
    } else if (sections[id].type) {
        walk_type_references(walk, sections[id].type, key, value, path);
    }
}

// The members of a prefab

// Expands `instance` under the name "", so the names in `p` start with a slash.
static void expand_instance(plan *p, ph_value instance) {
    const char *path = find_member_text(&instance, "prefab");
    if (!path || scene_check_prefab(p->scene, path, &(ph_error){0}) != PH_OK) return;
    ph_problems ignored = {0};
    p->reader.problems = &ignored;
    source_table *root = PH_ARENA_NEW(p->arena, source_table, 1);
    *root = (source_table){SECTION_OBJECT, .name = "", .table = instance};
    plan_expand(p, root, 1);
    p->reader.problems = NULL;
    ph_problems_free(&ignored);
}

static section_id get_planned_section(const planned_table *in) {
    return instance_is_object(in) ? SECTION_OBJECT : in->source->section;
}

// Describes the name of the table `index`, without its first `scope_length` bytes.
static const ph_prefab_member *describe_member(const plan *p, uint32_t index, size_t scope_length) {
    const planned_table *in = &p->instances.items[index];
    if (strlen(in->name) < scope_length) return NULL;
    ph_prefab_member *member = PH_ARENA_NEW(p->arena, ph_prefab_member, 1);
    *member = (ph_prefab_member){get_section_kind(get_planned_section(in)), in->source->text->path,
                                 in->name + strlen(in->scope),
                                 describe_member(p, in->parent_instance, scope_length)};
    return member;
}

const ph_prefab_member *ph_prefab_find_member(const ph_scene *scene, const char *path,
                                              const char *target, ph_arena *arena) {
    plan p = {scene, .arena = arena};
    expand_instance(&p, ph_value_table(&(ph_member){"prefab", .value = ph_value_text(path)}, 1));
    for (uint32_t i = 1; i < p.instances.count; i++) {
        const planned_table *in = &p.instances.items[i];
        if (text_equal(in->name + 1, get_name_part(target)) &&
            get_planned_section(in) == find_section_of_target(target))
            return describe_member(&p, i, 1);
    }
    return NULL;
}

// Remapping. Every value here belongs to the copy that ph_references_remap made.

typedef struct remapping {
    const ph_remap_desc *desc;
    reference_walk walk;
    plan prefab;
    text_map objects;  // the names and ids of the objects in `prefab`
    const char *scope; // of the table that the current override changes; otherwise ""
} remapping;

// `text` starts with the name of the table `index`, less `scope_length` bytes, or with its id.
static const char *remap_member(const remapping *r, uint32_t index, size_t scope_length,
                                const char *text) {
    const char *name = r->prefab.instances.items[index].name;
    if (!r->desc->map_member || strlen(name) < scope_length ||
        !text_relative_to(text, name + scope_length, '.'))
        return text;
    const char *replacement =
        r->desc->map_member(r->desc->context, describe_member(&r->prefab, index, scope_length));
    return ph_arena_format(r->prefab.arena, "%s%s", replacement,
                           text + strlen(name + scope_length));
}

static void remap_reference(void *context, const reference *found) {
    const remapping *r = context;
    ph_value *value = (ph_value *)found->value;
    // The innermost scope that has the name resolves it.
    for (size_t length = strlen(r->scope); found->section == SECTION_OBJECT && length > 0;
         length--) {
        if (r->scope[length - 1] != '/') continue;
        const char *name =
            ph_arena_format(r->prefab.arena, "%.*s%s", (int)length, r->scope, value->text);
        const uint32_t index = map_find(&r->objects, name);
        if (index == NOT_FOUND) continue;
        if (!found->is_untyped) value->text = remap_member(r, index, length, value->text);
        return;
    }
    const char *name =
        r->desc->map(r->desc->context, (ph_reference){get_section_kind(found->section), value->text,
                                                      found->is_untyped});
    if (name) value->text = name;
}

// `key` is a name in the prefab, followed by as much of a key of that table as leads to `value`.
// Returns the index of the table that it changes, or 0.
static uint32_t remap_override(remapping *r, const char *key, const ph_value *value) {
    if (value->kind == PH_VALUE_TABLE && value->count > 0) {
        uint32_t index = 0;
        for (const ph_member *member = value->members; member != value->members + value->count;
             member++) {
            index = remap_override(r, ph_arena_format(r->prefab.arena, "%s.%s", key, member->key),
                                   &member->value);
        }
        return index;
    }
    for (uint32_t i = 1; i < r->prefab.instances.count; i++) {
        const planned_table *in = &r->prefab.instances.items[i];
        const section_id id = get_planned_section(in);
        const char *own_key = text_relative_to(key, in->name, '.');
        if (!own_key && in->id) own_key = text_relative_to(key, in->id, '.');
        if (!own_key || !section_has_key(&sections[id], own_key)) continue;
        r->scope = in->scope;
        walk_section_references(&r->walk, id, own_key, value, NULL);
        return i;
    }
    return 0;
}

static void remap_overrides(remapping *r, const ph_value *instance) {
    plan *p = &r->prefab;
    const ph_value *overrides = ph_value_member(instance, "set");
    if (!overrides || overrides->kind != PH_VALUE_TABLE) return;
    expand_instance(p, *instance);
    for (uint32_t i = 1; i < p->instances.count; i++) {
        const planned_table *in = &p->instances.items[i];
        if (instance_is_object(in)) map_add(&r->objects, p->arena, in->name, i);
        if (instance_is_object(in) && in->id) map_add(&r->objects, p->arena, in->id, i);
    }
    for (uint32_t i = 0; i < overrides->count; i++) {
        ph_member *member = (ph_member *)&overrides->members[i];
        const uint32_t index =
            remap_override(r, ph_arena_format(p->arena, "/%s", member->key), &member->value);
        if (index > 0) member->key = remap_member(r, index, 1, member->key);
    }
}

ph_value ph_references_remap(const ph_remap_desc *desc, const char *target, const char *key,
                             const ph_value *value, ph_arena *arena) {
    const ph_value copy = ph_value_copy(arena, value);
    remapping r = {
        desc, {desc->game, remap_reference, &r}, {desc->scene, .arena = arena}, .scope = ""};
    const section_id id = find_section_of_target(target);
    const ph_type *state = game_find_state_type(desc->game, target);
    if (state) walk_type_references(&r.walk, state, key, &copy, NULL);
    if (id != SECTION_COUNT) walk_section_references(&r.walk, id, key, &copy, NULL);
    if (id == SECTION_OBJECT && !key[0] && desc->scene) remap_overrides(&r, &copy);
    return copy;
}
