// A cache of the game's types from its last successful build, for use before any Play.
#ifndef PH_TYPES_CACHE_H
#define PH_TYPES_CACHE_H

#include "workbench/build/cmake_project.h"

#include <playhead/game.h>

// Allocated in the project's arena.
typedef struct cached_types {
    const ph_game *game; // NULL if the cache is missing or incompatible
    ph_bytes encoded;
    uint64_t module_digest, sources_digest;
} cached_types;

cached_types types_cache_read(const cmake_project *p);
// `game` is not used.
ph_status types_cache_write(const cmake_project *p, const cached_types *types, ph_error *err);

#endif
