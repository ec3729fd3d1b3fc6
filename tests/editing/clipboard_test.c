// `copy` and `paste`, within a scene, between scenes and during play.
#include "editing/editing_fixture.h"
#include "support/json_helpers.h"

static const char source_scene[] =
    "[materials.red]\nbase = [1, 0, 0]\n"
    "[materials.gold]\nbase = [1, 1, 0]\n"
    "[materials.unused]\nbase = 0.5\n"
    "[[object]]\nname = 'group'\nat = [10, 0, 0]\n" BOX(
        "lift", "id = 'abcdefgh01'\nparent = 'group'\nmaterial = 'red'\nat = [1, 2, 3]")
        BOX("rail",
            "parent = 'abcdefgh01'\nat = [0, 1, 0]") "[[object]]\nname = 'purse'\nprefab = "
                                                     "'purse.prefab.toml'\nset = { 'coin.scale' = "
                                                     "2 }\n"
                                                     "[[mover]]\nname = 'rise'\nobjects = "
                                                     "['lift']\nkind = 'slide'\naxis = [0, 1, "
                                                     "0]\ntravel = [0, 2]\n"
                                                     "[[mover]]\nname = 'both'\nobjects = ['rail', "
                                                     "'purse']\nkind = 'slide'\naxis = [1, 0, "
                                                     "0]\ntravel = [0, 2]\n";

static void open_source_scene(void) {
    test_write("purse.prefab.toml", BOX("coin", "material = 'gold'"));
    open_test_level(source_scene);
}

static void open_other_scene(const char *text) {
    call_formatted("open", "{'path': '%s', 'discard': true}", test_write("other.scene.toml", text));
}

static const char *copy_targets(const char *targets) {
    return require_text_at(call_formatted("copy", "{'targets': %s}", targets), "text");
}

static const char *format_paste(const char *text, const char *more_params) {
    return ph_arena_format(test_arena(), "{\"text\": %s%s}", format_json(ph_value_text(text)),
                           to_double_quotes(more_params));
}

// Returns the new targets.
static const ph_value *paste_text(const char *text) {
    return ph_value_member(call_command("paste", format_paste(text, "")), "targets");
}

TEST(a_paste_in_the_same_scene_shares_materials_and_maps_references_in_one_undo_step) {
    open_source_scene();
    const char *text = copy_targets("['object:lift', 'object:rail']");
    set_key("material:red", "roughness", "0.25");
    assert_json(paste_text(text), "['object:lift-2']");
    assert_value("object:lift-2", "material", "'red'");
    assert_vector(get_vector("object:lift-2", "at"), 11, 2, 3);
    assert_value("object:rail-2", "parent", "'lift-2'");
    assert_value("mover:rise-2", "objects", "['lift-2']");
    REQUIRE(!can_get_target("mover:both-2") && !can_get_target("material:red-2"));
    call_command("undo", NULL);
    call_command("undo", NULL);
    REQUIRE(!get_status()->unsaved);
    workbench_fixture_close();
}

TEST(a_paste_in_another_scene_brings_the_materials_of_objects_and_prefabs) {
    open_source_scene();
    const char *text = copy_targets("['object:lift', 'object:purse']");
    open_other_scene("");
    assert_json(paste_text(text), "['object:lift', 'object:purse']");
    assert_value("material:red", "base", "[1, 0, 0]");
    assert_value("object:purse/coin", "material", "'gold'");
    assert_vector(get_vector("object:purse/coin", "scale"), 2, 2, 2);
    assert_value("mover:both", "objects", "['rail', 'purse']");
    REQUIRE(!can_get_target("material:unused"));

    open_other_scene("[materials.red]\nbase = [0, 0, 1]\n[materials.gold]\nbase = 1\n");
    paste_text(text);
    paste_text(text);
    assert_value("material:red", "base", "[0, 0, 1]");
    assert_value("material:red-2", "base", "[1, 0, 0]");
    assert_value("object:lift-2", "material", "'red-2'");
    REQUIRE(!can_get_target("material:red-3") && !can_get_target("material:gold-2"));
    workbench_fixture_close();
}

TEST(a_pasted_object_keeps_its_id_only_if_that_is_free) {
    open_test_level(BOX("a", "id = 'first'"));
    const char *text = copy_targets("['object:a']");
    call_formatted("rename", "{'target': 'object:a', 'name': 'b'}");
    paste_text(text);
    call_formatted("delete", "{'targets': ['object:a', 'object:b']}");
    paste_text(text);
    assert_value("object:a", "id", "'first'");
    call_formatted("set", "{'target': 'object:a', 'key': 'id', 'value': 'other'}");
    paste_text(text);
    assert_value("object:first", "name", "'a-2'");
    workbench_fixture_close();
}

TEST(an_object_that_is_cut_and_pasted_during_play_keeps_its_id_and_its_references) {
    open_test_level(BOX("a", "") BOX("child", "id = 'inner'\nparent = 'a'") //
                    "[[rig]]\nname = 'chase'\nkind = 'follow'\ntarget = 'inner'\n");
    call_command("play", "{\"paused\": true}");
    const char *text = copy_targets("['object:a']");
    call_formatted("delete", "{'targets': ['object:a']}");
    paste_text(text);
    paste_text(text);
    REQUIRE(can_get_target("object:inner"));
    assert_value("rig:chase", "target", "'child'");
    call_command("stop", NULL);
    call_command("keep", NULL);
    assert_int_equal(get_status()->pending, 0);
    assert_value("object:inner", "name", "'child'");
    assert_value("rig:chase", "target", "'child'");
    workbench_fixture_close();
}

TEST(a_reference_from_another_scene_allows_keep_once_the_cut_object_is_pasted) {
    const char *other = "include = ['main.scene.toml']\n" BOX("by-name", "parent = 'a'")
        BOX("by-id", "parent = 'inner'");
    test_write("other.scene.toml", other);
    open_test_level(BOX("a", "") BOX("child", "id = 'inner'\nparent = 'a'"));
    call_command("play", "{\"paused\": true}");
    const char *text = copy_targets("['object:a']");
    call_formatted("delete", "{'targets': ['object:a']}");
    call_command("keep", NULL);
    assert_int_equal(count_log_lines("still uses"), 1);
    paste_text(text);
    call_command("stop", NULL);
    call_command("keep", NULL);
    assert_int_equal(get_status()->pending, 0);
    call_command("save", NULL);
    assert_string_equal((const char *)test_read(test_path("other.scene.toml")).data, other);
    call_formatted("open", "{'path': '%s'}", test_path("other.scene.toml"));
    assert_value("object:by-name", "parent", "'a'");
    assert_value("object:by-id", "parent", "'child'");
    workbench_fixture_close();
}

static void play_purse_scene(void) {
    test_write("purse.prefab.toml", BOX("coin", "id = 'gold'"));
    open_test_level("[[object]]\nname = 'purse'\nid = 'wallet'\nprefab = 'purse.prefab.toml'\n"
                    "[[rig]]\nname = 'chase'\nkind = 'follow'\ntarget = 'purse/coin'\n");
    call_command("play", "{\"paused\": true}");
}

static void cut_and_paste_purse(void) {
    const char *text = copy_targets("['object:purse']");
    call_formatted("delete", "{'targets': ['object:purse']}");
    paste_text(text);
}

static void assert_purse_is_intact(void) {
    assert_value("object:wallet", "name", "'purse'");
    assert_value("object:purse/gold", "name", "'purse/coin'");
    assert_value("rig:chase", "target", "'purse/coin'");
}

TEST(an_instance_that_is_cut_and_pasted_keeps_its_ids_and_references_through_discard) {
    play_purse_scene();
    cut_and_paste_purse();
    assert_purse_is_intact();
    call_command("discard", NULL);
    assert_purse_is_intact();
    workbench_fixture_close();
}

TEST(discarding_a_deletion_restores_the_references_that_it_emptied) {
    play_purse_scene();
    call_formatted("create", "{'name': 'extra'}");
    call_formatted("rename", "{'target': 'object:purse', 'name': 'bag'}");
    call_formatted("delete", "{'targets': ['object:bag']}");
    call_command("discard", NULL);
    assert_purse_is_intact();
    workbench_fixture_close();
}

TEST(a_cut_and_paste_keeps_its_ids_and_names_through_apply_pending_and_its_undo) {
    play_purse_scene();
    cut_and_paste_purse();
    call_command("restart", NULL);
    call_command("apply_pending", NULL);
    assert_purse_is_intact();
    call_command("undo", NULL);
    call_command("stop", NULL);
    call_command("keep", NULL);
    assert_int_equal(get_status()->pending, 0);
    assert_purse_is_intact();
    workbench_fixture_close();
}

TEST(an_object_that_is_cut_pasted_and_renamed_during_play_is_kept_with_its_id) {
    play_purse_scene();
    cut_and_paste_purse();
    call_formatted("rename", "{'target': 'object:purse', 'name': 'bag'}");
    call_command("stop", NULL);
    call_command("keep", NULL);
    assert_int_equal(get_status()->pending, 0);
    assert_value("object:wallet", "name", "'bag'");
    workbench_fixture_close();
}

TEST(a_light_that_is_cut_and_pasted_keeps_its_id) {
    open_test_level(LAMP "id = 'first'\n");
    const char *text = copy_targets("['light:lamp']");
    call_formatted("delete", "{'targets': ['light:lamp']}");
    paste_text(text);
    paste_text(text);
    assert_value("light:first", "name", "'lamp'");
    workbench_fixture_close();
}

TEST(a_copy_during_play_pastes_live_and_after_stop) {
    open_source_scene();
    call_command("play", "{\"paused\": true}");
    call_formatted("create", "{'kind': 'material', 'name': 'mint', 'value': {'base': [0, 1, 0]}}");
    set_key("object:rail", "material", "'mint'");
    const char *text = copy_targets("['object:lift', 'object:purse']");
    assert_json(paste_text(text), "['object:lift-2', 'object:purse-2']");
    assert_value("object:rail-2", "material", "'mint'");
    assert_value("mover:both-2", "objects", "['rail-2', 'purse-2']");
    call_command("undo", NULL);
    REQUIRE(!can_get_target("object:purse-2/coin"));
    call_command("stop", NULL);
    call_command("discard", NULL);

    paste_text(text);
    assert_value("material:mint", "base", "[0, 1, 0]");
    assert_vector(get_vector("object:purse-2/coin", "scale"), 2, 2, 2);
    workbench_fixture_close();
}

TEST(a_pasted_group_keeps_its_layout_on_the_surface_under_the_pointer) {
    open_test_level("[camera]\nat = [0, 5, 5]\n" BOX("a", "at = [20, 7, 0]")
                        BOX("b", "at = [24, 8, 0]"));
    call_command("paste",
                 format_paste(copy_targets("['object:a', 'object:b']"), ", 'drop_at': [0.5, 0.5]"));
    assert_vector(get_vector("object:a-2", "at"), -2, 0.5, 0);
    assert_vector(get_vector("object:b-2", "at"), 2, 1.5, 0);
    call_command("undo", NULL);
    REQUIRE(!get_status()->unsaved);
    workbench_fixture_close();
}

TEST(a_reference_to_a_missing_object_is_emptied_and_logged) {
    open_source_scene();
    paste_text(BOX("kept", "parent = 'group'") BOX("orphan", "parent = 'nowhere'"));
    assert_value("object:kept", "parent", "'group'");
    REQUIRE(can_get_target("object:orphan") && count_log_lines("no object \"nowhere\"") == 1);
    workbench_fixture_close();
}

TEST(a_text_that_cannot_be_pasted_changes_nothing_and_names_the_cause) {
    static const struct {
        const char *text;
        ph_status code;
        const char *message;
    } cases[] = {
        {"Dear diary", PH_MALFORMED, "line 1"},
        {"# only a comment", PH_MISSING, "nothing to paste"},
        {"[camera]\nfov = 3", PH_UNKNOWN_KEY, "camera"},
        {"object = 3", PH_MALFORMED, "object"},
        {BOX("twin", "") BOX("twin", ""), PH_MALFORMED, "unique"},
        {BOX("good", "") BOX("bad", "material = 'plaid'"), PH_UNKNOWN_NAME, "plaid"},
    };
    open_source_scene();
    for (size_t i = 0; i < PH_COUNT(cases); i++) {
        assert_contains(expect_rejection(cases[i].code, "paste", format_paste(cases[i].text, ""))
                            ->error.message,
                        cases[i].message);
        REQUIRE(!get_status()->unsaved);
    }
    expect_error(PH_CONFLICT, "copy", "{'targets': ['camera']}");
    workbench_fixture_close();
}
