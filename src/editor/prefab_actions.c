#include "editor/prefab_actions.h"

#include "base/file_kinds.h"
#include "base/qualified_targets.h"
#include "editor/overwrite_prompt.h"
#include "editor/viewport/viewport_tools.h"

// All zeros if no file defines the primary target.
static ph_origin get_primary_origin(const editor *e) {
    ph_origin origin = {0};
    if (e->workbench && editor_get_primary(e)[0])
        ph_scene_origin(ph_workbench_scene(e->workbench), editor_get_primary(e), &origin, NULL);
    return origin;
}

bool prefabs_can_create(const editor *e) { return is_instanced_kind(editor_get_primary(e)); }

bool prefabs_can_close(const editor *e) { return e->status.prefab; }

// No file has an instance that the game spawned, so during play the inspection tells.
bool prefabs_can_apply(const editor *e) {
    const ph_value *inspection = &e->queries[QUERY_INSPECTION].result;
    const ph_origin origin = get_primary_origin(e);
    return !e->status.starting &&
           (origin.prefab || origin.placement ||
            (editor_in_play(e) && (get_array(inspection, "prefab_targets").count > 0 ||
                                   get_array(inspection, "overrides").count > 0)));
}

// The played scene lacks an instance that this play has created, so there the command decides.
bool prefabs_can_unpack(const editor *e) {
    const ph_origin origin = get_primary_origin(e);
    return (origin.prefab && !origin.placement) ||
           (editor_in_play(e) && !origin.file && parse_object_target(editor_get_primary(e)));
}

// A running world does not have the instance.
static void select_instance(editor *e, const ph_value *result) {
    if (!editor_in_play(e)) editor_select(e, get_text(result, "targets.0"), "replace");
}

static void on_name_entered(editor *e, const ph_value *targets, const char *name) {
    if (!name[0]) return;
    const char *path =
        ph_arena_format(&e->scratch, "%s%s", name, is_prefab_path(name) ? "" : PREFAB_SUFFIX);
    editor_command_confirming(
        e, CALL(e, create_prefab, .targets = *targets, .path = ph_value_text(path)),
        select_instance);
}

void prefabs_create(editor *e) {
    dialog_open(e, &(dialog){.title = "Create a prefab",
                             .message = "Its name, or its path relative to the project directory.",
                             .text = get_name_part(editor_get_primary(e)),
                             .buttons = {"Create"},
                             .subject = editor_get_selection(e),
                             .on_submit = on_name_entered});
}

static void frame_opened_prefab(editor *e, const ph_value *status) {
    (void)status;
    if (editor_get_primary(e)[0]) tools_frame_selection(e);
}

static void on_file_chosen(editor *e, const ph_value *unused, const char *path) {
    (void)unused;
    prefabs_open_file(e, path);
}

void prefabs_open(editor *e) {
    const ph_origin origin = get_primary_origin(e);
    if (origin.prefab || origin.placement) {
        editor_command_then(e, CALL(e, open_prefab, .target = ph_value_text(editor_get_primary(e))),
                            frame_opened_prefab);
    } else {
        dialog_open(e, &(dialog){.title = "Open a prefab",
                                 .file_kind = "prefab",
                                 .on_submit = on_file_chosen});
    }
}

void prefabs_open_file(editor *e, const char *path) {
    editor_command_then(e, CALL(e, open_prefab, .path = ph_value_text(path)), frame_opened_prefab);
}

void prefabs_apply(editor *e) { SEND(e, apply_prefab, .targets = editor_get_selection(e)); }

void prefabs_revert(editor *e) { SEND(e, revert_prefab, .targets = editor_get_selection(e)); }

void prefabs_unpack(editor *e) { SEND(e, unpack_prefab, .targets = editor_get_selection(e)); }
