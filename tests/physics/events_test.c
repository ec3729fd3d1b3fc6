#include "world/session_fixture.h"

TEST(a_contact_begins_with_its_point_normal_and_impulse_and_then_ends) {
    play_scene(NO_GRAVITY BALL("a", "0, 3, 0", "velocity = [3, 0, 0]\nrestitution = 1")
                   BALL("b", "2.01, 3, 0", "restitution = 1"));
    step_session(60);
    assert_events("begin a b; end a b");
    const ph_event begin = get_last_event(PH_CONTACT_BEGIN);
    assert_true(ph_object_equal(begin.a, require_object("a")) && ph_object_exists(world, begin.b));
    assert_vec3(begin.point, 1.51, 3, 0, 0.03);
    assert_vec3(begin.normal, 1, 0, 0, 1e-4);
    assert_near(begin.impulse, 3 * ph_body_mass(world, require_object("a")), 1e-3);
}

static void push_a(void) {
    assert_ok(ph_body_add_impulse(world, require_object("a"), ph_v3(0.1f, 0, 0)));
}
static void teleport_a_up(void) { assert_ok(teleport_named("a", 0, 50, 0)); }
static void destroy_a(void) { assert_ok(ph_destroy(world, require_object("a"))); }
static void raise_friction_of_a(void) {
    PH_WRITE(world, require_object("a"), ph_body)->friction = 2;
}
static void make_a_fixed(void) { PH_WRITE(world, require_object("a"), ph_body)->kind = PH_FIXED; }

#define RESTING FLOOR BOX("a", "0, 0.5, 0", "") ZONE("zone", "0, 1.5, 0", "")

static void play_until_resting(void) {
    play_scene(RESTING);
    step_until_asleep("a");
    step_session(5);
    assert_events("begin floor a; enter zone a");
}

TEST(sleeping_waking_and_edits_are_invisible_in_events) {
    play_until_resting();
    step_with_callback(1, push_a);
    assert_false(ph_body_asleep(world, require_object("a")));
    step_until_asleep("a");
    step_with_callback(1, raise_friction_of_a);
    step_until_asleep("a");
    assert_events("");
    assert_int_equal(get_stay_count(), ph_world_tick(world) - 1);
    assert_string_equal(join_names(ph_trigger_inside(world, require_object("zone"))), "a");
}

TEST(a_sleeping_body_that_is_teleported_ends_its_contacts_and_leaves_its_triggers) {
    play_until_resting();
    step_with_callback(1, teleport_a_up);
    assert_events("end floor a; exit zone a");
}

TEST(a_destroyed_object_gets_one_end_and_one_exit_that_name_it) {
    play_until_resting();
    const ph_object a = require_object("a");
    step_with_callback(1, destroy_a);
    step_session(5);
    assert_events("end floor a; exit zone a");
    assert_true(ph_object_equal(get_last_event(PH_TRIGGER_EXIT).b, a));
}

TEST(two_bodies_that_are_no_longer_dynamic_end_their_contact) {
    play_until_resting();
    step_with_callback(1, make_a_fixed);
    step_session(5);
    assert_events("end floor a");
}

static void destroy_zone(void) { assert_ok(ph_destroy(world, require_object("zone"))); }

TEST(a_destroyed_trigger_gives_an_exit_to_all_that_were_inside) {
    play_until_resting();
    step_with_callback(1, destroy_zone);
    step_session(5);
    assert_events("exit zone a");
}

static void freeze_and_destroy(void) {
    assert_ok(ph_world_freeze(world, true));
    destroy_a();
}
static void spawn_b(void) {
    assert_string_equal(join_names(ph_trigger_inside(world, require_object("zone"))), "");
    const ph_body body = PH_DEFAULT(ph_body);
    ph_spawn(world,
             &(ph_spawn_desc){.name = "b", .mesh = "box", .at = {0, 0.5f, 0}, .body = &body});
}
static void unfreeze_world(void) { assert_ok(ph_world_freeze(world, false)); }

TEST(an_object_that_takes_a_freed_slot_is_not_mistaken_for_the_last) {
    play_until_resting();
    const uint32_t slot = require_object("a").slot;
    step_with_callback(1, freeze_and_destroy);
    step_with_callback(1, spawn_b);
    step_with_callback(1, unfreeze_world);
    assert_int_equal(require_object("b").slot, slot);
    assert_events("end floor a; begin floor b; enter zone b; exit zone a");
}

static void disable_zone(void) {
    assert_ok(PH_ENABLE(world, require_object("zone"), ph_trigger, false));
}
static void enable_zone(void) {
    assert_ok(PH_ENABLE(world, require_object("zone"), ph_trigger, true));
}

TEST(a_disabled_trigger_is_empty_and_leaves_its_body_alone) {
    play_scene(FLOOR BOX("zone", "0, 0.5, 0", "") "[object.trigger]\nhalf = [1, 1, 1]\n");
    step_until_asleep("zone");
    assert_events("begin floor zone; enter zone floor");
    step_with_callback(1, disable_zone);
    step_session(2);
    assert_events("exit zone floor");
    step_with_callback(1, enable_zone);
    step_session(2);
    assert_events("enter zone floor");
}

static void move_zone_to_origin(void) {
    assert_ok(ph_object_set_position(world, require_object("zone"), ph_v3(0, 1.2f, 0)));
}

TEST(a_trigger_senses_fixed_kinematic_and_sleeping_bodies_and_other_triggers) {
    play_scene(FLOOR BOX("a", "0, 0.5, 0", "") BOX("post", "1.2, 1, 0", FIXED) BOX(
        "door", "-1.2, 1, 0", KINEMATIC) ZONE("other", "0, 3, 0", "") ZONE("zone", "0, 20, 0", ""));
    step_until_asleep("a");
    drain_events();
    step_with_callback(1, move_zone_to_origin);
    assert_events("enter other zone; enter zone a; enter zone post; enter zone door; "
                  "enter zone other");
    assert_true(ph_body_asleep(world, require_object("a")));
}

TEST(a_trigger_senses_its_mask_or_else_what_its_layer_collides_with) {
    play_scene(BOX("red", "0, 0, 0", FIXED "layer = \"red\"") BOX("ground", "0, 0, 0",
                                                                  FIXED "layer = \"ground\"")
                   BOX("ghost", "0, 0, 0", FIXED "layer = \"ghost\"") BOX("any", "0, 0, 0", FIXED)
                       ZONE("masked", "0, 0, 0", "layer = \"blue\"\nmask = [\"ghost\", \"red\"]")
                           ZONE("layered", "0, 0, 0", "layer = \"blue\""));
    step_session(1);
    assert_string_equal(join_names(ph_trigger_inside(world, require_object("masked"))),
                        "red ghost any");
    assert_string_equal(join_names(ph_trigger_inside(world, require_object("layered"))),
                        "ground any");
    assert_rejected(ph_trigger_inside(world, require_object("red")).count == 0, PH_MISSING,
                    "no trigger");
}

TEST(a_trigger_goes_by_shapes_and_not_by_their_bounds) {
    play_scene(OBJECT("zone", "0, 0, 0", "[object.trigger]\nshape = \"sphere\"\nradius = 1")
                   BALL("corner", "1.1, 1.1, 0", FIXED) BALL("side", "1.45, 0, 0", FIXED));
    step_session(1);
    assert_events("enter zone side");
}

TEST(a_trigger_rides_on_its_body_and_never_senses_it) {
    play_scene(BALL("a", "0, 5, 0", "layer = \"ghost\"") "[object.trigger]\nhalf = [1, 1, 1]\n" //
               BOX("post", "0, 0, 0", FIXED));
    step_session(120);
    assert_events("enter a post; exit a post");
}

static void resize_zone(void) {
    PH_WRITE(world, require_object("zone"), ph_trigger)->collider.half.y = 0.1f;
}

TEST(a_trigger_can_be_resized) {
    play_until_resting();
    step_with_callback(1, resize_zone);
    assert_events("exit zone a");
}

static void swap_a_and_c(void) {
    assert_ok(teleport_named("a", 0, 50, 0));
    assert_ok(teleport_named("c", 1, 0.5f, 0));
}

TEST(events_come_as_contacts_then_enters_stays_and_exits_each_by_object) {
    play_scene(FLOOR BOX("a", "0, 0.5, 0", "") BOX("b", "-1.2, 0.5, 0", "") BOX("c", "0, 30, 0", "")
                   ZONE("zone", "0, 1.5, 0", ""));
    step_session(3);
    step_with_callback(1, swap_a_and_c);
    const ph_event_kind kinds[] = {PH_CONTACT_END, PH_CONTACT_BEGIN, PH_TRIGGER_ENTER,
                                   PH_TRIGGER_STAY, PH_TRIGGER_EXIT};
    const char *const others[] = {"a", "c", "c", "b", "a"};
    uint32_t count;
    const ph_event *events = ph_world_events(world, &count);
    assert_int_equal(count, PH_COUNT(kinds));
    for (uint32_t i = 0; i < PH_COUNT(kinds); i++) {
        assert_int_equal(events[i].kind, kinds[i]);
        assert_string_equal(ph_text_read(world, events[i].b_name), others[i]);
    }
}
