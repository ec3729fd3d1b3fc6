// Live edits of the members of prefab instances give the world that Keep and Discard reproduce.
#include "base/value_literals.h"
#include "editing/editing_fixture.h"

#define HUT(name, more) "[[object]]\nname = '" name "'\nprefab = 'hut.prefab.toml'\n" more "\n"

// "hut" has no overrides, "barn" has some, and "shed" is created during play.
static void start_play(void) {
    test_write("hut.prefab.toml", BOX("door", "body = { kind = 'fixed', friction = 0.75 }")
                                      BOX("knob", "id = 'handle'\nparent = 'door'"));
    open_test_level(HUT("hut", "")
                        HUT("barn", "set = { 'knob.mesh' = 'sphere', 'door.body.friction' = "
                                    "0.25 }") "[[tiles]]\nname = 'map'\npalette = { '#' = "
                                              "'hut.prefab.toml' }\nrows = ['#']\n");
    call_formatted("play", "{'paused': true}");
    call_formatted("create", "{'name': 'shed', 'value': {'prefab': 'hut.prefab.toml'}}");
}

static const char *const knobs[] = {"object:hut/knob", "object:barn/knob", "object:shed/knob",
                                    "object:map[0,0]/knob"};

static void assert_prefab_values(void) {
    for (size_t i = 0; i < PH_COUNT(knobs); i++) assert_value(knobs[i], "mesh", "'box'");
    assert_value("object:barn/door", "body.friction", "0.75");
}

TEST(null_gives_a_member_its_prefab_value_during_play_and_after_keep) {
    start_play();
    for (size_t i = 0; i < PH_COUNT(knobs); i++) set_key(knobs[i], "mesh", "null");
    set_key("object:barn/door", "body", "null");
    assert_prefab_values();
    call_command("undo", NULL);
    assert_value("object:barn/door", "body.friction", "0.25");
    call_command("redo", NULL);
    call_command("restart", NULL);
    call_command("apply_pending", NULL);
    assert_prefab_values();
    call_command("keep", NULL);
    call_command("restart", NULL);
    assert_int_equal(get_status()->pending, 0);
    assert_prefab_values();
}

TEST(the_name_id_and_parent_of_a_member_are_rejected_during_play) {
    static const char *const edits[] = {"'name', 'value': 'bell'", "'id', 'value': null",
                                        "'parent', 'value': null", "'parent', 'value': 'hut'"};
    start_play();
    for (size_t i = 0; i < PH_COUNT(knobs); i++) {
        for (size_t k = 0; k < PH_COUNT(edits); k++) {
            expect_error(
                PH_CONFLICT, "set",
                ph_arena_format(test_arena(), "{'target': '%s', 'key': %s}", knobs[i], edits[k]));
        }
    }
    expect_error(PH_CONFLICT, "rename", "{'target': 'object:shed/knob', 'name': 'bell'}");
    expect_error(PH_CONFLICT, "reparent", "{'targets': ['object:hut/knob']}");
    expect_error(PH_CONFLICT, "edit",
                 "{'edits': [{'target': 'object:a', 'key': '', 'value': {'prefab': "
                 "'hut.prefab.toml'}}, {'target': 'object:a', 'key': 'name', 'value': 'b'},"
                 " {'target': 'object:b/knob', 'key': 'name', 'value': 'bell'}]}");
    assert_int_equal(get_status()->pending, 1);

    // A plain object is no member, even if its name starts with that of an instance.
    call_formatted("create", "{'name': 'hut/sign', 'value': {'parent': 'hut'}}");
    call_formatted("rename", "{'target': 'object:hut/sign', 'name': 'sign'}");
}

TEST(discard_restores_the_member_ids_of_an_instance_whose_name_was_reused) {
    start_play();
    call_formatted("rename", "{'target': 'object:hut', 'name': 'cabin'}");
    call_formatted("delete", "{'targets': ['object:cabin']}");
    call_formatted("create", "{'name': 'cabin', 'value': {'prefab': 'hut.prefab.toml'}}");
    call_command("discard", NULL);
    assert_value("object:hut/knob", "id", "'hut/handle'");
}

TEST(discard_restores_a_deleted_member_whose_name_another_object_took) {
    start_play();
    call_formatted("delete", "{'targets': ['object:hut/knob', 'object:barn/knob']}");
    call_formatted("create", "{'name': 'hut/knob', 'value': {'parent': 'hut'}}");
    call_formatted("rename", "{'target': 'object:hut', 'name': 'cabin'}");
    call_formatted("rename", "{'target': 'object:shed', 'name': 'barn/knob'}");
    call_command("discard", NULL);
    assert_value("object:hut/knob", "parent", "'hut/door'");
    assert_value("object:barn/knob", "mesh", "'sphere'");
}

TEST(null_on_a_table_removes_the_overrides_of_a_pending_creation) {
    start_play();
    call_formatted("create", "{'name': 'inn', 'value': {'prefab': 'hut.prefab.toml',"
                             " 'set': {'door.body.friction': 0.25}}}");
    set_key("object:inn/door", "body", "null");
    assert_value("object:inn/door", "body.friction", "0.75");
    call_command("keep", NULL);
    call_command("restart", NULL);
    assert_value("object:inn/door", "body.friction", "0.75");
}

TEST(null_is_rejected_for_a_running_object_that_moved_into_a_prefab) {
    open_test_level(BOX("crate", ""));
    call_formatted("play", "{'paused': true}");
    call_formatted("create_prefab", "{'targets': ['object:crate'], 'path': 'cargo.prefab.toml'}");
    expect_error(PH_CONFLICT, "set", "{'target': 'object:crate', 'key': 'mesh', 'value': null}");
    set_key("object:crate", "mesh", "'sphere'");
}

TEST(an_object_outside_an_instance_keeps_its_name_when_the_instance_is_renamed) {
    start_play();
    call_formatted("create", "{'name': 'hut/sign', 'value': {}}");
    call_formatted("rename", "{'target': 'object:hut', 'name': 'cabin'}");
    assert_string_equal(get_text(call_command("pending", NULL), "1.target"), "object:hut/sign");
    call_command("discard", NULL);
    REQUIRE(!can_get_target("object:hut/sign") && can_get_target("object:hut/door"));
}

TEST(an_edit_of_an_id_supersedes_that_of_the_creation_beside_a_deletion) {
    start_play();
    call_formatted("create", "{'name': 'sign', 'value': {'id': 'first'}}");
    set_key("object:sign", "id", "'second'");
    call_formatted("delete", "{'targets': ['object:hut']}");
    call_command("restart", NULL);
    call_command("apply_pending", NULL);
    assert_value("object:sign", "id", "'second'");
}
