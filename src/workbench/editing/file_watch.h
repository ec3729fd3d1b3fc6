// Watches the scene's files for external changes. The document applies them immediately; a running
// world gets additions, images and sounds, and queues the rest.
#ifndef PH_FILE_WATCH_H
#define PH_FILE_WATCH_H

#include "platform/file_watcher.h"
#include "workbench/editing/asset_index.h"
#include "workbench/editing/file_changes.h"
#include "workbench/name_set.h"

#include <playhead/workbench.h>

// Initialize with {0}.
typedef struct file_watch {
    os_file_watcher *watcher;
    os_timer *debounce_timer;
    const char *const *watched_files; // the list of files whose directories are watched
    uint32_t open_file_count;         // of the document, when they were added
    bool has_changes, has_warned;
    name_set changed; // since the last refresh
    asset_index assets;

    // During play.
    name_set queued;
    scene_baseline baseline;
    edit_list earlier; // the queued changes that precede `baseline`
    ph_arena earlier_arena;
} file_watch;

// Watches the directories of the document's files, if the file list changed.
void file_watch_sync_directories(ph_workbench *workbench);
// Call before running commands, so that they see every save made before they were sent.
void file_watch_update(ph_workbench *workbench);
// Empties the queue. Returns the edits that it amounts to.
edit_span file_watch_drain_queue(ph_workbench *workbench, ph_arena *arena);
void file_watch_clear_queue(file_watch *watch);
void file_watch_stop(file_watch *watch);

#endif
