#include "session/rewind_fixture.h"

static bool has_object(const rewind_fixture *fixture, const char *name) {
    return !ph_object_is_none(ph_object_try_find(ph_session_world(fixture->session), name));
}

static float get_height(const rewind_fixture *fixture, const char *name) {
    ph_world *w = ph_session_world(fixture->session);
    return ph_object_position(w, ph_object_find(w, name)).y;
}

TEST(an_edit_applies_at_once_and_stop_undoes_it) {
    rewind_fixture *fixture = fixture_start();
    fixture_set_key(fixture, "material:clay", "roughness", ph_value_number(0.25));
    fixture_set_key(fixture, "tunable:height", "value", ph_value_number(3));
    fixture_set_key(fixture, "state", "jumps", ph_value_integer(7));
    fixture_set_key(fixture, "object:guard", "components.sentry.pace", ph_value_number(4));
    assert_near(fixture_get_number(fixture, "material:clay", "roughness"), 0.25, 0);
    assert_near(fixture_get_number(fixture, "tunable:height", "value"), 3, 0);
    assert_near(fixture_get_number(fixture, "state", "jumps"), 7, 0);
    assert_near(fixture_get_number(fixture, "object:guard", "components.sentry.pace"), 4, 0);
    REQUIRE_OK(ph_session_stop(fixture->session, &test_error));
    assert_near(fixture_get_number(fixture, "material:clay", "roughness"), 0.5, 0);
    assert_near(fixture_get_number(fixture, "object:guard", "components.sentry.pace"), 2, 0);
}

TEST(a_rejected_batch_changes_nothing_and_names_its_key) {
    rewind_fixture *fixture = fixture_start();
    fixture_step(fixture, 5);
    const uint64_t before = fixture_get_hash(fixture);
    const struct {
        ph_edit edit;
        ph_status status;
    } cases[] = {
        {{"object:top", "body.friction", ph_value_number(-1)}, PH_OUT_OF_RANGE},
        {{"object:top", "body.frictoin", ph_value_number(1)}, PH_UNKNOWN_KEY},
        {{"object:nobody", "at", make_vector(0, 0, 0)}, PH_UNKNOWN_NAME},
        {{"object:tower", "at", make_vector(0, 0, 0)}, PH_UNKNOWN_NAME},
        {{"object:guard", "components.sentry.pace", ph_value_text("fast")}, PH_WRONG_TYPE},
        {{"object:top", "components.sentry.pace", ph_value_number(1)}, PH_MISSING},
        {{"state", "jumps", ph_value_number(0.5)}, PH_WRONG_TYPE},
        {{"physics", "rate", ph_value_integer(30)}, PH_WRONG_STATE},
    };
    for (size_t i = 0; i < PH_COUNT(cases); i++) {
        const ph_edit batch[] = {
            {"object:hero", "at", make_vector(0, 9, 0)}, {"object:tower", "", {0}}, cases[i].edit};
        assert_int_equal(ph_session_edit(fixture->session, batch, 3, &test_error), cases[i].status);
        assert_string_equal(test_error.key, cases[i].edit.key);
        assert_int_equal(fixture_get_hash(fixture), before);
    }
    ph_journal *journal = ph_session_copy_journal(fixture->session);
    assert_int_equal(ph_journal_get_info(journal).entry_count, 0);
    ph_journal_destroy(journal);
}

TEST(physics_follows_edits_of_poses_and_bodies) {
    rewind_fixture *fixture = fixture_start();
    fixture_set_key(fixture, "object:hero", "at", make_vector(-20, 10, 0));
    fixture_set_key(fixture, "object:hero", "body.gravity_scale", ph_value_number(0));
    fixture_step(fixture, 30);
    assert_near(get_height(fixture, "hero"), 10, 1e-4);
    fixture_set_key(fixture, "object:hero", "body.gravity_scale", ph_value_number(1));
    fixture_set_key(fixture, "object:hero", "body.radius", ph_value_number(2));
    fixture_step(fixture, 180);
    assert_near(get_height(fixture, "hero"), 2, 0.05);
    fixture_set_key(fixture, "object:floor", "body", (ph_value){0});
    fixture_step(fixture, 60);
    assert_true(get_height(fixture, "hero") < 0);
}

TEST(a_batch_creates_and_deletes_between_ticks) {
    rewind_fixture *fixture = fixture_start();
    const ph_edit batch[] = {{"object:extra", "", make_crate_table("ignored", 20)},
                             {"object:extra", "components.sentry", ph_value_table(NULL, 0)},
                             {"object:extra", "components.sentry.enabled", ph_value_bool(false)},
                             {"object:guard", "", {0}}};
    REQUIRE_OK(ph_session_edit(fixture->session, batch, PH_COUNT(batch), &test_error));
    assert_true(has_object(fixture, "extra"));
    assert_false(has_object(fixture, "guard"));
    fixture_step(fixture, 90);
    assert_near(get_height(fixture, "extra"), 0.5, 0.05);
    assert_near(fixture_get_number(fixture, "object:extra", "components.sentry.steps"), 0, 0);
}

TEST(a_spawn_that_waits_is_checked_against_the_edits_after_it) {
    rewind_fixture *fixture = fixture_start();
    REQUIRE_OK(ph_session_spawn(fixture->session, make_crate_table("a", 10), &test_error));
    fixture_set_key(fixture, "object:b", "", make_crate_table("b", 12));
    assert_error(ph_session_spawn(fixture->session, make_crate_table("a", 10), &test_error),
                 PH_CONFLICT, "\"a\"");
    assert_error(ph_session_spawn(fixture->session, make_crate_table("b", 10), &test_error),
                 PH_CONFLICT, "\"b\"");
    assert_false(has_object(fixture, "a"));
    fixture_step(fixture, 1);
    assert_true(has_object(fixture, "a"));
}

TEST(edits_replay_bit_for_bit_in_another_session) {
    fixture_close_all();
    rewind_fixture *fixture = fixture_open((ph_session_desc){0}, (ph_play_desc){.seed = 9});
    fixture_step(fixture, 10);
    fixture_set_key(fixture, "object:top", "body.velocity", make_vector(0.1, 3, 0));
    fixture_set_key(fixture, "object:extra", "", make_crate_table("extra", 2));
    fixture_step(fixture, 40);
    ph_journal *journal = ph_session_copy_journal(fixture->session);
    rewind_fixture *again =
        fixture_open((ph_session_desc){.no_history = true}, (ph_play_desc){.replay = journal});
    ph_journal_destroy(journal);
    fixture_step(again, 50);
    assert_int_equal(fixture_get_hash(again), fixture_get_hash(fixture));
}

TEST(nothing_can_be_edited_while_editing) {
    rewind_fixture *fixture = fixture_start();
    REQUIRE_OK(ph_session_stop(fixture->session, &test_error));
    const ph_edit edit = {"object:hero", "at", make_vector(0, 9, 0)};
    assert_error(ph_session_edit(fixture->session, &edit, 1, &test_error), PH_WRONG_STATE,
                 "play first");
}
