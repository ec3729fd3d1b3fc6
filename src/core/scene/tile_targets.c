#include "core/scene/tile_targets.h"

#include "base/suggestions.h"
#include "base/target_syntax.h"
#include "base/value_literals.h"
#include "core/scene/edited_origins.h"
#include "core/scene/prefab_targets.h"
#include "core/scene/tile_layers.h"

#define CELL_SYNTAX_MESSAGE "this target is written \"" PH_TILE_PREFIX "NAME[i,j]\""

// Accepts only the spelling of "%d", so that a cell has one name.
static const char *parse_index(const char *text, char terminator, int32_t *index) {
    const char *digits = text + (text[0] == '-');
    if (digits[0] < '0' || digits[0] > '9') return NULL;
    const char *end = digits;
    int64_t number = 0;
    while (*end >= '0' && *end <= '9' && number <= INT32_MAX) number = number * 10 + (*end++ - '0');
    if (digits != text) number = -number;
    if (*end != terminator || (digits[0] == '0' && end != text + 1) || number != (int32_t)number)
        return NULL;
    *index = (int32_t)number;
    return end + 1;
}

size_t ph_tile_parse_name(const char *name, ph_cell *cell) {
    const char *bracket = strrchr(name, '[');
    const char *rest = bracket ? parse_index(bracket + 1, ',', &cell->i) : NULL;
    if (rest) rest = parse_index(rest, ']', &cell->j);
    return rest && !rest[0] ? (size_t)(bracket - name) : 0;
}

ph_cell ph_tile_read_cell(const ph_value *table, const char *key) {
    const ph_value pair = get_array(table, key);
    return (ph_cell){(int32_t)fmin(fmax(get_number_or(&pair, "0", 0), -1e9), 1e9),
                     (int32_t)fmin(fmax(get_number_or(&pair, "1", 0), -1e9), 1e9)};
}

// Maps

void source_add_tile_maps(scene_source *source, const source_unit *unit) {
    ph_arena *arena = &source->arena;
    for (const source_table *p = unit->tables; p != unit->tables + unit->table_count; p++) {
        if (p->section != SECTION_TILES) continue;
        const ph_value table =
            table_without(arena, table_without(arena, p->table, "rows"), "cells");
        const source_table map = {SECTION_TILES, p->index, p->text,
                                  ph_arena_format(arena, "%s", p->name),
                                  .table = ph_value_copy(arena, &table)};
        // So that a path equals the value of the cells that have its prefab.
        const ph_value palette = get_value(&map.table, "palette");
        for (uint32_t i = 0; palette.kind == PH_VALUE_TABLE && i < palette.count; i++) {
            ph_value *path = (ph_value *)&palette.members[i].value;
            const source_unit *prefab = source_find_prefab(source, get_text(path, ""));
            if (prefab) path->text = prefab->path;
        }
        ARRAY_PUSH(source->tile_maps, map);
    }
}

static const source_table *find_map(const ph_scene *scene, const char *name, size_t length,
                                    ph_error *err) {
    const source_table *maps = scene->source->tile_maps.items;
    const uint32_t count = scene->source->tile_maps.count;
    for (uint32_t i = 0; i < count; i++) {
        if (strncmp(maps[i].name, name, length) == 0 && !maps[i].name[length]) return &maps[i];
    }
    char input[MAX_TEXT_BYTES + 1];
    text_format(input, sizeof input, "%.*s", (int)length, name);
    suggestion search = {.input = input};
    for (uint32_t i = 0; i < count; i++) suggestion_add_candidate(&search, maps[i].name);
    suggestion_error(&search, PH_UNKNOWN_NAME, "tile map", err);
    return NULL;
}

static const source_table *find_target_map(const ph_scene *scene, const char *target,
                                           ph_error *err) {
    return find_map(scene, get_name_part(target), strlen(get_name_part(target)), err);
}

const source_table *find_map_of_tile(const ph_scene *scene, const char *name, ph_cell *cell,
                                     ph_error *err) {
    const size_t length = ph_tile_parse_name(name, cell);
    if (length > 0) return find_map(scene, name, length, err);
    ph_error_set(err, PH_UNKNOWN_NAME, CELL_SYNTAX_MESSAGE);
    return NULL;
}

// The load has validated the table.
static tile_grid read_grid(const source_table *map) {
    tile_grid grid = PH_DEFAULT(tile_grid);
    ph_problems ignored = {0};
    reflect_read(&(reflect_reader){.problems = &ignored}, "", &ph_type_tile_grid, &grid,
                 &map->table, sections[SECTION_TILES].other_keys);
    ph_problems_free(&ignored);
    return grid;
}

static ph_value get_palette(const source_table *map) {
    const ph_value *palette = ph_value_member(&map->table, "palette");
    return palette ? *palette : ph_value_table(NULL, 0);
}

ph_value ph_scene_list_tile_maps(const ph_scene *scene, ph_arena *arena) {
    value_list maps = {0};
    for (uint32_t i = 0; i < scene->source->tile_maps.count; i++) {
        const source_table *map = &scene->source->tile_maps.items[i];
        const tile_grid grid = read_grid(map), steps = {grid.cell, .plane = grid.plane};
        const ph_vec3 i_step = get_tile_position(&steps, (tile){.i = 1});
        const ph_vec3 j_step = get_tile_position(&steps, (tile){.j = 1});
        ARRAY_PUSH(maps, TABLE(arena, MEMBER("name", ph_value_text(map->name)),
                               MEMBER("palette", get_palette(map)),
                               MEMBER("origin", vector_value(arena, grid.origin)),
                               MEMBER("i_step", vector_value(arena, i_step)),
                               MEMBER("j_step", vector_value(arena, j_step))));
    }
    return list_finish(&maps, arena);
}

ph_value list_tile_map_names(const ph_scene *scene, ph_arena *arena) {
    value_list names = {0};
    for (uint32_t i = 0; i < scene->source->tile_maps.count; i++)
        ARRAY_PUSH(names, ph_value_text(scene->source->tile_maps.items[i].name));
    return list_finish(&names, arena);
}

ph_status tile_map_get_origin(const ph_scene *scene, const char *target, ph_origin *origin,
                              ph_error *err) {
    const source_table *map = find_target_map(scene, target, err);
    if (!map) return PH_UNKNOWN_NAME;
    *origin = (ph_origin){map->text->path, scene_shift_position(scene, map->text, map->table.place),
                          sections[SECTION_TILES].key, map->index, .name = map->name};
    return PH_OK;
}

// Cells

// Returns "" if the object is absent, or is not a prefab instance.
static const char *get_tile_prefab(const ph_scene *scene, const tables *t, const char *name) {
    const uint32_t slot = tables_find_object(t, name, NULL);
    const char *path = slot != NO_SLOT && tables_is_instance(t, slot)
                           ? scene_find_instance_prefab(scene, t, slot)
                           : NULL;
    return path ? path : "";
}

ph_status tile_target_get(const ph_scene *scene, const tables *t, const char *target,
                          const char *key, ph_arena *arena, ph_value *value, ph_error *err) {
    const char *name = get_name_part(target);
    const source_table *map = is_cell_target(target)
                                  ? find_map_of_tile(scene, name, &(ph_cell){0}, err)
                                  : find_target_map(scene, target, err);
    if (!map) return PH_UNKNOWN_NAME;
    ph_value table;
    if (is_cell_target(target)) {
        table = TABLE(arena, MEMBER("prefab", ph_value_text(get_tile_prefab(scene, t, name))));
    } else {
        const tile_grid grid = read_grid(map);
        table =
            table_with(arena, reflect_write(&(reflect_heap){0}, &ph_type_tile_grid, &grid, arena),
                       (ph_member)MEMBER("palette", get_palette(map)));
    }
    *value = get_value(&table, key);
    return value->kind != PH_VALUE_NONE
               ? PH_OK
               : set_key_error(err, PH_UNKNOWN_KEY, key, "%.200s has no such key", target);
}

// Merges `value` into `table` at the dotted `key`, which may be "".
static ph_value merge_at_key(ph_value table, const char *key, ph_value value, ph_arena *arena) {
    if (key[0]) {
        const size_t length = strcspn(key, ".");
        const char *first = ph_arena_text(arena, key, length);
        value = merge_at_key(get_value(&table, first), key + length + (key[length] != '\0'), value,
                             arena);
        return table_with(arena, table, (ph_member)MEMBER(first, value));
    }
    if (table.kind != PH_VALUE_TABLE || value.kind != PH_VALUE_TABLE) return value;
    for (uint32_t i = 0; i < value.count; i++)
        table = merge_at_key(table, value.members[i].key, value.members[i].value, arena);
    return table;
}

// Converts the entries of the map's `set` for the tile `name` to keys of the table `object`.
static ph_value add_overrides(ph_value object, const source_table *map, const char *name,
                              ph_arena *arena) {
    const ph_value set = get_value(&map->table, "set");
    for (uint32_t i = 0; i < set.count; i++) {
        const char *key = text_strip_prefix(set.members[i].key, name + strlen(map->name));
        ph_value value = set.members[i].value;
        if (!key) continue;
        if (key[0] == '/') {
            value = table_with(arena, get_value(&object, "set"), (ph_member)MEMBER(key + 1, value));
            object = table_with(arena, object, (ph_member)MEMBER("set", value));
        } else {
            object = merge_at_key(object, strip_leading_dots(key), value, arena);
        }
    }
    return object;
}

ph_status tile_plan_replacement(const ph_scene *scene, const tables *t, const ph_edit *edit,
                                ph_arena *arena, tile_replacement *replacement, ph_error *err) {
    const char *name = get_name_part(edit->target);
    ph_cell cell;
    const source_table *map = find_map_of_tile(scene, name, &cell, err);
    if (!map) return PH_UNKNOWN_NAME;
    const ph_status status = ph_tile_check_edit(edit, err);
    if (status != PH_OK) return status;

    const char *path = get_text(&edit->value, "");
    const source_unit *prefab = source_find_prefab(scene->source, path);
    if (prefab) path = prefab->path;
    const char *current = get_tile_prefab(scene, t, name);
    *replacement = (tile_replacement){.removed_slot = NO_SLOT};
    if (text_equal(path, current)) return PH_OK;
    if (current[0]) replacement->removed_slot = tables_find_object(t, name, NULL);
    if (!path[0]) return PH_OK;

    const tile_grid grid = read_grid(map);
    const ph_vec3 at = get_tile_position(&grid, (tile){.i = cell.i, .j = cell.j});
    const ph_value object =
        TABLE(arena, MEMBER("name", ph_value_text(name)), MEMBER("prefab", ph_value_text(path)),
              MEMBER("at", PH_XYZ((double)at.x, (double)at.y, (double)at.z)));
    // An undo or a discard that restores the authored tile restores its overrides too.
    const bool is_authored = text_equal(path, get_tile_prefab(scene, &scene->tables, name));
    replacement->added_object = is_authored ? add_overrides(object, map, name, arena) : object;
    return PH_OK;
}

ph_status ph_tile_check_edit(const ph_edit *edit, ph_error *err) {
    ph_cell cell;
    if (!ph_tile_parse_name(get_name_part(edit->target), &cell))
        return ph_error_set(err, PH_UNKNOWN_NAME, CELL_SYNTAX_MESSAGE);
    if (llabs(cell.i) > PH_MAX_TILE_INDEX || llabs(cell.j) > PH_MAX_TILE_INDEX) {
        return ph_error_set(err, PH_OUT_OF_RANGE, "got the cell [%d,%d], expected -%d to %d",
                            cell.i, cell.j, PH_MAX_TILE_INDEX, PH_MAX_TILE_INDEX);
    }
    if (!text_equal(edit->key, "prefab"))
        return ph_error_set(err, PH_UNKNOWN_KEY, "the only key of a cell is \"prefab\"");
    if (edit->value.kind == PH_VALUE_TEXT) return PH_OK;
    return ph_error_set(err, PH_WRONG_TYPE, "expected a prefab's path, or \"\" for an empty cell");
}
