// Advisory locks, released when their process exits. Each function returns the descriptor that
// holds the lock until it is closed, or -1.
#ifndef PH_FILE_LOCK_H
#define PH_FILE_LOCK_H

#include <stddef.h>

// Creates the directory if needed. A failure sets errno, to EWOULDBLOCK if it is already locked.
int os_try_lock_directory(const char *directory);
// Blocks until the lock is available.
int os_lock_directory(const char *directory);
// Creates and locks a file with a unique name, appending a suffix to `path`. Creates its directory.
int os_create_locked(char *path, size_t size);
// Locks an existing file. Fails if it is already locked.
int os_try_lock_file(const char *path);

#endif
