// Resolves an [object.animation] to its model's clips or its sprite frames.
#ifndef PH_ANIMATION_COMPONENT_H
#define PH_ANIMATION_COMPONENT_H

#include "core/asset/asset_data.h"
#include "core/scene/scene_data.h"

enum { MAX_OVERLAYS = 16 };

typedef struct mesh_model {
    const asset *model;      // NULL for none, or a built-in mesh
    ph_affine from_model;    // to the mesh's space
    const model_clip *clips; // the model's own, then the shared ones
    uint32_t clip_count;
} mesh_model;

mesh_model get_mesh_model(const ph_scene *scene, ph_mesh_id mesh);
// `model` may be NULL. Returns NO_NODE on failure; `err`, unless NULL, suggests the closest name.
uint32_t model_find_node(const asset *model, const char *name, ph_error *err);
// Checks that each text of the list `names` is a node of `model`. An error gets the key `key`.
ph_status model_check_nodes(const asset *model, const tables *t, ph_list names, const char *key,
                            ph_error *err);
bool text_list_contains(const tables *t, ph_list names, const char *name);

typedef struct clip_info {
    uint32_t index;  // a model's clip index, or a sprite's first frame
    uint32_t frames; // `frames` and `fps` are 0 for a model
    float fps;
    float seconds; // the duration of one pass
    ph_loop loop;
} clip_info;

// For a sprite without clips, "" selects all frames. On failure `err` lists the known names.
ph_status scene_find_clip(const ph_scene *scene, const tables *t, uint32_t slot,
                          const ph_animation *animation, const char *name, clip_info *clip,
                          ph_error *err);
bool sprite_plays_whole_atlas(const tables *t, const ph_animation *animation);
// Sets the object's look to `frame` of the atlas.
void sprite_show(const ph_scene *scene, tables *t, uint32_t slot, const ph_animation *animation,
                 uint32_t frame);

#endif
