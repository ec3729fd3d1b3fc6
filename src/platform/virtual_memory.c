#include "platform/virtual_memory.h"

#include <sys/mman.h>

enum { MAX_CEILING_MAPPINGS = 4096 };

static void *map_inaccessible(uintptr_t hint, size_t size) {
    return mmap(os_to_pointer(hint), size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE,
                -1, 0);
}

bool os_reserve_pages(uintptr_t address, size_t size) {
    void *pages = map_inaccessible(address, size);
    if (pages != MAP_FAILED && (uintptr_t)pages != address) munmap(pages, size);
    return (uintptr_t)pages == address;
}

bool os_commit_pages(uintptr_t address, size_t size) {
    return mprotect(os_to_pointer(address), size, PROT_READ | PROT_WRITE) == 0;
}

bool os_is_likely_pointer(uintptr_t word) {
    // Under AddressSanitizer most lower addresses are mapped too, as shadow memory.
    unsigned char residency;
    return word >> 46 == 1 &&
           mincore(os_to_pointer(word & -(uintptr_t)OS_PAGE_SIZE), 1, &residency) == 0;
}

// The kernel takes the highest gap that fits, so mappings of halving sizes fill every gap in turn.
os_address_ceiling os_set_address_ceiling(uintptr_t address) {
    os_address_ceiling ceiling = {0};
#ifndef __SANITIZE_THREAD__ // which supports no mapping outside its own address ranges
    ARRAY_RESERVE(ceiling, MAX_CEILING_MAPPINGS); // since growing it could create a mapping
    for (size_t size = (size_t)1 << 44; size >= OS_PAGE_SIZE && ceiling.count < ceiling.capacity;) {
        uint8_t *filler = map_inaccessible(0, size);
        if (filler != MAP_FAILED && (uintptr_t)filler >= address) {
            ARRAY_PUSH(ceiling, (os_mapping){filler, size});
            continue;
        }
        if (filler != MAP_FAILED) munmap(filler, size);
        size /= 2;
    }
#endif
    (void)address;
    return ceiling;
}

void os_remove_address_ceiling(os_address_ceiling *ceiling) {
    for (uint32_t i = 0; i < ceiling->count; i++) os_unmap(&ceiling->items[i]);
    ARRAY_FREE(*ceiling);
}
