#include "editor/panels/source_links.h"

#include "editor/widgets/widgets.h"
#include "platform/file_query.h"
#include "workbench/external_tools.h"

#include <ctype.h>

// Returns 0 unless `*text` starts with a colon and a number, which it then advances past.
static uint32_t parse_number(const char **text) {
    if (**text != ':' || !isdigit((unsigned char)(*text)[1])) return 0;
    char *end;
    const unsigned long number = strtoul(*text + 1, &end, 10);
    *text = end;
    return (uint32_t)PH_MIN(number, UINT32_MAX);
}

// A path may contain spaces, so each word before `end` is tried as its start.
static const char *find_file_ending_at(editor *e, const char *text, const char *end) {
    for (const char *start = text; start < end; start += strcspn(start, " \t('\"[=") + 1) {
        const char *path = ph_arena_text(&e->scratch, start, (size_t)(end - start));
        if (path[0] != '/')
            path = ph_arena_format(&e->scratch, "%s/%s", editor_get_project(e)->root, path);
        if (os_is_regular_file(path)) return path;
    }
    return NULL;
}

source_location source_find_in_text(editor *e, const char *text) {
    for (const char *colon = text; (colon = strchr(colon, ':')); colon++) {
        const char *rest = colon;
        const uint32_t line = parse_number(&rest);
        const char *file = line ? find_file_ending_at(e, text, colon) : NULL;
        if (file) return (source_location){file, {line, parse_number(&rest)}};
    }
    return (source_location){.file = ""};
}

// With no workbench, a failure is added to the problems that the window shows.
static void open_without_workbench(editor *e, source_location location) {
    const tool_launcher launcher = {.loop = os_loop_create()};
    if (!launcher.loop) return;
    const char *path = os_resolve_path(&e->scratch, location.file);
    ph_error err;
    if (tools_open_source(launcher, path, location.place, &err) != PH_OK)
        ph_problems_add(&e->problems, PH_WARNING, &err);
    os_loop_destroy(launcher.loop);
}

void source_open(editor *e, source_location location) {
    if (!e->workbench) {
        open_without_workbench(e, location);
        return;
    }
    SEND(e, open_source, .file = ph_value_text(location.file),
         .line = integer_or_null(location.place.line),
         .column = integer_or_null(location.place.column));
}

void source_handle_interaction(editor *e, ui_interaction interaction, source_location location) {
    if (!location.file[0]) return;
    const char *text = format_location(&e->scratch, location.file, location.place);
    if (interaction.tooltip_due) tooltip_draw("Click to open, right-click to copy", text);
    if (interaction.right_clicked) SDL_SetClipboardText(text);
    if (interaction.clicked) source_open(e, location);
}

void source_draw_label(editor *e, source_location location, ui_rect *row, bool is_hovered) {
    if (!location.file[0]) return;
    const char *text =
        format_location(&e->scratch, editor_shorten_path(e, location.file), location.place);
    const float width = ph_min(ui_measure(text, UI_MONO).x, row->width);
    if (is_hovered) ui_fill((ui_rect){row->x, row->y + row->height - 4, width, 1}, COLOR_ACCENT, 0);
    label_left(row, text, UI_MONO, COLOR_ACCENT);
}

void stack_frame_draw(editor *e, const char *name, const ph_stack_frame *frame, ui_rect rect) {
    const source_location location = {frame->file, {frame->line, 0}};
    const ui_interaction interaction = row_interact(name, rect, false);
    rect = rect_inset(rect, SPACING, 0);
    icon_left(&rect, ICON_NONE, COLOR_NONE);
    label_left(&rect, frame->function[0] ? frame->function : "?", UI_MONO,
               frame->file[0] ? COLOR_TEXT : COLOR_TEXT_FAINT);
    source_draw_label(e, location, &rect, interaction.hovered);
    source_handle_interaction(e, interaction, location);
}

static void on_editor_entered(editor *e, const ph_value *unused, const char *command) {
    (void)unused;
    SEND(e, preferences, .code_editor = ph_value_text(command));
}

static void open_editor_dialog(editor *e, const ph_value *preferences) {
    const char *command = get_text(preferences, "code_editor");
    dialog_open(e, &(dialog){.title = "Code editor",
                             .message = "A command such as `code`, or one with {file}, {line} and "
                                        "{column}. If empty: $VISUAL, or the desktop's handler.",
                             .text = command,
                             .buttons = {"Set"},
                             .on_submit = on_editor_entered});
}

void source_choose_editor(editor *e) {
    editor_command_then(e, CALL(e, preferences), open_editor_dialog);
}
