#include "workbench/workbench_fixture.h"

#include <playhead/tiles.h>

#define PALETTE "[tiles.palette]\n'#' = 'wall.prefab.toml'\n\"é\" = './coin.prefab.toml'\n"
#define MAP(rows) "[[tiles]]\nname = 'map'\nrows = [\n" rows "]\n"
#define BALL "[[object]]\nname = 'ball'\nmesh = 'box'\nat = [5, 3, 0]\nbody = {}\n"

static void open_scene(const char *text) {
    test_write("wall.prefab.toml", "[[object]]\nname = 'box'\nmesh = 'box'\nbody.kind = 'fixed'\n");
    test_write("coin.prefab.toml", "[[object]]\nname = 'coin'\ncomponents.coin = {}\n");
    test_write("bush.prefab.toml", "[[object]]\nname = 'bush'\nmesh = 'quad'\n");
    test_write("main.scene.toml", text);
    workbench_fixture_open((ph_workbench_desc){0});
}

static const char *save_scene(void) {
    call_command("save", NULL);
    return (const char *)test_read(test_path("main.scene.toml")).data;
}

static const ph_value *get_key(const char *target, const char *key) {
    return call_command(
        "get", ph_arena_format(test_arena(), "{\"target\": \"%s\", \"key\": \"%s\"}", target, key));
}

static const char *get_tile(int i, int j) {
    return get_key(ph_arena_format(test_arena(), "tile:map[%d,%d]", i, j), "prefab")->text;
}

TEST(a_stroke_changes_only_its_cells_and_is_one_undo_step) {
    static const char original[] = MAP("  '#é..', # top\n  \"....\",\n  '####', # floor\n") PALETTE;
    open_scene(original);
    call_command("paint", "{\"at\": [2, 2], \"via\": [[3, 2]], \"to\": [3, 1], \"tile\": \"#\"}");
    call_command("paint", "{\"at\": [0, 1], \"tile\": \"é\", \"merge\": true}");
    call_command("paint", "{\"at\": [1, 0], \"tool\": \"eraser\", \"merge\": true}");
    assert_string_equal(save_scene(),
                        MAP("  '#é##', # top\n  \"é..#\",\n  '#.##', # floor\n") PALETTE);
    call_command("undo", NULL);
    assert_string_equal(save_scene(), original);
    assert_false(get_status()->can_undo);
    workbench_fixture_close();
}

TEST(a_map_grows_in_every_direction_and_its_tiles_keep_their_names_and_positions) {
    open_scene("[[tiles]]\r\nname = 'map'\r\nrows = [\r\n\t'#.', # floor\r\n]\r\n" PALETTE);
    call_command("paint", "{\"at\": [-1, -1], \"tile\": \"#\"}");
    call_command("paint", "{\"at\": [3, 2], \"tile\": \"bush.prefab.toml\"}");
    const char *text = save_scene();
    assert_contains(text, "rows = [\r\n\t'....b',\r\n\t'...',\r\n\t'.#.', # "
                          "floor\r\n\t'#..',\r\n]\r\nstart = [-1, -1]\r\n");
    assert_contains(text, "b = \"bush.prefab.toml\"");
    workbench_fixture_open((ph_workbench_desc){0});
    assert_string_equal(get_tile(0, 0), "wall.prefab.toml");
    assert_near(require_number_at(get_key("object:map[-1,-1]", "at"), "0"), -1, 0);
    call_command("delete", "{\"targets\": [\"object:map[-1,-1]\", \"object:map[0,0]\"]}");
    assert_contains(save_scene(), "'...', # floor\r\n\t'...',");
    workbench_fixture_close();
}

TEST(a_fill_stops_at_other_tiles_and_at_the_bounds_and_a_rectangle_covers_both_corners) {
    open_scene(MAP("'..#..',\n'..#..',\n'#####',\n") PALETTE);
    call_command("paint", "{\"at\": [0, 2], \"tool\": \"fill\", \"tile\": \"é\"}");
    call_command("paint",
                 "{\"at\": [4, 0], \"to\": [3, 1], \"tool\": \"rectangle\", \"tile\": \"é\"}");
    call_command("paint", "{\"at\": [0, 0], \"tool\": \"fill\", \"tile\": \".\"}");
    assert_string_equal(save_scene(), MAP("'éé...',\n'éé.éé',\n'...éé',\n") PALETTE);
    workbench_fixture_close();
}

TEST(a_list_of_cells_stays_a_list_and_a_replaced_tile_loses_its_overrides) {
    open_scene("[[tiles]]\nname = 'map'\ncells = [{ at = [0, 0], tile = '#' }, { at = [1, 0], tile "
               "= '#' }]\n"
               "set.'[0,0]/box.hidden' = true\n" PALETTE);
    call_command("paint", "{\"at\": [-1, 0], \"to\": [0, 0], \"tile\": \"é\"}");
    call_command("paint", "{\"at\": [1, 0], \"tool\": \"eraser\"}");
    assert_string_equal(save_scene(),
                        "[[tiles]]\nname = 'map'\ncells = [{ at = [0, 0], tile = \"é\" }, "
                        "{ at = [-1, 0], tile = \"é\" }]\n" PALETTE);
    workbench_fixture_close();
}

TEST(a_map_is_created_renamed_moved_and_deleted_and_is_one_row_of_the_outline) {
    open_scene(BALL);
    assert_string_equal(
        require_text_at(call_command("create", "{\"kind\": \"tiles\", \"name\": \"land\"}"),
                        "targets.0"),
        "tiles:land");
    call_command("add_tiles", "{\"prefab\": \"wall.prefab.toml\"}");
    call_command("paint",
                 "{\"at\": [0, 0], \"to\": [2, 1], \"tool\": \"rectangle\", \"tile\": \"w\"}");
    assert_contains(save_scene(), "rows = [\n    \"www\",\n    \"www\",\n]\n");
    call_command(
        "create",
        "{\"kind\": \"rig\", \"value\": {\"kind\": \"follow\", \"target\": \"land[2,1]\"}}");
    call_command("rename", "{\"target\": \"tiles:land\", \"name\": \"map\"}");
    assert_string_equal(get_key("rig:rig", "target")->text, "map[2,1]");
    call_command("set", "{\"target\": \"tiles:map\", \"key\": \"cell\", \"value\": 2}");
    assert_near(require_number_at(get_key("object:map[2,1]", "at"), "0"), 4, 0);

    const ph_value *outline = call_command("outline", NULL);
    assert_int_equal(require_number_at(outline, "total"), 2);
    assert_string_equal(require_text_at(outline, "rows.0.target"), "tiles:map");
    assert_int_equal(
        require_number_at(call_command("outline", "{\"open\": [\"tiles:map\"]}"), "total"), 8);
    assert_int_equal(require_number_at(call_command("outline", "{\"reveal\": \"map[0,1]/box\"}"),
                                       "revealed.row"),
                     2);

    expect_rejection(PH_UNKNOWN_NAME, "paint", "{\"at\": [2, 1], \"tool\": \"eraser\"}");
    expect_rejection(PH_CONFLICT, "delete", "{\"targets\": [\"tiles:map\"]}");
    call_command("delete", "{\"targets\": [\"tiles:map\", \"rig:rig\"]}");
    assert_string_equal(save_scene(), BALL);
    workbench_fixture_close();
}

TEST(a_stroke_during_play_collides_rewinds_and_can_be_undone_discarded_and_kept) {
    open_scene(BALL MAP("'#',\n") "set.'[0,0]/box.hidden' = true\n" PALETTE);
    call_command("play", "{\"paused\": true}");
    step_ticks(5);
    call_command("paint", "{\"at\": [4, 0], \"to\": [6, 0], \"tile\": \"#\"}");
    step_ticks(90);
    assert_near(require_number_at(get_key("object:ball", "at"), "1"), 1, 0.05);
    const uint64_t hash = get_status()->hash;
    call_command("seek", "{\"tick\": 2}");
    assert_string_equal(get_tile(5, 0), "");
    call_command("seek", "{\"tick\": 95}");
    REQUIRE(get_status()->hash == hash);

    call_command("paint", "{\"at\": [0, 0], \"tile\": \"bush.prefab.toml\"}");
    assert_int_equal(get_status()->pending, 4);
    call_command("undo", NULL);
    assert_true(get_key("object:map[0,0]/box", "hidden")->boolean);
    call_command("discard", "{\"only\": [{\"target\": \"tile:map[4,0]\"}]}");
    assert_string_equal(get_tile(4, 0), "");
    call_command("paint", "{\"at\": [1, 0], \"tile\": \"bush.prefab.toml\"}");
    call_command("keep", NULL);
    assert_int_equal(get_status()->pending, 0);
    call_command("stop", NULL);
    assert_contains(save_scene(), "'#b...##',\n");
    workbench_fixture_close();
}

static void set_tile_key(const char *name, const char *key, const char *value) {
    call_command("set",
                 ph_arena_format(test_arena(),
                                 "{\"target\": \"object:map%s\", \"key\": \"%s\", \"value\": %s}",
                                 name, key, value));
}

TEST(an_edit_to_a_tile_of_this_play_is_its_override_and_ends_with_that_tile) {
    open_scene(MAP("'#',\n") PALETTE);
    call_command("play", "{\"paused\": true}");
    step_ticks(5);
    set_tile_key("[0,0]/box", "hidden", "true");
    call_command("paint", "{\"at\": [0, 0], \"to\": [3, 0], \"tile\": \"bush.prefab.toml\"}");
    assert_int_equal(get_status()->pending, 4);
    call_command("undo", NULL);
    assert_int_equal(get_status()->pending, 1);
    call_command("redo", NULL);
    set_tile_key("[0,0]/bush", "scale", "2");
    set_tile_key("[1,0]", "rotate", "[0, 0, 90]");
    set_tile_key("[2,0]/bush", "hidden", "true");
    call_command("discard", "{\"only\": [{\"target\": \"tile:map[2,0]\"}]}");
    call_command("delete", "{\"targets\": [\"object:map[3,0]\"]}");
    call_command("stop", NULL);

    call_command("rename", "{\"target\": \"tiles:map\", \"name\": \"yard\"}");
    call_command("play", "{\"paused\": true}");
    call_command("apply_pending", NULL);
    assert_near(require_number_at(get_key("object:yard[0,0]/bush", "scale"), "0"), 2, 0);
    call_command("keep", NULL);
    assert_int_equal(get_status()->pending, 0);
    call_command("stop", NULL);
    assert_contains(save_scene(), "'bb..',\n");
    assert_near(require_number_at(get_key("object:yard[0,0]/bush", "scale"), "0"), 2, 0);
    assert_near(require_number_at(get_key("object:yard[1,0]/bush", "scale"), "0"), 1, 0);
    assert_near(require_number_at(get_key("object:yard[1,0]", "rotate"), "2"), 90, 1e-3);
    workbench_fixture_close();
}

// Of the row's text, so that the scene is not loaded again for a stroke.
enum { LARGE_ROW_LENGTH = 9000 };

TEST(a_large_map_is_painted_without_a_load_and_plays_as_its_saved_file_does) {
    char *row = ph_arena_alloc(test_arena(), LARGE_ROW_LENGTH + 1);
    memset(row, '.', LARGE_ROW_LENGTH);
    open_scene(ph_arena_format(test_arena(), MAP("'%s',\n'###',\n") PALETTE BALL, row));
    call_command("paint", "{\"at\": [1, 0], \"tool\": \"eraser\"}");
    call_command("paint", "{\"at\": [4, 1], \"to\": [6, 1], \"tile\": \"#\"}");
    assert_true(ph_scene_is_painted(ph_workbench_scene(workbench)));
    assert_string_equal(get_tile(1, 0), "");
    call_command("set",
                 "{\"target\": \"object:map[5,1]/box\", \"key\": \"hidden\", \"value\": true}");
    assert_contains(save_scene(), "\"[5,1]/box.hidden\" = true");
    call_command("play", "{\"paused\": true}");
    step_ticks(30);
    const uint64_t hash = get_status()->hash;
    workbench_fixture_open((ph_workbench_desc){0});
    call_command("play", "{\"paused\": true}");
    step_ticks(30);
    REQUIRE(get_status()->hash == hash);
    workbench_fixture_close();
}

TEST(an_invalid_stroke_is_rejected_by_its_key_and_changes_nothing) {
    open_scene(MAP("'#',\n") PALETTE);
    static const struct {
        ph_status code;
        const char *key, *params;
    } cases[] = {
        {PH_UNKNOWN_NAME, "map", "{\"at\": [0, 0], \"tile\": \"#\", \"map\": \"mop\"}"},
        {PH_UNKNOWN_NAME, "tile", "{\"at\": [0, 0], \"tile\": \"?\"}"},
        {PH_MISSING, "tile", "{\"at\": [0, 0]}"},
        {PH_OUT_OF_RANGE, "at", "{\"at\": [0.5, 0], \"tile\": \"#\"}"},
        {PH_OUT_OF_RANGE, "to", "{\"at\": [0, 0], \"to\": [0, 40000], \"tile\": \"#\"}"},
        {PH_WRONG_TYPE, "via", "{\"at\": [0, 0], \"via\": [1], \"tile\": \"#\"}"},
        {PH_TOO_BIG, "",
         "{\"at\": [0, 0], \"to\": [9999, 9999], \"tool\": \"rectangle\", \"tile\": \"#\"}"},
        {PH_UNREADABLE, "tiles.palette.g", "{\"at\": [0, 0], \"tile\": \"gone.prefab.toml\"}"},
    };
    for (size_t i = 0; i < PH_COUNT(cases); i++)
        assert_string_equal(expect_rejection(cases[i].code, "paint", cases[i].params)->error.key,
                            cases[i].key);
    assert_false(get_status()->unsaved);
    workbench_fixture_close();
}
