// Reads prefab targets. A prefab has values only as an instance, so they come from a *sample*: a
// temporary instance in a copy of the tables.
#ifndef PH_PREFAB_TARGETS_H
#define PH_PREFAB_TARGETS_H

#include "core/scene/instantiation_plan.h"

#define SAMPLE_NAME "(prefab)"

// The [[object]] table of the sample for a prefab target.
ph_value create_sample_table(const char *prefab_target, ph_arena *arena);
// Returns a copy in which the names inside `instance` are relative to it.
ph_value localize_names(const ph_value *value, const char *instance, ph_arena *arena);
// Converts the value of `key` in a sample's member to its form in the prefab.
ph_value convert_sample_value(const char *key, const ph_value *value, ph_arena *arena);

// The tables of the sample, with the nested prefabs expanded. The first is the sample itself. Empty
// if the prefab is missing or has errors.
plan plan_sample(const ph_scene *scene, const char *path, ph_arena *arena);
// The name of a table of that plan, relative to the sample.
static inline const char *get_sample_member(const planned_table *in) {
    return in->name + strlen(SAMPLE_NAME "/");
}
static inline const section *get_planned_section(const planned_table *in) {
    return &sections[instance_is_object(in) ? SECTION_OBJECT : in->source->section];
}

// The path of the prefab of `instance`, or NULL.
const char *scene_find_instance_prefab(const ph_scene *scene, const tables *t, uint32_t instance);

// ph_scene_get and ph_scene_origin for a prefab target.
ph_status prefab_get(const ph_scene *scene, const char *target, const char *key, ph_arena *arena,
                     ph_value *value, ph_error *err);
ph_status prefab_get_origin(const ph_scene *scene, const char *target, ph_origin *origin,
                            ph_error *err);

#endif
