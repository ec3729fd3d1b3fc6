// Thumbnails of the assets in view. A thread loads one asset at a time, so that decoding never
// delays a frame.
#ifndef PH_THUMBNAIL_CACHE_H
#define PH_THUMBNAIL_CACHE_H

#include <playhead/workbench.h>

typedef struct thumbnail_cache thumbnail_cache;

typedef struct thumbnail_image {
    uint32_t texture;  // for ui_image; 0 if there is none yet
    const char *error; // why the asset does not load, or NULL
} thumbnail_image;

// These need the window's GL context.
thumbnail_cache *thumbnails_create(void);
// Accepts NULL.
void thumbnails_destroy(thumbnail_cache *cache);
// Call once in each frame, before thumbnails_request.
void thumbnails_update(thumbnail_cache *cache, ph_workbench *workbench);
// Returns the latest thumbnail, and starts a new one if that is out of date. An SDL event is posted
// when it has loaded. `asset` is as in asset_preview_create.
thumbnail_image thumbnails_request(thumbnail_cache *cache, ph_workbench *workbench,
                                   const char *asset);
bool thumbnails_are_loading(const thumbnail_cache *cache);

#endif
