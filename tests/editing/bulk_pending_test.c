// Commands on many pending rows, which find the rows of each target through an index.
#include "editing/editing_fixture.h"

enum { HUT_COUNT = 40 };

static void open_huts(void) {
    test_write(
        "hut.prefab.toml",
        BOX("door", "")
            BOX("knob", "parent = 'door'") "[[light]]\n"
                                           "name = 'lamp'\nposition = [0, 1, 0]\nintensity = 1\n");
    const char *text = "";
    for (int i = 0; i < HUT_COUNT; i++) {
        text = ph_arena_format(test_arena(),
                               "%s[[object]]\nname = 'h%d'\nprefab = 'hut.prefab.toml'\n"
                               "set.door.at = [%d, 1, 0]\n" BOX("sign%d", "parent = 'h%d'"),
                               text, i, i, i, i);
    }
    open_test_level(text);
    call_formatted("play", "{'paused': true}");
}

// Joins `prefix`, an index and `suffix` for every `step`th hut, in no particular order.
static const char *format_items(const char *prefix, const char *suffix, int step) {
    const char *text = "";
    for (int i = 0; i < HUT_COUNT; i++) {
        const int index = i * 7 % HUT_COUNT;
        if (index % step != 0) continue;
        text = ph_arena_format(test_arena(), "%s%s%s%d%s", text, text[0] ? ", " : "", prefix, index,
                               suffix);
    }
    return text;
}

static void hide_knobs(void) {
    call_formatted(
        "edit", "{'edits': [%s]}",
        format_items("{'key': 'hidden', 'value': true, 'target': 'object:h", "/knob'}", 1));
}

static const char *format_member(int index, const char *member) {
    return ph_arena_format(test_arena(), "object:h%d/%s", index, member);
}

static void assert_door_position(int index, int x, int y) {
    assert_value(format_member(index, "door"), "at",
                 ph_arena_format(test_arena(), "[%d, %d, 0]", x, y));
}

TEST(pending_returns_a_range_of_rows_and_only_selects_rows_by_target) {
    open_huts();
    hide_knobs();
    const ph_value *rows = call_formatted("pending", "{'first': 38, 'count': 5, 'details': true}");
    assert_int_equal(rows->count, 2);
    assert_json(ph_value_at(rows, "1.index"), "39");
    assert_json(ph_value_at(rows, "1.target"), "'object:h33/knob'");
    assert_json(call_formatted("pending", "{'first': 41}"), "[]");

    call_formatted("keep", "{'only': [%s]}", format_items("{'target': 'object:h", "/knob'}", 4));
    expect_error(PH_UNKNOWN_NAME, "discard", "{'only': [{'target': 'object:h4/knob'}]}");
    expect_error(PH_UNKNOWN_NAME, "discard",
                 "{'only': [{'target': 'object:h1/knob', 'key': 'at'}]}");
    call_command("discard", NULL);
    for (int i = 0; i < HUT_COUNT; i++)
        assert_value(format_member(i, "knob"), "hidden", i % 4 == 0 ? "true" : "false");
}

TEST(discard_recreates_the_subtrees_that_several_batches_deleted) {
    open_huts();
    hide_knobs();
    call_formatted("delete", "{'targets': [%s]}", format_items("'object:sign", "'", 3));
    call_formatted("delete", "{'targets': [%s]}", format_items("'object:h", "'", 2));
    call_formatted("delete", "{'targets': ['object:h1', 'object:h5']}");
    call_formatted("discard", "{'only': [{'target': 'object:h5', 'key': ''}]}");
    REQUIRE(can_get_target("object:sign5") && !can_get_target("object:h1"));
    call_command("discard", NULL);
    assert_int_equal(get_status()->pending, 0);
    for (int i = 0; i < HUT_COUNT; i++) {
        assert_door_position(i, i, 1);
        assert_value(ph_arena_format(test_arena(), "object:sign%d", i), "parent",
                     ph_arena_format(test_arena(), "'h%d'", i));
        REQUIRE(can_get_target(ph_arena_format(test_arena(), "light:h%d/lamp", i)));
    }
}

TEST(a_revert_of_many_instances_follows_the_edited_prefab_and_is_discarded) {
    open_huts();
    set_key("object:hut.prefab.toml:door", "at", "[0, 9, 0]");
    hide_knobs();
    call_formatted("revert_prefab", "{'targets': [%s]}", format_items("'object:h", "'", 2));
    for (int i = 0; i < HUT_COUNT; i++) {
        assert_door_position(i, i % 2 ? i : 0, i % 2 ? 1 : 9);
        assert_value(format_member(i, "knob"), "hidden", i % 2 ? "true" : "false");
    }
    call_command("discard", NULL);
    for (int i = 0; i < HUT_COUNT; i++) {
        assert_door_position(i, i, 1);
        assert_value(format_member(i, "knob"), "hidden", "false");
    }
}

TEST(one_revert_gives_each_instance_the_value_of_its_own_prefab) {
    test_write("hut.prefab.toml", BOX("door", "at = [1, 0, 0]"));
    test_write("barn.prefab.toml", BOX("door", "at = [2, 0, 0]"));
    const char *text = "";
    for (int i = 0; i < HUT_COUNT; i++) {
        text = ph_arena_format(test_arena(),
                               "%s[[object]]\nname = 'h%d'\nprefab = '%s.prefab.toml'\n"
                               "set.door.at = [0, 5, 0]\n",
                               text, i, i % 3 ? "hut" : "barn");
    }
    open_test_level(text);
    call_formatted("play", "{'paused': true}");
    call_formatted("revert_prefab", "{'targets': [%s]}", format_items("'object:h", "'", 1));
    for (int i = 0; i < HUT_COUNT; i++) assert_door_position(i, i % 3 ? 1 : 2, 0);
}

TEST(an_authored_value_is_pending_if_it_overrides_a_pending_edit_of_the_prefab) {
    open_huts();
    set_key("object:hut.prefab.toml:knob", "hidden", "true");
    set_key("object:h1/knob", "hidden", "false");
    set_key("object:h1/door", "hidden", "false");
    assert_int_equal(get_status()->pending, 2);
    call_command("stop", NULL);
    call_command("keep", NULL);
    assert_value("object:h0/knob", "hidden", "true");
    assert_value("object:h1/knob", "hidden", "false");
    workbench_fixture_close();
}
