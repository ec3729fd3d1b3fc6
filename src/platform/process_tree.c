#include "platform/process_tree.h"

#include "base/strings.h"
#include "platform/file_io.h"
#include "platform/real_time.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#define KILL_TIMEOUT_SECONDS 2.0
enum { KILL_RETRY_MICROSECONDS = 200 };

enum { BACKGROUND_NICENESS = 5 };

int os_become_subreaper(void) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, SIGTERM);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    return signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
}

int os_fork_child(void) {
    const pid_t parent = getpid();
    const pid_t child = fork();
    if (child != 0) return child;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(EXIT_FAILURE);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    setpgid(0, 0);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    return 0;
}

void os_enter_background(void) {
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + BACKGROUND_NICENESS);
    prctl(PR_SET_DUMPABLE, 0);
    const int null_device = open("/dev/null", O_WRONLY);
    if (null_device < 0) _exit(EXIT_FAILURE);
    dup2(null_device, STDOUT_FILENO);
    dup2(null_device, STDERR_FILENO);
}

bool os_try_reap(int pid, os_exit *exit_status) {
    int status;
    if (waitpid(pid, &status, WNOHANG) <= 0) return false;
    *exit_status = WIFEXITED(status) ? (os_exit){.status = WEXITSTATUS(status)}
                                     : (os_exit){.signal = WTERMSIG(status)};
    return true;
}

bool os_reap_or_kill_child(int pid) {
    if (waitpid(pid, NULL, WNOHANG) != 0) return true;
    os_kill_child(pid);
    return false;
}

int os_reap_child(int descriptor, os_exit *exit_status) {
    struct signalfd_siginfo signal;
    while (read(descriptor, &signal, sizeof signal) > 0) continue;
    // WNOWAIT keeps the pid reserved, so that it still identifies this child's process group.
    siginfo_t info = {0};
    if (waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid == 0) return 0;
    kill(-info.si_pid, SIGKILL);
    os_try_reap(info.si_pid, exit_status);
    return info.si_pid;
}

bool os_kill_child(int pid) {
    kill(-pid, SIGKILL);
    return kill(pid, SIGKILL) == 0;
}

uint32_t os_kill_children(bool (*should_keep)(void *context, int pid), void *context) {
    ph_buffer list = {0};
    os_read_file("/proc/thread-self/children", &list, NULL);
    ph_buffer_append(&list, "", 1);
    uint32_t killed = 0;
    char *next = (char *)list.data;
    for (int pid; (pid = (int)strtol(next, &next, 10)) > 0;) {
        if (!should_keep || !should_keep(context, pid)) killed += os_kill_child(pid);
    }
    ph_buffer_free(&list);
    return killed;
}

void os_kill_descendants(void) {
    // Each exit may reparent more orphans to this process. A traced process can't be reaped until
    // its debugger detaches, so the wait has a timeout.
    const double deadline = os_now() + KILL_TIMEOUT_SECONDS;
    while (os_kill_children(NULL, NULL) > 0 && os_now() < deadline) {
        if (waitpid(-1, NULL, WNOHANG) <= 0) usleep(KILL_RETRY_MICROSECONDS);
    }
}

void os_request_stack_dump(int pid) { kill(pid, SIGQUIT); }

bool os_is_stopped(int pid) {
    char path[32];
    text_format(path, sizeof path, "/proc/%d/stat", pid);
    ph_buffer text = {0};
    os_read_file(path, &text, NULL);
    ph_buffer_append(&text, "\0\0", 3);
    // The state follows the program's name, which may contain any character.
    const char *name_end = strrchr((const char *)text.data, ')');
    const bool is_stopped = name_end && (name_end[2] == 't' || name_end[2] == 'T');
    ph_buffer_free(&text);
    return is_stopped;
}

double os_get_cpu_seconds(int pid) {
    clockid_t clock;
    struct timespec used;
    if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &used) != 0) return 0;
    return (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
}

const char *os_describe_signal(int signal) { return strsignal(signal); }

const char *os_get_signal_name(int signal) { return sigabbrev_np(signal); }
