// Creating and unpacking prefabs and renaming entries during play, and choosing the start scene.
#include "editing/editing_fixture.h"

#define CART_SCENE                                                                                 \
    "[materials.wood]\nroughness = 0.25\n" BOX("cart", "at = [2, 0, 5]\nmaterial = 'wood'")        \
        BOX("wheel", "parent = 'cart'\nat = [0, -1, 0]") BOX("flag", "") LAMP                      \
        "[[mover]]\nname = 'spin'\nobjects = ['wheel']\nkind = 'turn'\naxis = [0, 1, 0]\n"         \
        "travel = [0, 90]\n"
#define CREATE_CART "{'targets': ['object:cart', 'light:lamp'], 'path': 'cart.prefab.toml'}"

static void play_paused(void) { call_formatted("play", "{'paused': true}"); }

TEST(a_prefab_that_is_created_during_play_has_the_live_edits_of_its_objects_alone) {
    open_test_level(CART_SCENE);
    play_paused();
    set_key("object:cart", "at", "[3, 0, 5]");
    set_key("object:wheel", "scale", "[2, 2, 2]");
    set_key("mover:spin", "travel", "[0, 45]");
    set_key("material:wood", "roughness", "0.75");
    set_key("object:flag", "hidden", "true");
    call_formatted("create", "{'kind': 'material', 'name': 'iron'}");
    call_formatted("create", "{'name': 'hook', 'value': {'parent': 'wheel', 'material': 'iron'}}");
    const uint64_t hash = get_status()->hash;
    test_write("taken.prefab.toml", "# taken\n");
    expect_error(PH_CONFLICT, "create_prefab",
                 "{'targets': ['object:cart'], 'path': 'taken.prefab.toml'}");
    REQUIRE(get_status()->pending == 7 && !get_status()->unsaved);
    call_formatted("create_prefab", CREATE_CART);
    REQUIRE(get_status()->pending == 1 && get_status()->hash == hash);
    call_command("stop", NULL);

    assert_value("object:cart.prefab.toml:wheel", "scale", "[2, 2, 2]");
    assert_value("object:cart.prefab.toml:hook", "material", "'iron'");
    assert_value("mover:cart.prefab.toml:spin", "travel", "[0, 45]");
    assert_value("material:wood", "roughness", "0.75");
    assert_value("object:cart", "at", "[3, 0, 5]");
    call_command("undo", NULL);
    REQUIRE(!get_status()->unsaved && !get_status()->can_undo);
    workbench_fixture_close();
}

TEST(a_position_that_is_edited_after_the_creation_is_kept_and_discarded_in_the_prefabs_space) {
    open_test_level(CART_SCENE);
    play_paused();
    call_formatted("create_prefab", CREATE_CART);
    set_key("object:cart", "at", "[9, 9, 9]");
    call_command("discard", NULL);
    assert_value("object:cart", "at", "[2, 0, 5]");
    set_key("object:cart", "at", "[2, 1, 5]");
    set_key("light:lamp", "position", "[4, 4, 4]");
    set_key("object:wheel", "at", "[0, -2, 0]");
    reopen_after_kill();
    call_command("keep", NULL);
    assert_int_equal(get_status()->pending, 0);
    assert_vector(get_vector("object:cart/wheel", "position"), 2, -1, 5);
    assert_value("light:cart/lamp", "position", "[2, 4, -1]");
    workbench_fixture_close();
}

TEST(a_pending_position_stays_right_when_a_prefab_is_created_after_stop) {
    open_test_level(CART_SCENE);
    play_paused();
    set_key("object:cart", "at", "[3, 0, 5]");
    call_command("stop", NULL);
    call_formatted("create_prefab", CREATE_CART);
    call_command("keep", NULL);
    assert_vector(get_vector("object:cart/cart", "position"), 3, 0, 5);
    workbench_fixture_close();
}

TEST(a_creation_that_changes_the_axes_of_a_member_waits_for_stop) {
    open_test_level(BOX("hill", "rotate = [0, 90, 0]") BOX("a", "parent = 'hill'") BOX("b", ""));
    play_paused();
    expect_error(PH_WRONG_STATE, "create_prefab",
                 "{'targets': ['object:a', 'object:b'], 'path': 'pair.prefab.toml'}");
    REQUIRE(!get_status()->unsaved);
    workbench_fixture_close();
}

TEST(a_prefab_of_this_play_is_placed_once_saved_and_its_instance_is_unpacked) {
    open_test_level("");
    play_paused();
    call_formatted("create", "{'name': 'door', 'value': {'mesh': 'box'}}");
    call_formatted("create_prefab", "{'targets': ['object:door'], 'path': 'hut.prefab.toml'}");
    call_command("save", NULL);
    call_formatted("create", "{'name': 'shed', 'value': {'prefab': 'hut.prefab.toml'}}");
    set_key("object:shed/door", "scale", "[2, 2, 2]");
    call_formatted("unpack_prefab", "{'targets': ['object:shed']}");
    set_key("object:shed/door", "hidden", "true");
    call_command("keep", NULL);
    assert_int_equal(get_status()->pending, 0);
    call_command("stop", NULL);
    call_command("save", NULL);
    assert_contains(read_file_text("main.scene.toml"), "name = \"shed/door\"");
    assert_value("object:shed/door", "scale", "[2, 2, 2]");
    assert_value("object:shed/door", "hidden", "true");
    assert_value("object:hut/door", "hidden", "false");
    workbench_fixture_close();
}

TEST(an_entry_that_the_play_has_added_can_be_renamed) {
    open_test_level(CART_SCENE);
    play_paused();
    expect_error(PH_WRONG_STATE, "rename", "{'target': 'material:wood', 'name': 'oak'}");
    call_formatted("create", "{'kind': 'material'}");
    call_formatted("create", "{'kind': 'light', 'value': {'position': [0, 1, 0], 'intensity': 1}}");
    set_key("object:flag", "material", "'material'");
    expect_error(PH_CONFLICT, "rename", "{'target': 'material:material', 'name': 'wood'}");
    call_formatted("rename", "{'target': 'material:material', 'name': 'silk'}");
    call_command("undo", NULL);
    assert_value("object:flag", "material", "'material'");
    call_command("redo", NULL);
    call_command("keep", NULL);
    call_formatted("rename", "{'target': 'light:light', 'name': 'torch'}");
    call_command("stop", NULL);
    call_command("keep", NULL);
    assert_value("object:flag", "material", "'silk'");
    REQUIRE(can_get_target("light:torch") && get_status()->pending == 0);
    workbench_fixture_close();
}

#define PROJECT(scene) "[project]\nscene = " scene " # first\nname = 'x'\n"

TEST(the_start_scene_changes_only_its_value_in_one_undo_step) {
    test_write("project.toml", PROJECT("\"main.scene.toml\""));
    test_write("main.scene.toml", "");
    test_write("broken.scene.toml", "[[object]]\n");
    test_write("levels/cave.scene.toml", LAMP);
    workbench_fixture_open((ph_workbench_desc){0});
    expect_error(PH_MISSING, "set_start_scene",
                 ph_arena_format(test_arena(), "{'path': '%s'}", test_path("broken.scene.toml")));
    call_command("set_start_scene", NULL);
    REQUIRE(!get_status()->can_undo);
    call_formatted("set_start_scene", "{'path': '%s'}", test_path("levels/cave.scene.toml"));
    call_command("save", NULL);
    assert_string_equal(read_file_text("project.toml"), PROJECT("\"levels/cave.scene.toml\""));
    REQUIRE(!can_get_target("light:lamp"));
    call_command("undo", NULL);
    call_command("save", NULL);
    assert_string_equal(read_file_text("project.toml"), PROJECT("\"main.scene.toml\""));
    workbench_fixture_close();
}
