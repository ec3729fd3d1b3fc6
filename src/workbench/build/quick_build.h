// A quick build compiles the module's changed sources without optimization and with Playhead's
// headers precompiled, through a response file that playhead_add_game puts on their command lines
// and on the linker's.
// Hashes do not depend on the optimization level. These functions require the build lock.
#ifndef PH_QUICK_BUILD_H
#define PH_QUICK_BUILD_H

#include "workbench/build/source_scan.h"

// Call before the build tool runs. Returns false, and does nothing, if the project has no quick
// build.
bool quick_build_begin(const cmake_project *p, const sources *s);
// Call after it has exited or was killed.
void quick_build_end(const cmake_project *p);
// Removes the object files of all earlier quick builds, so that the preset's options replace them.
void quick_build_remove_objects(const cmake_project *p, const sources *s);

#endif
