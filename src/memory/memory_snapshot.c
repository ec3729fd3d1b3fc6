#include "memory/memory_snapshot.h"

#include "memory/game_heap.h"
#include "memory/libc_state.h"
#include "memory/memory_exclusions.h"

#include <playhead/system.h>

#include <stdio.h>

tracked_region *generation_get_region(const game_generation *generation, uint32_t index) {
    switch (index) {
    case REGION_SIMULATION_BLOCKS: return &game_heap_get_arena(ARENA_SIMULATION)->blocks;
    case REGION_PRESENTATION_BLOCKS: return &game_heap_get_arena(ARENA_PRESENTATION)->blocks;
    case REGION_SIMULATION_METADATA: return &game_heap_get_arena(ARENA_SIMULATION)->metadata;
    case REGION_PRESENTATION_METADATA: return &game_heap_get_arena(ARENA_PRESENTATION)->metadata;
    case REGION_LIBC_STATE: return libc_state_get_region();
    default: return &generation->binaries.items[index - REGION_FIRST_BINARY]->statics;
    }
}

ph_memory_snapshot *snapshot_create(const game_generation *generation, uintptr_t world_address) {
    const uint32_t count = REGION_FIRST_BINARY + generation->binaries.count;
    ph_memory_snapshot *snapshot =
        check_allocation(calloc(1, sizeof *snapshot + count * sizeof(page_tree *)));
    *snapshot = (ph_memory_snapshot){1, count, generation, .world_address = world_address};
    return snapshot;
}

ph_memory_snapshot *snapshot_retain(ph_memory_snapshot *snapshot) {
    snapshot->reference_count++;
    return snapshot;
}

void snapshot_release(ph_memory_snapshot *snapshot) {
    if (--snapshot->reference_count > 0) return;
    for (uint32_t i = 0; i < snapshot->region_count; i++) page_tree_release(snapshot->regions[i]);
    saved_streams_free(&snapshot->streams);
    free(snapshot);
}

static bool has_found_external_pointer;

bool snapshot_has_found_external_pointer(void) { return has_found_external_pointer; }

// A static that points to memory that does not rewind is a handle.
static void exclude_external_pointer(void *context, uintptr_t address, uint64_t before,
                                     uint64_t after) {
    (void)context;
    (void)before;
    if (!game_heap_is_external_block(after)) return;
    game_memory_exclude(address, sizeof after);
    has_found_external_pointer = true;
}

static tracked_region *capture_region(const game_generation *generation, uint32_t index) {
    tracked_region *region = generation_get_region(generation, index);
    if (index < REGION_FIRST_BINARY || game_heap_get_arena(ARENA_EXTERNAL)->blocks.size == 0) {
        region_capture(region);
        return region;
    }
    page_tree *previous = page_tree_retain(region->contents);
    region_capture(region);
    region_visit_changed_words(region, previous, region->contents, exclude_external_pointer, NULL);
    page_tree_release(previous);
    return region;
}

static ph_memory_snapshot *save_regions(const game_generation *generation, const ph_world *world,
                                        region_index first) {
    ph_memory_snapshot *snapshot = snapshot_create(generation, (uintptr_t)world);
    for (uint32_t i = first; i < snapshot->region_count; i++)
        snapshot->regions[i] = page_tree_retain(capture_region(snapshot->generation, i)->contents);
    return snapshot;
}

ph_memory_snapshot *snapshot_save(ph_world *world) {
    ph_memory_snapshot *snapshot = save_regions(game_memory_get_generation(), world, 0);
    snapshot->streams = streams_save();
    return snapshot;
}

ph_memory_snapshot *snapshot_save_statics(const game_generation *generation) {
    return save_regions(generation, NULL, REGION_FIRST_BINARY);
}

typedef struct pointer_replacement {
    uintptr_t region_address;
    uint64_t from, to;
} pointer_replacement;

static void replace_pointers(void *context, size_t page_index, const memory_page *before,
                             const memory_page *page) {
    (void)before;
    const pointer_replacement *r = context;
    memory_page *live = os_to_pointer(r->region_address + page_index * OS_PAGE_SIZE);
    for (size_t i = 0; i < PAGE_WORD_COUNT; i++) {
        if (page->words[i] == r->from) live->words[i] = r->to;
    }
}

// Writes `to` wherever the restored `snapshot` has `from`, also in bytes that do not rewind.
static void replace_restored_pointer(const ph_memory_snapshot *snapshot, region_index first,
                                     uintptr_t from, uintptr_t to) {
    for (uint32_t i = first; i < snapshot->region_count; i++) {
        pointer_replacement replacement = {generation_get_region(snapshot->generation, i)->address,
                                           from, to};
        page_tree_visit_unshared(NULL, snapshot->regions[i], replace_pointers, &replacement);
    }
}

static void restore_streams(ph_world *world, const ph_memory_snapshot *snapshot) {
    for (uint32_t i = 0; i < snapshot->streams.count; i++) {
        const saved_stream *saved = &snapshot->streams.items[i];
        const uintptr_t address = stream_restore(saved, ph_world_is_clone(world));
        if (stream_is_descriptor(saved->stream)) continue;
        // A static keeps its value through a restore, and may have been cleared or reassigned.
        replace_restored_pointer(snapshot, address == saved->address ? REGION_FIRST_BINARY : 0,
                                 saved->address, address);
    }
    const uintptr_t standard[] = {(uintptr_t)stdin, (uintptr_t)stdout, (uintptr_t)stderr};
    for (size_t i = 0; snapshot->is_from_other_process && i < PH_COUNT(standard); i++)
        replace_restored_pointer(snapshot, REGION_FIRST_BINARY, standard[i], standard[i]);
    streams_close_abandoned(&snapshot->streams);
}

void snapshot_restore(ph_world *world, const ph_memory_snapshot *snapshot) {
    const game_generation *from = game_memory_get_generation(), *to = snapshot->generation;
    for (uint32_t i = 0; i < snapshot->region_count; i++) capture_region(to, i);
    address_range_list excluded = exclusions_list_all();
    game_heap_discard_deferred();
    for (uint32_t i = 0; i < snapshot->region_count; i++)
        region_restore(generation_get_region(to, i), snapshot->regions[i], &excluded);
    ARRAY_FREE(excluded);
    // A clone, a recovered play and another level each have a new world.
    if (snapshot->world_address != (uintptr_t)world)
        replace_restored_pointer(snapshot, 0, snapshot->world_address, (uintptr_t)world);
    generation_set_running(to);
    const game_memory_observer *observer = generation_get_observer();
    if (from != to && observer->transfer_handles) observer->transfer_handles(from, to);
    restore_streams(world, snapshot);
    if (snapshot->is_from_other_process) os_install_signal_actions(libc_state_get_signal_actions());
}

static void add_page_size(void *context, size_t page_index, const memory_page *before,
                          const memory_page *after) {
    (void)page_index;
    (void)before;
    *(size_t *)context += sizeof *after;
}

size_t snapshot_get_unshared_size(const ph_memory_snapshot *snapshot,
                                  const ph_memory_snapshot *other) {
    size_t size = 0;
    for (uint32_t i = 0; i < snapshot->region_count; i++) {
        const page_tree *shared = other && i < other->region_count ? other->regions[i] : NULL;
        page_tree_visit_unshared(shared, snapshot->regions[i], add_page_size, &size);
    }
    return size;
}
