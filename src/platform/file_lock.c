#include "platform/file_lock.h"

#include "base/strings.h"
#include "platform/file_io.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>

static int lock_descriptor(int descriptor, int flags) {
    return os_close_unless(descriptor >= 0 && flock(descriptor, LOCK_EX | flags) == 0, descriptor);
}

int os_try_lock_directory(const char *directory) {
    if (!os_create_parent_directories(directory) ||
        (mkdir(directory, 0777) != 0 && errno != EEXIST))
        return -1;
    return lock_descriptor(open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC), LOCK_NB);
}

int os_lock_directory(const char *directory) {
    return lock_descriptor(open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC), 0);
}

int os_create_locked(char *path, size_t size) {
    enum { MAX_ATTEMPTS = 4 };
    const size_t length = strlen(path);
    // Until it is locked, another process may remove the file or its directory as orphaned.
    for (int attempt = 0; attempt < MAX_ATTEMPTS && os_create_parent_directories(path); attempt++) {
        text_format(path + length, size - length, "XXXXXX");
        const int descriptor = lock_descriptor(mkostemp(path, O_CLOEXEC), 0);
        if (descriptor < 0 ? errno != ENOENT : os_file_exists(path)) return descriptor;
        os_close(descriptor);
    }
    return -1;
}

int os_try_lock_file(const char *path) {
    // NFS grants an exclusive lock only on a descriptor that is open for writing.
    const int descriptor =
        lock_descriptor(open(path, O_RDWR | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC), LOCK_NB);
    // Between the two calls, the owner may have renamed another locked file over this one.
    struct stat locked, current;
    return os_close_unless(descriptor >= 0 && fstat(descriptor, &locked) == 0 &&
                               stat(path, &current) == 0 && locked.st_ino == current.st_ino,
                           descriptor);
}
