// From an importer's parts to the asset's: which joint moves each, and the bounds of each joint.
#include "core/asset/model_builder.h"

typedef struct weight_range {
    float min, max;
} weight_range;

typedef struct rigger {
    model_builder *builder;
    ARRAY(model_joint) joints;
    ARRAY(ph_geometry) geometries;
    ARRAY(model_part) parts;
    weight_range *weight_ranges; // by morph weight, over the rest pose and every clip
    bool *may_mirror;            // by node
    uint32_t *visibility_nodes;  // by node: itself or its nearest ancestor with a visibility_id
} rigger;

// Animated ranges

static void widen_weight_ranges(weight_range ranges[MORPH_WEIGHTS_PER_TRACK],
                                const model_track *track) {
    // The most that a tangent of 1 moves a cubic Hermite curve over one second.
    const float tangent_reach = 4.0f / 27;
    const uint32_t stride = values_per_key(track->curve);
    for (uint32_t key = 0; key < track->key_count; key++) {
        float values[3][MORPH_WEIGHTS_PER_TRACK] = {0}; // a cubic key's are in, value, out
        memcpy(values, &track->values[(size_t)key * stride], stride * sizeof(ph_vec4));
        const float span = track->times[PH_MIN(key + 1, track->key_count - 1)] -
                           track->times[key > 0 ? key - 1 : 0];
        for (int i = 0; i < MORPH_WEIGHTS_PER_TRACK; i++) {
            const float slope = stride > 1 ? ph_max(fabsf(values[0][i]), fabsf(values[2][i])) : 0;
            const float margin = 2 * tangent_reach * span * slope;
            ranges[i].min = ph_min(ranges[i].min, values[stride / 2][i] - margin);
            ranges[i].max = ph_max(ranges[i].max, values[stride / 2][i] + margin);
        }
    }
}

static bool changes_sign(float rest, float value) { return value != 0 && rest * value <= 0; }

static bool scale_changes_sign(ph_vec3 rest, const model_track *track) {
    const uint32_t stride = values_per_key(track->curve);
    for (uint32_t key = 0; key < track->key_count; key++) {
        const ph_vec4 v = track->values[(size_t)key * stride + stride / 2];
        if (changes_sign(rest.x, v.x) || changes_sign(rest.y, v.y) || changes_sign(rest.z, v.z))
            return true;
    }
    return false;
}

static void analyze_clips(rigger *r) {
    model_builder *b = r->builder;
    const model_node *nodes = b->nodes.items;
    r->may_mirror = PH_ARENA_NEW(&b->scratch, bool, b->nodes.count);
    r->weight_ranges = PH_ARENA_NEW(&b->scratch, weight_range, b->morph_weights.count);
    for (uint32_t i = 0; i < b->morph_weights.count; i++)
        r->weight_ranges[i] = (weight_range){b->morph_weights.items[i], b->morph_weights.items[i]};
    for (uint32_t c = 0; c < b->clips.count; c++) {
        for (uint32_t i = 0; i < b->clips.items[c].track_count; i++) {
            const model_track *track = &b->clips.items[c].tracks[i];
            if (track->target >= b->nodes.count) {
                const size_t group = track->target - b->nodes.count;
                widen_weight_ranges(&r->weight_ranges[group * MORPH_WEIGHTS_PER_TRACK], track);
            } else if (track->kind == TRACK_SCALE) {
                r->may_mirror[track->target] |=
                    scale_changes_sign(nodes[track->target].rest.scale, track);
            }
        }
    }
    r->visibility_nodes = PH_ARENA_NEW(&b->scratch, uint32_t, b->nodes.count);
    for (uint32_t i = 0; i < b->nodes.count; i++) {
        const uint32_t parent = nodes[i].parent;
        r->may_mirror[i] |= parent != NO_NODE && r->may_mirror[parent];
        const uint32_t inherited = parent == NO_NODE ? NO_NODE : r->visibility_nodes[parent];
        r->visibility_nodes[i] = nodes[i].visibility_id ? i : inherited;
    }
}

// Bounds every position that the part's morph weights can give a vertex.
static ph_bounds get_vertex_bounds(const rigger *r, const builder_part *part, const ph_geometry *g,
                                   uint32_t vertex) {
    ph_bounds bounds = {g->vertices[vertex].position, g->vertices[vertex].position};
    for (uint32_t target = 0; target < g->morph_target_count; target++) {
        const weight_range range = r->weight_ranges[part->first_morph_weight + target];
        const ph_vec3 delta = g->morph_deltas[(size_t)target * g->vertex_count + vertex].position;
        const ph_vec3 low = ph_vec3_scale(delta, range.min), high = ph_vec3_scale(delta, range.max);
        const ph_bounds reach = ph_bounds_union((ph_bounds){low, low}, (ph_bounds){high, high});
        bounds =
            (ph_bounds){ph_vec3_add(bounds.min, reach.min), ph_vec3_add(bounds.max, reach.max)};
    }
    return bounds;
}

// Skins

static bool is_skinned(const model_builder *b, const builder_part *part) {
    return part->skin && b->geometries.items[part->geometry].influences;
}

// Returns the joint of a skin's bone, whose bounds then include `bounds`.
static uint16_t use_bone(rigger *r, const builder_part *part, uint32_t index, ph_bounds bounds) {
    model_builder *b = r->builder;
    const builder_skin *skin = part->skin;
    if (index >= skin->bone_count)
        return builder_reject(b, "a vertex uses joint %u of a skin that has %u joints", index,
                              skin->bone_count);
    builder_bone *bone = &skin->bones[index];
    // Parts that are hidden separately can't share a joint.
    const uint32_t visibility_node = r->visibility_nodes[part->node];
    PH_ASSERT(!bone->joint_id || r->joints.items);
    if (!bone->joint_id || r->joints.items[bone->joint_id - 1].visibility_node != visibility_node) {
        if (bone->node == NO_NODE)
            return builder_reject(b, "a skin has a joint that is not in the scene");
        if (!ph_vec3_finite(ph_affine_point(&bone->inverse_bind, ph_v3(1, 1, 1))))
            return builder_reject(b, "the inverse bind matrix of \"%s\" is not finite",
                                  b->nodes.items[bone->node].name);
        ARRAY_PUSH(r->joints,
                   (model_joint){bone->node, bone->inverse_bind, bounds, visibility_node});
        bone->joint_id = r->joints.count;
        builder_check_limit(b, r->joints.count, ASSET_MAX_SKIN_JOINTS, "joints in skins");
    }
    PH_ASSERT(r->joints.items);
    model_joint *joint = &r->joints.items[bone->joint_id - 1];
    joint->bounds = ph_bounds_union(joint->bounds, bounds);
    return (uint16_t)(bone->joint_id - 1);
}

static float sum_weights(const ph_influence *influence) {
    const float *weights = influence->weights;
    return (weights[0] + weights[1]) + (weights[2] + weights[3]);
}

// Replaces the bones of `source` with joints, and divides its weights by `total`.
static ph_influence resolve_influence(rigger *r, const builder_part *part,
                                      const ph_influence *source, float total,
                                      ph_bounds vertex_bounds) {
    ph_influence resolved = {0};
    if (!isfinite(total)) builder_reject(r->builder, "a skin has a weight that is not finite");
    for (int k = 0; k < PH_MAX_INFLUENCES && source->weights[k] > 0; k++) {
        resolved.joints[k] = use_bone(r, part, source->joints[k], vertex_bounds);
        resolved.weights[k] = source->weights[k] / total;
    }
    return resolved;
}

static bool has_extra_influences(const builder_geometry *source) {
    for (uint32_t v = 0; v < source->geometry.vertex_count; v++) {
        if (source->influences[v].extra.weights[0] > 0) return true;
    }
    return false;
}

// Each skinned part has its own geometry, since influences index the whole model's joints.
static uint32_t add_skinned_geometry(rigger *r, const builder_part *part) {
    model_builder *b = r->builder;
    const builder_geometry *source = &b->geometries.items[part->geometry];
    ph_geometry geometry = source->geometry;
    ph_influence *influences = BUILDER_NEW(b, b->arena, ph_influence, geometry.vertex_count);
    ph_influence *extra = has_extra_influences(source)
                              ? BUILDER_NEW(b, b->arena, ph_influence, geometry.vertex_count)
                              : NULL;
    for (uint32_t v = 0; v < geometry.vertex_count && builder_is_ok(b); v++) {
        builder_influence local = source->influences[v];
        // An unweighted vertex follows the first bone.
        if (local.primary.weights[0] == 0) local.primary.weights[0] = 1;
        const float total = sum_weights(&local.primary);
        const ph_bounds bounds = get_vertex_bounds(r, part, &geometry, v);
        influences[v] = resolve_influence(r, part, &local.primary, total, bounds);
        if (extra)
            extra[v] =
                resolve_influence(r, part, &local.extra, total + sum_weights(&local.extra), bounds);
    }
    geometry.influences = influences;
    geometry.extra_influences = extra;
    geometry_finish(&geometry);
    ARRAY_PUSH(r->geometries, geometry);
    return r->geometries.count - 1;
}

// Rigid parts

static uint32_t add_rigid_geometry(rigger *r, const builder_part *part) {
    builder_geometry *source = &r->builder->geometries.items[part->geometry];
    if (!source->rigid_id) {
        geometry_finish(&source->geometry);
        ARRAY_PUSH(r->geometries, source->geometry);
        source->rigid_id = r->geometries.count;
    }
    return source->rigid_id - 1;
}

// Adds one joint for each instance of the part, in order, and returns the first.
static uint32_t add_rigid_joints(rigger *r, const builder_part *part, const ph_geometry *geometry,
                                 bool follows_sibling) {
    ph_bounds bounds = geometry->bounds;
    for (uint32_t v = 0; geometry->morph_target_count > 0 && v < geometry->vertex_count; v++)
        bounds = ph_bounds_union(bounds, get_vertex_bounds(r, part, geometry, v));
    const uint32_t count = PH_MAX(part->instance_count, 1);
    for (uint32_t i = 0; i < count; i++) {
        if (follows_sibling) { // the parts of one node share their joints
            model_joint *joint = &r->joints.items[r->joints.count - count + i];
            joint->bounds = ph_bounds_union(joint->bounds, bounds);
        } else {
            const ph_affine to_node = part->instances ? part->instances[i] : PH_AFFINE_IDENTITY;
            ARRAY_PUSH(r->joints,
                       (model_joint){part->node, to_node, bounds, r->visibility_nodes[part->node]});
        }
    }
    return r->joints.count - count;
}

static void add_part(rigger *r, const builder_part *part, uint32_t geometry, uint32_t joint) {
    model_node *node = &r->builder->nodes.items[part->node];
    if (node->part_count++ == 0) node->first_part = r->parts.count;
    const bool may_mirror = r->joints.count > 0 && r->may_mirror[r->joints.items[joint].node];
    ARRAY_PUSH(r->parts,
               (model_part){geometry, part->material, joint, part->first_morph_weight, may_mirror});
}

// Checks the limits before any work is done. Returns whether the model needs joints.
static bool count_parts(model_builder *b) {
    bool needs_joints = b->clips.count > 0 || b->morph_weights.count > 0;
    uint64_t part_count = 0, skinned_vertex_count = 0, morph_delta_count = 0;
    for (uint32_t i = 0; i < b->parts.count; i++) {
        const builder_part *part = &b->parts.items[i];
        const ph_geometry *g = &b->geometries.items[part->geometry].geometry;
        const uint32_t copy_count = PH_MAX(part->instance_count, 1);
        needs_joints |= part->instances || is_skinned(b, part);
        part_count += copy_count;
        skinned_vertex_count += is_skinned(b, part) ? g->vertex_count : 0;
        morph_delta_count += (uint64_t)g->vertex_count * g->morph_target_count * copy_count;
    }
    builder_check_limit(b, part_count, ASSET_MAX_PARTS, "primitives, counting each instance");
    builder_check_limit(b, skinned_vertex_count, ASSET_MAX_VERTICES, "skinned vertices");
    builder_check_limit(b, morph_delta_count, ASSET_MAX_MORPH_DELTAS, "morph target vertices");
    return needs_joints;
}

static void add_parts(rigger *r, bool needs_joints) {
    model_builder *b = r->builder;
    // Skins come first, so that their joints have the indices that fit in a ph_influence.
    uint32_t *skinned_geometries = PH_ARENA_NEW(&b->scratch, uint32_t, b->parts.count);
    for (uint32_t i = 0; i < b->parts.count && builder_is_ok(b); i++) {
        if (is_skinned(b, &b->parts.items[i]))
            skinned_geometries[i] = add_skinned_geometry(r, &b->parts.items[i]);
    }
    uint32_t previous_rigid_node = NO_NODE;
    for (uint32_t i = 0; i < b->parts.count && builder_is_ok(b); i++) {
        const builder_part *part = &b->parts.items[i];
        if (is_skinned(b, part)) {
            const uint32_t geometry = skinned_geometries[i];
            add_part(r, part, geometry, r->geometries.items[geometry].influences[0].joints[0]);
            continue;
        }
        const uint32_t geometry = add_rigid_geometry(r, part);
        const uint32_t first_joint = needs_joints
                                         ? add_rigid_joints(r, part, &r->geometries.items[geometry],
                                                            part->node == previous_rigid_node)
                                         : 0;
        for (uint32_t k = 0; k < PH_MAX(part->instance_count, 1); k++)
            add_part(r, part, geometry, first_joint + k);
        previous_rigid_node = part->node;
    }
    for (uint32_t i = 0; needs_joints && i < b->lights.count; i++) {
        b->lights.items[i].values.joint = r->joints.count;
        const uint32_t node = b->lights.items[i].node;
        ARRAY_PUSH(r->joints, (model_joint){node, PH_AFFINE_IDENTITY,
                                            .visibility_node = r->visibility_nodes[node]});
    }
}

void builder_resolve_parts(model_builder *b) {
    rigger r = {.builder = b};
    analyze_clips(&r);
    add_parts(&r, count_parts(b));
    asset *draft = b->draft;
    draft->geometries = BUILDER_KEEP(b, r.geometries);
    draft->geometry_count = r.geometries.count;
    draft->parts = BUILDER_KEEP(b, r.parts);
    draft->part_count = r.parts.count;
    draft->joints = BUILDER_KEEP(b, r.joints);
    draft->joint_count = r.joints.count;
    ARRAY_FREE(r.geometries);
    ARRAY_FREE(r.parts);
    ARRAY_FREE(r.joints);
}
