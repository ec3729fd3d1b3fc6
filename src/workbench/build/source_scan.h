// The files that a game is built from: those that CMake and the compiler read, and the code in the
// watch directories.
#ifndef PH_SOURCE_SCAN_H
#define PH_SOURCE_SCAN_H

#include "platform/file_query.h"
#include "workbench/build/object_dependencies.h"

// Directories and source files combined.
enum { MAX_WATCHED = 4096 };

typedef struct source_file {
    const char *path; // absolute
    uint64_t digest;
    os_file_stamp stamp; // zeros if the file is missing
    bool is_compiled;    // an object file depends on it
    bool is_configuration_input;
    bool is_sdk_file; // Playhead's own, which is neither watched nor part of the sources' digest
} source_file;

typedef ARRAY(source_file) source_file_list;

// The strings are allocated in the project's arena.
typedef struct sources {
    source_file_list files; // sorted
    dependency_list dependencies;
    ARRAY(const char *) directories;
    uint64_t digest; // of all their names and contents
    ph_error error;  // set if the scan is incomplete
} sources;

sources sources_scan(const cmake_project *p);
void sources_free(sources *s);
// NULL if `files`, which is sorted, does not have it.
source_file *sources_find_file(const source_file_list *files, const char *path);
// The first file that has been written since the scan, or NULL.
const source_file *sources_find_modified(const sources *s);
// Whether a file that is part of the digest has other contents now. It reads only modified files.
bool sources_are_outdated(const sources *s);
// Returns the digest of the file at `path`, or 0 if it can't be read. Replaces `contents` with it.
uint64_t source_read_digest(const char *path, ph_buffer *contents);
// Decides by file name only.
bool sources_may_include(const char *path);

#endif
