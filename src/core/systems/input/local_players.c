#include "core/systems/input/local_players.h"

#include "base/located_error.h"
#include "core/systems/input/binds.h"

#define NO_PLAYER UINT32_MAX

ph_status players_check_game(const ph_game *game, ph_error *err) {
    if (input_get_player_count(game) > PH_MAX_PLAYERS)
        return set_key_error(err, PH_OUT_OF_RANGE, "player_count", "got %u, expected at most %d",
                             game->player_count, PH_MAX_PLAYERS);
    input_mapper *mapper = mapper_create(game, 0, err);
    if (!mapper) return err->code;
    mapper_destroy(mapper);
    return PH_OK;
}

void players_set_game(local_players *players, const ph_game *game, const settings *s) {
    players->count = input_get_player_count(game);
    players->shares_keyboard = input_shares_keyboard(game);
    for (uint32_t player = 0; player < PH_MAX_PLAYERS; player++) {
        input_mapper *old = players->mappers[player];
        input_mapper *mapper = player < players->count ? mapper_create(game, player, NULL) : NULL;
        if (mapper) mapper_use_settings(mapper, s);
        if (mapper && old) mapper_inherit(mapper, old);
        if (!mapper) players->devices[player] = (player_devices){0};
        mapper_destroy(old);
        players->mappers[player] = mapper;
    }
}

void players_free(local_players *players) {
    for (uint32_t player = 0; player < players->count; player++)
        mapper_destroy(players->mappers[player]);
    ARRAY_FREE(players->routed);
}

void players_use_settings(local_players *players, const settings *s) {
    for (uint32_t player = 0; player < players->count; player++)
        mapper_use_settings(players->mappers[player], s);
}

pad_reference players_get_pad(const local_players *players, uint32_t player) {
    return players->count == 1 ? players->pads.last_used : players->devices[player].pad;
}

static void route_to_player(local_players *players, uint32_t player, ph_device_event event) {
    ARRAY_PUSH(players->routed, (routed_event){player, event});
}

// Assignment

typedef enum device_priority {
    PRIORITY_JOINED_WITHOUT_DEVICE, // as after its pad was disconnected
    PRIORITY_VACANT,
    PRIORITY_KEYBOARD_ONLY,
    PRIORITY_UNKNOWN_PAD, // as one from another machine's recording
    PRIORITY_NONE,
} device_priority;

static device_priority get_priority(const local_players *players, const player_devices *devices) {
    if (devices->pad)
        return pad_set_find(&players->pads, devices->pad) ? PRIORITY_NONE : PRIORITY_UNKNOWN_PAD;
    if (devices->has_keyboard) return PRIORITY_KEYBOARD_ONLY;
    return devices->joined ? PRIORITY_JOINED_WITHOUT_DEVICE : PRIORITY_VACANT;
}

// Returns the first player with the best priority before `limit`, or NO_PLAYER.
static uint32_t choose_player(const local_players *players, device_priority limit) {
    uint32_t chosen = NO_PLAYER;
    for (uint32_t player = 0; player < players->count; player++) {
        const device_priority priority = get_priority(players, &players->devices[player]);
        if (priority >= limit) continue;
        chosen = player;
        limit = priority;
    }
    return chosen;
}

static uint32_t find_pad_owner(const local_players *players, uint32_t pad_id) {
    for (uint32_t player = 0; player < players->count; player++) {
        if (players->devices[player].pad == pad_id + 1) return player;
    }
    return players->count == 1 ? 0 : NO_PLAYER;
}

static uint32_t find_keyboard_owner(const local_players *players) {
    for (uint32_t player = 0; player < players->count; player++) {
        if (players->devices[player].has_keyboard) return player;
    }
    return NO_PLAYER;
}

// Pads

// Routes the difference between the player's pad and what it last received. The control of
// `repeated`, which may be NULL, is routed even if it is unchanged.
static void route_pad_changes(local_players *players, uint32_t player,
                              const ph_device_event *repeated) {
    player_devices *devices = &players->devices[player];
    const connected_pad *pad = pad_set_find(&players->pads, devices->pad);
    const pad_controls before = devices->routed;
    const pad_controls now = players->count == 1 ? pad_set_merge(&players->pads)
                             : pad               ? pad->controls
                                                 : (pad_controls){0};
    devices->routed = now;
    uint32_t changed = now.buttons ^ before.buttons;
    if (repeated && repeated->kind == PH_DEVICE_PAD_BUTTON && repeated->down)
        changed |= 1u << repeated->code;
    for (; changed; changed &= changed - 1) {
        const uint32_t code = (uint32_t)__builtin_ctz(changed);
        route_to_player(
            players, player,
            (ph_device_event){PH_DEVICE_PAD_BUTTON, code, .down = now.buttons >> code & 1});
    }
    for (uint32_t axis = 0; axis < PAD_AXIS_COUNT; axis++) {
        if (now.axes[axis] != before.axes[axis] ||
            (repeated && repeated->kind == PH_DEVICE_PAD_AXIS && repeated->code == axis))
            route_to_player(players, player,
                            (ph_device_event){PH_DEVICE_PAD_AXIS, axis, .value.x = now.axes[axis]});
    }
}

// Returns true for a press.
static bool route_pad_event(local_players *players, const ph_device_event *event) {
    if (event->code >= PAD_BUTTON_COUNT) return false;
    const bool is_press = pad_set_apply_event(&players->pads, event);
    uint32_t player = find_pad_owner(players, event->pad);
    if (player == NO_PLAYER && is_press) player = choose_player(players, PRIORITY_NONE);
    if (player == NO_PLAYER) return false;
    player_devices *devices = &players->devices[player];
    devices->pad = players->count == 1 || event->kind == PH_DEVICE_PAD_REMOVED ? 0 : event->pad + 1;
    devices->pressed_key_last &= !is_press;
    route_pad_changes(players, player, event);
    return is_press;
}

// The keyboard and the mouse

static bool binds_event(const input_mapper *mapper, const ph_device_event *event) {
    if (event->kind == PH_DEVICE_MOUSE_MOTION)
        return mapper_binds_control(mapper, CONTROL_MOTION_X) ||
               mapper_binds_control(mapper, CONTROL_MOTION_Y);
    return mapper_binds_control(mapper, control_from_event(event)) ||
           (event->kind == PH_DEVICE_WHEEL && mapper_binds_control(mapper, CONTROL_WHEEL));
}

static void route_key_to_player(local_players *players, uint32_t player,
                                const ph_device_event *event) {
    player_devices *devices = &players->devices[player];
    if (event->down && players->count > 1) devices->has_keyboard = devices->pressed_key_last = true;
    route_to_player(players, player, *event);
}

// For a press, or a movement of the mouse or its wheel.
static void route_keyboard_event(local_players *players, const ph_device_event *event) {
    if (!players->shares_keyboard) {
        uint32_t player = find_keyboard_owner(players);
        if (player == NO_PLAYER && event->down)
            player = choose_player(players, PRIORITY_KEYBOARD_ONLY);
        route_key_to_player(players, player == NO_PLAYER ? 0 : player, event);
        return;
    }
    for (uint32_t player = 0; player < players->count; player++) {
        if (binds_event(players->mappers[player], event))
            route_key_to_player(players, player, event);
    }
    if (players->routed.count == 0) route_to_player(players, 0, *event);
}

// All devices

void players_route_event(local_players *players, ph_world *world, const ph_device_event *event,
                         bool is_real) {
    players_follow_world(players, world);
    for (uint32_t player = 0; is_real && player < players->count; player++)
        mapper_use_real_devices(players->mappers[player]);
    bool is_press = false;
    switch (event->kind) {
    case PH_DEVICE_PAD_BUTTON:
    case PH_DEVICE_PAD_AXIS:
    case PH_DEVICE_PAD_REMOVED: is_press = route_pad_event(players, event); break;
    case PH_DEVICE_POINTER:
    case PH_DEVICE_VIEWPORT:
    case PH_DEVICE_KEY_LAYOUT: route_to_player(players, 0, *event); break;
    case PH_DEVICE_MOUSE_MOTION:
    case PH_DEVICE_WHEEL: route_keyboard_event(players, event); break;
    case PH_DEVICE_FOCUS_LOST:
        pad_set_apply_event(&players->pads, event);
        for (uint32_t player = 0; player < players->count; player++) {
            players->devices[player].routed = (pad_controls){0};
            route_to_player(players, player, *event);
        }
        break;
    case PH_DEVICE_KEY:
    case PH_DEVICE_MOUSE_BUTTON:
        is_press = event->down;
        if (is_press) route_keyboard_event(players, event);
        // The binds or the keyboard's owner may have changed since the press.
        for (uint32_t player = 0; !is_press && player < players->count; player++)
            route_to_player(players, player, *event);
        break;
    }
    players->has_real_press |= is_real && is_press;
}

static void update_joined(local_players *players, uint32_t player, bool joined) {
    player_devices *devices = &players->devices[player];
    if (joined == devices->joined) return;
    devices->joined = joined;
    // A pad that was only pressed earlier is free for another player if this one joins by a key.
    if (!joined || devices->pressed_key_last) devices->pad = 0;
    if (joined || !devices->has_keyboard) return;
    devices->has_keyboard = devices->pressed_key_last = false;
    if (!players->shares_keyboard)
        route_to_player(players, player, (ph_device_event){.kind = PH_DEVICE_FOCUS_LOST});
}

void players_follow_world(local_players *players, ph_world *world) {
    players->routed.count = 0;
    for (uint32_t player = 0; player < players->count; player++) {
        const player_devices *devices = &players->devices[player];
        const bool is_alone = players->count == 1;
        if (!is_alone) update_joined(players, player, input_has_joined(world, player));
        route_pad_changes(players, player, NULL);
        mapper_set_devices(players->mappers[player],
                           is_alone ? (ph_vec2){0}
                                    : (ph_vec2){(float)devices->pad, devices->has_keyboard});
    }
    for (uint32_t i = 0; i < players->routed.count; i++) {
        const routed_event *routed = &players->routed.items[i];
        mapper_feed_scripted(players->mappers[routed->player], &routed->event);
    }
    players->routed.count = 0;
}

void players_resynchronize(local_players *players, ph_world *world) {
    for (uint32_t player = 0; player < players->count; player++) {
        mapper_resynchronize(players->mappers[player], world);
        player_devices *devices = &players->devices[player];
        devices->joined = input_has_joined(world, player);
        if (players->has_real_press) continue;
        // So each player has the same devices after a crash.
        const ph_vec2 recorded = input_read_channel(world, player, CHANNEL_DEVICES);
        devices->pad = (pad_reference)ph_clamp(recorded.x, 0, 1 << 24);
        devices->has_keyboard = recorded.y != 0;
    }
}
