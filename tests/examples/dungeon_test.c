// Behaviour that the winning recording does not cover.
#include "dungeon.h"
#include "example_fixture.h"

#include <playhead/edit.h>

// USB usage ids, and SDL's gamepad buttons.
enum { KEY_ENTER = 40, KEY_BACKSPACE = 42, KEY_RIGHT = 79, KEY_RIGHT_SHIFT = 229 };
enum { PAD_A = 0, PAD_BACK = 4 };

static example_run *start_dungeon(void) {
    example_run *game = example_start(SOURCE_DIR "/examples/dungeon", &ph_game_descriptor);
    example_step(game, 1);
    return game;
}

static void tap_control(example_run *game, ph_device_event event) {
    for (int down = 1; down >= 0; down--) {
        event.down = down;
        REQUIRE_OK(ph_session_feed(game->session, &event, &test_error));
        example_step(game, 1);
    }
}

static void tap_key(example_run *game, uint32_t code) {
    tap_control(game, (ph_device_event){.kind = PH_DEVICE_KEY, .code = code});
}

static void tap_pad_button(example_run *game, uint32_t pad, uint32_t code) {
    tap_control(game, (ph_device_event){.kind = PH_DEVICE_PAD_BUTTON, .code = code, .pad = pad});
}

static void set_value(example_run *game, const char *target, const char *key, ph_value value) {
    REQUIRE_OK(ph_session_edit(game->session, &(ph_edit){target, key, value}, 1, &test_error));
}

static const expedition *get_state(example_run *game) {
    return PH_READ_STATE(game->world, expedition);
}

// Clears the cells that can be reached from (x, z).
static void flood_fill(floor_plan *plan, int x, int z) {
    if (!is_cell_open(plan, x, z)) return;
    plan->is_open[z][x] = false;
    for (int step = -1; step <= 1; step += 2) {
        flood_fill(plan, x + step, z);
        flood_fill(plan, x, z + step);
    }
}

// A ray from each open cell toward each side hits the walls exactly where the plan has rock.
static void assert_walls_match_plan(ph_world *world, const floor_plan *plan, int x, int z) {
    static const int sides[][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    for (size_t i = 0; i < PH_COUNT(sides); i++) {
        const int dx = sides[i][0], dz = sides[i][1];
        const ph_ray ray = {ph_vec3_add(get_cell_center(x, z), ph_v3(0, 1.5f, 0)),
                            {(float)dx, 0, (float)dz}};
        assert_int_equal(
            ph_cast_ray(world, ray, CELL_METRES, &(ph_filter){.layers = {"stone"}}, NULL),
            !is_cell_open(plan, x + dx, z + dz));
    }
}

TEST(each_floor_differs_and_is_connected_and_walled_with_one_key) {
    example_run *game = start_dungeon();
    floor_plan previous = {0};
    for (int attempt = 0; attempt < 6; attempt++) {
        floor_plan plan = get_state(game)->plan;
        assert_true(memcmp(plan.is_open, previous.is_open, sizeof plan.is_open) != 0);
        previous = plan;
        flood_fill(&plan, CENTER_CELL, CENTER_CELL);
        for (int z = 0; z < MAP_HEIGHT; z++) {
            for (int x = 0; x < MAP_WIDTH; x++) {
                assert_false(plan.is_open[z][x]);
                if (previous.is_open[z][x]) assert_walls_match_plan(game->world, &previous, x, z);
            }
        }
        int key_count = 0;
        PH_FOR_EACH (game->world, loot, each)
            key_count += PH_READ(game->world, each, loot)->item == KEY;
        assert_int_equal(key_count, 1);
        example_tap_action(game, "restart");
        game->world = ph_session_world(game->session);
    }
    example_stop(game);
}

TEST(the_second_player_joins_uses_its_own_inventory_and_leaves_on_a_shared_keyboard) {
    example_run *game = start_dungeon();
    tap_key(game, KEY_ENTER);
    assert_near(ph_rig_get(game->world, "knight/camera").view.area.z, 0.5, 0);
    assert_near(ph_rig_get(game->world, "ranger/camera").view.area.x, 0.5, 0);

    set_value(game, "state", "inventories.1.slots.1", PH_VALUE("axe"));
    example_tap_action(game, "inventory");
    tap_key(game, KEY_RIGHT_SHIFT);
    tap_key(game, KEY_RIGHT);
    tap_key(game, KEY_ENTER);
    const inventory *bags = get_state(game)->inventories;
    assert_true(bags[0].is_open && bags[0].weapon == SWORD);
    assert_true(!bags[1].is_open && bags[1].weapon == AXE && bags[1].slots[1] == SWORD);

    tap_key(game, KEY_BACKSPACE);
    assert_int_equal(PH_HOW_MANY(game->world, hero), 1);
    assert_near(ph_rig_get(game->world, "knight/camera").view.area.z, 1, 0);
    example_stop(game);
}

TEST(the_second_gamepad_joins_and_leaves) {
    example_run *game = start_dungeon();
    tap_pad_button(game, 1, PAD_A);
    assert_int_equal(PH_HOW_MANY(game->world, hero), 1);
    tap_pad_button(game, 2, PAD_A);
    assert_int_equal(PH_HOW_MANY(game->world, hero), 2);
    tap_pad_button(game, 2, PAD_BACK);
    assert_int_equal(PH_HOW_MANY(game->world, hero), 1);
    example_stop(game);
}

TEST(a_skeleton_ends_the_game_when_it_kills_the_last_hero) {
    example_run *game = start_dungeon();
    set_value(game, "object:knight/body", "components.fighter.health", PH_VALUE(1));
    example_set_position(
        game, "object:knight/body",
        ph_vec3_add(ph_object_position(game->world, PH_FIRST(game->world, skeleton)),
                    ph_v3(1, 0, 0)));
    example_step(game, 60);
    assert_int_equal(get_state(game)->stage, LOST);
    example_stop(game);
}
