// Decoded models, images, sounds and fonts. An asset is immutable and atomically reference-counted,
// so scenes on any thread can share it.
#ifndef PH_ASSET_DATA_H
#define PH_ASSET_DATA_H

#include <playhead/asset.h>
#include <playhead/error.h>
#include <playhead/frame.h>
#include <playhead/import.h>
#include <playhead/memory.h>

#define NO_NODE UINT32_MAX

// An asset past these limits is rejected with PH_TOO_BIG.
enum {
    ASSET_MAX_IMAGE_SIDE = 8192,
    ASSET_MAX_NODES = 1 << 16,
    ASSET_MAX_PARTS = 1 << 20,
    ASSET_MAX_SKIN_JOINTS = 1 << 16,
    ASSET_MAX_VERTICES = 1 << 24, // in one model
    ASSET_MAX_ACCESSOR_ELEMENTS = 1 << 27,
    ASSET_MAX_MORPH_WEIGHTS = 1 << 20,
    ASSET_MAX_MORPH_DELTAS = 1 << 25, // vertices times targets
    ASSET_MAX_MODEL_MEBIBYTES = 4096, // once decoded
    ASSET_MAX_SOUND_FRAMES = 1 << 26,
    ASSET_MAX_SOUND_RATE = 384000,
};

typedef struct model_node {
    const char *name;  // may be "", and need not be unique
    uint32_t parent;   // NO_NODE for a root
    ph_affine pose;    // relative to its parent
    ph_transform rest; // `pose`, decomposed
    uint32_t first_part, part_count;
    // If clips animate its visibility, the index plus 1 of the morph weight that holds it, as 0
    // or 1.
    uint32_t visibility_id;
    bool hidden; // with its subtree; false if it has a visibility_id
} model_node;

// Indices into the asset's arrays.
typedef struct model_part {
    uint32_t geometry, material;
    uint32_t joint; // the joint that moves it; for a skinned part, any of its joints
    uint32_t first_morph_weight;
    bool may_mirror; // as in ph_part
} model_part;

// A node as something that moves vertices: a bone of a skin, or the holder of a rigid part, of
// one instance of it, or of a light.
typedef struct model_joint {
    uint32_t node;
    ph_affine to_node;        // from geometry space to node space
    ph_bounds bounds;         // of those vertices
    uint32_t visibility_node; // the nearest to their mesh that has a visibility_id, or NO_NODE
} model_joint;

typedef struct model_light {
    uint32_t node;
    ph_mesh_light values; // relative to the node
} model_light;

typedef enum track_kind { TRACK_AT, TRACK_ROTATION, TRACK_SCALE, TRACK_KIND_COUNT } track_kind;
typedef enum track_curve { CURVE_STEP, CURVE_LINEAR, CURVE_CUBIC, CURVE_COUNT } track_curve;

enum { MORPH_WEIGHTS_PER_TRACK = 4 };

typedef struct model_track {
    // A node, or `node_count` plus the index of a group of morph weights. Those interpolate and
    // blend as a translation does, so their kind is TRACK_AT.
    uint32_t target;
    track_kind kind;
    track_curve curve;
    uint32_t key_count;    // at least 1
    const float *times;    // shared between adjacent tracks with equal times
    const ph_vec4 *values; // for a cubic curve, each between its incoming and outgoing tangents
} model_track;

static inline uint32_t values_per_key(track_curve curve) { return curve == CURVE_CUBIC ? 3 : 1; }

typedef struct model_clip {
    const char *name; // its index, if the file gives no name
    float seconds;
    uint32_t track_count;
    const model_track *tracks;
} model_clip;

typedef struct model_material {
    const char *name;   // may be ""
    ph_material values; // an image id N means the asset's image N - 1; `family` is none
} model_material;

// At the file's sample rate.
typedef struct sound_clip {
    const int16_t *samples; // planar: all of the first channel, then all of the second
    uint32_t frame_count, channel_count, rate;
    uint32_t loop_start, loop_end; // in frames; the end is exclusive, and after the start
} sound_clip;

// An image file has exactly one image, a sound file only `sound`, and a font file only `font`.
typedef struct asset {
    const model_node *nodes; // in depth-first order, so each subtree is contiguous
    const model_part *parts;
    const ph_geometry *geometries;
    const model_material *materials;
    const ph_map_settings *map_settings; // one for each material
    const ph_image *images;
    const model_joint *joints; // none unless it has skins, clips, morph targets or instances
    const model_clip *clips;
    const model_light *lights;
    const float *morph_weights;  // at rest; each node's are padded to whole groups
    const char *const *warnings; // what the import omitted
    uint32_t node_count, part_count, geometry_count, material_count, image_count;
    uint32_t joint_count, clip_count, light_count, morph_weight_count, warning_count;
    sound_clip sound;
    ph_font font;
    uint64_t digest; // a content hash
    // A hash of the kind, path and bytes of its file; 0 if it was also decoded from other files.
    uint64_t file_digest;
} asset;

static inline uint32_t model_get_track_target_count(const asset *model) {
    return model->node_count + model->morph_weight_count / MORPH_WEIGHTS_PER_TRACK;
}

// For a decoder: whether a part's morph weights from `first`, or a light, fit the model.
bool model_has_morph_weights(const asset *model, const ph_geometry *geometry, uint32_t first);
bool model_accepts_light(const asset *model, const ph_mesh_light *light);

// Importers return NULL on failure, with the cause in `err`; the caller adds the source location.

// OBJ or FBX if the request's path ends so, and otherwise glTF 2.0 or GLB.
asset *asset_import_model(const ph_import_request *request, ph_error *err);
// PNG or JPEG.
asset *asset_import_image(ph_bytes bytes, ph_error *err);
// MP3, or any format of libsndfile. More than two channels are mixed down to stereo.
asset *asset_import_sound(ph_bytes bytes, ph_error *err);
// TrueType or OpenType with outlines; the first font of a collection.
asset *asset_import_font(ph_bytes bytes, ph_error *err);

// Both accept NULL.
asset *asset_retain(const asset *target);
void asset_release(asset *target);

// Encodes for another process running the same build.
void asset_encode(const asset *source, ph_buffer *out);
// Decodes one asset and advances `bytes` past it.
asset *asset_decode(ph_bytes *bytes, ph_error *err);

#endif
