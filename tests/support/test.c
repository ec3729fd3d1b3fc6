#include "support/test.h"

#include "base/allocation.h"
#include "base/hash_functions.h"
#include "base/strings.h"

#include <dirent.h>
#include <ftw.h>
#include <math.h>
#include <sys/stat.h>

ph_error test_error;

static ARRAY(struct CMUnitTest) tests;
static ph_arena arena;
static char *directory;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

static int clean_up(void **state) {
    (void)state;
    const int result = directory ? nftw(directory, remove_entry, 16, FTW_DEPTH | FTW_PHYS) : 0;
    directory = NULL;
    ph_arena_free(&arena);
    test_error = (ph_error){0};
    return result;
}

void test_register(const char *name, CMUnitTestFunction function) {
    ARRAY_PUSH(tests,
               (struct CMUnitTest){.name = name, .test_func = function, .teardown_func = clean_up});
}

void test_skip_all(const char *missing) {
    fprintf(stderr, "skipped: this machine lacks %s\n", missing);
    clean_up(NULL);
    _Exit(getenv("CI") ? 1 : 77);
}

void test_fail(const char *file, int line, const char *format, ...) {
    char message[4096];
    va_list arguments;
    va_start(arguments, format);
    text_vformat(message, sizeof message, format, arguments);
    va_end(arguments);
    _assert_true(0, message, file, line);
    abort();
}

void test_contains(const char *file, int line, const char *text, const char *part) {
    if (!text || !strstr(text, part)) {
        test_fail(file, line, "\"%s\" is not in \"%s\"", part, text ? text : "(null)");
    }
}

void test_near(const char *file, int line, double actual, double expected, double tolerance) {
    if (!(fabs(actual - expected) <= tolerance)) {
        test_fail(file, line, "%.9g is not within %g of %.9g", actual, tolerance, expected);
    }
}

ph_arena *test_arena(void) { return &arena; }

const char *test_directory(void) {
    if (!directory) {
        const char *parent = getenv("TMPDIR");
        directory =
            mkdtemp(ph_arena_format(&arena, "%s/playhead-XXXXXX", parent ? parent : "/tmp"));
        REQUIRE(directory);
    }
    return directory;
}

const char *test_path(const char *name) {
    return ph_arena_format(&arena, "%s/%s", test_directory(), name);
}

const char *test_write_bytes(const char *name, ph_bytes bytes) {
    for (const char *slash = strchr(name, '/'); slash; slash = strchr(slash + 1, '/')) {
        mkdir(test_path(ph_arena_text(&arena, name, (size_t)(slash - name))), 0777);
    }
    const char *path = test_path(name);
    FILE *file = fopen(path, "wb");
    REQUIRE(file);
    const size_t written = bytes.size > 0 ? fwrite(bytes.data, 1, bytes.size, file) : 0;
    REQUIRE(fclose(file) == 0 && written == bytes.size);
    return path;
}

const char *test_write(const char *name, const char *text) {
    return test_write_bytes(name, (ph_bytes){(const uint8_t *)text, strlen(text)});
}

ph_bytes test_read(const char *path) {
    FILE *file = fopen(path, "rb");
    struct stat status;
    if (!file || fstat(fileno(file), &status) != 0) FAIL("there is no %s", path);
    uint8_t *data = ph_arena_alloc(&arena, (size_t)status.st_size + 1);
    const size_t size = fread(data, 1, (size_t)status.st_size, file);
    fclose(file);
    return (ph_bytes){data, size};
}

static uint32_t count_entries(const char *path, bool with_hidden) {
    DIR *listing = opendir(path);
    REQUIRE(listing);
    uint32_t count = 0;
    for (const struct dirent *entry; (entry = readdir(listing));)
        count += with_hidden || entry->d_name[0] != '.';
    closedir(listing);
    return count;
}

uint32_t count_files(const char *path) { return count_entries(path, false); }
// Excludes "." and "..".
uint32_t count_all_files(const char *path) { return count_entries(path, true) - 2; }

uint32_t test_random(uint64_t *state, uint32_t limit) {
    return (uint32_t)(hash_combine(++*state, 0) % limit);
}

int main(int argc, char **argv) {
    if (argc > 1) cmocka_set_test_filter(argv[1]);
    const int failures = _cmocka_run_group_tests(argv[0], tests.items, tests.count, NULL, NULL);
    ARRAY_FREE(tests);
    return failures != 0;
}
