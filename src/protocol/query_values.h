// Values that the editor and a query worker both read or write.
#ifndef PH_QUERY_VALUES_H
#define PH_QUERY_VALUES_H

#include "base/value_literals.h"

#include <playhead/declare.h>
#include <playhead/workbench.h>

// clang-format off
PH_ENUM(comparison_operator,
    PH_OPTION(OPERATOR_EQUAL, "=="), PH_OPTION(OPERATOR_NOT_EQUAL, "!="),
    PH_OPTION(OPERATOR_LESS, "<"), PH_OPTION(OPERATOR_AT_MOST, "<="),
    PH_OPTION(OPERATOR_GREATER, ">"), PH_OPTION(OPERATOR_AT_LEAST, ">="));
// clang-format on

static inline ph_value stack_frame_to_value(ph_stack_frame frame, ph_arena *arena) {
    return TABLE(arena, MEMBER("function", text_or_null(frame.function)),
                 MEMBER("file", text_or_null(frame.file)),
                 MEMBER("line", integer_or_null(frame.line)));
}

// Whether the worker of a query outlives its result, so that only another like it may replace it.
static inline bool query_is_debug_copy(const ph_value *params) {
    return strcmp(get_text(params, "method"), "debug_tick") == 0;
}

#endif
