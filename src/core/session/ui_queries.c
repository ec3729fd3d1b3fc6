// The calls of <playhead/ui.h> that read the session's state, which is outside the simulation.
#include "core/session/ui_queries.h"

menu_target session_get_menu_target(ph_session *session, uint32_t player) {
    const session_play *play = &session->play;
    return (menu_target){play->world, play->world->game, &play->players, &session->settings,
                         player};
}

ph_control_state ph_ui_get_state(ph_world *world, const ph_control *control) {
    if (draw_check_in_frame(world, __func__, "a control's state") != PH_OK)
        return (ph_control_state){0};
    widget query = {.players = layer_get_group(get_draw_layer(world, __func__))->options.players};
    ph_error err;
    if (ui_build_widget(world->game, control, &query, &err) == PH_OK)
        return menu_get_state(&world->session->play.menu, world, &query);
    world_report(world, __func__, &err);
    return (ph_control_state){0};
}

const char *ph_ui_get_bind_label(ph_world *world, uint32_t player, const char *action) {
    if (draw_check_in_frame(world, __func__, "a bind") != PH_OK ||
        world_check_text(world, __func__, "action", action) != PH_OK ||
        world_check_player(world, __func__, player) != PH_OK)
        return "";
    ph_error err;
    const uint32_t index = input_find_action(world->game, action, &err);
    if (index == NO_CHANNEL) {
        world_report(world, __func__, &err);
        return "";
    }
    const settings *s = &world->session->settings;
    const char *texts[PH_MAX_BINDS];
    const uint32_t count =
        settings_get_binds(s, world->game, player, &world->game->actions[index], texts);
    const bool uses_pad = world->session->play.menu.pad_players & 1u << player;
    for (uint32_t i = 0; i < count; i++) {
        if (bind_is_for_pad(texts[i]) == uses_pad)
            return key_layout_format_bind(&s->key_layout, texts[i], &world->scratch);
    }
    return count > 0 ? key_layout_format_bind(&s->key_layout, texts[0], &world->scratch) : "";
}
