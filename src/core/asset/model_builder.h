// A model under construction: what the glTF and Assimp importers fill in, and its validation.
// The first failure is kept and later ones are ignored, so an importer checks only where it loops
// or needs a result.
#ifndef PH_MODEL_BUILDER_H
#define PH_MODEL_BUILDER_H

#include "base/allocation.h"
#include "core/asset/asset_builder.h"

#define NO_GEOMETRY UINT32_MAX

typedef struct builder_bone {
    uint32_t node; // NO_NODE if it is not in the model's scene
    ph_affine inverse_bind;
    uint32_t joint_id; // the index of its model_joint plus 1, once a vertex uses it
} builder_bone;

typedef struct builder_skin {
    builder_bone *bones;
    uint32_t bone_count;
} builder_skin;

// A vertex's strongest joints and the next strongest, as indices into a skin's bones.
typedef struct builder_influence {
    ph_influence primary, extra;
} builder_influence;

typedef struct builder_geometry {
    ph_geometry geometry;                // without influences
    const builder_influence *influences; // may be NULL
    uint32_t rigid_id;                   // the index of the asset's unskinned copy plus 1, or 0
} builder_geometry;

typedef struct builder_part {
    uint32_t node, geometry, material;
    const builder_skin *skin;    // may be NULL
    const ph_affine *instances;  // relative to the node; NULL: one, at the node
    uint32_t instance_count;     // 0 if `instances` is NULL
    uint32_t first_morph_weight; // if its geometry has morph targets
} builder_part;

typedef struct model_builder {
    const ph_import_request *request;
    asset *draft;
    ph_arena *arena; // the draft's
    ph_arena scratch;
    ph_error error;
    uint64_t decoded_bytes, vertex_count;
    ARRAY(model_node) nodes;   // depth first
    ARRAY(builder_part) parts; // in the order of their nodes
    ARRAY(builder_geometry) geometries;
    ARRAY(model_material) materials;
    ARRAY(ph_map_settings) map_settings; // one for each material
    ARRAY(ph_image) images;
    ARRAY(model_light) lights;
    ARRAY(float) morph_weights;
    ARRAY(model_clip) clips;
    ARRAY(model_track) tracks; // of the next clip
    ARRAY(const char *) warnings;
} model_builder;

static inline bool builder_is_ok(const model_builder *b) { return b->error.code == PH_OK; }

// Both return false. The second is for PH_MALFORMED.
bool builder_fail(model_builder *b, ph_status code, const char *format, ...) PH_PRINTF(3, 4);
bool builder_reject(model_builder *b, const char *format, ...) PH_PRINTF(2, 3);
// Fails with PH_TOO_BIG if `count` is above `limit`. `noun` is a plural, such as "nodes".
bool builder_check_limit(model_builder *b, uint64_t count, uint64_t limit, const char *noun);
// Warns about content that the import omits. A repeated message is dropped.
void builder_warn(model_builder *b, const char *format, ...) PH_PRINTF(2, 3);

// Both count toward the model's limits, and fail past them or after an earlier failure.
bool builder_count_vertices(model_builder *b, uint64_t count);
bool builder_count_bytes(model_builder *b, uint64_t size);
// For a `count` that the file controls. NULL on failure.
#define BUILDER_NEW(b, arena, type, count)                                                         \
    (builder_count_bytes(b, (uint64_t)(count) * sizeof(type)) ? PH_ARENA_NEW(arena, type, count)   \
                                                              : NULL)
// A copy of an ARRAY's items that lasts as long as the asset.
#define BUILDER_KEEP(b, array)                                                                     \
    asset_copy_bytes((b)->draft, (const void *)(array).items, (array).count * sizeof *(array).items)

// `name` identifies the image in an error. Returns none on failure.
ph_image_id builder_add_image(model_builder *b, ph_bytes bytes, const char *name);
// These return the index of what they add. They copy names.
uint32_t builder_add_material(model_builder *b, const char *name, const ph_material *values,
                              const ph_map_settings *settings);
uint32_t builder_add_node(model_builder *b, model_node node);
// Adds `count` morph weights of 0, padded to whole tracks. Check builder_is_ok before using them.
uint32_t builder_add_morph_weights(model_builder *b, uint32_t count);
// Its arrays must be in `b->arena`, but for `influences`.
uint32_t builder_add_geometry(model_builder *b, ph_geometry geometry,
                              const builder_influence *influences);
// Keeps the largest weights, and warns if one does not fit.
void builder_add_influence(model_builder *b, builder_influence *influence, uint16_t joint,
                           float weight);

// A vector of length 1; PH_UP for one that is zero or not finite.
ph_vec3 normalize_or_up(ph_vec3 direction);

// model_clips.c

// Validates a track of the next clip. `values` replaces the track's, and is normalized in place.
void builder_add_track(model_builder *b, const char *clip_name, model_track track, ph_vec4 *values);
// Ends a clip of the tracks added since the previous one. `name` must be in `b->arena`.
void builder_add_clip(model_builder *b, const char *name, double seconds);

// rigging.c

// Gives the draft its parts, geometries and joints. It is the last step.
void builder_resolve_parts(model_builder *b);

#endif
