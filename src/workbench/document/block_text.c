#include "workbench/document/block_text.h"

enum { BLOCK_SIZE = 16 << 10, MIN_INDEXED_SIZE = 1 << 10 };

// One block

static void splice_buffer(ph_buffer *text, span removed, ph_bytes inserted) {
    const size_t tail_size = text->size - removed.end, end = removed.start + inserted.size;
    ph_buffer_extend(text, inserted.size + 1);
    if (end != removed.end) memmove(text->data + end, text->data + removed.end, tail_size);
    if (inserted.size > 0) memcpy(text->data + removed.start, inserted.data, inserted.size);
    text->size = end + tail_size;
    text->data[text->size] = '\0';
}

static void append_bytes(ph_buffer *text, ph_bytes bytes) {
    splice_buffer(text, (span){text->size, text->size}, bytes);
}

static void free_statement_indices(text_block *block) {
    for (uint32_t i = 0; i < block->statement_indices.count; i++)
        ARRAY_FREE(block->statement_indices.items[i].statements);
    ARRAY_FREE(block->statement_indices);
}

statement_index block_index_statements(text_block *block, span range) {
    if (range.end - range.start < MIN_INDEXED_SIZE) return (statement_index){0};
    LOWER_BOUND(position, block->statement_indices.count,
                block->statement_indices.items[position].range.start < range.start);
    if (position == block->statement_indices.count ||
        block->statement_indices.items[position].range.start != range.start)
        ARRAY_INSERT(block->statement_indices, position,
                     statement_index_create(get_block_chars(block), range));
    return block->statement_indices.items[position];
}

static void free_block(text_block *block) {
    free_statement_indices(block);
    ph_buffer_free(&block->text);
    ARRAY_FREE(block->objects);
    free(block->summary);
}

uint32_t count_newlines(ph_bytes bytes) {
    enum { STRIDE = 128 }; // the compiler vectorizes a loop of fixed length
    uint32_t count = 0;
    size_t offset = 0;
    for (; bytes.size - offset >= STRIDE; offset += STRIDE) {
        uint8_t stride_count = 0;
        for (size_t i = 0; i < STRIDE; i++)
            stride_count = (uint8_t)(stride_count + (bytes.data[offset + i] == '\n'));
        count += stride_count;
    }
    for (; offset < bytes.size; offset++) count += bytes.data[offset] == '\n';
    return count;
}

static ph_bytes get_block_bytes(const text_block *block, span range) {
    return (ph_bytes){block->text.data + range.start, range.end - range.start};
}

uint32_t block_count_lines(const text_block *block, span range) {
    return count_newlines(get_block_bytes(block, range));
}

uint32_t block_count_objects_before(const text_block *block, size_t offset) {
    LOWER_BOUND(index, block->objects.count, block->objects.items[index].range.start < offset);
    return index;
}

// Call it after any change to the block's text or objects.
static void refresh_block(text_block *block) {
    size_t object_bytes = 0;
    for (uint32_t i = 0; i < block->objects.count; i++)
        object_bytes += block->objects.items[i].range.end - block->objects.items[i].range.start;
    block->has_other_text = object_bytes < block->text.size;
    free(block->summary);
    block->summary = NULL;
}

// Replaces the index entries from `first` up to `end` with the objects found in `range`.
static void index_range(text_block *block, span range, uint32_t first, uint32_t end) {
    const char *chars = get_block_chars(block);
    ARRAY(object_text) found = {0};
    bool is_open = false;
    const size_t range_end = range.end;
    for (statement s; next_statement(chars, &range, &s);) {
        span part;
        if (s.kind == STATEMENT_PAIR) continue;
        const bool is_object_header =
            next_key_part(chars, &s.key, &part) && key_part_equals(chars, part, "object");
        const bool starts =
            is_object_header && s.kind == STATEMENT_ITEM && !next_key_part(chars, &s.key, &part);
        if (is_object_header && !starts) continue;
        if (is_open) found.items[found.count - 1].range.end = s.lines.start;
        if (starts) ARRAY_PUSH(found, (object_text){.range = {s.lines.start, range_end}});
        is_open = starts;
    }
    const uint32_t after = block->objects.count - end;
    ARRAY_RESERVE(block->objects, first + found.count + after + 1);
    object_text *objects = block->objects.items;
    if (first + found.count != end)
        memmove(objects + first + found.count, objects + end, after * sizeof *objects);
    if (found.count > 0) memcpy(objects + first, found.items, found.count * sizeof *objects);
    block->objects.count = first + found.count + after;
    ARRAY_FREE(found);
}

static span get_content_span(const text_block *block) {
    return (span){skip_byte_order_mark(ph_buffer_bytes(&block->text)), block->text.size};
}

// `growth` may have wrapped around.
static object_text shift_object(object_text object, size_t growth) {
    object.range = shift_span(object.range, growth);
    return object;
}

// Rescans from an unchanged object before the splice to an unchanged one after it.
static void update_index(text_block *block, span removed, size_t growth) {
    object_text *objects = block->objects.items;
    const uint32_t before = block_count_objects_before(block, removed.start);
    const uint32_t after = block_count_objects_before(block, removed.end + 1);
    for (uint32_t i = after; growth != 0 && i < block->objects.count; i++)
        objects[i] = shift_object(objects[i], growth);
    span range = get_content_span(block);
    if (before >= 2) range.start = objects[before - 2].range.start;
    if (after < block->objects.count) range.end = objects[after].range.end;
    index_range(block, range, before >= 2 ? before - 2 : 0,
                PH_MIN(after + 1, block->objects.count));
}

// Updates the indices of `block` without a rescan, for a splice that has yet to be applied. Returns
// false, and changes nothing, unless one of its statement indices accepts the splice.
static bool splice_indices(text_block *block, span removed, ph_bytes inserted, size_t growth) {
    statement_index *indices = block->statement_indices.items;
    LOWER_BOUND(next, block->statement_indices.count, indices[next].range.start < removed.start);
    if (next == 0 ||
        !statement_index_splice(&indices[next - 1], get_block_chars(block), removed, inserted))
        return false;
    const span range = indices[next - 1].range;
    for (uint32_t i = next; i < block->statement_indices.count; i++)
        indices[i].range = shift_span(indices[i].range, growth);
    for (uint32_t i = block_count_objects_before(block, range.start); i < block->objects.count;
         i++) {
        object_text *object = &block->objects.items[i];
        *object = object->range.start == range.start ? (object_text){.range = range}
                                                     : shift_object(*object, growth);
    }
    return true;
}

// Merging and splitting

static void merge_with_next(block_text *text, uint32_t index) {
    text_block *block = &text->blocks.items[index], *next = block + 1;
    for (uint32_t i = 0; i < next->objects.count; i++)
        ARRAY_PUSH(block->objects, shift_object(next->objects.items[i], block->text.size));
    append_bytes(&block->text, ph_buffer_bytes(&next->text));
    free_block(next);
    ARRAY_REMOVE(text->blocks, index + 1);
}

// Returns a copy of `range`, which ends at an object or at the end of `whole`.
static text_block copy_block_range(const text_block *whole, span range, uint32_t lines_before) {
    const uint32_t first = block_count_objects_before(whole, range.start);
    const uint32_t end = block_count_objects_before(whole, range.end);
    text_block block = {whole->offset + range.start, whole->objects_before + first,
                        .lines_before = lines_before};
    append_bytes(&block.text, get_block_bytes(whole, range));
    ARRAY_RESERVE(block.objects, end - first + 1);
    for (uint32_t i = first; i < end; i++)
        ARRAY_PUSH(block.objects, shift_object(whole->objects.items[i], -range.start));
    refresh_block(&block);
    return block;
}

// Returns the end of the block to cut from `start` on. The remainder is never a short one.
static size_t find_cut(const text_block *block, size_t start) {
    const uint32_t next = block_count_objects_before(block, start + BLOCK_SIZE);
    const size_t cut =
        next < block->objects.count ? block->objects.items[next].range.start : block->text.size;
    return block->text.size - cut < BLOCK_SIZE / 2 ? block->text.size : cut;
}

static void split_block(block_text *text, uint32_t index) {
    text_block whole = text->blocks.items[index];
    if (find_cut(&whole, 0) == whole.text.size) return;
    ARRAY_REMOVE(text->blocks, index);
    uint32_t lines_before = whole.lines_before;
    for (span range = {0}; range.end < whole.text.size; index++) {
        range = (span){range.end, find_cut(&whole, range.end)};
        const text_block block = copy_block_range(&whole, range, lines_before);
        ARRAY_INSERT(text->blocks, index, block);
        lines_before += block_count_lines(&whole, range);
    }
    free_block(&whole);
}

void block_text_split(block_text *text) {
    if (text->blocks.count == 1) split_block(text, 0);
}

static uint32_t find_block_at(const block_text *text, size_t offset) {
    LOWER_BOUND(index, text->blocks.count - 1, text->blocks.items[index + 1].offset <= offset);
    return index;
}

// Merges blocks until one has `range` and the objects that update_index rescans around it.
static uint32_t merge_around(block_text *text, span range) {
    uint32_t index = find_block_at(text, range.start);
    const text_block *blocks = text->blocks.items;
    while (index > 0 &&
           block_count_objects_before(&blocks[index], range.start - blocks[index].offset) < 2)
        merge_with_next(text, --index);
    const text_block *block = &blocks[index];
    while (index + 1 < text->blocks.count &&
           block_count_objects_before(block, range.end - block->offset + 1) == block->objects.count)
        merge_with_next(text, index);
    return index;
}

// The whole text

block_text block_text_create(void) {
    block_text text = {0};
    ARRAY_PUSH(text.blocks, (text_block){0});
    append_bytes(&text.blocks.items->text, (ph_bytes){0});
    return text;
}

void block_text_free(block_text *text) {
    for (uint32_t i = 0; i < text->blocks.count; i++) free_block(&text->blocks.items[i]);
    ARRAY_FREE(text->blocks);
    ph_buffer_free(&text->joined);
}

void block_text_splice(block_text *text, span removed, ph_bytes inserted) {
    // The differences here wrap around when they are negative.
    const size_t growth = inserted.size - (removed.end - removed.start);
    uint32_t index = find_block_at(text, removed.start - (removed.start > 0));
    text_block *block = &text->blocks.items[index];
    const bool needs_rescan =
        !splice_indices(block, shift_span(removed, -block->offset), inserted, growth);
    if (needs_rescan) {
        index = merge_around(text, removed);
        block = &text->blocks.items[index];
        free_statement_indices(block);
    }
    const span local = shift_span(removed, -block->offset);
    const bool is_last = index + 1 == text->blocks.count;
    const uint32_t added_lines =
        is_last ? 0 : count_newlines(inserted) - block_count_lines(block, local);
    const uint32_t old_object_count = block->objects.count;
    splice_buffer(&block->text, local, inserted);
    if (needs_rescan && text->is_indexed) update_index(block, local, growth);
    refresh_block(block);

    const uint32_t added_objects = block->objects.count - old_object_count;
    for (text_block *later = block + 1; later != text->blocks.items + text->blocks.count; later++) {
        later->offset += growth;
        later->objects_before += added_objects;
        later->lines_before += added_lines;
    }
    text->size += growth;
    text->object_count += added_objects;
    text->joined.size = 0;
    split_block(text, index);
}

void block_text_read(const block_text *text, span range, ph_buffer *out) {
    for (uint32_t index = find_block_at(text, range.start); range.start < range.end; index++) {
        const text_block *block = &text->blocks.items[index];
        const size_t end = PH_MIN(range.end, block->offset + block->text.size);
        ph_buffer_append(out, block->text.data + (range.start - block->offset), end - range.start);
        range.start = end;
    }
}

uint8_t block_text_get_byte(const block_text *text, size_t offset) {
    const text_block *block = &text->blocks.items[find_block_at(text, offset)];
    return block->text.data[offset - block->offset];
}

uint32_t block_text_count_lines(const block_text *text, size_t offset) {
    const text_block *block = &text->blocks.items[find_block_at(text, offset)];
    return block->lines_before + block_count_lines(block, (span){0, offset - block->offset});
}

ph_bytes block_text_join(block_text *text) {
    if (text->blocks.count == 1) return ph_buffer_bytes(&text->blocks.items->text);
    if (text->joined.size == 0) {
        block_text_read(text, (span){0, text->size}, &text->joined);
        append_bytes(&text->joined, (ph_bytes){0});
    }
    return ph_buffer_bytes(&text->joined);
}

bool block_text_equals(const block_text *text, ph_bytes bytes, size_t first_offset) {
    bool is_equal = text->size == bytes.size;
    const uint32_t first = find_block_at(text, first_offset);
    for (uint32_t i = 0; is_equal && bytes.size > 0 && i < text->blocks.count; i++) {
        const text_block *block = &text->blocks.items[(first + i) % text->blocks.count];
        is_equal = memcmp(block->text.data, bytes.data + block->offset, block->text.size) == 0;
    }
    return is_equal;
}

// The index

void block_text_reset_index(block_text *text, bool is_indexed) {
    for (uint32_t i = 1; i < text->blocks.count; i++) {
        append_bytes(&text->blocks.items->text, ph_buffer_bytes(&text->blocks.items[i].text));
        free_block(&text->blocks.items[i]);
    }
    text->blocks.count = 1;
    text_block *block = text->blocks.items;
    block->objects.count = 0;
    free_statement_indices(block);
    if (is_indexed) index_range(block, get_content_span(block), 0, 0);
    refresh_block(block);
    text->is_indexed = is_indexed;
    text->object_count = block->objects.count;
}

void block_text_encode_index(const block_text *text, ph_buffer *out) {
    wire_write_uint(out, text->is_indexed);
    wire_write_uint(out, text->object_count);
    size_t offset = 0;
    for (uint32_t i = 0; i < text->object_count; i++) {
        const span range = block_text_locate_object(text, i);
        wire_write_uint(out, range.start - offset);
        wire_write_uint(out, range.end - range.start);
        offset = range.end;
    }
}

void block_text_decode_index(block_text *text, wire_reader *in) {
    text_block *block = text->blocks.items;
    free_statement_indices(block);
    text->is_indexed = wire_read_below(in, 2);
    text->object_count = wire_read_count(in, 2);
    ARRAY_RESERVE(block->objects, text->object_count + 1);
    for (span range = {0}; block->objects.count < text->object_count;) {
        range.start = range.end + wire_read_below(in, text->size - range.end + 1);
        range.end = range.start + wire_read_below(in, text->size - range.start + 1);
        ARRAY_PUSH(block->objects, (object_text){.range = range});
    }
    refresh_block(block);
}

text_block *block_text_find_object(const block_text *text, uint32_t index) {
    LOWER_BOUND(found, text->blocks.count - 1,
                text->blocks.items[found + 1].objects_before <= index);
    return &text->blocks.items[found];
}

span block_text_locate_object(const block_text *text, uint32_t index) {
    const text_block *block = block_text_find_object(text, index);
    return shift_object(block->objects.items[index - block->objects_before], block->offset).range;
}
