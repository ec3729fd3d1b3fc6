// The IEEE 754 representation of a float.
#ifndef PH_FLOAT_BITS_H
#define PH_FLOAT_BITS_H

#include <stdint.h>
#include <string.h>

// Non-negative floats are ordered like their bits.
static inline uint32_t get_float_bits(float number) {
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

#endif
