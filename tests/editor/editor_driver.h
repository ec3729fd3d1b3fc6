// Drives the editor's real window. Widgets are identified by name, such as "toolbar/play" or
// "viewport"; docs/editor.md describes the widget map that holds their regions.
#ifndef PH_EDITOR_DRIVER_H
#define PH_EDITOR_DRIVER_H

#include "editor/rpc_client.h"
#include "player/player_fixture.h"
#include "player/x11_fixture.h"

extern const char playhead_program[];

// Runs `playhead edit`, and waits for its first frame.
pid_t editor_launch_with_pixels(const char *path);
// The same, but Mesa's software renderer skips rasterization, which is most of a test's time.
pid_t editor_launch(const char *path);
// Sends a command over the editor's socket and returns its result.
const ph_value *editor_call(const char *method, const char *params);
// True if `get` returns the JSON `expected` or, when `expected` is NULL, fails.
bool editor_key_equals(const char *target, const char *key, const char *expected);

ph_value read_widget_map(void);
bool widget_is_visible(const char *name);
bool widget_is_enabled(const char *name);
// These wait until the widget is visible.
region widget_get_region(const char *name);
void widget_hover(const char *name);
// Waits until the widget is enabled.
void widget_click(const char *name);
// Replaces a field's text, and presses Enter.
void widget_type(const char *name, const char *text);
void widget_drag(const char *name, int x, int y);
// Selects `choice` from the drop-down list of the field `name`.
void widget_choose(const char *name, const char *choice);
void menu_choose(const char *menu, const char *item);
// Returns the number of visible widgets in `area`.
uint32_t widget_count(const char *area);

// `state` is as in the window title: "Editing", "Playing", "Paused" and so on.
bool editor_state_is(const char *state);
// Returns a pixel just above the center, which the edge-on grid covers.
rgb read_viewport_center(void);
uint64_t hash_viewport_pixels(void);

#endif
