#include "platform/shared_memory.h"

#include "platform/descriptor_io.h"

#include <fcntl.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

static int add_seals(int descriptor, bool filled, int seals) {
    seals |= F_SEAL_SHRINK | F_SEAL_GROW;
    return os_close_unless(filled && fcntl(descriptor, F_ADD_SEALS, seals) == 0, descriptor);
}

int os_shared_create(const char *label, size_t size) {
    const int descriptor = memfd_create(label, MFD_CLOEXEC | MFD_ALLOW_SEALING);
    return add_seals(descriptor, descriptor >= 0 && ftruncate(descriptor, (off_t)size) == 0, 0);
}

int os_sealed_copy(const char *label, ph_bytes bytes) {
    const int descriptor = memfd_create(label, MFD_CLOEXEC | MFD_ALLOW_SEALING);
    return add_seals(descriptor, descriptor >= 0 && os_write_all(descriptor, bytes), F_SEAL_WRITE);
}

int os_sealed_file_copy(const char *label, int source) {
    const int descriptor = memfd_create(label, MFD_CLOEXEC | MFD_ALLOW_SEALING);
    ssize_t size = descriptor >= 0 ? 1 : -1;
    while (size > 0) size = sendfile(descriptor, source, NULL, INT32_MAX);
    return add_seals(descriptor, size == 0, F_SEAL_WRITE);
}

os_mapping os_map(int descriptor, bool writable) {
    struct stat info;
    if (fstat(descriptor, &info) != 0) return (os_mapping){0};
    const size_t size = (size_t)info.st_size;
    // Older kernels reject any shared mapping of a write-sealed file.
    uint8_t *data = writable ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0)
                             : mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (data == MAP_FAILED) return (os_mapping){0};
    // Otherwise a core dump would allocate every untouched page.
    madvise(data, size, MADV_DONTDUMP);
    return (os_mapping){data, size};
}

void os_unshare(os_mapping mapping) {
    const int flags = MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS;
    if (mmap(mapping.data, mapping.size, PROT_READ | PROT_WRITE, flags, -1, 0) == MAP_FAILED)
        _exit(1);
}

void os_unmap(os_mapping *mapping) {
    if (mapping->data) munmap(mapping->data, mapping->size);
    *mapping = (os_mapping){0};
}

void os_prefault_heap(bool (*should_continue)(void *context), void *context) {
    enum { BLOCK_BYTES = 64 << 10, BLOCK_COUNT = 256, PREFAULT_BYTES = BLOCK_COUNT * BLOCK_BYTES };
    // Otherwise malloc would release the pages, and map new ones for each large block.
    mallopt(M_TRIM_THRESHOLD, 4 * PREFAULT_BYTES);
    mallopt(M_MMAP_THRESHOLD, PREFAULT_BYTES / 8);
    void *blocks[BLOCK_COUNT];
    size_t count = 0;
    while (count < BLOCK_COUNT && should_continue(context) &&
           (blocks[count] = malloc(BLOCK_BYTES))) {
        explicit_bzero(blocks[count++], BLOCK_BYTES);
    }
    while (count > 0) free(blocks[--count]);
}
