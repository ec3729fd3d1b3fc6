#include "core/scene/clip_import.h"

#include "core/asset/shared_clips.h"

// Reports an error if no clip of `library` moves `model`, and a warning if some track is dropped.
static void check_library(loader *l, const asset *model, const asset *library, path_reference at) {
    const uint32_t *matches = model_match_targets(model, library, &l->arena);
    const char *unmatched_name = NULL;
    bool has_match = false, has_unmatched_weights = false;
    for (uint32_t i = 0; i < library->clip_count; i++) {
        for (uint32_t k = 0; k < library->clips[i].track_count; k++) {
            const uint32_t target = library->clips[i].tracks[k].target;
            if (matches[target] != NO_NODE) {
                has_match = true;
            } else if (target >= library->node_count) {
                has_unmatched_weights = true;
            } else if (!unmatched_name) {
                unmatched_name = library->nodes[target].name;
            }
        }
    }
    if (has_match && !unmatched_name && !has_unmatched_weights) return;
    ph_error err;
    if (unmatched_name) {
        ph_error_set(
            &err, PH_UNKNOWN_NAME, "\"%.200s\" animates %s, such as \"%.100s\"", at.path->text,
            has_match ? "some nodes that the model lacks" : "only nodes that the model lacks",
            unmatched_name);
    } else if (has_unmatched_weights) {
        ph_error_set(&err, PH_CONFLICT,
                     "\"%.200s\" animates morph targets or a visibility that the model lacks; its "
                     "node of that name needs as many targets, or a visibility channel of its own",
                     at.path->text);
    } else {
        ph_error_set(&err, PH_MISSING, "\"%.200s\" has no clip that moves a node", at.path->text);
    }
    ph_error_locate(&err, at.reader->file, at.path->place, at.key);
    ph_problems_add(at.reader->problems, has_match ? PH_WARNING : PH_ERROR, &err);
}

void import_shared_clips(loader *l, const reflect_reader *r, const char *mesh_key,
                         const ph_value *table, mesh_source *source) {
    const ph_value *paths = ph_value_member(table, "clips");
    if (!paths) return;
    const dotted_key key = join_key(mesh_key, "clips");
    bool is_valid = paths->kind == PH_VALUE_ARRAY;
    for (uint32_t i = 0; is_valid && i < paths->count; i++)
        is_valid = paths->items[i].kind == PH_VALUE_TEXT;
    if (!is_valid) {
        report_error(r, PH_WRONG_TYPE, paths->place, key.text,
                     "expected an array of model files, such as [\"models/walk.glb\"]");
        return;
    }
    const asset *model = l->assets->retained.items[source->asset];
    if (paths->count > 0 && model->joint_count == 0) {
        report_error(r, PH_CONFLICT, paths->place, key.text,
                     "the model has no skin and no clip of its own, so it can't be posed");
        return;
    }
    uint32_t *indices = PH_ARENA_NEW(&l->assets->arena, uint32_t, paths->count);
    source->clip_assets = indices;
    for (uint32_t i = 0; i < paths->count; i++) {
        const path_reference reference = {r, key.text, &paths->items[i]};
        const uint32_t index = import_asset(l, reference, PH_ASSET_MODEL);
        if (index == NO_ASSET) continue;
        check_library(l, model, l->assets->retained.items[index], reference);
        indices[source->clip_asset_count++] = index;
    }
}
