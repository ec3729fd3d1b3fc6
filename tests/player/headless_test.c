// A game's own executable, with no window.
#include "player/child_process.h"
#include "player/player_fixture.h"
#include "support/test.h"

#include <playhead/player.h>

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define RUN(...) run_headless(ARGV(probe_program, __VA_ARGS__))

static int run_headless(const char *const *argv) {
    unsetenv("DISPLAY");
    unsetenv("WAYLAND_DISPLAY");
    return child_wait(child_start("probe", argv));
}

static ph_value parse_dump(void) {
    const char *text = child_read_stdout("probe");
    return parse_json(text, strlen(text));
}

static double get_dumped_tick(void) {
    const ph_value state = parse_dump();
    return require_number_at(&state, "tick");
}

static const char *hash_with_seed(const char *project, const char *seed, const char *threads) {
    assert_int_equal(
        RUN(project, "--headless", "--ticks=3", "--dump=-", "--seed", seed, "--threads", threads),
        0);
    const ph_value state = parse_dump();
    return ph_value_member(&state, "hash")->text;
}

TEST(a_dump_on_standard_output_is_alone_there_and_the_log_has_ticks) {
    const char *project = write_probe_project((probe_desc){.warn_at = 7});
    assert_int_equal(RUN(project, "--headless", "--ticks", "25", "--dump", "-"), 0);
    assert_near(get_dumped_tick(), 25, 0);
    assert_contains(child_read_stderr("probe"), "printed by the game");
    assert_contains(child_read_stderr("probe"), "tick 0: started\ntick 7: warning: running low\n");
}

TEST(the_seed_decides_a_run_and_the_threads_do_not) {
    const char *project = write_probe_project((probe_desc){0});
    const char *first = hash_with_seed(project, "1", "1");
    assert_string_equal(hash_with_seed(project, "1", "2"), first);
    assert_string_not_equal(hash_with_seed(project, "2", "1"), first);
}

TEST(a_game_that_quits_ends_the_run_with_status_0) {
    assert_int_equal(
        RUN(write_probe_project((probe_desc){.quit_at = 40}), "--headless", "--dump=-"), 0);
    assert_near(get_dumped_tick(), 40, 0);
}

TEST(a_game_that_fails_exits_1_reports_it_once_and_leaves_its_dump) {
    assert_int_equal(RUN(write_probe_project((probe_desc){.fail_at = 9}), "--headless", "--dump=-"),
                     1);
    assert_near(get_dumped_tick(), 9, 0);
    assert_contains(child_read_stderr("probe"), "tick 9: error: it went wrong");
    REQUIRE(!strstr(strstr(child_read_stderr("probe"), "went wrong") + 1, "went wrong"));
}

TEST(a_run_that_nothing_could_end_is_wrong_usage) {
    ph_problems problems = {0};
    ph_scene *scene = ph_scene_load(write_probe_project((probe_desc){0}), &problems);
    REQUIRE(scene);
    assert_int_equal(ph_player_run(scene, NULL, &(ph_player_options){.headless = true}),
                     PH_EXIT_USAGE);
    assert_int_equal(
        ph_player_run(scene, NULL, &(ph_player_options){.headless = true, .has_ticks = true}),
        PH_EXIT_DONE);
    ph_scene_release(scene);
    ph_problems_free(&problems);
}

TEST(a_run_that_draws_nothing_needs_no_video_driver) {
    setenv("SDL_VIDEODRIVER", "none-such", true);
    const int status = RUN(write_probe_project((probe_desc){0}), "--headless", "--ticks=1");
    unsetenv("SDL_VIDEODRIVER");
    assert_int_equal(status, 0);
}

TEST(statistics_are_a_line_a_frame_and_their_percentiles) {
    enum { TICKS = 40 };
    assert_int_equal(
        RUN(write_probe_project((probe_desc){0}), "--headless", "--ticks=40", "--stats=-"), 0);
    double times[TICKS];
    const char *line = child_read_stdout("probe");
    for (int i = 0; i < TICKS; i++, line += strcspn(line, "\n") + 1) {
        const ph_value frame = parse_json(line, strcspn(line, "\n"));
        assert_near(require_number_at(&frame, "tick"), i + 1, 0);
        times[i] = require_number_at(&frame, "simulation_ms");
    }
    const ph_value last = parse_json(line, strlen(line));
    assert_near(require_number_at(&last, "summary.frames"), TICKS, 0);
    const double p95 = require_number_at(&last, "summary.simulation_ms.p95");
    int below = 0;
    int above = 0;
    for (int i = 0; i < TICKS; i++) {
        below += times[i] < p95;
        above += times[i] > p95;
    }
    REQUIRE(below < 38 && above <= 2);
}

TEST(a_screenshot_needs_no_display_and_has_the_size_requested) {
    const char *path = test_path("last.png");
    assert_int_equal(RUN(write_probe_project((probe_desc){0}), "--headless", "--ticks=1",
                         "--size=96x40", "--screenshot", path),
                     0);
    assert_memory_equal(test_read(path).data + 12, "IHDR\0\0\0\x60\0\0\0\x28", 12);
}

TEST(a_file_that_cannot_be_written_fails_the_run) {
    const char *project = write_probe_project((probe_desc){0});
    assert_int_equal(RUN(project, "--headless", "--dump", test_path("no/such.json")), 1);
    assert_contains(child_read_stderr("probe"), "no/such.json: error: can't be written");
    assert_int_equal(RUN(project, "--headless", "--ticks=1", "--stats", "/dev/full"), 1);
    assert_contains(child_read_stderr("probe"), "No space left");
}

TEST(with_no_display_it_reports_it_and_leaves_old_results_alone) {
    const char *old = test_write("old.json", "{}");
    assert_int_equal(RUN(write_probe_project((probe_desc){0}), "--dump", old), 1);
    assert_contains(child_read_stderr("probe"), "no display");
    assert_string_equal((const char *)test_read(old).data, "{}");
}

TEST(a_bad_scene_or_option_is_reported_with_its_own_status) {
    const char *project = write_probe_project((probe_desc){0});
    test_write("probe/main.scene.toml", "[camera]\nfov = 'wide'\n");
    assert_int_equal(RUN(project, "--headless"), 1);
    assert_contains(child_read_stderr("probe"), "main.scene.toml:2:");
    assert_int_equal(RUN(project, "--fast"), 2);
    assert_int_equal(RUN("--help"), 0);
    assert_contains(child_read_stdout("probe"), "--screenshot PNG");
}

TEST(an_executable_finds_the_project_beside_it) {
    assert_int_equal(RUN("--headless"), 1);
    assert_contains(child_read_stderr("probe"), "no project.toml beside");

    write_probe_project((probe_desc){.quit_at = 3});
    const char *copy = test_write_bytes("probe/game", test_read(probe_program));
    REQUIRE(chmod(copy, 0700) == 0);
    assert_int_equal(run_headless(ARGV(copy, "--headless", "--dump=-")), 0);
    assert_near(get_dumped_tick(), 3, 0);
}

static int16_t get_last_sample(ph_bytes wav) {
    int16_t sample;
    memcpy(&sample, wav.data + wav.size - sizeof sample, sizeof sample);
    return sample;
}

TEST(the_sound_file_has_every_tick_and_a_replay_writes_the_same_one) {
    enum { HEADER_BYTES = 44, TICK_BYTES = 800 * 4 };
    const char *project = write_probe_project((probe_desc){.has_sound = true});
    const char *first = test_path("1.wav"), *second = test_path("2.wav"),
               *recording = test_path("tape");
    assert_int_equal(
        RUN(project, "--headless", "--ticks=200", "--audio", first, "--record", recording), 0);
    assert_int_equal(RUN(project, "--headless", "--replay", recording, "--audio", second), 0);
    const ph_bytes a = test_read(first), b = test_read(second);
    assert_int_equal(a.size, HEADER_BYTES + 200 * TICK_BYTES);
    assert_near(get_last_sample(a), INT16_MAX / 4.0, 2);
    REQUIRE(bytes_are_equal(a, b));
    assert_int_equal(RUN(project, "--headless", "--ticks=1", "--audio", test_path("no/a.wav")), 1);
    assert_contains(child_read_stderr("probe"), "no/a.wav: error: can't be written");
}

static const char *run_with_saves(const char *project) {
    assert_int_equal(RUN(project, "--headless", "--ticks=2", "--saves", test_path("mine"),
                         "--audio", test_path("a.wav")),
                     0);
    return child_read_stderr("probe");
}

TEST(saves_last_from_run_to_run_and_a_headless_run_or_a_replay_touches_none) {
    const char *project = write_probe_project((probe_desc){.save_at = 1}),
               *recording = test_path("tape");
    assert_int_equal(RUN(project, "--headless", "--ticks=2"), 0);
    REQUIRE(access(test_path("data"), F_OK) != 0);
    assert_contains(run_with_saves(project), "run 1");
    assert_int_equal(RUN(project, "--headless", "--ticks=2", "--saves", test_path("mine"),
                         "--record", recording),
                     0);
    assert_int_equal(
        RUN(project, "--headless", "--saves", test_path("mine"), "--replay", recording), 0);
    assert_contains(child_read_stderr("probe"), "run 2");
    assert_contains(run_with_saves(project), "run 3");
}

TEST(a_corrupt_save_is_rejected_and_kept_aside_and_one_that_cannot_be_written_is_reported) {
    const char *project = write_probe_project((probe_desc){.save_at = 1});
    run_with_saves(project);
    const ph_bytes good = test_read(test_path("mine/saves/tally.save"));
    ((uint8_t *)good.data)[good.size - 1] ^= 2;
    test_write_bytes("mine/saves/tally.save", good);
    assert_contains(run_with_saves(project), "\"tally\": the file is damaged");
    test_write("mine/saves/tally.save", "");
    run_with_saves(project);
    assert_int_equal(test_read(test_path("mine/saves/tally.save.damaged")).size, good.size);
    assert_int_equal(test_read(test_path("mine/saves/tally.save.damaged-2")).size, 0);
    assert_contains(run_with_saves(project), "run 2");
    assert_int_equal(RUN(project, "--headless", "--ticks=2", "--saves", test_write("file", "")), 0);
    assert_contains(child_read_stderr("probe"), "was not saved");
}

TEST(stored_settings_apply_and_a_bad_value_costs_only_its_own_key) {
    const char *project = write_probe_project((probe_desc){.has_sound = true});
    test_write("mine/settings.toml", "format = 1\ncomfort = 9\n[volumes]\nmusic = 0.5\n");
    assert_contains(run_with_saves(project), "settings.toml:2:11: warning: comfort");
    assert_near(get_last_sample(test_read(test_path("a.wav"))), INT16_MAX / 8.0, 2);
    test_write("mine/settings.toml", "format = 2\n[volumes]\nmusic = 0.5\n");
    assert_contains(run_with_saves(project), "is not in format 1");
    assert_near(get_last_sample(test_read(test_path("a.wav"))), INT16_MAX / 4.0, 2);
}
