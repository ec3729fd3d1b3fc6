// A lossy encoding of a page of poses, as differences from a key page. A pose that differs takes 14
// bytes instead of 48, and its error is at most 1/127 of that difference.
#ifndef PH_POSE_DELTAS_H
#define PH_POSE_DELTAS_H

#include <playhead/frame.h>

#include <stddef.h>

// Each element is a multiple of two to the power of an exponent.
typedef struct pose_delta {
    int8_t elements[3][4];
    int8_t basis_exponent, position_exponent;
} pose_delta;

typedef struct page_deltas {
    uint64_t mask[PH_PAGE_SIZE / 64]; // the slots that have an item
    pose_delta items[PH_PAGE_SIZE];
} page_deltas;

// Returns the bytes that are in use, which depend only on `mask`.
size_t deltas_get_size(const page_deltas *deltas);
// Returns false if a pose is too far from its key to be encoded within 1/64 m and 1/32 of its
// scale.
bool deltas_encode(const ph_affine keys[PH_PAGE_SIZE], const ph_affine poses[PH_PAGE_SIZE],
                   page_deltas *deltas);
// `poses` holds the keys on entry.
void deltas_apply(const page_deltas *deltas, ph_affine poses[PH_PAGE_SIZE]);

#endif
