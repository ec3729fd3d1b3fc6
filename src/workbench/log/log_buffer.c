#include "workbench/log/log_buffer.h"

#include "base/allocation.h"
#include "base/strings.h"
#include "base/utf8.h"
#include "base/value_literals.h"

// Returns 0 for a control character or invalid UTF-8.
static size_t printable_length(const uint8_t *text) {
    return text[0] < ' ' && text[0] != '\t' ? 0 : utf8_get_length((const char *)text);
}

// Copies into zeroed memory.
static const char *copy_printable(char *copy, const char *text, size_t length) {
    memcpy(copy, text, length);
    for (size_t i = 0, step; i < length; i += PH_MAX(step, 1)) {
        step = printable_length((const uint8_t *)copy + i);
        if (step == 0) copy[i] = '?';
    }
    return copy;
}

static void append_line(log_buffer *log, const ph_log_line *line, size_t text_length) {
    const size_t file_length = strlen(line->file);
    ph_log_line *stored =
        check_allocation(calloc(1, sizeof *stored + text_length + file_length + 2));
    char *texts = (char *)(stored + 1);
    *stored = *line;
    stored->text = copy_printable(texts, line->text, text_length);
    stored->file = copy_printable(texts + text_length + 1, line->file, file_length);

    ph_log_line **slot = &log->lines[log->end++ % PH_MAX_LOG_LINES];
    free(*slot);
    *slot = stored;
    if (log->listener) log->listener(log->context, stored);
}

void log_add(log_buffer *log, ph_log_line line) {
    if (!line.file) line.file = "";
    do {
        const size_t length = strcspn(line.text, "\n");
        append_line(log, &line, length);
        line.text += length + (line.text[length] == '\n');
    } while (line.text[0]);
}

void log_format(log_buffer *log, ph_log_source source, ph_severity severity, const char *format,
                ...) {
    char text[PH_ERROR_TEXT_SIZE];
    WITH_ARGUMENTS(text_vformat(text, sizeof text, format, arguments));
    log_add(log, (ph_log_line){.source = source, .severity = severity, .text = text});
}

void log_error(log_buffer *log, ph_log_source source, ph_severity severity, const ph_error *err) {
    char text[PH_ERROR_TEXT_SIZE];
    text_format(text, sizeof text, "%s%s%s", err->key, err->key[0] ? ": " : "", err->message);
    log_add(log, (ph_log_line){source, severity, 0, err->file, err->place, text});
}

const ph_log_line *log_line(const log_buffer *log, uint64_t number) {
    const bool is_stored = number < log->end && log->end - number <= PH_MAX_LOG_LINES;
    return is_stored ? log->lines[number % PH_MAX_LOG_LINES] : NULL;
}

ph_value log_line_value(const ph_log_line *line, ph_arena *arena) {
    static const char *const sources[] = {"editor", "files", "build", "game", "output"};
    static const char *const severities[] = {"info", "warning", "error"};
    const ph_value tick = ph_value_integer((int64_t)line->tick);
    return TABLE(arena, MEMBER("source", ph_value_text(sources[line->source])),
                 MEMBER("severity", ph_value_text(severities[line->severity])),
                 MEMBER("tick", line->source == PH_FROM_GAME ? tick : (ph_value){0}),
                 MEMBER("file", text_or_null(line->file)),
                 MEMBER("line", integer_or_null(line->place.line)),
                 MEMBER("column", integer_or_null(line->place.column)),
                 MEMBER("text", ph_value_text(line->text)));
}

void log_free(log_buffer *log) {
    for (size_t i = 0; i < PH_MAX_LOG_LINES; i++) free(log->lines[i]);
}
