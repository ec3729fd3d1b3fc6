#include "heap_calls.h"

#include <playhead/api.h>

#include <errno.h>
#include <stdatomic.h>

static atomic_bool counting;
static _Atomic uint64_t calls;

static void count_call(void) {
    if (atomic_load_explicit(&counting, memory_order_relaxed)) calls++;
}

void heap_calls_start(void) {
    calls = 0;
    counting = true;
}

uint64_t heap_calls_stop(void) {
    counting = false;
    return calls;
}

// NOLINTBEGIN(bugprone-reserved-identifier): these names belong to the allocator
#ifdef HEAP_IS_SANITIZED

// AddressSanitizer owns malloc, and calls these if they exist.
PH_API void __sanitizer_malloc_hook(const volatile void *memory, size_t size);
PH_API void __sanitizer_free_hook(const volatile void *memory);

void __sanitizer_malloc_hook(const volatile void *memory, size_t size) {
    (void)memory, (void)size;
    count_call();
}

void __sanitizer_free_hook(const volatile void *memory) {
    (void)memory;
    count_call();
}

#else

// An executable's definitions override the C library's, which remain available as __libc_*.
#define COUNTED(result, name, parameters, call)                                                    \
    PH_API result name parameters;                                                                 \
    result name parameters {                                                                       \
        count_call();                                                                              \
        return call;                                                                               \
    }

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t items, size_t size);
void *__libc_realloc(void *memory, size_t size);
void *__libc_memalign(size_t alignment, size_t size);
void __libc_free(void *memory);

// clang-format off
COUNTED(void *, malloc, (size_t size), __libc_malloc(size))
COUNTED(void *, calloc, (size_t items, size_t size), __libc_calloc(items, size))
COUNTED(void *, realloc, (void *memory, size_t size), __libc_realloc(memory, size))
COUNTED(void *, aligned_alloc, (size_t alignment, size_t size), __libc_memalign(alignment, size))
COUNTED(int, posix_memalign, (void **memory, size_t alignment, size_t size),
        (*memory = __libc_memalign(alignment, size)) ? 0 : ENOMEM)
// clang-format on

PH_API void free(void *memory);
void free(void *memory) {
    if (memory) count_call();
    __libc_free(memory);
}

#endif
// NOLINTEND(bugprone-reserved-identifier)
