// Rebinding: the next controls that the player presses become a bind.
#include "core/systems/menu/menu_navigation.h"

#include "base/strings.h"
#include "core/systems/input/binds.h"

// How many controls one bind of the action has: 1, 2 or 4.
static uint32_t capture_length(const ph_action *action) {
    return action->kind == PH_STICK ? 4 : action->kind == PH_AXIS ? 2 : 1;
}

// Replaces the first bind of the same device type, so the keyboard and pad keep separate binds.
static void commit_bind(const menu_target *target, uint32_t player, const ph_action *action,
                        const char *text) {
    const char *texts[PH_MAX_BINDS];
    const uint32_t old_count =
        settings_get_binds(target->settings, target->game, player, action, texts);
    ph_value items[PH_MAX_BINDS];
    uint32_t count = 0;
    bool is_stored = false;
    for (uint32_t i = 0; i < old_count; i++) {
        const bool replaced = !is_stored && bind_is_for_pad(texts[i]) == bind_is_for_pad(text);
        if (replaced || !text_equal(texts[i], text))
            items[count++] = ph_value_text(replaced ? text : texts[i]);
        is_stored |= replaced;
    }
    if (!is_stored) {
        count = PH_MIN(count, PH_MAX_BINDS - 1);
        items[count++] = ph_value_text(text);
    }
    ph_error err;
    char key[sizeof err.key];
    settings_format_bind_key(player, action, key, sizeof key);
    const ph_value binds = ph_value_array(items, count);
    settings_set(target->settings, target->game, key, &binds, &err);
}

void capture_add_control(capture *c, const menu_target *target, const ph_action *action,
                         uint32_t control) {
    enum { RIGHT_STICK = CONTROL_PAD_AXES + 2, TRIGGERS = CONTROL_PAD_AXES + 4 };
    const bool is_stick = control >= CONTROL_PAD_AXES && control < TRIGGERS;
    if (is_stick && (action->kind == PH_BUTTON || c->count > 0)) return;
    const char *whole = control < RIGHT_STICK ? "pad.left_stick" : "pad.right_stick";
    text_append(c->text, sizeof c->text, "%s%s", c->count > 0 ? "/" : "",
                is_stick && action->kind == PH_STICK ? whole : get_control_name(control));
    c->active = !is_stick && ++c->count < capture_length(action);
    if (!c->active) commit_bind(target, c->player, action, c->text);
}
