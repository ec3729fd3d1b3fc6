// The keys that live edits have set in the prefab instances of the running level. They come from
// the level's edit log, so an undo or a seek removes them.
#ifndef PH_LIVE_OVERRIDES_H
#define PH_LIVE_OVERRIDES_H

#include "base/allocation.h"
#include "base/text_multimap.h"
#include "core/world/stored_edits.h"

// Initialize with {0}.
typedef struct live_overrides {
    ARRAY(stored_edit) edits;  // with current names; an override that has ended has a NULL key
    text_multimap by_instance; // indices in `edits`, by get_outermost_name
    uint32_t log_size;         // in bytes, as of the last update
    ph_arena arena;
} live_overrides;

// Adds the edits that were logged since the last call. Clear `overrides` when the log is truncated.
void live_overrides_update(live_overrides *overrides, const ph_world *world);
// Frees its memory, and leaves it empty.
void live_overrides_clear(live_overrides *overrides);
// Edits before `spawn_tick` were made to an earlier object with that name.
bool live_overrides_contain(live_overrides *overrides, const char *target, const char *key,
                            uint64_t spawn_tick);
// Whether an edit of PH_REVERT_KEY has ended the override of `key` in the instance's `set` table.
bool live_overrides_revert(live_overrides *overrides, const char *target, const char *key,
                           uint64_t spawn_tick);

// "body.density" for "body.mass" and the reverse, or NULL.
const char *get_key_synonym(const char *key, ph_arena *arena);
// Whether `key` is `outer`, its synonym, or a key inside it.
bool is_within_key(const char *key, const char *outer, ph_arena *arena);
// Whether `edit` sets `key`, by itself or within a table or a vector.
bool edit_sets_key(const ph_edit *edit, const char *key);

#endif
