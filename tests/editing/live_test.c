// Live edits change the running world alone, until they are kept.
#include "editing/editing_fixture.h"

static const char level[] =
    "[camera]\nat = [0, 3, 8]\n"
    "[materials.clay]\nbase = [0.5, 0.2, 0.1]\nroughness = 0.9\n" LAMP BOX(
        "floor", "at = [0, -1, 0]\nscale = [8, 1, 8]\nmaterial = 'clay'\nbody = {kind = 'fixed'}")
        BOX("crate", "at = [0, 2, 0]\nscale = 2\nbody = {}")
            BOX("lid", "parent = 'crate'\nat = [0, 0.5, 0]\ntags = ['top']");

static void open_and_play(void) {
    open_test_level(level);
    call_formatted("play", "{'paused': true}");
}

TEST(only_what_was_kept_reaches_the_file_as_one_undo_step) {
    open_and_play();
    step_ticks(10);
    set_key("material:clay", "roughness", "0.5");
    set_key("material:clay", "roughness", "0.2");
    set_key("object:crate", "body.mass", "4");
    set_key("tunable:jump", "value", "7");
    assert_json(call_command("pending", NULL),
                "[{'target': 'material:clay', 'key': 'roughness', 'value': 0.2, 'authored': 0.9},"
                " {'target': 'object:crate', 'key': 'body.density', 'value': 0.5, 'authored': 1},"
                " {'target': 'tunable:jump', 'key': 'value', 'value': 7, 'authored': 2.5}]");
    call_formatted("discard", "{'only': [{'target': 'tunable:jump'}]}");
    expect_error(PH_UNKNOWN_NAME, "keep", "{'only': [{'target': 'tunable:jump'}]}");
    call_command("stop", NULL);
    REQUIRE(get_status()->pending == 2 && !get_status()->unsaved);
    assert_value("material:clay", "roughness", "0.9");

    call_command("keep", NULL);
    REQUIRE(get_status()->pending == 0);
    assert_value("object:crate", "body.mass", "4");
    assert_value("object:crate", "at", "[0, 2, 0]");
    assert_value("tunable:jump", "value", "2.5");
    call_command("undo", NULL);
    REQUIRE(!get_status()->unsaved && !get_status()->can_undo);
}

TEST(a_key_is_pending_once_whether_its_target_goes_by_name_or_by_id) {
    open_test_level(BOX("crate", "id = 'c-1'") LAMP "id = 'l-1'\n");
    call_formatted("play", "{'paused': true}");
    set_key("object:crate", "hidden", "true");
    set_key("object:c-1", "hidden", "true");
    set_key("light:l-1", "range", "3");
    set_key("light:lamp", "range", "4");
    REQUIRE(get_status()->pending == 2);
    call_formatted("destroy", "{'name': 'c-1'}");
    REQUIRE(get_status()->pending == 2);
}

TEST(a_spawn_or_a_destroy_is_undone_while_it_still_waits_for_the_tick) {
    open_and_play();
    call_formatted("spawn", "{'object': {'name': 'ghost'}}");
    call_formatted("destroy", "{'name': 'crate'}");
    call_command("undo", NULL);
    call_command("undo", NULL);
    step_ticks(1);
    REQUIRE(!can_get_target("object:ghost") && can_get_target("object:crate") &&
            can_get_target("object:lid"));
    call_formatted("spawn", "{'object': {'name': 'ghost'}}");
    call_command("undo", NULL);
    call_command("redo", NULL);
    step_ticks(1);
    REQUIRE(can_get_target("object:ghost") && get_status()->pending == 1);
}

TEST(a_row_that_the_files_reject_does_not_hold_back_the_rest) {
    open_test_level(BOX("fan", "") BOX("crate", "") BOX(
        "junk", "") "[[mover]]\nname = 'spin'\nobjects = ['fan']\nkind = 'turn'\n"
                    "axis = [0, 1, 0]\ntravel = [0, 90]\n");
    call_formatted("play", "{'paused': true}");
    set_key("object:crate", "hidden", "true");
    call_formatted("delete", "{'targets': ['object:fan', 'object:junk']}");
    call_command("stop", NULL);
    call_command("keep", NULL);
    REQUIRE(get_status()->pending == 1 && can_get_target("object:fan") &&
            !can_get_target("object:junk"));
    assert_value("object:crate", "hidden", "true");
    call_command("undo", NULL);
    REQUIRE(!get_status()->unsaved);
}

TEST(a_key_that_is_not_drawn_is_read_set_and_kept_like_any_other) {
    open_test_level("[materials.clay]\nsheen = 0.5\nnormal = {strength = 1}\n");
    assert_value("material:clay", "sheen", "0.5");
    set_key("material:clay", "normal.strength", "2");
    call_formatted("play", "{'paused': true}");
    set_key("material:clay", "clearcoat", "0.25");
    assert_value("material:clay", "clearcoat", "0.25");
    assert_value("material:clay", "normal.strength", "2");
    call_command("keep", NULL);
    call_command("save", NULL);
    assert_string_equal(
        read_file_text("main.scene.toml"),
        "[materials.clay]\nsheen = 0.5\nnormal = {strength = 2}\nclearcoat = 0.25\n");
}

TEST(the_contents_of_a_prefab_instance_follow_its_new_name) {
    test_write("hut.prefab.toml", BOX("door", ""));
    open_test_level("[[object]]\nname = 'hut'\nprefab = 'hut.prefab.toml'\n");
    call_formatted("play", "{'paused': true}");
    call_formatted("rename", "{'target': 'object:hut', 'name': 'shed'}");
    set_key("object:shed/door", "hidden", "true");
    call_command("stop", NULL);
    call_command("keep", NULL);
    REQUIRE(get_status()->pending == 0);
    assert_value("object:shed/door", "hidden", "true");
}

TEST(a_prefab_instances_light_and_mover_are_renamed_and_restored_with_it) {
    test_write("hut.prefab.toml",
               BOX("door", "") "[[light]]\nname = 'lamp'\nposition = [0, 2, 0]\nintensity = 5\n"
                               "[[mover]]\nname = 'lift'\nobjects = ['door']\nkind = 'slide'\n"
                               "axis = [0, 1, 0]\ntravel = [0, 2]\nperiod = 1\nmotion = 'once'\n");
    open_test_level("[[object]]\nname = 'hut'\nprefab = 'hut.prefab.toml'\n");
    call_formatted("play", "{'paused': true}");
    call_formatted("rename", "{'target': 'object:hut', 'name': 'shed'}");
    set_key("light:shed/lamp", "intensity", "7");
    call_formatted("create", "{'name': 'hut', 'value': {'prefab': 'hut.prefab.toml'}}");
    step_ticks(10);
    call_formatted("delete", "{'targets': ['object:shed', 'object:hut']}");
    REQUIRE(!can_get_target("light:shed/lamp") && ph_workbench_frame(workbench)->light_count == 0);
    call_command("undo", NULL);
    step_ticks(70);
    assert_value("light:shed/lamp", "intensity", "7");
    assert_value("light:hut/lamp", "intensity", "5");
    assert_value("object:hut/door", "at", "[0, 2, 0]");
    call_command("stop", NULL);
    call_command("keep", NULL);
    assert_int_equal(get_status()->pending, 0);
    assert_value("light:shed/lamp", "intensity", "7");
}

TEST(a_body_that_is_copied_or_brought_back_still_follows_its_scale) {
    open_and_play();
    call_formatted("duplicate", "{'targets': ['object:crate']}");
    set_key("object:crate-2", "scale", "4");
    assert_value("object:crate-2", "body.half", "[2, 2, 2]");
    set_key("object:crate", "scale", "6");
    call_formatted("delete", "{'targets': ['object:crate']}");
    call_command("undo", NULL);
    call_command("undo", NULL);
    assert_value("object:crate", "body.half", "[1, 1, 1]");
}

TEST(play_uses_unsaved_changes_and_both_undo_stacks_survive_it) {
    open_test_level(level);
    set_key("camera", "fov", "50");
    set_key("camera", "fov", "60");
    call_command("undo", NULL);
    call_formatted("play", "{'paused': true}");
    assert_value("camera", "fov", "50");
    REQUIRE(!get_status()->can_undo && !get_status()->can_redo);
    set_key("camera", "fov", "90");
    call_command("stop", NULL);
    call_command("redo", NULL);
    assert_value("camera", "fov", "60");
    call_command("undo", NULL);
    call_command("undo", NULL);
    REQUIRE(!get_status()->unsaved);
}

TEST(a_save_during_play_writes_authored_data_only) {
    open_and_play();
    call_formatted("spawn", "{'object': {'name': 'ball', 'mesh': 'sphere', 'body': {}}}");
    step_ticks(30);
    set_key("camera", "fov", "70");
    call_command("save", NULL);
    assert_string_equal(read_file_text("main.scene.toml"), level);

    call_formatted("keep", "{'only': [{'target': 'camera', 'key': 'fov'}]}");
    call_command("save", NULL);
    assert_int_equal(strlen(read_file_text("main.scene.toml")),
                     strlen(level) + strlen("fov = 70\n"));
    REQUIRE(get_status()->state == PH_PAUSED && get_status()->queued == 0 &&
            get_status()->pending == 1);
    call_command("stop", NULL);
    assert_value("camera", "fov", "70");
    REQUIRE(!can_get_target("object:ball"));
    call_command("keep", NULL);
    assert_value("object:ball", "at", "[0, 0, 0]");
}

TEST(each_live_edit_is_undone_and_redone_with_its_row) {
    static const char *const edits[][2] = {
        {"set", "{'target': 'object:crate', 'key': 'at', 'value': [1, 5, 0]}"},
        {"set", "{'target': 'object:crate', 'key': 'body', 'value': {'friction': 0.1, 'damping': "
                "[1, 1]}}"},
        {"set", "{'target': 'object:crate', 'key': 'body', 'value': null}"},
        {"set", "{'target': 'object:lid', 'key': 'trigger', 'value': {}}"},
        {"set", "{'target': 'object:lid', 'key': 'material', 'value': 'clay'}"},
        {"set", "{'target': 'object:lid', 'key': 'id', 'value': 'cover'}"},
        {"edit", "{'edits': [{'target': 'object:lid', 'key': 'name', 'value': 'cap'}, {'target': "
                 "'object:cap', 'key': 'hidden', 'value': true}]}"},
        {"reparent", "{'targets': ['object:lid']}"},
        {"duplicate", "{'targets': ['object:crate']}"},
        {"delete", "{'targets': ['object:crate', 'object:lid']}"},
        {"create", "{'value': {'mesh': 'sphere'}}"},
    };
    open_and_play();
    step_ticks(5);
    for (size_t i = 0; i < PH_COUNT(edits); i++) {
        const ph_value *crate = get_key("object:crate", ""), *lid = get_key("object:lid", "");
        call_formatted(edits[i][0], "%s", edits[i][1]);
        const uint32_t pending = get_status()->pending;
        REQUIRE(pending > 0);
        call_command("undo", NULL);
        call_command("redo", NULL);
        REQUIRE(get_status()->pending == pending);
        call_command("undo", NULL);
        REQUIRE(get_status()->pending == 0 && !get_status()->can_undo &&
                count_log_lines("can't be") == 0);
        if (!ph_value_equal(crate, get_key("object:crate", "")) ||
            !ph_value_equal(lid, get_key("object:lid", "")))
            FAIL("%s was not undone", edits[i][1]);
    }
}

TEST(created_copied_and_deleted_objects_are_kept) {
    open_and_play();
    call_formatted("duplicate", "{'targets': ['object:crate']}");
    set_key("object:crate-2", "at", "[3, 2, 0]");
    call_formatted("delete", "{'targets': ['object:crate']}");
    call_formatted("create", "{'name': 'passing'}");
    call_formatted("delete", "{'targets': ['object:passing']}");
    expect_error(PH_WRONG_STATE, "create", "{'kind': 'terrain'}");
    call_command("stop", NULL);
    call_command("keep", NULL);
    REQUIRE(!can_get_target("object:crate") && !can_get_target("object:lid") &&
            !can_get_target("object:passing"));
    assert_value("object:crate-2", "at", "[3, 2, 0]");
    assert_value("object:lid-2", "parent", "'crate-2'");
    assert_value("object:lid-2", "tags", "['top']");
}

TEST(a_dragged_body_follows_the_drag_and_only_its_position_is_pending) {
    open_and_play();
    step_ticks(20);
    call_formatted("select", "{'targets': ['object:crate']}");
    call_formatted("transform", "{'move': [1, 0, 0]}");
    const ph_vec3 drag_position = get_vector("object:crate", "at");
    step_ticks(3);
    call_formatted("transform", "{'move': [2, 0, 0], 'continues': true}");
    assert_vector(get_vector("object:crate", "at"), 2, drag_position.y, 0);
    assert_value("object:crate", "body.velocity", "[0, 0, 0]");
    REQUIRE(get_status()->pending == 1);
    call_command("undo", NULL);
    REQUIRE(get_vector("object:crate", "at").x == 0 && !get_status()->can_undo);
}

TEST(simulated_poses_are_kept_to_settle_props) {
    open_and_play();
    step_ticks(240);
    call_formatted("keep", "{'poses': ['object:crate']}");
    call_command("stop", NULL);
    assert_near(get_vector("object:crate", "at").y, 0.5, 0.03);
    expect_error(PH_WRONG_STATE, "keep", "{'poses': ['object:crate']}");
}

TEST(a_live_rejection_names_its_key_and_changes_nothing) {
    open_and_play();
    const uint64_t hash = get_status()->hash;
    assert_string_equal(expect_error(PH_OUT_OF_RANGE, "set",
                                     "{'target': 'light:lamp', 'key': 'range', 'value': -1}")
                            ->key,
                        "range");
    assert_contains(
        expect_error(PH_WRONG_STATE, "set", "{'target': 'physics', 'key': 'rate', 'value': 30}")
            ->message,
        "play");
    expect_error(
        PH_WRONG_TYPE, "edit",
        "{'edits': [{'target': 'camera', 'key': 'fov', 'value': 30}, {'target': 'object:lid', "
        "'key': 'hidden', 'value': 1}]}");
    expect_error(PH_CONFLICT, "set",
                 "{'target': 'camera', 'key': 'fov', 'value': 30, 'revision': 99}");
    REQUIRE(get_status()->hash == hash && get_status()->pending == 0 && !get_status()->can_undo);
}

TEST(a_live_material_and_light_draw_as_they_would_from_the_file_and_stop_undoes_them) {
    open_test_level(level);
    const ph_bytes authored = capture_screenshot();
    call_formatted("play", "{'paused': true}");
    set_key("material:clay", "base", "[0.1, 0.8, 0.2]");
    set_key("material:clay", "roughness", "0.2");
    set_key("light:lamp", "intensity", "40");
    set_key("light:lamp", "range", "20");
    const ph_bytes live = capture_screenshot();
    REQUIRE(!bytes_are_equal(live, authored));
    call_command("stop", NULL);
    REQUIRE(bytes_are_equal(capture_screenshot(), authored));
    call_command("keep", NULL);
    call_command("save", NULL);
    workbench_fixture_open((ph_workbench_desc){0});
    REQUIRE(bytes_are_equal(capture_screenshot(), live));
}

TEST(components_are_edited_and_kept_and_the_games_state_stays_pending) {
    workbench_fixture_play(
        GAME(.top = "PH_STRUCT(coin, PH_FIELD(int, worth, .range = PH_AT_LEAST(0)));",
             .members = ".components = {{&ph_type_coin}}"));
    set_key("object:box", "components.coin", "{'worth': 3}");
    set_key("state", "count", "40");
    step_ticks(2);
    assert_near(get_state_number("count"), 42, 0);
    call_command("keep", NULL);
    REQUIRE(get_status()->pending == 1 && count_log_lines("state was not kept") == 1);
    call_command("stop", NULL);
    expect_error(PH_OUT_OF_RANGE, "set",
                 "{'target': 'object:box', 'key': 'components.coin.worth', 'value': -1}");
    call_formatted("play", "{'paused': true}");
    assert_value("object:box", "components.coin.worth", "3");
}

TEST(a_component_that_is_set_while_editing_plays_as_its_saved_file_does) {
    workbench_fixture_play(
        GAME(.top = "PH_STRUCT(coin, PH_FIELD(int, worth), PH_FIELD(ph_vec3, spin));",
             .members = ".components = {{&ph_type_coin}}"));
    call_command("stop", NULL);
    set_key("object:box", "components.coin", "{'worth': 3}");
    set_key("object:box", "components.coin.worth", "4");
    set_key("object:box", "components.coin.spin", "[0.1, 2, 0.30000001192092896]");
    set_key("object:box", "components.coin.worth", "5");
    call_command("undo", NULL);
    expect_error(PH_UNKNOWN_KEY, "set",
                 "{'target': 'object:box', 'key': 'components.coin.wort', 'value': 1}");
    assert_value("object:box", "components.coin.worth", "4");
    call_formatted("play", "{'paused': true}");
    assert_value("object:box", "components.coin.worth", "4");
    const uint64_t hash = get_status()->hash;
    call_command("save", NULL);
    workbench_fixture_open((ph_workbench_desc){0});
    call_formatted("play", "{'paused': true}");
    assert_int_equal(get_status()->hash, hash);
}
