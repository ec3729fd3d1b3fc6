// Coroutine state. A component type with a coroutine has a column of these after its own.
#ifndef PH_COROUTINES_H
#define PH_COROUTINES_H

#include "core/world/world_internal.h"

// Larger values are the per-frame ph_await values.
typedef enum coroutine_stage { STAGE_TICKING = PH_AWAIT_TICKS, STAGE_ENDED } coroutine_stage;

// clang-format off

// All zero before the coroutine starts.
PH_STRUCT(coroutine,
    PH_FIELD(uint64_t, due), // the first tick that may resume it; 0 avoids a write per tick
    PH_STRING(point, PH_POINT_SIZE),
    PH_FIELD(uint8_t, stage));

// clang-format on

// The coroutines of one type that wait on frames, sorted by slot.
typedef struct frame_coroutine_list {
    const ph_type *type;
    ARRAY(struct frame_coroutine) items;
    ph_buffer locals;
} frame_coroutine_list;

// For a component's column; NO_COLUMN if its type has no coroutine.
uint32_t get_coroutine_column(const tables *t, uint32_t component_column);

void coroutines_run_tick(ph_world *world);
void coroutines_run_frame(ph_world *world, ph_await pass, float seconds);
// After a reload, frame coroutines continue if their type's layout is unchanged, and otherwise
// restart from the world's state.
void coroutines_adopt_game(ph_world *world);
void coroutines_free(ph_world *world);

#endif
