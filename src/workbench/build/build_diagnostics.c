#include "workbench/build/build_diagnostics.h"

#include "base/strings.h"
#include "platform/line_reader.h"

#include <ctype.h>

enum { MAX_DIAGNOSTICS = 100 };

// Removes a suffix such as ":12" from `text`, and returns the number.
static uint32_t strip_number(char *text) {
    char *colon = strrchr(text, ':');
    if (!colon || !colon[1] || colon[1 + strspn(colon + 1, "0123456789")]) return 0;
    *colon = '\0';
    return (uint32_t)strtoul(colon + 1, NULL, 10);
}

// `location` is a file, optionally followed by a line and a column.
static void parse_location(ph_log_line *line, char *location) {
    const uint32_t last = strip_number(location), before = strip_number(location);
    line->place = before ? (ph_place){before, last} : (ph_place){last, 0};
    line->file = last ? location : "";
}

// Parses "src/game.c:12:5: error: expected ';'". Modifies `text`.
static bool parse_compiler(char *text, ph_log_line *line) {
    static const struct {
        const char *marker;
        ph_severity severity;
        size_t skipped_length; // the part of the marker that is not in the message
    } markers[] = {
        {": fatal error: ", PH_ERROR, 15},      {": error: ", PH_ERROR, 9},
        {": warning: ", PH_WARNING, 11},        {": note: ", PH_INFO, 8},
        {": undefined reference", PH_ERROR, 2}, {": multiple definition", PH_ERROR, 2},
    };
    for (size_t i = 0; i < PH_COUNT(markers); i++) {
        char *marker = strstr(text, markers[i].marker);
        if (!marker) continue;
        *marker = '\0';
        line->severity = markers[i].severity;
        line->text = marker + markers[i].skipped_length;
        char *section = strstr(text, ":(."); // the linker's "(.text+0x1f)"
        if (section) *section = '\0';
        char *linker = strstr(text, "ld: ");
        parse_location(line, linker && linker[4] == '/' ? linker + 4 : text);
        return true;
    }
    return false;
}

// "CMake Error at CMakeLists.txt:5 (find_package):"
static void parse_cmake(diagnostics *d, char *text, ph_log_line *line) {
    line->severity = text_starts_with(text, "CMake Error") ? PH_ERROR : PH_WARNING;
    char *location = strstr(text, " at "), *command = strrchr(text, '(');
    if (!location || command < location + 5) return;
    command[-1] = '\0';
    line->text = ph_arena_text(&d->arena, command + 1, strcspn(command + 1, ")"));
    parse_location(line, location + 4);
    if (line->file[0] && line->file[0] != '/') {
        line->file = ph_arena_format(&d->arena, "%s/%s", d->root, line->file);
    }
}

static void add_diagnostic(diagnostics *d, const ph_log_line *line, bool is_cmake) {
    ph_error err;
    ph_error_set(&err, PH_BUILD_FAILED, "%s%s", line->text, is_cmake && line->file[0] ? ":" : "");
    ph_error_locate(&err, line->file, line->place, NULL);
    if (d->found.count < MAX_DIAGNOSTICS) {
        ARRAY_PUSH(d->found, log_line_value(line, &d->arena));
        ph_problems_add(&d->problems, line->severity, &err);
        d->continues_message = is_cmake;
    }
    if (line->severity == PH_ERROR && d->first_error.code == PH_OK) d->first_error = err;
}

static void continue_last_problem(diagnostics *d, const char *text) {
    ph_problem *last = &d->problems.items[d->problems.count - 1];
    text_append(last->error.message, sizeof last->error.message, " %s", text + strspn(text, " "));
    if (last->severity == PH_ERROR && d->problems.error_count == 1) d->first_error = last->error;
}

// Whether the line is build tool output of no use to the user.
static bool is_noise(diagnostics *d, const char *text) {
    const bool is_command = d->skips_command;
    d->skips_command = text_starts_with(text, "FAILED: ");
    d->skips_list =
        text_starts_with(text, "Preset ") || (d->skips_list && (!text[0] || text[0] == ' '));
    return is_command || d->skips_list || d->skips_command || !text[0] ||
           text_starts_with(text, "-- ") || text_starts_with(text, "ninja: no work") ||
           text_starts_with(text, "ninja: build stopped") || strstr(text, "Re-checking globbed");
}

void diagnostics_add_line(diagnostics *d, const char *text) {
    if (is_noise(d, text)) return;
    d->continues_message &= text[0] == ' ';
    if (d->continues_message) continue_last_problem(d, text);

    char scratch[OS_MAX_LINE_BYTES + 1];
    TEXT_COPY(scratch, text);
    ph_log_line line = {.source = PH_FROM_BUILD, .file = "", .text = text};
    const bool is_cmake =
        text_starts_with(text, "CMake Error") || text_starts_with(text, "CMake Warning");
    const bool is_step = text[0] == '[' && (isdigit((uint8_t)text[1]) || text[1] == ' ');
    if (is_step) {
        TEXT_COPY(d->progress, text);
    } else if (is_cmake) {
        parse_cmake(d, scratch, &line);
    } else if (text_starts_with(text, "error: ")) { // from the probe
        line.severity = PH_ERROR;
        line.text += strlen("error: ");
    } else if (text[0] != ' ') { // an indented line quotes the source
        parse_compiler(scratch, &line);
    }
    if (line.severity != PH_INFO) add_diagnostic(d, &line, is_cmake);
    log_add(d->log, line);
}

void diagnostics_free(diagnostics *d) {
    ARRAY_FREE(d->found);
    ph_problems_free(&d->problems);
    ph_arena_free(&d->arena);
}
