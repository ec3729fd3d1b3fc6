#include "editor/clipboard_actions.h"

#include "editor/edit_actions.h"
#include "editor/viewport/viewport_tools.h"

// Logs a failure and returns false.
static bool write_clipboard(editor *e, const ph_value *result) {
    if (SDL_SetClipboardText(get_text(result, "text")) == 0) return true;
    ph_workbench_note(
        e->workbench, PH_ERROR,
        ph_arena_format(&e->scratch, "can't write the clipboard: %s", SDL_GetError()));
    return false;
}

static void on_copied(editor *e, const ph_value *result) { write_clipboard(e, result); }

static void on_copied_for_cut(editor *e, const ph_value *result) {
    if (write_clipboard(e, result)) edits_delete_targets(e, get_array(result, "targets"));
}

void clipboard_copy(editor *e) {
    editor_command_then(e, CALL(e, copy, .targets = editor_get_selection(e)), on_copied);
}

void clipboard_cut(editor *e) {
    editor_command_then(e, CALL(e, copy, .targets = editor_get_selection(e)), on_copied_for_cut);
}

void clipboard_paste(editor *e, int drops) {
    char *text = SDL_GetClipboardText();
    const ph_command command = CALL(e, paste, .text = ph_value_text(text));
    SDL_free(text);
    editor_command_then(e,
                        drops ? viewport_add_drop(e, command, e->viewport.drop_position) : command,
                        edits_select_created);
}
