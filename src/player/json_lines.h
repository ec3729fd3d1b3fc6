// A JSON Lines output file named by a command-line option.
#ifndef PH_JSON_LINES_H
#define PH_JSON_LINES_H

#include <playhead/value.h>

#include <stdio.h>

typedef struct output {
    const char *path;
    FILE *file;          // NULL if not requested; writes are then ignored
    int standard_output; // the descriptor of `file`, if the path is "-"
    ph_buffer line;
    int failure; // the errno of the first write that failed
} output;

// `path` may be NULL. With "-", the output has exclusive use of standard output until it is closed,
// and the game's own output goes to standard error.
ph_status output_open(output *out, const char *path, ph_error *err);
void output_write(output *out, const ph_value *value);
// Reports any failed write. Accepts a zeroed output.
ph_status output_close(output *out, ph_error *err);

#endif
