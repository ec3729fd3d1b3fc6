// Reads a child process's output line by line.
#ifndef PH_LINE_READER_H
#define PH_LINE_READER_H

#include "platform/event_loop.h"

typedef struct os_line_reader os_line_reader;

// A longer line is split.
enum { OS_MAX_LINE_BYTES = 4096 };

// `on_line` must not close the reader. The caller passes `*writer` to the child and then closes it.
// Returns NULL and sets errno on failure.
os_line_reader *os_line_reader_open(os_loop *loop, void (*on_line)(void *context, const char *line),
                                    void *context, int *writer);
// Delivers any remaining output first. Accepts NULL.
void os_line_reader_close(os_line_reader **reader);

#endif
