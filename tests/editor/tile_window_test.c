// The 2D view, the Tiles panel and its tools, in one real window.
#include "editor/editor_driver.h"

#include <playhead/render.h>

#include <signal.h>

#define WALL "'wall.prefab.toml'"
#define EMPTY "''"

enum { VIEW_HEIGHT = 12 }; // in metres, and so in cells

static bool has_tile(int i, int j, const char *expected) {
    return editor_key_equals(ph_arena_format(test_arena(), "tile:map[%d,%d]", i, j), "prefab",
                             expected);
}

// The camera looks at the centre of the cell [0, 0].
static void hover_over_cell(int i, int j) {
    const region view = widget_get_region("viewport");
    desktop_move_pointer(view.x + view.width / 2 + i * view.height / VIEW_HEIGHT,
                         view.y + view.height / 2 - j * view.height / VIEW_HEIGHT);
}

static void drag_between_cells(int from_i, int from_j, int to_i, int to_j) {
    hover_over_cell(from_i, from_j);
    run_xdotool("mousedown 1");
    hover_over_cell(to_i, to_j);
    run_xdotool("mouseup 1");
}

static double get_camera_x(void) {
    return require_number_at(editor_call("view", "{}"), "look_at.0");
}

static bool is_camera_free(void) {
    return ph_value_member(editor_call("view", "{}"), "free")->boolean;
}

static pid_t editor;

// As in a slow frame, the editor receives the A together with the release of Ctrl.
static void select_all_text(void) {
    run_xdotool("keydown ctrl");
    editor_call("status", "{}");
    kill(editor, SIGSTOP);
    run_xdotool("keydown a keyup ctrl keyup a");
    kill(editor, SIGCONT);
}

static void submit_text(const char *text) {
    AWAIT(widget_is_visible("typing"));
    select_all_text();
    desktop_type(text);
    run_xdotool("key Return");
}

static void check_tools(void) {
    drag_between_cells(-2, 1, 2, 1);
    AWAIT(has_tile(-2, 1, WALL) && has_tile(0, 1, WALL) && has_tile(2, 1, WALL));
    widget_click("toolbar/undo");
    AWAIT(has_tile(-2, 1, EMPTY) && has_tile(2, 1, EMPTY));

    run_xdotool("key m");
    drag_between_cells(-1, 0, 1, 2);
    AWAIT(has_tile(-1, 2, WALL) && has_tile(1, 0, WALL));
    run_xdotool("key n");
    drag_between_cells(0, 1, 0, 2);
    AWAIT(has_tile(0, 1, EMPTY) && has_tile(0, 2, EMPTY));

    widget_click("tiles/add-image");
    submit_text("sheet.png");
    AWAIT(widget_is_visible("dialog/text"));
    submit_text("1");
    AWAIT(widget_is_visible("palette/selected:s") && !widget_is_visible("dialog"));
    run_xdotool("key k");
    drag_between_cells(0, 1, 0, 1);
    AWAIT(has_tile(0, 2, "'sheet-tiles/sheet-0.prefab.toml'") && has_tile(0, 0, WALL));
}

static void check_painting_during_play(void) {
    widget_click("toolbar/play");
    AWAIT(editor_state_is("Playing"));
    widget_click("palette/tile:w");
    AWAIT(widget_is_visible("palette/selected:w") && is_camera_free());
    run_xdotool("key b");
    drag_between_cells(2, 3, 2, 3);
    AWAIT(has_tile(2, 3, WALL));
    run_xdotool("key ctrl+k");
    AWAIT(require_number_at(editor_call("status", "{}"), "pending") == 0);
    run_xdotool("key F8");
    AWAIT(editor_state_is("Editing") && has_tile(2, 3, WALL));
}

// Zooming in at a point to the right, and dragging left, both move the camera right.
static void check_navigation(void) {
    hover_over_cell(2, 0);
    run_xdotool("click 4");
    AWAIT(get_camera_x() > 0.6);
    run_xdotool("mousedown 3");
    hover_over_cell(-2, 0);
    run_xdotool("mouseup 3");
    AWAIT(get_camera_x() > 3);
    assert_near(require_number_at(editor_call("view", "{}"), "at.0"), get_camera_x(), 1e-4);
    widget_click("viewport/view-2d");
    AWAIT(!is_camera_free());
}

TEST(a_map_is_created_painted_played_and_imported_with_the_mouse) {
    test_write("wall.prefab.toml", "[[object]]\nname = 'box'\nmesh = 'box'\n");
    REQUIRE_OK(ph_png_write(test_write("sheet.png", ""), 1, 1, (const uint8_t[]){255, 0, 0, 255},
                            &test_error));
    test_write(
        "cave.tmx",
        "<map orientation='orthogonal' width='1' height='1' tilewidth='1' tileheight='1'>"
        "<tileset firstgid='1' tilewidth='1' tileheight='1'><image source='sheet.png'/></tileset>"
        "<layer name='cave' width='1' height='1'><data encoding='csv'>1</data></layer></map>");
    editor = editor_launch(test_write("main.scene.toml",
                                      "[camera]\nprojection = 'orthographic'\nheight = 12\n"
                                      "at = [0.5, 0.5, 10]\nlook_at = [0.5, 0.5, 0]\n"));
    menu_choose("add", "tile-map");
    widget_click("tiles/add-prefab");
    submit_text("wall");
    AWAIT(widget_is_visible("palette/selected:w"));
    check_tools();
    assert_true(widget_is_visible("outliner/tiles:map"));
    assert_false(widget_is_visible("outliner/object:map[0,0]"));
    widget_click("outliner/open:tiles:map");
    AWAIT(widget_is_visible("outliner/object:map[0,0]"));
    check_painting_during_play();
    check_navigation();

    menu_choose("add", "tiled-map");
    widget_click("import/path");
    submit_text(test_path("cave.tmx"));
    AWAIT(widget_is_visible("outliner/tiles:cave"));
    editor_call("save", "{}");
    assert_int_equal(desktop_close(), 0);
}
