// The descriptors of bodies and triggers.
#include "core/systems/physics/collider_fit.h"

#include "core/reflect/field.h"

// clang-format off
PH_STRUCT(body_alias,
    PH_FIELD(float, mass, .range = PH_ABOVE(0), .unit = "kg", .flags = PH_REQUIRED));

#define SHAPE_KEYS {"half", "radius", "half_height", "offset"}
#define SHAPE_CONDITIONS                                                                           \
    {&ph_type_ph_shape, KEYS("half"), "shape", KEYS("box"), true},                                 \
    {&ph_type_ph_shape, KEYS("radius"), "shape", KEYS("sphere", "capsule", "cylinder"), true},     \
    {&ph_type_ph_shape, KEYS("half_height"), "shape", KEYS("capsule", "cylinder"), true}
// clang-format on

float body_compute_mass(const ph_scene *scene, tables *t, uint32_t slot) {
    const ph_body body = *TABLES_READ(t, COLUMN_BODY, ph_body, slot);
    const component_context context = {scene, t, .slot = slot};
    return (float)(shape_compute_volume(&context, &body.collider) * (double)body.density);
}

// Sets `mass` to the mass that the density must produce, or to 0 if the density is kept. A mass
// from a file is recorded, to survive a refit. An edited mass is only converted.
static ph_status read_mass(const component_context *c, float *mass, ph_error *err) {
    const bool keeps_mass = c->source == SOURCE_EDIT || c->source == SOURCE_REFIT;
    *mass = keeps_mass ? TABLES_READ(c->tables, COLUMN_FIT, object_fit, c->slot)->mass : 0;
    if (!c->specified) return PH_OK;
    const ph_value *value = ph_value_member(c->specified, "mass");
    if (ph_value_member(c->specified, "density")) {
        if (value)
            return set_key_error(err, PH_CONFLICT, "mass", "give a mass or a density, not both");
        *mass = 0;
    }
    const ph_status status =
        value ? field_read(NULL, "mass", ph_type_body_alias.fields, mass, value, false, err)
              : PH_OK;
    TABLES_WRITE(c->tables, COLUMN_FIT, object_fit, c->slot)->mass =
        value && c->source == SOURCE_EDIT ? 0 : *mass;
    return status;
}

static ph_status finalize_body(const component_context *c, void *data, ph_error *err) {
    ph_body *body = data;
    float mass = 0;
    extent e;
    ph_status status = shape_check_specified(c, &body->collider, err);
    if (status == PH_OK) status = read_mass(c, &mass, err);
    if (status == PH_OK) status = collider_compute_extent(c, &e, err);
    if (status == PH_OK) status = collider_check_solid(c, body, err);
    if (status == PH_OK) status = shape_fit(c, &body->collider, e, err);
    if (status != PH_OK || mass == 0) return status;
    const double density = (double)mass / shape_compute_volume(c, &body->collider);
    if (!(density > 1e-30 && density < 1e30)) {
        return set_key_error(err, PH_OUT_OF_RANGE, "mass",
                             "a mass of %g kg gives this shape a density out of range",
                             (double)mass);
    }
    body->density = (float)density;
    return PH_OK;
}

const component_descriptor body_component = {
    .key = "body",
    .file_key = "object.body",
    .type = &ph_type_ph_body,
    .column = COLUMN_BODY,
    .finalize = finalize_body,
    .check_warnings = collider_check_shear,
    // clang-format off
    .conditions = CONDITIONS(SHAPE_CONDITIONS,
        {&ph_type_body_alias, KEYS("mass"), "kind", .values = KEYS("dynamic")},
        {&ph_type_ph_body, KEYS("density", "gravity_scale", "damping", "ccd"), "kind", .values = KEYS("dynamic")},
        {&ph_type_ph_body, KEYS("velocity", "spin", "plane"), "kind", .values = KEYS("dynamic", "kinematic")}),
    // clang-format on
    .fitted_keys = SHAPE_KEYS,
    .alias = {&ph_type_body_alias, "density", body_compute_mass},
    .outline_priority = 2,
};

static ph_status finalize_trigger(const component_context *c, void *data, ph_error *err) {
    ph_shape *shape = &((ph_trigger *)data)->collider;
    extent e;
    ph_status status = shape_check_specified(c, shape, err);
    if (status == PH_OK) status = collider_compute_extent(c, &e, err);
    if (status != PH_OK) return status;
    if (shape->shape != PH_TRIANGLES) return shape_fit(c, shape, e, err);
    return set_key_error(err, PH_CONFLICT, "shape",
                         "the shape \"mesh\" has no inside; a trigger can use \"hull\"");
}

const component_descriptor trigger_component = {
    .key = "trigger",
    .file_key = "object.trigger",
    .type = &ph_type_ph_trigger,
    .column = COLUMN_TRIGGER,
    .finalize = finalize_trigger,
    .check_warnings = collider_check_shear,
    .conditions = CONDITIONS(SHAPE_CONDITIONS),
    .fitted_keys = SHAPE_KEYS,
    .outline_priority = 1,
};
