// The Problems panel: the game's fault with its stack, and build, file and setup errors.
#include "editor/panels/source_links.h"
#include "editor/panels/window_panels.h"
#include "editor/widgets/widgets.h"

#include <playhead/editing.h>
#include <playhead/monitor.h>

#include <inttypes.h>

typedef struct problem_row {
    ph_severity severity;
    const char *key, *message;
    source_location location;
    const ph_stack_frame *frame; // if set, it is the whole row
} problem_row;

typedef ARRAY(problem_row) problem_rows;

static void add_fault(editor *e, problem_rows *rows) {
    const ph_fault *fault = &e->status.fault;
    if (!fault->kind) return;
    const char *message =
        ph_arena_format(&e->scratch, "In tick %" PRIu64 ", %s", fault->tick, fault->message);
    rows->items[rows->count++] = (problem_row){PH_ERROR, "", message, .location.file = ""};
    for (uint32_t i = 0; i < fault->stack_count; i++)
        rows->items[rows->count++] = (problem_row){PH_INFO, .frame = &fault->stack[i]};
}

static void add_problems(const ph_problems *problems, problem_rows *rows) {
    for (uint32_t i = 0; i < problems->count; i++) {
        const ph_error *err = &problems->items[i].error;
        rows->items[rows->count++] =
            (problem_row){problems->items[i].severity, err->key, err->message,
                          .location = {err->file, err->place}};
    }
}

static problem_rows collect_problems(editor *e) {
    bool can_repair;
    const ph_problems *const sources[] = {
        ph_workbench_build_problems(e->workbench), ph_workbench_problems(e->workbench),
        ph_workbench_shader_problems(e->workbench), ph_workbench_setup(e->workbench, &can_repair)};
    uint32_t capacity = 1 + e->status.fault.stack_count;
    for (size_t i = 0; i < PH_COUNT(sources); i++) capacity += sources[i]->count;
    problem_rows rows = {.items = PH_ARENA_NEW(&e->scratch, problem_row, capacity)};
    add_fault(e, &rows);
    for (size_t i = 0; i < PH_COUNT(sources); i++) add_problems(sources[i], &rows);
    return rows;
}

uint32_t count_problems(editor *e) {
    const problem_rows rows = collect_problems(e);
    uint32_t count = 0;
    for (uint32_t i = 0; i < rows.count; i++) count += rows.items[i].severity != PH_INFO;
    return count;
}

static void draw_problem(editor *e, const problem_row *problem, uint32_t index, ui_rect rect) {
    const char *name =
        ph_arena_format(&e->scratch, "%s:%u", problem->frame ? "call" : "problem", index);
    if (problem->frame) {
        stack_frame_draw(e, name, problem->frame, rect);
        return;
    }
    ui_interaction interaction = row_interact(name, rect, false);
    rect = rect_inset(rect, SPACING, 0);
    icon_left(&rect, get_severity_icon(problem->severity), get_severity_color(problem->severity));
    source_draw_label(e, problem->location, &rect, interaction.hovered);
    if (problem->key[0]) label_left(&rect, problem->key, UI_MONO, COLOR_TEXT_SOFT);
    if (ui_label(rect, problem->message, UI_REGULAR, COLOR_TEXT) && interaction.tooltip_due) {
        tooltip_draw(problem->message, NULL);
        interaction.tooltip_due = false;
    }
    if (!interaction.hovered && !interaction.clicked) return;
    source_handle_interaction(e, interaction,
                              problem->location.file[0] ? problem->location
                                                        : source_find_in_text(e, problem->message));
}

void problem_list_draw(editor *e, ui_rect rect) {
    const problem_rows problems = collect_problems(e);
    ui_begin_area("problem-list", rect, COLOR_PANEL, 0);
    const ui_rows rows = ui_list(problems.count, ROW_HEIGHT, false);
    for (uint32_t i = rows.first; i < rows.end; i++)
        draw_problem(e, &problems.items[i], i, list_row(rows, i));
    if (problems.count == 0) placeholder_draw(rect, "No problems");
    ui_end_area();
}
