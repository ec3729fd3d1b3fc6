#include "platform/crash_handler.h"

#include <dlfcn.h>
#include <link.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>
#include <unistd.h>
#include <unwind.h>

enum { STACK_SLACK_BYTES = 64 << 10, FAULT_SIGNAL_COUNT = 6 };

// The faults, then the requests to terminate.
static const int signals[] = {SIGSEGV, SIGBUS,  SIGILL, SIGFPE,  SIGABRT,
                              SIGTRAP, SIGQUIT, SIGINT, SIGTERM, SIGHUP};

static struct {
    os_crash *record;
    void (*callback)(const os_crash *crash);
    void (*exit_hook)(bool crashed);
    pid_t owner;                    // a child that the game forks inherits the handlers
    _Atomic pid_t recording_thread; // 0 until a crash
    bool is_installed[PH_COUNT(signals)];
    struct sigaction previous[PH_COUNT(signals)];
    _Alignas(max_align_t) char stack[1 << 20]; // since the crash may be a stack overflow
} handler;

typedef struct unwind_state {
    os_crash *record;
    uintptr_t first; // frames inside this address belong to the handler
} unwind_state;

void os_add_stack_frame(os_crash *record, uintptr_t address) {
    os_stack_frame *frame = &record->frames[record->frame_count];
    Dl_info info;
    struct link_map *library;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    if (!dladdr1((void *)address, &info, (void **)&library, RTLD_DL_LINKMAP)) return;
    frame->address = address - library->l_addr;
    memccpy(frame->file, info.dli_fname, '\0', sizeof frame->file);
    record->frame_count++;
}

// Records each frame immediately, since a corrupt stack may crash the unwinder too.
static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *context, void *argument) {
    unwind_state *w = argument;
    int is_exact;
    const uintptr_t address = _Unwind_GetIPInfo(context, &is_exact);
    if (address == w->first) w->first = 0;
    // A return address is just past its call.
    if (!w->first && address) os_add_stack_frame(w->record, address - !is_exact);
    return w->record->frame_count < OS_MAX_STACK_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static bool claim_record(void) {
    if (!handler.record || handler.owner != getpid()) return false;
    pid_t recording_thread = 0;
    if (atomic_compare_exchange_strong(&handler.recording_thread, &recording_thread, gettid()))
        return true;
    // Threads that run the same code crash together. The first ends the process once it has
    // recorded.
    while (recording_thread != gettid()) pause();
    return false;
}

_Noreturn static void record_crash(int signal, const siginfo_t *info, ucontext_t *interrupted) {
    if (!claim_record()) _exit(EXIT_FAILURE);
    greg_t *registers = interrupted->uc_mcontext.gregs;
    const bool is_access = signal == SIGSEGV && info->si_code > 0;
    const greg_t fault_address = (greg_t)info->si_addr;
    handler.record->signal = signal;
    handler.record->overflowed = is_access &&
                                 fault_address > registers[REG_RSP] - STACK_SLACK_BYTES &&
                                 fault_address < registers[REG_RSP] + STACK_SLACK_BYTES &&
                                 fault_address != registers[REG_RIP];
    if (is_access && fault_address == registers[REG_RIP]) {
        // A call through an invalid pointer has no unwind information, so start at the caller.
        registers[REG_RIP] = *(greg_t *)registers[REG_RSP] - 1; // NOLINT(performance-no-int-to-ptr)
        registers[REG_RSP] += sizeof(greg_t);
    }
    _Unwind_Backtrace(visit_frame, &(unwind_state){handler.record, (uintptr_t)registers[REG_RIP]});
    if (handler.callback) handler.callback(handler.record);
    _exit(EXIT_FAILURE);
}

static void run_exit_hook(bool crashed) {
    if (handler.exit_hook && handler.owner == getpid()) handler.exit_hook(crashed);
}

static void on_signal(int signal, siginfo_t *info, void *interrupted) {
    size_t index = 0;
    while (signals[index] != signal) index++;
    const bool is_fault = index < FAULT_SIGNAL_COUNT;
    run_exit_hook(is_fault);
    if (handler.record && (is_fault || signal == SIGQUIT)) record_crash(signal, info, interrupted);
    sigaction(signal, &handler.previous[index], NULL);
    // A faulting instruction runs again by itself, which keeps its details for a core dump.
    if (!is_fault || signal == SIGTRAP || info->si_code <= 0) raise(signal);
}

static void on_exit_call(void) {
    run_exit_hook(false);
    if (!claim_record()) return;
    _Unwind_Backtrace(visit_frame,
                      &(unwind_state){handler.record, (uintptr_t)__builtin_return_address(0)});
}

// Installs the handlers that `record` and `exit_hook` need, and removes the others.
static void update_handlers(void) {
    if (!handler.owner) atexit(on_exit_call);
    handler.owner = getpid();
    const bool is_active = handler.record || handler.exit_hook;
    // A previous handler, which runs after an exit hook, may need its own stack's full size.
    stack_t stack;
    sigaltstack(NULL, &stack);
    if (handler.record || stack.ss_flags & SS_DISABLE || stack.ss_sp == handler.stack) {
        stack = (stack_t){handler.stack, is_active ? 0 : SS_DISABLE, sizeof handler.stack};
        sigaltstack(&stack, NULL);
    }
    const struct sigaction action = {.sa_sigaction = on_signal,
                                     .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    for (size_t i = 0; i < PH_COUNT(signals); i++) {
        if (handler.is_installed[i]) sigaction(signals[i], &handler.previous[i], NULL);
        sigaction(signals[i], NULL, &handler.previous[i]);
        handler.is_installed[i] = (is_active && i < FAULT_SIGNAL_COUNT) ||
                                  (handler.record && signals[i] == SIGQUIT) ||
                                  (handler.exit_hook && handler.previous[i].sa_handler == SIG_DFL);
        if (handler.is_installed[i]) sigaction(signals[i], &action, NULL);
    }
}

void os_record_crashes(os_crash *record, void (*callback)(const os_crash *crash)) {
    handler.record = record;
    handler.callback = callback;
    update_handlers();
}

void os_set_exit_hook(void (*hook)(bool crashed)) {
    handler.exit_hook = hook;
    update_handlers();
}
