// Requests that stand in for the keyboard and the mouse.
#include "base/located_error.h"
#include "protocol/viewport_rows.h"
#include "requests/request_dispatch.h"

#include <playhead/scripted_input.h>

// The workbench has added `code`, since a host does not load SDL.
ph_status serve_key(session_request *r) {
    const ph_device_event event = {PH_DEVICE_KEY, (uint32_t)get_count_or(r->params, "code", 0),
                                   .down = get_bool(r->params, "down")};
    return ph_session_feed_scripted(r->session, &event, r->err);
}

// Sets the `value` of `event` from the vector `key`. Returns false if that is absent.
static bool read_vector(const ph_value *params, const char *key, ph_device_event *event) {
    const ph_value vector = get_value(params, key);
    return vector.kind != PH_VALUE_NONE && ROW_READ(vector, event->value);
}

// Returns the number of `events`, or 0 after setting `err`.
static uint32_t read_pointer_events(const ph_value *params, ph_device_event events[5],
                                    ph_error *err) {
    uint32_t count = 0;
    ph_device_event position = {.kind = PH_DEVICE_POINTER},
                    motion = {.kind = PH_DEVICE_MOUSE_MOTION};
    if (read_vector(params, "at", &position)) events[count++] = position;
    if (read_vector(params, "move", &motion)) events[count++] = motion;
    if (get_value(params, "wheel").kind != PH_VALUE_NONE) {
        const float notches = (float)get_number_or(params, "wheel", 0);
        events[count++] = (ph_device_event){PH_DEVICE_WHEEL, .value.y = notches};
    }
    const char *button = get_text(params, "button");
    const bool has_down = get_value(params, "down").kind != PH_VALUE_NONE;
    if (button[0] || has_down) {
        const uint32_t code = button[0] ? option_find(&ph_type_pointer_button, button) : 0;
        events[count++] = (ph_device_event){PH_DEVICE_MOUSE_BUTTON, code,
                                            .down = get_bool_or(params, "down", true)};
        if (!has_down)
            events[count++] = (ph_device_event){PH_DEVICE_MOUSE_BUTTON, code, .down = false};
    }
    if (count == 0)
        ph_error_set(err, PH_MISSING, "expected `at`, `move`, `wheel`, `button` or `down`");
    return count;
}

static ph_status check_vector(const ph_value *params, const char *key, float min, float max,
                              ph_error *err) {
    ph_device_event event = {0};
    read_vector(params, key, &event);
    const ph_vec2 v = event.value;
    if (v.x >= min && v.x <= max && v.y >= min && v.y <= max) return PH_OK;
    return set_key_error(err, PH_OUT_OF_RANGE, key, "got [%g, %g], expected each from %g to %g",
                         (double)v.x, (double)v.y, (double)min, (double)max);
}

ph_status serve_pointer(session_request *r) {
    ph_device_event events[5];
    const uint32_t count = read_pointer_events(r->params, events, r->err);
    ph_status status = count > 0 ? check_vector(r->params, "at", 0, 1, r->err) : PH_MISSING;
    if (status == PH_OK) status = check_vector(r->params, "move", -1e6f, 1e6f, r->err);
    for (uint32_t i = 0; status == PH_OK && i < count; i++)
        status = ph_session_feed_scripted(r->session, &events[i], r->err);
    return status;
}
