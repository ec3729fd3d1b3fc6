// Components on objects, their behaviours, and crowds of them.
#include "session_fixture.h"

// clang-format off
PH_STRUCT(wheel, PH_FIELD(int, turns, .range = PH_AT_LEAST(0)));
PH_STRUCT(lamp, PH_FIELD(float, glow, .initial = {1}));
PH_STRUCT(ledger, PH_ARRAY(int, pages, 1000));
PH_STRUCT(tally, PH_FIELD(int, total));
// clang-format on

#define WHEEL "[object.components.wheel]\n"
#define LAMP "[object.components.lamp]\n"
#define OFF "enabled = false\n"
#define GAME_WITHOUT_CALLBACKS                                                                     \
    GAME(.state = &ph_type_tally, .components = {{.type = &ph_type_wheel},                         \
                                                 {.type = &ph_type_lamp},                          \
                                                 {.type = &ph_type_ledger}})

static void trace_start(ph_world *w, ph_object self) {
    append_trace("start %s", ph_object_name(w, self));
}
static void trace_turn(ph_world *w, ph_object self) {
    append_trace("turn %s", ph_object_name(w, self));
}
static void trace_shine(ph_world *w, ph_object self) {
    append_trace("shine %s", ph_object_name(w, self));
}
static void trace_end(ph_world *w, ph_object self) {
    append_trace("end %s", ph_object_name(w, self));
}

static void trace_update(ph_world *w, ph_object self, float seconds) {
    append_trace("update %s %.0f", ph_object_name(w, self), (double)seconds * 60);
}

static void trace_late_update(ph_world *w, ph_object self, float seconds) {
    append_trace("late %s %.0f", ph_object_name(w, self), (double)seconds * 60);
}

static void trace_collision(ph_world *w, ph_object self, ph_object other, const ph_event *event) {
    append_trace("%s %s %s", ph_type_ph_event_kind.options[event->kind], ph_object_name(w, self),
                 ph_object_exists(w, other) ? ph_object_name(w, other) : "gone");
}

static void game_start(ph_world *w) { append_trace("START %d", (int)ph_world_tick(w)); }
static void game_tick(ph_world *w) { append_trace("TICK %d", (int)ph_world_tick(w)); }
static void game_stop(ph_world *w) { append_trace("STOP %d", (int)ph_world_tick(w)); }

static void game_frame(ph_world *w, float seconds) {
    append_trace("FRAME %d %.0f", (int)ph_world_tick(w), (double)seconds * 60);
}

static void game_events(ph_world *w, const ph_event *events, uint32_t count) {
    append_trace("EVENTS %u %s", count, ph_text_read(w, events[0].a_name));
}

#define WHEELS GAME(.components = {{&ph_type_wheel, trace_start, trace_turn, .destroy = trace_end}})

TEST(callbacks_run_in_the_order_of_types_and_then_of_objects) {
    play_game(PLAIN("a", LAMP) PLAIN("c", WHEEL) PLAIN("b", WHEEL LAMP),
              GAME(.start = game_start, .tick = game_tick, .frame = game_frame, .stop = game_stop,
                   .components = {{&ph_type_wheel, trace_start, trace_turn, .destroy = trace_end},
                                  {&ph_type_lamp, .fixed_update = trace_shine,
                                   .update = trace_update, .late_update = trace_late_update}}));
    assert_trace("START 0; start c; start b");
    advance_real_time(1);
    assert_trace("TICK 1; turn c; turn b; shine a; shine b");
    ph_session_frame(session);
    advance_real_time(2);
    drain_trace();
    ph_session_frame(session);
    assert_trace("update a 2; update b 2; late a 2; late b 2; FRAME 3 2");
    REQUIRE_OK(ph_session_stop(session, &test_error));
    assert_trace("STOP 3; end c; end b");
}

static void modify_self(ph_world *w, ph_object self) {
    const wheel *own = PH_READ(w, self, wheel);
    PH_WRITE(w, self, wheel)->turns++;
    const bool moved = ph_object_move(w, self, ph_v3(1, 0, 0)) == PH_OK;
    append_trace("%s %d %s", ph_object_name(w, self), (int)own->turns, moved ? "moved" : "held");
    REQUIRE(!PH_READ(w, ((ph_object){self.slot, self.generation + 1, self.session}), wheel));
    REQUIRE(!PH_READ(w, ((ph_object){self.slot, self.generation, self.session + 1}), wheel));
    assert_ok(PH_ENABLE(w, require_object("skipped"), wheel, false));
}

TEST(a_behaviour_gets_the_same_checks_on_its_own_object_as_on_any) {
    play_game(PLAIN("a", WHEEL) PLAIN("skipped", WHEEL) PLAIN("b", WHEEL "turns = 5"),
              GAME(.components = {{&ph_type_wheel, .fixed_update = modify_self}}));
    step_session(1);
    assert_trace("a 1 moved; b 6 moved");
    assert_vec3(get_position("b"), 1, 0, 0, 0);
    assert_rejected(ph_object_move(world, require_object("b"), ph_v3(1, 0, 0)), PH_WRONG_STATE, "");

    play_game(BOX("box", "0, 0, 0", WHEEL) PLAIN("skipped", WHEEL),
              GAME(.components = {{&ph_type_wheel, .fixed_update = modify_self}}));
    step_session(1);
    assert_trace("box 1 held");
}

TEST(the_game_receives_events_and_then_each_behaviour_that_they_name) {
    play_game(NO_GRAVITY ZONE("zone", "0, 0, 0", WHEEL) BOX("box", "0, 0, 0", WHEEL),
              GAME(.events = game_events,
                   .components = {{&ph_type_wheel, .collision = trace_collision}}));
    IN_TICK { assert_ok(ph_destroy(world, require_object("box"))); }
    assert_trace("EVENTS 1 zone; enter zone box; enter box zone");
    step_session(2);
    assert_trace("EVENTS 1 zone; exit zone gone");
}

TEST(a_disabled_component_keeps_its_data_and_starts_once_when_first_enabled) {
    play_game(PLAIN("a", WHEEL OFF "turns = 4") PLAIN("never", WHEEL OFF), WHEELS);
    const ph_object a = require_object("a");
    step_session(1);
    assert_trace("");
    assert_true(PH_HAS(world, a, wheel) && !PH_ENABLED(world, a, wheel));
    assert_true(ph_object_is_none(PH_FIRST(world, wheel)));
    assert_int_equal(PH_READ(world, a, wheel)->turns, 4);

    IN_TICK { assert_ok(PH_ENABLE(world, a, wheel, true)); }
    assert_trace("start a; turn a");
    assert_true(ph_object_equal(PH_FIRST(world, wheel), a));
    IN_TICK { assert_ok(PH_ENABLE(world, a, wheel, false)); }
    IN_TICK { assert_ok(PH_ENABLE(world, a, wheel, true)); }
    REQUIRE_OK(ph_session_stop(session, &test_error));
    assert_trace("turn a; end a");
}

TEST(components_are_added_and_removed_as_the_next_tick_starts) {
    play_game(PLAIN("a", "") PLAIN("b", WHEEL) PLAIN("child", CHILD_OF("b") WHEEL), WHEELS);
    IN_TICK {
        assert_ok(PH_ADD(world, require_object("a"), wheel, &(wheel){3}));
        assert_ok(ph_destroy(world, require_object("b")));
        assert_false(PH_HAS(world, require_object("a"), wheel));
    }
    drain_trace();
    IN_TICK {
        assert_int_equal(PH_READ(world, require_object("a"), wheel)->turns, 3);
        assert_ok(PH_REMOVE(world, require_object("a"), wheel));
        assert_ok(PH_ADD(world, require_object("a"), wheel, NULL));
    }
    assert_trace("end b; end child; start a; turn a");
    step_session(1);
    assert_trace("end a; start a; turn a");
    assert_int_equal(PH_READ(world, require_object("a"), wheel)->turns, 0);
    assert_string_equal(get_log_text(), "");
}

TEST(a_bad_use_of_a_component_names_its_cause) {
    play_game(PLAIN("a", WHEEL), WHEELS);
    const ph_object a = require_object("a");
    IN_TICK {
        assert_rejected(!PH_READ(world, a, ph_body), PH_MISSING, "\"a\" has no ph_body");
        assert_rejected(!PH_WRITE(world, a, lamp), PH_UNKNOWN_NAME, ".components");
        assert_rejected(!PH_STATE(world, tally), PH_UNKNOWN_NAME, ".state");
        assert_rejected(PH_ADD(world, a, wheel, &(wheel){-1}), PH_OUT_OF_RANGE, "0 or more");
        assert_ok(PH_ADD(world, a, wheel, &(wheel){8}));
        assert_ok(PH_REMOVE(world, a, ph_trigger));
    }
    step_session(1);
    assert_contains(get_log_text(), "PH_ADD: \"a\" already has a wheel");
    assert_contains(get_log_text(), "PH_REMOVE: \"a\" has no ph_trigger");
    assert_int_equal(PH_READ(world, a, wheel)->turns, 0);
}

TEST(a_frame_can_read_the_simulation_and_not_change_it) {
    play_game(PLAIN("a", WHEEL), GAME_WITHOUT_CALLBACKS);
    const uint64_t before = ph_session_hash(session);
    IN_FRAME {
        assert_non_null(PH_READ(world, require_object("a"), wheel));
        assert_rejected(!PH_WRITE(world, require_object("a"), wheel), PH_WRONG_STATE,
                        "frame callback");
        assert_rejected(ph_object_move(world, require_object("a"), PH_UP), PH_WRONG_STATE,
                        "frame callback");
        assert_rejected(ph_destroy(world, require_object("a")), PH_WRONG_STATE, "frame callback");
        assert_rejected(ph_random(world) == 0, PH_WRONG_STATE, "frame callback");
        PH_STATE(world, tally)->total = 3;
    }
    assert_contains(get_log_text(), "PH_STATE");
    assert_int_equal(PH_READ_STATE(world, tally)->total, 0);
    assert_int_equal(ph_session_hash(session), before);
}

// Every object is a child of the first. Most have a wheel, some of them disabled, and a ledger.
static void play_crowd(uint32_t count) {
    play_game(OBJECT("root", "0, 10, 0", ""), GAME_WITHOUT_CALLBACKS);
    IN_TICK {
        for (uint32_t i = 0; i < count; i++) {
            const ph_object added = ph_spawn(
                world, &(ph_spawn_desc){.parent = require_object("root"), .at = {(float)i, 0, 0}});
            if (i % 100 != 37) PH_ADD(world, added, wheel, &(wheel){(int)i});
            if (i < 20) PH_ADD(world, added, ledger, NULL);
        }
    }
    IN_TICK {
        PH_FOR_EACH (world, wheel, object) {
            if (object.slot % 150 == 0) PH_ENABLE(world, object, wheel, false);
        }
    }
}

TEST(spans_cover_exactly_the_enabled_components_in_slot_order) {
    play_crowd(700);
    const ph_type *const types[] = {&ph_type_wheel, &ph_type_ledger, &ph_type_lamp};
    const uint32_t counts[] = {700 - 7 - 4, 20, 0};
    for (size_t i = 0; i < PH_COUNT(types); i++) {
        ph_object expected = {0};
        uint32_t count = 0;
        for (ph_span span = {.type = types[i]}; ph_span_next(world, &span); count += span.count) {
            const uint8_t *data = ph_span_read(world, &span, types[i]);
            for (uint32_t k = 0; k < span.count; k++, data += types[i]->size) {
                expected = ph_component_next(world, types[i], expected);
                assert_true(ph_object_equal(ph_span_object(world, &span, k), expected));
                assert_ptr_equal(data, ph_component_read(world, expected, types[i]));
            }
        }
        assert_int_equal(count, counts[i]);
    }
    assert_int_equal(PH_HOW_MANY(world, wheel), counts[0]);
}

TEST(what_a_span_writes_reaches_the_components_and_the_matrices) {
    play_crowd(700);
    IN_TICK {
        for (ph_span span = PH_SPANS(wheel); ph_span_next(world, &span);) {
            wheel *wheels = PH_SPAN_WRITE(world, &span, wheel);
            ph_vec3 *at = ph_span_write_positions(world, &span);
            for (uint32_t i = 0; i < span.count; i++) at[i].y = (float)++wheels[i].turns;
            const ph_affine *matrices = ph_span_matrices(world, &span);
            for (uint32_t i = 0; i < span.count; i++) {
                assert_vec3(ph_affine_position(&matrices[i]), at[i].x, at[i].y + 10, 0, 0);
                at[i].z = 2; // after its matrix was asked for
            }
        }
    }
    PH_FOR_EACH (world, wheel, object) {
        const int turns = PH_READ(world, object, wheel)->turns;
        assert_vec3(ph_object_position(world, object), turns - 1, turns + 10, 2, 0);
    }
}

TEST(a_span_reads_the_transforms_of_its_objects) {
    play_game(PLAIN("a", WHEEL)
                  OBJECT("b", "1, 2, 3", "rotate = [0, 90, 0]\nscale = [4, 5, 6]\n" WHEEL),
              GAME_WITHOUT_CALLBACKS);
    ph_span span = PH_SPANS(wheel);
    assert_true(ph_span_next(world, &span) && span.count == 2);
    assert_vec3(ph_span_positions(world, &span)[1], 1, 2, 3, 0);
    assert_vec3(ph_quat_rotate(ph_span_rotations(world, &span)[1], ph_v3(0, 0, 1)), 1, 0, 0, 1e-6);
    assert_vec3(ph_span_scales(world, &span)[1], 4, 5, 6, 0);
}

TEST(a_transform_that_a_span_leaves_not_finite_is_restored_and_logged) {
    play_game(PLAIN("a", WHEEL) ZONE("b", "1, 2, 3", WHEEL) BOX("c", "5, 0, 0", KINEMATIC WHEEL),
              GAME_WITHOUT_CALLBACKS);
    IN_TICK {
        ph_span span = PH_SPANS(wheel);
        assert_true(ph_span_next(world, &span) && span.count == 3);
        ph_vec3 *at = ph_span_write_positions(world, &span);
        at[0].x = 4;
        at[1].y = NAN;
        at[2].z = INFINITY;
        ph_span_write_rotations(world, &span)[2].w = NAN;
        assert_string_equal(join_names(ph_overlap_point(world, ph_v3(5, 0, 0), NULL)), "c");
    }
    assert_vec3(get_position("a"), 4, 0, 0, 0);
    assert_vec3(get_position("b"), 1, 2, 3, 0);
    assert_vec3(get_position("c"), 5, 0, 0, 0);
    assert_true(ph_object_transform(world, require_object("c")).rotation.w == 1);
    assert_contains(get_log_text(), "ph_span_write_positions: \"b\" got NaN");
}

TEST(a_bad_use_of_a_span_is_rejected) {
    play_game(BOX("a", "0, 0, 0", WHEEL), GAME_WITHOUT_CALLBACKS);
    IN_TICK {
        ph_span span = PH_SPANS(wheel);
        assert_rejected(!PH_SPAN_READ(world, &span, wheel), PH_OUT_OF_RANGE, "ph_span_next");
        assert_true(ph_span_next(world, &span));
        assert_rejected(!PH_SPAN_READ(world, &span, lamp), PH_WRONG_TYPE, "not of lamp");
        assert_rejected(!ph_span_write_rotations(world, &span), PH_CONFLICT, "\"a\" has a dynamic");
        assert_rejected(ph_object_is_none(ph_span_object(world, &span, 1)), PH_OUT_OF_RANGE, "1");
    }
}
