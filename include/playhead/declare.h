// Declares a type and its description together, so that the two can't drift apart.
//
//     PH_ENUM(mood, PH_OPTION(CALM, "calm"), PH_OPTION(ANGRY, "angry"));
//
//     PH_STRUCT(guard,
//         PH_FIELD(float, speed, .initial = {2}, .range = PH_BETWEEN(0, 10), .unit = "m/s"),
//         PH_FIELD(mood, feeling),
//         PH_FIELD(ph_object, target),
//         PH_STRING(greeting, 32, .initial_text = "Halt!"),
//         PH_ARRAY(int, loot, 4),
//         PH_ARRAY_2D(bool, visited, 8, 16),
//         PH_LIST(ph_vec3, route));
//
// A member's type is bool, short, int, unsigned, long, size_t, ptrdiff_t, a sized integer, float,
// double, a type of <playhead/math.h>, ph_text, ph_object, a reference such as ph_material_id, a
// PH_BUILTIN_STRUCT such as ph_hit, or another type declared this way. What follows its name sets
// members of ph_field. Both may stand in a header.
#ifndef PLAYHEAD_DECLARE_H
#define PLAYHEAD_DECLARE_H

#include <playhead/each.h>
#include <playhead/type.h>

#include <assert.h>

/// Declares `struct T`, `T` and `ph_type_T` from up to 64 members.
#define PH_STRUCT(T, ...)                                                                          \
    PH_STRUCT_TYPE_(T, __VA_ARGS__);                                                               \
    PH_STRUCT_DESCRIPTION_(PH_SHARED_, T, __VA_ARGS__)
/// PH_FIELD(type, name, ...): one value.
#define PH_FIELD(T, ...) PH_FIELD_(T, &ph_type_##T, __VA_ARGS__, )
/// PH_ARRAY(type, name, count, ...): a fixed array.
#define PH_ARRAY(T, ...) PH_ARRAY_(T, &ph_type_##T, __VA_ARGS__, )
/// PH_ARRAY_2D(type, name, row_count, row_length, ...): `type name[row_count][row_length]`. With
/// char, each row is a string.
#define PH_ARRAY_2D(T, ...) PH_ARRAY_2D_(T, &ph_type_##T, __VA_ARGS__, )
/// PH_STRING(name, size, ...): a char array that holds a terminated string.
#define PH_STRING(...) PH_ARRAY_(char, &ph_type_char, __VA_ARGS__, )
/// PH_LIST(type, name, ...): a list that grows; see <playhead/list.h>.
#define PH_LIST(T, ...) PH_LIST_(T, &ph_type_##T, __VA_ARGS__, )

/// Declares `enum T`, `T` and `ph_type_T` from up to 64 options, which count from 0.
#define PH_ENUM(T, ...)                                                                            \
    PH_ENUM_TYPE_(T, __VA_ARGS__);                                                                 \
    PH_ENUM_DESCRIPTION_(PH_SHARED_, T, __VA_ARGS__)
/// An enum constant and its spelling in files.
#define PH_OPTION(constant, spelling) (constant, spelling)

// The rest is machinery.
// clang-format off

// Playhead's own types are described inside the library, by the one file that defines the switch.
#ifdef PH_DESCRIBE_BUILTIN_TYPES
#define PH_BUILTIN_STRUCT(T, ...)                                                                  \
    PH_STRUCT_TYPE_(T, __VA_ARGS__);                                                               \
    PH_API const ph_type ph_type_##T;                                                              \
    PH_STRUCT_DESCRIPTION_(, T, __VA_ARGS__)
#define PH_BUILTIN_ENUM(T, ...)                                                                    \
    PH_ENUM_TYPE_(T, __VA_ARGS__);                                                                 \
    PH_API const ph_type ph_type_##T;                                                              \
    PH_ENUM_DESCRIPTION_(, T, __VA_ARGS__)
#else
#define PH_BUILTIN_STRUCT(T, ...) PH_STRUCT_TYPE_(T, __VA_ARGS__); PH_API const ph_type ph_type_##T
#define PH_BUILTIN_ENUM(T, ...) PH_ENUM_TYPE_(T, __VA_ARGS__); PH_API const ph_type ph_type_##T
#endif

// Every file that includes a declaration shares one description, in either language. An array that
// a description points to is a compound literal in C, and needs a name in C++.
#ifdef __cplusplus
#define PH_SHARED_ __attribute__((visibility("hidden"))) inline
#define PH_DEFINE_ARRAY_(T, name, ...) PH_SHARED_ const T name[] = {__VA_ARGS__};
#define PH_USE_ARRAY_(T, name, ...) name
#else
#define PH_SHARED_ __attribute__((weak, visibility("hidden")))
#define PH_DEFINE_ARRAY_(T, name, ...)
#define PH_USE_ARRAY_(T, name, ...) (const T[]){__VA_ARGS__}
#endif

#ifdef __cplusplus
extern "C++" {
template <class T> constexpr bool ph_is_pointer_ = false;
template <class T> constexpr bool ph_is_pointer_<T *> = true;
}
#define PH_IS_POINTER_(T) ph_is_pointer_<T>
#define PH_IS_ONE_VALUE_(T, name) __is_same(void(T name), void(T))
#else
// 5 is the compiler's number for the class of pointers. A float would draw a promotion warning.
#define PH_IS_POINTER_(T)                                                                          \
    (__builtin_classify_type(_Generic(*(T *)0, float: 0, default: *(T *)0)) == 5)
#define PH_IS_ONE_VALUE_(T, name) __builtin_types_compatible_p(void(T name), void(T))
#endif

#define PH_CHECK_MEMBER_(T, name)                                                                  \
    static_assert(!PH_IS_POINTER_(T),                                                              \
                  #name " is a raw pointer, which would not survive a rewind or a reload: use "    \
                  "ph_object, PH_STRING or PH_LIST");                                              \
    static_assert(PH_IS_ONE_VALUE_(T, name),                                                       \
                  #name " is not a plain name: declare an array with PH_ARRAY or PH_ARRAY_2D");

// A member is (declaration, name, its type's description, what else to set in its ph_field).
#define PH_FIELD_(T, description, name, ...)                                                       \
    (PH_CHECK_MEMBER_(T, name) T name;, name, description, __VA_ARGS__)
#define PH_ARRAY_(T, description, name, length, ...)                                               \
    (PH_CHECK_MEMBER_(T, name) T name[length];, name, description, .count = length, __VA_ARGS__)
#define PH_ARRAY_2D_(T, description, name, row_count, length, ...)                                 \
    (PH_CHECK_MEMBER_(T, name) T name[row_count][length];, name, description,                      \
     .count = (row_count) * (length), .row_length = length, __VA_ARGS__)
// `item_` is never read: it only gives the list macros the item type.
#define PH_LIST_(T, description, name, ...)                                                        \
    (PH_CHECK_MEMBER_(T, name) union { ph_list list; T *item_; } name;, name, description,         \
     .is_list = true, __VA_ARGS__)

#define PH_DECLARE_MEMBER_(T, declaration, ...) declaration
#define PH_DESCRIBE_MEMBER_(T, declaration, name, description, ...)                                \
    {.key = #name, .type = description, .offset = offsetof(T, name), __VA_ARGS__},
#define PH_COUNT_ONE_(...) +1
#define PH_DECLARE_MEMBER_BARE_(x)                                                                 \
    static_assert(sizeof #x <= sizeof "~", #x " is not described: declare it with PH_FIELD");
#define PH_DESCRIBE_MEMBER_BARE_(x)
#define PH_COUNT_ONE_BARE_(x)
#define PH_STRUCT_TYPE_(T, ...) typedef struct T { PH_EACH_(PH_DECLARE_MEMBER_, T, __VA_ARGS__) } T
#define PH_STRUCT_DESCRIPTION_(linkage, T, ...)                                                    \
    PH_BEGIN_DESIGNATED_                                                                           \
    PH_DEFINE_ARRAY_(ph_field, ph_fields_of_##T, PH_EACH_(PH_DESCRIBE_MEMBER_, T, __VA_ARGS__))    \
    linkage const ph_type ph_type_##T = {                                                          \
        .name = #T, .kind = PH_KIND_STRUCT, .size = sizeof(T), .alignment = __alignof__(T),        \
        .fields = PH_USE_ARRAY_(ph_field, ph_fields_of_##T,                                        \
                                PH_EACH_(PH_DESCRIBE_MEMBER_, T, __VA_ARGS__)),                    \
        .field_count = 0 PH_EACH_(PH_COUNT_ONE_, T, __VA_ARGS__)}                                  \
    PH_END_DESIGNATED_

#define PH_DECLARE_OPTION_(T, constant, spelling) constant,
#define PH_DESCRIBE_OPTION_(T, constant, spelling) spelling,
#define PH_DECLARE_OPTION_BARE_(x)
#define PH_DESCRIBE_OPTION_BARE_(x)
#define PH_ENUM_TYPE_(T, ...) typedef enum T { PH_EACH_(PH_DECLARE_OPTION_, T, __VA_ARGS__) } T
#define PH_ENUM_DESCRIPTION_(linkage, T, ...)                                                      \
    PH_BEGIN_DESIGNATED_                                                                           \
    PH_DEFINE_ARRAY_(char *const, ph_options_of_##T,                                               \
                     PH_EACH_(PH_DESCRIBE_OPTION_, T, __VA_ARGS__))                                \
    linkage const ph_type ph_type_##T = {                                                          \
        .name = #T, .kind = PH_KIND_ENUM, .size = sizeof(T), .alignment = __alignof__(T),          \
        .options = PH_USE_ARRAY_(char *const, ph_options_of_##T,                                   \
                                 PH_EACH_(PH_DESCRIBE_OPTION_, T, __VA_ARGS__)),                   \
        .option_count = 0 PH_EACH_(PH_COUNT_ONE_, T, __VA_ARGS__)}                                 \
    PH_END_DESIGNATED_
// clang-format on

#endif
