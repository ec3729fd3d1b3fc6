// Carries a game's statics and heap from one generation of its code to the next.
#ifndef PH_MEMORY_MIGRATION_H
#define PH_MEMORY_MIGRATION_H

#include "memory/program_image.h"

#include <playhead/error.h>

// An integer in the world's state or in a component, which may hold an address.
typedef struct world_word {
    debug_symbol field; // only names it
    uintptr_t value;
} world_word;

typedef ARRAY(world_word) world_word_list;

// Each list starts with the module. An image that is in both keeps its data, and those only in `to`
// must hold their initial data. Afterwards no pointer refers to an image that is only in `from`.
//
// `report`, which may be NULL, gets a line for each change. PH_NEEDS_RESTART names the variable
// that can't be migrated safely; the caller must then restore the heap and the images' data.
ph_status migrate_memory(const image_list *from, const image_list *to,
                         const world_word_list *world_words, ph_problems *report, ph_error *err);

#endif
