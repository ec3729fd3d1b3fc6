// glTF's features, from a file to pixels.
#include "model/gltf_writer.h"

#include <playhead/history.h>

#define MATTE_WHITE(more)                                                                          \
    "'materials':[{'pbrMetallicRoughness':{'metallicFactor':0},"                                   \
    "'extensions':{'KHR_materials_ior':{'ior':1}}" more "}]"
#define TEXTURE(sampler)                                                                           \
    "'images':[{'uri':'map.png'}],'textures':[{'source':0,'sampler':0}],"                          \
    "'samplers':[{'magFilter':9728" sampler "}]"
#define CLIP(path, input, output)                                                                  \
    "'animations':[{'samplers':[{'input':" input ",'output':" output "}],"                         \
    "'channels':[{'sampler':0,'target':{'node':0,'path':'" path "'}}]}]"
#define PLAYS_ONCE "animation = {clip = \"0\", loop = \"once\"}"
#define IN_DARKNESS(more) MODEL(more) FRONT_VIEW NO_LIGHTING

static rendered_image draw_model(const char *properties, const char *scene_text) {
    write_model(properties);
    play_scene(scene_text);
    return render_linear();
}

static float get_red(rendered_image p, float x, float y) { return sample_at(p, x, y, 0).r; }

TEST(alpha_is_the_product_of_the_factor_and_the_vertex_color) {
    begin_model();
    ADD_FLOATS(4, 1, 0, 0, 0.5f, 1, 0, 0, 0.5f, 1, 0, 0, 0.5f, 1, 0, 0, 0.5f);
    ADD_VALUES(uint8_t, UBYTE, 3, true, 255, 0, 0, 255, 0, 0, 255, 0, 0, 255, 0, 0);
    static const struct {
        int colors;
        const char *mode;
        double factor, expected;
    } cases[] = {{4, "OPAQUE", 0.1, 1}, {4, "BLEND", 1, 0.5}, {4, "BLEND", 0.5, 0.25},
                 {4, "MASK", 0.9, 1},   {4, "MASK", 0.7, 0},  {5, "BLEND", 0.8, 0.8},
                 {5, "MASK", 1, 1},     {5, "MASK", 0.3, 0}};
    for (size_t i = 0; i < PH_COUNT(cases); i++) {
        const rendered_image p =
            draw_model(ph_arena_format(test_arena(),
                                       ONE_NODE "," QUAD(",'COLOR_0':%d", "") "," UNLIT(
                                           ",'alphaMode':'%s','alphaCutoff':0.4,'"
                                           "pbrMetallicRoughness':{'baseColorFactor':[1,1,1,%g]}"),
                                       cases[i].colors, cases[i].mode, cases[i].factor),
                       IN_DARKNESS(""));
        assert_color(sample_at(p, 0, 0, 0), cases[i].expected, 0, 0, 0.01);
    }
}

TEST(each_axis_has_its_own_wrap_mode) {
    begin_model();
    write_image("map.png", "rg/bw");
    const rendered_image p =
        draw_model(ONE_NODE "," QUAD("", "") "," TEXTURE(",'wrapT':33071") "," UNLIT(
                       ",'pbrMetallicRoughness':{'baseColorTexture':{'index':0,'"
                       "extensions':{'KHR_texture_transform':{'scale':[2,2]}}}}"),
                   IN_DARKNESS(""));
    assert_color(sample_at(p, 0.25f, 0.75f, 0), 1, 0, 0, 0.01);
    assert_color(sample_at(p, 0.25f, -0.25f, 0), 0, 0, 1, 0.01);
}

TEST(each_map_has_its_own_texture_coordinates) {
    begin_model();
    ADD_FLOATS(2, 1, 0, 0, 0, 0, 0, 1, 0);
    write_image("map.png", "rg");
    const rendered_image p =
        draw_model(ONE_NODE "," QUAD(",'TEXCOORD_1':4", "") "," TEXTURE("") "," MATTE_WHITE(
                       ",'emissiveFactor':[1,1,1],'emissiveTexture':{'index':0,'texCoord':1}"),
                   IN_DARKNESS(""));
    assert_color(sample_at(p, -0.5f, 0, 0), 0, 1, 0, 0.01);
    assert_color(sample_at(p, 0.5f, 0, 0), 1, 0, 0, 0.01);
}

TEST(occlusion_strength_scales_its_map) {
    begin_model();
    write_image("map.png", "g");
    float light[2];
    for (int i = 0; i < 2; i++) {
        const rendered_image p =
            draw_model(ph_arena_format(test_arena(),
                                       ONE_NODE "," QUAD("", "") "," TEXTURE("") "," MATTE_WHITE(
                                           ",'occlusionTexture':{'index':0,'strength':%g}"),
                                       0.25 * i),
                       MODEL("") FRONT_VIEW "[sun]\nmodel = \"none\"\n[sky]\nkind = \"color\"\n");
        light[i] = get_red(p, 0, 0);
    }
    assert_near(light[1] / light[0], 0.75, 0.01);
}

TEST(a_normal_map_follows_its_scale_and_the_tangents) {
    begin_model();
    ADD_FLOATS(4, -1, 0, 0, 1, -1, 0, 0, 1, -1, 0, 0, 1, -1, 0, 0, 1);
    write_image("map.png", ">");
    static const struct {
        const char *attributes;
        double scale, expected;
    } cases[] = {{"", 1, 1}, {"", 0, 0.707}, {",'TANGENT':4", 1, 0}, {",'TANGENT':4", -1, 1}};
    for (size_t i = 0; i < PH_COUNT(cases); i++) {
        const rendered_image p =
            draw_model(ph_arena_format(test_arena(),
                                       ONE_NODE "," QUAD("%s", "") "," TEXTURE("") "," MATTE_WHITE(
                                           ",'normalTexture':{'index':0,'scale':%g}"),
                                       cases[i].attributes, cases[i].scale),
                       MODEL("shadow = \"none\"") FRONT_VIEW BLACK_SKY SUN("1, 0, 1"));
        assert_near(get_red(p, 0, 0), cases[i].expected, 0.02);
    }
}

TEST(a_mirrored_node_shows_its_front_at_rest_and_under_a_clip) {
    begin_model();
    ADD_FLOATS(1, 0, 1);
    ADD_FLOATS(3, 1, 1, 1, -1, 1, 1);
    ADD_FLOATS(4, 0, 0, 0, 1, 0, 0, 0, 1);
    write_model(ONE_NODE "," QUAD("", "") "," UNLIT("") "," CLIP("scale", "4", "5"));
    play_scene(IN_DARKNESS(PLAYS_ONCE) OBJECT("still", "3, 0, 0", "mesh = \"model\""));
    step_session(70);
    assert_near(get_red(render_linear(), 0, 0), 1, 0.01);
    assert_near(get_red(render_linear(), 3, 0), 1, 0.01);
    const rendered_image p =
        draw_model("'nodes':[{'mesh':0,'scale':[1,-1,1],'children':[1]},{'mesh':0,'translation':[0,"
                   "3,0]}]," QUAD("", "") "," UNLIT("") "," CLIP("rotation", "4", "6"),
                   IN_DARKNESS(PLAYS_ONCE));
    assert_near(get_red(p, 0, -3), 1, 0.01);
}

TEST(morph_weights_have_defaults_follow_a_clip_and_rewind) {
    begin_model();
    ADD_FLOATS(3, 3, 0, 0, 3, 0, 0, 3, 0, 0, 3, 0, 0);
    ADD_FLOATS(3, 0, 3, 0, 0, 3, 0, 0, 3, 0, 0, 3, 0);
    ADD_FLOATS(1, 0, 1);
    ADD_FLOATS(1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1);
    const rendered_image rest =
        draw_model("'nodes':[{'mesh':0,'weights':[-1,0,0,0,0]}]," UNLIT("") "," CLIP(
                       "weights", "6",
                       "7") "," QUAD("", ",'targets':[{'POSITION':4},{},{},{},{'POSITION':5}]"),
                   IN_DARKNESS(""));
    assert_bounds(get_model_mesh()->bounds, -4, -1, -2, 1);
    assert_near(get_red(rest, -3, 0) - get_red(rest, 0, 0), 1, 0.01);

    play_scene(IN_DARKNESS(PLAYS_ONCE));
    step_session(30);
    const rendered_image halfway = render_linear();
    assert_near(get_red(halfway, 0, 0.7f) - get_red(halfway, 0, 0.3f), 1, 0.01);
    step_session(40);
    assert_near(get_red(render_linear(), 0, 3.8f), 1, 0.01);
    REQUIRE(ph_session_frame(session)->posed[0].bounds.max.y >= 4);
    REQUIRE_OK(ph_session_seek(session, 30, &test_error));
    assert_int_equal(count_differing_pixels(render_linear(), halfway), 0);
}

TEST(instances_are_drawn_in_one_call) {
    begin_model();
    ADD_FLOATS(3, -3, 0, 0, 0, 0, 0, 3, 0, 0);
    const uint32_t single_count =
        draw_model(ONE_NODE "," QUAD("", "") "," UNLIT(""), IN_DARKNESS("")).stats.draw_calls;
    const rendered_image p = draw_model(
        "'nodes':[{'mesh':0,'translation':[0,2,0],'extensions':{'EXT_mesh_gpu_instancing':"
        "{'attributes':{'TRANSLATION':4}}}}]," QUAD("", "") "," UNLIT(""),
        IN_DARKNESS("") OBJECT("copy", "0, -4, 0", "mesh = \"model\""));
    assert_bounds(get_model_mesh()->bounds, -4, 1, 4, 3);
    for (int x = -3; x <= 3; x += 3)
        assert_near(get_red(p, (float)x, 2) + get_red(p, (float)x, -2), 2, 0.01);
    assert_near(get_red(p, 1.5f, 2), 0, 0.01);
    assert_int_equal(p.stats.draw_calls, single_count);
}

TEST(points_and_lines_without_normals_are_drawn_unlit) {
    begin_model();
    const rendered_image empty = draw_model("'nodes':[]", IN_DARKNESS(""));
    for (int mode = 0; mode < 2; mode++) {
        const rendered_image p = draw_model(
            ph_arena_format(test_arena(),
                            ONE_NODE
                            ",'meshes':[{'primitives':[{'attributes':{'POSITION':0},'mode':%d}]}]",
                            mode),
            IN_DARKNESS(""));
        REQUIRE(count_differing_pixels(p, empty) >= (mode == 0 ? 4 : 40));
        assert_near(get_red(p, 0, 0), 0, 0);
    }
}

#define LIT_QUAD(light)                                                                            \
    "'extensions':{'KHR_lights_punctual':{'lights':[{" light "}]}},'nodes':[{'name':'lamp',"       \
    "'translation':[0,0,2],'extensions':{'KHR_lights_punctual':{'light':0}}},{'mesh':0}]," QUAD(   \
        "", "") "," MATTE_WHITE("")

TEST(punctual_lights_move_with_their_object_and_their_node) {
    begin_model();
    ADD_FLOATS(1, 0);
    ADD_FLOATS(3, 0, 0, 4);
    rendered_image p = draw_model(LIT_QUAD("'type':'point','intensity':12.566"), IN_DARKNESS(""));
    assert_near(get_red(p, 0, 0), 1, 0.02);
    IN_TICK teleport_named("model", 2, 0, 0);
    assert_near(get_red(render_linear(), 2, 0), 1, 0.02);
    p = draw_model(LIT_QUAD("'type':'point','intensity':12.566") "," CLIP("translation", "4", "5"),
                   IN_DARKNESS(PLAYS_ONCE));
    assert_near(get_red(p, 0, 0), 0.25, 0.02);
    p = draw_model(
        LIT_QUAD(
            "'type':'spot','intensity':12.566,'spot':{'innerConeAngle':0.2,'outerConeAngle':0.3}"),
        IN_DARKNESS(""));
    assert_near(get_red(p, 0, 0), 1, 0.02);
    assert_near(get_red(p, 0.8f, 0), 0, 0.001);
    p = draw_model(LIT_QUAD("'type':'directional','intensity':3.1416,'color':[1,0.5,0]"),
                   IN_DARKNESS(""));
    assert_color(sample_at(p, 0.8f, 0.8f, 0), 1, 0.5, 0, 0.02);
    play_scene(IN_DARKNESS("") "[mesh.model.nodes.lamp]\nhidden = true\n");
    assert_near(get_red(render_linear(), 0, 0), 0, 0);
}

// As a host receives it from the editor.
TEST(an_encoded_scene_draws_the_same_pixels) {
    begin_model();
    ADD_FLOATS(3, -2, 0, 0, 2, 0, 0);
    ADD_FLOATS(2, 1, 0, 0, 0, 0, 2, 1, 2);
    ADD_FLOATS(4, -1, 0, 0, 1, -1, 0, 0, 1, -1, 0, 0, 1, -1, 0, 0, 1);
    write_image("map.png", "<>/^>");
    const rendered_image original = draw_model(
        "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'spot','intensity':20}]}},"
        "'nodes':[{'translation':[0,0,4],'extensions':{'KHR_lights_punctual':{'light':0}}},"
        "{'mesh':0,'weights':[0.5],'extensions':{'EXT_mesh_gpu_instancing':"
        "{'attributes':{'TRANSLATION':4}}}}]," QUAD(
            ",'TEXCOORD_1':5,'TANGENT':6",
            ",'targets':[{'POSITION':0}]") "," TEXTURE(",'wrapT':33648") "," MATTE_WHITE(",'"
                                                                                         "normalTex"
                                                                                         "ture':{'"
                                                                                         "index':0,"
                                                                                         "'texCoord"
                                                                                         "':1,'"
                                                                                         "scale':0."
                                                                                         "5}"),
        IN_DARKNESS(""));
    REQUIRE(get_red(original, 2, 1.3f) > 0.01f);

    ph_scene *scene = load_scene(IN_DARKNESS(""));
    ph_buffer encoded = {0};
    ph_scene_encode(scene, NULL, &encoded);
    ph_scene *decoded = ph_scene_decode(ph_buffer_bytes(&encoded), NULL, &test_error);
    REQUIRE(decoded);
    ph_session *copy = start_session(decoded, NULL, 1);
    const rendered_image p =
        render_view(get_offscreen(), ph_session_frame(copy),
                    (ph_view){.width = IMAGE_SIZE, .height = IMAGE_SIZE, .linear = true});
    assert_int_equal(count_differing_pixels(p, original), 0);
    ph_session_destroy(copy);
    ph_scene_release(decoded);
    ph_scene_release(scene);
    ph_buffer_free(&encoded);
}

TEST(translucent_parts_of_one_model_are_drawn_from_back_to_front) {
    begin_model();
    ADD_FLOATS(1, 0, 1);
    ADD_FLOATS(3, 0, 0, 1, 0, 0, -1);
    ADD_FLOATS(4, 1, 0, 0, 0.5f, 1, 0, 0, 0.5f, 1, 0, 0, 0.5f, 1, 0, 0, 0.5f);
    ADD_FLOATS(4, 0, 1, 0, 0.5f, 0, 1, 0, 0.5f, 0, 1, 0, 0.5f, 0, 1, 0, 0.5f);
    static const char meshes[] =
        "'nodes':[{'mesh':0,'translation':[0,0,1]},{'mesh':1}],'meshes':["
        "{'primitives':[{'attributes':{'POSITION':0,'COLOR_0':6},'indices':3,'material':0}]},"
        "{'primitives':[{'attributes':{'POSITION':0,'COLOR_0':7},'indices':3,'material':0}]}]";
    const rendered_image p =
        draw_model(ph_arena_format(test_arena(), "%s,%s,%s", meshes, UNLIT(",'alphaMode':'BLEND'"),
                                   CLIP("translation", "4", "5")),
                   IN_DARKNESS(PLAYS_ONCE));
    assert_color(sample_at(p, 0, 0, 0), 0.5, 0.25, 0, 0.01);
    step_session(70);
    assert_color(sample_at(render_linear(), 0, 0, 0), 0.25, 0.5, 0, 0.01);
}

TEST(a_rotated_normal_map_is_lit_the_same_with_and_without_tangents) {
    begin_model();
    ADD_FLOATS(4, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1);
    write_image("map.png", ">");
    static const char material[] = MATTE_WHITE(
        ",'normalTexture':{'index':0,'extensions':{'KHR_texture_transform':{'rotation':1.5708}}}");
    static const char *const meshes[] = {QUAD("", ""), QUAD(",'TANGENT':4", "")};
    for (size_t i = 0; i < PH_COUNT(meshes); i++) {
        const rendered_image p = draw_model(
            ph_arena_format(test_arena(), ONE_NODE ",%s,%s,%s", meshes[i], material, TEXTURE("")),
            MODEL("shadow = \"none\"") FRONT_VIEW BLACK_SKY SUN("0, -1, 1"));
        assert_near(get_red(p, 0, 0), 1, 0.02);
    }
}

TEST(specular_glossiness_reflects_its_factor_times_its_texture) {
    begin_model();
    write_image("map.png", "w>");
    static const char material[] =
        "'materials':[{'pbrMetallicRoughness':{'metallicFactor':0},'extensions':{"
        "'KHR_materials_pbrSpecularGlossiness':{'diffuseFactor':[0,0,0,1],"
        "'specularFactor':[1,0.5,0],'specularGlossinessTexture':{'index':0}}}}]";
    const rendered_image p = draw_model(
        ph_arena_format(test_arena(), ONE_NODE ",%s,%s,%s", QUAD("", ""), material, TEXTURE("")),
        MODEL("") FRONT_VIEW
        "[sun]\nmodel = \"none\"\n[sky]\nkind = \"color\"\ncolor = [1, 1, 1]\n");
    const ph_color white = sample_at(p, -0.5f, 0, 0), tinted = sample_at(p, 0.5f, 0, 0);
    assert_near(white.g / white.r, 0.5, 0.01);
    assert_near(white.b, 0, 0.01);
    assert_near(tinted.r / white.r, 0.701, 0.01); // 218 in sRGB
    assert_near(tinted.g / white.g, 0.216, 0.01); // 128
}

TEST(a_vertex_follows_eight_joints) {
    begin_model();
    ADD_VALUES(uint8_t, UBYTE, 4, false, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3);
    ADD_VALUES(uint8_t, UBYTE, 4, false, 4, 5, 6, 7, 4, 5, 6, 7, 4, 5, 6, 7, 4, 5, 6, 7);
    ADD_VALUES(uint8_t, UBYTE, 4, true, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9);
    static const char nodes[] = "'nodes':[{'mesh':0,'skin':0},{},{},{},{},{},{},{},"
                                "{'translation':[24,0,0]}],'skins':[{'joints':[1,2,3,4,5,6,7,8]}]";
    static const char mesh[] = QUAD(",'JOINTS_0':4,'WEIGHTS_0':6,'JOINTS_1':5,'WEIGHTS_1':6", "");
    const rendered_image p = draw_model(
        ph_arena_format(test_arena(), "%s,%s,%s", nodes, mesh, UNLIT("")), IN_DARKNESS(""));
    assert_bounds(get_model_mesh()->bounds, 2, -1, 4, 1);
    assert_near(get_red(p, 2.2f, 0) + get_red(p, 3.8f, 0), 2, 0.01);
}

TEST(photometric_lights_are_converted_to_watts) {
    begin_model();
    rendered_image p = draw_model(LIT_QUAD("'type':'point','intensity':8583"), IN_DARKNESS(""));
    assert_near(get_red(p, 0, 0), 1, 0.02);
    p = draw_model(LIT_QUAD("'type':'directional','intensity':683"), IN_DARKNESS(""));
    assert_near(get_red(p, 0, 0), 0.318, 0.02);
}

// A clip whose times are accessor 4 and whose values are accessor 5.
#define POINTER_CLIP(pointer)                                                                      \
    "'animations':[{'samplers':[{'input':4,'output':5,'interpolation':'STEP'}],'channels':["       \
    "{'sampler':0,'target':{'path':'pointer','extensions':{'KHR_animation_pointer':"               \
    "{'pointer':'" pointer "'}}}}]}]"
#define VISIBILITY_CLIP POINTER_CLIP("/nodes/0/extensions/KHR_node_visibility/visible")

TEST(a_clip_shows_an_invisible_subtree_and_rewinds) {
    begin_model();
    ADD_FLOATS(1, 0, 1);
    ADD_VALUES(uint8_t, UBYTE, 1, false, 0, 1);
    ADD_VALUES(uint8_t, UBYTE, 4, false, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    ADD_FLOATS(4, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
    // Under the invisible node are a rigid quad, and a skinned one whose skin a visible one shares.
    static const char nodes[] =
        "'nodes':[{'children':[1,2],'extensions':{'KHR_node_visibility':{'visible':false}}},"
        "{'mesh':0,'translation':[-3,0,0]},{'mesh':0,'skin':0},{'mesh':0,'skin':0,'weights':[3]},"
        "{'translation':[3,0,0]}],'skins':[{'joints':[4]}]";
    ADD_FLOATS(3, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0);
    static const char mesh[] = QUAD(",'JOINTS_0':6,'WEIGHTS_0':7", ",'targets':[{'POSITION':8}]");
    const rendered_image rest = draw_model(
        ph_arena_format(test_arena(), "%s,%s,%s,%s", nodes, mesh, UNLIT(""), VISIBILITY_CLIP),
        IN_DARKNESS(""));
    assert_near(get_red(rest, -3, 0) + get_red(rest, 3, 0), 0, 0);
    assert_near(get_red(rest, 3, 3), 1, 0.01);
    play_scene(IN_DARKNESS(PLAYS_ONCE));
    step_session(70);
    const rendered_image p = render_linear();
    assert_near(get_red(p, -3, 0) + get_red(p, 3, 0) + get_red(p, 3, 3), 3, 0.01);
    REQUIRE_OK(ph_session_seek(session, 30, &test_error));
    assert_int_equal(count_differing_pixels(render_linear(), rest), 0);
}

TEST(a_clip_turns_off_a_light) {
    begin_model();
    ADD_FLOATS(1, 0, 1);
    ADD_VALUES(uint8_t, UBYTE, 1, false, 1, 0);
    const rendered_image p = draw_model(
        LIT_QUAD("'type':'point','intensity':12.566") "," VISIBILITY_CLIP, IN_DARKNESS(PLAYS_ONCE));
    assert_near(get_red(p, 0, 0), 1, 0.02);
    step_session(70);
    assert_near(get_red(render_linear(), 0.5f, 0), 0, 0);
}

TEST(a_pointer_animates_a_node_and_any_other_target_is_a_warning) {
    begin_model();
    ADD_FLOATS(1, 0);
    ADD_FLOATS(3, 3, 0, 0);
    const rendered_image p =
        draw_model(ONE_NODE "," QUAD("", "") "," UNLIT("") "," POINTER_CLIP("/nodes/0/translation"),
                   IN_DARKNESS(PLAYS_ONCE));
    assert_near(get_red(p, 3, 0), 1, 0.01);
    write_model(ONE_NODE
                "," QUAD("", "") "," UNLIT("") "," POINTER_CLIP("/materials/0/emissiveFactor"));
    assert_contains(get_first_problem(MODEL(""), PH_WARNING).message, "KHR_animation_pointer");
    write_model(ONE_NODE "," QUAD("", "") "," UNLIT("") "," POINTER_CLIP("/nodes/1/scale"));
    assert_contains(get_first_problem(MODEL(""), PH_ERROR).message, "/nodes/1/scale");
}
