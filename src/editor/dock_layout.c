// The viewport, with a dock on three of its sides.
#include "base/strings.h"
#include "editor/debug_actions.h"
#include "editor/panels/assets_panel.h"
#include "editor/panels/changes_panel.h"
#include "editor/panels/tile_panel.h"
#include "editor/panels/timeline_panel.h"
#include "editor/panels/window_panels.h"
#include "workbench/play/program_detection.h"

#define TOOLBAR_HEIGHT 46.0f
#define STATUS_HEIGHT 26.0f
#define SCRUB_HEIGHT 32.0f
#define TABS_HEIGHT 34.0f
#define SPLIT_SIZE 4.0f
#define MIN_VIEWPORT_SIZE 120.0f
#define DEFAULT_FRACTION 0.3f // of the available size, in a small window

typedef struct panel {
    const char *name, *title;
    dock_side side;
    void (*draw)(editor *e, ui_rect rect);
    void (*draw_tools)(editor *e, ui_rect rect); // optional
    float tools_width;            // the tools wrap below the tabs if less width is available
    uint32_t (*count)(editor *e); // shown in the tab; optional
    ui_color count_color;
    bool needs_scene; // hidden for an SDL game
} panel;

// Panels on the same side become tabs.
// clang-format off
static const panel panels[] = {
    {"outliner", "Objects", DOCK_LEFT, .draw = outliner_draw, .draw_tools = outliner_draw_tools,
        .needs_scene = true},
    {"library", "Scene", DOCK_LEFT, .draw = resources_draw, .needs_scene = true},
    {"inspector", "Inspector", DOCK_RIGHT, .draw = inspector_draw, .needs_scene = true},
    {"tiles", "Tiles", DOCK_RIGHT, .draw = tiles_draw_panel, .needs_scene = true},
    {"tunables", "Tunables", DOCK_RIGHT, .draw = tunables_draw, .needs_scene = true},
    {"globals", "Globals", DOCK_RIGHT, .draw = globals_draw},
    {"log", "Log", DOCK_BOTTOM, .draw = log_draw, .draw_tools = log_draw_tools, .tools_width = 360},
    {"assets", "Assets", DOCK_BOTTOM, .draw = assets_draw, .needs_scene = true},
    {"timeline", "Timeline", DOCK_BOTTOM, .draw = timeline_draw, .draw_tools = timeline_draw_tools,
        .tools_width = 280},
    {"changes", "Changes", DOCK_BOTTOM, .draw = changes_draw},
    {"compare", "Compare", DOCK_BOTTOM, .draw = compare_draw, .draw_tools = compare_draw_tools,
        .tools_width = 100},
    {"problems", "Problems", DOCK_BOTTOM, .draw = problem_list_draw,
        .count = count_problems, .count_color = COLOR_ERROR},
    {"pending", "Live edits", DOCK_BOTTOM, .draw = pending_draw, .draw_tools = pending_draw_tools,
        .tools_width = 230, .count = count_pending_edits, .count_color = COLOR_PENDING},
    {"systems", "Systems", DOCK_BOTTOM, .draw = system_list_draw,
        .count = count_missing_systems, .count_color = COLOR_ERROR},
    {"timing", "Timing", DOCK_BOTTOM, .draw = timing_draw},
    {"session", "Session", DOCK_BOTTOM, .draw = session_draw, .draw_tools = session_draw_tools,
        .tools_width = 100},
};
// clang-format on

static const struct {
    const char *name;
    ui_rect (*cut)(ui_rect *rect, float size);
    ui_point growth; // the drag direction that enlarges the dock
    float default_size, min_size;
} sides[DOCK_COUNT] = {
    [DOCK_BOTTOM] = {"bottom", cut_bottom, {0, -1}, 190, TABS_HEIGHT},
    [DOCK_LEFT] = {"left", cut_left, {1, 0}, 250, 180},
    [DOCK_RIGHT] = {"right", cut_right, {-1, 0}, 350, 260},
};

void layout_show(editor *e, const char *name) {
    for (size_t i = 0; i < PH_COUNT(panels); i++) {
        if (text_equal(panels[i].name, name)) e->docks[panels[i].side].active_panel = &panels[i];
    }
}

const char *layout_get_active_name(const editor *e, dock_side side) {
    return e->docks[side].active_panel ? e->docks[side].active_panel->name : "";
}

static bool is_panel_shown(const editor *e, const panel *p) {
    return !p->needs_scene || !workbench_has_sdl_game(e->workbench);
}

// Returns false if the side has no panel to show.
static bool choose_active_panel(editor *e, dock_side side) {
    dock *d = &e->docks[side];
    if (d->active_panel && !is_panel_shown(e, d->active_panel)) d->active_panel = NULL;
    for (const panel *p = panels; !d->active_panel && p < panels + PH_COUNT(panels); p++) {
        if (p->side == side && is_panel_shown(e, p)) d->active_panel = p;
    }
    return d->active_panel != NULL;
}

// Returns the width to add to each title. It is negative if the tabs need some of their margins.
static float get_tab_padding(const editor *e, dock_side side, float width) {
    float tab_count = 0;
    for (const panel *p = panels; p < panels + PH_COUNT(panels); p++) {
        if (p->side != side || !is_panel_shown(e, p)) continue;
        width -= caption_measure((caption){.text = p->title, .font = UI_STRONG});
        tab_count++;
    }
    return ph_clamp(floorf(width / tab_count), -SPACING, SPACING);
}

// Returns true if clicked.
static bool draw_tab(editor *e, const panel *p, bool is_active, float padding, ui_rect *row) {
    const caption title = {.text = p->title, .font = UI_STRONG};
    const uint32_t count = p->count ? p->count(e) : 0;
    const caption badge = {.text = ph_arena_format(&e->scratch, "%u", count), .font = UI_STRONG};
    const float badge_width = count ? caption_measure(badge) - SPACING : 0;
    ui_rect tab = cut_left(row, caption_measure(title) + badge_width + padding);
    const ui_interaction interaction = ui_invisible_button(p->name, tab, true);
    if (is_active) {
        ui_fill(tab, COLOR_PANEL, 0);
        ui_fill((ui_rect){tab.x, tab.y, tab.width, 2}, COLOR_ACCENT, 0);
    }
    if (count) {
        ui_rect pill = rect_centred(cut_right(&tab, badge_width), badge_width, 18);
        pill.x -= SPACING;
        ui_fill(pill, p->count_color, pill.height / 2);
        caption_draw(badge, pill, COLOR_NONE, COLOR_TEXT_ON_FILL);
    }
    caption_draw(title, tab, COLOR_NONE,
                 is_active || interaction.hovered ? COLOR_TEXT : COLOR_TEXT_FAINT);
    return interaction.clicked;
}

// Removes the tab bar's height from `rect`.
static void draw_tabs(editor *e, dock_side side, ui_rect *rect) {
    dock *d = &e->docks[side];
    const float height = d->wraps ? 2 * TABS_HEIGHT : TABS_HEIGHT;
    ui_rect available = ui_begin_area(sides[side].name, cut_top(rect, height), COLOR_BAR, 0);
    ui_rect row = cut_top(&available, TABS_HEIGHT);
    const float padding = get_tab_padding(e, side, row.width);
    for (const panel *p = panels; p < panels + PH_COUNT(panels); p++) {
        if (p->side != side || !is_panel_shown(e, p)) continue;
        if (draw_tab(e, p, d->active_panel == p, padding, &row)) d->active_panel = p;
    }
    const panel *p = d->active_panel;
    d->wraps = row.width < p->tools_width;
    if (d->wraps) ui_fill(row = available, COLOR_PANEL, 0);
    if (p->draw_tools && row.height > 0) {
        p->draw_tools(e, rect_centred(row, row.width - 2 * SPACING, CONTROL_HEIGHT));
    }
    ui_end_area();
}

// Removes the dock and its splitter from `available`.
static void draw_dock(editor *e, dock_side side, ui_rect *available) {
    dock *d = &e->docks[side];
    const ui_point growth = sides[side].growth;
    const bool is_horizontal = growth.x != 0;
    const float min = sides[side].min_size;
    const float extent = is_horizontal ? available->width : available->height;
    const float max = ph_max(extent - MIN_VIEWPORT_SIZE, min);
    const float initial_size =
        ph_clamp(floorf(extent * DEFAULT_FRACTION), min, sides[side].default_size);
    const float size = roundf(ph_clamp(d->size > 0 ? d->size : initial_size, min, max));
    ui_rect rect = sides[side].cut(available, size);

    const ui_rect split = sides[side].cut(available, SPLIT_SIZE);
    const ui_interaction interaction = ui_invisible_button(sides[side].name, split, true);
    if (interaction.hovered || interaction.is_pressed) {
        ui_set_pointer(is_horizontal ? UI_POINTER_RESIZE_X : UI_POINTER_RESIZE_Y);
        ui_fill(split, with_alpha(COLOR_ACCENT, interaction.is_pressed ? 0xff : 0x80), 0);
    }
    if (interaction.is_pressed) {
        d->size = ph_clamp(size + interaction.drag.x * growth.x + interaction.drag.y * growth.y,
                           min, max);
    }

    draw_tabs(e, side, &rect);
    if (rect.height > 0) d->active_panel->draw(e, rect);
}

// A pause shows the docks again, for inspection.
static bool is_viewport_maximized(const editor *e) {
    return e->play_options.maximizes && (e->status.state == PH_PLAYING || e->status.starting);
}

ui_rect layout_draw_panels(editor *e, ui_rect rect) {
    toolbar_draw(e, cut_top(&rect, TOOLBAR_HEIGHT));
    status_line_draw(e, cut_bottom(&rect, STATUS_HEIGHT));
    rect = rect_inset(rect, 0, 1);
    if (!e->workbench) return rect;
    for (dock_side side = 0; side < DOCK_COUNT && !is_viewport_maximized(e); side++) {
        if (choose_active_panel(e, side)) draw_dock(e, side, &rect);
    }
    scrub_bar_draw(e, cut_bottom(&rect, SCRUB_HEIGHT));
    banners_draw(e, &rect);
    return rect;
}

void layout_draw(editor *e, ui_rect rect) {
    debug_update(e);
    dialog_draw(e, rect);
    import_draw_dialog(e, rect);
    (e->workbench ? viewport_draw : load_error_screen_draw)(e, layout_draw_panels(e, rect));
}
