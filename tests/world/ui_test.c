// Controls on screen, the player's settings, and rumble.
#include "device_input.h"

#include <playhead/history.h>

enum { KEY_A = 4, KEY_I = 12, KEY_J, KEY_K, KEY_L, KEY_ENTER = 40, KEY_ESCAPE, KEY_SPACE = 44 };
enum { KEY_M = 16, KEY_W = 26, KEY_APOSTROPHE = 52 };
enum { KEY_RIGHT = 79, KEY_LEFT, KEY_DOWN, KEY_UP };
enum { PAD_A, PAD_B, PAD_DOWN = 12 };

static const ph_menu menu = {.title = "Paused",
                             .controls = {{"Resume", .action = "resume"},
                                          {"Level 3", .action = "level", .value = 3},
                                          {"Music", .setting = "volumes.music"},
                                          {"Display", .setting = "display"},
                                          {"Jump", .rebind = "jump"},
                                          {"Move", .rebind = "move"}}};
static bool shows_menu;

static void tick(ph_world *w) {
    static const char *const actions[] = {"resume", "level", "jump", "fire", "move"};
    for (size_t i = 0; i < PH_COUNT(actions); i++) {
        const ph_action_state state = ph_input(w, actions[i]);
        if (state.held) append_trace("%s %g", actions[i], (double)state.value.x);
    }
    if (ph_input(w, "jump").pressed) ph_rumble(w, (ph_motors){0.8f, 0.2f}, 4 / 60.0f);
    if (ph_input(w, "fire").pressed) ph_rumble(w, (ph_motors){0.4f, 1}, 1 / 60.0f);
    if (shows_menu) ph_ui_menu(w, &menu);
    ph_ui_control(w, (ph_ui_box){{1, 0}, {-20, 20}, .size = {100, 100}},
                  &(ph_control){"II", .action = "resume", .pointer_only = true});
}

static void start_game(bool with_menu) {
    shows_menu = with_menu;
    play_game("", GAME(.tick = tick, .actions = {{.name = "resume"},
                                                 {.name = "level", .kind = PH_AXIS},
                                                 {"jump", .binds = {"space", "pad.a"}},
                                                 {"fire", .binds = {"mouse.left", "j"}},
                                                 {"move", PH_STICK, .binds = {"wasd"}}}));
    step_and_draw();
}

static void tap_key(uint32_t code, int times) {
    for (int i = 0; i < times; i++) tap_control(PH_DEVICE_KEY, code);
}

static void move_pointer(float x, float y) {
    feed_event((ph_device_event){PH_DEVICE_POINTER, .value = {x, y}});
}

static const char *collect_actions(void) {
    for (int i = 0; i < 3; i++) step_and_draw();
    return drain_trace();
}

// The label that starts with this text, or NULL.
static const ph_label *find_label(const char *text) {
    const ph_frame *frame = ph_session_frame(session);
    for (uint32_t i = 0; i < frame->label_count; i++) {
        const ph_label *label = &frame->labels[i];
        if (label->length >= strlen(text) &&
            !memcmp(frame->text + label->start, text, strlen(text)))
            return label;
    }
    return NULL;
}

static float get_row_y(const char *text) { return 0.5f + find_label(text)->offset.y; }

static ph_value get_setting(const char *key) {
    ph_value value;
    REQUIRE_OK(ph_session_get_setting(session, key, test_arena(), &value, &test_error));
    return value;
}

TEST(keys_a_pad_and_the_mouse_each_press_a_button_for_one_tick) {
    start_game(true);
    tap_key(KEY_SPACE, 1);
    assert_string_equal(collect_actions(), "resume 1");
    tap_control(PH_DEVICE_PAD_BUTTON, PAD_DOWN);
    tap_control(PH_DEVICE_PAD_BUTTON, PAD_A);
    assert_string_equal(collect_actions(), "level 3");
    for (int i = 0; i < 3; i++)
        feed_event((ph_device_event){PH_DEVICE_PAD_AXIS, 1, .value.x = -0.9f});
    tap_key(KEY_ENTER, 1);
    assert_string_equal(collect_actions(), "resume 1");
    move_pointer(0.5f, get_row_y("Level 3"));
    tap_control(PH_DEVICE_MOUSE_BUTTON, 0);
    assert_string_equal(collect_actions(), "level 3");
}

TEST(a_click_that_ends_elsewhere_does_nothing_and_one_beside_the_controls_is_the_games) {
    start_game(true);
    move_pointer(0.5f, get_row_y("Resume"));
    feed_event((ph_device_event){PH_DEVICE_MOUSE_BUTTON, .down = true});
    move_pointer(0.1f, 0.5f);
    feed_event((ph_device_event){PH_DEVICE_MOUSE_BUTTON, .down = false});
    assert_string_equal(collect_actions(), "");
    tap_control(PH_DEVICE_MOUSE_BUTTON, 0);
    assert_string_equal(collect_actions(), "fire 1");
}

TEST(a_button_of_a_hud_leaves_the_keys_alone_and_stays_in_its_corner_of_any_screen) {
    start_game(false);
    tap_key(KEY_SPACE, 1);
    assert_string_equal(collect_actions(), "jump 1");
    move_pointer(0.88f, 0.1f);
    tap_control(PH_DEVICE_MOUSE_BUTTON, 0);
    assert_string_equal(collect_actions(), "fire 1");
    feed_event((ph_device_event){PH_DEVICE_VIEWPORT, .value = {500, 500}});
    tap_control(PH_DEVICE_MOUSE_BUTTON, 0);
    assert_string_equal(collect_actions(), "resume 1");
}

TEST(a_button_replays_with_no_frame_drawn) {
    start_game(true);
    tap_key(KEY_DOWN, 1);
    tap_key(KEY_ENTER, 1);
    collect_actions();
    const uint64_t hash = ph_session_hash(session);
    REQUIRE_OK(ph_session_seek(session, 0, &test_error));
    step_session(4);
    assert_trace("level 3");
    assert_int_equal(ph_session_hash(session), hash);
}

TEST(controls_change_settings_at_once_and_no_hash) {
    start_game(true);
    const uint64_t hash = ph_session_hash(session);
    const uint64_t serial = ph_session_settings_serial(session);
    tap_key(KEY_DOWN, 2);
    tap_key(KEY_LEFT, 3);
    assert_near(ph_session_settings(session)->volumes.music, 0.7, 1e-6);
    move_pointer(0.5f, get_row_y("Music"));
    feed_event((ph_device_event){PH_DEVICE_MOUSE_BUTTON, .down = true});
    move_pointer(0, 0);
    assert_near(ph_session_settings(session)->volumes.music, 0, 0);
    feed_event((ph_device_event){PH_DEVICE_MOUSE_BUTTON, .down = false});
    tap_key(KEY_DOWN, 1);
    tap_key(KEY_ENTER, 1);
    assert_int_equal(ph_session_settings(session)->display, PH_DISPLAY_FULL_SCREEN);
    assert_non_null(find_label("full screen"));
    REQUIRE(ph_session_settings_serial(session) > serial);
    assert_int_equal(ph_session_hash(session), hash);
}

TEST(rebinding_replaces_the_bind_of_the_same_sort_and_shows_a_conflict) {
    start_game(true);
    tap_key(KEY_UP, 2);
    tap_key(KEY_ENTER, 1);
    assert_non_null(find_label("Press a control"));
    tap_key(KEY_ESCAPE, 1);
    assert_non_null(find_label("Space, A Button"));
    tap_key(KEY_ENTER, 1);
    tap_key(KEY_J, 1);
    tap_key(KEY_ENTER, 1);
    tap_control(PH_DEVICE_PAD_BUTTON, PAD_B);
    assert_non_null(find_label("J, B Button ⚠ fire"));
    assert_string_equal(collect_actions(), "");

    tap_key(KEY_DOWN, 1);
    tap_key(KEY_ENTER, 1);
    const uint32_t direction_keys[] = {KEY_A, KEY_L, KEY_K, KEY_I};
    for (size_t i = 0; i < PH_COUNT(direction_keys); i++) tap_key(direction_keys[i], 1);
    tap_key(KEY_ENTER, 1);
    feed_event((ph_device_event){PH_DEVICE_PAD_AXIS, 3, .value.x = 1});
    assert_non_null(find_label("A/L/K/I, Right Stick"));
    shows_menu = false;
    step_and_draw();
    tap_key(KEY_SPACE, 1);
    tap_control(PH_DEVICE_PAD_BUTTON, PAD_B);
    tap_key(KEY_L, 1);
    assert_string_equal(collect_actions(), "jump 1; move 1");
}

static void set_key_character(uint32_t code, uint32_t character) {
    feed_event((ph_device_event){PH_DEVICE_KEY_LAYOUT, code, .character = character});
}

TEST(key_labels_follow_the_layout_and_binds_and_hashes_do_not) {
    start_game(true);
    step_session(1);
    const uint64_t expected_hash = ph_session_hash(session);
    start_game(true);
    assert_non_null(find_label("WASD"));
    set_key_character(KEY_W, 'z');
    set_key_character(KEY_A, 'q');
    set_key_character(KEY_SPACE, 'x');
    set_key_character(UINT32_MAX, 'x');
    assert_non_null(find_label("ZQSD"));
    assert_non_null(find_label("Space, A Button"));
    step_session(1);
    REQUIRE(ph_session_hash(session) == expected_hash);

    shows_menu = false;
    step_and_draw();
    tap_key(KEY_A, 1);
    assert_string_equal(collect_actions(), "move -1");
}

TEST(only_a_frame_callback_reads_a_key_label) {
    play_scene("");
    set_key_character(KEY_M, ',');
    set_key_character(KEY_APOSTROPHE, 0xf9);
    set_key_character(KEY_J, 0x5d7); // Hebrew, which the font lacks
    set_key_character(KEY_W, ';');
    IN_FRAME {
        assert_string_equal(ph_input_get_label(world, "m/apostrophe/j/pad.a"),
                            "Comma/Ù/J/A Button");
        assert_string_equal(ph_input_get_label(world, "wasd"), ";ASD");
    }
    IN_TICK assert_rejected(!ph_input_get_label(world, "m")[0], PH_WRONG_STATE, "frame callback");
}

TEST(settings_are_checked_and_what_is_valid_in_stored_ones_is_restored) {
    start_game(false);
    assert_error(ph_session_set_setting(session, "comfort", ph_value_number(2), &test_error),
                 PH_OUT_OF_RANGE, "0 to 1");
    const ph_value typo = ph_value_array(&(ph_value){.kind = PH_VALUE_TEXT, .text = "spce"}, 1);
    assert_error(ph_session_set_setting(session, "binds.jump", typo, &test_error), PH_UNKNOWN_NAME,
                 "space");
    const char text[] = "rumble = 7\ncolour = 1\n[volumes]\nmusic = 0.25\nspeech = true\n"
                        "[binds]\njump = [\"k\"]\nmove = [\"k\"]\ngone = [\"x\"]\n";
    ph_value table;
    REQUIRE_OK(ph_toml_parse((ph_bytes){(const uint8_t *)text, strlen(text)}, test_arena(), &table,
                             &test_error));
    ph_problems problems = {0};
    ph_session_restore_settings(session, table, &problems);
    assert_int_equal(problems.count, 3);
    ph_problems_free(&problems);
    assert_near(get_setting("volumes.music").number, 0.25, 0);
    assert_string_equal(get_setting("binds.move").items[0].text, "wasd");
    const ph_value all = get_setting("");
    assert_non_null(ph_value_at(&all, "binds.gone"));
    tap_key(KEY_K, 1);
    assert_string_equal(collect_actions(), "jump 1");
    REQUIRE_OK(ph_session_set_setting(session, "binds.jump", (ph_value){0}, &test_error));
    assert_string_equal(get_setting("binds.jump").items[0].text, "space");
}

static void lower_comfort(void) { ph_setting_set(world, "comfort", ph_value_number(0.5)); }

TEST(a_tick_sets_a_setting_only_when_it_first_runs_and_can_never_read_one) {
    play_scene("");
    step_with_callback(1, lower_comfort);
    IN_FRAME assert_near(ph_setting_get(world, "comfort").number, 0.5, 0);
    REQUIRE_OK(ph_session_set_setting(session, "comfort", ph_value_number(1), &test_error));
    REQUIRE_OK(ph_session_seek(session, 0, &test_error));
    step_with_callback(1, lower_comfort);
    assert_near(ph_session_settings(session)->comfort, 1, 0);
    IN_TICK assert_rejected(ph_setting_get(world, "comfort").kind == PH_VALUE_NONE, PH_WRONG_STATE,
                            "frame callback");
}

TEST(a_wrong_control_is_rejected_by_name_and_its_menu_draws_nothing) {
    play_scene("");
    IN_TICK {
        const ph_menu wrong = {
            .controls = {{"A", .setting = "rumble"}, {"B", .setting = "rumbel"}}};
        assert_rejected(ph_ui_menu(world, &wrong), PH_UNKNOWN_KEY, "rumble");
        assert_rejected(ph_ui_control(world, (ph_ui_box){0}, &(ph_control){"A", .action = "fly"}),
                        PH_UNKNOWN_NAME, "fly");
        assert_rejected(ph_ui_control(world, (ph_ui_box){0}, &(ph_control){.text = "A"}),
                        PH_MISSING, "one of");
        assert_rejected(ph_ui_panel(world, (ph_ui_box){.size = {NAN, 1}}, NULL), PH_OUT_OF_RANGE,
                        "finite");
    }
    assert_int_equal(ph_session_frame(session)->panel_count, 0);
}

static ph_motors step_and_get_motors(void) {
    advance_real_time(1.001);
    return ph_session_get_status(session).motors;
}

static void start_rumble(void) { ph_rumble(world, (ph_motors){0.5f, 1}, 2 / 60.0f); }

TEST(a_rumble_from_start_lasts_for_its_duration) {
    play_with_start("", start_rumble);
    assert_near(step_and_get_motors().low, 0.5, 0);
    assert_near(step_and_get_motors().low, 0, 0);
}

TEST(rumbles_overlap_by_the_strongest_and_a_seek_repeats_none) {
    start_game(false);
    REQUIRE_OK(ph_session_set_setting(session, "rumble", ph_value_number(0.5), &test_error));
    tap_key(KEY_SPACE, 1);
    tap_key(KEY_J, 1);
    const ph_motors both = step_and_get_motors();
    REQUIRE(both.low == 0.4f && both.high == 0.5f);
    REQUIRE(step_and_get_motors().high == 0.1f);
    REQUIRE_OK(ph_session_pause(session, &test_error));
    REQUIRE(ph_session_get_status(session).motors.low == 0);
    REQUIRE(step_and_get_motors().low == 0.4f);
    step_and_get_motors();
    REQUIRE(step_and_get_motors().low == 0);
    REQUIRE_OK(ph_session_seek(session, 0, &test_error));
    for (int i = 0; i < 6; i++) REQUIRE(step_and_get_motors().low == 0);
    drain_trace();
}
