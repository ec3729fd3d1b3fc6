// World state that persists across levels, apart from the game's own state.
#ifndef PH_PROGRESS_STATE_H
#define PH_PROGRESS_STATE_H

#include <playhead/system.h>

// clang-format off

// A save made during this play, which shadows the file. It is world state, so a rewind reverts it.
PH_STRUCT(saved_game,
    PH_LIST(uint8_t, bytes), // an encoded value; null once erased
    PH_FIELD(ph_text, slot));

PH_STRUCT(progress,
    PH_LIST(saved_game, saves),
    PH_FIELD(ph_text, level), // empty in the first level
    PH_FIELD(ph_text, next_level));

PH_STRUCT(preload_request,
    PH_FIELD(ph_text, path),
    PH_FIELD(bool, is_polled), // by ph_level_is_preloaded; only then is its end journaled
    PH_FIELD(bool, has_ended));

PH_STRUCT(preload_state,
    PH_LIST(preload_request, requests));

// clang-format on

extern const ph_system progress_system;

#endif
