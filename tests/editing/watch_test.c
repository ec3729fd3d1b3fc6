// External file changes apply immediately while editing, and are queued during play.
#include "editing/editing_fixture.h"

#include <playhead/editing.h>
#include <playhead/render.h>

#include <stdio.h>
#include <unistd.h>

static const char *format_scene(int fov, const char *more) {
    return ph_arena_format(test_arena(), "[camera]\nat = [0, 0, 4]\nfov = %d\n%s", fov, more);
}

static bool fov_is(int fov) { return require_number_at(get_key("camera", ""), "fov") == fov; }

TEST(every_way_of_saving_is_detected_repeatedly) {
    test_write("parts/view.scene.toml", format_scene(10, ""));
    open_test_level("include = ['parts/view.scene.toml']\n");
    const char *path = test_path("parts/view.scene.toml");
    for (int fov = 11; fov < 23; fov++) {
        if (fov % 4 == 0) unlink(path);
        if (fov % 4 == 1)
            REQUIRE(rename(test_path("parts"),
                           test_path(ph_arena_format(test_arena(), ".old-%d", fov))) == 0);
        if (fov % 4 == 2) {
            REQUIRE(rename(test_write("parts/draft", format_scene(fov, "")), path) == 0);
        } else {
            test_write("parts/view.scene.toml", format_scene(fov, ""));
        }
        WAIT_UNTIL(fov_is(fov));
        REQUIRE(!get_status()->unsaved && ph_workbench_problems(workbench)->count == 0);
    }
}

TEST(a_file_of_the_scene_is_watched_under_a_name_that_starts_with_a_dot) {
    test_write(".local/.view.scene.toml", format_scene(10, ""));
    open_test_level("include = ['.local/.view.scene.toml']\n");
    test_write(".local/.view.scene.toml", format_scene(20, ""));
    WAIT_UNTIL(fov_is(20));
}

TEST(a_broken_save_shows_its_errors_and_keeps_the_last_good_scene) {
    open_test_level(format_scene(40, ""));
    test_write("main.scene.toml", format_scene(50, "fvo = 3\n"));
    WAIT_UNTIL(ph_workbench_problems(workbench)->error_count > 0);
    assert_int_equal(ph_workbench_problems(workbench)->items[0].error.place.line, 4);
    REQUIRE(fov_is(40));
    // Saving must not overwrite the invalid external change.
    set_key("camera", "fov", "45");
    expect_error(PH_CONFLICT, "save", "{}");
    call_command("undo", NULL);
    test_write("main.scene.toml", format_scene(60, ""));
    WAIT_UNTIL(fov_is(60));
    REQUIRE(ph_workbench_problems(workbench)->count == 0);
}

TEST(a_change_during_play_is_queued_until_stop_unless_it_is_applied) {
    open_test_level(format_scene(40, ""));
    call_formatted("play", "{'paused': true}");
    const uint64_t hash = get_status()->hash;
    test_write("main.scene.toml", format_scene(50, "[physics]\nrate = 30\n" BOX("late", "")));
    WAIT_UNTIL(get_status()->queued == 1);
    REQUIRE(fov_is(40) && get_status()->hash == hash);

    call_command("apply", NULL);
    REQUIRE(fov_is(50) && can_get_target("object:late") && get_status()->queued == 0 &&
            get_status()->pending == 0);
    assert_value("physics", "rate", "60");
    REQUIRE(count_log_lines("physics rate waits for Stop") == 1);

    test_write("main.scene.toml", format_scene(55, ""));
    WAIT_UNTIL(get_status()->queued == 1);
    call_command("stop", NULL);
    REQUIRE(fov_is(55) && get_status()->queued == 0);
}

static void write_texture(uint8_t red, uint8_t blue) {
    REQUIRE_OK(ph_png_write(test_path("paint.png"), 1, 1, (const uint8_t[]){red, 0, blue, 255},
                            &test_error));
}

static void write_mesh(const char *scale) {
    // One triangle: (0, 0, 0), (1, 0, 0) and (0, 1, 0).
    test_write(
        "shard.gltf",
        ph_arena_format(test_arena(),
                        "{\"asset\": {\"version\": \"2.0\"}, \"scene\": 0, \"scenes\": "
                        "[{\"nodes\": [0]}], \"nodes\": [{\"mesh\": 0, \"scale\": [%s]}],"
                        "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}],"
                        "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": "
                        "3, \"type\": \"VEC3\", \"min\": [0, 0, 0], \"max\": [1, 1, 0]}],"
                        "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 36}], \"buffers\": "
                        "[{\"byteLength\": 36, \"uri\":"
                        "\"data:application/"
                        "octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA\"}]}",
                        scale));
}

TEST(images_and_meshes_show_at_once_even_during_play) {
    write_texture(255, 0);
    write_mesh("1, 1, 1");
    open_test_level(format_scene(60, "[materials.paint]\ntexture = 'paint.png'\n" BOX(
                                         "wall", "at = [-1, 0, 0]\nmaterial = 'paint'")));
    call_formatted("create", "{'name': 'shard', 'model': 'shard.gltf'}");
    const ph_bytes first = capture_screenshot();
    write_texture(0, 255);
    WAIT_UNTIL(!bytes_are_equal(capture_screenshot(), first));
    const ph_bytes blue = capture_screenshot();

    call_formatted("play", "{'paused': true}");
    const uint64_t hash = get_status()->hash;
    write_texture(255, 0);
    WAIT_UNTIL(bytes_are_equal(capture_screenshot(), first));
    write_mesh("2, 1, 1");
    WAIT_UNTIL(!bytes_are_equal(capture_screenshot(), first));
    const ph_bytes wide = capture_screenshot();
    REQUIRE(!bytes_are_equal(wide, blue) && get_status()->hash == hash &&
            get_status()->queued == 0);
    call_command("stop", NULL);
    REQUIRE(bytes_are_equal(capture_screenshot(), wide));
}
