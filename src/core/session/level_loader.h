// Loads a play's levels, each once: in the calling thread, or one at a time in the background.
#ifndef PH_LEVEL_LOADER_H
#define PH_LEVEL_LOADER_H

#include "base/allocation.h"

#include <playhead/session.h>

// Initialize with {0}.
typedef struct level_loader {
    struct level_load *running;    // NULL if no thread is loading
    ARRAY(char *) preloaded_paths; // whose preload has ended, even with an error
} level_loader;

// Returns the level, which the play owns. If it is not loaded, waits for its preload or loads it.
const ph_scene *session_load_level(ph_session *session, const char *path, ph_error *err);

// Whether a preload of the normalized `path` has ended, or is not needed.
bool session_is_preloaded(const ph_session *session, const char *path);
// Does nothing if `path` is preloaded, or while another preload is running.
void session_start_preload(ph_session *session, const char *path);
// Adds the level of the running preload to the play, if it has ended or `waits` is true.
void session_collect_preload(ph_session *session, bool waits);

// Waits for the running preload, and discards it.
void level_loader_free(level_loader *loader);

// Frees `problems`. Returns the code of the first error in it, and copies that to `err`.
ph_status extract_first_error(ph_problems *problems, ph_error *err);

#endif
