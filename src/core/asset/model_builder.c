#include "core/asset/model_builder.h"

#include "base/strings.h"

bool builder_fail(model_builder *b, ph_status code, const char *format, ...) {
    if (builder_is_ok(b)) WITH_ARGUMENTS(ph_error_vset(&b->error, code, format, arguments));
    return false;
}

bool builder_reject(model_builder *b, const char *format, ...) {
    char cause[sizeof b->error.message];
    WITH_ARGUMENTS(text_vformat(cause, sizeof cause, format, arguments));
    return builder_fail(b, PH_MALFORMED, "the model is damaged: %s", cause);
}

bool builder_check_limit(model_builder *b, uint64_t count, uint64_t limit, const char *noun) {
    if (count <= limit) return builder_is_ok(b);
    return builder_fail(b, PH_TOO_BIG, "the model has more than %llu %s", (unsigned long long)limit,
                        noun);
}

void builder_warn(model_builder *b, const char *format, ...) {
    enum { MAX_WARNINGS = 32 };
    char message[sizeof b->error.message];
    WITH_ARGUMENTS(text_vformat(message, sizeof message, format, arguments));
    for (uint32_t i = 0; i < b->warnings.count; i++) {
        if (text_equal(b->warnings.items[i], message)) return;
    }
    if (b->warnings.count < MAX_WARNINGS)
        ARRAY_PUSH(b->warnings, ph_arena_format(b->arena, "%s", message));
}

bool builder_count_vertices(model_builder *b, uint64_t count) {
    return builder_check_limit(b, b->vertex_count += count, ASSET_MAX_VERTICES, "vertices");
}

bool builder_count_bytes(model_builder *b, uint64_t size) {
    return builder_check_limit(b, (b->decoded_bytes += size) >> 20, ASSET_MAX_MODEL_MEBIBYTES,
                               "MiB of decoded data");
}

ph_image_id builder_add_image(model_builder *b, ph_bytes bytes, const char *name) {
    ph_image image = {0};
    ph_error cause;
    if (builder_is_ok(b) && image_decode(bytes, b->arena, &image, &cause) != PH_OK)
        builder_fail(b, cause.code, "%s: %s", name, cause.message);
    if (!builder_count_bytes(b, (uint64_t)image.width * image.height * 4)) return (ph_image_id){0};
    ARRAY_PUSH(b->images, image);
    return (ph_image_id){b->images.count};
}

uint32_t builder_add_material(model_builder *b, const char *name, const ph_material *values,
                              const ph_map_settings *settings) {
    ARRAY_PUSH(b->materials, (model_material){.name = ph_arena_format(b->arena, "%s", name)});
    // An assignment need not copy the padding, which is part of the asset's digest.
    memcpy(&b->materials.items[b->materials.count - 1].values, values, sizeof *values);
    ARRAY_PUSH(b->map_settings, *settings);
    return b->materials.count - 1;
}

uint32_t builder_add_node(model_builder *b, model_node node) {
    builder_check_limit(b, b->nodes.count + 1, ASSET_MAX_NODES, "nodes");
    if (!ph_vec3_finite(ph_affine_point(&node.pose, ph_v3(1, 1, 1))))
        builder_reject(b, "the transform of the node \"%s\" is not finite", node.name);
    node.name = ph_arena_format(b->arena, "%s", node.name);
    ARRAY_PUSH(b->nodes, node);
    return b->nodes.count - 1;
}

uint32_t builder_add_morph_weights(model_builder *b, uint32_t count) {
    const uint32_t first = b->morph_weights.count;
    if (!builder_check_limit(b, (uint64_t)first + count, ASSET_MAX_MORPH_WEIGHTS, "morph weights"))
        return first;
    while (b->morph_weights.count < first + count ||
           b->morph_weights.count % MORPH_WEIGHTS_PER_TRACK != 0)
        ARRAY_PUSH(b->morph_weights, 0);
    return first;
}

uint32_t builder_add_geometry(model_builder *b, ph_geometry geometry,
                              const builder_influence *influences) {
    bool finite = true;
    for (uint32_t i = 0; i < geometry.vertex_count; i++) {
        finite &= ph_vec3_finite(geometry.vertices[i].position);
        geometry.translucent |= geometry.colors && geometry.colors[i].w < 1;
    }
    for (size_t i = 0; i < (size_t)geometry.vertex_count * geometry.morph_target_count; i++)
        finite &= ph_vec3_finite(geometry.morph_deltas[i].position);
    if (!finite) builder_reject(b, "a vertex position is not finite");
    ARRAY_PUSH(b->geometries, (builder_geometry){.geometry = geometry, .influences = influences});
    return b->geometries.count - 1;
}

ph_vec3 normalize_or_up(ph_vec3 direction) {
    direction = ph_vec3_normalize(direction);
    return ph_vec3_length(direction) > 0.5f ? direction : PH_UP;
}

// Exchanges `joint` and `weight` with the weakest of `influence`, if that is weaker.
static void swap_weakest_joint(ph_influence *influence, uint16_t *joint, float *weight) {
    int weakest = 0;
    for (int k = 1; k < PH_MAX_INFLUENCES; k++) {
        if (influence->weights[k] < influence->weights[weakest]) weakest = k;
    }
    if (*weight <= influence->weights[weakest]) return;
    const ph_influence previous = *influence;
    influence->joints[weakest] = *joint;
    influence->weights[weakest] = *weight;
    *joint = previous.joints[weakest];
    *weight = previous.weights[weakest];
}

void builder_add_influence(model_builder *b, builder_influence *influence, uint16_t joint,
                           float weight) {
    if (!(weight > 0)) return;
    swap_weakest_joint(&influence->primary, &joint, &weight);
    swap_weakest_joint(&influence->extra, &joint, &weight);
    if (weight > 0)
        builder_warn(b, "the weakest joints of a vertex that has more than %d are left out",
                     2 * PH_MAX_INFLUENCES);
}
