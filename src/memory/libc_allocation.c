#include "memory/libc_allocation.h"
#include "base/strings.h"

#include "memory/game_heap.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

// A product that overflows saturates, so that it exceeds the heap's limit.
static size_t multiply_sizes(size_t count, size_t size) {
    size_t product;
    return __builtin_mul_overflow(count, size, &product) ? SIZE_MAX : product;
}

static void *allocate_block(size_t size) {
    return game_heap_set_origin(game_heap_allocate(size, 1, false), __builtin_return_address(0));
}

static void *reallocate_block(void *block, size_t size) {
    return game_heap_set_origin(game_heap_reallocate(block, size), __builtin_return_address(0));
}

static void *allocate_zeroed(size_t count, size_t size) {
    return game_heap_set_origin(game_heap_allocate(multiply_sizes(count, size), 1, true),
                                __builtin_return_address(0));
}

static void *reallocate_array(void *block, size_t count, size_t size) {
    return game_heap_reallocate(block, multiply_sizes(count, size));
}

static bool is_power_of_two(size_t number) { return number && !(number & (number - 1)); }

static void *allocate_aligned(size_t alignment, size_t size) {
    if (is_power_of_two(alignment)) return game_heap_allocate(size, alignment, false);
    errno = EINVAL;
    return NULL;
}

static int allocate_aligned_into(void **result, size_t alignment, size_t size) {
    if (!is_power_of_two(alignment) || alignment < sizeof(void *)) return EINVAL;
    void *block = game_heap_allocate(size, alignment, false);
    if (block) *result = block;
    return block ? 0 : ENOMEM;
}

// For a block of the C library's heap, 0 is a safe answer.
static size_t get_usable_size(void *block) {
    return game_heap_contains(block) ? game_heap_get_size(block) : 0;
}

static char *duplicate_prefix(const char *text, size_t max_length) {
    const size_t length = strnlen(text, max_length);
    char *copy = game_heap_allocate(length + 1, 1, true);
    return copy ? memcpy(copy, text, length) : NULL;
}

static char *duplicate_text(const char *text) { return duplicate_prefix(text, strlen(text)); }

PH_PRINTF(2, 0) static int format_from_list(char **result, const char *format, va_list arguments) {
    char *text;
    const int length = vasprintf(&text, format, arguments);
    if (length < 0) return length;
    *result = allocate_block((size_t)length + 1);
    if (*result) memcpy(*result, text, (size_t)length + 1);
    free(text);
    return *result ? length : -1;
}

PH_PRINTF(2, 3) static int format_text(char **result, const char *format, ...) {
    int length;
    WITH_ARGUMENTS(length = format_from_list(result, format, arguments));
    return length;
}

// The variants that _FORTIFY_SOURCE calls.

PH_PRINTF(3, 0)
static int format_from_list_fortified(char **result, int level, const char *format,
                                      va_list arguments) {
    (void)level;
    return format_from_list(result, format, arguments);
}

PH_PRINTF(3, 4)
static int format_text_fortified(char **result, int level, const char *format, ...) {
    int length;
    WITH_ARGUMENTS(length = format_from_list_fortified(result, level, format, arguments));
    return length;
}

// The C library then grows the game's block, through foreign_allocation_imports.
static ptrdiff_t read_delimited(char **line, size_t *capacity, int delimiter, FILE *file) {
    enum { INITIAL_CAPACITY = 120 };
    if (!*line || *capacity == 0) {
        *line = allocate_block(INITIAL_CAPACITY);
        if (!*line) return -1;
        *capacity = INITIAL_CAPACITY;
    }
    return getdelim(line, capacity, delimiter, file);
}

static ptrdiff_t read_line(char **line, size_t *capacity, FILE *file) {
    return read_delimited(line, capacity, '\n', file);
}

// C++'s operator new, for C++ code that is linked into the game. C can't throw std::bad_alloc.
static void *allocate_object(size_t size) { return check_allocation(allocate_block(size)); }

const os_import game_allocation_imports[] = {
    OS_IMPORT("malloc", allocate_block),
    OS_IMPORT("calloc", allocate_zeroed),
    OS_IMPORT("realloc", reallocate_block),
    OS_IMPORT("reallocarray", reallocate_array),
    OS_IMPORT("free", game_heap_free),
    OS_IMPORT("aligned_alloc", allocate_aligned),
    OS_IMPORT("memalign", allocate_aligned),
    OS_IMPORT("posix_memalign", allocate_aligned_into),
    OS_IMPORT("malloc_usable_size", get_usable_size),
    OS_IMPORT("strdup", duplicate_text),
    OS_IMPORT("__strdup", duplicate_text),
    OS_IMPORT("strndup", duplicate_prefix),
    OS_IMPORT("asprintf", format_text),
    OS_IMPORT("vasprintf", format_from_list),
    OS_IMPORT("__asprintf_chk", format_text_fortified),
    OS_IMPORT("__vasprintf_chk", format_from_list_fortified),
    OS_IMPORT("getline", read_line),
    OS_IMPORT("getdelim", read_delimited),
    OS_IMPORT("__getdelim", read_delimited),
    OS_IMPORT("_Znwm", allocate_object),
    OS_IMPORT("_Znam", allocate_object),
    OS_IMPORT("_ZdlPv", game_heap_free),
    OS_IMPORT("_ZdaPv", game_heap_free),
    OS_IMPORT("_ZdlPvm", game_heap_free),
    OS_IMPORT("_ZdaPvm", game_heap_free),
    {0},
};

static void *reallocate_foreign(void *block, size_t size) {
    return block ? game_heap_reallocate(block, size) : malloc(size);
}

const os_import foreign_allocation_imports[] = {
    OS_IMPORT("free", game_heap_free),
    OS_IMPORT("realloc", reallocate_foreign),
    {0},
};
