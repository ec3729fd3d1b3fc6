#include "workbench/workbench_fixture.h"

// The behaviour `sleeper` sleeps in tick 3, but only the first time that tick runs.
static const char behaviours[] =
    "PH_STRUCT(idler, PH_FIELD(int, count));\n"
    "PH_STRUCT(sleeper, PH_FIELD(int, count));\n"
    "static void idle(ph_world *world, ph_object self) { (void)world, (void)self; }\n"
    "static void sleep_once(ph_world *world, ph_object self) {\n"
    "    (void)self;\n"
    "    if (ph_world_tick(world) == 3 && !getenv(\"HAS_SLEPT\")) usleep(300000);\n"
    "    if (ph_world_tick(world) == 3) setenv(\"HAS_SLEPT\", \"1\", 1);\n"
    "}\n";

static void assert_sleeper_is_slowest(void) {
    const ph_value *cost = call_command("tick_cost", "{\"tick\": 3}");
    assert_string_equal(require_text_at(cost, "systems.0.name"), "game");
    assert_string_equal(require_text_at(cost, "behaviours.0.name"), "sleeper");
    const double seconds = ph_value_at(cost, "behaviours.0.seconds")->number;
    REQUIRE(seconds > 0.29 && seconds <= ph_value_at(cost, "systems.0.seconds")->number);
}

TEST(a_slow_tick_names_its_system_and_behaviour_also_after_a_seek_reruns_it) {
    workbench_fixture_play(
        GAME(.top = behaviours, .members = ".components = {{&ph_type_idler, .fixed_update = idle},"
                                           "{&ph_type_sleeper, .fixed_update = sleep_once}}"));
    call_command("spawn", "{\"object\": {\"name\": \"worker\", "
                          "\"components\": {\"idler\": {}, \"sleeper\": {}}}}");
    step_ticks(5);
    assert_sleeper_is_slowest();
    call_command("seek", "{\"tick\": 1}");
    step_ticks(3);
    assert_sleeper_is_slowest();
    expect_rejection(PH_MISSING, "tick_cost", "{\"tick\": 6}");
    workbench_fixture_close();
}
