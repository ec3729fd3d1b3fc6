#include "requests/outline_query.h"

#include "base/strings.h"
#include "base/value_literals.h"

#include <playhead/builtin.h>
#include <playhead/component.h>
#include <playhead/parts.h>
#include <playhead/tiles.h>

typedef ARRAY(uint32_t) slot_set;

static int compare_slots(const void *a, const void *b) {
    const uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

static bool has_slot(const slot_set *set, uint32_t slot) {
    return set->count > 0 && bsearch(&slot, set->items, set->count, sizeof slot, compare_slots);
}

static slot_set open_slots(ph_world *world, const ph_value *names, const ph_value *more) {
    slot_set set = {0};
    for (uint32_t i = 0; i < names->count + more->count; i++) {
        const ph_value *name = i < names->count ? &names->items[i] : &more->items[i - names->count];
        const ph_object object = ph_object_try_find(world, get_text(name, ""));
        if (!ph_object_is_none(object)) ARRAY_PUSH(set, object.slot);
    }
    if (set.count > 0) qsort(set.items, set.count, sizeof *set.items, compare_slots);
    return set;
}

// The scene's tile maps. Each is one row, whose children are its tiles.
typedef struct map_rows {
    ph_value names;
    bool *is_open;
} map_rows;

static const char *format_map_target(const map_rows *maps, uint32_t index, ph_arena *arena) {
    return ph_arena_format(arena, PH_TILE_MAP_PREFIX "%s", maps->names.items[index].text);
}

// Returns the number of maps if the root `object` is not a tile.
static uint32_t find_map(const map_rows *maps, ph_world *world, ph_object object) {
    if (maps->names.count == 0 || !ph_object_is_placement(world, object)) return maps->names.count;
    const char *name = ph_object_name(world, object);
    const size_t length = ph_tile_parse_name(name, &(ph_cell){0});
    uint32_t index = 0;
    for (; index < maps->names.count; index++) {
        const char *map = maps->names.items[index].text;
        if (strncmp(map, name, length) == 0 && !map[length]) break;
    }
    return index;
}

static bool has_text(const ph_value *texts, const char *text) {
    for (uint32_t i = 0; i < texts->count; i++) {
        if (text_equal(get_text(&texts->items[i], ""), text)) return true;
    }
    return false;
}

// Iterative, since the hierarchy may be as deep as the scene is large.
static void add_tree(outline *o, ph_world *world, ph_object root, uint32_t root_depth,
                     const slot_set *open) {
    uint32_t depth = root_depth;
    for (ph_object object = root;;) {
        const bool is_open = has_slot(open, object.slot);
        ARRAY_PUSH(o->rows, (outline_row){object, .depth = depth, .is_open = is_open});
        ph_object next = is_open ? ph_object_first_child(world, object) : (ph_object){0};
        depth += !ph_object_is_none(next);
        while (ph_object_is_none(next)) {
            if (depth == root_depth) return;
            next = ph_object_next_sibling(world, object);
            if (!ph_object_is_none(next)) break;
            object = ph_object_parent(world, object);
            depth--;
        }
        object = next;
    }
}

static bool matches_search(ph_world *world, ph_object object, const char *search) {
    static const char by_tag[] = "tag:";
    return text_starts_with(search, by_tag)
               ? ph_object_has_tag(world, object, search + strlen(by_tag))
               : strcasestr(ph_object_name(world, object), search) != NULL;
}

static void list_roots(outline *o, ph_world *world, const map_rows *maps) {
    o->roots.count = 0;
    for (ph_object object = {0}; !ph_object_is_none(object = ph_object_next(world, object));) {
        if (ph_object_is_none(ph_object_parent(world, object)))
            ARRAY_PUSH(o->roots, (outline_row){object, .map_index = find_map(maps, world, object)});
    }
}

static void list_rows(outline *o, ph_world *world, const char *search, const slot_set *open,
                      const map_rows *maps) {
    o->rows.count = 0;
    const uint32_t map_count = maps->names.count;
    // The last pass adds the roots that are not tiles.
    for (uint32_t k = 0; k <= map_count; k++) {
        const bool is_map = k < map_count;
        if (is_map && strcasestr(maps->names.items[k].text, search))
            ARRAY_PUSH(o->rows, (outline_row){.map_index = k, .is_open = maps->is_open[k]});
        if (search[0] || (is_map && !maps->is_open[k])) continue;
        for (uint32_t i = 0; i < o->roots.count; i++) {
            if (o->roots.items[i].map_index == k)
                add_tree(o, world, o->roots.items[i].object, is_map, open);
        }
    }
    if (!search[0]) return;
    for (ph_object object = {0}; !ph_object_is_none(object = ph_object_next(world, object));) {
        if (matches_search(world, object, search))
            ARRAY_PUSH(o->rows, (outline_row){.object = object});
    }
}

static void refresh_outline(outline *o, ph_world *world, const char *search, const slot_set *open,
                            const map_rows *maps) {
    ph_buffer encoded_params = {0};
    ph_value_encode(&maps->names, &encoded_params);
    const bool has_same_maps =
        encoded_params.size <= o->encoded_params.size &&
        memcmp(encoded_params.data, o->encoded_params.data, encoded_params.size) == 0;
    if (maps->names.count > 0)
        ph_buffer_append(&encoded_params, maps->is_open, maps->names.count * sizeof(bool));
    ph_buffer_append(&encoded_params, search, strlen(search) + 1);
    if (open->count > 0)
        ph_buffer_append(&encoded_params, open->items, open->count * sizeof *open->items);
    const uint64_t hierarchy = ph_world_hierarchy_hash(world);
    if (hierarchy != o->hierarchy_version || !has_same_maps) list_roots(o, world, maps);
    if (hierarchy != o->hierarchy_version || encoded_params.size != o->encoded_params.size ||
        memcmp(encoded_params.data, o->encoded_params.data, encoded_params.size) != 0) {
        list_rows(o, world, search, open, maps);
    }
    o->hierarchy_version = hierarchy;
    ph_buffer_free(&o->encoded_params);
    o->encoded_params = encoded_params;
}

static const char *get_kind(ph_world *world, ph_object object) {
    if (ph_object_is_placement(world, object)) return "prefab";
    ph_builtin_component best = {.key = ph_object_look(world, object).mesh.id ? "mesh" : "empty"};
    ph_builtin_component component;
    for (uint32_t i = 0; (component = ph_builtin_get_component(i)).key; i++) {
        if (component.outline_priority > best.outline_priority &&
            ph_component_has(world, object, component.type))
            best = component;
    }
    return best.key;
}

static ph_value row_to_value(ph_world *world, const outline_row *row, const map_rows *maps,
                             ph_arena *arena) {
    const ph_object object = row->object;
    if (ph_object_is_none(object)) {
        return TABLE(
            arena, MEMBER("name", maps->names.items[row->map_index]),
            MEMBER("depth", ph_value_integer(0)), MEMBER("kind", ph_value_text("tiles")),
            MEMBER("open", ph_value_bool(row->is_open)), MEMBER("hidden", ph_value_bool(false)),
            MEMBER("target", ph_value_text(format_map_target(maps, row->map_index, arena))));
    }
    const bool has_children = !ph_object_is_none(ph_object_first_child(world, object));
    return TABLE(arena, MEMBER("name", ph_value_text(ph_object_name(world, object))),
                 MEMBER("depth", ph_value_integer(row->depth)),
                 MEMBER("kind", ph_value_text(get_kind(world, object))),
                 MEMBER("open", has_children ? ph_value_bool(row->is_open) : (ph_value){0}),
                 MEMBER("hidden", ph_value_bool(ph_object_look(world, object).hidden)));
}

// Nearest ancestor first. A tile map is named by its target.
static ph_value list_ancestors(ph_world *world, ph_object object, const map_rows *maps,
                               ph_arena *arena) {
    ARRAY(ph_value) names = {0};
    while (!ph_object_is_none(object)) {
        const ph_object parent = ph_object_parent(world, object);
        const uint32_t map = find_map(maps, world, object);
        if (!ph_object_is_none(parent)) {
            ARRAY_PUSH(names, ph_value_text(ph_object_name(world, parent)));
        } else if (map < maps->names.count) {
            ARRAY_PUSH(names, ph_value_text(format_map_target(maps, map, arena)));
        }
        object = parent;
    }
    const ph_value borrowed = ph_value_array(names.items, names.count);
    const ph_value copy = ph_value_copy(arena, &borrowed);
    ARRAY_FREE(names);
    return copy;
}

static ph_value locate_row(const outline *o, ph_object object, ph_value ancestors,
                           ph_arena *arena) {
    for (uint32_t i = 0; !ph_object_is_none(object) && i < o->rows.count; i++) {
        if (!ph_object_equal(o->rows.items[i].object, object)) continue;
        return TABLE(arena, MEMBER("row", ph_value_integer(i)), MEMBER("ancestors", ancestors));
    }
    return (ph_value){0};
}

ph_value outline_query(outline *o, ph_world *world, const ph_value *params, ph_arena *arena) {
    const ph_object revealed = ph_object_try_find(world, get_text(params, "reveal"));
    map_rows maps = {0};
    ph_world_names(world, "tiles", arena, &maps.names);
    const ph_value ancestors = list_ancestors(world, revealed, &maps, arena);
    const ph_value named = get_array(params, "open");
    maps.is_open = PH_ARENA_NEW(arena, bool, maps.names.count);
    for (uint32_t i = 0; i < maps.names.count; i++) {
        const char *target = format_map_target(&maps, i, arena);
        maps.is_open[i] = has_text(&named, target) || has_text(&ancestors, target);
    }
    slot_set open = open_slots(world, &named, &ancestors);
    refresh_outline(o, world, get_text(params, "search"), &open, &maps);
    ARRAY_FREE(open);

    const uint32_t first = (uint32_t)PH_MIN(get_count_or(params, "first", 0), o->rows.count);
    const uint32_t count =
        (uint32_t)PH_MIN(get_count_or(params, "count", 0), o->rows.count - first);
    ph_value *rows = PH_ARENA_NEW(arena, ph_value, count);
    for (uint32_t i = 0; i < count; i++)
        rows[i] = row_to_value(world, &o->rows.items[first + i], &maps, arena);
    return TABLE(arena, MEMBER("total", ph_value_integer(o->rows.count)),
                 MEMBER("first", ph_value_integer(first)),
                 MEMBER("rows", ph_value_array(rows, count)),
                 MEMBER("revealed", locate_row(o, revealed, ancestors, arena)));
}

void outline_free(outline *o) {
    ARRAY_FREE(o->roots);
    ARRAY_FREE(o->rows);
    ph_buffer_free(&o->encoded_params);
}
