// ph_workbench_status is the one status struct from a host to a client. One table in
// status_fields.c gives each member's source, its valid range and its JSON form.
#ifndef PH_STATUS_FIELDS_H
#define PH_STATUS_FIELDS_H

#include "protocol/message_codec.h"

#include <playhead/workbench.h>

// The members that a host reports.
extern const wire_field reported_status_fields[];

// Fills the members that a session has; the rest are zero.
ph_workbench_status status_from_session(const ph_session_status *session);
// Copies only the members that a host reports.
void status_copy_reported(ph_workbench_status *status, const ph_workbench_status *reported);
// The result of the `status` command. `fault` is the JSON form of `status->fault`.
ph_value status_to_value(const ph_workbench_status *status, ph_value fault, ph_arena *arena);

#endif
