#include "platform/repeated_writes.h"

#include "base/strings.h"
#include "platform/file_interception.h"

#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#define NULL_DEVICE "/dev/null"

// Global, since the replacements can't take a context.
static const os_write_filter *write_filter;
static struct {
    os_function open_stream, reopen_stream, open, open_checked, rename, remove, unlink;
} previous;

#define CALL_PREVIOUS(member, function) ((__typeof__(&(function)))previous.member)

// Paths

static bool discards_path(const char *path) {
    if (!path || !write_filter->is_repeating()) return false;
    write_filter->on_discarded(path);
    return true;
}

// Returns the path to open, without creating it, in place of `path`. A file that has been removed
// since the first run becomes the null device, unless creating it failed then too.
static const char *get_existing_path(const char *path) {
    char directory[PATH_MAX];
    TEXT_COPY(directory, path);
    return access(path, F_OK) != 0 && access(dirname(directory), W_OK) == 0 ? NULL_DEVICE : path;
}

static FILE *open_existing_stream(const char *path, const char *mode, FILE *reopened) {
    if (mode[0] != 'r') path = get_existing_path(path);
    const char *kept_mode = mode[0] == 'a' ? mode : "r+";
    FILE *stream = reopened ? freopen(path, kept_mode, reopened) : fopen(path, kept_mode);
    if (stream && !strchr(mode, '+')) fseek(stream, 0, SEEK_END);
    return stream;
}

static bool is_write_mode(const char *mode) { return mode[0] != 'r' || strchr(mode, '+'); }

static FILE *filter_fopen(const char *path, const char *mode) {
    return is_write_mode(mode) && discards_path(path)
               ? open_existing_stream(path, mode, NULL)
               : CALL_PREVIOUS(open_stream, fopen)(path, mode);
}

static FILE *filter_freopen(const char *path, const char *mode, FILE *stream) {
    return is_write_mode(mode) && discards_path(path)
               ? open_existing_stream(path, mode, stream)
               : CALL_PREVIOUS(reopen_stream, freopen)(path, mode, stream);
}

static bool discards_open(const char *path, int flags) {
    return (flags & O_ACCMODE) != O_RDONLY && (flags & O_TMPFILE) != O_TMPFILE &&
           discards_path(path);
}

static int open_existing_descriptor(const char *path, int flags) {
    const int descriptor = open(flags & O_CREAT ? get_existing_path(path) : path,
                                flags & ~(O_CREAT | O_EXCL | O_TRUNC));
    if (descriptor >= 0 && flags & O_TRUNC && (flags & O_ACCMODE) == O_WRONLY)
        lseek(descriptor, 0, SEEK_END);
    return descriptor;
}

static int filter_open(const char *path, int flags, ...) {
    va_list arguments;
    va_start(arguments, flags);
    const mode_t mode = os_has_open_mode(flags) ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    return discards_open(path, flags) ? open_existing_descriptor(path, flags)
                                      : CALL_PREVIOUS(open, open)(path, flags, mode);
}

static int filter_checked_open(const char *path, int flags) {
    return discards_open(path, flags)
               ? open_existing_descriptor(path, flags)
               : ((int (*)(const char *, int))previous.open_checked)(path, flags);
}

static int filter_rename(const char *from, const char *to) {
    return discards_path(from) && discards_path(to) ? 0 : CALL_PREVIOUS(rename, rename)(from, to);
}

static int filter_remove(const char *path) {
    return discards_path(path) ? 0 : CALL_PREVIOUS(remove, remove)(path);
}

static int filter_unlink(const char *path) {
    return discards_path(path) ? 0 : CALL_PREVIOUS(unlink, unlink)(path);
}

// Writes

// Standard output and a temporary file, which a tick may read back, are written again.
static bool is_named_file(int descriptor, off_t *size) {
    struct stat status;
    if (descriptor <= STDERR_FILENO || fstat(descriptor, &status) != 0) return false;
    *size = status.st_size;
    return S_ISREG(status.st_mode) && status.st_nlink > 0;
}

static bool discards_descriptor(int descriptor) {
    return write_filter->is_repeating() && is_named_file(descriptor, &(off_t){0});
}

static bool discards_stream(FILE *stream) {
    return write_filter->is_repeating() && is_named_file(fileno(stream), &(off_t){0});
}

// Returns how far a discarded write of `size` bytes moves `position`, which stays within the file.
static off_t get_skipped_size(int descriptor, off_t position, size_t size) {
    off_t file_size = 0;
    is_named_file(descriptor, &file_size);
    return PH_MIN((off_t)size, PH_MAX(file_size - position, 0));
}

// These two return `size`.
static size_t skip_stream_bytes(FILE *stream, size_t size) {
    const off_t skipped_size = get_skipped_size(fileno(stream), ftello(stream), size);
    if (skipped_size > 0) fseeko(stream, skipped_size, SEEK_CUR);
    return size;
}

static ssize_t skip_descriptor_bytes(int descriptor, size_t size) {
    lseek(descriptor, get_skipped_size(descriptor, lseek(descriptor, 0, SEEK_CUR), size), SEEK_CUR);
    return (ssize_t)size;
}

static size_t filter_fwrite(const void *items, size_t size, size_t count, FILE *stream) {
    if (!discards_stream(stream)) return fwrite(items, size, count, stream);
    return skip_stream_bytes(stream, size * count) > 0 ? count : 0;
}

static int filter_fputs(const char *text, FILE *stream) {
    if (!discards_stream(stream)) return fputs(text, stream);
    skip_stream_bytes(stream, strlen(text));
    return 1;
}

static int filter_fputc(int character, FILE *stream) {
    if (!discards_stream(stream)) return fputc(character, stream);
    skip_stream_bytes(stream, 1);
    return (unsigned char)character;
}

PH_PRINTF(2, 0) static int filter_vfprintf(FILE *stream, const char *format, va_list arguments) {
    if (!discards_stream(stream)) return vfprintf(stream, format, arguments);
    const int length = vsnprintf(NULL, 0, format, arguments);
    return length < 0 ? length : (int)skip_stream_bytes(stream, (size_t)length);
}

PH_PRINTF(2, 3) static int filter_fprintf(FILE *stream, const char *format, ...) {
    int length;
    WITH_ARGUMENTS(length = filter_vfprintf(stream, format, arguments));
    return length;
}

// With _FORTIFY_SOURCE, the previous two compile to these.
PH_PRINTF(3, 0)
static int filter_checked_vfprintf(FILE *stream, int level, const char *format, va_list arguments) {
    (void)level;
    return filter_vfprintf(stream, format, arguments);
}

PH_PRINTF(3, 4)
static int filter_checked_fprintf(FILE *stream, int level, const char *format, ...) {
    int length;
    WITH_ARGUMENTS(length = filter_checked_vfprintf(stream, level, format, arguments));
    return length;
}

static ssize_t filter_write(int descriptor, const void *bytes, size_t size) {
    return discards_descriptor(descriptor) ? skip_descriptor_bytes(descriptor, size)
                                           : write(descriptor, bytes, size);
}

static ssize_t filter_writev(int descriptor, const struct iovec *parts, int count) {
    if (!discards_descriptor(descriptor)) return writev(descriptor, parts, count);
    size_t size = 0;
    for (int i = 0; i < count; i++) size += parts[i].iov_len;
    return skip_descriptor_bytes(descriptor, size);
}

static ssize_t filter_pwrite(int descriptor, const void *bytes, size_t size, off_t offset) {
    return discards_descriptor(descriptor) ? (ssize_t)size
                                           : pwrite(descriptor, bytes, size, offset);
}

PH_PRINTF(2, 3) static int filter_dprintf(int descriptor, const char *format, ...) {
    const bool is_discarded = discards_descriptor(descriptor);
    int length;
    WITH_ARGUMENTS(length = is_discarded ? vsnprintf(NULL, 0, format, arguments)
                                         : vdprintf(descriptor, format, arguments));
    return is_discarded && length > 0 ? (int)skip_descriptor_bytes(descriptor, (size_t)length)
                                      : length;
}

static int filter_ftruncate(int descriptor, off_t size) {
    return discards_descriptor(descriptor) ? 0 : ftruncate(descriptor, size);
}

#define WRAP(name, replacement, member) {name, (os_function)(replacement), false, &previous.member}

static const os_import write_imports[] = {
    WRAP("fopen", filter_fopen, open_stream),
    WRAP("fopen64", filter_fopen, open_stream),
    WRAP("freopen", filter_freopen, reopen_stream),
    WRAP("freopen64", filter_freopen, reopen_stream),
    WRAP("open", filter_open, open),
    WRAP("open64", filter_open, open),
    WRAP("__open_2", filter_checked_open, open_checked),
    WRAP("__open64_2", filter_checked_open, open_checked),
    WRAP("rename", filter_rename, rename),
    WRAP("remove", filter_remove, remove),
    WRAP("unlink", filter_unlink, unlink),
    OS_IMPORT("fwrite", filter_fwrite),
    OS_IMPORT("fwrite_unlocked", filter_fwrite),
    OS_IMPORT("fputs", filter_fputs),
    OS_IMPORT("fputs_unlocked", filter_fputs),
    OS_IMPORT("fputc", filter_fputc),
    OS_IMPORT("putc", filter_fputc),
    OS_IMPORT("fprintf", filter_fprintf),
    OS_IMPORT("vfprintf", filter_vfprintf),
    OS_IMPORT("__fprintf_chk", filter_checked_fprintf),
    OS_IMPORT("__vfprintf_chk", filter_checked_vfprintf),
    OS_IMPORT("write", filter_write),
    OS_IMPORT("writev", filter_writev),
    OS_IMPORT("pwrite", filter_pwrite),
    OS_IMPORT("pwrite64", filter_pwrite),
    OS_IMPORT("dprintf", filter_dprintf),
    OS_IMPORT("ftruncate", filter_ftruncate),
    OS_IMPORT("ftruncate64", filter_ftruncate),
    {0},
};

void os_filter_writes(const os_binary *binary, const os_write_filter *filter) {
    write_filter = filter;
    os_binary_redirect(binary, write_imports);
}
