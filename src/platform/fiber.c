#include "platform/fiber.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

enum { CHUNK_BYTES = 64 << 10, RED_ZONE_BYTES = 128 };

// It is at the top of its memory, out of reach of a stack overflow.
struct os_fiber {
    ucontext_t own, caller;
    char *stack;
};

os_fiber *os_fiber_create(void *memory, size_t size, void (*function)(void)) {
    const size_t last_index = size / sizeof(os_fiber) - 1;
    os_fiber *fiber = (os_fiber *)memory + last_index;
    fiber->stack = memory;
    getcontext(&fiber->own);
    fiber->own.uc_stack = (stack_t){.ss_sp = memory, .ss_size = (char *)fiber - fiber->stack};
    fiber->own.uc_link = &fiber->caller;
    makecontext(&fiber->own, function, 0);
    return fiber;
}

// What returned calls left below the stack pointer would differ between two runs of a tick.
static void clear_unused_stack(const os_fiber *fiber) {
    static const char zeros[CHUNK_BYTES];
    size_t end = (uintptr_t)fiber->own.uc_mcontext.gregs[REG_RSP] - (uintptr_t)fiber->stack;
    end -= RED_ZONE_BYTES;
    for (; end >= CHUNK_BYTES; end -= CHUNK_BYTES) {
        char *chunk = fiber->stack + end - CHUNK_BYTES;
        if (memcmp(chunk, zeros, CHUNK_BYTES) == 0) return;
        memset(chunk, 0, CHUNK_BYTES);
    }
    abort(); // the stack overflowed
}

void os_fiber_resume(os_fiber *fiber) {
    swapcontext(&fiber->caller, &fiber->own);
    memset(&fiber->caller, 0, sizeof fiber->caller);
    clear_unused_stack(fiber);
}

void os_fiber_yield(os_fiber *fiber) { swapcontext(&fiber->own, &fiber->caller); }
