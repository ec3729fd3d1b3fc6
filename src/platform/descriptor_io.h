// File descriptors: of files, pipes and sockets. A function that fails sets errno.
#ifndef PH_DESCRIPTOR_IO_H
#define PH_DESCRIPTOR_IO_H

#include <playhead/memory.h>

#include <stdio.h>

enum { OS_STANDARD_INPUT, OS_STANDARD_OUTPUT, OS_STANDARD_ERROR };

// Accepts -1, and preserves errno.
void os_close(int descriptor);
// Returns `descriptor` if `succeeded`; otherwise closes it and returns -1.
int os_close_unless(bool succeeded, int descriptor);
// Returns -1 on failure.
int os_duplicate(int descriptor);
// Makes `target` refer to the same file as `source`.
void os_redirect(int target, int source);
// Returns a stream that writes to `descriptor` and owns it, or NULL.
FILE *os_open_stream(int descriptor);

// Returns the byte count, 0 at the end of the file, or -1.
ptrdiff_t os_read(int descriptor, void *data, size_t capacity);
// Blocks until all of `bytes` are written.
bool os_write_all(int descriptor, ph_bytes bytes);
// Blocks until either descriptor is readable, and returns whether `descriptor` is. A descriptor of
// -1 is ignored, and a `timeout_ms` of -1 is infinite.
bool os_wait_readable(int descriptor, int other, int timeout_ms);
bool os_socket_pair(int sockets[2]);

#endif
