#include "workbench/build/build_fingerprint.h"

#include "base/text_map.h"
#include "platform/file_io.h"
#include "platform/real_time.h"
#include "workbench/build/source_record.h"

#include <xxhash.h>

#define RULES_FILE "CMakeFiles/rules.ninja"
#define GLOBS_FILE "CMakeFiles/VerifyGlobs.cmake"

typedef enum check_kind { CHECK_STAMP, CHECK_CONTENTS, CHECK_LISTING } check_kind;

typedef struct path_check {
    check_kind kind;
    const char *path;
    uint64_t digest;
} path_check;

struct build_fingerprint {
    ph_arena arena;
    ARRAY(path_check) checks;
    text_map stamped_paths;
    uint32_t directory_count;
    uint64_t sources_digest;
};

static uint64_t hash_stamp(const char *path) {
    os_file_stamp stamp = os_get_file_stamp(path);
    if (!stamp.changed_ns) stamp.modified_ns = os_get_mtime(path); // a directory can be an input
    return XXH3_64bits(&stamp, sizeof stamp);
}

static uint64_t hash_contents(const char *path) {
    ph_buffer contents = {0};
    const uint64_t digest = source_read_digest(path, &contents);
    ph_buffer_free(&contents);
    return digest;
}

static uint64_t hash_listing(const char *path) {
    os_directory *listing = os_directory_open(path);
    uint64_t sum = 0;
    bool is_directory;
    for (const char *name; (name = os_directory_read(listing, &is_directory));)
        sum += XXH3_64bits_withSeed(name, strlen(name), is_directory);
    os_directory_close(listing);
    return sum;
}

static void add_check(build_fingerprint *f, check_kind kind, const char *path, uint64_t digest) {
    ARRAY_PUSH(f->checks, (path_check){kind, ph_arena_format(&f->arena, "%s", path), digest});
}

static void add_stamp(build_fingerprint *f, const char *path) {
    if (map_has(&f->stamped_paths, path)) return;
    add_check(f, CHECK_STAMP, path, hash_stamp(path));
    map_add(&f->stamped_paths, &f->arena, f->checks.items[f->checks.count - 1].path, 0);
}

// Returns the text of a file in the build directory, or NULL, after adding its stamp.
static char *read_build_file(build_fingerprint *f, const cmake_project *p, const char *name) {
    const char *path = cmake_get_build_path(p, name);
    add_stamp(f, path);
    return (char *)os_read_text(p->arena, path); // it is a copy in the arena
}

// Adds the outputs and inputs of a `build` statement, which it unescapes in place. The time of an
// order-only input has no effect. Returns false for a variable or a continued line.
static bool add_statement(build_fingerprint *f, const cmake_project *p, char *in) {
    while (*(in += strspn(in, " :")) && !text_starts_with(in, "||")) {
        static const char build_directory[] = "${cmake_ninja_workdir}";
        if (text_starts_with(in, build_directory)) in += strlen(build_directory);
        char *word = in, *out = in;
        for (; *in && *in != ' ' && *in != ':'; *out++ = *in++) {
            if (*in != '$') continue;
            in++;
            if (!*in || !strchr(" :$", *in)) return false;
        }
        add_stamp(f, cmake_get_build_path(p, ph_arena_text(p->arena, word, (size_t)(out - word))));
    }
    return true;
}

static bool add_manifest(build_fingerprint *f, const cmake_project *p) {
    // Each of these names a file that lists more inputs.
    static const char *const unsupported[] = {"include ", "subninja ", "  depfile ", "  dyndep "};
    char *rest = read_build_file(f, p, "build.ninja");
    if (!rest) return false;
    add_stamp(f, cmake_get_build_path(p, RULES_FILE));
    for (char *line; (line = strsep(&rest, "\n"));) {
        if (text_equal(line, "include " RULES_FILE)) continue;
        if (text_starts_with(line, "build ") && !add_statement(f, p, line + strlen("build ")))
            return false;
        for (size_t i = 0; i < PH_COUNT(unsupported); i++) {
            if (text_starts_with(line, unsupported[i])) return false;
        }
    }
    return true;
}

static bool add_listing(build_fingerprint *f, const char *directory, bool is_recursive) {
    add_check(f, CHECK_LISTING, directory, hash_listing(directory));
    bool is_complete = ++f->directory_count < MAX_WATCHED;
    if (!is_recursive) return is_complete;
    for (const char **entry = os_glob(&f->arena, directory, "*"); *entry && is_complete; entry++) {
        if (text_ends_with(*entry, "/")) is_complete = add_listing(f, *entry, true);
    }
    return is_complete;
}

// Ninja repeats each file(GLOB CONFIGURE_DEPENDS) on every run, with a script of such lines:
//   file(GLOB NEW_GLOB LIST_DIRECTORIES true "/project/tests/*.recording")
// Returns false for a wildcard in a directory's name.
static bool add_globs(build_fingerprint *f, const cmake_project *p) {
    char *rest = read_build_file(f, p, GLOBS_FILE);
    for (char *line; (line = strsep(&rest, "\n"));) {
        if (!text_starts_with(line, "file(GLOB")) continue;
        char *name = strrchr(line, '/');
        if (!name) return false;
        *name = '\0';
        const char *quote = strrchr(line, '"');
        if (!quote || quote[1] != '/' || strpbrk(quote, "*?[\\$") ||
            !add_listing(f, quote + 1, text_starts_with(line, "file(GLOB_RECURSE")))
            return false;
    }
    return true;
}

// A source may be rewritten without a new stamp until its file system's clock advances.
static void add_sources(build_fingerprint *f, const sources *s) {
    const int64_t settled_ns = os_get_file_time() - TIMESTAMP_RESOLUTION_NS;
    for (uint32_t i = 0; i < s->files.count; i++) {
        const source_file *file = &s->files.items[i];
        add_stamp(f, file->path);
        if (file->stamp.changed_ns > settled_ns)
            add_check(f, CHECK_CONTENTS, file->path, file->digest);
    }
}

build_fingerprint *build_fingerprint_create(const cmake_project *p, const sources *s) {
    build_fingerprint *f = HEAP_NEW(build_fingerprint, 1);
    f->sources_digest = s->digest;
    add_sources(f, s);
    add_stamp(f, cmake_get_build_path(p, ".ninja_deps"));
    for (const char *const *path = dependencies_list_logged_paths(p); *path; path++)
        add_stamp(f, *path);
    if (!add_manifest(f, p) || !add_globs(f, p)) build_fingerprint_destroy(&f);
    return f;
}

void build_fingerprint_destroy(build_fingerprint **fingerprint) {
    build_fingerprint *f = *fingerprint;
    *fingerprint = NULL;
    if (!f) return;
    ARRAY_FREE(f->checks);
    ph_arena_free(&f->arena);
    free(f);
}

bool build_fingerprint_matches(const build_fingerprint *fingerprint) {
    static uint64_t (*const hash_functions[])(const char *path) = {[CHECK_STAMP] = hash_stamp,
                                                                   [CHECK_CONTENTS] = hash_contents,
                                                                   [CHECK_LISTING] = hash_listing};
    for (uint32_t i = 0; fingerprint && i < fingerprint->checks.count; i++) {
        const path_check *check = &fingerprint->checks.items[i];
        if (hash_functions[check->kind](check->path) != check->digest) return false;
    }
    return fingerprint != NULL;
}

uint64_t build_fingerprint_get_sources_digest(const build_fingerprint *fingerprint) {
    return fingerprint->sources_digest;
}
