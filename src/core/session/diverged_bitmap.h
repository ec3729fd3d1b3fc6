// Keeps a program's image from passing for the recorded one after its tick ran differently.
#ifndef PH_DIVERGED_BITMAP_H
#define PH_DIVERGED_BITMAP_H

#include "core/session/session_state.h"

// Returns `bitmap` if the shown tick matches its recorded run, and otherwise a copy that is hatched
// in red and lasts until the next frame.
ph_bitmap mark_diverged_bitmap(session_play *play, ph_bitmap bitmap);

#endif
