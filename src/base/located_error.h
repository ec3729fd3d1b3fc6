// ph_error_set with a location. Header-only, so every library can use it.
#ifndef PH_LOCATED_ERROR_H
#define PH_LOCATED_ERROR_H

#include "base/strings.h"

#include <playhead/error.h>

PH_PRINTF(4, 5)
static inline ph_status set_key_error(ph_error *err, ph_status code, const char *key,
                                      const char *format, ...) {
    WITH_ARGUMENTS(ph_error_vset(err, code, format, arguments));
    ph_error_locate(err, NULL, (ph_place){0}, key);
    return code;
}

#endif
