#include "platform/event_loop.h"

#include "base/allocation.h"
#include "base/strings.h"
#include "platform/file_io.h"
#include "platform/line_reader.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <spawn.h>
#include <unistd.h>
#include <uv.h>

// Each starts with its libuv handle, so that one pointer serves as both.

struct os_loop {
    uv_loop_t uv;
};

struct os_watch {
    uv_poll_t uv;
    os_callback *ready;
    int events;
};

struct os_timer {
    uv_timer_t uv;
    os_callback *callback;
};

struct os_process {
    uv_signal_t uv;                                     // SIGCHLD
    void (*exited)(void *context, os_exit exit_status); // NULL after os_process_terminate
    os_line_reader *output;
    int pid, lock_descriptor;
    bool reaped, is_detached;
};

static void free_handle(uv_handle_t *handle) { free(handle); }

os_loop *os_loop_create(void) {
    os_loop *loop = HEAP_NEW(os_loop, 1);
    if (uv_loop_init(&loop->uv) == 0) return loop;
    free(loop);
    return NULL;
}

static void close_if_detached(uv_handle_t *handle, void *context) {
    (void)context;
    if (handle->type == UV_SIGNAL && ((os_process *)handle)->is_detached && !uv_is_closing(handle))
        uv_close(handle, free_handle);
}

void os_loop_destroy(os_loop *loop) {
    uv_walk(&loop->uv, close_if_detached, NULL);
    uv_run(&loop->uv, UV_RUN_DEFAULT);
    PH_ASSERT(uv_loop_close(&loop->uv) == 0);
    free(loop);
}

void os_loop_run(os_loop *loop, bool wait) {
    uv_run(&loop->uv, wait ? UV_RUN_ONCE : UV_RUN_NOWAIT);
}

int os_loop_get_descriptor(const os_loop *loop) { return uv_backend_fd(&loop->uv); }

int os_loop_get_timeout_ms(const os_loop *loop) {
    return uv_loop_alive(&loop->uv) ? uv_backend_timeout(&loop->uv) : -1;
}

static void on_ready(uv_poll_t *handle, int status, int events) {
    (void)status, (void)events; // the callback's own read reports the details
    ((os_watch *)handle)->ready(handle->data);
}

os_watch *os_watch_start(os_loop *loop, int descriptor, os_callback *ready, void *context) {
    os_watch *watch = HEAP_NEW(os_watch, 1);
    PH_ASSERT(uv_poll_init(&loop->uv, &watch->uv, descriptor) == 0);
    watch->uv.data = context;
    watch->ready = ready;
    os_watch_set_events(watch, true, false);
    return watch;
}

void os_watch_set_events(os_watch *watch, bool reads, bool writes) {
    const int events = (reads ? UV_READABLE : 0) | (writes ? UV_WRITABLE : 0);
    // libuv stops a watch whose descriptor reports an error.
    if (events != watch->events || !uv_is_active((uv_handle_t *)&watch->uv)) {
        uv_poll_start(&watch->uv, events, on_ready);
    }
    watch->events = events;
}

void os_watch_stop(os_watch **watch) {
    if (*watch) uv_close((uv_handle_t *)*watch, free_handle);
    *watch = NULL;
}

static void on_due(uv_timer_t *handle) { ((os_timer *)handle)->callback(handle->data); }

os_timer *os_timer_create(os_loop *loop, os_callback *callback, void *context) {
    os_timer *timer = HEAP_NEW(os_timer, 1);
    uv_timer_init(&loop->uv, &timer->uv);
    timer->uv.data = context;
    timer->callback = callback;
    return timer;
}

void os_timer_set(os_timer *timer, double seconds) {
    uv_update_time(timer->uv.loop);
    uv_timer_start(&timer->uv, on_due, (uint64_t)ceil(seconds * 1000), 0);
}

void os_timer_destroy(os_timer **timer) {
    if (*timer) uv_close((uv_handle_t *)*timer, free_handle);
    *timer = NULL;
}

static void on_child_signal(uv_signal_t *handle, int number) {
    (void)number;
    os_process *process = (os_process *)handle;
    os_exit exit_status;
    if (!os_try_reap(process->pid, &exit_status)) return;
    uv_signal_stop(handle);
    process->reaped = true;
    os_close(process->lock_descriptor);
    if (!process->exited || process->is_detached) uv_close((uv_handle_t *)handle, free_handle);
    if (process->exited) process->exited(handle->data, exit_status);
}

static size_t count_strings(const char *const *texts) {
    size_t count = 0;
    while (texts && texts[count]) count++;
    return count;
}

static const char **merge_environment(const char *const *specified) {
    const char *const *inherited = (const char *const *)environ;
    const size_t base_count = count_strings(specified);
    const char **merged = HEAP_NEW(const char *, base_count + count_strings(inherited) + 1);
    size_t count = 0;
    for (; count < base_count; count++) merged[count] = specified[count];
    for (; inherited && *inherited; inherited++) {
        bool replaced = false;
        for (size_t i = 0; i < base_count; i++) {
            replaced |= strncmp(specified[i], *inherited, strcspn(specified[i], "=") + 1) == 0;
        }
        if (!replaced) merged[count++] = *inherited;
    }
    return merged;
}

static const char *find_search_path(const char *const *environment) {
    while (*environment && !text_starts_with(*environment, "PATH=")) environment++;
    return *environment ? *environment + strlen("PATH=") : "";
}

// Returns an errno value, or 0. uv_spawn would fork, whose cost grows with the editor's memory.
static int spawn_process(const os_process_desc *desc, int *pid) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    const int descriptors[] = {0, desc->output, desc->output, desc->extra_descriptor};
    for (int i = 0; i < (int)PH_COUNT(descriptors); i++) {
        if (descriptors[i]) {
            posix_spawn_file_actions_adddup2(&actions, descriptors[i], i);
        } else if (i <= STDERR_FILENO) {
            posix_spawn_file_actions_addopen(&actions, i, "/dev/null", O_RDWR, 0);
        }
    }
    if (desc->directory) posix_spawn_file_actions_addchdir_np(&actions, desc->directory);

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);

    const char **environment = merge_environment(desc->environment);
    ph_arena arena = {0};
    const char *program = desc->arguments[0];
    if (!strchr(program, '/'))
        program = os_find_program(&arena, program, find_search_path(environment));
    const int error_number =
        !program ? ENOENT
                 : posix_spawn(pid, program, &actions, &attributes, (char *const *)desc->arguments,
                               (char *const *)environment);
    ph_arena_free(&arena);
    free((void *)environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error_number;
}

os_process *os_process_start(os_loop *loop, const os_process_desc *desc, ph_error *err) {
    os_process *process = HEAP_NEW(os_process, 1);
    uv_signal_init(&loop->uv, &process->uv);
    uv_signal_start(&process->uv, on_child_signal, SIGCHLD);
    os_process_desc piped = *desc;
    if (desc->on_line)
        process->output = os_line_reader_open(loop, desc->on_line, desc->context, &piped.output);
    const int error_number =
        desc->on_line && !process->output ? errno : spawn_process(&piped, &process->pid);
    if (process->output) close(piped.output);
    if (error_number) {
        os_line_reader_close(&process->output);
        uv_close((uv_handle_t *)process, free_handle);
        ph_error_set(err, PH_UNAVAILABLE, "can't start %s: %s", desc->arguments[0],
                     strerror(error_number));
        return NULL;
    }
    process->uv.data = desc->context;
    process->exited = desc->exited;
    process->lock_descriptor = desc->lock_descriptor ? os_duplicate(desc->lock_descriptor) : -1;
    return process;
}

void os_process_detach(os_process *process) { process->is_detached = true; }

int os_process_id(const os_process *process) { return process->pid; }

void os_process_terminate(os_process **process) {
    os_process *target = *process;
    *process = NULL;
    if (!target) return;
    target->exited = NULL;
    if (target->reaped) {
        uv_close((uv_handle_t *)target, free_handle);
    } else {
        uv_kill(-target->pid, SIGTERM);
    }
    os_line_reader_close(&target->output);
}
