// Undo during play restores exactly what a batch removed.
#include "editing/editing_fixture.h"

static const char *format_objects(void) {
    return format_json(*ph_value_member(call_command("dump", NULL), "objects"));
}

TEST(a_batch_that_creates_reparents_and_deletes_is_undone) {
    open_test_level(BOX("gate", "at = [1, 2, 3]") BOX("bolt", "parent = 'gate'"));
    call_formatted("play", "{'paused': true}");
    const char *gate = format_json(*get_key("object:gate", ""));
    call_formatted("edit", "{'edits': [{'target': 'object:bin', 'key': '', 'value': {}},"
                           " {'target': 'object:gate', 'key': 'parent', 'value': 'bin'},"
                           " {'target': 'object:gate', 'key': 'name', 'value': 'old'},"
                           " {'target': 'object:bin', 'key': '', 'value': null}]}");
    call_command("undo", NULL);
    assert_string_equal(format_json(*get_key("object:gate", "")), gate);
    assert_value("object:bolt", "parent", "'gate'");
    assert_int_equal(count_log_lines("undone"), 0);
    REQUIRE(get_status()->pending == 0 && !get_status()->can_undo && !can_get_target("object:bin"));
    call_command("redo", NULL);
    call_command("stop", NULL);
    call_command("keep", NULL);
    assert_int_equal(get_status()->pending, 0);
    assert_string_equal(format_objects(), "[]");
}

static const char *format_pending(void) { return format_json(*call_command("pending", NULL)); }

TEST(undoing_deletions_and_drags_restores_each_earlier_list_of_pending_edits) {
    static const char *const steps[][2] = {
        {"set", "{'target': 'object:gate', 'key': 'hidden', 'value': true}"},
        {"create", "{'name': 'bin', 'value': {'parent': 'key'}}"},
        {"set", "{'target': 'object:key', 'key': 'at', 'value': [0, 1, 0]}"},
        {"reparent", "{'targets': ['object:bolt'], 'parent': 'bin'}"},
        {"transform", "{'move': [1, 0, 0]}"},
        {"delete", "{'targets': ['object:gate']}"},
        {"transform", "{'move': [0, 2, 0]}"},
        {"delete", "{'targets': ['object:key']}"},
    };
    open_test_level(BOX("gate", "") BOX("bolt", "parent = 'gate'") BOX("key", ""));
    call_formatted("play", "{'paused': true}");
    call_formatted("select", "{'targets': ['object:key']}");
    const char *expected[PH_COUNT(steps)];
    for (size_t i = 0; i < PH_COUNT(steps); i++) {
        expected[i] = format_pending();
        call_formatted(steps[i][0], "%s", steps[i][1]);
        for (int k = 2; strcmp(steps[i][0], "transform") == 0 && k < 4; k++)
            call_formatted("transform", "{'move': [0, 0, %d], 'continues': true}", k);
    }
    for (size_t i = PH_COUNT(steps); i-- > 0;) {
        call_command("undo", NULL);
        assert_string_equal(format_pending(), expected[i]);
    }
}

TEST(a_batch_whose_last_edit_is_invalid_deletes_nothing) {
    open_test_level(BOX("gate", ""));
    call_formatted("play", "{'paused': true}");
    const char *objects = format_objects();
    expect_error(PH_UNKNOWN_NAME, "edit",
                 "{'edits': [{'target': 'object:gate', 'key': '', 'value': null},"
                 " {'target': 'object:gate', 'key': 'hidden', 'value': true}]}");
    assert_string_equal(format_objects(), objects);
}

TEST(discard_restores_a_reference_to_a_plain_object_that_was_renamed_with_its_placement) {
    open_test_level("[[object]]\nname = 'hut'\nplacement = true\n" BOX("hut/door", "parent = 'hut'")
                        BOX("key", "parent = 'hut/door'"));
    call_formatted("play", "{'paused': true}");
    call_formatted("rename", "{'target': 'object:hut', 'name': 'shed'}");
    set_key("object:key", "parent", "null");
    call_command("discard", NULL);
    assert_value("object:key", "parent", "'hut/door'");
}

// "box" hangs from a hinge, and "weight" from "box". `count` is the number of joints that exist.
static const char joint_tick[] =
    "if (ph_world_tick(world) == 1) {\n"
    "    const ph_object box = ph_object_find(world, \"box\");\n"
    "    const ph_vec3 at = ph_object_position(world, box);\n"
    "    s->hinge = ph_joint_create(world, &(ph_joint_desc){PH_JOINT_HINGE, box,\n"
    "        .anchor = {at.x, at.y + 1, at.z}, .axis = {1, 0, 2}});\n"
    "    s->weld = ph_joint_create(world, &(ph_joint_desc){PH_JOINT_FIXED,\n"
    "        ph_object_find(world, \"weight\"), box});\n"
    "}\n"
    "s->count = ph_joint_exists(world, s->hinge) + ph_joint_exists(world, s->weld);";

static void expect_joint_count(const char *count) {
    step_ticks(1);
    assert_value("state", "count", count);
}

static void expect_hanging_bodies(void) {
    step_ticks(30);
    assert_value("state", "count", "2");
    assert_near(get_vector("object:box", "at").y, 9, 0.05);
    assert_near(get_vector("object:weight", "at").y, 7, 0.05);
}

TEST(undo_and_discard_restore_joints_with_their_handles) {
    write_box_project(GAME(.fields = "PH_FIELD(int, count), PH_FIELD(ph_joint, hinge),"
                                     " PH_FIELD(ph_joint, weld)",
                           .tick = joint_tick));
    test_write("main.scene.toml",
               BOX("box", "at = [0, 9, 0]\nbody = {}") BOX("weight", "at = [0, 7, 0]\nbody = {}"));
    workbench_fixture_open((ph_workbench_desc){0});
    call_formatted("play", "{'paused': true}");
    expect_hanging_bodies();

    call_formatted("delete", "{'targets': ['object:box', 'object:weight']}");
    expect_joint_count("0");
    call_command("undo", NULL);
    expect_hanging_bodies();

    set_key("object:weight", "body", "null");
    expect_joint_count("1");
    call_command("undo", NULL);
    expect_hanging_bodies();

    call_formatted("destroy", "{'name': 'weight'}");
    step_ticks(1);
    expect_joint_count("1");
    call_command("undo", NULL);
    expect_hanging_bodies();

    const char *const reversals[] = {"undo", "discard"};
    for (size_t i = 0; i < PH_COUNT(reversals); i++) {
        call_formatted("destroy", "{'name': 'weight'}");
        call_command(reversals[i], NULL);
        expect_hanging_bodies();
    }

    // A queued destroy, before and after an immediate deletion of the other body.
    call_formatted("destroy", "{'name': 'box'}");
    call_formatted("delete", "{'targets': ['object:weight']}");
    call_command("discard", NULL);
    expect_hanging_bodies();
    call_formatted("delete", "{'targets': ['object:box']}");
    call_formatted("destroy", "{'name': 'weight'}");
    call_command("undo", NULL);
    call_command("undo", NULL);
    expect_hanging_bodies();

    call_formatted("destroy", "{'name': 'weight'}");
    call_command("undo", NULL);
    set_key("object:weight", "fade", "0.5");
    expect_hanging_bodies();
    assert_value("object:weight", "fade", "0.5");
    call_command("undo", NULL);

    set_key("object:weight", "body", "null");
    expect_joint_count("1");
    call_command("discard", NULL);
    expect_hanging_bodies();

    call_formatted("delete", "{'targets': ['object:box']}");
    call_formatted("rename", "{'target': 'object:weight', 'name': 'box'}");
    call_command("discard", NULL);
    expect_hanging_bodies();

    const ph_value *last = call_command("dump", NULL);
    const char *expected = format_json(*last);
    const unsigned tick = (unsigned)get_status()->tick;
    call_formatted("seek", "{'tick': 10}");
    call_formatted("seek", "{'tick': %u}", tick);
    assert_string_equal(format_json(*call_command("dump", NULL)), expected);
    assert_int_equal(count_log_lines("joint"), 0);
}

TEST(undoing_the_discard_of_a_queued_spawn_creates_the_object) {
    open_test_level(BOX("gate", ""));
    call_formatted("play", "{'paused': true}");
    call_formatted("spawn", "{'object': {'name': 'crate', 'mesh': 'box', 'fade': 0.5}}");
    call_command("discard", NULL);
    call_command("undo", NULL);
    step_ticks(1);
    assert_value("object:crate", "fade", "0.5");
    assert_int_equal(get_status()->pending, 1);
}
