// The public animation functions.
#include "core/systems/animation/animator.h"

#include "base/strings.h"
#include "base/suggestions.h"

animations *animation_get_system(ph_world *world, const char *call, ph_object object) {
    animations *self = ph_system_self(world, &animations_system);
    if (!self)
        world_fail(world, call, PH_WRONG_STATE, "animation runs only in a world that is playing");
    if (!self || world_check_object(world, call, object) != PH_OK) return NULL;
    world_flush_edits(world);
    return self;
}

// Copies the object's ph_animation to `animation`, or the defaults if it has none.
static ph_status begin_change(ph_world *world, const char *call, ph_object object,
                              float fade_seconds, ph_animation *animation) {
    const float max_fade_seconds = 3600;
    if (world_check_writable(world, call) != PH_OK || !animation_get_system(world, call, object))
        return world->error.code;
    if (!(fade_seconds >= 0 && fade_seconds <= max_fade_seconds)) {
        return world_fail(world, call, PH_OUT_OF_RANGE, "got a fade of %g s, expected 0 to %g",
                          (double)fade_seconds, (double)max_fade_seconds);
    }
    const uint8_t flags = tables_get_flags(&world->tables, COLUMN_ANIMATION, object.slot);
    if (flags && !(flags & ENABLED)) {
        return world_fail(world, call, PH_WRONG_STATE, "the animation of \"%s\" is disabled",
                          tables_get_name(&world->tables, object.slot));
    }
    *animation = flags ? *get_animation(world, object.slot) : PH_DEFAULT(ph_animation);
    return PH_OK;
}

static ph_status check_clip(ph_world *world, const char *call, uint32_t slot,
                            const ph_animation *animation, const char *name) {
    if (!name) return world_fail(world, call, PH_MISSING, "`clip` is NULL");
    ph_error err;
    if (scene_find_clip(world->scene, &world->tables, slot, animation, name, &(clip_info){0},
                        &err) == PH_OK)
        return PH_OK;
    return world_report(world, call, &err);
}

static ph_status check_numbers(ph_world *world, const char *call, const ph_type *type,
                               const void *data) {
    ph_error err = {0};
    return ph_type_check_data(type, data, &err) == PH_OK ? PH_OK : world_report(world, call, &err);
}

// Also resizes the blend list to `count` clips and returns it for the caller to fill.
static ph_blend *store_animation(ph_world *world, uint32_t slot, const ph_animation *animation,
                                 uint32_t count) {
    tables *t = &world->tables;
    if (!tables_get_flags(t, COLUMN_ANIMATION, slot))
        tables_add_component(t, COLUMN_ANIMATION, slot);
    ph_animation *stored = TABLES_WRITE(t, COLUMN_ANIMATION, ph_animation, slot);
    *stored = *animation;
    return tables_list_resize(t, &ph_type_ph_blend, &stored->blend.list, count);
}

// Returns the index of the layer `name`, or the number of layers if there is none. `call`, unless
// NULL, then reports an error.
static uint32_t find_layer(ph_world *world, const char *call, const ph_animation *animation,
                           const char *name, uint32_t *count) {
    const ph_animation_layer *layers = tables_list_read(&world->tables, &ph_type_ph_animation_layer,
                                                        animation->layers.list, count);
    suggestion search = {.input = name ? name : ""};
    for (uint32_t i = 0; i < *count; i++) {
        if (text_equal(tables_get_text(&world->tables, layers[i].name), search.input)) return i;
    }
    if (!call) return *count;
    for (uint32_t i = 0; i < *count; i++)
        suggestion_add_candidate(&search, tables_get_text(&world->tables, layers[i].name));
    ph_error err;
    suggestion_error(&search, PH_UNKNOWN_NAME, "animation layer", &err);
    world_report(world, call, &err);
    return *count;
}

// Also resizes the object's layers to `count`.
static ph_animation_layer *write_layers(ph_world *world, uint32_t slot, uint32_t count) {
    tables *t = &world->tables;
    return tables_list_resize(t, &ph_type_ph_animation_layer,
                              &TABLES_WRITE(t, COLUMN_ANIMATION, ph_animation, slot)->layers.list,
                              count);
}

// Gives the layer of `desc` the clip, speed, loop and start of `request`.
static ph_status play_on_layer(ph_world *world, const char *call, uint32_t slot,
                               const ph_animation *request, const ph_animate_desc *desc) {
    uint32_t count;
    const uint32_t index = find_layer(world, call, request, desc->layer, &count);
    if (index == count) return PH_UNKNOWN_NAME;
    ph_animation_layer *layer = &write_layers(world, slot, count)[index];
    layer->clip = request->clip;
    layer->speed = request->speed;
    layer->loop = request->loop;
    layer->start = request->start;
    overlays_sync(world, slot, desc->fade_seconds, desc->restart ? layer->name : (ph_text){0});
    return PH_OK;
}

ph_status ph_animate(ph_world *world, ph_object object, const ph_animate_desc *desc) {
    if (!desc) return world_fail(world, __func__, PH_MISSING, "`desc` is NULL");
    ph_animation animation = {0};
    if (begin_change(world, __func__, object, desc->fade_seconds, &animation) != PH_OK)
        return world->error.code;
    animation.speed = desc->speed != 0 ? desc->speed : 1;
    animation.start = desc->start;
    animation.loop = desc->loop;
    if (check_clip(world, __func__, object.slot, &animation, desc->clip) != PH_OK ||
        check_numbers(world, __func__, &ph_type_ph_animation, &animation) != PH_OK) {
        return world->error.code;
    }
    animation.clip = tables_intern(&world->tables, desc->clip);
    if (desc->layer) return play_on_layer(world, __func__, object.slot, &animation, desc);
    store_animation(world, object.slot, &animation, 0);
    animator_sync(world, object.slot, desc->fade_seconds, desc->restart);
    return PH_OK;
}

ph_status ph_animate_blend(ph_world *world, ph_object object, const ph_clip_weight *clips,
                           uint32_t count, float fade_seconds) {
    ph_animation animation = {0};
    if (begin_change(world, __func__, object, fade_seconds, &animation) != PH_OK)
        return world->error.code;
    if (animation.atlas.id)
        return world_fail(world, __func__, PH_CONFLICT, "a sprite's clips can't be blended");
    if (!clips || count == 0 || count > PH_MAX_BLEND)
        return world_fail(world, __func__, PH_OUT_OF_RANGE, "a blend has 1 to %d clips",
                          PH_MAX_BLEND);
    float total = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (check_clip(world, __func__, object.slot, &animation, clips[i].clip) != PH_OK ||
            check_numbers(world, __func__, &ph_type_ph_blend,
                          &(ph_blend){.weight = clips[i].weight}) != PH_OK) {
            return world->error.code;
        }
        total += clips[i].weight;
    }
    if (total == 0)
        return world_fail(world, __func__, PH_OUT_OF_RANGE, "some weight must be above 0");
    animation.clip = (ph_text){0};
    animation.loop = PH_LOOP;
    ph_blend *blend = store_animation(world, object.slot, &animation, count);
    for (uint32_t i = 0; i < count; i++)
        blend[i] = (ph_blend){tables_intern(&world->tables, clips[i].clip), clips[i].weight};
    animator_sync(world, object.slot, fade_seconds, false);
    return PH_OK;
}

ph_status ph_animation_set_speed(ph_world *world, ph_object object, float speed) {
    ph_animation animation = {0};
    if (begin_change(world, __func__, object, 0, &animation) != PH_OK) return world->error.code;
    animation.speed = speed;
    if (check_numbers(world, __func__, &ph_type_ph_animation, &animation) != PH_OK)
        return world->error.code;
    store_animation(world, object.slot, &animation, PH_LENGTH(world, &animation.blend, ph_blend));
    animator_sync(world, object.slot, 0, false);
    return PH_OK;
}

ph_status ph_animation_stop(ph_world *world, ph_object object, float fade_seconds) {
    ph_animation animation = {0};
    if (begin_change(world, __func__, object, fade_seconds, &animation) != PH_OK)
        return world->error.code;
    if (!tables_get_flags(&world->tables, COLUMN_ANIMATION, object.slot)) return PH_OK;
    animation.clip = (ph_text){0};
    store_animation(world, object.slot, &animation, 0);
    animator_stop(world, object.slot, fade_seconds);
    return PH_OK;
}

ph_status ph_animation_set_layer(ph_world *world, ph_object object, const char *layer,
                                 const char *bone, float weight) {
    ph_animation animation = {0};
    ph_animation_layer added = PH_DEFAULT(ph_animation_layer);
    added.weight = weight;
    if (begin_change(world, __func__, object, 0, &animation) != PH_OK ||
        world_check_text(world, __func__, "layer", layer) != PH_OK ||
        check_numbers(world, __func__, &ph_type_ph_animation_layer, &added) != PH_OK ||
        (bone && animation_find_node(world, __func__, object.slot, bone) == NO_NODE))
        return world->error.code;
    if (animation.atlas.id)
        return world_fail(world, __func__, PH_CONFLICT, "a sprite has no layers");
    uint32_t count;
    const uint32_t index = find_layer(world, NULL, &animation, layer, &count);
    if (index >= MAX_OVERLAYS)
        return world_fail(world, __func__, PH_TOO_BIG, "an object has at most %d layers",
                          MAX_OVERLAYS);
    tables *t = &world->tables;
    if (!tables_get_flags(t, COLUMN_ANIMATION, object.slot)) {
        store_animation(world, object.slot, &animation, 0);
        animator_sync(world, object.slot, 0, false);
    }
    added.name = tables_intern(t, layer);
    ph_animation_layer *stored = &write_layers(world, object.slot, PH_MAX(count, index + 1))[index];
    if (index == count) *stored = added;
    stored->weight = weight;
    if (bone) {
        const ph_text name = tables_intern(t, bone);
        *(ph_text *)tables_list_resize(t, &ph_type_ph_text, &stored->bones.list, 1) = name;
        tables_list_resize(t, &ph_type_ph_text, &stored->except.list, 0);
    }
    overlays_sync(world, object.slot, 0, (ph_text){0});
    return PH_OK;
}

ph_status ph_animation_stop_layer(ph_world *world, ph_object object, const char *layer,
                                  float fade_seconds) {
    ph_animation animation = {0};
    if (begin_change(world, __func__, object, fade_seconds, &animation) != PH_OK)
        return world->error.code;
    const ph_animation request = {.layers = animation.layers, .speed = 1};
    return play_on_layer(world, __func__, object.slot, &request,
                         &(ph_animate_desc){.layer = layer, .fade_seconds = fade_seconds});
}

// `a` may be NULL.
static ph_animation_status get_playback_status(ph_world *world, const animator *a) {
    const animation_layer *dominant = a ? animator_get_dominant(a) : NULL;
    if (!dominant) return (ph_animation_status){.clip = "", .done = true};
    const double time = layer_get_time(world, dominant, (double)get_animation_clock(world)->ticks);
    return (ph_animation_status){
        .clip = tables_get_text(&world->tables, dominant->clip),
        .seconds = layer_get_seconds(dominant, time),
        .length = dominant->length,
        .frame = dominant->frames > 0 ? (int32_t)layer_get_frame(dominant, time) : 0,
        .done = layer_is_done(dominant, time),
    };
}

ph_animation_status ph_animation_get_status(ph_world *world, ph_object object) {
    const bool is_valid = animation_get_system(world, __func__, object);
    return get_playback_status(world, is_valid ? get_animator(world, object.slot) : NULL);
}

ph_animation_status ph_animation_get_layer_status(ph_world *world, ph_object object,
                                                  const char *layer) {
    if (!animation_get_system(world, __func__, object)) return get_playback_status(world, NULL);
    uint32_t count;
    const uint32_t index =
        find_layer(world, __func__, get_animation(world, object.slot), layer, &count);
    const overlay *overlays = overlays_read(world, object.slot, &count);
    return get_playback_status(world, index < count ? &overlays[index].playback : NULL);
}

uint32_t animation_find_node(ph_world *world, const char *call, uint32_t slot, const char *name) {
    ph_error err;
    const uint32_t index = model_find_node(
        get_mesh_model(world->scene, get_mesh_id(world, slot)).model, name ? name : "", &err);
    if (index == NO_NODE) world_report(world, call, &err);
    return index;
}

ph_affine ph_animation_joint(ph_world *world, ph_object object, const char *node) {
    animations *self = animation_get_system(world, __func__, object);
    const uint32_t index = self ? animation_find_node(world, __func__, object.slot, node) : NO_NODE;
    if (index == NO_NODE) return PH_AFFINE_IDENTITY;
    const mesh_model source = get_mesh_model(world->scene, get_mesh_id(world, object.slot));
    animator_pose(world, self, object.slot, &source, (double)get_animation_clock(world)->ticks);
    return ph_affine_mul(tables_get_matrix(&world->tables, object.slot),
                         &self->skeleton.nodes.items[index]);
}

const ph_animation_event *ph_animation_events(ph_world *world, uint32_t *count) {
    *count = 0;
    if (get_clock_column(world) == NO_COLUMN) return NULL;
    const tables *t = &world->tables;
    const clip_event *marks =
        tables_list_read(t, &ph_type_clip_event, get_animation_clock(world)->events.list, count);
    if (*count == 0) return NULL;
    ph_animation_event *events = PH_ARENA_NEW(&world->scratch, ph_animation_event, *count);
    for (uint32_t i = 0; i < *count; i++) {
        events[i] = (ph_animation_event){marks[i].object, tables_get_text(t, marks[i].clip),
                                         tables_get_text(t, marks[i].name), marks[i].done};
    }
    return events;
}
