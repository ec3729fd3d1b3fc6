// The inspector's choice between a prefab instance and its prefab, with real clicks.
#include "editor/editor_driver.h"

#define HUT(name) "[[object]]\nname = '" name "'\nprefab = 'hut.prefab.toml'\n"

TEST(an_edit_goes_to_the_instance_or_to_the_prefab) {
    test_write("level/main.scene.toml", HUT("near") HUT("far"));
    test_write("level/hut.prefab.toml", "[[object]]\nname = 'door'\nmesh = 'box'\n");
    editor_launch(test_path("level"));
    widget_click("toolbar/play");
    AWAIT(editor_state_is("Playing"));
    editor_call("select", "{'targets': ['object:near/door']}");
    widget_type("inspector/at.1", "2");
    AWAIT(widget_is_visible("inspector/pending:at"));

    widget_click("scope/prefab");
    AWAIT(widget_is_visible("inspector/label:at"));
    widget_type("inspector/at.0", "3");
    AWAIT(editor_key_equals("object:far/door", "at", "[3, 0, 0]"));
    REQUIRE(editor_key_equals("object:near/door", "at", "[0, 2, 0]"));
    editor_call("discard", "{}");
    editor_call("stop", "{}");
    assert_int_equal(desktop_close(), 0);
}
