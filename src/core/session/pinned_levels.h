// Loads a level so that the journal can load it again, whatever happens to its files.
#ifndef PH_PINNED_LEVELS_H
#define PH_PINNED_LEVELS_H

#include "core/session/file_set.h"

#include <playhead/session.h>

// The inputs and outputs of one load. It refers to nothing of the session's.
typedef struct level_files {
    const char *root, *path;
    const char *scene_file; // NULL unless the journal has the level
    ARRAY(const char *) prefabs;
    file_set held, read;
    int64_t start_time_ns; // 0: nothing is collected in `read`
    bool has_changed;      // some file differs from the disk's when the play began
} level_files;

// `path` must be normalized.
void level_files_prepare(const ph_session *session, const char *path, level_files *files);
// Returns a description that reads through `files`. Any thread may load it.
ph_scene_desc level_files_describe(level_files *files);
// Adds the files that `level` was loaded from to the journal, if the session pins levels.
void level_files_pin(ph_session *session, level_files *files, const ph_scene *level);
void level_files_free(level_files *files);

// A level that failed to load fails in the same way until content is next added.
void session_pin_level_failure(ph_session *session, const char *path, const ph_error *err);
ph_status session_find_level_failure(const ph_session *session, const char *path, ph_error *err);
// Whether any load has failed since the latest addition.
bool session_has_failed_level(const ph_session *session);

#endif
