// From devices and scripts to what a tick sees.
#include "device_input.h"

enum { KEY_A = 4, KEY_D = 7, KEY_W = 26, KEY_ENTER = 40, KEY_SPACE = 44 };

static void trace_jump(ph_world *w) {
    const ph_action_state jump = ph_input(w, "jump");
    append_trace("%s%s",
                 jump.pressed    ? "press"
                 : jump.released ? "release"
                 : jump.held     ? "hold"
                                 : "up",
                 jump.repeated && !jump.pressed ? "*" : "");
}

static void play_actions(void) {
    play_game(
        "", GAME(.tick = trace_jump, .actions = {
                                         {"jump",
                                          PH_BUTTON,
                                          {"space", "pad.a", "mouse.left", "mouse.wheel_up"},
                                          .repeat_delay = 3,
                                          .repeat_ticks = 2},
                                         {"steer", PH_AXIS, .binds = {"a/d", "pad.right_x"}},
                                         {"move", PH_STICK, .binds = {"wasd", "pad.left_stick"}},
                                         {"look", PH_STICK, {"mouse.motion"}, .sensitivity = 0.5f},
                                         {"zoom", PH_AXIS, .binds = {"mouse.wheel"}},
                                         {"accept", PH_BUTTON, {"enter"}, .context = "menu"},
                                     }));
}

static void set_key(uint32_t code, bool down) {
    feed_event((ph_device_event){PH_DEVICE_KEY, code, .down = down});
}

static void set_pad_axis(uint32_t axis, float level) {
    feed_event((ph_device_event){PH_DEVICE_PAD_AXIS, axis, .value.x = level});
}

static void assert_value(const char *action, double x, double y) {
    const ph_vec2 value = ph_input(world, action).value;
    assert_vec3(ph_v3(value.x, value.y, 0), x, y, 0, 1e-5);
}

TEST(a_press_while_paused_gives_an_edge_and_then_a_hold_that_repeats) {
    play_actions();
    set_key(KEY_SPACE, true);
    step_session(6);
    set_key(KEY_SPACE, false);
    step_session(2);
    assert_trace("press; hold; hold; hold*; hold; hold*; release; up");
}

TEST(each_edge_reaches_exactly_one_tick_in_frames_of_no_tick_or_of_several) {
    play_actions();
    set_key(KEY_SPACE, true);
    advance_real_time(0.25);
    set_key(KEY_SPACE, false);
    advance_real_time(0.25);
    set_key(KEY_SPACE, true);
    advance_real_time(4);
    assert_trace("press; release; press; hold");
}

TEST(an_action_is_held_until_the_last_of_its_controls_is_released) {
    play_actions();
    feed_event((ph_device_event){PH_DEVICE_PAD_BUTTON, .down = true});
    step_session(1);
    feed_event((ph_device_event){PH_DEVICE_MOUSE_BUTTON, .down = true});
    feed_event((ph_device_event){PH_DEVICE_PAD_BUTTON, .down = false});
    step_session(1);
    set_key(KEY_W, true);
    feed_event((ph_device_event){.kind = PH_DEVICE_FOCUS_LOST});
    step_session(2);
    assert_trace("press; hold; release; up");
    assert_value("move", 0, 0);
}

TEST(sticks_have_a_radial_dead_zone_and_a_length_of_1_at_most) {
    play_actions();
    set_key(KEY_W, true);
    set_key(KEY_A, true);
    step_session(1);
    assert_value("move", -sqrt(0.5), sqrt(0.5));
    assert_value("steer", -1, 0);
    set_key(KEY_W, false);
    set_key(KEY_D, true);
    set_pad_axis(0, 0.12f);
    set_pad_axis(1, 0.15f);
    step_session(1);
    assert_value("move", 0, 0);
    assert_value("steer", 0, 0);
    set_pad_axis(0, 0.36f);
    set_pad_axis(1, 0.48f);
    set_pad_axis(2, -0.4f);
    step_session(1);
    assert_value("move", 0.3, -0.4);
    assert_value("steer", -0.25, 0);
}

TEST(mouse_motion_and_the_wheel_add_up_and_reach_one_tick) {
    play_actions();
    for (int i = 0; i < 2; i++)
        feed_event((ph_device_event){PH_DEVICE_MOUSE_MOTION, .value = {30, 10}});
    feed_event((ph_device_event){PH_DEVICE_WHEEL, .value.y = 2});
    assert_true(ph_input_pointer(world).x == 0.5f);
    feed_event((ph_device_event){PH_DEVICE_POINTER, .value = {0.25f, 1}});
    step_session(1);
    assert_value("look", 30, -10);
    assert_value("zoom", 2, 0);
    step_session(1);
    assert_value("look", 0, 0);
    assert_value("zoom", 0, 0);
    assert_trace("press; release");
    assert_true(ph_input_pointer(world).x == 0.25f && ph_input_pointer(world).y == 1);
}

TEST(an_action_with_a_context_is_active_only_in_it) {
    play_actions();
    set_key(KEY_ENTER, true);
    IN_TICK {
        assert_false(ph_input(world, "accept").held);
        assert_rejected(ph_input_set_context(world, "memu"), PH_UNKNOWN_NAME, "menu");
        assert_ok(ph_input_set_context(world, "menu"));
    }
    IN_TICK {
        assert_true(ph_input(world, "accept").held);
        assert_false(ph_input(world, "accept")
                         .pressed); // otherwise the key that opens a menu would also select in it
        assert_ok(ph_input_set_context(world, NULL));
    }
    step_session(1);
    assert_true(ph_input(world, "accept").released);
}

TEST(the_mouse_is_captured_only_while_playing) {
    play_actions();
    IN_TICK { assert_ok(ph_input_capture_mouse(world, true)); }
    assert_false(ph_session_get_status(session).captures_mouse);
    advance_real_time(1);
    assert_true(ph_session_get_status(session).captures_mouse);
}

TEST(a_scripted_value_is_held_until_changed_and_a_bad_one_is_rejected) {
    play_actions();
    REQUIRE_OK(ph_session_input(session, "steer", ph_value_number(0.1), &test_error));
    assert_error(ph_session_input(session, "stear", ph_value_number(1), &test_error),
                 PH_UNKNOWN_NAME, "steer");
    assert_error(ph_session_input(session, "steer", ph_value_number(2), &test_error), PH_WRONG_TYPE,
                 "-1 to 1");
    assert_error(ph_session_input(session, "move", ph_value_bool(true), &test_error), PH_WRONG_TYPE,
                 "[x, y]");
    const ph_device_event invalid = {PH_DEVICE_PAD_AXIS, 2, .value.x = NAN};
    assert_error(ph_session_feed(session, &invalid, &test_error), PH_OUT_OF_RANGE, "finite");
    set_key(UINT32_MAX, true);
    step_session(3);
    assert_value("steer", 0.1, 0);
    assert_rejected(!ph_input(world, "jmup").held, PH_UNKNOWN_NAME, "jump");
}

TEST(a_bad_action_rejects_play_by_name) {
    assert_error(try_play_game("", GAME(.actions = {{"jump", .binds = {"spase"}}})),
                 PH_UNKNOWN_NAME, "space");
    assert_string_equal(test_error.key, "actions.jump");
    assert_error(try_play_game("", GAME(.actions = {{"jump", .binds = {"wasd"}}})), PH_WRONG_TYPE,
                 "button");
    assert_error(try_play_game("", GAME(.actions = {{.name = "a"}, {.name = "a"}})), PH_CONFLICT,
                 "twice");
}
