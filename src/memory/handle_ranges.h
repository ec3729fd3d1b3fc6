// Finds the static bytes that refer to resources outside game memory, and so must not rewind.
#ifndef PH_HANDLE_RANGES_H
#define PH_HANDLE_RANGES_H

#include "memory/program_image.h"

typedef struct handle_range {
    const char
        *name; // the same in every generation, and made of the unit, the variable and the member
    uintptr_t address;
    size_t size;
} handle_range;

typedef struct handle_list {
    ph_arena arena;
    ARRAY(handle_range) ranges;
} handle_list;

// Lists the PH_EXTERNAL variables, and the variables and members whose type is a handle. With
// `has_threads` it also lists `_Atomic` and `volatile` variables, which other threads watch.
handle_list find_handle_ranges(program_image *image, bool has_threads);
void handle_list_free(handle_list *list);
// Copies each handle of `from` over the one of the same name and size in `to`.
void copy_handles(const handle_list *from, const handle_list *to);

#endif
