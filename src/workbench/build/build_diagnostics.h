// Converts the output of CMake, Ninja, compilers and linkers to log lines.
#ifndef PH_BUILD_DIAGNOSTICS_H
#define PH_BUILD_DIAGNOSTICS_H

#include "base/allocation.h"
#include "workbench/log/log_buffer.h"

// Initialize with {.log = log, .root = project directory}.
typedef struct diagnostics {
    log_buffer *log;
    const char *root;
    char progress[256]; // the latest step, or ""
    ph_error first_error;
    ARRAY(ph_value) found; // the errors and warnings, as log_line_value gives them
    ph_problems problems;  // the same lines
    ph_arena arena;

    bool skips_command;     // the next line repeats a command that failed
    bool skips_list;        // of a preset's variables
    bool continues_message; // CMake gives its reason on the indented lines that follow
} diagnostics;

void diagnostics_add_line(diagnostics *d, const char *text);
void diagnostics_free(diagnostics *d);

#endif
