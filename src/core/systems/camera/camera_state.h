// Internal state of the camera system.
#ifndef PH_CAMERA_STATE_H
#define PH_CAMERA_STATE_H

#include "core/systems/builtin_systems.h"
#include "core/systems/camera/camera_rig.h"

// clang-format off

// Identifies a rig, whose row changes when others are removed. See entry_label.
PH_STRUCT(rig_key,
    PH_FIELD(ph_object, owner),
    PH_FIELD(ph_text, first_name));

// The camera of a rig that has a view.
PH_STRUCT(rig_camera,
    PH_FIELD(rig_key, key),
    PH_FIELD(rig_motion, motion),
    PH_FIELD(rig_heading, heading),
    PH_FIELD(ph_camera, camera),
    PH_FIELD(ph_camera, previous)); // before the latest tick, or `camera` after a cut

// Stored in the tables.
PH_STRUCT(camera_director,
    PH_FIELD(rig_motion, current),
    PH_FIELD(rig_motion, leaving), // the previous rig, which keeps running during a blend
    PH_FIELD(ph_camera, left),     // the blend's starting camera
    PH_FIELD(uint32_t, blend_ticks),
    PH_FIELD(uint32_t, blended_ticks),
    PH_FIELD(rig_heading, heading),
    PH_LIST(rig_camera, cameras));

// clang-format on

typedef struct camera_shake {
    float trauma, trauma_before; // after and before the latest tick
} camera_shake;

// Not hashed. Keyframes store the trauma, so that rendering is reproducible.
typedef struct camera_effects {
    camera_shake shake; // of every camera that draws on the screen
    struct {
        rig_key key;
        camera_shake shake; // zero if the item is unused
    } rigs[PH_MAX_CAMERAS];
} camera_effects;

// The system's `self`.
typedef struct camera_presenter {
    camera_effects effects;
    ph_frame_camera cameras[PH_MAX_CAMERAS]; // these three are the latest frame's
    ph_buffer images, materials;
} camera_presenter;

static inline uint32_t get_director_column(const ph_world *world) {
    return tables_find_column(&world->tables, &ph_type_camera_director, COLUMN_SINGLE);
}

// Zeros in a world that is not playing.
static inline const camera_director *get_director(const ph_world *world) {
    const uint32_t column = get_director_column(world);
    return column == NO_COLUMN ? (const camera_director *)store_zeros
                               : TABLES_READ(&world->tables, column, camera_director, 0);
}

static inline camera_director *write_director(ph_world *world) {
    return TABLES_WRITE(&world->tables, get_director_column(world), camera_director, 0);
}

static inline rig_key get_rig_key(const ph_world *world, rig_id rig) {
    const entry_label *label = tables_get_label(&world->tables, ENTRY_RIG, rig - 1);
    return (rig_key){label->owner, label->first_name};
}

static inline bool rig_key_equal(rig_key a, rig_key b) {
    return ph_object_equal(a.owner, b.owner) && a.first_name.id == b.first_name.id;
}

// rig_cameras.c

bool rig_has_camera(const ph_world *world, rig_id rig);
// The part of the screen that the rig draws on, or zero.
ph_vec4 rig_get_area(const ph_world *world, rig_id rig);
// Both need rig_has_camera. A rig that has not run yet gets the state that its first step gives.
rig_camera rig_camera_read(ph_world *world, rig_id rig);
rig_camera *rig_camera_write(ph_world *world, rig_id rig);
ph_camera rig_camera_interpolate(const rig_camera *state, float alpha);
void rig_cameras_step(ph_world *world);
// Makes the cameras that follow `target` cut to it.
void rig_cameras_cut_to(ph_world *world, ph_object target);
void rig_cameras_present(ph_world *world, camera_presenter *presenter, ph_frame *frame);

// camera_effects.c

void effects_decay(ph_world *world, camera_effects *effects);
// After a restore, holds each trauma constant until the next tick.
void effects_stop_interpolation(camera_effects *effects);
// Adds `trauma` to the camera of `rig` or, if that is 0, to every camera on the screen.
ph_status effects_add_trauma(ph_world *world, const char *call, rig_id rig, float trauma);
// Adds shake, head bob and pixel snapping to a camera that `frame` shows.
void effects_apply(ph_world *world, const camera_effects *effects, const rig_motion *motion,
                   const ph_frame *frame, ph_camera *camera);

#endif
