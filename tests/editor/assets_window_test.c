// The Assets panel, importing, the Scene panel's entries and copying scenes, in a real window.
#include "editor/editor_driver.h"

#include "platform/file_io.h"

#include <playhead/render.h>

#include <X11/Xlib.h>
#include <stdlib.h>

#define TRIANGLE "v -1 0 0\nv 1 0 0\nv 0 2 0\nvt 0 0\nusemtl bark\nf 1/1 2/1 3/1\n"

static void write_image(const char *name, uint8_t red, uint8_t blue) {
    REQUIRE_OK(ph_png_write(test_write(name, ""), 1, 1, (const uint8_t[]){red, 0, blue, 255},
                            &test_error));
}

static rgb read_thumbnail(const char *asset) {
    const region r = widget_get_region(ph_arena_format(test_arena(), "assets/thumbnail:%s", asset));
    return desktop_read_pixel(r.x + r.width / 2, r.y + r.height / 2);
}

static void drag_to_viewport(const char *asset) {
    const char *name = ph_arena_format(test_arena(), "assets/%s", asset);
    const region from = widget_get_region(name), to = widget_get_region("viewport");
    widget_drag(name, to.x + to.width / 2 - from.x - from.width / 2,
                to.y + to.height / 2 - from.y - from.height / 2);
}

static void submit_dialog(const char *text) {
    AWAIT(widget_is_visible("dialog/text") && widget_is_visible("typing"));
    desktop_type(text);
    run_xdotool("key Return");
    AWAIT(!widget_is_visible("dialog/text"));
}

static void send_drag_message(Display *display, Window target, const char *type,
                              const long data[5]) {
    XEvent event = {.xclient = {.type = ClientMessage,
                                .window = target,
                                .message_type = XInternAtom(display, type, False),
                                .format = 32}};
    memcpy(event.xclient.data.l, data, sizeof event.xclient.data.l);
    XSendEvent(display, target, False, NoEventMask, &event);
}

// Drops two files on the focused window, as a file manager does with the XDND protocol.
static void drop_files(const char *first, const char *second) {
    enum { XDND_VERSION = 5 };
    Display *display = XOpenDisplay(NULL);
    REQUIRE(display);
    Window target;
    XGetInputFocus(display, &target, &(int){0});
    const Window source =
        XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
    const Atom uri_list = XInternAtom(display, "text/uri-list", False);
    XSetSelectionOwner(display, XInternAtom(display, "XdndSelection", False), source, CurrentTime);
    send_drag_message(display, target, "XdndEnter",
                      (const long[5]){(long)source, XDND_VERSION << 24, (long)uri_list});
    send_drag_message(display, target, "XdndDrop", (const long[5]){(long)source});
    XEvent event;
    AWAIT(XCheckTypedEvent(display, SelectionRequest, &event));
    const XSelectionRequestEvent request = event.xselectionrequest;
    const char *uris = ph_arena_format(test_arena(), "file://%s\r\nfile://%s\r\n", test_path(first),
                                       test_path(second));
    XChangeProperty(display, target, request.property, uri_list, 8, PropModeReplace,
                    (const uint8_t *)uris, (int)strlen(uris));
    event = (XEvent){.xselection = {.type = SelectionNotify,
                                    .requestor = target,
                                    .selection = request.selection,
                                    .target = uri_list,
                                    .property = request.property}};
    XSendEvent(display, target, False, NoEventMask, &event);
    AWAIT(XCheckTypedEvent(display, ClientMessage, &event)); // XdndFinished
    XCloseDisplay(display);
}

static void check_search_and_dragging(void) {
    widget_click("bottom/assets");
    drag_to_viewport("material:red");
    AWAIT(editor_key_equals("object:yard/floor", "material", "'red'"));

    widget_type("asset-tools/search", "crate");
    AWAIT(!widget_is_visible("assets/material:red"));
    drag_to_viewport("crate.prefab.toml");
    AWAIT(editor_key_equals("object:crate/box", "material", "'red'"));
    const ph_value *at = editor_call("get", "{'target': 'object:crate', 'key': 'at'}");
    assert_near(require_number_at(at, "1"), 1, 1e-3);
    editor_call("undo", "{}");
    REQUIRE(editor_key_equals("object:crate", "at", NULL));
}

static void check_importing(void) {
    menu_choose("scene", "import");
    widget_click("import/path");
    AWAIT(widget_is_visible("typing"));
    run_xdotool("key ctrl+a");
    desktop_type("downloads");
    run_xdotool("key Return");
    widget_click("import-files/tree.obj");
    REQUIRE(!widget_is_visible("import-files/tree.mtl"));
    widget_click("import/Import");
    drag_to_viewport("assets/tree/tree.obj");
    AWAIT(editor_key_equals("object:tree", "mesh", "'tree'"));

    write_image("downloads/bark.png", 255, 0);
    drop_files("downloads/tree.mtl", "downloads/tree.obj");
    widget_click("dialog/Replace");
    AWAIT(bytes_are_equal(test_read(test_path("downloads/bark.png")),
                          test_read(test_path("game/assets/tree/bark.png"))));

    test_write("downloads/broken.png", "no image");
    drop_files("downloads/bark.png", "downloads/broken.png");
    widget_click("dialog/Close");
    AWAIT(!widget_is_visible("dialog"));
    REQUIRE(!os_file_exists(test_path("game/assets/bark.png")));
}

// Leaves its live edits pending.
static void check_dragging_during_play(void) {
    editor_call("play", "{}");
    widget_click("asset-tools/search");
    AWAIT(widget_is_visible("typing"));
    run_xdotool("key Escape");
    AWAIT(widget_is_visible("assets/material:red"));
    drag_to_viewport("crate.prefab.toml");
    AWAIT(editor_key_equals("object:crate/box", "material", "'red'"));
    editor_call("pause", "{}");
    AWAIT(widget_is_visible("viewport/move"));
    REQUIRE(!widget_is_visible("viewport/view-menu"));
    editor_call("stop", "{}");
    AWAIT(widget_is_visible("viewport/view-menu"));
    AWAIT(editor_key_equals("object:crate", "at", NULL));
}

static void check_opening_a_prefab(void) {
    widget_hover("assets/crate.prefab.toml");
    run_xdotool("click --repeat 2 --delay 20 1");
    AWAIT(json_equals(editor_call("status", "{}"), "prefab", "'crate.prefab.toml'"));
    editor_call("close_prefab", "{}");
}

static void check_tunable_bounds(void) {
    menu_choose("add", "tunable");
    submit_dialog("jump");
    widget_click("inspector/add:max");
    AWAIT(editor_key_equals("tunable:jump", "max", "1"));
    widget_type("inspector/max", "8");
    AWAIT(editor_key_equals("tunable:jump", "max", "8"));
    widget_hover("inspector/max");
    widget_click("inspector/reset:max");
    AWAIT(editor_key_equals("tunable:jump", "max", NULL));
}

// Creates an entry from the Add menu, renames it and deletes it.
static void check_entry(const char *kind, const char *key) {
    const char *target = ph_arena_format(test_arena(), "%s:other", kind);
    editor_call("select", "{'targets': ['object:tree']}");
    menu_choose("add", kind);
    if (strcmp(kind, "sound") == 0) widget_click("choices/step.wav");
    if (strcmp(kind, "tunable") == 0) submit_dialog("speed");
    AWAIT(!json_equals(editor_call("selection", "{}"), "0", "'object:tree'"));
    menu_choose("edit", "rename");
    submit_dialog("other");
    AWAIT(!editor_key_equals(target, key, NULL));
    menu_choose("edit", "delete");
    AWAIT(editor_key_equals(target, key, NULL));
}

static void check_sharing_and_copies(void) {
    widget_hover("library/material:red");
    run_xdotool("click 3");
    widget_click("popup/share");
    menu_choose("scene", "duplicate-scene");
    submit_dialog("second");
    AWAIT(widget_is_visible("assets/second.scene.toml"));

    editor_call("create", "{'name': 'marker'}");
    check_dragging_during_play();
    menu_choose("scene", "save-as");
    widget_click("dialog/Keep and save");
    submit_dialog("second");
    widget_click("dialog/Replace");
    AWAIT(strstr((const char *)test_read(test_path("game/second.scene.toml")).data, "marker"));
    assert_contains((const char *)test_read(test_path("game/second.scene.toml")).data, "crate");
    REQUIRE(!strstr((const char *)test_read(test_path("game/main.scene.toml")).data, "crate"));
    assert_contains((const char *)test_read(test_path("game/project.toml")).data,
                    "[materials.red]");
}

static void write_project(void) {
    test_write("game/project.toml", "");
    test_write("game/main.scene.toml",
               "[camera]\nat = [0, 6, 3]\n[materials.red]\nbase = [1, 0, 0]\n"
               "[[object]]\nname = 'yard'\nprefab = 'yard.prefab.toml'\n");
    test_write("game/yard.prefab.toml",
               "[[object]]\nname = 'floor'\nmesh = 'box'\nscale = [9, 1, 9]\n");
    test_write("game/crate.prefab.toml",
               "[[object]]\nname = 'box'\nmesh = 'box'\nmaterial = 'red'\n");
    test_write_bytes("game/step.wav", test_read(SOURCE_DIR "/templates/game/coin.wav"));
    test_write("downloads/tree.obj", "mtllib tree.mtl\n" TRIANGLE);
    test_write("downloads/tree.mtl", "newmtl bark\nmap_Kd bark.png\n");
    write_image("downloads/bark.png", 0, 255);
}

TEST(thumbnails_show_each_kind_of_asset_and_follow_its_file) {
    write_project();
    write_image("game/bark.png", 0, 255);
    test_write("game/a.obj", "mtllib a.mtl\n" TRIANGLE);
    test_write("game/a.mtl", "newmtl bark\nmap_Kd bark.png\n");
    editor_launch_with_pixels(test_path("game"));
    widget_click("bottom/assets");
    AWAIT(is_red(read_thumbnail("material:red")));
    AWAIT(is_blue(read_thumbnail("a.obj")));
    AWAIT(is_blue(read_thumbnail("bark.png")));
    AWAIT(is_red(read_thumbnail("crate.prefab.toml")));
    write_image("game/bark.png", 255, 0);
    AWAIT(is_red(read_thumbnail("bark.png")));
    assert_int_equal(desktop_close(), 0);
}

TEST(a_level_is_built_from_imported_assets) {
    write_project();
    setenv("HOME", test_directory(), true); // where the import dialog starts
    editor_launch(test_path("game"));
    check_search_and_dragging();
    check_opening_a_prefab();
    check_importing();
    check_entry("material", "base");
    check_entry("sound", "file");
    check_entry("mover", "objects");
    check_entry("rig", "target");
    check_entry("tunable", "value");
    check_tunable_bounds();
    check_entry("layer", "collides");
    check_sharing_and_copies();
    assert_int_equal(desktop_close(), 0);
}
