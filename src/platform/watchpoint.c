#include "platform/watchpoint.h"

#include "platform/virtual_memory.h"

#include <errno.h>
#include <execinfo.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <ucontext.h>

enum {
    TRAP_FLAG = 1 << 8, // of the flags register
    MAX_RANGES = 512,
    MAX_STORE_BYTES = 64, // that one instruction writes
    MAX_HANDLER_FRAMES = 8,
};

typedef struct watched_range {
    uintptr_t begin, end;
} watched_range;

typedef struct watched_memory {
    watched_range ranges[MAX_RANGES];
    uint32_t range_count;
    uint64_t digest; // of the value
} watched_memory;

static struct {
    os_watchpoint_desc desc;
    watched_memory memory;
    struct sigaction previous_fault_action, previous_trap_action;
    atomic_flag lock; // a thread holds it from its fault until its step ends
    uintptr_t stack[OS_MAX_STACK_FRAMES];
    uint32_t frame_count;
} watchpoint = {.lock = ATOMIC_FLAG_INIT};

// The instruction that this thread is stepping. An unaligned store faults on two pages.
static _Thread_local struct {
    uintptr_t program_counter; // 0 if there is none
    uintptr_t first_page, last_page;
    bool is_near_range;
    uintptr_t unwatched_address; // of its latest fault outside the watched pages
} step;

static uintptr_t get_page(uintptr_t address) { return address & ~(uintptr_t)(OS_PAGE_SIZE - 1); }

static void set_writable(watched_range range, bool is_writable) {
    const uintptr_t begin = get_page(range.begin);
    mprotect(os_to_pointer(begin), range.end - begin, PROT_READ | (is_writable ? PROT_WRITE : 0));
}

static void set_all_writable(bool is_writable) {
    for (uint32_t i = 0; i < watchpoint.memory.range_count; i++)
        set_writable(watchpoint.memory.ranges[i], is_writable);
}

static void remove_ranges(void) {
    set_all_writable(true);
    watchpoint.memory.range_count = 0;
}

// The value may be in a block that its allocator has poisoned.
__attribute__((no_sanitize_address)) static void add_range(void *context, const void *address,
                                                           size_t size, bool is_value) {
    static const uint64_t fnv_prime = 0x100000001b3;
    watched_memory *memory = context;
    const uint8_t *bytes = address;
    for (size_t i = 0; is_value && i < size; i++)
        memory->digest = (memory->digest ^ (bytes ? bytes[i] : 0)) * fnv_prime;
    if (address && size > 0 && memory->range_count < MAX_RANGES)
        memory->ranges[memory->range_count++] =
            (watched_range){(uintptr_t)address, (uintptr_t)address + size};
}

static bool locate_memory(watched_memory *memory) {
    memory->range_count = 0;
    memory->digest = 1;
    return watchpoint.desc.locate(watchpoint.desc.context, add_range, memory);
}

// `resume_address` is where the interrupted code continues, just after the write.
static void capture_stack(uintptr_t resume_address) {
    void *frames[MAX_HANDLER_FRAMES + OS_MAX_STACK_FRAMES];
    const int count = backtrace(frames, PH_COUNT(frames));
    int index = 0;
    while (index < count && (uintptr_t)frames[index] != resume_address) index++;
    watchpoint.stack[0] = step.program_counter;
    watchpoint.frame_count = 1;
    // A return address is just past its call.
    while (++index < count && watchpoint.frame_count < OS_MAX_STACK_FRAMES)
        watchpoint.stack[watchpoint.frame_count++] = (uintptr_t)frames[index] - 1;
}

// Returns true if `on_change` removed the watchpoint.
static bool update_memory(uintptr_t resume_address) {
    static watched_memory current;
    watched_memory *memory = &watchpoint.memory;
    if (!locate_memory(&current)) {
        remove_ranges();
        return false;
    }
    const bool has_changed = current.digest != memory->digest;
    const bool has_moved =
        current.range_count != memory->range_count ||
        memcmp(current.ranges, memory->ranges, current.range_count * sizeof(watched_range)) != 0;
    if (has_moved) set_all_writable(true);
    *memory = current;
    if (has_moved) set_all_writable(false);
    if (!has_changed) return false;
    capture_stack(resume_address);
    if (watchpoint.desc.on_change(watchpoint.desc.context)) return false;
    remove_ranges();
    return true;
}

static void acquire_lock(void) {
    while (atomic_flag_test_and_set(&watchpoint.lock)) sched_yield();
}

// Another thread may just have moved the watchpoint, so only a repeated fault is a crash.
static void handle_unwatched_fault(uintptr_t address) {
    if (step.unwatched_address == address)
        sigaction(SIGSEGV, &watchpoint.previous_fault_action, NULL);
    step.unwatched_address = address;
    if (!step.program_counter) atomic_flag_clear(&watchpoint.lock);
}

static void on_fault(int signal, siginfo_t *info, void *interrupted) {
    (void)signal;
    const int saved_errno = errno;
    greg_t *registers = ((ucontext_t *)interrupted)->uc_mcontext.gregs;
    const uintptr_t address = (uintptr_t)info->si_addr, page = get_page(address);
    if (!step.program_counter) acquire_lock();
    bool is_watched = false, is_near_range = false;
    for (uint32_t i = 0; i < watchpoint.memory.range_count; i++) {
        const watched_range range = watchpoint.memory.ranges[i];
        is_watched |= page >= get_page(range.begin) && page < range.end;
        is_near_range |= address + MAX_STORE_BYTES > range.begin && address < range.end;
    }
    if (!is_watched) {
        handle_unwatched_fault(address);
    } else {
        if (!step.program_counter) step.first_page = page;
        step.program_counter = (uintptr_t)registers[REG_RIP];
        step.last_page = page;
        step.is_near_range |= is_near_range;
        set_writable((watched_range){page, page + 1}, true);
        registers[REG_EFL] |= TRAP_FLAG;
    }
    errno = saved_errno;
}

static void on_trap(int signal, siginfo_t *info, void *interrupted) {
    (void)info;
    if (!step.program_counter) { // a breakpoint of the program's own
        sigaction(signal, &watchpoint.previous_trap_action, NULL);
        raise(signal);
        return;
    }
    const int saved_errno = errno;
    greg_t *registers = ((ucontext_t *)interrupted)->uc_mcontext.gregs;
    const uintptr_t resume_address = (uintptr_t)registers[REG_RIP];
    registers[REG_EFL] &= ~TRAP_FLAG;
    set_writable((watched_range){step.first_page, step.first_page + 1}, false);
    if (step.last_page != step.first_page)
        set_writable((watched_range){step.last_page, step.last_page + 1}, false);
    const bool has_stopped = step.is_near_range && update_memory(resume_address);
    memset(&step, 0, sizeof step);
    atomic_flag_clear(&watchpoint.lock);
    if (has_stopped && watchpoint.desc.on_stop)
        watchpoint.desc.on_stop(watchpoint.desc.context, resume_address);
    errno = saved_errno;
}

void os_watchpoint_start(const os_watchpoint_desc *desc) {
    // The first call loads the unwinder, which a signal handler must not do.
    backtrace(&(void *){NULL}, 1);
    watchpoint.desc = *desc;
    watchpoint.frame_count = 0;
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO},
              &watchpoint.previous_fault_action);
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO},
              &watchpoint.previous_trap_action);
    acquire_lock();
    if (locate_memory(&watchpoint.memory)) set_all_writable(false);
    atomic_flag_clear(&watchpoint.lock);
}

bool os_watchpoint_finish(os_crash *stack) {
    acquire_lock();
    remove_ranges();
    atomic_flag_clear(&watchpoint.lock);
    sigaction(SIGSEGV, &watchpoint.previous_fault_action, NULL);
    sigaction(SIGTRAP, &watchpoint.previous_trap_action, NULL);
    for (uint32_t i = 0; i < watchpoint.frame_count; i++)
        os_add_stack_frame(stack, watchpoint.stack[i]);
    watched_memory current;
    return locate_memory(&current) && current.digest == watchpoint.memory.digest;
}
