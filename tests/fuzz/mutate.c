#include "fuzz/mutate.h"

#include "base/allocation.h"
#include "base/hash_functions.h"

#include <math.h>

uint32_t fuzz_random(uint32_t limit) {
    static uint64_t state;
    const char *seed = state ? NULL : getenv("FUZZ_SEED");
    if (seed) state = strtoull(seed, NULL, 10) << 32;
    return limit ? (uint32_t)(hash_combine(++state, 1) % limit) : 0;
}

static ph_bytes splice_bytes(ph_bytes bytes, size_t at, size_t removed, ph_bytes inserted,
                             ph_arena *arena) {
    removed = PH_MIN(removed, bytes.size - at);
    const size_t size = bytes.size - removed + inserted.size;
    uint8_t *copy = ph_arena_alloc(arena, size + 1);
    uint8_t *rest = mempcpy(mempcpy(copy, bytes.data, at), inserted.data, inserted.size);
    memcpy(rest, bytes.data + at + removed, bytes.size - at - removed);
    return (ph_bytes){copy, size};
}

static ph_bytes text_to_bytes(const char *text) {
    return (ph_bytes){(const uint8_t *)text, strlen(text)};
}

static ph_bytes mutate_once(ph_bytes bytes, ph_arena *arena) {
    // Huge counts and, read as floats, NaN, infinity and the maximum.
    static const char *const extremes[] = {"\xff",
                                           "\x7f",
                                           "\x80",
                                           "\x01",
                                           "\xff\xff\xff\xff",
                                           "\xff\xff\xff\xff\x0f",
                                           "\x80\x7f",
                                           "\x7f\x7f",
                                           "\xff\xff\xff\xff\xff\xff\xff\xff\x7f"};
    const uint32_t size = (uint32_t)bytes.size;
    // Counts and kinds are near the start.
    const uint32_t at = fuzz_random(fuzz_random(3) ? size : PH_MIN(size, 64)),
                   other = fuzz_random(size);
    const uint8_t near = (uint8_t)((size ? bytes.data[at] : 0) + fuzz_random(5) - 2),
                  any = (uint8_t)fuzz_random(256);
    const ph_bytes extreme = text_to_bytes(FUZZ_PICK(extremes));
    const ph_bytes slice = {bytes.data + other, PH_MIN(size - other, fuzz_random(32))};
    switch (fuzz_random(12)) {
    case 0: return splice_bytes(bytes, at, size, text_to_bytes(""), arena);
    case 1: return splice_bytes(bytes, at, fuzz_random(8), text_to_bytes(""), arena);
    case 2: return splice_bytes(bytes, at, 0, slice, arena);
    case 3: return splice_bytes(bytes, at, slice.size, slice, arena);
    case 4: return splice_bytes(bytes, at, 1, extreme, arena);
    case 5:
    case 6: return splice_bytes(bytes, at, extreme.size, extreme, arena);
    case 7:
    case 8: return splice_bytes(bytes, at, 1, (ph_bytes){&any, 1}, arena);
    default: return splice_bytes(bytes, at, 1, (ph_bytes){&near, 1}, arena);
    }
}

ph_bytes mutate_bytes(ph_bytes bytes, ph_arena *arena) {
    do bytes = mutate_once(bytes, arena);
    while (fuzz_random(3) == 0);
    return bytes;
}

static bool is_in_set(uint8_t byte, const char *set) { return byte && strchr(set, byte); }

// Returns the span around a random offset that contains none of `delimiters`.
static ph_bytes pick_random_span(ph_bytes text, const char *delimiters) {
    size_t start = fuzz_random((uint32_t)text.size), end = start;
    while (start > 0 && !is_in_set(text.data[start - 1], delimiters)) start--;
    while (end < text.size && !is_in_set(text.data[end], delimiters)) end++;
    return (ph_bytes){text.data + start, end - start};
}

ph_bytes mutate_toml(ph_bytes text, ph_arena *arena) {
    static const char *const tokens[] = {
        "",     "0",    "-1",   "1e38", "1e-45", "nan", "2147483648", "[]",  "{}",   "''",
        "[[]]", "[{}]", "true", "'''",  "#",     "\r",  "2001-02-03", "a.b", "'%n'", "\"\\u0000\""};
    do {
        const char *delimiters = fuzz_random(3) ? " \n=,[]{}" : "\n";
        const ph_bytes span = pick_random_span(text, delimiters);
        const ph_bytes other =
            fuzz_random(2) ? pick_random_span(text, delimiters) : text_to_bytes(FUZZ_PICK(tokens));
        text = fuzz_random(10)
                   ? splice_bytes(text, (size_t)(span.data - text.data), span.size, other, arena)
                   : mutate_once(text, arena);
    } while (fuzz_random(3) == 0);
    return text;
}

const char *pick_edge_case_text(void) {
    static const char *const texts[] = {
        "",  " ",    "%s%s%n", "$(x) `y`;", "a.b", "a/b", "a:b",  "a[0,0]", "\"'\\",  "'''",
        "#", "a\nb", "\t\x7f", "é名🙂",     "-x",  "0",   "true", "name",   "object:"};
    return FUZZ_PICK(texts);
}

static ph_value pick_edge_case_number(void) {
    static const double numbers[] = {0,    -0.0,  1,     -1,    0.5, 2,       90,
                                     180,  1e-45, 1e-20, 1e-6,  1e4, -1e6,    1e9,
                                     1e19, 3e38,  -3e38, 1e300, NAN, INFINITY};
    static const int64_t integers[] = {0,     1,         -1,         3,         255,
                                       65536, INT32_MAX, UINT32_MAX, INT64_MAX, INT64_MIN};
    return fuzz_random(3) ? ph_value_number(FUZZ_PICK(numbers))
                          : ph_value_integer(FUZZ_PICK(integers));
}

static ph_value *get_child(ph_value *value, uint32_t index) {
    return (ph_value *)(value->kind == PH_VALUE_ARRAY ? &value->items[index]
                                                      : &value->members[index].value);
}

static ph_value *pick_random_descendant(ph_value *value) {
    while (value->count > 0 && fuzz_random(8)) value = get_child(value, fuzz_random(value->count));
    return value;
}

// Usually preserves the value's kind, so that the mutation passes the type check.
ph_value mutate_value(ph_value value, ph_arena *arena) {
    value = ph_value_copy(arena, &value);
    do {
        const ph_value any[] = {{0},
                                ph_value_bool(fuzz_random(2)),
                                pick_edge_case_number(),
                                ph_value_text(pick_edge_case_text()),
                                ph_value_array(NULL, 0),
                                ph_value_table(NULL, 0),
                                ph_value_copy(arena, pick_random_descendant(&value))};
        ph_value *part = pick_random_descendant(&value);
        if (fuzz_random(4) == 0 || (part->count == 0 && part->kind >= PH_VALUE_ARRAY)) {
            *part = FUZZ_PICK(any);
        } else if (part->count > 0) {
            part->count--;
        } else {
            *part = any[part->kind < PH_VALUE_NUMBER ? part->kind : part->kind - 1];
        }
    } while (fuzz_random(3) == 0);
    return value;
}
