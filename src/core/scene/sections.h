// The kinds of top-level table in a scene, and their cross-field validation.
#ifndef PH_SECTIONS_H
#define PH_SECTIONS_H

#include "base/located_error.h"
#include "base/strings.h"
#include "core/scene/builtin_components.h"
#include "core/scene/scene_data.h"

typedef enum section_id {
    SECTION_OBJECT,
    SECTION_LIGHT,
    SECTION_MOVER,
    SECTION_SOUND,
    SECTION_RIG,
    SECTION_TILES,
    SECTION_MESH, // from here on, read once per prefab rather than once per instance
    SECTION_MATERIAL,
    SECTION_TERRAIN, // from here on, not allowed in a prefab
    SECTION_CAMERA,
    SECTION_FINISH,
    SECTION_SKY,
    SECTION_SUN,
    SECTION_PHYSICS,
    SECTION_TUNABLE, // from here on, only allowed in project.toml
    SECTION_LAYER,
    SECTION_COUNT,
} section_id;

typedef enum section_form {
    FORM_SINGLE, // [camera]
    FORM_LISTED, // [[light]], with a `name`
    FORM_KEYED,  // [sound.NAME]
} section_form;

// Validates constraints between fields. On failure fills `err`, including its key.
typedef ph_status section_validator(const tables *t, const void *data, ph_error *err);

typedef struct section {
    const char *key;    // at the top level of a file
    const char *target; // the target kind for get and set, or NULL
    section_form form;
    const ph_type *type;
    uint32_t column;  // for FORM_SINGLE
    entry_kind entry; // for the other forms
    section_validator *validate;
    const char *const *other_keys; // accepted keys that `type` lacks; NULL-terminated
    uint32_t first_unrendered;     // `other_keys` from this index on are accepted but not rendered
} section;

extern const section sections[SECTION_COUNT];
extern const key_condition *const section_conditions;

static inline uint32_t section_get_column(const section *s) {
    return s->form == FORM_SINGLE ? s->column : get_entry_column(s->entry);
}

// For any section but a FORM_SINGLE one.
static inline const char *section_get_row_name(const section *s, const tables *t, uint32_t row) {
    return s == &sections[SECTION_OBJECT] ? tables_get_name(t, row)
                                          : tables_get_entry_name(t, s->entry, row);
}
static inline uint32_t section_find_row(const section *s, const tables *t, const char *name,
                                        ph_error *err) {
    return s == &sections[SECTION_OBJECT] ? tables_find_object(t, name, err)
                                          : tables_find_entry(t, s->entry, name, err);
}

// `keys` is NULL-terminated.
bool keys_contain(const char *const *keys, const char *key);
// Whether the first segment of `key` is `first`.
static inline bool key_starts_with(const char *key, const char *first) {
    return text_relative_to(key, first, '.') != NULL;
}
// Whether the first segment of `key` belongs to the section.
bool section_has_key(const section *s, const char *key);
// Whether `key` is, or is inside, a key that is preserved but ignored.
bool section_accepts_unrendered(const section *s, const char *key);

// The keys of an object that need no more than their description.
// clang-format off
PH_STRUCT(object_fields,
    PH_FIELD(ph_vec3, at, .unit = "m"),
    PH_FIELD(ph_vec3, rotate, .unit = "°"),
    PH_FIELD(ph_vec3, scale, .initial = {1, 1, 1}, .flags = PH_UNIFORM),
    PH_FIELD(ph_look, look, .flags = PH_INLINE),
    PH_FIELD(ph_parameters, parameters));

PH_STRUCT(tile_grid,
    PH_FIELD(ph_vec2, cell, .initial = {1, 1}, .range = PH_ABOVE(0), .unit = "m", .flags = PH_UNIFORM),
    PH_FIELD(ph_vec3, origin, .unit = "m", .flags = PH_UNIFORM),
    PH_FIELD(ph_grid_plane, plane),
    PH_ARRAY(int32_t, start, 2, .range = PH_BETWEEN(-1e9, 1e9))); // the cell at which the last row starts
// clang-format on

// Checks that `key` is valid on a prefab instance, which has no appearance of its own.
ph_status check_instance_key(const char *key, ph_error *err);

#endif
