#include "core/session/keyframe_history.h"

// Outside the focus radius, keyframe spacing starts at this multiple.
enum { DISTANT_SPACING = 4 };

void keyframe_release(ph_keyframe *keyframe, store_pool *pool) {
    if (!keyframe || --keyframe->reference_count > 0) return;
    keyframe->snapshot.tables.store.pool = pool;
    world_snapshot_free(&keyframe->snapshot);
    free(keyframe);
}

uint32_t history_find(const history *h, journal_position position) {
    LOWER_BOUND(later, h->entries.count,
                !position_is_before(position, h->entries.items[later].label.position));
    return later - 1;
}

// A chunk is shared only by consecutive keyframes, so these differences sum to the total size.
void history_update_size(history *h, uint32_t index) {
    if (index >= h->entries.count) return;
    keyframe_entry *m = &h->entries.items[index];
    h->bytes -= m->bytes;
    m->bytes = sizeof *m + m->stored.size;
    if (m->keyframe) {
        const ph_keyframe *before = index > 0 ? m[-1].keyframe : NULL;
        const world_snapshot *snapshot = &m->keyframe->snapshot;
        m->bytes += sizeof *m->keyframe + snapshot->systems.capacity +
                    store_unshared_size(&snapshot->tables.store,
                                        before ? &before->snapshot.tables.store : h->base);
        // The first keyframe's game memory is the price of having any history, so it is not
        // counted.
        if (snapshot->memory && before && before->snapshot.memory) {
            m->bytes += snapshot->memory_hooks->get_unshared_size(snapshot->memory,
                                                                  before->snapshot.memory);
        }
    }
    h->bytes += m->bytes;
}

uint32_t history_insert(history *h, keyframe_entry entry) {
    const uint32_t index = history_find(h, entry.label.position) + 1;
    entry.bytes = 0;
    ARRAY_INSERT(h->entries, index, entry);
    history_update_size(h, index);
    history_update_size(h, index + 1);
    return index;
}

void history_remove(history *h, uint32_t index) {
    keyframe_entry *slot = &h->entries.items[index];
    h->bytes -= slot->bytes;
    keyframe_release(slot->keyframe, h->pool);
    ARRAY_REMOVE(h->entries, index);
    history_update_size(h, index);
}

void history_free(history *h) {
    while (h->entries.count > 0) history_remove(h, h->entries.count - 1);
    ARRAY_FREE(h->entries);
}

static uint64_t get_distance(uint64_t a, uint64_t b) { return a > b ? a - b : b - a; }

// Returns the gap that eviction would leave, relative to the target gap at that distance from the
// focus.
static double compute_eviction_cost(uint64_t before, uint64_t tick, uint64_t after,
                                    history_focus focus) {
    const double focus_distance =
        (double)PH_MIN(get_distance(tick, focus.now), get_distance(tick, focus.last));
    const double radius = (double)focus.radius;
    return (double)(after - before + 1) /
           (focus_distance <= radius ? 1 : DISTANT_SPACING * focus_distance / radius);
}

uint32_t history_find_eviction_index(const history *h, history_focus focus, bool backed_up) {
    const keyframe_entry *all = h->entries.items;
    uint32_t best = NO_KEYFRAME;
    double min_cost = HUGE_VAL;
    uint32_t before = NO_KEYFRAME;
    uint32_t middle = NO_KEYFRAME;
    for (uint32_t after = 0; after < h->entries.count; after++) {
        if (backed_up && !all[after].backup_id) continue;
        if (before != NO_KEYFRAME && (backed_up || !all[middle].backup_id)) {
            const double cost = compute_eviction_cost(all[before].label.position.tick,
                                                      all[middle].label.position.tick,
                                                      all[after].label.position.tick, focus);
            if (cost < min_cost) best = middle;
            min_cost = fmin(min_cost, cost);
        }
        before = middle;
        middle = after;
    }
    return best;
}
