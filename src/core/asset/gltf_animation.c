// glTF animations, as clips.
#include "core/asset/gltf.h"

#include "base/strings.h"

#include <stdlib.h>

typedef struct channel_reader {
    gltf_reader *reader;
    const char *clip_name;
    gltf_object sampler;
    model_track track; // all but its target, kind and values
} channel_reader;

// `values_per_element` is 1, or the number of morph weights.
static gltf_accessor get_output(const channel_reader *c, uint32_t component_count,
                                uint32_t values_per_element) {
    gltf_require(c->sampler, "output");
    const gltf_accessor output =
        gltf_get_accessor(c->reader, c->sampler, "output", component_count, component_count);
    const uint64_t expected =
        (uint64_t)c->track.key_count * values_per_key(c->track.curve) * values_per_element;
    if (output.count < expected)
        gltf_reject(c->sampler, "a sampler's output has %u elements; expected %llu", output.count,
                    (unsigned long long)expected);
    return output;
}

static void add_transform_track(const channel_reader *c, uint32_t node, track_kind kind) {
    model_builder *b = c->reader->builder;
    const gltf_accessor output = get_output(c, kind == TRACK_ROTATION ? 4 : 3, 1);
    if (kind == TRACK_ROTATION && !gltf_holds_fractions(&output))
        gltf_reject(c->sampler, "a rotation must be four floats or normalized integers");
    const uint32_t count = c->track.key_count * values_per_key(c->track.curve);
    ph_vec4 *values = BUILDER_NEW(b, b->arena, ph_vec4, count);
    if (!values) return;
    for (uint32_t i = 0; i < count; i++) values[i] = gltf_read_vec4(&output, i);
    model_track track = c->track;
    track.target = node;
    track.kind = kind;
    builder_add_track(b, c->clip_name, track, values);
}

static void add_weight_tracks(const channel_reader *c, uint32_t first_weight,
                              uint32_t weight_count) {
    model_builder *b = c->reader->builder;
    const gltf_accessor output = get_output(c, 1, weight_count);
    const uint32_t count = c->track.key_count * values_per_key(c->track.curve);
    for (uint32_t first = 0; first < weight_count; first += MORPH_WEIGHTS_PER_TRACK) {
        ph_vec4 *values = BUILDER_NEW(b, b->arena, ph_vec4, count);
        if (!values) return;
        for (uint32_t i = 0; i < count; i++) {
            float w[MORPH_WEIGHTS_PER_TRACK] = {0};
            for (uint32_t k = 0; k < MORPH_WEIGHTS_PER_TRACK && first + k < weight_count; k++)
                w[k] = gltf_read_float(&output, i * weight_count + first + k, 0);
            values[i] = (ph_vec4){w[0], w[1], w[2], w[3]};
        }
        model_track track = c->track;
        track.target = b->nodes.count + (first_weight + first) / MORPH_WEIGHTS_PER_TRACK;
        track.kind = TRACK_AT;
        builder_add_track(b, c->clip_name, track, values);
    }
}

// Visibility is stored as a morph weight, so it blends and rewinds as one.
static void add_visibility_track(const channel_reader *c, model_node *node) {
    model_builder *b = c->reader->builder;
    if (!node->visibility_id) {
        const uint32_t weight = builder_add_morph_weights(b, 1);
        if (!builder_is_ok(b)) return;
        b->morph_weights.items[weight] = node->hidden ? 0 : 1;
        node->visibility_id = weight + 1;
        node->hidden = false;
    }
    add_weight_tracks(c, node->visibility_id - 1, 1);
}

// Returns the node that a channel animates, if any, and sets `path` to the name of the property.
static gltf_object find_target(gltf_reader *r, gltf_object target, const char **path) {
    static const char prefix[] = "/nodes/";
    const gltf_object extension = gltf_get_extension(target, "KHR_animation_pointer");
    *path = gltf_get_string(extension, "pointer", gltf_get_string(target, "path", ""));
    if (!extension.json) return gltf_follow(target, "node", r->root, "nodes");
    if (strncmp(*path, prefix, strlen(prefix)) != 0) return (gltf_object){0};
    char *end;
    const unsigned long index = strtoul(*path + strlen(prefix), &end, 10);
    if (*end != '/' || index >= gltf_get_length(r->root, "nodes")) {
        gltf_reject(target, "the pointer \"%s\" names no property of a node", *path);
        return (gltf_object){0};
    }
    *path = end + 1;
    return gltf_get_item(r->root, "nodes", (uint32_t)index);
}

// Returns false if `path` is not a supported property.
static bool add_node_tracks(const channel_reader *c, const gltf_node *node, const char *path) {
    static const char *const transform_paths[TRACK_KIND_COUNT] = {
        [TRACK_AT] = "translation", [TRACK_ROTATION] = "rotation", [TRACK_SCALE] = "scale"};
    if (!node->id) return true; // it is not in the scene
    for (track_kind kind = 0; kind < TRACK_KIND_COUNT; kind++) {
        if (!text_equal(path, transform_paths[kind])) continue;
        add_transform_track(c, node->id - 1, kind);
        return true;
    }
    if (text_equal(path, "extensions/KHR_node_visibility/visible")) {
        add_visibility_track(c, &c->reader->builder->nodes.items[node->id - 1]);
        return true;
    }
    if (!text_equal(path, "weights")) return false;
    if (node->morph_weight_count > 0)
        add_weight_tracks(c, node->first_morph_weight, node->morph_weight_count);
    return true;
}

static bool read_times(channel_reader *c) {
    static const char *const names[] = {"LINEAR", "STEP", "CUBICSPLINE"};
    static const track_curve curves[] = {CURVE_LINEAR, CURVE_STEP, CURVE_CUBIC};
    model_builder *b = c->reader->builder;
    c->track.curve = curves[gltf_get_option(c->sampler, "interpolation", names, PH_COUNT(names))];
    gltf_require(c->sampler, "input");
    const gltf_accessor input = gltf_get_accessor(c->reader, c->sampler, "input", 1, 1);
    float *times = BUILDER_NEW(b, b->arena, float, input.count);
    for (uint32_t i = 0; times && i < input.count; i++) times[i] = gltf_read_float(&input, i, 0);
    c->track.times = times;
    c->track.key_count = input.count;
    return times;
}

// Returns the time of the channel's last key.
static float add_channel(gltf_reader *r, gltf_object animation, const char *clip_name,
                         gltf_object channel) {
    gltf_require(channel, "sampler");
    channel_reader c = {r, clip_name, .sampler = animation};
    c.sampler.json = gltf_follow(channel, "sampler", animation, "samplers").json;
    if (!read_times(&c)) return 0;
    const gltf_object target = gltf_get_object(channel, "target");
    const char *path;
    const gltf_object node = find_target(r, target, &path);
    const bool is_supported = node.json && add_node_tracks(&c, &r->nodes[node.index], path);
    // The core specification says to ignore any other channel without a node.
    if (!is_supported && gltf_get_extension(target, "KHR_animation_pointer").json)
        builder_warn(r->builder, "KHR_animation_pointer is left out, except for a node's "
                                 "transform, weights and visibility");
    return c.track.times[c.track.key_count - 1];
}

void gltf_load_animations(gltf_reader *r) {
    model_builder *b = r->builder;
    json_t *used_names = json_object();
    for (uint32_t i = 0; i < gltf_get_length(r->root, "animations") && builder_is_ok(b); i++) {
        const gltf_object animation = gltf_get_item(r->root, "animations", i);
        const char *name = gltf_get_string(animation, "name", "");
        // A clip is played by name, so one without a name of its own gets its index.
        const bool is_unique = name[0] && !json_object_get(used_names, name);
        json_object_set_new(used_names, name, json_null());
        name =
            is_unique ? ph_arena_format(b->arena, "%s", name) : ph_arena_format(b->arena, "%u", i);
        float seconds = 0;
        for (uint32_t k = 0; k < gltf_get_length(animation, "channels") && builder_is_ok(b); k++) {
            const gltf_object channel = gltf_get_element(animation, "channels", k);
            seconds = ph_max(seconds, add_channel(r, animation, name, channel));
        }
        builder_add_clip(b, name, (double)seconds);
    }
    json_decref(used_names);
}
