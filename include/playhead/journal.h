// A journal: a play's seed, all its external input, and a checksum of each tick's hash. With the
// same scene and code it reproduces the play.
#ifndef PLAYHEAD_JOURNAL_H
#define PLAYHEAD_JOURNAL_H

#include <playhead/value.h>

/// Rises with each release in which the same scene, code and journal can give other hashes.
enum { PH_SIMULATION_VERSION = 2 };

typedef struct ph_journal ph_journal;

typedef enum ph_entry_kind {
    // These apply as the next tick starts:
    PH_ENTRY_INPUT,   // `name` is the action, and `value` is [x, y]
    PH_ENTRY_SPAWN,   // `value` is the object's table
    PH_ENTRY_DESTROY, // `name` is the object; a `value` of true is ph_session_cancel_queued
    // These applied at once:
    PH_ENTRY_EDIT,    // `value` has a [target, key, value] for each edit of a batch
    PH_ENTRY_CODE,    // `value` is the id of the activated code
    PH_ENTRY_FILE,    // `name` is a data file that changed, and `value` is [ph_status, content id]
    PH_ENTRY_CONTENT, // `value` is how many calls of ph_session_add_content are in effect
    PH_ENTRY_KIND_COUNT,
} ph_entry_kind;

typedef struct ph_journal_entry {
    ph_entry_kind kind;
    const char *name;
    ph_value value;
    uint64_t tick; // the tick count when it was recorded
} ph_journal_entry;

typedef struct ph_journal_info {
    uint64_t seed;
    uint64_t first_tick, last_tick; // it replays only if `first_tick` is 0
    uint64_t tick;                  // the play's current tick
    uint64_t hashed_ticks;          // how many, from `first_tick` on, have their check
    uint32_t entry_count;
    uint32_t simulation_version; // the PH_SIMULATION_VERSION that computed the hashes
} ph_journal_info;

/// Creates an empty journal, for ph_journal_patch.
PH_API ph_journal *ph_journal_create(void);
PH_API ph_journal *ph_journal_copy(const ph_journal *journal);
/// Accepts NULL.
PH_API void ph_journal_destroy(ph_journal *journal);

PH_API ph_journal_info ph_journal_get_info(const ph_journal *journal);
/// The index of the first entry stamped `tick` or later.
PH_API uint32_t ph_journal_find(const ph_journal *journal, uint64_t tick);
/// `index` is below `entry_count`. With a NULL `arena` it gives only the kind and the tick.
PH_API ph_journal_entry ph_journal_read(const ph_journal *journal, uint32_t index, ph_arena *arena);

/// Drops the versions of the game's data files, so that a replay reads the project's current ones.
PH_API void ph_journal_drop_files(ph_journal *journal);

/// Appends the patch that turns any journal into this one.
PH_API void ph_journal_encode(const ph_journal *journal, ph_buffer *out);
/// Applies a patch from ph_journal_encode or a ph_backup. It may be untrusted; a failure changes
/// nothing.
PH_API ph_status ph_journal_patch(ph_journal *journal, ph_bytes patch, ph_error *err);

#endif
