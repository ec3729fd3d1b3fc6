#include "player/x11_fixture.h"

#include "base/strings.h"
#include "platform/real_time.h"

#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <X11/extensions/XTest.h>

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_INTERVAL_MS = 20, MAX_ARGUMENTS = 48 };

static const double timeout_seconds = 60;

static Display *display;
static Window window;
static pid_t program;
static bool full_screen_requested;

static Atom intern_atom(const char *name) { return XInternAtom(display, name, False); }

// A window may be destroyed or resized between two requests.
static int ignore_error(Display *from, XErrorEvent *error) {
    (void)from;
    (void)error;
    return 0;
}

// Xvfb writes its display number once it is ready, and exits when its last client disconnects.
static void start_display(void) {
    if (child_wait(child_start("xdotool", ARGV("xdotool", "help"))) == CHILD_NOT_FOUND) {
        test_skip_all("xdotool");
    }
    int ready[2];
    REQUIRE(pipe(ready) == 0);
    const char *descriptor = ph_arena_format(test_arena(), "%d", ready[1]);
    const pid_t server =
        child_start("xvfb", ARGV("Xvfb", "-displayfd", descriptor, "-nolisten", "tcp", "-terminate",
                                 "-screen", "0", "1024x640x24"));
    close(ready[1]);
    char name[16] = ":";
    for (char *at = name + 1; at < name + 15 && read(ready[0], at, 1) == 1 && *at != '\n';) at++;
    close(ready[0]);
    name[strcspn(name, "\n")] = '\0';
    if (!name[1] && child_wait(server) == CHILD_NOT_FOUND) test_skip_all("Xvfb");

    display = name[1] ? XOpenDisplay(name) : NULL;
    if (!display) FAIL("Xvfb did not start: %s", child_read_stderr("xvfb"));
    XSetErrorHandler(ignore_error);
    XSelectInput(display, DefaultRootWindow(display), SubstructureNotifyMask);
    XAutoRepeatOff(display);
    XSync(display, False);
    setenv("DISPLAY", name, true);
    setenv("SDL_VIDEODRIVER", "x11", true);
}

// `window` is the program's first, or the one that replaces it, and never that of a game that the
// program has launched.
static void process_events(void) {
    while (XPending(display)) {
        XEvent event;
        XNextEvent(display, &event);
        if (event.type == DestroyNotify && event.xdestroywindow.window == window) {
            window = None;
        } else if (event.type == MapNotify && !event.xmap.override_redirect && window == None) {
            window = event.xmap.window;
            XSelectInput(display, window, PropertyChangeMask);
        } else if (event.type == ClientMessage &&
                   event.xclient.message_type == intern_atom("_NET_WM_STATE") &&
                   (Atom)event.xclient.data.l[1] == intern_atom("_NET_WM_STATE_FULLSCREEN")) {
            full_screen_requested = event.xclient.data.l[0] != 0;
        }
    }
}

static bool program_has_exited(void) {
    siginfo_t info = {0};
    waitid(P_PID, (id_t)program, &info, WEXITED | WNOHANG | WNOWAIT);
    return info.si_pid != 0;
}

double desktop_get_time(void) { return os_now(); }

void desktop_poll(double since, const char *file, int line, const char *condition) {
    if (program_has_exited() || os_now() - since > timeout_seconds) {
        test_fail(file, line, "never true: %s\n%s", condition, child_read_stderr("program"));
    }
    XFlush(display);
    poll(&(struct pollfd){.fd = ConnectionNumber(display), .events = POLLIN}, 1, POLL_INTERVAL_MS);
    process_events();
}

pid_t desktop_launch(const char *const *argv) {
    if (!display) start_display();
    if (program) {
        kill(program, SIGKILL);
        child_wait(program);
    }
    XWarpPointer(display, None, DefaultRootWindow(display), 0, 0, 0, 0, 0, 0);
    XSync(display, True);
    window = None;
    full_screen_requested = false;
    program = child_start("program", argv);
    AWAIT(window != None);
    desktop_set_focus(true);
    return program;
}

int desktop_wait(void) {
    const int status = child_wait(program);
    program = 0;
    return status;
}

int desktop_close(void) {
    XEvent event = {.xclient = {.type = ClientMessage,
                                .window = window,
                                .message_type = intern_atom("WM_PROTOCOLS"),
                                .format = 32,
                                .data.l = {(long)intern_atom("WM_DELETE_WINDOW"), CurrentTime}}};
    XSendEvent(display, window, False, NoEventMask, &event);
    XSync(display, False);
    return desktop_wait();
}

void desktop_set_keyboard_layout(const char *layout) {
    assert_int_equal(child_wait(child_start("setxkbmap", ARGV("setxkbmap", layout))), 0);
}

void run_xdotool(const char *format, ...) {
    char line[512];
    va_list arguments;
    va_start(arguments, format);
    text_vformat(line, sizeof line, format, arguments);
    va_end(arguments);

    const char *id = ph_arena_format(test_arena(), "%lu", window);
    const char *argv[MAX_ARGUMENTS + 1] = {"xdotool"};
    int count = 1;
    for (const char *word = strtok(line, " "); word; word = strtok(NULL, " ")) {
        REQUIRE(count < MAX_ARGUMENTS);
        argv[count++] = text_equal(word, "WINDOW") ? id : word;
    }
    if (child_wait(child_start("xdotool", argv)) != 0) FAIL("%s", child_read_stderr("xdotool"));
}

void desktop_type(const char *text) {
    const pid_t child = child_start("xdotool", ARGV("xdotool", "type", "--delay", "1", "--", text));
    if (child_wait(child) != 0) FAIL("%s", child_read_stderr("xdotool"));
}

void desktop_move_pointer(int x, int y) { run_xdotool("mousemove --window WINDOW %d %d", x, y); }

void desktop_click_at(int x, int y) {
    XWarpPointer(display, None, window, 0, 0, 0, 0, x, y);
    XTestFakeButtonEvent(display, Button1, True, CurrentTime);
    XTestFakeButtonEvent(display, Button1, False, CurrentTime);
    XSync(display, False);
}

void desktop_press_key(const char *keysym) {
    const KeyCode code = XKeysymToKeycode(display, XStringToKeysym(keysym));
    XTestFakeKeyEvent(display, code, True, CurrentTime);
    XTestFakeKeyEvent(display, code, False, CurrentTime);
    XSync(display, False);
}

void desktop_set_focus(bool focused) {
    XSetInputFocus(display, focused ? window : None, RevertToNone, CurrentTime);
    XSync(display, False);
}

bool desktop_title_contains(const char *part) {
    XTextProperty title = {0};
    XGetTextProperty(display, window, &title, intern_atom("_NET_WM_NAME"));
    const bool has = title.value && strstr((const char *)title.value, part);
    XFree(title.value);
    return has;
}

region desktop_get_window_region(void) {
    XWindowAttributes attributes = {0};
    XGetWindowAttributes(display, window, &attributes);
    return (region){0, 0, attributes.width, attributes.height};
}

static XImage *capture_image(region area) {
    XImage *image = XGetImage(display, window, area.x, area.y, (unsigned)area.width,
                              (unsigned)area.height, AllPlanes, ZPixmap);
    if (!image) FAIL("the window has no pixels at %d, %d", area.x, area.y);
    return image;
}

rgb desktop_read_pixel(int x, int y) {
    XImage *image = capture_image((region){x, y, 1, 1});
    const unsigned long pixel = XGetPixel(image, 0, 0);
    XDestroyImage(image);
    return (rgb){(int)(pixel >> 16 & 0xff), (int)(pixel >> 8 & 0xff), (int)(pixel & 0xff)};
}

uint64_t desktop_hash_pixels(region area) {
    XImage *image = capture_image(area);
    uint64_t hash = 0;
    for (int y = 0; y < area.height; y++) {
        for (int x = 0; x < area.width; x++) {
            hash = hash * 0x100000001b3 + (XGetPixel(image, x, y) & 0xffffff);
        }
    }
    XDestroyImage(image);
    return hash;
}

// Grabs the server first, so that this pointer grab can't make the program's fail.
bool desktop_pointer_is_grabbed(void) {
    XGrabServer(display);
    const int result = XGrabPointer(display, window, True, 0, GrabModeAsync, GrabModeAsync, None,
                                    None, CurrentTime);
    XUngrabPointer(display, CurrentTime);
    XUngrabServer(display);
    XSync(display, False);
    return result == AlreadyGrabbed;
}

bool desktop_full_screen_is_requested(void) { return full_screen_requested; }
