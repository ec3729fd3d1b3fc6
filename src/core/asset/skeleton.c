#include "core/asset/skeleton.h"

// Four floats that the compiler keeps in one register.
typedef float lanes __attribute__((vector_size(16), aligned(4), may_alias));

struct node_blend {
    lanes sums[TRACK_KIND_COUNT];
    float weights[TRACK_KIND_COUNT];
};

// The last key that is not after a time, and how far the time is toward the next.
typedef struct key_position {
    const float *times;
    uint32_t key;
    float fraction;
} key_position;

static lanes load_lanes(const ph_vec4 *v) { return *(const lanes *)v; }
static ph_quat quat_from_lanes(lanes v) { return (ph_quat){v[0], v[1], v[2], v[3]}; }
static lanes lanes_from_quat(ph_quat q) { return (lanes){q.x, q.y, q.z, q.w}; }

static float dot(lanes a, lanes b) {
    const lanes product = a * b;
    return (product[0] + product[1]) + (product[2] + product[3]);
}

static lanes normalize_lanes(lanes q) {
    const float length = sqrtf(dot(q, q));
    if (length > 0) return q / length;
    return (lanes){0, 0, 0, 1};
}

static key_position find_key(const model_track *track, float seconds) {
    const float *times = track->times;
    uint32_t key = 0;
    for (uint32_t left = track->key_count; left > 1; left -= left / 2)
        key += times[key + left / 2] <= seconds ? left / 2 : 0;
    const bool between = key + 1 < track->key_count && seconds > times[key];
    return (key_position){times, key,
                          between ? (seconds - times[key]) / (times[key + 1] - times[key]) : 0};
}

static lanes sample_cubic(const model_track *track, key_position at) {
    const ph_vec4 *v = &track->values[3 * (size_t)at.key];
    if (at.fraction == 0) return load_lanes(&v[1]);
    const float t = at.fraction;
    const float span = at.times[at.key + 1] - at.times[at.key];
    const float onward = t * t * (3 - 2 * t);
    return load_lanes(&v[1]) * (1 - onward) + load_lanes(&v[2]) * (span * t * (1 - t) * (1 - t)) +
           load_lanes(&v[4]) * onward + load_lanes(&v[3]) * (span * t * t * (t - 1));
}

// The importer has put consecutive rotation keys in the same hemisphere.
static lanes sample_track(const model_track *track, key_position at) {
    const float min_lerp_cosine = 0.99f; // for a straight line to be within 0.01° of the arc
    const bool is_rotation = track->kind == TRACK_ROTATION;
    if (track->curve == CURVE_CUBIC && is_rotation) return normalize_lanes(sample_cubic(track, at));
    if (track->curve == CURVE_CUBIC) return sample_cubic(track, at);
    const lanes from = load_lanes(&track->values[at.key]);
    if (at.fraction == 0 || track->curve == CURVE_STEP) return from;
    const lanes to = load_lanes(&track->values[at.key + 1]);
    if (is_rotation && dot(from, to) < min_lerp_cosine)
        return lanes_from_quat(
            ph_quat_slerp(quat_from_lanes(from), quat_from_lanes(to), at.fraction));
    return from + (to - from) * at.fraction;
}

static void accumulate_value(node_blend *blend, track_kind kind, lanes value, float weight) {
    const bool opposed = kind == TRACK_ROTATION && dot(blend->sums[kind], value) < 0;
    blend->sums[kind] += value * (opposed ? -weight : weight);
    blend->weights[kind] += weight;
}

static void accumulate_clip(node_blend *blends, const clip_sample *clip) {
    key_position at = {0};
    for (uint32_t i = 0; i < clip->clip->track_count; i++) {
        const model_track *track = &clip->clip->tracks[i];
        if (i == 0 || track->times != at.times) at = find_key(track, clip->seconds);
        accumulate_value(&blends[track->target], track->kind, sample_track(track, at),
                         clip->weight);
    }
}

static lanes resolve_blend(node_blend *blend, track_kind kind, lanes rest) {
    if (blend->weights[kind] == 0) return rest;
    if (blend->weights[kind] < 1) accumulate_value(blend, kind, rest, 1 - blend->weights[kind]);
    if (kind == TRACK_ROTATION) return normalize_lanes(blend->sums[kind]);
    return blend->sums[kind] / blend->weights[kind];
}

static ph_affine get_local_pose(const model_node *node, node_blend *blend) {
    if (blend->weights[TRACK_AT] + blend->weights[TRACK_ROTATION] + blend->weights[TRACK_SCALE] ==
        0)
        return node->pose;
    const ph_transform *r = &node->rest;
    const lanes at = resolve_blend(blend, TRACK_AT, (lanes){r->at.x, r->at.y, r->at.z});
    const lanes q = resolve_blend(blend, TRACK_ROTATION, lanes_from_quat(r->rotation));
    const lanes scale =
        resolve_blend(blend, TRACK_SCALE, (lanes){r->scale.x, r->scale.y, r->scale.z});
    return ph_affine_from_transform(
        (ph_transform){{at[0], at[1], at[2]}, quat_from_lanes(q), {scale[0], scale[1], scale[2]}});
}

static void accumulate_clips(node_blend *blends, const asset *model, const clip_sample *samples,
                             uint32_t count) {
    if (model->node_count == 0) return;
    memset(blends, 0, model_get_track_target_count(model) * sizeof *blends);
    for (uint32_t i = 0; i < count; i++) accumulate_clip(blends, &samples[i]);
}

void skeleton_blend_clips(skeleton *s, const asset *model, const clip_sample *samples,
                          uint32_t count) {
    ARRAY_RESERVE(s->blends, model_get_track_target_count(model));
    accumulate_clips(s->blends.items, model, samples, count);
}

static lanes get_rest_value(const asset *model, uint32_t target, track_kind kind) {
    if (target >= model->node_count)
        return ((const lanes *)model->morph_weights)[target - model->node_count];
    const ph_transform *rest = &model->nodes[target].rest;
    if (kind == TRACK_ROTATION) return lanes_from_quat(rest->rotation);
    const ph_vec3 v = kind == TRACK_AT ? rest->at : rest->scale;
    return (lanes){v.x, v.y, v.z};
}

void skeleton_overlay_clips(skeleton *s, const asset *model, const clip_sample *samples,
                            uint32_t count, const bool *mask, float weight) {
    const uint32_t target_count = model_get_track_target_count(model);
    ARRAY_RESERVE(s->overlay_blends, target_count);
    accumulate_clips(s->overlay_blends.items, model, samples, count);
    for (uint32_t target = 0; target < target_count; target++) {
        node_blend *base = &s->blends.items[target], *overlay = &s->overlay_blends.items[target];
        for (track_kind kind = 0; mask[target] && kind < TRACK_KIND_COUNT; kind++) {
            if (overlay->weights[kind] == 0) continue;
            const float scale = weight / ph_max(overlay->weights[kind], 1);
            overlay->sums[kind] *= scale;
            overlay->weights[kind] *= scale;
            const lanes beneath = resolve_blend(base, kind, get_rest_value(model, target, kind));
            base->sums[kind] = resolve_blend(overlay, kind, beneath);
            base->weights[kind] = 1;
        }
    }
}

void skeleton_compute_nodes(skeleton *s, const asset *model, const ph_affine *from_model) {
    ARRAY_RESERVE(s->nodes, model->node_count);
    for (uint32_t i = 0; i < model->node_count; i++) {
        const model_node *node = &model->nodes[i];
        const ph_affine local = get_local_pose(node, &s->blends.items[i]);
        const ph_affine *parent_pose =
            node->parent == NO_NODE ? from_model : &s->nodes.items[node->parent];
        s->nodes.items[i] = ph_affine_mul(parent_pose, &local);
    }
}

void skeleton_pose(skeleton *s, const asset *model, const ph_affine *from_model,
                   const clip_sample *samples, uint32_t count) {
    skeleton_blend_clips(s, model, samples, count);
    skeleton_compute_nodes(s, model, from_model);
}

// A skinned vertex is a weighted mean of points in its joints' boxes, so it lies in their union.
ph_bounds skeleton_write_joints(const skeleton *s, const asset *model, ph_affine *joints) {
    ph_bounds all = {0};
    for (uint32_t i = 0; i < model->joint_count; i++) {
        const model_joint *joint = &model->joints[i];
        joints[i] = ph_affine_mul(&s->nodes.items[joint->node], &joint->to_node);
        const ph_bounds moved = ph_affine_bounds(&joints[i], joint->bounds);
        all = i == 0 ? moved : ph_bounds_union(all, moved);
    }
    return all;
}

void skeleton_get_morph_weights(skeleton *s, const asset *model, float *weights) {
    node_blend *blend = &s->blends.items[model->node_count];
    for (uint32_t i = 0; i < model->morph_weight_count; i += MORPH_WEIGHTS_PER_TRACK)
        *(lanes *)&weights[i] =
            resolve_blend(blend++, TRACK_AT, *(const lanes *)&model->morph_weights[i]);
}

void skeleton_free(skeleton *s) {
    ARRAY_FREE(s->blends);
    ARRAY_FREE(s->overlay_blends);
    ARRAY_FREE(s->nodes);
}

static bool is_node_visible(const asset *model, const float *morph_weights, uint32_t node) {
    for (; node != NO_NODE; node = model->nodes[node].parent) {
        const uint32_t id = model->nodes[node].visibility_id;
        if (id && morph_weights[id - 1] < 0.5f) return false;
    }
    return true;
}

void model_hide_joints(const asset *model, const float *morph_weights, ph_affine *joints) {
    for (uint32_t i = 0; i < model->joint_count; i++) {
        if (!is_node_visible(model, morph_weights, model->joints[i].visibility_node))
            joints[i] = (ph_affine){0};
    }
}

// Returns the weighted sum of the positions, and as w the sum of the weights.
static lanes skin_position(const ph_influence *influence, const ph_affine *joints,
                           ph_vec3 position) {
    lanes sum = {0};
    for (int k = 0; k < PH_MAX_INFLUENCES; k++) {
        const ph_vec3 moved = ph_affine_point(&joints[influence->joints[k]], position);
        sum += (lanes){moved.x, moved.y, moved.z, 1} * influence->weights[k];
    }
    return sum;
}

ph_vec3 ph_geometry_deform_position(const ph_geometry *geometry, uint32_t vertex,
                                    const float *morph_weights, const ph_affine *joints) {
    ph_vec3 morphed = geometry->vertices[vertex].position;
    for (size_t target = 0; morph_weights && target < geometry->morph_target_count; target++) {
        if (morph_weights[target] == 0) continue;
        const ph_vec3 delta =
            geometry->morph_deltas[target * geometry->vertex_count + vertex].position;
        morphed = ph_vec3_add(morphed, ph_vec3_scale(delta, morph_weights[target]));
    }
    if (!joints || !geometry->influences) return morphed;
    lanes at = skin_position(&geometry->influences[vertex], joints, morphed);
    if (geometry->extra_influences) {
        const lanes extra = skin_position(&geometry->extra_influences[vertex], joints, morphed);
        at = at * (1 - extra[3]) + extra;
    }
    return ph_v3(at[0], at[1], at[2]);
}

ph_vec3 ph_skinned_position(const ph_geometry *geometry, uint32_t vertex, const ph_affine *joints) {
    return ph_geometry_deform_position(geometry, vertex, NULL, joints);
}

ph_bounds geometry_get_deformed_bounds(const ph_geometry *geometry, const float *morph_weights,
                                       const ph_affine *joints) {
    ph_bounds all = {0};
    for (uint32_t i = 0; i < geometry->vertex_count; i++) {
        const ph_vec3 at = ph_geometry_deform_position(geometry, i, morph_weights, joints);
        all = i == 0 ? (ph_bounds){at, at} : ph_bounds_union(all, (ph_bounds){at, at});
    }
    return all;
}
