// POSIX extended regular expressions.
#ifndef PH_REGULAR_EXPRESSION_H
#define PH_REGULAR_EXPRESSION_H

#include <playhead/memory.h>

// Returns the first group of the first match, or NULL. Case is ignored, and ^ and $ match at each
// line. `pattern` must be valid.
const char *os_match_pattern(ph_arena *arena, const char *text, const char *pattern);

#endif
