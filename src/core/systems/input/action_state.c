#include "core/systems/input/action_state.h"

#include "base/strings.h"
#include "base/suggestions.h"
#include "core/systems/input/binds.h"
#include "core/world/tick_schedule.h"

// clang-format off
PH_STRUCT(action_progress,
    PH_FIELD(ph_vec2, value), // zero while its context is not the current one
    PH_FIELD(uint32_t, held_ticks),
    PH_FIELD(bool, was_held),
    PH_FIELD(bool, down)); // regardless of the context

PH_STRUCT(input_state,
    PH_ARRAY(ph_vec2, channels, CHANNEL_COUNT),
    PH_ARRAY(action_progress, actions, PH_MAX_ACTIONS),
    PH_FIELD(ph_text, context),
    PH_FIELD(bool, joined),
    PH_FIELD(bool, captures_mouse)); // only in player 0's

// A column of its own, which a one-player game never copies or hashes.
PH_STRUCT(other_players,
    PH_ARRAY(input_state, states, PH_MAX_PLAYERS - 1));
// clang-format on

static const char *const reserved_channel_names[] = {"@pointer", "@viewport", "@devices"};

static const input_state *read_state(ph_world *world, uint32_t player) {
    const ph_type *type = player == 0 ? &ph_type_input_state : &ph_type_other_players;
    const uint32_t column = tables_find_column(&world->tables, type, COLUMN_SINGLE);
    if (column == NO_COLUMN) return (const input_state *)store_zeros;
    return player == 0 ? TABLES_READ(&world->tables, column, input_state, 0)
                       : &TABLES_READ(&world->tables, column, other_players, 0)->states[player - 1];
}

static input_state *write_state(ph_world *world, uint32_t player) {
    return player == 0 ? PH_STATE(world, input_state)
                       : &PH_STATE(world, other_players)->states[player - 1];
}

uint32_t input_action_count(const ph_game *game) {
    uint32_t count = 0;
    while (game && count < PH_MAX_ACTIONS && game->actions[count].name) count++;
    return count;
}

uint32_t input_get_player_count(const ph_game *game) {
    return game ? PH_MAX(game->player_count, 1) : 1;
}

ph_status input_check_player(const ph_game *game, uint32_t player, ph_error *err) {
    if (player < input_get_player_count(game)) return PH_OK;
    return ph_error_set(err, PH_OUT_OF_RANGE,
                        "got player %u, expected an index below the game's player_count of %u",
                        player, input_get_player_count(game));
}

bool input_shares_keyboard(const ph_game *game) {
    for (uint32_t i = input_action_count(game); i-- > 0;) {
        const char *const *binds = game->actions[i].binds;
        for (uint32_t k = 0, player; k < PH_MAX_BINDS && binds[k]; k++) {
            const char *text = strip_player_prefix(binds[k], &player);
            if (player != ANY_PLAYER && !bind_is_for_pad(text)) return true;
        }
    }
    return false;
}

const char *input_get_channel_name(const ph_game *game, uint32_t player, uint32_t channel,
                                   ph_arena *arena) {
    const char *name = channel < PH_MAX_ACTIONS ? game->actions[channel].name
                                                : reserved_channel_names[channel - PH_MAX_ACTIONS];
    return player == 0 ? name : ph_arena_format(arena, "@%u:%s", player, name);
}

uint32_t input_find_action(const ph_game *game, const char *name, ph_error *err) {
    for (uint32_t i = 0; game && i < PH_MAX_ACTIONS && game->actions[i].name; i++) {
        if (text_equal(game->actions[i].name, name)) return i;
    }
    if (!err) return NO_CHANNEL;
    suggestion nearest = {.input = name};
    for (uint32_t i = 0; game && i < input_action_count(game); i++)
        suggestion_add_candidate(&nearest, game->actions[i].name);
    suggestion_error(&nearest, PH_UNKNOWN_NAME, "action", err);
    return NO_CHANNEL;
}

uint32_t input_find_channel(const ph_game *game, const char *name, uint32_t *player) {
    const char *unprefixed = strip_player_prefix(name[0] == '@' ? name + 1 : "", player);
    if (*player == ANY_PLAYER) {
        *player = 0;
        unprefixed = name;
    }
    if (*player >= input_get_player_count(game)) return NO_CHANNEL;
    for (uint32_t i = 0; i < PH_COUNT(reserved_channel_names); i++) {
        if (text_equal(reserved_channel_names[i], unprefixed)) return PH_MAX_ACTIONS + i;
    }
    return input_find_action(game, unprefixed, NULL);
}

ph_vec2 input_read_channel(ph_world *world, uint32_t player, uint32_t channel) {
    return read_state(world, player)->channels[channel];
}

void input_set_channel(ph_world *world, uint32_t player, uint32_t channel, ph_vec2 value) {
    write_state(world, player)->channels[channel] = value;
}

static void migrate_player(input_state *state, const ph_game *game, const ph_game *old_game) {
    const input_state old = *state;
    const uint32_t count = input_action_count(game);
    for (uint32_t i = 0; i < PH_MAX_ACTIONS; i++) {
        const uint32_t from =
            i < count ? input_find_action(old_game, game->actions[i].name, NULL) : NO_CHANNEL;
        state->channels[i] = from == NO_CHANNEL ? (ph_vec2){0} : old.channels[from];
        state->actions[i] = from == NO_CHANNEL ? (action_progress){0} : old.actions[from];
    }
}

void input_migrate_actions(ph_world *world, const ph_game *old_game) {
    const uint32_t count = input_get_player_count(world->game);
    const uint32_t old_count = input_get_player_count(old_game);
    for (uint32_t player = 0; player < PH_MAX(count, old_count); player++) {
        input_state *state = write_state(world, player);
        if (player >= count) {
            *state = (input_state){0};
        } else if (player >= old_count) {
            state->context = read_state(world, 0)->context;
        } else {
            migrate_player(state, world->game, old_game);
        }
    }
}

void input_inherit_state(ph_world *world, tables *old) {
    world_inherit_state(world, old, &ph_type_input_state);
    if (input_get_player_count(world->game) > 1)
        world_inherit_state(world, old, &ph_type_other_players);
}

bool input_captures_mouse(ph_world *world) { return read_state(world, 0)->captures_mouse; }
bool input_has_joined(ph_world *world, uint32_t player) {
    return read_state(world, player)->joined;
}

const char *input_get_context(ph_world *world, uint32_t player) {
    return tables_get_text(&world->tables, read_state(world, player)->context);
}

static void advance_player(ph_world *world, input_state *state, uint32_t action_count) {
    const char *context = tables_get_text(&world->tables, state->context);
    for (uint32_t i = 0; i < action_count; i++) {
        const char *own_context = world->game->actions[i].context;
        action_progress *action = &state->actions[i];
        const bool down = state->channels[i].x != 0 || state->channels[i].y != 0;
        const bool held = down && (!own_context || text_equal(own_context, context));
        action->value = held ? state->channels[i] : (ph_vec2){0};
        // Without this, the key that opens a menu would be pressed again inside it.
        action->was_held = held ? action->down : action->held_ticks > 0;
        action->held_ticks = held ? action->held_ticks + 1 : 0;
        action->down = down;
    }
}

static void advance_actions(ph_world *world, void *self) {
    (void)self;
    const uint32_t count = input_action_count(world->game);
    for (uint32_t player = 0; count > 0 && player < input_get_player_count(world->game); player++)
        advance_player(world, write_state(world, player), count);
}

static bool is_repeat_due(const ph_action *action, uint32_t ticks_since_press) {
    const uint32_t delay = action->repeat_delay ? action->repeat_delay : action->repeat_ticks;
    return action->repeat_ticks > 0 && ticks_since_press >= delay &&
           (ticks_since_press - delay) % action->repeat_ticks == 0;
}

ph_status world_check_player(ph_world *world, const char *call, uint32_t player) {
    ph_error err;
    return input_check_player(world->game, player, &err) == PH_OK ? PH_OK
                                                                  : world_report(world, call, &err);
}

static ph_action_state get_action(ph_world *world, const char *call, uint32_t player,
                                  const char *action) {
    ph_error err;
    const uint32_t index = input_find_action(world->game, action ? action : "", &err);
    if (index == NO_CHANNEL) {
        world_report(world, call, &err);
        return (ph_action_state){0};
    }
    const action_progress progress = read_state(world, player)->actions[index];
    const bool held = progress.held_ticks > 0;
    return (ph_action_state){
        .value = progress.value,
        .held = held,
        .pressed = held && !progress.was_held,
        .released = !held && progress.was_held,
        .repeated = held && (!progress.was_held ||
                             is_repeat_due(&world->game->actions[index], progress.held_ticks - 1)),
    };
}

ph_action_state ph_input(ph_world *world, const char *action) {
    return get_action(world, __func__, 0, action);
}

ph_action_state ph_player_get_input(ph_world *world, uint32_t player, const char *action) {
    if (world_check_player(world, __func__, player) != PH_OK) return (ph_action_state){0};
    return get_action(world, __func__, player, action);
}

ph_player_status ph_player_get_status(ph_world *world, uint32_t player) {
    if (world_check_player(world, __func__, player) != PH_OK) return (ph_player_status){0};
    const input_state *state = read_state(world, player);
    const ph_vec2 devices = state->channels[CHANNEL_DEVICES];
    return (ph_player_status){state->joined, devices.x != 0, devices.y != 0};
}

ph_status ph_player_set_joined(ph_world *world, uint32_t player, bool joined) {
    if (world_check_writable(world, __func__) != PH_OK ||
        world_check_player(world, __func__, player) != PH_OK)
        return world->error.code;
    write_state(world, player)->joined = joined;
    return PH_OK;
}

// The channel stores the offset from the centre, so that the default pointer is centred.
ph_vec2 ph_input_pointer(ph_world *world) {
    const ph_vec2 offset = input_read_channel(world, 0, CHANNEL_POINTER);
    return (ph_vec2){offset.x + 0.5f, offset.y + 0.5f};
}

// For the players from `first` up to, but not including, `end`.
static ph_status set_context(ph_world *world, const char *call, uint32_t first, uint32_t end,
                             const char *context) {
    if (world_check_writable(world, call) != PH_OK) return world->error.code;
    suggestion nearest = {.input = context};
    bool known = !context || !context[0];
    for (uint32_t i = 0; !known && i < input_action_count(world->game); i++) {
        const char *other = world->game->actions[i].context;
        known = other && text_equal(other, context);
        if (other) suggestion_add_candidate(&nearest, other);
    }
    if (!known) {
        ph_error err;
        suggestion_error(&nearest, PH_UNKNOWN_NAME, "context", &err);
        return world_report(world, call, &err);
    }
    const ph_text text = ph_text_make(world, context ? context : "");
    for (uint32_t player = first; player < end; player++)
        write_state(world, player)->context = text;
    return PH_OK;
}

ph_status ph_input_set_context(ph_world *world, const char *context) {
    return set_context(world, __func__, 0, input_get_player_count(world->game), context);
}

ph_status ph_player_set_context(ph_world *world, uint32_t player, const char *context) {
    if (world_check_player(world, __func__, player) != PH_OK) return world->error.code;
    return set_context(world, __func__, player, player + 1, context);
}

ph_status ph_input_capture_mouse(ph_world *world, bool captured) {
    const ph_status status = world_check_writable(world, __func__);
    if (status == PH_OK) PH_STATE(world, input_state)->captures_mouse = captured;
    return status;
}

// Defaults to 16:9 without a window.
float input_get_aspect(ph_world *world) {
    const float aspect = input_read_channel(world, 0, CHANNEL_VIEWPORT).x;
    return aspect > 0 ? aspect : 16.0f / 9;
}

// Returns the presented camera during a frame, else the world's.
static ph_camera get_camera(ph_world *world) {
    return world->access == ACCESS_PRESENT ? ph_shown_camera(world) : ph_world_camera(world);
}

ph_ray ph_screen_to_ray(ph_world *world, ph_vec2 screen) {
    if (world_check_finite(world, __func__, "screen", ph_v3(screen.x, screen.y, 0)) != PH_OK)
        return (ph_ray){0};
    const ph_camera camera = get_camera(world);
    return ph_camera_ray(&camera, input_get_aspect(world), screen);
}

bool ph_world_to_screen(ph_world *world, ph_vec3 point, ph_vec2 *screen) {
    const ph_camera camera = get_camera(world);
    return world_check_finite(world, __func__, "point", point) == PH_OK &&
           ph_camera_project(&camera, input_get_aspect(world), point, screen);
}

static ph_status attach(ph_world *world, void **self, ph_error *err) {
    (void)self, (void)err;
    tables_add_single(&world->tables, &ph_type_other_players);
    return input_provide_service(world);
}

const ph_system input_system = {
    .name = "input",
    .state = &ph_type_input_state,
    .attach = attach,
    .phases[PH_PHASE_INPUT] = advance_actions,
};
