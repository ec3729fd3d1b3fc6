#include "core/asset/shared_clips.h"

#include "base/text_map.h"

typedef struct morph_range {
    uint32_t first, count;
} morph_range;

// The morph weights of a node's mesh, which its parts share.
static morph_range get_morph_range(const asset *model, const model_node *node) {
    if (node->part_count == 0) return (morph_range){0};
    const model_part *part = &model->parts[node->first_part];
    return (morph_range){part->first_morph_weight,
                         model->geometries[part->geometry].morph_target_count};
}

static morph_range get_visibility_range(const model_node *node) {
    return (morph_range){node->visibility_id - 1, node->visibility_id != 0};
}

static void match_weights(const asset *model, morph_range own, const asset *library,
                          morph_range shared, uint32_t *matches) {
    for (uint32_t i = 0; own.count == shared.count && i < own.count; i += MORPH_WEIGHTS_PER_TRACK) {
        matches[library->node_count + (shared.first + i) / MORPH_WEIGHTS_PER_TRACK] =
            model->node_count + (own.first + i) / MORPH_WEIGHTS_PER_TRACK;
    }
}

uint32_t *model_match_targets(const asset *model, const asset *library, ph_arena *arena) {
    // For each name, a list of the model's nodes that are still unmatched.
    text_map list_indices = {0};
    uint32_t *heads = PH_ARENA_NEW(arena, uint32_t, model->node_count);
    uint32_t *next = PH_ARENA_NEW(arena, uint32_t, model->node_count);
    for (uint32_t node = model->node_count; node-- > 0;) {
        const char *name = model->nodes[node].name;
        if (map_add(&list_indices, arena, name, node)) heads[node] = NO_NODE;
        uint32_t *head = &heads[map_find(&list_indices, name)];
        next[node] = *head;
        *head = node;
    }
    const uint32_t target_count = model_get_track_target_count(library);
    uint32_t *matches = PH_ARENA_NEW(arena, uint32_t, target_count);
    for (uint32_t i = library->node_count; i < target_count; i++) matches[i] = NO_NODE;
    for (uint32_t node = 0; node < library->node_count; node++) {
        const char *name = library->nodes[node].name;
        const uint32_t list = name[0] ? map_find(&list_indices, name) : NOT_FOUND;
        matches[node] = list == NOT_FOUND ? NO_NODE : heads[list];
        if (matches[node] == NO_NODE) continue;
        heads[list] = next[matches[node]];
        const model_node *own = &model->nodes[matches[node]], *shared = &library->nodes[node];
        match_weights(model, get_morph_range(model, own), library, get_morph_range(library, shared),
                      matches);
        match_weights(model, get_visibility_range(own), library, get_visibility_range(shared),
                      matches);
    }
    return matches;
}

model_clip clip_retarget(const model_clip *clip, const uint32_t *matches, ph_arena *arena) {
    model_track *tracks = PH_ARENA_NEW(arena, model_track, clip->track_count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < clip->track_count; i++) {
        const uint32_t target = clip->tracks[i].target;
        if (matches[target] == NO_NODE) continue;
        tracks[count] = clip->tracks[i];
        tracks[count++].target = matches[target];
    }
    return (model_clip){clip->name, clip->seconds, count, tracks};
}
