// The version and the export macros, used by every public header.
//
// Conventions:
// - ph_x_destroy releases what ph_x_create returns, and ph_x_close what ph_x_open returns.
//   ph_x_free releases the contents of a caller-owned struct, which is initialized with {0}.
// - A desc's members are optional unless marked, and zero selects the default.
// - A function that can fail takes a ph_error last, and returns its code or NULL. Functions on
//   a world take none: see <playhead/world.h>.
// - Every header and macro also works in C++17 and later.
#ifndef PLAYHEAD_API_H
#define PLAYHEAD_API_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PH_VERSION "0.1.0"

#ifdef __cplusplus
#define PH_API extern "C" __attribute__((visibility("default")))
#else
#define PH_API extern __attribute__((visibility("default")))
#endif

/// Makes the compiler check a printf format against its arguments.
#define PH_PRINTF(format_index, first_argument)                                                    \
    __attribute__((format(printf, format_index, first_argument)))

/// The number of elements in an array.
#define PH_COUNT(array) (sizeof(array) / sizeof((array)[0]))

// For the headers' own use: what C and C++ spell differently.
// clang-format off
#ifdef __cplusplus
#define PH_LITERAL_(T) T
#define PH_ZERO_ {}
#define PH_CAST_(T, ...) static_cast<T>(__VA_ARGS__)
#define PH_CONVERT_(T, ...) static_cast<T>(__VA_ARGS__)
// Surround definitions that use designated initializers. Those are an extension before C++20, and
// GCC warns of each member that they omit. The user's semicolon ends the static_assert.
#define PH_BEGIN_DESIGNATED_                                                                       \
    _Pragma("GCC diagnostic push")                                                                 \
    _Pragma("GCC diagnostic ignored \"-Wpragmas\"")                                                \
    _Pragma("GCC diagnostic ignored \"-Wunknown-warning-option\"")                                 \
    _Pragma("GCC diagnostic ignored \"-Wpedantic\"")                                               \
    _Pragma("GCC diagnostic ignored \"-Wc++20-extensions\"")                                       \
    _Pragma("GCC diagnostic ignored \"-Wmissing-field-initializers\"")
#define PH_END_DESIGNATED_ ; _Pragma("GCC diagnostic pop") static_assert(true)
#define PH_C_LINKAGE_ extern "C"
#else
#define PH_LITERAL_(T) (T)
#define PH_ZERO_ {0}
#define PH_CAST_(T, ...) ((T)(__VA_ARGS__))
#define PH_CONVERT_(T, ...) ((T){__VA_ARGS__}) // an implicit conversion, which the compiler checks
#define PH_BEGIN_DESIGNATED_
#define PH_END_DESIGNATED_
#define PH_C_LINKAGE_
#endif
// clang-format on

#endif
