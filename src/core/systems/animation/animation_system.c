// The system's hooks: sprite frames and events per tick, and poses per rendered frame.
#include "core/systems/animation/animator.h"

#include "core/world/tick_schedule.h"

static uint32_t next_animated(const ph_world *world, uint32_t from) {
    return tables_next_component(&world->tables, COLUMN_ANIMATION, from, ENABLED);
}

static bool has_layers(const ph_world *world, uint32_t slot) {
    return get_animation(world, slot)->layers.list.id != 0;
}

static void sync_object(ph_world *world, uint32_t slot, float fade_seconds, bool restart) {
    animator_sync(world, slot, fade_seconds, restart);
    overlays_sync(world, slot, fade_seconds, (ph_text){0});
}

static void find_marks(ph_world *world, animations *self, uint32_t slot, const animator *a,
                       const animation_layer *layer, uint64_t tick) {
    uint32_t count;
    const ph_mark *marks = tables_list_read(&world->tables, &ph_type_ph_mark,
                                            get_animation(world, slot)->events.list, &count);
    if (count == 0 && layer->loop != PH_ONCE) return;
    const double from = layer_get_time(world, layer, (double)tick - 1);
    const double to = layer_get_time(world, layer, (double)tick);
    const ph_object object = tables_handle(&world->tables, slot);
    for (const ph_mark *mark = marks; mark != marks + count; mark++) {
        if (mark->clip.id ? mark->clip.id != layer->clip.id : layer != animator_get_dominant(a))
            continue;
        const uint32_t pass_count =
            mark->frame >= 0 ? layer_count_frame_entries(layer, from, to, (uint32_t)mark->frame)
                             : layer_count_crossings(layer, from, to, (double)mark->time);
        for (uint32_t i = 0; i < pass_count; i++)
            ARRAY_PUSH(self->passed, (clip_event){object, layer->clip, mark->name, false});
    }
    if (layer_is_done(layer, to) && (layer->is_new || !layer_is_done(layer, from)))
        ARRAY_PUSH(self->passed, (clip_event){object, layer->clip, .done = true});
}

// Collects the events of `a`, which is the object's `base` animator or an overlay's. Returns
// whether it needs clean_up_animator.
static bool collect_events(ph_world *world, animations *self, uint32_t slot, const animator *base,
                           const animator *a, uint64_t tick) {
    bool needs_cleanup = false;
    for (const animation_layer *layer = a->layers; layer < a->layers + a->layer_count; layer++) {
        if (layer->is_active && layer->weight > 0) find_marks(world, self, slot, base, layer, tick);
        // A layer that ended on this tick is still drawn until its end.
        needs_cleanup |=
            layer->is_new || (!layer->is_active && tick > a->fade_start + a->fade_ticks);
    }
    return needs_cleanup;
}

static void clean_up_animator(animator *a, uint64_t tick) {
    for (uint32_t i = 0; i < a->layer_count; i++) a->layers[i].is_new = false;
    if (tick > a->fade_start + a->fade_ticks) animator_prune(a, tick);
}

static void advance_overlays(ph_world *world, animations *self, uint32_t slot, const animator *base,
                             uint64_t tick) {
    uint32_t count;
    const overlay *overlays = overlays_read(world, slot, &count);
    bool needs_cleanup = false;
    for (uint32_t i = 0; i < count; i++)
        needs_cleanup |= collect_events(world, self, slot, base, &overlays[i].playback, tick);
    overlay *writable = needs_cleanup ? overlays_write(world, slot, count) : NULL;
    for (uint32_t i = 0; writable && i < count; i++) clean_up_animator(&writable[i].playback, tick);
}

static void advance_animator(ph_world *world, animations *self, uint32_t column, uint32_t slot,
                             uint64_t tick) {
    const animator *a = TABLES_READ(&world->tables, column, animator, slot);
    const bool needs_cleanup = collect_events(world, self, slot, a, a, tick);
    if (has_layers(world, slot)) advance_overlays(world, self, slot, a, tick);
    animator_show_frame(world, slot, a, tick);
    if (needs_cleanup)
        clean_up_animator(TABLES_WRITE(&world->tables, column, animator, slot), tick);
}

static void dispatch_events(ph_world *world) {
    const ph_game *game = world->game;
    uint32_t count;
    const ph_animation_event *events = ph_animation_events(world, &count);
    if (!game || count == 0) return;
    if (game->animated) game->animated(world, events, count);
    for (const ph_behaviour *b = game->components; b < game->components + PH_MAX_COMPONENT_TYPES;
         b++) {
        for (uint32_t i = 0; b->type && b->animated && i < count; i++) {
            if (ph_component_enabled(world, events[i].object, b->type))
                b->animated(world, events[i].object, &events[i]);
        }
    }
}

static void advance_clips(ph_world *world, animations *self) {
    tables *t = &world->tables;
    const uint32_t first = ph_world_frozen(world) ? NO_SLOT : next_animated(world, 0);
    if (first == NO_SLOT && !get_animation_clock(world)->ran) return;
    const uint32_t column = get_animator_column(world);
    for (uint32_t slot = first; slot != NO_SLOT; slot = next_animated(world, slot + 1)) {
        if (TABLES_READ(t, column, animator, slot)->mesh.id != get_mesh_id(world, slot).id)
            sync_object(world, slot, 0, false);
    }
    animation_clock *clock = TABLES_WRITE(t, get_clock_column(world), animation_clock, 0);
    clock->ran = first != NO_SLOT;
    clock->ticks += clock->ran;
    self->passed.count = 0;
    for (uint32_t slot = first; slot != NO_SLOT; slot = next_animated(world, slot + 1))
        advance_animator(world, self, column, slot, clock->ticks);
    const uint32_t count = PH_MIN(self->passed.count, MAX_LIST_BYTES / sizeof(clip_event));
    clip_event *events = tables_list_resize(t, &ph_type_clip_event, &clock->events.list, count);
    for (uint32_t i = 0; i < count; i++) events[i] = self->passed.items[i];
    dispatch_events(world);
}

// Attachments come last, since an event's callback may change a pose.
static void step(ph_world *world, void *self) {
    advance_clips(world, self);
    world_flush_edits(world);
    attachments_update(world, self, (double)get_animation_clock(world)->ticks);
    hidden_nodes_follow_meshes(world);
}

// The value of the animation clock that a frame shows.
static double get_shown_tick(const ph_world *world, float alpha) {
    const animation_clock *clock = get_animation_clock(world);
    return (double)clock->ticks - (clock->ran ? 1 - (double)alpha : 0);
}

// Interpolating an attached object would move it on a chord of its bone's arc.
static void show_attachments(ph_world *world, void *self) {
    attachments_update(world, self, get_shown_tick(world, world_get_shown_alpha(world)));
}

// Returns the weights.
static const float *append_morph_weights(animations *self, const asset *model) {
    const uint32_t first = self->morph_weights.count;
    ARRAY_RESERVE(self->morph_weights, (size_t)first + model->morph_weight_count);
    self->morph_weights.count += model->morph_weight_count;
    skeleton_get_morph_weights(&self->skeleton, model, self->morph_weights.items + first);
    return self->morph_weights.items + first;
}

// The bounds of a model's joints cover the morph weights of its own clips only, so this adds those
// of each part that `weights` move from its rest shape.
static void add_morphed_bounds(ph_bounds *bounds, const asset *model, const float *weights,
                               const ph_affine *joints) {
    for (const model_part *part = model->parts; part != model->parts + model->part_count; part++) {
        const ph_geometry *geometry = &model->geometries[part->geometry];
        const uint32_t first = part->first_morph_weight;
        bool is_morphed = false;
        for (uint32_t i = first; i < first + geometry->morph_target_count; i++)
            is_morphed |= weights[i] != model->morph_weights[i];
        if (!is_morphed) continue;
        const ph_bounds morphed = geometry_get_deformed_bounds(geometry, weights + first, joints);
        *bounds = ph_bounds_union(*bounds, geometry->influences
                                               ? morphed
                                               : ph_affine_bounds(&joints[part->joint], morphed));
    }
}

static void present(ph_world *world, void *data, ph_frame *frame) {
    animations *self = data;
    self->posed.count = self->joints.count = self->morph_weights.count = 0;
    const uint32_t column = get_animator_column(world);
    const double tick = get_shown_tick(world, frame->alpha);
    for (uint32_t slot = next_animated(world, 0); slot != NO_SLOT;
         slot = next_animated(world, slot + 1)) {
        const animator *a = TABLES_READ(&world->tables, column, animator, slot);
        const ph_look *look = TABLES_READ(&world->tables, COLUMN_LOOK, ph_look, slot);
        const mesh_model source = get_mesh_model(world->scene, look->mesh);
        if ((a->layer_count == 0 && !has_layers(world, slot)) || a->mesh.id != look->mesh.id ||
            !ph_look_is_drawn(look) || !source.model || source.model->joint_count == 0) {
            continue;
        }
        const uint32_t first = self->joints.count;
        ARRAY_RESERVE(self->joints, (size_t)first + source.model->joint_count);
        self->joints.count += source.model->joint_count;
        animator_pose(world, self, slot, &source, tick);
        const ph_bounds bounds =
            skeleton_write_joints(&self->skeleton, source.model, self->joints.items + first);
        ARRAY_PUSH(self->posed, (ph_posed){slot, first, bounds, self->morph_weights.count});
        if (source.model->morph_weight_count == 0) continue;
        const float *weights = append_morph_weights(self, source.model);
        if (source.clip_count > source.model->clip_count) {
            add_morphed_bounds(&self->posed.items[self->posed.count - 1].bounds, source.model,
                               weights, self->joints.items + first);
        }
        model_hide_joints(source.model, weights, self->joints.items + first);
    }
    frame->posed = self->posed.items;
    frame->posed_count = self->posed.count;
    frame->joints = self->joints.items;
    frame->joint_count = self->joints.count;
    frame->morph_weights = self->morph_weights.items;
    frame->morph_weight_count = self->morph_weights.count;
}

static void changed(ph_world *world, void *self, const ph_change *change) {
    (void)self;
    if (change->type == &ph_type_ph_nodes) hidden_nodes_apply_change(world, change);
    if (change->type != &ph_type_ph_animation) return;
    const uint32_t slot = change->object.slot;
    const uint32_t column = get_animator_column(world);
    if (change->kind == PH_CHANGE_REMOVING) {
        tables_remove_component(&world->tables, column, slot);
        overlays_remove(world, slot);
    } else if (change->kind == PH_CHANGE_ADDED) {
        sync_object(world, slot, 0, true);
    } else {
        const ph_animation *animation = get_animation(world, slot);
        sync_object(world, slot, animation->fade,
                    animation->start != TABLES_READ(&world->tables, column, animator, slot)->start);
    }
}

static ph_status attach(ph_world *world, void **self, ph_error *err) {
    (void)err;
    *self = HEAP_NEW(animations, 1);
    for (uint32_t slot = next_animated(world, 0); slot != NO_SLOT;
         slot = next_animated(world, slot + 1))
        sync_object(world, slot, 0, true);
    return PH_OK;
}

static void detach(void *data) {
    animations *self = data;
    skeleton_free(&self->skeleton);
    ARRAY_FREE(self->mask);
    ARRAY_FREE(self->passed);
    ARRAY_FREE(self->posed);
    ARRAY_FREE(self->joints);
    ARRAY_FREE(self->morph_weights);
    free(self);
}

const ph_system animations_system = {
    .name = "animation",
    .state = &ph_type_animation_clock,
    .components = {&ph_type_animator, &ph_type_overlay_set},
    .attach = attach,
    .detach = detach,
    .phases[PH_PHASE_ANIMATION] = step,
    .phases[PH_PHASE_LATE_UPDATE] = show_attachments,
    .changed = changed,
    .present = present,
};
