// A scene's game components, read before Play against a description of the game's types, so that
// no game code is loaded for it.
#ifndef PH_PREBUILT_COMPONENTS_H
#define PH_PREBUILT_COMPONENTS_H

#include "core/world/tick_schedule.h"

// `types` is from ph_game_encode, and `tag` goes in the handles. `scene` must outlive the result,
// which is NULL if `types` is malformed or a component has a problem.
prebuilt_components *prebuilt_components_create(const ph_scene *scene, ph_bytes types,
                                                uint32_t tag);
// Accepts NULL.
void prebuilt_components_destroy(prebuilt_components *prebuilt);
uint32_t prebuilt_components_get_tag(const prebuilt_components *prebuilt);

// Fills the empty game columns of `world`, as world_read_scene_components would. Returns false, and
// changes nothing, if `prebuilt` is NULL or the result could differ.
bool prebuilt_components_share(const prebuilt_components *prebuilt, ph_world *world);

#endif
