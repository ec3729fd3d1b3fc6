// The inspector's section for a prefab instance or a member of one.
#ifndef PH_PREFAB_SECTION_H
#define PH_PREFAB_SECTION_H

#include "editor/editor_state.h"

// Draws the prefab's actions and the `overrides` of `inspection`, below the previous item.
void prefab_section_draw(editor *e, const ph_value *inspection);

#endif
