#include "session/fake_backup.h"

static rewind_fixture *start_backed_up(uint64_t crash_tick) {
    fixture_close_all();
    return fixture_open((ph_session_desc){0},
                        (ph_play_desc){.seed = 3, .backup = fake_backup_open(crash_tick)});
}

static rewind_fixture *recover_from_backup(uint32_t newest_code) {
    ph_play_desc play = fake_backup_get_recovery();
    play.code_id = newest_code;
    return fixture_open((ph_session_desc){0}, play);
}

TEST(a_recovery_stands_before_the_fatal_tick_with_its_input_and_the_whole_history) {
    rewind_fixture *fixture = start_backed_up(900);
    fixture_step(fixture, 50);
    const uint64_t early = fixture_get_hash(fixture);
    fixture_set_input(fixture, "move", 1);
    fixture_reload(fixture, 1);
    fixture_step(fixture, 849);
    fixture_set_key(fixture, "tunable:height", "value", ph_value_number(4));
    const uint64_t last_good = fixture_get_hash(fixture);
    const ph_object player = ph_object_find(ph_session_world(fixture->session), "hero");
    fixture_set_input(fixture, "jump", 1);
    fixture_step(fixture, 1);

    rewind_fixture *recovered = recover_from_backup(1);
    assert_true(recovered->ticks_run < 100);
    assert_int_equal(fixture_get_status(recovered).state, PH_PAUSED);
    assert_int_equal(fixture_get_status(recovered).tick, 899);
    assert_int_equal(fixture_get_hash(recovered), last_good);
    assert_true(ph_object_exists(ph_session_world(recovered->session), player));
    assert_string_equal(recovered->log, "");
    fixture_step(recovered, 20);
    fixture_step(fixture, 19);
    assert_int_equal(fixture_get_hash(recovered), fixture_get_hash(fixture));
    fixture_seek(recovered, 50);
    assert_int_equal(fixture_get_hash(recovered), early);
    assert_int_equal(fixture_get_status(recovered).code_id, 0);
}

TEST(a_second_recovery_follows_a_branch_made_after_the_first) {
    fixture_step(start_backed_up(200), 200);
    rewind_fixture *recovered = recover_from_backup(0);
    fixture_seek(recovered, 120);
    fixture_set_input(recovered, "move", -1);
    fixture_step(recovered, 30);
    fixture_seek(recovered, 140);
    rewind_fixture *next = recover_from_backup(0);
    assert_int_equal(fixture_get_status(next).last_tick, 150);
    assert_int_equal(fixture_get_hash(next), fixture_get_hash(recovered));
}

static bool is_second_row_focused;

static void draw_menu(ph_world *w, float seconds) {
    (void)seconds;
    const ph_menu menu = {
        .controls = {{"Rumble", .setting = "rumble"}, {"Comfort", .setting = "comfort"}}};
    ph_ui_menu(w, &menu);
    is_second_row_focused = ph_ui_get_state(w, &menu.controls[1]).focused;
}

TEST(a_recovery_keeps_the_focus_of_a_menu_that_a_frame_callback_draws) {
    enum { KEY_DOWN = 81 };
    const ph_game *game = GAME(.frame = draw_menu);
    fixture_close_all();
    rewind_fixture *fixture =
        fixture_open((ph_session_desc){0}, (ph_play_desc){game, .backup = fake_backup_open(5)});
    ph_session_frame(fixture->session);
    REQUIRE_OK(ph_session_feed(
        fixture->session, &(ph_device_event){PH_DEVICE_KEY, KEY_DOWN, .down = true}, &test_error));
    fixture_step(fixture, 5);
    ph_play_desc play = fake_backup_get_recovery();
    play.game = game;
    rewind_fixture *recovered = fixture_open((ph_session_desc){0}, play);
    for (int i = 0; i < 3; i++) {
        ph_session_frame(recovered->session);
        fixture_step(recovered, 1);
    }
    REQUIRE(is_second_row_focused);
    fixture_close_all();
}

TEST(a_corrupt_keyframe_is_skipped) {
    rewind_fixture *fixture = start_backed_up(UINT64_MAX);
    fixture_step(fixture, 100);
    fake_backup_corrupt_latest();
    assert_int_equal(fixture_get_hash(recover_from_backup(0)), fixture_get_hash(fixture));
}

TEST(a_corrupt_journal_is_rejected_or_plays_safely) {
    rewind_fixture *fixture = fixture_start();
    fixture_set_input(fixture, "move", 1);
    fixture_step(fixture, 2);
    fixture_set_key(fixture, "object:extra", "", make_crate_table("extra", 1));
    REQUIRE_OK(ph_session_despawn(fixture->session, "top", &test_error));
    fixture_step(fixture, 2);
    ph_journal *journal = ph_session_copy_journal(fixture->session);
    ph_buffer bytes = {0};
    ph_journal_encode(journal, &bytes);
    // Without its last byte, the simulation version, it is a whole journal of release 0.1.
    for (size_t size = 0; size < bytes.size - 1; size++)
        assert_int_equal(ph_journal_patch(journal, (ph_bytes){bytes.data, size}, NULL),
                         PH_MALFORMED);
    assert_int_equal(ph_journal_get_info(journal).entry_count, 3);

    uint64_t seed = 1;
    for (size_t i = 0; i < bytes.size; i++) {
        const uint8_t flip = (uint8_t)(1 << test_random(&seed, 8));
        bytes.data[i] ^= flip;
        REQUIRE_OK(ph_session_stop(fixture->session, &test_error));
        const ph_play_desc replay = {
            .game = fixture_games, .paused = true, .replay = journal, .ignore_hashes = true};
        if (ph_journal_patch(journal, ph_buffer_bytes(&bytes), NULL) == PH_OK &&
            ph_session_play(fixture->session, &replay, NULL) == PH_OK)
            ph_session_step(fixture->session, 4, NULL);
        bytes.data[i] ^= flip;
    }
    ph_buffer_free(&bytes);
    ph_journal_destroy(journal);
}
