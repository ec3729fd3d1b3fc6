#include "scene/scene_fixture.h"

#define CRATE                                                                                      \
    OBJECT("box", "mesh = \"box\"\nat = [0, 1, 0]\nbody = {}") OBJECT("lid", "parent = \"box\"")

TEST(an_empty_file_is_a_scene_of_defaults) {
    assert_string_equal(load_scene_text(""), "");
    assert_value("camera", "at", "[0,0,5]");
    assert_value("physics", "gravity", "[0,-9.81,0]");
    assert_string_equal(list_object_names(), "");
}

TEST(any_letter_may_follow_a_backslash_that_ends_a_line) {
    load_scene_text("[[object]]\nname = \"\"\"caf\\\n   é\\\n ж\"\"\"");
    assert_string_equal(list_object_names(), "caféж");
}

TEST(a_child_is_scaled_then_turned_about_x_y_and_z_then_moved) {
    load_scene_text(OBJECT("child", "parent = \"base\"\nat = [0, 1, 0]") OBJECT(
        "root", "id = \"base\"\nat = [10, 0, 0]\nrotate = [90, 90, 0]\nscale = 2"));
    ph_value position;
    REQUIRE_OK(
        ph_scene_get(scene, "object:child", "position", test_arena(), &position, &test_error));
    assert_near(position.items[0].number, 12, 1e-5);
    assert_near(position.items[1].number, 0, 1e-5);
    assert_near(position.items[2].number, 0, 1e-5);
    assert_value("object:child", "parent", "\"root\"");
}

TEST(a_collider_fits_the_scaled_mesh_unless_its_size_is_given) {
    load_scene_text(OBJECT("fitted", "mesh = \"box\"\nscale = [2, 4, 6]\nbody = { mass = 96 }")
                        OBJECT("given", "mesh = \"box\"\nscale = 9\nbody = { half = [1, 1, 1] }"));
    assert_value("object:fitted", "body.half", "[1,2,3]");
    assert_value("object:fitted", "body.density", "2");
    assert_value("object:given", "body.half", "[1,1,1]");
}

TEST(includes_come_first_and_once_and_a_later_camera_changes_only_its_keys) {
    test_write("project.toml", "");
    test_write("parts/base.scene.toml", OBJECT("ground", "") "[camera]\nfov = 70\nfar = 500");
    test_write("parts/a.scene.toml", "include = [\"parts/base.scene.toml\"]\n" OBJECT("a", ""));
    test_write("parts/b.scene.toml",
               "include = [\"./parts/../parts/base.scene.toml\"]\n" OBJECT("b", ""));
    load_scene_text("include = [\"parts/a.scene.toml\", \"parts/b.scene.toml\"]\n" OBJECT(
        "own", "") "[camera]\nfov = 30");
    assert_string_equal(list_object_names(), "ground a b own");
    assert_value("camera", "fov", "30");
    assert_value("camera", "far", "500");
    ph_origin origin;
    REQUIRE_OK(ph_scene_origin(scene, "object:b", &origin, &test_error));
    assert_string_equal(origin.file, "parts/b.scene.toml");
    assert_int_equal(origin.place.line, 2);
    uint32_t count;
    ph_scene_files(scene, &count);
    assert_int_equal(count, 5);
}

TEST(a_directory_opens_the_scene_that_its_project_names_or_its_only_or_main_one) {
    test_write("lone.scene.toml", OBJECT("lone", ""));
    load_scene_path(test_directory());
    assert_string_equal(list_object_names(), "lone");
    test_write("levels/two.scene.toml", OBJECT("two", ""));
    test_write("project.toml", "");
    ph_problems problems = {0};
    assert_null(ph_scene_load(test_directory(), &problems));
    assert_contains(drain_problems(&problems), "levels/two.scene.toml, lone.scene.toml");
    test_write(MAIN, OBJECT("main", ""));
    load_scene_path(test_directory());
    assert_string_equal(list_object_names(), "main");
    test_write("project.toml", "[project]\nscene = \"levels/two.scene.toml\"");
    load_scene_path(test_directory());
    assert_string_equal(list_object_names(), "two");
    load_scene_path(test_path("levels/two.scene.toml"));
    assert_string_equal(ph_scene_project(scene)->scene_file, "levels/two.scene.toml");
}

TEST(prefabs_nest_under_their_instances_and_the_outermost_override_wins) {
    test_write("crate.prefab.toml", CRATE);
    test_write("stack.prefab.toml",
               PREFAB_INSTANCE("low", "crate",
                               "set = { \"box.body.density\" = 2, \"box.body.friction\" = 0.25 }")
                   PREFAB_INSTANCE("high", "crate", "at = [0, 1, 0]"));
    load_scene_text(
        PREFAB_INSTANCE("a", "stack", "at = [5, 0, 0]\n[object.set]\n\"low/box.body.density\" = 3")
            PREFAB_INSTANCE("b", "stack", ""));
    assert_string_equal(list_object_names(),
                        "a a/low a/low/box a/low/lid a/high a/high/box a/high/lid "
                        "b b/low b/low/box b/low/lid b/high b/high/box b/high/lid");
    assert_value("object:a/high/box", "position", "[5,2,0]");
    assert_value("object:a/high/lid", "parent", "\"a/high/box\"");
    assert_value("object:a/low/box", "body.density", "3");
    assert_value("object:a/low/box", "body.friction", "0.25");
    assert_value("object:b/low/box", "body.density", "2");
    assert_value("object:a/high/box", "body.density", "1");
}

TEST(an_override_finds_a_name_that_holds_dots_and_reaches_lights) {
    test_write(
        "lamp.prefab.toml",
        OBJECT("post.001", "") "[[light]]\nname = \"bulb\"\nposition = [0, 2, 0]\nintensity = 1");
    load_scene_text(PREFAB_INSTANCE(
        "lamp", "lamp", "[object.set]\n\"post.001.hidden\" = true\nbulb.intensity = 7"));
    assert_value("object:lamp/post.001", "hidden", "true");
    assert_value("light:lamp/bulb", "intensity", "7");
}

TEST(a_prefab_keeps_its_own_material_when_the_scene_has_another_of_that_name) {
    test_write("red.prefab.toml", "[materials.paint]\nbase = [1, 0, 0]\n" OBJECT(
                                      "o", "mesh = \"box\"\nmaterial = \"paint\""));
    test_write("library.toml", "[materials.paint]\nbase = [0, 0, 1]");
    load_scene_text("materials = [\"library.toml\"]\n" PREFAB_INSTANCE("p", "red", ""));
    assert_value("material:paint", "base", "[0,0,1]");
    assert_value("object:p/o", "material", "\"red.prefab.toml:paint\"");
    assert_value("material:red.prefab.toml:paint", "base", "[1,0,0]");
}

#define PALETTE "palette = { '#' = 'dot.prefab.toml', 'é' = 'dot.prefab.toml' }\n"
#define TILES(more) "[[tiles]]\nname = 't'\n" PALETTE more

TEST(tiles_count_from_the_last_row_along_the_axes_of_their_plane) {
    test_write("dot.prefab.toml", OBJECT("o", ""));
    load_scene_text(TILES("cell = [2, 3]\norigin = [0, 0, 9]\nrows = [\".é#\", \"#\"]\nset = { "
                          "\"[2,1]/o.hidden\" = true }"));
    assert_string_equal(list_object_names(), "t[1,1] t[1,1]/o t[2,1] t[2,1]/o t[0,0] t[0,0]/o");
    assert_value("object:t[2,1]/o", "position", "[4,3,9]");
    assert_value("object:t[2,1]/o", "hidden", "true");
    assert_value("object:t[1,1]/o", "hidden", "false");
    load_scene_text(TILES("plane = \"xz\"\ncells = [{ at = [-1, 2], tile = \"#\" }]"));
    assert_value("object:t[-1,2]", "at", "[-1,0,-2]");
    load_scene_text(TILES("plane = \"yz\"\ncells = [{ at = [-1, 2], tile = \"#\" }]"));
    assert_value("object:t[-1,2]", "at", "[0,2,1]");
}

TEST(keys_that_are_not_drawn_load_with_one_note) {
    assert_string_equal(
        load_scene_text("[haze]\ndensity = 1\n[materials.m]\nsheen = 1\n" OBJECT(
            "o", "authoring = { by = 1 }")),
        "main.scene.toml:1:2: note: accepted and kept, but not drawn: haze, materials.sheen\n");
}

TEST(the_lights_of_a_room_sky_are_accepted_and_not_drawn) {
    assert_contains(
        load_scene_text("[sky]\nkind = 'room'\nroom.width = 8\n[[sky.room.lights]]\nwidth = 2\n"),
        "note: accepted and kept, but not drawn: sky.room.lights\n");
    assert_value("sky", "room.width", "8");
}

TEST(a_broken_prefab_that_nothing_places_is_a_warning_and_a_check_fails_on_it) {
    test_write("unused.prefab.toml", "[[object]]\nname = 1");
    assert_contains(load_scene_text(""), "unused.prefab.toml:2:8: warning: object.name");
    ph_problems problems = {0};
    ph_scene_check(test_directory(), &problems);
    assert_contains(drain_problems(&problems), "unused.prefab.toml:2:8: error: object.name");
}

TEST(a_scene_survives_encoding_whole_and_as_a_difference) {
    test_write("crate.prefab.toml", CRATE);
    load_scene_text(PREFAB_INSTANCE("a", "crate", ""));
    ph_scene *moved = ph_scene_set(scene, "object:a", "at", PH_XYZ(1, 2, 3), &test_error);
    ph_buffer full = {0}, difference = {0};
    ph_scene_encode(scene, NULL, &full);
    ph_scene_encode(moved, scene, &difference);
    assert_true(difference.size < full.size);
    ph_scene *base = ph_scene_decode(ph_buffer_bytes(&full), NULL, &test_error);
    assert_null(ph_scene_decode(ph_buffer_bytes(&difference), moved, &test_error));
    assert_int_equal(test_error.code, PH_CONFLICT);
    ph_scene_release(scene);
    scene = ph_scene_decode(ph_buffer_bytes(&difference), base, &test_error);
    assert_value("object:a/box", "position", "[1,3,3]");
    ph_scene_release(base);
    ph_scene_release(moved);
    ph_buffer_free(&full);
    ph_buffer_free(&difference);
}

// Long enough to be parsed in slices by two threads, with other tables and a look-alike of a header
// between them.
static const char *format_long_scene(const char *last) {
    const char *text = "";
    for (int i = 0; i < 1000; i++) {
        const char *between =
            i == 200   ? "[[light]]\nname = 'lamp'\nposition = [0, 1, 0]\nintensity = 1\n"
            : i == 300 ? "[object.authoring]\nnote = '''\n[[object]]\n'''\n"
                       : "[object.body]\n#\n#\n";
        text = ph_arena_format(test_arena(), "%s" OBJECT("o%d", "mesh = 'box'") "%s", text, i,
                               between);
    }
    return ph_arena_format(test_arena(), "%s" OBJECT("last", "%s"), text, last);
}

TEST(a_long_scene_keeps_its_order_and_its_lines) {
    load_scene_text(format_long_scene(""));
    for (uint32_t i = 0; i < 1000; i++) {
        ph_origin origin;
        REQUIRE_OK(ph_scene_origin(scene, ph_arena_format(test_arena(), "object:o%u", i), &origin,
                                   &test_error));
        assert_int_equal(origin.index, i);
        assert_int_equal(origin.place.line, 6 * i + 1 + (i > 200) + (i > 300));
    }
    assert_value("light:lamp", "position", "[0,1,0]");
    ph_problems problems = {0};
    REQUIRE(!ph_scene_load(test_write(MAIN, format_long_scene("at = 1,5")), &problems));
    assert_contains(drain_problems(&problems), MAIN ":6005:");
}
