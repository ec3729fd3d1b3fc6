// The descriptions of the commands in command_rows.h, and the validation of their parameters.
#ifndef PH_COMMAND_TABLE_H
#define PH_COMMAND_TABLE_H

#include "base/file_kinds.h"

#include <playhead/declare.h>
#include <playhead/value.h>

// clang-format off
PH_ENUM(select_mode,
    PH_OPTION(SELECT_REPLACE, "replace"), PH_OPTION(SELECT_ADD, "add"),
    PH_OPTION(SELECT_REMOVE, "remove"), PH_OPTION(SELECT_TOGGLE, "toggle"));
PH_ENUM(view_axis,
    PH_OPTION(VIEW_FRONT, "front"), PH_OPTION(VIEW_BACK, "back"), PH_OPTION(VIEW_LEFT, "left"),
    PH_OPTION(VIEW_RIGHT, "right"), PH_OPTION(VIEW_TOP, "top"), PH_OPTION(VIEW_BOTTOM, "bottom"));
// In the order of the codes of PH_DEVICE_MOUSE_BUTTON.
PH_ENUM(pointer_button,
    PH_OPTION(POINTER_LEFT, "left"), PH_OPTION(POINTER_MIDDLE, "middle"),
    PH_OPTION(POINTER_RIGHT, "right"), PH_OPTION(POINTER_BACK, "back"),
    PH_OPTION(POINTER_FORWARD, "forward"));
PH_ENUM(topic_id,
    PH_OPTION(TOPIC_STATUS, "status"), PH_OPTION(TOPIC_TICK, "tick"),
    PH_OPTION(TOPIC_SCENE, "scene"), PH_OPTION(TOPIC_SELECTION, "selection"),
    PH_OPTION(TOPIC_LOG, "log"));
// clang-format on

typedef enum command_id {
    COMMAND_NONE,
#define COMMAND(ID, ...) COMMAND_##ID,
#include "protocol/command_rows.h"
    COMMAND_COUNT
} command_id;

typedef enum request_kind {
    // The host handles these three itself, since they need more than a session.
    REQUEST_PLAY,
    REQUEST_RELOAD,
    REQUEST_ISOLATED_REPLAY,
#define REQUEST(ID, ...) REQUEST_##ID,
#include "protocol/command_rows.h"
    REQUEST_COUNT
} request_kind;

typedef enum mutation_kind {
    MUTATES_NOTHING, // if forwarded, it returns the session's result; the others return the status
    MUTATES_STATE,   // of the editor, the play or the files
    MUTATES_WORLD,   // the host sends a new status and frame before its reply
    MUTATES_SCENE,   // an edit: it takes `revision`, and is rejected unless that is the latest
} mutation_kind;

typedef enum scheduling_policy {
    SCHEDULE_IN_ORDER,
    SCHEDULE_LONG,        // the last three may overtake it
    SCHEDULE_CANCELLABLE, // SCHEDULE_CANCELS may overtake it
    SCHEDULE_OVERTAKES,   // finishes at once
    SCHEDULE_CANCELS,     // finishes at once
    SCHEDULE_INTERRUPTS,  // interrupts the host, then runs right after the job that it overtook
} scheduling_policy;

typedef enum parameter_kind {
    PARAMETER_BOOL,
    PARAMETER_COUNT, // a whole number, 0 or more
    PARAMETER_NUMBER,
    PARAMETER_TEXT,
    PARAMETER_TEXTS,
    PARAMETER_VEC2,
    PARAMETER_VEC3,
    PARAMETER_EDITS, // an array of tables with a `target`, a `key` and a `value`
    PARAMETER_ARRAY,
    PARAMETER_TABLE,
    PARAMETER_ANY,
    PARAMETER_NULLABLE, // any value; for every other kind, null is the same as absent
} parameter_kind;

typedef struct parameter_desc {
    const char *name;
    parameter_kind kind;
    bool required;
    const char *default_json; // or NULL
    ph_range range;           // of a count or a number
    const ph_type *options;   // an enum, for a text or each of several; or NULL
} parameter_desc;

typedef struct command_desc {
    const char *method;
    mutation_kind mutates;
    const parameter_desc *parameters; // ends with {0}; see command_get_parameter
    const char *summary;              // names the result, unless that is the status
    scheduling_policy scheduling;
    bool requires_play;
    request_kind request; // of a forwarded command
} command_desc;

extern const command_desc command_table[COMMAND_COUNT];

// Returns NULL and sets `err` if no command has that name.
const command_desc *command_find_method(const char *method, ph_error *err);
// Includes `revision`, which `mutates` implies. Returns NULL for the index after the last.
const parameter_desc *command_get_parameter(const command_desc *c, uint32_t index);
// Returns a phrase such as "a whole number".
const char *parameter_describe_kind(parameter_kind kind);

// Checks the names and JSON types of `params`, and that the required ones are present.
ph_status command_check_types(const command_desc *c, const ph_value *params, ph_error *err);
// Checks ranges, options and array items, in `params` that passed command_check_types.
ph_status command_check_values(const command_desc *c, const ph_value *params, ph_error *err);
// Returns a deep copy of `params`, with the default of each absent parameter that has one.
ph_value command_add_defaults(const command_desc *c, const ph_value *params, ph_arena *arena);
// Returns the index of `name` in the enum `type`, or its option_count.
uint32_t option_find(const ph_type *type, const char *name);

#endif
