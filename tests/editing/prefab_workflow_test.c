// Creating, opening, applying, reverting and unpacking prefabs, while editing and during play.
#include "editing/editing_fixture.h"

#include "platform/file_query.h"

#define OBJECT(name, more) "\n[[object]]\nname = '" name "'\n" more "\n"
#define HUT(name, more) OBJECT(name, "prefab = 'hut.prefab.toml'" more)
#define DOOR(more) OBJECT("door", "id = 'd1'\nmesh = 'box'\nat = [1, 0, 0] # east\n" more)
#define KNOB OBJECT("knob", "parent = 'door'\nat = [0, 1, 0]")
#define PORCH_LIGHT "\n[[light]]\nname = 'porch'\nposition = [0, 2, 0]\nintensity = 5\n"
#define HUT_PREFAB DOOR("body = {kind = 'kinematic'}") KNOB PORCH_LIGHT

static const char *save_and_read(const char *file) {
    call_command("save", NULL);
    return read_file_text(file);
}

static void open_with_hut(const char *scene_text) {
    test_write("hut.prefab.toml", HUT_PREFAB);
    open_test_level(scene_text);
}

static void call_on(const char *method, const char *target, const char *key) {
    call_formatted(method, "{'targets': ['%s'], 'key': '%s'}", target, key);
}

static bool is_marked(const char *target, const char *key) {
    const ph_value *sections =
        ph_value_at(call_formatted("inspect", "{'targets': ['%s']}", target), "sections");
    for (uint32_t i = 0; i < sections->count; i++) {
        const ph_value *rows = ph_value_at(&sections->items[i], "rows");
        for (const ph_value *row = rows->items; row != rows->items + rows->count; row++) {
            if (strcmp(require_text_at(row, "key"), key) == 0)
                return ph_value_at(row, "overridden")->boolean;
        }
    }
    FAIL("%s has no row for %s", target, key);
    return false;
}

// Creating

#define YARD_START                                                                                 \
    "# the yard\n[materials.wood]\nroughness = 0.25\n" OBJECT("yard", "at = [0, 0, 5]")
#define CART                                                                                       \
    OBJECT("cart", "parent = 'yard'\nat = [2.8, 0, 0]\nmesh = 'box'\nmaterial = 'wood' # oak")
#define YARD                                                                                       \
    YARD_START CART OBJECT("wheel", "parent = 'cart'\nat = [0, -1, 0]")                            \
        HUT("shed", "\nparent = 'yard'\nat = [3.1, 0, 0]\nset = {'knob.hidden' = true}")           \
            OBJECT("flag", "at = [9, 9, 9]") LAMP                                                  \
        "[[mover]]\nname = 'spin'\nobjects = ['wheel']\nkind = 'turn'\naxis = [0, 1, 0]\n"         \
        "travel = [0, 90]\npivot = [2.8, 0, 6]\n"                                                  \
        "[[rig]]\nname = 'view'\nkind = 'follow'\ntarget = 'shed/door'\n"
#define CREATE_CART                                                                                \
    "{'targets': ['object:cart', 'object:shed', 'light:lamp'], 'path': 'props/cart.prefab.toml'}"

TEST(a_new_prefab_replaces_the_targets_in_one_undo_step) {
    open_with_hut(YARD);
    assert_json(ph_value_at(call_formatted("create_prefab", CREATE_CART), "targets"),
                "['object:cart']");
    assert_vector(get_vector("object:cart/wheel", "position"), 2.8, -1, 5);
    assert_vector(get_vector("object:cart/shed/door", "position"), 4.1, 0, 5);
    assert_value("object:cart/shed", "at", "[0.3, 0, 0]");
    assert_value("object:cart", "parent", "'yard'");
    assert_value("object:cart/shed/knob", "hidden", "true");
    assert_value("light:cart/lamp", "position", "[0.2, 3, -5]");
    assert_value("mover:cart/spin", "pivot", "[0, 0, 1]");
    assert_value("rig:view", "target", "'cart/shed/door'");
    REQUIRE(!os_file_exists(test_path("props/cart.prefab.toml")));
    assert_contains(save_and_read("props/cart.prefab.toml"), "material = 'wood' # oak\n");
    assert_contains(read_file_text("main.scene.toml"), YARD_START OBJECT("flag", "at = [9, 9, 9]"));

    call_command("undo", NULL);
    assert_string_equal(save_and_read("main.scene.toml"), YARD);
    REQUIRE(!os_file_exists(test_path("props/cart.prefab.toml")));
    call_command("redo", NULL);
    set_key("material:wood", "roughness", "0.75");
    assert_value("object:cart/cart", "material", "'wood'");
    call_command("save", NULL);

    test_write("other.scene.toml", OBJECT("copy", "prefab = 'props/cart.prefab.toml'"));
    call_formatted("open", "{'path': '%s'}", test_path("other.scene.toml"));
    assert_value("object:copy/cart", "material", "'wood'");
}

TEST(roots_with_different_parents_keep_their_world_poses) {
    open_test_level(OBJECT("a", "at = [1, 0, 0]")
                        OBJECT("base", "at = [0, 4, 0]\nrotate = [0, 0, 90]\nscale = 2")
                            OBJECT("b", "parent = 'base'\nat = [1, 0, 0]"));
    call_formatted("create_prefab",
                   "{'targets': ['object:a', 'object:b'], 'path': 'base.prefab.toml'}");
    assert_vector(get_vector("object:base-2/b", "position"), 0, 6, 0);
    assert_vector(get_vector("object:base-2/b", "rotate"), 0, 0, 90);
    assert_vector(get_vector("object:base-2/b", "scale"), 2, 2, 2);
}

TEST(a_rejected_creation_changes_nothing) {
    open_with_hut(HUT("near", "") BOX("crate", ""));
#define REJECT(code, target, path)                                                                 \
    expect_error(code, "create_prefab", "{'targets': ['" target "'], 'path': '" path "'}")
    assert_string_equal(REJECT(PH_CONFLICT, "object:crate", "hut.prefab.toml")->key, "overwrite");
    REJECT(PH_MALFORMED, "object:crate", "crate.toml");
    REJECT(PH_OUT_OF_RANGE, "object:crate", "../crate.prefab.toml");
    REJECT(PH_CONFLICT, "object:near/door", "door.prefab.toml");
    REJECT(PH_CONFLICT, "camera", "door.prefab.toml");
    REJECT(PH_UNKNOWN_NAME, "object:none", "door.prefab.toml");
    expect_error(PH_CONFLICT, "create_prefab",
                 "{'targets': ['object:near'], 'path': 'hut.prefab.toml', 'overwrite': true}");
    REQUIRE(!get_status()->unsaved && !get_status()->can_undo);
    call_formatted("create_prefab",
                   "{'targets': ['object:crate'], 'path': 'hut.prefab.toml', 'overwrite': true}");
    REQUIRE(can_get_target("object:near/crate"));
}

TEST(an_unsaved_prefab_is_recovered_played_and_reverted) {
    open_test_level(BOX("crate", "at = [0, 2, 0]"));
    call_formatted("create_prefab", "{'targets': ['object:crate'], 'path': 'box.prefab.toml'}");
    call_formatted("open_prefab", "{'target': 'object:box'}");
    set_key("object:crate", "scale", "[2, 2, 2]");
    reopen_after_kill();
    call_formatted("play", "{'paused': true}");
    assert_value("object:box/crate", "scale", "[2, 2, 2]");
    call_command("stop", NULL);
    call_command("revert", NULL);
    REQUIRE(!get_status()->unsaved && can_get_target("object:crate"));
}

// Opening

TEST(an_open_prefab_has_the_scenes_materials_and_undo_stack) {
    test_write("hut.prefab.toml", DOOR("material = 'wood'") KNOB);
    open_test_level("[materials.wood]\n" HUT("near", "\nset = {'knob.hidden' = true}"));
    call_formatted("select", "{'targets': ['object:near/knob']}");
    set_key("object:near", "at", "[5, 0, 0]");
    assert_json(
        ph_value_at(call_formatted("open_prefab", "{'target': 'object:near/knob'}"), "prefab"),
        "'hut.prefab.toml'");
    REQUIRE(!can_get_target("object:near"));
    call_formatted("rename", "{'target': 'object:knob', 'name': 'handle'}");
    call_formatted("create", "{'name': 'roof'}");
    expect_error(PH_CONFLICT, "delete", "{'targets': ['object:handle']}");
    expect_error(PH_UNREADABLE, "open_prefab", "{'path': 'none.prefab.toml'}");
    call_command("close_prefab", NULL);
    assert_json(call_command("selection", NULL), "['object:near/knob']");
    assert_value("object:near/handle", "hidden", "true");
    REQUIRE(can_get_target("object:near/roof"));

    call_formatted("open_prefab", "{'path': 'hut.prefab.toml'}");
    call_formatted("play", "{'paused': true}");
    REQUIRE(!get_status()->prefab && can_get_target("object:near/roof"));
    expect_error(PH_WRONG_STATE, "open_prefab", "{'path': 'hut.prefab.toml'}");
    call_command("stop", NULL);
    for (int i = 0; i < 3; i++) call_command("undo", NULL);
    REQUIRE(!get_status()->unsaved);
}

// Overrides

TEST(reverting_a_key_removes_its_override) {
    open_with_hut(HUT("near", "\n[object.set.d1]\nat = [7, 0, 0]") HUT("far", ""));
    set_key("object:near/knob", "body", "{'mass': 3, 'kind': 'dynamic'}");
    REQUIRE(is_marked("object:near/door", "at") && !is_marked("object:near/door", "scale"));
    REQUIRE(is_marked("object:near/knob", "body.density") && !is_marked("object:far/door", "at"));
    call_on("revert_prefab", "object:near/door", "at");
    assert_value("object:near/door", "at", "[1, 0, 0]");
    call_on("revert_prefab", "object:near/knob", "body.mass");
    call_on("revert_prefab", "object:near/knob", "body.kind");
    assert_value("object:near/knob", "body.density", "1");
    call_on("revert_prefab", "object:near", "");
    assert_string_equal(save_and_read("main.scene.toml"), HUT("near", "") HUT("far", ""));
}

TEST(an_instance_removes_and_adds_children) {
    static const char scene[] = HUT("near", "") HUT("far", "");
    open_with_hut(scene);
    call_formatted("delete", "{'targets': ['object:near/door', 'light:near/porch']}");
    call_formatted("create", "{'name': 'sign', 'value': {'parent': 'near'}}");
    REQUIRE(!can_get_target("object:near/knob") && !can_get_target("light:near/porch"));
    REQUIRE(can_get_target("object:far/knob"));
    assert_json(ph_value_at(call_formatted("inspect", "{'targets': ['object:near']}"), "overrides"),
                "['door.removed', 'porch.removed']");
    call_on("revert_prefab", "object:near", "door.removed");
    REQUIRE(can_get_target("object:near/knob") && can_get_target("object:sign"));
    call_on("revert_prefab", "object:near", "");
    assert_string_equal(save_and_read("main.scene.toml"), scene);

    call_formatted("play", "{'paused': true}");
    call_formatted("delete", "{'targets': ['object:far/knob']}");
    call_command("stop", NULL);
    call_command("keep", NULL);
    assert_contains(save_and_read("main.scene.toml"), "\"knob.removed\" = true");
}

TEST(a_member_that_is_in_use_can_not_be_removed) {
    open_with_hut(
        HUT("near", "") "[[rig]]\nname = 'view'\nkind = 'follow'\ntarget = 'near/knob'\n");
    expect_error(PH_CONFLICT, "delete", "{'targets': ['object:near/door']}");
    REQUIRE(!get_status()->unsaved);
}

TEST(applying_moves_values_and_structure_into_the_prefab) {
    static const char scene[] =
        HUT("near",
            "\nat = [10, 0, 0]\n[object.set]\n'door.at' = [2, 0, 0]\n'knob.removed' = true\n"
            "'door.body.shape' = 'sphere'\n'door.body.radius' = 2\n'porch.intensity' = 9")
            HUT("far", "") OBJECT("sign", "parent = 'near/door'\nat = [0, 3, 0]");
    open_with_hut(scene);
    call_on("apply_prefab", "light:near/porch", "intensity");
    assert_value("light:far/porch", "intensity", "9");
    assert_value("object:far/door", "at", "[1, 0, 0]");
    call_on("apply_prefab", "object:near", "");
    assert_value("object:far/door", "body.radius", "2");
    assert_vector(get_vector("object:far/sign", "position"), 2, 3, 0);
    REQUIRE(!can_get_target("object:far/knob") && !can_get_target("object:sign"));
    assert_string_equal(save_and_read("main.scene.toml"),
                        HUT("near", "\nat = [10, 0, 0]") HUT("far", ""));
    assert_contains(read_file_text("hut.prefab.toml"), "at = [2, 0, 0] # east\n");
    call_command("undo", NULL);
    call_command("undo", NULL);
    assert_string_equal(save_and_read("main.scene.toml"), scene);
    assert_string_equal(read_file_text("hut.prefab.toml"), HUT_PREFAB);
}

TEST(of_several_instances_that_are_applied_the_last_gives_the_value) {
    static const char targets[] = "{'targets': ['object:a', 'object:b']}";
    open_with_hut(HUT("a", "\nset = {'knob.scale' = 2, 'knob.hidden' = true}")
                      HUT("b", "\nset = {'knob.scale' = 3}") HUT("c", ""));
    for (int is_live = 0; is_live <= 1; is_live++) {
        if (is_live) call_formatted("play", "{'paused': true}");
        call_formatted("apply_prefab", "%s", targets);
        assert_value("object:a/knob", "scale", "[3, 3, 3]");
        assert_value("object:c/knob", "scale", "[3, 3, 3]");
        assert_value("object:b/knob", "hidden", "true");
        call_command("undo", NULL);
        assert_value("object:a/knob", "scale", "[2, 2, 2]");
    }
}

TEST(a_tile_and_a_nested_instance_are_applied_to_the_outermost_prefab) {
    test_write("farm.prefab.toml", HUT("barn", ""));
    open_with_hut("[[tiles]]\nname = 'map'\npalette = {f = 'farm.prefab.toml'}\nrows = ['ff']\n");
    set_key("object:map[0,0]/barn/door", "hidden", "true");
    call_formatted("delete", "{'targets': ['object:map[0,0]/barn/knob']}");
    call_on("apply_prefab", "object:map[0,0]/barn", "");
    assert_value("object:map[1,0]/barn/door", "hidden", "true");
    REQUIRE(!can_get_target("object:map[1,0]/barn/knob"));
    assert_null(strstr(save_and_read("main.scene.toml"), "set"));
    assert_string_equal(read_file_text("hut.prefab.toml"), HUT_PREFAB);
}

// Tables that only overrides add

#define KNOB_BODY_HUT HUT("near", "\nset = {'knob.body.friction' = 0.25, 'knob.body.mass' = 7}")

static bool has_key(const char *target, const char *key) {
    const ph_value *table = get_key(target, "");
    return ph_value_at(table, key) && ph_value_at(table, key)->kind != PH_VALUE_NONE;
}

TEST(a_live_revert_removes_a_table_with_its_last_override) {
    open_with_hut(KNOB_BODY_HUT);
    call_formatted("play", "{'paused': true}");
    call_on("revert_prefab", "object:near/knob", "body.friction");
    assert_value("object:near/knob", "body.friction", "0.5");
    assert_value("object:near/knob", "body.mass", "7");
    call_on("revert_prefab", "object:near", "");
    REQUIRE(!has_key("object:near/knob", "body"));
    call_command("discard", NULL);
    assert_value("object:near/knob", "body.friction", "0.25");
    call_command("undo", NULL);
    call_command("keep", NULL);
    assert_string_equal(save_and_read("main.scene.toml"), HUT("near", ""));
}

TEST(a_live_apply_adds_the_table_to_the_prefab) {
    open_with_hut(KNOB_BODY_HUT HUT("far", ""));
    call_formatted("play", "{'paused': true}");
    call_on("apply_prefab", "object:near", "");
    assert_value("object:far/knob", "body.friction", "0.25");
    call_command("restart", NULL);
    call_command("apply_pending", NULL);
    assert_value("object:near/knob", "body.friction", "0.25");
    call_command("keep", NULL);
    assert_string_equal(save_and_read("main.scene.toml"), HUT("near", "") HUT("far", ""));
    assert_contains(read_file_text("hut.prefab.toml"), "friction = 0.25");
}

TEST(undoing_a_prefabs_new_table_retains_the_overridden_keys) {
    open_with_hut(KNOB_BODY_HUT);
    call_formatted("play", "{'paused': true}");
    set_key("object:hut.prefab.toml:knob", "body", "{'restitution': 0.75}");
    call_command("undo", NULL);
    assert_value("object:near/knob", "body.friction", "0.25");
    assert_value("object:near/knob", "body.mass", "7");
    assert_value("object:near/knob", "body.restitution", "0");
}

TEST(discarding_a_tables_removal_restores_its_authored_values) {
    open_with_hut(HUT("near", ""));
    call_formatted("play", "{'paused': true}");
    set_key("object:hut.prefab.toml:door", "body", "{'friction': 2}");
    set_key("object:hut.prefab.toml:door", "body", "null");
    call_command("discard", NULL);
    assert_value("object:near/door", "body.friction", "0.5");
}

// Nested prefab targets

TEST(undo_and_discard_end_an_override_in_an_outer_prefab) {
    static const char inner[] = "object:hut.prefab.toml:door",
                      outer[] = "object:farm.prefab.toml:barn/door",
                      member[] = "object:farm/barn/door";
    test_write("farm.prefab.toml", HUT("barn", ""));
    open_with_hut(OBJECT("farm", "prefab = 'farm.prefab.toml'"));
    call_formatted("play", "{'paused': true}");
    set_key(inner, "body", "{'friction': 1}");
    set_key(outer, "body.friction", "2");
    call_command("undo", NULL);
    call_command("undo", NULL);
    assert_value(member, "body.friction", "0.5");

    call_command("redo", NULL);
    call_command("redo", NULL);
    call_formatted("discard", "{'only': [{'target': '%s'}]}", outer);
    assert_value(member, "body.friction", "1");
    call_command("undo", NULL);
    set_key(outer, "body.friction", "3");
    call_command("undo", NULL);
    set_key(inner, "body.friction", "4");
    assert_value(member, "body.friction", "2");

    set_key(outer, "body", "{'restitution': 0.25}");
    set_key(outer, "body.restitution", "0.5");
    call_command("discard", NULL);
    set_key(inner, "body.restitution", "0.75");
    assert_value(member, "body.restitution", "0.75");
}

// Unpacking

TEST(unpacking_keeps_names_values_and_nested_instances) {
    test_write("farm.prefab.toml", "[materials.hay]\n" BOX("bale", "material = 'hay'")
                                       HUT("barn", "\nparent = 'bale'") LAMP
               "[[mover]]\nname = 'lift'\nobjects = ['barn/door']\nkind = 'slide'\n"
               "axis = [0, 1, 0]\ntravel = [0, 1]\n"
               "[[tiles]]\nname = 'row'\npalette = {h = 'hut.prefab.toml'}\nrows = ['.h']\n");
    static const char scene[] =
        OBJECT("farm", "prefab = 'farm.prefab.toml'\nat = [0, 0, 4]\n"
                       "set = {'bale.scale' = 2, 'barn/knob.removed' = true}");
    open_with_hut(scene);
    const ph_value *before = get_key("object:farm/barn/door", "");
    expect_error(PH_CONFLICT, "unpack_prefab", "{'targets': ['object:farm/barn']}");
    call_formatted("unpack_prefab", "{'targets': ['object:farm']}");
    REQUIRE(ph_value_equal(get_key("object:farm/barn/door", ""), before));
    REQUIRE(!can_get_target("object:farm/barn/knob"));
    assert_vector(get_vector("object:farm/row[1,0]/door", "position"), 2, 0, 4);
    assert_value("mover:farm/lift", "objects", "['farm/barn/door']");
    assert_value("object:farm/bale", "material", "'hay'");
    assert_null(strstr(save_and_read("main.scene.toml"), "farm.prefab.toml"));
    call_command("undo", NULL);
    assert_string_equal(save_and_read("main.scene.toml"), scene);
}

// With game code

#define SPEED "components.guard.speed"
#define GUARD(name, fields) OBJECT(name, "components.guard = {" fields "}")
#define POST(name, more) OBJECT(name, "prefab = 'post.prefab.toml'" more)
#define OVERRIDDEN_POST                                                                            \
    POST("a", "\nset = {'man." SPEED "' = 5, 'man.components.guard.target' = 'king'}")

static void open_posts(const char *scene_text) {
    workbench_fixture_close();
    test_write("post.prefab.toml", GUARD("man", "speed = 2, target = 'dog'") OBJECT("dog", ""));
    test_write("main.scene.toml", scene_text);
    workbench_fixture_open((ph_workbench_desc){0});
    call_formatted("play", "{'paused': true}");
}

static void check_references_survive(void) {
    open_posts(GUARD("a", "target = 'b'") GUARD("b", "target = 'c'") GUARD("c", "target = 'a'"));
    call_command("stop", NULL);
    call_formatted("create_prefab",
                   "{'targets': ['object:a', 'object:b'], 'path': 'pair.prefab.toml'}");
    for (int is_unpacked = 0; is_unpacked <= 1; is_unpacked++) {
        if (is_unpacked) call_formatted("unpack_prefab", "{'targets': ['object:pair']}");
        call_formatted("play", "{'paused': true}");
        assert_value("object:pair/a", "components.guard.target", "'pair/b'");
        assert_value("object:pair/b", "components.guard.target", "'c'");
        assert_value("object:c", "components.guard.target", "'pair/a'");
        call_command("stop", NULL);
    }
}

static void check_live_revert(void) {
    open_posts(OVERRIDDEN_POST OBJECT("king", ""));
    call_on("revert_prefab", "object:a", "");
    assert_value("object:a/man", "components.guard.target", "'a/dog'");
    REQUIRE(!is_marked("object:a/man", SPEED));
    set_key("object:post.prefab.toml:man", SPEED, "3");
    assert_value("object:a/man", SPEED, "3");
    call_command("undo", NULL);
    call_command("undo", NULL);
    assert_value("object:a/man", SPEED, "5");
    REQUIRE(is_marked("object:a/man", SPEED) && get_status()->pending == 0);
    call_command("redo", NULL);
    assert_value("object:a/man", SPEED, "2");

    set_key("object:a/dog", "hidden", "true");
    REQUIRE(is_marked("object:a/dog", "hidden"));
    call_on("revert_prefab", "object:a/dog", "hidden");
    assert_int_equal(get_status()->pending, 2);
    call_command("restart", NULL);
    call_command("apply_pending", NULL);
    assert_value("object:a/man", SPEED, "2");
    call_command("keep", NULL);
    assert_string_equal(save_and_read("main.scene.toml"), POST("a", "") OBJECT("king", ""));
}

static void check_live_apply(void) {
    open_posts(OVERRIDDEN_POST POST("b", "") OBJECT("king", ""));
    call_on("apply_prefab", "object:a/man", SPEED);
    assert_value("object:a/man", SPEED, "5");
    assert_value("object:b/man", SPEED, "5");
    call_command("keep", NULL);
    assert_contains(save_and_read("post.prefab.toml"), "speed = 5");
    assert_null(strstr(read_file_text("main.scene.toml"), "speed"));
}

static void check_spawned_instances(void) {
    open_posts(OVERRIDDEN_POST POST("b", "") OBJECT("king", ""));
    step_ticks(3);
    set_key("object:spawned/man", SPEED, "4");
    call_on("revert_prefab", "object:spawned", "");
    assert_value("object:spawned/man", SPEED, "2");
    assert_int_equal(get_status()->pending, 0);

    set_key("object:spawned/man", SPEED, "7");
    assert_value("object:b/man", SPEED, "2");
    call_command("keep", NULL);
    assert_value("object:b/man", SPEED, "7");
    assert_value("object:a/man", SPEED, "5");
    assert_int_equal(get_status()->pending, 0);
    set_key("object:post.prefab.toml:man", SPEED, "8");
    assert_value("object:spawned/man", SPEED, "8");
}

static void check_added_component(void) {
    open_posts(POST("a", "\nset = {'dog." SPEED "' = 7}") POST("b", ""));
    call_on("revert_prefab", "object:a", "");
    REQUIRE(!has_key("object:a/dog", SPEED));
    call_command("undo", NULL);
    call_on("apply_prefab", "object:a", "");
    assert_value("object:b/dog", SPEED, "7");
    call_command("undo", NULL);
    assert_value("object:a/dog", SPEED, "7");
    REQUIRE(!has_key("object:b/dog", SPEED));

    set_key("object:post.prefab.toml:dog", "components.guard", "{'target': 'man'}");
    call_command("undo", NULL);
    assert_value("object:a/dog", "components.guard",
                 "{'speed': 7, 'target': null, 'enabled': true}");
    call_on("revert_prefab", "object:a/dog", SPEED);
    assert_value("object:a/dog", SPEED, "0");
    call_command("keep", NULL);
    call_command("restart", NULL);
    assert_value("object:a/dog", SPEED, "0");
    call_command("save", NULL);
}

TEST(prefabs_with_components_are_changed_while_editing_and_during_play) {
    write_box_project(
        GAME(.top = "PH_STRUCT(guard, PH_FIELD(float, speed), PH_FIELD(ph_object, target));",
             .tick = "if (s->count++ == 0) ph_spawn(world, &(ph_spawn_desc){.name = \"spawned\", "
                     ".prefab = \"post.prefab.toml\"});",
             .members = ".components = {{&ph_type_guard}}"));
    check_references_survive();
    check_live_revert();
    check_live_apply();
    check_spawned_instances();
    check_added_component();
}
