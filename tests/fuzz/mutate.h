// Seeded mutations. The same FUZZ_SEED gives the same run, and `make fuzz` tries successive seeds.
#ifndef TEST_FUZZ_MUTATE_H
#define TEST_FUZZ_MUTATE_H

#include <playhead/value.h>

// Returns a pseudorandom number below `limit`.
uint32_t fuzz_random(uint32_t limit);
#define FUZZ_PICK(array) ((array)[fuzz_random(PH_COUNT(array))])

// Each returns a mutated copy in `arena`. Bytes are NUL-terminated.
ph_bytes mutate_bytes(ph_bytes bytes, ph_arena *arena);
ph_bytes mutate_toml(ph_bytes text, ph_arena *arena);
ph_value mutate_value(ph_value value, ph_arena *arena);

// Returns a name with characters that are special to a shell, printf, TOML or a dotted key. None is
// a path that leaves the current directory.
const char *pick_edge_case_text(void);

#endif
