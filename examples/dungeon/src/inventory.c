// Items: lying on the floor, in a player's inventory, and in use.
#include "dungeon.h"

#define SCROLL_METRES 7

static const struct {
    const char *mesh, *description;
    int damage;
    float attack_speed;
} items[] = {
    [NO_ITEM] = {.description = "An empty slot."},
    [SWORD] = {"sword", "Sword. Light and quick.", 1, 1},
    [AXE] = {"axe", "Battle axe. Slow, but one blow fells a skeleton.", 2, 0.7f},
    [POTION] = {"potion", .description = "Healing potion. Restores every heart."},
    [SCROLL] = {"scroll", "Scroll of fire. Burns all the skeletons around you.", .damage = 10},
    [KEY] = {.mesh = "key"},
};

void spawn_loot(ph_world *world, item kind, ph_vec3 at) {
    ph_spawn(world, &(ph_spawn_desc){.prefab = "pieces/loot.prefab.toml",
                                     .at = at,
                                     .components = {PH_COMPONENT(loot, &(loot){kind})},
                                     .set = PH_TABLE(PH_KEY("item.mesh", items[kind].mesh))});
}

// Returns false if the inventory is full.
static bool add_item(inventory *bag, item kind) {
    for (int i = 0; i < SLOT_COUNT; i++) {
        if (bag->slots[i] != NO_ITEM) continue;
        bag->slots[i] = kind;
        return true;
    }
    return false;
}

void collect_loot(ph_world *world, ph_object self, ph_object other, const ph_event *event) {
    loot *state = PH_WRITE(world, self, loot);
    if (event->kind == PH_TRIGGER_EXIT || state->item == NO_ITEM) return;
    expedition *game = PH_STATE(world, expedition);
    if (state->item == KEY) {
        game->has_key = true; // it is shared, so that nobody can leave with it
    } else if (!add_item(&game->inventories[PH_READ(world, other, hero)->player], state->item)) {
        return;
    }
    state->item = NO_ITEM; // both heroes can touch it in one tick
    ph_sound_play(world, "collect", NULL);
    ph_destroy(world, ph_object_parent(world, self));
}

void spin_loot(ph_world *world, ph_object self, float seconds) {
    (void)seconds;
    ph_transform pose = ph_shown_transform(world, self);
    pose.rotation = ph_quat_from_angles(ph_v3(25, 120 * (float)ph_shown_seconds(world), 0));
    ph_show_transform(world, self, pose);
}

// Returns what is left in the slot.
static item use_item(ph_world *world, ph_object self, inventory *bag, item kind) {
    const ph_vec3 at = ph_object_position(world, self);
    if (kind == SWORD || kind == AXE) {
        const item previous = bag->weapon;
        bag->weapon = kind;
        return previous;
    }
    if (kind == POTION) {
        PH_WRITE(world, self, fighter)->health = (int)ph_tunable_int(world, "hearts");
        ph_sound_play(world, "chime", NULL);
    }
    if (kind == SCROLL) {
        damage_opponents(world, self, at, SCROLL_METRES, items[SCROLL].damage);
        emit_sparks(world, at, 24, 400);
    }
    return NO_ITEM;
}

static void equip_weapon(ph_world *world, ph_object self, item kind) {
    fighter *state = PH_WRITE(world, self, fighter);
    state->damage = items[kind].damage;
    state->attack_speed = items[kind].attack_speed;
    const ph_object weapon = PH_READ(world, self, hero)->weapon;
    ph_look look = ph_object_look(world, weapon);
    look.mesh = ph_mesh_find(world, items[kind].mesh);
    ph_object_set_look(world, weapon, look);
}

void update_inventory(ph_world *world, ph_object self, uint32_t player) {
    inventory *bag = &PH_STATE(world, expedition)->inventories[player];
    if (ph_player_get_input(world, player, "inventory").pressed) bag->is_open = !bag->is_open;
    const int slot = (int)ph_player_get_input(world, player, "use").value.x - 1;
    if (bag->is_open && slot >= 0 && slot < SLOT_COUNT) {
        bag->slots[slot] = use_item(world, self, bag, bag->slots[slot]);
        bag->is_open = false;
    }
    equip_weapon(world, self, bag->weapon);
}

// Returns the item of the slot that has the focus.
static item draw_slots(ph_world *world, const inventory *bag) {
    item focused = NO_ITEM;
    for (int i = 0; i < SLOT_COUNT; i++) {
        const ph_control slot = {"", .action = "use", .value = (float)i + 1,
                                 .material = ph_material_find(world, "slot")};
        ph_ui_begin(world, PH_UI_FILL, NULL); // so that both share one cell of the grid
        ph_ui_control(world, PH_UI_FILL, &slot);
        if (bag->slots[i] != NO_ITEM) draw_icon(world, PH_UI_FILL, bag->slots[i], 0);
        ph_ui_end(world);
        if (ph_ui_get_state(world, &slot).focused) focused = bag->slots[i];
    }
    return focused;
}

void draw_inventory(ph_world *world, uint32_t player) {
    const inventory *bag = &PH_READ_STATE(world, expedition)->inventories[player];
    if (!bag->is_open) return;
    const ph_ui_style skin = {.material = ph_material_find(world, "panel"),
                              .overflow = PH_OVERFLOW_WRAP};
    const ph_ui_box box = {.anchor = {(float)player, 1}, .size = {322, 246}};
    ph_ui_panel(world, box, &skin);
    ph_ui_begin(world, box, &(ph_ui_group){PH_LAYOUT_COLUMN, .gap = 10, .padding = 24});
    ph_ui_begin(world, (ph_ui_box){.size = {0, 134}, .fill = {1, 0}},
                &(ph_ui_group){PH_LAYOUT_GRID, .columns = 4, .rows = 2, .gap = 6});
    const item focused = draw_slots(world, bag);
    ph_ui_end(world);
    ph_ui_text(world, (ph_ui_box){.size = {0, 26}, .fill = {1, 0}}, &skin, "%s",
               items[focused].description);
    ph_ui_end(world);
}
