// Finds the pages that were written, by any thread or by a system call, with no signal handler.
#ifndef PH_WRITE_TRACKER_H
#define PH_WRITE_TRACKER_H

#include <playhead/api.h>

typedef void os_range_visitor(void *context, uintptr_t begin, uintptr_t end);

// Visits the page ranges in the first `size` bytes at `address` that may have been written since
// the previous call for them. The mapping there is `capacity` bytes long. Where the kernel can't
// track writes (before Linux 6.7, or in some containers), it visits the whole range.
void os_visit_written_pages(uintptr_t address, size_t size, size_t capacity,
                            os_range_visitor *visit, void *context);

#endif
