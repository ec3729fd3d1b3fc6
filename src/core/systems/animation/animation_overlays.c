// Overlays: the playback and the masks of an object's ph_animation_layer list.
#include "core/systems/animation/animator.h"

static uint32_t get_overlay_column(const ph_world *world) {
    return tables_find_column(&world->tables, &ph_type_overlay_set, COLUMN_ROWS);
}

static const ph_animation_layer *read_layers(const ph_world *world, uint32_t slot,
                                             uint32_t *count) {
    return tables_list_read(&world->tables, &ph_type_ph_animation_layer,
                            get_animation(world, slot)->layers.list, count);
}

const overlay *overlays_read(const ph_world *world, uint32_t slot, uint32_t *count) {
    const tables *t = &world->tables;
    const overlay_set *set = TABLES_READ(t, get_overlay_column(world), overlay_set, slot);
    return tables_list_read(t, &ph_type_overlay, set->overlays.list, count);
}

overlay *overlays_write(ph_world *world, uint32_t slot, uint32_t count) {
    tables *t = &world->tables;
    const uint32_t column = get_overlay_column(world);
    if (!tables_get_flags(t, column, slot)) tables_add_component(t, column, slot);
    return tables_list_resize(t, &ph_type_overlay,
                              &TABLES_WRITE(t, column, overlay_set, slot)->overlays.list, count);
}

void overlays_remove(ph_world *world, uint32_t slot) {
    const uint32_t column = get_overlay_column(world);
    if (tables_get_flags(&world->tables, column, slot))
        tables_remove_component(&world->tables, column, slot);
}

void overlays_sync(ph_world *world, uint32_t slot, float fade_seconds, ph_text restarted) {
    uint32_t count, old_count;
    const ph_animation_layer *layers = read_layers(world, slot, &count);
    if (count == 0) {
        overlays_remove(world, slot);
        return;
    }
    count = PH_MIN(count, MAX_OVERLAYS);
    const overlay *old = overlays_read(world, slot, &old_count);
    overlay next[MAX_OVERLAYS];
    for (uint32_t i = 0; i < count; i++) {
        const ph_animation_layer *layer = &layers[i];
        next[i] = (overlay){.playback.mesh = get_mesh_id(world, slot), .name = layer->name};
        for (uint32_t k = 0; k < old_count; k++) {
            if (old[k].name.id == layer->name.id) next[i] = old[k];
        }
        const ph_animation request = {
            .clip = layer->clip, .speed = layer->speed, .loop = layer->loop, .start = layer->start};
        animator_play(world, slot, &next[i].playback, &request, fade_seconds,
                      layer->name.id == restarted.id || layer->start != next[i].playback.start);
    }
    memcpy(overlays_write(world, slot, count), next, count * sizeof *next);
}

// Sets the mask of the morph weights from `first`, which are track targets in groups.
static void mask_morph_weights(bool *mask, const asset *model, uint32_t first, uint32_t count,
                               bool is_included) {
    for (uint32_t i = first; i < first + count; i++)
        mask[model->node_count + i / MORPH_WEIGHTS_PER_TRACK] = is_included;
}

static void compute_mask(const tables *t, const ph_animation_layer *layer, const asset *model,
                         bool *mask) {
    uint32_t bone_count;
    tables_list_read(t, &ph_type_ph_text, layer->bones.list, &bone_count);
    mask_morph_weights(mask, model, 0, model->morph_weight_count, false);
    for (uint32_t i = 0; i < model->node_count; i++) {
        const model_node *node = &model->nodes[i];
        const bool is_inherited = node->parent == NO_NODE ? bone_count == 0 : mask[node->parent];
        mask[i] = (is_inherited || text_list_contains(t, layer->bones.list, node->name)) &&
                  !text_list_contains(t, layer->except.list, node->name);
        if (node->visibility_id)
            mask_morph_weights(mask, model, node->visibility_id - 1, 1, mask[i]);
        for (uint32_t k = 0; k < node->part_count; k++) {
            const model_part *part = &model->parts[node->first_part + k];
            mask_morph_weights(mask, model, part->first_morph_weight,
                               model->geometries[part->geometry].morph_target_count, mask[i]);
        }
    }
}

void overlays_apply(const ph_world *world, animations *self, uint32_t slot,
                    const mesh_model *source, double tick) {
    uint32_t layer_count, overlay_count;
    const ph_animation_layer *layers = read_layers(world, slot, &layer_count);
    if (layer_count == 0) return;
    const overlay *overlays = overlays_read(world, slot, &overlay_count);
    ARRAY_RESERVE(self->mask, model_get_track_target_count(source->model));
    for (uint32_t i = 0; i < PH_MIN(layer_count, overlay_count); i++) {
        clip_sample samples[MAX_LAYERS];
        const uint32_t count = animator_sample(world, &overlays[i].playback, source, tick, samples);
        if (count == 0 || layers[i].weight == 0) continue;
        compute_mask(&world->tables, &layers[i], source->model, self->mask.items);
        skeleton_overlay_clips(&self->skeleton, source->model, samples, count, self->mask.items,
                               layers[i].weight);
    }
}
