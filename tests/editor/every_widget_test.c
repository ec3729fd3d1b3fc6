// Clicks every button and menu item that the widget map shows, in several states of the editor, and
// checks against the action table that none was missed.
#include "base/text_map.h"
#include "base/value_literals.h"
#include "editor/editor_driver.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct {
    const char *name, *title;
} actions[] = {
#define ACTION(id, name, title, ...) {name, title},
#include "editor/action_list.h"
#undef ACTION
};

// These need a compiled game: one that runs in its own process, which launch_window_test.c attaches
// to, and one that hangs, which game_test.c interrupts.
static const char *const game_actions[] = {"attach", "interrupt"};

static const char scene[] =
    "[camera]\nat = [0, 9, 12]\n"
    "[[terrain]]\nname = 'ground'\nat = [-8, -2, -8]\n"
    "[[object]]\nname = 'ball'\nmesh = 'sphere'\nat = [0, 3, 0]\nbody = {}\n"
    "[[object]]\nname = 'hut'\nprefab = 'hut.prefab.toml'\n"
    "set = { 'door.scale' = 2 }\n"
    "[[tiles]]\nname = 'map'\npalette = { h = 'hut.prefab.toml' }\nrows = ['h']\n"
    "[materials.red]\nbase = [1, 0, 0]\n";

static const char broken_scene[] = "[camera]\nfov = 'wide'\n";

static client connection;
static text_map visited;   // by get_widget_key
static text_map activated; // the names, without their area, that a click activated
static text_map first_seen_steps;
static uint32_t click_count, step_count, unanswered_count;

// Does not wait for the response, which would cost a frame for each request.
static void send_request(const char *method, const char *params) {
    client_write(connection,
                 ph_arena_format(test_arena(),
                                 "{'jsonrpc': '2.0', 'id': 0, 'method': '%s', 'params': %s}\n",
                                 method, params));
    unanswered_count++;
}

// A state may already be as requested, so the rejection of an earlier request is no failure.
static const ph_value *call_method(const char *method) {
    for (; unanswered_count > 0; unanswered_count--) client_read(connection);
    return client_call(connection, method, "{}");
}

// The editor answers one request in each turn of its loop, and draws any pending frame after it.
static const ph_value *await_frames(void) {
    call_method("status");
    call_method("status");
    return call_method("status");
}

static bool has_popup(void) {
    return !widget_is_enabled("toolbar/scene-menu") || widget_is_visible("typing");
}

static void close_popups(const char *key) {
    for (uint32_t i = 0; has_popup(); i++) {
        if (i > 50) FAIL("Escape does not close the popup");
        desktop_press_key(i == 0 ? key : "Escape");
        await_frames();
    }
}

// One row of a list, or one axis of a vector, stands for the others.
static const char *get_widget_key(const char *name) {
    if (text_starts_with(name, "choices/")) return "choices";
    return ph_arena_text(test_arena(), name, strcspn(name, ":.0123456789"));
}

// Returns the enabled, unvisited widget that appeared or was drawn last, so that a panel's widgets
// come before the next tab. NULL if there is none.
static const char *find_unvisited(void) {
    const ph_value map = read_widget_map();
    const char *best = NULL;
    uint32_t best_step = 0;
    step_count++;
    for (const ph_member *widget = map.members; widget != map.members + map.count; widget++) {
        const char *key = get_widget_key(widget->key);
        if (!strchr(widget->key, '/') || text_starts_with(key, "click/") ||
            text_equal(key, "popup/quit") || !get_bool(&widget->value, "enabled") ||
            map_has(&visited, key))
            continue;
        map_add(&first_seen_steps, test_arena(), key, step_count);
        if (map_find(&first_seen_steps, key) < best_step) continue;
        best = widget->key;
        best_step = map_find(&first_seen_steps, key);
    }
    return best;
}

// Returns the widget that the latest click activated, which may be "", or NULL until it arrives.
static const char *find_clicked_widget(void) {
    const ph_value map = read_widget_map();
    const char *prefix = ph_arena_format(test_arena(), "click/%u:", click_count);
    const char *name = NULL;
    for (uint32_t i = 0; !name && i < map.count; i++)
        name = text_strip_prefix(map.members[i].key, prefix);
    return name;
}

static void click_widget(const char *name) {
    const ph_value map = read_widget_map();
    const ph_value *widget = ph_value_member(&map, name);
    if (!widget) return;
    desktop_click_at((int)(get_number_or(widget, "x", 0) + get_number_or(widget, "width", 0) / 2),
                     (int)(get_number_or(widget, "y", 0) + get_number_or(widget, "height", 0) / 2));
    click_count++;
    const char *clicked = NULL;
    await_frames();
    AWAIT((clicked = find_clicked_widget()));
    if (clicked[0]) map_add(&activated, test_arena(), strchr(clicked, '/') + 1, 0);
    await_frames();
}

// Returns an unvisited item of the open menu, which it scrolls through if necessary, or NULL.
static const char *find_unvisited_item(void) {
    const char *item = find_unvisited();
    if (item || !widget_is_visible("popup")) return item;
    const region menu = widget_get_region("popup");
    if (menu.height < desktop_get_window_region().height * 3 / 4) return NULL;
    widget_hover("popup");
    run_xdotool("click --delay 0 --repeat 9 5");
    await_frames();
    return find_unvisited();
}

// Clicks the widget and, if that opens a menu, one item. It is visited once no item is left.
static void visit_widget(const char *name) {
    click_widget(name);
    const char *item = widget_is_visible("popup") ? find_unvisited_item() : NULL;
    map_add(&visited, test_arena(), get_widget_key(item ? item : name), 0);
    if (item) click_widget(item);
    close_popups("Return"); // accepts a dialog's default
}

// The states

static void select_target(const char *target) {
    send_request("select", ph_arena_format(test_arena(), "{'targets': ['%s']}", target));
}

static void open_main_scene(void) {
    send_request("stop", "{}");
    send_request("discard", "{}");
    test_write("level/main.scene.toml", scene);
    send_request("open", ph_arena_format(test_arena(), "{'path': '%s', 'discard': true}",
                                         test_path("level")));
    send_request("view", "{'reset': true}");
}

static void move_ball(int height) {
    send_request("set", ph_arena_format(
                            test_arena(),
                            "{'target': 'object:ball', 'key': 'at', 'value': [0, %d, 0]}", height));
}

static void enter_editing(void) {
    open_main_scene();
    move_ball(4);
    move_ball(5);
    send_request("undo", "{}");
    select_target("object:ball");
}

static void enter_prefab_instance(void) {
    open_main_scene();
    select_target("object:hut");
}

static void enter_material(void) {
    open_main_scene();
    select_target("material:red");
}

static void enter_prefab(void) {
    open_main_scene();
    send_request("open_prefab", "{'path': 'hut.prefab.toml'}");
}

static void enter_past(void) {
    open_main_scene();
    send_request("play", "{'paused': true}");
    move_ball(4);
    send_request("step", "{'ticks': 120}");
    send_request("seek", "{'tick': 10}");
    select_target("object:ball");
}

static void enter_branch(void) {
    enter_past();
    send_request("branch", "{}");
}

static bool has_same_state(const ph_value *a, const ph_value *b) {
    static const char *const keys[] = {"state",   "tick",       "revision", "unsaved",
                                       "pending", "has_future", "session"};
    for (size_t i = 0; i < PH_COUNT(keys); i++) {
        const ph_value first = get_value(a, keys[i]), second = get_value(b, keys[i]);
        if (!ph_value_equal(&first, &second)) return false;
    }
    return true;
}

static void visit_state(void (*enter)(void)) {
    const ph_value *expected = NULL, *selection = NULL;
    for (const char *name = ""; name;) {
        if (!expected || !has_same_state(expected, call_method("status")) ||
            !ph_value_equal(selection, call_method("selection"))) {
            enter();
            selection = call_method("selection");
            expected = await_frames();
        }
        close_popups("Escape");
        name = find_unvisited();
        if (name) visit_widget(name);
    }
}

// A menu may have items that only this state enables.
static void forget_menus(void) {
    text_map kept = {0};
    for (uint32_t i = 0; i < visited.capacity; i++) {
        const char *key = visited.buckets[i].key;
        if (key && !text_ends_with(key, "-menu")) map_add(&kept, test_arena(), key, 0);
    }
    visited = kept;
}

static void visit_context_menu(void) {
    for (const char *item = ""; item;) {
        enter_editing();
        await_frames();
        close_popups("Escape");
        widget_hover("viewport");
        run_xdotool("click 3");
        AWAIT(widget_is_visible("popup/add-here"));
        item = find_unvisited_item();
        if (item) {
            map_add(&visited, test_arena(), get_widget_key(item), 0);
            click_widget(item);
        }
    }
    close_popups("Escape");
}

// Each of these buttons disables or enables another, so their order matters.
static void visit_history_tools(void) {
    static const char *const names[] = {"bottom/timeline", "bottom/zoom-in",     "bottom/zoom-out",
                                        "bottom/zoom-in",  "bottom/zoom-to-fit", "bottom/compare"};
    enter_past();
    move_ball(6);
    send_request("step", "{'ticks': 120}");
    await_frames();
    for (size_t i = 0; i < PH_COUNT(names); i++) click_widget(names[i]);
    // The panel starts a comparison by itself, and has a Cancel button in that position meanwhile.
    AWAIT((click_widget("bottom/start-comparison"), map_has(&activated, "start-comparison")));
}

static void click_when_enabled(const char *name) {
    AWAIT(widget_is_enabled(name));
    await_frames();
    click_widget(name);
}

// Without a scene the editor does not listen, so the pointer can't wait for frames.
static void visit_load_errors(void) {
    widget_hover("problems/retry");
    test_write("level/main.scene.toml", scene);
    widget_click("problems/retry");
    click_count++;
    map_add(&activated, test_arena(), "retry", 0);
    AWAIT(widget_is_visible("viewport"));
}

static void visit_broken_scene(void) {
    open_main_scene();
    await_frames();
    test_write("level/main.scene.toml", broken_scene);
    click_when_enabled("broken/show-problems");
}

// CMake blocks on the FIFO, so each build lasts until it is cancelled, and nothing is compiled.
static void visit_game_project(void) {
    static const char *const items[] = {"simulate",     "watch",  "reload",
                                        "cancel-build", "launch", "cancel-build"};
    test_write("game/project.toml", "[game]\ntarget = 'game'\n");
    test_write("game/main.scene.toml", "");
    test_write("game/CMakeLists.txt", "message(FATAL_ERROR)\n");
    test_write("game/build/development/CMakeCache.txt",
               "CMAKE_HOME_DIRECTORY:INTERNAL=/elsewhere\n");
    REQUIRE(mkfifo(test_path("fifo"), 0600) == 0);
    send_request("open", ph_arena_format(test_arena(), "{'path': '%s', 'discard': true}",
                                         test_path("game")));
    click_when_enabled("setup/repair");
    test_write("game/CMakeLists.txt", "execute_process(COMMAND cat ${CMAKE_SOURCE_DIR}/../fifo)\n");
    for (size_t i = 0; i < PH_COUNT(items); i++) {
        click_when_enabled("toolbar/play-menu");
        click_when_enabled(ph_arena_format(test_arena(), "popup/%s", items[i]));
    }
}

static bool is_game_action(const char *name) {
    for (size_t i = 0; i < PH_COUNT(game_actions); i++) {
        if (text_equal(game_actions[i], name)) return true;
    }
    return false;
}

TEST(every_button_and_menu_item_can_be_clicked_and_each_action_has_one) {
    static void (*const states[])(void) = {enter_editing,  enter_prefab_instance,
                                           enter_material, enter_prefab,
                                           enter_past,     enter_branch};
    test_write(
        "level/project.toml",
        "[project]\nscene = 'main.scene.toml'\n[tunables.jump]\ntype = 'float'\ndefault = 1\n");
    test_write("level/main.scene.toml", broken_scene);
    test_write("level/hut.prefab.toml", "[[object]]\nname = 'door'\nmesh = 'box'\n");
    test_write("config/playhead/preferences.toml", "code_editor = 'true'\nterminal = 'true'\n");
    setenv("XDG_CONFIG_HOME", test_path("config"), true);
    setenv("XDG_DATA_HOME", test_path("data"), true);
    // The test takes thousands of frames, so Mesa draws none, and they wait for no refresh. Its
    // null driver crashes on a thread of its own.
#ifndef __SANITIZE_ADDRESS__ // that driver also leaks
    setenv("GALLIUM_NOOP", "1", true);
    setenv("GALLIUM_THREAD", "0", true);
#endif
    setenv("PLAYHEAD_FRAME_RATE", "400", true);
    editor_launch(test_path("level"));
    visit_load_errors();
    connection = client_open(test_path("socket"), NULL);
    for (size_t i = 0; i < PH_COUNT(states); i++) {
        forget_menus();
        visit_state(states[i]);
    }
    visit_history_tools();
    visit_context_menu();
    visit_broken_scene();
    visit_game_project();
    AWAIT(!desktop_title_contains("*"));
    close(connection.socket);
    widget_click("toolbar/scene-menu");
    widget_click("popup/quit");
    assert_int_equal(desktop_wait(), 0);
    map_add(&activated, test_arena(), "quit", 0);

    // An action without a title is only a key.
    const char *missed = "";
    for (size_t i = 0; i < PH_COUNT(actions); i++) {
        if (actions[i].title[0] && !is_game_action(actions[i].name) &&
            !map_has(&activated, actions[i].name))
            missed = ph_arena_format(test_arena(), "%s %s", missed, actions[i].name);
    }
    if (missed[0]) FAIL("no state offered a widget for:%s", missed);
}
