// Keeps each focus across frames, and exchanges it with the simulation through a `focus_action`.
#include "core/systems/menu/menu_navigation.h"

#include "base/strings.h"

void menu_free(menu *m) {
    ARRAY_FREE(m->controls);
    ARRAY_FREE(m->scopes);
}

static bool is_same(const widget *a, const widget *b) {
    return a->players == b->players && a->role == b->role && a->value == b->value &&
           text_equal(a->name, b->name);
}

focus_scope *menu_find_scope(const menu *m, uint32_t players) {
    for (uint32_t i = 0; i < m->scopes.count; i++) {
        if (m->scopes.items[i].players == players) return &m->scopes.items[i];
    }
    return NULL;
}

// Returns the index of the first control of `players`, or NO_FOCUS.
static uint32_t find_first(const widget *controls, uint32_t count, uint32_t players,
                           bool needs_keys) {
    for (uint32_t i = 0; i < count; i++) {
        if (controls[i].players == players && !(needs_keys && controls[i].pointer_only)) return i;
    }
    return NO_FOCUS;
}

uint32_t menu_find_first_focusable(const menu *m, uint32_t players) {
    return find_first(m->controls.items, m->controls.count, players, true);
}

// Returns the index in `controls` of the scope's focused control, or NO_FOCUS. A different menu
// resets the focus, even if it shares a button with the previous one.
static uint32_t carry_focus(const menu *m, const focus_scope *scope, const widget *controls,
                            uint32_t count) {
    const widget *old = menu_get_focused(m, scope);
    const uint32_t first = find_first(controls, count, scope->players, false);
    if (!old || first == NO_FOCUS) return NO_FOCUS;
    const uint32_t old_first =
        find_first(m->controls.items, m->controls.count, scope->players, false);
    if (!is_same(&controls[first], &m->controls.items[old_first])) return NO_FOCUS;
    uint32_t focus = NO_FOCUS;
    for (uint32_t i = first; i < count; i++) {
        if (is_same(old, &controls[i]) &&
            (focus == NO_FOCUS || i - first == scope->focus - old_first))
            focus = i;
    }
    return focus;
}

static void set_controls(menu *m, const widget *controls, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (!menu_find_scope(m, controls[i].players))
            ARRAY_PUSH(m->scopes, (focus_scope){controls[i].players, .focus = NO_FOCUS});
    }
    for (uint32_t i = 0; i < m->scopes.count; i++) {
        focus_scope *scope = &m->scopes.items[i];
        scope->focus = carry_focus(m, scope, controls, count);
        if (scope->focus != NO_FOCUS) continue;
        *scope = (focus_scope){scope->players, find_first(controls, count, scope->players, true),
                               .last_player = get_first_player(scope->players),
                               .held_channel_id = scope->held_channel_id};
    }
    m->controls.count = 0;
    for (uint32_t i = 0; i < count; i++) ARRAY_PUSH(m->controls, controls[i]);
}

// Returns NO_CHANNEL if `c` is NULL or has no `focus_action`, or if its player does not exist.
static uint32_t find_focus_channel(const ph_game *game, const widget *c) {
    return c && c->focus_action[0] && get_first_player(c->players) < input_get_player_count(game)
               ? input_find_action(game, c->focus_action, NULL)
               : NO_CHANNEL;
}

// Returns 0, which no control has as its value, if there is no such action.
static float read_focus_action(ph_world *world, const widget *c) {
    const uint32_t channel = find_focus_channel(world->game, c);
    return channel == NO_CHANNEL
               ? 0
               : input_read_channel(world, get_first_player(c->players), channel).x;
}

// Whether the simulation's input says that `c` has the focus.
static bool is_named_by_input(ph_world *world, const widget *c) {
    return read_focus_action(world, c) == c->value;
}

static uint32_t find_journaled_focus(const menu *m, ph_world *world, const focus_scope *scope) {
    uint32_t named = NO_FOCUS;
    for (uint32_t i = 0; i < m->controls.count; i++) {
        const widget *c = &m->controls.items[i];
        if (c->players == scope->players && (named == NO_FOCUS || i == scope->focus) &&
            is_named_by_input(world, c))
            named = i;
    }
    return named != NO_FOCUS ? named : menu_get_recorded_focus(m, world, scope);
}

// Makes each focus follow a seek, a replay and a script, unless a device is operating it.
static void follow_input(menu *m, ph_world *world) {
    for (uint32_t i = 0; i < m->scopes.count; i++) {
        focus_scope *scope = &m->scopes.items[i];
        if (scope->delivery_tick != ph_world_tick(world) + 1) scope->delivery_tick = 0;
        if (scope->delivery_tick == 0 && !scope->capture.active && !scope->pressed)
            scope->focus = find_journaled_focus(m, world, scope);
    }
}

void menu_hold_focus_action(const menu *m, focus_scope *scope, const menu_target *target) {
    const widget *c = menu_get_focused(m, scope);
    const uint32_t player = get_first_player(scope->players);
    if (player >= target->players->count) return;
    input_mapper *mapper = target->players->mappers[player];
    const uint32_t channel = find_focus_channel(target->game, c);
    const uint32_t previous = scope->held_channel_id - 1;
    if (previous != channel && previous < input_action_count(target->game))
        mapper_latch(mapper, previous, 0);
    if (c && channel != NO_CHANNEL) mapper_latch(mapper, channel, c->value);
    scope->held_channel_id = channel + 1;
}

void menu_update(menu *m, const menu_target *target, const widget *controls, uint32_t count) {
    const bool is_new_tick = m->updated_tick != ph_world_tick(target->world);
    m->updated_tick = ph_world_tick(target->world);
    set_controls(m, controls, count);
    follow_input(m, target->world);
    for (uint32_t i = m->scopes.count; i-- > 0;) {
        focus_scope *scope = &m->scopes.items[i];
        // A replayed tick drops what the mapper holds. Otherwise, holding the value again would
        // replace one that a script has queued for the next tick.
        const widget *focused = menu_get_focused(m, scope);
        if (is_new_tick || !focused || !is_named_by_input(target->world, focused))
            menu_hold_focus_action(m, scope, target);
        if (find_first(controls, count, scope->players, false) == NO_FOCUS)
            ARRAY_REMOVE(m->scopes, i);
    }
}

void menu_begin_frame(menu *m, ph_world *world, const ph_scene *newest) {
    draw_begin_frame(world, menu_get_aspect(m), newest);
    follow_input(m, world);
}

// For a control that the latest frame lacked: whether menu_update will give it the focus.
static bool will_have_focus(ph_world *world, const widget *control) {
    if (read_focus_action(world, control) != 0) return is_named_by_input(world, control);
    const canvas *c = draw_get_canvas(world);
    const draw_layer *layers[] = {&c->tick, &c->frame};
    for (size_t i = 0; i < PH_COUNT(layers); i++) {
        const widget *controls = layers[i]->controls.items;
        const uint32_t first =
            find_first(controls, layers[i]->controls.count, control->players, true);
        if (first != NO_FOCUS) return menu_predict_focus(world, &controls[first], control);
    }
    return menu_predict_focus(world, control->pointer_only ? NULL : control, control);
}

ph_control_state menu_get_state(const menu *m, ph_world *world, const widget *control) {
    const focus_scope *scope = menu_find_scope(m, control->players);
    const uint32_t hovered = input_captures_mouse(world) ? NO_FOCUS : menu_find_hovered(m);
    ph_control_state state = {0};
    bool is_known = false;
    for (uint32_t i = 0; i < m->controls.count; i++) {
        if (!is_same(&m->controls.items[i], control)) continue;
        is_known = true;
        state.focused |= i == scope->focus;
        state.hovered |= i == hovered;
    }
    state.pressed = state.focused && scope->pressed;
    if (!is_known) state.focused = will_have_focus(world, control);
    return state;
}
