// Writes a model as binary glTF.
#include "model.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

enum { UNSIGNED_BYTE = 5121, UNSIGNED_SHORT = 5123, FLOAT = 5126 };
enum { KEYS = 17 }; // in every channel

typedef struct document {
    ph_buffer binary;
    json_t *views, *accessors, *meshes;
} document;

static json_int_t append(json_t *array, json_t *item) {
    require(json_array_append_new(array, item) == 0, "a model's JSON");
    return (json_int_t)json_array_size(array) - 1;
}

static json_t *json_floats(const float *numbers, int count) {
    json_t *array = json_array();
    for (int i = 0; i < count; i++) append(array, json_real((double)numbers[i]));
    return array;
}

// glTF requires bounds for positions and times.
static void add_bounds(json_t *accessor, const float *numbers, size_t count, int width) {
    float min[3] = {0}, max[3] = {0};
    for (size_t i = 0; i < count * width; i++) {
        min[i % width] = i < (size_t)width ? numbers[i] : ph_min(min[i % width], numbers[i]);
        max[i % width] = i < (size_t)width ? numbers[i] : ph_max(max[i % width], numbers[i]);
    }
    json_object_set_new(accessor, "min", json_floats(min, width));
    json_object_set_new(accessor, "max", json_floats(max, width));
}

// Returns the accessor's index. `width` is the numbers in an item.
static json_t *store_accessor(document *d, const void *data, size_t size, int component,
                              int width) {
    static const char *const types[] = {[1] = "SCALAR", [3] = "VEC3", [4] = "VEC4", [16] = "MAT4"};
    const size_t count = size / width /
                         (component == FLOAT            ? 4
                          : component == UNSIGNED_SHORT ? 2
                                                        : 1);
    const json_int_t view =
        append(d->views, json_pack("{sisIsI}", "buffer", 0, "byteOffset",
                                   (json_int_t)d->binary.size, "byteLength", (json_int_t)size));
    ph_buffer_append(&d->binary, data, size);
    ph_buffer_append(&d->binary, "\0\0\0", -size % 4);
    json_t *accessor = json_pack("{sIsisIss}", "bufferView", view, "componentType", component,
                                 "count", (json_int_t)count, "type", types[width]);
    if (component == FLOAT && width <= 3) add_bounds(accessor, data, count, width);
    if (component == UNSIGNED_SHORT && width == 4)
        json_object_set_new(accessor, "normalized", json_true());
    return json_integer(append(d->accessors, accessor));
}

// NULL if it is empty.
static json_t *store_and_free(document *d, ph_buffer *from, int component, int width) {
    json_t *index = from->size ? store_accessor(d, from->data, from->size, component, width) : NULL;
    ph_buffer_free(from);
    return index;
}

static json_t *store_mesh(document *d, node *n) {
    if (n->indices.size == 0) return NULL;
    json_t *attributes = json_object();
    json_object_set_new(attributes, "POSITION", store_and_free(d, &n->positions, FLOAT, 3));
    json_object_set_new(attributes, "NORMAL", store_and_free(d, &n->normals, FLOAT, 3));
    json_object_set_new(attributes, "COLOR_0", store_and_free(d, &n->colors, UNSIGNED_SHORT, 4));
    json_object_set_new(attributes, "JOINTS_0", store_and_free(d, &n->joints, UNSIGNED_BYTE, 4));
    json_object_set_new(attributes, "WEIGHTS_0", store_and_free(d, &n->weights, FLOAT, 4));
    return json_integer(append(
        d->meshes, json_pack("{s[{sososi}]}", "primitives", "attributes", attributes, "indices",
                             store_and_free(d, &n->indices, UNSIGNED_SHORT, 1), "material", 0)));
}

static ph_vec3 get_local_offset(const model *m, int index) {
    return ph_vec3_sub(m->nodes[index].at, m->nodes[m->nodes[index].parent].at);
}

static json_t *store_nodes(document *d, model *m) {
    json_t *nodes = json_array();
    for (int i = 0; m->nodes[i].name; i++) {
        json_t *children = NULL;
        for (int child = 1; m->nodes[child].name; child++) {
            if (m->nodes[child].parent == i)
                append(children = children ? children : json_array(), json_integer(child));
        }
        const ph_vec3 at = get_local_offset(m, i);
        append(nodes, json_pack("{sssoso*so*so*}", "name", m->nodes[i].name, "translation",
                                json_floats((const float[]){at.x, at.y, at.z}, 3), "children",
                                children, "mesh", store_mesh(d, &m->nodes[i]), "skin",
                                m->skinned && i == 0 ? json_integer(0) : NULL));
    }
    return nodes;
}

static json_t *store_skins(document *d, const model *m) {
    json_t *joints = json_array();
    ph_buffer binds = {0};
    for (int i = 1; m->nodes[i].name; i++) {
        const ph_vec3 at = m->nodes[i].at;
        const float bind[] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -at.x, -at.y, -at.z, 1};
        ph_buffer_append(&binds, bind, sizeof bind);
        append(joints, json_integer(i));
    }
    return json_pack("[{soso}]", "joints", joints, "inverseBindMatrices",
                     store_and_free(d, &binds, FLOAT, 16));
}

static void add_channel(json_t *animation, json_t *times, json_t *values, int target,
                        const char *path) {
    const json_int_t sampler = append(json_object_get(animation, "samplers"),
                                      json_pack("{sOso}", "input", times, "output", values));
    append(json_object_get(animation, "channels"),
           json_pack("{sIs{siss}}", "sampler", sampler, "target", "node", target, "path", path));
}

static json_t *store_clip(document *d, const model *m, const clip *c) {
    float seconds[KEYS];
    for (int key = 0; key < KEYS; key++) seconds[key] = c->seconds * (float)key / (KEYS - 1);
    json_t *times = store_accessor(d, seconds, sizeof seconds, FLOAT, 1);
    json_t *animation = json_pack("{sss[]s[]}", "name", c->name, "samplers", "channels");
    for (const wave *w = c->waves; w->node; w++) {
        ph_quat rotations[KEYS];
        ph_vec3 positions[KEYS], scales[KEYS];
        for (int key = 0; key < KEYS; key++) {
            const float progress = (float)key / (KEYS - 1);
            const float sine =
                ph_sin_deg(w->phase + 360 * progress * (w->cycles > 0 ? w->cycles : 1));
            rotations[key] = ph_quat_from_angles(
                ph_vec3_add(w->held, ph_vec3_add(ph_vec3_scale(w->swing, sine),
                                                 ph_vec3_scale(w->spin, ramp(0, 1, progress)))));
            positions[key] = ph_vec3_add(get_local_offset(m, w->node), ph_v3(0, w->bob * sine, 0));
            scales[key] =
                ph_v3(1 - w->stretch * sine / 2, 1 + w->stretch * sine, 1 - w->stretch * sine / 2);
        }
        add_channel(animation, times, store_accessor(d, rotations, sizeof rotations, FLOAT, 4),
                    w->node, "rotation");
        if (w->bob != 0)
            add_channel(animation, times, store_accessor(d, positions, sizeof positions, FLOAT, 3),
                        w->node, "translation");
        if (w->stretch != 0)
            add_channel(animation, times, store_accessor(d, scales, sizeof scales, FLOAT, 3),
                        w->node, "scale");
    }
    json_decref(times);
    return animation;
}

static void add_header(ph_buffer *file, size_t size, const char *kind) {
    ph_buffer_append(file, &(uint32_t){(uint32_t)size}, 4);
    ph_buffer_append(file, kind, 4);
}

void model_write(model *m, const char *path) {
    document d = {.views = json_array(), .accessors = json_array(), .meshes = json_array()};
    json_t *nodes = store_nodes(&d, m);
    json_t *skins = m->skinned ? store_skins(&d, m) : NULL;
    json_t *animations = m->clips ? json_array() : NULL;
    for (const clip *c = m->clips; c && c->name; c++) append(animations, store_clip(&d, m, c));
    json_t *root = json_pack(
        "{s{ss}sis[{s[i]}]s[{sss{sisf}}]sososososo*so*s[{sI}]}", "asset", "version", "2.0", "scene",
        0, "scenes", "nodes", 0, "materials", "name", "paint", "pbrMetallicRoughness",
        "metallicFactor", 0, "roughnessFactor", 0.8, "nodes", nodes, "meshes", d.meshes,
        "bufferViews", d.views, "accessors", d.accessors, "skins", skins, "animations", animations,
        "buffers", "byteLength", (json_int_t)d.binary.size);
    char *json = json_dumps(root, JSON_COMPACT | JSON_REAL_PRECISION(9));
    require(json != NULL, path);
    const size_t length = strlen(json), padding = -length % 4;

    ph_buffer file = {0};
    const uint32_t header[] = {2, (uint32_t)(28 + length + padding + d.binary.size)};
    ph_buffer_append(&file, "glTF", 4);
    ph_buffer_append(&file, header, sizeof header);
    add_header(&file, length + padding, "JSON");
    ph_buffer_append(&file, json, length);
    ph_buffer_append(&file, "   ", padding);
    add_header(&file, d.binary.size, "BIN");
    ph_buffer_append(&file, d.binary.data, d.binary.size);
    write_file(path, ph_buffer_bytes(&file));
    ph_buffer_free(&file);
    ph_buffer_free(&d.binary);
    free(json);
    json_decref(root);
}
