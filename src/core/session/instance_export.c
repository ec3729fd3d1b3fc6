// A prefab instance as the table that would create it again: its prefab, and an override for each
// value in which it differs from a new instance.
#include <playhead/content.h>

#include "base/target_syntax.h"
#include "base/value_literals.h"
#include "core/scene/prefab_targets.h"
#include "core/world/world_runtime.h"

typedef struct instance_export {
    ph_world *world; // a copy, which has the sample too
    const char *name;
    ph_arena *arena;
    PLAN_LIST(ph_member) overrides;
    bool is_expressible;
} instance_export;

static ph_value get_member_value(const instance_export *e, const char *kind, const char *instance,
                                 const char *member, const char *key) {
    const char *name = ph_arena_format(e->arena, "%s/%s", instance, member);
    const char *target = ph_arena_format(e->arena, "%s:%s", kind, name);
    ph_value value = {0};
    if (key[0] || !parse_object_target(target)) {
        world_get_value(e->world, target, key, e->arena, &value, &(ph_error){0});
    } else if (tables_find_object(&e->world->tables, name, NULL) != NO_SLOT) {
        value = ph_object_as_table(e->world, ph_object_try_find(e->world, name), e->arena);
        if (text_equal(get_text(&value, "parent"), instance))
            value = table_without(e->arena, value, "parent");
    }
    return localize_names(&value, instance, e->arena);
}

static void compare_key(instance_export *e, const char *kind, const char *member, const char *key,
                        ph_value initial, ph_value current) {
    if (ph_value_equal(&initial, &current)) return;
    if (initial.kind == PH_VALUE_TABLE && current.kind == PH_VALUE_TABLE) {
        for (uint32_t i = 0; i < initial.count + current.count; i++) {
            const bool is_initial = i < initial.count;
            const char *inner =
                (is_initial ? initial.members[i] : current.members[i - initial.count]).key;
            if (!is_initial && ph_value_member(&initial, inner)) continue;
            compare_key(e, kind, member,
                        ph_arena_format(e->arena, "%s%s%s", key, key[0] ? "." : "", inner),
                        get_value(&initial, inner), get_value(&current, inner));
        }
        return;
    }
    // An object's table omits a default value, which an override must spell out.
    if (key[0] && current.kind == PH_VALUE_NONE)
        current = get_member_value(e, kind, e->name, member, key);
    e->is_expressible &= current.kind != PH_VALUE_NONE;
    PLAN_PUSH(e->arena, e->overrides,
              (ph_member){ph_arena_format(e->arena, "%s.%s", member, key), .value = current});
}

// Compares a target of the sample with its counterpart. One of the instance must have a
// counterpart.
static void compare_member(instance_export *e, const char *kind, const char *name) {
    const char *own = text_relative_to(name, e->name, '/');
    if (own && own[0])
        e->is_expressible &= get_member_value(e, kind, SAMPLE_NAME, own, "").kind != PH_VALUE_NONE;
    const char *inner = text_strip_prefix(name, SAMPLE_NAME "/");
    if (!inner) return;
    const char *member = ph_arena_format(e->arena, "%s", inner);
    compare_key(e, kind, member, "", get_member_value(e, kind, SAMPLE_NAME, member, ""),
                get_member_value(e, kind, e->name, member, ""));
}

static void compare_members(instance_export *e, uint32_t instance, uint32_t sample) {
    const tables *t = &e->world->tables;
    FOR_EACH_SUBTREE_SLOT (slot, t, instance) compare_member(e, "object", tables_get_name(t, slot));
    FOR_EACH_SUBTREE_SLOT (slot, t, sample) compare_member(e, "object", tables_get_name(t, slot));
    for (entry_kind kind = 0; kind < ENTRY_KIND_COUNT; kind++) {
        for (uint32_t row = 0; entry_can_be_owned(kind) && row < tables_entry_count(t, kind); row++)
            compare_member(e, get_entry_noun(kind), tables_get_entry_name(t, kind, row));
    }
}

// Returns the slot, or NO_SLOT.
static uint32_t spawn_named(ph_world *world, ph_value table, const char *name, ph_arena *arena) {
    table = table_with(arena, table_without(arena, table, "id"),
                       (ph_member)MEMBER("name", ph_value_text(name)));
    return world_spawn_unannounced(world, &world->tables, &table, &(ph_error){0});
}

ph_value ph_object_as_instance(ph_world *world, ph_object object, ph_arena *arena) {
    if (world_check_object(world, __func__, object) != PH_OK || !world->runtime ||
        !tables_is_instance(&world->tables, object.slot))
        return (ph_value){0};
    const char *path = scene_find_instance_prefab(world->scene, &world->tables, object.slot);
    if (!path) return (ph_value){0};
    ph_value table = table_without(arena, ph_object_as_table(world, object, arena), "placement");
    table = table_with(arena, table, (ph_member)MEMBER("prefab", ph_value_text(path)));
    instance_export e = {world_copy_read_only(world), get_text(&table, "name"), .arena = arena};
    const uint32_t sample = spawn_named(e.world, table, SAMPLE_NAME, arena);
    e.is_expressible = sample != NO_SLOT;
    if (e.is_expressible) compare_members(&e, object.slot, sample);
    if (e.overrides.count > 0) {
        const ph_value overrides = ph_value_table(e.overrides.items, e.overrides.count);
        table = table_with(arena, table, (ph_member)MEMBER("set", overrides));
    }
    const bool is_valid =
        e.is_expressible && spawn_named(e.world, table, "(copy)", arena) != NO_SLOT;
    world_destroy(e.world);
    return is_valid ? ph_value_copy(arena, &table) : (ph_value){0};
}
