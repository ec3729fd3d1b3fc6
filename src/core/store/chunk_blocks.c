// A large list's chunk is divided into blocks, so that a tick copies and hashes only those that it
// writes. The list stays contiguous: it alternates between two chunks, and the older one is brought
// up to date block by block.
#include "core/store/chunk.h"

static chunk_blocks *create_blocks(const store_column *c, uint32_t chunk_size) {
    const uint32_t block_size = get_block_size(c);
    const uint32_t count = (chunk_size - STORE_LIST_HEADER + block_size - 1) / block_size;
    chunk_blocks *blocks =
        check_allocation(calloc(1, sizeof *blocks + count * sizeof(block_state)));
    blocks->block_size = block_size;
    blocks->count = count;
    return blocks;
}

store_chunk *blocks_copy_chunk(store_pool *pool, const store_column *c, const store_chunk *source,
                               store_chunk *spare) {
    store_chunk *copy = spare ? spare : chunk_create(pool, source->size);
    if (!copy->blocks) copy->blocks = create_blocks(c, source->size);
    copy->open = true;
    memcpy(copy->data, source->data, spare ? STORE_LIST_HEADER : source->size);
    for (uint32_t i = 0; i < copy->blocks->count; i++) {
        block_state *block = &copy->blocks->items[i];
        block->is_written = false;
        if (!source->blocks) continue;
        const block_state *original = &source->blocks->items[i];
        atomic_store_explicit(&block->hash,
                              atomic_load_explicit(&original->hash, memory_order_relaxed),
                              memory_order_relaxed);
        if (!spare || !original->is_written) continue;
        const block_extent extent = get_block_extent(source, source->blocks->block_size, i);
        memcpy(copy->data + extent.offset, source->data + extent.offset, extent.size);
    }
    return copy;
}

void blocks_mark_written(store_chunk *chunk, size_t offset, size_t size) {
    chunk_blocks *blocks = chunk->blocks;
    if (!blocks || blocks->is_all_written || size == 0) return;
    const size_t last = (offset + size - 1) / blocks->block_size;
    for (size_t i = offset / blocks->block_size; i <= last; i++) blocks->items[i].is_written = true;
}

bool blocks_find_changes(store_chunk *chunk, const store_chunk *base) {
    chunk_blocks *blocks = chunk->blocks;
    bool has_changed = memcmp(chunk->data, base->data, STORE_LIST_HEADER) != 0;
    for (uint32_t i = 0; i < blocks->count; i++) {
        block_state *block = &blocks->items[i];
        if (!block->is_written && !blocks->is_all_written) continue;
        const block_extent extent = get_block_extent(chunk, blocks->block_size, i);
        block->is_written =
            memcmp(chunk->data + extent.offset, base->data + extent.offset, extent.size) != 0;
        if (block->is_written) atomic_store_explicit(&block->hash, 0, memory_order_relaxed);
        has_changed |= block->is_written;
    }
    blocks->is_all_written = false;
    return has_changed;
}
