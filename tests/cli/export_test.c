// What an export holds, seen by running it without its project.
#include "player/save_identity.h"
#include "workbench/workbench_fixture.h"

#include <stdio.h>
#include <unistd.h>

#ifndef __SANITIZE_ADDRESS__ // the game's executable would need the sanitizer too
static const char *run_program(const char *const *argv) {
    if (child_wait(child_start("run", argv)) != 0)
        FAIL("%s: %s", argv[0], child_read_stderr("run"));
    return child_read_stderr("run");
}

static const char cmake_lists[] = "cmake_minimum_required(VERSION 3.25)\n"
                                  "project(game LANGUAGES C)\n"
                                  "find_package(playhead 0.1 REQUIRED)\n"
                                  "playhead_add_game(game game.c)\n"
                                  "add_library(vendor SHARED vendor.c)\n"
                                  "target_link_libraries(game PRIVATE vendor)\n";

static const char source[] =
    "#include <playhead/playhead.h>\n"
    "#include <stdio.h>\n"
    "const char *get_configuration(void);\n"
    "static void stop(ph_world *world) {\n"
    "    FILE *file = fopen(\"waves.txt\", \"r\");\n"
    "    ph_log(world, \"waves: %c\", file ? fgetc(file) : '-');\n"
    "    if (file) fclose(file);\n"
    "}\n"
    "static void tick(ph_world *world) {\n"
    "    static const char *const paths[] = {\"UPPER.SCENE.TOML\", \"levels/one.lvl\",\n"
    "        \".hidden/two.toml\", \"ignored/three.scene.toml\", \"levels/link/self/four.toml\",\n"
    "        \"alias\", \"main.scene.toml\"};\n"
    "    const int status = ph_level_change(world, paths[ph_world_tick(world) - 1]);\n"
    "    ph_log(world, \"%s %d %s\", ph_level_path(world), status, get_configuration());\n"
    "}\n"
    "PH_GAME(.tick = tick, .stop = stop);\n";

static const char project[] = "[project]\nignore = ['ignored']\n[game]\ntarget = 'game'\n"
                              "[export]\ninclude = ['mods', 'build/*/*.pak', '.version', 'typo']\n"
                              "exclude = ['*.md', 'drafts', 'data/**/old-*']\n";

static const struct {
    const char *name;
    bool is_shipped;
} data_files[] = {
    {"waves.txt", true},
    {"src/ai.lua", true},
    {"lib/json.lua", true},
    {"data/a/new-1.csv", true},
    {"mods/api.h", true},
    {"build/out/all.pak", true},
    {".version", true},
    {".art/spawned.glsl", true}, // of a prefab that no level places
    {".art/unused.glsl", false},
    {".env", false},
    {"data/.cache/key", false},
    {"mods/.secret", false},
    {"src/API.H", false},
    {"art/ship.blend", false},
    {"waves.txt~", false},
    {"build/out/log.txt", false},
    {"mods/notes.md", false},
    {"data/old-1.csv", false},
    {"data/a/b/old-2.csv", false},
    {"drafts/a.scene.toml", false},
    {"drafts/a.prefab.toml", false},
};

TEST(an_export_that_excludes_a_required_file_fails_and_names_it) {
    test_write("main.scene.toml", "[[object]]\nname = 'a'\nprefab = 'drafts/a.prefab.toml'\n");
    test_write("drafts/a.prefab.toml", "[[object]]\nname = 'b'\n");
    test_write("project.toml", project);
    const char *playhead = BINARY_DIR "/bin/playhead";
    assert_int_equal(child_wait(child_start("run", ARGV(playhead, "export", test_directory()))), 1);
    assert_contains(child_read_stderr("run"), "drafts/a.prefab.toml");
    assert_contains(child_read_stderr("run"), "export.exclude has \"drafts\"");
}

TEST(an_export_is_optimised_and_holds_its_libraries_its_data_and_every_level_under_each_name) {
    test_write("game/project.toml", project);
    test_write("game/CMakeLists.txt", cmake_lists);
    test_write("game/CMakePresets.json", "{\"version\": 6, \"include\": [\"more.json\"]}");
    test_write("game/more.json", "{\"version\": 6, \"configurePresets\": [{\"name\": \"release\","
                                 " \"generator\": \"Ninja Multi-Config\"}]}");
    test_write("game/game.c", source);
    test_write("game/vendor.c", "const char *get_configuration(void) {\n#ifdef __OPTIMIZE__\n"
                                "return \"optimised\";\n#else\nreturn \"debug\";\n#endif\n}\n");
    static const char *const levels[] = {"main.scene.toml",          "UPPER.SCENE.TOML",
                                         "levels/one.lvl",           ".hidden/two.toml",
                                         "ignored/three.scene.toml", "real/four.toml"};
    for (size_t i = 0; i < PH_COUNT(levels); i++) {
        test_write(ph_arena_format(test_arena(), "game/%s", levels[i]),
                   "# A level\n\n[[object]]\nname = 'a'\n");
    }
    for (size_t i = 0; i < PH_COUNT(data_files); i++)
        test_write(ph_arena_format(test_arena(), "game/%s", data_files[i].name), "# data\n");
    test_write("game/spawned.prefab.toml", "[materials.a]\nshader = '.art/spawned.glsl'\n");
    REQUIRE(symlink(test_path("game/real"), test_path("game/levels/link")) == 0);
    REQUIRE(symlink(".", test_path("game/real/self")) == 0);
    REQUIRE(symlink("levels/one.lvl", test_path("game/alias")) == 0);

    const char *playhead = BINARY_DIR "/bin/playhead";
    const char *save_directory =
        ph_arena_format(test_arena(), "save_directory = \"game" SAVE_IDENTITY_FORMAT "\"\n",
                        hash_project_root(test_path("game")));
    for (int i = 0; i < 2; i++) { // the second replaces the first
        run_program(ARGV(playhead, "export", test_path("game"), "--to", test_path("out")));
        assert_contains((const char *)test_read(test_path("out/project.toml")).data,
                        save_directory);
        assert_contains((const char *)test_read(test_path("game/project.toml")).data,
                        save_directory);
    }
    assert_contains(child_read_stderr("run"), "\"typo\" matches no file");
    REQUIRE(rename(test_path("game"), test_path("moved")) == 0);
    assert_contains(run_program(ARGV(test_path("out/game"), "--headless", "--ticks", "7")),
                    "tick 1: main.scene.toml 0 optimised\n"
                    "tick 2: UPPER.SCENE.TOML 0 optimised\n"
                    "tick 3: levels/one.lvl 0 optimised\n"
                    "tick 4: .hidden/two.toml 0 optimised\n"
                    "tick 5: ignored/three.scene.toml 0 optimised\n"
                    "tick 6: real/four.toml 0 optimised\n"
                    "tick 7: levels/one.lvl 0 optimised\n"
                    "tick 7: waves: #\n");
    for (size_t i = 0; i < PH_COUNT(data_files); i++) {
        const char *path = test_path(ph_arena_format(test_arena(), "out/%s", data_files[i].name));
        if ((access(path, F_OK) == 0) != data_files[i].is_shipped)
            FAIL("%s: expected is_shipped = %d", data_files[i].name, data_files[i].is_shipped);
    }
    assert_int_equal(child_wait(child_start(
                         "run", ARGV(test_path("out/game"), "--listen", test_path("socket")))),
                     2);
    assert_contains(child_read_stderr("run"), "there is no option --listen");
    REQUIRE(access(test_path("out/lib/libplayhead_workbench.so"), F_OK) != 0);
    REQUIRE(access(test_path("out/game.c"), F_OK) != 0);
    REQUIRE(access(test_path("out/CMakeLists.txt"), F_OK) != 0);
}
#endif
