// The active rig, and blends between rigs.
#include "core/systems/camera/camera_state.h"

static void update_camera(ph_world *world) {
    if (get_director(world)->current.rig == 0) return;
    camera_director *d = write_director(world);
    const ph_rig *rig = get_rig(world, d->current.rig);
    heading_step(world, rig, &d->heading);
    const bool blending = d->blended_ticks < d->blend_ticks;
    const bool cuts = !blending && !ph_object_equal(d->current.target, rig->target);
    ph_camera camera = ph_world_camera(world);
    if (!rig_step(world, &d->current, d->heading.current, &camera)) return;
    if (blending && ++d->blended_ticks < d->blend_ticks) {
        const float t = (float)d->blended_ticks / (float)d->blend_ticks;
        rig_step(world, &d->leaving, d->heading.current, &d->left);
        camera = blend_cameras(&d->left, &camera, t * t * (3 - 2 * t));
    }
    (cuts ? ph_world_cut_camera : ph_world_set_camera)(world, camera);
}

// Returns the first rig that has no camera of its own, or 0.
static rig_id find_first_rig(const ph_world *world) {
    for (rig_id rig = 1; rig <= tables_entry_count(&world->tables, ENTRY_RIG); rig++) {
        if (!rig_has_camera(world, rig)) return rig;
    }
    return 0;
}

// The heading starts as the camera's.
static void activate_first_rig(ph_world *world) {
    const ph_camera camera = ph_world_camera(world);
    camera_director *d = write_director(world);
    *d = (camera_director){.current.rig = find_first_rig(world),
                           .heading = heading_from_camera(&camera),
                           .cameras = d->cameras};
}

// A rig that is created in a world with no other takes the camera, as a scene's first rig does.
static void adopt_new_rigs(ph_world *world) {
    tables *t = &world->tables;
    uint32_t row = tables_entry_count(t, ENTRY_RIG);
    if (row == 0 || !tables_get_label(t, ENTRY_RIG, row - 1)->is_new) return;
    tables_remove_orphans(t);
    row = tables_entry_count(t, ENTRY_RIG);
    while (row > 0 && tables_get_label(t, ENTRY_RIG, row - 1)->is_new)
        tables_write_entry_label(t, ENTRY_RIG, --row)->is_new = false;
    if (find_first_rig(world) > row && get_director(world)->current.rig == 0)
        activate_first_rig(world);
}

static void step(ph_world *world, void *self) {
    camera_presenter *presenter = self;
    effects_decay(world, &presenter->effects);
    adopt_new_rigs(world);
    update_camera(world);
    rig_cameras_step(world);
}

static ph_status attach(ph_world *world, void **self, ph_error *err) {
    (void)err;
    *self = HEAP_NEW(camera_presenter, 1);
    if (find_first_rig(world) == 0) return PH_OK;
    activate_first_rig(world);
    update_camera(world);
    // The game's start callback may still move the target.
    write_director(world)->current.target = (ph_object){0};
    return PH_OK;
}

static void detach(void *self) {
    camera_presenter *presenter = self;
    ph_buffer_free(&presenter->images);
    ph_buffer_free(&presenter->materials);
    free(presenter);
}

static void changed(ph_world *world, void *self, const ph_change *change) {
    (void)self;
    if (change->kind != PH_CHANGE_TELEPORTED) return;
    if (ph_object_equal(change->object, get_director(world)->current.target))
        write_director(world)->current.target = (ph_object){0};
    rig_cameras_cut_to(world, change->object);
}

static void present(ph_world *world, void *self, ph_frame *frame) {
    camera_presenter *presenter = self;
    const rig_motion *motion = &get_director(world)->current;
    effects_apply(world, &presenter->effects, motion, frame, &frame->camera);
    if (motion->rig) frame->hidden_layers = get_rig(world, motion->rig)->view.hidden_layers;
    rig_cameras_present(world, presenter, frame);
}

static void save(ph_world *world, void *self, ph_buffer *out) {
    (void)world;
    const camera_presenter *presenter = self;
    WIRE_WRITE(out, presenter->effects);
}

static ph_status restore(ph_world *world, void *self, ph_bytes saved, ph_error *err) {
    (void)world;
    (void)err;
    camera_presenter *presenter = self;
    WIRE_READ(&(wire_reader){.remaining = saved}, presenter->effects);
    effects_stop_interpolation(&presenter->effects);
    return PH_OK;
}

const ph_system cameras_system = {
    .name = "cameras",
    .state = &ph_type_camera_director,
    .attach = attach,
    .detach = detach,
    .phases[PH_PHASE_ANIMATION] = step,
    .changed = changed,
    .present = present,
    .save = save,
    .restore = restore,
};
