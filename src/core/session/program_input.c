#include "core/session/program_input.h"

#include "base/strings.h"
#include "core/session/session_state.h"

// An entry's name is this, the kind, the code and the pad's index. Its value is the event's, or
// [down, character].
#define NAME_PREFIX "@device "

enum { MAX_QUEUED_EVENTS = 4096 };

static bool is_button(ph_device_event_kind kind) {
    return kind == PH_DEVICE_KEY || kind == PH_DEVICE_MOUSE_BUTTON || kind == PH_DEVICE_PAD_BUTTON;
}

static bool is_pad_event(ph_device_event_kind kind) {
    return kind == PH_DEVICE_PAD_BUTTON || kind == PH_DEVICE_PAD_AXIS ||
           kind == PH_DEVICE_PAD_REMOVED;
}

static bool is_same_control(const ph_device_event *a, const ph_device_event *b) {
    return a->kind == b->kind && a->code == b->code && a->pad == b->pad;
}

// Replaces the pad's id with its index, which it gets when it is first used. Fails if none is free.
static bool assign_pad_index(program_input *input, ph_device_event *event) {
    const bool is_removed = event->kind == PH_DEVICE_PAD_REMOVED;
    uint32_t index = PH_MAX_PLAYERS;
    for (uint32_t i = PH_MAX_PLAYERS; !is_removed && i-- > 0;) {
        if (input->pad_ids[i] == 0) index = i;
    }
    for (uint32_t i = 0; i < PH_MAX_PLAYERS; i++) {
        if (input->pad_ids[i] == event->pad + 1) index = i;
    }
    if (index == PH_MAX_PLAYERS) return false;
    input->pad_ids[index] = is_removed ? 0 : event->pad + 1;
    event->pad = index;
    return true;
}

static void update_held(device_event_list *held, ph_device_event event) {
    uint32_t count = 0;
    for (uint32_t i = 0; event.kind != PH_DEVICE_FOCUS_LOST && i < held->count; i++) {
        const ph_device_event *item = &held->items[i];
        const bool is_unplugged = event.kind == PH_DEVICE_PAD_REMOVED && is_pad_event(item->kind) &&
                                  item->pad == event.pad;
        if (!is_unplugged && !is_same_control(item, &event)) held->items[count++] = *item;
    }
    held->count = count;
    if (is_button(event.kind) ? event.down : event.kind == PH_DEVICE_PAD_AXIS)
        ARRAY_PUSH(*held, event);
}

// The image is centred in the viewport, and scaled to fit it.
static ph_vec2 to_bitmap_point(ph_vec2 point, ph_vec2 viewport, ph_bitmap bitmap) {
    if (!(viewport.x > 0 && viewport.y > 0)) return point;
    const float ratio = viewport.x / viewport.y * (float)bitmap.height / (float)bitmap.width;
    return (ph_vec2){(point.x - 0.5f) * ph_max(ratio, 1) + 0.5f,
                     (point.y - 0.5f) * ph_max(1 / ratio, 1) + 0.5f};
}

// Merges a movement into an earlier one of its kind, unless a button came between them.
static bool merge_movement(device_event_list *queued, ph_device_event event) {
    for (uint32_t i = queued->count; i-- > 0;) {
        ph_device_event *earlier = &queued->items[i];
        if (is_button(earlier->kind) || earlier->kind == PH_DEVICE_FOCUS_LOST ||
            earlier->kind == PH_DEVICE_PAD_REMOVED)
            return false;
        if (!is_same_control(earlier, &event)) continue;
        const bool is_relative =
            event.kind == PH_DEVICE_MOUSE_MOTION || event.kind == PH_DEVICE_WHEEL;
        const ph_vec2 base = is_relative ? earlier->value : (ph_vec2){0};
        earlier->value = (ph_vec2){base.x + event.value.x, base.y + event.value.y};
        return true;
    }
    return false;
}

void program_input_feed(program_input *input, const ph_program *program, ph_device_event event,
                        bool is_real) {
    if (event.kind == PH_DEVICE_VIEWPORT) {
        input->viewport = event.value;
        return;
    }
    if (is_pad_event(event.kind) && !assign_pad_index(input, &event)) return;
    if (!is_pad_event(event.kind)) event.pad = 0;
    if (event.kind == PH_DEVICE_POINTER)
        event.value = to_bitmap_point(event.value, input->viewport, program->get_bitmap());
    if (is_real) update_held(&input->held, event);
    input->has_devices |= is_real;
    if (input->queued.count == MAX_QUEUED_EVENTS) program_input_resynchronize(input);
    if (is_button(event.kind) || !merge_movement(&input->queued, event))
        ARRAY_PUSH(input->queued, event);
}

void program_input_resynchronize(program_input *input) {
    input->queued.count = 0;
    input->is_out_of_sync = true;
}

static void record_event(ph_journal *journal, ph_device_event event) {
    char name[64];
    text_format(name, sizeof name, NAME_PREFIX "%d %u %u", (int)event.kind, event.code, event.pad);
    const bool has_button = is_button(event.kind);
    const ph_value parts[] = {
        ph_value_number(has_button ? (double)event.down : (double)event.value.x),
        ph_value_number(has_button ? (double)event.character : (double)event.value.y)};
    journal_append(journal, &(ph_journal_entry){PH_ENTRY_INPUT, name, ph_value_array(parts, 2),
                                                journal->now.tick});
}

void program_input_record(program_input *input, ph_journal *journal) {
    if (input->is_out_of_sync && input->has_devices) {
        record_event(journal, (ph_device_event){.kind = PH_DEVICE_FOCUS_LOST});
        for (uint32_t i = 0; i < input->held.count; i++)
            record_event(journal, input->held.items[i]);
    }
    input->is_out_of_sync = false;
    for (uint32_t i = 0; i < input->queued.count; i++)
        record_event(journal, input->queued.items[i]);
    input->queued.count = 0;
}

bool program_input_apply(ph_world *world, const ph_journal_entry *entry) {
    const char *numbers = text_strip_prefix(entry->name, NAME_PREFIX);
    if (!numbers || !world->game || !world->game->program) return false;
    char *rest;
    const unsigned long kind = strtoul(numbers, &rest, 10);
    const uint32_t code = (uint32_t)strtoul(rest, &rest, 10);
    const unsigned long pad = strtoul(rest, NULL, 10);
    const ph_vec2 value = {ph_clamp((float)entry->value.items[0].number, -1e9f, 1e9f),
                           ph_clamp((float)entry->value.items[1].number, -1e9f, 1e9f)};
    if (kind > PH_DEVICE_PAD_REMOVED || pad >= PH_MAX_PLAYERS) return false;
    const ph_device_event event = {(ph_device_event_kind)kind,   code,         value.x != 0, value,
                                   (uint32_t)ph_max(value.y, 0), (uint32_t)pad};
    world->game->program->handle_event(world, &event);
    return true;
}

void program_input_free(program_input *input) {
    ARRAY_FREE(input->queued);
    ARRAY_FREE(input->held);
}

bool program_has_external_state(const ph_world *world) {
    return world->game && world->game->program && world->game->program->has_external_state();
}
