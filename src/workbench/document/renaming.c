// Changing a target's name or id, together with the references to it.
#include "workbench/document/edit_batch.h"

#include "base/strings.h"
#include "base/target_syntax.h"
#include "base/value_literals.h"

// An expanded prefab instance has plain objects named "instance/inner". They are renamed with it,
// as during play.
static ph_status rename_placed_objects(batch *b, const table_location *location,
                                       const char *new_name) {
    const ph_value *objects = ph_value_member(file_get_root(location->file, NULL), "object");
    const char *prefix = ph_arena_format(&b->arena, "%s/", location->name);
    ARRAY(ph_edit) renames = {0};
    for (uint32_t i = 0; objects && i < objects->count; i++) {
        const char *name = get_text(&objects->items[i], "name"),
                   *inner = text_strip_prefix(name, prefix);
        if (!inner) continue;
        ARRAY_PUSH(renames,
                   (ph_edit){format_object_target(&b->arena, name), "name",
                             ph_value_text(ph_arena_format(&b->arena, "%s/%s", new_name, inner))});
    }
    ph_status status = PH_OK;
    for (uint32_t i = 0; status == PH_OK && i < renames.count; i++) {
        status = batch_update_scene(b);
        // A nested prefab instance has renamed its own objects already.
        if (status == PH_OK && document_get_table(b->doc, renames.items[i].target, &b->arena))
            status = batch_set_key(b, &renames.items[i]);
    }
    ARRAY_FREE(renames);
    return status;
}

ph_status batch_set_label(batch *b, const table_location *location, const ph_edit *edit) {
    const structure_mark mark = batch_mark_structure(b);
    const bool is_name = text_equal(edit->key, "name");
    bool changes_only_parents;
    ph_status status =
        rename_references(b->doc, edit, b->options.types, &b->arena, &changes_only_parents, b->err);
    if (status != PH_OK) return status;
    if (is_name) names_record_rename(b->doc, edit);
    if (is_name && location->table.parts[1].key) {
        rename_key(b->doc, location->file, &location->table, edit->value.text, &b->arena);
    } else {
        status = batch_write_key(b, location, edit);
    }
    if (status != PH_OK || b->doc->open_step.splices.count == mark.splice_count) return status;
    b->is_behind = b->has_new_names = true;
    const bool is_expanded =
        is_name &&
        get_bool(file_get_value(location->file, &location->table, &b->arena), "placement");
    if (is_expanded) return rename_placed_objects(b, location, edit->value.text);
    if (changes_only_parents) batch_apply_object_key(b, mark, location, edit);
    return PH_OK;
}
