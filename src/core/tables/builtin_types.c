// The one file in which Playhead's own declarations expand to their descriptions.
#define PH_DESCRIBE_BUILTIN_TYPES

#include "core/tables/generated_rows.h"

#include <playhead/playhead.h>
