// Parses options and one path, for the playhead command and for games. Header-only.
#ifndef PH_COMMAND_LINE_H
#define PH_COMMAND_LINE_H

#include "base/strings.h"

#include <playhead/error.h>
#include <playhead/memory.h>

typedef struct option_spec {
    const char *name;       // includes the dashes; NULL terminates a list
    const char *value_name; // NULL if the option takes no value
    const char *help;
} option_spec;

enum { MAX_OPTIONS = 20 };

typedef struct command_line {
    const char *path; // or NULL
    // Indexed by option: NULL if absent, "" if present and it takes no value.
    const char *values[MAX_OPTIONS];
    bool help;
} command_line;

// Returns the option named by the first `length` bytes of `argument`, or the list's terminator.
static inline const option_spec *option_find(const option_spec *options, const char *argument,
                                             size_t length) {
    while (options->name &&
           (strncmp(argument, options->name, length) != 0 || options->name[length]))
        options++;
    return options;
}

// The value follows "=" or is the next argument, in which case `*next` is advanced.
static inline ph_status option_read(const option_spec *options, const char *argument,
                                    char *const **next, char *const *end, command_line *line,
                                    ph_error *err) {
    const size_t length = strcspn(argument, "=");
    const option_spec *option = option_find(options, argument, length);
    if (!option->name) {
        return ph_error_set(err, PH_UNKNOWN_KEY, "there is no option %.*s; --help lists them",
                            (int)length, argument);
    }
    if (!option->value_name && argument[length])
        return ph_error_set(err, PH_WRONG_TYPE, "%s takes no value", option->name);
    const char *value = argument[length] ? argument + length + 1 : "";
    if (option->value_name && !argument[length] && *next < end && !text_starts_with(**next, "--"))
        value = *(*next)++;
    line->values[option - options] = value;
    if (!option->value_name || value[0]) return PH_OK;
    return ph_error_set(err, PH_MISSING, "%s needs a value: %s %s", option->name, option->name,
                        option->value_name);
}

static inline ph_status command_line_read(const option_spec *options, int argc, char *const *argv,
                                          command_line *line, ph_error *err) {
    *line = (command_line){0};
    ph_status status = PH_OK;
    bool only_paths = false;
    for (char *const *next = argv; status == PH_OK && next < argv + argc;) {
        const char *argument = *next++;
        if (only_paths || argument[0] != '-') {
            if (line->path) {
                status =
                    ph_error_set(err, PH_CONFLICT, "got both \"%s\" and \"%s\"; expected one path",
                                 line->path, argument);
            }
            line->path = argument;
        } else if (text_equal(argument, "--")) {
            only_paths = true;
        } else if (text_equal(argument, "--help") || text_equal(argument, "-h")) {
            line->help = true;
        } else {
            status = option_read(options, argument, &next, argv + argc, line, err);
        }
    }
    return status;
}

// Appends the option's line of help text.
static inline void option_describe(option_spec option, ph_buffer *out) {
    char usage[64], line[192];
    text_format(usage, sizeof usage, "%s %s", option.name,
                option.value_name ? option.value_name : "");
    text_format(line, sizeof line, "  %-18s%s\n", usage, option.help);
    ph_buffer_append(out, line, strlen(line));
}

static inline void options_describe(const option_spec *options, ph_buffer *out) {
    for (; options->name; options++) option_describe(*options, out);
    option_describe((option_spec){"--help", NULL, "Show this help"}, out);
}

#endif
