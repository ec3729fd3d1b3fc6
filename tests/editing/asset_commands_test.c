// Importing and listing assets, shared materials, layers, and copying scenes.
#include "editing/editing_fixture.h"

#include "platform/file_io.h"

#include <playhead/render.h>

#include <unistd.h>

#define PROJECT "[project]\nscene = 'main.scene.toml'\n"
#define TRIANGLE_OBJ "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl bark\nf 1/1 2/1 3/1\n"
#define TRIANGLE_GLTF(buffer)                                                                      \
    "{\"asset\":{\"version\":\"2.0\"},\"buffers\":[{\"uri\":\"" buffer "\",\"byteLength\":36}],"   \
    "\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],\"accessors\":[{\"bufferView\":0,"         \
    "\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"}],\"meshes\":[{\"primitives\":[{"        \
    "\"attributes\":{\"POSITION\":0}}]}],\"nodes\":[{\"mesh\":0}]}"

// The project is in game/, so that the test's other directories are outside it.
static void open_project(const char *project_text, const char *scene_text) {
    test_write("game/project.toml", project_text);
    test_write("game/main.scene.toml", scene_text);
    workbench_fixture_open((ph_workbench_desc){.path = test_path("game")});
}

static void write_image(const char *name, uint8_t red) {
    REQUIRE_OK(
        ph_png_write(test_write(name, ""), 1, 1, (const uint8_t[]){red, 0, 0, 255}, &test_error));
}

static void write_triangle_buffer(const char *name) {
    static const float positions[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    test_write_bytes(name, (ph_bytes){(const uint8_t *)positions, sizeof positions});
}

// Returns the parameters with the absolute path of `name`, and `more`.
static const char *format_path(const char *name, const char *more) {
    return ph_arena_format(test_arena(), "{'path': '%s'%s}", test_path(name), more);
}

static const char *format_paths(const char *first, const char *second, const char *more) {
    return ph_arena_format(test_arena(), "{'paths': ['%s', '%s']%s}", test_path(first),
                           test_path(second ? second : first), more);
}

static const ph_value *call_method(const char *method, const char *params) {
    return call_formatted(method, "%s", params);
}

static bool has_file(const char *name) { return os_file_exists(test_path(name)); }

static void assert_same_files(const char *first, const char *second) {
    REQUIRE(bytes_are_equal(test_read(test_path(first)), test_read(test_path(second))));
}

TEST(a_model_brings_the_files_that_it_names_in_one_undo_step) {
    test_write("kit/models/tree.obj", "mtllib tree.mtl\n" TRIANGLE_OBJ);
    test_write("kit/models/tree.mtl", "newmtl bark\nmap_Kd ..\\textures\\bark.png\n");
    write_image("kit/textures/bark.png", 255);
    write_image("kit/textures/unused.png", 255);
    test_write("kit/rock.gltf", TRIANGLE_GLTF("rock%20data.bin"));
    write_triangle_buffer("kit/rock data.bin");
    open_project(PROJECT, "");

    const ph_value *result = call_method("import", format_paths("kit/models/tree.obj", NULL, ""));
    assert_string_equal(require_text_at(result, "files.0"), "assets/tree/models/tree.obj");
    assert_same_files("kit/textures/bark.png", "game/assets/tree/textures/bark.png");
    assert_int_equal(count_all_files(test_path("game/assets/tree/textures")), 1);
    call_method("create", "{'model': 'assets/tree/models/tree.obj'}");
    assert_int_equal(count_log_lines("left out"), 0);

    result = call_method("import", format_paths("kit/rock data.bin", "kit/rock.gltf", ""));
    assert_json(ph_value_member(result, "files"), "['assets/rock/rock.gltf']");
    call_method("undo", "{}");
    REQUIRE(!has_file("game/assets/rock"));
    call_method("redo", "{}");
    assert_same_files("kit/rock data.bin", "game/assets/rock/rock data.bin");

    call_method("save", "{}");
    call_method("undo", "{}");
    call_method("undo", "{}");
    assert_contains(expect_error(PH_CONFLICT, "undo", "{}")->message, "save first");
    call_method("save", "{}");
    call_method("undo", "{}");
    REQUIRE(!has_file("game/assets"));
}

TEST(a_failed_import_gives_the_cause_and_writes_nothing) {
    static const struct {
        const char *name, *text, *cause;
    } cases[] = {
        {"broken.png", "no image", "broken.png"},
        {"broken.wav", "no sound", "broken.wav"},
        {"notes.txt", "text", ".jpeg"},
        {"lost.gltf", TRIANGLE_GLTF("lost.bin"), "lost.bin\" does not exist"},
        {"hidden.gltf", TRIANGLE_GLTF(".private/data.bin"), "hidden"},
        {"other/good.png", NULL, "two different files"},
        {"absent.png", "", "does not exist"},
    };
    write_image("good.png", 1);
    write_image("other/good.png", 2);
    write_triangle_buffer(".private/data.bin");
    open_project(PROJECT, "");
    for (size_t i = 0; i < PH_COUNT(cases); i++) {
        if (cases[i].text && cases[i].text[0]) test_write(cases[i].name, cases[i].text);
        const command_response *response = await_response(
            send_command("import", to_double_quotes(format_paths("good.png", cases[i].name, ""))));
        assert_contains(response->error.message, cases[i].cause);
        assert_int_equal(count_files(test_path("game")), 2);
    }
    expect_error(PH_MALFORMED, "import", format_paths("good.png", NULL, ", 'directory': '../x'"));
    REQUIRE(!get_status()->can_undo);
}

TEST(files_whose_long_names_differ_only_at_the_end_are_imported_together) {
    const char *first = ph_arena_format(test_arena(), "%0220d.png", 1);
    const char *second = ph_arena_format(test_arena(), "%0220d.png", 2);
    write_image(first, 1);
    write_image(second, 2);
    open_project(PROJECT, "");
    call_method("import", format_paths(first, second, ""));
    assert_same_files(first, ph_arena_format(test_arena(), "game/assets/%s", first));
    assert_same_files(second, ph_arena_format(test_arena(), "game/assets/%s", second));
}

TEST(an_import_replaces_a_file_only_with_overwrite_and_undo_restores_it) {
    write_image("moss.png", 1);
    write_image("former.png", 2);
    write_image("game/assets/moss.png", 2);
    open_project(PROJECT, "");
    assert_string_equal(
        expect_error(PH_CONFLICT, "import", format_paths("moss.png", NULL, ""))->key, "overwrite");
    assert_same_files("former.png", "game/assets/moss.png");
    call_method("import", format_paths("moss.png", NULL, ", 'overwrite': true"));
    call_method("import", format_paths("moss.png", "game/assets/moss.png", ""));
    assert_same_files("moss.png", "game/assets/moss.png");
    call_method("undo", "{}");
    assert_same_files("former.png", "game/assets/moss.png");

    write_image("game/assets/moss.png", 3);
    write_image("painted.png", 3);
    call_method("redo", "{}");
    assert_same_files("painted.png", "game/assets/moss.png");
}

TEST(an_import_during_play_is_usable_at_once) {
    test_write("kit/rocks/rock.gltf", TRIANGLE_GLTF("rock.bin"));
    write_triangle_buffer("kit/rocks/rock.bin");
    write_image("kit/moss.png", 9);
    open_project(PROJECT, "");
    call_method("play", "{'paused': true}");
    const ph_value *result = call_method("import", format_paths("kit", NULL, ""));
    assert_string_equal(require_text_at(result, "files.1"), "assets/kit/rocks/rock.gltf");
    call_method("create", "{'name': 'rock', 'model': 'assets/kit/rocks/rock.gltf'}");
    call_method(
        "create",
        "{'kind': 'material', 'name': 'moss', 'value': {'texture': 'assets/kit/moss.png'}}");
    set_key("object:rock", "material", "'moss'");
    assert_json(ph_value_at(call_method("assets", "{'search': 'moss'}"), "total"), "2");
    call_method("stop", "{}");
    call_method("keep", "{}");
    call_method("save", "{}");
    assert_contains(read_file_text("game/project.toml"), "[materials.moss]");
    assert_value("object:rock", "material", "'moss'");
}

TEST(assets_are_searched_paged_and_follow_the_disk) {
    test_write("game/art/Wall.JPG", "");
    test_write("game/art/wall.jpeg", "");
    test_write("game/art/wall.txt", "");
    test_write("game/wall.ogg", "");
    open_project(PROJECT "[materials.wall]\n", "");
    assert_json(call_method("files", "{'kind': 'image'}"), "['art/Wall.JPG', 'art/wall.jpeg']");
    assert_json(call_method("assets", "{'search': 'WALL', 'first': 0, 'count': 2}"),
                "{'total': 4, 'first': 0, 'rows': [{'asset': 'material:wall', 'kind': 'material'},"
                "{'asset': 'art/Wall.JPG', 'kind': 'image'}]}");
    assert_json(ph_value_at(call_method("assets", "{'search': 'jpeg art'}"), "total"), "1");
    assert_json(ph_value_at(call_method("assets", "{'first': 99}"), "rows"), "[]");
    expect_error(PH_UNKNOWN_NAME, "assets", "{'kind': 'movie'}");
    test_write("game/art/step.wav", "");
    WAIT_UNTIL(ph_value_at(call_method("assets", "{'kind': 'sound'}"), "total")->integer == 2);
}

#define DEEP_IMAGE "a/b/c/d/e/f/g/h/i/j/k/l/m/n/o/p/deep.png"

TEST(files_are_listed_at_any_depth_and_once_despite_a_cycle_of_links) {
    test_write("game/" DEEP_IMAGE, "");
    test_write("game/top.png", "");
    REQUIRE(symlink("..", test_path("game/a/cycle")) == 0);
    open_project(PROJECT, "");
    assert_json(call_method("files", "{'kind': 'image'}"), "['" DEEP_IMAGE "', 'top.png']");
}

TEST(save_as_and_duplicate_scene_copy_the_text_and_leave_the_original) {
    static const char original[] = "# A level\n" BOX("a", "material = 'gold'\n");
    test_write("game/taken.scene.toml", "");
    open_project(PROJECT "[materials.gold]\n", original);
    call_method("rename", "{'target': 'material:gold', 'name': 'brass'}");
    expect_error(PH_CONFLICT, "save_as", format_path("game/new.scene.toml", ""));
    REQUIRE(!has_file("game/new.scene.toml"));
    call_method("undo", "{}");

    call_method("create", "{'kind': 'material', 'name': 'moss'}");
    set_key("object:a", "material", "'moss'");
    call_method("duplicate_scene", format_path("game/levels/copy.scene.toml", ""));
    assert_string_equal(read_file_text("game/levels/copy.scene.toml"),
                        "# A level\n" BOX("a", "material = \"moss\"\n"));
    call_method("undo", "{}");
    REQUIRE(!has_file("game/levels"));

    expect_error(PH_CONFLICT, "duplicate_scene", format_path("game/taken.scene.toml", ""));
    expect_error(PH_CONFLICT, "save_as", format_path("game/taken.scene.toml", ""));
    expect_error(PH_MALFORMED, "save_as", format_path("outside.scene.toml", ""));
    call_method("save_as", format_path("game/taken.scene.toml", ", 'overwrite': true"));
    assert_string_equal(ph_scene_project(ph_workbench_scene(workbench))->scene_file,
                        "taken.scene.toml");
    assert_value("object:a", "material", "'moss'");
    assert_string_equal(read_file_text("game/main.scene.toml"), original);
    REQUIRE(!get_status()->unsaved);
}

TEST(sculpting_a_copy_of_a_scene_leaves_the_original_terrain) {
    open_project(PROJECT, "[[terrain]]\nname = 'hills'\n");
    call_method("sculpt", "{'at': [8, 8]}");
    call_method("save", "{}");
    const ph_bytes original = test_read(test_path("game/hills.heights"));
    call_method("sculpt", "{'at': [16, 16]}");
    call_method("save_as", format_path("game/second.scene.toml", ""));
    call_method("sculpt", "{'at': [8, 16]}");
    call_method("save", "{}");
    REQUIRE(bytes_are_equal(original, test_read(test_path("game/hills.heights"))));
    REQUIRE(!bytes_are_equal(original, test_read(test_path("game/second-hills.heights"))));

    call_method("duplicate_scene", format_path("game/third.scene.toml",
                                               ph_arena_format(test_arena(), ", 'source': '%s'",
                                                               test_path("game/main.scene.toml"))));
    assert_same_files("game/hills.heights", "game/third-hills.heights");
    assert_contains(read_file_text("game/third.scene.toml"), "third-hills.heights");
}
