#include "session/fake_backup.h"

#include <pthread.h>

PH_STRUCT(journey, PH_FIELD(uint64_t, arrival_tick));

#define CAVE "cave.scene.toml"

static bool is_in_cave(ph_world *w) { return strcmp(ph_level_path(w), CAVE) == 0; }

static void start_journey(ph_world *w) {
    if (is_in_cave(w)) PH_STATE(w, journey)->arrival_tick = ph_world_tick(w);
}

static void enter_when_preloaded(ph_world *w) {
    if (!is_in_cave(w) && ph_input(w, "go").held && ph_level_is_preloaded(w, "./" CAVE))
        ph_level_change(w, CAVE);
}

static const ph_game journey_game = {.version = PH_GAME_VERSION,
                                     .state = &ph_type_journey,
                                     .actions = {{.name = "go"}},
                                     .start = start_journey,
                                     .tick = enter_when_preloaded};

static rewind_fixture *open_journey(ph_play_desc play) {
    ph_scene *scene = load_scene("");
    if (!play.game) play.game = &journey_game;
    rewind_fixture *fixture = fixture_open((ph_session_desc){.scene = scene}, play);
    ph_scene_release(scene);
    return fixture;
}

static void write_cave(uint32_t object_count) {
    ph_buffer text = {0};
    for (uint32_t i = 0; i < object_count; i++) {
        const char *table = ph_arena_format(test_arena(), PLAIN("rock %u", ""), i);
        ph_buffer_append(&text, table, strlen(table));
    }
    test_write_bytes(CAVE, ph_buffer_bytes(&text));
    ph_buffer_free(&text);
}

static uint64_t get_arrival_tick(const rewind_fixture *fixture) {
    return (uint64_t)fixture_get_number(fixture, "state", "arrival_tick");
}

TEST(a_step_waits_for_a_polled_preload_also_after_a_branch) {
    write_cave(1000);
    rewind_fixture *fixture = open_journey((ph_play_desc){0});
    fixture_step(fixture, 50);
    fixture_set_input(fixture, "go", 1);
    fixture_step(fixture, 5);
    assert_int_equal(get_arrival_tick(fixture), 52);
    fixture_seek(fixture, 10);
    fixture_set_input(fixture, "go", 1);
    fixture_step(fixture, 5);
    assert_int_equal(get_arrival_tick(fixture), 12);
    assert_string_equal(fixture->log, "");
    fixture_close_all();
}

TEST(ticks_go_on_during_a_load_and_its_end_rewinds_replays_and_recovers) {
    write_cave(3000);
    rewind_fixture *fixture = open_journey((ph_play_desc){.backup = fake_backup_open(UINT64_MAX)});
    fixture_set_input(fixture, "go", 1);
    REQUIRE_OK(ph_session_resume(fixture->session, &test_error));
    while (get_arrival_tick(fixture) == 0)
        REQUIRE_OK(ph_session_advance(fixture->session, 1.0 / 60, NULL, &test_error));
    REQUIRE_OK(ph_session_pause(fixture->session, &test_error));
    const uint64_t tick = fixture_get_status(fixture).tick,
                   expected_hash = fixture_get_hash(fixture);

    ph_journal *journal = ph_session_copy_journal(fixture->session);
    rewind_fixture *replay = open_journey((ph_play_desc){.replay = journal});
    ph_journal_destroy(journal);
    fixture_step(replay, tick);
    assert_int_equal(fixture_get_hash(replay), expected_hash);

    test_write(CAVE, "broken");
    assert_int_equal(fixture_get_hash(open_journey(fake_backup_get_recovery())), expected_hash);
    fixture_seek(fixture, 0);
    fixture_step(fixture, tick);
    assert_int_equal(fixture_get_hash(fixture), expected_hash);
    REQUIRE_OK(ph_session_loop(fixture->session, 0, tick, &test_error));
    fixture_step(fixture, 2 * tick);
    assert_int_equal(fixture_get_hash(fixture), expected_hash);
    fixture_close_all();
}

TEST(polling_that_new_code_adds_inside_a_loop_ends) {
    write_cave(1);
    static const ph_game idle_game = {
        .version = PH_GAME_VERSION, .state = &ph_type_journey, .actions = {{.name = "go"}}};
    rewind_fixture *fixture = open_journey((ph_play_desc){.game = &idle_game});
    fixture_step(fixture, 10);
    fixture_set_input(fixture, "go", 1);
    fixture_step(fixture, 5);
    fixture_set_input(fixture, "go", 0);
    fixture_step(fixture, 5);
    REQUIRE_OK(ph_session_loop(fixture->session, 5, 20, &test_error));
    REQUIRE_OK(
        ph_session_reload(fixture->session, (ph_code){&journey_game, .id = 1}, NULL, &test_error));
    fixture_step(fixture, 14);
    assert_int_equal(get_arrival_tick(fixture), 12);
    const uint64_t expected_hash = fixture_get_hash(fixture);
    const uint32_t entry_count =
        ph_journal_get_info(ph_session_journal(fixture->session)).entry_count;
    fixture_step(fixture, 30);
    assert_int_equal(fixture_get_hash(fixture), expected_hash);
    assert_int_equal(ph_journal_get_info(ph_session_journal(fixture->session)).entry_count,
                     entry_count);
    assert_string_equal(fixture->log, "");
    fixture_close_all();
}

static void ignore_patch(void *context, ph_bytes patch) { (void)context, (void)patch; }
static void ignore_drop(void *context, uint64_t id) { (void)context, (void)id; }

static void record_level_thread(void *thread, uint64_t id, ph_bytes kept) {
    (void)id;
    if (ph_backup_is_level(kept)) *(pthread_t *)thread = pthread_self();
}

TEST(a_level_is_backed_up_on_its_own_thread_only_if_the_backup_allows_it) {
    write_cave(1);
    for (int is_allowed = 0; is_allowed < 2; is_allowed++) {
        pthread_t thread = 0;
        const ph_backup backup = {&thread, ignore_patch, record_level_thread, ignore_drop,
                                  is_allowed};
        rewind_fixture *fixture = open_journey((ph_play_desc){.backup = &backup});
        fixture_set_input(fixture, "go", 1);
        fixture_step(fixture, 2);
        REQUIRE(thread != 0);
        assert_int_equal(!pthread_equal(thread, pthread_self()), is_allowed);
        fixture_close_all();
    }
}

TEST(a_change_waits_for_its_preload_and_stop_waits_for_any) {
    write_cave(1000);
    test_write("mine.scene.toml", PLAIN("cart", ""));
    play_scene("");
    IN_TICK { assert_ok(ph_level_preload(world, CAVE)); }
    play_scene("");
    IN_TICK {
        assert_ok(ph_level_preload(world, CAVE));
        assert_ok(ph_level_preload(world, "mine.scene.toml"));
        assert_ok(ph_level_change(world, CAVE));
    }
    assert_true(ph_object_exists(ph_session_world(session),
                                 ph_object_find(ph_session_world(session), "rock 999")));
    assert_int_equal(ph_journal_get_info(ph_session_journal(session)).entry_count, 0);
}

TEST(a_broken_level_is_logged_and_can_be_entered_once_it_is_mended) {
    test_write(CAVE, "[[object]]\nname = \"a\"\nat = 3\n");
    play_scene("");
    IN_TICK {
        assert_rejected(ph_level_preload(world, "../" CAVE), PH_UNREADABLE, "leaves the project");
        assert_false(ph_level_is_preloaded(world, CAVE));
    }
    IN_TICK {
        assert_contains(get_log_text(), CAVE ":3:");
        assert_true(ph_level_is_preloaded(world, CAVE));
        assert_rejected(ph_level_change(world, CAVE), PH_WRONG_TYPE, CAVE ":3:");
    }
    write_cave(1);
    IN_TICK { assert_ok(ph_level_change(world, CAVE)); }
}

static const ph_geometry *enter_and_get_geometry(const char *path) {
    IN_TICK { assert_ok(ph_level_change(ph_session_world(session), path)); }
    return ph_session_frame(session)->meshes[0].parts[0].geometry;
}

TEST(levels_share_a_model_while_its_files_are_equal) {
    static const char level[] = "[mesh.rock]\nfile = \"rock.obj\"\n";
    static const char *const headers[] = {"", "mtllib rock.mtl\nusemtl stone\n"};
    test_write("rock.mtl", "newmtl stone\nKd 1 0 0\n");
    test_write("second.scene.toml", level);
    test_write("third.scene.toml", level);
    for (size_t i = 0; i < PH_COUNT(headers); i++) {
        const char *model =
            ph_arena_format(test_arena(), "%sv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", headers[i]);
        test_write("rock.obj", model);
        play_scene(level);
        const ph_geometry *first = ph_session_frame(session)->meshes[0].parts[0].geometry;
        assert_ptr_equal(enter_and_get_geometry("second.scene.toml"), first);
        test_write(i == 0 ? "rock.obj" : "rock.mtl",
                   i == 0 ? "v 0 0 0\nv 2 0 0\nv 0 1 0\nf 1 2 3\n" : "newmtl stone\nKd 0 1 0\n");
        assert_ptr_not_equal(enter_and_get_geometry("third.scene.toml"), first);
    }
}
