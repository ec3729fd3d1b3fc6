// A field's context menu and the Changes panel, in the real window.
#include "editor/editor_driver.h"

static bool is_at_tick(int tick) {
    return require_number_at(editor_call("status", "{}"), "tick") == tick;
}

static void set_height_after(int ticks, int height) {
    editor_call("step", ph_arena_format(test_arena(), "{'ticks': %d}", ticks));
    editor_call("set", ph_arena_format(test_arena(),
                                       "{'target': 'object:box', 'key': 'at', 'value': [0, %d, 0]}",
                                       height));
}

static void choose_from_field_menu(const char *widget, const char *item) {
    widget_hover(widget);
    run_xdotool("click 3");
    widget_click(ph_arena_format(test_arena(), "popup/%s", item));
}

TEST(a_field_menu_steps_through_changes_and_finds_a_value) {
    editor_launch(test_write("main.scene.toml", "[[object]]\nname = 'box'\nmesh = 'box'\n"));
    editor_call("play", "{'paused': true}");
    set_height_after(10, 1);
    set_height_after(10, 2);
    editor_call("step", "{'ticks': 10}");
    widget_click("outliner/object:box");

    choose_from_field_menu("inspector/at.1", "previous-change");
    AWAIT(is_at_tick(20));
    widget_click("change-bar/previous-change");
    AWAIT(is_at_tick(10));
    widget_click("change-bar/next-change");
    AWAIT(is_at_tick(20));

    widget_choose("change-bar/operator", ">");
    widget_type("change-bar/value", "0.5");
    widget_click("change-bar/find-tick");
    AWAIT(is_at_tick(11));
    editor_call("seek", "{'tick': 0}");
    widget_click("change-bar/pause-when");
    AWAIT(!json_equals(editor_call("query_status", "{}"), "pause_when", "null"));
    editor_call("resume", "{}");
    AWAIT(is_at_tick(11) && editor_state_is("Paused"));

    choose_from_field_menu("inspector/label:scale", "plot-field");
    AWAIT(widget_is_visible("timeline/lanes"));
    editor_call("stop", "{}");
    editor_call("discard", "{}");
    AWAIT(editor_state_is("Editing"));
    assert_int_equal(desktop_close(), 0);
}
