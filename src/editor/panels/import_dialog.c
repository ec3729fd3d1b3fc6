// Choosing outside files to import, in a file browser or by dropping them on the window.
#include "base/strings.h"
#include "editor/overwrite_prompt.h"
#include "editor/panels/assets_panel.h"
#include "editor/panels/tile_panel.h"
#include "editor/widgets/widgets.h"
#include "platform/file_io.h"
#include "workbench/editing/asset_index.h"

#define BROWSER_WIDTH 560.0f
#define ENTRY_HEIGHT 24.0f
#define FIELD_HEIGHT 30.0f

// Searches the panel for the longest prefix that the imported files share.
static void reveal_imported(editor *e, const ph_value *result) {
    const ph_value files = get_array(result, "files");
    const char *first = get_text(&files, "0");
    size_t length = strlen(first);
    for (uint32_t i = 1; i < files.count; i++) {
        while (length > 0 &&
               (first[length - 1] != '/' || strncmp(first, files.items[i].text, length) != 0))
            length--;
    }
    const char *slash = memrchr(first, '/', length);
    assets_reveal(e, first, ph_arena_text(&e->scratch, first, slash ? (size_t)(slash - first) : 0));
    ph_workbench_note(e->workbench, PH_INFO,
                      files.count == 1
                          ? ph_arena_format(&e->scratch, "imported %s", first)
                          : ph_arena_format(&e->scratch, "imported %u files", files.count));
}

// Empties `paths`.
static void import_files(editor *e, name_set *paths) {
    value_list files = {0};
    for (uint32_t i = 0; e->workbench && i < paths->count; i++) {
        if (is_tiled_map(paths->items[i])) {
            tiles_import_map(e, paths->items[i]);
        } else {
            ARRAY_PUSH(files, ph_value_text(paths->items[i]));
        }
    }
    const ph_value list = list_finish(&files, &e->scratch);
    if (list.count > 0)
        editor_command_confirming(e, CALL(e, import, .paths = list), reveal_imported);
    name_set_free(paths);
}

void import_handle_drop(editor *e, const SDL_DropEvent *drop) {
    if (drop->type == SDL_DROPCOMPLETE) {
        import_files(e, &e->assets.dropped); // sdl2-compat leaves this event's `file` undefined
        return;
    }
    if (drop->type == SDL_DROPFILE) name_set_assign(&e->assets.dropped, drop->file, true);
    SDL_free(drop->file);
}

// The browser

static bool is_directory_entry(const char *entry) { return text_ends_with(entry, "/"); }

// Directories come first.
static int compare_entries(const void *first, const void *second) {
    const char *a = *(const char *const *)first, *b = *(const char *const *)second;
    const int order = is_directory_entry(b) - is_directory_entry(a);
    return order != 0 ? order : strcasecmp(a, b);
}

static void enter_directory(editor *e, const char *directory) {
    import_browser *b = &e->assets.browser;
    const char *real = os_realpath(&e->scratch, directory);
    text_format(b->directory, sizeof b->directory, "%s/", real && real[1] ? real : "");
    TEXT_COPY(b->typed_path, b->directory);
    name_set_free(&b->selected);
    ph_arena_reset(&b->arena);
    b->entries = os_glob(&b->arena, b->directory, "[!.]*");
    b->entry_count = 0;
    for (const char **path = b->entries; *path; path++) {
        const char *name = *path + strlen(b->directory) + 1;
        if (is_directory_entry(name) || is_importable(name) || is_tiled_map(name))
            b->entries[b->entry_count++] = name;
    }
    qsort((void *)b->entries, b->entry_count, sizeof *b->entries, compare_entries);
}

void import_open_dialog(editor *e) {
    import_browser *b = &e->assets.browser;
    const char *home = getenv("HOME");
    enter_directory(e, b->directory[0] ? b->directory : home ? home : editor_get_project(e)->root);
    b->opens = true;
}

// Returns true if a file was double-clicked.
static bool draw_entries(editor *e, ui_rect rect) {
    import_browser *b = &e->assets.browser;
    const char *entered = NULL;
    bool submits = false;
    ui_begin_area("import-files", rect, COLOR_FIELD, 0);
    const ui_rows rows = ui_list(b->entry_count, ENTRY_HEIGHT, false);
    for (uint32_t i = rows.first; i < rows.end; i++) {
        const char *name = b->entries[i];
        const char *path = ph_arena_format(&e->scratch, "%s%s", b->directory, name);
        const bool is_selected = name_set_has(&b->selected, path);
        ui_rect row = list_row(rows, i);
        const ui_interaction interaction = row_interact(name, row, is_selected);
        const bool toggles = interaction.shift_down || interaction.ctrl_down;
        if (interaction.pressed && !toggles) name_set_free(&b->selected);
        if (interaction.pressed) name_set_assign(&b->selected, path, !toggles || !is_selected);
        if (interaction.double_clicked && is_directory_entry(name)) entered = path;
        submits |= interaction.double_clicked && !toggles && !is_directory_entry(name);
        cut_left(&row, SPACING);
        icon_left(&row, is_directory_entry(name) ? ICON_CLOSED : ICON_FILE, COLOR_TEXT_SOFT);
        ui_label(row, name, UI_REGULAR, COLOR_TEXT);
    }
    if (b->entry_count == 0) placeholder_draw(rect, "No supported files");
    ui_end_area();
    if (entered) enter_directory(e, entered);
    return submits;
}

// Enter opens a typed directory, and imports a typed file or else the selection. Returns true for
// an import.
static bool draw_path_field(editor *e) {
    import_browser *b = &e->assets.browser;
    ui_rect row = ui_reserve((ui_point){0, FIELD_HEIGHT});
    if (icon_button("parent", ICON_UNDO, "Go to the parent directory", cut_left(&row, row.height)))
        enter_directory(e, ph_arena_format(&e->scratch, "%s..", b->directory));
    ui_text_field("path", row, "Path", b->typed_path, sizeof b->typed_path);
    if (!ui_enter_pressed()) return false;
    if (text_equal(b->typed_path, b->directory)) return b->selected.count > 0;
    const char *path = b->typed_path[0] == '/'
                           ? b->typed_path
                           : ph_arena_format(&e->scratch, "%s%s", b->directory, b->typed_path);
    if (os_is_directory(path)) {
        enter_directory(e, path);
        return false;
    }
    name_set_free(&b->selected);
    name_set_assign(&b->selected, path, true);
    return true;
}

void import_draw_dialog(editor *e, ui_rect screen) {
    import_browser *b = &e->assets.browser;
    const ui_rect anchor = {floorf((screen.width - BROWSER_WIDTH) / 2), floorf(screen.height / 10),
                            BROWSER_WIDTH, 0};
    if (b->opens) ui_open_popup("import", anchor);
    b->opens = false;
    if (!ui_begin_modal("import")) return;
    ui_paragraph("Import files", UI_HEADING, COLOR_TEXT);
    ui_paragraph("Ctrl+click selects several. A model brings the files that it names.", UI_REGULAR,
                 COLOR_TEXT_SOFT);
    bool submits = draw_path_field(e);
    const ui_rect list = ui_reserve((ui_point){0, floorf(screen.height * 0.4f)});
    submits |= draw_entries(e, list);
    ui_continue_below(rect_bottom_left(list).y + SPACING);
    ui_rect row = ui_reserve((ui_point){0, FIELD_HEIGHT});
    submits |= dialog_draw_button(&row, "Import", COLOR_ACCENT) && b->selected.count > 0;
    ui_end_popup(dialog_draw_button(&row, "Cancel", COLOR_CONTROL) || submits);
    if (submits) import_files(e, &b->selected);
}
