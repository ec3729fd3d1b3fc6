// Bodies and characters under a parent that is not a prefab instance.
#include "world/session_fixture.h"

#include <playhead/edit.h>
#include <playhead/history.h>

#define GROUP OBJECT("group", "10, 2, 0", "rotate = [0, 90, 0]\nscale = 2")
#define MEMBER(name, at, keys)                                                                     \
    OBJECT(name, at, CHILD_OF("group") "mesh = \"box\"") "[object.body]\n" keys "\n"

static const char *list_bodies_at(float x, float y, float z) {
    return join_names(ph_overlap_point(world, ph_v3(x, y, z), NULL));
}

TEST(grouped_bodies_collide_in_world_space_and_repeat_after_a_seek) {
    play_scene(GROUP MEMBER("base", "1, 0, 0", FIXED) MEMBER("crate", "1, 2, 0", ""));
    step_session(200);
    assert_vec3(get_position("crate"), 10, 4, -2, 0.01);
    const uint64_t expected_hash = ph_session_hash(session);
    assert_int_equal(ph_session_seek(session, 20, &test_error), PH_OK);
    step_session(180);
    assert_int_equal(ph_session_hash(session), expected_hash);
}

TEST(a_teleport_or_an_edit_of_the_parent_moves_the_colliders) {
    play_scene(NO_GRAVITY GROUP MEMBER("base", "1, 0, 0", FIXED) MEMBER("crate", "1, 2, 0", ""));
    IN_TICK {
        assert_ok(
            ph_object_teleport(world, require_object("group"), ph_v3(0, 0, 0), PH_QUAT_IDENTITY));
    }
    assert_string_equal(list_bodies_at(2, 0, 0), "base");
    assert_string_equal(list_bodies_at(2, 4, 0), "crate");
    const ph_edit edit = {"object:group", "at", PH_XYZ(0, 0, 30)};
    assert_int_equal(ph_session_edit(session, &edit, 1, &test_error), PH_OK);
    step_session(2);
    assert_string_equal(list_bodies_at(2, 0, 30), "base");
    assert_string_equal(list_bodies_at(2, 4, 30), "crate");
}

TEST(a_setter_carries_kinematic_bodies_and_rejects_others) {
    play_scene(GROUP MEMBER("lift", "0, 0, 0", KINEMATIC) BOX("wall", "0, 0, 0", FIXED));
    const ph_object group = require_object("group");
    IN_TICK {
        assert_ok(ph_object_move(world, group, ph_v3(0, 5, 0)));
        assert_ok(ph_reparent(world, require_object("wall"), group));
    }
    step_session(1);
    assert_string_equal(list_bodies_at(10, 7, 0), "lift");
    assert_string_equal(list_bodies_at(0, 0, 0), "wall");
    IN_TICK {
        assert_rejected(ph_object_move(world, group, ph_v3(0, 5, 0)) != PH_OK, PH_CONFLICT,
                        "\"wall\" has a dynamic or fixed body");
    }
}

TEST(a_spawned_group_has_its_bodies_and_destroys_them) {
    play_scene(FLOOR);
    const ph_body body = PH_DEFAULT(ph_body);
    IN_TICK {
        const ph_object group = ph_spawn(world, &(ph_spawn_desc){.name = "group", .at = {5, 3, 0}});
        ph_spawn(world, &(ph_spawn_desc){
                            .name = "crate", .parent = group, .at = {1, 0, 0}, .body = &body});
    }
    step_session(200);
    assert_vec3(get_position("crate"), 6, 0.5, 0, 0.01);
    IN_TICK { ph_destroy(world, require_object("group")); }
    step_session(1);
    assert_string_equal(list_bodies_at(6, 0.5f, 0), "");
}

TEST(a_parent_of_bodies_can_not_become_dynamic) {
    play_scene(MEMBER("crate", "0, 3, 0", "") BOX("group", "0, 0, 0", FIXED));
    const ph_edit edit = {"object:group", "body.kind", ph_value_text("dynamic")};
    assert_error(ph_session_edit(session, &edit, 1, &test_error), PH_CONFLICT,
                 "\"group\" is above \"crate\"");
}

TEST(a_character_can_not_be_reparented_to_a_dynamic_body) {
    play_scene(BOX("crate", "0, 0, 0", "") OBJECT("hero", "5, 0, 0", "character = {}"));
    IN_TICK { ph_reparent(world, require_object("hero"), require_object("crate")); }
    step_session(1);
    assert_contains(get_log_text(), "\"crate\" is above \"hero\"");
}
