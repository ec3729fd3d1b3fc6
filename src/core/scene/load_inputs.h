// The log of a load's file accesses. A load is a function of their results, so it would give the
// same scene if repeating them gives the same digests.
#ifndef PH_LOAD_INPUTS_H
#define PH_LOAD_INPUTS_H

#include "base/serialization.h"
#include "core/scene/file_loader.h"

typedef enum input_kind {
    INPUT_LISTING,
    INPUT_ACCESS_CHECK,
    INPUT_ASSET, // also any file that could not be read
    INPUT_TOML,
    INPUT_HEIGHTS,
    INPUT_KIND_COUNT,
} input_kind;

typedef struct load_input {
    input_kind kind;
    const char *path; // for a listing, the suffix
    size_t size_limit;
    path_list ignored; // by a listing; the items are in the log's arena
    uint64_t digest;   // of the result
    ph_bytes contents; // of a TOML or heights file; set by input_log_verify
} load_input;

// Initialize with {0}.
typedef struct input_log {
    uint64_t location_digest;
    ARRAY(load_input) inputs;
    size_t byte_count;
    ph_arena arena;
} input_log;

void input_log_free(input_log *log);

// `file` is that of the ph_scene_desc.
uint64_t hash_location(const project_location *location, const char *file);
// These take the arguments and the results of files_read and files_list. `err` is NULL on success.
void input_log_add_read(input_log *log, const char *path, size_t size_limit, const ph_bytes *bytes,
                        const ph_error *err);
void input_log_add_listing(input_log *log, const char *suffix, const path_list *ignored,
                           const path_list *found, const path_list *searched, bool is_complete);
// Gives `kind` to the first read of `path`. Returns false if there is none.
bool input_log_set_kind(input_log *log, const char *path, input_kind kind);

void input_log_encode(const input_log *log, ph_buffer *out);
input_log input_log_decode(wire_reader *in);
// Repeats the accesses in `location`, and returns whether each has the logged result.
bool input_log_verify(input_log *log, project_location location);

#endif
