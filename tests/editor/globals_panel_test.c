// The Globals panel, with real clicks.
#include "editor/editor_driver.h"

TEST(the_panel_follows_a_list_and_edits_and_plots_a_member) {
    test_write("game/project.toml",
               "[project]\nscene = 'main.scene.toml'\n[game]\ntarget = 'game'\n");
    test_write("game/main.scene.toml", "[[object]]\nname = 'a'\n");
    test_write("game/CMakeLists.txt", "cmake_minimum_required(VERSION 3.25)\n"
                                      "project(game LANGUAGES C)\n"
                                      "find_package(playhead 0.1 REQUIRED)\n"
                                      "playhead_add_game(game game.c)\n");
    test_write("game/game.c", "#include <playhead/playhead.h>\n"
                              "struct node { int hp; struct node *next; };\n"
                              "struct node last = {2}, first = {1, &last}, *list = &first;\n"
                              "PH_GAME(.tick = NULL);\n");
    editor_launch(test_path("game"));
    widget_click("right/globals");
    editor_call("play", "{'paused': true}");
    widget_click("globals/open:global:list");
    widget_click("globals/open:global:list/[1]");
    widget_type("globals/global:list/[1]/hp", "40");
    AWAIT(editor_key_equals("global:last", "hp", "40"));
    widget_click("globals/plot:global:list/[1]/hp");
    AWAIT(widget_is_visible("bottom/plot"));
    widget_hover("globals/open:global:list/[1]/hp");
    run_xdotool("click 3");
    widget_click("popup/condition");
    editor_call("undo", "{}");
    REQUIRE(editor_key_equals("global:last", "hp", "2"));
    editor_call("stop", "{}");
    assert_int_equal(desktop_close(), 0);
}
