// JSON Schemas (draft 2020-12) of the commands' parameters.
#ifndef PH_COMMAND_SCHEMA_H
#define PH_COMMAND_SCHEMA_H

#include "protocol/command_table.h"

// Returns the schema of the object that holds the parameters of `c`.
ph_value command_make_schema(const command_desc *c, ph_arena *arena);

#endif
