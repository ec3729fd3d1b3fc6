// Describes a built-in component to the layers below the system that defines it.
#ifndef PH_COMPONENT_DESCRIPTOR_H
#define PH_COMPONENT_DESCRIPTOR_H

#include "base/strings.h"
#include "core/tables/tables.h"

#include <playhead/scene.h>

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

// The `keys` of `type` apply only while the enum `selector` has one of `values`.
typedef struct key_condition {
    const ph_type *type;
    const char *const *keys;
    const char *selector;
    const char *const *values;
    bool is_strict; // a file that gives one of `keys` otherwise is invalid
} key_condition;

#define CONDITIONS(...) ((const key_condition[]){__VA_ARGS__, {0}})

// The sizes that are fitted to an object's mesh unless specified, as bit indices.
typedef enum fitted_size { FIT_HALF, FIT_RADIUS, FIT_HEIGHT, FIT_OFFSET, FIT_COUNT } fitted_size;

typedef enum component_source {
    SOURCE_CODE,      // a game wrote the data, and sizes of zero are to be fitted
    SOURCE_NEW_TABLE, // the component was just read from `specified`
    SOURCE_EDIT,      // the keys in `specified` were just written
    SOURCE_REFIT,     // the object's scale, mesh or parent changed
} component_source;

typedef struct component_context {
    const ph_scene *scene;
    tables *tables;
    uint32_t slot;
    component_source source;
    const ph_value *specified; // NULL for SOURCE_CODE and SOURCE_REFIT
    uint8_t fitted_sizes;      // a mask of the sizes to fit again
} component_context;

// The members after `column` are optional.
typedef struct component_descriptor {
    const char *key, *file_key; // in an object, and from the root of a file
    const ph_type *type;
    uint32_t column;

    // Validates `data` against the object, and completes it. An error's key is one of `type`.
    ph_status (*finalize)(const component_context *context, void *data, ph_error *err);
    // A failure is reported as a warning when a scene loads.
    ph_status (*check_warnings)(tables *t, uint32_t slot, uint32_t column, ph_error *err);
    const key_condition *conditions;
    const char *fitted_keys[FIT_COUNT];
    const char *keyed_list; // a list that files write as a table of its items, by their `name`
    // The one key of `type`, which `finalize` reads and stores as `stored_key`.
    struct {
        const ph_type *type;
        const char *stored_key;
        float (*compute)(const ph_scene *scene, tables *t, uint32_t slot);
    } alias;
    uint32_t outline_priority; // as in ph_builtin_component
} component_descriptor;

#define DECLARE_DESCRIPTOR(name, NAME) extern const component_descriptor name##_component;
BUILTIN_COMPONENTS(DECLARE_DESCRIPTOR)
extern const component_descriptor *const builtin_components[BUILTIN_COMPONENT_COUNT];

static inline uint32_t component_get_index(uint32_t column) {
    return (column - FIRST_COMPONENT_COLUMN) / 2;
}

// Returns NULL if `component` has no alias.
static inline const char *component_get_alias(const component_descriptor *component) {
    return component->alias.type ? component->alias.type->fields[0].key : NULL;
}

static inline bool component_is_alias(const component_descriptor *component, const char *key) {
    return component->alias.type && text_equal(key, component_get_alias(component));
}

#endif
