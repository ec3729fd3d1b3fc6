#include "example_fixture.h"

// Returns the text image that the example draws after the last of `keys`.
static const char *run_with_keys(const char *keys) {
    const command_result run = run_command(ph_arena_format(
        test_arena(), "echo '%s' | \"$BUILD/bin/embed\" > all && tail -n 16 all", keys));
    if (run.status != 0) FAIL("%s", run.errors);
    return run.output;
}

static bool images_are_equal(const char *a, const char *b) {
    const size_t image_size = 14 * 65;
    return memcmp(a, b, image_size) == 0;
}

TEST(the_embedding_example_plays_steps_rewinds_edits_and_stops) {
    assert_contains(run_with_keys("p....ps"), "paused at tick 25");
    assert_false(images_are_equal(run_with_keys("p.....p"), run_with_keys("p...............p")));
    assert_string_equal(run_with_keys("p.....p"), run_with_keys("p...............r"));
    assert_false(images_are_equal(run_with_keys("p.........."), run_with_keys("pg..........")));
    assert_string_equal(run_with_keys("p..........x"), run_with_keys("?"));
    assert_contains(run_with_keys("pg.x"), "editing at tick 0");
    assert_true(images_are_equal(run_with_keys("pg.xp.........."), run_with_keys("pg..........")));
}

TEST(the_engines_own_storage_is_edited_rewound_and_kept) {
    assert_non_null(memchr(run_with_keys("?"), ',', 14 * 65));
    assert_false(images_are_equal(run_with_keys("p....."), run_with_keys("pw.....")));
    assert_string_equal(run_with_keys("pw.....p"), run_with_keys("pw........w.......r"));
    assert_true(images_are_equal(run_with_keys("pw...xp....."), run_with_keys("pw.....")));
}
