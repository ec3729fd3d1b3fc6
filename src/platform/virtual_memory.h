// Address space at chosen addresses, which repeat in every process.
#ifndef PH_VIRTUAL_MEMORY_H
#define PH_VIRTUAL_MEMORY_H

#include "base/allocation.h"
#include "platform/shared_memory.h"

enum { OS_PAGE_SIZE = 4096 };

static inline void *os_to_pointer(uintptr_t address) {
    return (void *)address; // NOLINT(performance-no-int-to-ptr)
}

// Reserves inaccessible pages at exactly `address`. Returns false if that range is unavailable.
bool os_reserve_pages(uintptr_t address, size_t size);
// Makes reserved pages writable. They read as zeros, and cost nothing until they are written.
bool os_commit_pages(uintptr_t address, size_t size);
// Whether `word` is a mapped address in the range where heaps, stacks and libraries are.
bool os_is_likely_pointer(uintptr_t word);

// Mappings that occupy all free address space above some address.
typedef ARRAY(os_mapping) os_address_ceiling;

// Makes the process's next mapping end at `address`, also one that the dynamic linker creates. It
// has no effect where the kernel does not allocate from the top down, or limits address space.
os_address_ceiling os_set_address_ceiling(uintptr_t address);
void os_remove_address_ceiling(os_address_ceiling *ceiling);

#endif
