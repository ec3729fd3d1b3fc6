#include "core/scene/sections.h"

#include "core/reflect/field.h"
#include "core/scene/height_tiles.h"

#include <playhead/prefab.h>

bool keys_contain(const char *const *keys, const char *key) {
    while (*keys && !text_equal(*keys, key)) keys++;
    return *keys != NULL;
}

bool section_has_key(const section *s, const char *key) {
    if (text_equal(key, PH_REMOVED_KEY)) return s <= &sections[SECTION_RIG]; // only as an override
    for (const char *const *other = s->other_keys; *other; other++) {
        if (key_starts_with(key, *other)) return true;
    }
    char first[64];
    text_format(first, sizeof first, "%.*s", (int)strcspn(key, "."), key);
    return s->type && type_find_field(s->type, first, &(uint32_t){0});
}

bool section_accepts_unrendered(const section *s, const char *key) {
    for (const char *const *other = s->other_keys + s->first_unrendered; *other; other++) {
        if (key_starts_with(key, *other)) return true;
    }
    return key_starts_with(key, "authoring");
}

ph_status check_instance_key(const char *key, ph_error *err) {
    const bool is_content_key =
        text_equal(key, "materials") || component_find(key, NULL) ||
        (!text_equal(key, "hidden") && type_find_field(&ph_type_ph_look, key, &(uint32_t){0}));
    if (!is_content_key) return PH_OK;
    return set_key_error(
        err, PH_CONFLICT, key,
        "a prefab instance has no %s of its own; give it to an object inside, through "
        "[object.set]",
        key);
}

static bool is_zero(ph_vec3 v) { return !(ph_vec3_length(v) > 0); }

static ph_status validate_camera(const tables *t, const void *data, ph_error *err) {
    (void)t;
    const ph_camera *camera = data;
    const ph_vec3 view = ph_vec3_sub(camera->look_at, camera->at);
    if (camera->near >= camera->far) {
        return set_key_error(err, PH_CONFLICT, "near", "near (%g) must be less than far (%g)",
                             (double)camera->near, (double)camera->far);
    }
    if (is_zero(view)) {
        return set_key_error(err, PH_CONFLICT, "look_at",
                             "the camera looks at itself: at and look_at must differ");
    }
    const ph_vec3 side = ph_vec3_cross(ph_vec3_normalize(view), ph_vec3_normalize(camera->up));
    if (!(ph_vec3_length(side) > 1e-6f)) {
        return set_key_error(err, PH_CONFLICT, "up",
                             "up can't be zero or along the view; to look straight down, set "
                             "up = [0, 0, -1]");
    }
    return PH_OK;
}

static ph_status validate_sun(const tables *t, const void *data, ph_error *err) {
    (void)t;
    const ph_sun *sun = data;
    if (!is_zero(sun->toward)) return PH_OK;
    return set_key_error(err, PH_OUT_OF_RANGE, "toward", "a direction can't be zero");
}

static ph_status validate_light(const tables *t, const void *data, ph_error *err) {
    (void)t;
    const ph_light *light = data;
    if (light->cone == 0 || !is_zero(light->direction)) return PH_OK;
    return set_key_error(err, PH_OUT_OF_RANGE, "direction", "a direction can't be zero");
}

// Returns a character, dynamic body or fixed body in the subtree of `root`, or NO_SLOT.
static uint32_t find_simulated(const tables *t, uint32_t root) {
    const bool root_only = !tables_may_contain_bodies(t, root);
    for (uint32_t slot = root; slot != NO_SLOT;
         slot = root_only ? NO_SLOT : tables_next_in_subtree(t, slot, root)) {
        if (tables_get_flags(t, COLUMN_CHARACTER, slot)) return slot;
        if (tables_get_flags(t, COLUMN_BODY, slot) &&
            TABLES_READ(t, COLUMN_BODY, ph_body, slot)->kind != PH_KINEMATIC) {
            return slot;
        }
    }
    return NO_SLOT;
}

static ph_status validate_mover(const tables *t, const void *data, ph_error *err) {
    const ph_mover *mover = data;
    if (is_zero(mover->axis)) {
        return set_key_error(err, PH_OUT_OF_RANGE, "axis", "a direction can't be zero");
    }
    uint32_t count = 0;
    const ph_object *objects = tables_list_read(t, &ph_type_ph_object, mover->objects.list, &count);
    if (count == 0)
        return set_key_error(err, PH_MISSING, "objects", "name at least one object to move");
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t slot = tables_find_slot(t, objects[i]);
        const uint32_t simulated = slot == NO_SLOT ? NO_SLOT : find_simulated(t, slot);
        if (simulated == NO_SLOT) continue;
        return set_key_error(err, PH_CONFLICT, "objects",
                             "a mover can't move \"%s\", which %s; it can carry a body with kind = "
                             "\"kinematic\"",
                             tables_get_name(t, simulated),
                             tables_get_flags(t, COLUMN_BODY, simulated)
                                 ? "has a dynamic or fixed body"
                                 : "is a character");
    }
    return PH_OK;
}

static ph_status validate_sound(const tables *t, const void *data, ph_error *err) {
    const ph_sound *sound = data;
    if (sound->play != PH_PLAY_ON_HIT) return PH_OK;
    if (sound->object.generation == 0) {
        return set_key_error(err, PH_MISSING, "object",
                             "play = \"hit\" needs the object whose contacts play the sound");
    }
    const uint32_t slot = tables_find_slot(t, sound->object);
    if (slot == NO_SLOT || tables_get_flags(t, COLUMN_BODY, slot) ||
        tables_get_flags(t, COLUMN_CHARACTER, slot))
        return PH_OK;
    return set_key_error(err, PH_CONFLICT, "object", "\"%s\" has no body, so nothing can hit it",
                         tables_get_name(t, slot));
}

static ph_status validate_rig(const tables *t, const void *data, ph_error *err) {
    (void)t;
    const ph_rig *rig = data;
    const ph_rig_bounds *bounds = &rig->bounds;
    if (rig->pitch.x > rig->pitch.y) {
        return set_key_error(err, PH_CONFLICT, "pitch", "the lowest angle comes first");
    }
    if (bounds->min.x > bounds->max.x || bounds->min.y > bounds->max.y ||
        bounds->min.z > bounds->max.z) {
        return set_key_error(err, PH_CONFLICT, "bounds", "min must be at most max on every axis");
    }
    return PH_OK;
}

ph_status scene_check_row(const ph_type *type, const void *data, ph_error *err) {
    if (type == &ph_type_ph_camera) return validate_camera(NULL, data, err);
    if (type == &ph_type_ph_sun) return validate_sun(NULL, data, err);
    if (type == &ph_type_ph_light) return validate_light(NULL, data, err);
    return type == &ph_type_ph_rig ? validate_rig(NULL, data, err) : PH_OK;
}

// clang-format off
#define LISTED_KEYS "name", "id", "authoring"
#define KEYED_KEYS "id", "authoring"
#define COMPONENT_KEY(name, NAME) #name,

const section sections[SECTION_COUNT] = {
    [SECTION_OBJECT] = {"object", "object", FORM_LISTED, &ph_type_object_fields,
        .first_unrendered = 10 + BUILTIN_COMPONENT_COUNT,
        .other_keys = KEYS(LISTED_KEYS, "parent", "prefab", "set", "materials", "tags",
                           BUILTIN_COMPONENTS(COMPONENT_KEY) "components", "placement",
                           "pick", "dynamic", "content", "clip")},
    [SECTION_LIGHT] = {"light", "light", FORM_LISTED, &ph_type_ph_light, .entry = ENTRY_LIGHT,
        .validate = validate_light, .first_unrendered = 3, .other_keys = KEYS(LISTED_KEYS)},
    [SECTION_MOVER] = {"mover", "mover", FORM_LISTED, &ph_type_ph_mover, .entry = ENTRY_MOVER,
        .validate = validate_mover, .first_unrendered = 3, .other_keys = KEYS(LISTED_KEYS, "clip")},
    [SECTION_SOUND] = {"sound", "sound", FORM_KEYED, &ph_type_ph_sound, .entry = ENTRY_SOUND,
        .validate = validate_sound, .first_unrendered = 2, .other_keys = KEYS(KEYED_KEYS)},
    [SECTION_RIG] = {"rig", "rig", FORM_LISTED, &ph_type_ph_rig, .entry = ENTRY_RIG,
        .validate = validate_rig, .first_unrendered = 3, .other_keys = KEYS(LISTED_KEYS)},
    [SECTION_MESH] = {"mesh", NULL, FORM_KEYED, NULL, .entry = ENTRY_MESH,
        .first_unrendered = 7,
        .other_keys = KEYS(KEYED_KEYS, "file", "node", "nodes", "clips", "generated")},
    [SECTION_MATERIAL] = {"materials", "material", FORM_KEYED, &ph_type_ph_material,
        .entry = ENTRY_MATERIAL, .first_unrendered = 2,
        .other_keys = KEYS(KEYED_KEYS, "clearcoat", "clearcoat_roughness", "sheen", "dispersion",
                           "thickness", "subsurface", "subsurface_tint", "absorption", "thin_film",
                           "thin_film_ior", "thin_film_amount", "fresnel_power", "content",
                           "normal", "maps", "content_layer", "ageing", "layers")},
    [SECTION_TILES] = {"tiles", NULL, FORM_LISTED, &ph_type_tile_grid,
        .first_unrendered = 7, .other_keys = KEYS(LISTED_KEYS, "palette", "rows", "cells", "set")},
    [SECTION_TERRAIN] = {"terrain", "terrain", FORM_LISTED, &ph_type_ph_terrain,
        .entry = ENTRY_TERRAIN, .validate = terrain_validate, .first_unrendered = 3, .other_keys = KEYS(LISTED_KEYS)},
    [SECTION_CAMERA] = {"camera", "camera", FORM_SINGLE, &ph_type_ph_camera, COLUMN_CAMERA,
        .validate = validate_camera, .first_unrendered = 2,
        .other_keys = KEYS(KEYED_KEYS, "focal", "sensor", "shift", "preset")},
    [SECTION_FINISH] = {"finish", "finish", FORM_SINGLE, &ph_type_ph_finish, COLUMN_FINISH,
        .first_unrendered = 2,
        .other_keys = KEYS(KEYED_KEYS, "file", "pass", "aberration", "angle", "black",
            "black_threshold", "cavity", "cavity_distance", "cel_bands", "cel_shadow",
            "cel_softness", "cel_spec", "cel_spec_roughness", "cel_spec_threshold",
            "cel_threshold", "contrast", "crease_angle", "crush", "curvature", "darkening",
            "distortion", "dither", "dither_kind", "dot", "dust", "encode", "flicker", "focus",
            "frame", "gain", "grain", "halation", "highlight", "highlight_threshold", "ink",
            "interior_line_strength", "keep", "keep_range", "levels", "line_weight", "lut", "mask",
            "outline", "outline_alpha", "outline_color", "outline_thickness", "palette",
            "paper_grain", "pixel", "posterize", "radius", "rim", "rim_color", "rim_width",
            "saturation", "saturation_lift", "scale", "scanlines", "scratches", "seed", "sepia",
            "shadow", "style", "tape", "threshold", "tilt_range", "tone_steps",
            "warmth", "weave", "weights")},
    [SECTION_SKY] = {"sky", "sky", FORM_SINGLE, &ph_type_ph_sky, COLUMN_SKY, .first_unrendered = 2,
        .other_keys = KEYS(KEYED_KEYS, "path", "rotation_deg", "intensity", "prepare", "layer",
                           "room.lights")},
    [SECTION_SUN] = {"sun", "sun", FORM_SINGLE, &ph_type_ph_sun, COLUMN_SUN, .validate = validate_sun,
        .first_unrendered = 2, .other_keys = KEYS(KEYED_KEYS, "reference_hour", "radius")},
    [SECTION_PHYSICS] = {"physics", "physics", FORM_SINGLE, &ph_type_ph_physics, COLUMN_PHYSICS,
        .first_unrendered = 2, .other_keys = KEYS(KEYED_KEYS)},
    [SECTION_TUNABLE] = {"tunables", "tunable", FORM_KEYED, &ph_type_ph_tunable,
        .entry = ENTRY_TUNABLE, .first_unrendered = 5,
        .other_keys = KEYS(KEYED_KEYS, "default", "min", "max")},
    [SECTION_LAYER] = {"layers", "layer", FORM_KEYED, &ph_type_layer_row, .entry = ENTRY_LAYER,
        .first_unrendered = 1, .other_keys = KEYS("collides")},
};

const key_condition *const section_conditions = CONDITIONS(
    {&ph_type_ph_camera, KEYS("fov"), "projection", .values = KEYS("perspective")},
    {&ph_type_ph_camera, KEYS("height"), "projection", .values = KEYS("orthographic")},
    {&ph_type_ph_sun, KEYS("hour", "day", "latitude", "heading"), "model", .values = KEYS("daylight")},
    {&ph_type_ph_sun, KEYS("toward", "irradiance", "color"), "model", .values = KEYS("authored")},
    {&ph_type_ph_sky, KEYS("turbidity", "ground_albedo"), "kind", .values = KEYS("analytic")},
    {&ph_type_ph_sky, KEYS("room"), "kind", .values = KEYS("room")},
    {&ph_type_ph_sky, KEYS("color"), "kind", .values = KEYS("color")});
// clang-format on
