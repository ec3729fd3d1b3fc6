// Reports file changes in a set of directories. Watching directories rather than files keeps
// working when a text editor saves by renaming, or by deleting and recreating.
#ifndef PH_FILE_WATCHER_H
#define PH_FILE_WATCHER_H

#include "platform/event_loop.h"

typedef struct os_file_watcher os_file_watcher;

// Some text editors delete and recreate a file; it normally reappears within this time.
#define OS_DEBOUNCE_SECONDS 0.05

// A file was closed after writing, or a file, link or directory was created or removed. `path` is
// the directory as added, a slash and a name; a directory's ends in a slash. "" means that anything
// may have changed. The callback may add directories, but not end the watch.
typedef void os_change_callback(void *context, const char *path);

os_file_watcher *os_file_watcher_create(os_loop *loop, os_change_callback *changed, void *context,
                                        ph_error *err);
// Not recursive. Adding a directory twice has no effect; a deleted one must be added again.
ph_status os_file_watcher_add(os_file_watcher *watcher, const char *directory, ph_error *err);
// Reports `path` whenever what it resolves to may have changed: its target, any symbolic link on
// the way there, or a directory on the way that is below `root`. Both are absolute, and `root` has
// no links. The path need not exist. Add it again after each report, as it may resolve differently.
ph_status os_file_watcher_add_path(os_file_watcher *watcher, const char *root, const char *path,
                                   ph_error *err);
// Removes every path of os_file_watcher_add_path. No change is lost if they are added again before
// the loop next runs.
void os_file_watcher_clear_paths(os_file_watcher *watcher);
// Accepts NULL.
void os_file_watcher_destroy(os_file_watcher **watcher);

#endif
