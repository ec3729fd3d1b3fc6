// Building and tuning a level in the window, with real clicks and keys.
#include "editor/editor_driver.h"

static const char project[] = "[project]\n"
                              "scene = 'main.scene.toml'\n"
                              "\n"
                              "[tunables.jump]  # how high\n"
                              "type = 'float'\n"
                              "default = 2.50   # metres\n"
                              "max = 10.0\n";

static const char scene[] = "# A level.\n"
                            "[materials.red]\n"
                            "base = [0.5, 0, 0]\n"
                            "\n"
                            "[[object]]\n"
                            "name = 'floor'\n"
                            "mesh = 'box'\n"
                            "at = [0, -1, 0]\n"
                            "scale = [4, 0.20, 4]\n"
                            "body = { kind = 'fixed' }\n";

static const char *read_level_file(const char *file) {
    return (const char *)test_read(test_path(ph_arena_format(test_arena(), "level/%s", file))).data;
}

static void launch_level(void) {
    test_write("level/project.toml", project);
    test_write("level/main.scene.toml", scene);
    test_write("level/hut.prefab.toml", "[[object]]\nname = 'door'\nmesh = 'box'\n");
    editor_launch(test_path("level"));
}

static bool status_has(const char *key, const char *expected) {
    return json_equals(editor_call("status", "{}"), key, expected);
}

static bool selection_is(const char *expected) {
    return json_equals(editor_call("selection", "{}"), "", expected);
}

static bool is_unsaved(void) { return desktop_title_contains("*"); }

static void save_with_shortcut(void) {
    AWAIT(is_unsaved());
    run_xdotool("key ctrl+s");
    AWAIT(!is_unsaved());
}

static void build_a_level(void) {
    menu_choose("add", "box");
    AWAIT(selection_is("['object:box']"));
    widget_type("subject/name", "crate");
    AWAIT(widget_is_visible("outliner/object:crate"));
    widget_type("inspector/at.1", "-0.4");
    widget_choose("inspector/material", "red");
    widget_choose("inspector/add", "body");
    AWAIT(editor_key_equals("object:crate", "body.kind", "'dynamic'"));
    save_with_shortcut();
    assert_contains(read_level_file("main.scene.toml"), scene);
    assert_contains(read_level_file("main.scene.toml"), "at = [0.0, -0.4, 0.0]");
}

TEST(of_two_live_edits_only_the_one_that_was_kept_reaches_a_file) {
    launch_level();
    build_a_level();
    const char *level = read_level_file("main.scene.toml");

    widget_click("toolbar/play");
    AWAIT(editor_state_is("Playing"));
    widget_click("toolbar/pause");
    widget_drag("viewport/handle-x", 40, 0);
    AWAIT(widget_is_visible("inspector/pending:at") && status_has("pending", "1"));
    widget_click("toolbar/play");
    widget_click("right/tunables");
    widget_type("tunables/jump", "7.25");
    AWAIT(widget_is_visible("tunables/pending:jump") && status_has("pending", "2"));

    widget_click("bottom/pending");
    widget_click("pending/keep:tunable:jump:value");
    AWAIT(status_has("pending", "1"));
    widget_click("toolbar/stop");
    widget_click("offered/Discard");
    AWAIT(status_has("pending", "0") && editor_key_equals("tunable:jump", "value", "7.25"));
    REQUIRE(editor_key_equals("object:crate", "at", "[0, -0.4, 0]"));

    run_xdotool("key ctrl+z");
    AWAIT(editor_key_equals("tunable:jump", "value", "2.5") && !is_unsaved());
    run_xdotool("key ctrl+y");
    AWAIT(editor_key_equals("tunable:jump", "value", "7.25"));
    assert_string_equal(read_level_file("project.toml"), project);
    save_with_shortcut();

    char *expected = ph_arena_text(test_arena(), project, strlen(project));
    memcpy(strstr(expected, "2.50"), "7.25", strlen("7.25"));
    assert_string_equal(read_level_file("project.toml"), expected);
    assert_string_equal(read_level_file("main.scene.toml"), level);
    assert_int_equal(desktop_close(), 0);
}

static void drag_row(const char *from, const char *onto) {
    const region a = widget_get_region(from), b = widget_get_region(onto);
    widget_drag(from, 0, b.y + b.height / 2 - a.y - a.height / 2);
}

static void arrange_objects(void) {
    menu_choose("add", "empty");
    AWAIT(widget_is_visible("outliner/object:object"));
    run_xdotool("key F2");
    AWAIT(widget_is_visible("typing"));
    desktop_type("group");
    run_xdotool("key Return");
    AWAIT(selection_is("['object:group']") && widget_is_visible("outliner/object:group") &&
          !widget_is_visible("typing"));
    menu_choose("add", "prefab");
    AWAIT(widget_is_enabled("choices/hut.prefab.toml"));
    REQUIRE(!widget_is_enabled("outliner/object:group"));
    widget_click("choices/hut.prefab.toml");
    AWAIT(selection_is("['object:hut']"));

    drag_row("outliner/object:hut", "outliner/object:group");
    AWAIT(editor_key_equals("object:hut", "parent", "'group'") &&
          widget_is_visible("outliner/open:group"));
    widget_click("outliner/open:hut");
    AWAIT(widget_is_visible("outliner/object:hut/door"));
    drag_row("outliner/object:hut", "outliner/blank");
    AWAIT(editor_key_equals("object:hut", "parent", "null") &&
          !widget_is_visible("outliner/open:group"));
}

static void edit_several_at_once(void) {
    widget_click("outliner/object:floor");
    AWAIT(selection_is("['object:floor']"));
    run_xdotool("key shift+Down");
    AWAIT(selection_is("['object:floor', 'object:group']") && !widget_is_visible("subject/name"));
    widget_type("inspector/at.0", "3");
    AWAIT(editor_key_equals("object:floor", "at", "[3, -1, 0]") &&
          editor_key_equals("object:group", "at", "[3, 0, 0]"));

    // A whole drag is one step to undo. A second press on the same field could be a double click.
    widget_drag("inspector/at.2", 50, 0);
    AWAIT(!editor_key_equals("object:floor", "at", "[3, -1, 0]"));
    run_xdotool("key ctrl+z");
    AWAIT(editor_key_equals("object:floor", "at", "[3, -1, 0]"));

    run_xdotool("key ctrl+d");
    AWAIT(json_equals(editor_call("outline", "{}"), "total", "5") &&
          !selection_is("['object:floor', 'object:group']"));
    run_xdotool("key Delete");
    AWAIT(json_equals(editor_call("outline", "{}"), "total", "3") && selection_is("[]"));
}

TEST(the_outliner_arranges_objects_and_undo_takes_it_all_back) {
    launch_level();
    arrange_objects();
    edit_several_at_once();

    widget_click("find/search");
    AWAIT(widget_is_visible("typing"));
    desktop_type("FLO");
    AWAIT(!widget_is_visible("outliner/object:group"));
    widget_click("outliner/object:floor");
    widget_type("inspector/body.friction", "-1");
    AWAIT(widget_is_visible("status/error"));
    REQUIRE(editor_key_equals("object:floor", "body.friction", "0.5"));

    while (status_has("can_undo", "true")) editor_call("undo", "{}");
    AWAIT(!is_unsaved());
    assert_int_equal(desktop_close(), 0);
    assert_string_equal(read_level_file("main.scene.toml"), scene);
}

TEST(a_chooser_takes_keys_and_closes_with_its_field) {
    launch_level();
    widget_click("outliner/object:floor");
    widget_click("inspector/material");
    AWAIT(widget_is_enabled("choices/red") && widget_is_visible("typing"));
    run_xdotool("key Down Return");
    AWAIT(editor_key_equals("object:floor", "material", "'red'") && !widget_is_visible("popup"));

    widget_click("inspector/material");
    AWAIT(widget_is_enabled("choices/none"));
    run_xdotool("key Escape");
    AWAIT(!widget_is_visible("popup"));
    REQUIRE(editor_key_equals("object:floor", "material", "'red'"));

    widget_click("inspector/material");
    AWAIT(widget_is_enabled("choices/none") && !widget_is_enabled("toolbar/play"));
    editor_call("select", "{'targets': []}");
    AWAIT(!widget_is_visible("popup") && widget_is_enabled("toolbar/play"));
}

static void hide_the_floor(void) {
    widget_click("outliner/eye:floor");
    AWAIT(is_unsaved());
}

TEST(nothing_is_lost_without_confirmation) {
    launch_level();
    hide_the_floor();
    test_write("level/main.scene.toml", ph_arena_format(test_arena(), "%s# Theirs.\n", scene));
    widget_click("conflict/Load from disk");
    AWAIT(!is_unsaved() && !widget_is_visible("conflict"));

    run_xdotool("key F5");
    AWAIT(editor_state_is("Playing"));
    test_write("level/main.scene.toml",
               ph_arena_format(test_arena(), "%s[camera]\nfov = 70\n", scene));
    widget_click("queued/Apply now");
    AWAIT(editor_key_equals("camera", "fov", "70"));
    run_xdotool("key F8");
    AWAIT(editor_state_is("Editing") && !widget_is_visible("queued"));

    hide_the_floor();
    run_xdotool("key ctrl+n");
    AWAIT(widget_is_visible("typing"));
    desktop_type("second");
    run_xdotool("key Return");
    widget_click("dialog/Discard");
    AWAIT(!widget_is_visible("outliner/object:floor") && !widget_is_visible("dialog"));
    run_xdotool("key ctrl+o");
    widget_click("choices/main.scene.toml");
    hide_the_floor();

    run_xdotool("key ctrl+q");
    widget_click("dialog/Cancel");
    AWAIT(!widget_is_visible("dialog"));
    REQUIRE(!strstr(read_level_file("main.scene.toml"), "hidden"));
    run_xdotool("key ctrl+q");
    widget_click("dialog/Save");
    assert_int_equal(desktop_wait(), 0);
    assert_contains(read_level_file("main.scene.toml"), "hidden = true");
}

TEST(a_new_play_offers_to_apply_the_pending_edits) {
    launch_level();
    widget_click("toolbar/play");
    AWAIT(editor_state_is("Playing"));
    widget_click("right/tunables");
    widget_type("tunables/jump", "7.25");
    AWAIT(status_has("pending", "1"));
    editor_call("restart", "{}");
    AWAIT(widget_is_visible("unapplied/Apply") &&
          editor_key_equals("tunable:jump", "value", "2.5"));
    widget_click("unapplied/Apply");
    AWAIT(!widget_is_visible("unapplied/Apply") &&
          editor_key_equals("tunable:jump", "value", "7.25"));
    REQUIRE(status_has("pending", "1"));
}
