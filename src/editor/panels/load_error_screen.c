// The error page shown when the scene fails to load.
#include "editor/actions.h"
#include "editor/panels/source_links.h"
#include "editor/panels/window_panels.h"

#define PAGE_WIDTH 860.0f
#define PAGE_MARGIN 40.0f
#define BUTTON_HEIGHT 32.0f

static void draw_heading(editor *e, ui_rect *page) {
    ui_rect row = cut_top(page, BUTTON_HEIGHT);
    action_button_right(e, ACTION_RETRY, &row, "Try again", COLOR_ACCENT);
    ui_label(row, "The scene did not load", UI_HEADING, COLOR_TEXT);
    const uint32_t errors = e->problems.error_count;
    const char *text =
        ph_arena_format(&e->scratch, "%u %s in %s", errors, errors == 1 ? "error" : "errors",
                        e->path ? e->path : "the current directory");
    ui_label(cut_top(page, BUTTON_HEIGHT), text, UI_REGULAR, COLOR_TEXT_SOFT);
    cut_top(page, SPACING);
}

static void draw_problem(editor *e, uint32_t index) {
    ph_arena *arena = &e->scratch;
    const ph_problem *problem = &e->problems.items[index];
    const ph_error *err = &problem->error;
    const ui_color color = get_severity_color(problem->severity);
    const char *location = format_location(arena, err->file, err->place);
    location =
        ph_arena_format(arena, "%s%s%s", location, *location && *err->key ? "  " : "", err->key);

    icon_draw(get_severity_icon(problem->severity), ui_reserve((ui_point){ICON_SIZE, ICON_SIZE}),
              color);
    ui_same_line();
    ui_paragraph(err->message, UI_REGULAR, COLOR_TEXT);
    ui_rect row = ui_reserve((ui_point){0, ICON_SIZE + SPACING});
    const ui_interaction interaction =
        row_interact(ph_arena_format(arena, "problem:%u", index), row, false);
    icon_left(&row, ICON_NONE, COLOR_NONE);
    ui_label(row, location, UI_MONO, color);
    source_handle_interaction(e, interaction, (source_location){err->file, err->place});
}

void load_error_screen_draw(editor *e, ui_rect rect) {
    const ui_rect available =
        rect_inset(ui_begin_area("problems", rect, COLOR_PANEL, 0), PAGE_MARGIN, PAGE_MARGIN);
    ui_rect page = rect_centred(available, ph_min(available.width, PAGE_WIDTH), available.height);
    draw_heading(e, &page);
    ui_begin_area("problem-list", page, COLOR_FIELD, 2 * SPACING);
    for (uint32_t i = 0; i < e->problems.count; i++) draw_problem(e, i);
    ui_end_area();
    ui_end_area();
}
