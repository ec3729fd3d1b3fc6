// The editor's window, with a file for its sound device.
#include "editor/editor_driver.h"

static bool is_muted(void) {
    return ph_value_member(editor_call("status", "{}"), "muted")->boolean;
}

TEST(a_play_reaches_the_device_unless_it_is_muted) {
    use_file_as_sound_device();
    editor_launch(write_probe_project((probe_desc){.has_sound = true}));
    menu_choose("play", "mute");
    AWAIT(is_muted());
    run_xdotool("key F5");
    AWAIT(require_number_at(editor_call("status", "{}"), "tick") > 30);
    REQUIRE(!device_has_played(0.25f));
    run_xdotool("key ctrl+m");
    AWAIT(device_has_played(0.25f));
    run_xdotool("key ctrl+shift+m"); // must not also trigger Mute's ctrl+m
    AWAIT(editor_call("bookmarks", "{}")->count == 1);
    REQUIRE(!is_muted());
    assert_int_equal(desktop_close(), 0);
}
