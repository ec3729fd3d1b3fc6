// Tiles, and prefab instances inside prefabs: objects that place a prefab and have no table of
// their own.
#include "workbench/document/table_location.h"

#include "base/strings.h"
#include "base/target_syntax.h"
#include "base/text_map.h"
#include "workbench/document/tile_text.h"

bool is_whole_tile(const table_location *location) {
    return location->inner && text_equal(location->table.parts[0].key, "tiles") &&
           !strchr(location->inner, '/');
}

void clear_tile(document *doc, const table_location *location, ph_arena *arena) {
    cell_change change = {.key = "."};
    ph_tile_parse_name(location->name, &change.cell);
    write_cells(doc, location, &change, 1, arena);
}

bool remove_override(document *doc, const table_location *location, const char *key,
                     ph_arena *arena) {
    toml_path path;
    resolve_key_path(location, key, arena, &path, NULL);
    if (!remove_value(doc, location->file, &path, arena)) return false;
    // An empty table would be an override itself.
    while (--path.count > location->table.count && !file_has_elements(location->file, &path))
        remove_value(doc, location->file, &path, arena);
    return true;
}

typedef struct override_collector {
    const char *name_prefix; // of the names inside the prefab instance
    ph_arena *arena;
    ARRAY(ph_member) overrides;
    text_map keys; // of `overrides`
} override_collector;

// `prefix` starts each key's full name. The first value found for a key takes precedence.
static void collect_overrides(override_collector *collector, const char *prefix,
                              const ph_value *set) {
    for (uint32_t i = 0; set && i < set->count; i++) {
        const ph_member *member = &set->members[i];
        const char *name = ph_arena_format(collector->arena, "%s%s", prefix, member->key);
        if (member->value.kind == PH_VALUE_TABLE && member->value.count > 0) {
            collect_overrides(collector, ph_arena_format(collector->arena, "%s.", name),
                              &member->value);
            continue;
        }
        const char *key = text_strip_prefix(name, collector->name_prefix);
        if (key && map_add(&collector->keys, collector->arena, key, 0))
            ARRAY_PUSH(collector->overrides,
                       (ph_member){key, .value = ph_value_copy(collector->arena, &member->value)});
    }
}

// The outermost prefab instance comes first, because its overrides win.
static void collect_from_instances(override_collector *collector, document *doc, const char *name) {
    ph_origin origin;
    ph_scene_origin(doc->scene, format_object_target(collector->arena, name), &origin, NULL);
    if (origin.placement) collect_from_instances(collector, doc, origin.placement);
    const toml_path path =
        path_key(path_index(path_key((toml_path){0}, origin.table), origin.index), "set");
    const char *prefix =
        text_equal(origin.table, "tiles")
            ? ph_arena_text(collector->arena, name, (size_t)(strrchr(name, '[') - name))
            : ph_arena_format(collector->arena, "%s/", name);
    collect_overrides(collector, prefix,
                      file_get_value(document_find(doc, origin.file), &path, collector->arena));
}

ph_value document_get_instance(document *doc, const char *name, ph_arena *arena) {
    ph_origin origin;
    if (ph_scene_origin(doc->scene, format_object_target(arena, name), &origin, NULL) != PH_OK ||
        !origin.prefab)
        return (ph_value){0};
    override_collector collector = {ph_arena_format(arena, "%s/", name), .arena = arena};
    collect_from_instances(&collector, doc, name);
    const ph_member members[] = {
        {"prefab", .value = ph_value_text(origin.prefab)},
        {"set", .value = ph_value_table(collector.overrides.items, collector.overrides.count)}};
    const ph_value table = ph_value_table(members, collector.overrides.count > 0 ? 2 : 1);
    const ph_value copy = ph_value_copy(arena, &table);
    ARRAY_FREE(collector.overrides);
    return copy;
}
