// Platform-independent hash functions.
#ifndef PH_HASH_FUNCTIONS_H
#define PH_HASH_FUNCTIONS_H

#include <stddef.h>
#include <stdint.h>

uint64_t hash_bytes(const void *data, size_t size, uint64_t seed);

// Order matters: hash_combine(a, b) differs from hash_combine(b, a).
static inline uint64_t hash_combine(uint64_t a, uint64_t b) {
    uint64_t x = (a ^ (a >> 29) ^ 0x9e3779b97f4a7c15u) * 0xbf58476d1ce4e5b9u + b;
    x = (x ^ (x >> 31)) * 0x94d049bb133111ebu;
    return x ^ (x >> 32);
}

#endif
