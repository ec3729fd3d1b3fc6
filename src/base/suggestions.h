// Finds the known name closest to a misspelled one.
#ifndef PH_SUGGESTIONS_H
#define PH_SUGGESTIONS_H

#include <playhead/error.h>

// Initialize with {.input = name}, then add each candidate.
typedef struct suggestion {
    const char *input;
    const char *nearest;
    uint32_t distance, candidate_count;
    char known[200]; // the first candidates, listed when none is close
} suggestion;

void suggestion_add_candidate(suggestion *s, const char *candidate);

// Sets `err` to `unknown <noun> "input"`, followed by the closest name or the known names.
ph_status suggestion_error(const suggestion *s, ph_status code, const char *noun, ph_error *err);
// Explains why two identical-looking names differ. The result has a leading space, or is "".
const char *describe_invisible_difference(const char *input, const char *known);

#endif
