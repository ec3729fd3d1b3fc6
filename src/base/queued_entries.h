// The journal entries that spawn or destroy an object as the next tick starts.
#ifndef PH_QUEUED_ENTRIES_H
#define PH_QUEUED_ENTRIES_H

#include "base/text_map.h"
#include "base/value_literals.h"

#include <playhead/journal.h>

static inline bool is_structural_entry(ph_entry_kind kind) {
    return kind == PH_ENTRY_SPAWN || kind == PH_ENTRY_DESTROY;
}

// Whether ph_session_cancel_queued added `entry`.
static inline bool is_cancellation(const ph_journal_entry *entry) {
    return entry->kind == PH_ENTRY_DESTROY && entry->value.kind == PH_VALUE_BOOL;
}

static inline const char *get_entry_object_name(const ph_journal_entry *entry) {
    return entry->kind == PH_ENTRY_SPAWN ? get_text(&entry->value, "name") : entry->name;
}

// Maps each object's name to the index of its last cancellation from `first` up to `end`.
static inline text_map map_cancellations(const ph_journal *journal, uint32_t first, uint32_t end,
                                         ph_arena *arena) {
    text_map cancellations = {0};
    for (uint32_t i = first; i < end; i++) {
        if (ph_journal_read(journal, i, NULL).kind != PH_ENTRY_DESTROY) continue;
        const ph_journal_entry entry = ph_journal_read(journal, i, arena);
        if (is_cancellation(&entry)) map_set(&cancellations, arena, entry.name, i);
    }
    return cancellations;
}

// Whether `entry`, which has `index`, is a cancellation or is cancelled by one.
static inline bool is_cancelled(const text_map *cancellations, const ph_journal_entry *entry,
                                uint32_t index) {
    if (!is_structural_entry(entry->kind)) return false;
    const uint32_t cancellation_index = map_find(cancellations, get_entry_object_name(entry));
    return cancellation_index != NOT_FOUND && index <= cancellation_index;
}

#endif
