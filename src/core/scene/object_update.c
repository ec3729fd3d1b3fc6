// Changes one key of an authored object, where that gives the same tables as a load.
#include "core/scene/authored_objects.h"

#include "base/strings.h"
#include "base/value_literals.h"
#include "core/scene/edited_origins.h"
#include "core/scene/instantiation_plan.h"
#include "core/scene/object_append.h"
#include "core/tables/authored_labels.h"

// A load limits its steps through ancestors, which a deeper parent might exceed.
enum { MAX_PARENT_DEPTH = 15 };

// Labels

// Which object a member's reference finds depends on the name of its instance.
static bool has_handle_component(const tables *t, uint32_t slot) {
    for (uint32_t i = 0; i < BUILTIN_COMPONENT_COUNT; i++) {
        const component_descriptor *component = builtin_components[i];
        if (tables_get_flags(t, component->column, slot) && contains_handle(component->type))
            return true;
    }
    return false;
}

typedef struct name_change {
    const char *former, *name;
    ph_arena arena;
} name_change;

// `text` is NULL or starts with the former name.
static const char *replace_prefix(name_change *change, const char *text) {
    return text ? ph_arena_format(&change->arena, "%s%s", change->name,
                                  text + strlen(change->former))
                : NULL;
}

static bool rename_slots(ph_scene *scene, const tables *before, slot_range slots,
                         name_change *change) {
    tables *t = &scene->tables;
    label_texts *texts = PH_ARENA_NEW(&change->arena, label_texts, slots.count);
    for (uint32_t i = 0; i < slots.count; i++) {
        texts[i] = labels_get(before, slots.first + i);
        texts[i].name = replace_prefix(change, texts[i].name);
        if (i == 0) continue;
        texts[i].id = replace_prefix(change, texts[i].id);
        if (!is_unused_member_label(t, texts[i].name) || !is_unused_member_label(t, texts[i].id) ||
            has_handle_component(t, slots.first + i))
            return false;
    }
    labels_replace(t, before, slots, texts);
    const uint32_t end = scene_count_components_before(scene, slots.first + slots.count);
    for (uint32_t i = scene_count_components_before(scene, slots.first + 1); i < end; i++) {
        scene_component component = scene_get_component(scene, i);
        component.scope = replace_prefix(change, component.scope);
        scene_replace_components(scene, i, 1, &component, 1);
    }
    return true;
}

static bool has_stored_handle(tables *t, slot_range slots, ph_arena *arena) {
    uint32_t *new_slots = PH_ARENA_NEW(arena, uint32_t, slots.count);
    for (uint32_t i = 0; i < slots.count; i++) new_slots[i] = NO_SLOT;
    return !tables_renumber_handles(t, &(slot_map){slots.first, slots.count, new_slots});
}

static bool update_name(ph_scene *scene, const tables *before, uint32_t slot,
                        const ph_value *table) {
    tables *t = &scene->tables;
    name_change change = {tables_get_name(before, slot), .name = find_member_text(table, "name")};
    if (!change.name || !is_unused_label(t, change.name) ||
        (tables_is_instance(t, slot) &&
         (!ph_value_member(table, "prefab") || has_entry_in_scope(t, change.former) ||
          has_entry_in_scope(t, change.name))))
        return false;
    const slot_range slots = get_table_slots(scene, slot);
    const bool is_renamed =
        !has_stored_handle(t, slots, &change.arena) && rename_slots(scene, before, slots, &change);
    ph_arena_free(&change.arena);
    return is_renamed && is_unused_label(t, change.former) && !has_exposed_label(t, before, slots);
}

static bool update_tags(tables *t, const tables *before, uint32_t slot, const ph_value *table) {
    char tags[MAX_TEXT_BYTES + 1];
    if (!join_object_tags(table, tags)) return false;
    label_texts texts = labels_get(before, slot);
    texts.tags = tags;
    labels_replace(t, before, (slot_range){slot, 1}, &texts);
    return true;
}

static bool update_id(tables *t, const tables *before, uint32_t slot, const ph_value *table) {
    label_texts texts = labels_get(before, slot);
    const char *former_id = texts.id;
    texts.id = find_member_text(table, "id");
    const slot_map removed = {slot, 1, &(uint32_t){NO_SLOT}};
    if ((!texts.id && ph_value_member(table, "id")) || !is_unused_label(t, texts.id) ||
        (former_id && !tables_renumber_handles(t, &removed)))
        return false;
    labels_replace(t, before, (slot_range){slot, 1}, &texts);
    return is_unused_label(t, former_id);
}

// The parent

static bool is_shallow(const tables *t, uint32_t parent) {
    for (uint32_t depth = 0; parent != NO_SLOT && depth < MAX_PARENT_DEPTH; depth++)
        parent = tables_get_parent(t, parent);
    return parent == NO_SLOT;
}

// An attachment's transform depends on its parent, and a collider's size on those of its ancestors.
static bool has_related_attachment(const tables *t, uint32_t root) {
    FOR_EACH_SUBTREE_SLOT (slot, t, root) {
        if (tables_get_flags(t, COLUMN_ATTACHMENT, slot)) return true;
    }
    for (uint32_t slot = root; (slot = tables_get_parent(t, slot)) != NO_SLOT;) {
        if (tables_get_flags(t, COLUMN_ATTACHMENT, slot)) return true;
    }
    return false;
}

static object_hierarchy *write_links(tables *t, uint32_t link) {
    return TABLES_WRITE(t, COLUMN_HIERARCHY, object_hierarchy, link - 1);
}

static object_hierarchy read_links(const tables *t, uint32_t link) {
    return *TABLES_READ(t, COLUMN_HIERARCHY, object_hierarchy, link - 1);
}

// A load links children in slot order. This moves the last child of `parent` to that position.
static void sort_last_child(tables *t, uint32_t parent) {
    const uint32_t first = read_links(t, parent + 1).first_child;
    const uint32_t moved = read_links(t, first).previous, last = read_links(t, moved).previous;
    if (last <= moved) return;
    uint32_t next = last;
    while (next != first && read_links(t, next).previous > moved)
        next = read_links(t, next).previous;
    write_links(t, last)->next = 0;
    write_links(t, first)->previous = last;
    const uint32_t previous = read_links(t, next).previous;
    write_links(t, moved)->next = next;
    write_links(t, moved)->previous = previous;
    write_links(t, next)->previous = moved;
    if (next == first) {
        write_links(t, parent + 1)->first_child = moved;
    } else {
        write_links(t, previous)->next = moved;
    }
}

// Built-in components are fitted to their ancestors and validated against them.
static bool update_parent(ph_scene *scene, uint32_t slot, const ph_value *table) {
    tables *t = &scene->tables;
    const char *name = find_member_text(table, "parent");
    const uint32_t parent = name ? tables_find_object(t, name, NULL) : NO_SLOT;
    if ((parent == NO_SLOT && ph_value_member(table, "parent")) || !is_shallow(t, parent) ||
        tables_check_parent(t, slot, parent, &(ph_error){0}) != PH_OK)
        return false;
    const uint32_t former_parent = tables_get_parent(t, slot);
    tables_set_parent(t, slot, parent);
    clear_body_groups(t, former_parent);
    if (parent != NO_SLOT) sort_last_child(t, parent);
    tables_refresh_concealed(t, slot);
    return !has_related_attachment(t, slot) &&
           component_refit_subtree(scene, t, slot, &(bool){false}, &(ph_error){0}) == PH_OK;
}

// Components

// The components of one object are validated against each other in the order of a load.
static bool update_builtin_components(ph_scene *scene, const tables *before, uint32_t slot,
                                      const ph_object_change *change) {
    tables *t = &scene->tables;
    if (tables_is_instance(t, slot) || !is_self_contained(&change->table) ||
        has_related_attachment(t, slot))
        return false;
    for (uint32_t i = 0; i < BUILTIN_COMPONENT_COUNT; i++)
        tables_remove_component(t, builtin_components[i]->column, slot);
    *TABLES_WRITE(t, COLUMN_FIT, object_fit, slot) = (object_fit){0};
    clear_body_groups(t, tables_get_parent(t, slot));
    for (uint32_t i = 0; i < BUILTIN_COMPONENT_COUNT; i++) {
        const char *key = builtin_components[i]->key;
        const ph_value *table = ph_value_member(&change->table, key);
        if (table && scene_set(scene, t, change->target, key, table, false, &(scene_edit_effect){0},
                               &(ph_error){0}) != PH_OK)
            return false;
    }
    return !has_changed_lists(&t->store, &before->store);
}

static bool update_game_components(ph_scene *scene, uint32_t slot, const source_origin *origin,
                                   const ph_value *table, ph_arena *arena) {
    const ph_value object = copy_to_line(table, origin->position.line, arena);
    const ph_value *written = ph_value_member(&object, "components");
    const ph_value components = written ? *written : ph_value_table(NULL, 0);
    const ph_value former = scene_get_components(scene, slot, arena);
    if (components.kind != PH_VALUE_TABLE || contains_image_path(&components) ||
        contains_image_path(&former))
        return false;
    scene_component *added = PH_ARENA_NEW(arena, scene_component, components.count);
    for (uint32_t i = 0; i < components.count; i++) {
        const ph_member *member = &components.members[i];
        if (member->value.kind != PH_VALUE_TABLE) return false;
        added[i] = (scene_component){
            slot,       member->key, member->place, member->value, origin->text->display_path,
            .scope = ""};
    }
    scene_replace_components(scene, scene_count_components_before(scene, slot), former.count, added,
                             components.count);
    return true;
}

bool update_object(ph_scene *scene, const ph_scene *before, const ph_object_change *change) {
    source_origin origin;
    const uint32_t slot = find_authored_object(before, change->target, &origin);
    if (slot == NO_SLOT) return false;
    const char *key = change->key;
    const ph_value *table = &change->table;
    if (text_equal(key, "name")) return update_name(scene, &before->tables, slot, table);
    if (text_equal(key, "id")) return update_id(&scene->tables, &before->tables, slot, table);
    if (text_equal(key, "tags")) return update_tags(&scene->tables, &before->tables, slot, table);
    if (text_equal(key, "parent")) return update_parent(scene, slot, table);
    const component_descriptor *component = component_find(key, NULL);
    if (component)
        return keys_contain(KEYS("body", "trigger", "character"), component->key) &&
               update_builtin_components(scene, &before->tables, slot, change);
    ph_arena arena = {0};
    const bool is_updated = text_relative_to(key, "components", '.') &&
                            update_game_components(scene, slot, &origin, table, &arena);
    ph_arena_free(&arena);
    return is_updated;
}
