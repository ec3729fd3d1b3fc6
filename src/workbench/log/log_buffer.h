// The editor's log: a ring buffer of lines from files, builds and games.
#ifndef PH_LOG_BUFFER_H
#define PH_LOG_BUFFER_H

#include <playhead/workbench.h>

// Initialize with {0}, or with a listener.
typedef struct log_buffer {
    void *context;
    void (*listener)(void *context, const ph_log_line *line);
    uint64_t end;
    ph_log_line *lines[PH_MAX_LOG_LINES];
} log_buffer;

// The strings may contain any bytes, and `file` may be NULL. Multi-line text is split into lines.
void log_add(log_buffer *log, ph_log_line line);
PH_PRINTF(4, 5)
void log_format(log_buffer *log, ph_log_source source, ph_severity severity, const char *format,
                ...);
void log_error(log_buffer *log, ph_log_source source, ph_severity severity, const ph_error *err);

const ph_log_line *log_line(const log_buffer *log, uint64_t number);
ph_value log_line_value(const ph_log_line *line, ph_arena *arena);
void log_free(log_buffer *log);

#endif
