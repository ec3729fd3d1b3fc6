// The names, ids and tags of a scene's objects. They are stored in slot order in the odd blocks of
// the text column, and each page of slots starts a block. So a change moves only the strings of its
// page, and leaves the same bytes as a load.
#ifndef PH_AUTHORED_LABELS_H
#define PH_AUTHORED_LABELS_H

#include "core/tables/slot_removal.h"

typedef struct label_texts {
    const char *name;
    const char *id, *tags; // may be NULL; `tags` is as in object_label
} label_texts;

// tags.c. Appends `tag` to `tags` unless it is there. Fails like tables_set_tag.
ph_status tags_add(char tags[static MAX_TEXT_BYTES + 1], const char *tag, ph_error *err);

label_texts labels_get(const tables *t, uint32_t slot);
// Labels `slot`, which is the last. Fails like tables_name_object.
ph_status labels_append(tables *t, uint32_t slot, label_texts texts, ph_error *err);

// In the following, `t` is a copy of the sealed `before`, all of whose labels are authored.

// `texts` has an item for each of `slots`. The names and the ids must be valid and unique.
void labels_replace(tables *t, const tables *before, slot_range slots, const label_texts *texts);
// Call these before and after tables_remove_slots.
void labels_unindex(tables *t, const tables *before, uint32_t slot);
void labels_renumber(tables *t, const tables *before, const slot_map *map);

#endif
