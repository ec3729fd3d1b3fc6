// A game's own data: its state, and components on objects. Declare them with PH_STRUCT and name
// them in the game's descriptor. A pointer into the world lasts for one callback, and one that was
// taken for reading sees what is written later in that callback.
#ifndef PLAYHEAD_COMPONENT_H
#define PLAYHEAD_COMPONENT_H

#include <playhead/world.h>

/// Returns the game's state for writing. In a frame callback, writes are discarded and reported.
#define PH_STATE(world, T) PH_CAST_(T *, ph_state_write(world, &ph_type_##T))
#define PH_READ_STATE(world, T) PH_CAST_(const T *, ph_state_read(world, &ph_type_##T))

#define PH_HAS(world, object, T) ph_component_has(world, object, &ph_type_##T)
/// These return NULL, with an error, if the object has no T. They also find a disabled component.
#define PH_READ(world, object, T)                                                                  \
    PH_CAST_(const T *, ph_component_read(world, object, &ph_type_##T))
#define PH_WRITE(world, object, T) PH_CAST_(T *, ph_component_write(world, object, &ph_type_##T))

/// Queued, like ph_spawn. `data` points to a T, or is NULL for the initial values.
/// ph_body and ph_trigger are components too.
#define PH_ADD(world, object, T, data)                                                             \
    ph_component_add(world, object, &ph_type_##T, PH_CONVERT_(const T *, data))
#define PH_REMOVE(world, object, T) ph_component_remove(world, object, &ph_type_##T)

/// A disabled component keeps its data, runs no behaviour and is skipped by iteration.
#define PH_ENABLE(world, object, T, on) ph_component_enable(world, object, &ph_type_##T, on)
#define PH_ENABLED(world, object, T) ph_component_enabled(world, object, &ph_type_##T)

/// Runs what follows once for each `object` with an enabled T, in slot order.
#define PH_FOR_EACH(world, T, object)                                                              \
    for (ph_object object = PH_ZERO_;                                                              \
         ((object) = ph_component_next(world, &ph_type_##T, object)).generation != 0;)
/// Returns the first object with an enabled T, or none without an error.
#define PH_FIRST(world, T) ph_component_next(world, &ph_type_##T, PH_LITERAL_(ph_object) PH_ZERO_)
/// Returns the number of objects with an enabled T.
#define PH_HOW_MANY(world, T) ph_component_count(world, &ph_type_##T)

// Crowds. A span is a run of neighbouring objects that all have an enabled component of one type,
// and each of its columns is a plain array of `count` items:
//
//     for (ph_span span = PH_SPANS(spinner); ph_span_next(world, &span);) {
//         const spinner *spinners = PH_SPAN_READ(world, &span, spinner);
//         ph_quat *rotations = ph_span_write_rotations(world, &span);
//         for (uint32_t i = 0; i < span.count; i++) ...
//     }
//
// Keep rotations at length 1. A part of a transform that is left NaN or infinite is put back as the
// tick found it, and logged.

typedef struct ph_span {
    const ph_type *type;
    uint32_t first_slot, count;
} ph_span;

#define PH_SPANS(T) (PH_LITERAL_(ph_span){&ph_type_##T, 0, 0})
#define PH_SPAN_READ(world, span, T) PH_CAST_(const T *, ph_span_read(world, span, &ph_type_##T))
#define PH_SPAN_WRITE(world, span, T) PH_CAST_(T *, ph_span_write(world, span, &ph_type_##T))

PH_API bool ph_span_next(ph_world *world, ph_span *span);
PH_API ph_object ph_span_object(ph_world *world, const ph_span *span, uint32_t index);
/// In parent space. The write functions return NULL, with an error, if the span has a dynamic or
/// fixed body.
PH_API const ph_vec3 *ph_span_positions(ph_world *world, const ph_span *span);
PH_API const ph_quat *ph_span_rotations(ph_world *world, const ph_span *span);
PH_API const ph_vec3 *ph_span_scales(ph_world *world, const ph_span *span);
PH_API ph_vec3 *ph_span_write_positions(ph_world *world, const ph_span *span);
PH_API ph_quat *ph_span_write_rotations(ph_world *world, const ph_span *span);
PH_API ph_vec3 *ph_span_write_scales(ph_world *world, const ph_span *span);
/// Returns up-to-date world matrices. It is fastest after all spans have been written.
PH_API const ph_affine *ph_span_matrices(ph_world *world, const ph_span *span);

/// Calls `callback` once for each span of T, on all of the session's threads, and returns when all
/// calls have. `write_mask` is the ph_span_column flags of the arrays that it writes. The result is
/// the same on any number of threads, if each call writes only its span's arrays and data that no
/// other call uses. The callback must call no function that takes the world.
///
///     static void spin(const ph_span_arrays *span, void *context) {
///         const spinner *spinners = span->read.components;
///         for (uint32_t i = 0; i < span->count; i++)
///             span->write.rotations[i] = ph_quat_mul(spinners[i].step, span->read.rotations[i]);
///     }
///
///     PH_PARALLEL_SPANS(world, spinner, PH_SPAN_ROTATIONS, spin, NULL);
///
/// It fails before any call in a frame callback, or if it would move a dynamic or fixed body.
#define PH_PARALLEL_SPANS(world, T, write_mask, callback, context)                                 \
    ph_span_run_parallel(world, &ph_type_##T, write_mask, callback, context)

typedef enum ph_span_column {
    PH_SPAN_POSITIONS = 1 << 0,
    PH_SPAN_ROTATIONS = 1 << 1,
    PH_SPAN_SCALES = 1 << 2,
    PH_SPAN_COMPONENTS = 1 << 3,
    /// Computes the world matrices after each span, which is faster than at the end of the tick,
    /// unless the objects move again before then. It does not affect the result.
    PH_SPAN_MATRICES = 1 << 4,
} ph_span_column;

/// Each array has `count` items, and is valid until the callback returns.
typedef struct ph_span_arrays {
    uint32_t first_slot, count;
    struct {
        const ph_vec3 *positions;
        const ph_quat *rotations;
        const ph_vec3 *scales;
        const void *components;
    } read;
    /// The same arrays, or NULL for those that are not in `write_mask`.
    struct {
        ph_vec3 *positions;
        ph_quat *rotations;
        ph_vec3 *scales;
        void *components;
    } write;
} ph_span_arrays;

typedef void ph_span_callback(const ph_span_arrays *span, void *context);

// The functions behind the macros.

PH_API const void *ph_state_read(ph_world *world, const ph_type *type);
PH_API void *ph_state_write(ph_world *world, const ph_type *type);
PH_API bool ph_component_has(ph_world *world, ph_object object, const ph_type *type);
PH_API const void *ph_component_read(ph_world *world, ph_object object, const ph_type *type);
PH_API void *ph_component_write(ph_world *world, ph_object object, const ph_type *type);
PH_API ph_status ph_component_add(ph_world *world, ph_object object, const ph_type *type,
                                  const void *data);
PH_API ph_status ph_component_remove(ph_world *world, ph_object object, const ph_type *type);
PH_API ph_status ph_component_enable(ph_world *world, ph_object object, const ph_type *type,
                                     bool on);
PH_API bool ph_component_enabled(ph_world *world, ph_object object, const ph_type *type);
PH_API ph_object ph_component_next(ph_world *world, const ph_type *type, ph_object previous);
PH_API uint32_t ph_component_count(ph_world *world, const ph_type *type);
PH_API const void *ph_span_read(ph_world *world, const ph_span *span, const ph_type *type);
PH_API void *ph_span_write(ph_world *world, const ph_span *span, const ph_type *type);
PH_API ph_status ph_span_run_parallel(ph_world *world, const ph_type *type, uint32_t write_mask,
                                      ph_span_callback *callback, void *context);

#endif
