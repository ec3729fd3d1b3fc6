// For each block of ticks, a superset of the bytes that they changed. Comparing keyframes would not
// do: it misses a value that changes and then changes back.
#include "core/session/field_location.h"
#include "core/session/session_state.h"
#include "core/world/world_runtime.h"

enum {
    BLOCK_TICKS = 64,
    MASK_BITS = 256,
    // Past these limits, a column counts as changed in every byte.
    MAX_COMPARED_BYTES = 128 << 10, // in a tick
    MIN_CHUNK_COST_BYTES = 1 << 10,
    MAX_BLOCK_CHUNKS = 256,
    // Memory outside the world is a column whose chunks have one row.
    MAX_MEMORY_BYTES = 256 << 10,
    MEMORY_CHUNK_BYTES = 1 << 10,
    MEMORY_COLUMN = INT32_MAX,
};

// Indices wrap around, which only enlarges the set.
typedef struct bit_mask {
    uint64_t words[MASK_BITS / 64];
} bit_mask;

static void mask_set(bit_mask *mask, size_t index) {
    mask->words[index % MASK_BITS / 64] |= (uint64_t)1 << index % 64;
}

static bool mask_has(const bit_mask *mask, size_t index) {
    return mask->words[index % MASK_BITS / 64] >> index % 64 & 1;
}

// A byte may have changed if both its row and its unit of the row are set.
typedef struct chunk_changes {
    uint32_t column, index;
    bit_mask rows, units;
} chunk_changes;

typedef struct tick_block {
    uint64_t first, last; // the ticks that it covers; both 0 if none
    uint64_t digest;      // of the journal up to `last`, which a branch invalidates
    bit_mask columns;     // that changed in unknown bytes
    ph_bytes memory;      // the range outside the world that it covers
    ARRAY(chunk_changes) chunks;
} tick_block;

struct ph_change_index {
    ARRAY(tick_block) blocks; // by tick / BLOCK_TICKS
    uint32_t trimmed_count;   // of the blocks that precede the history
    tick_block latest;        // only the `last`, `digest` and `memory` of the latest added tick
    uint8_t memory_copy[MAX_MEMORY_BYTES]; // as that tick left it
};

ph_change_index *ph_change_index_create(void) { return HEAP_NEW(ph_change_index, 1); }

static void clear_block(tick_block *block) {
    ARRAY_FREE(block->chunks);
    *block = (tick_block){0};
}

void ph_change_index_destroy(ph_change_index *index) {
    if (!index) return;
    for (uint32_t i = 0; i < index->blocks.count; i++) clear_block(&index->blocks.items[i]);
    ARRAY_FREE(index->blocks);
    free(index);
}

static bool is_block_valid(const tick_block *block, const ph_journal *journal) {
    return block->last > 0 &&
           journal_leads_to(journal, (journal_position){.tick = block->last}, block->digest);
}

static chunk_changes *find_chunk(const tick_block *block, uint32_t column, uint32_t index) {
    for (uint32_t i = 0; i < block->chunks.count; i++) {
        chunk_changes *changes = &block->chunks.items[i];
        if (changes->column == column && changes->index == index) return changes;
    }
    return NULL;
}

// Returns log2 of the bytes that one bit of `units` stands for.
static uint32_t get_unit_shift(uint32_t row_size) {
    uint32_t shift = 0;
    while ((row_size - 1) >> shift >= MASK_BITS) shift++;
    return shift;
}

// Recording

// Two versions of a chunk.
typedef struct chunk_pair {
    uint32_t column, index;
    const uint8_t *before, *after;
    uint32_t size, row_size;
} chunk_pair;

// Returns false if the block is full.
static bool add_chunk_changes(tick_block *block, chunk_pair pair) {
    chunk_changes *changes = find_chunk(block, pair.column, pair.index);
    if (!changes) {
        if (block->chunks.count == MAX_BLOCK_CHUNKS) return false;
        ARRAY_PUSH(block->chunks, (chunk_changes){.column = pair.column, .index = pair.index});
        changes = &block->chunks.items[block->chunks.count - 1];
    }
    const uint32_t unit_shift = get_unit_shift(pair.row_size);
    for (uint32_t offset = 0, row = 0; offset < pair.size; offset += pair.row_size, row++) {
        const uint8_t *before = pair.before + offset, *after = pair.after + offset;
        if (memcmp(before, after, pair.row_size) == 0) continue;
        mask_set(&changes->rows, row);
        for (uint32_t i = 0; i < pair.row_size; i++) {
            if (before[i] != after[i]) mask_set(&changes->units, i >> unit_shift);
        }
    }
    return true;
}

typedef struct tick_recorder {
    tick_block *block;
    const store *before, *after;
    size_t compared_bytes;
} tick_recorder;

// Returns false if a limit was reached.
static bool record_chunk(tick_recorder *r, uint32_t column, uint32_t index) {
    const store_chunk *before = store_get_chunk(r->before, column, index);
    const store_chunk *after = store_get_chunk(r->after, column, index);
    if (before == after) return true;
    const store_column *c = r->after->columns.items[column];
    const size_t cost = PH_MAX((size_t)c->row_size << c->shift, MIN_CHUNK_COST_BYTES);
    if (c->role == COLUMN_LISTS || r->compared_bytes + cost > MAX_COMPARED_BYTES ||
        ((!before || !after) && cost > sizeof store_zeros))
        return false;
    r->compared_bytes += cost;
    return add_chunk_changes(r->block,
                             (chunk_pair){column, index, before ? before->data : store_zeros,
                                          after ? after->data : store_zeros,
                                          c->row_size << c->shift, c->row_size});
}

// The game's columns are last, and get the budget first.
static void record_tick(tick_block *block, const ph_world *world) {
    tick_recorder r = {block, &world->runtime->previous.store, &world->tables.store, 0};
    for (uint32_t column = r.after->columns.count; column-- > 0;) {
        const store_column *before = r.before->columns.items[column];
        const store_column *after = r.after->columns.items[column];
        if (before == after || after->role == COLUMN_DERIVED) continue;
        const uint32_t chunk_count = PH_MAX(before->chunk_count, after->chunk_count);
        for (uint32_t i = 0; i < chunk_count && !mask_has(&block->columns, column); i++) {
            if (!record_chunk(&r, column, i)) mask_set(&block->columns, column);
        }
    }
}

static bool is_same_range(ph_bytes a, ph_bytes b) { return a.data == b.data && a.size == b.size; }

// Unless the copy is of the previous tick, the block covers no memory.
static void record_memory(ph_change_index *index, tick_block *block, const ph_journal *journal,
                          ph_bytes memory) {
    const tick_block *latest = &index->latest;
    if (latest->last + 1 != block->last || !is_block_valid(latest, journal) ||
        !is_same_range(latest->memory, memory) || !is_same_range(block->memory, memory))
        block->memory = (ph_bytes){0};
    for (uint32_t offset = 0; offset < memory.size; offset += MEMORY_CHUNK_BYTES) {
        const chunk_pair pair = {
            MEMORY_COLUMN,        offset / MEMORY_CHUNK_BYTES, index->memory_copy + offset,
            memory.data + offset, MEMORY_CHUNK_BYTES,          MEMORY_CHUNK_BYTES};
        if (memcmp(pair.before, pair.after, pair.size) == 0) continue;
        if (block->memory.size > 0 && !add_chunk_changes(block, pair))
            block->memory = (ph_bytes){0};
        memcpy(index->memory_copy + offset, pair.after, pair.size);
    }
    index->latest = (tick_block){.last = block->last, .digest = block->digest, .memory = memory};
}

static void trim_blocks(ph_change_index *index, uint64_t first_tick) {
    while (index->trimmed_count < PH_MIN(first_tick / BLOCK_TICKS, index->blocks.count))
        clear_block(&index->blocks.items[index->trimmed_count++]);
}

void ph_change_index_add_tick(ph_change_index *index, const ph_session *session, ph_bytes memory) {
    const session_play *play = &session->play;
    memory.size = PH_MIN(memory.size - memory.size % MEMORY_CHUNK_BYTES, MAX_MEMORY_BYTES);
    const uint64_t tick = play->journal.now.tick;
    trim_blocks(index, session_get_first_tick(session));
    while (index->blocks.count <= tick / BLOCK_TICKS) ARRAY_PUSH(index->blocks, (tick_block){0});
    tick_block *block = &index->blocks.items[tick / BLOCK_TICKS];
    if (!is_block_valid(block, &play->journal) || tick < block->first || tick > block->last + 1) {
        clear_block(block);
        block->first = tick;
        block->memory = memory;
    }
    if (tick <= block->last) return;
    block->last = tick;
    block->digest = journal_get_digest(&play->journal, play_cursor(play));
    if (tick == play->level_change_tick) {
        memset(&block->columns, UINT8_MAX, sizeof block->columns);
    } else {
        record_tick(block, play->world);
    }
    record_memory(index, block, &play->journal, memory);
}

// Lookup

static bool has_changed_unit(const chunk_changes *changes, uint32_t row_size, byte_range bytes) {
    const uint32_t shift = get_unit_shift(row_size);
    const uint32_t last_unit = (bytes.offset + bytes.size - 1) >> shift;
    uint32_t unit = bytes.offset >> shift;
    while (unit <= last_unit && !mask_has(&changes->units, unit)) unit++;
    return unit <= last_unit;
}

static bool may_have_changed_memory(const tick_block *block, ph_bytes memory) {
    const uintptr_t first = (uintptr_t)memory.data - (uintptr_t)block->memory.data;
    if (first >= block->memory.size || memory.size > block->memory.size - first) return true;
    const uint32_t end = (uint32_t)(first + memory.size);
    for (uint32_t offset = (uint32_t)first; offset < end;) {
        const uint32_t chunk_offset = offset % MEMORY_CHUNK_BYTES;
        const byte_range bytes = {chunk_offset,
                                  PH_MIN(end - offset, MEMORY_CHUNK_BYTES - chunk_offset)};
        const chunk_changes *changes =
            find_chunk(block, MEMORY_COLUMN, offset / MEMORY_CHUNK_BYTES);
        if (changes && has_changed_unit(changes, MEMORY_CHUNK_BYTES, bytes)) return true;
        offset += bytes.size;
    }
    return false;
}

static bool may_have_changed(const tick_block *block, const store *s, const field_extent *extent) {
    if (extent->role == EXTENT_MEMORY) return may_have_changed_memory(block, extent->memory);
    if (mask_has(&block->columns, extent->column) ||
        (extent->role == EXTENT_LIST && mask_has(&block->columns, extent->list_column)))
        return true;
    const chunk_changes *changes = find_chunk(block, extent->column, extent->row.index);
    const uint32_t row_size = s->columns.items[extent->column]->row_size;
    return changes && mask_has(&changes->rows, extent->row.offset / row_size) &&
           has_changed_unit(changes, row_size, extent->bytes);
}

static bool has_only_input(const tick_block *block, const ph_journal *journal) {
    const uint32_t end = ph_journal_find(journal, block->last);
    uint32_t index = ph_journal_find(journal, block->first - 1);
    while (index < end && journal_get_kind(journal, index) == PH_ENTRY_INPUT) index++;
    return index == end;
}

// Returns the block that covers `tick` if it left the field unchanged, and otherwise NULL.
static const tick_block *find_unchanged_block(const ph_change_index *index,
                                              const session_play *play,
                                              const ph_field_location *location, uint64_t tick) {
    if (tick / BLOCK_TICKS >= index->blocks.count) return NULL;
    const tick_block *block = &index->blocks.items[tick / BLOCK_TICKS];
    if (tick < block->first || tick > block->last || !is_block_valid(block, &play->journal) ||
        !has_only_input(block, &play->journal))
        return NULL;
    for (uint32_t i = 0; i < location->extent_count; i++) {
        if (may_have_changed(block, &play->world->tables.store, &location->extents[i])) return NULL;
    }
    return block;
}

uint64_t ph_change_index_count_unchanged(const ph_change_index *index, const ph_session *session,
                                         const ph_field_location *location, uint64_t tick,
                                         bool is_backward) {
    uint64_t next = tick;
    for (const tick_block *block;
         location->is_complete &&
         (block = find_unchanged_block(index, &session->play, location, next));)
        next = is_backward ? block->first - 1 : block->last + 1;
    return is_backward ? tick - next : next - tick;
}
