// Which projects share saved games, seen through a game's own executable in a window.
#include "player/player_fixture.h"
#include "player/save_identity.h"
#include "player/x11_fixture.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

// A project named "twin" whose game counts its runs in a saved game.
static void write_project(const char *directory, const char *project_keys) {
    write_probe_project((probe_desc){.save_at = 1});
    const char *text = (const char *)test_read(test_path("probe/project.toml")).data;
    test_write("probe/project.toml", ph_arena_format(test_arena(), "[project]\nname = 'twin'\n%s%s",
                                                     project_keys, strchr(text, '\n')));
    REQUIRE(rename(test_path("probe"), test_path(directory)) == 0);
}

static const char *run_command(const char *program, const char *directory) {
    desktop_launch(ARGV(program, test_path(directory), "--size=16x16", "--ticks=1"));
    assert_int_equal(desktop_wait(), 0);
    return child_read_stderr("program");
}

static const char *run_project(const char *directory) {
    return run_command(probe_program, directory);
}

// With the executable beside project.toml, as in an export.
static const char *run_shipped(const char *directory) {
    const char *program = test_write_bytes(ph_arena_format(test_arena(), "%s/game", directory),
                                           test_read(probe_program));
    REQUIRE(chmod(program, 0700) == 0);
    return run_command(program, directory);
}

TEST(a_save_directory_goes_with_its_project) {
    write_project("a", "save_directory = 'twin-1'");
    write_project("b", "save_directory = 'twin-2'");
    write_project("export", "save_directory = 'twin-2'");
    assert_contains(run_project("a"), "run 1");
    assert_contains(run_project("b"), "run 1");
    assert_contains(run_shipped("export"), "run 2");
}

TEST(without_one_projects_of_one_name_keep_their_own_saves_when_moved_or_shipped) {
    write_project("a", "");
    write_project("b", "");
    write_project("export", "");
    assert_contains(run_project("a"), "run 1");
    assert_contains(run_project("b"), "run 1");
    assert_contains(run_shipped("export"), "run 2");
    REQUIRE(rename(test_path("b"), test_path("moved")) == 0);
    assert_contains(run_project("moved"), "run 2");
    assert_contains(run_project("a"), "run 3");
}

TEST(a_save_that_release_0_1_shared_stays_found_by_both_projects) {
    write_project("a", "");
    write_project("b", "");
    assert_contains(run_shipped("a"), "run 1"); // in the directory of its name, with no owner
    test_write("data/playhead/twin/project-root", test_path("a"));
    assert_contains(run_project("b"), "run 2");
    REQUIRE(access(test_path("data/playhead/twin~2/saves/tally.save"), F_OK) == 0);
}

// Writes the project `directory` with the key that exporting the project `source` adds.
static void write_export(const char *directory, const char *source) {
    write_project(directory,
                  ph_arena_format(test_arena(), "save_directory = 'twin" SAVE_IDENTITY_FORMAT "'",
                                  hash_project_root(test_path(source))));
}

TEST(exports_of_one_name_each_continue_from_a_save_of_release_0_1) {
    write_project("old", "");
    write_export("a-1.1", "a");
    write_export("a-1.2", "a");
    write_export("b-1.0", "b");
    assert_contains(run_shipped("old"), "run 1");
    assert_contains(run_shipped("a-1.1"), "run 2");
    assert_contains(run_shipped("b-1.0"), "run 2");
    assert_contains(run_shipped("a-1.2"), "run 3");
}

TEST(an_export_inherits_the_saves_of_its_own_project_only) {
    write_project("a", "");
    write_export("a-1.0", "a");
    write_export("b-1.0", "b");
    assert_contains(run_project("a"), "run 1");
    REQUIRE(rename(test_path("a"), test_path("moved")) == 0);
    assert_contains(run_shipped("b-1.0"), "run 1");
    assert_contains(run_shipped("a-1.0"), "run 2");
}

TEST(a_save_directory_that_is_not_a_plain_name_is_rejected) {
    write_project("a", "save_directory = '../other'");
    assert_int_equal(child_wait(child_start("probe", ARGV(probe_program, test_path("a")))), 1);
    assert_contains(child_read_stderr("probe"),
                    "project.save_directory: expected a directory name");
}
