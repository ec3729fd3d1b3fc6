// The focus in the journal. It is input that only the canvas stores, so it rewinds and shows in a
// recording, but is in no hash.
#include "core/systems/menu/menu_navigation.h"

#include "base/hash_functions.h"
#include "base/strings.h"
#include "base/text_map.h"

#include <stdlib.h>

#define INPUT_PREFIX "@focus "

enum { MENU_BITS = 20, CONTROL_BITS = 32 };

static uint32_t get_scope_index(uint32_t players) { return players % FOCUS_SCOPE_COUNT; }

static uint64_t hash_control(const widget *c) {
    return hash_bytes(&c->value, sizeof c->value, hash_combine(text_hash(c->name), c->role));
}

// Identifies a menu by `first`, its first control that takes the focus, and `c` within it. A key is
// never 0, and a double holds it exactly.
static uint64_t make_focus_key(const widget *first, const widget *c) {
    const uint64_t menu_hash = (first ? hash_control(first) : 0) % (1 << MENU_BITS) | 1;
    return menu_hash << CONTROL_BITS | (uint32_t)hash_control(c);
}

static uint64_t get_focus_key(const menu *m, const widget *c) {
    const uint32_t first = menu_find_first_focusable(m, c->players);
    return make_focus_key(first == NO_FOCUS ? NULL : &m->controls.items[first], c);
}

bool menu_predict_focus(ph_world *world, const widget *first, const widget *c) {
    const uint64_t recorded = draw_get_canvas(world)->focus.keys[get_scope_index(c->players)];
    const uint64_t key = make_focus_key(first, c);
    if (key >> CONTROL_BITS == recorded >> CONTROL_BITS) return key == recorded;
    return first && key == make_focus_key(first, first);
}

// Returns the index of the first control that has the key of `scope_index`, or NO_FOCUS.
static uint32_t find_recorded_control(const menu *m, const canvas *c, uint32_t scope_index) {
    const uint64_t key = c->focus.keys[scope_index];
    for (uint32_t i = 0; key != 0 && i < m->controls.count; i++) {
        const widget *control = &m->controls.items[i];
        if (get_scope_index(control->players) == scope_index && get_focus_key(m, control) == key)
            return i;
    }
    return NO_FOCUS;
}

uint32_t menu_get_recorded_focus(const menu *m, ph_world *world, const focus_scope *scope) {
    const canvas *c = draw_get_canvas(world);
    const uint32_t scope_index = get_scope_index(scope->players);
    if (scope->focus < m->controls.count &&
        get_focus_key(m, &m->controls.items[scope->focus]) == c->focus.keys[scope_index])
        return scope->focus;
    const uint32_t index = find_recorded_control(m, c, scope_index);
    return index != NO_FOCUS ? index : menu_find_first_focusable(m, scope->players);
}

// Returns the key that the next tick should have.
static uint64_t get_next_key(const menu *m, ph_world *world, uint32_t scope_index) {
    for (uint32_t i = 0; i < m->scopes.count; i++) {
        const focus_scope *scope = &m->scopes.items[i];
        if (get_scope_index(scope->players) != scope_index ||
            scope->delivery_tick != ph_world_tick(world) + 1)
            continue;
        const widget *focused = menu_get_focused(m, scope);
        return focused && !focused->focus_action[0] ? get_focus_key(m, focused) : 0;
    }
    // A menu that has closed opens again with its initial focus.
    const canvas *c = draw_get_canvas(world);
    const bool has_closed = m->updated_tick == ph_world_tick(world) && !m->is_partial &&
                            find_recorded_control(m, c, scope_index) == NO_FOCUS;
    return has_closed ? 0 : c->focus.keys[scope_index];
}

uint32_t menu_list_focus_inputs(const menu *m, ph_world *world,
                                focus_input inputs[FOCUS_SCOPE_COUNT]) {
    const canvas *c = draw_get_canvas(world);
    uint32_t count = 0;
    for (uint32_t i = 0; i < FOCUS_SCOPE_COUNT; i++) {
        if (m->scopes.count == 0 && c->focus.keys[i] == 0) continue;
        inputs[count].key = get_next_key(m, world, i);
        if (inputs[count].key == c->focus.keys[i]) continue;
        text_format(inputs[count].name, sizeof inputs[count].name, INPUT_PREFIX "%u", i);
        count++;
    }
    return count;
}

void menu_apply_focus_input(ph_world *world, const char *name, double key) {
    const char *scope_index = text_strip_prefix(name, INPUT_PREFIX);
    if (!scope_index || !(key >= 0 && key < 0x1p53)) return;
    draw_get_canvas(world)->focus.keys[get_scope_index((uint32_t)strtoul(scope_index, NULL, 10))] =
        (uint64_t)key;
}
