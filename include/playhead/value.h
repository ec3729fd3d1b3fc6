// Values as files and scripts hold them: the common form of TOML, JSON and described data.
// A call takes one by value, except those that only look into it, which take what a lookup gives.
#ifndef PLAYHEAD_VALUE_H
#define PLAYHEAD_VALUE_H

#include <playhead/error.h>
#include <playhead/memory.h>

typedef enum ph_value_kind {
    PH_VALUE_NONE,
    PH_VALUE_BOOL,
    PH_VALUE_INTEGER,
    PH_VALUE_NUMBER,
    PH_VALUE_TEXT,
    PH_VALUE_ARRAY,
    PH_VALUE_TABLE,
} ph_value_kind;

typedef struct ph_member ph_member;

/// Borrows what it points to, usually from an arena.
typedef struct ph_value {
    ph_value_kind kind;
    uint32_t count; // of items or members
    ph_place place;
    union {
        bool boolean;
        int64_t integer;
        double number;
        const char *text; // UTF-8
        const struct ph_value *items;
        const ph_member *members;
    };
} ph_value;

struct ph_member {
    const char *key;
    ph_place place; // of the key
    ph_value value;
};

static inline ph_value ph_value_bool(bool boolean) {
    ph_value value = {PH_VALUE_BOOL, 0, {0, 0}, PH_ZERO_};
    value.boolean = boolean;
    return value;
}
static inline ph_value ph_value_integer(int64_t integer) {
    ph_value value = {PH_VALUE_INTEGER, 0, {0, 0}, PH_ZERO_};
    value.integer = integer;
    return value;
}
static inline ph_value ph_value_number(double number) {
    ph_value value = {PH_VALUE_NUMBER, 0, {0, 0}, PH_ZERO_};
    value.number = number;
    return value;
}
static inline ph_value ph_value_text(const char *text) {
    ph_value value = {PH_VALUE_TEXT, 0, {0, 0}, PH_ZERO_};
    value.text = text;
    return value;
}
static inline ph_value ph_value_array(const ph_value *items, uint32_t count) {
    ph_value value = {PH_VALUE_ARRAY, count, {0, 0}, PH_ZERO_};
    value.items = items;
    return value;
}
static inline ph_value ph_value_table(const ph_member *members, uint32_t count) {
    ph_value value = {PH_VALUE_TABLE, count, {0, 0}, PH_ZERO_};
    value.members = members;
    return value;
}

/// The number with the fewest digits that reads back as `number`: 0.1f gives 0.1.
PH_API ph_value ph_value_float(float number);
/// An array of ph_value_float.
PH_API ph_value ph_value_floats(ph_arena *arena, const float *numbers, uint32_t count);

static inline ph_value ph_value_itself(ph_value value) { return value; }

// Literals, which last as long as the block that they are written in (in C++, the function):
//
//     PH_TABLE(PH_KEY("mesh", "box"), PH_KEY("scale", 2), PH_KEY("at", PH_XYZ(0, 1.5, 0)))

// clang-format off
#ifndef __cplusplus
/// From a text, a number or a ph_value. For a bool, give ph_value_bool.
#define PH_VALUE(x)                                                                                \
    _Generic((x), char *: ph_value_text, const char *: ph_value_text, bool: ph_value_bool,         \
             float: ph_value_float, double: ph_value_number, ph_value: ph_value_itself,            \
             default: ph_value_integer)(x)
#define PH_KEY(name, x) {.key = (name), .value = PH_VALUE(x)}
#define PH_TABLE(...)                                                                              \
    ph_value_table((const ph_member[]){__VA_ARGS__}, PH_COUNT(((const ph_member[]){__VA_ARGS__})))
/// An array of ph_values.
#define PH_VALUES(...)                                                                             \
    ph_value_array((const ph_value[]){__VA_ARGS__}, PH_COUNT(((const ph_value[]){__VA_ARGS__})))
#else
#define PH_VALUE(x) ph_make_value_(x)
#define PH_KEY(name, x) ph_member{name, {0, 0}, PH_VALUE(x)}
#define PH_TABLE(...) PH_ON_STACK_(ph_value_table, ph_member, __VA_ARGS__)
#define PH_VALUES(...) PH_ON_STACK_(ph_value_array, ph_value, __VA_ARGS__)
// A temporary array would be destroyed at the end of its statement.
#define PH_ON_STACK_(wrap, T, ...)                                                                 \
    ph_copy_literal_<T>(wrap, __builtin_alloca(sizeof(ph_array_<T>{__VA_ARGS__})), {__VA_ARGS__})
#endif
#define PH_XYZ(x, y, z) PH_VALUES(PH_VALUE(x), PH_VALUE(y), PH_VALUE(z))
// clang-format on

#ifdef __cplusplus
extern "C++" {
inline ph_value ph_make_value_(ph_value value) { return value; }
inline ph_value ph_make_value_(char *text) { return ph_value_text(text); }
inline ph_value ph_make_value_(const char *text) { return ph_value_text(text); }
inline ph_value ph_make_value_(bool boolean) { return ph_value_bool(boolean); }
inline ph_value ph_make_value_(float number) { return ph_value_float(number); }
inline ph_value ph_make_value_(double number) { return ph_value_number(number); }
template <class Integer> ph_value ph_make_value_(Integer integer) {
    return ph_value_integer(static_cast<int64_t>(integer));
}

template <class T> using ph_array_ = T[];
template <class T, uint32_t count>
ph_value ph_copy_literal_(ph_value (*wrap)(const T *, uint32_t), void *copy,
                          const T (&items)[count]) {
    return wrap(static_cast<const T *>(__builtin_memcpy(copy, items, sizeof items)), count);
}
}
#endif

/// NULL when `table` is NULL, is not a table or lacks the key.
PH_API const ph_value *ph_value_member(const ph_value *table, const char *key);
/// Follows a dotted key such as "body.friction"; a number picks an array's item.
PH_API const ph_value *ph_value_at(const ph_value *value, const char *dotted_key);
/// Reads an integer or a number.
PH_API bool ph_value_as_number(const ph_value *value, double *number);
/// Ignores source positions and member order, and 1 equals 1.0.
PH_API bool ph_value_equal(const ph_value *a, const ph_value *b);
PH_API ph_value ph_value_copy(ph_arena *arena, const ph_value *value);

/// Appends a compact binary form, without source positions, for messages and recordings.
PH_API void ph_value_encode(const ph_value *value, ph_buffer *out);
/// Decodes one value from untrusted `bytes`, and advances past it.
PH_API ph_status ph_value_decode(ph_bytes *bytes, ph_arena *arena, ph_value *value, ph_error *err);

#endif
