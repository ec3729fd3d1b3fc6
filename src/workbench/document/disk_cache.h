// The cache of opened scenes, in the user's cache directory. It is never in a project, so it is not
// committed, and a project can't supply an entry. A failure of the cache is only a miss.
#ifndef PH_DISK_CACHE_H
#define PH_DISK_CACHE_H

#include "workbench/document/document_internal.h"

// Loads the first scene of `doc`, from the cache or into it. `desc` has `doc` as its context.
ph_scene *disk_cache_load_scene(document *doc, const ph_scene_desc *desc, ph_problems *problems);

#endif
