// Internal state of the animation system. Times and weights are functions of one clock, so a
// playing model writes nothing per tick, and is posed only on demand.
#ifndef PH_ANIMATOR_H
#define PH_ANIMATOR_H

#include "core/asset/skeleton.h"
#include "core/systems/animation/animation_component.h"
#include "core/systems/builtin_systems.h"
#include "core/world/world_internal.h"

// Capacity for a full blend, plus two layers fading out.
enum { MAX_LAYERS = PH_MAX_BLEND + 2 };

// clang-format off

// One clip that is playing, or fading out.
PH_STRUCT(animation_layer,
    PH_FIELD(double, seconds), // the unwrapped clip time at tick `since`
    PH_FIELD(uint64_t, since),
    PH_FIELD(ph_text, clip),
    PH_FIELD(uint32_t, index), // a model's clip index, or a sprite's first frame
    PH_FIELD(uint32_t, frames), // `frames` and `fps` are 0 for a model
    PH_FIELD(float, fps),
    PH_FIELD(float, length),
    PH_FIELD(float, speed),
    PH_FIELD(ph_loop, loop),
    PH_FIELD(float, weight_before), // the weights at the start and end of the fade
    PH_FIELD(float, weight),
    PH_FIELD(bool, is_active),
    PH_FIELD(bool, is_new)); // no tick has played it yet

PH_STRUCT(animator,
    PH_ARRAY(animation_layer, layers, MAX_LAYERS),
    PH_FIELD(uint64_t, fade_start),
    PH_FIELD(uint32_t, fade_ticks),
    PH_FIELD(uint32_t, layer_count),
    PH_FIELD(ph_mesh_id, mesh), // whose clips the layers index
    PH_FIELD(float, start));

// The playback of a ph_animation_layer.
PH_STRUCT(overlay,
    PH_FIELD(animator, playback),
    PH_FIELD(ph_text, name));

// In the order of the object's ph_animation_layer list.
PH_STRUCT(overlay_set,
    PH_LIST(overlay, overlays));

PH_STRUCT(clip_event,
    PH_FIELD(ph_object, object),
    PH_FIELD(ph_text, clip),
    PH_FIELD(ph_text, name),
    PH_FIELD(bool, done));

PH_STRUCT(animation_clock,
    PH_LIST(clip_event, events),
    PH_FIELD(uint64_t, ticks), // counts ticks in which any animation played
    PH_FIELD(bool, ran));      // the latest tick was counted

// clang-format on

// Scratch memory, and the arrays that the last frame references.
typedef struct animations {
    skeleton skeleton;
    ARRAY(bool) mask; // of an overlay, by track target
    ARRAY(clip_event) passed;
    ARRAY(ph_posed) posed;
    ARRAY(ph_affine) joints;
    ARRAY(float) morph_weights;
} animations;

static inline uint32_t get_animator_column(const ph_world *world) {
    return tables_find_column(&world->tables, &ph_type_animator, COLUMN_ROWS);
}

static inline uint32_t get_clock_column(const ph_world *world) {
    return tables_find_column(&world->tables, &ph_type_animation_clock, COLUMN_SINGLE);
}

static inline const animation_clock *get_animation_clock(const ph_world *world) {
    return TABLES_READ(&world->tables, get_clock_column(world), animation_clock, 0);
}

static inline const ph_animation *get_animation(const ph_world *world, uint32_t slot) {
    return TABLES_READ(&world->tables, COLUMN_ANIMATION, ph_animation, slot);
}

static inline ph_mesh_id get_mesh_id(const ph_world *world, uint32_t slot) {
    return TABLES_READ(&world->tables, COLUMN_LOOK, ph_look, slot)->mesh;
}

// Returns zeros if the object has no animator.
static inline const animator *get_animator(const ph_world *world, uint32_t slot) {
    return TABLES_READ(&world->tables, get_animator_column(world), animator, slot);
}

// animation_api.c. These report a failure under the name `call`.

// Returns NULL on failure.
animations *animation_get_system(ph_world *world, const char *call, ph_object object);
// Returns NO_NODE on failure.
uint32_t animation_find_node(ph_world *world, const char *call, uint32_t slot, const char *name);

// animation_layers.c. `tick` is an animation clock value, and may be fractional.

// Returns the clip time before wrapping.
double layer_get_time(const ph_world *world, const animation_layer *layer, double tick);
// Wraps `time` into the clip.
float layer_get_seconds(const animation_layer *layer, double time);
uint32_t layer_get_frame(const animation_layer *layer, double time);
bool layer_is_done(const animation_layer *layer, double time);
// Returns how many times playback crosses clip time `mark` between `from` and `to`.
uint32_t layer_count_crossings(const animation_layer *layer, double from, double to, double mark);
// How often a sprite starts to show `frame`, counted from its clip's first, between those times.
uint32_t layer_count_frame_entries(const animation_layer *layer, double from, double to,
                                   uint32_t frame);
float animator_get_weight(const animator *a, const animation_layer *layer, double tick);
// Returns the active layer with the greatest weight, or NULL.
const animation_layer *animator_get_dominant(const animator *a);

// animator.c

// Synchronizes an object's layers with its ph_animation, adding its animator if needed.
void animator_sync(ph_world *world, uint32_t slot, float fade_seconds, bool restart);
// Synchronizes any animator of the object with the clips of `animation`.
void animator_play(ph_world *world, uint32_t slot, animator *a, const ph_animation *animation,
                   float fade_seconds, bool restart);
void animator_stop(ph_world *world, uint32_t slot, float fade_seconds);
// Drops the layers that have faded out.
void animator_prune(animator *a, uint64_t tick);
void animator_show_frame(ph_world *world, uint32_t slot, const animator *a, uint64_t tick);
// Returns the number of `samples` that it filled.
uint32_t animator_sample(const ph_world *world, const animator *a, const mesh_model *source,
                         double tick, clip_sample samples[MAX_LAYERS]);
// Poses the skeleton of `self` for an object whose mesh is from `source`.
void animator_pose(const ph_world *world, animations *self, uint32_t slot, const mesh_model *source,
                   double tick);

// animation_overlays.c

const overlay *overlays_read(const ph_world *world, uint32_t slot, uint32_t *count);
overlay *overlays_write(ph_world *world, uint32_t slot, uint32_t count);
// Synchronizes an object's overlays with its ph_animation. The one named `restarted` restarts.
void overlays_sync(ph_world *world, uint32_t slot, float fade_seconds, ph_text restarted);
void overlays_remove(ph_world *world, uint32_t slot);
// Call between skeleton_blend_clips and skeleton_compute_nodes.
void overlays_apply(const ph_world *world, animations *self, uint32_t slot,
                    const mesh_model *source, double tick);

// bone_attachments.c

// Moves each attached object to its bone's pose at `tick`: in the world, or in a frame as shown.
void attachments_update(ph_world *world, animations *self, double tick);

// hidden_nodes.c

// Recomputes the look's `hidden_parts` of each object whose mesh has changed.
void hidden_nodes_follow_meshes(ph_world *world);
void hidden_nodes_apply_change(ph_world *world, const ph_change *change);

#endif
