// Changing a game's code while it plays. State and components move to the new code by field name.
#ifndef PLAYHEAD_RELOAD_H
#define PLAYHEAD_RELOAD_H

#include <playhead/session.h>

/// Swaps the code between two ticks, and enters that in the journal. `code.id` must be new to the
/// play. In the past, the recorded input stays and will play through the new code.
///
/// `report`, which may be NULL, gets a line for each field that was added, dropped or converted. On
/// failure the old code goes on untouched, and the session does not hold the new:
///     PH_NEEDS_RESTART  a value can't be carried into the new types
///     PH_BUSY           a lease is still held after the game's `quiesce`; try again later
PH_API ph_status ph_session_reload(ph_session *session, ph_code code, ph_problems *report,
                                   ph_error *err);

/// For new code that a reload rejects: start another play with the old play's journal as `replay`
/// and with `ignore_hashes`, then call this with that journal. It runs to where the old play stood,
/// the edits of that tick included, and pauses. It stops early if the game fails or quits.
PH_API ph_status ph_session_catch_up(ph_session *session, const ph_journal *original,
                                     ph_error *err);

#endif
