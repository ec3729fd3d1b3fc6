// Mesh fitting and validation that bodies, triggers and characters share.
#ifndef PH_COLLIDER_FIT_H
#define PH_COLLIDER_FIT_H

#include "core/scene/sections.h"

// The bounds of an object's mesh, or of a unit cube, times its world scale.
typedef struct extent {
    ph_vec3 centre, half;
} extent;

ph_status collider_compute_extent(const component_context *c, extent *e, ph_error *err);
// Checks the object's other components, ancestors and movers. `body` is NULL for a character.
ph_status collider_check_solid(const component_context *c, const ph_body *body, ph_error *err);
// Fails if `key` is specified and `size` is not positive.
ph_status collider_check_size(const component_context *c, const char *key, float size,
                              ph_error *err);
// Fails if the component in `column` has a collider that can't match its mesh, because an
// ancestor's scale shears the object. That is a warning: the collider ignores the shear.
ph_status collider_check_shear(tables *t, uint32_t slot, uint32_t column, ph_error *err);

// Checks that each specified size is positive if the shape uses it, and zero otherwise.
ph_status shape_check_specified(const component_context *c, const ph_shape *s, ph_error *err);
// Fits the unspecified sizes that the shape uses to `e`, and clears the sizes that it does not use.
ph_status shape_fit(const component_context *c, ph_shape *s, extent e, ph_error *err);
double shape_compute_volume(const component_context *c, const ph_shape *s);

// Whether the shape comes from the mesh rather than from size fields.
static inline bool shape_uses_mesh(const ph_shape *shape) {
    return shape->shape == PH_HULL || shape->shape == PH_TRIANGLES;
}

// collider_components.c: computes a body's mass from its shape and density.
float body_compute_mass(const ph_scene *scene, tables *t, uint32_t slot);

#endif
