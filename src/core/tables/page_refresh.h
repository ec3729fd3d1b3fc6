// Computes a page's world matrices in a task of store_run_parallel that has just written its
// transforms, while they are still in the cache.
#ifndef PH_PAGE_REFRESH_H
#define PH_PAGE_REFRESH_H

#include "core/store/prefetch_queue.h"
#include "core/tables/tables.h"

// Call it after marking the slots that the tasks will move. Returns false if a range is borrowed,
// since its transforms may still change. Otherwise tables_refresh_matrices must follow the tasks.
bool tables_begin_page_refreshes(tables *t);
// The task owns the pages from `first_page` to `page`, and has written their transforms. A slot
// whose parent is in another page stays dirty. `upcoming` is what else the task will use in the
// next page, or NULL if it does not own that page.
void tables_refresh_page(tables *t, uint32_t first_page, uint32_t page, prefetch_queue *upcoming);

#endif
