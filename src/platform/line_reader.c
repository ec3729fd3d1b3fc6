#include "platform/line_reader.h"

#include "base/allocation.h"

#include <fcntl.h>
#include <unistd.h>

struct os_line_reader {
    int reader;
    os_watch *watch;
    void (*on_line)(void *context, const char *line);
    void *context;
    size_t length;
    char line[OS_MAX_LINE_BYTES + 1];
};

// A pipe's capacity, so one read drains it, and a continuous writer can't block the loop.
enum { PIPE_BYTES = 64 << 10 };

static void end_line(os_line_reader *reader) {
    reader->line[reader->length] = '\0';
    reader->length = 0;
    reader->on_line(reader->context, reader->line);
}

// Delivers every complete line written so far.
static void drain_pipe(void *context) {
    os_line_reader *reader = context;
    char bytes[PIPE_BYTES];
    const ssize_t size = read(reader->reader, bytes, sizeof bytes);
    if (size == 0) os_watch_stop(&reader->watch);
    for (ssize_t i = 0; i < size; i++) {
        if (bytes[i] == '\n' || reader->length == OS_MAX_LINE_BYTES) end_line(reader);
        if (!memchr("\n\r\0", bytes[i], 3)) reader->line[reader->length++] = bytes[i];
    }
}

os_line_reader *os_line_reader_open(os_loop *loop, void (*on_line)(void *context, const char *line),
                                    void *context, int *writer) {
    int descriptors[2];
    if (pipe2(descriptors, O_CLOEXEC) != 0) return NULL;
    os_line_reader *reader = HEAP_NEW(os_line_reader, 1);
    *reader = (os_line_reader){.reader = descriptors[0], .on_line = on_line, .context = context};
    reader->watch = os_watch_start(loop, descriptors[0], drain_pipe, reader);
    *writer = descriptors[1];
    return reader;
}

void os_line_reader_close(os_line_reader **reader) {
    os_line_reader *target = *reader;
    *reader = NULL;
    if (!target) return;
    drain_pipe(target);
    if (target->length > 0) end_line(target);
    os_watch_stop(&target->watch);
    close(target->reader);
    free(target);
}
