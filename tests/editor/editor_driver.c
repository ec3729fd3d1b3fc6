#include "editor/editor_driver.h"

#include <stdlib.h>
#include <unistd.h>

const char playhead_program[] = BINARY_DIR "/bin/playhead";

ph_value read_widget_map(void) {
    const ph_bytes text = test_read(test_path("widgets.json"));
    return parse_json((const char *)text.data, text.size);
}

static const ph_value *find_widget(const char *name) {
    const ph_value map = read_widget_map();
    return ph_value_member(&map, name);
}

pid_t editor_launch_with_pixels(const char *path) {
    setenv("PLAYHEAD_WIDGET_MAP", test_write("widgets.json", "{}"), true);
    setenv("XDG_STATE_HOME", test_path(".state"), true);
    const pid_t editor =
        desktop_launch(ARGV(playhead_program, "edit", path, "--listen", test_path("socket")));
    AWAIT(widget_is_visible("toolbar"));
    return editor;
}

pid_t editor_launch(const char *path) {
    setenv("LP_NO_RAST", "1", true);
    const pid_t editor = editor_launch_with_pixels(path);
    unsetenv("LP_NO_RAST");
    return editor;
}

const ph_value *editor_call(const char *method, const char *params) {
    const client connection = client_open(test_path("socket"), NULL);
    const ph_value *result = client_call(connection, method, params);
    close(connection.socket);
    return result;
}

bool editor_key_equals(const char *target, const char *key, const char *expected) {
    const client connection = client_open(test_path("socket"), NULL);
    const ph_value response =
        client_request(connection, "get",
                       ph_arena_format(test_arena(), "{'target': '%s', 'key': '%s'}", target, key));
    close(connection.socket);
    return expected ? json_equals(&response, "result", expected)
                    : !ph_value_member(&response, "result");
}

bool widget_is_visible(const char *name) { return find_widget(name) != NULL; }

bool widget_is_enabled(const char *name) {
    const ph_value *enabled = ph_value_member(find_widget(name), "enabled");
    return enabled && enabled->boolean;
}

region widget_get_region(const char *name) {
    const ph_value *widget = NULL;
    AWAIT((widget = find_widget(name)));
    return (region){(int)require_number_at(widget, "x"), (int)require_number_at(widget, "y"),
                    (int)require_number_at(widget, "width"),
                    (int)require_number_at(widget, "height")};
}

// Repeats until the widget's region stops changing.
void widget_hover(const char *name) {
    for (region r = widget_get_region(name), before = {0}; memcmp(&r, &before, sizeof r) != 0;) {
        desktop_move_pointer(r.x + r.width / 2, r.y + r.height / 2);
        before = r;
        r = widget_get_region(name);
    }
}

static void hover_when_enabled(const char *name) {
    for (const double since = desktop_get_time(); !widget_is_enabled(name);)
        desktop_poll(since, __FILE__, __LINE__, name);
    widget_hover(name);
}

void widget_click(const char *name) {
    hover_when_enabled(name);
    run_xdotool("click --delay 0 1");
}

void widget_type(const char *name, const char *text) {
    widget_click(name);
    AWAIT(widget_is_visible("typing"));
    desktop_type(text);
    run_xdotool("key Return");
    AWAIT(!widget_is_visible("typing"));
}

void widget_drag(const char *name, int x, int y) {
    hover_when_enabled(name);
    run_xdotool("mousedown 1 mousemove_relative -- %d %d", x / 2, y / 2);
    AWAIT(widget_is_visible("dragging"));
    run_xdotool("mousemove_relative -- %d %d mouseup 1", x - x / 2, y - y / 2);
    AWAIT(!widget_is_visible("dragging"));
}

void widget_choose(const char *name, const char *choice) {
    widget_click(name);
    widget_click(ph_arena_format(test_arena(), "choices/%s", choice));
    AWAIT(!widget_is_visible("popup"));
}

void menu_choose(const char *menu, const char *item) {
    widget_click(ph_arena_format(test_arena(), "toolbar/%s-menu", menu));
    widget_click(ph_arena_format(test_arena(), "popup/%s", item));
    AWAIT(!widget_is_visible(ph_arena_format(test_arena(), "popup/%s", item)));
}

uint32_t widget_count(const char *area) {
    const ph_value map = read_widget_map();
    const size_t length = strlen(area);
    uint32_t count = 0;
    for (uint32_t i = 0; i < map.count; i++) {
        const char *name = map.members[i].key;
        count += strncmp(name, area, length) == 0 && name[length] == '/';
    }
    return count;
}

bool editor_state_is(const char *state) {
    return desktop_title_contains(ph_arena_format(test_arena(), "(%s)", state));
}

rgb read_viewport_center(void) {
    const region r = widget_get_region("viewport");
    return desktop_read_pixel(r.x + r.width / 2, r.y + r.height / 2 - 8);
}

uint64_t hash_viewport_pixels(void) { return desktop_hash_pixels(widget_get_region("viewport")); }
