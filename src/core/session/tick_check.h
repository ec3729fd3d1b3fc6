// Compares the world with the hash that the journal recorded for its tick.
#ifndef PH_TICK_CHECK_H
#define PH_TICK_CHECK_H

#include "core/session/session_state.h"

// Also true if the journal has no hash for that tick.
bool play_matches_recorded_tick(const session_play *play);

#endif
