#include "core/systems/input/pad_set.h"

#include <math.h>
#include <string.h>

enum { FIRST_TRIGGER_AXIS = 4 };

// A stick has two axes, and a trigger has one.
static uint32_t get_first_axis(uint32_t axis) {
    return axis < FIRST_TRIGGER_AXIS ? axis & ~1u : axis;
}

static bool is_pushed(const pad_controls *controls, uint32_t first_axis) {
    const float max_drift = 0.3f; // of a worn stick at rest
    const float y = first_axis < FIRST_TRIGGER_AXIS ? controls->axes[first_axis + 1] : 0;
    return hypotf(controls->axes[first_axis], y) > max_drift;
}

const connected_pad *pad_set_find(const pad_set *set, pad_reference reference) {
    for (uint32_t i = 0; i < set->count; i++) {
        if (set->pads[i].id + 1 == reference) return &set->pads[i];
    }
    return NULL;
}

// Adds the pad if it is new. Returns NULL if the set is full.
static connected_pad *connect_pad(pad_set *set, uint32_t id) {
    connected_pad *pad = set->pads, *end = set->pads + set->count;
    while (pad < end && pad->id < id) pad++;
    if (pad < end && pad->id == id) return pad;
    if (set->count == MAX_PADS) return NULL;
    memmove(pad + 1, pad, (size_t)(end - pad) * sizeof *pad);
    set->count++;
    *pad = (connected_pad){.id = id};
    return pad;
}

static void remove_pad(pad_set *set, connected_pad *pad) {
    if (set->last_used == pad->id + 1) set->last_used = 0;
    for (uint32_t axis = 0; axis < PAD_AXIS_COUNT; axis++) {
        if (set->axis_sources[axis] == pad->id + 1) set->axis_sources[axis] = 0;
    }
    memmove(pad, pad + 1, (size_t)(set->pads + --set->count - pad) * sizeof *pad);
}

// The earliest pad that pushes a stick or a trigger decides it. While none does, it follows the pad
// that last did, so that the drift of an idle pad moves nothing.
static void update_axis_sources(pad_set *set) {
    for (uint32_t axis = 0; axis < PAD_AXIS_COUNT; axis++) {
        for (uint32_t i = set->count; axis == get_first_axis(axis) && i-- > 0;) {
            if (is_pushed(&set->pads[i].controls, axis))
                set->axis_sources[axis] = set->pads[i].id + 1;
        }
    }
}

bool pad_set_apply_event(pad_set *set, const ph_device_event *event) {
    if (event->kind == PH_DEVICE_FOCUS_LOST) {
        for (uint32_t i = 0; i < set->count; i++) set->pads[i].controls = (pad_controls){0};
        return false;
    }
    connected_pad *pad = connect_pad(set, event->pad);
    if (!pad) return false;
    bool is_used = false;
    if (event->kind == PH_DEVICE_PAD_REMOVED) {
        remove_pad(set, pad);
    } else if (event->kind == PH_DEVICE_PAD_BUTTON && event->code < PAD_BUTTON_COUNT) {
        pad->controls.buttons &= ~(1u << event->code);
        pad->controls.buttons |= (uint32_t)event->down << event->code;
        is_used = event->down;
    } else if (event->kind == PH_DEVICE_PAD_AXIS && event->code < PAD_AXIS_COUNT) {
        pad->controls.axes[event->code] = event->value.x;
        is_used = is_pushed(&pad->controls, get_first_axis(event->code));
        if (!set->last_used) set->last_used = event->pad + 1;
    }
    if (is_used) set->last_used = event->pad + 1;
    update_axis_sources(set);
    return is_used;
}

pad_controls pad_set_merge(const pad_set *set) {
    pad_controls merged = {0};
    for (uint32_t i = 0; i < set->count; i++) merged.buttons |= set->pads[i].controls.buttons;
    for (uint32_t axis = 0; set->count > 0 && axis < PAD_AXIS_COUNT; axis++) {
        const pad_reference source = set->axis_sources[get_first_axis(axis)];
        const connected_pad *pad = pad_set_find(set, source ? source : set->last_used);
        if (pad) merged.axes[axis] = pad->controls.axes[axis];
    }
    return merged;
}
