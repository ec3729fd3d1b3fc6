// What changed in the prefabs from one scene to another. Tables are compared as they are written,
// because a value that is fitted to a mesh differs from one instance to the next.
#include "core/scene/prefab_targets.h"

#include "base/qualified_targets.h"
#include "base/value_literals.h"

#include <playhead/prefab.h>

// One version of a prefab.
typedef struct prefab_version {
    plan plan;
    text_map by_target; // an index in the plan
} prefab_version;

typedef struct prefab_diff {
    const ph_scene *after;
    const char *path;
    ph_arena *arena;
    PLAN_LIST(ph_edit) edits;
} prefab_diff;

static const char *get_target(const prefab_diff *d, const planned_table *in) {
    return format_prefab_target(get_planned_section(in)->target, d->path, get_sample_member(in),
                                d->arena);
}

static prefab_version load_version(const prefab_diff *d, const ph_scene *scene) {
    prefab_version version = {.plan = plan_sample(scene, d->path, d->arena)};
    for (uint32_t i = 1; i < version.plan.instances.count; i++)
        map_add(&version.by_target, d->arena, get_target(d, &version.plan.instances.items[i]), i);
    return version;
}

// Names a tile's prefab as an object's table does. The nested tables show the effect of `set`.
static ph_value get_table(const planned_table *in, ph_arena *arena) {
    if (!in->prefab) return *in->table;
    return table_with(arena, *in->table,
                      (ph_member)MEMBER("prefab", ph_value_text(in->prefab->path)));
}

// The change to a nested prefab's own value is in the diff of that prefab.
static bool is_inherited(const planned_table *in, const char *key, const ph_value *value) {
    const ph_value own = get_value(&in->source->table, key);
    return in->parent_instance != 0 && ph_value_equal(&own, value);
}

static void add_edit(prefab_diff *d, const planned_table *in, const char *key, ph_value value) {
    const ph_edit edit = {get_target(d, in), key, ph_value_copy(d->arena, &value)};
    PLAN_PUSH(d->arena, d->edits, edit);
}

typedef struct table_pair {
    const planned_table *before, *after;
} table_pair;

static void compare_key(prefab_diff *d, table_pair pair, const char *key, ph_value before,
                        ph_value after);

static void compare_members(prefab_diff *d, table_pair pair, const char *key, ph_value before,
                            ph_value after) {
    for (uint32_t i = 0; i < before.count + after.count; i++) {
        const bool is_old = i < before.count;
        const char *member = (is_old ? before.members[i] : after.members[i - before.count]).key;
        if (!is_old && ph_value_member(&before, member)) continue;
        compare_key(d, pair, ph_arena_format(d->arena, "%s%s%s", key, key[0] ? "." : "", member),
                    get_value(&before, member), get_value(&after, member));
    }
}

static void compare_key(prefab_diff *d, table_pair pair, const char *key, ph_value before,
                        ph_value after) {
    if (text_equal(key, "set") || ph_value_equal(&before, &after)) return;
    if (text_equal(key, "components") ||
        (before.kind == PH_VALUE_TABLE && after.kind == PH_VALUE_TABLE)) {
        compare_members(d, pair, key, before, after);
        return;
    }
    if (is_inherited(pair.before, key, &before) && is_inherited(pair.after, key, &after)) return;
    // A key that is no longer written takes its default.
    if (after.kind == PH_VALUE_NONE)
        prefab_get(d->after, get_target(d, pair.after), key, d->arena, &after, &(ph_error){0});
    add_edit(d, pair.after, key, after);
}

// A nested instance is created and deleted with all its members.
static void compare_versions(prefab_diff *d, const prefab_version *before,
                             const prefab_version *after) {
    for (uint32_t i = 1; i < after->plan.instances.count; i++) {
        const planned_table *in = &after->plan.instances.items[i];
        const uint32_t index = map_find(&before->by_target, get_target(d, in));
        if (index != NOT_FOUND) {
            const planned_table *old = &before->plan.instances.items[index];
            compare_members(d, (table_pair){old, in}, "", get_table(old, d->arena),
                            get_table(in, d->arena));
        } else if (in->parent_instance == 0) {
            add_edit(d, in, "", get_table(in, d->arena));
        }
    }
    for (uint32_t i = before->plan.instances.count; i-- > 1;) {
        const planned_table *in = &before->plan.instances.items[i];
        if (in->parent_instance == 0 && !map_has(&after->by_target, get_target(d, in)))
            add_edit(d, in, "", (ph_value){0});
    }
}

const ph_edit *ph_scene_diff_prefabs(const ph_scene *before, const ph_scene *after,
                                     const ph_scene *fallback, ph_arena *arena, uint32_t *count) {
    prefab_diff d = {after, .arena = arena};
    for (uint32_t i = 0; i < after->source->prefabs.count; i++) {
        d.path = after->source->prefabs.items[i]->path;
        const bool is_valid = scene_check_prefab(before, d.path, NULL) == PH_OK;
        const prefab_version old = load_version(&d, is_valid ? before : fallback);
        const prefab_version current = load_version(&d, after);
        if (old.plan.instances.count > 0 && current.plan.instances.count > 0)
            compare_versions(&d, &old, &current);
    }
    *count = d.edits.count;
    return d.edits.items;
}
