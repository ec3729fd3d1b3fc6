#include "core/asset/model_codec.h"

#include "base/allocation.h"
#include "core/asset/asset_builder.h"

// For an array of plain numbers.
#define WRITE_ARRAY(out, items, count)                                                             \
    (wire_write_uint(out, count), ph_buffer_append(out, items, (count) * sizeof *(items)))
#define GET_ARRAY(in, arena, items, count)                                                         \
    ((count) = wire_read_count(in, sizeof *(items)),                                               \
     (items) = wire_get_copy(in, arena, (count) * sizeof *(items)))

static void write_clip(const model_clip *clip, ph_buffer *out) {
    wire_write_text(out, clip->name);
    WIRE_WRITE(out, clip->seconds);
    wire_write_uint(out, clip->track_count);
    for (uint32_t i = 0; i < clip->track_count; i++) {
        const model_track *track = &clip->tracks[i];
        const size_t count = track->key_count;
        wire_write_uint(out, track->target);
        wire_write_uint(out, track->kind);
        wire_write_uint(out, track->curve);
        WRITE_ARRAY(out, track->times, count);
        ph_buffer_append(out, track->values,
                         count * values_per_key(track->curve) * sizeof(ph_vec4));
    }
}

void model_encode_structure(const asset *source, ph_buffer *out) {
    WRITE_ARRAY(out, source->map_settings, source->material_count);
    for (uint32_t i = 0; i < source->material_count; i++) {
        wire_write_text(out, source->materials[i].name);
        WIRE_WRITE(out, source->materials[i].values);
    }
    wire_write_uint(out, source->part_count);
    for (uint32_t i = 0; i < source->part_count; i++) {
        const model_part *part = &source->parts[i];
        wire_write_uint(out, part->geometry);
        wire_write_uint(out, part->material);
        wire_write_uint(out, part->joint);
        wire_write_uint(out, part->first_morph_weight);
        wire_write_uint(out, part->may_mirror);
    }
    wire_write_uint(out, source->node_count);
    for (uint32_t i = 0; i < source->node_count; i++) {
        const model_node *node = &source->nodes[i];
        wire_write_text(out, node->name);
        wire_write_uint(out, node->parent + 1);
        WIRE_WRITE(out, node->pose);
        WIRE_WRITE(out, node->rest);
        wire_write_uint(out, node->first_part);
        wire_write_uint(out, node->part_count);
        wire_write_uint(out, node->hidden);
        wire_write_uint(out, node->visibility_id);
    }
    WRITE_ARRAY(out, source->joints, source->joint_count);
    WRITE_ARRAY(out, source->lights, source->light_count);
    WRITE_ARRAY(out, source->morph_weights, source->morph_weight_count);
    wire_write_uint(out, source->clip_count);
    for (uint32_t i = 0; i < source->clip_count; i++) write_clip(&source->clips[i], out);
    wire_write_uint(out, source->warning_count);
    for (uint32_t i = 0; i < source->warning_count; i++) wire_write_text(out, source->warnings[i]);
}

static void get_materials(wire_reader *in, asset *builder) {
    ph_arena *arena = asset_get_arena(builder);
    GET_ARRAY(in, arena, builder->map_settings, builder->material_count);
    model_material *materials = PH_ARENA_NEW(arena, model_material, builder->material_count);
    for (uint32_t i = 0; i < builder->material_count; i++) {
        materials[i].name = wire_read_text(in, arena);
        WIRE_READ(in, materials[i].values);
        const ph_material *m = &materials[i].values;
        const ph_image_id maps[PH_MAP_COUNT] = {m->texture, m->normal_map, m->metal_rough_map,
                                                m->emission_map, m->occlusion_map};
        for (ph_map map = 0; map < PH_MAP_COUNT; map++)
            in->failed |= maps[map].id > builder->image_count;
    }
    builder->materials = materials;
}

static void get_parts(wire_reader *in, asset *builder) {
    builder->part_count = wire_read_count(in, 2);
    model_part *parts = PH_ARENA_NEW(asset_get_arena(builder), model_part, builder->part_count);
    for (uint32_t i = 0; i < builder->part_count; i++) {
        parts[i].geometry = wire_read_below(in, builder->geometry_count);
        parts[i].material = wire_read_below(in, builder->material_count);
        parts[i].joint = wire_read_below(in, UINT32_MAX);
        parts[i].first_morph_weight = wire_read_below(in, UINT32_MAX);
        parts[i].may_mirror = wire_read_below(in, 2);
    }
    builder->parts = parts;
}

static void get_nodes(wire_reader *in, asset *builder) {
    ph_arena *arena = asset_get_arena(builder);
    builder->node_count = wire_read_count(in, sizeof(ph_affine));
    model_node *nodes = PH_ARENA_NEW(arena, model_node, builder->node_count);
    for (uint32_t i = 0; i < builder->node_count; i++) {
        nodes[i].name = wire_read_text(in, arena);
        nodes[i].parent = wire_read_below(in, i + 1) - 1;
        WIRE_READ(in, nodes[i].pose);
        WIRE_READ(in, nodes[i].rest);
        nodes[i].first_part = wire_read_below(in, builder->part_count + 1);
        nodes[i].part_count = wire_read_below(in, builder->part_count - nodes[i].first_part + 1);
        nodes[i].hidden = wire_read_below(in, 2);
        nodes[i].visibility_id = wire_read_below(in, UINT32_MAX);
    }
    builder->nodes = nodes;
}

static model_clip get_clip(wire_reader *in, asset *builder) {
    ph_arena *arena = asset_get_arena(builder);
    model_clip clip = {.name = wire_read_text(in, arena)};
    WIRE_READ(in, clip.seconds);
    clip.track_count = wire_read_count(in, sizeof(ph_vec4));
    model_track *tracks = PH_ARENA_NEW(arena, model_track, clip.track_count);
    for (model_track *track = tracks; track != tracks + clip.track_count; track++) {
        track->target = wire_read_below(in, model_get_track_target_count(builder));
        track->kind = wire_read_below(in, TRACK_KIND_COUNT);
        track->curve = wire_read_below(in, CURVE_COUNT);
        GET_ARRAY(in, arena, track->times, track->key_count);
        in->failed |= track->key_count == 0;
        track->values = wire_get_copy(
            in, arena, sizeof(ph_vec4) * track->key_count * values_per_key(track->curve));
    }
    if (!in->failed) tracks_share_times(tracks, clip.track_count);
    clip.tracks = tracks;
    return clip;
}

bool model_has_morph_weights(const asset *model, const ph_geometry *geometry, uint32_t first) {
    return geometry->morph_target_count == 0 ||
           (model->joint_count > 0 &&
            (uint64_t)first + geometry->morph_target_count <= model->morph_weight_count);
}

bool model_accepts_light(const asset *model, const ph_mesh_light *light) {
    return (uint32_t)light->kind <= PH_LIGHT_DIRECTIONAL &&
           light->joint < PH_MAX(model->joint_count, 1);
}

// `influences` may be NULL.
static bool are_joints_in_range(const asset *model, const ph_influence *influences,
                                uint32_t count) {
    bool valid = true;
    for (uint32_t i = 0; influences && i < count; i++) {
        for (int k = 0; k < PH_MAX_INFLUENCES; k++)
            valid &= influences[i].joints[k] < model->joint_count;
    }
    return valid;
}

static bool indices_are_in_range(const asset *builder) {
    bool valid = builder->morph_weight_count % MORPH_WEIGHTS_PER_TRACK == 0;
    for (uint32_t i = 0; i < builder->node_count; i++)
        valid &= builder->nodes[i].visibility_id <= builder->morph_weight_count;
    for (uint32_t i = 0; i < builder->joint_count; i++) {
        const model_joint *joint = &builder->joints[i];
        valid &=
            joint->node < builder->node_count &&
            (joint->visibility_node == NO_NODE || joint->visibility_node < builder->node_count);
    }
    for (uint32_t i = 0; i < builder->light_count; i++)
        valid &= builder->lights[i].node < builder->node_count &&
                 model_accepts_light(builder, &builder->lights[i].values);
    for (uint32_t i = 0; i < builder->part_count; i++) {
        const model_part *part = &builder->parts[i];
        valid &= part->joint < PH_MAX(builder->joint_count, 1) &&
                 model_has_morph_weights(builder, &builder->geometries[part->geometry],
                                         part->first_morph_weight);
    }
    for (uint32_t i = 0; i < builder->geometry_count; i++) {
        const ph_geometry *geometry = &builder->geometries[i];
        valid &= are_joints_in_range(builder, geometry->influences, geometry->vertex_count) &&
                 are_joints_in_range(builder, geometry->extra_influences, geometry->vertex_count);
    }
    return valid;
}

void model_decode_structure(wire_reader *in, asset *builder) {
    ph_arena *arena = asset_get_arena(builder);
    get_materials(in, builder);
    get_parts(in, builder);
    get_nodes(in, builder);
    GET_ARRAY(in, arena, builder->joints, builder->joint_count);
    GET_ARRAY(in, arena, builder->lights, builder->light_count);
    GET_ARRAY(in, arena, builder->morph_weights, builder->morph_weight_count);
    builder->clip_count = wire_read_count(in, sizeof(float));
    model_clip *clips = PH_ARENA_NEW(arena, model_clip, builder->clip_count);
    for (uint32_t i = 0; i < builder->clip_count; i++) clips[i] = get_clip(in, builder);
    builder->clips = clips;
    builder->warning_count = wire_read_count(in, 1);
    const char **warnings = PH_ARENA_NEW(arena, const char *, builder->warning_count);
    for (uint32_t i = 0; i < builder->warning_count; i++) warnings[i] = wire_read_text(in, arena);
    builder->warnings = warnings;
    in->failed = in->failed || !indices_are_in_range(builder);
}
