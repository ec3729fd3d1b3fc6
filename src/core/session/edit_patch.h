#ifndef PH_EDIT_PATCH_H
#define PH_EDIT_PATCH_H

#include <playhead/patch.h>

// Like ph_patch_add, in amortized time that does not depend on the number of rows. Call
// ph_patch_prune before the next ph_patch_edits.
void patch_add_uncompacted(ph_patch *patch, const ph_edit *edits, uint32_t count);

#endif
