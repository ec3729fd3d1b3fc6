// Images and models, from a scene that names them to the frame that holds them.
#include "support/test.h"

#include <playhead/session.h>

#include <png.h>
#include <turbojpeg.h>

static ph_session *session;
static ph_problems problems;

__attribute__((destructor)) static void release_loaded(void) {
    ph_session_destroy(session);
    session = NULL;
    ph_problems_free(&problems);
    problems = (ph_problems){0};
}

// Returns NULL if the scene fails to load.
static const ph_frame *load_frame(const char *text) {
    release_loaded();
    ph_scene *scene = ph_scene_load(test_write("a.scene.toml", text), &problems);
    if (!scene) return NULL;
    session = ph_session_create(&(ph_session_desc){.scene = scene}, &test_error);
    ph_scene_release(scene);
    return ph_session_frame(session);
}

// Both scenes name their file on line 2.
static void assert_load_error(const ph_frame *frame, ph_status code, const char *file,
                              const char *cause) {
    REQUIRE(!frame && problems.count == 1);
    const ph_error *error = &problems.items[0].error;
    assert_int_equal(error->code, code);
    assert_contains(error->file, "a.scene.toml");
    assert_int_equal(error->place.line, 2);
    assert_contains(error->message, file);
    assert_contains(error->message, cause);
}

// Images

static const ph_frame *load_image(ph_bytes bytes) {
    test_write_bytes("picture", bytes);
    return load_frame("[materials.m]\ntexture = \"picture\"\n");
}

static ph_bytes encode_png(uint32_t format, uint32_t width, const void *row) {
    png_image image = {.version = PNG_IMAGE_VERSION, .width = width, .height = 1, .format = format};
    size_t size = 1024;
    uint8_t *data = ph_arena_alloc(test_arena(), size);
    REQUIRE(png_image_write_to_memory(&image, data, &size, 0, row, 0, NULL));
    return (ph_bytes){data, size};
}

static ph_bytes encode_orange_jpeg(void) {
    size_t size = tj3JPEGBufSize(1, 1, TJSAMP_444);
    uint8_t *data = ph_arena_alloc(test_arena(), size);
    tjhandle jpeg = tj3Init(TJINIT_COMPRESS);
    tj3Set(jpeg, TJPARAM_QUALITY, 100);
    tj3Set(jpeg, TJPARAM_SUBSAMP, TJSAMP_444);
    tj3Set(jpeg, TJPARAM_NOREALLOC, 1);
    REQUIRE(tj3Compress8(jpeg, (const uint8_t[]){250, 120, 10}, 1, 0, 1, TJPF_RGB, &data, &size) ==
            0);
    tj3Destroy(jpeg);
    return (ph_bytes){data, size};
}

TEST(every_kind_of_image_becomes_rgba) {
    const ph_frame *frame = load_image(encode_png(PNG_FORMAT_GRAY, 2, "\x10\x80"));
    assert_memory_equal(frame->images[0].pixels, "\x10\x10\x10\xff\x80\x80\x80\xff", 8);
    assert_false(frame->images[0].translucent);
    frame = load_image(encode_png(PNG_FORMAT_RGBA, 1, "\x10\x20\x30\x40"));
    assert_memory_equal(frame->images[0].pixels, "\x10\x20\x30\x40", 4);
    assert_true(frame->images[0].translucent);
    const uint8_t *orange = load_image(encode_orange_jpeg())->images[0].pixels;
    for (int i = 0; i < 4; i++) assert_near(orange[i], ((const int[]){250, 120, 10, 255})[i], 2);
}

TEST(an_image_that_is_corrupt_or_too_big_is_an_error_at_the_line_that_uses_it) {
    const ph_bytes png = encode_png(PNG_FORMAT_RGB, 2, "abcdef");
    assert_load_error(load_image((ph_bytes){png.data, png.size - 20}), PH_MALFORMED, "picture",
                      "PNG image is damaged");
    assert_load_error(load_image((ph_bytes){encode_orange_jpeg().data, 200}), PH_MALFORMED,
                      "picture", "JPEG image is damaged");
    assert_load_error(load_image((ph_bytes){(const uint8_t *)"GIF89a", 6}), PH_MALFORMED, "picture",
                      "neither a PNG nor a JPEG");
    assert_load_error(
        load_image(encode_png(PNG_FORMAT_GRAY, 8193, ph_arena_alloc(test_arena(), 8193))),
        PH_TOO_BIG, "picture", "8193 by 1");
}

// Models

static const float triangle[] = {0, 0, 0, 1, 0,    0, 0, 1, 0, /* its texture: */ 0,
                                 0, 1, 0, 0, 0.25f};

static const char *format_gltf(const char *buffer, const char *material) {
    test_write_bytes("the data.bin", (ph_bytes){(const uint8_t *)triangle, sizeof triangle});
    test_write_bytes("skin.png", encode_png(PNG_FORMAT_RGB, 1, "abc"));
    char *text = ph_arena_format(
        test_arena(),
        "{'asset': {'version': '2.0'}, 'scene': 0, 'scenes': [{'nodes': [0]}],"
        "'extensionsUsed': ['KHR_texture_transform', 'KHR_materials_transmission'],"
        "'nodes': [{'translation': [5, 0, 0], 'children': [1]}, {'mesh': 0, 'scale': [2, 2, 2]}],"
        "'meshes': [{'primitives': [{'attributes': {'POSITION': 0, 'TEXCOORD_0': 1}, 'material': "
        "0}]}],"
        "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'},"
        "{'bufferView': 0, 'byteOffset': 36, 'componentType': 5126, 'count': 3, 'type': 'VEC2'}],"
        "'bufferViews': [{'buffer': 0, 'byteLength': 60}], 'buffers': [{%s 'byteLength': 60}],"
        "'images': [{'uri': 'skin.png'}], 'textures': [{'source': 0}], 'materials': [{%s}]}",
        buffer, material);
    for (char *c = text; (c = strchr(c, '\''));) *c = '"';
    return text;
}

#define EXTERNAL_BUFFER "'uri': 'the%20data.bin',"
#define TEXTURED(more) "'pbrMetallicRoughness': {'baseColorTexture': {'index': 0" more "}}"

static const ph_frame *load_bytes(ph_bytes bytes) {
    test_write_bytes("model.gltf", bytes);
    return load_frame("[mesh.m]\nfile = \"model.gltf\"\n[[object]]\nname = \"o\"\nmesh = \"m\"\n");
}

static const ph_frame *load_model(const char *text) {
    return load_bytes((ph_bytes){(const uint8_t *)text, strlen(text)});
}

static const ph_mesh *get_mesh(const ph_frame *frame) {
    if (!frame) FAIL("%s", problems.items[0].error.message);
    return &frame->meshes[frame->pages[0].looks[0].mesh.id - 1];
}

static const ph_material *get_material(const ph_frame *frame) {
    const uint32_t id = get_mesh(frame)->parts[0].material.id;
    return &frame->materials[id - 1];
}

TEST(a_model_keeps_its_nodes_poses_and_gets_the_normals_that_it_lacks) {
    const ph_mesh *mesh = get_mesh(load_model(format_gltf(EXTERNAL_BUFFER, TEXTURED(""))));
    REQUIRE(ph_vec3_equal(mesh->bounds.min, ph_v3(5, 0, 0)) &&
            ph_vec3_equal(mesh->bounds.max, ph_v3(7, 2, 0)));
    const ph_vertex *last = &mesh->parts[0].geometry->vertices[2];
    REQUIRE(ph_vec3_equal(last->normal, ph_v3(0, 0, 1)));
    assert_near(last->uv.y, 0.25, 1e-6);
}

TEST(a_models_own_material_comes_with_it) {
    const ph_frame *frame = load_model(format_gltf(
        EXTERNAL_BUFFER,
        "'pbrMetallicRoughness': {'baseColorFactor': [0.1, 0.2, 0.3, 1], 'metallicFactor': 0.25,"
        "'roughnessFactor': 0.75, 'baseColorTexture': {'index': 0}, 'metallicRoughnessTexture': "
        "{'index': 0}},"
        "'normalTexture': {'index': 0}, 'occlusionTexture': {'index': 0}, 'emissiveTexture': "
        "{'index': 0},"
        "'emissiveFactor': [1, 0.5, 0], 'alphaMode': 'MASK', 'alphaCutoff': 0.125, 'doubleSided': "
        "true,"
        "'extensions': {'KHR_materials_transmission': {'transmissionFactor': 0.5}}"));
    const ph_material *m = get_material(frame);
    assert_near(m->base.b, 0.3, 1e-6);
    REQUIRE(m->metalness == 0.25f && m->roughness == 0.75f && m->emission.g == 0.5f &&
            m->transmission == 0.5f);
    REQUIRE(m->alpha == PH_ALPHA_CUTOUT && m->alpha_cutoff == 0.125f && m->two_sided);
    const ph_image_id maps[] = {m->texture, m->metal_rough_map, m->normal_map, m->occlusion_map,
                                m->emission_map};
    for (size_t i = 0; i < PH_COUNT(maps); i++) assert_int_equal(maps[i].id, 1);
    assert_memory_equal(frame->images[0].pixels, "abc\xff", 4);
}

TEST(a_texture_transform_scales_then_turns_then_moves) {
    const ph_vertex *v =
        get_mesh(load_model(format_gltf(
                     EXTERNAL_BUFFER,
                     TEXTURED(", 'extensions': {'KHR_texture_transform': {'offset': [0.1, "
                              "0.2], 'rotation': 1.5707963, 'scale': [2, 4]}}"))))
            ->parts[0]
            .geometry->vertices;
    const ph_vec2 expected[] = {{0.1f, 0.2f}, {0.1f, -1.8f}, {1.1f, 0.2f}};
    for (int i = 0; i < 3; i++) {
        assert_near(v[i].uv.x, expected[i].x, 1e-4);
        assert_near(v[i].uv.y, expected[i].y, 1e-4);
    }
}

TEST(a_glb_and_a_file_with_a_byte_order_mark_give_the_same_geometry) {
    const uint64_t digest =
        get_mesh(load_model(format_gltf(EXTERNAL_BUFFER, "")))->parts[0].geometry->digest;
    const char *with_bom =
        ph_arena_format(test_arena(), "\xef\xbb\xbf%s", format_gltf(EXTERNAL_BUFFER, ""));
    assert_int_equal(get_mesh(load_model(with_bom))->parts[0].geometry->digest, digest);

    const char *json = ph_arena_format(test_arena(), "%-1024s", format_gltf("", ""));
    ph_buffer glb = {0};
    ph_buffer_append(
        &glb, (const uint32_t[]){0x46546c67, 2, 28 + 1024 + sizeof triangle, 1024, 0x4e4f534a}, 20);
    ph_buffer_append(&glb, json, 1024);
    ph_buffer_append(&glb, (const uint32_t[]){sizeof triangle, 0x004e4942}, 8);
    ph_buffer_append(&glb, triangle, sizeof triangle);
    assert_int_equal(get_mesh(load_bytes(ph_buffer_bytes(&glb)))->parts[0].geometry->digest,
                     digest);
    ph_buffer_free(&glb);
}

TEST(a_corrupt_model_is_an_error_at_the_line_that_uses_it) {
    const char *intact = format_gltf(EXTERNAL_BUFFER, TEXTURED(""));
    assert_load_error(load_bytes((ph_bytes){(const uint8_t *)intact, 100}), PH_MALFORMED,
                      "model.gltf", "truncated");
    assert_load_error(load_model("v 0 0 0\n"), PH_MALFORMED, "model.gltf", "neither glTF nor GLB");
    assert_load_error(load_model("{}"), PH_MALFORMED, "model.gltf", "damaged");
    test_write("skin.png", "\x89PNG");
    assert_load_error(load_model(intact), PH_MALFORMED, "skin.png", "damaged");
    assert_load_error(load_model(format_gltf("'uri': ' ',", "")), PH_UNREADABLE, "model.gltf",
                      "\" \"");
    assert_load_error(load_model(format_gltf("'uri': 'gone.bin',", "")), PH_UNREADABLE,
                      "model.gltf", "gone.bin");
}

TEST(built_in_meshes_fit_a_unit_cube_and_face_outward) {
    const ph_frame *frame = load_frame("");
    assert_int_equal(frame->mesh_count, 6);
    for (uint32_t m = 0; m < frame->mesh_count; m++) {
        const ph_geometry *g = frame->meshes[m].parts[0].geometry;
        assert_near(ph_max(g->bounds.max.x, g->bounds.max.y), 0.5, 1e-6);
        assert_near(ph_vec3_length(ph_vec3_add(g->bounds.min, g->bounds.max)), 0, 1e-6);
        for (const uint32_t *i = g->indices; i < g->indices + g->index_count + g->coarse_count;
             i += 3) {
            const ph_vertex *a = &g->vertices[i[0]];
            const ph_vec3 facing =
                ph_vec3_cross(ph_vec3_sub(g->vertices[i[1]].position, a->position),
                              ph_vec3_sub(g->vertices[i[2]].position, a->position));
            REQUIRE(ph_vec3_dot(ph_vec3_normalize(facing), a->normal) > 0.9f);
            REQUIRE(ph_vec3_dot(a->position, a->normal) >= 0);
        }
    }
}
