// In memory and in host messages, a batch of edits is an edit_span. Only the JSON protocol and the
// pending log use the table {target, key, value}.
#ifndef PH_EDIT_VALUES_H
#define PH_EDIT_VALUES_H

#include "base/value_literals.h"

#include <playhead/edit.h>

typedef struct edit_span {
    const ph_edit *items;
    uint32_t count;
} edit_span;

typedef ARRAY(ph_edit) edit_list;

// Returns a deep copy.
static inline edit_span copy_edits(ph_arena *arena, edit_span edits) {
    ph_edit *copies = PH_ARENA_NEW(arena, ph_edit, edits.count);
    for (uint32_t i = 0; i < edits.count; i++) {
        const ph_edit *edit = &edits.items[i];
        copies[i] = (ph_edit){ph_arena_text(arena, edit->target, strlen(edit->target)),
                              ph_arena_text(arena, edit->key, strlen(edit->key)),
                              ph_value_copy(arena, &edit->value)};
    }
    return (edit_span){copies, edits.count};
}

// Frees `list`, and returns a deep copy of its edits.
static inline edit_span finish_edit_list(edit_list *list, ph_arena *arena) {
    const edit_span copy = copy_edits(arena, (edit_span){list->items, list->count});
    ARRAY_FREE(*list);
    return copy;
}

// Returns "target key", for a log line.
static inline const char *format_edit_label(const ph_edit *edit, ph_arena *arena) {
    return ph_arena_format(arena, "%s%s%s", edit->target, edit->key[0] ? " " : "", edit->key);
}

static inline ph_value edits_to_value(ph_arena *arena, const ph_edit *edits, uint32_t count) {
    ph_value *items = PH_ARENA_NEW(arena, ph_value, count);
    for (uint32_t i = 0; i < count; i++) {
        items[i] =
            TABLE(arena, MEMBER("target", ph_value_text(edits[i].target)),
                  MEMBER("key", ph_value_text(edits[i].key)), MEMBER("value", edits[i].value));
    }
    return ph_value_array(items, count);
}

// Returns one edit for each item of `array`, whose strings and values they borrow.
static inline ph_edit *edits_from_value(ph_arena *arena, ph_value array) {
    ph_edit *edits = PH_ARENA_NEW(arena, ph_edit, array.count);
    for (uint32_t i = 0; i < array.count; i++) {
        const ph_value *item = &array.items[i];
        edits[i] =
            (ph_edit){get_text(item, "target"), get_text(item, "key"), get_value(item, "value")};
    }
    return edits;
}

#endif
