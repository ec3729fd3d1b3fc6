// Handles, structural changes, transforms, and how things look.
#include "session_fixture.h"

#define HIERARCHY                                                                                  \
    OBJECT("parent", "1, 0, 0", "rotate = [0, 90, 0]\nscale = 2")                                  \
    OBJECT("child", "1, 0, 0", CHILD_OF("parent"))                                                 \
    OBJECT("grandchild", "0, 1, 0", CHILD_OF("child"))

static const ph_object none = {0};

TEST(objects_are_found_by_name_id_and_tag) {
    play_scene(PLAIN("crane", "id = \"c1\"\ntags = [\"tall\", \"red\"]") PLAIN("dock", "")
                   PLAIN("mast", "tags = [\"tall\"]"));
    assert_true(ph_object_equal(ph_object_find(world, "c1"), require_object("crane")));
    assert_rejected(ph_object_is_none(ph_object_find(world, "crame")), PH_UNKNOWN_NAME,
                    "\"crane\"");
    assert_true(ph_object_has_tag(world, require_object("crane"), "red"));
    assert_false(ph_object_has_tag(world, require_object("crane"), "re"));
    IN_TICK {
        assert_ok(ph_object_set_tag(world, require_object("crane"), "tall", false));
        assert_ok(ph_object_set_tag(world, require_object("dock"), "tall", true));
        assert_rejected(ph_object_set_tag(world, require_object("dock"), "", true), PH_MALFORMED,
                        "empty");
    }
    PH_FOR_EACH_TAGGED (world, "tall", object) append_trace("%s", ph_object_name(world, object));
    assert_trace("dock; mast");
    assert_true(ph_object_has_tag(world, require_object("crane"), "red"));
    assert_string_equal(get_log_text(),
                        "ph_object_set_tag: a tag can't be empty or hold a line break\n");
}

TEST(a_stale_handle_is_an_error_also_once_its_slot_is_taken) {
    play_scene(PLAIN("a", ""));
    const ph_object old = require_object("a");
    IN_TICK { assert_ok(ph_destroy(world, old)); }
    IN_TICK { assert_int_equal(ph_spawn(world, &(ph_spawn_desc){.name = "a"}).slot, old.slot); }
    IN_TICK {
        assert_false(ph_object_exists(world, old));
        assert_rejected(ph_object_move(world, old, PH_UP), PH_STALE_HANDLE, "destroyed");
        assert_rejected(ph_destroy(world, old), PH_STALE_HANDLE, "destroyed");
        assert_rejected(ph_object_set_hidden(world, none, true), PH_STALE_HANDLE, "empty");
        const ph_object invalid = {UINT32_MAX, 1, old.session};
        assert_rejected(ph_object_set_color(world, invalid, (ph_color){0}), PH_STALE_HANDLE, "");
    }
    step_session(1);
    assert_vec3(get_position("a"), 0, 0, 0, 0);
}

TEST(a_handle_from_another_play_is_rejected) {
    play_scene(PLAIN("a", ""));
    const ph_object old = require_object("a");
    play_scene(PLAIN("a", ""));
    assert_false(ph_object_exists(world, old));
    IN_TICK { assert_rejected(ph_object_move(world, old, PH_UP), PH_STALE_HANDLE, "another play"); }
}

TEST(a_spawn_appears_as_the_next_tick_starts) {
    play_scene("[materials.gold]\n" OBJECT("base", "0, 5, 0", ""));
    ph_object spawned = none;
    IN_TICK {
        spawned = ph_spawn(world, &(ph_spawn_desc){.mesh = "sphere",
                                                   .material = "gold",
                                                   .tag = "coin",
                                                   .parent = require_object("base"),
                                                   .at = {1, 0, 0}});
        ph_spawn(world, &(ph_spawn_desc){.name = "inner", .parent = spawned, .at = {0, 0, 1}});
        assert_rejected(ph_object_move(world, spawned, PH_UP), PH_STALE_HANDLE, "next tick");
    }
    assert_false(ph_object_exists(world, spawned));
    IN_TICK {
        assert_vec3(get_position("inner"), 1, 5, 1, 0);
        assert_true(ph_object_has_tag(world, spawned, "coin"));
        assert_int_equal(ph_object_look(world, spawned).material.id,
                         ph_material_find(world, "gold").id);
        assert_true(ph_object_equal(require_object(ph_object_name(world, spawned)), spawned));
        assert_rejected(ph_object_rest(world, spawned).at.x == 0, PH_STALE_HANDLE, "authored");
    }
}

TEST(a_bad_spawn_is_rejected_at_once_and_changes_nothing) {
    play_scene("");
    step_session(1);
    const uint64_t untouched = ph_session_hash(session);
    ph_body weightless = PH_DEFAULT(ph_body);
    weightless.density = 0;
    const ph_body fitted = PH_DEFAULT(ph_body);
    const struct {
        ph_spawn_desc desc;
        const char *cause;
    } cases[] = {
        {{.mesh = "spere"}, "sphere"},
        {{.material = "gold"}, "gold"},
        {{.prefab = "no.prefab.toml"}, "no.prefab.toml"},
        {{.at = {NAN, 0, 0}}, "NaN"},
        {{.name = ""}, "empty"},
        {{.tag = "a\nb"}, "line break"},
        {{.mesh = "box", .body = &weightless}, "more than 0"},
        {{.mesh = "box", .scale = {1, 0, 1}, .body = &fitted}, "no size"},
    };
    play_scene("");
    IN_TICK {
        for (size_t i = 0; i < PH_COUNT(cases); i++) {
            assert_true(ph_object_is_none(ph_spawn(world, &cases[i].desc)));
            assert_contains(ph_world_error(world)->message, cases[i].cause);
        }
    }
    assert_int_equal(ph_session_hash(session), untouched);
}

TEST(a_spawn_whose_body_can_not_be_leaves_no_object) {
    play_scene(BOX("crate", "0, 0, 0", ""));
    const ph_body body = PH_DEFAULT(ph_body);
    IN_TICK {
        ph_spawn(world,
                 &(ph_spawn_desc){.name = "a", .parent = require_object("crate"), .body = &body});
    }
    step_session(1);
    assert_false(has_named_object("a"));
    assert_contains(get_log_text(),
                    "ph_spawn: a dynamic body or a character can't be the ancestor");
}

TEST(queued_changes_apply_in_order_and_one_that_fails_is_logged_and_skipped) {
    play_scene(PLAIN("a", "") PLAIN("b", ""));
    IN_TICK {
        ph_spawn(world, &(ph_spawn_desc){.name = "a", .at = {1, 0, 0}});
        ph_destroy(world, require_object("a"));
        ph_destroy(world, require_object("a"));
        ph_spawn(world, &(ph_spawn_desc){.name = "orphan", .parent = require_object("a")});
        ph_reparent(world, require_object("b"),
                    ph_spawn(world, &(ph_spawn_desc){.name = "a", .at = {2, 0, 0}}));
        ph_destroy(world, ph_spawn(world, &(ph_spawn_desc){.name = "mayfly"}));
    }
    step_session(1);
    assert_vec3(get_position("a"), 2, 0, 0, 0);
    assert_true(ph_object_equal(ph_object_parent(world, require_object("b")), require_object("a")));
    assert_false(has_named_object("orphan") || has_named_object("mayfly"));
    assert_contains(get_log_text(), "already has the name \"a\"");
    assert_contains(get_log_text(), "parent was destroyed");
    assert_int_equal(get_last_log_entry().tick, 2);
}

TEST(destroying_an_object_takes_its_descendants_and_no_other) {
    play_scene(HIERARCHY PLAIN("sister", CHILD_OF("parent")));
    assert_true(ph_object_equal(ph_object_first_child(world, require_object("parent")),
                                require_object("child")));
    assert_true(ph_object_equal(ph_object_next_sibling(world, require_object("child")),
                                require_object("sister")));
    IN_TICK { assert_ok(ph_destroy(world, require_object("child"))); }
    step_session(1);
    for (ph_object o = none; !ph_object_is_none(o = ph_object_next(world, o));)
        append_trace("%s", ph_object_name(world, o));
    assert_trace("parent; sister");
    assert_true(ph_object_equal(ph_object_first_child(world, require_object("parent")),
                                require_object("sister")));
}

TEST(reparenting_keeps_the_world_transform_and_rejects_a_cycle) {
    play_scene(HIERARCHY BOX("box", "9, 0, 0", FIXED));
    IN_TICK {
        ph_reparent(world, require_object("parent"), require_object("grandchild"));
        ph_reparent(world, require_object("child"), none);
        ph_reparent(world, require_object("box"), require_object("child"));
    }
    step_session(1);
    assert_contains(get_log_text(), "descendant");
    assert_true(ph_object_is_none(ph_object_parent(world, require_object("parent"))));
    assert_vec3(get_position("box"), 9, 0, 0, 1e-5);
    assert_vec3(ph_object_transform(world, require_object("child")).at, 1, 0, -2, 1e-5);
    assert_vec3(get_position("grandchild"), 1, 2, -2, 1e-5);
}

PH_STRUCT(leash, PH_FIELD(ph_object, to));

TEST(a_spawned_prefab_has_its_own_objects_bodies_and_references) {
    test_write("dog.prefab.toml",
               BOX("dog", "1, 0, 0", "[object.components.leash]\nto = \"post\"") PLAIN("post", ""));
    play_game(NO_GRAVITY, GAME(.components = {{.type = &ph_type_leash}}));
    ph_object kennels[2] = {0};
    IN_TICK {
        for (int i = 0; i < 2; i++) {
            kennels[i] = ph_spawn(world, &(ph_spawn_desc){.prefab = "dog.prefab.toml",
                                                          .at = {0, (float)i * 9, 0},
                                                          .rotation = ph_quat_about(PH_UP, 90)});
        }
    }
    step_session(2);
    for (int i = 0; i < 2; i++) {
        const ph_object dog = ph_object_inner(world, kennels[i], "dog");
        const ph_object post = ph_object_inner(world, kennels[i], "post");
        assert_true(ph_object_equal(PH_READ(world, dog, leash)->to, post));
        assert_vec3(ph_object_position(world, dog), 0, i * 9, -1, 1e-5);
        assert_int_equal(ph_overlap_point(world, ph_v3(0, (float)i * 9, -1), NULL).count, 1);
    }
    IN_TICK { assert_ok(ph_object_set_hidden(world, kennels[0], true)); }
    const ph_look look = ph_object_look(world, ph_object_inner(world, kennels[0], "dog"));
    assert_false(ph_look_is_drawn(&look));
    assert_string_equal(get_log_text(), "");
}

TEST(transforms_are_local_and_matrices_go_through_the_parents) {
    play_scene(HIERARCHY);
    assert_vec3(get_position("grandchild"), 1, 2, -2, 1e-5);
    IN_TICK {
        assert_ok(ph_object_move(world, require_object("parent"), PH_UP));
        assert_vec3(get_position("grandchild"), 1, 3, -2, 1e-5);
        assert_ok(ph_object_turn(world, require_object("parent"), ph_quat_about(PH_UP, 90)));
        assert_vec3(get_position("child"), -1, 1, 0, 1e-5);
        assert_ok(ph_object_set_position(world, require_object("child"), ph_v3(5, 1, 0)));
        assert_vec3(ph_object_transform(world, require_object("child")).at, -2, 0, 0, 1e-5);
        assert_ok(ph_object_set_matrix(world, require_object("child"), PH_AFFINE_IDENTITY));
        assert_vec3(get_position("grandchild"), 0, 1, 0, 1e-5);
    }
    assert_vec3(ph_object_rest(world, require_object("child")).at, 1, 0, 0, 0);
    assert_vec3(ph_object_position(ph_world_authored(world), require_object("child")), 1, 0, -2,
                1e-5);
}

TEST(a_bad_transform_is_rejected_and_changes_nothing) {
    play_scene(HIERARCHY PLAIN("flat", "scale = [1, 0, 1]") PLAIN("pressed", CHILD_OF("flat")));
    const ph_object child = require_object("child");
    const ph_affine before = ph_object_matrix(world, child);
    IN_TICK {
        assert_rejected(ph_object_move(world, child, ph_v3(NAN, 0, 0)), PH_OUT_OF_RANGE, "NaN");
        assert_rejected(ph_object_turn(world, child, (ph_quat){0}), PH_OUT_OF_RANGE, "zero");
        assert_rejected(ph_object_set_transform(world, child, (ph_transform){0}), PH_OUT_OF_RANGE,
                        "rotation");
        assert_rejected(teleport_named("child", 3e38f, 0, 0), PH_OUT_OF_RANGE, "limit");
        assert_rejected(teleport_named("child", 0, INFINITY, 0), PH_OUT_OF_RANGE, "infinity");
        assert_rejected(ph_object_set_matrix(world, child, (ph_affine){{{NAN}}}), PH_OUT_OF_RANGE,
                        "NaN");
        assert_rejected(ph_object_move(ph_world_authored(world), child, PH_UP), PH_WRONG_STATE,
                        "authored");
    }
    const ph_affine after = ph_object_matrix(world, child);
    assert_memory_equal(&before, &after, sizeof before);
}

static ph_affine compose_reference_matrix(ph_object object) {
    const ph_affine local = ph_affine_from_transform(ph_object_transform(world, object));
    const ph_object parent = ph_object_parent(world, object);
    if (ph_object_is_none(parent)) return local;
    const ph_affine above = compose_reference_matrix(parent);
    return ph_affine_mul(&above, &local);
}

static void assert_composed(ph_object object) {
    if (!ph_object_exists(world, object)) return;
    const ph_affine expected = compose_reference_matrix(object);
    const ph_affine actual = ph_object_matrix(world, object);
    for (int i = 0; i < 12; i++)
        assert_near(actual.m[i / 4][i % 4], expected.m[i / 4][i % 4], 2e-3);
}

static void rotate_random_spans(uint64_t *seed) {
    for (ph_span span = PH_SPANS(leash); ph_span_next(world, &span);) {
        if (test_random(seed, 3) != 0) continue;
        ph_quat *rotations = ph_span_write_rotations(world, &span);
        for (uint32_t i = 0; i < span.count; i++)
            rotations[i] = ph_quat_about(ph_v3(1, 2, 3), (float)test_random(seed, 360));
    }
}

TEST(matrices_stay_right_through_any_mix_of_changes) {
    play_game("", GAME(.components = {{.type = &ph_type_leash}}));
    ph_object pool[600] = {0};
    uint64_t seed = 7;
    for (int tick = 0; tick < 40; tick++) {
        IN_TICK {
            for (int change = 0; change < (tick % 4 ? 200 : 3); change++) {
                ph_object *object = &pool[test_random(&seed, PH_COUNT(pool))];
                ph_object other = pool[test_random(&seed, tick % 2 ? 8 : PH_COUNT(pool))];
                if (!ph_object_exists(world, other)) other = none;
                const uint32_t choice = test_random(&seed, 100);
                if (!ph_object_exists(world, *object)) {
                    *object = ph_spawn(world, &(ph_spawn_desc){.parent = other, .at = {1, 0, 0}});
                    if (choice < 95) PH_ADD(world, *object, leash, NULL);
                } else if (choice < 40) {
                    ph_object_move(world, *object, PH_UP);
                } else if (choice < 60) {
                    ph_reparent(world, *object, other);
                } else if (choice < 61) {
                    ph_destroy(world, *object);
                } else if (choice < 64) {
                    rotate_random_spans(&seed);
                }
                assert_composed(other);
            }
        }
        for (size_t i = 0; i < PH_COUNT(pool); i++) assert_composed(pool[i]);
    }
}

TEST(a_look_changes_one_object_and_a_material_all_that_use_it) {
    play_scene("[materials]\nclay = { roughness = 0.9 }\ngold = {}\n" PLAIN(
        "a", "mesh = \"box\"\nmaterial = \"clay\"\nhidden = true"));
    const ph_object a = require_object("a");
    IN_TICK {
        assert_ok(ph_object_set_hidden(world, a, false));
        assert_ok(ph_object_set_material(world, a, "gold"));
        assert_ok(ph_object_set_color(world, a, (ph_color){1, 0, 0}));
        assert_ok(ph_object_set_emission(world, a, (ph_color){0, 2, 0}));
        assert_rejected(ph_object_set_material(world, a, "cley"), PH_UNKNOWN_NAME, "clay");
        assert_rejected(ph_object_set_color(world, a, (ph_color){.g = -1}), PH_OUT_OF_RANGE, "-1");
        assert_rejected(ph_object_set_look(world, a, (ph_look){.mesh = {999}}), PH_UNKNOWN_NAME,
                        "");

        ph_material gold = ph_material_get(world, "gold");
        gold.metalness = 1;
        assert_ok(ph_material_set(world, "gold", gold));
        gold.metalness = 2;
        assert_rejected(ph_material_set(world, "gold", gold), PH_OUT_OF_RANGE, "0 to 1");
    }
    const ph_frame *frame = ph_session_frame(session);
    const ph_look *look = &frame->pages[0].looks[a.slot];
    assert_true(ph_look_is_drawn(look) && look->has_color && look->has_emission);
    assert_true(look->color.r == 1 && look->color.g == 0 && look->emission.g == 2);
    assert_true(frame->materials[look->material.id - 1].metalness == 1);
    assert_true(frame->materials[look->material.id - 1].base.r == 0.5f);
    assert_true(ph_material_get(ph_world_authored(world), "gold").metalness == 0);
}

TEST(a_prefabs_lights_and_movers_are_relative_to_its_instance) {
    test_write("mill.prefab.toml",
               "[[object]]\nname = 'sail'\nat = [1, 0, 0]\n"
               "[[light]]\nname = 'bulb'\nposition = [0, 2, 1]\nintensity = 2\n"
               "[[mover]]\nname = 'wind'\nobjects = ['sail']\nkind = 'turn'\naxis = [0, 0, 1]\n"
               "travel = [90, 90]\n");
    play_scene(
        "[[object]]\nname = 'mill'\nprefab = 'mill.prefab.toml'\nat = [10, 0, 0]\nrotate = [0, "
        "90, 0]\n");
    const ph_object mill = ph_object_find(world, "mill");
    IN_TICK assert_true(ph_object_equal(ph_light_placement(world, "mill/bulb"), mill));
    assert_near(ph_vec3_distance(ph_object_position(world, ph_object_find(world, "mill/sail")),
                                 ph_v3(10, 1, 0)),
                0, 1e-4);
    assert_near(ph_vec3_distance(ph_session_frame(session)->lights[0].position, ph_v3(11, 2, 0)), 0,
                1e-4);
    IN_TICK assert_ok(ph_object_move(world, mill, ph_v3(0, 5, 0)));
    assert_near(ph_session_frame(session)->lights[0].position.y, 7, 1e-4);
    IN_TICK assert_ok(ph_destroy(world, mill));
    IN_TICK assert_false(ph_object_exists(world, mill));
    assert_int_equal(ph_session_frame(session)->light_count, 0);
}

TEST(lights_the_camera_and_exposure_reach_the_frame) {
    play_scene("[[light]]\nname = \"bulb\"\nposition = [0, 1, 0]\nintensity = 2\n");
    IN_TICK {
        ph_light bulb = ph_light_get(world, "bulb");
        bulb.intensity *= 2;
        assert_ok(ph_light_set(world, "bulb", bulb));
        assert_rejected(ph_light_set(world, "bolb", bulb), PH_UNKNOWN_NAME, "bulb");
        assert_ok(ph_world_set_finish(world, (ph_finish){.exposure = 3}));
        ph_camera camera = ph_world_camera(world);
        camera.fov = 70;
        assert_ok(ph_world_set_camera(world, camera));
        camera.far = camera.near / 2;
        assert_rejected(ph_world_set_camera(world, camera), PH_CONFLICT, "near");
    }
    const ph_frame *frame = ph_session_frame(session);
    assert_true(frame->lights[0].intensity == 4 && frame->finish.exposure == 3);
    assert_true(frame->camera.fov == 70 && frame->camera.far == 100);
}

TEST(rays_and_points_map_between_the_screen_and_the_world) {
    const char *const cameras[] = {"[camera]\nfov = 90\n",
                                   "[camera]\nprojection = \"orthographic\"\nheight = 10\n"};
    for (size_t i = 0; i < PH_COUNT(cameras); i++) {
        play_scene(cameras[i]);
        const ph_device_event resized = {PH_DEVICE_VIEWPORT, .value = {200, 100}};
        REQUIRE_OK(ph_session_feed(session, &resized, &test_error));
        step_session(1);
        ph_vec2 screen;
        assert_true(ph_world_to_screen(world, ph_v3(5, 2.5f, 0), &screen));
        assert_vec3(ph_v3(screen.x, screen.y, 0), 0.75, 0.25, 0, 1e-5);
        const ph_ray ray = ph_screen_to_ray(world, screen);
        const float along = -ray.from.z / ray.direction.z;
        assert_vec3(ph_vec3_add(ray.from, ph_vec3_scale(ray.direction, along)), 5, 2.5, 0, 1e-4);
        assert_false(ph_world_to_screen(world, ph_v3(0, 0, 6), &screen));
    }
}

TEST(tunables_are_typed_and_range_checked) {
    play_scene("");
    assert_true(ph_tunable_float(world, "height") == 1.5f && ph_tunable_float(world, "lives") == 3);
    assert_rejected(ph_tunable_int(world, "height") == 0, PH_WRONG_TYPE, "float");
    assert_rejected(ph_tunable_float(world, "hieght") == 0, PH_UNKNOWN_NAME, "height");
    IN_TICK {
        assert_ok(ph_tunable_set_float(world, "height", 4));
        assert_ok(ph_tunable_set_int(world, "lives", 9));
        assert_ok(ph_tunable_set_bool(world, "cheats", true));
        assert_ok(ph_tunable_set_vector(world, "wind", ph_v3(-9, 5, 0)));
        assert_rejected(ph_tunable_set_float(world, "height", 4.5f), PH_OUT_OF_RANGE, "4");
        assert_rejected(ph_tunable_set_float(world, "height", NAN), PH_OUT_OF_RANGE, "NaN");
        assert_rejected(ph_tunable_set_float(world, "lives", 1.5f), PH_WRONG_TYPE, "");
        assert_rejected(ph_tunable_set_bool(world, "lives", true), PH_WRONG_TYPE, "");
        assert_rejected(ph_tunable_set_vector(world, "wind", ph_v3(0, 0, 6)), PH_OUT_OF_RANGE, "5");
    }
    assert_true(ph_tunable_float(world, "height") == 4 && ph_tunable_int(world, "lives") == 9);
    assert_true(ph_tunable_bool(world, "cheats"));
    assert_vec3(ph_tunable_vector(world, "wind"), -9, 5, 0, 0);
    assert_int_equal(ph_tunable_int(ph_world_authored(world), "lives"), 3);
}
