#include "player/child_process.h"
#include "support/test.h"

#include <playhead/json.h>

#include <math.h>

static ph_value parse_text(const char *text) { return parse_json(text, strlen(text)); }

static ph_status try_parse(const char *text, size_t length) {
    ph_value value;
    return ph_json_read((ph_bytes){(const uint8_t *)text, length}, test_arena(), &value,
                        &test_error);
}

TEST(every_kind_survives_a_round_trip_in_order) {
    const char *text = "{\"z\":null,\"a\":[true,false,-9223372036854775808,0.5,[],{}],"
                       "\"quote \\\"\":\"line\\n\\\\ 箱\"}";
    assert_string_equal(format_json(parse_text(text)), text);
    assert_int_equal(parse_text("null").kind, PH_VALUE_NONE);
    assert_int_equal(parse_text("1").kind, PH_VALUE_INTEGER);
    assert_int_equal(parse_text("1.0").kind, PH_VALUE_NUMBER);
}

TEST(numbers_have_their_fewest_digits) {
    assert_string_equal(format_json(ph_value_number(0.1)), "0.1");
    assert_string_equal(format_json(ph_value_float(-9.81f)), "-9.81");
    assert_string_equal(format_json(ph_value_number(0.1 + 0.2)), "0.30000000000000004");
}

TEST(any_finite_float_reads_back_the_same) {
    uint64_t seed = 1;
    for (int i = 0; i < 5000; i++) {
        const uint32_t bits = test_random(&seed, UINT32_MAX);
        float number = 0;
        memcpy(&number, &bits, sizeof number);
        if (isfinite(number))
            REQUIRE((float)parse_text(format_json(ph_value_float(number))).number == number);
    }
}

TEST(what_json_cannot_hold_is_still_valid_json) {
    assert_string_equal(format_json(ph_value_number((double)NAN)), "null");
    assert_string_equal(format_json(ph_value_number((double)INFINITY)), "null");
    assert_string_equal(format_json(ph_value_text("é\xff 箱\xe7\xae")),
                        "\"é\uFFFD 箱\uFFFD\uFFFD\"");
}

TEST(a_byte_order_mark_and_windows_line_ends_are_accepted) {
    assert_string_equal(format_json(parse_text("\xef\xbb\xbf[1,\r\n2]\r\n")), "[1,2]");
}

TEST(bad_json_is_rejected_with_its_location) {
    static const char *const bad[] = {
        "", "[1,", "1 2", "{\"a\":1,\"a\":2}", "\"\\u0000\"", "\"\xff\"", "1e999", "{'a':1}"};
    for (size_t i = 0; i < PH_COUNT(bad); i++) {
        assert_int_equal(try_parse(bad[i], strlen(bad[i])), PH_MALFORMED);
    }
    assert_int_equal(try_parse("[1,\n  ?]", 8), PH_MALFORMED);
    assert_int_equal(test_error.place.line, 2);
    assert_int_equal(test_error.place.column, 3);
}

TEST(unbounded_nesting_is_rejected) {
    enum { DEPTH = 1000000 };
    char *text = memset(ph_arena_alloc(test_arena(), DEPTH), '[', DEPTH);
    assert_int_equal(try_parse(text, DEPTH), PH_MALFORMED);
}
