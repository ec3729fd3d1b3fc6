// A glTF scene's node hierarchy, and what its nodes hold: meshes, skins, instances and lights.
#include "core/asset/gltf.h"

#include "base/strings.h"

typedef struct pending_node {
    gltf_object object;
    uint32_t parent;
} pending_node;

typedef ARRAY(pending_node) node_stack;

static ph_affine make_affine(const float columns[16]) {
    ph_affine affine;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++)
            affine.m[row][column] = columns[4 * column + row];
    }
    return affine;
}

static ph_quat make_rotation(ph_vec4 v) { return ph_quat_normalize((ph_quat){v.x, v.y, v.z, v.w}); }

// Hierarchy

static void read_transform(gltf_object object, model_node *node) {
    float matrix[16], t[] = {0, 0, 0}, q[] = {0, 0, 0, 1}, s[] = {1, 1, 1};
    if (gltf_get_floats(object, "matrix", matrix, 16)) {
        node->pose = make_affine(matrix);
        node->rest = ph_affine_to_transform(&node->pose);
        return;
    }
    gltf_get_floats(object, "translation", t, 3);
    gltf_get_floats(object, "rotation", q, 4);
    gltf_get_floats(object, "scale", s, 3);
    // Decomposing the pose would move a mirror to another axis, under a clip's rotation or scale.
    node->rest = (ph_transform){
        {t[0], t[1], t[2]}, make_rotation((ph_vec4){q[0], q[1], q[2], q[3]}), {s[0], s[1], s[2]}};
    node->pose = ph_affine_from_transform(node->rest);
}

static uint32_t add_node(gltf_reader *r, pending_node pending) {
    const gltf_object object = pending.object;
    char default_name[32];
    text_format(default_name, sizeof default_name, "nodes[%u]", object.index);
    const char *name = gltf_get_string(object, "name", "");
    model_node node = {
        .name = name[0] ? name : default_name,
        .parent = pending.parent,
        .hidden =
            !gltf_get_bool(gltf_get_extension(object, "KHR_node_visibility"), "visible", true),
    };
    read_transform(object, &node);
    return builder_add_node(r->builder, node);
}

// In reverse, so that they are popped in order.
static void push_nodes(gltf_reader *r, node_stack *stack, gltf_object owner, const char *key,
                       uint32_t parent) {
    for (uint32_t i = gltf_get_length(owner, key); i-- > 0;)
        ARRAY_PUSH(*stack,
                   (pending_node){gltf_follow_element(owner, key, i, r->root, "nodes"), parent});
}

// For a file that has no scenes.
static void push_parentless_nodes(gltf_reader *r, node_stack *stack) {
    const uint32_t count = gltf_get_length(r->root, "nodes");
    bool *has_parent = PH_ARENA_NEW(&r->builder->scratch, bool, count);
    for (uint32_t i = 0; i < count; i++) {
        push_nodes(r, stack, gltf_get_item(r->root, "nodes", i), "children", i);
        while (stack->count > 0) {
            const gltf_object child = stack->items[--stack->count].object;
            if (child.json) has_parent[child.index] = true;
        }
    }
    for (uint32_t i = count; i-- > 0;) {
        if (!has_parent[i])
            ARRAY_PUSH(*stack, (pending_node){gltf_get_item(r->root, "nodes", i), NO_NODE});
    }
}

static void push_roots(gltf_reader *r, node_stack *stack) {
    const gltf_object scene = gltf_has(r->root, "scene")
                                  ? gltf_follow(r->root, "scene", r->root, "scenes")
                                  : gltf_get_item(r->root, "scenes", 0);
    if (scene.json) {
        push_nodes(r, stack, scene, "nodes", NO_NODE);
    } else {
        push_parentless_nodes(r, stack);
    }
    if (stack->count == 1) return;
    const uint32_t root = builder_add_node(r->builder, (model_node){.name = "ROOT",
                                                                    .parent = NO_NODE,
                                                                    .pose = PH_AFFINE_IDENTITY,
                                                                    .rest = PH_TRANSFORM_IDENTITY});
    for (uint32_t i = 0; i < stack->count; i++) stack->items[i].parent = root;
}

// Contents

// NULL if `skin` is absent.
static const builder_skin *load_skin(gltf_reader *r, gltf_object skin) {
    if (!skin.json) return NULL;
    model_builder *b = r->builder;
    builder_skin *cached = &r->skins[skin.index];
    if (cached->bones) return cached;
    const uint32_t count = cached->bone_count = gltf_get_length(skin, "joints");
    const gltf_accessor matrices = gltf_get_accessor(r, skin, "inverseBindMatrices", 16, 16);
    if (matrices.data && matrices.count < count)
        gltf_reject(skin, "it has %u joints and %u inverseBindMatrices", count, matrices.count);
    cached->bones = BUILDER_NEW(b, &b->scratch, builder_bone, count);
    for (uint32_t i = 0; i < count && builder_is_ok(b); i++) {
        const gltf_object node = gltf_follow_element(skin, "joints", i, r->root, "nodes");
        float columns[16];
        for (uint32_t k = 0; k < 16; k++) columns[k] = gltf_read_float(&matrices, i, k);
        cached->bones[i] = (builder_bone){
            .node = node.json ? r->nodes[node.index].id - 1 : NO_NODE,
            .inverse_bind = matrices.data ? make_affine(columns) : PH_AFFINE_IDENTITY,
        };
    }
    return cached;
}

static void read_instances(gltf_reader *r, gltf_object node, builder_part *part) {
    model_builder *b = r->builder;
    const gltf_object attributes =
        gltf_get_object(gltf_get_extension(node, "EXT_mesh_gpu_instancing"), "attributes");
    const gltf_accessor translations = gltf_get_accessor(r, attributes, "TRANSLATION", 3, 3);
    const gltf_accessor rotations = gltf_get_accessor(r, attributes, "ROTATION", 4, 4);
    const gltf_accessor scales = gltf_get_accessor(r, attributes, "SCALE", 3, 3);
    const uint32_t count = PH_MAX(translations.count, PH_MAX(rotations.count, scales.count));
    if (count == 0) return;
    if (translations.count % count || rotations.count % count || scales.count % count)
        gltf_reject(node, "the attributes of EXT_mesh_gpu_instancing differ in count");
    builder_check_limit(b, count, ASSET_MAX_PARTS, "primitives, counting each instance");
    ph_affine *instances = BUILDER_NEW(b, &b->scratch, ph_affine, count);
    for (uint32_t i = 0; i < count && builder_is_ok(b); i++) {
        instances[i] = ph_affine_from_transform((ph_transform){
            gltf_read_vec3(&translations, i), make_rotation(gltf_read_vec4(&rotations, i)),
            scales.data ? gltf_read_vec3(&scales, i) : ph_v3(1, 1, 1)});
        if (!ph_vec3_finite(ph_affine_point(&instances[i], ph_v3(1, 1, 1))))
            gltf_reject(node, "the transform of instance %u is not finite", i);
    }
    part->instances = instances;
    part->instance_count = count;
}

// Each node has its own.
static void add_morph_weights(gltf_reader *r, gltf_object node, gltf_object mesh, uint32_t count) {
    model_builder *b = r->builder;
    const uint32_t first = builder_add_morph_weights(b, count);
    if (count == 0 || !builder_is_ok(b)) return;
    gltf_get_floats(gltf_has(node, "weights") ? node : mesh, "weights",
                    b->morph_weights.items + first, count);
    r->nodes[node.index].first_morph_weight = first;
    r->nodes[node.index].morph_weight_count = count;
}

static void add_mesh(gltf_reader *r, gltf_object node) {
    model_builder *b = r->builder;
    const gltf_object object = gltf_follow(node, "mesh", r->root, "meshes");
    if (!object.json) return;
    const gltf_mesh *mesh = gltf_load_mesh(r, object);
    add_morph_weights(r, node, object, mesh->morph_target_count);
    builder_part part = {.node = r->nodes[node.index].id - 1,
                         .skin = load_skin(r, gltf_follow(node, "skin", r->root, "skins")),
                         .first_morph_weight = r->nodes[node.index].first_morph_weight};
    read_instances(r, node, &part);
    builder_check_limit(b, (uint64_t)b->parts.count + mesh->part_count, ASSET_MAX_PARTS,
                        "primitives");
    for (uint32_t i = 0; i < mesh->part_count && builder_is_ok(b); i++) {
        part.geometry = mesh->parts[i].geometry;
        part.material = mesh->parts[i].material;
        ARRAY_PUSH(b->parts, part);
    }
}

static void add_light(gltf_reader *r, gltf_object node) {
    static const char extension[] = "KHR_lights_punctual";
    static const char *const type_names[] = {[PH_LIGHT_POINT] = "point",
                                             [PH_LIGHT_SPOT] = "spot",
                                             [PH_LIGHT_DIRECTIONAL] = "directional"};
    const gltf_object light = gltf_follow(gltf_get_extension(node, extension), "light",
                                          gltf_get_extension(r->root, extension), "lights");
    if (!light.json || !gltf_require(light, "type")) return;
    float color[] = {1, 1, 1};
    gltf_get_floats(light, "color", color, 3);
    const gltf_object spot = gltf_get_object(light, "spot");
    const float inner = gltf_get_float(spot, "innerConeAngle", 0);
    const float outer = gltf_get_float(spot, "outerConeAngle", 45 * PH_RADIANS_PER_DEGREE);
    const ph_mesh_light values = {
        .kind = gltf_get_option(light, "type", type_names, PH_COUNT(type_names)),
        .pose = PH_AFFINE_IDENTITY,
        .color = {ph_clamp(color[0], 0, 1), ph_clamp(color[1], 0, 1), ph_clamp(color[2], 0, 1)},
        .intensity = ph_max(gltf_get_float(light, "intensity", 1), 0),
        .range = ph_max(gltf_get_float(light, "range", 0), 0),
        .inner_degrees = ph_clamp(inner / PH_RADIANS_PER_DEGREE, 0, 90),
        .outer_degrees = ph_clamp(outer / PH_RADIANS_PER_DEGREE, 0, 90),
    };
    ARRAY_PUSH(r->builder->lights, (model_light){r->nodes[node.index].id - 1, values});
}

// Playhead's daylight has an irradiance of about 3, and many files are authored on that scale. One
// with real photometric values would saturate every pixel, so its lights are converted to watts.
static void convert_photometric_lights(model_builder *b) {
    const float lumens_per_watt = 683, max_lux = 100, max_candelas = 500;
    bool is_photometric = false;
    for (uint32_t i = 0; i < b->lights.count; i++) {
        const ph_mesh_light *light = &b->lights.items[i].values;
        is_photometric |=
            light->intensity > (light->kind == PH_LIGHT_DIRECTIONAL ? max_lux : max_candelas);
    }
    for (uint32_t i = 0; is_photometric && i < b->lights.count; i++)
        b->lights.items[i].values.intensity /= lumens_per_watt;
}

void gltf_load_scene(gltf_reader *r) {
    model_builder *b = r->builder;
    node_stack stack = {0};
    ARRAY(gltf_object) visited = {0};
    push_roots(r, &stack);
    while (stack.count > 0 && builder_is_ok(b)) {
        const pending_node pending = stack.items[--stack.count];
        gltf_node *node = &r->nodes[pending.object.index];
        if (node->id) gltf_reject(pending.object, "it has two parents, or is its own ancestor");
        node->id = add_node(r, pending) + 1;
        ARRAY_PUSH(visited, pending.object);
        push_nodes(r, &stack, pending.object, "children", node->id - 1);
    }
    // A skin may refer to any node, so all are numbered first.
    for (uint32_t i = 0; i < visited.count && builder_is_ok(b); i++) {
        add_mesh(r, visited.items[i]);
        add_light(r, visited.items[i]);
    }
    convert_photometric_lights(b);
    ARRAY_FREE(stack);
    ARRAY_FREE(visited);
}
