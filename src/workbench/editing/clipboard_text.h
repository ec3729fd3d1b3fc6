// The text that `copy` returns and `paste` reads: the TOML tables of a scene file. Its
// `authoring` table has the `root` and `scene` that it came from, and each resource's file.
#ifndef PH_CLIPBOARD_TEXT_H
#define PH_CLIPBOARD_TEXT_H

#include "base/file_kinds.h"
#include "base/strings.h"
#include "workbench/document/table_location.h"

// The kinds of target that it can have, in an order in which they can be created.
static const char *const CLIPBOARD_KINDS[] = {
    "material:", "mesh:", "object:", "light:", "mover:", "sound:", "rig:", "terrain:"};

// A resource is shared by the objects that refer to it, so it is pasted only if it is missing.
static inline bool is_resource_target(const char *target) {
    return text_starts_with(target, "material:") || text_starts_with(target, "mesh:");
}

#endif
