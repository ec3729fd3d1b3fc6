// Frame statistics: one JSON line per frame, then a line of percentiles.
#ifndef PH_FRAME_STATS_H
#define PH_FRAME_STATS_H

#include "base/allocation.h"
#include "player/json_lines.h"

typedef enum frame_stage {
    STAGE_SIMULATION, // the frame's ticks
    STAGE_SUBMIT,     // frame callbacks, interpolation and draw calls
    STAGE_PRESENT,    // waiting for the GPU and the display
    STAGE_COUNT,
} frame_stage;

typedef struct frame_record {
    uint64_t tick;  // the tick count after this frame
    uint32_t ticks; // ticks run in this frame
    double seconds[STAGE_COUNT];
    double dropped_seconds;
} frame_record;

typedef struct stats {
    output out;
    ARRAY(double) milliseconds[STAGE_COUNT];
    double dropped_seconds;
} stats;

// Does nothing unless `out` is open.
void stats_add(stats *s, const frame_record *frame);
// Writes the summary, and closes `out`.
ph_status stats_close(stats *s, ph_error *err);

#endif
