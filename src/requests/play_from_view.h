// Starts a play at the editor camera's position.
#ifndef PH_PLAY_FROM_VIEW_H
#define PH_PLAY_FROM_VIEW_H

#include <playhead/session.h>

// Moves the player to the view's `at` or, in a scene with no player, sets the game's camera to the
// view. It is a live edit, so it rewinds and replays.
ph_status play_from_view(ph_session *session, const ph_value *view, ph_error *err);

#endif
