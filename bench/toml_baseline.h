// The TOML library on its own, built as Playhead builds it.
#ifndef BENCH_TOML_BASELINE_H
#define BENCH_TOML_BASELINE_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// Parses a file, and counts its [[object]] tables.
size_t bare_toml_objects(const char *path);

#ifdef __cplusplus
}
#endif

#endif
