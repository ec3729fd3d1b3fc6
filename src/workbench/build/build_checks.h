// Diagnoses a project's build set-up, without running programs or writing files.
#ifndef PH_BUILD_CHECKS_H
#define PH_BUILD_CHECKS_H

#include <playhead/scene.h>

// Initialize with {0}.
typedef struct build_diagnosis {
    ph_problems problems;
    bool cache_is_stale, settings_are_stale; // the repairable problems
    bool is_sdl_game;                        // as far as the top CMakeLists.txt shows
} build_diagnosis;

// Replaces `d`.
void doctor_diagnose(const ph_project *project, build_diagnosis *d);
static inline bool doctor_can_repair(const build_diagnosis *d) {
    return d->cache_is_stale || d->settings_are_stale;
}
// Changes only the build directory and Playhead's lines in local.cmake. Configure afterwards.
ph_status doctor_repair(const ph_project *project, const build_diagnosis *d, ph_error *err);

#endif
