#include "workbench/viewport/bounds_tree.h"

bool bounds_overlap_in_xz(ph_bounds a, ph_bounds b) {
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.z <= b.max.z && b.min.z <= a.max.z;
}

// Splits at the middle of the wider spread of the leaves' corners. Returns the size of the first
// part, from 1 to `count` - 1.
static uint32_t partition_leaves(bounds_node *leaves, uint32_t count) {
    ph_bounds spread = {leaves[0].bounds.min, leaves[0].bounds.min};
    for (uint32_t i = 1; i < count; i++)
        spread = ph_bounds_union(spread, (ph_bounds){leaves[i].bounds.min, leaves[i].bounds.min});
    const bool splits_x = spread.max.x - spread.min.x >= spread.max.z - spread.min.z;
    const ph_vec3 middle = ph_vec3_lerp(spread.min, spread.max, 0.5f);
    uint32_t first_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const bounds_node leaf = leaves[i];
        if (splits_x ? leaf.bounds.min.x >= middle.x : leaf.bounds.min.z >= middle.z) continue;
        leaves[i] = leaves[first_count];
        leaves[first_count++] = leaf;
    }
    return first_count > 0 && first_count < count ? first_count : count / 2;
}

static void build_subtree(bounds_node *root, bounds_node *leaves, uint32_t count) {
    *root = leaves[0];
    root->node_count = 2 * count - 1;
    if (count == 1) return;
    const uint32_t first_count = partition_leaves(leaves, count);
    bounds_node *first = root + 1, *second = root + 2 * (size_t)first_count;
    build_subtree(first, leaves, first_count);
    build_subtree(second, leaves + first_count, count - first_count);
    root->bounds = ph_bounds_union(first->bounds, second->bounds);
}

bounds_tree bounds_tree_build(bounds_node *leaves, uint32_t leaf_count, ph_arena *arena) {
    if (leaf_count == 0) return (bounds_tree){0};
    bounds_node *nodes = PH_ARENA_NEW(arena, bounds_node, 2 * (size_t)leaf_count - 1);
    build_subtree(nodes, leaves, leaf_count);
    return (bounds_tree){nodes, nodes->node_count};
}

const bounds_node *bounds_tree_find_next(const bounds_tree *tree, ph_bounds bounds,
                                         uint32_t *cursor) {
    while (*cursor < tree->node_count) {
        const bounds_node *node = &tree->nodes[*cursor];
        const bool overlaps = bounds_overlap_in_xz(node->bounds, bounds);
        *cursor += overlaps ? 1 : node->node_count;
        if (overlaps && node->node_count == 1) return node;
    }
    return NULL;
}
