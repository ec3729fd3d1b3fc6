// Mouse, keyboard and pad input to the controls.
#include "core/systems/menu/menu_navigation.h"

#include "base/strings.h"
#include "core/systems/input/binds.h"

typedef enum navigation_action {
    NAV_LEFT,
    NAV_RIGHT,
    NAV_UP,
    NAV_DOWN,
    NAV_ACCEPT,
    NAV_NONE
} navigation_action;

// A player operates the controls that were drawn last, so that a shared menu takes
// over from the player's own. Returns NULL if the player has none.
static focus_scope *find_active_scope(const menu *m, uint32_t player) {
    for (uint32_t i = m->controls.count; i-- > 0;) {
        const widget *c = &m->controls.items[i];
        if ((c->players & 1u << player) && !c->pointer_only) return menu_find_scope(m, c->players);
    }
    return NULL;
}

// Positions, in UI units

static ph_vec2 get_pointer(const menu *m) {
    return point_to_units((ph_screen_point){.anchor = m->pointer}, menu_get_aspect(m));
}

static ph_vec2 get_control_point(const menu *m, const widget *c, float fraction) {
    return point_to_units(rect_get_point(c->area.rect, (ph_vec2){fraction, fraction}),
                          menu_get_aspect(m));
}

// Returns the pointer's X relative to `c`, from 0 at its left edge to 1.
static float get_local_pointer(const menu *m, const widget *c) {
    const float left = get_control_point(m, c, 0).x;
    return (get_pointer(m).x - left) / (get_control_point(m, c, 1).x - left);
}

uint32_t menu_find_hovered(const menu *m) {
    if (m->pointer_players == 0) return NO_FOCUS;
    const ph_vec2 pointer = get_pointer(m);
    const focus_scope *active = find_active_scope(m, get_first_player(m->pointer_players));
    for (uint32_t i = m->controls.count; i-- > 0;) {
        const widget *c = &m->controls.items[i];
        const bool is_operable = c->pointer_only ? (c->players & m->pointer_players) != 0
                                                 : active && c->players == active->players;
        if (is_operable && rect_contains(c->area.rect, pointer, menu_get_aspect(m)) &&
            (!c->area.is_clipped || rect_contains(c->area.clip, pointer, menu_get_aspect(m))))
            return i;
    }
    return NO_FOCUS;
}

static void set_focus(const menu *m, focus_scope *scope, const menu_target *target,
                      uint32_t index) {
    if (index == scope->focus) return;
    scope->focus = index;
    scope->delivery_tick = ph_world_tick(target->world) + 1;
    menu_hold_focus_action(m, scope, target);
}

// Returns the nearest control in `direction`, or wraps to the farthest in the opposite direction.
static uint32_t find_neighbour(const menu *m, const focus_scope *scope, ph_vec2 direction) {
    const float wrap_penalty = 1e6f;
    const ph_vec2 from = get_control_point(m, menu_get_focused(m, scope), 0.5f);
    float min_cost = INFINITY;
    uint32_t nearest = scope->focus;
    for (uint32_t i = 0; i < m->controls.count; i++) {
        const widget *c = &m->controls.items[i];
        const ph_vec2 to = get_control_point(m, c, 0.5f);
        const float along = (to.x - from.x) * direction.x + (to.y - from.y) * direction.y;
        const float across = fabsf((to.x - from.x) * direction.y - (to.y - from.y) * direction.x);
        const float cost = along + 3 * across + (along < 0 ? wrap_penalty : 0);
        if (c->players != scope->players || c->pointer_only || fabsf(along) < 1 || cost >= min_cost)
            continue;
        min_cost = cost;
        nearest = i;
    }
    return nearest;
}

// Settings

static ph_value next_count(const ph_field *field, int64_t current, int step) {
    static const int64_t rates[] = {0, 10, 30, 60, 90, 120, 144, 240};
    const int first = field->range.min > 0, count = (int)PH_COUNT(rates) - first;
    int index = 0;
    while (index + 1 < count && rates[first + index] < current) index++;
    return ph_value_integer(rates[first + (index + step + count) % count]);
}

static ph_value next_option(const ph_type *type, const char *current, int step) {
    uint32_t index = 0;
    while (!text_equal(type->options[index], current)) index++;
    return ph_value_text(type->options[(index + type->option_count + step) % type->option_count]);
}

static ph_value quantize_level(double level) {
    return ph_value_number(fmin(fmax(round(level * 20), 0), 20) / 20);
}

static void step_setting(const menu_target *target, const widget *c, const ph_field *field,
                         int step) {
    ph_arena arena = {0};
    ph_value value;
    ph_error err;
    settings_get(target->settings, target->game, c->name, &arena, &value, &err);
    switch (field->type->kind) {
    case PH_KIND_FLOAT: value = quantize_level(value.number + 0.1 * step); break;
    case PH_KIND_BOOL: value.boolean = !value.boolean; break;
    case PH_KIND_ENUM: value = next_option(field->type, value.text, step); break;
    default: value = next_count(field, value.integer, step); break;
    }
    settings_set(target->settings, target->game, c->name, &value, &err);
    ph_arena_free(&arena);
}

static bool find_setting_field(const widget *c, ph_field *field) {
    return c->role == ROLE_SETTING && settings_find_field(c->name, field, &(ph_error){0}) == PH_OK;
}

// Input handling

static void activate_focused(const menu *m, focus_scope *scope, const menu_target *target) {
    const widget *c = menu_get_focused(m, scope);
    scope->last_player = target->player;
    ph_field field;
    if (find_setting_field(c, &field)) {
        if (!is_slider(&field)) step_setting(target, c, &field, 1);
        return;
    }
    const uint32_t action = input_find_action(target->game, c->name, NULL);
    if (action == NO_CHANNEL) return; // a reload removed the action after the frame
    if (c->role == ROLE_BUTTON)
        mapper_tap(target->players->mappers[target->player], action, c->value);
    if (c->role == ROLE_REBIND)
        scope->capture = (capture){.active = true, .player = target->player};
}

static void drag_slider(const menu *m, const widget *c, const menu_target *target) {
    ph_field field;
    if (!find_setting_field(c, &field) || !is_slider(&field)) return;
    const ph_value value = quantize_level(
        (double)((get_local_pointer(m, c) - TRACK_START) / (TRACK_END - TRACK_START)));
    settings_set(target->settings, target->game, c->name, &value, &(ph_error){0});
}

static void follow_pointer(const menu *m, focus_scope *scope, const menu_target *target) {
    if (scope->capture.active || input_captures_mouse(target->world)) return;
    const uint32_t hovered = menu_find_hovered(m);
    const widget *focused = menu_get_focused(m, scope);
    if (scope->pressed) {
        drag_slider(m, focused, target);
    } else if (hovered != NO_FOCUS && m->controls.items[hovered].players == scope->players) {
        set_focus(m, scope, target, hovered);
    } else if (focused && focused->pointer_only) {
        set_focus(m, scope, target, menu_find_first_focusable(m, scope->players));
    }
}

static bool handle_click(const menu *m, const menu_target *target, bool down) {
    const uint32_t hovered = input_captures_mouse(target->world) ? NO_FOCUS : menu_find_hovered(m);
    // A release goes to every player.
    if (!(m->pointer_players & 1u << target->player)) return false;
    for (uint32_t i = 0; !down && i < m->scopes.count; i++) {
        focus_scope *scope = &m->scopes.items[i];
        if (scope->pressed && hovered == scope->focus) activate_focused(m, scope, target);
        scope->pressed = false;
    }
    if (!down || hovered == NO_FOCUS) return false;
    const widget *c = &m->controls.items[hovered];
    focus_scope *scope = menu_find_scope(m, c->players);
    set_focus(m, scope, target, hovered);
    ph_field field;
    const bool slides = find_setting_field(c, &field) && is_slider(&field);
    // A click on a slider's label must not set it to zero.
    scope->pressed = !slides || get_local_pointer(m, c) > TRACK_START - 0.04f;
    if (scope->pressed) drag_slider(m, c, target);
    return true;
}

static navigation_action get_navigation_action(uint32_t control, int sign) {
    static const char *const names[NAV_NONE][4] = {
        [NAV_LEFT] = {"left", "a", "pad.left"},
        [NAV_RIGHT] = {"right", "d", "pad.right"},
        [NAV_UP] = {"up", "w", "pad.up"},
        [NAV_DOWN] = {"down", "s", "pad.down"},
        [NAV_ACCEPT] = {"enter", "keypad_enter", "space", "pad.a"},
    };
    if (control == CONTROL_PAD_AXES) return sign < 0 ? NAV_LEFT : NAV_RIGHT;
    if (control == CONTROL_PAD_AXES + 1) return sign < 0 ? NAV_UP : NAV_DOWN;
    for (navigation_action i = 0; i < NAV_NONE; i++) {
        for (size_t n = 0; n < PH_COUNT(names[i]) && names[i][n]; n++) {
            if (text_equal(names[i][n], get_control_name(control))) return i;
        }
    }
    return NAV_NONE;
}

static bool handle_press(const menu *m, const menu_target *target, uint32_t control, int sign) {
    static const ph_vec2 directions[] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    const navigation_action navigation = get_navigation_action(control, sign);
    focus_scope *scope = find_active_scope(m, target->player);
    if (navigation == NAV_NONE || !scope) return false;
    if (menu_get_focused(m, scope)->pointer_only)
        set_focus(m, scope, target, menu_find_first_focusable(m, scope->players));
    const widget *focused = menu_get_focused(m, scope);
    scope->pressed = false;
    scope->last_player = target->player;
    ph_field field;
    if (navigation == NAV_ACCEPT) {
        activate_focused(m, scope, target);
    } else if (navigation <= NAV_RIGHT && find_setting_field(focused, &field)) {
        step_setting(target, focused, &field, (int)directions[navigation].x);
    } else {
        set_focus(m, scope, target, find_neighbour(m, scope, directions[navigation]));
    }
    return true;
}

// Converts a stick axis to presses, with hysteresis.
static int update_axis_direction(menu *m, uint32_t player, const ph_device_event *event) {
    if (event->code >= PH_COUNT(m->axis_directions[player])) return 0;
    int8_t *direction = &m->axis_directions[player][event->code];
    const int8_t before = *direction;
    if (fabsf(event->value.x) < 0.35f) *direction = 0;
    if (fabsf(event->value.x) > 0.6f) *direction = event->value.x < 0 ? -1 : 1;
    return *direction != before ? *direction : 0;
}

// Returns false if no rebind is waiting for the control.
static bool capture_control(const menu *m, const menu_target *target, uint32_t control) {
    for (uint32_t i = 0; i < m->scopes.count; i++) {
        focus_scope *scope = &m->scopes.items[i];
        // A key that no player binds yet is routed to any of them.
        const bool is_other_pad =
            control >= CONTROL_PAD_BUTTONS && target->player != scope->capture.player;
        if (!scope->capture.active || is_other_pad) continue;
        const uint32_t action =
            input_find_action(target->game, menu_get_focused(m, scope)->name, NULL);
        scope->capture.active =
            action != NO_CHANNEL && !text_equal(get_control_name(control), "escape");
        if (scope->capture.active)
            capture_add_control(&scope->capture, target, &target->game->actions[action], control);
        return true;
    }
    return false;
}

// Returns the player that a click is routed to. The pointer's own events all go to player 0.
static uint32_t find_mouse_player(const local_players *players) {
    for (uint32_t player = 0; player < players->count; player++) {
        if (players->shares_keyboard
                ? mapper_binds_control(players->mappers[player], CONTROL_MOUSE_BUTTONS)
                : players->devices[player].has_keyboard)
            return player;
    }
    return 0;
}

// Releases are always forwarded to the game, so that no control stays pressed.
bool menu_feed(menu *m, const menu_target *target, const ph_device_event *event) {
    const ph_vec2 value = event->value;
    if (event->kind == PH_DEVICE_VIEWPORT && value.x > 0 && value.y > 0)
        m->aspect = value.x / value.y;
    if (event->kind == PH_DEVICE_POINTER) m->pointer = value;
    if (event->kind == PH_DEVICE_POINTER || m->pointer_players != 0)
        m->pointer_players = 1u << find_mouse_player(target->players);
    for (uint32_t i = 0; i < m->scopes.count; i++) {
        focus_scope *scope = &m->scopes.items[i];
        if (event->kind == PH_DEVICE_FOCUS_LOST) scope->pressed = scope->capture.active = false;
        if (event->kind == PH_DEVICE_POINTER) follow_pointer(m, scope, target);
    }
    const uint32_t control = control_from_event(event);
    const int sign = event->kind == PH_DEVICE_PAD_AXIS
                         ? update_axis_direction(m, target->player, event)
                         : event->down || event->kind == PH_DEVICE_WHEEL;
    if (sign != 0) {
        m->pad_players &= ~(1u << target->player);
        m->pad_players |= (uint32_t)(control >= CONTROL_PAD_BUTTONS) << target->player;
    }
    if (!get_control_name(control)[0] || m->controls.count == 0) return false;
    if (sign != 0 && capture_control(m, target, control)) return true;
    if (control == CONTROL_MOUSE_BUTTONS) return handle_click(m, target, event->down);
    // Axis events are also forwarded, or the game would keep a stale value.
    return sign != 0 && handle_press(m, target, control, sign) && event->kind != PH_DEVICE_PAD_AXIS;
}
