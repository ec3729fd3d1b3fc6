// Serializes a journal: its header; for its checks, entries and pins, the retained count and the
// new items; then its simulation version, and its contents.
#include "core/session/file_versions.h"
#include "core/session/journal_content.h"

#include <math.h>

static const uint64_t TICK_LIMIT = (uint64_t)1 << 48;

static void encode_patch(const ph_journal *journal, uint32_t base_marks, uint32_t base_checks,
                         size_t base_pins, uint32_t base_contents, ph_buffer *out) {
    wire_write_uint(out, journal->seed);
    wire_write_uint(out, journal->first_tick);
    wire_write_uint(out, journal->first_digest);
    wire_write_uint(out, journal->last_tick);
    wire_write_uint(out, journal->now.tick);
    wire_write_uint(out, journal->now.entry_offset);

    wire_write_uint(out, base_checks);
    wire_write_uint(out, journal->checks.count - base_checks);
    for (uint32_t i = base_checks; i < journal->checks.count; i++)
        WIRE_WRITE(out, journal->checks.items[i]);

    wire_write_uint(out, base_marks);
    wire_write_uint(out, journal->marks.count - base_marks);
    for (uint32_t i = base_marks; i < journal->marks.count; i++) {
        const journal_mark *mark = &journal->marks.items[i];
        wire_write_uint(out, mark->tick - (i > 0 ? mark[-1].tick : journal->first_tick));
        const ph_bytes entry = journal_get_bytes(journal, i);
        wire_write_bytes(out, entry.data, entry.size);
    }

    wire_write_uint(out, base_pins);
    const size_t added = journal->pins.size - base_pins;
    wire_write_bytes(out, added > 0 ? journal->pins.data + base_pins : NULL, added);
    wire_write_uint(out, ph_journal_get_info(journal).simulation_version);
    journal_encode_contents(journal, base_contents, out);
}

void ph_journal_encode(const ph_journal *journal, ph_buffer *out) {
    encode_patch(journal, 0, 0, 0, 0, out);
}

void journal_write_patch(ph_journal *journal, ph_buffer *out) {
    encode_patch(journal, journal->patched_marks, journal->patched_checks, journal->patched_pins,
                 journal->patched_contents, out);
    journal->patched_contents = journal->contents.count;
    journal->patched_pins = journal->pins.size;
    journal->patched_marks = journal->marks.count;
    journal->patched_checks = journal->checks.count;
}

static bool is_axis(const ph_value *value) {
    return value->kind == PH_VALUE_NUMBER && fabs(value->number) < 1e30;
}

static bool is_edit(const ph_value *value) {
    return value->kind == PH_VALUE_ARRAY && value->count == 3 &&
           value->items[0].kind == PH_VALUE_TEXT && value->items[1].kind == PH_VALUE_TEXT;
}

static bool is_array_of(const ph_value *value, bool (*is_item)(const ph_value *)) {
    bool valid = value->kind == PH_VALUE_ARRAY;
    for (uint32_t i = 0; valid && i < value->count; i++) valid = is_item(&value->items[i]);
    return valid;
}

static bool is_entry(ph_bytes bytes, ph_arena *arena) {
    wire_reader in = {.remaining = bytes};
    ph_arena_reset(arena);
    const ph_journal_entry entry = journal_decode_entry(&in, arena);
    const ph_value *value = &entry.value;
    if (in.failed || in.remaining.size > 0) return false;
    switch (entry.kind) {
    case PH_ENTRY_INPUT: return is_array_of(value, is_axis) && value->count == 2;
    case PH_ENTRY_SPAWN: return value->kind == PH_VALUE_TABLE;
    case PH_ENTRY_DESTROY: return true;
    case PH_ENTRY_EDIT: return is_array_of(value, is_edit);
    case PH_ENTRY_CODE:
    case PH_ENTRY_CONTENT:
        return value->kind == PH_VALUE_INTEGER && (uint64_t)value->integer <= UINT32_MAX;
    case PH_ENTRY_FILE: return file_version_from_value(value, &(file_version){0});
    default: return false;
    }
}

static uint64_t decode_tick(wire_reader *in, uint64_t min_tick, uint64_t max_tick) {
    const uint64_t tick = wire_read_uint(in);
    in->failed |= tick < min_tick || tick > max_tick;
    return in->failed ? min_tick : tick;
}

// Decodes into `patch`, which holds only the items after those retained from `base`.
static void decode_patch(wire_reader *in, const ph_journal *base, ph_journal *patch) {
    patch->seed = wire_read_uint(in);
    patch->first_tick = decode_tick(in, 0, TICK_LIMIT);
    patch->first_digest = wire_read_uint(in);
    patch->last_tick = decode_tick(in, patch->first_tick, TICK_LIMIT);
    patch->now.tick = decode_tick(in, patch->first_tick, patch->last_tick);
    patch->now.entry_offset = wire_read_below(in, UINT32_MAX);
    const bool continues = patch->first_tick == base->first_tick;

    patch->patched_checks = wire_read_below(in, continues ? (uint64_t)base->checks.count + 1 : 1);
    for (uint32_t remaining = wire_read_count(in, sizeof(uint32_t)); remaining > 0; remaining--) {
        uint32_t check;
        WIRE_READ(in, check);
        ARRAY_PUSH(patch->checks, check);
    }
    in->failed |= (uint64_t)patch->patched_checks + patch->checks.count >
                  patch->last_tick + 1 - patch->first_tick;

    const uint32_t base_count =
        wire_read_below(in, continues ? (uint64_t)base->marks.count + 1 : 1);
    patch->patched_marks = base_count;
    uint64_t tick = base_count > 0 ? base->marks.items[base_count - 1].tick : patch->first_tick;
    ph_arena arena = {0};
    for (uint32_t remaining = wire_read_count(in, 5); remaining > 0 && !in->failed; remaining--) {
        tick += decode_tick(in, 0, TICK_LIMIT);
        const ph_bytes entry = wire_read_bytes(in);
        in->failed |= tick > patch->last_tick || !is_entry(entry, &arena);
        if (!in->failed) journal_append_bytes(patch, tick, entry);
    }
    ph_arena_free(&arena);

    patch->patched_pins = wire_read_below(in, base->pins.size + 1);
    const ph_bytes pins = wire_read_bytes(in);
    ph_buffer_append(&patch->pins, pins.data, pins.size);

    // Release 0.1, which had simulation version 1, did not write it.
    const uint32_t version = in->remaining.size > 0 ? wire_read_below(in, UINT32_MAX) : 1;
    patch->foreign_simulation = version == PH_SIMULATION_VERSION ? 0 : version;
    journal_decode_contents(in, base, patch);
    in->failed |= version == 0 || tick > patch->last_tick || in->remaining.size > 0;
}

ph_status ph_journal_patch(ph_journal *journal, ph_bytes bytes, ph_error *err) {
    wire_reader in = {.remaining = bytes};
    ph_journal patch = {0};
    decode_patch(&in, journal, &patch);
    if (!in.failed) {
        journal->seed = patch.seed;
        journal->first_tick = patch.first_tick;
        journal->first_digest = patch.first_digest;
        journal->last_tick = patch.last_tick;
        journal->now = patch.now;
        journal->foreign_simulation = patch.foreign_simulation;
        journal->checks.count = patch.patched_checks;
        for (uint32_t i = 0; i < patch.checks.count; i++)
            ARRAY_PUSH(journal->checks, patch.checks.items[i]);
        journal->pins.size = patch.patched_pins;
        ph_buffer_append(&journal->pins, patch.pins.data, patch.pins.size);
        journal_truncate_contents(journal, patch.patched_contents);
        journal_share_contents(journal, &patch);
        journal_truncate(journal, patch.patched_marks, NULL);
        for (uint32_t i = 0; i < patch.marks.count; i++) journal_append_from(journal, &patch, i);
    }
    journal_clear(&patch);
    return in.failed ? ph_error_set(err, PH_MALFORMED, "the journal is truncated or damaged")
                     : PH_OK;
}
