// Converts a stroke on a tile map to edits of the cells that it changes.
#include "requests/request_dispatch.h"

#include "base/strings.h"
#include "protocol/tile_options.h"

#include <playhead/tiles.h>

enum { MAX_STROKE_CELLS = 1 << 22 };

typedef struct stroke {
    ph_world *world;
    const char *map, *prefab;
    ph_arena *arena;
    edit_list edits;
} stroke;

// Both corners are inside it.
typedef struct cell_range {
    ph_cell min, max;
} cell_range;

static cell_range extend_range(cell_range range, ph_cell cell) {
    return (cell_range){{PH_MIN(range.min.i, cell.i), PH_MIN(range.min.j, cell.j)},
                        {PH_MAX(range.max.i, cell.i), PH_MAX(range.max.j, cell.j)}};
}

static int64_t get_width(cell_range range) { return (int64_t)range.max.i - range.min.i + 1; }

static double count_cells(cell_range range) {
    return (double)get_width(range) * ((double)range.max.j - range.min.j + 1);
}

// Returns the edit that gives `cell` its current prefab.
static ph_edit read_cell(const stroke *s, ph_cell cell) {
    ph_edit edit = {ph_arena_format(s->arena, PH_TILE_PREFIX "%s[%d,%d]", s->map, cell.i, cell.j),
                    "prefab", ph_value_text("")};
    ph_world_get(s->world, edit.target, edit.key, s->arena, &edit.value);
    return edit;
}

static void paint_cell(stroke *s, ph_edit cell) {
    if (!text_equal(cell.value.text, s->prefab))
        ARRAY_PUSH(s->edits, (ph_edit){cell.target, cell.key, ph_value_text(s->prefab)});
}

static void paint_line(stroke *s, ph_cell from, ph_cell to) {
    const int32_t step_count = PH_MAX(abs(to.i - from.i), abs(to.j - from.j));
    for (int32_t step = 0; step <= step_count; step++) {
        const double fraction = step > 0 ? (double)step / step_count : 0;
        paint_cell(s,
                   read_cell(s, (ph_cell){from.i + (int32_t)lround((to.i - from.i) * fraction),
                                          from.j + (int32_t)lround((to.j - from.j) * fraction)}));
    }
}

static void paint_rectangle(stroke *s, cell_range range) {
    for (int32_t j = range.min.j; j <= range.max.j; j++) {
        for (int32_t i = range.min.i; i <= range.max.i; i++)
            paint_cell(s, read_cell(s, (ph_cell){i, j}));
    }
}

static cell_range extend_to_tiles(const stroke *s, cell_range range) {
    for (ph_object object = {0}; !ph_object_is_none(object = ph_object_next(s->world, object));) {
        const char *name = ph_object_name(s->world, object);
        ph_cell cell;
        if (text_starts_with(name, s->map) && ph_tile_parse_name(name, &cell) == strlen(s->map))
            range = extend_range(range, cell);
    }
    return range;
}

static void flood_fill(stroke *s, ph_cell start, cell_range range) {
    const char *replaced = read_cell(s, start).value.text;
    bool *is_visited = PH_ARENA_NEW(s->arena, bool, (size_t)count_cells(range));
    ARRAY(ph_cell) stack = {0};
    ARRAY_PUSH(stack, start);
    while (stack.count > 0) {
        const ph_cell cell = stack.items[--stack.count];
        if (cell.i < range.min.i || cell.i > range.max.i || cell.j < range.min.j ||
            cell.j > range.max.j)
            continue;
        const int64_t index = (cell.j - range.min.j) * get_width(range) + (cell.i - range.min.i);
        if (is_visited[index]) continue;
        is_visited[index] = true;
        const ph_edit current = read_cell(s, cell);
        if (!text_equal(current.value.text, replaced)) continue;
        paint_cell(s, current);
        ARRAY_PUSH(stack, (ph_cell){cell.i, cell.j - 1});
        ARRAY_PUSH(stack, (ph_cell){cell.i, cell.j + 1});
        ARRAY_PUSH(stack, (ph_cell){cell.i - 1, cell.j});
        ARRAY_PUSH(stack, (ph_cell){cell.i + 1, cell.j});
    }
    ARRAY_FREE(stack);
}

// The parameters are `map`, `tool`, `at`, `via`, `to` and `prefab`, all present and validated.
ph_status serve_plan_paint(session_request *r) {
    stroke s = {ph_session_world(r->session), get_text(r->params, "map"),
                get_text(r->params, "prefab"), .arena = r->arena};
    const char *map_target = ph_arena_format(r->arena, PH_TILE_MAP_PREFIX "%s", s.map);
    if (ph_world_get(s.world, map_target, "plane", r->arena, &(ph_value){0}) != PH_OK)
        return (*r->err = *ph_world_error(s.world)).code;
    const paint_tool tool = (paint_tool)get_count_or(r->params, "tool", 0);
    const ph_cell at = ph_tile_read_cell(r->params, "at"), to = ph_tile_read_cell(r->params, "to");
    cell_range range = extend_range((cell_range){at, at}, to);
    if (tool == PAINT_FILL) range = extend_to_tiles(&s, range);
    if (tool == PAINT_BRUSH || tool == PAINT_ERASER) {
        const ph_value via = get_array(r->params, "via");
        for (uint32_t i = 0; i <= via.count; i++) {
            paint_line(&s, i > 0 ? ph_tile_read_cell(&via.items[i - 1], "") : at,
                       i < via.count ? ph_tile_read_cell(&via.items[i], "") : to);
        }
    } else if (count_cells(range) > MAX_STROKE_CELLS) {
        return ph_error_set(r->err, PH_TOO_BIG, "the stroke spans %.0f cells, expected at most %d",
                            count_cells(range), MAX_STROKE_CELLS);
    } else if (tool == PAINT_FILL) {
        flood_fill(&s, at, range);
    } else {
        paint_rectangle(&s, range);
    }
    r->result_edits = finish_edit_list(&s.edits, r->arena);
    return PH_OK;
}
