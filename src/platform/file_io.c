#include "platform/file_io.h"

#include "base/allocation.h"
#include "base/strings.h"
#include "platform/shared_library.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <ftw.h>
#include <libgen.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_BYTES = 64 << 10, MAX_OPEN_DIRECTORIES = 16, MAX_TMPDIR_LENGTH = 80 };

ph_status os_path_error(ph_error *err, ph_status code, const char *path, const char *format, ...) {
    WITH_ARGUMENTS(ph_error_vset(err, code, format, arguments));
    ph_error_locate(err, path, (ph_place){0}, NULL);
    return code;
}

ph_status os_file_error(ph_status code, const char *path, const char *reason, ph_error *err) {
    return os_path_error(err, code, path, "can't be %s: %s",
                         code == PH_UNWRITABLE ? "written" : "read", reason);
}

ph_status os_special_file_error(ph_status code, const char *path, ph_error *err) {
    return os_path_error(err, code, path, "is a directory, a pipe or a device, not a file");
}

// Closes `descriptor`. If `succeeded` is false, sets `err` from errno and returns `code`.
static ph_status close_and_report_error(bool succeeded, int descriptor, ph_status code,
                                        const char *path, ph_error *err) {
    if (!succeeded) os_file_error(code, path, strerror(errno), err);
    os_close(descriptor);
    return succeeded ? PH_OK : code;
}

ph_status os_read_file(const char *path, ph_buffer *out, ph_error *err) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t size = descriptor < 0 ? -1 : 1;
    while (size > 0) {
        size = read(descriptor, ph_buffer_extend(out, READ_BYTES), READ_BYTES);
        out->size -= READ_BYTES - (size_t)PH_MAX(size, 0);
    }
    return close_and_report_error(size == 0, descriptor, PH_UNREADABLE, path, err);
}

ph_status os_read_regular_file(const char *path, size_t limit, ph_buffer *out, ph_error *err) {
    struct stat info;
    if (stat(path, &info) != 0)
        return os_file_error(errno == ENOENT ? PH_MISSING : PH_UNREADABLE, path, strerror(errno),
                             err);
    if (!S_ISREG(info.st_mode))
        return os_file_error(PH_UNREADABLE, path, "it is not a regular file", err);
    if ((size_t)info.st_size > limit)
        return os_file_error(PH_TOO_BIG, path, "it exceeds the size limit", err);
    return os_read_file(path, out, err);
}

ph_status os_map_file(const char *path, ph_bytes *bytes, ph_error *err) {
    *bytes = (ph_bytes){0};
    int64_t file_size;
    const int descriptor = os_open_for_reading(path, &file_size);
    if (descriptor < 0) return os_file_error(PH_UNREADABLE, path, strerror(errno), err);
    if (file_size < 0) {
        close(descriptor);
        return os_special_file_error(PH_UNREADABLE, path, err);
    }
    const size_t size = (size_t)file_size;
    const uint8_t *data = size ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0) : NULL;
    if (data != MAP_FAILED) *bytes = (ph_bytes){data, size};
    return close_and_report_error(data != MAP_FAILED, descriptor, PH_UNREADABLE, path, err);
}

void os_unmap_file(ph_bytes bytes) {
    if (bytes.data) munmap((void *)bytes.data, bytes.size);
}

static bool create_parents(const char *path, mode_t mode) {
    const char *slash = strrchr(path, '/');
    if (!slash || slash == path) return true;
    char *directory = check_allocation(strndup(path, (size_t)(slash - path)));
    bool exists = mkdir(directory, mode) == 0 || errno == EEXIST;
    if (!exists && errno == ENOENT && create_parents(directory, mode))
        exists = mkdir(directory, mode) == 0 || errno == EEXIST;
    free(directory);
    return exists;
}

bool os_create_parent_directories(const char *path) { return create_parents(path, ACCESSPERMS); }
void os_create_private_parents(const char *path) { create_parents(path, S_IRWXU); }

ph_status os_write_file(const char *path, ph_bytes bytes, ph_error *err) {
    const int flags = O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC;
    const int descriptor = os_create_parent_directories(path) ? open(path, flags, 0666) : -1;
    const bool succeeded = descriptor >= 0 && os_write_all(descriptor, bytes);
    return close_and_report_error(succeeded, descriptor, PH_UNWRITABLE, path, err);
}

int os_open_for_writing(const char *path) {
    // Without O_NONBLOCK, opening a pipe would wait for a reader.
    return open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NONBLOCK | O_CLOEXEC, 0666);
}

void os_make_read_only(const char *path) { chmod(path, S_IRUSR | S_IRGRP | S_IROTH); }

ph_status os_copy_file(const char *from, const char *to, ph_error *err) {
    ph_buffer bytes = {0};
    struct stat info;
    ph_status status = os_read_file(from, &bytes, err);
    if (status == PH_OK) status = os_write_file(to, ph_buffer_bytes(&bytes), err);
    if (status == PH_OK && stat(from, &info) == 0)
        chmod(to, (info.st_mode & ACCESSPERMS) | S_IWUSR);
    ph_buffer_free(&bytes);
    return status;
}

ph_status os_write_text(const char *path, const char *text, ph_error *err) {
    return os_write_file(path, (ph_bytes){(const uint8_t *)text, strlen(text)}, err);
}

const char *os_read_text(ph_arena *arena, const char *path) {
    ph_buffer bytes = {0};
    const bool is_read = os_read_file(path, &bytes, NULL) == PH_OK;
    const char *text = is_read ? ph_arena_text(arena, (const char *)bytes.data, bytes.size) : NULL;
    ph_buffer_free(&bytes);
    return text;
}

const char *os_create_temporary_directory(ph_arena *arena, ph_error *err) {
    const char *parent = getenv("TMPDIR");
    if (!parent || parent[0] != '/' || strlen(parent) > MAX_TMPDIR_LENGTH) parent = "/tmp";
    const char *path = mkdtemp(ph_arena_format(arena, "%s/playhead-XXXXXX", parent));
    if (!path) os_file_error(PH_UNWRITABLE, parent, strerror(errno), err);
    return path;
}

bool os_create_symlink(const char *target, const char *path) { return symlink(target, path) == 0; }

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *walk) {
    (void)info, (void)kind, (void)walk;
    remove(path);
    return 0;
}

void os_remove(const char *path) {
    nftw(path, remove_entry, MAX_OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS);
}

void os_remove_and_prune(const char *path) {
    char directory[PATH_MAX];
    TEXT_COPY(directory, path);
    unlink(path);
    rmdir(dirname(directory));
}

bool os_touch(const char *path) { return utimensat(AT_FDCWD, path, NULL, 0) == 0; }

const char *os_find_program(ph_arena *arena, const char *name, const char *search_path) {
    if (strchr(name, '/')) return access(name, X_OK) == 0 ? name : NULL;
    while (*search_path) {
        const size_t length = strcspn(search_path, ":");
        const char *path = ph_arena_format(arena, "%.*s/%s", (int)length, search_path, name);
        if (access(path, X_OK) == 0) return path;
        search_path += length + (search_path[length] == ':');
    }
    return NULL;
}

const char **os_glob(ph_arena *arena, const char *directory, const char *pattern) {
    struct dirent **entries = NULL;
    const int count = scandir(directory, &entries, NULL, alphasort);
    const char **paths = PH_ARENA_NEW(arena, const char *, PH_MAX(count, 0) + 1);
    for (int i = 0, listed = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (!text_equal(name, ".") && !text_equal(name, "..") && fnmatch(pattern, name, 0) == 0) {
            const char *path = ph_arena_format(arena, "%s/%s", directory, name);
            paths[listed++] = os_is_directory(path) ? ph_arena_format(arena, "%s/", path) : path;
        }
        free(entries[i]);
    }
    free((void *)entries);
    return paths;
}

bool os_match_name(const char *pattern, const char *name, bool wildcards_match_hidden) {
    return fnmatch(pattern, name, wildcards_match_hidden ? 0 : FNM_PERIOD) == 0;
}

const char *os_install_prefix(ph_arena *arena) {
    // The address of a string inside the core library identifies its file.
    const char *core = os_find_binary_path(ph_status_name(PH_OK));
    if (core) core = os_realpath(arena, core);
    return core ? os_get_parent_directory(arena, os_get_parent_directory(arena, core)) : ".";
}

void os_user_path(char path[PATH_MAX], const char *variable, const char *fallback,
                  const char *name) {
    const char *specified = getenv(variable), *home = getenv("HOME");
    char sanitized[100];
    text_format(sanitized, sizeof sanitized, "%s%s", name[0] && name[0] != '.' ? "" : "_", name);
    for (char *slash; (slash = strchr(sanitized, '/'));) *slash = '-';
    if (specified && specified[0] == '/') {
        text_format(path, PATH_MAX, "%s/playhead/%s", specified, sanitized);
    } else {
        text_format(path, PATH_MAX, "%s/%s/playhead/%s", home ? home : ".", fallback, sanitized);
    }
}
