#include "memory/heap_digest.h"

#include <playhead/field_history.h>

static void replace_word(void *context, uintptr_t address, uint64_t before, uint64_t after) {
    heap_digest *digest = context;
    digest->value +=
        ph_sum_word_hashes((ph_bytes){(const uint8_t *)&after, sizeof after}, address) -
        ph_sum_word_hashes((ph_bytes){(const uint8_t *)&before, sizeof before}, address);
}

uint64_t heap_digest_update(heap_digest *digest) {
    const game_generation *generation = game_memory_get_generation();
    for (uint32_t i = 0; generation && i < PH_COUNT(digest->contents); i++) {
        tracked_region *region = generation_get_region(generation, i);
        region_capture(region);
        region_visit_changed_words(region, digest->contents[i], region->contents, replace_word,
                                   digest);
        page_tree_release(digest->contents[i]);
        digest->contents[i] = page_tree_retain(region->contents);
    }
    return digest->value;
}
