// Valid but extreme input gives finite results, or a failure that names its cause.
#include "world/session_fixture.h"

#include <playhead/history.h>

static void assert_all_finite(void) {
    PH_FOR_EACH (world, ph_body, object) {
        const ph_transform transform = ph_object_transform(world, object);
        const ph_body *body = PH_READ(world, object, ph_body);
        if (!ph_vec3_finite(transform.at) || !ph_vec3_finite(body->velocity) ||
            !ph_vec3_finite(body->spin) ||
            !isfinite(ph_quat_dot(transform.rotation, transform.rotation))) {
            FAIL("slot %u is not finite at tick %d", object.slot, (int)ph_world_tick(world));
        }
    }
}

static void create_distant_hinge(void) {
    ph_joint_create(world, &(ph_joint_desc){.kind = PH_JOINT_HINGE,
                                            .a = require_object("hinged"),
                                            .anchor = {1e6f, 0, 1e6f},
                                            .axis = {0, 1, 0},
                                            .max = 1});
}

TEST(a_step_that_diverges_is_undone_and_reported) {
    play_scene(FLOOR BOX("hinged", "0, 0.5, 0", "") BOX("neighbour", "0, 1.5, 0", "")
                   BOX("distant", "9, 3, 0", ""));
    step_session(4);
    step_with_callback(1, create_distant_hinge);
    step_session(120);
    assert_all_finite();
    assert_contains(get_log_text(), "diverged");
    assert_vec3(get_position("distant"), 9, 0.5, 0, 0.01);
    const uint64_t hash = ph_session_hash(session);
    REQUIRE_OK(ph_session_seek(session, 3, &test_error));
    REQUIRE_OK(ph_session_seek(session, 125, &test_error));
    assert_int_equal(ph_session_hash(session), hash);
}

// Evenly distributed over the exponents.
static float get_random_magnitude(int32_t min_exponent, int32_t max_exponent) {
    return powf(10, (float)ph_random_int(world, min_exponent, max_exponent));
}

static ph_vec3 get_extreme_vector(void) {
    const float x = ph_random_float(world, -1, 1);
    const float y = ph_random_float(world, -1, 1);
    const ph_vec3 direction = {x, y, ph_random_float(world, -1, 1)};
    return ph_vec3_scale(direction, get_random_magnitude(-3, 12));
}

static ph_object get_random_body(void) {
    return require_object(ph_arena_format(test_arena(), "b%d", ph_random_int(world, 0, 5)));
}

static void create_extreme_joint(ph_object object) {
    ph_joint_desc desc = {.kind = (ph_joint_kind)ph_random_int(world, 0, PH_JOINT_DISTANCE),
                          .a = object};
    if (ph_random_int(world, 0, 1)) desc.b = get_random_body();
    desc.anchor = get_extreme_vector();
    desc.anchor_b = get_extreme_vector();
    desc.axis = get_extreme_vector();
    desc.max = 1;
    if (desc.kind == PH_JOINT_DISTANCE) desc.min = desc.max = get_random_magnitude(-6, 38);
    ph_joint_create(world, &desc);
}

static void make_extreme_call(void) {
    const ph_object object = get_random_body();
    const ph_vec3 vector = get_extreme_vector();
    switch (ph_random_int(world, 0, 9)) {
    case 0: create_extreme_joint(object); break;
    case 1: ph_body_add_impulse_at(world, object, vector, get_extreme_vector()); break;
    case 2: ph_body_add_torque(world, object, vector); break;
    case 3: ph_body_set_mass(world, object, get_random_magnitude(-30, 30)); break;
    case 4: ph_object_teleport(world, object, vector, PH_QUAT_IDENTITY); break;
    case 5: ph_object_set_position(world, require_object("platform"), vector); break;
    case 6: PH_WRITE(world, object, ph_body)->collider.half.x = get_random_magnitude(-5, 6); break;
    case 7:
        PH_WRITE(world, object, ph_body)->collider.offset.y = get_random_magnitude(-5, 6);
        break;
    case 8: PH_WRITE(world, object, ph_body)->gravity_scale = get_random_magnitude(0, 6); break;
    default: PH_WRITE(world, object, ph_body)->friction = get_random_magnitude(0, 38); break;
    }
}

TEST(no_sequence_of_extreme_calls_makes_a_body_non_finite) {
    for (int trial = 0; trial < 40; trial++) {
        const char *text = ph_arena_format(
            test_arena(),
            "[physics]\nsubsteps = %d\n" FLOOR BOX("platform", "1, 0.5, 0", KINEMATIC)
                ZONE("zone", "0, 1, 0", ""),
            1 + trial % 3);
        for (int i = 0; i < 6; i++)
            text = ph_arena_format(test_arena(), "%s" BOX("b%d", "0, %d.5, 0", ""), text, i, i);
        play_scene(text);
        IN_TICK {
            for (int i = 0; i < 1000 * trial; i++) ph_random_int(world, 0, 1); // another sequence
        }
        for (int tick = 0; tick < 30; tick++) {
            step_with_callback(1, make_extreme_call);
            assert_all_finite();
        }
    }
}

// A step with that many contacts takes over a minute and 2 GB, so this relies on the count.
TEST(more_contacts_than_the_limit_fail_the_game) {
    play_scene(NO_GRAVITY);
    IN_TICK {
        const ph_body body = PH_DEFAULT(ph_body);
        for (int i = 0; i < 2100; i++)
            ph_spawn(world, &(ph_spawn_desc){.mesh = "box", .body = &body});
    }
    ph_session_step(session, 1, &test_error);
    assert_contains(get_log_text(), "more than 2097152 contacts");
}
