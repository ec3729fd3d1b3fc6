// Synchronizes an object's layers with its ph_animation.
#include "core/systems/animation/animator.h"

static animator *write_animator(ph_world *world, uint32_t slot) {
    const uint32_t column = get_animator_column(world);
    // An absent row is zero, which is an animator's initial value. tables_add_component would set
    // each of its hundred fields, for every animated object of a level that starts.
    if (!tables_get_flags(&world->tables, column, slot))
        *TABLES_WRITE(&world->tables, column + 1, uint8_t, slot) = PRESENT | ENABLED;
    return TABLES_WRITE(&world->tables, column, animator, slot);
}

// False if the object's model has no such clip, as after a change of mesh.
static bool describe_layer(ph_world *world, uint32_t slot, const ph_animation *animation,
                           ph_blend request, animation_layer *layer) {
    clip_info clip;
    ph_error err;
    if (scene_find_clip(world->scene, &world->tables, slot, animation,
                        tables_get_text(&world->tables, request.clip), &clip, &err) != PH_OK) {
        world_report(world, "animation", &err);
        return false;
    }
    const bool from_the_end = animation->speed < 0 && animation->start == 0;
    *layer = (animation_layer){
        .seconds = (double)(from_the_end ? clip.seconds : animation->start),
        .since = get_animation_clock(world)->ticks,
        .clip = request.clip,
        .index = clip.index,
        .frames = clip.frames,
        .fps = clip.fps,
        .length = clip.seconds,
        .speed = animation->speed,
        .loop = clip.loop,
        .weight = request.weight,
        .is_active = true,
        .is_new = true,
    };
    return true;
}

// Fills `layers` from the ph_animation and returns their count.
static uint32_t describe_active_layers(ph_world *world, uint32_t slot,
                                       const ph_animation *animation,
                                       animation_layer layers[MAX_LAYERS]) {
    uint32_t request_count;
    const ph_blend *requests =
        tables_list_read(&world->tables, &ph_type_ph_blend, animation->blend.list, &request_count);
    const ph_blend single = {animation->clip, 1};
    if (animation->clip.id || sprite_plays_whole_atlas(&world->tables, animation)) {
        requests = &single;
        request_count = 1;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < PH_MIN(request_count, PH_MAX_BLEND); i++)
        count += describe_layer(world, slot, animation, requests[i], &layers[count]);
    return count;
}

// A looping layer that is still fading out resumes from its current time.
static animation_layer *find_playing(animator *a, ph_text clip) {
    for (animation_layer *layer = a->layers; layer < a->layers + a->layer_count; layer++) {
        if (layer->clip.id == clip.id && (layer->is_active || layer->loop != PH_ONCE)) return layer;
    }
    return NULL;
}

static void remove_layer(animator *a, animation_layer *layer) {
    memmove(layer, layer + 1, (size_t)(a->layers + --a->layer_count - layer) * sizeof *layer);
    memset(&a->layers[a->layer_count], 0, sizeof *layer);
}

static animation_layer *find_min_weight_layer(animator *a, uint64_t tick) {
    animation_layer *found = a->layers;
    for (animation_layer *layer = a->layers; layer < a->layers + a->layer_count; layer++) {
        if (animator_get_weight(a, layer, (double)tick) <
            animator_get_weight(a, found, (double)tick))
            found = layer;
    }
    return found;
}

// Continues `layer` from `before`, an earlier layer of the same clip. Returns true if the current
// fade remains valid.
static bool continue_layer(ph_world *world, animation_layer *layer, const animation_layer *before) {
    layer->weight_before = before->weight_before;
    layer->is_new = before->is_new;
    if (layer->speed == before->speed && layer->loop == before->loop) {
        layer->seconds = before->seconds;
        layer->since = before->since;
    } else {
        const double time = layer_get_time(world, before, (double)layer->since);
        layer->seconds =
            layer->loop == before->loop ? time : (double)layer_get_seconds(before, time);
        // Reversing on a frame's boundary enters the adjacent frame, whose events are then due.
        layer->is_new |= layer->frames > 0 && before->frames > 0 && layer->loop == before->loop &&
                         layer_get_frame(layer, time) != layer_get_frame(before, time);
    }
    return before->is_active && before->weight == layer->weight;
}

// `next` holds the active layers. The remaining old layers are appended to fade out.
static void replace_layers(ph_world *world, animator *a, animator *next, float fade_seconds,
                           bool restart) {
    const uint64_t now = get_animation_clock(world)->ticks;
    float weights_now[MAX_LAYERS] = {0};
    bool same = true;
    for (uint32_t i = 0; i < next->layer_count; i++) {
        animation_layer *before = restart ? NULL : find_playing(a, next->layers[i].clip);
        same &= before && continue_layer(world, &next->layers[i], before);
        if (!before) continue;
        weights_now[i] = animator_get_weight(a, before, (double)now);
        remove_layer(a, before);
    }
    while (a->layer_count + next->layer_count > MAX_LAYERS)
        remove_layer(a, find_min_weight_layer(a, now));
    for (uint32_t i = 0; i < a->layer_count; i++) {
        same &= !a->layers[i].is_active;
        weights_now[next->layer_count] = animator_get_weight(a, &a->layers[i], (double)now);
        animation_layer *leaving = &next->layers[next->layer_count++];
        *leaving = a->layers[i];
        leaving->is_active = false;
        leaving->weight = 0;
    }
    next->fade_start = same ? a->fade_start : now;
    next->fade_ticks = same ? a->fade_ticks : (uint32_t)lroundf(fade_seconds / ph_world_dt(world));
    for (uint32_t i = 0; !same && i < next->layer_count; i++)
        next->layers[i].weight_before = weights_now[i];
    *a = *next;
    animator_prune(a, now);
}

void animator_play(ph_world *world, uint32_t slot, animator *a, const ph_animation *animation,
                   float fade_seconds, bool restart) {
    animator next = {.mesh = get_mesh_id(world, slot), .start = animation->start};
    next.layer_count = describe_active_layers(world, slot, animation, next.layers);
    // Fading layers may index another model's clips, or frames that the atlas no longer has.
    if (a->mesh.id != next.mesh.id || animation->atlas.id)
        fade_seconds = (float)(a->fade_ticks = 0);
    replace_layers(world, a, &next, fade_seconds, restart);
}

void animator_sync(ph_world *world, uint32_t slot, float fade_seconds, bool restart) {
    animator *a = write_animator(world, slot);
    animator_play(world, slot, a, get_animation(world, slot), fade_seconds, restart);
    animator_show_frame(world, slot, a, get_animation_clock(world)->ticks);
}

void animator_stop(ph_world *world, uint32_t slot, float fade_seconds) {
    animator *a = write_animator(world, slot);
    replace_layers(world, a, &(animator){.mesh = a->mesh, .start = a->start},
                   get_animation(world, slot)->atlas.id ? 0 : fade_seconds, false);
}

void animator_prune(animator *a, uint64_t tick) {
    for (uint32_t i = a->layer_count; i-- > 0;) {
        if (!a->layers[i].is_active && animator_get_weight(a, &a->layers[i], (double)tick) == 0)
            remove_layer(a, &a->layers[i]);
    }
}

void animator_show_frame(ph_world *world, uint32_t slot, const animator *a, uint64_t tick) {
    const animation_layer *layer = &a->layers[0];
    if (a->layer_count == 0 || layer->frames == 0) return;
    sprite_show(world->scene, &world->tables, slot, get_animation(world, slot),
                layer_get_frame(layer, layer_get_time(world, layer, (double)tick)));
}

uint32_t animator_sample(const ph_world *world, const animator *a, const mesh_model *source,
                         double tick, clip_sample samples[MAX_LAYERS]) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < a->layer_count; i++) {
        const animation_layer *layer = &a->layers[i];
        const float weight = animator_get_weight(a, layer, tick);
        if (weight == 0 || layer->frames > 0 || layer->index >= source->clip_count) continue;
        samples[count++] =
            (clip_sample){&source->clips[layer->index],
                          layer_get_seconds(layer, layer_get_time(world, layer, tick)), weight};
    }
    return count;
}

void animator_pose(const ph_world *world, animations *self, uint32_t slot, const mesh_model *source,
                   double tick) {
    const animator *a = get_animator(world, slot);
    const bool is_current = a->mesh.id == get_mesh_id(world, slot).id;
    clip_sample samples[MAX_LAYERS];
    const uint32_t count = is_current ? animator_sample(world, a, source, tick, samples) : 0;
    skeleton_blend_clips(&self->skeleton, source->model, samples, count);
    if (is_current) overlays_apply(world, self, slot, source, tick);
    skeleton_compute_nodes(&self->skeleton, source->model, &source->from_model);
}
