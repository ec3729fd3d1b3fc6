// The viewport's tools and the remembered state, in the window.
#include "editor/editor_driver.h"

// From above. The floor's top is at Y = 0.
static const char scene[] =
    "[camera]\nprojection = 'orthographic'\nat = [0, 20, 0]\nup = [0, 0, -1]\nheight = 10\n"
    "[materials.red]\nbase = [1, 0, 0]\n"
    "[[object]]\nname = 'floor'\nmesh = 'box'\nat = [0, -0.5, 0]\nscale = [40, 1, 40]\n"
    "[[object]]\nname = 'a'\nmesh = 'box'\nmaterial = 'red'\nat = [-1, 4, -2]\n"
    "[[object]]\nname = 'b'\nmesh = 'box'\nat = [1, 0.5, -2]\n";

static bool call_returns(const char *method, const char *key, const char *expected) {
    return json_equals(editor_call(method, "{}"), key, expected);
}

static bool selection_is(const char *expected) { return call_returns("selection", "", expected); }

static double get_coordinate(const char *name, const char *axis) {
    const char *params =
        ph_arena_format(test_arena(), "{'target': 'object:%s', 'key': 'at'}", name);
    return require_number_at(editor_call("get", params), axis);
}

static void move_pointer_to(double x, double z) {
    const region r = widget_get_region("viewport");
    desktop_move_pointer(r.x + r.width / 2 + (int)(x * r.height / 10),
                         r.y + r.height / 2 + (int)(z * r.height / 10));
}

static void open_context_menu_at(double x, double z) {
    move_pointer_to(x, z);
    run_xdotool("click 3");
    AWAIT(widget_is_visible("popup/add-here"));
}

static void choose_item(const char *item) {
    widget_click(item);
    AWAIT(!widget_is_visible(item));
}

static void select_a_box_and_drop_it(void) {
    move_pointer_to(-2, -3);
    run_xdotool("mousedown 1");
    move_pointer_to(2, -1);
    AWAIT(widget_is_visible("viewport/selection-box"));
    run_xdotool("mouseup 1");
    AWAIT(selection_is("['object:a', 'object:b']"));
    open_context_menu_at(-1, -2);
    choose_item("popup/drop-to-floor");
    AWAIT(editor_key_equals("object:a", "at", "[-1, 0.5, -2]"));
    REQUIRE(selection_is("['object:a', 'object:b']"));
}

static void add_a_character_on_the_snap_grid(void) {
    widget_click("viewport/snap");
    widget_type("viewport/snap-metres", "3");
    open_context_menu_at(3.4, 0.4);
    choose_item("popup/add-here");
    choose_item("popup/capsule");
    AWAIT(editor_key_equals("object:capsule", "at", "[3, 0.5, 0]"));
    AWAIT(selection_is("['object:capsule']"));
    widget_drag("viewport/handle-x", -widget_get_region("viewport").height / 4, 0);
    AWAIT(editor_key_equals("object:capsule", "at", "[0, 0.5, 0]"));
    widget_choose("inspector/add", "character");
    AWAIT(editor_key_equals("object:capsule", "character.feet", "-0.5"));
}

static void open_scene(const char *file) {
    run_xdotool("key ctrl+o");
    choose_item(ph_arena_format(test_arena(), "choices/%s", file));
}

static void copy_into_another_scene(void) {
    widget_hover("outliner/object:a");
    run_xdotool("click 3");
    AWAIT(selection_is("['object:a']"));
    choose_item("popup/copy-selection");
    editor_call("save", "{}");
    AWAIT(!desktop_title_contains("*"));
    open_scene("other.scene.toml");
    AWAIT(!widget_is_visible("outliner/object:a"));
    run_xdotool("key ctrl+v");
    AWAIT(selection_is("['object:a']") && editor_key_equals("object:a", "material", "'red'"));
    run_xdotool("key ctrl+x");
    AWAIT(editor_key_equals("object:a", "at", NULL) && selection_is("[]"));
    editor_call("revert", "{}");
    AWAIT(!desktop_title_contains("*"));
    open_scene("main.scene.toml");
    AWAIT(widget_is_visible("outliner/object:floor") && selection_is("['object:a']"));
    move_pointer_to(3, 0);
    run_xdotool("key ctrl+shift+v");
    AWAIT(selection_is("['object:a-2']"));
    assert_near(get_coordinate("a-2", "0"), 3, 1e-3);
}

static void align_the_camera_with_an_axis_view(void) {
    widget_click("viewport/view-menu");
    choose_item("popup/right");
    AWAIT(widget_is_enabled("toolbar/reset-camera"));
    run_xdotool("key ctrl+shift+f");
    AWAIT(editor_key_equals("camera", "at", "[20, 0, 0]"));
    editor_call("save", "{}");
}

static void play_maximized_with_both_cameras(void) {
    menu_choose("play", "maximize-on-play");
    run_xdotool("key F10 F5");
    AWAIT(editor_state_is("Playing") && !widget_is_visible("outliner"));
    REQUIRE(widget_get_region("viewport").width == desktop_get_window_region().width);
    widget_hover("viewport/free-view");
    run_xdotool("key F6");
    AWAIT(editor_state_is("Paused") && widget_is_visible("outliner"));
    run_xdotool("key F8");
    AWAIT(editor_state_is("Editing"));
}

TEST(a_level_is_built_with_the_viewports_tools_and_the_window_remembers_its_state) {
    test_write("level/project.toml", "[project]\nscene = 'main.scene.toml'\n");
    test_write("level/main.scene.toml", scene);
    test_write("level/other.scene.toml", "");
    editor_launch(test_path("level"));
    select_a_box_and_drop_it();
    add_a_character_on_the_snap_grid();
    copy_into_another_scene();
    align_the_camera_with_an_axis_view();
    play_maximized_with_both_cameras();

    editor_call("view", "{'at': [1, 2, 3], 'projection': 'orthographic'}");
    widget_click("right/tunables");
    run_xdotool("key e c");
    widget_drag("window/left", 40, 0);
    run_xdotool("windowsize --sync WINDOW 1000 560");
    AWAIT(widget_get_region("toolbar").width == 1000 &&
          call_returns("overlays", "colliders", "true"));
    const region before = widget_get_region("viewport/game-view");
    AWAIT(!desktop_title_contains("*"));
    assert_int_equal(desktop_close(), 0);
    assert_int_equal(count_all_files(test_path("level")), 3);

    editor_launch(test_path("level"));
    const region after = widget_get_region("viewport/game-view");
    assert_memory_equal(&before, &after, sizeof before);
    REQUIRE(selection_is("['object:a-2']") && call_returns("view", "at", "[1, 2, 3]") &&
            call_returns("overlays", "colliders", "true"));
    AWAIT(widget_is_visible("tunables") && widget_is_visible("viewport/snap-metres") &&
          widget_is_visible("viewport/handle-y") && !widget_is_visible("viewport/handle-centre"));
    assert_int_equal(desktop_close(), 0);
}
