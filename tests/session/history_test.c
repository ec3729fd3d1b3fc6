#include "session/rewind_fixture.h"

#include "base/allocation.h"

#include <stdlib.h>

// Sixty ticks with a jump on tick 21.
static rewind_fixture *play_a_jump(void) {
    rewind_fixture *fixture = fixture_start();
    fixture_step(fixture, 20);
    fixture_set_input(fixture, "jump", 1);
    fixture_step(fixture, 1);
    fixture_set_input(fixture, "jump", 0);
    fixture_step(fixture, 39);
    return fixture;
}

TEST(a_seek_shows_a_tick_before_its_edits_and_a_step_plays_them) {
    rewind_fixture *fixture = fixture_start();
    fixture_step(fixture, 20);
    const uint64_t before = fixture_get_hash(fixture);
    fixture_set_key(fixture, "state", "jumps", ph_value_integer(50));
    fixture_seek(fixture, 20);
    assert_int_equal(fixture_get_hash(fixture), before);
    assert_true(fixture_get_status(fixture).has_future);
    assert_true(ph_session_frame(fixture->session)->cut);
    fixture_step(fixture, 1);
    assert_near(fixture_get_number(fixture, "state", "jumps"), 50, 0);
    assert_false(fixture_get_status(fixture).has_future);
}

TEST(a_seek_is_short_and_repeats_no_log_line) {
    rewind_fixture *fixture = play_a_jump();
    const uint64_t end = fixture_get_hash(fixture);
    for (uint64_t tick = 60; tick-- > 0;) {
        fixture->ticks_run = 0;
        fixture_seek(fixture, tick);
        assert_true(fixture->ticks_run < 20);
    }
    fixture_step(fixture, 60);
    assert_int_equal(fixture_get_hash(fixture), end);
    assert_string_equal(fixture->log, "jump;");
    assert_error(ph_session_seek(fixture->session, 61, &test_error), PH_OUT_OF_RANGE, "0 to 60");
}

TEST(input_in_the_past_replaces_the_future_which_can_come_back_once) {
    rewind_fixture *fixture = play_a_jump();
    const uint64_t end = fixture_get_hash(fixture);
    fixture_seek(fixture, 10);
    assert_error(ph_session_input(fixture->session, "jmup", ph_value_bool(true), &test_error),
                 PH_UNKNOWN_NAME, "jump");
    assert_int_equal(fixture_get_status(fixture).last_tick, 60);
    fixture_set_input(fixture, "move", 1);
    assert_int_equal(fixture_get_status(fixture).last_tick, 10);
    fixture_step(fixture, 70);
    assert_near(fixture_get_number(fixture, "state", "jumps"), 0, 0);

    REQUIRE_OK(ph_session_restore_future(fixture->session, &test_error));
    assert_int_equal(fixture_get_status(fixture).tick, 10);
    assert_int_equal(fixture_get_status(fixture).last_tick, 60);
    fixture_seek(fixture, 60);
    assert_int_equal(fixture_get_hash(fixture), end);
    assert_error(ph_session_restore_future(fixture->session, &test_error), PH_MISSING,
                 "no replaced");
}

TEST(the_past_runs_its_own_code_and_a_branch_the_newest) {
    rewind_fixture *fixture = play_a_jump();
    fixture_reload(fixture, 1);
    fixture_step(fixture, 10);
    const uint64_t end = fixture_get_hash(fixture);
    fixture_seek(fixture, 30);
    assert_int_equal(fixture_get_status(fixture).code_id, 0);
    fixture_step(fixture, 40);
    assert_int_equal(fixture_get_hash(fixture), end);

    fixture_seek(fixture, 30);
    const ph_edit unknown_key = {"object:guard", "components.sentinel.pace", ph_value_number(1)};
    assert_error(ph_session_edit(fixture->session, &unknown_key, 1, &test_error), PH_UNKNOWN_NAME,
                 "sentinel");
    assert_int_equal(fixture_get_status(fixture).code_id, 0);
    assert_int_equal(fixture_get_status(fixture).last_tick, 70);
    REQUIRE_OK(ph_session_branch(fixture->session, &test_error));
    fixture_step(fixture, 2);
    assert_near(fixture_get_number(fixture, "state", "bonus"), 1, 0);
}

TEST(a_reload_in_the_past_plays_the_same_input_through_the_new_code) {
    rewind_fixture *fixture = play_a_jump();
    fixture_seek(fixture, 10);
    fixture_reload(fixture, 1);
    assert_int_equal(fixture_get_status(fixture).last_tick, 60);
    fixture_step(fixture, 50);
    assert_near(fixture_get_number(fixture, "state", "jumps"), 1, 0);
    assert_near(fixture_get_number(fixture, "state", "bonus"), 0.5 + 50 * 0.25, 0);
    assert_string_equal(fixture->log, "jump;jump;");
}

static double measure_jump_speed(rewind_fixture *fixture) {
    fixture_step(fixture, 15);
    assert_int_equal(fixture_get_status(fixture).tick, 25);
    ph_world *w = ph_session_world(fixture->session);
    const double speed = (double)ph_body_velocity(w, ph_object_find(w, "hero")).y;
    fixture_step(fixture, 15);
    return speed;
}

TEST(each_pass_of_a_loop_uses_the_newest_code_and_values) {
    rewind_fixture *fixture = play_a_jump();
    REQUIRE_OK(ph_session_loop(fixture->session, 10, 40, &test_error));
    assert_false(fixture_get_status(fixture).can_restore_future);
    const double low = measure_jump_speed(fixture);
    assert_near(measure_jump_speed(fixture), low, 0);

    for (int step = 2; step <= 4; step++)
        fixture_set_key(fixture, "tunable:height", "value", ph_value_integer(step));
    fixture_reload(fixture, 1);
    assert_true(measure_jump_speed(fixture) > low + 2);
    assert_near(fixture_get_number(fixture, "state", "bonus"), 0.5 + 30 * 0.25, 0);
    fixture_reload(fixture, 3);
    measure_jump_speed(fixture);
    assert_string_equal(fixture->retired, "1 ");
    ph_journal *journal = ph_session_copy_journal(fixture->session);
    assert_int_equal(ph_journal_find(journal, 11) - ph_journal_find(journal, 10), 2);
    ph_journal_destroy(journal);

    ph_session_end_loop(fixture->session);
    fixture_step(fixture, 5);
    assert_int_equal(fixture_get_status(fixture).tick, 45);
}

TEST(a_clone_looks_at_other_ticks_and_leaves_the_session_alone) {
    rewind_fixture *fixture = play_a_jump();
    const uint64_t end = fixture_get_hash(fixture);
    fixture_seek(fixture, 25);
    const uint64_t now = fixture_get_hash(fixture);
    ph_session *clone = ph_session_clone(fixture->session, &test_error);
    REQUIRE(clone != NULL);
    assert_int_equal(ph_session_hash(clone), now);
    REQUIRE_OK(ph_session_seek(clone, 3, &test_error));
    REQUIRE_OK(ph_session_step(clone, 57, &test_error));
    assert_int_equal(ph_session_hash(clone), end);
    ph_session_destroy(clone);
    assert_int_equal(fixture_get_hash(fixture), now);
}

TEST(history_thins_within_its_budget_and_reaches_tick_0) {
    enum { BUDGET = 6 << 20 };
    fixture_close_all();
    rewind_fixture *fixture =
        fixture_open((ph_session_desc){.history_bytes = BUDGET}, (ph_play_desc){0});
    const uint64_t start = fixture_get_hash(fixture);
    for (int i = 0; i < 30; i++) {
        fixture_step(fixture, 100);
        assert_true(fixture_get_status(fixture).history_bytes <= BUDGET);
    }
    assert_true(fixture_get_status(fixture).history_bytes > BUDGET / 2);
    fixture_seek(fixture, 0);
    assert_int_equal(fixture_get_hash(fixture), start);
    fixture_seek(fixture, 777);
    assert_null(fixture_get_status(fixture).divergence);
}

TEST(old_code_counts_against_the_budget_and_is_retired_with_its_ticks) {
    enum { BUDGET = 2 << 20 };
    fixture_close_all();
    rewind_fixture *fixture =
        fixture_open((ph_session_desc){.history_bytes = BUDGET}, (ph_play_desc){0});
    for (uint32_t id = 1; id <= 60; id++) {
        fixture_step(fixture, 2);
        fixture_reload(fixture, id);
        assert_true(fixture_get_status(fixture).history_bytes <= BUDGET);
    }
    const uint64_t first = fixture_get_status(fixture).first_tick;
    assert_true(first > 60);
    assert_contains(fixture->retired, "0 1 2 3 ");
    assert_error(ph_session_seek(fixture->session, first - 1, &test_error), PH_OUT_OF_RANGE,
                 "expected");
    fixture_seek(fixture, first);
    fixture_step(fixture, 120 - first);
    REQUIRE_OK(ph_session_stop(fixture->session, &test_error));
    assert_contains(fixture->retired, " 59 60 ");
}

PH_STRUCT(cheat, PH_FIELD(int, honest), PH_LIST(int, draws));

static void count_in_a_static(ph_world *w, ph_object self) {
    static int calls;
    if (ph_world_tick(w) >= 5) PH_PUSH(w, &PH_WRITE(w, self, cheat)->draws, int, calls++);
}

#define HIDDEN_STATE_SCENE PLAIN("fair", "") PLAIN("sly", "[object.components.cheat]")
#define HIDDEN_STATE_GAME(function)                                                                \
    GAME(.components = {{.type = &ph_type_cheat, .fixed_update = (function)}})

TEST(a_run_that_differs_reports_it_once) {
    play_game(HIDDEN_STATE_SCENE, HIDDEN_STATE_GAME(count_in_a_static));
    step_session(10);
    REQUIRE_OK(ph_session_seek(session, 2, &test_error));
    assert_error(ph_session_step(session, 8, &test_error), PH_DIVERGED, "tick 5 ");
    assert_int_equal(ph_session_get_status(session).diverged_tick, 5);
    step_session(5);
    assert_string_equal(get_log_text(), "tick 5 differs from its recorded run\n");
    REQUIRE_OK(ph_session_seek(session, 4, &test_error));
    assert_null(ph_session_get_status(session).divergence);
}

TEST(verify_names_the_tick_the_object_and_the_field_of_hidden_state) {
    play_game(HIDDEN_STATE_SCENE, HIDDEN_STATE_GAME(count_in_a_static));
    assert_error(ph_session_verify(session, 10, &test_error), PH_DIVERGED,
                 "tick 5 differs when run again: object:sly components.cheat.draws.0 was");
}

static void write_through_stale_pointer(ph_world *w, ph_object self) {
    static cheat *cached;
    if (ph_world_tick(w) == 1) cached = PH_WRITE(w, self, cheat);
    if (cached && (ph_world_tick(w) == 1 || ph_world_tick(w) == 3)) cached->honest++;
}

TEST(verify_finds_a_write_through_a_kept_pointer) {
    play_game(HIDDEN_STATE_SCENE, HIDDEN_STATE_GAME(write_through_stale_pointer));
    step_session(2);
    assert_error(ph_session_verify(session, 10, &test_error), PH_DIVERGED, "tick 3 wrote");
}

TEST(verify_passes_a_deterministic_game) {
    rewind_fixture *fixture = fixture_start();
    fixture_set_input(fixture, "move", 1);
    REQUIRE_OK(ph_session_verify(fixture->session, 100, &test_error));
    rewind_fixture *plain = fixture_open((ph_session_desc){0}, (ph_play_desc){0});
    fixture_set_input(plain, "move", 1);
    fixture_step(plain, 100);
    assert_int_equal(fixture_get_hash(fixture), fixture_get_hash(plain));
}

static void apply_entry(rewind_fixture *fixture, const ph_journal_entry *entry) {
    const ph_value *items = entry->value.items;
    switch (entry->kind) {
    case PH_ENTRY_INPUT: fixture_set_input(fixture, entry->name, items[0].number); break;
    case PH_ENTRY_SPAWN: ph_session_spawn(fixture->session, entry->value, NULL); break;
    case PH_ENTRY_DESTROY: ph_session_despawn(fixture->session, entry->name, NULL); break;
    case PH_ENTRY_CODE: fixture_reload(fixture, (uint32_t)entry->value.integer); break;
    default: {
        const ph_edit edit = {items->items[0].text, items->items[1].text, items->items[2]};
        ph_session_edit(fixture->session, &edit, 1, NULL);
    }
    }
}

// Applies the journal's entries in order, through the public calls, to a session with no history.
static uint64_t compute_reference_hash(const rewind_fixture *fixture, uint64_t tick) {
    ph_journal *journal = ph_session_copy_journal(fixture->session);
    rewind_fixture *reference =
        fixture_open((ph_session_desc){.no_history = true}, (ph_play_desc){0});
    for (uint32_t i = 0; i < ph_journal_find(journal, tick); i++) {
        const ph_journal_entry entry = ph_journal_read(journal, i, test_arena());
        fixture_step(reference, entry.tick - fixture_get_status(reference).tick);
        apply_entry(reference, &entry);
    }
    fixture_step(reference, tick - fixture_get_status(reference).tick);
    const uint64_t hash = fixture_get_hash(reference);
    ph_journal_destroy(journal);
    ph_session_destroy(reference->session);
    reference->session = NULL;
    return hash;
}

static ph_edit random_edit(uint64_t *seed, const char *extra) {
    const double number = test_random(seed, 400) / 100.0;
    switch (test_random(seed, 6)) {
    case 0: return (ph_edit){"tunable:height", "value", ph_value_number(number)};
    case 1: return (ph_edit){"object:top", "at", make_vector(number, 2, 0)};
    case 2: return (ph_edit){"object:tower", "body.mass", ph_value_number(number + 0.1)};
    case 3: return (ph_edit){"object:goal", "trigger.half", make_vector(number + 0.1, 1, 1)};
    case 4: return (ph_edit){extra, "", make_crate_table("", number)};
    default: return (ph_edit){extra, "", {0}};
    }
}

// Calls may fail, such as on a duplicate name. Returns true if it stepped or sought.
static bool apply_random_action(rewind_fixture *fixture, uint64_t *seed, uint32_t *code_id) {
    ph_session *s = fixture->session;
    const uint32_t last = (uint32_t)fixture_get_status(fixture).last_tick;
    const char *extra = ph_arena_format(test_arena(), "object:edited %u", test_random(seed, 3));
    const char *spawned = ph_arena_format(test_arena(), "spawned %u", test_random(seed, 3));
    const ph_edit edit = random_edit(seed, extra);
    switch (test_random(seed, 16)) {
    case 0: fixture_set_input(fixture, "jump", test_random(seed, 2)); return false;
    case 1: fixture_set_input(fixture, "move", test_random(seed, 3) - 1.0); return false;
    case 2: ph_session_edit(s, &edit, 1, NULL); return false;
    case 3: ph_session_amend(s, &edit, 1, NULL); return false;
    case 4: ph_session_spawn(s, make_crate_table(spawned, 1), NULL); return false;
    case 5: ph_session_despawn(s, spawned, NULL); return false;
    case 6: fixture_reload(fixture, ++*code_id); return false;
    case 7: ph_session_restore_future(s, NULL); return false;
    case 8: ph_session_loop(s, last - PH_MIN(last, 12), last - PH_MIN(last, 2), NULL); return false;
    case 9: fixture_seek(fixture, last - test_random(seed, PH_MIN(last, 30) + 1)); return true;
    case 10:
        fixture_seek(fixture, test_random(seed, last + 1));
        fixture_seek(fixture, last);
        return true;
    default: fixture_step(fixture, 1 + test_random(seed, 12)); return true;
    }
}

TEST(any_mix_of_changes_and_seeks_visits_the_hashes_of_a_reference_run) {
    const char *rounds = getenv("PLAYHEAD_TEST_ROUNDS");
    for (uint64_t round = 0; round < (rounds ? strtoull(rounds, NULL, 10) : 4); round++) {
        uint64_t seed = round;
        uint32_t code_id = 0;
        rewind_fixture *fixture = fixture_start();
        for (int action = 0; action < 90; action++) {
            const bool moved = apply_random_action(fixture, &seed, &code_id);
            const ph_session_status status = fixture_get_status(fixture);
            if (status.divergence) FAIL("round %d: %s", (int)round, status.divergence->message);
            if (moved && fixture_get_hash(fixture) != compute_reference_hash(fixture, status.tick))
                FAIL("round %d, action %d: tick %d differs", (int)round, action, (int)status.tick);
        }
    }
}
