// Feeds device events to the session of session_fixture.h.
#ifndef PH_TEST_DEVICE_INPUT_H
#define PH_TEST_DEVICE_INPUT_H

#include "session_fixture.h"

static inline void feed_event(ph_device_event event) {
    REQUIRE_OK(ph_session_feed(session, &event, &test_error));
}

static inline void tap_control(ph_device_event_kind kind, uint32_t code) {
    feed_event((ph_device_event){kind, code, .down = true});
    feed_event((ph_device_event){kind, code, .down = false});
}

static inline void step_and_draw(void) {
    step_session(1);
    ph_session_frame(session);
}

#endif
