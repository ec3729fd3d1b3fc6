#include "core/session/play_journal.h"

#include "base/hash_functions.h"
#include "base/strings.h"
#include "core/session/journal_content.h"

ph_journal *ph_journal_create(void) { return HEAP_NEW(ph_journal, 1); }

void journal_clear(ph_journal *journal) {
    ARRAY_FREE(journal->marks);
    ARRAY_FREE(journal->checks);
    ph_buffer_free(&journal->bytes);
    ph_buffer_free(&journal->pins);
    journal_truncate_contents(journal, 0);
    ARRAY_FREE(journal->contents);
    *journal = (ph_journal){0};
}

void ph_journal_destroy(ph_journal *journal) {
    if (journal) journal_clear(journal);
    free(journal);
}

ph_journal_info ph_journal_get_info(const ph_journal *journal) {
    return (ph_journal_info){
        .seed = journal->seed,
        .first_tick = journal->first_tick,
        .last_tick = journal->last_tick,
        .tick = journal->now.tick,
        .hashed_ticks = journal->checks.count,
        .entry_count = journal->marks.count,
        .simulation_version =
            journal->foreign_simulation ? journal->foreign_simulation : PH_SIMULATION_VERSION,
    };
}

uint32_t ph_journal_find(const ph_journal *journal, uint64_t tick) {
    const uint32_t count = journal->marks.count;
    if (count > 0 && journal->marks.items[count - 1].tick < tick) return count;
    LOWER_BOUND(first, count, journal->marks.items[first].tick < tick);
    return first;
}

bool journal_leads_to(const ph_journal *journal, journal_position position, uint64_t digest) {
    return position.tick >= journal->first_tick && position.tick <= journal->last_tick &&
           position.entry_offset <= ph_journal_find(journal, position.tick + 1) -
                                        ph_journal_find(journal, position.tick) &&
           journal_get_digest(journal, journal_get_index(journal, position)) == digest;
}

size_t journal_get_size(const ph_journal *journal) {
    return journal->bytes.capacity + journal->pins.capacity +
           journal->marks.capacity * sizeof(journal_mark) +
           journal->checks.capacity * sizeof(uint32_t);
}

ph_bytes journal_get_bytes(const ph_journal *journal, uint32_t index) {
    const journal_mark *mark = &journal->marks.items[index];
    const size_t end = index + 1 < journal->marks.count ? mark[1].offset : journal->bytes.size;
    return (ph_bytes){journal->bytes.data + mark->offset, end - mark->offset};
}

ph_journal_entry journal_decode_entry(wire_reader *in, ph_arena *arena) {
    const uint8_t *kind = wire_consume(in, 1);
    ph_journal_entry entry = {.kind = kind ? *kind : 0, .name = wire_read_text(in, arena)};
    in->failed |= ph_value_decode(&in->remaining, arena, &entry.value, NULL) != PH_OK;
    return entry;
}

ph_journal_entry ph_journal_read(const ph_journal *journal, uint32_t index, ph_arena *arena) {
    if (index >= journal->marks.count) return (ph_journal_entry){PH_ENTRY_KIND_COUNT, .name = ""};
    wire_reader in = {.remaining = journal_get_bytes(journal, index)};
    ph_journal_entry entry = arena
                                 ? journal_decode_entry(&in, arena)
                                 : (ph_journal_entry){journal_get_kind(journal, index), .name = ""};
    entry.tick = journal->marks.items[index].tick;
    return entry;
}

// Records the bytes from `offset` to the end as one entry.
static void add_mark(ph_journal *journal, uint64_t tick, size_t offset) {
    const ph_buffer *bytes = &journal->bytes;
    const uint64_t before = hash_combine(journal_get_digest(journal, journal->marks.count), tick);
    const uint64_t digest = hash_bytes(bytes->data + offset, bytes->size - offset, before);
    ARRAY_PUSH(journal->marks, (journal_mark){tick, offset, digest});
}

void journal_append(ph_journal *journal, const ph_journal_entry *entry) {
    ph_buffer *out = &journal->bytes;
    const size_t offset = out->size;
    wire_write_uint(out, entry->kind);
    wire_write_text(out, entry->name ? entry->name : "");
    ph_value_encode(&entry->value, out);
    add_mark(journal, entry->tick, offset);
}

void journal_append_bytes(ph_journal *journal, uint64_t tick, ph_bytes entry) {
    ph_buffer_append(&journal->bytes, entry.data, entry.size);
    add_mark(journal, tick, journal->bytes.size - entry.size);
}

void journal_append_from(ph_journal *journal, const ph_journal *source, uint32_t index) {
    journal_append_bytes(journal, source->marks.items[index].tick,
                         journal_get_bytes(source, index));
}

void journal_truncate(ph_journal *journal, uint32_t index, ph_journal *tail) {
    if (index >= journal->marks.count) return;
    for (uint32_t i = index; tail && i < journal->marks.count; i++)
        journal_append_from(tail, journal, i);
    journal->bytes.size = journal->marks.items[index].offset;
    journal->marks.count = index;
    journal->patched_marks = PH_MIN(journal->patched_marks, index);
}

void journal_truncate_checks(ph_journal *journal, uint64_t tick) {
    journal->checks.count = (uint32_t)PH_MIN(journal->checks.count, tick + 1 - journal->first_tick);
    journal->patched_checks = PH_MIN(journal->patched_checks, journal->checks.count);
}

void journal_pin(ph_journal *journal, const char *name, const ph_value *value) {
    ph_buffer encoded = {0};
    ph_value_encode(value, &encoded);
    wire_write_text(&journal->pins, name);
    wire_write_bytes(&journal->pins, encoded.data, encoded.size);
    ph_buffer_free(&encoded);
}

bool journal_read_pin(wire_reader *in, ph_arena *arena, const char **name, ph_value *value) {
    *name = wire_read_text(in, arena);
    ph_bytes encoded = wire_read_bytes(in);
    return !in->failed && ph_value_decode(&encoded, arena, value, NULL) == PH_OK;
}

bool journal_find_pin(const ph_journal *journal, const char *name, ph_arena *arena,
                      ph_value *value) {
    const size_t length = strlen(name);
    for (wire_reader in = {.remaining = ph_buffer_bytes(&journal->pins)};
         in.remaining.size > 0 && !in.failed;) {
        const ph_bytes pinned = wire_read_bytes(&in);
        ph_bytes encoded = wire_read_bytes(&in);
        if (!in.failed && pinned.size == length && memcmp(pinned.data, name, length) == 0)
            return ph_value_decode(&encoded, arena, value, NULL) == PH_OK;
    }
    return false;
}

void journal_copy_pins(ph_journal *journal, const ph_journal *source) {
    journal->pins.size = 0;
    ph_buffer_append(&journal->pins, source->pins.data, source->pins.size);
    journal_truncate_contents(journal, 0);
    journal_share_contents(journal, source);
}

// Returns a copy that starts at `tick`, with no excess capacity.
static ph_journal copy_from(const ph_journal *source, uint64_t tick) {
    const uint32_t first = ph_journal_find(source, tick);
    ph_journal copy = {
        .seed = source->seed,
        .first_tick = tick,
        .last_tick = source->last_tick,
        .now = source->now,
        .foreign_simulation = source->foreign_simulation,
        .first_digest = journal_get_digest(source, first),
    };
    const size_t skipped =
        first < source->marks.count ? source->marks.items[first].offset : source->bytes.size;
    if (skipped < source->bytes.size)
        ph_buffer_append(&copy.bytes, source->bytes.data + skipped, source->bytes.size - skipped);
    ARRAY_RESERVE(copy.marks, source->marks.count - first);
    for (uint32_t i = first; i < source->marks.count; i++) {
        const journal_mark *old = &source->marks.items[i];
        ARRAY_PUSH(copy.marks, (journal_mark){old->tick, old->offset - skipped, old->digest});
    }
    for (uint64_t i = tick - source->first_tick; i < source->checks.count; i++)
        ARRAY_PUSH(copy.checks, source->checks.items[i]);
    journal_copy_pins(&copy, source);
    return copy;
}

void journal_trim(ph_journal *journal, uint64_t tick) {
    const ph_journal rest = copy_from(journal, tick);
    journal_clear(journal);
    *journal = rest;
}

void journal_assign(ph_journal *journal, const ph_journal *source) {
    journal_clear(journal);
    *journal = copy_from(source, source->first_tick);
}

ph_journal *ph_journal_copy(const ph_journal *journal) {
    ph_journal *copy = ph_journal_create();
    journal_assign(copy, journal);
    return copy;
}
