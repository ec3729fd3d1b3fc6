#include "platform/entropy.h"

#include "base/allocation.h"

#include <sys/random.h>

uint64_t os_get_entropy(void) {
    uint64_t bits = 0;
    PH_ASSERT(getentropy(&bits, sizeof bits) == 0);
    return bits;
}
