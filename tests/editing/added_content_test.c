// Content that is added during play is usable at once, and goes through the journal.
#include "editing/editing_fixture.h"

#include <playhead/editing.h>
#include <playhead/render.h>
#include <playhead/terrain.h>

#include <signal.h>
#include <unistd.h>

#define CAMERA "[camera]\nat = [0, 0, 4]\n"
#define LIGHT(name, position)                                                                      \
    "[[light]]\nname = '" name "'\nintensity = 9\nposition = [" position "]\n"
#define DASH_TUNABLE "[tunables.dash]\ntype = 'float'\ndefault = 7\nmin = 1\ngroup = 'moves'\n"

static void append_text(const char *file, const char *text) {
    test_write(file, ph_arena_format(test_arena(), "%s%s", read_file_text(file), text));
}

static void delete_file(const char *file) { REQUIRE(unlink(test_path(file)) == 0); }

static void write_image(const char *file, uint8_t red) {
    REQUIRE_OK(ph_png_write(test_path(file), 1, 1, (const uint8_t[]){red, 0, 255 - red, 255},
                            &test_error));
}

// A mono 16-bit WAV file of a constant sample.
static void write_sound(const char *file, uint8_t high_byte) {
    enum { DATA_BYTES = 0x4000 };
    static const char header[] = "RIFF\x24\x40\0\0WAVEfmt \x10\0\0\0\1\0\1\0\x80\xbb\0\0"
                                 "\0\x77\1\0\2\0\x10\0data\0\x40\0\0";
    uint8_t *bytes = PH_ARENA_NEW(test_arena(), uint8_t, sizeof header + DATA_BYTES);
    memcpy(bytes, header, sizeof header - 1);
    for (size_t i = 1; i < DATA_BYTES; i += 2) bytes[sizeof header - 1 + i] = high_byte;
    test_write_bytes(file, (ph_bytes){bytes, sizeof header - 1 + DATA_BYTES});
}

// The nodes "left" and "right.001", each with one triangle.
static void write_model(const char *file) {
    test_write(file,
               to_double_quotes(
                   "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0, 1]}], 'nodes': ["
                   "{'name': 'left', 'mesh': 0, 'translation': [-1, 0, 0]}, {'name': 'right.001', "
                   "'mesh': 0}], 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}],"
                   "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': "
                   "'VEC3', 'min': [0, 0, 0], 'max': [1, 1, 0]}], 'bufferViews': [{'buffer': 0, "
                   "'byteLength': 36}], 'buffers': [{'byteLength': 36, 'uri': 'data:application/"
                   "octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA'}]}"));
}

static void start_play(const char *scene_text) {
    open_test_level(scene_text);
    call_formatted("play", "{'paused': true}");
    step_ticks(2);
}

static void seek_to(uint64_t tick) { call_formatted("seek", "{'tick': %d}", (int)tick); }

// Returns the last sample of the next tick.
static float step_and_listen(void) {
    ph_stereo frames[4096];
    while (ph_workbench_take_sound(workbench, frames, PH_COUNT(frames)) > 0) continue;
    step_ticks(1);
    const uint32_t count = ph_workbench_take_sound(workbench, frames, PH_COUNT(frames));
    REQUIRE(count > 0);
    return frames[count - 1].left;
}

typedef struct play_state {
    uint64_t tick, hash;
    ph_bytes screenshot;
} play_state;

static play_state capture_state(void) {
    const ph_bytes screenshot = capture_screenshot();
    return (play_state){get_status()->tick, get_status()->hash, screenshot};
}

static void assert_replays_to(play_state expected) {
    seek_to(0);
    step_ticks((int)expected.tick);
    REQUIRE(get_status()->hash == expected.hash);
    REQUIRE(bytes_are_equal(capture_screenshot(), expected.screenshot));
    assert_int_equal(count_log_lines("differs from its recorded run"), 0);
}

// Records the play, deletes `files`, and checks it after a seek, a crash and in the recording.
static void assert_journaled(const char *const *files, size_t file_count) {
    step_ticks(2);
    const play_state expected = capture_state();
    const char *recording = test_path(".play.rec");
    call_formatted("record", "{'path': '%s'}", recording);
    for (size_t i = 0; i < file_count; i++) delete_file(files[i]);
    assert_replays_to(expected);

    const int host = get_status()->host_pid;
    REQUIRE(kill(host, SIGKILL) == 0);
    WAIT_UNTIL(get_status()->host_pid != host);
    call_command("pause", NULL);
    REQUIRE(get_status()->hash == expected.hash);
    assert_replays_to(expected);

    call_formatted("replay", "{'path': '%s'}", recording);
    assert_replays_to(expected);
    workbench_fixture_close();
}
#define ASSERT_JOURNALED(...)                                                                      \
    assert_journaled((const char *const[]){__VA_ARGS__},                                           \
                     sizeof((const char *const[]){__VA_ARGS__}) / sizeof(const char *))

TEST(additions_on_disk_are_usable_at_once) {
    start_play(CAMERA BOX("wall", ""));
    const ph_bytes plain = capture_screenshot();
    write_image("paint.png", 255);
    write_sound("hum.wav", 0x20);
    write_model("shard.gltf");
    append_text("project.toml", DASH_TUNABLE);
    append_text("main.scene.toml",
                "[materials.paint]\ntexture = 'paint.png'\n"
                "[mesh.shard]\nfile = 'shard.gltf'\n" LIGHT(
                    "lamp", "0, 0, 3") "[sound.hum]\nfile = 'hum.wav'\nplay = 'start'\n");
    test_write("new/deep/orb.prefab.toml", "[materials.glow]\nbase = [0, 1, 0]\n" BOX(
                                               "core", "material = 'glow'\nat = [2, 0, 0]"));
    assert_value("tunable:dash", "value", "7");
    assert_value("tunable:dash", "group", "'moves'");
    REQUIRE(can_get_target("light:lamp") && step_and_listen() > 0.1f);
    REQUIRE(get_status()->queued == 0 && get_status()->pending == 0);
    assert_json(call_formatted("names", "{'kind': 'sound'}"), "['hum']");
    assert_string_equal(require_text_at(call_command("tunables", NULL), "sections.1.title"),
                        "moves");
    assert_contains(format_json(*call_command("marks", NULL)), "new content");

    set_key("object:wall", "material", "'paint'");
    call_formatted("create", "{'value': {'mesh': 'shard', 'at': [-1, 1, 0]}}");
    call_formatted("spawn", "{'object': {'name': 'orb', 'prefab': 'new/deep/orb.prefab.toml'}}");
    step_ticks(1);
    assert_value("object:orb/core", "material", "'glow'");
    REQUIRE(!bytes_are_equal(capture_screenshot(), plain));
    ASSERT_JOURNALED("paint.png", "hum.wav", "shard.gltf", "new/deep/orb.prefab.toml");
}

TEST(an_addition_outlasts_a_branch_and_moves_to_the_start_of_a_loop) {
    start_play(CAMERA);
    step_ticks(4);
    append_text("project.toml", DASH_TUNABLE);
    REQUIRE(can_get_target("tunable:dash"));
    step_ticks(2);
    seek_to(4);
    REQUIRE(!can_get_target("tunable:dash"));
    set_key("tunable:dash", "value", "9");
    assert_int_equal(get_status()->last_tick, 4);
    call_formatted("loop", "{'first': 1, 'last': 3}");
    assert_value("tunable:dash", "value", "9");
    workbench_fixture_close();
}

TEST(apply_sends_only_the_later_changes_of_an_addition) {
    start_play(CAMERA);
    test_write("main.scene.toml", CAMERA "fov = 30\n" LIGHT("lamp", "0, 0, 0"));
    set_key("light:lamp", "position", "[1, 2, 3]");
    append_text("main.scene.toml", "color = [1, 0, 0]\n");
    call_command("apply", NULL);
    assert_value("camera", "fov", "30");
    assert_value("light:lamp", "color", "[1, 0, 0]");
    assert_value("light:lamp", "position", "[1, 2, 3]");
    assert_int_equal(count_log_lines("waits for Stop"), 0);
    workbench_fixture_close();
}

TEST(entries_created_in_the_editor_are_live_undoable_and_kept) {
    write_image("paint.png", 255);
    write_sound("hum.wav", 0x20);
    write_model("shard.gltf");
    start_play(CAMERA BOX("wall", ""));
    static const char *const targets[] = {"tunable:dash", "material:paint", "light:lamp",
                                          "sound:hum",    "mesh:shard",     "object:shard"};
    call_formatted("create",
                   "{'kind': 'tunable', 'name': 'dash', 'value': {'type': 'int', 'default': 3}}");
    call_formatted("create",
                   "{'kind': 'material', 'name': 'paint', 'value': {'texture': 'paint.png'}}");
    call_formatted(
        "create",
        "{'kind': 'light', 'name': 'lamp', 'value': {'position': [0, 0, 3], 'intensity': 9}}");
    call_formatted("create", "{'kind': 'sound', 'name': 'hum', 'value': {'file': 'hum.wav'}}");
    call_formatted("create", "{'name': 'shard', 'model': 'shard.gltf'}");
    call_formatted("create", "{'name': 'twin', 'model': 'shard.gltf'}");
    assert_value("object:twin", "mesh", "'shard'");
    set_key("object:wall", "material", "'paint'");
    expect_error(PH_CONFLICT, "delete", "{'targets': ['material:paint']}");
    const ph_bytes edited = capture_screenshot();

    while (get_status()->can_undo) call_command("undo", NULL);
    for (size_t i = 0; i < PH_COUNT(targets); i++) REQUIRE(!can_get_target(targets[i]));
    assert_int_equal(get_status()->pending, 0);
    while (get_status()->can_redo) call_command("redo", NULL);
    REQUIRE(bytes_are_equal(capture_screenshot(), edited));

    call_command("keep", NULL);
    assert_int_equal(get_status()->pending, 0);
    call_command("stop", NULL);
    for (size_t i = 0; i < PH_COUNT(targets); i++) REQUIRE(can_get_target(targets[i]));
    REQUIRE(bytes_are_equal(capture_screenshot(), edited));
    workbench_fixture_close();
}

TEST(deleting_an_entry_can_be_undone_or_discarded) {
    start_play(CAMERA "[materials.paint]\nbase = [1, 0, 0]\n" LIGHT("lamp", "1, 2, 3"));
    const char *const params = "{'targets': ['material:paint', 'light:lamp', 'tunable:jump']}";
    for (int pass = 0; pass < 2; pass++) {
        call_formatted("delete", "%s", params);
        REQUIRE(!can_get_target("material:paint") && !can_get_target("light:lamp"));
        call_command(pass == 0 ? "undo" : "discard", NULL);
        assert_value("material:paint", "base", "[1, 0, 0]");
        assert_value("light:lamp", "position", "[1, 2, 3]");
        assert_value("tunable:jump", "value", "2.5");
        assert_int_equal(get_status()->pending, 0);
    }
    workbench_fixture_close();
}

TEST(a_live_edit_can_name_any_image_or_sound) {
    write_image("red.png", 255);
    write_image("blue.png", 0);
    write_sound("quiet.wav", 0x10);
    write_sound("loud.wav", 0x40);
    start_play(CAMERA "[materials.paint]\ntexture = 'red.png'\n"
                      "[sound.hum]\nfile = 'quiet.wav'\nplay = 'start'\nloop = true\n" BOX(
                          "wall", "material = 'paint'"));
    const ph_bytes red = capture_screenshot();
    const float quiet = step_and_listen();
    set_key("material:paint", "texture", "'blue.png'");
    set_key("sound:hum", "file", "'loud.wav'");
    REQUIRE(!bytes_are_equal(capture_screenshot(), red));
    assert_near(step_and_listen(), 4 * quiet, 1e-3);
    ASSERT_JOURNALED("blue.png", "loud.wav");
}

TEST(an_edit_that_names_a_broken_file_changes_nothing_until_it_is_fixed) {
    test_write("paint.png", "not an image");
    test_write("orb.prefab.toml", "[[object]]\nname = 'core'\nat = [1, 2\n");
    start_play(CAMERA "[materials.paint]\n");
    const uint64_t hash = get_status()->hash;
    assert_contains(
        expect_error(PH_MALFORMED, "set",
                     "{'target': 'material:paint', 'key': 'texture', 'value': 'paint.png'}")
            ->message,
        "paint.png");
    const char *const spawn = "{'object': {'name': 'orb', 'prefab': 'orb.prefab.toml'}}";
    const ph_error *error = expect_error(PH_MALFORMED, "spawn", spawn);
    assert_contains(error->file, "orb.prefab.toml");
    REQUIRE(error->place.line > 0 && get_status()->hash == hash);

    write_image("paint.png", 255);
    test_write("orb.prefab.toml", BOX("core", ""));
    set_key("material:paint", "texture", "'paint.png'");
    call_formatted("spawn", "%s", spawn);
    step_ticks(1);
    REQUIRE(can_get_target("object:orb/core"));
    workbench_fixture_close();
}

TEST(a_broken_file_blocks_only_its_own_additions) {
    write_image("paint.png", 255);
    test_write("sky.toml", "[sky]\n");
    static const char scene[] =
        "include = ['sky.toml']\n" CAMERA "[materials.paint]\ntexture = 'paint.png'\n";
    start_play(scene);
    append_text("main.scene.toml", LIGHT("lamp", "0, 0"));
    test_write("paint.png", "not an image");
    step_ticks(1);
    append_text("project.toml", DASH_TUNABLE);
    append_text("sky.toml", LIGHT("moon", "0, 9, 0"));
    REQUIRE(can_get_target("tunable:dash") && can_get_target("light:moon"));
    REQUIRE(!can_get_target("light:lamp") && ph_workbench_problems(workbench)->error_count == 2);

    test_write("main.scene.toml", scene);
    append_text("main.scene.toml", LIGHT("lamp", "0, 0, 1"));
    REQUIRE(can_get_target("light:lamp") && ph_workbench_problems(workbench)->error_count == 1);
    write_image("paint.png", 0);
    step_ticks(1);
    REQUIRE(ph_workbench_problems(workbench)->error_count == 0 && !get_status()->unsaved);
    workbench_fixture_close();
}

TEST(a_prefab_that_could_not_be_spawned_can_be_once_it_is_fixed) {
    test_write("old.prefab.toml", BOX("core", "at = 3"));
    start_play(CAMERA);
    test_write("new.prefab.toml", BOX("core", "material = 'glwo'"));
    step_ticks(1);
    test_write("old.prefab.toml", BOX("core", ""));
    test_write("new.prefab.toml", BOX("core", ""));
    call_formatted("spawn", "{'object': {'name': 'old', 'prefab': 'old.prefab.toml'}}");
    call_formatted("spawn", "{'object': {'name': 'new', 'prefab': 'new.prefab.toml'}}");
    step_ticks(1);
    REQUIRE(can_get_target("object:old/core") && can_get_target("object:new/core"));
    ASSERT_JOURNALED("old.prefab.toml", "new.prefab.toml");
}

TEST(a_file_that_only_a_pending_edit_names_reloads) {
    write_image("red.png", 255);
    write_image("new.png", 0);
    write_sound("old.wav", 0x10);
    write_sound("new.wav", 0x10);
    write_model("shard.gltf");
    start_play(CAMERA "[materials.paint]\ntexture = 'red.png'\n"
                      "[sound.hum]\nfile = 'old.wav'\nplay = 'start'\nloop = true\n" BOX(
                          "wall", "material = 'paint'\nat = [0, -1, 0]"));
    call_formatted("create", "{'name': 'shard', 'model': 'shard.gltf'}");
    set_key("object:shard", "materials.left", "'paint'");
    const ph_bytes red = capture_screenshot();
    set_key("material:paint", "texture", "'new.png'");
    set_key("sound:hum", "file", "'new.wav'");
    const float quiet = step_and_listen();
    REQUIRE(!bytes_are_equal(capture_screenshot(), red));

    write_image("new.png", 255);
    write_sound("new.wav", 0x40);
    REQUIRE(bytes_are_equal(capture_screenshot(), red));
    assert_near(step_and_listen(), 4 * quiet, 1e-3);
    char *model = ph_arena_format(test_arena(), "%s", read_file_text("shard.gltf"));
    strstr(model, "[-1")[2] = '2';
    test_write("shard.gltf", model);
    REQUIRE(!bytes_are_equal(capture_screenshot(), red));
    assert_int_equal(count_log_lines("waits for Stop"), 0);
    workbench_fixture_close();
}

// Returns the inspector's row for the last node of the object "shard".
static const ph_value *inspect_last_node(void) {
    const ph_value *sections =
        ph_value_at(call_formatted("inspect", "{'targets': ['object:shard']}"), "sections");
    const ph_value *row = ph_value_at(&sections->items[sections->count - 1], "rows.1");
    assert_string_equal(require_text_at(row, "key"), "materials.right.001");
    assert_string_equal(require_text_at(row, "refers_to"), "material");
    return row;
}

TEST(per_node_materials_have_rows_and_keep_their_entries_in_use) {
    write_model("shard.gltf");
    start_play(CAMERA "[materials.red]\n[materials.blue]\n[mesh.shard]\nfile = 'shard.gltf'\n"
                      "[[object]]\nname = 'shard'\nmesh = 'shard'\nmaterial = 'red'\n");
    assert_json(ph_value_at(inspect_last_node(), "values"), "[null]");
    set_key("object:shard", "materials.right.001", "'blue'");
    assert_json(ph_value_at(inspect_last_node(), "values"), "['blue']");
    expect_error(PH_CONFLICT, "delete", "{'targets': ['mesh:shard']}");
    expect_error(PH_CONFLICT, "delete", "{'targets': ['material:red']}");
    expect_error(PH_CONFLICT, "delete", "{'targets': ['material:blue']}");
    call_command("keep", NULL);
    call_command("stop", NULL);
    assert_json(ph_value_at(inspect_last_node(), "values"), "['blue']");
    set_key("object:shard", "materials.right.001", "null");
    assert_json(ph_value_at(inspect_last_node(), "values"), "[null]");
    workbench_fixture_close();
}

TEST(per_node_materials_change_during_play) {
    write_model("shard.gltf");
    start_play(CAMERA "[materials.red]\nbase = [1, 0, 0]\n[materials.blue]\nbase = [0, 0, 1]\n"
                      "[mesh.shard]\nfile = 'shard.gltf'\n"
                      "[[object]]\nname = 'shard'\nmesh = 'shard'\nmaterial = 'red'\n");
    const ph_bytes red = capture_screenshot();
    set_key("object:shard", "materials.left", "'blue'");
    assert_value("object:shard", "materials", "{'left': 'blue'}");
    assert_value("object:shard", "material", "'red'");
    const ph_bytes mixed = capture_screenshot();
    REQUIRE(!bytes_are_equal(mixed, red));
    expect_error(PH_UNKNOWN_NAME, "set",
                 "{'target': 'object:shard', 'key': 'materials.top', 'value': 'red'}");
    call_command("undo", NULL);
    REQUIRE(bytes_are_equal(capture_screenshot(), red));
    call_command("redo", NULL);
    set_key("object:shard", "material", "'blue'");
    const ph_bytes blue = capture_screenshot();
    REQUIRE(!bytes_are_equal(blue, mixed));

    call_command("keep", NULL);
    call_command("stop", NULL);
    assert_value("object:shard", "materials", "{'left': 'blue'}");
    REQUIRE(bytes_are_equal(capture_screenshot(), blue));
    workbench_fixture_close();
}

TEST(a_prefab_and_its_instance_keep_the_material_of_a_node_with_a_dot) {
    write_model("shard.gltf");
    test_write("pile.prefab.toml",
               "[materials.red]\n[materials.blue]\n[mesh.shard]\n"
               "file = 'shard.gltf'\n[[object]]\nname = 'top'\nmesh = 'shard'\n");
    start_play(CAMERA "[[object]]\nname = 'a'\nprefab = 'pile.prefab.toml'\n"
                      "[[object]]\nname = 'b'\nprefab = 'pile.prefab.toml'\n");
    set_key("object:a/top", "materials.right.001", "'red'");
    set_key("object:pile.prefab.toml:top", "materials.right.001", "'blue'");
    for (int pass = 0; pass < 2; pass++) {
        assert_value("object:a/top", "materials", "{'right.001': 'red'}");
        assert_value("object:b/top", "materials", "{'right.001': 'blue'}");
        call_command("keep", NULL);
        assert_int_equal(get_status()->pending, 0);
        call_command("stop", NULL);
    }
    workbench_fixture_close();
}

TEST(no_file_is_written_with_the_material_of_a_prefab_that_it_does_not_place) {
    test_write("orb.prefab.toml", "[materials.glow]\n" BOX("core", ""));
    start_play(CAMERA BOX("wall", ""));
    set_key("object:wall", "material", "'glow'");
    set_key("object:wall", "at", "[1, 0, 0]");
    call_command("keep", NULL);
    REQUIRE(get_status()->pending == 1 && count_log_lines("unknown material") == 1);
    call_command("stop", NULL);
    expect_error(PH_UNKNOWN_NAME, "set",
                 "{'target': 'object:wall', 'key': 'material', 'value': 'glow'}");
    workbench_fixture_close();
}

static void spawn_hero(const char *name, int x) {
    call_formatted("spawn",
                   "{'object': {'name': '%s', 'prefab': 'hero.prefab.toml', 'at': [%d, 0, 0]}}",
                   name, x);
    step_ticks(1);
}

static double get_camera_x(void) { return require_number_at(get_key("camera", "look_at"), "0"); }

TEST(a_spawned_rig_takes_a_free_camera_and_ends_with_its_instance) {
    test_write("hero.prefab.toml",
               BOX("body", "") "[[rig]]\nname = 'view'\nkind = 'follow'\ntarget = 'body'\n");
    start_play(CAMERA);
    spawn_hero("first", 10);
    assert_near(get_camera_x(), 10, 1e-3);
    spawn_hero("second", 20);
    assert_near(get_camera_x(), 10, 1e-3);
    call_formatted("destroy", "{'name': 'first'}");
    step_ticks(3);
    REQUIRE(!can_get_target("rig:first/view") && can_get_target("rig:second/view"));
    assert_near(get_camera_x(), 10, 1e-3);
    call_formatted("destroy", "{'name': 'second'}");
    spawn_hero("first", 30);
    assert_near(get_camera_x(), 30, 1e-3);
    workbench_fixture_close();
}

TEST(a_duplicate_of_a_prefab_instance_has_its_entries) {
    write_sound("hum.wav", 0x20);
    test_write("lamp.prefab.toml",
               BOX("post", "") LIGHT(
                   "bulb", "0, 2, 0") "[sound.hum]\nfile = 'hum.wav'\nobject = 'post'\n"
                                      "[[rig]]\nname = 'view'\nkind = 'follow'\ntarget = 'post'\n");
    start_play(CAMERA "[[object]]\nname = 'lamp'\nprefab = 'lamp.prefab.toml'\n");
    set_key("light:lamp/bulb", "intensity", "77");
    set_key("object:lamp/post", "at", "[0, 1, 0]");
    call_formatted("duplicate", "{'targets': ['object:lamp']}");
    for (int pass = 0; pass < 2; pass++) {
        assert_value("light:lamp-2/bulb", "intensity", "77");
        assert_value("object:lamp-2/post", "at", "[0, 1, 0]");
        assert_value("sound:lamp-2/hum", "object", "'lamp-2/post'");
        assert_value("rig:lamp-2/view", "target", "'lamp-2/post'");
        call_command("keep", NULL);
        assert_int_equal(get_status()->pending, 0);
        call_command("stop", NULL);
    }
    call_command("save", NULL);
    assert_contains(strstr(read_file_text("main.scene.toml"), "lamp-2"), "lamp.prefab.toml");
    workbench_fixture_close();
}

TEST(a_duplicate_of_an_instance_that_lost_a_member_still_has_its_lights) {
    test_write("lamp.prefab.toml", BOX("post", "") BOX("shade", "") LIGHT("bulb", "0, 2, 0"));
    start_play(CAMERA
               "[[object]]\nname = 'lamp'\nprefab = 'lamp.prefab.toml'\n" LIGHT("key", "1, 2, 3"));
    call_formatted("delete", "{'targets': ['object:lamp/shade']}");
    call_formatted("duplicate", "{'targets': ['object:lamp', 'light:key']}");
    REQUIRE(can_get_target("object:lamp-2/post") && !can_get_target("object:lamp-2/shade"));
    assert_value("light:lamp-2/bulb", "position", "[0, 2, 0]");
    assert_value("light:key-2", "position", "[1, 2, 3]");
    workbench_fixture_close();
}

// Asks for the cave on each tick in another level. There, it spawns an orb once it has a `dash`.
static const char level_game[] =
    "if (ph_level_path(world)[0] == 'm') ph_level_change(world, \"levels/cave.scene.toml\");\n"
    "else if (s->count == 0 && ph_tunable_float(world, \"dash\") == 7) {\n"
    "    ph_spawn(world, &(ph_spawn_desc){.name = \"orb\", .prefab = \"orb.prefab.toml\"});\n"
    "    s->count = ph_sound_play(world, \"hum\", NULL).id;\n"
    "}\n"
    "else if (s->count < 0) s->count = ph_level_change(world, \"main.scene.toml\") + 1;\n";

TEST(game_code_uses_a_new_level_and_what_is_added_while_it_runs) {
    workbench_fixture_play(GAME(.tick = level_game));
    step_ticks(2);
    test_write("levels/cave.scene.toml", CAMERA "fvo = 3\n");
    step_ticks(2);
    REQUIRE(!get_status()->level && count_log_lines("cave.scene.toml:3:") > 0);
    write_image("rock.png", 0);
    test_write("levels/cave.scene.toml",
               CAMERA "[materials.rock]\ntexture = 'rock.png'\n" BOX("wall", "material = 'rock'"));
    step_ticks(2);
    assert_string_equal(get_status()->level, "levels/cave.scene.toml");

    const char *good = read_file_text("levels/cave.scene.toml");
    append_text("levels/cave.scene.toml", "[sound.hum]\nfiel = 1\n");
    step_ticks(1);
    REQUIRE(ph_workbench_problems(workbench)->error_count > 0);
    assert_contains(ph_workbench_problems(workbench)->items[0].error.file, "cave.scene.toml");
    write_sound("hum.wav", 0x20);
    test_write("levels/cave.scene.toml", good);
    append_text("levels/cave.scene.toml", "[sound.hum]\nfile = 'hum.wav'\n");
    test_write("orb.prefab.toml", "[materials.glow]\n" BOX("core", "material = 'glow'"));
    append_text("project.toml", DASH_TUNABLE);
    REQUIRE(step_and_listen() > 0.1f && ph_workbench_problems(workbench)->error_count == 0);
    step_ticks(1);
    REQUIRE(can_get_target("object:orb/core"));
    const float quiet = step_and_listen();
    write_sound("hum.wav", 0x40);
    assert_near(step_and_listen(), 2 * quiet, 1e-3);

    set_key("state", "count", "-1");
    step_ticks(1);
    REQUIRE(!get_status()->level && can_get_target("tunable:dash") && !can_get_target("sound:hum"));
    step_ticks(1);
    REQUIRE(get_status()->level && can_get_target("sound:hum"));
    ASSERT_JOURNALED("levels/cave.scene.toml", "rock.png", "hum.wav", "orb.prefab.toml");
}

static double get_ground_height(void) {
    float height;
    REQUIRE(ph_relief_height(ph_workbench_frame(workbench)->reliefs, (ph_vec2){0, 0}, &height));
    return (double)height;
}

TEST(a_level_loads_with_its_unsaved_heights_and_the_last_valid_prefab) {
    write_box_project(GAME(.tick = "if (s->count++ == 1) ph_level_change(world, "
                                   "\"hills.scene.toml\");"));
    test_write("orb.prefab.toml", BOX("core", ""));
    test_write("hills.scene.toml",
               "[[terrain]]\nname = 'hills'\nat = [-16, 0, -16]\ntiles = [2, 2]\nsamples = 17\n"
               "[[object]]\nname = 'orb'\nprefab = 'orb.prefab.toml'\n");
    workbench_fixture_open((ph_workbench_desc){0});
    call_formatted("play", "{'paused': true}");
    step_ticks(3);
    call_formatted("sculpt", "{'at': [0, 0], 'radius': 9, 'strength': 2}");
    call_command("keep", NULL);
    assert_int_equal(get_status()->pending, 0);
    call_command("stop", NULL);

    call_formatted("play", "{'paused': true}");
    test_write("orb.prefab.toml", BOX("core", "at = 3"));
    step_ticks(3);
    REQUIRE(get_status()->level && can_get_target("object:orb/core"));
    assert_near(get_ground_height(), 2, 0);
    assert_contains(ph_workbench_problems(workbench)->items[0].error.file, "orb.prefab.toml");
    workbench_fixture_close();
}
