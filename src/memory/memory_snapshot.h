// Snapshots of game memory. The functions implement the ph_memory_hooks of the same names.
#ifndef PH_MEMORY_SNAPSHOT_H
#define PH_MEMORY_SNAPSHOT_H

#include "memory/game_generation.h"
#include "memory/game_streams.h"

#include <playhead/memory_hooks.h>

// A generation's regions are these, and then the statics of each of its binaries.
typedef enum region_index {
    REGION_SIMULATION_BLOCKS,
    REGION_PRESENTATION_BLOCKS,
    REGION_SIMULATION_METADATA,
    REGION_PRESENTATION_METADATA,
    REGION_LIBC_STATE,
    REGION_FIRST_BINARY,
} region_index;

struct ph_memory_snapshot {
    uint32_t reference_count, region_count;
    const game_generation *generation;
    uintptr_t world_address; // the game may have stored it
    bool is_from_other_process;
    saved_stream_list streams;
    page_tree *regions[];
};

tracked_region *generation_get_region(const game_generation *generation, uint32_t index);
// Its regions are all zero.
ph_memory_snapshot *snapshot_create(const game_generation *generation, uintptr_t world_address);

// memory_snapshot.c

ph_memory_snapshot *snapshot_save(ph_world *world);
// Its other regions are zero, so it is only for comparing.
ph_memory_snapshot *snapshot_save_statics(const game_generation *generation);
// Whether a save has found a static that points into the external arena.
bool snapshot_has_found_external_pointer(void);
void snapshot_restore(ph_world *world, const ph_memory_snapshot *snapshot);
ph_memory_snapshot *snapshot_retain(ph_memory_snapshot *snapshot);
void snapshot_release(ph_memory_snapshot *snapshot);
size_t snapshot_get_unshared_size(const ph_memory_snapshot *snapshot,
                                  const ph_memory_snapshot *other);

// snapshot_encoding.c

void snapshot_encode(const ph_memory_snapshot *snapshot, const ph_memory_snapshot *base,
                     ph_buffer *out);
ph_memory_snapshot *snapshot_decode(const ph_game *game, ph_bytes encoded,
                                    const ph_memory_snapshot *base);

// memory_difference.c

bool snapshot_find_difference(const ph_memory_snapshot *snapshot, ph_error *err);

#endif
