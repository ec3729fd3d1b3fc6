// preferences.toml: the editor's settings that belong to the user, and not to a project.
#ifndef PH_USER_PREFERENCES_H
#define PH_USER_PREFERENCES_H

#include <playhead/value.h>

// A missing file gives an empty table.
ph_status preferences_read(ph_arena *arena, ph_value *table, ph_error *err);

#endif
