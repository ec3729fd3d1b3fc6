// The entries of project.toml: shared materials, layers and tunables.
#include "editing/editing_fixture.h"

#define PROJECT "[project]\nscene = 'main.scene.toml'\n"
#define COIN "[[object]]\nname = 'coin'\nprefab = 'coin.prefab.toml'\n"

static void open_project(const char *project_text, const char *scene_text) {
    test_write("project.toml", project_text);
    test_write("main.scene.toml", scene_text);
    workbench_fixture_open((ph_workbench_desc){0});
}

TEST(a_material_of_the_project_is_in_every_scene_unless_the_scene_has_its_own) {
    test_write("coin.prefab.toml", BOX("coin", "material = 'gold'\n"));
    test_write("own.scene.toml", "[materials.gold]\n" BOX("a", "material = 'gold'\n"));
    test_write("second.scene.toml", BOX("b", "material = 'gold' # shared\n") COIN);
    open_project(PROJECT, "[materials]\ngold = { roughness = 0.25 }\n" BOX("c", ""));
    call_formatted("share", "{'targets': ['material:gold']}");
    call_formatted("undo", "{}");
    REQUIRE(!get_status()->unsaved);
    call_formatted("redo", "{}");
    call_formatted("rename", "{'target': 'material:gold', 'name': 'brass'}");
    assert_contains(expect_error(PH_CONFLICT, "delete", "{'targets': ['material:brass']}")->message,
                    "still uses");
    call_formatted("save", "{}");
    assert_string_equal(read_file_text("project.toml"),
                        PROJECT "\n[materials.brass]\nroughness = 0.25\n");
    assert_string_equal(read_file_text("second.scene.toml"),
                        BOX("b", "material = \"brass\" # shared\n") COIN);
    assert_contains(read_file_text("own.scene.toml"), "material = 'gold'");

    call_formatted("new", "{'path': '%s'}", test_path("third.scene.toml"));
    call_formatted("create", "{'name': 'prize', 'value': {'prefab': 'coin.prefab.toml'}}");
    assert_value("object:prize/coin", "material", "'brass'");

    open_project(PROJECT "[materials.gold]\nroughness = 0.25\n",
                 "[materials.gold]\nroughness = 1\n");
    assert_value("material:gold", "roughness", "1");
    expect_error(PH_CONFLICT, "share", "{'targets': ['material:gold']}");
}

TEST(layers_keep_their_pairs_and_their_references) {
    test_write("zone.prefab.toml", BOX("zone", "trigger = { mask = ['hero'] }\n"));
    test_write("second.scene.toml", "[[object]]\nname = 'z'\nprefab = 'zone.prefab.toml'\n"
                                    "set = { 'zone.trigger.layer' = 'hero' }\n");
    open_project(PROJECT, BOX("a", "body = {}\n"));
    call_formatted("create", "{'kind': 'layer', 'name': 'hero'}");
    call_formatted("create", "{'kind': 'layer', 'name': 'wall'}");
    assert_value("layer:hero", "collides", "['hero', 'wall']");
    set_key("layer:wall", "collides", "['wall']");
    assert_value("layer:hero", "collides", "['hero']");
    call_formatted("undo", "{}");
    expect_error(PH_UNKNOWN_NAME, "set",
                 "{'target': 'layer:wall', 'key': 'collides', 'value': ['x']}");
    set_key("object:a", "body.layer", "'hero'");

    call_formatted("rename", "{'target': 'layer:hero', 'name': 'player'}");
    expect_error(PH_CONFLICT, "rename", "{'target': 'layer:wall', 'name': 'player'}");
    expect_error(PH_CONFLICT, "delete", "{'targets': ['layer:player']}");
    call_formatted("delete", "{'targets': ['layer:wall']}");
    call_formatted("save", "{}");
    assert_value("object:a", "body.layer", "'player'");
    assert_string_equal(read_file_text("project.toml"),
                        PROJECT "\n[layers]\nplayer = [\"player\"]\n");
    assert_contains(read_file_text("zone.prefab.toml"), "mask = [\"player\"]");
    assert_contains(read_file_text("second.scene.toml"), "layer' = \"player\"");

    call_formatted("play", "{'paused': true}");
    expect_error(PH_WRONG_STATE, "create", "{'kind': 'layer'}");
    expect_error(PH_WRONG_STATE, "delete", "{'targets': ['layer:player']}");
    expect_error(PH_WRONG_STATE, "set",
                 "{'target': 'layer:player', 'key': 'collides', 'value': []}");
}

TEST(a_renamed_tunable_keeps_its_pending_edit_and_its_saved_values) {
    open_project(PROJECT "[tunables.jump] # m/s\ntype = 'float'\ndefault = 1\nmax = 9\n",
                 "[moment.tunables]\njump = 2\n");
    call_formatted("play", "{'paused': true}");
    set_key("tunable:jump", "value", "5");
    expect_error(PH_WRONG_STATE, "rename", "{'target': 'tunable:jump', 'name': 'leap'}");
    call_formatted("stop", "{}");
    call_formatted("rename", "{'target': 'tunable:jump', 'name': 'leap'}");
    call_formatted("keep", "{}");
    call_formatted("save", "{}");
    assert_contains(read_file_text("project.toml"), "[tunables.leap] # m/s\n");
    assert_value("tunable:leap", "value", "5");
    assert_string_equal(read_file_text("main.scene.toml"), "[moment.tunables]\nleap = 2\n");

    set_key("tunable:leap", "type", "'int'");
    assert_value("tunable:leap", "max", "9");
    set_key("tunable:leap", "type", "'bool'");
    assert_value("tunable:leap", "value", "false");
    expect_error(PH_UNKNOWN_NAME, "set", "{'target': 'tunable:leap', 'key': 'type', 'value': 'x'}");
}
