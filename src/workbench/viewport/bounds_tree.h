// A bounding volume hierarchy of the boxes' extents along X and Z.
#ifndef PH_BOUNDS_TREE_H
#define PH_BOUNDS_TREE_H

#include <playhead/math.h>
#include <playhead/memory.h>

typedef struct bounds_node {
    ph_bounds bounds;
    uint32_t id;         // of a leaf
    uint32_t node_count; // in its subtree
} bounds_node;

typedef struct bounds_tree {
    bounds_node *nodes; // in preorder
    uint32_t node_count;
} bounds_tree;

bool bounds_overlap_in_xz(ph_bounds a, ph_bounds b);

// Reorders `leaves`, whose `bounds` and `id` are set. The result is in `arena`.
bounds_tree bounds_tree_build(bounds_node *leaves, uint32_t leaf_count, ph_arena *arena);
// Returns the next leaf that overlaps `bounds` along X and Z, or NULL. `cursor` starts at 0.
const bounds_node *bounds_tree_find_next(const bounds_tree *tree, ph_bounds bounds,
                                         uint32_t *cursor);

#endif
