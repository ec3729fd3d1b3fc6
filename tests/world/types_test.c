// Declarations, state and lists.
#include "session_fixture.h"

#include <stdlib.h>

// clang-format off
PH_ENUM(mood, PH_OPTION(CALM, "calm"), PH_OPTION(ANGRY, "angry"));

PH_STRUCT(pocket,
    PH_FIELD(int, coins, .initial = {7}),
    PH_LIST(int, keys));

PH_STRUCT(guard,
    PH_FIELD(bool, awake, .initial = {1}),
    PH_FIELD(int8_t, rank, .initial = {-3}),
    PH_FIELD(uint16_t, badge),
    PH_FIELD(int64_t, steps),
    PH_FIELD(float, speed, .initial = {2}, .range = PH_BETWEEN(0, 10)),
    PH_FIELD(double, wage, .initial = {0.1}),
    PH_FIELD(mood, feeling, .initial = {ANGRY}),
    PH_FIELD(ph_vec2, gaze),
    PH_FIELD(ph_vec3, post, .initial = {1, 2, 3}),
    PH_FIELD(ph_vec4, zone),
    PH_FIELD(ph_color, coat),
    PH_FIELD(ph_quat, facing),
    PH_STRING(greeting, 8, .initial_text = "Halt!"),
    PH_FIELD(ph_text, story),
    PH_FIELD(ph_object, target),
    PH_FIELD(ph_material_id, armour),
    PH_ARRAY(int, loot, 3, .initial = {4}),
    PH_FIELD(pocket, purse),
    PH_LIST(ph_vec3, route));

PH_STRUCT(realm,
    PH_FIELD(bool, raining),
    PH_FIELD(int, score, .initial = {5}),
    PH_STRING(motto, 16),
    PH_LIST(int, numbers),
    PH_LIST(pocket, pockets));

PH_STRUCT(hasty, PH_FIELD(float, speed, .initial = {11}, .range = PH_BETWEEN(0, 10)));
// clang-format on

#define GUARDS GAME(.state = &ph_type_realm, .components = {{.type = &ph_type_guard}})
#define GUARD(name, keys) PLAIN(name, "[object.components.guard]\n" keys)

TEST(a_component_starts_with_the_initial_values_of_its_declaration) {
    play_game(GUARD("a", ""), GUARDS);
    const guard *g = PH_READ(world, require_object("a"), guard);
    assert_true(g->awake && g->rank == -3 && g->speed == 2 && g->wage == 0.1);
    assert_true(g->feeling == ANGRY && g->loot[2] == 4 && g->purse.coins == 7 && g->facing.w == 1);
    assert_vec3(g->post, 1, 2, 3, 0);
    assert_string_equal(g->greeting, "Halt!");
    assert_true(ph_object_is_none(g->target));
    assert_int_equal(PH_LENGTH(world, &g->route, ph_vec3), 0);
    assert_int_equal(PH_DEFAULT(guard).purse.coins, 7);
    assert_int_equal(PH_READ_STATE(world, realm)->score, 5);
}

TEST(every_kind_of_field_is_read_from_the_scene_and_given_back_by_key) {
    play_game("[materials.steel]\n" GUARD(
                  "a",
                  "awake = false\nrank = -128\nbadge = 65535\nsteps = 9007199254740993\n"
                  "speed = 10\nwage = 1e300\nfeeling = \"calm\"\ngaze = [1, 2]\n"
                  "zone = [1, 2, 3, 4]\ncoat = [0.5, 0, 1]\nfacing = [0, 90, 0]\n"
                  "greeting = \"Oi\"\nstory = \"Él\"\ntarget = \"later\"\narmour = \"steel\"\n"
                  "loot = [1, 2, 3]\npurse = { keys = [8, 9] }\nroute = [[0, 0, 1], [0, 0, 2]]")
                  PLAIN("later", ""),
              GUARDS);
    const guard *g = PH_READ(world, require_object("a"), guard);
    assert_true(!g->awake && g->rank == -128 && g->badge == 65535 && g->steps == 9007199254740993);
    assert_true(g->speed == 10 && g->wage == 1e300 && g->feeling == CALM && g->loot[2] == 3);
    assert_true(g->gaze.y == 2 && g->zone.w == 4 && g->coat.r == 0.5f && g->purse.coins == 7);
    assert_vec3(ph_quat_rotate(g->facing, ph_v3(1, 0, 0)), 0, 0, -1, 1e-6);
    assert_string_equal(g->greeting, "Oi");
    assert_string_equal(ph_text_read(world, g->story), "Él");
    assert_string_equal(ph_object_name(world, g->target), "later");
    assert_int_equal(g->armour.id, ph_material_find(world, "steel").id);
    assert_int_equal(PH_ITEMS(world, &g->purse.keys, int)[1], 9);
    assert_vec3(PH_ITEMS(world, &g->route, ph_vec3)[1], 0, 0, 2, 0);

    assert_string_equal(get_world_value("object:a", "components.guard.feeling").text, "calm");
    assert_string_equal(get_world_value("object:a", "components.guard.target").text, "later");
    assert_int_equal(get_world_value("object:a", "components.guard.purse.keys.1").integer, 9);
    assert_int_equal(get_world_value("state", "score").integer, 5);
}

TEST(a_bad_component_in_the_scene_rejects_play_with_its_location_and_key) {
    static const struct {
        const char *scene, *key, *cause;
    } cases[] = {
        {GUARD("a", "speed = 11"), "components.guard.speed", "0 to 10"},
        {GUARD("a", "speed = nan"), "components.guard.speed", "NaN"},
        {GUARD("a", "sped = 1"), "components.guard.sped", "speed"},
        {GUARD("a", "rank = 128"), "components.guard.rank", "127"},
        {GUARD("a", "feeling = \"sad\""), "components.guard.feeling", "calm"},
        {GUARD("a", "greeting = \"12345678\""), "components.guard.greeting", "at most 7"},
        {GUARD("a", "target = \"nobody\""), "components.guard.target", "nobody"},
        {GUARD("a", "loot = [1, 2]"), "components.guard.loot", "3"},
        {GUARD("a", "enabled = 1"), "components.guard.enabled", "true or false"},
    };
    for (size_t i = 0; i < PH_COUNT(cases); i++) {
        assert_int_not_equal(try_play_game(cases[i].scene, GUARDS), PH_OK);
        assert_contains(test_error.key, cases[i].key);
        assert_contains(test_error.message, cases[i].cause);
        assert_contains(test_error.file, "main.scene.toml");
        assert_int_equal(test_error.place.line, 5);
        assert_int_equal(ph_session_get_status(session).state, PH_EDITING);
    }
}

// Compiles `code` after the headers, and returns the compiler's errors, or "" on success.
static const char *get_compiler_errors(const char *code) {
    test_write("game.c", ph_arena_format(test_arena(), "#include <playhead/list.h>\n%s\n", code));
    setenv("FOLDER", test_directory(), 1);
    setenv("INCLUDE", SOURCE_DIR "/include", 1);
    // NOLINTNEXTLINE(bugprone-command-processor): the text is the test's
    const int status = system("cd \"$FOLDER\" && " C_COMPILER " -std=c17 -fsyntax-only -w "
                              "-I \"$INCLUDE\" game.c 2>errors");
    return status == 0 ? "" : (const char *)test_read(test_path("errors")).data;
}

TEST(the_compiler_rejects_a_pointer_or_an_undescribed_member_by_name) {
    assert_string_equal(get_compiler_errors("PH_STRUCT(a, PH_FIELD(int, n), PH_LIST(int, m));"),
                        "");
    assert_contains(get_compiler_errors("PH_STRUCT(a, PH_FIELD(char *, title));"),
                    "title is a raw pointer");
    assert_contains(get_compiler_errors("typedef int *ints; PH_STRUCT(a, PH_LIST(ints, rows));"),
                    "rows is a raw pointer");
    assert_contains(get_compiler_errors("PH_STRUCT(a, PH_FIELD(int, grid[2][3]));"),
                    "declare an array with PH_ARRAY or PH_ARRAY_2D");
    assert_contains(get_compiler_errors("PH_STRUCT(a, PH_FIELD(int, n), float stray);"),
                    "float stray is not described");
    assert_contains(
        get_compiler_errors("typedef struct { int n; } raw; PH_STRUCT(a, PH_FIELD(raw, r));"),
        "ph_type_raw");
    assert_contains(
        get_compiler_errors("PH_STRUCT(a, PH_LIST(int, m));"
                            "void f(ph_world *w, a *p) { PH_PUSH(w, &p->m, float, 1); }"),
        "error");
}

TEST(a_game_whose_descriptions_are_invalid_does_not_play) {
    const ph_type leaky = {.name = "leaky",
                           .kind = PH_KIND_STRUCT,
                           .size = 8,
                           .alignment = 4,
                           .fields = &(ph_field){.key = "known", .type = &ph_type_int},
                           .field_count = 1};
    assert_error(try_play_game("", GAME(.state = &leaky)), PH_CONFLICT, "bytes after \"known\"");
    assert_error(try_play_game("", GAME(.state = &ph_type_hasty)), PH_OUT_OF_RANGE, "hasty.speed");
    assert_error(try_play_game("", GAME(.state = &ph_type_int)), PH_WRONG_TYPE, "PH_STRUCT");
    assert_error(
        try_play_game("", GAME(.components = {{.type = &ph_type_guard}, {.type = &ph_type_guard}})),
        PH_CONFLICT, "twice");
    assert_error(try_play_game("", &(ph_game){.version = PH_GAME_VERSION + 1}), PH_TOO_NEW,
                 "version");
}

static uint64_t hash_state_with(int fill_byte, int score) {
    play_game("", GUARDS);
    IN_TICK {
        realm *state = PH_STATE(world, realm);
        memset(state, fill_byte, offsetof(realm, numbers));
        state->raining = true;
        state->score = score;
        memcpy(state->motto, "on", sizeof "on");
    }
    return ph_session_hash(session);
}

TEST(the_hash_covers_fields_and_neither_padding_nor_what_follows_a_string) {
    assert_int_equal(hash_state_with(0, 1), hash_state_with(0x55, 1));
    assert_int_not_equal(hash_state_with(0, 1), hash_state_with(0, 2));
}

TEST(a_pointer_for_reading_sees_later_writes_in_its_callback) {
    play_game(GUARD("a", "route = [[0, 0, 1]]"), GUARDS);
    IN_TICK {
        const realm *state = PH_READ_STATE(world, realm);
        const guard *g = PH_READ(world, require_object("a"), guard);
        const ph_vec3 *route = PH_ITEMS(world, &g->route, ph_vec3);
        PH_STATE(world, realm)->score = 9;
        PH_WRITE(world, require_object("a"), guard)->rank = 1;
        PH_WRITE_ITEMS(world, &PH_WRITE(world, require_object("a"), guard)->route, ph_vec3)
        [0].z = 5;
        assert_true(state->score == 9 && g->rank == 1 && route[0].z == 5);
    }
    ph_world *authored = ph_world_authored(world);
    const guard *g = PH_READ(authored, require_object("a"), guard);
    assert_true(g->rank == -3 && PH_ITEMS(authored, &g->route, ph_vec3)[0].z == 1);
}

TEST(reading_gives_the_present_value_after_writes_and_after_a_restore) {
    play_game(GUARD("a", "badge = 1"), GUARDS);
    ph_keyframe *start = ph_session_keyframe(session, &test_error);
    for (int round = 0; round < 2; round++) {
        IN_TICK { assert_int_equal(PH_READ(world, require_object("a"), guard)->badge, 1); }
        IN_TICK { PH_WRITE(world, require_object("a"), guard)->badge++; }
        IN_TICK { assert_int_equal(PH_READ(world, require_object("a"), guard)->badge, 2); }
        REQUIRE_OK(ph_session_restore(session, start, &test_error));
    }
    ph_keyframe_destroy(start);
}

TEST(a_list_does_what_a_plain_array_would) {
    play_game("", GUARDS);
    int model[2000] = {0};
    uint32_t length = 0;
    uint64_t seed = 1;
    for (int tick = 0; tick < 40; tick++) {
        IN_TICK {
            realm *state = PH_STATE(world, realm);
            const uint32_t resized = test_random(&seed, tick % 3 ? 20 : 1900);
            assert_ok(PH_RESIZE(world, &state->numbers, int, resized));
            while (length < resized) model[length++] = 0;
            for (length = resized; length < resized + 50; length++) {
                model[length] = (int)test_random(&seed, 1000);
                assert_ok(PH_PUSH(world, &state->numbers, int, model[length]));
            }
            const uint32_t erased = test_random(&seed, length--);
            assert_ok(PH_ERASE(world, &state->numbers, int, erased));
            memmove(&model[erased], &model[erased + 1], (length - erased) * sizeof(int));
        }
        const realm *state = PH_READ_STATE(world, realm);
        assert_int_equal(PH_LENGTH(world, &state->numbers, int), length);
        assert_memory_equal(PH_ITEMS(world, &state->numbers, int), model, length * sizeof(int));
    }
}

TEST(a_bad_change_to_a_list_is_rejected) {
    play_game("", GUARDS);
    IN_TICK {
        realm *state = PH_STATE(world, realm);
        assert_rejected(PH_ERASE(world, &state->numbers, int, 0), PH_OUT_OF_RANGE, "list of 0");
        assert_rejected(PH_RESIZE(world, &state->numbers, int, UINT32_MAX), PH_TOO_BIG, "MiB");
        assert_int_equal(PH_LENGTH(world, &state->numbers, int), 0);
    }
}

TEST(each_item_owns_the_lists_inside_it) {
    play_game("", GUARDS);
    IN_TICK {
        realm *state = PH_STATE(world, realm);
        assert_ok(PH_RESIZE(world, &state->pockets, pocket, 1));
        pocket *first = PH_WRITE_ITEMS(world, &state->pockets, pocket);
        assert_int_equal(first->coins, 7);
        assert_ok(PH_PUSH(world, &first->keys, int, 42));
        const pocket original = *first;
        assert_ok(PH_PUSH(world, &state->pockets, pocket, original));
        assert_ok(PH_ERASE(world, &state->pockets, pocket, 0));

        const pocket *copy = PH_ITEMS(world, &state->pockets, pocket);
        assert_int_equal(PH_LENGTH(world, &copy->keys, int), 1);
        assert_int_equal(PH_ITEMS(world, &copy->keys, int)[0], 42);
        assert_rejected(PH_LENGTH(world, &original.keys, int) == 0, PH_STALE_HANDLE, "freed");
    }
}

TEST(a_component_added_from_another_gets_lists_of_its_own) {
    play_game(GUARD("a", "route = [[0, 0, 1]]") PLAIN("b", ""), GUARDS);
    IN_TICK {
        assert_ok(
            PH_ADD(world, require_object("b"), guard, PH_READ(world, require_object("a"), guard)));
        assert_ok(ph_destroy(world, require_object("a")));
    }
    step_session(1);
    assert_int_equal(PH_LENGTH(world, &PH_READ(world, require_object("b"), guard)->route, ph_vec3),
                     1);
}

TEST(equal_texts_have_equal_ids_and_one_too_long_is_rejected) {
    play_scene("");
    char longest[1025] = {0};
    memset(longest, 'x', 1024);
    IN_TICK {
        const ph_text text = ph_text_make(world, "hello");
        const char *read = ph_text_read(world, text);
        for (int i = 0; i < 40; i++)
            assert_int_not_equal(ph_text_make(world, longest + 1 + i).id, 0);
        assert_string_equal(read, "hello");
        assert_int_equal(ph_text_make(world, "hello").id, text.id);
        assert_rejected(ph_text_make(world, longest).id == 0, PH_TOO_BIG, "1023");
    }
}
