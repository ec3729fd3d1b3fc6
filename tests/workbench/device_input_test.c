// The `key` and `pointer` commands.
#include "workbench/workbench_fixture.h"

static const char game_source[] =
    "#include <playhead/playhead.h>\n"
    "PH_STRUCT(state, PH_FIELD(float, x), PH_FIELD(int, jumps), PH_FIELD(int, shots),\n"
    "    PH_FIELD(int, menus), PH_FIELD(float, zoom), PH_FIELD(ph_vec2, pointer));\n"
    "static void tick(ph_world *world) {\n"
    "    state *s = PH_STATE(world, state);\n"
    "    s->x += ph_input(world, \"move\").value.x;\n"
    "    s->jumps += ph_input(world, \"jump\").pressed;\n"
    "    s->shots += ph_input(world, \"shoot\").pressed;\n"
    "    s->menus += ph_input(world, \"menu\").pressed;\n"
    "    s->zoom += ph_input(world, \"zoom\").value.x;\n"
    "    s->pointer = ph_input_pointer(world);\n"
    "    ph_ui_control(world, (ph_ui_box){.anchor = {0.5f, 0.5f}},\n"
    "        &(ph_control){\"Menu\", \"menu\", .pointer_only = true});\n"
    "}\n"
    "PH_GAME(.state = &ph_type_state, .tick = tick, .actions = {\n"
    "    {\"move\", PH_STICK, {\"wasd\"}}, {\"jump\", PH_BUTTON, {\"left_shift\"}},\n"
    "    {\"shoot\", PH_BUTTON, {\"mouse.left\"}}, {\"zoom\", PH_AXIS, {\"mouse.wheel\"}},\n"
    "    {\"menu\"}});\n";

static void set_key(const char *name, bool down) {
    call_command("key", ph_arena_format(test_arena(), "{\"name\": \"%s\", \"down\": %s}", name,
                                        down ? "true" : "false"));
}

static void check_keys(void) {
    set_key("D", true);
    step_ticks(10);
    set_key("d", false);
    set_key("Left Shift", true);
    set_key("Left Shift", false);
    step_ticks(10);
    assert_near(get_state_number("x"), 10, 0);
    assert_near(get_state_number("jumps"), 1, 0);

    // At tick 5, D is down. A key there replaces the future, and D stays down until it is released.
    call_command("seek", "{\"tick\": 5}");
    expect_rejection(PH_UNKNOWN_NAME, "key", "{\"name\": \"Spacebar\", \"down\": true}");
    assert_int_equal(get_status()->last_tick, 20);
    set_key("Left Shift", true);
    assert_int_equal(get_status()->last_tick, 5);
    step_ticks(10);
    set_key("D", false);
    step_ticks(10);
    assert_near(get_state_number("x"), 15, 0);

    // A key that went down later is not down in the past.
    set_key("A", true);
    call_command("seek", "{\"tick\": 20}");
    set_key("Left Shift", false);
    step_ticks(5);
    assert_near(get_state_number("x"), 15, 0);
}

static void check_pointer(void) {
    call_command("pointer", "{\"at\": [0.25, 0.125], \"button\": \"left\", \"wheel\": 2}");
    step_ticks(3);
    assert_near(get_state_number("pointer.0"), 0.25, 1e-6);
    assert_near(get_state_number("pointer.1"), 0.125, 1e-6);
    assert_near(get_state_number("shots"), 1, 0);
    assert_near(get_state_number("zoom"), 2, 0);

    call_command("pointer", "{\"at\": [0.5, 0.5], \"down\": true}");
    call_command("pointer", "{\"down\": false}");
    step_ticks(3);
    assert_near(get_state_number("menus"), 1, 0);
    assert_near(get_state_number("shots"), 1, 0);

    expect_rejection(PH_MISSING, "pointer", "{}");
    expect_rejection(PH_OUT_OF_RANGE, "pointer", "{\"at\": [640, 360], \"button\": \"left\"}");
}

TEST(keys_and_the_pointer_reach_binds_and_controls_and_rewind_like_input) {
    workbench_fixture_play(game_source);
    check_keys();
    check_pointer();
    const uint64_t hash = get_status()->hash, tick = get_status()->tick;
    call_command("seek", "{\"tick\": 0}");
    step_ticks((int)tick);
    assert_int_equal(get_status()->hash, hash);
    call_command("stop", NULL);
    expect_rejection(PH_WRONG_STATE, "key", "{\"name\": \"D\", \"down\": true}");
    workbench_fixture_close();
}
