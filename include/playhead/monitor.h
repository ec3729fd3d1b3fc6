// A play's timing and diagnostics, for panels and bug reports. Part of playhead::workbench. These
// read the host's shared memory, so they also work while it hangs or is stopped in a debugger.
#ifndef PLAYHEAD_MONITOR_H
#define PLAYHEAD_MONITOR_H

#include <playhead/workbench.h>

enum { PH_TIMED_FRAMES = 120, PH_TIMED_SYSTEMS = 32 };

/// One run of the ticks that were due, on the host's own clock.
typedef struct ph_timed_frame {
    float interval_seconds; // since the one before began; 0 after a pause or a reload
    float late_seconds;     // from when its first tick was due
    float work_seconds;
    float dropped_seconds; // of game time, when too many ticks were due
    uint32_t ticks;
} ph_timed_frame;

typedef struct ph_timed_system {
    char name[32]; // or "game"
    float seconds; // a tick, smoothed
} ph_timed_system;

typedef struct ph_timing {
    float target_seconds;  // a tick's length
    float dropped_seconds; // in all
    uint32_t frame_count, system_count;
    ph_timed_frame frames[PH_TIMED_FRAMES]; // the oldest first
    ph_timed_system systems[PH_TIMED_SYSTEMS];
} ph_timing;

/// All zeros while editing.
PH_API void ph_workbench_timing(const ph_workbench *workbench, ph_timing *timing);

/// Returns the result of the `details` command.
PH_API ph_value ph_workbench_details(const ph_workbench *workbench, ph_arena *arena);

/// Returns the problems of the project's build set-up, as of opening it or the last `doctor`
/// command. `*can_repair` is set if that command could repair any of them.
PH_API const ph_problems *ph_workbench_setup(const ph_workbench *workbench, bool *can_repair);

/// The errors and warnings of the last build that finished.
PH_API const ph_problems *ph_workbench_build_problems(const ph_workbench *workbench);

#endif
