#include "core/scene/tile_layers.h"

#include "base/strings.h"
#include "base/suggestions.h"
#include "base/text_map.h"

#include <playhead/tiles.h>

// clang-format off
PH_STRUCT(tile_cell,
    PH_ARRAY(int32_t, at, 2, .flags = PH_REQUIRED));
// clang-format on

typedef struct tile_reader {
    const reflect_reader *reader;
    tile_layer layer;
    tile *tiles;
    text_map kinds;
} tile_reader;

static void add_tile(tile_reader *t, tile cell, const char *kind, const char *key) {
    cell.palette_index = map_find(&t->kinds, kind);
    if (cell.palette_index != NOT_FOUND) {
        t->tiles[t->layer.tile_count++] = cell;
        return;
    }
    suggestion search = {.input = kind};
    for (uint32_t i = 0; i < PH_MIN(t->layer.palette.count, 100); i++) {
        suggestion_add_candidate(&search, t->layer.palette.members[i].key);
    }
    report_error(t->reader, PH_UNKNOWN_NAME, cell.position, key,
                 "the palette has no \"%.40s\"; it has %s, and . is an empty cell", kind,
                 search.candidate_count > 0 ? search.known : "nothing");
}

static void read_row(tile_reader *t, const ph_value *row, ph_cell first) {
    int32_t i = 0;
    for (const char *at = row->text; *at && !is_problem_limit_reached(t->reader); i++) {
        char character[5] = {*at++};
        for (size_t size = 1; size < 4 && text_is_continuation(*at);) character[size++] = *at++;
        if (character[0] == '.') continue;
        const ph_place place = {row->place.line, row->place.column + 1 + (uint32_t)i};
        add_tile(t, (tile){first.i + i, first.j, .position = place}, character, "tiles.rows");
    }
}

static void read_cell(tile_reader *t, const ph_value *table) {
    tile_cell cell;
    if (!reflect_read(t->reader, "tiles.cells", &ph_type_tile_cell, &cell, table,
                      KEYS("tile", "authoring")))
        return;
    const ph_value *kind = read_required_text(t->reader, "tiles.cells", table, "tile");
    if (kind)
        add_tile(t, (tile){cell.at[0], cell.at[1], .position = table->place}, kind->text,
                 "tiles.cells.tile");
}

// Returns an empty array if `key` is absent or invalid.
static ph_value read_array(const reflect_reader *r, const ph_value *table, const char *key,
                           ph_value_kind item) {
    const ph_value *array = ph_value_member(table, key);
    bool valid = array && array->kind == PH_VALUE_ARRAY;
    for (uint32_t i = 0; valid && i < array->count; i++) valid = array->items[i].kind == item;
    if (array && !valid) {
        report_error(
            r, PH_WRONG_TYPE, array->place, join_key("tiles", key).text, "expected an array of %s",
            item == PH_VALUE_TEXT ? "texts, one for each row" : "tables, each with at and tile");
    }
    return valid ? *array : ph_value_array(NULL, 0);
}

tile_layer tiles_read(const reflect_reader *r, const ph_value *table, ph_arena *arena) {
    tile_reader t = {.reader = r};
    const ph_value *palette = ph_value_member(table, "palette");
    if (!palette && (ph_value_member(table, "rows") || ph_value_member(table, "cells")))
        report_error(r, PH_MISSING, table->place, "tiles.palette", "this key is required");
    if (!palette || !expect_table(r, "tiles.palette", palette)) return t.layer;
    t.layer.palette = *palette;
    for (uint32_t i = 0; i < palette->count; i++)
        map_add(&t.kinds, arena, palette->members[i].key, i);

    const ph_value rows = read_array(r, table, "rows", PH_VALUE_TEXT);
    const ph_value cells = read_array(r, table, "cells", PH_VALUE_TABLE);
    size_t count = cells.count;
    for (uint32_t i = 0; i < rows.count; i++) {
        for (const char *at = rows.items[i].text; *at; at++)
            count += *at != '.' && !text_is_continuation(*at);
    }
    if (rows.count > 0 && cells.count > 0) {
        report_error(r, PH_CONFLICT, cells.place, "tiles.cells", "give rows or cells, not both");
    } else if (count > MAX_OBJECTS) {
        report_error(r, PH_TOO_BIG, table->place, "tiles", "a scene holds at most %d objects",
                     MAX_OBJECTS);
    } else {
        t.layer.tiles = t.tiles = PH_ARENA_NEW(arena, tile, count);
        const ph_cell start = ph_tile_read_cell(table, "start");
        for (uint32_t i = 0; i < rows.count; i++)
            read_row(&t, &rows.items[i],
                     (ph_cell){start.i, start.j + (int32_t)(rows.count - 1 - i)});
        for (uint32_t i = 0; i < cells.count; i++) read_cell(&t, &cells.items[i]);
    }
    return t.layer;
}

ph_vec3 get_tile_position(const tile_grid *grid, tile cell) {
    const float i = (float)cell.i * grid->cell.x;
    const float j = (float)cell.j * grid->cell.y;
    const ph_vec3 steps[] = {
        [PH_GRID_XY] = {i, j, 0}, [PH_GRID_XZ] = {i, 0, -j}, [PH_GRID_YZ] = {0, j, -i}};
    return ph_vec3_add(grid->origin, steps[grid->plane]);
}
