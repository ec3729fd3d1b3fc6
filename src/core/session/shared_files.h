// The data files as the game's own threads read them. A session is not thread-safe, so it publishes
// each file's version here, and journals the first reads and writes of threads.
#ifndef PH_SHARED_FILES_H
#define PH_SHARED_FILES_H

#include "base/text_map.h"
#include "core/session/file_versions.h"
#include "platform/threading.h"

typedef struct shared_file {
    const char *path; // normalized
    ph_status status;
    ph_bytes content; // in `storage` until it is pinned, and then in the journal
    ph_arena storage;
} shared_file;

typedef ARRAY(const char *) shared_path_list;

// Initialize with {0}. Every function may be called on any thread.
typedef struct shared_files {
    os_mutex mutex;
    const char *root; // NULL outside a play
    ARRAY(shared_file) files;
    text_map index_by_path;
    text_map is_written_by_path;
    shared_path_list unpinned_paths, unreported_writes;
    ph_arena arena;
} shared_files;

// Reads the file from disk into `arena`. The `root` "/" is that of a scene with no files.
ph_status data_file_read(const char *root, const char *path, ph_arena *arena, ph_bytes *content);

void shared_files_open(shared_files *shared, const char *root);
void shared_files_close(shared_files *shared);

// Appends the file's content to `content`. The first call for a path that is not published reads it
// from disk. Returns PH_WRONG_STATE outside a play, and for a file that the game has written.
ph_status shared_files_read(shared_files *shared, const char *path, ph_buffer *content);
// Returns a path that shared_files_read has read from disk, or NULL once all have been returned.
const char *shared_files_pop_unpinned(shared_files *shared);
// Adds the content that was read first to `journal`, and returns its version.
file_version shared_files_pin(shared_files *shared, const char *path, ph_journal *journal);
// `content` must stay valid until shared_files_close.
void shared_files_publish(shared_files *shared, const char *path, ph_status status,
                          ph_bytes content);

// Marks the file as written, and queues `path` for shared_files_pop_write unless it was already.
void shared_files_queue_write(shared_files *shared, const char *path);
// Returns NULL once all have been returned.
const char *shared_files_pop_write(shared_files *shared);
void shared_files_publish_write(shared_files *shared, const char *path, bool is_written);

#endif
