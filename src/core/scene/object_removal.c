// Removes authored objects and renumbers the later ones, where that gives the same tables as a
// load.
#include "core/scene/authored_objects.h"

#include "core/scene/edited_origins.h"
#include "core/scene/object_append.h"
#include "core/tables/authored_labels.h"
#include "core/tables/instance_origins.h"

// Each has an item for each removed table.
typedef struct removal_plan {
    slot_range *slots;
    line_shift *shifts;
    removal_list tables;
} removal_plan;

static bool plan_removal(const ph_scene *scene, const ph_object_change *changes,
                         removal_plan *removal) {
    // Each instance is searched for among the earlier objects, so a load is faster for many.
    enum { MAX_INSTANCES = 512 };
    line_shift *shifts = removal->shifts;
    for (uint32_t i = 0, instance_count = 0; i < removal->tables.count; i++) {
        source_origin origin;
        const uint32_t slot = find_authored_object(scene, changes[i].target, &origin);
        if (slot == NO_SLOT || !is_self_contained(&changes[i].table) ||
            (origin.prefab && (++instance_count > MAX_INSTANCES ||
                               !is_repeated_instance(scene, slot, &changes[i].table))))
            return false;
        removal->tables.items[i] = slot;
        removal->slots[i] = get_table_slots(scene, slot);
        shifts[i] = (line_shift){origin.text, changes[i].line, changes[i].line_delta};
        if (i == 0) continue;
        if (origin.text != shifts->text || slot <= removal->slots[i - 1].first ||
            shifts[i].first_line <= shifts[i - 1].first_line)
            return false;
        shifts[i].delta += shifts[i - 1].delta;
    }
    return true;
}

static slot_map map_remaining_slots(const tables *t, const removal_plan *removal, ph_arena *arena) {
    const uint32_t first = removal->slots->first, end = tables_slot_count(t);
    uint32_t *new_slots = PH_ARENA_NEW(arena, uint32_t, end - first);
    for (uint32_t i = 0, slot = first, next = first; i < removal->tables.count; i++) {
        const slot_range *removed = &removal->slots[i];
        const uint32_t kept_end = i + 1 < removal->tables.count ? removed[1].first : end;
        for (; slot < removed->first + removed->count; slot++) new_slots[slot - first] = NO_SLOT;
        for (; slot < kept_end; slot++) new_slots[slot - first] = next++;
    }
    return (slot_map){first, end - first, new_slots};
}

// `t` is a copy of `before`. Returns false if an object had a list, since a load numbers those.
static bool detach_objects(tables *t, const tables *before, const removal_plan *removal) {
    const slot_range *end = removal->slots + removal->tables.count;
    for (const slot_range *slots = removal->slots; slots != end; slots++)
        tables_set_parent(t, slots->first, NO_SLOT);
    uint32_t cleared = NO_SLOT;
    for (const slot_range *slots = removal->slots; slots != end; slots++) {
        const uint32_t parent = tables_get_parent(before, slots->first);
        if (parent != cleared) clear_body_groups(t, parent);
        cleared = parent;
        for (uint32_t slot = slots->first; slot < slots->first + slots->count; slot++) {
            labels_unindex(t, before, slot);
            for (uint32_t i = 0; i < BUILTIN_COMPONENT_COUNT; i++)
                tables_remove_component(t, builtin_components[i]->column, slot);
        }
    }
    return !has_changed_lists(&t->store, &before->store);
}

static bool remove_planned_objects(ph_scene *scene, const tables *before,
                                   const removal_plan *removal, ph_arena *arena) {
    tables *t = &scene->tables;
    const relocation moved = {removal->shifts, removal->tables.count,
                              map_remaining_slots(before, removal, arena), removal->tables};
    if (!detach_objects(t, before, removal) || !tables_remove_slots(t, &moved.slots)) return false;
    labels_renumber(t, before, &moved.slots);
    tables_normalize_overrides(t);
    for (uint32_t i = 0; i < removal->tables.count; i++) {
        const label_texts texts = labels_get(before, removal->slots[i].first);
        if (!is_unused_label(t, texts.name) || !is_unused_label(t, texts.id) ||
            has_exposed_label(t, before, removal->slots[i]))
            return false;
    }
    return scene_relocate(scene, &moved);
}

bool remove_objects(ph_scene *scene, const ph_scene *before, const ph_object_change *changes,
                    uint32_t count) {
    ph_arena arena = {0};
    removal_plan removal = {PH_ARENA_NEW(&arena, slot_range, count),
                            PH_ARENA_NEW(&arena, line_shift, count),
                            {.items = PH_ARENA_NEW(&arena, uint32_t, count), .count = count}};
    const bool is_removed = plan_removal(before, changes, &removal) &&
                            remove_planned_objects(scene, &before->tables, &removal, &arena);
    ph_arena_free(&arena);
    return is_removed;
}
