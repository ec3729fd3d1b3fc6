// Coroutines: code that waits. One belongs to a component, whose fields are its variables, so it
// rewinds, survives a reload and ends with its object.
//
//     PH_STRUCT(blink, PH_FIELD(int, times, .initial = {3}));
//
//     static void run_blink(ph_world *world, ph_object self, ph_coroutine *co) {
//         blink *my = PH_LOCALS(co, blink);
//         PH_RESUME(co) {
//             for (; my->times > 0; my->times--) {
//                 ph_object_set_hidden(world, self, true);
//                 PH_WAIT_SECONDS(hidden, 0.2);
//                 ph_object_set_hidden(world, self, false);
//                 PH_WAIT_SECONDS(shown, 0.2);
//             }
//         }
//     }
//
//     PH_GAME(.components = {{.type = &ph_type_blink, .coroutine = run_blink}});
//
// What comes before PH_RESUME runs at every resume. A C variable set after it is lost at each wait.
#ifndef PLAYHEAD_COROUTINE_H
#define PLAYHEAD_COROUTINE_H

#include <playhead/world.h>

typedef struct ph_coroutine ph_coroutine;

/// Adds the component immediately and starts its coroutine, or restarts it. The last argument
/// points to a T, or is NULL for the initial values.
#define PH_START(world, object, T, ...)                                                            \
    ph_coroutine_start(world, object, &ph_type_##T, PH_CONVERT_(const T *, __VA_ARGS__))
/// Stops the coroutine at its current wait, and keeps the component. Not an error if it is not
/// running.
#define PH_STOP(world, object, T) ph_coroutine_stop(world, object, &ph_type_##T)
/// Whether the simulation will resume the coroutine. False once it has waited on a frame.
#define PH_RUNNING(world, object, T) ph_coroutine_running(world, object, &ph_type_##T)

/// Returns the coroutine's component for writing, or NULL with an error if T is another type.
#define PH_LOCALS(co, T) PH_CAST_(T *, ph_coroutine_locals(co, &ph_type_##T))
/// The length of the tick or, in game seconds, of the frame in which it is running.
PH_API float ph_coroutine_dt(const ph_coroutine *co);

// Each wait has a name of up to 22 characters, by which reloaded code finds the resume point. It
// may be anywhere in the PH_RESUME block except inside a `switch`. Every wait yields at least once.

#define PH_WAIT_TICKS(name, ticks)                                                                 \
    PH_WAIT_(name, PH_AWAIT_TICKS, PH_CAST_(double, ticks), __COUNTER__)
/// Rounded up to whole ticks.
#define PH_WAIT_SECONDS(name, seconds)                                                             \
    PH_WAIT_(name, PH_AWAIT_SECONDS, PH_CAST_(double, seconds), __COUNTER__)
/// Tests the condition once per tick, starting with the next tick.
#define PH_WAIT_UNTIL(name, ...)                                                                   \
    do PH_WAIT_TICKS(name, 1);                                                                     \
    while (!(__VA_ARGS__))

// From its first wait on a frame, a coroutine is presentation: it continues with an unhashed copy
// of its component, and may write only what a frame callback may.

#define PH_WAIT_UPDATE(name) PH_WAIT_(name, PH_AWAIT_UPDATE, 0, __COUNTER__)
#define PH_WAIT_LATE_UPDATE(name) PH_WAIT_(name, PH_AWAIT_LATE_UPDATE, 0, __COUNTER__)
#define PH_WAIT_END_OF_FRAME(name) PH_WAIT_(name, PH_AWAIT_END_OF_FRAME, 0, __COUNTER__)

// The rest is machinery. To resume, the switch tries each wait in turn until one has the name.
// clang-format off

#define PH_RESUME(co)                                                                              \
    enum { ph_first_point_ = __COUNTER__ };                                                        \
    ph_coroutine *const ph_co_ = (co);                                                             \
    ph_try_next_:                                                                                  \
    switch (PH_POINT_(ph_coroutine_next_try(ph_co_)))                                              \
    case PH_POINT_(0): if (0) {                                                                    \
    default:                                                                                       \
        if (ph_coroutine_gives_up(ph_co_)) return;                                                 \
        goto ph_try_next_;                                                                         \
    } else

// Too big for an int, so the compiler warns of a wait inside another switch.
#define PH_POINT_(number) (UINT64_C(0x170000000) + (number))

#define PH_WAIT_(name, what, amount, counter)                                                      \
    do {                                                                                           \
        static_assert(sizeof #name <= PH_POINT_SIZE, "the name of a wait is too long");            \
        ph_coroutine_wait(ph_co_, #name, what, amount);                                            \
        return;                                                                                    \
    case PH_POINT_((counter) - ph_first_point_):                                                   \
    ph_wait_named_##name: __attribute__((unused));                                                 \
        if (!ph_coroutine_is_at(ph_co_, #name)) goto ph_try_next_;                                 \
    } while (0)

// clang-format on

enum { PH_POINT_SIZE = 23 };

typedef enum ph_await {
    PH_AWAIT_TICKS,
    PH_AWAIT_SECONDS,
    PH_AWAIT_UPDATE,
    PH_AWAIT_LATE_UPDATE,
    PH_AWAIT_END_OF_FRAME,
} ph_await;

PH_API ph_status ph_coroutine_start(ph_world *world, ph_object object, const ph_type *type,
                                    const void *data);
PH_API ph_status ph_coroutine_stop(ph_world *world, ph_object object, const ph_type *type);
PH_API bool ph_coroutine_running(ph_world *world, ph_object object, const ph_type *type);
PH_API void *ph_coroutine_locals(ph_coroutine *co, const ph_type *type);
PH_API uint32_t ph_coroutine_next_try(ph_coroutine *co);
PH_API bool ph_coroutine_gives_up(ph_coroutine *co);
PH_API bool ph_coroutine_is_at(const ph_coroutine *co, const char *name);
PH_API void ph_coroutine_wait(ph_coroutine *co, const char *name, ph_await what, double amount);

#endif
