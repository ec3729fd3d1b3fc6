#include "editor/viewport/tile_tool.h"

#include "base/strings.h"
#include "editor/panels/window_panels.h"
#include "editor/viewport/camera_control.h"
#include "editor/viewport/viewport_tools.h"
#include "protocol/viewport_rows.h"

const ph_value *tiles_get_map(const editor *e) {
    const ph_value maps = get_array(&e->queries[QUERY_TILE_MAPS].result, "");
    for (uint32_t i = 0; i < maps.count; i++) {
        if (text_equal(get_text(&maps.items[i], "name"), e->tiles.map)) return &maps.items[i];
    }
    return maps.count > 0 ? maps.items : NULL;
}

bool tiles_are_available(const editor *e) { return tiles_get_map(e) != NULL; }

bool tiles_tool_is_active(const editor *e) {
    return e->tiles.has_tool && tiles_are_available(e) && tools_have_pointer(e);
}

bool tiles_is_tool_selected(const editor *e, int tool) {
    return e->tiles.has_tool && e->tiles.tool == (paint_tool)tool;
}

void tiles_select_tool(editor *e, paint_tool tool) {
    tile_editor *t = &e->tiles;
    if (t->stroke.is_pressed || t->stroke.needs_send) return;
    t->has_tool = true;
    t->tool = tool;
    const ph_value palette = get_value(tiles_get_map(e), "palette");
    if (!t->prefab[0] && palette.count > 0)
        TEXT_COPY(t->prefab, get_text(&palette.members[0].value, ""));
    e->viewport.brush.is_selected = false;
    layout_show(e, "tiles");
    // The game's own view gives it the pointer.
    if (!tools_have_pointer(e)) tiles_enter_2d_view(e);
}

void tiles_toggle_tool(editor *e, int tool) {
    if (tiles_is_tool_selected(e, tool) && tools_have_pointer(e)) {
        e->tiles.has_tool = false;
    } else {
        tiles_select_tool(e, (paint_tool)tool);
    }
}

// The grid

typedef struct cell_grid {
    ph_vec3 origin, i_step, j_step;
} cell_grid;

// Without a map, it is that of the XY plane.
static cell_grid get_grid(const editor *e) {
    const ph_value *map = tiles_get_map(e);
    cell_grid grid = {.i_step = {1, 0, 0}, .j_step = {0, 1, 0}};
    ROW_READ(get_value(map, "origin"), grid.origin);
    ROW_READ(get_value(map, "i_step"), grid.i_step);
    ROW_READ(get_value(map, "j_step"), grid.j_step);
    return grid;
}

void tiles_enter_2d_view(editor *e) {
    const cell_grid grid = get_grid(e);
    const ph_vec3 normal = ph_vec3_cross(grid.i_step, grid.j_step);
    e->viewport.is_2d = true;
    SEND(e, view, .axis = ph_value_text(normal.z > 0 ? "front" : normal.y > 0 ? "top" : "right"));
}

void tiles_toggle_2d_view(editor *e) {
    if (!view_is_2d(e)) {
        tiles_enter_2d_view(e);
        return;
    }
    e->viewport.is_2d = false;
    SEND(e, view, .reset = ph_value_bool(true), .free = ph_value_bool(false));
}

static float measure_steps(ph_vec3 offset, ph_vec3 step) {
    return roundf(ph_vec3_dot(offset, step) / ph_vec3_dot(step, step));
}

// Returns false if the pointer is not over a cell that can be painted.
static bool pick_cell(editor *e, ph_cell *cell) {
    const cell_grid grid = get_grid(e);
    const ph_camera *camera = ph_workbench_viewport(e->workbench)->view.camera;
    const ph_ray ray = viewport_get_ray(camera, e->viewport.rect, e->input.pointer);
    const ph_vec3 normal = ph_vec3_cross(grid.i_step, grid.j_step);
    const ph_vec3 from = ph_vec3_sub(ray.from, grid.origin);
    const float distance = -ph_vec3_dot(from, normal) / ph_vec3_dot(ray.direction, normal);
    const ph_vec3 offset = ph_vec3_add(from, ph_vec3_scale(ray.direction, distance));
    const float i = measure_steps(offset, grid.i_step), j = measure_steps(offset, grid.j_step);
    const bool is_valid = distance >= 0 && fabsf(i) <= (float)PH_MAX_TILE_INDEX &&
                          fabsf(j) <= (float)PH_MAX_TILE_INDEX;
    if (is_valid) *cell = (ph_cell){(int32_t)i, (int32_t)j};
    return is_valid;
}

// Strokes

static void on_painted(void *context, const ph_reply *reply) {
    tile_stroke *s = context;
    s->queued_count--;
    if (reply->error) s->is_pressed = s->needs_send = false;
}

static ph_value make_cell_value(ph_cell cell, ph_arena *arena) {
    return ph_value_floats(arena, (const float[]){(float)cell.i, (float)cell.j}, 2);
}

// A stroke merges only once it has made an undo step of its own.
static void send_stroke(editor *e) {
    const tile_editor *t = &e->tiles;
    tile_stroke *s = &e->tiles.stroke;
    const uint64_t revision = ph_workbench_get_status(e->workbench)->revision;
    if (!s->has_begun) s->revision = revision;
    ph_value *cells = PH_ARENA_NEW(&e->scratch, ph_value, s->cell_count);
    for (uint32_t i = 0; i < s->cell_count; i++)
        cells[i] = make_cell_value(s->cells[i], &e->scratch);
    const ph_command c = CALL(e, paint, .map = get_value(tiles_get_map(e), "name"),
                              .tool = ph_value_text(ph_type_paint_tool.options[t->tool]),
                              .tile = ph_value_text(s->erases ? "." : t->prefab), .at = cells[0],
                              .to = cells[s->cell_count - 1],
                              .via = ph_value_array(cells + 1, PH_MAX(s->cell_count, 2) - 2),
                              .merge = ph_value_bool(revision != s->revision));
    s->cells[0] = s->cells[s->cell_count - 1];
    s->cell_count = 1;
    s->needs_send = false;
    s->has_begun = true;
    s->queued_count++;
    editor_command(e, (ph_command){c.method, c.params, s, on_painted, .logs_refusal = true});
}

static void select_picked_prefab(editor *e, const ph_value *prefab) {
    TEXT_COPY(e->tiles.prefab, get_text(prefab, ""));
}

static void begin_stroke(editor *e) {
    tile_editor *t = &e->tiles;
    ph_cell cell;
    if (!pick_cell(e, &cell)) return;
    if (e->input.modifiers & KMOD_CTRL) {
        const char *target = ph_arena_format(&e->scratch, PH_TILE_PREFIX "%s[%d,%d]",
                                             get_text(tiles_get_map(e), "name"), cell.i, cell.j);
        editor_command_then(
            e, CALL(e, get, .target = ph_value_text(target), .key = ph_value_text("prefab")),
            select_picked_prefab);
        return;
    }
    t->stroke = (tile_stroke){.is_pressed = t->tool != PAINT_FILL,
                              .queued_count = t->stroke.queued_count,
                              .needs_send = t->tool != PAINT_RECTANGLE,
                              .erases = e->input.modifiers & KMOD_SHIFT || !t->prefab[0],
                              .session = e->status.session,
                              .cells = {cell},
                              .cell_count = 1};
}

static void extend_stroke(editor *e) {
    tile_stroke *s = &e->tiles.stroke;
    const ph_cell last = s->cells[s->cell_count - 1];
    ph_cell cell;
    if (!pick_cell(e, &cell) || (cell.i == last.i && cell.j == last.j)) return;
    const bool is_rectangle = e->tiles.tool == PAINT_RECTANGLE;
    s->cell_count = is_rectangle ? 2 : PH_MIN(s->cell_count + 1, MAX_UNSENT_CELLS);
    s->cells[s->cell_count - 1] = cell;
    s->needs_send |= !is_rectangle;
}

bool tiles_handle_event(editor *e, const SDL_Event *event, bool over_viewport) {
    tile_stroke *s = &e->tiles.stroke;
    const bool was_pressed = s->is_pressed;
    if (event->type == SDL_MOUSEMOTION && was_pressed) extend_stroke(e);
    if (event->type == SDL_MOUSEBUTTONUP && event->button.button == SDL_BUTTON_LEFT &&
        was_pressed) {
        s->is_pressed = false;
        s->needs_send |= e->tiles.tool == PAINT_RECTANGLE;
    }
    if (event->type != SDL_MOUSEBUTTONDOWN || event->button.button != SDL_BUTTON_LEFT ||
        !over_viewport || e->input.modifiers & KMOD_ALT || !tiles_tool_is_active(e))
        return was_pressed;
    // Several clicks may arrive in one iteration of the loop.
    if (s->needs_send) send_stroke(e);
    begin_stroke(e);
    return true;
}

void tiles_update(editor *e) {
    tile_editor *t = &e->tiles;
    query_request(&e->queries[QUERY_TILE_MAPS], CALL(e, tile_maps));
    const char *selected = text_strip_prefix(editor_get_primary(e), PH_TILE_MAP_PREFIX);
    if (selected) TEXT_COPY(t->map, selected);
    if (t->stroke.session != e->status.session || !tiles_tool_is_active(e))
        t->stroke.is_pressed = t->stroke.needs_send = false;
    // One command is queued at a time, so a slow scene gets longer lines instead of a backlog.
    if (t->stroke.needs_send && t->stroke.queued_count == 0) send_stroke(e);
}

void tiles_draw_cursor(editor *e) {
    const tile_stroke *s = &e->tiles.stroke;
    const bool is_hovering = e->input.pointer_in_window && !e->viewport.gesture &&
                             !ui_captures_pointer() &&
                             rect_contains(e->viewport.rect, e->input.pointer);
    ph_cell to;
    if (!tiles_tool_is_active(e) || !(s->is_pressed || is_hovering) || !pick_cell(e, &to)) return;
    const ph_cell from = s->is_pressed && e->tiles.tool == PAINT_RECTANGLE ? s->cells[0] : to;
    const float i[] = {(float)PH_MIN(from.i, to.i) - 0.5f, (float)PH_MAX(from.i, to.i) + 0.5f};
    const float j[] = {(float)PH_MIN(from.j, to.j) - 0.5f, (float)PH_MAX(from.j, to.j) + 0.5f};
    const cell_grid grid = get_grid(e);
    const ph_camera *camera = ph_workbench_viewport(e->workbench)->view.camera;
    ui_point corners[5];
    for (size_t k = 0; k < PH_COUNT(corners); k++) {
        const ph_vec3 offset = ph_vec3_add(ph_vec3_scale(grid.i_step, i[k == 1 || k == 2]),
                                           ph_vec3_scale(grid.j_step, j[k == 2 || k == 3]));
        if (!viewport_project(camera, e->viewport.rect, ph_vec3_add(grid.origin, offset),
                              &corners[k]))
            return;
    }
    ui_stroke(corners, PH_COUNT(corners), COLOR_SHADE, 4);
    ui_stroke(corners, PH_COUNT(corners), s->is_pressed ? COLOR_ACCENT : COLOR_TEXT, 2);
    const caption label = {.text = ph_arena_format(&e->scratch, "%d, %d", to.i, to.j),
                           .font = UI_SMALL};
    const ui_rect pill = {e->input.pointer.x + 16, e->input.pointer.y + 16, caption_measure(label),
                          ROW_HEIGHT};
    ui_fill(pill, COLOR_SHADE, ROUNDING);
    caption_draw(label, pill, COLOR_TEXT, COLOR_TEXT);
}
