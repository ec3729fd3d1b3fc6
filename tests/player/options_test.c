#include "player/child_process.h"
#include "support/test.h"

#include <playhead/player.h>

static ph_status parse_options(const char *const *argv, ph_player_options *options) {
    int count = 0;
    while (argv[count]) count++;
    return ph_player_parse(count, (char *const *)argv, options, &test_error);
}

static const char *get_parse_error(const char *const *argv) {
    ph_player_options options = {.seed = 7};
    REQUIRE(parse_options(argv, &options) != PH_OK);
    assert_int_equal(options.seed, 7);
    return test_error.message;
}

TEST(options_and_the_path_come_in_any_order) {
    ph_player_options options;
    REQUIRE_OK(parse_options(ARGV("--ticks", "0", "my game", "--seed=18446744073709551615",
                                  "--headless", "--threads", "2", "--size", "640x480", "--dump",
                                  "-", "--screenshot", "a.png", "--stats=a=b"),
                             &options));
    REQUIRE(options.headless && options.has_ticks && options.ticks == 0 && !options.help);
    REQUIRE(options.seed == UINT64_MAX && options.threads == 2);
    REQUIRE(options.width == 640 && options.height == 480);
    assert_string_equal(options.path, "my game");
    assert_string_equal(options.dump, "-");
    assert_string_equal(options.screenshot, "a.png");
    assert_string_equal(options.stats, "a=b");
}

TEST(two_dashes_end_the_options) {
    ph_player_options options;
    REQUIRE_OK(parse_options(ARGV("--", "--headless"), &options));
    REQUIRE(!options.headless);
    assert_string_equal(options.path, "--headless");
}

TEST(wrong_usage_names_the_option_and_what_would_work) {
    assert_contains(get_parse_error(ARGV("--tick", "5")), "no option --tick;");
    assert_contains(get_parse_error(ARGV("--ticks")), "--ticks N");
    assert_contains(get_parse_error(ARGV("--dump", "--headless")), "--dump FILE");
    assert_contains(get_parse_error(ARGV("--ticks", "-1")), "whole number");
    assert_contains(get_parse_error(ARGV("--ticks", "1.5")), "whole number");
    assert_contains(get_parse_error(ARGV("--seed", "18446744073709551616")), "--seed");
    assert_contains(get_parse_error(ARGV("--threads", "100000")), "0 to 256");
    assert_contains(get_parse_error(ARGV("--size", "640")), "1280x720");
    assert_contains(get_parse_error(ARGV("--size", "0x480")), "from 1 to");
    assert_contains(get_parse_error(ARGV("--headless=yes")), "no value");
    assert_contains(get_parse_error(ARGV("a", "b")), "one path");
    assert_contains(get_parse_error(ARGV("--dump", "-", "--stats", "-")), "of their own");
    assert_contains(get_parse_error(ARGV("--screenshot", "-")), "file's name");
}
