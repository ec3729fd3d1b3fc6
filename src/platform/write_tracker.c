// Asynchronous userfaultfd write protection: the kernel resolves each fault by itself, and
// PAGEMAP_SCAN lists the unprotected pages and protects them again.
#include "platform/write_tracker.h"

#include "platform/descriptor_io.h"

#include <fcntl.h>
#include <linux/userfaultfd.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

// The interface of Linux 6.7, which older headers lack.

typedef struct scan_request {
    uint64_t size, flags, start, end, walk_end, ranges, range_capacity, max_pages;
    uint64_t inverted_categories, required_categories, any_categories, returned_categories;
} scan_request;

typedef struct scanned_range {
    uint64_t start, end, categories;
} scanned_range;

enum { FEATURE_WP_UNPOPULATED = 1 << 13, FEATURE_WP_ASYNC = 1 << 15 };
enum { SCAN_PROTECT_MATCHING = 1 << 0, SCAN_REQUIRE_WP_ASYNC = 1 << 1, CATEGORY_WRITTEN = 1 << 1 };
#define IOCTL_PAGEMAP_SCAN _IOWR('f', 16, scan_request)

static struct {
    pid_t owner; // a forked child inherits descriptors that refer to its parent's memory
    int faults, pagemap;
} tracker;

static void open_tracker(void) {
    if (tracker.owner) {
        os_close(tracker.faults);
        os_close(tracker.pagemap);
    }
    tracker.owner = getpid();
    const int faults = (int)syscall(SYS_userfaultfd, O_CLOEXEC | UFFD_USER_MODE_ONLY);
    struct uffdio_api api = {UFFD_API, FEATURE_WP_UNPOPULATED | FEATURE_WP_ASYNC, 0};
    tracker.faults = os_close_unless(faults >= 0 && ioctl(faults, UFFDIO_API, &api) == 0, faults);
    tracker.pagemap = tracker.faults >= 0 ? open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC) : -1;
}

static bool register_range(uintptr_t address, size_t size) {
    struct uffdio_register request = {{address, size}, UFFDIO_REGISTER_MODE_WP, 0};
    return ioctl(tracker.faults, UFFDIO_REGISTER, &request) == 0;
}

// Fails if the range is not registered.
static bool scan_range(uintptr_t begin, uintptr_t end, os_range_visitor *visit, void *context) {
    scanned_range ranges[256] = {0};
    scan_request request = {.size = sizeof request,
                            .flags = SCAN_PROTECT_MATCHING | SCAN_REQUIRE_WP_ASYNC,
                            .end = end,
                            .ranges = (uintptr_t)ranges,
                            .range_capacity = PH_COUNT(ranges),
                            .required_categories = CATEGORY_WRITTEN,
                            .returned_categories = CATEGORY_WRITTEN};
    for (request.start = begin; request.start < end; request.start = request.walk_end) {
        const int count = ioctl(tracker.pagemap, IOCTL_PAGEMAP_SCAN, &request);
        if (count < 0) return false;
        for (int i = 0; i < count; i++) visit(context, ranges[i].start, ranges[i].end);
    }
    return true;
}

void os_visit_written_pages(uintptr_t address, size_t size, size_t capacity,
                            os_range_visitor *visit, void *context) {
    if (tracker.owner != getpid()) open_tracker();
    const uintptr_t end = address + size;
    if (scan_range(address, end, visit, context)) return;
    // Protects the pages first, so that no write by another thread is missed.
    if (register_range(address, capacity) && scan_range(address, end, visit, context)) return;
    visit(context, address, end);
}
