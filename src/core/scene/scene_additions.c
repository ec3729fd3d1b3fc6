// What a later load of a scene has gained, as edits that create it in a running world.
#include <playhead/content.h>

#include "base/qualified_targets.h"
#include "base/value_literals.h"
#include "core/scene/instantiation_plan.h"

typedef struct addition_search {
    const ph_scene *before, *after;
    ph_arena *arena;
    PLAN_LIST(ph_edit) creations;
} addition_search;

static bool has_prefab(const ph_scene *scene, const char *path) {
    return scene_check_prefab(scene, path, NULL) == PH_OK;
}

// A prefab brings its own materials and meshes when it loads.
static bool comes_with_prefab(const addition_search *s, const ph_origin *origin) {
    return origin->placement || (source_find_prefab(s->after->source, origin->file) &&
                                 !has_prefab(s->before, origin->file));
}

static ph_value remove_null_members(ph_value table, ph_arena *arena) {
    for (uint32_t i = table.count; i-- > 0;) {
        if (table.members[i].value.kind == PH_VALUE_NONE)
            table = table_without(arena, table, table.members[i].key);
    }
    return table;
}

static void add_new_entries(addition_search *s, entry_kind kind) {
    const tables *before = &s->before->tables, *after = &s->after->tables;
    for (uint32_t row = 0; row < tables_entry_count(after, kind); row++) {
        const char *name = tables_get_entry_name(after, kind, row);
        if (tables_find_entry(after, kind, name, NULL) != row ||
            tables_find_entry(before, kind, name, NULL) != NO_ROW)
            continue;
        const char *target = ph_arena_format(s->arena, "%s:%s", get_entry_noun(kind), name);
        ph_origin origin;
        ph_value table;
        if (ph_scene_origin(s->after, target, &origin, NULL) != PH_OK ||
            comes_with_prefab(s, &origin) ||
            ph_scene_get(s->after, target, "", s->arena, &table, NULL) != PH_OK)
            continue;
        const char *object = find_member_text(&table, "object");
        if (object && tables_find_object(before, object, NULL) == NO_SLOT) continue;
        const ph_text id = tables_get_label(after, kind, row)->id;
        table = table_with(s->arena, table,
                           (ph_member)MEMBER("id", text_or_null(tables_get_text(after, id))));
        PLAN_PUSH(s->arena, s->creations,
                  (ph_edit){target, "", remove_null_members(table, s->arena)});
    }
}

static void add_new_prefabs(addition_search *s) {
    for (uint32_t i = 0; i < s->after->source->prefabs.count; i++) {
        const char *path = s->after->source->prefabs.items[i]->path;
        if (ph_scene_check_prefab(s->before, path, NULL) == PH_OK ||
            ph_scene_check_prefab(s->after, path, NULL) != PH_OK)
            continue;
        const char *target = ph_arena_format(s->arena, PREFAB_FILE_PREFIX "%s", path);
        PLAN_PUSH(s->arena, s->creations, (ph_edit){target, "", ph_value_table(NULL, 0)});
    }
}

const ph_edit *ph_scene_list_additions(const ph_scene *before, const ph_scene *after,
                                       bool is_shared, ph_arena *arena, uint32_t *count) {
    static const entry_kind level_kinds[] = {ENTRY_MATERIAL, ENTRY_MESH, ENTRY_LIGHT, ENTRY_SOUND};
    addition_search s = {before, after, .arena = arena};
    if (is_shared) {
        add_new_entries(&s, ENTRY_TUNABLE);
        add_new_prefabs(&s);
    } else {
        for (size_t i = 0; i < PH_COUNT(level_kinds); i++) add_new_entries(&s, level_kinds[i]);
    }
    *count = s.creations.count;
    return s.creations.items;
}

const char *const *ph_scene_get_directories(const ph_scene *scene, uint32_t *count) {
    *count = scene->source->directories.count;
    return scene->source->directories.items;
}
