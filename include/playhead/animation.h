// Animation: a model's glTF clips, and a sprite's frames.
//
// ph_animation, described in <playhead/parts.h>, is a component that says what should be playing.
// These calls write it, and so can PH_WRITE and a live edit. A clip's time comes from ticks.
#ifndef PLAYHEAD_ANIMATION_H
#define PLAYHEAD_ANIMATION_H

#include <playhead/parts.h>
#include <playhead/world.h>

typedef struct ph_animate_desc {
    const char *clip;
    float fade_seconds; // cross-fade duration; a sprite switches immediately
    float speed;        // 0: 1; negative plays backward
    float start;        // in seconds
    ph_loop loop;
    bool restart;      // even if it is playing already
    const char *layer; // one of the model's layers; NULL: beneath them all
} ph_animate_desc;

/// Plays a clip. If it is already playing, only sets its speed and loop mode, so it can be called
/// every tick. Adds a ph_animation to an object that has none.
PH_API ph_status ph_animate(ph_world *world, ph_object object, const ph_animate_desc *desc);

typedef struct ph_clip_weight {
    const char *clip;
    float weight;
} ph_clip_weight;

/// Plays up to PH_MAX_BLEND of a model's clips together. Those that are playing keep their time.
PH_API ph_status ph_animate_blend(ph_world *world, ph_object object, const ph_clip_weight *clips,
                                  uint32_t count, float fade_seconds);
/// Playback continues from the current time. A `speed` of 0 pauses it.
PH_API ph_status ph_animation_set_speed(ph_world *world, ph_object object, float speed);
/// A model fades to its rest pose, and a sprite keeps its frame.
PH_API ph_status ph_animation_stop(ph_world *world, ph_object object, float fade_seconds);

/// The status of the clip with the greatest target weight.
typedef struct ph_animation_status {
    const char *clip; // lasts for the callback; "" if none is playing
    float seconds;    // the playback position
    float length;     // in seconds
    int32_t frame;    // of a sprite's atlas
    bool done;        // a non-looping clip has ended, or none is playing
} ph_animation_status;

PH_API ph_animation_status ph_animation_get_status(ph_world *world, ph_object object);

// Layers. ph_animate plays a clip on one.

/// Sets a layer's weight, from 0 to 1, adding the layer over the others if the object lacks it.
/// Unless `bone` is NULL, that node and its descendants become the layer's mask.
PH_API ph_status ph_animation_set_layer(ph_world *world, ph_object object, const char *layer,
                                        const char *bone, float weight);
/// The layer fades out, and what is beneath it shows again.
PH_API ph_status ph_animation_stop_layer(ph_world *world, ph_object object, const char *layer,
                                         float fade_seconds);
PH_API ph_animation_status ph_animation_get_layer_status(ph_world *world, ph_object object,
                                                         const char *layer);

// Nodes

/// Makes `object` a child of `model` with a ph_attachment to `bone`, as the next tick starts. A
/// `model` of {0} detaches it, and makes it a root.
PH_API ph_status ph_animation_attach(ph_world *world, ph_object object, ph_object model,
                                     const char *bone);
/// Adds `node` to the object's ph_nodes, or removes it. The model need not be animated.
PH_API ph_status ph_object_set_node_hidden(ph_world *world, ph_object object, const char *node,
                                           bool hidden);

/// The world matrix of a node of the object's model, such as a bone, as the latest tick posed it.
PH_API ph_affine ph_animation_joint(ph_world *world, ph_object object, const char *node);

// Events

/// The strings are valid until the callback returns.
typedef struct ph_animation_event {
    ph_object object;
    const char *clip;
    const char *name; // of the crossed mark, or "" for the end of a non-looping clip
    bool done;        // true for the end of a clip
} ph_animation_event;

/// Returns the events of the latest tick's animation phase, in slot order, as passed to the game's
/// `animated` callback.
PH_API const ph_animation_event *ph_animation_events(ph_world *world, uint32_t *count);

#endif
