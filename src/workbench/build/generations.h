// Each build that gives new code becomes a generation: a private copy of the module, symbols
// included, of the libraries that were built for it, and a manifest. Its files never change, and
// are removed when no play references them.
#ifndef PH_GENERATIONS_H
#define PH_GENERATIONS_H

#include "workbench/build/build_fingerprint.h"
#include "workbench/build/private_libraries.h"
#include "workbench/build/source_scan.h"

typedef struct generation {
    uint32_t number;
    uint64_t digest, manifest_digest;
    uint64_t optimized_digest;   // of the module that the preset gave for a quick build's sources
    ph_buffer types;             // from ph_game_encode
    ARRAY(char *) library_paths; // generations share the libraries that are equal
    bool in_play;                // referenced by a play or its history
} generation;

// Initialize with {0}. Each process locks its own subdirectory of the build directory.
typedef struct generations {
    char *directory;
    int lock;
    ARRAY(generation *) list;
    generation *newest;             // of those that passed their probe
    build_fingerprint *fingerprint; // while it matches, a build would give `newest`; may be NULL
    uint32_t last_number;
} generations;

// Creates the directory, and removes those of killed processes. Requires the build lock.
ph_status generations_prepare(generations *g, const cmake_project *p, ph_error *err);
// Removes all generations. Numbering continues.
void generations_close(generations *g);

uint64_t generation_get_digest(ph_bytes image);
// Writes the files of generation `number`. It is removed by the next sweep unless it is the newest.
generation *generations_add(generations *g, uint32_t number, ph_bytes image,
                            const private_library_list *libraries, const sources *s,
                            const cmake_project *p, ph_error *err);
// Checks that the generation's files are as generations_add wrote them.
ph_status generations_check(const generations *g, const generation *checked, ph_error *err);
// Removes those that are neither in play nor the newest.
void generations_sweep(generations *g);
// Removes all but the newest.
void generations_release_all(generations *g);
const char *generations_get_path(const generations *g, uint32_t number, const char *extension,
                                 ph_arena *arena);

#endif
