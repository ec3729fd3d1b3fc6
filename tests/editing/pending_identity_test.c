// Pending edits keep their targets and references when names change outside the open scene, or
// within one batch.
#include "editing/editing_fixture.h"

#include <playhead/editing.h>

static void play_paused(void) { call_formatted("play", "{'paused': true}"); }

static void rename_object(const char *name, const char *new_name) {
    call_formatted("rename", "{'target': 'object:%s', 'name': '%s'}", name, new_name);
}

static void open_file(const char *file) {
    call_formatted("open", "{'path': '%s', 'discard': true}", test_path(file));
}

#define INSTANCE(name, prefab) "[[object]]\nname = '" name "'\nprefab = '" prefab ".prefab.toml'\n"

static void play_prefab_project(void) {
    test_write_bytes("health.so", test_read(BINARY_DIR "/tests/health.so"));
    test_write("project.toml", "[game]\nplugins = ['health.so']");
    test_write("hut.prefab.toml", BOX("door", "") BOX("knob", "components.health = {}"));
    test_write("farm.prefab.toml", INSTANCE("barn", "hut"));
    test_write("main.scene.toml",
               BOX("gate", "components.health = {}") INSTANCE("a", "hut") INSTANCE("b", "farm"));
    workbench_fixture_open((ph_workbench_desc){0});
    play_paused();
}

TEST(edits_follow_a_rename_in_the_file_of_a_prefab) {
    play_prefab_project();
    set_key("object:a/door", "at", "[1, 2, 3]");
    set_key("object:b/barn/door", "at", "[4, 5, 6]");
    set_key("object:gate", "components.health.healer", "'a/door'");
    call_command("stop", NULL);
    open_file("hut.prefab.toml");
    rename_object("door", "hatch");
    rename_object("knob", "door");
    call_command("save", NULL);
    open_file("farm.prefab.toml");
    rename_object("barn", "shed");
    call_command("save", NULL);
    rename_object("shed", "unsaved");
    open_file("main.scene.toml");
    reopen_after_kill();
    call_command("keep", NULL);
    assert_int_equal(get_status()->pending, 0);
    assert_value("object:a/hatch", "at", "[1, 2, 3]");
    assert_value("object:b/shed/hatch", "at", "[4, 5, 6]");
    assert_value("object:gate", "components.health.healer", "'a/hatch'");
}

TEST(an_object_that_replaces_a_deleted_one_in_a_prefab_gets_none_of_its_edits) {
    play_prefab_project();
    set_key("object:a/door", "hidden", "true");
    call_command("stop", NULL);
    open_file("hut.prefab.toml");
    call_formatted("delete", "{'targets': ['object:door']}");
    rename_object("knob", "door");
    call_command("save", NULL);
    open_file("main.scene.toml");
    call_command("keep", NULL);
    REQUIRE(get_status()->pending == 1 && count_log_lines("that is deleted") == 1);
    assert_value("object:a/door", "hidden", "false");
}

TEST(a_batch_that_reparents_and_then_deletes_is_undone) {
    open_test_level(BOX("door", "") BOX("knob", "parent = 'door'") BOX("key", "parent = 'knob'")
                        BOX("gate", "") BOX("bolt", "parent = 'gate'"));
    play_paused();
    call_formatted("edit", "{'edits': [{'target': 'object:knob', 'key': 'parent', 'value': null},"
                           " {'target': 'object:gate', 'key': 'parent', 'value': 'door'},"
                           " {'target': 'object:door', 'key': '', 'value': null}]}");
    REQUIRE(can_get_target("object:key") && !can_get_target("object:bolt"));
    call_command("undo", NULL);
    assert_value("object:knob", "parent", "'door'");
    assert_value("object:key", "parent", "'knob'");
    assert_value("object:bolt", "parent", "'gate'");
    REQUIRE(ph_value_equal(get_key("object:gate", "parent"), get_key("object:door", "parent")));
    assert_int_equal(count_log_lines("object:"), 0);
    call_command("redo", NULL);
    call_command("stop", NULL);
    call_command("keep", NULL);
    assert_int_equal(get_status()->pending, 0);
    REQUIRE(can_get_target("object:key") && !can_get_target("object:bolt"));
}

TEST(a_reference_to_a_spawned_object_is_not_kept_as_one_to_the_authored_object_of_its_name) {
    workbench_fixture_play(
        GAME(.tick = "if (++s->count == 1) ph_destroy(world, ph_object_find(world, \"box\"));\n"
                     "if (s->count == 2) ph_spawn(world, &(ph_spawn_desc){.name = \"box\"});"));
    step_ticks(3);
    call_formatted("create", "{'name': 'lid', 'value': {'parent': 'box'}}");
    call_command("stop", NULL);
    call_command("keep", NULL);
    REQUIRE(get_status()->pending == 1 && !can_get_target("object:lid"));
}

TEST(a_name_in_a_prefab_does_not_capture_an_override_of_a_created_instance) {
    play_prefab_project();
    call_formatted("create", "{'name': 'shed', 'value': {'prefab': 'hut.prefab.toml',"
                             " 'set': {'knob.components.health.healer': 'gate'}}}");
    call_command("stop", NULL);
    rename_object("gate", "door");
    call_command("keep", NULL);
    REQUIRE(get_status()->pending == 1 && count_log_lines("the prefab has an object") == 1);
    rename_object("door", "portal");
    call_command("keep", NULL);
    play_paused();
    assert_value("object:shed/knob", "components.health.healer", "'portal'");
}

TEST(a_batch_that_reparents_to_a_created_object_and_deletes_it_is_kept) {
    open_test_level(BOX("door", "") BOX("gate", ""));
    play_paused();
    call_formatted("create", "{'name': 'bin'}");
    call_formatted("edit", "{'edits': [{'target': 'object:gate', 'key': 'parent', 'value': 'bin'},"
                           " {'target': 'object:bin', 'key': '', 'value': null}]}");
    call_command("stop", NULL);
    call_command("keep", NULL);
    REQUIRE(get_status()->pending == 0 && !can_get_target("object:gate"));
}

TEST(a_member_is_not_confused_with_a_plain_object_that_had_its_name) {
    play_prefab_project();
    call_formatted("duplicate", "{'targets': ['object:a']}");
    call_command("stop", NULL);
    call_command("keep", NULL);
    play_paused();
    rename_object("a-2", "copy");
    rename_object("a", "a-2");
    set_key("object:a-2/door", "hidden", "true");
    call_command("stop", NULL);
    call_command("keep", NULL);
    assert_value("object:a-2/door", "hidden", "true");
    assert_value("object:copy/door", "hidden", "false");
}

TEST(a_reference_to_a_member_is_kept_after_a_plain_object_has_taken_its_former_name) {
    play_prefab_project();
    call_formatted("duplicate", "{'targets': ['object:a']}");
    call_command("stop", NULL);
    call_command("keep", NULL);
    play_paused();
    rename_object("a", "c");
    rename_object("a-2", "a");
    call_command("keep", NULL);
    set_key("object:gate", "components.health.healer", "'c/door'");
    call_command("stop", NULL);
    call_command("keep", NULL);
    assert_value("object:gate", "components.health.healer", "'c/door'");
}

TEST(edits_in_a_created_instance_follow_a_rename_in_the_file_of_its_prefab) {
    play_prefab_project();
    call_formatted("create",
                   "{'name': 'c', 'value': {'prefab': 'hut.prefab.toml', 'set':"
                   " {'door': {'hidden': true}, 'knob.components.health.healer': 'door'}}}");
    call_formatted("create", "{'name': 'd', 'value': {'prefab': 'farm.prefab.toml', 'set':"
                             " {'barn/knob.components.health.healer': 'c/knob'}}}");
    set_key("object:c/door", "at", "[1, 2, 3]");
    set_key("object:d/barn/door", "at", "[4, 5, 6]");
    set_key("object:gate", "components.health.healer", "'d/barn/door'");
    call_command("stop", NULL);
    reopen_after_kill();
    play_paused();
    call_command("apply_pending", NULL);
    set_key("object:c/door", "at", "[7, 8, 9]");
    assert_int_equal(get_status()->pending, 5);
    call_command("stop", NULL);
    open_file("hut.prefab.toml");
    rename_object("door", "hatch");
    rename_object("knob", "door");
    call_command("save", NULL);
    open_file("farm.prefab.toml");
    rename_object("barn", "shed");
    call_command("save", NULL);
    open_file("main.scene.toml");
    call_command("keep", NULL);
    assert_int_equal(get_status()->pending, 0);
    play_paused();
    assert_value("object:c/hatch", "at", "[7, 8, 9]");
    assert_value("object:c/hatch", "hidden", "true");
    assert_value("object:c/door", "components.health.healer", "'c/hatch'");
    assert_value("object:d/shed/hatch", "at", "[4, 5, 6]");
    assert_value("object:d/shed/door", "components.health.healer", "'c/door'");
    assert_value("object:gate", "components.health.healer", "'d/shed/hatch'");
}
