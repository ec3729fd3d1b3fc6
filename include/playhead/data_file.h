// A game's own data files, named by their path from the project's root. A play pins what it reads
// in its journal, so reads rewind and replay. docs/data-files.md also covers fopen.
#ifndef PLAYHEAD_DATA_FILE_H
#define PLAYHEAD_DATA_FILE_H

#include <playhead/memory.h>
#include <playhead/world.h>

enum { PH_MAX_DATA_FILE_BYTES = 64 << 20 };

/// Sets `content` to the file as it is at this point of the play. The bytes are null-terminated,
/// and valid until Stop. On failure `content` is empty:
///     PH_MISSING     the file does not exist, or was deleted
///     PH_TOO_BIG     it is larger than PH_MAX_DATA_FILE_BYTES
///     PH_UNREADABLE  it is outside the project, is no regular file, or can't be opened
///     PH_MALFORMED   `path` is empty, absolute or has a backslash
PH_API ph_status ph_file_read(ph_world *world, const char *path, ph_bytes *content);
/// Also true for a file that ph_file_read rejects as too big or unreadable.
PH_API bool ph_file_exists(ph_world *world, const char *path);

#endif
