// Heap allocation and dynamic arrays. Header-only, so every library can use it.
#ifndef PH_ALLOCATION_H
#define PH_ALLOCATION_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// For internal invariants, never for input validation. Enabled in every build.
#define PH_ASSERT(condition) ((condition) ? (void)0 : abort())

#define PH_MIN(a, b) ((b) < (a) ? (b) : (a))
#define PH_MAX(a, b) ((b) > (a) ? (b) : (a))

static inline void *check_allocation(void *memory) {
    if (!memory) abort();
    return memory;
}

// Zero-initialized. Release with free.
#define HEAP_NEW(type, count)                                                                      \
    ((type *)check_allocation(calloc(PH_MAX((size_t)(count), 1), sizeof(type))))

static inline char *text_duplicate(const char *text) { return check_allocation(strdup(text)); }

// Initialize with {0}. Growth invalidates pointers to items.
#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items;                                                                               \
        uint32_t count, capacity;                                                                  \
    }

static inline void *array_grow(void *items, uint32_t *capacity, size_t required_count,
                               size_t item_size) {
    if (required_count <= *capacity) return items;
    PH_ASSERT(required_count <= UINT32_MAX / 2);
    *capacity = (uint32_t)PH_MAX(required_count, PH_MAX((size_t)*capacity * 2, 8));
    return check_allocation(realloc(items, *capacity * item_size));
}

#define ARRAY_RESERVE(array, needed)                                                               \
    ((array).items = (__typeof__((array).items))array_grow(                                        \
         (void *)(array).items, &(array).capacity, needed, sizeof(__typeof__(*(array).items))))
#define ARRAY_PUSH(array, ...)                                                                     \
    (ARRAY_RESERVE(array, (size_t)(array).count + 1),                                              \
     (array).items[(array).count] = (__VA_ARGS__), (void)(array).count++)
// These two keep the order of the other items.
#define ARRAY_INSERT(array, index, ...)                                                            \
    (ARRAY_RESERVE(array, (size_t)(array).count + 1),                                              \
     memmove((array).items + (index) + 1, (array).items + (index),                                 \
             ((array).count++ - (index)) * sizeof *(array).items),                                 \
     (void)((array).items[index] = (__VA_ARGS__)))
#define ARRAY_REMOVE(array, index)                                                                 \
    memmove((array).items + (index), (array).items + (index) + 1,                                  \
            (--(array).count - (index)) * sizeof *(array).items)

#define ARRAY_FREE(array)                                                                          \
    (free((void *)(array).items), (array).items = NULL,                                            \
     (void)((array).count = (array).capacity = 0))

// A binary search. It declares `index` as the first of `count` sorted items for which `is_before`,
// an expression of `index`, is false; `count` if there is none.
#define LOWER_BOUND(index, count, is_before)                                                       \
    uint32_t index;                                                                                \
    for (uint32_t low_ = 0, high_ = (uint32_t)(count);                                             \
         (index) = low_ + (high_ - low_) / 2, low_ < high_;)                                       \
    (is_before) ? (low_ = (index) + 1) : (high_ = (index))

#endif
