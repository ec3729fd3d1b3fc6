#include "core/asset/gltf_json.h"

#include "base/strings.h"

#include <float.h>

bool gltf_reject(gltf_object object, const char *format, ...) {
    char cause[sizeof object.builder->error.message];
    WITH_ARGUMENTS(text_vformat(cause, sizeof cause, format, arguments));
    if (!object.collection) return builder_reject(object.builder, "%s", cause);
    return builder_reject(object.builder, "%s[%u]: %s", object.collection, object.index, cause);
}

static json_t *get_property(gltf_object object, const char *key) {
    json_t *value = json_object_get(object.json, key);
    return json_is_null(value) ? NULL : value;
}

// Returns `value` if it is present and valid, and otherwise NULL.
static json_t *check_value(gltf_object owner, const char *key, json_t *value, bool is_valid,
                           const char *expected) {
    if (value && !is_valid) gltf_reject(owner, "%s must be %s", key, expected);
    return is_valid ? value : NULL;
}

bool gltf_has(gltf_object object, const char *key) { return get_property(object, key); }

bool gltf_require(gltf_object object, const char *key) {
    return gltf_has(object, key) || gltf_reject(object, "%s is missing", key);
}

gltf_object gltf_get_object(gltf_object object, const char *key) {
    json_t *value = get_property(object, key);
    object.json = check_value(object, key, value, json_is_object(value), "an object");
    return object;
}

gltf_object gltf_get_extension(gltf_object object, const char *name) {
    return gltf_get_object(gltf_get_object(object, "extensions"), name);
}

const char *gltf_get_string(gltf_object object, const char *key, const char *fallback) {
    json_t *value = get_property(object, key);
    value = check_value(object, key, value, json_is_string(value), "a string");
    return value ? json_string_value(value) : fallback;
}

bool gltf_get_bool(gltf_object object, const char *key, bool fallback) {
    json_t *value = get_property(object, key);
    value = check_value(object, key, value, json_is_boolean(value), "true or false");
    return value ? json_is_true(value) : fallback;
}

static bool is_uint(const json_t *value) {
    const double number = json_number_value(value);
    return json_is_number(value) && number >= 0 && number <= UINT32_MAX && number == floor(number);
}

uint32_t gltf_get_uint(gltf_object object, const char *key, uint32_t fallback) {
    json_t *value = get_property(object, key);
    value = check_value(object, key, value, is_uint(value), "an integer from 0 to 4294967295");
    return value ? (uint32_t)json_number_value(value) : fallback;
}

uint32_t gltf_require_uint(gltf_object object, const char *key) {
    return gltf_require(object, key) ? gltf_get_uint(object, key, 0) : 0;
}

static bool is_float(const json_t *value) {
    return json_is_number(value) && fabs(json_number_value(value)) <= (double)FLT_MAX;
}

float gltf_get_float(gltf_object object, const char *key, float fallback) {
    json_t *value = get_property(object, key);
    value = check_value(object, key, value, is_float(value), "a finite number");
    return value ? (float)json_number_value(value) : fallback;
}

bool gltf_get_floats(gltf_object object, const char *key, float *values, uint32_t count) {
    const json_t *array = get_property(object, key);
    if (!array) return false;
    bool is_valid = json_array_size(array) == count;
    for (uint32_t i = 0; is_valid && i < count; i++) is_valid = is_float(json_array_get(array, i));
    if (!is_valid) return gltf_reject(object, "%s must be %u finite numbers", key, count);
    for (uint32_t i = 0; i < count; i++)
        values[i] = (float)json_number_value(json_array_get(array, i));
    return true;
}

uint32_t gltf_get_option(gltf_object object, const char *key, const char *const *names,
                         uint32_t name_count) {
    const char *name = gltf_get_string(object, key, names[0]);
    for (uint32_t i = 0; i < name_count; i++) {
        if (text_equal(name, names[i])) return i;
    }
    gltf_reject(object, "%s has the unknown value \"%.64s\"", key, name);
    return 0;
}

uint32_t gltf_get_length(gltf_object object, const char *key) {
    json_t *value = get_property(object, key);
    return (uint32_t)json_array_size(
        check_value(object, key, value, json_is_array(value), "an array"));
}

gltf_object gltf_get_element(gltf_object object, const char *key, uint32_t index) {
    json_t *value = json_array_get(get_property(object, key), index);
    object.json = check_value(object, key, value, json_is_object(value), "an array of objects");
    return object;
}

gltf_object gltf_get_item(gltf_object container, const char *collection, uint32_t index) {
    return (gltf_object){container.builder, gltf_get_element(container, collection, index).json,
                         collection, index};
}

static gltf_object follow_index(gltf_object owner, const char *key, const json_t *index,
                                gltf_object container, const char *collection) {
    const uint32_t length = index ? gltf_get_length(container, collection) : 0;
    if (is_uint(index) && json_number_value(index) < length)
        return gltf_get_item(container, collection, (uint32_t)json_number_value(index));
    if (index)
        gltf_reject(owner, "%s must be an index into %s, whose length is %u", key, collection,
                    length);
    owner.json = NULL;
    return owner;
}

gltf_object gltf_follow(gltf_object owner, const char *key, gltf_object container,
                        const char *collection) {
    return follow_index(owner, key, get_property(owner, key), container, collection);
}

gltf_object gltf_follow_element(gltf_object owner, const char *key, uint32_t position,
                                gltf_object container, const char *collection) {
    return follow_index(owner, key, json_array_get(get_property(owner, key), position), container,
                        collection);
}
