// A glTF file as a whole: its container, its version and its extensions.
#include "core/asset/gltf.h"

#include "base/serialization.h"
#include "base/strings.h"

#include <ctype.h>

enum { GLB_JSON_CHUNK = 0x4e4f534a, GLB_BINARY_CHUNK = 0x004e4942 };

static const char *const supported_extensions[] = {
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_transform",
    "KHR_xmp", // these two are only metadata
    "KHR_xmp_json_ld",
};

// Returns the JSON chunk, and sets `r->binary_chunk`.
static ph_bytes split_glb(gltf_reader *r, ph_bytes file) {
    struct {
        uint32_t magic, version, length;
    } header;
    struct {
        uint32_t length, type;
    } chunk;
    wire_reader in = {.remaining = file};
    WIRE_READ(&in, header);
    if (!in.failed && header.version != 2)
        builder_fail(r->builder, PH_UNSUPPORTED, "GLB version %u is not supported; expected 2",
                     header.version);
    WIRE_READ(&in, chunk);
    const ph_bytes json = {wire_consume(&in, chunk.length), chunk.length};
    if (!in.failed && chunk.type != GLB_JSON_CHUNK)
        builder_reject(r->builder, "the first GLB chunk is not JSON");
    if (in.remaining.size >= sizeof chunk) {
        WIRE_READ(&in, chunk);
        if (chunk.type == GLB_BINARY_CHUNK)
            r->binary_chunk = (ph_bytes){wire_consume(&in, chunk.length), chunk.length};
    }
    if (in.failed) builder_reject(r->builder, "the GLB file is truncated");
    return json;
}

// NULL on failure.
static json_t *parse_document(gltf_reader *r, ph_bytes file) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    model_builder *b = r->builder;
    wire_reader in = {.remaining = bytes_start_with(file, "glTF") ? split_glb(r, file) : file};
    if (!builder_is_ok(b)) return NULL;
    if (bytes_start_with(in.remaining, byte_order_mark)) wire_consume(&in, strlen(byte_order_mark));
    size_t start = 0;
    while (start < in.remaining.size && isspace(in.remaining.data[start])) start++;
    if (start == in.remaining.size || in.remaining.data[start] != '{') {
        builder_fail(
            b, PH_MALFORMED,
            "the model is neither glTF nor GLB, and its name ends in neither .obj nor .fbx");
        return NULL;
    }
    json_error_t error;
    // Some exporters pad the JSON chunk with zeros.
    json_t *json =
        json_loadb((const char *)in.remaining.data, in.remaining.size,
                   JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &error);
    if (json) return json;
    if (json_error_code(&error) == json_error_stack_overflow) {
        builder_fail(b, PH_TOO_BIG, "the model's JSON nests more than %d deep",
                     JSON_PARSER_MAX_DEPTH);
    } else if (json_error_code(&error) == json_error_premature_end_of_input) {
        builder_reject(b, "its JSON is truncated");
    } else {
        builder_reject(b, "line %d, column %d: %s", error.line, error.column, error.text);
    }
    return NULL;
}

static void check_version(gltf_object root) {
    const gltf_object about = gltf_get_object(root, "asset");
    if (!gltf_require(root, "asset") || !gltf_require(about, "version")) return;
    const char *version = gltf_get_string(about, "version", "");
    if (version[0] == '2') version = gltf_get_string(about, "minVersion", "2.0");
    if (!text_equal(version, "2.0"))
        builder_fail(root.builder, PH_UNSUPPORTED,
                     "glTF version %.16s is not supported; expected 2.0", version);
}

// Writes the unsupported extensions in `root[key]`, separated by commas. False if there are none.
static bool list_unsupported_extensions(gltf_object root, const char *key, char *list,
                                        size_t capacity) {
    list[0] = '\0';
    for (uint32_t i = 0; i < gltf_get_length(root, key); i++) {
        const char *name = json_string_value(json_array_get(json_object_get(root.json, key), i));
        if (!name) return gltf_reject(root, "%s must be an array of strings", key);
        bool is_supported = false;
        for (size_t k = 0; k < PH_COUNT(supported_extensions); k++)
            is_supported |= text_equal(name, supported_extensions[k]);
        if (!is_supported) text_append(list, capacity, "%s%s", list[0] ? ", " : "", name);
    }
    return list[0];
}

static void check_extensions(gltf_object root) {
    char list[300];
    if (list_unsupported_extensions(root, "extensionsRequired", list, sizeof list))
        builder_fail(root.builder, PH_UNSUPPORTED,
                     "the model requires glTF extensions that are not supported: %s", list);
    if (list_unsupported_extensions(root, "extensionsUsed", list, sizeof list))
        builder_warn(root.builder, "unsupported glTF extensions are left out: %s", list);
}

static void allocate_caches(gltf_reader *r) {
    ph_arena *scratch = &r->builder->scratch;
#define NEW_CACHE(type, collection)                                                                \
    BUILDER_NEW(r->builder, scratch, type, (size_t)gltf_get_length(r->root, collection) + 1)
    r->buffers = NEW_CACHE(ph_bytes, "buffers");
    r->views = NEW_CACHE(ph_bytes, "bufferViews");
    r->accessors = NEW_CACHE(gltf_accessor, "accessors");
    r->images = NEW_CACHE(ph_image_id, "images");
    r->materials = NEW_CACHE(gltf_material, "materials");
    r->meshes = NEW_CACHE(gltf_mesh, "meshes");
    r->nodes = NEW_CACHE(gltf_node, "nodes");
    r->skins = NEW_CACHE(builder_skin, "skins");
#undef NEW_CACHE
}

void gltf_import_model(model_builder *b, ph_bytes file) {
    gltf_reader r = {.builder = b, .root.builder = b};
    r.root.json = parse_document(&r, file);
    check_version(r.root);
    check_extensions(r.root);
    builder_check_limit(b, gltf_get_length(r.root, "nodes"), ASSET_MAX_NODES, "nodes");
    allocate_caches(&r);
    if (builder_is_ok(b)) gltf_load_scene(&r);
    if (builder_is_ok(b)) gltf_load_animations(&r);
    ARRAY_FREE(r.vertex_ids);
    json_decref(r.root.json);
}
