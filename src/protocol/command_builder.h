// Builds a ph_command whose method and parameter names the compiler checks against command_rows.h:
//
//     BUILD_COMMAND(arena, step, .ticks = ph_value_integer(60))
#ifndef PH_COMMAND_BUILDER_H
#define PH_COMMAND_BUILDER_H

#include "base/value_literals.h"
#include "protocol/command_table.h"

#include <playhead/workbench.h>

enum { MAX_COMMAND_ARGUMENTS = 12 };

// clang-format off
#define ARGUMENT_MEMBERS(...) struct { __VA_ARGS__ ph_value end; }
#define PARAM(name, ...) ph_value name;
#define COMMAND(ID, method, handler, mutation, params, ...)                                        \
    typedef union {                                                                                \
        ARGUMENT_MEMBERS params;                                                                   \
        ph_value values[MAX_COMMAND_ARGUMENTS];                                                    \
    } method##_arguments;                                                                          \
    static_assert(sizeof(method##_arguments) == sizeof(ph_value[MAX_COMMAND_ARGUMENTS]), #method); \
    enum { method##_command_id = COMMAND_##ID };
#include "protocol/command_rows.h"
// clang-format on

// `values` has one item for each of the command's parameters. Null ones are left out.
static inline ph_command command_build(ph_arena *arena, command_id id, const ph_value *values) {
    const command_desc *c = &command_table[id];
    ph_value params = {0};
    for (uint32_t i = 0; c->parameters[i].name; i++) {
        if (values[i].kind == PH_VALUE_NONE) continue;
        const ph_member member = MEMBER(c->parameters[i].name, ph_value_copy(arena, &values[i]));
        params = table_with(arena, params, member);
    }
    return (ph_command){.method = c->method, .params = params};
}

#define BUILD_COMMAND(arena, ...) BUILD_COMMAND_(arena, __VA_ARGS__, .end = {0})
#define BUILD_COMMAND_(arena, method, ...)                                                         \
    command_build(arena, (command_id)method##_command_id, (method##_arguments){__VA_ARGS__}.values)

#endif
