// The prefab workflows, with real clicks.
#include "editor/editor_driver.h"

static void select_object(const char *name) {
    editor_call("select", ph_arena_format(test_arena(), "{'targets': ['object:%s']}", name));
}

static void create_prefab_named(const char *name) {
    menu_choose("prefab", "create-prefab");
    AWAIT(widget_is_visible("dialog/text") && widget_is_visible("typing"));
    desktop_type(name);
    run_xdotool("key Return");
}

static void check_creation(void) {
    select_object("door");
    create_prefab_named("taken");
    AWAIT(widget_is_visible("dialog/Replace"));
    widget_click("dialog/Cancel");
    REQUIRE(editor_key_equals("object:door", "at", "[4, 0, 0]"));
    create_prefab_named("hut");
    AWAIT(editor_key_equals("object:hut/knob", "position", "[4, 1, 0]"));
    editor_call("create", "{'name': 'far', 'value': {'prefab': 'hut.prefab.toml'}}");
}

static void check_overrides(void) {
    select_object("hut/knob");
    AWAIT(widget_is_visible("scope/prefab"));
    widget_type("inspector/at.1", "2");
    widget_hover("inspector/override:at");
    widget_click("inspector/reset:at");
    AWAIT(widget_is_visible("inspector/label:at"));
    REQUIRE(editor_key_equals("object:hut/knob", "at", "[0, 1, 0]"));

    widget_type("inspector/at.1", "3");
    AWAIT(widget_is_visible("inspector/override:at"));
    widget_click("inspector/apply-prefab");
    AWAIT(editor_key_equals("object:far/knob", "at", "[0, 3, 0]"));
}

static void check_removal(void) {
    menu_choose("edit", "delete");
    AWAIT(editor_key_equals("object:hut/knob", "at", NULL));
    select_object("hut");
    widget_click("inspector/revert:knob.removed");
    AWAIT(editor_key_equals("object:hut/knob", "at", "[0, 3, 0]"));

    editor_call("create", "{'name': 'sign', 'value': {'parent': 'hut'}}");
    widget_click("inspector/revert-prefab");
    AWAIT(editor_key_equals("object:sign", "at", NULL));
}

static void check_opening_and_unpacking(void) {
    widget_click("inspector/open-prefab");
    AWAIT(widget_is_visible("prefab/close-prefab") && !widget_is_visible("inspector/open-prefab"));
    widget_type("inspector/at.2", "6");
    widget_click("prefab/close-prefab");
    AWAIT(editor_key_equals("object:far/door", "at", "[0, 0, 6]"));

    widget_click("inspector/unpack-prefab");
    AWAIT(!widget_is_visible("inspector/unpack-prefab"));
    editor_call("save", "{}");
    assert_contains((const char *)test_read(test_path("level/main.scene.toml")).data,
                    "name = \"hut/knob\"");
}

static void check_unpacking_and_creation_during_play(void) {
    editor_call("play", "{'paused': true}");
    editor_call("create", "{'name': 'shed', 'value': {'prefab': 'hut.prefab.toml'}}");
    select_object("shed");
    menu_choose("prefab", "unpack-prefab");
    AWAIT(json_equals(editor_call("status", "{}"), "pending", "0"));
    editor_call("set", "{'target': 'object:shed/knob', 'key': 'at', 'value': [0, 7, 0]}");
    create_prefab_named("barn");
    AWAIT(json_equals(editor_call("status", "{}"), "pending", "0"));
    editor_call("stop", "{}");
    REQUIRE(editor_key_equals("object:barn/shed/knob", "at", "[0, 7, 0]"));
    editor_call("save", "{}");
    AWAIT(!desktop_title_contains("*") && editor_state_is("Editing"));
}

TEST(a_prefab_is_created_overridden_opened_and_unpacked) {
    test_write("level/main.scene.toml",
               "[[object]]\nname = 'door'\nmesh = 'box'\nat = [4, 0, 0]\n"
               "[[object]]\nname = 'knob'\nparent = 'door'\nat = [0, 1, 0]\n");
    test_write("level/taken.prefab.toml", "# in use\n");
    editor_launch(test_path("level"));
    check_creation();
    check_overrides();
    check_removal();
    check_opening_and_unpacking();
    check_unpacking_and_creation_during_play();
    assert_int_equal(desktop_close(), 0);
}
