#include "platform/file_interception.h"

#include "base/strings.h"
#include "platform/descriptor_io.h"
#include "platform/loaded_binary.h"
#include "platform/shared_memory.h"

#include <fcntl.h>
#include <unistd.h>

// Global, since the replacements can't take a context.
static const os_file_interceptor *active_interceptor;

static bool is_relative(const char *path) {
    return path && path[0] != '/' && strlen(path) < PATH_MAX;
}

static void report_write(const char *path) {
    if (is_relative(path)) active_interceptor->on_write(path);
}

// Replaces `*path` with the path to read, in `source`. Content is served from a file in memory and
// not with fmemopen, since callers use fileno, fstat and freopen on a stream. The caller closes
// `*memory_file` once it has opened the path. Returns false and sets errno on failure.
static bool redirect_read(const char **path, os_read_source *source, int *memory_file) {
    if (!is_relative(*path)) return true;
    TEXT_COPY(source->path, *path);
    active_interceptor->resolve_read(*path, source);
    *path = source->path;
    if (!source->content.data) return true;
    *memory_file = os_sealed_copy("playhead-data-file", source->content);
    ph_buffer_free(&source->storage);
    text_format(source->path, sizeof source->path, "/proc/self/fd/%d", *memory_file);
    return *memory_file >= 0;
}

static FILE *open_stream(const char *path, const char *mode, FILE *reopened) {
    os_read_source source = {0};
    int memory_file = -1;
    if (mode[0] != 'r' || strchr(mode, '+')) {
        report_write(path);
    } else if (!redirect_read(&path, &source, &memory_file)) {
        return NULL;
    }
    FILE *stream = reopened ? freopen(path, mode, reopened) : fopen(path, mode);
    os_close(memory_file);
    return stream;
}

static FILE *intercept_fopen(const char *path, const char *mode) {
    return open_stream(path, mode, NULL);
}

static int open_for_reading(const char *path, int flags) {
    os_read_source source = {0};
    int memory_file = -1;
    if (!redirect_read(&path, &source, &memory_file)) return -1;
    const int descriptor = open(path, memory_file >= 0 ? flags & ~O_NOFOLLOW : flags, 0);
    os_close(memory_file);
    return descriptor;
}

static int open_descriptor(const char *path, int flags, mode_t mode) {
    const int access_mode = flags & O_ACCMODE;
    if (access_mode == O_RDONLY && !(flags & (O_CREAT | O_DIRECTORY | O_PATH)))
        return open_for_reading(path, flags);
    if (access_mode != O_RDONLY) report_write(path);
    return open(path, flags, mode);
}

bool os_has_open_mode(int flags) { return flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE; }

static int intercept_open(const char *path, int flags, ...) {
    va_list arguments;
    va_start(arguments, flags);
    const mode_t mode = os_has_open_mode(flags) ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    return open_descriptor(path, flags, mode);
}

// With _FORTIFY_SOURCE, a call that has no mode and no constant flags compiles to this.
static int intercept_checked_open(const char *path, int flags) {
    return open_descriptor(path, flags, 0);
}

static int intercept_rename(const char *from, const char *to) {
    report_write(from);
    report_write(to);
    return rename(from, to);
}

static int intercept_remove(const char *path) {
    report_write(path);
    return remove(path);
}

static int intercept_unlink(const char *path) {
    report_write(path);
    return unlink(path);
}

static const os_import file_imports[] = {OS_IMPORT("fopen", intercept_fopen),
                                         OS_IMPORT("fopen64", intercept_fopen),
                                         OS_IMPORT("freopen", open_stream),
                                         OS_IMPORT("freopen64", open_stream),
                                         OS_IMPORT("open", intercept_open),
                                         OS_IMPORT("open64", intercept_open),
                                         OS_IMPORT("__open_2", intercept_checked_open),
                                         OS_IMPORT("__open64_2", intercept_checked_open),
                                         OS_IMPORT("rename", intercept_rename),
                                         OS_IMPORT("remove", intercept_remove),
                                         OS_IMPORT("unlink", intercept_unlink),
                                         {0}};

// These implement the replacements, or are called by them.
static bool is_runtime_library(const char *soname) {
    static const char *const prefixes[] = {"libplayhead_", "libc.so",  "ld-linux",    "libasan.",
                                           "libubsan.",    "libtsan.", "libclang_rt."};
    for (size_t i = 0; i < PH_COUNT(prefixes); i++) {
        if (text_starts_with(soname, prefixes[i])) return true;
    }
    return false;
}

// `is_visited` is indexed like `list`.
static void redirect_with_dependencies(const os_binary_list *list, const os_binary *binary,
                                       bool *is_visited) {
    if (!binary || is_visited[binary - list->items]) return;
    is_visited[binary - list->items] = true;
    os_binary_redirect(binary, file_imports);
    const char *soname;
    for (uint32_t i = 0; (soname = os_binary_get_dependency(binary, i)); i++) {
        if (!is_runtime_library(soname))
            redirect_with_dependencies(list, os_find_dependency(list, soname), is_visited);
    }
}

void os_intercept_files(const void *address, const os_file_interceptor *interceptor) {
    active_interceptor = interceptor;
    os_binary_list list = os_list_binaries();
    bool *is_visited = HEAP_NEW(bool, list.count);
    redirect_with_dependencies(&list, os_find_binary(&list, (uintptr_t)address), is_visited);
    free(is_visited);
    ARRAY_FREE(list);
}
