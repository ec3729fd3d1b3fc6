// Operations on any built-in component, driven by its descriptor.
#ifndef PH_BUILTIN_COMPONENTS_H
#define PH_BUILTIN_COMPONENTS_H

#include "core/tables/component_descriptor.h"

// Returns the component named by the first segment of an object's `key`, or NULL. `inner`, which
// may be NULL, receives the rest of `key`.
const component_descriptor *component_find(const char *key, const char **inner);
// Returns the stored key if `inner` is the alias, the alias if it is the stored key, or NULL.
const char *component_find_synonym(const component_descriptor *component, const char *inner);
// Converts `table` from file form to the form that the component's type describes.
ph_value component_convert_table(const component_descriptor *component, const ph_value *table,
                                 ph_arena *arena);

// Records which sizes `context.specified` gives, then validates and fits `data`.
ph_status component_finalize(const component_descriptor *component, component_context context,
                             void *data, ph_error *err);
// After a change of scale, mesh or parent: validates the components in the subtree of `root`, and
// refits the sizes that were not specified. Sets `changed` if any size differs.
ph_status component_refit_subtree(const ph_scene *scene, tables *t, uint32_t root, bool *changed,
                                  ph_error *err);
// Returns a mask of the fitted sizes that `table` gives, or of all of them if `table` is NULL.
uint8_t component_get_size_mask(const component_descriptor *component, const ph_value *table);
// Removes the fitted sizes from `table`, so that a copy of the object is fitted too.
ph_value component_remove_fitted(const component_descriptor *component, const ph_scene *scene,
                                 tables *t, uint32_t slot, ph_value table, ph_arena *arena);

#endif
