// The recording of a run that a signal ends.
#include "player/child_process.h"
#include "player/player_fixture.h"

#include "platform/real_time.h"

#include <playhead/recording.h>

#include <signal.h>
#include <unistd.h>

enum { WARNING_TICK = 500, SIGNAL_EXIT_BASE = 128, TIMEOUT_SECONDS = 60 };

static void wait_for_stderr(const char *expected) {
    const double deadline = os_now() + TIMEOUT_SECONDS;
    while (access(test_path("probe.err"), F_OK) != 0 ||
           !strstr(child_read_stderr("probe"), expected)) {
        REQUIRE(os_now() < deadline);
        os_sleep(0.005);
    }
}

TEST(a_signal_keeps_its_effect_and_the_recording_has_every_completed_tick) {
    static const int signals[] = {SIGTERM, SIGABRT, SIGKILL};
    const char *project = write_probe_project((probe_desc){.warn_at = WARNING_TICK});
    const char *path = test_path("run.recording");
    for (size_t i = 0; i < PH_COUNT(signals); i++) {
        unlink(path);
        unlink(test_path("probe.err"));
        const pid_t game =
            child_start("probe", ARGV(probe_program, project, "--headless", "--record", path));
        wait_for_stderr("running low");
        kill(game, signals[i]);
        assert_int_equal(child_wait(game), SIGNAL_EXIT_BASE + signals[i]);
        // Only a killed game does not wait for its recording.
        if (signals[i] == SIGKILL) wait_for_stderr("The run is recorded");
        ph_recording *recording = ph_recording_read(path, &test_error);
        REQUIRE(recording);
        REQUIRE(ph_journal_get_info(recording->journal).last_tick >= WARNING_TICK - 1);
        ph_recording_destroy(recording);
    }
}
