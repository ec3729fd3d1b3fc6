// A game's own executable under a headless Weston, which draws no title bars, at scale 2.
#include "player/player_fixture.h"
#include "player/x11_fixture.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t start_weston(void) {
    if (child_wait(child_start("weston", ARGV("weston", "--version"))) == CHILD_NOT_FOUND)
        test_skip_all("weston");
    setenv("XDG_RUNTIME_DIR", test_directory(), true);
    setenv("WAYLAND_DISPLAY", "wayland-test", true);
    const pid_t weston =
        child_start("weston", ARGV("weston", "--backend=headless-backend.so", "--no-config",
                                   "--scale=2", "--socket=wayland-test"));
    // Weston has no way to announce that it is ready, other than its socket.
    while (access(test_path("wayland-test"), F_OK) != 0) {
        if (waitpid(weston, NULL, WNOHANG) != 0) FAIL("%s", child_read_stderr("weston"));
        usleep(10000);
    }
    return weston;
}

static void stop_weston(pid_t weston) {
    kill(weston, SIGTERM);
    child_wait(weston);
}

TEST(a_window_has_twice_as_many_pixels_as_points_at_scale_2) {
    const char *project = write_probe_project((probe_desc){0});
    const pid_t weston = start_weston();
    const pid_t game =
        child_start("game", ARGV("env", "-u", "DISPLAY", "-u", "SDL_VIDEODRIVER",
                                 "WAYLAND_DEBUG=client", "LIBGL_ALWAYS_SOFTWARE=1", probe_program,
                                 project, "--size=100x60", "--ticks=10"));
    assert_int_equal(child_wait(game), 0);
    assert_contains(child_read_stderr("game"), ", 200, 120, "); // the size of a buffer in the trace
    stop_weston(weston);
}

TEST(x11_is_preferred_to_a_compositor_that_draws_no_title_bars) {
    const char *project = write_probe_project((probe_desc){0});
    const pid_t weston = start_weston();
    desktop_launch(ARGV("env", "-u", "SDL_VIDEODRIVER", probe_program, project, "--size=64x64"));
    assert_int_equal(desktop_close(), 0);
    stop_weston(weston);
}
