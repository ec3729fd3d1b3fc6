// An append-only file of unsaved work in the project's .playhead directory. A running editor locks
// its own, so an unlocked one was left by a killed editor.
#ifndef PH_CRASH_LOG_H
#define PH_CRASH_LOG_H

#include "base/allocation.h"
#include "base/serialization.h"

#include <playhead/scene.h>

#define CRASH_LOG_DIRECTORY ".playhead"

// An orphaned log whose work another log has taken over. It stays locked until it is removed.
typedef struct merged_log {
    char *path;
    int descriptor;
} merged_log;

typedef struct crash_log {
    const char *kind; // the file name prefix; zero the other members
    char *path;       // NULL while there is no file
    int descriptor;
    size_t first_size, size; // of its first batch, and of all
    bool write_failed;
    int error_number; // the errno of the first failure
    bool has_warned;
    bool is_retained;         // the file outlasts crash_log_close, until the log is next empty
    ARRAY(merged_log) merged; // removed by the next crash_log_replace that succeeds
} crash_log;

// Returns false if the log must be replaced instead: it has no file, a write failed, or it is too
// long.
bool crash_log_append(crash_log *log, ph_bytes batch);
// A temporary file is renamed over the old one, so a kill leaves one log. An empty batch leaves no
// file.
void crash_log_replace(crash_log *log, const ph_project *project, ph_bytes batch);
// Removes the file or, if it is retained, leaves it for the next editor to recover.
void crash_log_close(crash_log *log);
// Returns true once after a write has failed.
bool crash_log_pop_warning(crash_log *log, ph_error *warning);

typedef struct orphaned_log {
    const char *path;
    int descriptor;      // holds the lock; -1 once it is adopted
    bool matches_scene;  // false for another scene of the project
    wire_reader batches; // length-prefixed, so a truncated batch is ignored
} orphaned_log;

// `log` takes over the file of `orphan`. Call crash_log_replace next, with the work of both: a kill
// at any moment then leaves that work to be recovered exactly once.
void crash_log_adopt(crash_log *log, orphaned_log *orphan);

// Returns true if the log may be removed: its work is stored elsewhere, or it had none.
typedef bool orphaned_log_handler(void *context, orphaned_log *orphan);

// Calls `handler` for each orphaned log, and removes those for which it returns true.
void crash_log_recover(const char *kind, const ph_project *project, orphaned_log_handler *handler,
                       void *context);

#endif
