// Generates two versions of a game whose plain C structs differ.
#ifndef PH_PROGRAM_GENERATOR_H
#define PH_PROGRAM_GENERATOR_H

#include <playhead/memory.h>

enum { GENERATED_CASE_COUNT = 6 };

// A play runs the case that its seed selects, modulo the count. The old version's `start` builds
// a graph of nodes that depends on the seed, and each version's `tick` fails if a value differs.
// Compile each source after programs/generated_game.h, with VERSION defined as 0 or 1.
typedef struct generated_program {
    const char *old_source, *new_source;
    // Whether the case has data that may be impossible to migrate, such as a `void *`.
    bool is_hazardous[GENERATED_CASE_COUNT];
} generated_program;

generated_program generate_program(uint64_t seed, ph_arena *arena);

#endif
