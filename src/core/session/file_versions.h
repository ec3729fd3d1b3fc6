// The version of each data file at the journal's current position. A pin holds the version that was
// read first, and each PH_ENTRY_FILE replaces it. This table is an index of those.
#ifndef PH_FILE_VERSIONS_H
#define PH_FILE_VERSIONS_H

#include "base/text_map.h"
#include "core/session/play_journal.h"
#include "platform/file_query.h"

#define NEVER_WRITTEN UINT64_MAX

typedef struct file_version {
    ph_status status;    // PH_OK, PH_MISSING, PH_TOO_BIG or PH_UNREADABLE
    uint64_t content_id; // 0 unless `status` is PH_OK
} file_version;

static inline bool file_versions_equal(file_version a, file_version b) {
    return a.status == b.status && a.content_id == b.content_id;
}

// Where a file's `newest` came from.
typedef enum version_origin { FROM_DISK, FROM_RECORDING, FROM_RECOVERY } version_origin;

typedef struct data_file {
    const char *path; // normalized
    bool is_pinned;   // false if the game has only written it
    file_version current;
    file_version newest;    // the version that unrecorded ticks get
    file_version published; // the version that the game's threads get; zero until there is one

    uint64_t written_tick;   // of the game's first write, or NEVER_WRITTEN
    uint64_t written_serial; // the table's `tick_serial` at its latest write
    bool is_write_published; // the game's threads read it as an external file

    version_origin origin;
    bool is_deferred; // it changed before a recovery, and waits for an immediate refresh
    bool was_opened;  // by the game, in this process
    bool is_polled;   // `polled_stamp` is from the previous debounced refresh
    bool is_settled;  // `newest` was read while `settled_stamp` was stable
    os_file_stamp polled_stamp, settled_stamp;
} data_file;

// Initialize with {0}.
typedef struct file_table {
    ARRAY(data_file *) files;
    text_map index_by_path;
    ph_arena arena;

    // `current` reflects this many journal entries, which have this digest.
    uint32_t applied_count;
    uint64_t applied_digest;

    bool is_open;          // from the start of Play
    uint64_t running_tick; // 0 between ticks
    // Identifies one run of a tick, which tells a read before a write from a read after it.
    uint64_t tick_serial;
} file_table;

// The value of a pin or an entry: [status, content id].
ph_value file_version_to_value(file_version version, ph_arena *arena);
// `value` may be untrusted.
bool file_version_from_value(const ph_value *value, file_version *version);

// Finds or adds the row of `path`, which must be normalized.
data_file *file_table_get_file(file_table *table, const char *path);
// Indexes a journal from another play. A file's `newest` becomes its last version in `journal`.
void file_table_load(file_table *table, const ph_journal *journal, version_origin origin);
// Sets each `current` to the version after the first `entry_count` entries.
void file_table_seek(file_table *table, const ph_journal *journal, uint32_t entry_count);
void file_table_free(file_table *table);

// These pin the file's `current` and its `written_tick`.
void journal_pin_file_version(ph_journal *journal, const data_file *file);
void journal_pin_file_write(ph_journal *journal, const data_file *file);
// Call before trimming the journal to `tick`: pins the versions that the dropped entries set.
void journal_pin_trimmed_versions(ph_journal *journal, uint64_t tick);

#endif
