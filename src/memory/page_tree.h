// A persistent radix tree of pages: copies share every node until one of them is written. NULL is a
// tree in which each page is zero.
#ifndef PH_PAGE_TREE_H
#define PH_PAGE_TREE_H

#include "platform/virtual_memory.h"

enum { PAGE_WORD_COUNT = OS_PAGE_SIZE / sizeof(uint64_t) };

typedef struct page_tree page_tree;

typedef struct memory_page {
    uint64_t words[PAGE_WORD_COUNT];
} memory_page;

// Returns `tree`. Both accept NULL.
page_tree *page_tree_retain(page_tree *tree);
void page_tree_release(page_tree *tree);

const memory_page *page_tree_read(const page_tree *tree, size_t page_index);
// Returns a page that no other tree shares. The caller must set all of it.
memory_page *page_tree_replace(page_tree **tree, size_t page_index);

typedef void page_visitor(void *context, size_t page_index, const memory_page *before,
                          const memory_page *after);
// Visits, in order, the pages that the two trees do not share. Their contents may still be equal.
void page_tree_visit_unshared(const page_tree *before, const page_tree *after, page_visitor *visit,
                              void *context);

#endif
