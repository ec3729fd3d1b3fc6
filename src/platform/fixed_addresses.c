#include "platform/fixed_addresses.h"

#include "platform/virtual_memory.h"

#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

// Just below the range in which module_placement.c loads libraries.
#define THUNK_ADDRESS ((uintptr_t)0x67003c000000)
#define STACK_ADDRESS (THUNK_ADDRESS + (uintptr_t)2 * OS_PAGE_SIZE)

enum { STACK_SIZE = 1 << 20 };

static bool map_pages(uintptr_t address, size_t size) {
    return os_reserve_pages(address, size) && os_commit_pages(address, size);
}

static struct {
    bool is_mapped;
    void (*task)(void *context); // NULL while the stack is unused
    void *context;
} fixed_stack;

static void run_task(void) { fixed_stack.task(fixed_stack.context); }

void os_call_on_fixed_stack(void (*task)(void *context), void *context) {
    if (!fixed_stack.is_mapped) fixed_stack.is_mapped = map_pages(STACK_ADDRESS, STACK_SIZE);
    if (!fixed_stack.is_mapped || fixed_stack.task) {
        task(context);
        return;
    }
    fixed_stack.task = task;
    fixed_stack.context = context;
    // Not swapcontext, for which AddressSanitizer prints a warning.
    ucontext_t caller, callee;
    getcontext(&callee);
    callee.uc_stack = (stack_t){.ss_sp = os_to_pointer(STACK_ADDRESS), .ss_size = STACK_SIZE};
    callee.uc_link = &caller;
    makecontext(&callee, run_task, 0);
    volatile bool has_run = false;
    getcontext(&caller);
    if (!has_run) {
        has_run = true;
        setcontext(&callee);
    }
    fixed_stack.task = NULL;
}

os_function os_get_fixed_thunk(os_function target) {
    static const uint8_t jump_to_next_word[] = {0xff, 0x25, 0, 0, 0, 0}; // jmp *0(%rip)
    static os_function thunk;
    if (thunk) return thunk;
    thunk = target;
    if (!map_pages(THUNK_ADDRESS, OS_PAGE_SIZE)) return thunk;
    uint8_t *code = os_to_pointer(THUNK_ADDRESS);
    memcpy(code, jump_to_next_word, sizeof jump_to_next_word);
    memcpy(code + sizeof jump_to_next_word, (const void *)&target, sizeof target);
    if (mprotect(code, OS_PAGE_SIZE, PROT_READ | PROT_EXEC) == 0)
        memcpy((void *)&thunk, (const void *)&code, sizeof thunk);
    return thunk;
}
