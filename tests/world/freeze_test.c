// What a freeze does to behaviours.
#include "session_fixture.h"

PH_STRUCT(monster, PH_FIELD(int32_t, update_count));
PH_STRUCT(cursor, PH_FIELD(int32_t, update_count));

static void update_monster(ph_world *w, ph_object self) {
    PH_WRITE(w, self, monster)->update_count++;
}
static void update_cursor(ph_world *w, ph_object self) {
    PH_WRITE(w, self, cursor)->update_count++;
}

static void wait_and_roar(ph_world *w, ph_object self, ph_coroutine *co) {
    (void)self;
    PH_RESUME(co) {
        PH_WAIT_TICKS(roaring, 3);
        append_trace("roar %d", (int)ph_world_tick(w));
    }
}

TEST(a_freeze_suspends_only_the_behaviours_that_ask_and_extends_their_waits) {
    play_game(PLAIN("ogre", "") "[object.components.monster]\n[object.components.cursor]\n",
              GAME(.components = {{&ph_type_monster, .fixed_update = update_monster,
                                   .coroutine = wait_and_roar, .freezes = true},
                                  {&ph_type_cursor, .fixed_update = update_cursor}}));
    step_session(3);
    IN_TICK ph_world_freeze(world, true);
    step_session(9);
    IN_TICK ph_world_freeze(world, false);
    step_session(1);
    assert_int_equal(PH_READ(world, require_object("ogre"), monster)->update_count, 5);
    assert_int_equal(PH_READ(world, require_object("ogre"), cursor)->update_count, 15);
    assert_trace("roar 14");
}
