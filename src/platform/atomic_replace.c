#include "platform/atomic_replace.h"

#include "base/allocation.h"
#include "base/strings.h"
#include "base/text_map.h"
#include "platform/file_io.h"
#include "platform/thread_pool.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_WRITER_THREADS = 16, MAX_STEM_BYTES = 200 };

typedef struct temporary_file {
    char target[PATH_MAX]; // with symbolic links resolved
    char directory[PATH_MAX], path[PATH_MAX];
} temporary_file;

static ph_status set_write_error(const char *path, ph_error *err) {
    return os_file_error(PH_UNWRITABLE, path, strerror(errno), err);
}

static void name_temporary(const char *path, temporary_file *temporary) {
    if (!realpath(path, temporary->target)) TEXT_COPY(temporary->target, path);
    const char *slash = strrchr(temporary->target, '/');
    text_format(temporary->directory, sizeof temporary->directory, "%.*s",
                slash ? (int)(slash + 1 - temporary->target) : 2, slash ? temporary->target : "./");
    const char *name = slash ? slash + 1 : temporary->target;
    text_format(temporary->path, sizeof temporary->path, "%s.%.*s.saving", temporary->directory,
                MAX_STEM_BYTES, name);
    // Two truncated names may be equal.
    if (strlen(name) >= MAX_STEM_BYTES)
        text_append(temporary->path, sizeof temporary->path, "-%08x", text_hash(name));
}

// Returns a descriptor, or -1 with errno set. With O_TMPFILE the file has no name until it is
// complete, so a process killed while writing leaves nothing.
static int open_temporary(const temporary_file *temporary) {
    struct stat old;
    const bool exists = stat(temporary->target, &old) == 0;
    // A rename would bypass a read-only file's permissions.
    if (exists && access(temporary->target, W_OK) != 0) return -1;
    unlink(temporary->path);
    const mode_t mode = exists ? 0600 : 0666;
    const int file = open(temporary->directory, O_WRONLY | O_TMPFILE | O_CLOEXEC, mode);
    if (file >= 0 || errno != EOPNOTSUPP) return file;
    return open(temporary->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
}

static bool link_temporary(const temporary_file *temporary, int file) {
    struct stat info;
    char descriptor_path[32];
    text_format(descriptor_path, sizeof descriptor_path, "/proc/self/fd/%d", file);
    return fstat(file, &info) == 0 &&
           (info.st_nlink > 0 ||
            linkat(AT_FDCWD, descriptor_path, AT_FDCWD, temporary->path, AT_SYMLINK_FOLLOW) == 0);
}

static bool write_temporary(const temporary_file *temporary, ph_bytes bytes) {
    const int file = open_temporary(temporary);
    if (file < 0) return false;
    struct stat old;
    const bool exists = stat(temporary->target, &old) == 0;
    // Changing the owner requires privileges; without them the file is already ours.
    if (exists && fchown(file, old.st_uid, old.st_gid) != 0) errno = 0;
    const bool written = os_write_all(file, bytes) &&
                         (!exists || fchmod(file, old.st_mode & 07777) == 0) && fsync(file) == 0 &&
                         link_temporary(temporary, file);
    os_close(file);
    return written;
}

// One file

static ph_status name_unique_temporary(const char *path, temporary_file *temporary, ph_error *err) {
    name_temporary(path, temporary);
    text_append(temporary->path, sizeof temporary->path, "-%d", (int)getpid());
    struct stat info;
    const bool is_special = stat(temporary->target, &info) == 0 && !S_ISREG(info.st_mode);
    return is_special ? os_special_file_error(PH_UNWRITABLE, path, err) : PH_OK;
}

ph_status os_replace_file(const char *path, ph_bytes bytes, ph_error *err) {
    temporary_file temporary;
    if (name_unique_temporary(path, &temporary, err) != PH_OK) return PH_UNWRITABLE;
    if (write_temporary(&temporary, bytes) && rename(temporary.path, temporary.target) == 0)
        return PH_OK;
    set_write_error(path, err);
    unlink(temporary.path);
    return PH_UNWRITABLE;
}

ph_status os_check_replaceable(const char *path, ph_error *err) {
    temporary_file temporary;
    if (name_unique_temporary(path, &temporary, err) != PH_OK) return PH_UNWRITABLE;
    const int file = open_temporary(&temporary);
    if (file < 0) return set_write_error(path, err);
    close(file);
    unlink(temporary.path);
    return PH_OK;
}

ph_status os_rename_damaged(const char *path, ph_error *err) {
    char damaged_path[PATH_MAX + 32];
    text_format(damaged_path, sizeof damaged_path, "%s.damaged", path);
    for (int number = 2; os_file_exists(damaged_path); number++)
        text_format(damaged_path, sizeof damaged_path, "%s.damaged-%d", path, number);
    return rename(path, damaged_path) == 0 || errno == ENOENT ? PH_OK : set_write_error(path, err);
}

// Several files

void os_remove_temporary(const char *path) {
    temporary_file temporary;
    name_temporary(path, &temporary);
    unlink(temporary.path);
}

static void sync_directory(const char *path) {
    const int directory = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (directory < 0) return;
    fsync(directory);
    close(directory);
}

// Each file waits for the device, which serves concurrent requests together.
static void run_on_files(uint32_t count, os_batch_task *task, void *context) {
    os_thread_pool *pool = os_thread_pool_create(PH_MIN(count, MAX_WRITER_THREADS), "file writer");
    os_thread_pool_run(pool, count, task, context);
    os_thread_pool_destroy(pool);
}

static void remove_range(void *context, uint32_t first, uint32_t end) {
    const char **paths = context;
    for (uint32_t i = first; i < end; i++) os_remove(paths[i]);
}

void os_remove_files(const char **paths, uint32_t count) {
    run_on_files(count, remove_range, (void *)paths);
}

typedef struct parallel_write {
    const os_replacement *files;
    int *error_numbers; // for each file; 0 on success
} parallel_write;

static void write_range(void *context, uint32_t first, uint32_t end) {
    const parallel_write *job = context;
    temporary_file temporary;
    for (uint32_t i = first; i < end; i++) {
        name_temporary(job->files[i].path, &temporary);
        const bool is_written = os_create_parent_directories(temporary.target) &&
                                write_temporary(&temporary, job->files[i].bytes);
        job->error_numbers[i] = is_written ? 0 : errno ? errno : EIO;
    }
}

static ph_status write_temporaries(const os_replacement *files, uint32_t count, ph_error *err) {
    if (count == 0) return PH_OK;
    parallel_write job = {files, HEAP_NEW(int, count)};
    run_on_files(count, write_range, &job);
    ph_status status = PH_OK;
    for (uint32_t i = 0; i < count && status == PH_OK; i++) {
        errno = job.error_numbers[i];
        if (errno) status = set_write_error(files[i].path, err);
    }
    free(job.error_numbers);
    return status;
}

ph_status os_replace_files(os_replacement *files, uint32_t count, ph_error *err) {
    for (uint32_t i = 0; i < count; i++) files[i].done = false;
    ph_status status = write_temporaries(files, count, err);
    temporary_file temporary;
    for (uint32_t i = 0; i < count && status == PH_OK; i++) {
        name_temporary(files[i].path, &temporary);
        files[i].done = rename(temporary.path, temporary.target) == 0;
        if (!files[i].done) status = set_write_error(files[i].path, err);
    }
    char synced[PATH_MAX] = "";
    for (uint32_t i = 0; i < count && files[i].done; i++) {
        name_temporary(files[i].path, &temporary);
        if (i == 0 || !text_equal(temporary.directory, synced)) sync_directory(temporary.directory);
        TEXT_COPY(synced, temporary.directory);
    }
    for (uint32_t i = 0; i < count && status != PH_OK; i++) os_remove_temporary(files[i].path);
    return status;
}
