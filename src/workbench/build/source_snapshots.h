// Copies of the sources that generations were compiled from, so that a debugger can show the text
// of old code. They are stored by digest, so generations share the files that are equal.
#ifndef PH_SOURCE_SNAPSHOTS_H
#define PH_SOURCE_SNAPSHOTS_H

#include "workbench/build/source_scan.h"

typedef struct source_snapshot {
    const char *path, *copy_path;
} source_snapshot;

typedef ARRAY(source_snapshot) source_snapshot_list;

// Copies the compiled files that `directory` lacks. A failure only leaves a file without its copy.
void snapshots_store(const char *directory, const sources *s, ph_arena *arena);
// Returns the copies of the files of generation `number` whose content has changed since.
source_snapshot_list snapshots_list_outdated(const char *directory, uint32_t number,
                                             ph_arena *arena);

#endif
