// Unpredictable numbers, for seeds and identifiers.
#ifndef PH_ENTROPY_H
#define PH_ENTROPY_H

#include <stdint.h>

uint64_t os_get_entropy(void);

#endif
