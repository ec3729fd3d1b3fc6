// Immutable byte strings that a journal carries, such as the contents of files. Entries and pins
// refer to them by id. They are never trimmed, and copies of a journal share them.
#ifndef PH_JOURNAL_CONTENT_H
#define PH_JOURNAL_CONTENT_H

#include "core/session/play_journal.h"

// The id of `content` in any journal: a hash, never 0.
uint64_t content_compute_id(ph_bytes content);

// Copies `content` unless the journal has it. Returns its id.
uint64_t journal_add_content(ph_journal *journal, ph_bytes content);
// Returns null-terminated bytes that are valid while the journal has them, or NULL data.
ph_bytes journal_find_content(const ph_journal *journal, uint64_t id);

// Appends the contents of `source` without copying their bytes.
void journal_share_contents(ph_journal *journal, const ph_journal *source);
// Keeps the first `count` contents.
void journal_truncate_contents(ph_journal *journal, uint32_t count);

// The last section of a patch: the retained count, and the contents after those. It is absent if
// the journal has none.
void journal_encode_contents(const ph_journal *journal, uint32_t base_count, ph_buffer *out);
void journal_decode_contents(wire_reader *in, const ph_journal *base, ph_journal *patch);

#endif
