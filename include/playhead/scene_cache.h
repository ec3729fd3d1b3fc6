// Reuses the result of a load for as long as the files that it read are unchanged. The caller
// stores a cache entry, checks it for damage, and gives it only to the build of Playhead that made
// it.
#ifndef PLAYHEAD_SCENE_CACHE_H
#define PLAYHEAD_SCENE_CACHE_H

#include <playhead/scene.h>

/// As ph_scene_load_with, and appends a cache entry to `entry`. It appends nothing if the load or
/// one of its prefabs fails, if it reads fewer than `min_input_bytes`, or if `desc` supplies any of
/// its input.
PH_API ph_scene *ph_scene_load_and_cache(const ph_scene_desc *desc, size_t min_input_bytes,
                                         ph_buffer *entry, ph_problems *problems);

/// Receives `desc->context`, and a TOML file of the scene. `text` is valid during the call.
typedef void ph_toml_callback(void *context, const char *file, ph_bytes text);

/// Reads the inputs of `entry` again. If they are unchanged, returns the scene and adds the
/// problems that a load of `desc` would, after calling `desc->read_heights` and `read_toml`, which
/// may be NULL. Otherwise returns NULL, and calls neither.
PH_API ph_scene *ph_scene_load_from_cache(const ph_scene_desc *desc, ph_bytes entry,
                                          ph_toml_callback *read_toml, ph_problems *problems);

#endif
