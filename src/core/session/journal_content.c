#include "core/session/journal_content.h"

#include "base/hash_functions.h"

#include <stdatomic.h>

struct content_blob {
    atomic_uint reference_count; // a copy of a journal may be destroyed on another thread
    size_t size;
    uint8_t data[];
};

uint64_t content_compute_id(ph_bytes content) {
    return hash_bytes(content.data, content.size, 0) | 1;
}

static void append_content(ph_journal *journal, uint64_t id, ph_bytes content) {
    content_blob *blob = check_allocation(calloc(1, sizeof *blob + content.size + 1));
    atomic_init(&blob->reference_count, 1);
    blob->size = content.size;
    if (content.size > 0) memcpy(blob->data, content.data, content.size);
    ARRAY_PUSH(journal->contents, (journal_content){id, blob});
}

uint64_t journal_add_content(ph_journal *journal, ph_bytes content) {
    const uint64_t id = content_compute_id(content);
    if (!journal_find_content(journal, id).data) append_content(journal, id, content);
    return id;
}

ph_bytes journal_find_content(const ph_journal *journal, uint64_t id) {
    for (uint32_t i = 0; i < journal->contents.count; i++) {
        const journal_content *content = &journal->contents.items[i];
        if (content->id == id) return (ph_bytes){content->blob->data, content->blob->size};
    }
    return (ph_bytes){0};
}

void journal_share_contents(ph_journal *journal, const ph_journal *source) {
    for (uint32_t i = 0; i < source->contents.count; i++) {
        atomic_fetch_add(&source->contents.items[i].blob->reference_count, 1);
        ARRAY_PUSH(journal->contents, source->contents.items[i]);
    }
}

void journal_truncate_contents(ph_journal *journal, uint32_t count) {
    while (journal->contents.count > count) {
        content_blob *blob = journal->contents.items[--journal->contents.count].blob;
        if (atomic_fetch_sub(&blob->reference_count, 1) == 1) free(blob);
    }
}

void journal_encode_contents(const ph_journal *journal, uint32_t base_count, ph_buffer *out) {
    if (journal->contents.count == 0) return;
    wire_write_uint(out, base_count);
    wire_write_uint(out, journal->contents.count - base_count);
    for (uint32_t i = base_count; i < journal->contents.count; i++) {
        const content_blob *blob = journal->contents.items[i].blob;
        wire_write_bytes(out, blob->data, blob->size);
    }
}

void journal_decode_contents(wire_reader *in, const ph_journal *base, ph_journal *patch) {
    enum { MAX_CONTENT_COUNT = 1 << 20 };
    if (in->remaining.size == 0) return;
    patch->patched_contents = wire_read_below(in, (uint64_t)base->contents.count + 1);
    for (uint32_t remaining = wire_read_below(in, MAX_CONTENT_COUNT); remaining > 0 && !in->failed;
         remaining--) {
        const ph_bytes content = wire_read_bytes(in);
        append_content(patch, content_compute_id(content), content);
    }
}
