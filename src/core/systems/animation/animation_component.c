// The animation descriptor, which validates against the clips, the atlas and the object's model.
#include "core/systems/animation/animation_component.h"

#include "base/strings.h"
#include "base/suggestions.h"
#include "core/scene/generated_assets.h"
#include "core/scene/scene_assets.h"
#include "core/scene/scene_source.h"

mesh_model get_mesh_model(const ph_scene *scene, ph_mesh_id mesh) {
    const asset *model = assets_get_model(scene->assets, mesh);
    if (!model) return (mesh_model){0};
    const mesh_source *source = &scene->assets->mesh_sources.items[mesh.id - 1];
    return (mesh_model){model, source->from_model, source->clips, source->clip_count};
}

uint32_t model_find_node(const asset *model, const char *name, ph_error *err) {
    const uint32_t count = model ? model->node_count : 0;
    for (uint32_t i = 0; i < count; i++) {
        if (text_equal(model->nodes[i].name, name)) return i;
    }
    if (!err) return NO_NODE;
    suggestion search = {.input = name};
    for (uint32_t i = 0; i < count; i++) suggestion_add_candidate(&search, model->nodes[i].name);
    suggestion_error(&search, PH_UNKNOWN_NAME, "node", err);
    return NO_NODE;
}

ph_status model_check_nodes(const asset *model, const tables *t, ph_list names, const char *key,
                            ph_error *err) {
    uint32_t count;
    const ph_text *texts = tables_list_read(t, &ph_type_ph_text, names, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (model_find_node(model, tables_get_text(t, texts[i]), err) != NO_NODE) continue;
        ph_error_locate(err, NULL, (ph_place){0}, key);
        return PH_UNKNOWN_NAME;
    }
    return PH_OK;
}

bool text_list_contains(const tables *t, ph_list names, const char *name) {
    uint32_t count;
    const ph_text *texts = tables_list_read(t, &ph_type_ph_text, names, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (text_equal(tables_get_text(t, texts[i]), name)) return true;
    }
    return false;
}

static const ph_sprite_clip *get_sprite_clips(const tables *t, const ph_animation *a,
                                              uint32_t *count) {
    return tables_list_read(t, &ph_type_ph_sprite_clip, a->clips.list, count);
}

static uint32_t count_frames(const tables *t, const ph_animation *a) {
    uint32_t count = 0;
    tables_list_read(t, &ph_type_ph_vec4, a->frames.list, &count);
    return count > 0 ? count : (uint32_t)(a->grid[0] * a->grid[1]);
}

bool sprite_plays_whole_atlas(const tables *t, const ph_animation *animation) {
    uint32_t count = 0;
    get_sprite_clips(t, animation, &count);
    return animation->atlas.id != 0 && count == 0;
}

// A ping-pong loop plays its end frames once, so one pass is a frame shorter.
static clip_info make_sprite_clip_info(const ph_animation *a, ph_sprite_clip clip) {
    const uint32_t frames = (uint32_t)(clip.to - clip.from) + 1;
    const float fps = clip.fps > 0 ? clip.fps : a->fps;
    const ph_loop loop = clip.loop != PH_LOOP ? clip.loop : a->loop;
    return (clip_info){(uint32_t)clip.from, frames, fps,
                       (float)(frames - (loop == PH_PING_PONG)) / fps, loop};
}

ph_status scene_find_clip(const ph_scene *scene, const tables *t, uint32_t slot,
                          const ph_animation *animation, const char *name, clip_info *clip,
                          ph_error *err) {
    if (!name[0] && sprite_plays_whole_atlas(t, animation)) {
        *clip = make_sprite_clip_info(
            animation, (ph_sprite_clip){.to = (int32_t)count_frames(t, animation) - 1});
        return PH_OK;
    }
    const ph_mesh_id mesh = TABLES_READ(t, COLUMN_LOOK, ph_look, slot)->mesh;
    const mesh_model source = animation->atlas.id ? (mesh_model){0} : get_mesh_model(scene, mesh);
    const asset *model = source.model;
    uint32_t count = 0;
    const ph_sprite_clip *sprites = get_sprite_clips(t, animation, &count);
    if (model) count = source.clip_count;
    for (uint32_t i = 0; i < count; i++) {
        if (!text_equal(model ? source.clips[i].name : tables_get_text(t, sprites[i].name), name))
            continue;
        *clip = model ? (clip_info){i, .seconds = source.clips[i].seconds, .loop = animation->loop}
                      : make_sprite_clip_info(animation, sprites[i]);
        return PH_OK;
    }
    suggestion search = {.input = name};
    for (uint32_t i = 0; i < count; i++)
        suggestion_add_candidate(&search, model ? source.clips[i].name
                                                : tables_get_text(t, sprites[i].name));
    search.nearest = NULL; // a model's clips are hard to look up, so list them all
    return suggestion_error(&search, PH_UNKNOWN_NAME, "clip", err);
}

static ph_vec4 get_frame_region(const ph_scene *scene, const tables *t, const ph_animation *a,
                                uint32_t frame) {
    uint32_t count = 0;
    const ph_vec4 *frames = tables_list_read(t, &ph_type_ph_vec4, a->frames.list, &count);
    if (count == 0) {
        const uint32_t row = frame / (uint32_t)a->grid[0];
        const ph_vec2 cell = {1 / (float)a->grid[0], 1 / (float)a->grid[1]};
        return (ph_vec4){(float)(frame % (uint32_t)a->grid[0]) * cell.x, (float)row * cell.y,
                         cell.x, cell.y};
    }
    const ph_image atlas = scene_find_image(scene, t, a->atlas);
    const ph_vec2 size = {(float)atlas.width, (float)atlas.height};
    const ph_vec4 f = frames[PH_MIN(frame, count - 1)];
    return (ph_vec4){f.x / size.x, f.y / size.y, f.z / size.x, f.w / size.y};
}

void sprite_show(const ph_scene *scene, tables *t, uint32_t slot, const ph_animation *animation,
                 uint32_t frame) {
    const ph_vec4 region = get_frame_region(scene, t, animation, frame);
    const ph_look *current = TABLES_READ(t, COLUMN_LOOK, ph_look, slot);
    if (current->atlas.id == animation->atlas.id &&
        memcmp(&current->region, &region, sizeof region) == 0)
        return;
    ph_look *look = TABLES_WRITE(t, COLUMN_LOOK, ph_look, slot);
    look->atlas = animation->atlas;
    look->region = region;
    if (look->mesh.id == 0) look->mesh.id = tables_find_entry(t, ENTRY_MESH, "quad", NULL) + 1;
}

static void sprite_hide(tables *t, uint32_t slot) {
    if (TABLES_READ(t, COLUMN_LOOK, ph_look, slot)->atlas.id == 0) return;
    ph_look *look = TABLES_WRITE(t, COLUMN_LOOK, ph_look, slot);
    look->atlas = (ph_image_id){0};
    look->region = (ph_vec4){0};
}

// The animation being validated.
typedef struct clip_set {
    const ph_scene *scene;
    const tables *tables;
    uint32_t slot;
    const ph_animation *animation;
    const ph_sprite_clip *sprites;
    uint32_t sprite_count;
} clip_set;

// Leaves `info` unchanged if `clip` is unset.
static ph_status check_clip_name(const clip_set *set, ph_text clip, const char *key,
                                 clip_info *info, ph_error *err) {
    if (clip.id == 0) return PH_OK;
    const ph_status status = scene_find_clip(set->scene, set->tables, set->slot, set->animation,
                                             tables_get_text(set->tables, clip), info, err);
    if (status != PH_OK) ph_error_locate(err, NULL, (ph_place){0}, key);
    return status;
}

static ph_status check_frames(const ph_scene *scene, const clip_set *set, const ph_animation *a,
                              ph_error *err) {
    uint32_t count = 0;
    const ph_vec4 *frames = tables_list_read(set->tables, &ph_type_ph_vec4, a->frames.list, &count);
    const int32_t cells = a->grid[0] * a->grid[1];
    if (a->atlas.id == 0) {
        if (count == 0 && cells == 1 && set->sprite_count == 0) return PH_OK;
        return set_key_error(err, PH_MISSING, "atlas",
                             "a sprite's grid, frames and clips need an atlas");
    }
    if (count > 0 && cells > 1)
        return set_key_error(err, PH_CONFLICT, "frames", "give grid or frames, not both");
    const ph_image atlas = scene_find_image(scene, set->tables, a->atlas);
    for (uint32_t i = 0; i < count; i++) {
        const ph_vec4 f = frames[i];
        if (f.z > 0 && f.w > 0 && f.x + f.z <= (float)atlas.width &&
            f.y + f.w <= (float)atlas.height) {
            continue;
        }
        return set_key_error(err, PH_OUT_OF_RANGE, "frames",
                             "frame %u must have a size and lie within the atlas's %u by %u pixels",
                             i, atlas.width, atlas.height);
    }
    const int32_t last = (int32_t)count_frames(set->tables, a) - 1;
    for (uint32_t i = 0; i < set->sprite_count; i++) {
        const ph_sprite_clip *clip = &set->sprites[i];
        if (clip->from <= clip->to && clip->to <= last) continue;
        return set_key_error(
            err, PH_OUT_OF_RANGE, "clips",
            "\"%s\" runs from %d to %d, but must run forward within the frames 0 to %d",
            tables_get_text(set->tables, clip->name), clip->from, clip->to, last);
    }
    return PH_OK;
}

static ph_status check_blend(const clip_set *set, const ph_animation *a, ph_error *err) {
    uint32_t count = 0;
    const ph_blend *blend = tables_list_read(set->tables, &ph_type_ph_blend, a->blend.list, &count);
    if (count == 0) return PH_OK;
    if (a->clip.id != 0)
        return set_key_error(err, PH_CONFLICT, "blend", "give clip or blend, not both");
    if (a->atlas.id != 0)
        return set_key_error(err, PH_CONFLICT, "blend", "a sprite's clips can't be blended");
    if (count > PH_MAX_BLEND)
        return set_key_error(err, PH_TOO_BIG, "blend", "a blend has at most %d clips",
                             PH_MAX_BLEND);
    float total = 0;
    for (uint32_t i = 0; i < count; i++) {
        const ph_status status = check_clip_name(set, blend[i].clip, "blend", &(clip_info){0}, err);
        if (status != PH_OK) return status;
        total += blend[i].weight;
    }
    return total > 0 ? PH_OK
                     : set_key_error(err, PH_OUT_OF_RANGE, "blend", "some weight must be above 0");
}

static ph_status check_events(const clip_set *set, const ph_animation *a, ph_error *err) {
    uint32_t count = 0;
    const ph_mark *marks = tables_list_read(set->tables, &ph_type_ph_mark, a->events.list, &count);
    for (uint32_t i = 0; i < count; i++) {
        clip_info clip = {.frames = UINT32_MAX, .seconds = HUGE_VALF};
        const ph_status status = check_clip_name(set, marks[i].clip, "events", &clip, err);
        if (status != PH_OK) return status;
        if (marks[i].frame >= 0 && (marks[i].time > 0 || a->atlas.id == 0)) {
            return set_key_error(err, PH_CONFLICT, "events",
                                 "\"%s\" takes a time or, in a sprite, a frame, and never both",
                                 tables_get_text(set->tables, marks[i].name));
        }
        if (marks[i].frame >= 0 && (uint32_t)marks[i].frame >= clip.frames) {
            return set_key_error(
                err, PH_OUT_OF_RANGE, "events",
                "\"%s\" is past the end of its clip, whose frames count from 0 to %u",
                tables_get_text(set->tables, marks[i].name), clip.frames - 1);
        }
        if (marks[i].time > clip.seconds + 1e-5f) {
            return set_key_error(err, PH_OUT_OF_RANGE, "events",
                                 "\"%s\" is past the end of its clip, at %g s",
                                 tables_get_text(set->tables, marks[i].name), (double)clip.seconds);
        }
    }
    return PH_OK;
}

static ph_status check_layers(const clip_set *set, const ph_animation *a, ph_error *err) {
    const tables *t = set->tables;
    uint32_t count = 0;
    const ph_animation_layer *layers =
        tables_list_read(t, &ph_type_ph_animation_layer, a->layers.list, &count);
    if (count > 0 && a->atlas.id != 0)
        return set_key_error(err, PH_CONFLICT, "layers", "a sprite has no layers");
    if (count > MAX_OVERLAYS)
        return set_key_error(err, PH_TOO_BIG, "layers", "an object has at most %d layers",
                             MAX_OVERLAYS);
    const asset *model =
        assets_get_model(set->scene->assets, TABLES_READ(t, COLUMN_LOOK, ph_look, set->slot)->mesh);
    ph_status status = PH_OK;
    for (uint32_t i = 0; status == PH_OK && i < count; i++) {
        for (uint32_t k = 0; k < i; k++) {
            if (layers[k].name.id == layers[i].name.id)
                return set_key_error(err, PH_CONFLICT, "layers", "two layers are named \"%s\"",
                                     tables_get_text(t, layers[i].name));
        }
        status = check_clip_name(set, layers[i].clip, "layers", &(clip_info){0}, err);
        if (status == PH_OK)
            status = model_check_nodes(model, t, layers[i].bones.list, "layers", err);
        if (status == PH_OK)
            status = model_check_nodes(model, t, layers[i].except.list, "layers", err);
    }
    return status;
}

// Also sets a sprite to its first frame.
static ph_status finalize_animation(const component_context *c, void *data, ph_error *err) {
    const ph_animation *animation = data;
    clip_set set = {c->scene, c->tables, c->slot, .animation = animation};
    set.sprites = get_sprite_clips(c->tables, animation, &set.sprite_count);
    clip_info clip = {0};
    ph_status status = check_frames(c->scene, &set, animation, err);
    if (status == PH_OK) status = check_blend(&set, animation, err);
    if (status == PH_OK) status = check_clip_name(&set, animation->clip, "clip", &clip, err);
    if (status == PH_OK) status = check_events(&set, animation, err);
    if (status == PH_OK) status = check_layers(&set, animation, err);
    if (status != PH_OK) return status;
    if (animation->atlas.id) {
        sprite_show(c->scene, c->tables, c->slot, animation, clip.index);
    } else {
        sprite_hide(c->tables, c->slot);
    }
    return PH_OK;
}

const component_descriptor animation_component = {
    .key = "animation",
    .file_key = "object.animation",
    .type = &ph_type_ph_animation,
    .column = COLUMN_ANIMATION,
    .finalize = finalize_animation,
    .keyed_list = "clips",
};
