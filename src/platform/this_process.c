#include "platform/this_process.h"

#include "base/strings.h"
#include "platform/file_io.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

bool os_has_other_threads(const char *ignored_prefix) {
    ph_arena arena = {0};
    uint32_t thread_count = 0;
    for (const char **task = os_glob(&arena, "/proc/self/task", "*"); *task; task++) {
        const char *line = os_read_text(&arena, ph_arena_format(&arena, "%scomm", *task));
        thread_count += !line || !text_starts_with(line, ignored_prefix);
    }
    ph_arena_free(&arena);
    return thread_count != 1;
}

void os_set_default_variable(const char *name, const char *value) { setenv(name, value, false); }

void os_ignore_broken_pipes(void) { signal(SIGPIPE, SIG_IGN); }

void os_set_process_timeout(unsigned seconds) { alarm(seconds); }

void os_allow_debuggers(void) {
    prctl(PR_SET_DUMPABLE, 1);
    prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
}

bool os_is_traced(void) {
    ph_arena arena = {0};
    const char *status = os_read_text(&arena, "/proc/self/status");
    const bool is_traced = status && !strstr(status, "\nTracerPid:\t0\n");
    ph_arena_free(&arena);
    return is_traced;
}

void os_become_worker(void) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    // First, because a process that is not dumpable no longer owns this file.
    const int score = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
    if (score >= 0) {
        dprintf(score, "1000");
        close(score);
    }
    prctl(PR_SET_DUMPABLE, 0);
}
