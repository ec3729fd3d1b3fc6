// Closing a scene, to open another or to quit, and copying it.
#include "base/file_kinds.h"
#include "base/strings.h"
#include "editor/edit_actions.h"
#include "editor/overwrite_prompt.h"
#include "editor/panels/assets_panel.h"
#include "editor/window_state.h"
#include "workbench/editing/copy_commands.h"

static const char save_label[] = "Save", keep_label[] = "Keep and save";

static void on_scene_opened(editor *e, const ph_value *result) {
    (void)result;
    window_state_restore_scene(e);
    name_set_free(&e->outliner.open);
}

static void close_window(editor *e, const ph_value *result) {
    (void)result;
    e->closing = true;
}

// Runs `action`, a {command, path} table. COMMAND_NONE quits the editor.
static void close_scene(editor *e, const ph_value *action, bool discards) {
    const command_id id = (command_id)get_count_or(action, "command", COMMAND_NONE);
    const bool quits = id == COMMAND_NONE;
    if (quits && !discards) {
        e->closing = true;
        return;
    }
    if (quits) editor_send(e, COMMAND_STOP);
    if (discards && e->status.pending > 0) editor_send(e, COMMAND_DISCARD);
    if (quits) {
        // Recovered changes persist after the editor exits, unless explicitly discarded.
        if (e->status.unsaved) editor_send(e, COMMAND_REVERT);
        editor_command_then(e, CALL(e, status), close_window);
        return;
    }
    window_state_save(e);
    const ph_value path = get_value(action, "path"), discard = ph_value_bool(discards);
    editor_command_then(e,
                        id == COMMAND_NEW ? CALL(e, new, .path = path, .discard = discard)
                                          : CALL(e, open, .path = path, .discard = discard),
                        on_scene_opened);
}

// Each step runs only if the previous one succeeded, so an error loses no unsaved changes.

static void on_saved(editor *e, const ph_value *result) {
    (void)result;
    close_scene(e, &e->deferred_action, false);
}

static void save_and_close(editor *e, const ph_value *result) {
    (void)result;
    editor_command_then(e, CALL(e, save), on_saved);
}

static void on_save_dialog(editor *e, const ph_value *action, const char *pressed) {
    ph_arena_reset(&e->deferred_arena);
    e->deferred_action = ph_value_copy(&e->deferred_arena, action);
    if (text_equal(pressed, keep_label)) {
        editor_send(e, COMMAND_STOP);
        editor_command_then(e, CALL(e, keep), save_and_close);
    } else if (text_equal(pressed, save_label)) {
        save_and_close(e, NULL);
    } else {
        close_scene(e, action, true);
    }
}

static const char *format_pending_count(editor *e) {
    return ph_arena_format(&e->scratch, "%u live %s not kept", e->status.pending,
                           e->status.pending == 1 ? "edit is" : "edits are");
}

static void confirm_and_close(editor *e, command_id id, const char *path) {
    const ph_value action =
        TABLE(&e->scratch, MEMBER("command", count_value(id)), MEMBER("path", text_or_null(path)));
    const uint32_t pending = e->status.pending;
    if (!e->status.unsaved && pending == 0) {
        close_scene(e, &action, false);
        return;
    }
    const char *message =
        pending == 0
            ? ph_arena_format(&e->scratch, "Changes to %s are not saved.",
                              editor_format_files(e, FILE_UNSAVED))
            : ph_arena_format(&e->scratch, "%s%s.", format_pending_count(e),
                              e->status.unsaved ? ", and other changes are not saved" : "");
    dialog_open(e, &(dialog){.title = "Save your changes?",
                             .message = message,
                             .buttons = {pending > 0 ? keep_label : save_label, "Discard"},
                             .subject = action,
                             .on_submit = on_save_dialog});
}

// Returns the absolute path of a scene that is named from the project root, with or without its
// extension.
static const char *resolve_scene_name(editor *e, const char *name) {
    return ph_arena_format(&e->scratch, "%s/%s%s", editor_get_project(e)->root, name,
                           is_scene_path(name) ? "" : SCENE_SUFFIX);
}

void scenes_open_file(editor *e, const char *file) {
    confirm_and_close(e, COMMAND_OPEN, resolve_scene_name(e, file));
}

static void on_scene_chosen(editor *e, const ph_value *unused, const char *file) {
    (void)unused;
    scenes_open_file(e, file);
}

static void on_name_entered(editor *e, const ph_value *unused, const char *name) {
    (void)unused;
    if (name[0]) confirm_and_close(e, COMMAND_NEW, resolve_scene_name(e, name));
}

static void on_saved_as(editor *e, const ph_value *result) {
    (void)result;
    ph_workbench_note(
        e->workbench, PH_INFO,
        ph_arena_format(&e->scratch, "saved as %s", editor_get_project(e)->scene_file));
}

static void reveal_scenes(editor *e, const ph_value *result) {
    (void)result;
    assets_reveal(e, "", SCENE_SUFFIX);
}

static void on_copy_named(editor *e, const ph_value *opens_copy, const char *name) {
    if (!name[0]) return;
    const ph_value path = ph_value_text(resolve_scene_name(e, name));
    if (opens_copy->boolean) {
        editor_command_confirming(e, CALL(e, save_as, .path = path), on_saved_as);
    } else {
        editor_command_confirming(e, CALL(e, duplicate_scene, .path = path), reveal_scenes);
    }
}

static void prompt_for_copy(editor *e, bool opens_copy) {
    const char *file = editor_get_project(e)->scene_file, *suffix = strstr(file, SCENE_SUFFIX);
    const int stem_length = (int)(suffix ? (size_t)(suffix - file) : strlen(file));
    dialog_open(e, &(dialog){.title = opens_copy ? "Save the scene as" : "Duplicate the scene",
                             .message = "Its name, or its path relative to the project directory.",
                             .text = ph_arena_format(&e->scratch, "%.*s-copy", stem_length, file),
                             .buttons = {opens_copy ? "Save" : "Duplicate"},
                             .subject = ph_value_bool(opens_copy),
                             .on_submit = on_copy_named});
}

static void prompt_for_save_as(editor *e, const ph_value *result) {
    (void)result;
    prompt_for_copy(e, true);
}

static void on_pending_dialog(editor *e, const ph_value *unused, const char *pressed) {
    (void)unused;
    editor_command_then(e, text_equal(pressed, keep_label) ? CALL(e, keep) : CALL(e, discard),
                        prompt_for_save_as);
}

// Kept edits are unsaved changes, so the copy gets them and the original scene's file does not.
void scenes_save_as(editor *e) {
    if (e->status.pending == 0) {
        prompt_for_save_as(e, NULL);
        return;
    }
    dialog_open(e,
                &(dialog){.title = "Keep your live edits in the copy?",
                          .message = ph_arena_format(&e->scratch, "%s.", format_pending_count(e)),
                          .buttons = {keep_label, "Discard"},
                          .on_submit = on_pending_dialog});
}

void scenes_duplicate(editor *e) { prompt_for_copy(e, false); }

void scenes_create(editor *e) {
    dialog_open(e, &(dialog){.title = "New scene",
                             .message = "Its name, or its path relative to the project directory.",
                             .text = "level",
                             .buttons = {"Create"},
                             .on_submit = on_name_entered});
}

void scenes_open(editor *e) {
    dialog_open(e, &(dialog){.title = "Open a scene",
                             .file_kind = "scene",
                             .text = editor_get_project(e)->scene_file,
                             .on_submit = on_scene_chosen});
}

void scenes_quit(editor *e) { confirm_and_close(e, COMMAND_NONE, NULL); }

bool scenes_is_start_scene(const editor *e) {
    return e->workbench && workbench_has_start_scene_open(e->workbench);
}
