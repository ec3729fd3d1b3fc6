// Converts a list of diagnostics to a single error.
#ifndef PH_PROBLEM_LIST_H
#define PH_PROBLEM_LIST_H

#include <playhead/error.h>

// Frees `problems`. Returns the first one's code, or PH_OK, and copies it to `err` if non-NULL.
static inline ph_status problems_finish(ph_problems *problems, ph_error *err) {
    const ph_status status = problems->count > 0 ? problems->items[0].error.code : PH_OK;
    if (problems->count > 0 && err) *err = problems->items[0].error;
    ph_problems_free(problems);
    return status;
}

#endif
