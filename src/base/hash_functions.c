#include "base/hash_functions.h"

// Inlined, so that it is compiled for AVX2 whatever the packaged library was built for.
#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t hash_bytes(const void *data, size_t size, uint64_t seed) {
    return hash_combine(XXH3_64bits(data, size), seed);
}
