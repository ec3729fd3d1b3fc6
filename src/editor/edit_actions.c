#include "editor/edit_actions.h"

#include "base/strings.h"
#include "base/target_syntax.h"
#include "editor/panels/window_panels.h"
#include "editor/viewport/viewport_tools.h"
#include "protocol/edit_values.h"

#define LIGHT_INTENSITY 10

void edits_send(editor *e, const ph_edit *edits, uint32_t count, bool merges) {
    SEND(e, edit, .edits = edits_to_value(&e->scratch, edits, count),
         .merge = ph_value_bool(merges));
}

void edits_set_all(editor *e, ph_value targets, const char *key, ph_value value) {
    ph_edit *edits = PH_ARENA_NEW(&e->scratch, ph_edit, targets.count);
    for (uint32_t i = 0; i < targets.count; i++) {
        edits[i] = (ph_edit){get_text(&targets.items[i], ""), key, value};
    }
    edits_send(e, edits, targets.count, false);
}

void edits_rename(editor *e, const char *target, const char *name) {
    if (text_equal(strchr(target, ':') + 1, name)) return;
    SEND(e, rename, .target = ph_value_text(target), .name = ph_value_text(name));
}

// The selection

void edits_select_created(editor *e, const ph_value *result) {
    SEND(e, select, .targets = get_array(result, "targets"));
    const bool is_object = parse_object_target(get_text(result, "targets.0")) != NULL;
    layout_show(e, is_object ? "outliner" : "library");
    layout_show(e, "inspector");
}

static void clear_selection(editor *e, const ph_value *result) {
    (void)result;
    editor_select(e, NULL, "replace");
}

static void on_rename_entered(editor *e, const ph_value *target, const char *name) {
    edits_rename(e, target->text, name);
}

void edits_rename_primary(editor *e) {
    const char *target = editor_get_primary(e);
    if (parse_object_target(target)) {
        outliner_rename(e);
        return;
    }
    if (editor_in_play(e)) {
        ph_workbench_note(e->workbench, PH_WARNING,
                          ph_arena_format(&e->scratch,
                                          "the running game may use %s by name; stop to rename it",
                                          target));
        return;
    }
    dialog_open(e, &(dialog){.title = "Rename",
                             .message = "References in the project's files follow. Those in the "
                                        "game's code do not.",
                             .text = get_name_part(target),
                             .buttons = {"Rename"},
                             .subject = ph_value_text(target),
                             .on_submit = on_rename_entered});
}

bool edits_can_share(const editor *e) {
    const char *target = editor_get_primary(e);
    ph_origin origin;
    return (text_starts_with(target, "material:") || text_starts_with(target, "sound:")) &&
           ph_scene_origin(ph_workbench_scene(e->workbench), target, &origin, NULL) == PH_OK &&
           !text_equal(origin.file, "project.toml");
}

void edits_share(editor *e) { SEND(e, share, .targets = editor_get_selection(e)); }

void edits_duplicate(editor *e) {
    editor_command_then(e, CALL(e, duplicate, .targets = editor_get_selection(e)),
                        edits_select_created);
}

void edits_delete_targets(editor *e, ph_value targets) {
    editor_command_then(e, CALL(e, delete, .targets = targets), clear_selection);
}

void edits_delete(editor *e) { edits_delete_targets(e, editor_get_selection(e)); }

void edits_reparent(editor *e, const char *parent) {
    SEND(e, reparent, .targets = editor_get_selection(e), .parent = text_or_null(parent));
}

void edits_unparent(editor *e) { edits_reparent(e, NULL); }

void edits_drop_to_floor(editor *e) { SEND(e, drop_to_floor, .targets = editor_get_selection(e)); }

void edits_keep_poses(editor *e) { SEND(e, keep, .poses = editor_get_selection(e)); }

// Adding

static void send_create(editor *e, const char *kind, const char *name, ph_value value,
                        const char *model) {
    const ph_command command =
        CALL(e, create, .kind = ph_value_text(kind), .name = ph_value_text(name), .value = value,
             .model = text_or_null(model));
    editor_command_then(e, viewport_add_drop(e, command, e->viewport.drop_position),
                        edits_select_created);
}

// `key` is "mesh", "prefab" or "model", or NULL for an empty object.
static void create_object(editor *e, const char *name, const char *key, const char *source) {
    const bool is_model = key && text_equal(key, "model");
    const ph_member member = MEMBER(key, text_or_null(source));
    send_create(e, "object", name, ph_value_table(&member, key && !is_model),
                is_model ? source : NULL);
}

// Names the object or the sound after the file.
void edits_add_file(editor *e, const char *kind, const char *path) {
    const char *slash = strrchr(path, '/'), *file = slash ? slash + 1 : path;
    const char *name = ph_arena_text(&e->scratch, file, strcspn(file, "."));
    if (text_equal(kind, "sound")) {
        send_create(e, "sound", name, TABLE(&e->scratch, MEMBER("file", ph_value_text(path))),
                    NULL);
    } else {
        create_object(e, name, kind, path);
    }
}

static void create_from_file(editor *e, const ph_value *kind, const char *path) {
    edits_add_file(e, kind->text, path);
}

static void create_tunable(editor *e, const ph_value *unused, const char *name) {
    (void)unused;
    send_create(e, "tunable", name,
                TABLE(&e->scratch, MEMBER("type", ph_value_text("float")),
                      MEMBER("default", ph_value_number(1))),
                NULL);
}

static void create_mover(editor *e) {
    const ph_value selected = editor_get_selection(e);
    value_list objects = {0};
    for (uint32_t i = 0; i < selected.count; i++) {
        const char *name = parse_object_target(selected.items[i].text);
        if (name) ARRAY_PUSH(objects, ph_value_text(name));
    }
    send_create(e, "mover", "mover",
                TABLE(&e->scratch, MEMBER("objects", list_finish(&objects, &e->scratch)),
                      MEMBER("kind", ph_value_text("slide")), MEMBER("axis", PH_XYZ(1, 0, 0)),
                      MEMBER("travel", PH_VALUES(PH_VALUE(0), PH_VALUE(2)))),
                NULL);
}

// It follows the selected object, if there is one.
static void create_rig(editor *e) {
    const ph_member members[] = {
        MEMBER("kind", ph_value_text("follow")), MEMBER("offset", PH_XYZ(0, 4, 8)),
        MEMBER("target", text_or_null(parse_object_target(editor_get_primary(e))))};
    send_create(e, "rig", "rig", ph_value_table(members, members[2].value.kind ? 3 : 2), NULL);
}

void edits_add(editor *e, const char *kind) {
    if (text_equal(kind, "light")) {
        send_create(e, kind, kind,
                    TABLE(&e->scratch, MEMBER("position", PH_XYZ(0, 0, 0)),
                          MEMBER("intensity", ph_value_integer(LIGHT_INTENSITY))),
                    NULL);
    } else if (text_equal(kind, "terrain")) {
        // Two tiles of 32 m each way, around the origin.
        send_create(e, kind, kind,
                    TABLE(&e->scratch, MEMBER("at", PH_XYZ(-32, 0, -32)),
                          MEMBER("tiles", PH_VALUES(PH_VALUE(2), PH_VALUE(2)))),
                    NULL);
    } else if (text_equal(kind, "mover")) {
        create_mover(e);
    } else if (text_equal(kind, "rig")) {
        create_rig(e);
    } else if (text_equal(kind, "material") || text_equal(kind, "layer")) {
        send_create(e, kind, kind, (ph_value){0}, NULL);
    } else if (text_equal(kind, "tunable")) {
        dialog_open(e, &(dialog){.title = "Add a tunable",
                                 .message = "Its name. It is a float that starts at 1.",
                                 .text = "tunable",
                                 .buttons = {"Add"},
                                 .on_submit = create_tunable});
    } else if (text_equal(kind, "prefab") || text_equal(kind, "model") ||
               text_equal(kind, "sound")) {
        const char *verb = text_equal(kind, "sound") ? "Add" : "Place";
        dialog_open(e, &(dialog){.title = ph_arena_format(&e->scratch, "%s a %s", verb, kind),
                                 .file_kind = kind,
                                 .subject = ph_value_text(kind),
                                 .on_submit = create_from_file});
    } else {
        create_object(e, kind, text_equal(kind, "object") ? NULL : "mesh", kind);
    }
}
