// Resolves a target such as "light:key" to its section and row.
#ifndef PH_TARGET_LOOKUP_H
#define PH_TARGET_LOOKUP_H

#include "core/scene/sections.h"

typedef struct resolved_target {
    section_id id;
    const section *section;
    uint32_t row; // a slot, a row, or 0
} resolved_target;

ph_status resolve_target(const tables *t, const char *target, resolved_target *found,
                         ph_error *err);
// Also accepts "mesh:NAME", whose keys can't be set.
ph_status resolve_defined_target(const tables *t, const char *target, resolved_target *found,
                                 ph_error *err);

#endif
