// The processor's vector intrinsics. The core is compiled for AVX2.
#ifndef PH_SIMD_H
#define PH_SIMD_H

#include <immintrin.h>

#endif
