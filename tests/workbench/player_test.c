// What a play in the editor shares with a shipped game: sound, controls, saves and levels.
#include "player/player_fixture.h"
#include "workbench/workbench_fixture.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { TICK_FRAMES = 800, KEY_ENTER = 40 };

static ph_stereo sound[PH_USUAL_SOUND_RATE];

static uint32_t read_sound(void) {
    return ph_workbench_take_sound(workbench, sound, PH_COUNT(sound));
}

static float sample_after_step(void) {
    step_ticks(2);
    const uint32_t count = read_sound();
    return count > 0 ? sound[count - 1].left : -1;
}

TEST(steps_produce_sound_and_seeks_do_not_and_a_changed_file_is_played_at_once) {
    write_constant_sound("hum.wav", 0.25f);
    test_write("project.toml", "[project]\nscene = 'main.scene.toml'\n");
    test_write("main.scene.toml", "[sound.hum]\nfile = 'hum.wav'\nloop = true\n");
    workbench_fixture_open((ph_workbench_desc){0});
    call_command("play", "{\"paused\": true}");
    step_ticks(3);
    assert_int_equal(read_sound(), 3 * TICK_FRAMES);
    assert_near(sound[2000].right, 0.25, 1e-3);
    call_command("seek", "{\"tick\": 1}");
    call_command("seek", "{\"tick\": 3}");
    assert_int_equal(read_sound(), 0);

    call_command("mute", "{\"on\": true}");
    assert_near(sample_after_step(), -1, 0);
    call_command("mute", "{\"on\": false}");
    assert_int_equal(read_sound(), 0);

    const uint64_t serial = ph_workbench_frame_serial(workbench);
    write_constant_sound("new.wav", 0.5f);
    rename(test_path("new.wav"), test_path("hum.wav"));
    WAIT_UNTIL(ph_workbench_frame_serial(workbench) != serial);
    assert_near(sample_after_step(), 0.5, 1e-3);
    step_ticks(600);
    REQUIRE(read_sound() < PH_USUAL_SOUND_RATE / 2);
    workbench_fixture_close();
}

static void press_enter(void) {
    for (int down = 1; down >= 0; down--)
        ph_workbench_feed(workbench, &(ph_device_event){PH_DEVICE_KEY, KEY_ENTER, .down = down});
}

static uint32_t count_drawn_objects(void) {
    const ph_frame *frame = ph_workbench_frame(workbench);
    uint32_t count = 0;
    for (uint32_t i = 0; i < frame->page_count * PH_PAGE_SIZE; i++)
        count += ph_look_is_drawn(&frame->pages[i / PH_PAGE_SIZE].looks[i % PH_PAGE_SIZE]);
    return count;
}

TEST(a_button_saves_and_changes_level_and_the_editor_shows_that_level) {
    setenv("XDG_DATA_HOME", test_path("data"), true);
    test_write_bytes("die.gltf", test_read(SOURCE_DIR "/examples/playground/icosahedron.gltf"));
    test_write("cave.scene.toml", "[mesh.die]\nfile = 'die.gltf'\n"
                                  "[[object]]\nname = 'box'\nmesh = 'die'\n");
    workbench_fixture_play(
        GAME(.top = "PH_STRUCT(kept, PH_FIELD(int, visits));",
             .tick = "ph_ui_control(world, (ph_ui_box){0}, &(ph_control){\"Go\", \"go\"});\n"
                     "if (!ph_input(world, \"go\").pressed) return;\n"
                     "kept k = {0};\n"
                     "if (ph_save_exists(world, \"k\")) PH_LOAD(world, \"k\", kept, &k);\n"
                     "s->count = ++k.visits;\n"
                     "PH_SAVE(world, \"k\", kept, &k);\n"
                     "ph_rumble(world, (ph_motors){1, 1}, 60);\n"
                     "ph_level_change(world, \"cave.scene.toml\");"));
    const uint32_t meshes = ph_workbench_frame(workbench)->mesh_count;
    step_ticks(1);
    assert_int_equal(ph_workbench_frame(workbench)->panel_count, 1);
    press_enter();
    assert_string_equal(require_text_at(step_ticks(2), "level"), "cave.scene.toml");
    assert_int_equal(ph_workbench_frame(workbench)->mesh_count, meshes + 1);
    assert_int_equal(count_drawn_objects(), 1);
    call_command("resume", NULL);
    assert_near(get_status()->motors.low, 1, 0);
    call_command("set", "{\"target\": \"object:box\", \"key\": \"at\", \"value\": [5, 5, 5]}");
    assert_int_equal(get_status()->pending, 1);
    call_command("discard", NULL);
    call_command("seek", "{\"tick\": 1}");
    REQUIRE(!get_status()->level && get_status()->motors.low == 0);
    assert_int_equal(count_drawn_objects(), 2);
    REQUIRE(access(test_path("data"), F_OK) != 0);

    for (int visit = 1; visit <= 2; visit++) {
        call_command("stop", NULL);
        call_command("play", "{\"paused\": true, \"saves\": true}");
        step_ticks(1);
        press_enter();
        step_ticks(2);
        call_command("seek", "{\"tick\": 0}");
        step_ticks(3);
        assert_near(get_state_number("count"), visit, 0);
    }
    workbench_fixture_close();
}

#ifndef __SANITIZE_ADDRESS__ // the game's executable would need the sanitizer too
TEST(launch_runs_the_games_own_executable_until_it_ends_or_the_editor_does) {
    setenv("XDG_DATA_HOME", test_path("data"), true);
    setenv("SDL_VIDEODRIVER", "offscreen", true);
    write_box_project(GAME(.tick = "if (++s->count == 2) ph_log(world, \"on my own\");"));
    workbench_fixture_open((ph_workbench_desc){0});
    const int first = (int)require_number_at(call_command("launch", NULL), "launched_pid");
    WAIT_UNTIL(count_log_lines("tick 2: on my own") == 1);
    assert_int_equal(get_status()->state, PH_EDITING);

    write_game_source(GAME(.tick = "oops"));
    expect_rejection(PH_BUILD_FAILED, "launch", NULL);
    assert_int_equal(get_status()->launched_pid, first);
    write_game_source(GAME(.tick = "ph_fail(world, \"no more\");"));
    setenv("XDG_STATE_HOME", test_path("state"), true);
    call_command("launch", NULL);
    WAIT_UNTIL(count_log_lines("the launched game ended with status 1") == 1 &&
               !process_exists(first));
    assert_int_equal(get_status()->launched_pid, 0);

    write_game_source(GAME(0));
    const int last = (int)require_number_at(call_command("launch", NULL), "launched_pid");
    workbench_fixture_close();
    REQUIRE(!process_exists(last));
}

TEST(the_games_own_executable_leaves_a_recording_of_its_crash) {
    setenv("XDG_DATA_HOME", test_path("data"), true);
    setenv("XDG_STATE_HOME", test_path("state"), true);
    setenv("SDL_VIDEODRIVER", "offscreen", true);
    write_box_project(GAME(.tick = "if (++s->count == 5) *(volatile int *)0 = 1;"));
    workbench_fixture_open((ph_workbench_desc){0});
    call_command("launch", NULL);
    WAIT_UNTIL(count_log_lines("The run is recorded up to tick 5") == 1);
    glob_t recordings;
    REQUIRE(glob(test_path("state/*/*.recording"), 0, NULL, &recordings) == 0 &&
            recordings.gl_pathc == 1);
    call_command("replay",
                 ph_arena_format(test_arena(), "{\"path\": \"%s\"}", recordings.gl_pathv[0]));
    globfree(&recordings);
    call_command("seek", "{\"tick\": 4}");
    assert_near(get_state_number("count"), 4, 0);
    assert_false(get_status()->diverged);
    workbench_fixture_close();
}
#endif

TEST(sound_lasts_through_a_hit_stop) {
    write_constant_sound("hum.wav", 0.25f);
    write_box_project(GAME(.tick = "if (++s->count == 3)"
                                   "    ph_world_hit_stop(world, (ph_hit_stop){0, 60, 0});"));
    test_write("main.scene.toml", "[sound.hum]\nfile = 'hum.wav'\nloop = true\n");
    workbench_fixture_open((ph_workbench_desc){0});
    call_command("play", NULL);
    uint32_t count = 0;
    WAIT_UNTIL((count += read_sound()) > 12 * TICK_FRAMES);
    REQUIRE(get_status()->tick <= 10); // an advance runs up to 8 ticks
    workbench_fixture_close();
}
