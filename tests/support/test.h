// Shared by every test: cmocka, and a temporary directory.
#ifndef TEST_SUPPORT_TEST_H
#define TEST_SUPPORT_TEST_H

#include <playhead/error.h>
#include <playhead/memory.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

// Defines a test, named for the promise that it keeps. The shared main runs them all, in order,
// or those that match the pattern given as its argument.
#define TEST(name)                                                                                 \
    static void name(void);                                                                        \
    static void run_##name(void **state) {                                                         \
        (void)state;                                                                               \
        name();                                                                                    \
    }                                                                                              \
    __attribute__((constructor)) static void register_##name(void) {                               \
        test_register(#name, run_##name);                                                          \
    }                                                                                              \
    static void name(void)

void test_register(const char *name, CMUnitTestFunction function);

// Exits as skipped, because this machine lacks `missing`. Fails instead if CI is set.
_Noreturn void test_skip_all(const char *missing);

// Unlike cmocka's assertions, the compiler knows that these do not return on failure.
_Noreturn void test_fail(const char *file, int line, const char *format, ...) PH_PRINTF(3, 4);
#define FAIL(...) test_fail(__FILE__, __LINE__, __VA_ARGS__)
#define REQUIRE(condition) ((condition) ? (void)0 : FAIL("%s", #condition))

// For a call that takes `&test_error` as its error.
extern ph_error test_error;
#define REQUIRE_OK(call)                                                                           \
    ((call) == PH_OK ? (void)0 : FAIL("%s: %s: %s", #call, test_error.key, test_error.message))

#define assert_contains(text, part) test_contains(__FILE__, __LINE__, text, part)
void test_contains(const char *file, int line, const char *text, const char *part);
#define assert_near(actual, expected, tolerance)                                                   \
    test_near(__FILE__, __LINE__, (double)(actual), (double)(expected), (double)(tolerance))
void test_near(const char *file, int line, double actual, double expected, double tolerance);

// Each test has its own arena and empty directory. Both are deleted when it ends.
ph_arena *test_arena(void);
const char *test_directory(void);
// The absolute path of a file in that directory.
const char *test_path(const char *name);
// Writes a file there, creating parent directories, and returns its absolute path.
const char *test_write(const char *name, const char *text);
const char *test_write_bytes(const char *name, ph_bytes bytes);
// Returns a file's contents, NUL-terminated.
ph_bytes test_read(const char *path);
// These count a directory's entries. The first excludes names that start with a dot.
uint32_t count_files(const char *path);
uint32_t count_all_files(const char *path);

static inline bool bytes_are_equal(ph_bytes a, ph_bytes b) {
    return a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

// Returns a pseudorandom number below `limit`, and advances `state`.
uint32_t test_random(uint64_t *state, uint32_t limit);

#endif
