#include "example_fixture.h"

#define BENCH "\"$BUILD/tests/fixed_benchmarks\" --json rows.json "

static void assert_rows(const char *key, const char *expected_json) {
    const ph_bytes file = test_read(test_path("rows.json"));
    const ph_value rows = parse_json((const char *)file.data, file.size);
    const ph_value expected = parse_json(expected_json, strlen(expected_json));
    assert_int_equal(rows.count, expected.count);
    for (uint32_t i = 0; i < rows.count; i++) {
        const ph_value *actual = ph_value_member(&rows.items[i], key);
        if (!actual || !ph_value_equal(actual, &expected.items[i])) FAIL("%s of row %u", key, i);
    }
}

TEST(rows_are_judged_by_their_medians_and_a_miss_is_no_failure) {
    assert_contains(require_command_output(BENCH "'faster-*' 'within-*' limit"), "2 met, 3 missed");
    assert_rows("ours", "[2, 2, 8, 8, 1]");
    assert_rows("baseline", "[8, 8, 2, 2, null]");
    assert_rows("unit", "[\"ms\", \"ms\", \"ms\", \"ms\", \"calls\"]");
    assert_rows("ratio", "[4, 4, 4, 4, null]");
    assert_rows("target", "[3, 5, 5, 3, 0]");
    assert_rows("met", "[true, false, true, false, false]");
}

TEST(a_missing_baseline_is_named_and_gives_no_verdict) {
    assert_contains(require_command_output(BENCH "absent"), "the other is not installed");
    assert_rows("ratio", "[null]");
    assert_rows("met", "[null]");
}

TEST(a_row_that_crashes_fails_the_run_and_the_rest_still_run) {
    assert_int_equal(run_command(BENCH "crash absent").status, 1);
    assert_rows("ours", "[null, 2]");
}

TEST(an_unknown_row_is_wrong_usage) {
    const command_result run = run_command(BENCH "faster-met nonesuch");
    assert_int_equal(run.status, 2);
    assert_contains(run.errors, "nonesuch");
}
