// Typed access to a glTF document. A property of the wrong type fails the builder, with the item
// that holds it, and reads as absent. Every property of an absent object is absent.
#ifndef PH_GLTF_JSON_H
#define PH_GLTF_JSON_H

#include "core/asset/model_builder.h"

#include <jansson.h>

typedef struct gltf_object {
    model_builder *builder;
    json_t *json;           // NULL if it is absent
    const char *collection; // with `index`, the item that it is or is part of; NULL for the root
    uint32_t index;
} gltf_object;

// Fails with PH_MALFORMED, and returns false.
bool gltf_reject(gltf_object object, const char *format, ...) PH_PRINTF(2, 3);
bool gltf_has(gltf_object object, const char *key);
// Fails if the property is absent.
bool gltf_require(gltf_object object, const char *key);

gltf_object gltf_get_object(gltf_object object, const char *key);
gltf_object gltf_get_extension(gltf_object object, const char *name);
const char *gltf_get_string(gltf_object object, const char *key, const char *fallback);
bool gltf_get_bool(gltf_object object, const char *key, bool fallback);
uint32_t gltf_get_uint(gltf_object object, const char *key, uint32_t fallback);
uint32_t gltf_require_uint(gltf_object object, const char *key);
float gltf_get_float(gltf_object object, const char *key, float fallback);
// Reads an array of exactly `count` numbers. If it is absent, returns false and keeps `values`.
bool gltf_get_floats(gltf_object object, const char *key, float *values, uint32_t count);
// The index in `names` of a string property; 0 if it is absent.
uint32_t gltf_get_option(gltf_object object, const char *key, const char *const *names,
                         uint32_t name_count);

// The length of an array.
uint32_t gltf_get_length(gltf_object object, const char *key);
// An element of an array of objects.
gltf_object gltf_get_element(gltf_object object, const char *key, uint32_t index);
// Item `index` of `container[collection]`. Errors about it name it, as in "nodes[3]".
gltf_object gltf_get_item(gltf_object container, const char *collection, uint32_t index);
// The item of `container[collection]` whose index is `owner[key]`, or `owner[key][position]`.
gltf_object gltf_follow(gltf_object owner, const char *key, gltf_object container,
                        const char *collection);
gltf_object gltf_follow_element(gltf_object owner, const char *key, uint32_t position,
                                gltf_object container, const char *collection);

#endif
