#include "platform/observed_streams.h"

#include "platform/file_interception.h"
#include "platform/virtual_memory.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdarg.h>
#include <sys/stat.h>
#include <unistd.h>

// An observed descriptor gets the lowest free number from here, where the process has none of its
// own. So its number is the same in each run, and is free when it has to be reopened. Game memory
// is searched for these numbers, so they avoid common constants; they stay below FD_SETSIZE.
enum { FIRST_OBSERVED_DESCRIPTOR = 811, FIRST_FRAME_DESCRIPTOR = 967 };

// Global, since the replacements can't take a context.
static const os_stream_observer *stream_observer;

void os_set_stream_observer(const os_stream_observer *observer) { stream_observer = observer; }

// The replacements that were installed earlier, which serve the project's data files.
static os_function previous_fopen = (os_function)fopen, previous_freopen = (os_function)freopen;
static os_function previous_open = (os_function)open, previous_checked_open;

FILE *os_open_file_stream(const char *path, const char *mode) {
    return ((FILE * (*)(const char *, const char *)) previous_fopen)(path, mode);
}

static int call_checked_open(const char *path, int flags) {
    return ((int (*)(const char *, int))previous_checked_open)(path, flags);
}

static int call_open(const char *path, int flags, mode_t mode) {
    return ((int (*)(const char *, int, ...))previous_open)(path, flags, mode);
}

FILE *os_open_descriptor_stream(const char *path) {
    const int descriptor =
        previous_checked_open ? call_checked_open(path, O_RDONLY) : call_open(path, O_RDONLY, 0);
    return descriptor < 0 ? NULL : fdopen(descriptor, "r");
}

static bool is_regular_file(int descriptor) {
    struct stat status;
    return fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
}

static bool is_null_device(int descriptor) {
    struct stat status, null_status;
    return fstat(descriptor, &status) == 0 && S_ISCHR(status.st_mode) &&
           stat("/dev/null", &null_status) == 0 && status.st_rdev == null_status.st_rdev;
}

static os_stream make_file_stream(FILE *file) {
    const int descriptor = fileno(file);
    return (os_stream){(uintptr_t)file, OS_STREAM_FILE,
                       descriptor >= FIRST_OBSERVED_DESCRIPTOR ? descriptor : 0};
}

// Accepts a NULL `file` or `path`, and returns `file`.
static FILE *report_opened(FILE *file, const char *path, const char *mode) {
    if (!file || !stream_observer->is_observing()) return file;
    const bool is_regular = path && is_regular_file(fileno(file));
    stream_observer->opened(make_file_stream(file), is_regular ? path : "", mode);
    return file;
}

static FILE *open_file(const char *path, const char *mode) {
    return report_opened(os_open_file_stream(path, mode), path, mode);
}

static FILE *reopen_file(const char *path, const char *mode, FILE *file) {
    stream_observer->closing((uintptr_t)file);
    file = ((FILE * (*)(const char *, const char *, FILE *)) previous_freopen)(path, mode, file);
    const bool is_standard = file == stdin || file == stdout || file == stderr;
    return is_standard ? file : report_opened(file, path, mode);
}

static const char *get_stream_mode(int flags) {
    switch (flags & O_ACCMODE) {
    case O_RDONLY: return "r";
    case O_WRONLY: return flags & O_APPEND ? "a" : "w";
    default: return flags & O_APPEND ? "a+" : "r+";
    }
}

// Returns the descriptor that replaces `descriptor`, which may be -1.
static int report_descriptor_opened(int descriptor, const char *path, int flags) {
    // A program that has closed a standard descriptor expects `open` to return that number.
    if (descriptor <= STDERR_FILENO || flags & (O_PATH | O_TMPFILE) ||
        !stream_observer->is_observing())
        return descriptor;
    // A tick that runs again gets the null device in place of a file that has been removed since.
    if (!is_regular_file(descriptor) && !is_null_device(descriptor)) return descriptor;
    const int number = fcntl(descriptor, flags & O_CLOEXEC ? F_DUPFD_CLOEXEC : F_DUPFD,
                             stream_observer->is_simulating() ? FIRST_OBSERVED_DESCRIPTOR
                                                              : FIRST_FRAME_DESCRIPTOR);
    if (number < 0) return descriptor;
    close(descriptor);
    stream_observer->opened((os_stream){(uintptr_t)number, OS_STREAM_DESCRIPTOR, number}, path,
                            get_stream_mode(flags));
    return number;
}

static void report_descriptor_closing(int descriptor) {
    if (descriptor >= FIRST_OBSERVED_DESCRIPTOR) stream_observer->closing((uintptr_t)descriptor);
}

static int open_descriptor(const char *path, int flags, ...) {
    va_list arguments;
    va_start(arguments, flags);
    const mode_t mode = os_has_open_mode(flags) ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    return report_descriptor_opened(call_open(path, flags, mode), path, flags);
}

static int open_checked_descriptor(const char *path, int flags) {
    return report_descriptor_opened(call_checked_open(path, flags), path, flags);
}

// The FILE takes over the descriptor.
static FILE *adopt_descriptor(int descriptor, const char *mode) {
    FILE *file = fdopen(descriptor, mode);
    if (!file) return NULL;
    if (stream_observer->is_observing())
        stream_observer->opened(make_file_stream(file), NULL, mode);
    report_descriptor_closing(descriptor);
    return file;
}

static FILE *open_temporary_file(void) { return report_opened(tmpfile(), NULL, "w+"); }

static FILE *open_memory(void *buffer, size_t size, const char *mode) {
    return report_opened(fmemopen(buffer, size, mode), NULL, mode);
}

static DIR *open_directory(const char *path) {
    DIR *directory = opendir(path);
    if (directory && stream_observer->is_observing())
        stream_observer->opened((os_stream){(uintptr_t)directory, .kind = OS_STREAM_DIRECTORY},
                                path, "r");
    return directory;
}

static int close_file(FILE *file) {
    stream_observer->closing((uintptr_t)file);
    return fclose(file);
}

static int close_directory(DIR *directory) {
    stream_observer->closing((uintptr_t)directory);
    return closedir(directory);
}

static int close_descriptor(int descriptor) {
    report_descriptor_closing(descriptor);
    return close(descriptor);
}

const os_import os_stream_opening_imports[] = {
    {"fopen", (os_function)open_file, .previous = &previous_fopen},
    {"fopen64", (os_function)open_file, .previous = &previous_fopen},
    {"freopen", (os_function)reopen_file, .previous = &previous_freopen},
    {"freopen64", (os_function)reopen_file, .previous = &previous_freopen},
    {"open", (os_function)open_descriptor, .previous = &previous_open},
    {"open64", (os_function)open_descriptor, .previous = &previous_open},
    {"__open_2", (os_function)open_checked_descriptor, .previous = &previous_checked_open},
    {"__open64_2", (os_function)open_checked_descriptor, .previous = &previous_checked_open},
    OS_IMPORT("fdopen", adopt_descriptor),
    OS_IMPORT("tmpfile", open_temporary_file),
    OS_IMPORT("tmpfile64", open_temporary_file),
    OS_IMPORT("fmemopen", open_memory),
    OS_IMPORT("opendir", open_directory),
    {0},
};

const os_import os_stream_closing_imports[] = {
    OS_IMPORT("fclose", close_file),
    OS_IMPORT("closedir", close_directory),
    OS_IMPORT("close", close_descriptor),
    {0},
};

// A directory has no entries once it is removed.
static DIR *open_empty_directory(void) {
    char path[] = P_tmpdir "/playhead-XXXXXX";
    if (!mkdtemp(path)) return NULL;
    DIR *directory = opendir(path);
    remove(path);
    return directory;
}

os_stream os_open_directory_stream(const char *path) {
    DIR *directory = opendir(path);
    return (os_stream){(uintptr_t)(directory ? directory : open_empty_directory()),
                       .kind = OS_STREAM_DIRECTORY};
}

os_stream os_open_null_stream(void) {
    return (os_stream){.address = (uintptr_t)fopen("/dev/null", "r+")};
}

// Returns -1 if `number` is in use.
static int duplicate_descriptor(int descriptor, int number) {
    return fcntl(number, F_GETFD) < 0 ? dup2(descriptor, number) : -1;
}

void os_stream_set_descriptor(os_stream *stream, int number) {
    FILE *file = os_to_pointer(stream->address);
    const int descriptor = number ? duplicate_descriptor(fileno(file), number)
                                  : fcntl(fileno(file), F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (descriptor < 0) return;
    close(fileno(file));
    file->_fileno =
        descriptor; // part of glibc's ABI; no function keeps a FILE's buffer and address
    *stream = make_file_stream(file);
}

os_stream os_stream_convert_to_descriptor(os_stream stream, int number) {
    FILE *file = os_to_pointer(stream.address);
    const long position = ftell(file);
    const bool is_duplicated = duplicate_descriptor(fileno(file), number) >= 0;
    fclose(file);
    if (!is_duplicated) return (os_stream){0};
    lseek(number, position, SEEK_SET);
    return (os_stream){(uintptr_t)number, OS_STREAM_DESCRIPTOR, number};
}

long os_stream_get_position(os_stream stream) {
    switch (stream.kind) {
    case OS_STREAM_DIRECTORY: return telldir(os_to_pointer(stream.address));
    case OS_STREAM_DESCRIPTOR: return lseek((int)stream.address, 0, SEEK_CUR);
    default: return ftell(os_to_pointer(stream.address));
    }
}

void os_stream_set_position(os_stream stream, long position) {
    switch (stream.kind) {
    case OS_STREAM_DIRECTORY: seekdir(os_to_pointer(stream.address), position); break;
    case OS_STREAM_DESCRIPTOR: lseek((int)stream.address, position, SEEK_SET); break;
    default: fseek(os_to_pointer(stream.address), position, SEEK_SET);
    }
}

void os_stream_close(os_stream stream) {
    switch (stream.kind) {
    case OS_STREAM_DIRECTORY: closedir(os_to_pointer(stream.address)); break;
    case OS_STREAM_DESCRIPTOR: close((int)stream.address); break;
    default: fclose(os_to_pointer(stream.address));
    }
}
