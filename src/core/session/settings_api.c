// The settings API for engines and games.
#include "core/session/session_state.h"

static const ph_game *get_game(const ph_session *session) {
    return session->state == PH_EDITING ? NULL : session->play.world->game;
}

void session_apply_settings(ph_session *session) {
    if (session->state != PH_EDITING)
        players_use_settings(&session->play.players, &session->settings);
}

const ph_settings *ph_session_settings(const ph_session *session) {
    return &session->settings.values;
}

uint64_t ph_session_settings_serial(const ph_session *session) {
    return session->settings.revision;
}

ph_status ph_session_get_setting(const ph_session *session, const char *key, ph_arena *arena,
                                 ph_value *value, ph_error *err) {
    OWN_ERROR_IF_NULL(err);
    return settings_get(&session->settings, get_game(session), key ? key : "", arena, value, err);
}

static ph_status apply_setting(ph_session *session, const char *key, ph_value value,
                               ph_error *err) {
    const ph_status status = settings_set(&session->settings, get_game(session), key, &value, err);
    if (status == PH_OK) session_apply_settings(session);
    return status;
}

ph_status ph_session_set_setting(ph_session *session, const char *key, ph_value value,
                                 ph_error *err) {
    OWN_ERROR_IF_NULL(err);
    const ph_status status = session_check_idle(session, err);
    if (status != PH_OK) return status;
    session->frame = NULL;
    return apply_setting(session, key ? key : "", value, err);
}

void ph_session_restore_settings(ph_session *session, ph_value table, ph_problems *problems) {
    settings_restore(&session->settings, &table, problems);
    session_apply_settings(session);
}

ph_status ph_setting_set(ph_world *world, const char *key, ph_value value) {
    if (world->access == ACCESS_READ) return world_reject_write(world, __func__);
    if (world_check_text(world, __func__, "key", key) != PH_OK) return world->error.code;
    ph_session *session = world->session;
    const bool applies = world->access != ACCESS_SIMULATE || session->play.is_first_run;
    ph_error err;
    const ph_status status = applies ? apply_setting(session, key, value, &err)
                                     : settings_check(world->game, key, &value, &err);
    return status == PH_OK ? PH_OK : world_report(world, __func__, &err);
}

ph_value ph_setting_get(ph_world *world, const char *key) {
    ph_value value = {0};
    ph_error err;
    if (draw_check_in_frame(world, __func__, "a setting") == PH_OK &&
        ph_session_get_setting(world->session, key, &world->scratch, &value, &err) != PH_OK)
        world_report(world, __func__, &err);
    return value;
}

const char *ph_input_get_label(ph_world *world, const char *bind_text) {
    if (draw_check_in_frame(world, __func__, "a key's label") != PH_OK ||
        world_check_text(world, __func__, "bind_text", bind_text) != PH_OK)
        return "";
    return key_layout_format_bind(&world->session->settings.key_layout, bind_text, &world->scratch);
}
