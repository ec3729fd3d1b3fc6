// Live edits to spawned instances, to prefabs and in other levels: pending rows, Keep, Discard,
// undo, `apply` and recovery.
#include "editing/editing_fixture.h"

#include <playhead/editing.h>

#define BODY "object:enemy.prefab.toml:body"
#define SPEED "components.enemy.speed"
#define ENEMY(name) "[[object]]\nname = '" name "'\nprefab = 'enemy.prefab.toml'\n"
#define ENEMY_PREFAB(speed)                                                                        \
    "[[object]]\nname = 'body'\nmesh = 'box'\nmaterial = 'stone'\nbody = {}\n"                     \
    "components.enemy = {speed = " #speed "} # m/s\n"
#define COMMON(roughness) "[materials.stone]\nroughness = " #roughness "\n"
#define CAVE(height)                                                                               \
    "include = ['parts/common.scene.toml']\n" BOX("rock", "at = [0, " #height ", 0]")              \
        BOX("door", "") ENEMY("guard")

static void write_levels(void) {
    test_write("main.scene.toml", "[camera]\nfov = 40\n");
    test_write("parts/common.scene.toml", COMMON(0.5));
    test_write("cave.scene.toml", CAVE(1));
    test_write("enemy.prefab.toml", ENEMY_PREFAB(2));
}

static void start_paused_play(void) { call_formatted("play", "{'paused': true}"); }

// Input adds no undo step, unlike an edit of the game's state.
static void press_action(const char *action) {
    call_formatted("input", "{'action': '%s', 'value': true}", action);
    step_ticks(1);
    call_formatted("input", "{'action': '%s', 'value': false}", action);
    step_ticks(1);
}

static void start_in_cave(void) {
    workbench_fixture_close();
    write_levels();
    workbench_fixture_open((ph_workbench_desc){0});
    start_paused_play();
    press_action("cave");
}

static void keep_and_save(void) {
    call_command("keep", NULL);
    call_command("save", NULL);
    assert_int_equal(get_status()->pending, 0);
}

static void check_spawned_instance_edits(void) {
    start_in_cave();
    press_action("spawn");
    press_action("spawn");
    set_key("object:enemy1/body", SPEED, "5");
    assert_value("object:enemy2/body", SPEED, "2");
    assert_json(call_command("pending", NULL),
                "[{'target': '" BODY "', 'key': '" SPEED "', 'value': 5, 'authored': 2}]");
    REQUIRE(ph_workbench_is_pending(workbench, "object:enemy1/body", SPEED));
    assert_json(ph_value_at(call_formatted("inspect", "{'targets': ['object:enemy1/body']}"),
                            "prefab_targets"),
                "['" BODY "']");

    set_key(BODY, SPEED, "6");
    press_action("spawn");
    assert_value("object:enemy1/body", SPEED, "5");
    assert_value("object:enemy3/body", SPEED, "6");
    call_command("discard", NULL);
    assert_value("object:enemy1/body", SPEED, "2");
    assert_value("object:guard/body", SPEED, "2");
    call_command("undo", NULL);
    assert_value("object:enemy1/body", SPEED, "5");
    assert_value("object:enemy3/body", SPEED, "6");

    // An override that is undone or discarded no longer hides the prefab's value.
    set_key("object:enemy2/body", SPEED, "7");
    call_command("undo", NULL);
    set_key("object:guard/body", SPEED, "7");
    call_formatted("discard", "{'only': [{'target': 'object:guard/body'}]}");
    assert_value("object:guard/body", SPEED, "6");
    set_key(BODY, SPEED, "8");
    assert_value("object:enemy2/body", SPEED, "8");
    assert_value("object:guard/body", SPEED, "8");

    // A mass is pending as a density.
    const ph_value *mass = get_key(BODY, "body.mass");
    set_key("object:enemy1/body", "body.mass", "9");
    set_key(BODY, "body.mass", "5");
    call_formatted("discard", "{'only': [{'target': '" BODY "', 'key': 'body.density'}]}");
    REQUIRE(ph_value_equal(get_key("object:enemy1/body", "body.mass"), mass));
    REQUIRE(ph_value_equal(get_key("object:enemy2/body", "body.mass"), mass));

    set_key("object:enemy3/body", SPEED, "9");
    set_key("object:enemy3/body", "at", "[30, 0, 0]");
    call_command("keep", NULL);
    call_command("save", NULL);
    assert_string_equal(read_file_text("enemy.prefab.toml"), ENEMY_PREFAB(9));
    assert_string_equal(read_file_text("cave.scene.toml"), CAVE(1));
    assert_int_equal(get_status()->pending, 1);
}

static void check_restored_instances_follow_the_prefab(void) {
    start_in_cave();
    press_action("spawn");
    call_formatted("delete", "{'targets': ['object:enemy1', 'object:guard']}");
    call_command("undo", NULL);
    set_key(BODY, SPEED, "6");
    assert_value("object:enemy1/body", SPEED, "6");
    assert_value("object:guard/body", SPEED, "6");
    set_key("object:enemy1/body", SPEED, "7");
    set_key("object:guard/body", SPEED, "8");
    keep_and_save();
    assert_string_equal(read_file_text("enemy.prefab.toml"), ENEMY_PREFAB(7));
    assert_contains(read_file_text("cave.scene.toml"), SPEED "\" = 8");
}

static void check_level_edits_are_kept(void) {
    start_in_cave();
    set_key("object:rock", "at", "[0, 3, 0]");
    set_key("material:stone", "roughness", "0.25");
    press_action("title");
    set_key("camera", "fov", "50");
    press_action("cave");
    assert_value("object:rock", "at", "[0, 3, 0]");
    REQUIRE(ph_workbench_is_pending(workbench, "object:rock", "at"));
    REQUIRE(!ph_workbench_is_pending(workbench, "camera", "fov"));

    // The rows survive a killed editor, and so does the unsaved text after Keep.
    reopen_after_kill();
    assert_int_equal(get_status()->pending, 3);
    call_command("keep", NULL);
    call_command("undo", NULL);
    REQUIRE(!get_status()->unsaved);
    call_command("redo", NULL);
    reopen_after_kill();
    keep_and_save();
    assert_string_equal(read_file_text("cave.scene.toml"), CAVE(3));
    assert_string_equal(read_file_text("parts/common.scene.toml"), COMMON(0.25));
    assert_string_equal(read_file_text("main.scene.toml"), "[camera]\nfov = 50\n");

    // The next play has what was kept and not saved.
    start_paused_play();
    press_action("cave");
    set_key("object:rock", "at", "[0, 5, 0]");
    call_command("keep", NULL);
    call_command("stop", NULL);
    start_paused_play();
    press_action("cave");
    assert_value("object:rock", "at", "[0, 5, 0]");
}

static void check_structure_in_a_level(void) {
    start_in_cave();
    call_formatted("rename", "{'target': 'object:rock', 'name': 'boulder'}");
    call_formatted("delete", "{'targets': ['object:door']}");
    call_formatted("create", "{'name': 'chest', 'value': {'parent': 'boulder'}}");
    press_action("cave");
    REQUIRE(can_get_target("object:chest") && !can_get_target("object:door"));
    set_key("object:boulder", "at", "[0, 3, 0]");
    keep_and_save();
    set_key("object:chest", "hidden", "true");
    keep_and_save();
    const char *text = read_file_text("cave.scene.toml");
    assert_contains(text, "name = \"boulder\"\nmesh = 'box'\nat = [0, 3, 0]");
    assert_contains(text, "hidden = true");
    REQUIRE(!strstr(text, "door") && !strstr(text, "rock"));
    assert_string_equal(read_file_text("main.scene.toml"), "[camera]\nfov = 40\n");
}

static void check_commands_reach_a_level_that_is_not_running(void) {
    start_in_cave();
    set_key("object:rock", "at", "[0, 3, 0]");
    call_formatted("delete", "{'targets': ['object:door']}");
    press_action("title");
    call_command("undo", NULL);
    press_action("cave");
    REQUIRE(can_get_target("object:door"));
    call_command("redo", NULL);
    press_action("title");
    call_command("discard", NULL);
    press_action("cave");
    assert_value("object:rock", "at", "[0, 1, 0]");
    REQUIRE(can_get_target("object:door"));
    call_command("undo", NULL);
    assert_value("object:rock", "at", "[0, 3, 0]");
    REQUIRE(!can_get_target("object:door"));

    set_key(BODY, SPEED, "6");
    call_command("stop", NULL);
    start_paused_play();
    assert_int_equal(ph_workbench_count_unapplied(workbench), 3);
    call_command("apply_pending", NULL);
    press_action("cave");
    assert_value("object:rock", "at", "[0, 3, 0]");
    assert_value("object:guard/body", SPEED, "6");
    REQUIRE(!can_get_target("object:door"));
    assert_int_equal(count_log_lines("can't be"), 0);
}

static void change_on_disk_and_apply(const char *file, const char *text) {
    test_write(file, text);
    WAIT_UNTIL(get_status()->queued > 0);
    call_command("apply", NULL);
}

static void check_files_are_applied(void) {
    start_in_cave();
    press_action("spawn");
    set_key("object:guard/body", SPEED, "5");
    change_on_disk_and_apply("enemy.prefab.toml", ENEMY_PREFAB(6));
    change_on_disk_and_apply("parts/common.scene.toml", COMMON(0.75));
    press_action("spawn");
    assert_value("object:enemy1/body", SPEED, "6");
    assert_value("object:enemy2/body", SPEED, "6");
    assert_value("object:guard/body", SPEED, "5");
    assert_int_equal(count_log_lines("waits for Stop"), 0);

    // The undo of an earlier edit leaves what was applied.
    call_command("undo", NULL);
    press_action("title");
    change_on_disk_and_apply("cave.scene.toml", CAVE(4));
    press_action("cave");
    assert_value("object:rock", "at", "[0, 4, 0]");
    assert_value("material:stone", "roughness", "0.75");
    assert_value("object:guard/body", SPEED, "6");

    change_on_disk_and_apply("enemy.prefab.toml", ENEMY_PREFAB(6) "id = 'torso'\n");
    assert_int_equal(count_log_lines(BODY " id waits for Stop"), 1);
}

// The cases share one build of the game.
TEST(prefabs_and_levels_are_edited_during_play) {
    write_box_project(
        "#include <playhead/playhead.h>\n#include <stdio.h>\n"
        "PH_STRUCT(enemy, PH_FIELD(float, speed));\n"
        "PH_STRUCT(state, PH_FIELD(int, spawned));\n"
        "static void tick(ph_world *w) {\n"
        "    if (ph_input(w, \"cave\").pressed) ph_level_change(w, \"cave.scene.toml\");\n"
        "    if (ph_input(w, \"title\").pressed) ph_level_change(w, \"main.scene.toml\");\n"
        "    if (!ph_input(w, \"spawn\").pressed) return;\n"
        "    char name[32];\n"
        "    snprintf(name, sizeof name, \"enemy%d\", ++PH_STATE(w, state)->spawned);\n"
        "    ph_spawn(w, &(ph_spawn_desc){.name = name, .prefab = \"enemy.prefab.toml\"});\n"
        "}\n"
        "PH_GAME(.state = &ph_type_state, .tick = tick, .components = {{&ph_type_enemy}},\n"
        "        .actions = {{\"cave\"}, {\"title\"}, {\"spawn\"}});\n");
    check_spawned_instance_edits();
    check_restored_instances_follow_the_prefab();
    check_level_edits_are_kept();
    check_structure_in_a_level();
    check_commands_reach_a_level_that_is_not_running();
    check_files_are_applied();
}

TEST(a_prefab_target_edits_the_prefab_file_while_editing) {
    test_write("enemy.prefab.toml", BOX("body", "body = {friction = 0.5}"));
    test_write("squad.prefab.toml", ENEMY("chief"));
    open_test_level(ENEMY("guard") "[[object]]\nname = 'team'\nprefab = 'squad.prefab.toml'\n");
    set_key(BODY, "body.friction", "0.25");
    set_key("object:squad.prefab.toml:chief/body", "hidden", "true");
    assert_value("object:guard/body", "body.friction", "0.25");
    assert_value("object:guard/body", "hidden", "false");
    assert_value("object:team/chief/body", "hidden", "true");
    expect_error(PH_CONFLICT, "rename", "{'target': '" BODY "', 'name': 'torso'}");
    expect_error(PH_UNKNOWN_NAME, "set",
                 "{'target': 'object:enemy.prefab.toml:tail', 'key': 'hidden', 'value': true}");
    call_command("save", NULL);
    assert_string_equal(read_file_text("enemy.prefab.toml"),
                        BOX("body", "body = {friction = 0.25}"));
    assert_contains(read_file_text("squad.prefab.toml"), "\"body.hidden\" = true");
}

TEST(an_invalid_edit_of_a_prefab_that_no_scene_places_is_rejected) {
    test_write("enemy.prefab.toml", BOX("body", "body = {}"));
    open_test_level("");
    expect_error(PH_OUT_OF_RANGE, "set",
                 "{'target': '" BODY "', 'key': 'body.friction', 'value': -1}");
    REQUIRE(!get_status()->unsaved);
}
