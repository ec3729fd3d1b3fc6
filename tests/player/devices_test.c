// Pads, through SDL's virtual ones. Keys and the mouse are tested in a real window.
#include "player/window/device_events.h"
#include "support/test.h"

typedef struct virtual_pad {
    bool buttons[SDL_CONTROLLER_BUTTON_MAX];
    float axes[SDL_CONTROLLER_AXIS_MAX];
    int notices;
    uint32_t id; // of the latest event
    bool is_removed;
} virtual_pad;

static void record_event(void *context, const ph_device_event *event) {
    virtual_pad *h = context;
    if (event->kind == PH_DEVICE_PAD_BUTTON) h->buttons[event->code] = event->down;
    if (event->kind == PH_DEVICE_PAD_AXIS) h->axes[event->code] = event->value.x;
    h->is_removed |= event->kind == PH_DEVICE_PAD_REMOVED;
    h->id = event->pad;
}

static void count_notice(void *context, const char *text) {
    (void)text;
    ((virtual_pad *)context)->notices++;
}

static void process_events(devices *d) {
    for (SDL_Event event; SDL_PollEvent(&event);) devices_translate(d, &event);
}

TEST(a_pad_plugged_in_during_play_sends_events_until_it_is_unplugged) {
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    virtual_pad h = {0};
    devices d = {.feed = record_event, .notice = count_notice, .context = &h};
    devices_set_pads_open(&d, true);
    process_events(&d);
    const uint32_t real_pads = d.pads.count;

    const int index = SDL_JoystickAttachVirtual(
        SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX, SDL_CONTROLLER_BUTTON_MAX, 0);
    REQUIRE(index >= 0);
    process_events(&d);
    process_events(&d);
    assert_int_equal(d.pads.count, real_pads + 1);

    SDL_Joystick *pad = SDL_GameControllerGetJoystick(d.pads.items[real_pads].controller);
    SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_B, SDL_PRESSED);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTY, SDL_JOYSTICK_AXIS_MIN);
    process_events(&d);
    REQUIRE(h.buttons[SDL_CONTROLLER_BUTTON_B]);
    assert_near(h.axes[SDL_CONTROLLER_AXIS_LEFTY], -1, 0);

    SDL_JoystickDetachVirtual(index);
    process_events(&d);
    REQUIRE(h.is_removed);
    assert_int_equal(d.pads.count, real_pads);
    assert_int_equal(h.notices, 1);
    devices_close(&d);
    SDL_Quit();
}

typedef struct motor_log {
    Uint16 low, high;
} motor_log;

static int record_rumble(void *context, Uint16 low, Uint16 high) {
    *(motor_log *)context = (motor_log){low, high};
    // Success. From 2.32.50 on, SDL 2 is a layer that hands this to SDL 3 as a bool.
    return SDL_VERSION_ATLEAST(2, 32, 50);
}

static SDL_Joystick *attach_pad(devices *d, motor_log *log) {
    const SDL_VirtualJoystickDesc desc = {.version = SDL_VIRTUAL_JOYSTICK_DESC_VERSION,
                                          .type = SDL_JOYSTICK_TYPE_GAMECONTROLLER,
                                          .naxes = SDL_CONTROLLER_AXIS_MAX,
                                          .nbuttons = SDL_CONTROLLER_BUTTON_MAX,
                                          .userdata = log,
                                          .Rumble = record_rumble};
    REQUIRE(SDL_JoystickAttachVirtualEx(&desc) >= 0);
    process_events(d);
    process_events(d);
    return SDL_GameControllerGetJoystick(d->pads.items[d->pads.count - 1].controller);
}

// Returns the pad's id.
static uint32_t press_button(devices *d, SDL_Joystick *pad) {
    SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_A, SDL_PRESSED);
    process_events(d);
    return ((const virtual_pad *)d->context)->id;
}

TEST(each_pad_has_an_id_in_order_of_connection_and_its_own_motors) {
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    virtual_pad h = {0};
    devices d = {.feed = record_event, .notice = count_notice, .context = &h};
    devices_set_pads_open(&d, true);
    motor_log logs[2] = {0};
    SDL_Joystick *first = attach_pad(&d, &logs[0]), *second = attach_pad(&d, &logs[1]);
    const uint32_t second_id = press_button(&d, second), first_id = press_button(&d, first);
    REQUIRE(first_id < second_id);

    devices_rumble(&d, (ph_pad_rumble){{second_id, first_id}, {{1, 0.5f}, {0, 1}}});
    REQUIRE(logs[1].low == UINT16_MAX && logs[1].high == UINT16_MAX / 2);
    REQUIRE(logs[0].low == 0 && logs[0].high == UINT16_MAX);
    devices_rumble(&d, (ph_pad_rumble){{first_id}, {{1, 0.5f}}});
    REQUIRE(logs[0].low == UINT16_MAX && logs[1].low == 0);
    devices_close(&d);
    assert_int_equal(logs[0].low, 0);
    SDL_Quit();
}
