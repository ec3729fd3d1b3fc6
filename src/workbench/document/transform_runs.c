// Applies a run of edits to objects' transforms with one copy of the scene, rather than one each.
#include "workbench/document/edit_batch.h"

#include "base/target_syntax.h"
#include "base/text_map.h"
#include "base/value_literals.h"

#include <playhead/scene_structure.h>

static bool is_transform_edit(const ph_edit *edit) {
    return parse_object_target(edit->target) && edit->value.kind == PH_VALUE_ARRAY &&
           (text_equal(edit->key, "at") || text_equal(edit->key, "rotate") ||
            text_equal(edit->key, "scale"));
}

uint32_t count_transform_edits(const ph_edit *edits, uint32_t count) {
    uint32_t length = 0;
    while (length < count && is_transform_edit(&edits[length])) length++;
    return length;
}

// Omits the edits that change nothing. Returns false if no file defines a target.
static bool collect_changes(batch *b, const ph_edit *edits, uint32_t count,
                            ph_object_change *changes, uint32_t *change_count) {
    ph_arena scratch = {0};
    text_map changed_targets = {0};
    const ph_edit *edit = edits;
    for (ph_origin origin; edit != edits + count &&
                           ph_scene_origin(b->doc->scene, edit->target, &origin, NULL) == PH_OK;
         edit++) {
        ph_arena_reset(&scratch);
        // An edit may give its target by id.
        const char *key = ph_arena_format(&b->arena, "%s %s/%s", edit->key,
                                          origin.placement ? origin.placement : "", origin.name);
        ph_value current = {0};
        ph_scene_get(b->doc->scene, edit->target, edit->key, &scratch, &current, NULL);
        const ph_value rounded = round_to_floats(&edit->value, &scratch);
        if (!map_has(&changed_targets, key) && values_identical(&current, &rounded)) continue;
        map_add(&changed_targets, &b->arena, key, 0);
        changes[(*change_count)++] = (ph_object_change){
            edit->target, .table = TABLE(&b->arena, MEMBER(edit->key, edit->value))};
    }
    ph_arena_free(&scratch);
    return edit == edits + count;
}

bool batch_apply_transforms(batch *b, const ph_edit *edits, uint32_t count) {
    ph_object_change *changes = PH_ARENA_NEW(&b->arena, ph_object_change, count);
    uint32_t change_count = 0;
    if (b->is_behind || !collect_changes(b, edits, count, changes, &change_count)) return false;
    if (change_count == 0) return true;
    ph_scene *scene =
        ph_scene_edit_structure(b->doc->scene, PH_STRUCTURE_SET_VALUES, changes, change_count);
    if (!scene) return false;

    const step_position position = step_get_position(b->doc);
    const structure_mark mark = batch_mark_structure(b);
    batch writer = *b;
    writer.arena = (ph_arena){0};
    ph_status status = PH_OK;
    for (uint32_t i = 0; status == PH_OK && i < change_count; i++) {
        ph_arena_reset(&writer.arena);
        const ph_member *member = changes[i].table.members;
        const ph_edit edit = {changes[i].target, member->key, member->value};
        table_location location;
        status = locate_table(b->doc, edit.target, &writer.arena, &location, b->err);
        if (status == PH_OK) status = batch_write_key(&writer, &location, &edit);
    }
    ph_arena_free(&writer.arena);
    if (status == PH_OK) {
        document_set_scene(b->doc, scene);
        b->is_behind = !batch_move_lines(b, mark);
    } else {
        step_rewind(b->doc, position);
        ph_scene_release(scene);
    }
    return status == PH_OK;
}
