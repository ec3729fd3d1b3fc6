// Where a field is stored: in the world, or for a global, in game memory.
#ifndef PH_FIELD_STORAGE_H
#define PH_FIELD_STORAGE_H

#include <playhead/field_history.h>

// Locates the `target` and `key` in `params`, as they resolve now.
const ph_field_location *storage_locate_field(ph_session *session, const ph_value *params,
                                              ph_arena *arena);
// Returns the statics of the running game's module, for the change index.
ph_bytes storage_get_statics(void);

#endif
