#include "workbench/document/statement_index.h"

// FNV-1a, made odd.
uint64_t hash_key_part(const char *key, size_t size) {
    uint64_t hash = 14695981039346656037u;
    for (size_t i = 0; i < size; i++) hash = (hash ^ (uint8_t)key[i]) * 1099511628211u;
    return hash << 1 | 1;
}

static uint64_t hash_next_key_part(const char *text, span *rest) {
    span part;
    if (!next_key_part(text, rest, &part)) return KEY_ABSENT;
    if (part.end - part.start >= 2 && (text[part.start] == '"' || text[part.start] == '\''))
        part = span_inside(part);
    const size_t size = part.end - part.start;
    return memchr(text + part.start, '\\', size) ? KEY_ESCAPED
                                                 : hash_key_part(text + part.start, size);
}

statement_index statement_index_create(const char *text, span range) {
    statement_index index = {range, {0}};
    for (indexed_statement s = {.shift = -range.start}; next_statement(text, &range, &s.scanned);) {
        span key = s.scanned.key;
        for (size_t i = 0; i < PH_COUNT(s.key_hashes); i++)
            s.key_hashes[i] = hash_next_key_part(text, &key);
        ARRAY_PUSH(index.statements, s);
    }
    return index;
}

statement locate_statement(const indexed_statement *indexed, size_t offset) {
    const statement *s = &indexed->scanned;
    offset += indexed->shift;
    return (statement){s->kind, shift_span(s->lines, offset), shift_span(s->key, offset),
                       shift_span(s->value, offset)};
}

static span get_lines(const statement_index *index, uint32_t position) {
    return locate_statement(&index->statements.items[position], index->range.start).lines;
}

static bool may_be_object_header(const indexed_statement *s) {
    return s->scanned.kind != STATEMENT_PAIR &&
           (s->key_hashes[0] == KEY_ESCAPED ||
            s->key_hashes[0] == hash_key_part("object", strlen("object")));
}

// Whether adding or removing the `count` statements could move the boundary of an object.
static bool may_delimit_object(const indexed_statement *statements, uint32_t count,
                               bool is_between_objects) {
    for (const indexed_statement *s = statements; s != statements + count; s++) {
        if (is_between_objects ? may_be_object_header(s) : s->scanned.kind != STATEMENT_PAIR)
            return true;
    }
    return false;
}

// Indexes what `lines` of `text` become by the splice, with offsets from `lines.start`. Returns
// false if their last statement would continue into the text after them.
static bool index_spliced(const char *text, span lines, span removed, ph_bytes inserted,
                          statement_index *spliced) {
    ph_buffer copy = {0};
    ph_buffer_append(&copy, text + lines.start, removed.start - lines.start);
    ph_buffer_append(&copy, inserted.data, inserted.size);
    ph_buffer_append(&copy, text + removed.end, lines.end - removed.end);
    const size_t size = copy.size;
    ph_buffer_append(&copy, "[]", sizeof "[]"); // a sentinel, which must scan as a statement
    *spliced = statement_index_create((const char *)copy.data, (span){0, copy.size - 1});
    ph_buffer_free(&copy);
    if (spliced->statements.count == 0) return false;
    spliced->statements.count--;
    return get_lines(spliced, spliced->statements.count).start == size;
}

bool statement_index_splice(statement_index *index, const char *text, span removed,
                            ph_bytes inserted) {
    const uint32_t count = index->statements.count;
    if (count == 0 || removed.start <= index->range.start || removed.end > index->range.end)
        return false;
    // The last statement may be unterminated, so a splice after it rescans it.
    LOWER_BOUND(first, count - 1, get_lines(index, first).end <= removed.start);
    LOWER_BOUND(end, count, get_lines(index, end).start < removed.end);
    const span lines = {first > 0 ? get_lines(index, first - 1).end : index->range.start,
                        end < count ? get_lines(index, end).start : index->range.end};
    const bool is_between_objects = first > 0 && !may_be_object_header(index->statements.items);
    statement_index spliced;
    const bool is_local =
        index_spliced(text, lines, removed, inserted, &spliced) &&
        !may_delimit_object(spliced.statements.items, spliced.statements.count,
                            is_between_objects) &&
        !may_delimit_object(index->statements.items + first, end - first, is_between_objects);
    if (is_local) {
        const size_t growth = inserted.size - (removed.end - removed.start); // may wrap around
        const uint32_t new_end = first + spliced.statements.count;
        ARRAY_RESERVE(index->statements, new_end + (count - end));
        indexed_statement *statements = index->statements.items;
        for (uint32_t i = end; i < count; i++) statements[i].shift += growth;
        memmove(statements + new_end, statements + end, (count - end) * sizeof *statements);
        for (uint32_t i = first; i < new_end; i++) {
            statements[i] = spliced.statements.items[i - first];
            statements[i].shift = lines.start - index->range.start;
        }
        index->statements.count = new_end + (count - end);
        index->range.end += growth;
    }
    ARRAY_FREE(spliced.statements);
    return is_local;
}
