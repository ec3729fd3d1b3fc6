// Child processes of a test. They are terminated when the test program exits.
#ifndef PH_CHILD_PROCESS_H
#define PH_CHILD_PROCESS_H

#include "support/json_helpers.h"

#include <playhead/value.h>

#include <sys/types.h>

#define ARGV(...) ((const char *const[]){__VA_ARGS__, NULL})

enum { CHILD_NOT_FOUND = 127 };

// Redirects standard output and standard error to `name`.out and `name`.err in the test directory.
pid_t child_start(const char *name, const char *const *argv);
// Returns the exit status, or 128 plus the terminating signal.
int child_wait(pid_t child);
const char *child_read_stdout(const char *name);
const char *child_read_stderr(const char *name);

double require_number_at(const ph_value *value, const char *dotted_key);

#endif
