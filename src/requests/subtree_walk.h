// Traverses the objects that targets name, and their descendants.
#ifndef PH_SUBTREE_WALK_H
#define PH_SUBTREE_WALK_H

#include "base/strings.h"
#include "base/target_syntax.h"
#include "base/value_literals.h"

#include <playhead/object.h>
#include <playhead/world.h>

// The target kinds, other than objects, that a prefab instance owns.
static const char *const INSTANCE_ENTRY_KINDS[] = {"light", "mover", "sound", "rig"};

// Returns none, without logging, if `target` is missing or is not an object.
static inline ph_object find_object(ph_world *world, const char *target) {
    const char *name = parse_object_target(target);
    return name ? ph_object_try_find(world, name) : (ph_object){0};
}

// A set of objects, by slot.
typedef ARRAY(bool) slot_set;

// These two accept a null handle.
static inline void slot_set_add(slot_set *set, ph_object object) {
    if (ph_object_is_none(object)) return;
    while (set->count <= object.slot) ARRAY_PUSH(*set, false);
    set->items[object.slot] = true;
}

static inline bool slot_set_has(const slot_set *set, ph_object object) {
    return !ph_object_is_none(object) && object.slot < set->count && set->items[object.slot];
}

static inline slot_set slot_set_from_targets(ph_world *world, ph_value targets) {
    slot_set set = {0};
    for (uint32_t i = 0; i < targets.count; i++)
        slot_set_add(&set, find_object(world, targets.items[i].text));
    return set;
}

static inline bool has_ancestor_in(ph_world *world, ph_object object, const slot_set *set) {
    while (!ph_object_is_none(object = ph_object_parent(world, object))) {
        if (slot_set_has(set, object)) return true;
    }
    return false;
}

// Whether a named target exists. Logs no error.
static inline bool target_exists(ph_world *world, const char *target, ph_arena *arena) {
    if (parse_object_target(target)) return !ph_object_is_none(find_object(world, target));
    const size_t length = strcspn(target, ":");
    ph_value names = {0};
    ph_world_names(world, ph_arena_text(arena, target, length), arena, &names);
    for (uint32_t i = 0; target[length] && i < names.count; i++) {
        if (text_equal(names.items[i].text, target + length + 1)) return true;
    }
    return false;
}

// Pre-order traversal; returns none after the last object.
static inline ph_object next_in_subtree(ph_world *world, ph_object root, ph_object object) {
    ph_object next = ph_object_first_child(world, object);
    for (; ph_object_is_none(next) && !ph_object_equal(object, root);
         object = ph_object_parent(world, object)) {
        next = ph_object_next_sibling(world, object);
    }
    return next;
}

// Visits `root` and its descendants in pre-order.
#define FOR_EACH_IN_SUBTREE(world, root, object)                                                   \
    for (ph_object object = (root); !ph_object_is_none(object);                                    \
         (object) = next_in_subtree(world, root, object))

#endif
