// The value of the target "players", and its restoration from a saved moment.
#include "core/systems/input/action_state.h"

#include "base/value_literals.h"
#include "core/world/player_service.h"

static ph_value describe_action(ph_action_kind kind, ph_action_state state, ph_arena *arena) {
    const ph_value axes[] = {ph_value_float(state.value.x), ph_value_float(state.value.y)};
    const ph_value pair = ph_value_array(axes, PH_COUNT(axes));
    if (kind == PH_STICK) return ph_value_copy(arena, &pair);
    return kind == PH_AXIS ? axes[0] : ph_value_bool(state.held);
}

static ph_value describe_player(ph_world *world, uint32_t player, ph_arena *arena) {
    const uint32_t count = input_action_count(world->game);
    ph_member *actions = PH_ARENA_NEW(arena, ph_member, count);
    for (uint32_t i = 0; i < count; i++) {
        const ph_action *action = &world->game->actions[i];
        actions[i] =
            (ph_member){action->name,
                        .value = describe_action(
                            action->kind, ph_player_get_input(world, player, action->name), arena)};
    }
    const ph_player_status status = ph_player_get_status(world, player);
    return TABLE(arena, MEMBER("joined", ph_value_bool(status.joined)),
                 MEMBER("has_pad", ph_value_bool(status.has_pad)),
                 MEMBER("has_keyboard", ph_value_bool(status.has_keyboard)),
                 MEMBER("context", ph_value_text(input_get_context(world, player))),
                 MEMBER("actions", ph_value_table(actions, count)));
}

static const char *format_player_key(uint32_t player, ph_arena *arena) {
    return ph_arena_format(arena, "player_%u", player);
}

static ph_value describe_players(ph_world *world, ph_arena *arena) {
    const uint32_t count = input_get_player_count(world->game);
    ph_member *players = PH_ARENA_NEW(arena, ph_member, count);
    for (uint32_t player = 0; player < count; player++) {
        players[player] = (ph_member){format_player_key(player, arena),
                                      .value = describe_player(world, player, arena)};
    }
    return ph_value_table(players, count);
}

static void restore_players(ph_world *world, ph_value players) {
    for (uint32_t player = 0; player < input_get_player_count(world->game); player++) {
        const ph_value saved = get_value(&players, format_player_key(player, &world->scratch));
        const ph_value joined = get_value(&saved, "joined");
        ph_player_set_joined(world, player, joined.kind == PH_VALUE_BOOL && joined.boolean);
        ph_player_set_context(world, player, get_text(&saved, "context"));
    }
}

ph_status input_provide_service(ph_world *world) {
    static const player_service service = {describe_players, restore_players};
    return ph_system_provide(world, PLAYER_SERVICE_NAME, (player_service *)&service);
}
