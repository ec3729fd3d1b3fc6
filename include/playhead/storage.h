// An engine's own storage, as part of a play. It rewinds, Stop restores it, and live edits reach it
// through the journal as the target "system:NAME".
//
// Pointer-free storage needs only a description:
//
//     static const ph_system system = {.name = "entities", .state = &ph_type_entities,
//                                      .self = &engine.entities, .attach = ph_system_bind_state};
//
// For any other, a system has `save`, `restore` and `hash`, and its `attach` calls
// ph_system_bind_storage. Stop restores what it saved once the systems had attached.
#ifndef PLAYHEAD_STORAGE_H
#define PLAYHEAD_STORAGE_H

#include <playhead/system.h>

/// Use as a system's `attach`, or call it first in one. The system's state is then `*self`, instead
/// of PH_STATE: a value of its `state` type, with no list or ph_text, that outlasts the play. In a
/// clone, `*self` becomes a private copy. A level change clears its handles and references.
PH_API ph_status ph_system_bind_state(ph_world *world, void **self, ph_error *err);

/// Each pair is optional.
typedef struct ph_storage {
    /// Makes a clone's storage, for `restore` to fill. It lasts until the clone stops. Without it,
    /// ph_session_clone fails unless each `attach` makes a new `self`.
    void *(*create)(void);
    void (*destroy)(void *self);

    /// Reads a dotted key into `arena`. The key "" is the whole storage, as a table.
    ph_status (*get)(void *self, const char *key, ph_arena *arena, ph_value *value, ph_error *err);
    /// Writes one, and may fail midway: each batch is first tried between `save` and `restore`. The
    /// result must depend only on the arguments and the storage.
    ph_status (*set)(void *self, const char *key, ph_value value, ph_error *err);
} ph_storage;

/// Call first in the `attach` of a system that has `save` and no `state`. In a clone, `*self`
/// becomes the result of `create`. `storage` is copied.
PH_API ph_status ph_system_bind_storage(ph_world *world, void **self, const ph_storage *storage,
                                        ph_error *err);

#endif
