// A program is a game that draws its own image, mixes its own sound and reads the devices itself.
// An adapter, such as the one for SDL3, puts one of these in its ph_game.
#ifndef PLAYHEAD_PROGRAM_H
#define PLAYHEAD_PROGRAM_H

#include <playhead/session.h>

/// A function that is called in place of the imported one of that name.
typedef struct ph_import {
    const char *name; // NULL ends a table
    void (*replacement)(void);
} ph_import;

/// Every member is required.
typedef struct ph_program {
    /// Called at the start of a tick, for each device event that the journal has for it. A key's
    /// `character` is what it types in the player's layout, or 0.
    void (*handle_event)(ph_world *world, const ph_device_event *event);
    /// Called at the end of every tick, to add its sound to `frames`, which start as silence.
    void (*mix)(ph_world *world, ph_stereo *frames, uint32_t count, uint32_t rate);
    /// Returns the latest tick's image. It must run none of the game's code, since it is also
    /// called after a crash.
    ph_bitmap (*get_bitmap)(void);
    /// Whether the game is suspended inside its own code, which a reload then can't replace.
    bool (*has_own_loop)(void);
    /// Whether the game now has state that only running its ticks rebuilds, such as a driver's.
    /// History then gains no keyframe, so a seek starts from an earlier one.
    bool (*has_external_state)(void);

    /// The soname of the library that the game runs on. Game memory includes a private copy of it,
    /// which serves the game's imports that start with `symbol_prefix`.
    const char *library, *symbol_prefix;
    const void *(*get_library_address)(void); // of any byte of that copy
    const ph_import *const *game_imports;     // null-terminated; they do not apply to the adapter
    const ph_import *library_imports;         // for that copy
    /// Called for each import of the game, as it loads. Returns whether that copy may serve it.
    bool (*note_import)(const char *name);
} ph_program;

#endif
