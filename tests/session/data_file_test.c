// Data files in a session: pinning, reloading, and what history does with both.
#include "session/fake_backup.h"

#include <playhead/file_hosting.h>

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// clang-format off
PH_STRUCT(totals,
    PH_FIELD(int, sum), // of the file's number in each tick
    PH_FIELD(int, notified), // its number at the latest `file_changed`
    PH_FIELD(int, change_count));
// clang-format on

// Returns -1 for a missing file.
static int read_number(ph_world *w) {
    ph_bytes content;
    if (!ph_file_exists(w, "data/number.txt")) return -1;
    ph_file_read(w, "./data/../data/number.txt", &content);
    return (int)strtol((const char *)content.data, NULL, 10);
}

static void add_number(ph_world *w) { PH_STATE(w, totals)->sum += read_number(w); }

static void on_file_changed(ph_world *w, const char *path) {
    assert_string_equal(path, "data/number.txt");
    PH_STATE(w, totals)->notified = read_number(w);
    PH_STATE(w, totals)->change_count++;
}

static const ph_game game = {.version = PH_GAME_VERSION,
                             .state = &ph_type_totals,
                             .actions = {{.name = "go"}},
                             .tick = add_number,
                             .file_changed = on_file_changed};

static rewind_fixture *open_play(ph_play_desc play, size_t history_bytes) {
    ph_scene *scene = load_scene(FLOOR);
    play.game = &game;
    rewind_fixture *fixture =
        fixture_open((ph_session_desc){scene, .history_bytes = history_bytes}, play);
    ph_scene_release(scene);
    return fixture;
}

static void save_number(const rewind_fixture *fixture, const char *text) {
    test_write("data/number.txt", text);
    assert_int_equal(ph_session_refresh_files(fixture->session, PH_REFRESH_IMMEDIATE), 1);
}

// Runs 10 ticks with the number 1, then 10 with 100.
static rewind_fixture *play_two_versions(const ph_backup *backup) {
    fixture_close_all();
    test_write("data/number.txt", "1");
    rewind_fixture *fixture = open_play((ph_play_desc){.backup = backup}, 0);
    fixture_step(fixture, 10);
    save_number(fixture, "100");
    fixture_step(fixture, 10);
    return fixture;
}

#define assert_state(fixture, key, expected)                                                       \
    assert_near(fixture_get_number(fixture, "state", key), expected, 0)

TEST(a_save_notifies_the_game_and_a_seek_restores_the_earlier_content) {
    rewind_fixture *fixture = play_two_versions(NULL);
    assert_state(fixture, "sum", 1010);
    assert_state(fixture, "notified", 100);
    assert_contains(fixture->log, "\"data/number.txt\" changed");
    const uint64_t hash = fixture_get_hash(fixture);

    test_write("data/number.txt", "100");
    assert_int_equal(ph_session_refresh_files(fixture->session, PH_REFRESH_IMMEDIATE), 0);
    test_write("data/number.txt", "7"); // without a refresh, the play does not see it
    fixture_seek(fixture, 5);
    assert_state(fixture, "sum", 5);
    assert_state(fixture, "change_count", 0);
    fixture_step(fixture, 15);
    assert_int_equal(fixture_get_hash(fixture), hash);
    REQUIRE_OK(ph_session_verify(fixture->session, 20, &test_error));
    fixture_close_all();
}

TEST(a_branch_and_a_loop_use_the_newest_content) {
    rewind_fixture *fixture = play_two_versions(NULL);
    REQUIRE_OK(ph_session_loop(fixture->session, 2, 6, &test_error));
    fixture_step(fixture, 4);
    assert_state(fixture, "sum", 402);
    save_number(fixture, "1000");
    fixture_step(fixture, 4);
    assert_state(fixture, "sum", 4002);
    assert_state(fixture, "change_count", 1);

    fixture_seek(fixture, 1);
    fixture_set_input(fixture, "go", 1);
    fixture_step(fixture, 1);
    assert_state(fixture, "sum", 1001);
    fixture_close_all();
}

TEST(a_save_in_the_past_keeps_the_recorded_ticks_and_supersedes_later_saves) {
    rewind_fixture *fixture = play_two_versions(NULL);
    fixture_seek(fixture, 5);
    save_number(fixture, "2");
    assert_int_equal(fixture_get_status(fixture).last_tick, 20);
    fixture_step(fixture, 15);
    assert_state(fixture, "sum", 35);
    REQUIRE_OK(ph_session_restore_future(fixture->session, &test_error));
    fixture_seek(fixture, 20);
    assert_state(fixture, "sum", 1010);
    fixture_close_all();
}

TEST(a_replay_and_a_clone_need_no_file) {
    rewind_fixture *fixture = play_two_versions(NULL);
    ph_buffer encoded = {0};
    ph_journal_encode(ph_session_journal(fixture->session), &encoded);
    ph_journal *journal = ph_journal_create();
    REQUIRE_OK(ph_journal_patch(journal, ph_buffer_bytes(&encoded), &test_error));
    ph_buffer_free(&encoded);
    REQUIRE(remove(test_path("data/number.txt")) == 0);

    rewind_fixture *replay = open_play((ph_play_desc){.replay = journal}, 0);
    assert_int_equal(ph_session_refresh_files(replay->session, PH_REFRESH_IMMEDIATE), 0);
    fixture_step(replay, 20);
    assert_int_equal(fixture_get_hash(replay), fixture_get_hash(fixture));

    ph_session *clone = ph_session_clone(fixture->session, &test_error);
    REQUIRE_OK(ph_session_seek(clone, 3, &test_error));
    REQUIRE_OK(ph_session_step(clone, 17, &test_error));
    ph_session_destroy(clone);

    test_write("data/number.txt", "3");
    ph_journal_drop_files(journal);
    replay = open_play((ph_play_desc){.replay = journal, .ignore_hashes = true}, 0);
    fixture_step(replay, 20);
    assert_state(replay, "sum", 60);
    ph_journal_destroy(journal);
    fixture_close_all();
}

TEST(a_recovery_has_every_version_and_then_applies_a_save_that_it_missed) {
    play_two_versions(fake_backup_open(16));
    test_write("data/number.txt", "5");
    rewind_fixture *recovered = open_play(fake_backup_get_recovery(), 0);
    for (int i = 0; i < 2; i++)
        assert_int_equal(ph_session_refresh_files(recovered->session, PH_REFRESH_DEBOUNCED), 0);
    fixture_seek(recovered, 0);
    fixture_seek(recovered, 15);
    assert_state(recovered, "sum", 510);
    assert_int_equal(ph_session_refresh_files(recovered->session, PH_REFRESH_IMMEDIATE), 1);
    fixture_step(recovered, 1);
    assert_state(recovered, "sum", 515);
    fixture_close_all();
}

TEST(a_version_outlives_the_trimming_of_its_entry) {
    fixture_close_all();
    test_write("data/number.txt", "1");
    rewind_fixture *fixture = open_play((ph_play_desc){0}, 1);
    fixture_step(fixture, 1);
    save_number(fixture, "2");
    fixture_step(fixture, 99);
    REQUIRE(ph_journal_get_info(ph_session_journal(fixture->session)).first_tick > 1);
    assert_state(fixture, "sum", 199);
    assert_state(fixture, "change_count", 1);
    fixture_close_all();
}

TEST(a_debounced_refresh_waits_until_the_file_stops_changing) {
    rewind_fixture *fixture = play_two_versions(NULL);
    static const char *const partial_writes[] = {"", "4", "42"};
    for (size_t i = 0; i < PH_COUNT(partial_writes); i++) {
        test_write("data/number.txt", partial_writes[i]);
        assert_int_equal(ph_session_refresh_files(fixture->session, PH_REFRESH_DEBOUNCED), 0);
    }
    assert_int_equal(ph_session_refresh_files(fixture->session, PH_REFRESH_DEBOUNCED), 1);
    assert_state(fixture, "notified", 42);
    fixture_close_all();
}

TEST(deleting_and_creating_a_file_are_changes) {
    rewind_fixture *fixture = play_two_versions(NULL);
    REQUIRE(remove(test_path("data/number.txt")) == 0);
    assert_int_equal(ph_session_refresh_files(fixture->session, PH_REFRESH_IMMEDIATE), 1);
    assert_state(fixture, "notified", -1);
    assert_contains(fixture->log, "\"data/number.txt\" was deleted");
    save_number(fixture, "8");
    assert_state(fixture, "notified", 8);
    fixture_close_all();
}

TEST(a_failed_read_names_its_cause) {
    rewind_fixture *fixture = play_two_versions(NULL);
    REQUIRE(truncate(test_write("huge.bin", ""), PH_MAX_DATA_FILE_BYTES + 1) == 0);
    REQUIRE(symlink(SOURCE_DIR "/README.md", test_path("link.txt")) == 0);
    static const struct {
        const char *path;
        ph_status status;
        const char *message;
    } rows[] = {{"data/numbr.txt", PH_MISSING, "did you mean \"data/number.txt\""},
                {"huge.bin", PH_TOO_BIG, "64 MiB"},
                {"data", PH_UNREADABLE, "is a directory"},
                {"link.txt", PH_UNREADABLE, "symbolic link"},
                {"../number.txt", PH_UNREADABLE, "leaves the project"},
                {"/number.txt", PH_MALFORMED, "is absolute"},
                {"", PH_MALFORMED, "empty"},
                {NULL, PH_MISSING, "NULL"}};
    ph_world *w = ph_session_world(fixture->session);
    for (size_t i = 0; i < PH_COUNT(rows); i++) {
        ph_bytes content;
        assert_int_equal(ph_file_read(w, rows[i].path, &content), rows[i].status);
        assert_null(content.data);
        assert_contains(ph_world_error(w)->message, rows[i].message);
    }
    fixture_close_all();
}
