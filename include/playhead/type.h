// A type is described once. Its description drives loading, validation, editing, dumps and hashing.
// Write descriptions with the macros in <playhead/declare.h>.
#ifndef PLAYHEAD_TYPE_H
#define PLAYHEAD_TYPE_H

#include <playhead/error.h>
#include <playhead/math.h>

/// An object in one play. {0} is none. A handle to a destroyed object is an ordinary error.
typedef struct ph_object {
    uint32_t slot, generation, session;
} ph_object;

/// Text of any length that the world keeps; see ph_text_make. {0} is "".
typedef struct ph_text {
    uint32_t id;
} ph_text;

/// A growable list that the world keeps; see PH_LIST. {0} is empty.
typedef struct ph_list {
    uint32_t id, generation;
} ph_list;

// References to a scene's entries: a position in its table, plus 1. {0} is none.
typedef struct ph_mesh_id {
    uint32_t id;
} ph_mesh_id;
typedef struct ph_image_id {
    uint32_t id;
} ph_image_id;
typedef struct ph_material_id {
    uint32_t id;
} ph_material_id;
typedef struct ph_layer_id {
    uint32_t id;
} ph_layer_id;

typedef enum ph_kind {
    PH_KIND_BOOL,
    PH_KIND_INT,       // signed, of `size` bytes
    PH_KIND_UINT,      // unsigned, of `size` bytes
    PH_KIND_FLOAT,     // a float or a double
    PH_KIND_VECTOR,    // two to four floats
    PH_KIND_COLOR,     // ph_color
    PH_KIND_ROTATION,  // ph_quat; in files, three angles
    PH_KIND_ENUM,      // in files, one of `options`
    PH_KIND_CHAR,      // a field of these is a terminated string, or one in each row
    PH_KIND_TEXT,      // ph_text
    PH_KIND_OBJECT,    // ph_object; in files, a name or an id
    PH_KIND_REFERENCE, // such as ph_material_id; in files, a name or an id
    PH_KIND_STRUCT,
} ph_kind;

/// The numbers that a field accepts, on each axis. Zeroed: any that is finite.
typedef struct ph_range {
    bool bounded, excludes_min;
    double min, max;
} ph_range;

// clang-format off
#define PH_BETWEEN(low, high) {.bounded = true, .min = (low), .max = (high)}
#define PH_AT_LEAST(low) {.bounded = true, .min = (low), .max = HUGE_VAL}
#define PH_ABOVE(low) {.bounded = true, .excludes_min = true, .min = (low), .max = HUGE_VAL}
// clang-format on

typedef enum ph_field_flag {
    PH_REQUIRED = 1 << 0, // a file must give it
    PH_INLINE = 1 << 1,   // a struct whose keys a file writes beside its owner's
    PH_UNIFORM = 1 << 2,  // a vector that a file may give as one number
    PH_RUNTIME = 1 << 3,  // hashed and rewound, but no key of a file or a dump
    PH_NOT_LIVE = 1 << 4, // can't be edited during play
} ph_field_flag;

typedef struct ph_type ph_type;

typedef struct ph_field {
    const char *key;
    const ph_type *type; // of one element, in an array or a list
    uint32_t offset;
    uint32_t count;      // elements of a fixed array, in all its rows, or 0
    bool is_list;        // the member is a ph_list
    uint32_t row_length; // elements in each row of a two-dimensional array, or 0

    double initial[4]; // one number an axis; for a rotation, three angles
    const char *initial_text;
    ph_range range;
    const char *unit;
    const char *former_key; // its name in earlier code, so that a reload keeps the value
    uint32_t flags;         // of ph_field_flag
} ph_field;

struct ph_type {
    const char *name;
    ph_kind kind;
    uint32_t size, alignment;
    const ph_field *fields; // of a struct, in memory order
    uint32_t field_count;
    const char *const *options; // of an enum, for the values 0, 1, 2...
    uint32_t option_count;
};

// The description of a type T is named ph_type_T, which is how the macros find it.
PH_API const ph_type ph_type_bool, ph_type_char, ph_type_float, ph_type_double;
PH_API const ph_type ph_type_int8_t, ph_type_int16_t, ph_type_int32_t, ph_type_int64_t;
PH_API const ph_type ph_type_uint8_t, ph_type_uint16_t, ph_type_uint32_t, ph_type_uint64_t;
PH_API const ph_type ph_type_ph_vec2, ph_type_ph_vec3, ph_type_ph_vec4;
PH_API const ph_type ph_type_ph_color, ph_type_ph_quat, ph_type_ph_text, ph_type_ph_object;
PH_API const ph_type ph_type_ph_mesh_id, ph_type_ph_image_id, ph_type_ph_material_id;
PH_API const ph_type ph_type_ph_layer_id;
PH_API const ph_type ph_type_ph_transform, ph_type_ph_affine, ph_type_ph_mat4;
PH_API const ph_type ph_type_ph_bounds, ph_type_ph_ray;
#define ph_type_short ph_type_int16_t
#define ph_type_int ph_type_int32_t
#define ph_type_unsigned ph_type_uint32_t
#define ph_type_long ph_type_int64_t
#define ph_type_ptrdiff_t ph_type_int64_t
#define ph_type_size_t ph_type_uint64_t

/// Gives every field of `data` its initial value, and returns `data`.
PH_API void *ph_type_initialize(const ph_type *type, void *data);
/// A T with its initial values: `ph_body body = PH_DEFAULT(ph_body);`
#ifndef __cplusplus
#define PH_DEFAULT(T) (*(T *)ph_type_initialize(&ph_type_##T, &(T){0}))
#else
#define PH_DEFAULT(T) ph_make_default_<T>(&ph_type_##T)
extern "C++" template <class T> T ph_make_default_(const ph_type *type) {
    T data;
    ph_type_initialize(type, &data);
    return data;
}
#endif

/// Checks every field of `data` against its range. `err` names the first key that fails.
PH_API ph_status ph_type_check_data(const ph_type *type, const void *data, ph_error *err);
/// Checks a description: it covers every byte but padding, and its initial values are in range.
PH_API ph_status ph_type_check(const ph_type *type, ph_error *err);

#endif
