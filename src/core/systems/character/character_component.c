#include "core/systems/physics/collider_fit.h"

static ph_status finalize_character(const component_context *c, void *data, ph_error *err) {
    ph_character *character = data;
    extent e;
    ph_status status = collider_check_size(c, "radius", character->radius, err);
    if (status == PH_OK) status = collider_check_size(c, "height", character->height, err);
    if (status == PH_OK) status = collider_compute_extent(c, &e, err);
    if (status == PH_OK) status = collider_check_solid(c, NULL, err);
    if (status != PH_OK) return status;
    if (c->fitted_sizes & 1 << FIT_HEIGHT) character->height = 0;
    if (c->fitted_sizes & 1 << FIT_RADIUS || character->radius == 0) {
        const float max_radius = character->height > 0 ? character->height / 2 : e.half.y;
        character->radius = ph_min(ph_max(e.half.x, e.half.z), max_radius);
    }
    if (character->height == 0) character->height = 2 * ph_max(e.half.y, character->radius);
    if (character->height < 2 * character->radius) {
        return set_key_error(
            err, PH_CONFLICT, "height",
            "height (%g) is the whole capsule's, so it must be at least twice the radius (%g)",
            (double)character->height, (double)character->radius);
    }
    if (character->plane != PH_GRID_XZ) return PH_OK;
    return set_key_error(err, PH_OUT_OF_RANGE, "plane", "a character's plane is \"xy\" or \"yz\"");
}

const component_descriptor character_component = {
    .key = "character",
    .file_key = "object.character",
    .type = &ph_type_ph_character,
    .column = COLUMN_CHARACTER,
    .finalize = finalize_character,
    .conditions = CONDITIONS({&ph_type_ph_character,
                              KEYS("plane", "variable_jump", "wall_slide", "wall_jump"), "kind",
                              .values = KEYS("2d")}),
    .fitted_keys = {[FIT_RADIUS] = "radius", [FIT_HEIGHT] = "height"},
    .outline_priority = 3,
};
