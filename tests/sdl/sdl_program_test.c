// Unchanged SDL3 programs, in both shapes and with each way to draw.
#include "editing/editing_fixture.h"

#include <playhead/frame.h>

#include <unistd.h>

enum { CRASH_TICK = 70 };

#define PLAYHEAD(...)                                                                              \
    child_wait(child_start(".command", ARGV(BINARY_DIR "/bin/playhead", __VA_ARGS__)))

static void write_program(const char *defines, int step, int crash_frame) {
    const ph_bytes source = test_read(SOURCE_DIR "/tests/sdl/programs/paint_program.c");
    test_write(
        "paint.c",
        ph_arena_format(test_arena(),
                        "%s#define STEP %d\n#define CRASH_FRAME %d\n#define SAVE_PATH \"%s\"\n%s",
                        defines, step, crash_frame, test_path(".save"), (const char *)source.data));
}

static void play_program(const char *defines) {
    write_program(defines, 1, CRASH_TICK);
    test_write("level.txt", "42");
    test_write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.25)\nproject(paint C)\n"
                                 "add_executable(${PROJECT_NAME} paint.c)\n");
    assert_int_equal(PLAYHEAD("init", test_directory()), 0);
    workbench_fixture_open((ph_workbench_desc){0});
    call_formatted("play", "{'paused': true}");
}

static void set_key_down(const char *name, bool down) {
    call_formatted("key", "{'name': '%s', 'down': %s}", name, down ? "true" : "false");
}

static void seek_to(int tick) { call_formatted("seek", "{'tick': %d}", tick); }

static ph_bytes copy_bitmap(void) {
    const ph_bitmap bitmap = ph_workbench_frame(workbench)->bitmap;
    REQUIRE(bitmap.width == 64 && bitmap.height == 64);
    const size_t size = sizeof *bitmap.pixels * bitmap.width * bitmap.height;
    return (ph_bytes){memcpy(ph_arena_alloc(test_arena(), size), bitmap.pixels, size), size};
}

static uint32_t get_top_left_color(void) {
    return *(const uint32_t *)copy_bitmap().data & 0xffffff;
}

static void check_input_and_time(void) {
    step_ticks(10);
    set_key_down("Right", true);
    set_key_down("Left Shift", true);
    set_key_down("A", true);
    call_formatted("pointer", "{'at': [0.25, 0.5]}");
    step_ticks(20);
    set_key_down("Right", false);
    step_ticks(30);
    assert_value("global:frame_count", "", "60");
    assert_value("global:position", "", "20");
    assert_value("global:typed", "", "'A'");
    assert_value("global:mouse_x", "", "16");
    assert_value("global:level", "", "42");
    assert_near(get_key("global:milliseconds", "")->integer, 1008, 9); // with any delay
    assert_near(get_key("global:timer_count", "")->integer, 9.5, 0.5);
    assert_int_equal(get_top_left_color(), 0x1400ff);
    assert_int_equal(count_log_lines("asked for Vulkan"), 1);
    assert_int_equal(count_log_lines("the network is not in the journal"), 1);
}

static void check_file_writes(void) {
    seek_to(18);
    assert_int_equal(test_read(test_path(".save")).data[0], 60);
    seek_to(60);
}

static void check_seeks_and_recovery(void) {
    static const int ticks[] = {2, 15, 22, 41, 60};
    ph_bytes bitmaps[PH_COUNT(ticks)];
    for (size_t i = 0; i < PH_COUNT(ticks); i++) {
        seek_to(ticks[i]);
        bitmaps[i] = copy_bitmap();
        REQUIRE(i == 0 || !bytes_are_equal(bitmaps[i], bitmaps[i - 1]));
    }
    step_ticks(CRASH_TICK);
    REQUIRE(get_status()->fault.kind == PH_FAULT_CRASH && get_status()->tick == CRASH_TICK - 1);
    assert_int_equal(get_top_left_color(), 0x1400ff);
    for (size_t i = PH_COUNT(ticks); i-- > 0;) {
        seek_to(ticks[i]);
        REQUIRE(bytes_are_equal(copy_bitmap(), bitmaps[i]));
    }
    assert_int_equal(count_log_lines("differs"), 0);
}

static void check_command_line(void) {
    const char *recording = test_path("run.recording");
    call_formatted("record", "{'path': '%s'}", recording);
    assert_int_equal(PLAYHEAD("replay", recording), 0);
    if (PLAYHEAD("verify", test_directory(), "--ticks", "20") != 0)
        FAIL("%s", child_read_stderr(".command"));
}

// A program with its own loop replays its input in the new code, so its past changes too.
static void check_reload(const char *defines, const char *expected_position) {
    seek_to(CRASH_TICK - 1);
    write_program(defines, 2, 0);
    call_command("reload", NULL);
    assert_int_equal(get_status()->tick, CRASH_TICK - 1);
    set_key_down("Right", true);
    step_ticks(5);
    REQUIRE(get_status()->fault.kind == PH_FAULT_NONE);
    assert_value("global:frame_count", "", "74");
    assert_value("global:position", "", expected_position);
}

static void check_program(const char *defines, const char *expected_position) {
    play_program(defines);
    check_input_and_time();
    check_file_writes();
    check_command_line();
    check_seeks_and_recovery();
    check_reload(defines, expected_position);
}

static void check_divergence(void) {
    const int tick = (int)get_status()->tick;
    set_key_down("U", true);
    step_ticks(3);
    assert_int_equal(get_top_left_color(), 0x0300ff);
    seek_to(tick);
    await_response(send_command("step", NULL));
    REQUIRE(get_status()->diverged);
    REQUIRE((get_top_left_color() & 0xff) != 0xff); // it is hatched
    seek_to(tick);
    REQUIRE(!get_status()->diverged && (get_top_left_color() & 0xff) == 0xff);
}

TEST(main_callbacks_with_a_renderer_play_rewind_recover_and_reload) {
    check_program("", "30");

    const ph_device_event press = {.kind = PH_DEVICE_PAD_BUTTON, .code = 3, .down = true};
    set_key_down("Right", false);
    ph_workbench_feed(workbench, &press);
    step_ticks(1);
    assert_value("global:position", "", "203");
    assert_value("global:pad_count", "", "1");
    for (uint32_t code = 4; code < 6; code++) { // the first press attaches the second pad
        ph_workbench_feed(workbench,
                          &(ph_device_event){PH_DEVICE_PAD_BUTTON, code, true, .pad = 9});
        step_ticks(1);
    }
    assert_value("global:pad_count", "", "2");
    assert_value("global:position", "", "205");
    check_divergence();

    const char *sound = test_path("run.wav"), *image = test_path("run.png");
    assert_int_equal(PLAYHEAD("run", test_directory(), "--headless", "--ticks", "3", "--audio",
                              sound, "--screenshot", image),
                     0);
    const ph_bytes wav = test_read(sound);
    int16_t last_frame[2];
    memcpy(last_frame, wav.data + wav.size - sizeof last_frame, sizeof last_frame);
    assert_near(last_frame[0], INT16_MAX / 2.0, 2);
    assert_near(last_frame[1], INT16_MIN / 2.0, 2);
}

TEST(an_own_loop_with_a_renderer_plays_rewinds_recovers_and_reloads) {
    check_program("#define OWN_LOOP\n", "50");

    call_formatted("loop", "{'first': 20, 'last': 40}");
    step_ticks(5);
    write_program("#define OWN_LOOP\n", 3, 0);
    call_command("reload", NULL);
    REQUIRE(get_status()->looping && get_status()->tick == 25);
    assert_value("global:position", "", "45");
}

TEST(main_callbacks_with_opengl_play_rewind_recover_and_reload) {
    check_program("#define OPENGL\n", "30");
}

TEST(the_template_ships_an_executable_with_nothing_of_playhead) {
    const char *project = test_path("game");
    assert_int_equal(PLAYHEAD("new", project, "--template", "sdl"), 0);
    const char *build = test_path("game/build/development");
    assert_int_equal(child_wait(child_start(".command", ARGV(BINARY_DIR "/lib/playhead/bin/cmake",
                                                             "--build", build, "-t", "game"))),
                     0);
    const ph_bytes executable = test_read(test_path("game/build/development/game"));
    REQUIRE(memmem(executable.data, executable.size, "libSDL3", strlen("libSDL3")));
    REQUIRE(!memmem(executable.data, executable.size, "libplayhead", strlen("libplayhead")));
}

TEST(init_changes_nothing_if_the_executable_is_ambiguous) {
    const char *lists = "project(two C)\nadd_executable(one a.c)\n  ADD_EXECUTABLE (two b.c)\n";
    test_write("CMakeLists.txt", lists);
    assert_int_equal(PLAYHEAD("init", test_directory()), 1);
    assert_contains(child_read_stderr(".command"), "one and two");
    assert_string_equal(read_file_text("CMakeLists.txt"), lists);
    assert_int_equal(PLAYHEAD("init", test_directory(), "--target", "two"), 0);
    assert_contains(read_file_text("CMakeLists.txt"), "playhead_add_sdl_game (two b.c)");
    assert_contains(read_file_text("project.toml"), "target = \"two\"");
    assert_contains(read_file_text("project.toml"), "save_directory = \"two-");
}

// It is last, since a skip ends the program.
TEST(an_own_loop_with_the_gpu_api_plays_rewinds_recovers_and_reloads) {
    if (access("/usr/share/vulkan/icd.d", F_OK) != 0) test_skip_all("a Vulkan driver");
    check_program("#define OWN_LOOP\n#define GPU\n", "50");
    REQUIRE(count_log_lines("the state of SDL's GPU API can't be copied") > 0);
}
