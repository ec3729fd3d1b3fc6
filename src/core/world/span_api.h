// What the serial and the parallel access to spans share.
#ifndef PH_SPAN_API_H
#define PH_SPAN_API_H

#include "core/world/world_runtime.h"

// Returns the length of the span of the component in `column` that starts at the slot `first`.
uint32_t span_measure(const store *s, uint32_t column, uint32_t first);
// `column` holds positions, rotations or scales.
bool span_is_finite(const store *s, uint32_t column, slot_range span);

static inline bool span_may_have_bodies(const ph_world *world) {
    return world->tables.store.columns.items[COLUMN_BODY + 1]->chunk_count > 0;
}

ph_status span_check_movable(ph_world *world, const char *call, const ph_span *span);
// Call it before a write, so that a built-in component is validated afterwards.
void span_track_components(ph_world *world, uint32_t column, const ph_span *span);

#endif
