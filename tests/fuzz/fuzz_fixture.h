// The fuzzers' seed project, which has one table of every kind.
#ifndef PH_FUZZ_FIXTURE_H
#define PH_FUZZ_FIXTURE_H

#include "fuzz/mutate.h"
#include "support/test.h"

#include <playhead/session.h>

typedef struct seed_file {
    const char *name, *text;
} seed_file;

enum { SEED_FILE_COUNT = 4 };
extern const seed_file seed_files[SEED_FILE_COUNT]; // the scene is the first

// Writes the project to the test directory.
void write_seed_project(void);
// Writes the project and loads it.
ph_scene *load_seed_project(void);
// Returns a random target of the project or, occasionally, an invalid one.
const char *pick_random_target(void);
// Returns a random dotted key of `table` and stores its value in `value`. Returns "" for an empty
// table.
const char *pick_random_key(ph_value table, ph_value *value, ph_arena *arena);

// Runs a few ticks, then builds the dump and the frame. An invalid `desc` is not a test failure.
void run_smoke_play(const ph_scene *scene, ph_play_desc desc);

#endif
