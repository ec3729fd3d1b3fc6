#include "platform/record_spool.h"

#include "base/allocation.h"
#include "base/serialization.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

enum { FREE_EVERY_BYTES = 256 << 10, MAX_UNREAD_BYTES = 1 << 30 };

int os_spool_create(const char *label) { return memfd_create(label, MFD_CLOEXEC); }

bool os_spool_write(int spool, ph_bytes record) {
    uint64_t size = record.size;
    const struct iovec parts[] = {{&size, sizeof size}, {(void *)record.data, record.size}};
    return writev(spool, parts, PH_COUNT(parts)) == (ssize_t)(sizeof size + size);
}

bool os_spool_read(os_spool_reader *reader, bool (*on_record)(void *context, ph_bytes record),
                   void *context) {
    struct stat info;
    if (fstat(reader->spool, &info) != 0 || (size_t)info.st_size <= reader->consumed) return true;
    const size_t unread = PH_MIN((size_t)info.st_size - reader->consumed, MAX_UNREAD_BYTES);
    uint8_t *bytes = check_allocation(malloc(unread));
    const ssize_t size = pread(reader->spool, bytes, unread, (off_t)reader->consumed);
    wire_reader in = {.remaining = {bytes, (size_t)PH_MAX(size, 0)}};
    bool is_valid = true;
    while (is_valid) {
        uint64_t record_size;
        WIRE_READ(&in, record_size);
        const uint8_t *record = wire_consume(&in, record_size);
        if (in.failed) break;
        is_valid = on_record(context, (ph_bytes){record, record_size});
        if (is_valid) reader->consumed += sizeof record_size + record_size;
    }
    free(bytes);
    if (reader->consumed - reader->freed >= FREE_EVERY_BYTES) {
        fallocate(reader->spool, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0,
                  (off_t)reader->consumed);
        reader->freed = reader->consumed;
    }
    return is_valid;
}
