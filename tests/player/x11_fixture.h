// A private X display with one program's window, driven by real key and mouse events. The tests are
// skipped if Xvfb or xdotool is missing.
#ifndef PH_X11_FIXTURE_H
#define PH_X11_FIXTURE_H

#include "player/child_process.h"
#include "support/test.h"

// In pixels, from the window's top left.
typedef struct region {
    int x, y, width, height;
} region;

typedef struct rgb {
    int r, g, b;
} rgb;

// Starts `argv` as the child "program", and waits until its window is mapped and focused. First
// kills any program left by an earlier test.
pid_t desktop_launch(const char *const *argv);
// Waits for the program to end, and returns its exit status.
int desktop_wait(void);
// Sends WM_DELETE_WINDOW, then waits for the exit status.
int desktop_close(void);

// Evaluates `condition` after each X event and at short intervals, since pixels and files raise no
// events.
#define AWAIT(condition)                                                                           \
    for (const double since = desktop_get_time(); !(condition);)                                   \
    desktop_poll(since, __FILE__, __LINE__, #condition)
double desktop_get_time(void);
void desktop_poll(double since, const char *file, int line, const char *condition);

// Runs xdotool with the formatted arguments, split at spaces. WINDOW is replaced by the window's
// id.
void run_xdotool(const char *format, ...) PH_PRINTF(1, 2);
void desktop_type(const char *text);
void desktop_move_pointer(int x, int y);
// These two start no xdotool, which takes longer than a frame. `keysym` is such as "Escape".
void desktop_click_at(int x, int y);
void desktop_press_key(const char *keysym);
void desktop_set_focus(bool focused);
// Such as "fr". Restore "us" afterwards, since the display outlasts a test.
void desktop_set_keyboard_layout(const char *layout);

bool desktop_title_contains(const char *part);
region desktop_get_window_region(void);
rgb desktop_read_pixel(int x, int y);
uint64_t desktop_hash_pixels(region area);
bool desktop_pointer_is_grabbed(void);
// True while the program's latest request to the window manager is for full screen.
bool desktop_full_screen_is_requested(void);

static inline bool is_red(rgb c) { return c.r > 100 && c.r > 2 * c.g && c.r > 2 * c.b; }
static inline bool is_blue(rgb c) { return c.b > 100 && c.b > 2 * c.r && c.b > 2 * c.g; }

#endif
