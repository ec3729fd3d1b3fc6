#include "example_fixture.h"

#define TOUR "\"$BUILD/bin/tour\" "

static bool images_are_equal(const char *first, const char *second) {
    const ph_bytes a = test_read(test_path(ph_arena_format(test_arena(), "out/%s.png", first)));
    const ph_bytes b = test_read(test_path(ph_arena_format(test_arena(), "out/%s.png", second)));
    return bytes_are_equal(a, b);
}

TEST(the_tour_passes_and_its_images_move_only_with_time) {
    const command_result tour = run_command("env -u DISPLAY -u WAYLAND_DISPLAY " TOUR
                                            "\"$SOURCE/examples/playground\" out");
    if (strstr(tour.errors, "OpenGL")) test_skip_all("OpenGL 3.3");
    if (tour.status != 0) FAIL("%s%s", tour.output, tour.errors);
    assert_contains(tour.output, "tick  75");
    const ph_bytes sound = test_read(test_path("out/sound.wav"));
    assert_int_equal(sound.size, 44 + (60 + 15 + 120 + 60) * 800 * 4);
    size_t nonzero_bytes = 0;
    for (size_t i = 44; i < sound.size; i++) nonzero_bytes += sound.data[i] != 0;
    REQUIRE(nonzero_bytes > 10000);

    assert_false(images_are_equal("1-editing", "2-playing"));
    assert_false(images_are_equal("3-paused", "4-stepped"));
    assert_false(images_are_equal("4-stepped", "5-resumed"));
    assert_true(images_are_equal("6-stopped", "1-editing"));
    assert_true(images_are_equal("7-playing-again", "2-playing"));
}

TEST(the_tour_of_a_bad_scene_says_where_it_is_bad) {
    test_write("bad.scene.toml", "[camera]\nfov = \"wide\"\n");
    const command_result tour = run_command(TOUR "bad.scene.toml out");
    assert_int_equal(tour.status, 1);
    assert_contains(tour.errors, "bad.scene.toml:2:");
}
