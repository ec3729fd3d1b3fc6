// For a program that runs a session: reloading the game's data files, and serving its reads
// through another file API, as Playhead's host and player do for fopen.
#ifndef PLAYHEAD_FILE_HOSTING_H
#define PLAYHEAD_FILE_HOSTING_H

#include <playhead/session.h>

typedef enum ph_refresh_mode {
    /// Reads each changed file now.
    PH_REFRESH_IMMEDIATE,
    /// Skips a file whose metadata differs from that at the previous call with this mode, since it
    /// may be partly written. Call it at a fixed interval, such as 50 ms.
    PH_REFRESH_DEBOUNCED,
} ph_refresh_mode;

/// Compares the files that the play has read with the disk. Each change enters the journal and
/// calls the game's `file_changed`. In the past, the recorded input stays, as for a reload. Returns
/// the number of changes; 0 while editing or in a callback.
PH_API uint32_t ph_session_refresh_files(ph_session *session, ph_refresh_mode mode);
/// The number of paths that the play has read or written.
PH_API uint32_t ph_session_count_files(const ph_session *session);

typedef enum ph_file_source {
    PH_FILE_EXTERNAL, // it is outside the project or the game wrote it, or no callback is running
    PH_FILE_PINNED,   // `content` has it, as from ph_file_read
    PH_FILE_MISSING,  // the project has no such file at this point of the play
    PH_FILE_UNPINNED, // it is too big or no regular file: open it below the project's root
} ph_file_source;

/// Call when a callback of the game opens `path` for reading.
PH_API ph_file_source ph_session_resolve_file(ph_session *session, const char *path,
                                              ph_bytes *content);
/// The same for a thread of the game's own; it is safe on any thread. It appends to `content` the
/// version of the running or latest tick, and the next tick's start or end pins a first read.
PH_API ph_file_source ph_session_copy_file(ph_session *session, const char *path,
                                           ph_buffer *content);
/// Call when the game writes, renames or removes `path`. From this point of the play the file is
/// external, and is not refreshed.
PH_API void ph_session_mark_file_written(ph_session *session, const char *path);
/// The same for a thread of the game's own; it is safe on any thread.
PH_API void ph_session_queue_file_write(ph_session *session, const char *path);
/// Whether a tick is running that has run before, as in a seek. It must not write to files again.
PH_API bool ph_session_is_repeating_tick(const ph_session *session);

#endif
