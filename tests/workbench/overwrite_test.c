// Commands that write a file replace none of the user's without `overwrite`.
#include "workbench/workbench_fixture.h"

#include <playhead/render.h>

#include <unistd.h>

static const char level[] = "[[object]]\nname = 'a'\n";

// The project is the subdirectory `game`, so that the test also has paths outside it.
static void start_play(void) {
    test_write("game/project.toml", "");
    test_write("game/main.scene.toml", level);
    workbench_fixture_open((ph_workbench_desc){.path = test_path("game")});
    call_command("play", "{\"paused\": true}");
}

static const char *format_params(const char *method, const char *path, bool overwrite) {
    return ph_arena_format(test_arena(), "{\"path\": \"%s\", \"overwrite\": %s%s}", test_path(path),
                           overwrite ? "true" : "false",
                           strcmp(method, "screenshot") ? "" : ", \"width\": 8, \"height\": 8");
}

static void assert_writes(const char *method, const char *path) {
    call_command(method, format_params(method, path, false));
}

static void assert_conflict(const char *method, const char *path) {
    expect_rejection(PH_CONFLICT, method, format_params(method, path, false));
}

static void create_link(const char *target, const char *path) {
    REQUIRE(symlink(test_path(target), test_path(path)) == 0);
}

TEST(no_spelling_of_a_project_file_replaces_it) {
    const char *inside = test_write("game/b.scene.toml", level);
    const char *outside = test_write("shared/c.scene.toml", level);
    start_play();
    create_link("game", "alias");
    create_link("game/b.scene.toml", "link.scene.toml");
    create_link("shared", "game/levels");
    create_link("shared", "shared/cycle");
    static const char *const methods[] = {"screenshot", "record", "write_scene"};
    static const char *const paths[] = {
        "game/b.scene.toml",   "game//./b.scene.toml",     "game/missing/../b.scene.toml",
        "alias/b.scene.toml",  "link.scene.toml",          "game/levels/../game/b.scene.toml",
        "shared/c.scene.toml", "game/levels/c.scene.toml", "game/main.scene.toml"};
    for (size_t m = 0; m < PH_COUNT(methods); m++) {
        for (size_t p = 0; p < PH_COUNT(paths); p++) assert_conflict(methods[m], paths[p]);
    }
    call_command("stop", NULL);
    expect_rejection(PH_CONFLICT, "new",
                     ph_arena_format(test_arena(), "{\"path\": \"%s\"}", test_path(paths[2])));
    assert_string_equal((const char *)test_read(inside).data, level);
    assert_string_equal((const char *)test_read(outside).data, level);
    workbench_fixture_close();
}

TEST(overwrite_replaces_a_project_file) {
    start_play();
    static const char *const methods[] = {"screenshot", "record", "write_scene"};
    for (size_t i = 0; i < PH_COUNT(methods); i++) {
        const char *path = test_write("game/b.scene.toml", level);
        call_command(methods[i], format_params(methods[i], "game/b.scene.toml", true));
        assert_string_not_equal((const char *)test_read(path).data, level);
    }
    workbench_fixture_close();
}

TEST(earlier_output_is_replaced_unless_the_project_uses_it) {
    for (int launch = 0; launch < 2; launch++) {
        start_play();
        assert_writes("screenshot", "game/shot.png");
        assert_writes("record", "game/run.recording");
        assert_writes("write_scene", "moment.scene.toml");
    }
    assert_conflict("record", "game/shot.png");
    assert_conflict("screenshot", "game/run.recording");
    test_write("game/b.scene.toml", "[materials.a]\ntexture = 'snapshot.png'\n");
    assert_writes("screenshot", "game/shot.png");
    test_write("game/b.scene.toml", "[materials.a]\ntexture = 'shot.png'\n");
    assert_conflict("screenshot", "game/shot.png");
    workbench_fixture_close();
}

TEST(outside_the_project_only_an_empty_file_or_an_earlier_output_is_replaced) {
    start_play();
    static const char *const methods[] = {"screenshot", "record", "write_scene"};
    for (size_t i = 0; i < PH_COUNT(methods); i++) {
        const char *path = test_write("other.scene.toml", level);
        assert_conflict(methods[i], "other.scene.toml");
        assert_string_equal((const char *)test_read(path).data, level);
        test_write("other.scene.toml", "");
        assert_writes(methods[i], "other.scene.toml");
        assert_conflict(methods[(i + 1) % PH_COUNT(methods)], "other.scene.toml");
        assert_writes(methods[i], "other.scene.toml");
    }
    // Release 0.1 wrote its screenshots with this function.
    const uint8_t pixel[4] = {0};
    assert_int_equal(ph_png_write(test_path("old.png"), 1, 1, pixel, NULL), PH_OK);
    assert_writes("screenshot", "old.png");
    assert_int_equal(ph_png_write(test_path("game/art.png"), 1, 1, pixel, NULL), PH_OK);
    assert_conflict("screenshot", "game/art.png");
    workbench_fixture_close();
}
