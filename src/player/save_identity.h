// The `save_directory` that an export gives a project without one: NAME@XXXXXXXX, where the digits
// are a hash of the project's root. So a checkout that never commits the key gets the same one each
// time, and the player can tell which earlier directory was this project's.
#ifndef PH_SAVE_IDENTITY_H
#define PH_SAVE_IDENTITY_H

#include "base/text_map.h"

#include <inttypes.h>
#include <stdlib.h>

#define SAVE_IDENTITY_FORMAT "@%08" PRIx32

static inline uint32_t hash_project_root(const char *root) { return text_hash(root); }

// Returns false for a `save_directory` of any other form.
static inline bool parse_save_identity(const char *save_directory, uint32_t *root_hash) {
    const char *at = strrchr(save_directory, '@');
    if (!at || strspn(at + 1, "0123456789abcdef") != 8 || at[9]) return false;
    *root_hash = (uint32_t)strtoul(at + 1, NULL, 16);
    return true;
}

#endif
