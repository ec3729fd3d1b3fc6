// A feature goes from idea to saved files in one play.
#include "editing/editing_fixture.h"

#include <playhead/wav.h>

#include <signal.h>

#define SPEED "components.enemy.speed"
#define PROJECT "[project]\nscene = 'title.scene.toml'\n[game]\ntarget = 'game'\n"
#define DASH_TUNABLE(distance) "[tunables.dash]\ntype = 'float'\ndefault = " #distance "\n"
#define ENEMY_PREFAB(speed) BOX("body", "components.enemy = {speed = " #speed "} # m/s")
#define TITLE "[camera]\nfov = 40\n"
#define DUNGEON BOX("player", "")

// "go" leaves the title, and the dungeon spawns an enemy. `dash` is the code for that action.
static void write_game(const char *dash) {
    write_game_source(ph_arena_format(
        test_arena(),
        "#include <playhead/playhead.h>\n"
        "PH_STRUCT(enemy, PH_FIELD(float, speed));\n"
        "static void move(ph_world *w, ph_object o, ph_vec3 by) {\n"
        "    ph_object_set_position(w, o, ph_vec3_add(ph_object_position(w, o), by));\n"
        "}\n"
        "static void start(ph_world *w) {\n"
        "    if (ph_world_tick(w) == 0) return;\n"
        "    ph_spawn(w, &(ph_spawn_desc){.name = \"orc\", .prefab = \"enemy.prefab.toml\"});\n"
        "}\n"
        "static void tick(ph_world *w) {\n"
        "    if (ph_input(w, \"go\").pressed) ph_level_change(w, \"levels/dungeon.scene.toml\");\n"
        "    PH_FOR_EACH(w, enemy, o) move(w, o, ph_v3(0, 0, PH_READ(w, o, enemy)->speed));\n"
        "    %s\n"
        "}\n"
        "PH_GAME(.start = start, .tick = tick, .components = {{&ph_type_enemy}},\n"
        "        .actions = {{\"go\"}, %s});\n",
        dash, dash[0] ? "{\"dash\"}" : ""));
}

static void press_action(const char *action) {
    call_formatted("input", "{'action': '%s', 'value': true}", action);
    step_ticks(1);
    call_formatted("input", "{'action': '%s', 'value': false}", action);
    step_ticks(4);
}

static void write_sound(const char *file) {
    static const ph_stereo frames[4800] = {{0.5f, 0.5f}};
    ph_wav *wav = ph_wav_open(test_path(file), 48000, &test_error);
    ph_wav_append(wav, frames, PH_COUNT(frames));
    REQUIRE_OK(ph_wav_close(wav, &test_error));
}

// The tunable and the prefab are added on disk, and the sound in the editor.
static void add_dash(void) {
    write_sound("whoosh.wav");
    test_write("trail.prefab.toml", BOX("smoke", ""));
    test_write("project.toml", PROJECT DASH_TUNABLE(3.0));
    WAIT_UNTIL(can_get_target("tunable:dash"));
    call_formatted("create", "{'kind': 'sound', 'name': 'whoosh', "
                             "'value': {'file': 'whoosh.wav', 'play': 'game'}}");
    write_game(
        "if (!ph_input(w, \"dash\").pressed) return;\n"
        "move(w, ph_object_find(w, \"player\"), ph_v3(ph_tunable_float(w, \"dash\"), 0, 0));\n"
        "ph_sound_play(w, \"whoosh\", NULL);\n"
        "ph_spawn(w, &(ph_spawn_desc){.prefab = \"trail.prefab.toml\", .tag = \"trail\"});");
    call_command("reload", NULL);
}

static uint32_t count_objects(void) {
    return ph_value_at(call_command("dump", NULL), "objects")->count;
}

static uint64_t seek_to(uint64_t tick) {
    call_formatted("seek", "{'tick': %d}", (int)tick);
    return get_status()->hash;
}

TEST(a_dash_is_added_tuned_and_saved_without_stop) {
    write_box_project("");
    test_write("project.toml", PROJECT);
    test_write("title.scene.toml", TITLE);
    test_write("levels/dungeon.scene.toml", DUNGEON);
    test_write("enemy.prefab.toml", ENEMY_PREFAB(2));
    write_game("");
    workbench_fixture_open((ph_workbench_desc){0});
    call_formatted("play", "{'paused': true}");
    const uint64_t title_hash = get_status()->hash;
    press_action("go");
    const uint32_t object_count = count_objects();

    add_dash();
    press_action("dash");
    set_key("tunable:dash", "value", "4.5");
    set_key("object:orc/body", SPEED, "5");
    press_action("dash");
    assert_value("object:player", "at", "[7.5, 0, 0]");
    assert_int_equal(count_objects(), object_count + 4);
    const uint64_t last_tick = get_status()->tick, last_hash = get_status()->hash;

    assert_int_equal(seek_to(0), title_hash);
    REQUIRE(!can_get_target("tunable:dash") && !get_status()->level);
    const int host = get_status()->host_pid;
    kill(host, SIGKILL);
    WAIT_UNTIL(get_status()->host_pid != host);
    assert_int_equal(seek_to(last_tick), last_hash);
    assert_value("object:orc/body", SPEED, "5");
    seek_to(0);

    call_command("keep", NULL);
    call_command("save", NULL);
    assert_int_equal(get_status()->pending, 0);
    assert_string_equal(read_file_text("project.toml"), PROJECT DASH_TUNABLE(4.5));
    assert_string_equal(read_file_text("enemy.prefab.toml"), ENEMY_PREFAB(5));
    assert_string_equal(read_file_text("title.scene.toml"), TITLE);
    assert_string_equal(read_file_text("levels/dungeon.scene.toml"),
                        DUNGEON "\n[sound.whoosh]\nfile = \"whoosh.wav\"\nplay = \"game\"\n");

    const char *recording = test_path("dash.recording");
    seek_to(last_tick);
    call_formatted("record", "{'path': '%s'}", recording);
    const int status =
        child_wait(child_start("replay", ARGV(BINARY_DIR "/bin/playhead", "replay", recording,
                                              "--project", test_directory())));
    if (status != 0) FAIL("%s", child_read_stderr("replay"));
}
