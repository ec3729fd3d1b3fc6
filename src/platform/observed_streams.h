// Reports the streams that a binary opens and closes. A stream is a FILE, a DIR or the descriptor
// of a regular file.
#ifndef PH_OBSERVED_STREAMS_H
#define PH_OBSERVED_STREAMS_H

#include "platform/loaded_binary.h"

#include <stdio.h>

typedef enum os_stream_kind {
    OS_STREAM_FILE,
    OS_STREAM_DIRECTORY,
    OS_STREAM_DESCRIPTOR,
    OS_STREAM_KIND_COUNT,
} os_stream_kind;

typedef struct os_stream {
    uintptr_t address; // or a descriptor's number; 0: none
    os_stream_kind kind;
    int descriptor; // the reserved number that it has, as a FILE does after fdopen; 0: none
} os_stream;

// These are called on any thread.
typedef struct os_stream_observer {
    bool (*is_observing)(void);  // whether to report what the calling thread opens now
    bool (*is_simulating)(void); // false in a frame, which must not take a tick's numbers
    // `path` is "" unless it names a regular file or a directory, and NULL if the stream has taken
    // over the reported descriptor `stream.descriptor`. `mode` is as for fopen.
    void (*opened)(os_stream stream, const char *path, const char *mode);
    void (*closing)(uintptr_t address);
} os_stream_observer;

// Call before using the imports. A process has one observer, which must stay valid.
void os_set_stream_observer(const os_stream_observer *observer);
// These wrap the functions that os_intercept_files installs, so use them after it.
extern const os_import os_stream_opening_imports[];
extern const os_import os_stream_closing_imports[];

// These are not reported.

// Does what the binary's `fopen` does.
FILE *os_open_file_stream(const char *path, const char *mode);
// Opens `path` for reading, as the binary's `open` does.
FILE *os_open_descriptor_stream(const char *path);
// Gives a FILE's descriptor the reserved `number`, unless that is in use, or for 0 another number.
void os_stream_set_descriptor(os_stream *stream, int number);
// Closes the FILE `stream`, and returns a duplicate of its descriptor that has `number`, or none if
// `number` is in use.
os_stream os_stream_convert_to_descriptor(os_stream stream, int number);
// Opens an empty directory if `path` can't be opened.
os_stream os_open_directory_stream(const char *path);
// Opens a stream that discards what is written, and has nothing to read.
os_stream os_open_null_stream(void);
long os_stream_get_position(os_stream stream);
void os_stream_set_position(os_stream stream, long position);
void os_stream_close(os_stream stream);

#endif
