#include "player/child_process.h"

#include "support/test.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *get_stream_path(const char *name, const char *stream) {
    return test_path(ph_arena_format(test_arena(), "%s.%s", name, stream));
}

pid_t child_start(const char *name, const char *const *argv) {
    const int out =
        open(get_stream_path(name, "out"), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    const int err =
        open(get_stream_path(name, "err"), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    REQUIRE(out >= 0 && err >= 0);
    const pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        dup2(out, STDOUT_FILENO);
        dup2(err, STDERR_FILENO);
        execvp(argv[0], (char *const *)argv);
        _exit(CHILD_NOT_FOUND);
    }
    close(out);
    close(err);
    REQUIRE(child > 0);
    return child;
}

int child_wait(pid_t child) {
    int status = 0;
    REQUIRE(waitpid(child, &status, 0) == child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

const char *child_read_stdout(const char *name) {
    return (const char *)test_read(get_stream_path(name, "out")).data;
}

const char *child_read_stderr(const char *name) {
    return (const char *)test_read(get_stream_path(name, "err")).data;
}

double require_number_at(const ph_value *value, const char *dotted_key) {
    const ph_value *found = ph_value_at(value, dotted_key);
    double number = 0;
    if (!found || !ph_value_as_number(found, &number)) FAIL("there is no number at %s", dotted_key);
    return number;
}
