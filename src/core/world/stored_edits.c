#include "core/world/stored_edits.h"

// It starts the column, unless that is empty.
typedef struct list_header {
    uint32_t count, undoable_count;
} list_header;

// It follows each edit.
typedef struct edit_trailer {
    uint32_t previous_size; // of the column, before the edit was appended
    uint32_t is_undoable;
} edit_trailer;

static list_header read_header(const tables *t, uint32_t column) {
    list_header header = {0};
    if (has_stored_edits(t, column))
        memcpy(&header, store_read(&t->store, column, 0), sizeof header);
    return header;
}

static void append_bytes(tables *t, uint32_t column, ph_bytes bytes) {
    uint32_t size = store_row_count(&t->store, column);
    for (size_t done = 0, length; done < bytes.size; done += length, size += (uint32_t)length) {
        uint8_t *block = store_write(&t->store, column, size / EDIT_BLOCK_SIZE);
        length = PH_MIN(bytes.size - done, EDIT_BLOCK_SIZE - size % EDIT_BLOCK_SIZE);
        memcpy(block + size % EDIT_BLOCK_SIZE, bytes.data + done, length);
    }
    store_set_row_count(&t->store, column, size);
}

static ph_bytes read_bytes(const tables *t, uint32_t column, uint32_t offset, ph_arena *arena) {
    const uint32_t end = store_row_count(&t->store, column), size = end - PH_MIN(offset, end);
    uint8_t *data = ph_arena_alloc(arena, size);
    for (uint32_t done = 0, length; done < size; done += length, offset += length) {
        const uint8_t *block = store_read(&t->store, column, offset / EDIT_BLOCK_SIZE);
        length = PH_MIN(size - done, EDIT_BLOCK_SIZE - offset % EDIT_BLOCK_SIZE);
        memcpy(data + done, block + offset % EDIT_BLOCK_SIZE, length);
    }
    return (ph_bytes){data, size};
}

stored_edit_span read_stored_edits(const tables *t, uint32_t column, ph_arena *arena) {
    return read_stored_edits_since(t, column, 0, arena);
}

stored_edit_span read_stored_edits_since(const tables *t, uint32_t column, uint32_t size,
                                         ph_arena *arena) {
    const uint32_t offset = PH_MAX(size, (uint32_t)sizeof(list_header));
    wire_reader in = {.remaining = read_bytes(t, column, offset, arena)};
    const size_t capacity =
        PH_MIN(read_header(t, column).count, in.remaining.size / sizeof(edit_trailer));
    stored_edit_span edits = {PH_ARENA_NEW(arena, stored_edit, capacity), 0};
    while (edits.count < capacity && in.remaining.size > 0 && !in.failed) {
        stored_edit *stored = &edits.items[edits.count];
        stored->level = wire_read_text(&in, arena);
        stored->tick = wire_read_uint(&in);
        stored->is_from_file = wire_read_below(&in, 2);
        stored->edit.target = wire_read_text(&in, arena);
        stored->edit.key = wire_read_text(&in, arena);
        in.failed |= ph_value_decode(&in.remaining, arena, &stored->edit.value, NULL) != PH_OK;
        edit_trailer trailer;
        WIRE_READ(&in, trailer);
        edits.count += !in.failed;
    }
    return edits;
}

uint32_t count_undoable_edits(const tables *t, uint32_t column) {
    return read_header(t, column).undoable_count;
}

void append_stored_edit(tables *t, uint32_t column, const stored_edit *stored) {
    list_header header = read_header(t, column);
    ph_buffer encoded = {0};
    if (header.count == 0) WIRE_WRITE(&encoded, header);
    wire_write_text(&encoded, stored->level);
    wire_write_uint(&encoded, stored->tick);
    wire_write_uint(&encoded, stored->is_from_file);
    wire_write_text(&encoded, stored->edit.target);
    wire_write_text(&encoded, stored->edit.key);
    ph_value_encode(&stored->edit.value, &encoded);
    const edit_trailer trailer = {store_row_count(&t->store, column), !stored->is_from_file};
    WIRE_WRITE(&encoded, trailer);
    append_bytes(t, column, ph_buffer_bytes(&encoded));
    ph_buffer_free(&encoded);
    header.count++;
    header.undoable_count += !stored->is_from_file;
    memcpy(store_write(&t->store, column, 0), &header, sizeof header);
}

bool pop_undoable_edit(tables *t, uint32_t column) {
    list_header header = read_header(t, column);
    if (header.count == 0) return false;
    edit_trailer trailer;
    uint32_t offset = store_row_count(&t->store, column) - (uint32_t)sizeof trailer;
    for (size_t i = 0; i < sizeof trailer; i++, offset++) {
        const uint8_t *block = store_read(&t->store, column, offset / EDIT_BLOCK_SIZE);
        ((uint8_t *)&trailer)[i] = block[offset % EDIT_BLOCK_SIZE];
    }
    if (!trailer.is_undoable) return false;
    header.count--;
    header.undoable_count--;
    memcpy(store_write(&t->store, column, 0), &header, sizeof header);
    store_set_row_count(&t->store, column, trailer.previous_size);
    return true;
}

void clear_stored_edits(tables *t, uint32_t column) { store_set_row_count(&t->store, column, 0); }
