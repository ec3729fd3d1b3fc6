// For tools that find when a field changed, and what wrote it: replaying history one step at a
// time, the memory that holds a field, and an index of the ticks that left a field unchanged.
#ifndef PLAYHEAD_FIELD_HISTORY_H
#define PLAYHEAD_FIELD_HISTORY_H

#include <playhead/journal.h>
#include <playhead/session.h>

/// The state after `tick`, and after `entry_offset` of the journal entries stamped with it.
typedef struct ph_history_position {
    uint64_t tick;
    uint32_t entry_offset; // a larger number than there are entries means all of them
} ph_history_position;

/// A tick, or one journal entry that applies between two ticks.
typedef struct ph_history_step {
    ph_history_position end;
    ph_entry_kind entry_kind; // PH_ENTRY_INPUT for a tick
} ph_history_step;

/// These two need a play.
PH_API ph_history_position ph_session_get_position(const ph_session *session);
PH_API ph_history_step ph_session_get_next_step(const ph_session *session);
/// Like ph_session_seek, for any position. From an earlier one nearby, it only runs forward.
PH_API ph_status ph_session_seek_position(ph_session *session, ph_history_position position,
                                          ph_error *err);
/// Replays the next step, which must be recorded. It is silent, and ignores a loop.
PH_API ph_status ph_session_replay_step(ph_session *session, ph_error *err);
/// For the `ticked` hook: pauses, so that ph_session_advance runs no further tick.
PH_API void ph_session_pause_after_tick(ph_session *session);

/// Where the world stores a field. It is valid until the next reload.
typedef struct ph_field_location ph_field_location;

/// `target` and `key` are as in ph_world_get. A field that is not in the world's tables gets a
/// location with no memory.
PH_API const ph_field_location *ph_session_locate_field(ph_session *session, const char *target,
                                                        const char *key, ph_arena *arena);

/// Locates a value whose `parts` are outside the world. It `is_complete` if it depends on no other
/// memory.
PH_API const ph_field_location *ph_locate_memory(const ph_bytes *parts, uint32_t count,
                                                 bool is_complete, ph_arena *arena);

/// `is_value` is false for bytes that only decide where the value is, such as a pointer to it.
typedef void ph_memory_visitor(void *context, const void *address, size_t size, bool is_value);

/// Visits the memory of a field, which a tick may move. `address` is NULL for zeros that have no
/// storage. Returns false during a change of level. A signal handler may call it during a tick.
PH_API bool ph_session_visit_field(const ph_session *session, const ph_field_location *location,
                                   ph_memory_visitor *visit, void *context);
/// Returns the name of the system whose phase is running, or NULL. Also for a signal handler.
PH_API const char *ph_session_get_running_system(const ph_session *session);

/// Summarizes which fields each range of ticks changed. Its work in a tick is bounded.
typedef struct ph_change_index ph_change_index;

PH_API ph_change_index *ph_change_index_create(void);
/// Accepts NULL.
PH_API void ph_change_index_destroy(ph_change_index *index);
/// Call from the `ticked` hook of one play. The index also covers the first 256 KiB of `memory`,
/// which is outside the world and may be empty.
PH_API void ph_change_index_add_tick(ph_change_index *index, const ph_session *session,
                                     ph_bytes memory);
/// Returns how many consecutive ticks, from `tick` on in either direction, are known to have left
/// the field unchanged. A tick includes the journal entries that precede it. `session` is that
/// play or a clone, and `location` was made just before or just after those ticks.
PH_API uint64_t ph_change_index_count_unchanged(const ph_change_index *index,
                                                const ph_session *session,
                                                const ph_field_location *location, uint64_t tick,
                                                bool is_backward);

/// A hash of a world's tables that is a sum over their 32-bit words. So the difference between the
/// hashes of two runs changes only with the words in which they differ. Unlike ph_session_hash it
/// includes padding, and is valid only within a process.
typedef struct ph_additive_hash ph_additive_hash;

PH_API ph_additive_hash *ph_additive_hash_create(void);
/// Accepts NULL.
PH_API void ph_additive_hash_destroy(ph_additive_hash *hash);
/// Returns the hash of any session, at a cost that follows the changes since the last call.
PH_API uint64_t ph_additive_hash_update(ph_additive_hash *hash, ph_session *session);
/// The same kind of sum for other memory. `seed` identifies its first byte, as an address does.
PH_API uint64_t ph_sum_word_hashes(ph_bytes bytes, uint64_t seed);

#endif
