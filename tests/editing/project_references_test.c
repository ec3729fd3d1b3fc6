// Renaming and deleting follow the references in every file of the project, open or not.
#include "editing/editing_fixture.h"

#define PLACE(name, prefab, more)                                                                  \
    "[[object]]\nname = '" name "'\nprefab = '" prefab ".prefab.toml'\n" more "\n"
#define RIG(target) "[[rig]]\nname = 'view'\nkind = 'follow'\ntarget = '" target "'\n"
#define MOVER(objects)                                                                             \
    "[[mover]]\nname = 'lift'\nobjects = [" objects "]\nkind = 'slide'\naxis = [0, 1, 0]\n"        \
    "travel = [0, 2]\nperiod = 1\nmotion = 'once'\n"

static void open_file(const char *file) {
    call_formatted("open", "{'path': '%s'}", test_path(file));
}

static void rename_target(const char *target, const char *name) {
    call_formatted("rename", "{'target': '%s', 'name': '%s'}", target, name);
}

static void save_and_check_project(void) {
    call_command("save", NULL);
    ph_problems problems = {0};
    ph_scene_check(test_directory(), &problems);
    if (problems.error_count > 0)
        FAIL("%s: %s", problems.items[0].error.file, problems.items[0].error.message);
    ph_problems_free(&problems);
}

#define OVERRIDING_SCENE(door)                                                                     \
    PLACE("a", "hut", "[object.set]\n\"" door ".at\" = [3, 0, 0] # east\n'doormat.hidden' = true") \
    PLACE("b", "hut", "set." door ".hidden = true\nset." door ".scale = 2")                        \
    PLACE("c", "hut", "set = { " door " = { hidden = true }, 'doormat.parent' = \"" door "\" }")   \
    PLACE("d", "hut",                                                                              \
          "[object.set." door "]\nhidden = true\n[object.set." door ".body]\nmass = 2")            \
    PLACE("town", "town", "set = { \"inn/" door ".hidden\" = true }")                              \
    BOX("door", "")                                                                                \
    "[[tiles]]\nname = 'row'\npalette = { h = 'hut.prefab.toml' }\nrows = ['hh']\n"                \
    "set = { \"[1,0]/" door ".hidden\" = true }\n"                                                 \
    "[[rig]]\nname = 'view'\nkind = 'follow'\ntarget = \"row[0,0]/" door "\"\n"

TEST(renaming_an_object_of_a_prefab_rewrites_each_spelling_in_the_unopened_files) {
    test_write("hut.prefab.toml", BOX("door", "") BOX("doormat", ""));
    test_write("town.prefab.toml", PLACE("inn", "hut", ""));
    test_write("spawned.prefab.toml", PLACE("shed", "hut", "set.door.hidden = true"));
    open_test_level(OVERRIDING_SCENE("door"));
    open_file("hut.prefab.toml");
    rename_target("object:door", "hatch");
    assert_string_equal(read_file_text("main.scene.toml"), OVERRIDING_SCENE("door"));
    save_and_check_project();
    assert_string_equal(read_file_text("main.scene.toml"), OVERRIDING_SCENE("hatch"));
    assert_contains(read_file_text("spawned.prefab.toml"), "set.hatch.hidden");

    call_command("undo", NULL);
    save_and_check_project();
    assert_string_equal(read_file_text("main.scene.toml"), OVERRIDING_SCENE("door"));
}

TEST(renaming_a_nested_instance_a_light_or_an_id_rewrites_the_overrides) {
    test_write("hut.prefab.toml", BOX("door", ""));
    test_write("town.prefab.toml", PLACE("inn", "hut", "") BOX("well", "id = 'w1'") LAMP);
    open_test_level(
        PLACE("town", "town", "set = {'inn/door.hidden' = true, lamp.range = 7, w1.scale = 3}")
            RIG("town/inn/door"));
    open_file("town.prefab.toml");
    rename_target("object:inn", "old inn");
    rename_target("light:lamp", "torch");
    set_key("object:well", "id", "'w2'");
    set_key("object:well", "id", "null");
    save_and_check_project();
    open_file("main.scene.toml");
    assert_value("object:town/old inn/door", "hidden", "true");
    assert_value("rig:view", "target", "'town/old inn/door'");
    assert_value("light:town/torch", "range", "7");
    assert_value("object:town/well", "scale", "[3, 3, 3]");
}

TEST(an_object_of_an_included_scene_is_followed_into_every_scene_that_includes_it) {
    test_write("common.scene.toml", BOX("hero", "") BOX("hat", ""));
    test_write("levels/second.scene.toml",
               "include = ['common.scene.toml']\n" BOX("boss", "") RIG("hero"));
    test_write("levels/third.scene.toml", BOX("hero", "") RIG("hero"));
    open_test_level("include = ['common.scene.toml']\n");
    const ph_error *err = expect_error(PH_CONFLICT, "delete", "{'targets': ['object:hero']}");
    assert_string_equal(err->file, "levels/second.scene.toml");
    assert_string_equal(err->key, "rig.target");
    assert_contains(
        expect_error(PH_CONFLICT, "rename", "{'target': 'object:hero', 'name': 'boss'}")->message,
        "levels/second.scene.toml");
    call_formatted("delete", "{'targets': ['object:hat']}");
    rename_target("object:hero", "knight");
    save_and_check_project();
    assert_contains(read_file_text("levels/second.scene.toml"), "knight");
    assert_string_equal(read_file_text("levels/third.scene.toml"), BOX("hero", "") RIG("hero"));
}

TEST(a_prefab_that_names_an_object_of_its_scene_follows_unless_another_scene_needs_the_name) {
    test_write("crane.prefab.toml", BOX("hook", "") MOVER("'hook', 'cargo'"));
    open_test_level(BOX("cargo", "") PLACE("crane", "crane", ""));
    expect_error(PH_CONFLICT, "rename", "{'target': 'object:cargo', 'name': 'hook'}");
    rename_target("object:cargo", "load");
    assert_value("mover:crane/lift", "objects", "['crane/hook', 'load']");
    save_and_check_project();

    test_write("second.scene.toml", BOX("load", "") PLACE("crane", "crane", ""));
    assert_string_equal(
        expect_error(PH_CONFLICT, "rename", "{'target': 'object:load', 'name': 'bale'}")->file,
        "crane.prefab.toml");
    REQUIRE(!get_status()->unsaved);
}

TEST(an_object_of_a_prefab_is_not_deleted_while_a_scene_overrides_it) {
    test_write("hut.prefab.toml", BOX("door", "") BOX("knob", "parent = 'door'") BOX("wall", ""));
    open_test_level(PLACE("a", "hut", "set.knob.hidden = true"));
    open_file("hut.prefab.toml");
    assert_string_equal(expect_error(PH_CONFLICT, "delete", "{'targets': ['object:door']}")->file,
                        "main.scene.toml");
    call_formatted("delete", "{'targets': ['object:wall']}");
    save_and_check_project();
}

TEST(a_material_is_renamed_in_its_library_and_wherever_it_is_used) {
    test_write("materials.toml", "[materials.red] # brick\nbase = [1, 0, 0]\n[materials.blue]\n");
    test_write("hut.prefab.toml", BOX("wall", "material = 'red'") BOX("roof", ""));
    test_write("second.scene.toml", "materials = ['materials.toml']\nfallback = 'red'\n"
                                    "[[terrain]]\nname = 'land'\nmaterial = 'blue'\n");
    open_test_level(
        "materials = ['materials.toml']\n" PLACE("a", "hut", "set.roof.material = 'red'"));
    assert_string_equal(expect_error(PH_CONFLICT, "delete", "{'targets': ['material:blue']}")->file,
                        "second.scene.toml");
    expect_error(PH_CONFLICT, "rename", "{'target': 'material:red', 'name': 'blue'}");
    rename_target("material:red", "dark red");
    assert_value("object:a/wall", "material", "'dark red'");
    assert_value("object:a/roof", "material", "'dark red'");
    save_and_check_project();
    assert_string_equal(read_file_text("materials.toml"),
                        "[materials.\"dark red\"] # brick\nbase = [1, 0, 0]\n[materials.blue]\n");
}

TEST(a_mesh_is_renamed_and_the_material_that_its_model_names_is_not) {
    test_write(
        "triangle.gltf",
        "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0]}],"
        "\"nodes\": [{\"mesh\": 0}], \"materials\": [{\"name\": \"stone.001\"}],"
        "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}, \"material\": 0}]}],"
        "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 3, \"type\": "
        "\"VEC3\"}],"
        "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 36}],"
        "\"buffers\": [{\"byteLength\": 36, \"uri\": \"data:application/octet-stream;base64,"
        "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA\"}]}");
    open_test_level("[materials.stone]\n[mesh.rock]\nfile = 'triangle.gltf'\n" MESH_OBJECT(
        "a", "rock", "") BOX("b", ""));
    call_formatted("play", "{'paused': true}");
    set_key("object:b", "mesh", "'rock'");
    call_command("stop", NULL);
    expect_error(PH_CONFLICT, "rename", "{'target': 'mesh:rock', 'name': 'box'}");
    expect_error(PH_CONFLICT, "rename", "{'target': 'material:stone', 'name': 'slate'}");
    expect_error(PH_CONFLICT, "delete", "{'targets': ['mesh:rock']}");
    rename_target("mesh:rock", "pebble");
    assert_value("object:a", "mesh", "'pebble'");
    call_command("keep", NULL);
    assert_value("object:b", "mesh", "'pebble'");
    call_formatted("delete",
                   "{'targets': ['object:a', 'object:b', 'mesh:pebble', 'material:stone']}");
    save_and_check_project();
}

TEST(a_sound_is_renamed_with_its_overrides_and_its_pending_edits) {
    // A mono 16-bit WAV file of two frames.
    static const char wave[] =
        "RIFF\x28\0\0\0WAVEfmt \x10\0\0\0\1\0\1\0\x80\xbb\0\0\0\x77\1\0\2\0\x10\0"
        "data\4\0\0\0\0\0\0\0";
    test_write_bytes("tone.wav", (ph_bytes){(const uint8_t *)wave, sizeof wave - 1});
    test_write("hut.prefab.toml", BOX("door", "") "[sound.creak]\nfile = 'tone.wav'\n");
    open_test_level(
        PLACE("hut", "hut", "set.creak.volume = 0.5") "[sound.wind]\nfile = 'tone.wav'\n");
    call_formatted("play", "{'paused': true}");
    set_key("sound:wind", "object", "'hut/door'");
    call_command("stop", NULL);
    rename_target("sound:wind", "gale");
    rename_target("object:hut", "shed");
    call_command("keep", NULL);
    assert_value("sound:gale", "object", "'shed/door'");
    call_command("save", NULL);
    open_file("hut.prefab.toml");
    rename_target("sound:creak", "slam");
    save_and_check_project();
    open_file("main.scene.toml");
    assert_value("sound:shed/slam", "volume", "0.5");
}

TEST(a_moment_keeps_the_color_of_a_renamed_object) {
    open_test_level("[moment.colors]\ncrate = [1, 0, 0]\n" BOX("crate", ""));
    rename_target("object:crate", "chest");
    call_command("save", NULL);
    assert_contains(read_file_text("main.scene.toml"), "chest = [1, 0, 0]");
    call_formatted("delete", "{'targets': ['object:chest']}");
}

TEST(a_duplicated_mover_moves_the_objects_that_were_duplicated_with_it) {
    test_write("crane.prefab.toml", BOX("hook", "") MOVER("'hook', 'cargo'"));
    open_test_level("[materials.red]\n" BOX("cargo", "id = 'c1'\nmaterial = 'red'") BOX("pier", "")
                        PLACE("crane", "crane", "") MOVER("'c1', 'pier'"));
    call_formatted("duplicate",
                   "{'targets': ['object:cargo', 'mover:lift', 'object:crane', 'material:red']}");
    assert_value("mover:lift-2", "objects", "['cargo-2', 'pier']");
    assert_value("mover:crane-2/lift", "objects", "['crane-2/hook', 'cargo-2']");
    assert_value("mover:crane/lift", "objects", "['crane/hook', 'cargo']");
    assert_value("object:cargo-2", "material", "'red-2'");
}

TEST(an_instance_that_was_duplicated_during_play_renames_its_objects_after_keep_too) {
    test_write("hut.prefab.toml", BOX("door", "") BOX("knob", "parent = 'door'"));
    open_test_level(PLACE("hut", "hut", ""));
    call_formatted("play", "{'paused': true}");
    call_formatted("duplicate", "{'targets': ['object:hut']}");
    rename_target("object:hut-2", "shed");
    set_key("object:shed/knob", "hidden", "true");
    call_command("stop", NULL);
    call_command("keep", NULL);
    assert_int_equal(get_status()->pending, 0);
    assert_value("object:shed/knob", "hidden", "true");
    assert_value("object:shed/knob", "parent", "'shed/door'");
}

TEST(a_scene_that_a_rename_opened_is_watched_like_the_others) {
    test_write("hut.prefab.toml", BOX("door", ""));
    test_write("levels/second.scene.toml", PLACE("a", "hut", "set.door.hidden = true"));
    open_test_level("");
    open_file("hut.prefab.toml");
    rename_target("object:door", "hatch");
    test_write("levels/second.scene.toml", PLACE("b", "hut", ""));
    WAIT_UNTIL(get_status()->conflicts == 1);
}

TEST(a_rename_across_files_survives_a_killed_editor) {
    test_write("hut.prefab.toml", BOX("door", ""));
    open_test_level(PLACE("a", "hut", "set.door.hidden = true"));
    workbench_fixture_close();
    test_write("script", "{\"jsonrpc\": \"2.0\", \"id\": 1, \"method\": \"rename\", \"params\": "
                         "{\"target\": \"object:door\", \"name\": \"hatch\"}}\n");
    const char *script = "cd \"$2\"; mkfifo .in .out; \"$1\" drive hut.prefab.toml <.in >.out & "
                         "exec 3>.in; cat script >&3; head -n 1 .out; kill -9 $!; wait";
    child_wait(child_start(
        ".killed", ARGV("sh", "-c", script, "sh", BINARY_DIR "/bin/playhead", test_directory())));
    workbench_fixture_open((ph_workbench_desc){.path = test_path("hut.prefab.toml")});
    REQUIRE(can_get_target("object:hatch"));
    save_and_check_project();
    assert_contains(read_file_text("main.scene.toml"), "set.hatch.hidden");
}

#define SYNTAX_ERROR "at = [1,\n"

static void assert_blocked_by(const char *file) {
    const ph_error *err =
        expect_error(PH_CONFLICT, "rename", "{'target': 'object:door', 'name': 'hatch'}");
    assert_contains(err->file, file);
    assert_contains(err->message, "does not parse");
    REQUIRE(err->place.line > 0);
    assert_contains(expect_error(PH_CONFLICT, "delete", "{'targets': ['object:door']}")->file,
                    file);
}

TEST(a_file_that_does_not_parse_blocks_a_rename_or_a_deletion_only_if_it_may_refer_to_the_target) {
    test_write("hut.prefab.toml", BOX("door", "") BOX("wall", ""));
    open_test_level("");
    open_file("hut.prefab.toml");
    test_write("second.scene.toml", PLACE("a", "hut", "set.door.hidden = true") SYNTAX_ERROR);
    assert_blocked_by("second.scene.toml");
    rename_target("object:wall", "fence");

    test_write("town.prefab.toml", PLACE("inn", "hut", "") SYNTAX_ERROR);
    test_write("second.scene.toml", PLACE("a", "town", "set.'inn/door'.hidden = true"));
    assert_blocked_by("town.prefab.toml");

    test_write("second.scene.toml", PLACE("a", "hut", "") BOX("doormat", "") SYNTAX_ERROR);
    test_write("third.scene.toml", BOX("door", "") SYNTAX_ERROR);
    rename_target("object:door", "hatch");
}

TEST(a_directory_too_deep_to_search_blocks_a_rename_or_a_deletion) {
    const char *path = "deep.scene.toml";
    for (int depth = 0; depth < 34; depth++) path = ph_arena_format(test_arena(), "d/%s", path);
    test_write(path, "include = ['main.scene.toml']\n" BOX("knob", "parent = 'door'"));
    open_test_level(BOX("door", ""));
    assert_contains(
        expect_error(PH_TOO_BIG, "rename", "{'target': 'object:door', 'name': 'hatch'}")->message,
        "project.ignore");
    expect_error(PH_TOO_BIG, "delete", "{'targets': ['object:door']}");
}
