#include "memory/page_tree.h"

#include <stddef.h>

enum { CHILD_BITS = 5, CHILD_COUNT = 1 << CHILD_BITS, ROOT_HEIGHT = 5 }; // 128 GiB

// The start of a branch or, at height 0, of a leaf.
struct page_tree {
    size_t reference_count;
};

typedef struct tree_branch {
    page_tree node;
    page_tree *children[CHILD_COUNT];
} tree_branch;

typedef struct tree_leaf {
    page_tree node;
    memory_page page;
} tree_leaf;

static page_tree *get_child(const page_tree *node, size_t index) {
    return node ? ((const tree_branch *)node)->children[index] : NULL;
}

static const memory_page *get_page(const page_tree *node) {
    static const memory_page zeros;
    return node ? &((const tree_leaf *)node)->page : &zeros;
}

static size_t get_child_index(size_t page_index, int height) {
    return (page_index >> (height - 1) * CHILD_BITS) % CHILD_COUNT;
}

page_tree *page_tree_retain(page_tree *tree) {
    if (tree) tree->reference_count++;
    return tree;
}

static void release_node(page_tree *node, int height) {
    if (!node || --node->reference_count > 0) return;
    for (size_t i = 0; height > 0 && i < CHILD_COUNT; i++)
        release_node(get_child(node, i), height - 1);
    free(node);
}

void page_tree_release(page_tree *tree) { release_node(tree, ROOT_HEIGHT); }

const memory_page *page_tree_read(const page_tree *tree, size_t page_index) {
    for (int height = ROOT_HEIGHT; height > 0; height--)
        tree = get_child(tree, get_child_index(page_index, height));
    return get_page(tree);
}

// A new leaf's page is uninitialized.
static page_tree *unshare_node(page_tree *node, int height) {
    if (node && node->reference_count == 1) return node;
    page_tree *copy =
        check_allocation(malloc(height > 0 ? sizeof(tree_branch) : sizeof(tree_leaf)));
    copy->reference_count = 1;
    for (size_t i = 0; height > 0 && i < CHILD_COUNT; i++)
        ((tree_branch *)copy)->children[i] = page_tree_retain(get_child(node, i));
    if (node) node->reference_count--;
    return copy;
}

memory_page *page_tree_replace(page_tree **tree, size_t page_index) {
    for (int height = ROOT_HEIGHT; height > 0; height--) {
        *tree = unshare_node(*tree, height);
        tree = &((tree_branch *)*tree)->children[get_child_index(page_index, height)];
    }
    *tree = unshare_node(*tree, 0);
    return &((tree_leaf *)*tree)->page;
}

static void visit_nodes(const page_tree *before, const page_tree *after, int height, size_t index,
                        page_visitor *visit, void *context) {
    if (before == after) return;
    if (height == 0) visit(context, index, get_page(before), get_page(after));
    for (size_t i = 0; height > 0 && i < CHILD_COUNT; i++) {
        visit_nodes(get_child(before, i), get_child(after, i), height - 1, index * CHILD_COUNT + i,
                    visit, context);
    }
}

void page_tree_visit_unshared(const page_tree *before, const page_tree *after, page_visitor *visit,
                              void *context) {
    visit_nodes(before, after, ROOT_HEIGHT, 0, visit, context);
}
