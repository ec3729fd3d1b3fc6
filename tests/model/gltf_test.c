// The glTF reader, from a file to the meshes of a frame.
#include "model/draco_encoder.h"
#include "model/gltf_writer.h"

#include <meshoptimizer.h>

#define PRIMITIVE(properties) ONE_NODE ",'meshes':[{'primitives':[{" properties "}]}]"

static const ph_mesh *load_model(const char *properties) {
    write_model(properties);
    play_scene(MODEL(""));
    return get_model_mesh();
}

static void assert_model_rejected(const char *properties, ph_status code, const char *cause) {
    write_model(properties);
    const ph_error error = get_first_problem(MODEL(""), PH_ERROR);
    assert_contains(error.message, cause);
    assert_contains(error.message, "model.gltf");
    assert_int_equal(error.code, code);
}

TEST(quantized_attributes_are_converted) {
    begin_model();
    ADD_VALUES(int16_t, SHORT, 3, false, -3, 0, 0, 5, 0, 0, 0, 7, 0);
    ADD_VALUES(int8_t, BYTE, 3, true, -128, 0, 0, 127, 0, 0, 0, 127, 0);
    ADD_VALUES(uint16_t, USHORT, 2, true, 0, 0, 65535, 0, 0, 13107);
    const ph_mesh *mesh =
        load_model(PRIMITIVE("'attributes':{'POSITION':4,'NORMAL':5,'TEXCOORD_0':6}"));
    assert_bounds(mesh->bounds, -3, 0, 5, 7);
    const ph_vertex *v = mesh->parts[0].geometry->vertices;
    assert_near(v[0].normal.x, -1, 0);
    assert_near(v[1].uv.x, 1, 0);
    assert_near(v[2].uv.y, 0.2, 1e-6);
}

TEST(a_sparse_accessor_replaces_elements_of_its_view_or_of_zeros) {
    begin_model();
    const uint32_t indices = add_view((const uint8_t[]){2}, 1, "");
    const uint32_t values = add_view((const float[]){4, 6, 0}, 12, "");
    for (int with_view = 1; with_view >= 0; with_view--)
        add_accessor("%s'componentType':5126,'count':4,'type':'VEC3','sparse':{'count':1,'indices':"
                     "{'bufferView':%u,'componentType':5121},'values':{'bufferView':%u}}",
                     with_view ? "'bufferView':0," : "", indices, values);
    assert_bounds(load_model(PRIMITIVE("'attributes':{'POSITION':4},'indices':3"))->bounds, -1, -1,
                  4, 6);
    assert_bounds(load_model(PRIMITIVE("'attributes':{'POSITION':5},'indices':3"))->bounds, 0, 0, 4,
                  6);
}

TEST(each_primitive_mode_becomes_a_list) {
    static const char *const expected[] = {"0123", "0123",   "01122330", "011223",
                                           "012",  "012132", "120230"};
    static const ph_vec3 corners[] = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}};
    begin_model();
    for (uint32_t mode = 0; mode < PH_COUNT(expected); mode++) {
        const ph_geometry *g =
            load_model(ph_arena_format(test_arena(),
                                       PRIMITIVE("'attributes':{'POSITION':0},'mode':%u"), mode))
                ->parts[0]
                .geometry;
        const uint32_t count = mode == 0  ? g->point_index_count
                               : mode < 4 ? g->line_index_count
                                          : g->index_count;
        assert_int_equal(count, strlen(expected[mode]));
        for (uint32_t i = 0; i < count; i++)
            REQUIRE(ph_vec3_equal(g->vertices[g->indices[i]].position,
                                  corners[expected[mode][i] - '0']));
    }
}

TEST(meshopt_views_are_decoded_and_filtered) {
    uint32_t filtered[9];
    meshopt_encodeFilterExp(filtered, 3, 12, 16, (const float[]){0, 0, 0, 3, 0, 0, 0, 5, 0},
                            meshopt_EncodeExpSeparate);
    uint8_t encoded[1024];
    const size_t size = meshopt_encodeVertexBuffer(encoded, sizeof encoded, filtered, 3, 12);
    for (size_t missing = 0; missing < 2; missing++) {
        begin_model();
        add_accessor("'bufferView':%u,'componentType':5126,'count':3,'type':'VEC3'",
                     add_view(encoded, size - missing,
                              ",'extensions':{'KHR_meshopt_compression':{$,'count':3,"
                              "'byteStride':12,'mode':'ATTRIBUTES','filter':'EXPONENTIAL'}}"));
        static const char model[] = PRIMITIVE("'attributes':{'POSITION':4}");
        if (missing) {
            assert_model_rejected(model, PH_MALFORMED, "meshopt data");
        } else {
            assert_bounds(load_model(model)->bounds, 0, 0, 3, 5);
        }
    }
}

#define DRACO_PRIMITIVE(view)                                                                      \
    PRIMITIVE("'attributes':{'POSITION':4},'extensions':{'KHR_draco_mesh_compression':"            \
              "{'bufferView':" view ",'attributes':{'POSITION':0}}}")

TEST(a_draco_primitive_is_decoded) {
    const ph_bytes encoded =
        draco_encode_triangle((const float[]){0, 0, 0, 3, 0, 0, 0, 5, 0}, test_arena());
    begin_model();
    add_view(encoded.data, encoded.size, "");
    add_accessor("'componentType':5126,'count':3,'type':'VEC3'");
    const ph_mesh *mesh = load_model(DRACO_PRIMITIVE("4"));
    assert_bounds(mesh->bounds, 0, 0, 3, 5);
    assert_near(mesh->parts[0].geometry->vertices[0].normal.z, 1, 1e-6);
    assert_model_rejected(DRACO_PRIMITIVE("0"), PH_MALFORMED, "Draco data");
}

TEST(each_node_has_its_own_skin_and_inverse_bind_matrices_default_to_identity) {
    begin_model();
    ADD_VALUES(uint8_t, UBYTE, 4, false, [15] = 0);
    ADD_VALUES(uint8_t, UBYTE, 4, true, [0] = 255, [4] = 255, [8] = 255, [12] = 255, 0, 0, 0);
    const ph_mesh *mesh = load_model(
        "'nodes':[{'mesh':0,'skin':0},{'mesh':0,'skin':1},{'name':'a','translation':[-5,0,0]},"
        "{'name':'a','translation':[0,7,0]}],'skins':[{'joints':[2]},{'joints':[3]}]," QUAD(
            ",'JOINTS_0':4,'WEIGHTS_0':5", "") "," UNLIT(""));
    assert_bounds(mesh->bounds, -6, -1, 1, 8);
}

TEST(the_default_scene_is_loaded_and_unnamed_nodes_have_generated_names) {
    begin_model();
    write_model("'scene':1,'scenes':[{'nodes':[0]},{'nodes':[1,2]}],'nodes':[{'mesh':0},"
                "{'mesh':0,'translation':[5,0,0]},{'mesh':0,'translation':[9,0,0]}]," QUAD(
                    "", "") "," UNLIT(""));
    play_scene(MODEL("") "[mesh.model.nodes.ROOT]\ntwo_sided = "
                         "true\n[mesh.model.nodes.\"nodes[2]\"]\nhidden = true\n");
    assert_bounds(get_model_mesh()->bounds, 4, -1, 6, 1);
    REQUIRE(get_model_mesh()->parts[0].two_sided);
}

TEST(an_invisible_node_hides_its_subtree_unless_the_scene_shows_it) {
    begin_model();
    const ph_mesh *mesh =
        load_model("'nodes':[{'name':'lid','children':[1],'extensions':{'KHR_node_visibility':"
                   "{'visible':false}}},{'mesh':0},{'mesh':0}]," QUAD("", "") "," UNLIT(""));
    assert_int_equal(mesh->part_count, 1);
    play_scene(MODEL("") "[mesh.model.nodes.lid]\nhidden = false\n");
    assert_int_equal(get_model_mesh()->part_count, 2);
}

TEST(an_unsupported_extension_is_named_in_an_error_if_required_and_otherwise_in_a_warning) {
    begin_model();
    assert_model_rejected("'extensionsRequired':['KHR_mesh_quantization','KHR_texture_basisu']",
                          PH_UNSUPPORTED, "not supported: KHR_texture_basisu");
    write_model("'extensionsUsed':['KHR_materials_unlit','KHR_materials_sheen']," ONE_NODE
                "," QUAD("", "") "," UNLIT(""));
    assert_contains(get_first_problem(MODEL(""), PH_WARNING).message,
                    "left out: KHR_materials_sheen");
}

TEST(invalid_references_and_sizes_are_rejected_with_their_location) {
    begin_model();
    ADD_VALUES(uint8_t, UBYTE, 1, false, 0, 1, 4);
    add_accessor("'bufferView':0,'componentType':5126,'count':5,'type':'VEC3'");
    add_accessor("'componentType':5126,'count':4000000000,'type':'VEC3'");
    add_accessor("'componentType':5126,'count':20000000,'type':'VEC3'");
    ADD_FLOATS(3, 0, 0, 0, 1, 0, 0, 0, NAN, 0);
    static const struct {
        const char *properties;
        ph_status code;
        const char *cause;
    } cases[] = {
        {"'scenes':[{'nodes':[0]}],'nodes':[{'children':[1]},{'children':[0]}]", PH_MALFORMED,
         "nodes[0]: it has two parents, or is its own ancestor"},
        {"'nodes':[{'mesh':-1}]", PH_MALFORMED, "nodes[0]: mesh must be an index"},
        {"'nodes':[{'scale':[1,1]}]", PH_MALFORMED, "scale must be 3 finite numbers"},
        {"'nodes':[null]", PH_MALFORMED, "nodes must be an array of objects"},
        {PRIMITIVE("'attributes':{'POSITION':0},'indices':4"), PH_MALFORMED,
         "below the vertex count"},
        {PRIMITIVE("'attributes':{'POSITION':2}"), PH_MALFORMED, "elements of 3 components"},
        {PRIMITIVE("'attributes':{'POSITION':5}"), PH_MALFORMED,
         "accessors[5]: its 5 elements reach past"},
        {PRIMITIVE("'attributes':{'POSITION':0,'NORMAL':8}"), PH_MALFORMED,
         "NORMAL has 3 elements"},
        {PRIMITIVE("'attributes':{'POSITION':8}"), PH_MALFORMED, "not finite"},
        {PRIMITIVE("'attributes':{'POSITION':0},'mode':7"), PH_MALFORMED, "mode is 7"},
        {PRIMITIVE("'attributes':{'POSITION':6}"), PH_TOO_BIG, "elements in one accessor"},
        {PRIMITIVE("'attributes':{'POSITION':7}"), PH_TOO_BIG, "16777216 vertices"},
    };
    for (size_t i = 0; i < PH_COUNT(cases); i++)
        assert_model_rejected(cases[i].properties, cases[i].code, cases[i].cause);
}

TEST(each_omission_of_one_model_has_its_own_warning) {
    begin_model();
    write_model("'extensionsUsed':['KHR_materials_sheen']," ONE_NODE
                "," UNLIT("") "," QUAD("", ",'targets':[{'TEXCOORD_0':2}]"));
    ph_problems problems = {0};
    ph_scene_release(ph_scene_load(test_write("main.scene.toml", MODEL("")), &problems));
    assert_int_equal(problems.count, 2);
    assert_contains(problems.items[0].error.message, "morph targets");
    assert_contains(problems.items[1].error.message, "KHR_materials_sheen");
    ph_problems_free(&problems);
}

TEST(a_clip_that_repeats_a_name_is_played_by_its_index) {
    begin_model();
    ADD_FLOATS(1, 0);
    ADD_FLOATS(3, 3, 0, 0);
    static const char clips[] =
        "'animations':[{'name':'move'},{'name':'move','samplers':[{'input':4,'output':5}],"
        "'channels':[{'sampler':0,'target':{'node':0,'path':'translation'}}]}]";
    write_model(
        ph_arena_format(test_arena(), ONE_NODE ",%s,%s,%s", QUAD("", ""), UNLIT(""), clips));
    play_scene(MODEL("animation.clip = \"1\""));
    assert_bounds(ph_session_frame(session)->posed[0].bounds, 2, -1, 4, 1);
}
