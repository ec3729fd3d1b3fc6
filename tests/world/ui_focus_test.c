// The focus and hover state that a game reads, and the labels of binds.
#include "device_input.h"

#include <playhead/history.h>

enum { KEY_K = 14, KEY_ENTER = 40, KEY_RIGHT = 79, KEY_LEFT, KEY_DOWN, KEY_UP };
enum { PAD_A, PAD_RIGHT = 14 };
enum { SLOT_COUNT = 6 };

static ph_control_state slot_states[SLOT_COUNT];
static float selected_in_tick;
static bool shows_inventory;
static const char *slot_focus_action;

static ph_control get_slot(int index) {
    return (ph_control){.action = "use",
                        .value = (float)index + 1,
                        .invisible = true,
                        .focus_action = slot_focus_action};
}

static void tick(ph_world *w) {
    selected_in_tick = ph_input(w, "selected").value.x;
    if (ph_input(w, "use").held) append_trace("use %g", (double)ph_input(w, "use").value.x);
}

// Three columns and two rows of 100 by 100, of which the group shows the top 150.
static void draw_inventory(ph_world *w, float seconds) {
    (void)seconds;
    if (!shows_inventory) return;
    ph_ui_begin(w, (ph_ui_box){.size = {300, 150}}, &(ph_ui_group){.clips = true});
    ph_ui_begin(w, (ph_ui_box){.size = {300, 200}},
                &(ph_ui_group){PH_LAYOUT_GRID, .columns = 3, .rows = 2});
    for (int i = 0; i < SLOT_COUNT; i++) {
        const ph_control slot = get_slot(i);
        ph_ui_control(w, PH_UI_FILL, &slot);
        slot_states[i] = ph_ui_get_state(w, &slot);
    }
    ph_ui_end(w);
    ph_ui_end(w);
}

static void start_game(const char *focus_action) {
    shows_inventory = true;
    slot_focus_action = focus_action;
    play_game("", GAME(.tick = tick, .frame = draw_inventory,
                       .actions = {{"use", .kind = PH_AXIS}, {"selected", .kind = PH_AXIS}}));
    step_and_draw();
}

static void move_pointer(float x, float y) {
    feed_event((ph_device_event){PH_DEVICE_POINTER, .value = {x / 1280, y / PH_UI_HEIGHT}});
}

// Returns a character for each slot: pressed, both focused and hovered, focused, hovered or none.
static const char *describe_slots(void) {
    ph_session_frame(session);
    char *text = ph_arena_format(test_arena(), "%*s", SLOT_COUNT, "");
    for (int i = 0; i < SLOT_COUNT; i++)
        text[i] = slot_states[i].pressed
                      ? 'p'
                      : ".hfb"[2 * slot_states[i].focused + slot_states[i].hovered];
    return text;
}

TEST(a_frame_callback_reads_the_focus_and_the_hover_of_a_grid) {
    start_game(NULL);
    assert_string_equal(describe_slots(), "f.....");
    assert_int_equal(ph_session_frame(session)->panel_count, 0);
    tap_control(PH_DEVICE_KEY, KEY_DOWN);
    tap_control(PH_DEVICE_KEY, KEY_LEFT);
    assert_string_equal(describe_slots(), ".....f");
    move_pointer(150, 125);
    assert_string_equal(describe_slots(), "....b.");
    tap_control(PH_DEVICE_KEY, KEY_UP);
    assert_string_equal(describe_slots(), ".f..h.");
    feed_event((ph_device_event){PH_DEVICE_MOUSE_BUTTON, .down = true});
    assert_string_equal(describe_slots(), "....p.");
    feed_event((ph_device_event){PH_DEVICE_MOUSE_BUTTON, .down = false});
    step_and_draw();
    assert_trace("use 5");
    move_pointer(50, 175); // over a clipped part
    assert_string_equal(describe_slots(), "....f.");
}

TEST(a_focus_action_reaches_ticks_and_follows_a_seek_and_a_script) {
    start_game("selected");
    step_and_draw();
    assert_near(selected_in_tick, 1, 0);
    tap_control(PH_DEVICE_KEY, KEY_RIGHT);
    step_and_draw();
    assert_near(selected_in_tick, 2, 0);
    tap_control(PH_DEVICE_KEY, KEY_DOWN);
    step_and_draw();
    const uint64_t hash = ph_session_hash(session);
    REQUIRE_OK(ph_session_seek(session, 3, &test_error));
    assert_string_equal(describe_slots(), ".f....");
    step_and_draw();
    assert_string_equal(describe_slots(), "....f.");
    assert_int_equal(ph_session_hash(session), hash);
    step_and_draw();
    assert_near(selected_in_tick, 5, 0);

    REQUIRE_OK(ph_session_input(session, "selected", ph_value_number(3), &test_error));
    step_and_draw();
    assert_string_equal(describe_slots(), "..f...");
    shows_inventory = false;
    step_and_draw();
    step_and_draw();
    assert_near(selected_in_tick, 0, 0);
}

TEST(a_focus_without_an_action_rewinds_and_is_in_no_hash) {
    start_game(NULL);
    step_session(2);
    const uint64_t hash = ph_session_hash(session);
    start_game(NULL);
    tap_control(PH_DEVICE_KEY, KEY_RIGHT);
    step_and_draw();
    tap_control(PH_DEVICE_KEY, KEY_DOWN);
    step_and_draw();
    assert_int_equal(ph_session_hash(session), hash);
    REQUIRE_OK(ph_session_seek(session, 1, &test_error));
    assert_string_equal(describe_slots(), "f.....");
    step_and_draw();
    assert_string_equal(describe_slots(), ".f....");
    REQUIRE_OK(ph_session_seek(session, 3, &test_error));
    assert_string_equal(describe_slots(), "....f.");
    step_and_draw();
    assert_string_equal(describe_slots(), "....f.");

    shows_inventory = false;
    step_and_draw();
    step_and_draw();
    shows_inventory = true;
    step_and_draw();
    assert_string_equal(describe_slots(), "f.....");

    // The first frame after a seek has the focus, though the previous frame had no menu.
    shows_inventory = false;
    step_and_draw();
    shows_inventory = true;
    REQUIRE_OK(ph_session_seek(session, 3, &test_error));
    assert_string_equal(describe_slots(), "....f.");
}

TEST(a_tick_can_not_read_a_controls_state) {
    play_scene("");
    const ph_control slider = {"Rumble", .setting = "rumble"};
    IN_TICK assert_rejected(!ph_ui_get_state(world, &slider).focused, PH_WRONG_STATE,
                            "frame callback");
}

TEST(binds_have_the_names_that_players_use) {
    static const char *const labels[][2] = {
        {"left_shift", "Left Shift"},   {"f11", "F11"},
        {"keypad_7", "Keypad 7"},       {"left/right", "Left Arrow/Right Arrow"},
        {"mouse.right", "Right Click"}, {"mouse.wheel", "Mouse Wheel"},
        {"pad.dpad", "D-Pad"},          {"pad.right_trigger", "Right Trigger"}};
    play_scene("");
    IN_FRAME {
        for (size_t i = 0; i < PH_COUNT(labels); i++)
            assert_string_equal(ph_input_get_label(world, labels[i][0]), labels[i][1]);
    }
}

static void trace_bind_label(ph_world *w, float seconds) {
    (void)seconds;
    append_trace("%s", ph_ui_get_bind_label(w, 0, "jump"));
}

TEST(an_actions_label_is_that_of_the_device_last_used) {
    play_game("",
              GAME(.frame = trace_bind_label, .actions = {{"jump", .binds = {"space", "pad.x"}}}));
    step_and_draw();
    tap_control(PH_DEVICE_PAD_BUTTON, PAD_A);
    step_and_draw();
    tap_control(PH_DEVICE_KEY, KEY_ENTER);
    step_and_draw();
    assert_trace("Space; X Button; Space");
}

static bool shows_pause_menu;

static void draw_two_bags(ph_world *w) {
    for (uint32_t player = 0; player < 2; player++) {
        const float used = ph_player_get_input(w, player, "use").value.x;
        if (used != 0) append_trace("%u uses %g", player, (double)used);
        ph_ui_begin(w, (ph_ui_box){{(float)player, 0}, .fill = {0.5f, 1}},
                    &(ph_ui_group){PH_LAYOUT_GRID, .columns = 4, .players = 1u << player});
        for (int i = 0; i < 3; i++) {
            const ph_control slot = get_slot(i);
            ph_ui_control(w, PH_UI_FILL, &slot);
        }
        ph_ui_control(w, PH_UI_FILL, &(ph_control){"Jump", .rebind = "jump"});
        ph_ui_end(w);
    }
    if (shows_pause_menu)
        ph_ui_menu(w, &(ph_menu){.controls = {{"A", "use", .value = 8}, {"B", "use", .value = 9}}});
}

static void start_two_players(const char *first_bind, const char *second_bind) {
    shows_pause_menu = false;
    slot_focus_action = "selected";
    play_game("", GAME(.player_count = 2, .tick = draw_two_bags,
                       .actions = {{"use", .kind = PH_AXIS},
                                   {"selected", .kind = PH_AXIS},
                                   {"jump", .binds = {first_bind, second_bind}}}));
    step_and_draw();
}

static const char *describe_selections(void) {
    step_and_draw();
    step_and_draw();
    return ph_arena_format(test_arena(), "%g %g",
                           (double)ph_player_get_input(world, 0, "selected").value.x,
                           (double)ph_player_get_input(world, 1, "selected").value.x);
}

TEST(each_player_moves_its_own_focus_until_a_shared_menu_takes_over) {
    start_two_players("space", "pad.x");
    tap_control(PH_DEVICE_PAD_BUTTON, PAD_RIGHT); // the pad becomes player 0's
    assert_string_equal(describe_selections(), "2 1");
    tap_control(PH_DEVICE_KEY, KEY_RIGHT); // and the keyboard player 1's
    tap_control(PH_DEVICE_KEY, KEY_RIGHT);
    tap_control(PH_DEVICE_KEY, KEY_ENTER);
    assert_string_equal(describe_selections(), "2 3");
    assert_trace("1 uses 3");
    move_pointer(50, 50); // over player 0's bag
    assert_string_equal(describe_selections(), "2 3");
    move_pointer(700, 50);
    tap_control(PH_DEVICE_MOUSE_BUTTON, 0);
    assert_string_equal(describe_selections(), "2 1");
    assert_trace("1 uses 1");

    shows_pause_menu = true;
    step_and_draw();
    move_pointer(850, 50);
    tap_control(PH_DEVICE_KEY, KEY_DOWN);
    tap_control(PH_DEVICE_PAD_BUTTON, PAD_A);
    assert_string_equal(describe_selections(), "2 1");
    assert_trace("0 uses 9");
}

TEST(a_player_on_a_shared_keyboard_rebinds_its_own_action_to_an_unbound_key) {
    start_two_players("1:left", "1:enter");
    tap_control(PH_DEVICE_KEY, KEY_LEFT);
    tap_control(PH_DEVICE_KEY, KEY_ENTER);
    tap_control(PH_DEVICE_KEY, KEY_K);
    ph_value binds;
    REQUIRE_OK(ph_session_get_setting(session, "binds.1:jump", test_arena(), &binds, &test_error));
    assert_string_equal(binds.items[0].text, "k");
    const ph_frame *frame = ph_session_frame(session);
    assert_contains(ph_arena_text(test_arena(), frame->text, frame->text_size), "JumpJumpK, Enter");
}

TEST(a_key_that_two_players_bind_moves_a_shared_focus_once) {
    start_two_players("down", "1:down");
    shows_pause_menu = true;
    step_and_draw();
    tap_control(PH_DEVICE_KEY, KEY_DOWN);
    tap_control(PH_DEVICE_KEY, KEY_ENTER);
    step_and_draw();
    assert_trace("0 uses 9");
}
