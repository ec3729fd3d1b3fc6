// The states of a session, its clock, the frames that it shows, and the log.
#include "session_fixture.h"

static ph_session_status get_status(void) { return ph_session_get_status(session); }

static void trace_state(void *context) {
    append_trace("%d", (int)ph_session_get_status(*(ph_session **)context).state);
}

static ph_session *create_session_for(const char *scene_text, ph_session_desc desc) {
    ph_scene *scene = load_scene(scene_text);
    desc.scene = scene;
    ph_session *created = ph_session_create(&desc, &test_error);
    ph_scene_release(scene);
    REQUIRE(created);
    return created;
}

TEST(hooks_run_once_for_each_real_change_of_state) {
    play_scene("");
    ph_session *s = NULL;
    s = create_session_for("", (ph_session_desc){.hooks = {.context = &s,
                                                           .play = trace_state,
                                                           .pause = trace_state,
                                                           .resume = trace_state,
                                                           .stop = trace_state}});
    assert_error(ph_session_step(s, 1, &test_error), PH_WRONG_STATE, "play first");
    REQUIRE_OK(ph_session_pause(s, &test_error));
    for (int i = 0; i < 2; i++) REQUIRE_OK(ph_session_play(s, NULL, &test_error));
    assert_error(ph_session_step(s, 1, &test_error), PH_WRONG_STATE, "pause first");
    for (int i = 0; i < 2; i++) REQUIRE_OK(ph_session_pause(s, &test_error));
    REQUIRE_OK(ph_session_step(s, 3, &test_error));
    REQUIRE_OK(ph_session_play(s, NULL, &test_error));
    assert_int_equal(ph_session_get_status(s).tick, 3);
    for (int i = 0; i < 2; i++) REQUIRE_OK(ph_session_resume(s, &test_error));
    for (int i = 0; i < 2; i++) REQUIRE_OK(ph_session_stop(s, &test_error));
    ph_session_destroy(s);
    assert_trace("1; 2; 1; 0");
}

TEST(stop_restores_the_scene_and_a_scene_given_during_play_waits_for_it) {
    ph_session *s = create_session_for(BOX("a", "0, 9, 0", ""), (ph_session_desc){0});
    const uint64_t authored = ph_session_hash(s);
    ph_scene *next = load_scene(PLAIN("b", ""));
    for (int round = 0; round < 2; round++) {
        REQUIRE_OK(ph_session_play(s, NULL, &test_error));
        assert_true(ph_session_frame(s)->cut);
        if (round == 1) REQUIRE_OK(ph_session_set_scene(s, next, &test_error));
        REQUIRE_OK(ph_session_advance(s, 0.1, NULL, &test_error));
        assert_false(ph_session_frame(s)->cut);
        assert_true(ph_session_frame(s)->pages[0].poses[0].m[1][3] < 9);
        REQUIRE_OK(ph_session_stop(s, &test_error));
        assert_true(ph_session_frame(s)->cut);
        assert_int_equal(ph_session_hash(s) == authored, round == 0);
    }
    assert_false(ph_object_is_none(ph_object_try_find(ph_session_world(s), "b")));
    ph_scene_release(next);
    ph_session_destroy(s);
}

static void assert_session_rejects_calls(void) {
    assert_error(ph_session_stop(session, &test_error), PH_WRONG_STATE, "own callback");
    assert_int_equal(ph_session_play(session, NULL, NULL), PH_WRONG_STATE);
    assert_int_equal(ph_session_resume(session, NULL), PH_WRONG_STATE);
    assert_int_equal(ph_session_step(session, 1, NULL), PH_WRONG_STATE);
    assert_int_equal(ph_session_advance(session, 1, NULL, NULL), PH_WRONG_STATE);
    assert_int_equal(ph_session_despawn(session, "a", NULL), PH_WRONG_STATE);
    assert_null(ph_session_keyframe(session, NULL));
    assert_null(ph_session_frame(session));
    ph_session_hash(session);
    ph_session_destroy(session);
}

TEST(a_session_rejects_calls_from_its_own_callbacks) {
    play_with_start(PLAIN("a", ""), assert_session_rejects_calls);
    IN_TICK { assert_session_rejects_calls(); }
    IN_FRAME { assert_session_rejects_calls(); }
    assert_true(get_status().tick == 1 && get_status().state == PH_PAUSED);
}

TEST(a_second_holds_exactly_its_ticks_however_frames_split_it) {
    const int frame_rates[] = {24, 59, 60, 61, 144, 997};
    for (size_t i = 0; i < PH_COUNT(frame_rates); i++) {
        play_scene("[physics]\nrate = 50\n");
        for (int second = 1; second <= 3; second++) {
            for (int frame = 0; frame < frame_rates[i]; frame++)
                advance_real_time(50.0 / frame_rates[i]);
            assert_int_equal(get_status().tick, 50 * second);
        }
        assert_true(ph_world_seconds(world) == 3 && ph_world_dt(world) == 0.02f);
    }
}

TEST(time_lost_to_a_suspend_is_capped_dropped_and_reported) {
    play_scene("");
    const ph_advance_stats stats = advance_real_time(60 * 3600);
    assert_int_equal(stats.ticks, 8);
    assert_near(stats.dropped_seconds, 3600 - 8.0 / 60, 1e-6);
    assert_int_equal(advance_real_time(1).ticks, 1);
    assert_int_equal(advance_real_time(1e300).ticks, 8);
    assert_error(ph_session_advance(session, (double)NAN, NULL, &test_error), PH_OUT_OF_RANGE,
                 "nan");
    assert_error(ph_session_advance(session, -1, NULL, &test_error), PH_OUT_OF_RANGE, "-1");
}

TEST(no_time_builds_up_while_paused) {
    play_scene("");
    advance_real_time(0.75);
    REQUIRE_OK(ph_session_pause(session, &test_error));
    REQUIRE_OK(ph_session_advance(session, 10, NULL, &test_error));
    assert_int_equal(advance_real_time(0.5).ticks, 0);
    assert_int_equal(get_status().tick, 0);
}

TEST(speed_and_hit_stop_change_only_how_often_ticks_run) {
    play_scene(BOX("a", "0, 0, 0", ""));
    step_session(25);
    const uint64_t plain = ph_session_hash(session);
    play_scene(BOX("a", "0, 0, 0", ""));
    IN_TICK {
        assert_rejected(ph_world_set_speed(world, 17), PH_OUT_OF_RANGE, "16");
        assert_rejected(ph_world_hit_stop(world, (ph_hit_stop){.floor = NAN}), PH_OUT_OF_RANGE,
                        "floor");
        assert_ok(ph_world_set_speed(world, 2));
        assert_ok(ph_world_hit_stop(world, (ph_hit_stop){0.25f, 0.125f, 0.125f}));
    }
    assert_int_equal(advance_real_time(7.5).ticks, 3); // 3.75 at the floor
    assert_int_equal(advance_real_time(3.75).ticks + advance_real_time(3.75).ticks,
                     10); // 9.375 as it eases back
    assert_int_equal(advance_real_time(4).ticks + advance_real_time(1.5).ticks, 11);
    assert_int_equal(ph_session_hash(session), plain);
}

static void walk_and_jump(ph_world *w) {
    const ph_object a = ph_object_find(w, "a");
    ph_camera camera = ph_world_camera(w);
    camera.at.x += 1;
    if (ph_world_tick(w) != 3) {
        ph_object_move(w, a, ph_v3(1, 0, 0));
        ph_world_set_camera(w, camera);
        return;
    }
    ph_object_teleport(w, a, ph_v3(100, 0, 0), PH_QUAT_IDENTITY);
    ph_object_move(w, ph_object_find(w, "child"), ph_v3(0, 1, 0));
    ph_world_cut_camera(w, camera);
    ph_spawn(w, &(ph_spawn_desc){.name = "new", .at = {0, 0, 50}});
}

static void play_walker(void) {
    play_game(PLAIN("a", "") OBJECT("child", "0, 1, 0", CHILD_OF("a")),
              GAME(.tick = walk_and_jump));
}

TEST(a_frame_lies_between_the_last_two_ticks_except_across_a_jump) {
    play_walker();
    assert_near(advance_real_time(2.25).alpha, 0.25, 1e-6);
    assert_vec3(get_rendered_position("child"), 1.25, 1, 0, 1e-5);
    assert_near(ph_session_frame(session)->camera.at.x, 1.25, 1e-5);
    assert_vec3(get_position("child"), 2, 1, 0, 0);
    advance_real_time(1);
    assert_vec3(get_rendered_position("child"), 100, 2, 0, 0);
    assert_near(ph_session_frame(session)->camera.at.x, 3, 0);
    advance_real_time(1);
    assert_vec3(get_rendered_position("new"), 0, 0, 50, 0);
    assert_vec3(get_rendered_position("child"), 100.25, 2, 0, 1e-4);
}

TEST(a_pause_and_a_step_show_a_whole_tick_and_resuming_never_goes_back) {
    play_walker();
    advance_real_time(1.25);
    REQUIRE_OK(ph_session_pause(session, &test_error));
    assert_vec3(get_rendered_position("a"), 1, 0, 0, 0);
    step_session(1);
    assert_vec3(get_rendered_position("a"), 2, 0, 0, 0);
    advance_real_time(0.25);
    assert_vec3(get_rendered_position("a"), 2, 0, 0, 0);
}

TEST(a_presentation_pose_lasts_for_its_frame_and_stays_out_of_the_simulation) {
    play_walker();
    advance_real_time(2.5);
    const uint64_t before = ph_session_hash(session);
    IN_FRAME {
        ph_transform shown = ph_shown_transform(world, require_object("a"));
        assert_vec3(shown.at, 1.5, 0, 0, 1e-5);
        assert_near(ph_shown_seconds(world), 1.5 / 60, 1e-6);
        shown.at.z = 7;
        assert_ok(ph_show_transform(world, require_object("a"), shown));
        assert_true(ph_shown_matrix(world, require_object("child")).m[2][3] == 7);
        assert_vec3(get_position("a"), 2, 0, 0, 0);
    }
    assert_vec3(get_rendered_position("child"), 1.5, 1, 7, 1e-5);
    assert_int_equal(ph_session_hash(session), before);
    advance_real_time(0.25);
    assert_vec3(get_rendered_position("child"), 1.75, 1, 0, 1e-5);
    REQUIRE_OK(ph_session_pause(session, &test_error));
    IN_TICK {
        assert_rejected(ph_shown_transform(world, require_object("a")).at.x == 0, PH_WRONG_STATE,
                        "late_update");
    }
}

#define MOVER(name, keys) "[[mover]]\nname = \"" name "\"\nobjects = [\"a\"]\n" keys "\n"
#define SLIDE(more)                                                                                \
    MOVER("slide", "kind = \"slide\"\naxis = [0, 2, 0]\ntravel = [0, 4]\nperiod = 2\n" more)
#define RIDER OBJECT("a", "1, 0, 0", "") OBJECT("child", "0, 0, 1", CHILD_OF("a"))

TEST(a_mover_follows_its_formula_and_carries_children) {
    static const struct {
        const char *scene;
        double after_half_a_second, after_three_seconds;
    } cases[] = {
        {RIDER SLIDE(""), 2, 4},
        {RIDER SLIDE("motion = \"loop\""), 1, 2},
        {RIDER SLIDE("motion = \"once\""), 1, 4},
        {RIDER SLIDE("motion = \"loop\"\noffset = -1.25"), 2.5, 3.5},
    };
    for (size_t i = 0; i < PH_COUNT(cases); i++) {
        play_scene(cases[i].scene);
        step_session(30);
        assert_vec3(get_position("child"), 1, cases[i].after_half_a_second, 1, 1e-5);
        step_session(150);
        assert_vec3(get_position("child"), 1, cases[i].after_three_seconds, 1, 1e-5);
    }
    play_scene(RIDER MOVER("turn", "kind = \"turn\"\naxis = [0, 1, 0]\ntravel = [0, 360]\n"
                                   "pivot = [2, 0, 0]\nmotion = \"loop\""));
    step_session(60);
    assert_vec3(get_position("child"), 3, 0, 1, 1e-5);
}

TEST(a_frozen_world_holds_its_movers_while_its_ticks_go_on) {
    play_scene(RIDER SLIDE("motion = \"loop\""));
    step_session(30);
    IN_TICK { assert_ok(ph_world_freeze(world, true)); }
    step_session(100);
    assert_true(ph_world_frozen(world) && ph_world_tick(world) == 131);
    assert_vec3(get_position("a"), 1, 1, 0, 1e-5);
    IN_TICK { assert_ok(ph_world_freeze(world, false)); }
    step_session(29);
    assert_vec3(get_position("a"), 1, 2, 0, 1e-5);
}

TEST(a_game_can_drive_the_movers_itself) {
    play_game(RIDER SLIDE(""), GAME(.drives_movers = true));
    step_session(30);
    assert_vec3(get_position("a"), 1, 0, 0, 0);
    IN_TICK { assert_ok(ph_world_pose_movers(world, 1)); }
    assert_vec3(get_position("a"), 1, 4, 0, 1e-5);
}

static void make_invalid_calls(void) {
    ph_world_set_speed(world, (float)ph_world_tick(world) * 100.5f);
    ph_object_find(world, "enemy1");
    ph_object_find(world, "enemy2");
}

TEST(each_ignored_failure_is_logged_once_and_the_games_own_lines_every_time) {
    play_scene("");
    step_with_callback(50, make_invalid_calls);
    IN_TICK {
        ph_log(world, "%d%%", 5);
        ph_warn(world, "%d%%", 5);
    }
    assert_string_equal(get_log_text(),
                        "ph_world_set_speed: got 100.5, expected 1/16 to 16\n"
                        "ph_object_find: unknown object \"enemy1\"; none is defined\n"
                        "ph_object_find: unknown object \"enemy2\"; none is defined\n"
                        "5%\n5%\n");
    assert_true(get_last_log_entry().tick == 51 && get_last_log_entry().severity == PH_WARNING);
}

static void check_and_quit(ph_world *w) {
    PH_CHECK(w, ph_world_tick(w) != 3);
    if (ph_world_tick(w) == 5) ph_quit(w);
}

TEST(a_failed_check_and_a_quit_each_pause_on_their_tick) {
    play_game("", GAME(.tick = check_and_quit));
    REQUIRE_OK(ph_session_resume(session, &test_error));
    assert_error(ph_session_advance(session, 0.1, NULL, &test_error), PH_GAME_FAILED, "!= 3");
    assert_true(get_status().state == PH_PAUSED && get_status().tick == 3);
    assert_contains(get_status().failure, "session_test.c:");
    assert_true(get_last_log_entry().tick == 3 && get_last_log_entry().severity == PH_ERROR);

    assert_int_equal(advance_real_time(6).ticks, 2);
    assert_true(get_status().state == PH_PAUSED && get_status().quit && !get_status().failure);
}

static void fail_in_start(ph_world *w) { ph_fail(w, "no %s", "level"); }

TEST(a_game_that_fails_in_start_stays_at_tick_0_with_its_message) {
    ph_session *s = create_session_for("", (ph_session_desc){0});
    const ph_play_desc desc = {.game = GAME(.start = fail_in_start)};
    REQUIRE_OK(ph_session_play(s, &desc, &test_error));
    REQUIRE_OK(ph_session_advance(s, 1, NULL, &test_error));
    assert_int_equal(ph_session_get_status(s).tick, 0);
    assert_string_equal(ph_session_get_status(s).failure, "no level");
    ph_session_destroy(s);
}

TEST(random_numbers_are_even_and_keep_to_their_bounds) {
    play_scene("");
    IN_TICK {
        int counts[3] = {0};
        double sum = 0;
        for (int i = 0; i < 3000; i++) {
            const int32_t whole = ph_random_int(world, -1, 1);
            const float part = ph_random_float(world, 2, 4);
            REQUIRE(whole >= -1 && whole <= 1 && part >= 2 && part < 4);
            counts[whole + 1]++;
            sum += (double)part;
        }
        for (int i = 0; i < 3; i++) assert_near(counts[i], 1000, 100);
        assert_near(sum / 3000, 3, 0.05);
        assert_int_not_equal(ph_random_int(world, INT32_MIN, INT32_MAX), 0);
        assert_rejected(ph_random_int(world, 2, 1) == 0, PH_OUT_OF_RANGE, "low first");
    }
}
