#include "world/session_fixture.h"

#include <playhead/history.h>
#include <playhead/reload.h>

// clang-format off
PH_STRUCT(patrol,
    PH_FIELD(int, laps, .initial = {2}, .range = PH_AT_LEAST(0)),
    PH_FIELD(bool, cleared),
    PH_LIST(int, route));
// clang-format on

typedef void routine(ph_world *w, ph_object self, ph_coroutine *co);

#define GUARD(name, more) PLAIN(name, "[object.components.patrol]\n" more)

static const ph_game *make_game(routine *code) {
    ph_game *game = PH_ARENA_NEW(test_arena(), ph_game, 1);
    *game = *GAME(.components = {{.type = &ph_type_patrol, .coroutine = code}});
    return game;
}

static void trace_tick(ph_world *w, const char *label) {
    append_trace("%s %d", label, (int)ph_world_tick(w));
}

static void run_patrol(ph_world *w, ph_object self, ph_coroutine *co) {
    patrol *my = PH_LOCALS(co, patrol);
    PH_RESUME(co) {
        for (; my->laps > 0; my->laps--) {
            trace_tick(w, "out");
            ph_object_move(w, self, ph_v3(1, 0, 0));
            PH_WAIT_TICKS(outward, 3);
            trace_tick(w, "back");
            PH_WAIT_SECONDS(homeward, 0.1f);
        }
        PH_WAIT_UNTIL(orders, my->cleared);
        trace_tick(w, "done");
    }
}

static void reload_game(const ph_game *game, uint32_t id) {
    REQUIRE_OK(ph_session_reload(session, (ph_code){.game = game, .id = id}, NULL, &test_error));
}

// Stops before the test arena, which holds the reloaded game, is freed.
static void end_play(void) { REQUIRE_OK(ph_session_stop(session, &test_error)); }

static void trace_dt(ph_world *w, ph_object self, ph_coroutine *co) {
    (void)w, (void)self;
    append_trace("%.3f", (double)ph_coroutine_dt(co));
}

TEST(it_knows_the_length_of_its_tick) {
    play_game("[physics]\nrate = 40\n" GUARD("a", ""), make_game(trace_dt));
    step_session(1);
    assert_trace("0.025");
    end_play();
}

TEST(it_waits_for_ticks_seconds_and_a_condition) {
    play_game(GUARD("a", ""), make_game(run_patrol));
    step_session(30);
    assert_trace("out 1; back 4; out 10; back 13");
    IN_TICK {
        assert_true(PH_RUNNING(world, require_object("a"), patrol));
        PH_WRITE(world, require_object("a"), patrol)->cleared = true;
    }
    step_session(5);
    assert_trace("done 31");
    assert_false(PH_RUNNING(world, require_object("a"), patrol));
    assert_vec3(get_position("a"), 2, 0, 0, 0);
}

static void run_zero_waits(ph_world *w, ph_object self, ph_coroutine *co) {
    (void)self;
    PH_RESUME(co) {
        PH_WAIT_TICKS(none, 0);
        trace_tick(w, "ticks");
        PH_WAIT_SECONDS(negative, -1);
        trace_tick(w, "seconds");
        PH_WAIT_UNTIL(already, true);
        trace_tick(w, "until");
        PH_WAIT_SECONDS(forever, HUGE_VAL);
        trace_tick(w, "never");
    }
}

TEST(it_never_resumes_in_the_pass_in_which_it_waited) {
    play_game(GUARD("a", ""), make_game(run_zero_waits));
    step_session(10);
    assert_trace("ticks 2; seconds 3; until 4");
}

TEST(a_game_starts_restarts_and_stops_one) {
    play_game(PLAIN("a", ""), make_game(run_patrol));
    IN_TICK {
        assert_false(PH_RUNNING(world, require_object("a"), patrol));
        assert_ok(PH_STOP(world, require_object("a"), patrol));
        assert_rejected(PH_START(world, require_object("a"), patrol, &(patrol){.laps = -1}) !=
                            PH_OK,
                        PH_OUT_OF_RANGE, "-1");
        assert_ok(
            PH_START(world, require_object("a"), patrol, &(patrol){.laps = 1, .cleared = true}));
    }
    step_session(1);
    IN_TICK { assert_ok(PH_START(world, require_object("a"), patrol, NULL)); }
    step_session(4);
    IN_TICK { assert_ok(PH_STOP(world, require_object("a"), patrol)); }
    step_session(30);
    assert_trace("out 1; out 3; back 6");
    assert_int_equal(PH_READ(world, require_object("a"), patrol)->laps, 2);

    IN_TICK {
        const ph_object spawned = ph_spawn(world, &(ph_spawn_desc){.name = "b"});
        assert_ok(PH_START(world, spawned, patrol, NULL));
    }
    step_session(1);
    assert_trace("out 40");
}

static void restart_self(ph_world *w, ph_object self, ph_coroutine *co) {
    patrol *my = PH_LOCALS(co, patrol);
    PH_RESUME(co) {
        trace_tick(w, "top");
        PH_PUSH(w, &my->route, int, my->laps);
        PH_WAIT_TICKS(rest, 2);
        if (--my->laps > 0) PH_START(w, self, patrol, my);
    }
}

TEST(one_can_start_itself_over_with_its_own_variables) {
    play_game(GUARD("a", ""), make_game(restart_self));
    step_session(12);
    assert_trace("top 1; top 4");
    const patrol *after = PH_READ(world, require_object("a"), patrol);
    assert_int_equal(PH_LENGTH(world, &after->route, int), 2);
    assert_int_equal(PH_ITEMS(world, &after->route, int)[0], 2);
}

TEST(it_ends_with_its_object_and_holds_still_while_disabled) {
    play_game(GUARD("a", "") GUARD("b", "enabled = false"), make_game(run_patrol));
    step_session(1);
    IN_TICK { ph_destroy(world, require_object("a")); }
    step_session(10);
    assert_trace("out 1");
    IN_TICK {
        PH_ENABLE(world, require_object("b"), patrol, true);
        PH_ADD(world, ph_spawn(world, &(ph_spawn_desc){.name = "heir"}), patrol, NULL);
    }
    step_session(1);
    assert_trace("out 13; out 14");
}

TEST(it_rewinds) {
    play_game(GUARD("a", "cleared = true"), make_game(run_patrol));
    uint64_t hashes[26];
    for (size_t tick = 0; tick < PH_COUNT(hashes); tick++, step_session(1))
        hashes[tick] = ph_session_hash(session);
    for (uint64_t tick = PH_COUNT(hashes); tick-- > 0;) {
        REQUIRE_OK(ph_session_seek(session, tick, &test_error));
        assert_int_equal(ph_session_hash(session), hashes[tick]);
    }
    REQUIRE_OK(ph_session_seek(session, 11, &test_error));
    drain_trace();
    REQUIRE_OK(ph_session_verify(session, 1, &test_error));
    step_session(20);
    assert_trace("back 13; done 20");
}

// The same waits in another order, after a new one.
static void run_reordered_patrol(ph_world *w, ph_object self, ph_coroutine *co) {
    (void)self;
    PH_RESUME(co) {
        PH_WAIT_TICKS(added, 1);
        trace_tick(w, "added");
        PH_WAIT_TICKS(homeward, 1);
        trace_tick(w, "new homeward");
        PH_WAIT_TICKS(outward, 1);
        trace_tick(w, "new outward");
    }
}

TEST(new_code_goes_on_from_the_wait_of_that_name) {
    play_game(GUARD("a", ""), make_game(run_patrol));
    step_session(5);
    drain_trace();
    reload_game(make_game(run_reordered_patrol), 1);
    step_session(10);
    assert_trace("new homeward 10; new outward 11");
    assert_string_equal(get_log_text(), "");
    end_play();
}

TEST(one_whose_wait_is_gone_ends_and_is_reported) {
    play_game(GUARD("a", "") GUARD("b", ""), make_game(run_patrol));
    step_session(2);
    drain_trace();
    reload_game(make_game(run_zero_waits), 1);
    step_session(10);
    assert_trace("");
    assert_contains(get_log_text(), "the coroutine of patrol ends where it waited at \"outward\"");
    assert_false(PH_RUNNING(world, require_object("a"), patrol));
    end_play();
}

static void run_frame_waits(ph_world *w, ph_object self, ph_coroutine *co) {
    patrol *my = PH_LOCALS(co, patrol);
    PH_RESUME(co) {
        for (; my->laps > 0; my->laps--) {
            PH_WAIT_UPDATE(update);
            append_trace("update %d", my->laps);
            PH_WAIT_LATE_UPDATE(late);
            append_trace("late");
            PH_WAIT_END_OF_FRAME(end);
            append_trace("end");
        }
        PH_WAIT_TICKS(later, 3);
        append_trace("%s", ph_status_name(ph_object_move(w, self, ph_v3(1, 0, 0))));
    }
}

static void tick_and_frame(uint32_t times) {
    for (uint32_t i = 0; i < times; i++) {
        step_session(1);
        ph_session_frame(session);
    }
}

TEST(one_that_waits_on_frames_is_presentation) {
    play_game(GUARD("a", ""), make_game(run_frame_waits));
    step_session(8);
    const uint64_t without_frames = ph_session_hash(session);

    play_game(GUARD("a", ""), make_game(run_frame_waits));
    tick_and_frame(1);
    assert_trace("update 2; late; end");
    tick_and_frame(3);
    assert_trace("update 1; late; end");
    tick_and_frame(4);
    assert_trace("wrong_state");
    assert_int_equal(ph_session_hash(session), without_frames);

    REQUIRE_OK(ph_session_seek(session, 3, &test_error));
    tick_and_frame(2);
    assert_trace("");
    IN_TICK { PH_START(world, require_object("a"), patrol, NULL); }
    ph_session_frame(session);
    assert_trace("update 2; late; end");
    reload_game(make_game(run_frame_waits), 1);
    tick_and_frame(1);
    assert_trace("update 1; late; end");
    end_play();
}

TEST(a_type_without_a_coroutine_is_rejected_by_name) {
    play_game(PLAIN("a", ""), make_game(NULL));
    IN_TICK {
        assert_rejected(PH_START(world, require_object("a"), patrol, NULL) != PH_OK,
                        PH_UNKNOWN_NAME, "patrol has no coroutine");
    }
}
