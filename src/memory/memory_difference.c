// Names the first word in which game memory differs from a snapshot.
#include "memory/memory_snapshot.h"

#include "base/strings.h"
#include "memory/address_names.h"
#include "memory/game_heap.h"
#include "memory/memory_exclusions.h"
#include "platform/elf_image.h"
#include "platform/file_io.h"

typedef struct difference_search {
    const game_generation *generation;
    address_range_list excluded;
    uint32_t region_index;
    address_namer namer;
    char name[256]; // empty until a difference is found
} difference_search;

// Such a pointer, as to the world's data or to a file, need not repeat.
static bool points_outside(const game_generation *generation, uint64_t word) {
    for (uint32_t i = 0; i < generation->binaries.count; i++) {
        const os_binary *binary = &generation->binaries.items[i]->loaded;
        if (range_contains((address_range){binary->begin, binary->end}, word)) return false;
    }
    return !range_contains((address_range){GAME_HEAP_BEGIN, GAME_HEAP_END}, word) &&
           os_is_likely_pointer(word);
}

static void describe_static(const game_binary *binary, uintptr_t address, char *text,
                            size_t capacity) {
    text_format(text, capacity, "a static variable of %s",
                binary->name[0] ? binary->name : "the game");
    ph_bytes image = {0};
    if (os_map_file(binary->loaded.path, &image, NULL) != PH_OK) return;
    ph_arena arena = {0};
    for (const os_symbol *s = os_list_image_variables(image, false, &arena); s->name; s++) {
        if (address - binary->loaded.load_bias - s->address >= s->size) continue;
        // GCC calls a function's static "count.0", and Clang "tick.count".
        const char *name = s->name, *dot = strchr(name, '.');
        if (dot && (dot[1] < '0' || dot[1] > '9')) name = dot + 1;
        text_format(text, capacity, "the variable \"%.*s\"", (int)strcspn(name, "."), name);
    }
    ph_arena_free(&arena);
    os_unmap_file(image);
}

static void describe_byte(difference_search *s, uintptr_t address) {
    heap_block block = {0};
    const bool is_in_heap = s->region_index <= REGION_PRESENTATION_BLOCKS;
    if (is_in_heap &&
        !(game_heap_find_block(address, &block) && address - block.address < block.size))
        return;
    const address_name name = find_address_name(&s->namer, address);
    if (name.is_padding) return;
    // A program's library copies uninitialized stack bytes, so only typed memory is compared.
    const bool is_data = is_in_heap || s->region_index >= REGION_FIRST_BINARY;
    if (s->generation->game->program && is_data && (!name.path || (is_in_heap && name.is_pointer)))
        return;
    if (is_in_heap) {
        text_format(s->name, sizeof s->name, "byte %zu of a heap block of %zu bytes",
                    (size_t)(address - block.address), block.size);
        if (name.path)
            text_append(s->name, sizeof s->name,
                        name.is_pointer ? " that \"%.150s\" points to" : " (\"%.150s\")",
                        name.path);
    } else if (name.path) {
        text_format(s->name, sizeof s->name, "the variable \"%.200s\"", name.path);
    } else if (s->region_index >= REGION_FIRST_BINARY) {
        describe_static(s->generation->binaries.items[s->region_index - REGION_FIRST_BINARY],
                        address, s->name, sizeof s->name);
    } else {
        TEXT_COPY(s->name, s->region_index == REGION_LIBC_STATE ? "the state of rand or strtok"
                                                                : "the set of heap blocks");
    }
}

static void check_word(void *context, uintptr_t address, uint64_t before, uint64_t after) {
    difference_search *s = context;
    if (s->name[0] ||
        (points_outside(s->generation, before) && points_outside(s->generation, after)))
        return;
    for (uint64_t bits = before ^ after; bits && !s->name[0]; bits >>= 8, address++) {
        if ((uint8_t)bits && !range_list_contains(&s->excluded, address)) describe_byte(s, address);
    }
}

bool snapshot_find_difference(const ph_memory_snapshot *snapshot, ph_error *err) {
    // A running thread writes whenever it likes.
    if (snapshot->generation != game_memory_get_generation() || exclusions_has_running_thread())
        return false;
    ph_memory_snapshot *current = snapshot_save(NULL);
    difference_search s = {snapshot->generation, .excluded = exclusions_list_all()};
    // Statics come first, since they have names.
    for (uint32_t i = 0; !s.name[0] && i < snapshot->region_count; i++) {
        s.region_index = (REGION_FIRST_BINARY + i) % snapshot->region_count;
        region_visit_changed_words(generation_get_region(s.generation, s.region_index),
                                   snapshot->regions[s.region_index],
                                   current->regions[s.region_index], check_word, &s);
    }
    ARRAY_FREE(s.excluded);
    ph_arena_free(&s.namer.arena);
    snapshot_release(current);
    if (s.name[0]) ph_error_set(err, PH_DIVERGED, "%s", s.name);
    return s.name[0];
}
