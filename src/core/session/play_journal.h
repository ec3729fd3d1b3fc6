// The journal records all external input to a play. An entry stamped T applies after tick T.
#ifndef PH_PLAY_JOURNAL_H
#define PH_PLAY_JOURNAL_H

#include "base/allocation.h"
#include "base/serialization.h"
#include "base/strings.h"

#include <playhead/journal.h>

// A position in a play: after `tick`, and after `entry_offset` of the entries stamped with it.
typedef struct journal_position {
    uint64_t tick;
    uint32_t entry_offset;
} journal_position;

static inline bool position_is_before(journal_position a, journal_position b) {
    return a.tick != b.tick ? a.tick < b.tick : a.entry_offset < b.entry_offset;
}

typedef struct journal_mark {
    uint64_t tick;
    size_t offset;
    uint64_t digest; // of this entry and all before it
} journal_mark;

typedef struct content_blob content_blob;

typedef struct journal_content {
    uint64_t id;
    content_blob *blob;
} journal_content;

// Entries are stored encoded, which keeps them small and ready to send. Initialize with {0}.
struct ph_journal {
    uint64_t seed;
    uint64_t first_tick, last_tick;
    journal_position now;
    uint64_t first_digest; // of the trimmed entries
    ARRAY(journal_mark) marks;
    ph_buffer bytes;
    ARRAY(uint32_t) checks;          // the truncated hash of each known tick from `first_tick` on
    uint32_t foreign_simulation;     // the simulation version of `checks`; 0 if it is this build's
    ph_buffer pins;                  // named values read from outside the simulation; never trimmed
    ARRAY(journal_content) contents; // see journal_content.h

    // The unchanged prefix of each array since the latest patch.
    uint32_t patched_marks, patched_checks, patched_contents;
    size_t patched_pins;
};

static inline bool entry_waits_for_tick(ph_entry_kind kind) { return kind < PH_ENTRY_EDIT; }

// An entry's first byte is its kind.
static inline ph_entry_kind journal_get_kind(const ph_journal *journal, uint32_t index) {
    return journal->bytes.data[journal->marks.items[index].offset];
}

static inline uint32_t journal_get_index(const ph_journal *journal, journal_position position) {
    return ph_journal_find(journal, position.tick) + position.entry_offset;
}

// Equal for journals whose first `count` entries are equal.
static inline uint64_t journal_get_digest(const ph_journal *journal, uint32_t count) {
    return count > 0 ? journal->marks.items[count - 1].digest : journal->first_digest;
}

// Whether the journal contains `position`, with that `digest`.
bool journal_leads_to(const ph_journal *journal, journal_position position, uint64_t digest);
// Excludes the contents, which trimming can't free.
size_t journal_get_size(const ph_journal *journal);
ph_bytes journal_get_bytes(const ph_journal *journal, uint32_t index);
ph_journal_entry journal_decode_entry(wire_reader *in, ph_arena *arena);

void journal_append(ph_journal *journal, const ph_journal_entry *entry);
void journal_append_bytes(ph_journal *journal, uint64_t tick, ph_bytes entry);
// Appends entry `index` of `source` without decoding it.
void journal_append_from(ph_journal *journal, const ph_journal *source, uint32_t index);
// Moves the entries from `index` on to `tail`, an empty journal, or drops them if it is NULL.
void journal_truncate(ph_journal *journal, uint32_t index, ph_journal *tail);
// Keeps the checks up to `tick`.
void journal_truncate_checks(ph_journal *journal, uint64_t tick);
// Drops everything before `tick`.
void journal_trim(ph_journal *journal, uint64_t tick);
void journal_assign(ph_journal *journal, const ph_journal *source);
void journal_clear(ph_journal *journal);

void journal_pin(ph_journal *journal, const char *name, const ph_value *value);
// Reads the next of a journal's `pins`. Returns false at their end.
bool journal_read_pin(wire_reader *in, ph_arena *arena, const char **name, ph_value *value);
bool journal_find_pin(const ph_journal *journal, const char *name, ph_arena *arena,
                      ph_value *value);
// Copies the pins and the contents of `source`, which must be a superset of those of `journal`.
void journal_copy_pins(ph_journal *journal, const ph_journal *source);

// Appends the changes since the previous call.
void journal_write_patch(ph_journal *journal, ph_buffer *out);

#endif
