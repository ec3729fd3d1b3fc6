#include "memory/tracked_region.h"

#include "platform/write_tracker.h"

// Up to this size, comparing every page is quicker than write faults.
enum { MAX_COMPARED_BYTES = 256 << 10 };

// A sanitized game has poisoned bytes between its variables, so whole pages are accessed without
// instrumentation, and without memcpy and memcmp, which the sanitizer intercepts.
#define UNINSTRUMENTED __attribute__((no_sanitize_address, noinline))

typedef uint64_t word_pair __attribute__((vector_size(16), aligned(8), may_alias));

enum { PAGE_PAIR_COUNT = OS_PAGE_SIZE / sizeof(word_pair), PAIRS_PER_COMPARISON = 16 };

UNINSTRUMENTED static bool are_pages_equal(const memory_page *a, const memory_page *b) {
    const word_pair *x = (const word_pair *)a, *y = (const word_pair *)b;
    for (size_t first = 0; first < PAGE_PAIR_COUNT; first += PAIRS_PER_COMPARISON) {
        word_pair difference = {0};
        for (size_t i = first; i < first + PAIRS_PER_COMPARISON; i++) difference |= x[i] ^ y[i];
        if (difference[0] | difference[1]) return false;
    }
    return true;
}

UNINSTRUMENTED static void copy_page(memory_page *to, const memory_page *from) {
    for (size_t i = 0; i < PAGE_PAIR_COUNT; i++)
        ((volatile word_pair *)to)[i] = ((const word_pair *)from)[i];
}

UNINSTRUMENTED static void copy_page_except(memory_page *to, const memory_page *from,
                                            const bool is_excluded[OS_PAGE_SIZE]) {
    for (size_t i = 0; i < OS_PAGE_SIZE; i++) {
        if (!is_excluded[i]) ((volatile uint8_t *)to)[i] = ((const uint8_t *)from)[i];
    }
}

static void capture_pages(void *context, uintptr_t begin, uintptr_t end) {
    tracked_region *region = context;
    for (uintptr_t address = begin; address < end; address += OS_PAGE_SIZE) {
        const size_t index = (address - region->address) / OS_PAGE_SIZE;
        const memory_page *page = os_to_pointer(address);
        if (!are_pages_equal(page, page_tree_read(region->contents, index)))
            copy_page(page_tree_replace(&region->contents, index), page);
    }
}

tracked_region region_create(uintptr_t address, size_t size, size_t capacity) {
    tracked_region region = {address, size, .capacity = capacity};
    capture_pages(&region, address, address + size);
    region.initial = page_tree_retain(region.contents);
    return region;
}

void region_free(tracked_region *region) {
    page_tree_release(region->contents);
    page_tree_release(region->initial);
    *region = (tracked_region){0};
}

void region_capture(tracked_region *region) {
    if (region->size <= MAX_COMPARED_BYTES) {
        capture_pages(region, region->address, region->address + region->size);
    } else {
        os_visit_written_pages(region->address, region->size, region->capacity, capture_pages,
                               region);
    }
}

typedef struct restore_context {
    uintptr_t region_address;
    const address_range_list *excluded;
} restore_context;

static void restore_page(void *context, size_t page_index, const memory_page *before,
                         const memory_page *after) {
    (void)before;
    const restore_context *c = context;
    const uintptr_t address = c->region_address + page_index * OS_PAGE_SIZE;
    bool is_excluded[OS_PAGE_SIZE], has_exclusion = false;
    for (uint32_t i = 0; i < c->excluded->count; i++) {
        const uintptr_t begin = PH_MAX(c->excluded->items[i].begin, address);
        const uintptr_t end = PH_MIN(c->excluded->items[i].end, address + OS_PAGE_SIZE);
        if (begin >= end) continue;
        if (!has_exclusion) memset(is_excluded, false, sizeof is_excluded);
        has_exclusion = true;
        memset(is_excluded + (begin - address), true, end - begin);
    }
    if (has_exclusion) {
        copy_page_except(os_to_pointer(address), after, is_excluded);
    } else {
        copy_page(os_to_pointer(address), after);
    }
}

// The restored pages count as written, so the next capture sees their excluded bytes.
void region_restore(tracked_region *region, page_tree *target, const address_range_list *excluded) {
    page_tree_visit_unshared(region->contents, target, restore_page,
                             &(restore_context){region->address, excluded});
    page_tree_retain(target);
    page_tree_release(region->contents);
    region->contents = target;
}

typedef struct word_context {
    uintptr_t region_address;
    word_visitor *visit;
    void *context;
} word_context;

static void visit_page_words(void *context, size_t page_index, const memory_page *before,
                             const memory_page *after) {
    const word_context *c = context;
    const uintptr_t address = c->region_address + page_index * OS_PAGE_SIZE;
    for (size_t i = 0; i < PAGE_WORD_COUNT; i++) {
        if (before->words[i] != after->words[i])
            c->visit(c->context, address + i * sizeof(uint64_t), before->words[i], after->words[i]);
    }
}

void region_visit_changed_words(const tracked_region *region, const page_tree *before,
                                const page_tree *after, word_visitor *visit, void *context) {
    page_tree_visit_unshared(before, after, visit_page_words,
                             &(word_context){region->address, visit, context});
}
