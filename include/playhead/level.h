// Levels and saved games. Both replay and rewind, because a play retains each file as it first read
// it.
#ifndef PLAYHEAD_LEVEL_H
#define PLAYHEAD_LEVEL_H

#include <playhead/world.h>

/// Replaces the level with another scene of the project at the end of this tick. `path` is relative
/// to the project root, and may be the current level's, to restart it. Behaviours end, and the
/// game's `start` runs again. The game's state, tunables, input, random numbers and tick count
/// carry over. In the state, handles become none, and references are remapped by name.
PH_API ph_status ph_level_change(ph_world *world, const char *path);
/// Starts loading a level in the background, so that a later ph_level_change to it does not stall
/// its tick. That call waits for an unfinished load, so a preload never changes a result.
PH_API ph_status ph_level_preload(ph_world *world, const char *path);
/// Calls ph_level_preload, and returns whether the load has ended, even with an error. It is false
/// in the tick of the first call. The tick in which it becomes true is journaled, like input.
PH_API bool ph_level_is_preloaded(ph_world *world, const char *path);
/// The running level's path. It is valid until the callback returns.
PH_API const char *ph_level_path(ph_world *world);

// A slot's name is 1 to 64 bytes, with no slash, and does not start with a dot.

/// Saves a declared struct for later runs. A tick that was recorded, as in a replay or a seek,
/// writes no file. Objects are saved by name.
#define PH_SAVE(world, slot, T, data)                                                              \
    ph_save_write(world, slot, &ph_type_##T, PH_CONVERT_(const T *, data))
/// Fills `data` by field name or former key, and leaves the fields that the save lacks as they are.
/// If T has lists, `data` must be in the game's state or a component. A failure changes nothing.
#define PH_LOAD(world, slot, T, data)                                                              \
    ph_save_read(world, slot, &ph_type_##T, PH_CONVERT_(T *, data))

/// Also true for a damaged save, which PH_LOAD then rejects.
PH_API bool ph_save_exists(ph_world *world, const char *slot);
PH_API ph_status ph_save_erase(ph_world *world, const char *slot);

// The functions behind the macros.

PH_API ph_status ph_save_write(ph_world *world, const char *slot, const ph_type *type,
                               const void *data);
PH_API ph_status ph_save_read(ph_world *world, const char *slot, const ph_type *type, void *data);

#endif
