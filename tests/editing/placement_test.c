// The commands that place objects, select a box, and orient the view.
#include "editing/editing_fixture.h"

// From above, 8 m square, with -Z at the top. The floor's top is at Y = 0.
static const char top_view[] =
    "[camera]\nprojection = 'orthographic'\nat = [0, 20, 0]\nup = [0, 0, -1]\nheight = 8\n\n" BOX(
        "floor", "at = [0, -0.5, 0]\nscale = [7, 1, 7]\nbody = { kind = 'fixed' }")
        BOX("table", "at = [2, 1, 0]\nscale = 2");

static const char *read_saved_scene(void) {
    call_command("save", NULL);
    return read_file_text("main.scene.toml");
}

static void create_at(const char *params, double x, double z) {
    call_formatted("create", "{%s, 'drop_at': [%g, %g], 'aspect': 1}", params, 0.5 + x / 8,
                   0.5 + z / 8);
}

TEST(a_new_object_rests_on_the_surface_under_the_pointer_in_one_undo_step) {
    test_write("pole.prefab.toml", BOX("shaft", "at = [0, -1, 0]\nscale = [0.2, 4, 0.2]"));
    open_test_level(top_view);
    create_at("'name': 'crate', 'value': {'mesh': 'box'}, 'revision': 0", 2, 0.5);
    assert_string_equal(read_saved_scene() + strlen(top_view),
                        "\n[[object]]\nname = \"crate\"\nmesh = \"box\"\nat = [2.0, 2.5, 0.5]\n");
    call_command("undo", NULL);
    assert_string_equal(read_saved_scene(), top_view);

    create_at("'name': 'pole', 'value': {'prefab': 'pole.prefab.toml'}, 'snap': 0.5", -2.1, 1.4);
    assert_vector(get_vector("object:pole", "at"), -2, 3, 1.5);
    create_at("'kind': 'light', 'value': {'position': [0, 0, 0], 'intensity': 1}", 2, 0);
    assert_vector(get_vector("light:light", "position"), 2, 4, 0);
    create_at("'name': 'outside', 'value': {'mesh': 'box'}", 3.8, 3.8);
    assert_vector(get_vector("object:outside", "at"), 3.8, 0.5, 3.8);

    call_command("play", "{\"paused\": true}");
    create_at("'name': 'live', 'value': {'mesh': 'sphere', 'scale': 3}", 2, 0);
    assert_vector(get_vector("object:live", "at"), 2, 3.5, 0);
    call_command("undo", NULL);
    REQUIRE(!can_get_target("object:live") && get_status()->pending == 0);
    workbench_fixture_close();
}

TEST(a_new_object_touches_a_wall_and_stays_in_the_plane_of_a_2d_view) {
    open_front_view(BOX("wall", "scale = [6, 6, 2]"));
    call_formatted(
        "create",
        "{'name': 'flat', 'value': {'mesh': 'box'}, 'drop_at': [0.75, 0.25], 'aspect': 1}");
    assert_vector(get_vector("object:flat", "at"), 2, 2, 0);
    call_formatted("view", "{'projection': 'perspective'}");
    call_formatted("create", "{'name': 'shelf', 'value': {'mesh': 'box'}, 'drop_at': [0.5, 0.5]}");
    assert_vector(get_vector("object:shelf", "at"), 0, 0, 1.5);
    workbench_fixture_close();
}

TEST(dropped_objects_stack_on_the_highest_surface_below_them) {
    open_test_level(ph_arena_format(test_arena(), "%s%s", top_view,
                                    BOX("upper", "at = [-2, 9, 0]") BOX("lower", "at = [-2, 5, 0]")
                                        BOX("plank", "at = [0, 6, 0]\nscale = [2.5, 0.2, 1]")
                                            BOX("sunk", "at = [-2, -0.3, 2]")
                                                BOX("void", "at = [50, 3, 0]")));
    const char *before = read_saved_scene();
    static const char targets[] = "{'targets': ['object:upper', 'object:lower', 'object:plank', "
                                  "'object:sunk', 'object:void']}";
    for (int is_playing = 0; is_playing < 2; is_playing++) {
        if (is_playing) call_command("play", "{\"paused\": true}");
        call_formatted("drop_to_floor", targets);
        assert_vector(get_vector("object:lower", "at"), -2, 0.5, 0);
        assert_vector(get_vector("object:upper", "at"), -2, 1.5, 0);
        assert_vector(get_vector("object:plank", "at"), 0, 2.1,
                      0); // only its end is over the table
        assert_vector(get_vector("object:sunk", "at"), -2, 0.5, 2);
        assert_vector(get_vector("object:void", "at"), 50, 3, 0);
        call_command("undo", NULL);
        assert_vector(get_vector("object:upper", "at"), -2, 9, 0);
        assert_string_equal(read_saved_scene(), before);
    }
    expect_error(PH_MISSING, "drop_to_floor", "{'targets': ['object:void']}");
    workbench_fixture_close();
}

TEST(each_of_many_dropped_objects_finds_the_pillar_below_it) {
    enum { SIDE = 7 };
    const char *text = "", *targets = "";
    for (int i = 0; i < SIDE * SIDE; i++) {
        const int x = i % SIDE * 3, z = i / SIDE * 30 + i % 3;
        text = ph_arena_format(test_arena(),
                               "%s" BOX("pillar%d", "at = [%d, %d, %d]")
                                   BOX("crate%d", "at = [%d.7, 90, %d]"),
                               text, i, x, i, z, i, x, z);
        targets = ph_arena_format(test_arena(), "%s%s'object:crate%d'", targets, i ? ", " : "", i);
    }
    open_test_level(text);
    call_formatted("drop_to_floor", "{'targets': [%s]}", targets);
    for (int i = 0; i < SIDE * SIDE; i++) {
        const char *crate = ph_arena_format(test_arena(), "object:crate%d", i);
        assert_near(get_vector(crate, "at").y, i + 1, 1e-3);
    }
    workbench_fixture_close();
}

TEST(a_sprite_drops_onto_a_sprite) {
    open_front_view(MESH_OBJECT("sky", "quad", "scale = 20") MESH_OBJECT(
        "ground", "quad", "at = [0, -2, 0]") MESH_OBJECT("acorn", "quad", "at = [0.2, 3, 0]"));
    call_formatted("drop_to_floor", "{'targets': ['object:acorn']}");
    assert_vector(get_vector("object:acorn", "at"), 0.2, -1, 0);
    workbench_fixture_close();
}

TEST(a_box_selects_the_outermost_targets_that_are_wholly_inside_it) {
    test_write("hut.prefab.toml", BOX("door", ""));
    open_front_view(
        BOX("floor", "scale = [20, 1, 1]") BOX("crate", "at = [2, 2, 0]")
            BOX("ghost", "at = [2, 2, 0]\nhidden = true")
                BOX("behind", "at = [2, 2, 30]") "[[object]]\nname = 'hut'\nprefab = "
                                                 "'hut.prefab.toml'\nat = [-2, 2, 0]\n" LAMP);
    assert_json(call_formatted("select_box", "{'from': [1, 0], 'to': [0.5, 1], 'aspect': 1}"),
                "['light:lamp', 'object:crate']");
    assert_json(
        call_formatted("select_box",
                       "{'from': [0, 0], 'to': [0.85, 0.4], 'aspect': 1, 'mode': 'toggle'}"),
        "['light:lamp', 'object:hut']");
    call_formatted(
        "pick", "{'at': [0.25, 0.25], 'aspect': 1, 'select': 'replace', 'keeps_selection': true}");
    assert_json(call_command("selection", NULL), "['light:lamp', 'object:hut']");
    workbench_fixture_close();
}

TEST(the_scenes_camera_aligns_with_every_axis_view_from_every_other) {
    static const struct {
        const char *name;
        ph_vec3 at;
    } axes[] = {{"front", {0, 0, 50}}, {"back", {0, 0, -50}}, {"left", {-50, 0, 0}},
                {"right", {50, 0, 0}}, {"top", {0, 50, 0}},   {"bottom", {0, -50, 0}}};
    static const char scene[] = "[camera]\nat = [0, 0, 5] # start\n";
    open_test_level(scene);
    expect_error(PH_WRONG_STATE, "align_camera", "{}");
    call_formatted("view", "{'at': [0, 0, 0], 'look_at': [0, 0, 5]}");
    call_command("align_camera", NULL);
    assert_string_equal(read_saved_scene(),
                        "[camera]\nat = [0, 0, 0] # start\nlook_at = [0.0, 0.0, 5.0]\n");
    call_command("undo", NULL);
    assert_string_equal(read_saved_scene(), scene);

    call_formatted("view", "{'reset': true}");
    for (size_t i = 0; i < 2 * PH_COUNT(axes) * PH_COUNT(axes); i++) {
        const size_t pair = i / 2, axis = i % 2 ? pair % PH_COUNT(axes) : pair / PH_COUNT(axes);
        call_formatted("view", "{'axis': '%s'}", axes[axis].name);
        call_command("align_camera", NULL);
        assert_vector(get_vector("camera", "at"), axes[axis].at.x, axes[axis].at.y,
                      axes[axis].at.z);
    }
    assert_value("camera", "projection", "'orthographic'");
    assert_vector(require_vector_at(call_formatted("view", "{'projection': 'perspective'}"), "at"),
                  0, -5, 0);
    workbench_fixture_close();
}

TEST(an_added_character_stands_on_the_bottom_of_its_mesh_at_any_scale) {
    open_test_level(ph_arena_format(
        test_arena(), "%s%s", top_view,
        MESH_OBJECT("hero", "capsule",
                    "at = [-2, 2, 0]") "[[object]]\nname = 'marker'\nat = [0, 1, 2]\n"));
    call_formatted("add_component",
                   "{'targets': ['object:hero', 'object:marker'], 'key': 'character'}");
    set_key("object:hero", "scale", "[1, 3, 1]");
    call_command("play", "{\"paused\": true}");
    call_formatted("create", "{'name': 'live', 'value': {'mesh': 'box', 'at': [-2, 1, -2]}}");
    call_formatted("add_component", "{'targets': ['object:live'], 'key': 'character'}");
    step_ticks(60);
    assert_value("object:hero", "character.height", "3");
    assert_near(get_vector("object:hero", "at").y, 1.5, 0.02);
    assert_near(get_vector("object:marker", "at").y, 0, 0.02);
    assert_near(get_vector("object:live", "at").y, 0.5, 0.02);
    workbench_fixture_close();
}
