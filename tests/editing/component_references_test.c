// References in the game's components, and their fields' former keys, while editing and in play.
#include "editing/editing_fixture.h"

#define OBJECT(name, more) "[[object]]\nname = '" name "'\n" more "\n"
#define PLACE(name, more) OBJECT(name, "prefab = 'doorway.prefab.toml'\n" more)

static const char lever_types[] =
    "PH_STRUCT(wire, PH_FIELD(ph_object, to));\n"
    "PH_STRUCT(lever, PH_FIELD(ph_object, target, .flags = PH_REQUIRED), PH_LIST(wire, links),\n"
    "          PH_ARRAY(ph_object, pair, 2), PH_FIELD(ph_material_id, paint),\n"
    "          PH_FIELD(ph_text, label));\n";

static const char lever_scene[] = "[materials.red]\n" OBJECT("room", "")
    OBJECT("switch",
           "parent = 'room'\ncomponents.lever = { target = 'gate', label = 'gate', paint = 'red',"
           " pair = ['g1', ''], links = [{ to = 'a/door' }, { to = 'gate' }] }")
        BOX("gate", "id = 'g1'\nparent = 'room'\ncomponents.lever.target = 'switch'") PLACE("a", "")
            PLACE("b", "parent = 'room'\nset.handle.components.lever.target = "
                       "'gate'") "[[rig]]\nname = 'view'\nkind = 'follow'\ntarget = "
                                 "'a/door'\n"
                                 "[[mover]]\nname = 'lift'\nobjects = "
                                 "['a/door']\nkind = 'slide'\naxis = [0, 1, 0]\n"
                                 "travel = [0, 2]\nperiod = 1\nmotion = 'once'\n";

static void open_lever_project(void) {
    write_box_project(GAME(.top = lever_types, .members = ".components = {{&ph_type_lever}}"));
    test_write("doorway.prefab.toml",
               OBJECT("handle", "components.lever.target = 'door'") BOX("door", ""));
    test_write("main.scene.toml", lever_scene);
    workbench_fixture_open((ph_workbench_desc){0});
}

static void play_paused(void) { call_formatted("play", "{'paused': true}"); }

static void assert_room_was_copied(void) {
    assert_value("object:switch-2", "components.lever.target", "'gate-2'");
    assert_value("object:switch-2", "components.lever.pair.0", "'gate-2'");
    assert_value("object:switch-2", "components.lever.links",
                 "[{'to': 'a/door'}, {'to': 'gate-2'}]");
    assert_value("object:switch-2", "components.lever.label", "'gate'");
    assert_value("object:gate-2", "components.lever.target", "'switch-2'");
    assert_value("object:b-2/handle", "components.lever.target", "'gate-2'");
    assert_value("object:switch", "components.lever.target", "'gate'");
}

TEST(components_are_followed_while_editing_once_their_types_are_known) {
    open_lever_project();
    assert_contains(
        expect_error(PH_CONFLICT, "rename", "{'target': 'object:gate', 'name': 'x'}")->message,
        "build");
    assert_contains(expect_error(PH_CONFLICT, "duplicate", "{'targets': ['object:room']}")->message,
                    "build");
    assert_contains(expect_error(PH_CONFLICT, "delete", "{'targets': ['object:gate']}")->message,
                    "build");
    call_command("reload", NULL);

    call_formatted("duplicate", "{'targets': ['object:room']}");
    assert_room_was_copied();
    call_formatted("delete", "{'targets': ['object:room-2']}");
    assert_string_equal(expect_error(PH_CONFLICT, "delete", "{'targets': ['object:switch']}")->key,
                        "object.components.lever.target");
    expect_error(PH_CONFLICT, "delete", "{'targets': ['material:red']}");

    // In the override, "door" would name the prefab's own door.
    expect_error(PH_CONFLICT, "rename", "{'target': 'object:gate', 'name': 'door'}");
    call_formatted("rename", "{'target': 'object:gate', 'name': 'portal'}");
    call_formatted("rename", "{'target': 'object:a', 'name': 'front'}");
    call_formatted("rename", "{'target': 'material:red', 'name': 'rust'}");
    play_paused();
    assert_value("object:switch", "components.lever",
                 "{'target': 'portal', 'label': 'gate', 'paint': 'rust', 'pair': ['portal', null],"
                 " 'links': [{'to': 'front/door'}, {'to': 'portal'}], 'enabled': true}");
    assert_value("object:b/handle", "components.lever.target", "'portal'");
    call_command("stop", NULL);

    // A later edit of the batch may remove the reference.
    static const char batch[] = "{'edits': [{'target': 'object:switch', 'key': '', 'value': null},"
                                " {'target': 'object:portal', 'key': '%s', 'value': null}]}";
    expect_error(PH_UNKNOWN_NAME, "edit", ph_arena_format(test_arena(), batch, "hidden"));
    call_formatted("edit", batch, "components.lever");
}

TEST(copies_made_during_play_refer_to_one_another_also_after_redo_and_keep) {
    open_lever_project();
    play_paused();
    call_formatted("duplicate", "{'targets': ['object:room']}");
    assert_room_was_copied();
    call_command("undo", NULL);
    call_command("redo", NULL);
    assert_room_was_copied();
    step_ticks(1);
    call_command("stop", NULL);
    call_command("keep", NULL);
    assert_int_equal(get_status()->pending, 0);
    play_paused();
    assert_room_was_copied();
}

TEST(undoing_a_deletion_during_play_restores_the_references_to_it) {
    open_lever_project();
    play_paused();
    const ph_value *lever = get_key("object:switch", "components.lever");
    call_formatted("delete", "{'targets': ['object:a', 'object:gate']}");
    step_ticks(1);
    assert_value("object:switch", "components.lever.target", "null");
    call_command("undo", NULL);
    REQUIRE(ph_value_equal(lever, get_key("object:switch", "components.lever")));
    assert_value("object:a/handle", "components.lever.target", "'a/door'");
    assert_value("rig:view", "target", "'a/door'");
    step_ticks(70);
    assert_value("object:a/door", "at", "[0, 2, 0]");
    assert_int_equal(count_log_lines("can't be"), 0);

    call_formatted("delete", "{'targets': ['object:gate']}");
    set_key("object:a", "hidden", "true");
    call_command("stop", NULL);
    call_command("keep", NULL);
    REQUIRE(get_status()->pending == 1 && can_get_target("object:gate"));
    assert_value("object:a", "hidden", "true");
    play_paused();
}

static const char guard_types[] =
    "PH_STRUCT(stop, PH_FIELD(float, pause, .former_key = \"wait\"), PH_FIELD(ph_object, post));\n"
    "PH_STRUCT(guard, PH_FIELD(float, pace, .former_key = \"speed\"),\n"
    "          PH_FIELD(stop, home, .former_key = \"base\"), PH_LIST(stop, route));\n";

TEST(former_keys_load_and_an_edit_replaces_them) {
    write_box_project(
        GAME(.top = guard_types,
             .members = ".components = {{&ph_type_guard, .former_name = \"watchman\"}}"));
    test_write("doorway.prefab.toml",
               OBJECT("old", "components.guard = { speed = 1, base = { wait = 2, post = 'new' } }")
                   OBJECT("new", "components.guard.pace = 1"));
    test_write("main.scene.toml",
               OBJECT("sentry", "[object.components.guard]\nspeed = 5 # m/s\nbase.post = "
                                "'both'\nroute = [{ wait = 3 }]")
                   OBJECT("both", "components.guard = { speed = 5, pace = 6 }")
                       OBJECT("veteran", "components.watchman = { speed = 4 }")
                           PLACE("a", "set = { 'new.components.guard.speed' = 7 }"));
    workbench_fixture_open((ph_workbench_desc){0});
    play_paused();
    assert_value("object:sentry", "components.guard.pace", "5");
    assert_value("object:sentry", "components.guard.route.0.pause", "3");
    assert_value("object:both", "components.guard.pace", "6");
    assert_value("object:veteran", "components.guard.pace", "4");
    assert_value("object:a/new", "components.guard.pace", "7");
    set_key("object:sentry", "components.guard.speed", "9");
    set_key("object:a/old", "components.guard.home.pause", "8");
    call_command("stop", NULL);
    call_command("keep", NULL);
    assert_int_equal(get_status()->pending, 0);

    assert_value("object:veteran", "components.guard.pace", "4");
    assert_contains(format_json(*call_formatted("inspect", "{'targets': ['object:veteran']}")),
                    "\"values\":[4]");
    set_key("object:both", "components.guard.pace", "2");
    set_key("object:veteran", "components.guard", "{'speed': 3}");
    set_key("object:a/new", "components.guard.pace", "1");
    call_formatted("rename", "{'target': 'object:both', 'name': 'post'}");
    call_command("save", NULL);
    const char *text = read_file_text("main.scene.toml");
    assert_contains(text, "pace = 9 # m/s\nhome.post = \"post\"\nroute = [{ pause = 3 }]");
    REQUIRE(!strstr(text, "speed") && !strstr(text, "watchman"));
    play_paused();
    assert_value("object:post", "components.guard.pace", "2");
    assert_value("object:veteran", "components.guard.pace", "3");
    assert_value("object:a/new", "components.guard.pace", "1");
    assert_value("object:a/old", "components.guard.home", "{'pause': 8, 'post': 'a/new'}");
}
