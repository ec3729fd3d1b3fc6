// An error gives its location, its cause and a remedy. A call that fails changes nothing.
#ifndef PLAYHEAD_ERROR_H
#define PLAYHEAD_ERROR_H

#include <playhead/api.h>

#include <stdarg.h>

/// Stable codes: branch on these, never on a message.
typedef enum ph_status {
    PH_OK,
    PH_UNREADABLE,    // a file is missing or can't be read
    PH_UNWRITABLE,    // a file can't be written
    PH_MALFORMED,     // the data is not in the expected format
    PH_TOO_NEW,       // made by or for another version of Playhead
    PH_TOO_BIG,       // past a stated limit
    PH_UNKNOWN_KEY,   // a key that the table does not have
    PH_UNKNOWN_NAME,  // no object or entry has that name
    PH_MISSING,       // a required key or component is absent
    PH_WRONG_TYPE,    // such as text for a number
    PH_OUT_OF_RANGE,  // a number outside its range, or not finite
    PH_CONFLICT,      // two incompatible values, such as a name used twice
    PH_STALE_HANDLE,  // the object is gone, or belongs to another play
    PH_WRONG_STATE,   // not possible now, such as a step while playing
    PH_UNAVAILABLE,   // the machine lacks something, such as OpenGL 3.3
    PH_GAME_FAILED,   // the game failed, asserted or crashed
    PH_BUILD_FAILED,  // the game's code did not build
    PH_DIVERGED,      // a replayed tick gave a different result
    PH_BUSY,          // retry after other work has finished
    PH_NEEDS_RESTART, // the play can't continue in the new code
    PH_UNSUPPORTED,   // a valid file needs a feature that Playhead lacks
    PH_STATUS_COUNT,
} ph_status;

/// A source position in a text file, counted from 1. Zero when no file is involved.
typedef struct ph_place {
    uint32_t line, column;
} ph_place;

/// The strings are inline, so an error outlives whatever reported it.
typedef struct ph_error {
    ph_status code;
    ph_place place;
    char file[256], key[128], message[384];
} ph_error;

typedef enum ph_severity { PH_INFO, PH_WARNING, PH_ERROR } ph_severity;

typedef struct ph_problem {
    ph_severity severity;
    ph_error error;
} ph_problem;

/// The diagnostics of a load or a check. Initialize with {0}; release with ph_problems_free.
typedef struct ph_problems {
    ph_problem *items;
    uint32_t count, capacity;
    uint32_t error_count; // of severity PH_ERROR, those past PH_MAX_PROBLEMS included
} ph_problems;

enum { PH_MAX_PROBLEMS = 1000, PH_ERROR_TEXT_SIZE = 832 };

/// Returns the code's name in the protocol, such as "out_of_range".
PH_API const char *ph_status_name(ph_status code);

/// Overwrites `err`, which may be NULL, and returns `code`.
PH_API ph_status ph_error_set(ph_error *err, ph_status code, const char *format, ...)
    PH_PRINTF(3, 4);
PH_API ph_status ph_error_vset(ph_error *err, ph_status code, const char *format, va_list arguments)
    PH_PRINTF(3, 0);

/// Sets the location of `err`. A NULL `err`, `file` or `key` is ignored.
PH_API void ph_error_locate(ph_error *err, const char *file, ph_place place, const char *key);

/// Writes `file:line:column: error: key: message`, less the unknown parts, and returns `text`.
PH_API const char *ph_error_format(const ph_error *err, ph_severity severity,
                                   char text[PH_ERROR_TEXT_SIZE]);

PH_API void ph_problems_add(ph_problems *problems, ph_severity severity, const ph_error *err);
PH_API void ph_problems_free(ph_problems *problems);

#endif
