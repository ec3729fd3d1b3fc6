// The state of every file that decides whether Ninja has work to do. If it had none, it has none
// for as long as the fingerprint that was taken before that run matches, so Play need not start it.
#ifndef PH_BUILD_FINGERPRINT_H
#define PH_BUILD_FINGERPRINT_H

#include "workbench/build/source_scan.h"

typedef struct build_fingerprint build_fingerprint;

// Requires the build lock. Returns NULL for a build whose inputs it can't list.
build_fingerprint *build_fingerprint_create(const cmake_project *p, const sources *s);
// Accepts NULL.
void build_fingerprint_destroy(build_fingerprint **fingerprint);

// Returns false for NULL.
bool build_fingerprint_matches(const build_fingerprint *fingerprint);
uint64_t build_fingerprint_get_sources_digest(const build_fingerprint *fingerprint);

#endif
