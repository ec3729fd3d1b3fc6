// What the sources were when the build tool last started. A build tool compares modification times,
// so it misses a file that was saved while it was being compiled, or that was put back with an old
// time. Comparing the sources with this record finds both.
#ifndef PH_SOURCE_RECORD_H
#define PH_SOURCE_RECORD_H

#include "workbench/build/source_scan.h"

// The coarsest timestamps of any file system. Two writes within this time may share a stamp.
#define TIMESTAMP_RESOLUTION_NS 2000000000

typedef struct source_record {
    source_file_list files; // sorted; the caller frees it
    int64_t written_ns;     // 0 if there is no record
} source_record;

typedef enum record_update {
    RECORD_BEFORE_TOOL,
    RECORD_AFTER_TOOL,
} record_update;

source_record source_record_read(const cmake_project *p);
// Gives the recorded digest, if `file->stamp` proves that the content is the same.
bool source_record_find_digest(const source_record *record, const source_file *file,
                               uint64_t *digest);

// Invalidates whatever was built from files that differ from the record, and then records `s`.
// `*changed_path` is one of those files, or NULL. Hold the build's lock.
ph_status source_record_update(sources *s, const cmake_project *p, record_update moment,
                               const char **changed_path, ph_error *err);

#endif
