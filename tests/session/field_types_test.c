// Fields of the engine's own value types, of size_t, and of two-dimensional arrays.
#include "session/rewind_fixture.h"

#include <playhead/describe.h>
#include <playhead/embed.h>

// clang-format off
PH_STRUCT(room,
    PH_FIELD(ph_transform, spawn),
    PH_FIELD(ph_bounds, walls),
    PH_FIELD(ph_ray, aim),
    PH_FIELD(ph_affine, pose),
    PH_FIELD(ph_mat4, projection),
    PH_FIELD(ph_hit, last_hit),
    PH_FIELD(size_t, selected, .initial = {0x1p64}),
    PH_FIELD(long, balance),
    PH_ARRAY_2D(int, tiles, 2, 3, .initial = {1}, .range = PH_BETWEEN(0, 9)),
    PH_ARRAY_2D(char, names, 2, 8, .initial_text = "none"),
    PH_ARRAY_2D(ph_object, doors, 1, 2),
    PH_LIST(ph_transform, route));

PH_STRUCT(wider_room,
    PH_ARRAY_2D(char, names, 3, 4),
    PH_ARRAY_2D(float, tiles, 3, 4, .initial = {7}),
    PH_FIELD(ph_transform, spawn),
    PH_FIELD(size_t, selected));
PH_STRUCT(transposed_room, PH_ARRAY_2D(int, tiles, 3, 2));
PH_STRUCT(flat_room, PH_ARRAY(int, tiles, 6));
PH_STRUCT(smaller_room, PH_ARRAY_2D(int, tiles, 1, 2));
// clang-format on

static const ph_game room_state = {PH_GAME_VERSION, .state = &ph_type_room};

#define ROOM(keys) PLAIN("hall", "[object.components.room]\n" keys) PLAIN("door", "")
#define COMPONENT_GAME(T) GAME(.components = {{.type = &ph_type_##T, .former_name = "room"}})

static ph_status set_state(const char *key, ph_value value) {
    return ph_session_edit(session, &(ph_edit){"state", key, value}, 1, &test_error);
}

static ph_status reload_game(const ph_game *game) {
    static ph_game games[8]; // the session uses its game until the next test destroys it
    static uint32_t id;
    REQUIRE(++id < PH_COUNT(games));
    games[id] = *game;
    return ph_session_reload(session, (ph_code){.game = &games[id], .id = id}, NULL, &test_error);
}

TEST(each_type_has_its_initial_value) {
    const room initial = PH_DEFAULT(room);
    assert_memory_equal(&initial.spawn, &PH_TRANSFORM_IDENTITY, sizeof initial.spawn);
    assert_true(initial.selected == SIZE_MAX && initial.tiles[1][2] == 1);
    assert_string_equal(initial.names[1], "none");
}

TEST(each_type_loads_from_a_scene_and_is_dumped_in_the_same_form) {
    play_game(ROOM("spawn = { at = [1, 2, 3], scale = 2 }\nwalls.max = [4, 5, 6]\n"
                   "aim.direction = [0, 0, -1]\nlast_hit = { object = 'door', distance = 3 }\n"
                   "pose.m = [[1, 0, 0, 7], [0, 1, 0, 8], [0, 0, 1, 9]]\n"
                   "selected = '18446744073709551614'\nbalance = -5000000000\n"
                   "tiles = [[1, 2, 3], [4, 5, 6]]\nnames = ['ann', 'bob']\n"
                   "doors = [['', 'door']]\nroute = [{ at = [0, 9, 0] }]"),
              COMPONENT_GAME(room));
    const room *hall = PH_READ(world, require_object("hall"), room);
    assert_vec3(hall->spawn.scale, 2, 2, 2, 0);
    assert_vec3(ph_affine_position(&hall->pose), 7, 8, 9, 0);
    assert_true(hall->walls.max.z == 6 && hall->aim.direction.z == -1);
    assert_true(hall->selected == SIZE_MAX - 1 && hall->balance == -5000000000);
    assert_true(hall->tiles[0][2] == 3 && hall->tiles[1][0] == 4);
    assert_string_equal(hall->names[1], "bob");
    assert_true(ph_object_equal(hall->doors[0][1], hall->last_hit.object));
    assert_vec3(PH_ITEMS(world, &hall->route, ph_transform)->scale, 1, 1, 1, 0);

    const ph_value dump = ph_world_dump(world, test_arena());
    const ph_value *dumped = ph_value_at(&dump, "objects.0.components.room");
    assert_true(ph_value_equal(ph_value_at(dumped, "tiles"),
                               (ph_value[]){PH_VALUES(PH_XYZ(1, 2, 3), PH_XYZ(4, 5, 6))}));
    assert_string_equal(ph_value_at(dumped, "selected")->text, "18446744073709551614");
    assert_string_equal(ph_value_at(dumped, "names.0")->text, "ann");
    assert_string_equal(ph_value_at(dumped, "doors.0.1")->text, "door");
}

TEST(an_invalid_value_is_rejected_with_its_row_and_column) {
    static const struct {
        const char *scene, *key, *cause;
    } cases[] = {
        {ROOM("tiles = [[1, 2, 3], [4, 5, 10]]"), "tiles.1.2", "0 to 9"},
        {ROOM("tiles = [[1, 2, 3], [4, 5]]"), "tiles.1", "an array of 3"},
        {ROOM("tiles = [1, 2, 3, 4, 5, 6]"), "tiles", "an array of 2"},
        {ROOM("names = ['a', '12345678']"), "names.1", "at most 7"},
        {ROOM("selected = -1"), "selected", "expected 0 to"},
        {ROOM("selected = '18446744073709551616'"), "selected", "expected a number"},
        {ROOM("spawn.scael = 1"), "spawn.scael", "scale"},
    };
    for (size_t i = 0; i < PH_COUNT(cases); i++) {
        assert_int_not_equal(try_play_game(cases[i].scene, COMPONENT_GAME(room)), PH_OK);
        assert_contains(test_error.key, cases[i].key);
        assert_contains(test_error.message, cases[i].cause);
    }
}

TEST(an_edit_sets_an_element_or_a_row_and_changes_the_hash) {
    play_game("", &room_state);
    const ph_edit edits[] = {
        {"state", "tiles.1.2", PH_VALUE(8)},        {"state", "tiles.0", PH_XYZ(4, 5, 6)},
        {"state", "names.1", PH_VALUE("cy")},       {"state", "spawn.at", PH_XYZ(1, 2, 3)},
        {"state", "projection.m.3.2", PH_VALUE(1)}, {"state", "selected", PH_VALUE(3)},
    };
    for (size_t i = 0; i < PH_COUNT(edits); i++) {
        const uint64_t before = ph_session_hash(session);
        REQUIRE_OK(set_state(edits[i].key, edits[i].value));
        assert_int_not_equal(ph_session_hash(session), before);
        const ph_value stored = get_world_value("state", edits[i].key);
        assert_true(ph_value_equal(&stored, &edits[i].value));
    }
    const room *state = PH_READ_STATE(world, room);
    assert_memory_equal(state->tiles, ((int[]){4, 5, 6, 1, 1, 8}), sizeof state->tiles);
    assert_true(state->projection.m[3][2] == 1 && state->names[0][0] == 'n');
    assert_error(set_state("tiles.2.0", PH_VALUE(1)), PH_UNKNOWN_KEY, "from 0 to 1");
    assert_error(set_state("tiles.0.3", PH_VALUE(1)), PH_UNKNOWN_KEY, "from 0 to 2");
    assert_error(set_state("names.0.0", PH_VALUE(1)), PH_UNKNOWN_KEY, "no keys inside");
}

TEST(an_edit_of_an_element_is_pending_as_its_whole_array) {
    play_game(ROOM("tiles = [[1, 2, 3], [4, 5, 6]]"), COMPONENT_GAME(room));
    const ph_edit edit = {"object:hall", "components.room.tiles.1.0", PH_VALUE(9)};
    REQUIRE_OK(ph_session_edit(session, &edit, 1, &test_error));
    uint32_t count;
    const ph_edit *pending = ph_session_pending(session, &count);
    assert_int_equal(count, 1);
    assert_string_equal(pending->key, "components.room.tiles");
    assert_true(
        ph_value_equal(&pending->value, (ph_value[]){PH_VALUES(PH_XYZ(1, 2, 3), PH_XYZ(9, 5, 6))}));
}

static void count_runs(ph_world *w) {
    static int run_count;
    PH_STATE(w, room)->tiles[1][2] = ++run_count;
}

TEST(verify_names_the_element_that_differs) {
    play_game("", GAME(.state = &ph_type_room, .tick = count_runs));
    assert_error(ph_session_verify(session, 1, &test_error), PH_DIVERGED, "tiles.1.2");
}

TEST(a_saved_game_keeps_each_value_exactly) {
    play_game("", &room_state);
    IN_TICK {
        room saved = PH_DEFAULT(room), loaded = PH_DEFAULT(room);
        saved.spawn.at = saved.walls.min = ph_v3(0.1f, -2, 3);
        saved.selected = SIZE_MAX - 12345;
        saved.tiles[1][0] = 9;
        saved.pose.m[2][3] = 0.3f;
        memcpy(saved.names[1], "second", sizeof "second");
        assert_ok(PH_SAVE(world, "slot", room, &saved));
        assert_ok(PH_LOAD(world, "slot", room, &loaded));
        assert_memory_equal(&loaded, &saved, offsetof(room, last_hit));
        assert_memory_equal(loaded.tiles, saved.tiles, sizeof saved.tiles);
        assert_memory_equal(loaded.names, saved.names, sizeof saved.names);
        assert_true(loaded.selected == saved.selected);

        wider_room wider = PH_DEFAULT(wider_room);
        memcpy(saved.names, (char[2][8]){"a", "b"}, sizeof saved.names);
        assert_ok(PH_SAVE(world, "slot", room, &saved));
        assert_ok(PH_LOAD(world, "slot", wider_room, &wider));
        assert_true(wider.tiles[1][0] == 9 && wider.tiles[1][3] == 7 && wider.tiles[2][0] == 7);
    }
}

TEST(a_reload_keeps_each_element_in_its_row_and_column) {
    play_game(ROOM("tiles = [[1, 2, 3], [4, 5, 6]]\nnames = ['ann', 'bob']\nspawn.at = [1, 2, 3]"),
              COMPONENT_GAME(room));
    assert_error(reload_game(COMPONENT_GAME(transposed_room)), PH_NEEDS_RESTART, "holds 3 items");
    REQUIRE_OK(reload_game(COMPONENT_GAME(wider_room)));
    const wider_room *hall = PH_READ(world, require_object("hall"), wider_room);
    assert_memory_equal(hall->tiles, ((float[]){1, 2, 3, 7, 4, 5, 6, 7, 7, 7, 7, 7}),
                        sizeof hall->tiles);
    assert_memory_equal(hall->names, "ann\0bob\0\0\0\0", sizeof hall->names);
    assert_true(hall->spawn.at.z == 3 && hall->selected == SIZE_MAX);
}

TEST(a_reload_drops_only_initial_elements_and_flattens_in_memory_order) {
    play_game(ROOM("tiles = [[2, 3, 1], [1, 1, 1]]"), COMPONENT_GAME(room));
    REQUIRE_OK(reload_game(COMPONENT_GAME(smaller_room)));
    assert_int_equal(PH_READ(world, require_object("hall"), smaller_room)->tiles[0][1], 3);

    play_game(ROOM("tiles = [[1, 2, 3], [4, 5, 6]]"), COMPONENT_GAME(room));
    assert_int_equal(reload_game(COMPONENT_GAME(smaller_room)), PH_NEEDS_RESTART);
    REQUIRE_OK(reload_game(COMPONENT_GAME(flat_room)));
    assert_int_equal(PH_READ(world, require_object("hall"), flat_room)->tiles[4], 5);
}

TEST(an_editor_receives_the_shape_of_each_field) {
    ph_buffer encoded = {0};
    ph_game_encode(&room_state, &encoded);
    const ph_game *decoded = ph_game_decode(ph_buffer_bytes(&encoded), test_arena(), &test_error);
    ph_buffer_free(&encoded);
    REQUIRE(decoded != NULL);
    for (uint32_t i = 0; i < ph_type_room.field_count; i++) {
        assert_int_equal(decoded->state->fields[i].row_length, ph_type_room.fields[i].row_length);
        assert_string_equal(decoded->state->fields[i].type->name,
                            ph_type_room.fields[i].type->name);
    }
}
