// A scene's meshes, images and sounds. They are immutable after loading, so edited scenes share
// them.
#ifndef PH_SCENE_ASSETS_H
#define PH_SCENE_ASSETS_H

#include "base/allocation.h"
#include "base/serialization.h"
#include "base/text_map.h"
#include "core/asset/asset_data.h"

#include <stdatomic.h>

#define NO_ASSET UINT32_MAX

typedef struct mesh_source {
    uint32_t asset;        // NO_ASSET for a built-in mesh
    const char *variant;   // "", or the key of a variant: its base mesh and per-node materials
    const uint32_t *nodes; // the model's node for each part
    ph_affine from_model;  // removes the transform of the mesh's root node
    const ph_mesh_light *lights;
    uint32_t light_count;
    ph_mesh_id base;             // of a variant
    const uint32_t *clip_assets; // the models whose clips it shares
    uint32_t clip_asset_count;
    // The model's own clips, then the shared ones. assets_add_mesh sets them.
    const model_clip *clips;
    uint32_t clip_count;
} mesh_source;

typedef struct image_source {
    uint32_t asset, index; // NO_ASSET for a placeholder
} image_source;

typedef struct sound_source {
    const char *file; // as written in the scene
    uint32_t asset;
} sound_source, font_source;

// Meshes and images are in the order of their entries in the tables.
typedef struct scene_assets {
    atomic_uint reference_count;
    struct scene_assets *base; // of a revision: retained; else NULL
    ph_arena arena;
    ARRAY(asset *) retained;
    ARRAY(const char *) retained_paths;
    ARRAY(ph_mesh) meshes;
    ARRAY(mesh_source) mesh_sources;
    ARRAY(ph_image) images;
    ARRAY(image_source) image_sources;
    ARRAY(sound_source) sounds;
    text_map sound_files; // path to index in `sounds`
    ARRAY(ph_shader) shaders;
    ARRAY(ph_font) fonts;
    ARRAY(font_source) font_sources;
    text_map variants;
    text_map paths;                   // path to index in `retained`; empty in a decoded scene
    ARRAY(const char *) dependencies; // the external buffers and images of models
} scene_assets;

scene_assets *assets_create(void);
scene_assets *assets_retain(scene_assets *assets);
void assets_release(scene_assets *assets);

// Takes ownership of `imported`, and copies `path`. Returns its index.
uint32_t assets_add_file(scene_assets *assets, const char *path, asset *imported);
// `parts` and all that the source points to are in the assets' arena. Skinned parts get their poses
// here.
void assets_add_mesh(scene_assets *assets, ph_part *parts, uint32_t count, mesh_source source);
void assets_add_image(scene_assets *assets, image_source source);
// Adds empty meshes and images up to those counts, in place of the ones that game code made.
void assets_add_placeholders(scene_assets *assets, uint32_t mesh_count, uint32_t image_count);
void assets_add_sound(scene_assets *assets, const char *file, uint32_t asset_index);
// Copies both strings.
void assets_add_shader(scene_assets *assets, const char *path, const char *source);
void assets_add_font(scene_assets *assets, const char *file, uint32_t asset_index);
// Returns NULL if there is none. `assets` may be NULL.
const asset *assets_find_by_digest(const scene_assets *assets, uint64_t digest);
// Returns NULL for no mesh or a built-in mesh.
const asset *assets_get_model(const scene_assets *assets, ph_mesh_id mesh);

// Assets that `base` (which may be NULL) also has are encoded only by digest.
void assets_encode(const scene_assets *assets, const scene_assets *base, ph_buffer *out);
// Fills new assets, or sets `in->failed`.
void assets_decode(scene_assets *assets, const scene_assets *base, wire_reader *in);

#endif
