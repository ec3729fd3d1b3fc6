// Applies the edit of a prefab target to the prefab's file.
#include "workbench/document/edit_batch.h"

#include "base/qualified_targets.h"

// A scene calls a prefab's material or mesh "PATH:NAME" if another file defines NAME too.
static ph_value remove_path_prefix(const ph_edit *edit, ph_arena *arena) {
    const char *name =
        edit->value.kind == PH_VALUE_TEXT
            ? text_relative_to(edit->value.text, get_prefab_path(edit->target, arena), ':')
            : NULL;
    return name && name[0] ? ph_value_text(name) : edit->value;
}

// A load accepts a prefab with errors unless the scene places it, so this instantiates it.
static ph_status check_prefab(batch *b, const ph_scene *before, const char *target) {
    const ph_status status =
        ph_scene_get(b->doc->scene, target, "", &b->arena, &(ph_value){0}, b->err);
    if (status != PH_OK || !parse_object_target(target)) return status;
    return batch_check_components(b, before, b->doc->scene, parse_object_target(target));
}

ph_status batch_write_prefab_key(batch *b, const table_location *location, const ph_edit *edit) {
    b->is_behind = true;
    return batch_write_key(
        b, location, &(ph_edit){edit->target, edit->key, remove_path_prefix(edit, &b->arena)});
}

ph_status batch_set_prefab_key(batch *b, const table_location *location, const ph_edit *edit) {
    ph_scene *before = ph_scene_retain(b->doc->scene);
    const ph_edit local = {edit->target, edit->key, remove_path_prefix(edit, &b->arena)};
    const bool was_behind = b->is_behind;
    ph_status status = batch_set_with_reload(b, location, &local);
    if (status == PH_OK) status = batch_update_scene(b);
    if (status == PH_OK) status = check_prefab(b, before, edit->target);
    if (status != PH_OK) {
        document_set_scene(b->doc, ph_scene_retain(before));
        b->is_behind = was_behind;
    }
    ph_scene_release(before);
    return status;
}
