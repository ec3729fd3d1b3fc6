// Keys and the pointer from a script, such as a test, in place of a device.
#ifndef PLAYHEAD_SCRIPTED_INPUT_H
#define PLAYHEAD_SCRIPTED_INPUT_H

#include <playhead/session.h>

/// Like ph_session_feed, with the history of ph_session_input: in the past it replaces the recorded
/// future, and after a seek each action holds its value of that tick until a control bound to it
/// changes.
PH_API ph_status ph_session_feed_scripted(ph_session *session, const ph_device_event *event,
                                          ph_error *err);

/// Finds the `code` of a PH_DEVICE_KEY by SDL's name for the scancode, such as "Left Shift", in any
/// case. Part of playhead::player.
PH_API ph_status ph_key_find_code(const char *name, uint32_t *code, ph_error *err);

#endif
