#include "editor/editor_driver.h"

// Counts the heights above 0 in the terrain's first patch.
static uint32_t count_raised_heights(void) {
    const ph_value *patch =
        editor_call("get", "{\"target\": \"terrain:hills\", \"key\": \"patch.0.0\"}");
    uint32_t count = 0;
    for (uint32_t i = 0; i < patch->count; i++)
        count += require_number_at(&patch->items[i], "") > 0;
    return count;
}

TEST(the_brush_sculpts_while_editing_and_during_play_and_play_lists_its_systems) {
    test_write("project.toml", "[game]\nplugins = ['gone.so']");
    editor_launch(test_write("main.scene.toml", "[camera]\nat = [8, 20, 20]\nlook_at = [8, 0, "
                                                "8]\n[[terrain]]\nname = 'hills'\nsamples = 16\n"));
    widget_click("viewport/raise");
    widget_type("viewport/radius", "1.2");
    widget_hover("viewport");
    run_xdotool("click 1");
    AWAIT(count_raised_heights() == 5);
    widget_click("toolbar/undo");
    AWAIT(count_raised_heights() == 0 && !widget_is_enabled("toolbar/undo"));

    editor_call("play", "{\"paused\": true}");
    widget_click("bottom/systems");
    AWAIT(widget_is_visible("system-list/the plugin gone.so"));
    widget_hover("viewport");
    run_xdotool("click 1");
    AWAIT(count_raised_heights() == 5);
    assert_int_equal(require_number_at(editor_call("status", "{}"), "pending"), 1);
    editor_call("discard", "{}");
    editor_call("stop", "{}");
    AWAIT(editor_state_is("Editing"));
    assert_int_equal(desktop_close(), 0);
}
