// Lets the objects that one batch creates refer to one another, as the objects of a file can.
#ifndef PH_CREATION_ORDER_H
#define PH_CREATION_ORDER_H

#include <playhead/edit.h>

// Returns an equivalent batch, and its length in `count`. A component that names an object created
// later among consecutive creations is added by an edit of its own, after the last of them.
const ph_edit *defer_forward_references(const ph_world *world, const ph_edit *edits,
                                        uint32_t *count, ph_arena *arena);

#endif
