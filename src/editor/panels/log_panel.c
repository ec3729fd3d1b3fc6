// The workbench's log, filtered by severity and by text. Only the rows in view are drawn.
#include "base/strings.h"
#include "editor/actions.h"
#include "editor/panels/source_links.h"
#include "editor/panels/timeline_panel.h"
#include "editor/panels/window_panels.h"

#include <inttypes.h>

#define SOURCE_WIDTH 84.0f
#define SEARCH_WIDTH 220.0f

static const struct {
    const char *name, *label, *tip;
} severities[] = {
    [PH_INFO] = {"messages", "info", "Show or hide messages"},
    [PH_WARNING] = {"warnings", "warning", "Show or hide warnings"},
    [PH_ERROR] = {"errors", "error", "Show or hide errors"},
};

static const char *format_source(ph_arena *arena, const ph_log_line *line) {
    static const char *const names[] = {[PH_FROM_EDITOR] = "editor",
                                        [PH_FROM_FILES] = "files",
                                        [PH_FROM_BUILD] = "build",
                                        [PH_FROM_OUTPUT] = "output"};
    if (line->source != PH_FROM_GAME) return names[line->source];
    return ph_arena_format(arena, "tick %" PRIu64, line->tick);
}

static void filter_rows(editor *e) {
    log_panel *log = &e->log;
    const uint64_t end = ph_workbench_log_end(e->workbench);
    if (!log->stale && end == log->end) return;
    log->stale = false;
    log->end = end;
    log->first = PH_MAX(log->first, end - PH_MIN(end, PH_MAX_LOG_LINES));
    log->rows.count = 0;
    memset(log->counts, 0, sizeof log->counts);
    for (uint64_t number = log->first; number < end; number++) {
        const ph_log_line *line = ph_workbench_log_line(e->workbench, number);
        log->counts[line->severity]++;
        if (log->hidden[line->severity]) continue;
        if (strcasestr(line->text, log->search) || strcasestr(line->file, log->search)) {
            ARRAY_PUSH(log->rows, number);
        }
    }
}

static const ph_log_line *get_row_line(const editor *e, uint32_t row) {
    return ph_workbench_log_line(e->workbench, e->log.rows.items[row]);
}

bool log_has_rows(const editor *e) { return e->log.rows.count > 0; }

void log_clear(editor *e) {
    e->log.first = ph_workbench_log_end(e->workbench);
    e->log.stale = true;
}

void log_copy(editor *e) {
    filter_rows(e);
    ph_arena arena = {0};
    ph_buffer all = {0};
    for (uint32_t row = 0; row < e->log.rows.count; row++) {
        const ph_log_line *line = get_row_line(e, row);
        const char *location = line->file[0] ? format_location(&arena, line->file, line->place)
                                             : format_source(&arena, line);
        const char *text = ph_arena_format(&arena, "%s: %s: %s\n", location,
                                           severities[line->severity].label, line->text);
        ph_buffer_append(&all, text, strlen(text));
    }
    ph_buffer_append(&all, "", 1);
    SDL_SetClipboardText((const char *)all.data);
    ph_buffer_free(&all);
    ph_arena_free(&arena);
}

static void draw_severity_toggle(log_panel *log, ph_severity severity, ui_rect *row) {
    char count[16];
    text_format(count, sizeof count, "%u", log->counts[severity]);
    const bool is_visible = !log->hidden[severity];
    const button b = {
        .name = severities[severity].name,
        .caption = {get_severity_icon(severity), count, UI_MONO},
        .tip = severities[severity].tip,
        .fill = is_visible ? COLOR_POPUP : COLOR_NONE,
        .text_color = !is_visible             ? COLOR_TEXT_DISABLED
                      : log->counts[severity] ? get_severity_color(severity)
                                              : COLOR_TEXT_FAINT,
    };
    if (button_draw(&b, cut_button(row, b.caption))) {
        log->hidden[severity] = is_visible;
        log->stale = true;
    }
}

void log_draw_tools(editor *e, ui_rect rect) {
    log_panel *log = &e->log;
    filter_rows(e);
    action_button_right(e, ACTION_CLEAR_LOG, &rect, NULL, COLOR_NONE);
    action_button_right(e, ACTION_COPY_LOG, &rect, NULL, COLOR_NONE);
    cut_right(&rect, SPACING);
    draw_severity_toggle(log, PH_ERROR, &rect);
    draw_severity_toggle(log, PH_WARNING, &rect);
    draw_severity_toggle(log, PH_INFO, &rect);
    cut_right(&rect, SPACING);
    if (ui_text_field("search", cut_right(&rect, SEARCH_WIDTH), "Search", log->search,
                      sizeof log->search)) {
        log->stale = true;
    }
}

static bool has_reachable_tick(const editor *e, const ph_log_line *line, uint64_t number) {
    return line->source == PH_FROM_GAME && editor_in_play(e) && number >= e->log.play_first &&
           line->tick >= e->status.first_tick && line->tick <= e->status.last_tick;
}

// The first column seeks to the line's tick. So does the rest, unless it has a source location.
static void draw_row(editor *e, const ph_log_line *line, uint64_t number, ui_rect rect) {
    const char *name = ph_arena_format(&e->scratch, "%" PRIu64, number);
    ui_interaction interaction = ui_invisible_button(name, rect, true);
    const bool is_info = line->severity == PH_INFO;
    const ui_color color = get_severity_color(line->severity);
    if (!is_info || interaction.hovered)
        ui_fill(rect, with_alpha(color, interaction.hovered ? 0x1c : 0x10), 0);
    rect = rect_inset(rect, SPACING, 0);
    icon_left(&rect, get_severity_icon(line->severity), is_info ? COLOR_TEXT_DISABLED : color);
    const ui_rect first_column = cut_left(&rect, SOURCE_WIDTH);

    const source_location own_location = {line->file, line->place};
    source_location location = own_location;
    if (!line->file[0] && (interaction.hovered || interaction.clicked))
        location = source_find_in_text(e, line->text);
    const bool seeks = has_reachable_tick(e, line, number) &&
                       (!location.file[0] || interaction.pointer.x < rect.x);
    ui_label(first_column, format_source(&e->scratch, line), UI_MONO,
             seeks && interaction.hovered ? COLOR_ACCENT : COLOR_TEXT_FAINT);
    source_draw_label(e, own_location, &rect, interaction.hovered && !seeks);
    if (ui_label(rect, line->text, UI_MONO, is_info ? COLOR_TEXT : color) &&
        interaction.tooltip_due) {
        ui_begin_tooltip();
        ui_paragraph(line->text, UI_MONO, COLOR_TEXT);
        ui_end_tooltip();
        interaction.tooltip_due = false;
    }
    if (!seeks) source_handle_interaction(e, interaction, location);
    if (seeks && interaction.clicked) scrub_seek(e, line->tick);
}

void log_draw(editor *e, ui_rect rect) {
    const log_panel *log = &e->log;
    filter_rows(e);
    ui_begin_area("log", rect, COLOR_PANEL, 0);
    const ui_rows rows = ui_list(log->rows.count, ROW_HEIGHT, true);
    for (uint32_t row = rows.first; row < rows.end; row++) {
        draw_row(e, get_row_line(e, row), log->rows.items[row], list_row(rows, row));
    }
    if (log->rows.count == 0) {
        const char *message = log->first == log->end
                                  ? "Problems, build output and the game's log appear here"
                                  : "No line matches";
        placeholder_draw(rect, message);
    }
    ui_end_area();
}
