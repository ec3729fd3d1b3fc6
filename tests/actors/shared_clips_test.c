// Clips that a mesh takes from other model files.
#include "actors/skinned_model.h"

#define SHARING_MESH(files) SKINNED_MESH "clips = [" files "]\n"

// A file with no mesh. Its one clip, "take", raises the node `name` by 2 m in 1 s, and its nodes
// are in another order than the puppet's.
static void write_clip_file(const char *path, const char *name) {
    static const float keys[] = {0, 1, 0, 1, 0, 0, 3, 0};
    test_write_bytes("keys.bin", (ph_bytes){(const uint8_t *)keys, sizeof keys});
    char *json = ph_arena_format(
        test_arena(),
        "{'asset':{'version':'2.0'},'nodes':[{'name':'hip','children':[1]},{'name':'%s'}],"
        "'buffers':[{'uri':'keys.bin','byteLength':32}],"
        "'bufferViews':[{'buffer':0,'byteLength':32}],"
        "'accessors':[{'bufferView':0,'componentType':5126,'count':2,'type':'SCALAR'},"
        "{'bufferView':0,'byteOffset':8,'componentType':5126,'count':2,'type':'VEC3'}],"
        "'animations':[{'name':'take','samplers':[{'input':0,'output':1}],"
        "'channels':[{'sampler':0,'target':{'node':1,'path':'translation'}}]}]}",
        name);
    for (char *c = json; *c; c++) *c = *c == '\'' ? '"' : *c;
    test_write(path, json);
}

static ph_vec3 get_joint_position(ph_world *w, const char *node) {
    const ph_affine joint = ph_animation_joint(w, ph_object_find(w, "puppet"), node);
    return ph_affine_position(&joint);
}

TEST(a_mesh_plays_the_clips_of_other_files_by_node_name_in_a_decoded_scene_too) {
    write_skinned_model(NULL, NULL);
    write_clip_file("kick.gltf", "knee");
    write_clip_file("wave.gltf", "flag");
    ph_scene *loaded = load_scene(SHARING_MESH("'kick.gltf', 'wave.gltf'") PLAIN(
        "puppet", "mesh = 'puppet'") "[object.animation]\nclip = 'take'\n"
                                     "layers = [{name = 'arm', clip = 'wave'}]");
    ph_buffer bytes = {0};
    ph_scene_encode(loaded, NULL, &bytes);
    ph_scene *scenes[] = {loaded, ph_scene_decode(ph_buffer_bytes(&bytes), NULL, &test_error)};
    for (size_t i = 0; i < PH_COUNT(scenes); i++) {
        ph_session *other = start_session(scenes[i], NULL, 1);
        REQUIRE_OK(ph_session_step(other, 30, &test_error));
        assert_vec3(get_joint_position(ph_session_world(other), "knee"), 0, 2, 0, 1e-5);
        assert_vec3(get_joint_position(ph_session_world(other), "flag"), 0, 2, 0, 1e-5);
        ph_session_destroy(other);
        ph_scene_release(scenes[i]);
    }
    ph_buffer_free(&bytes);
}

TEST(a_file_for_another_skeleton_or_a_missing_one_is_rejected_by_name) {
    write_skinned_model(NULL, NULL);
    write_clip_file("fly.gltf", "wing");
    const char *const cases[][2] = {
        {SHARING_MESH("'fly.gltf'"),
         "\"fly.gltf\" animates only nodes that the model lacks, such as \"wing\""},
        {SHARING_MESH("'absent.gltf'"), "absent.gltf"},
        {SHARING_MESH("1"), "an array of model files"},
    };
    for (size_t i = 0; i < PH_COUNT(cases); i++) {
        ph_problems problems = {0};
        REQUIRE(!ph_scene_load(test_write("bad.scene.toml", cases[i][0]), &problems));
        assert_string_equal(problems.items[0].error.key, "mesh.puppet.clips");
        assert_contains(problems.items[0].error.message, cases[i][1]);
        ph_problems_free(&problems);
    }
}

// A triangle, "face", with `targets`. Its one clip, `clip`, animates `path` for 1 s.
static void write_morphed_model(const char *file, const char *targets, const char *clip,
                                const char *path) {
    static const float data[] = {0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0};
    test_write_bytes("morph.bin", (ph_bytes){(const uint8_t *)data, sizeof data});
    char *json = ph_arena_format(
        test_arena(),
        "{'asset':{'version':'2.0'},'nodes':[{'name':'face','mesh':0}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':1},'targets':[%s]}]}],"
        "'buffers':[{'uri':'morph.bin','byteLength':44}],"
        "'bufferViews':[{'buffer':0,'byteLength':44}],"
        "'accessors':[{'bufferView':0,'componentType':5126,'count':2,'type':'SCALAR'},"
        "{'bufferView':0,'byteOffset':8,'componentType':5126,'count':3,'type':'VEC3'},"
        "{'bufferView':0,'byteOffset':8,'componentType':5126,'count':2,'type':'VEC3'}],"
        "'animations':[{'name':'%s','samplers':[{'input':0,'output':%d}],"
        "'channels':[{'sampler':0,'target':{'node':0,'path':'%s'}}]}]}",
        targets, clip, strcmp(path, "weights") == 0 ? 0 : 2, path);
    for (char *c = json; *c; c++) *c = *c == '\'' ? '"' : *c;
    test_write(file, json);
}

TEST(a_shared_clip_morphs_a_node_that_has_as_many_targets) {
    const char *text = "[mesh.head]\nfile = 'head.gltf'\nclips = ['smile.gltf']\n" //
        PLAIN("head", "mesh = 'head'") "[object.animation]\nclip = 'smile'\n";
    write_morphed_model("smile.gltf", "{'POSITION':1}", "smile", "weights");
    write_morphed_model("head.gltf", "{'POSITION':1},{'POSITION':1}", "nod", "translation");
    ph_problems problems = {0};
    REQUIRE(!ph_scene_load(test_write("bad.scene.toml", text), &problems));
    assert_contains(problems.items[0].error.message, "needs as many targets");
    ph_problems_free(&problems);

    write_morphed_model("head.gltf", "{'POSITION':1}", "nod", "translation");
    play_scene(text);
    step_session(30);
    const ph_frame *frame = ph_session_frame(session);
    assert_near(frame->morph_weights[frame->posed[0].first_morph_weight], 0.5, 1e-5);
    assert_vec3(frame->posed[0].bounds.max, 1.5, 1.5, 0, 1e-5);
}
