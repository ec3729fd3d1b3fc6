// A scene's files are watched through symbolic links.
#include "editing/editing_fixture.h"

#include <playhead/editing.h>

#include <stdio.h>
#include <unistd.h>

static const char *write_view(const char *name, int fov) {
    return test_write(name, ph_arena_format(test_arena(), "[camera]\nfov = %d\n", fov));
}

static void replace_link(const char *name, const char *target) {
    unlink(test_path(name));
    REQUIRE(symlink(target, test_path(name)) == 0);
}

static void wait_until_fov(int fov) {
    WAIT_UNTIL(require_number_at(get_key("camera", ""), "fov") == fov);
}

TEST(a_chain_of_links_is_followed_as_its_target_and_its_links_change) {
    write_view("a/b/first.toml", 10);
    write_view("c/second.toml", 30);
    test_write("links/empty", "");
    replace_link("links/middle", "../a/b/first.toml");
    replace_link("view.toml", "links/middle");
    open_test_level("include = ['view.toml']\n");
    write_view("a/b/first.toml", 11);
    wait_until_fov(11);
    REQUIRE(rename(write_view("a/b/draft", 12), test_path("a/b/first.toml")) == 0);
    wait_until_fov(12);
    REQUIRE(rename(test_path("a"), test_path("old")) == 0);
    write_view("a/b/first.toml", 13);
    wait_until_fov(13);

    replace_link("links/middle", test_path("c/second.toml"));
    wait_until_fov(30);
    write_view("c/second.toml", 31);
    wait_until_fov(31);

    replace_link("view.toml", "later/third.toml");
    WAIT_UNTIL(ph_workbench_problems(workbench)->count > 0);
    write_view("later/third.toml", 40);
    wait_until_fov(40);
}

TEST(a_directory_is_watched_under_each_of_its_names_and_after_its_link_changes) {
    write_view("first/view.toml", 10);
    write_view("second/view.toml", 20);
    test_write("first/more.toml", "");
    replace_link("current", "first");
    open_test_level("include = ['current/view.toml', 'first/more.toml']\n");
    write_view("first/view.toml", 11);
    wait_until_fov(11);
    test_write("first/more.toml", "[[object]]\nname = 'added'\n");
    WAIT_UNTIL(can_get_target("object:added"));
    replace_link("current", "second");
    wait_until_fov(20);
    write_view("second/view.toml", 21);
    wait_until_fov(21);
}
