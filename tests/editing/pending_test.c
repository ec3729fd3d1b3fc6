// Pending edits follow their objects, and stay until they are kept or discarded.
#include "editing/editing_fixture.h"

#include <playhead/editing.h>

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

// Replaces libc's in this program, so every recovery here has the rule of NFS: an exclusive lock on
// a file needs a writable descriptor.
__attribute__((visibility("default"))) int flock(int fd, int operation) {
    struct stat file_status;
    if ((operation & LOCK_EX) && fstat(fd, &file_status) == 0 && S_ISREG(file_status.st_mode) &&
        (fcntl(fd, F_GETFL) & O_ACCMODE) == O_RDONLY) {
        errno = EBADF;
        return -1;
    }
    return (int)syscall(SYS_flock, fd, operation);
}

static const char doors[] = BOX("door", "") BOX("gate", "") BOX("knob", "parent = 'door'");

static void play_paused(void) { call_formatted("play", "{'paused': true}"); }

static void rename_object(const char *name, const char *new_name) {
    call_formatted("rename", "{'target': 'object:%s', 'name': '%s'}", name, new_name);
}

static void delete_object(const char *name) {
    call_formatted("delete", "{'targets': ['object:%s']}", name);
}

static void open_scene(const char *file) {
    call_formatted("open", "{'path': '%s', 'discard': true}", test_path(file));
}

// Leaves the editor stopped, with `at` pending for "door".
static void move_door_live(void) {
    open_test_level(doors);
    play_paused();
    set_key("object:door", "at", "[1, 2, 3]");
    call_command("stop", NULL);
}

TEST(an_edit_follows_a_rename_and_its_undo_and_ignores_the_reused_name) {
    move_door_live();
    rename_object("door", "old");
    rename_object("gate", "door");
    REQUIRE(ph_workbench_is_pending(workbench, "object:old", "at"));
    REQUIRE(!ph_workbench_is_pending(workbench, "object:door", NULL));
    call_command("undo", NULL);
    call_command("undo", NULL);
    REQUIRE(ph_workbench_is_pending(workbench, "object:door", "at"));
    call_command("redo", NULL);
    call_command("redo", NULL);
    call_command("keep", NULL);
    assert_value("object:old", "at", "[1, 2, 3]");
    assert_value("object:door", "at", "[0, 0, 0]");
}

TEST(an_edit_of_a_deleted_object_waits_for_the_undo) {
    move_door_live();
    delete_object("door");
    call_formatted("create", "{'name': 'door'}");
    call_command("keep", NULL);
    REQUIRE(get_status()->pending == 1 && count_log_lines("object:door was not kept") == 1);
    assert_value("object:door", "at", "[0, 0, 0]");
    call_command("undo", NULL);
    call_command("undo", NULL);
    call_command("keep", NULL);
    assert_value("object:door", "at", "[1, 2, 3]");
}

TEST(references_and_the_contents_of_a_prefab_instance_follow_a_rename) {
    test_write("hut.prefab.toml", BOX("door", ""));
    open_test_level(BOX("a", "")
                        BOX("b", "") "[[object]]\nname = 'hut'\nprefab = 'hut.prefab.toml'\n");
    play_paused();
    set_key("object:hut/door", "hidden", "true");
    set_key("object:a", "parent", "'b'");
    call_command("stop", NULL);
    rename_object("hut", "shed");
    rename_object("b", "hut");
    call_command("keep", NULL);
    assert_value("object:shed/door", "hidden", "true");
    assert_value("object:a", "parent", "'hut'");
}

TEST(a_rename_goes_with_the_deletion_of_an_ancestor) {
    open_test_level(doors);
    play_paused();
    rename_object("knob", "handle");
    delete_object("door");
    call_command("discard", NULL);
    assert_value("object:knob", "parent", "'door'");
    call_command("undo", NULL);
    call_command("keep", NULL);
    assert_int_equal(get_status()->pending, 0);
}

TEST(names_that_were_exchanged_live_are_kept) {
    open_test_level(doors);
    play_paused();
    rename_object("door", "spare");
    rename_object("gate", "door");
    rename_object("spare", "gate");
    call_command("keep", NULL);
    call_command("stop", NULL);
    assert_int_equal(get_status()->pending, 0);
    assert_value("object:knob", "parent", "'gate'");
}

TEST(an_edit_after_a_seek_across_a_rename_reaches_the_object_that_was_edited) {
    open_test_level(doors);
    play_paused();
    step_ticks(5);
    rename_object("door", "old");
    rename_object("gate", "door");
    step_ticks(5);
    call_formatted("seek", "{'tick': 2}");
    set_key("object:door", "at", "[1, 2, 3]");
    call_command("stop", NULL);
    call_command("keep", NULL);
    assert_value("object:old", "at", "[1, 2, 3]");
    assert_value("object:door", "at", "[0, 0, 0]");
}

TEST(an_edit_back_to_the_authored_value_is_not_pending) {
    open_test_level(doors);
    play_paused();
    set_key("object:door", "scale", "2");
    set_key("object:door", "scale", "1");
    set_key("object:gate", "body", "{}");
    set_key("object:gate", "body", "null");
    set_key("object:knob", "parent", "'gate'");
    set_key("object:knob", "parent", "'door'");
    set_key("tunable:jump", "value", "3");
    set_key("tunable:jump", "value", "2.5");
    assert_int_equal(get_status()->pending, 0);
    call_command("undo", NULL);
    assert_int_equal(get_status()->pending, 1);
}

TEST(a_new_play_starts_from_the_document_and_applies_pending_edits_on_request) {
    move_door_live();
    expect_error(PH_WRONG_STATE, "apply_pending", "{}");
    play_paused();
    call_command("restart", NULL);
    REQUIRE(get_status()->pending == 1 && ph_workbench_count_unapplied(workbench) == 1);
    assert_value("object:door", "at", "[0, 0, 0]");
    call_command("apply_pending", NULL);
    REQUIRE(get_status()->pending == 1 && ph_workbench_count_unapplied(workbench) == 0);
    assert_value("object:door", "at", "[1, 2, 3]");
    call_command("undo", NULL);
    REQUIRE(get_status()->pending == 1 && ph_workbench_count_unapplied(workbench) == 1);
    assert_value("object:door", "at", "[0, 0, 0]");
}

TEST(edits_stay_with_their_scene_and_tunables_go_to_any) {
    test_write("other.scene.toml", BOX("door", ""));
    move_door_live();
    play_paused();
    set_key("tunable:jump", "value", "7");
    call_command("stop", NULL);
    rename_object("door", "unsaved");
    open_scene("other.scene.toml");
    assert_int_equal(get_status()->pending, 2);
    call_command("keep", NULL);
    assert_value("tunable:jump", "value", "7");
    assert_value("object:door", "at", "[0, 0, 0]");
    assert_string_equal(require_text_at(call_formatted("pending", "{'details': true}"), "0.scene"),
                        "main.scene.toml");
    workbench_fixture_open((ph_workbench_desc){0});
    call_command("keep", NULL);
    assert_value("object:door", "at", "[1, 2, 3]");
}

TEST(discard_restores_the_authored_world_and_can_be_undone) {
    open_test_level(BOX("crate", "body = {friction = 0.25}") BOX("door", "") BOX("gate", "")
                        BOX("knob", "parent = 'door'"));
    play_paused();
    const ph_value *crate = get_key("object:crate", ""), *knob = get_key("object:knob", "");
    set_key("object:crate", "body.friction", "0.75");
    set_key("object:crate", "body", "null");
    set_key("object:gate", "trigger", "{}");
    set_key("object:gate", "parent", "'door'");
    set_key("object:door", "at", "[1, 2, 3]");
    delete_object("door");
    rename_object("crate", "door");
    call_formatted("create", "{'name': 'crate'}");
    const uint32_t pending_count = get_status()->pending;
    call_command("discard", NULL);
    REQUIRE(get_status()->pending == 0 && count_log_lines("can't be") == 0);
    REQUIRE(ph_value_equal(crate, get_key("object:crate", "")));
    REQUIRE(ph_value_equal(knob, get_key("object:knob", "")));
    assert_value("object:gate", "parent", "null");
    expect_error(PH_MISSING, "get", "{'target': 'object:gate', 'key': 'trigger'}");
    call_command("undo", NULL);
    REQUIRE(get_status()->pending == pending_count && !can_get_target("object:knob"));
}

TEST(undoing_discard_does_not_recreate_a_child_that_it_moved_away) {
    open_test_level(doors);
    play_paused();
    call_formatted("create", "{'name': 'frame'}");
    set_key("object:gate", "parent", "'frame'");
    call_command("discard", NULL);
    call_command("undo", NULL);
    assert_value("object:gate", "parent", "'frame'");
    assert_int_equal(count_log_lines("can't be"), 0);
}

TEST(discarding_a_creation_discards_the_edits_of_that_object) {
    open_test_level(doors);
    play_paused();
    call_formatted("spawn", "{'object': {'name': 'ball'}}");
    step_ticks(1);
    set_key("object:ball", "hidden", "true");
    set_key("object:gate", "parent", "'ball'");
    set_key("object:gate", "hidden", "true");
    call_formatted("discard", "{'only': [{'target': 'object:ball', 'key': ''}]}");
    REQUIRE(get_status()->pending == 1 && !can_get_target("object:ball") &&
            can_get_target("object:gate"));
}

static const char *create_guard_game(const char *speed_field, const char *start_body) {
    return GAME(.top = ph_arena_format(test_arena(),
                                       "PH_STRUCT(guard, PH_FIELD(float, %s, .initial = {2}));\n"
                                       "static void start(ph_world *world) { %s }",
                                       speed_field, start_body),
                .members = ".components = {{&ph_type_guard}}, .start = start");
}

TEST(edits_survive_a_failed_play_and_follow_a_former_key) {
    workbench_fixture_play(create_guard_game("speed", ""));
    set_key("object:box", "components.guard", "{}");
    call_command("keep", NULL);
    set_key("object:box", "components.guard.speed", "9");
    call_command("discard", NULL);
    assert_value("object:box", "components.guard.speed", "2");
    set_key("object:box", "components.guard.speed", "9");
    reload_source(create_guard_game("pace, .former_key = \"speed\"", ""));
    REQUIRE(ph_workbench_is_pending(workbench, "object:box", "components.guard.pace"));
    call_command("stop", NULL);
    write_game_source(create_guard_game("pace", "abort();"));
    expect_rejection(PH_GAME_FAILED, "play", NULL);
    assert_int_equal(get_status()->pending, 1);
    call_command("keep", NULL);
    assert_value("object:box", "components.guard.pace", "9");
}

TEST(an_edit_of_a_spawned_object_is_not_kept_onto_the_authored_one_of_its_name) {
    workbench_fixture_play(
        GAME(.tick = "if (++s->count == 1) ph_destroy(world, ph_object_find(world, \"box\"));\n"
                     "if (s->count == 2) ph_spawn(world, &(ph_spawn_desc){.name = \"box\"});"));
    set_key("object:box", "scale", "2");
    step_ticks(3);
    set_key("object:box", "scale", "3");
    set_key("object:box", "hidden", "true");
    call_command("stop", NULL);
    call_command("keep", NULL);
    assert_int_equal(get_status()->pending, 2);
    assert_value("object:box", "scale", "[2, 2, 2]");
    assert_value("object:box", "hidden", "false");
}

static void open_plugin_project(void) {
    test_write_bytes("health.so", test_read(BINARY_DIR "/tests/health.so"));
    test_write("project.toml", "[game]\nplugins = ['health.so']");
    test_write("hut.prefab.toml", BOX("door", "") BOX("knob", "components.health.healer = 'door'"));
    test_write("main.scene.toml",
               BOX("door", "") BOX(
                   "gate", "components.health.healer = 'door'") "[[object]]\nname = 'hut'\nprefab "
                                                                "= 'hut.prefab.toml'\n");
    workbench_fixture_open((ph_workbench_desc){0});
    play_paused();
}

TEST(references_in_the_state_and_components_of_a_plugin_follow_undo_and_a_rename) {
    open_plugin_project();
    set_key("system:health", "patient", "'door'");
    delete_object("door");
    call_command("undo", NULL);
    assert_value("system:health", "patient", "'door'");
    assert_value("object:gate", "components.health.healer", "'door'");
    call_command("stop", NULL);
    rename_object("door", "old");
    play_paused();
    call_command("apply_pending", NULL);
    assert_value("system:health", "patient", "'old'");
}

TEST(a_creation_is_kept_once_it_no_longer_refers_to_a_deleted_creation) {
    open_plugin_project();
    call_formatted("duplicate", "{'targets': ['object:door', 'object:gate']}");
    set_key("object:gate-2", "components.health.healer", "'hut'");
    delete_object("door-2");
    call_command("stop", NULL);
    call_command("keep", NULL);
    assert_int_equal(get_status()->pending, 0);
    assert_value("object:gate-2", "components.health.healer", "'hut'");
}

TEST(a_name_in_a_prefab_is_not_confused_with_the_same_name_in_the_scene) {
    open_plugin_project();
    set_key("object:hut/knob", "components.health.healer", "'door'");
    call_command("keep", NULL);
    REQUIRE(get_status()->pending == 1 && count_log_lines("the prefab has an object") == 1);
    call_command("discard", NULL);
    assert_value("object:hut/knob", "components.health.healer", "'hut/door'");
    call_formatted("create", "{'name': 'shed', 'value': {'prefab': 'hut.prefab.toml',"
                             " 'set': {'knob': {'components.health.healer': 'door'}}}}");
    call_command("stop", NULL);
    rename_object("door", "old");
    call_command("keep", NULL);
    play_paused();
    assert_value("object:shed/knob", "components.health.healer", "'shed/door'");
}

TEST(recovered_work_stays_until_it_is_saved) {
    move_door_live();
    rename_object("door", "old");
    reopen_after_kill();
    workbench_fixture_open((ph_workbench_desc){0});
    REQUIRE(get_status()->unsaved && ph_workbench_is_pending(workbench, "object:old", "at"));
    call_command("undo", NULL);
    call_command("keep", NULL);
    workbench_fixture_open((ph_workbench_desc){0});
    assert_value("object:door", "at", "[1, 2, 3]");
    call_command("save", NULL);
    set_key("object:door", "hidden", "true");
    workbench_fixture_close();
    REQUIRE(access(test_path(".playhead"), F_OK) != 0);
}

TEST(recovered_work_stays_until_it_is_discarded) {
    move_door_live();
    set_key("object:gate", "hidden", "true");
    reopen_after_kill();
    call_command("discard", NULL);
    call_command("revert", NULL);
    workbench_fixture_close();
    REQUIRE(access(test_path(".playhead"), F_OK) != 0);
}
