#include "platform/file_query.h"

#include "base/allocation.h"

#include <dirent.h>
#include <fcntl.h>
#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

bool os_file_exists(const char *path) { return access(path, F_OK) == 0; }

bool os_is_regular_file(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISREG(info.st_mode);
}

bool os_is_directory(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

static int64_t convert_to_ns(struct timespec time) {
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

int64_t os_get_mtime(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 ? PH_MAX(convert_to_ns(info.st_mtim), 1) : 0;
}

os_file_stamp os_get_file_stamp(const char *path) {
    struct stat file;
    if (lstat(path, &file) != 0) return (os_file_stamp){0};
    const int64_t entry_changed_ns = convert_to_ns(file.st_ctim);
    if ((S_ISLNK(file.st_mode) && stat(path, &file) != 0) || !S_ISREG(file.st_mode))
        return (os_file_stamp){0};
    return (os_file_stamp){.inode = file.st_ino,
                           .size = (uint64_t)file.st_size,
                           .modified_ns = convert_to_ns(file.st_mtim),
                           .changed_ns = PH_MAX(entry_changed_ns, convert_to_ns(file.st_ctim))};
}

const char *os_realpath(ph_arena *arena, const char *path) {
    char real[PATH_MAX];
    return realpath(path, real) ? ph_arena_text(arena, real, strlen(real)) : NULL;
}

const char *os_resolve_path(ph_arena *arena, const char *path) {
    const char *resolved = path[0] == '/' ? "/" : os_realpath(arena, ".");
    if (!resolved || strlen(path) >= PATH_MAX) return path;
    for (path += strspn(path, "/"); *path; path += strspn(path, "/")) {
        const int length = (int)strcspn(path, "/");
        const char *joined =
            ph_arena_format(arena, "%s/%.*s", resolved[1] ? resolved : "", length, path);
        const char *real = os_realpath(arena, joined);
        if (real) {
            resolved = real;
        } else if (length == 2 && strncmp(path, "..", 2) == 0) {
            const size_t parent_length = (size_t)(strrchr(resolved, '/') - resolved);
            resolved = parent_length ? ph_arena_text(arena, resolved, parent_length) : "/";
        } else if (length != 1 || path[0] != '.') {
            resolved = joined;
        }
        path += length;
    }
    return resolved;
}

const char *os_get_parent_directory(ph_arena *arena, const char *path) {
    return dirname(ph_arena_format(arena, "%s", path));
}

int os_open_for_reading(const char *path, int64_t *size) {
    // Without O_NONBLOCK, opening a pipe would wait for a writer.
    const int file = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    struct stat info;
    *size = file >= 0 && fstat(file, &info) == 0 && S_ISREG(info.st_mode) ? info.st_size : -1;
    return file;
}

os_directory *os_directory_open(const char *path) { return (os_directory *)opendir(path); }

const char *os_directory_read(os_directory *directory, bool *is_directory) {
    const struct dirent *entry = directory ? readdir((DIR *)directory) : NULL;
    if (!entry) return NULL;
    struct stat info;
    const int descriptor = entry->d_type == DT_UNKNOWN ? dirfd((DIR *)directory) : -1;
    const bool has_info =
        descriptor >= 0 && fstatat(descriptor, entry->d_name, &info, AT_SYMLINK_NOFOLLOW) == 0;
    *is_directory = has_info ? S_ISDIR(info.st_mode) : entry->d_type == DT_DIR;
    return entry->d_name;
}

void os_directory_close(os_directory *directory) {
    if (directory) closedir((DIR *)directory);
}
