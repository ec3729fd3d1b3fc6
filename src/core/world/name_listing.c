// Name lists and the hierarchy hash, for editors.
#include "core/world/world_runtime.h"

#include "base/hash_functions.h"
#include "base/strings.h"
#include "base/suggestions.h"
#include "base/value_literals.h"
#include "core/scene/scene_assets.h"
#include "core/scene/scene_source.h"
#include "core/scene/tile_targets.h"

#include <playhead/content.h>

// Omits entries that cannot be looked up by name, such as a model's own materials.
static ph_value list_entry_names(const tables *t, entry_kind kind, ph_arena *arena) {
    ph_value *names = PH_ARENA_NEW(arena, ph_value, tables_entry_count(t, kind));
    uint32_t count = 0;
    for (uint32_t row = 0; row < tables_entry_count(t, kind); row++) {
        const char *name = tables_get_entry_name(t, kind, row);
        if (tables_find_entry(t, kind, name, NULL) != row) continue;
        names[count++] = ph_value_text(ph_arena_text(arena, name, strlen(name)));
    }
    return ph_value_array(names, count);
}

ph_status ph_world_names(ph_world *world, const char *kind, ph_arena *arena, ph_value *names) {
    if (!kind) return world_check_text(world, __func__, "kind", kind);
    if (text_equal(kind, "tiles")) {
        *names = list_tile_map_names(world->scene, arena);
        return PH_OK;
    }
    suggestion s = {.input = kind};
    for (entry_kind candidate = 0; candidate < ENTRY_KIND_COUNT; candidate++) {
        if (text_equal(get_entry_noun(candidate), kind)) {
            *names = list_entry_names(&world->tables, candidate, arena);
            return PH_OK;
        }
        suggestion_add_candidate(&s, get_entry_noun(candidate));
    }
    ph_error err;
    suggestion_error(&s, PH_UNKNOWN_NAME, "kind", &err);
    return world_report(world, __func__, &err);
}

ph_value ph_world_list_mesh_nodes(ph_world *world, const char *mesh_name, ph_arena *arena) {
    const scene_assets *assets = world->scene->assets;
    const uint32_t row = tables_find_entry(&world->tables, ENTRY_MESH, mesh_name, NULL);
    const asset *model = row == NO_ROW ? NULL : assets_get_model(assets, (ph_mesh_id){row + 1});
    value_list names = {0};
    text_map listed = {0};
    for (uint32_t i = 0; model && i < assets->meshes.items[row].part_count; i++) {
        const char *name = model->nodes[assets->mesh_sources.items[row].nodes[i]].name;
        if (name[0] && map_add(&listed, arena, name, i))
            ARRAY_PUSH(names, ph_value_text(ph_arena_text(arena, name, strlen(name))));
    }
    return list_finish(&names, arena);
}

uint64_t ph_world_hierarchy_hash(ph_world *world) {
    if (world->tables.store.open) {
        world_fail(world, __func__, PH_WRONG_STATE,
                   "nothing can be hashed in the middle of a tick");
        return 0;
    }
    // Names are offsets into the text column, so it is hashed too.
    static const uint32_t columns[] = {COLUMN_RECORD, COLUMN_LABEL, COLUMN_PARENT, COLUMN_HIERARCHY,
                                       COLUMN_TEXT};
    uint64_t hash = 0;
    for (size_t i = 0; i < PH_COUNT(columns); i++) {
        hash = hash_combine(hash, store_column_hash(&world->tables.store, columns[i]));
    }
    return hash;
}
