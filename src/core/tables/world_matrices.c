// World matrices, computed lazily from transforms.
// A slot's dirty bit means that its matrix is out of date. It propagates to descendants only when a
// matrix is requested, which is unnecessary if most objects move.
#include "core/tables/tables_internal.h"

#include "core/tables/matrix_compose.h"
#include "core/tables/page_refresh.h"

enum {
    WORDS_PER_PAGE = PH_PAGE_SIZE / 64,
    MIN_PARALLEL_PAGES = 64,     // with fewer, waking the threads costs about as much as it saves
    MAX_COMPOSED_ANCESTORS = 64, // per page, in a parallel refresh
};

// Returns the dirty bits of the batch of LANES slots that contains `slot`.
static uint8_t *get_dirty_byte(const tables *t, uint32_t slot) {
    return (uint8_t *)t->dirty.bits.items + slot / LANES;
}

static bool is_dirty(const tables *t, uint32_t slot) {
    return slot / 64 < t->dirty.bits.count && (*get_dirty_byte(t, slot) >> slot % LANES & 1);
}

static bool has_dirty_slot(const tables *t, uint32_t page) {
    if (page >= t->dirty.listed.count) return false;
    const uint64_t *words = &t->dirty.bits.items[page * WORDS_PER_PAGE];
    return words[0] | words[1] | words[2] | words[3];
}

static void add_dirty_page(tables *t, uint32_t page) {
    dirty_poses *dirty = &t->dirty;
    while (dirty->listed.count <= page) {
        ARRAY_PUSH(dirty->listed, 0);
        for (int i = 0; i < WORDS_PER_PAGE; i++) ARRAY_PUSH(dirty->bits, 0);
    }
    dirty->listed.items[page] = 1;
    ARRAY_PUSH(dirty->pages, page);
}

// Returns the word that holds the slot's dirty bit, and lists its page as dirty.
static inline uint64_t *get_dirty_word(tables *t, uint32_t slot) {
    dirty_poses *dirty = &t->dirty;
    const uint32_t page = slot / PH_PAGE_SIZE;
    if (page >= dirty->listed.count || !dirty->listed.items[page]) add_dirty_page(t, page);
    return &dirty->bits.items[slot / 64];
}

static void mark_subtree(tables *t, uint32_t root) {
    for (uint32_t slot = root; slot != NO_SLOT;) {
        uint64_t *word = get_dirty_word(t, slot);
        const uint64_t bit = (uint64_t)1 << slot % 64;
        const bool was_dirty = *word & bit;
        *word |= bit;
        slot =
            was_dirty ? tables_skip_subtree(t, slot, root) : tables_next_in_subtree(t, slot, root);
    }
}

static void record_move(tables *t, uint32_t slot) {
    t->latest_moves[t->move_count++ % MOVE_RING_SIZE] = slot;
}

void tables_mark_range_moved(tables *t, uint32_t first, uint32_t count) {
    record_move(t, NO_SLOT);
    t->dirty.unpropagated_in_ranges += count;
    for (uint32_t slot = first, end = first + count; slot < end;) {
        uint64_t *word = get_dirty_word(t, slot);
        if (slot % PH_PAGE_SIZE == 0 && end - slot >= PH_PAGE_SIZE) {
            memset(word, 0xff, WORDS_PER_PAGE * sizeof *word);
            slot += PH_PAGE_SIZE;
        } else {
            const uint32_t bit_count = PH_MIN(end - slot, 64 - slot % 64);
            *word |= UINT64_MAX >> (64 - bit_count) << slot % 64;
            slot += bit_count;
        }
    }
}

static void mark_slot(tables *t, uint32_t slot) {
    record_move(t, slot);
    if (is_dirty(t, slot)) return;
    *get_dirty_word(t, slot) |= (uint64_t)1 << slot % 64;
    ARRAY_PUSH(t->dirty.unpropagated, slot);
}

static inline void mark_run(tables *t) {
    const uint32_t first = t->dirty.run.first, end = t->dirty.run.end;
    t->dirty.run.first = end;
    if (end - first > MOVE_RING_SIZE) {
        tables_mark_range_moved(t, first, end - first);
    } else {
        for (uint32_t slot = first; slot < end; slot++) mark_slot(t, slot);
    }
}

void tables_start_run(tables *t, uint32_t slot) {
    mark_run(t);
    t->dirty.run.first = slot;
    t->dirty.run.end = slot + 1;
}

uint64_t tables_count_moves(tables *t) {
    mark_run(t);
    return t->move_count;
}

void tables_borrow_range(tables *t, uint32_t first, uint32_t count) {
    if (t->dirty.borrowed.count == 0) t->dirty.refreshed = false;
    ARRAY_PUSH(t->dirty.borrowed, (slot_range){first, count});
    tables_mark_range_moved(t, first, count);
}

void tables_reclaim_ranges(tables *t) {
    for (uint32_t i = 0; t->dirty.refreshed && i < t->dirty.borrowed.count; i++) {
        tables_mark_range_moved(t, t->dirty.borrowed.items[i].first,
                                t->dirty.borrowed.items[i].count);
    }
    t->dirty.borrowed.count = 0;
}

static void mark_children(tables *t, uint32_t parent) {
    for (uint32_t child = TABLES_READ(t, COLUMN_HIERARCHY, object_hierarchy, parent)->first_child;
         child; child = TABLES_READ(t, COLUMN_HIERARCHY, object_hierarchy, child - 1)->next) {
        if (!is_dirty(t, child - 1)) mark_subtree(t, child - 1);
    }
}

static void propagate_dirty(tables *t) {
    dirty_poses *dirty = &t->dirty;
    const uint32_t slot_count = tables_slot_count(t);
    if (dirty->unpropagated.count + dirty->unpropagated_in_ranges > slot_count / 2) {
        // Recomputing every matrix is faster than propagating this many dirty bits.
        tables_mark_range_moved(t, 0, slot_count);
    } else if (dirty->unpropagated_in_ranges > 0) {
        for (uint32_t i = 0; i < dirty->pages.count; i++) {
            const uint32_t first = dirty->pages.items[i] * PH_PAGE_SIZE;
            const object_hierarchy *hierarchy =
                TABLES_READ(t, COLUMN_HIERARCHY, object_hierarchy, first);
            for (uint32_t k = 0; k < PH_PAGE_SIZE; k++) {
                if (hierarchy[k].first_child && is_dirty(t, first + k)) mark_children(t, first + k);
            }
        }
    } else {
        for (uint32_t i = 0; i < dirty->unpropagated.count; i++)
            mark_children(t, dirty->unpropagated.items[i]);
    }
    dirty->unpropagated.count = dirty->unpropagated_in_ranges = 0;
}

static inline void flush_dirty(tables *t) {
    mark_run(t);
    if (t->dirty.unpropagated.count > 0 || t->dirty.unpropagated_in_ranges > 0) propagate_dirty(t);
}

// Refreshes dirty ancestors first, top down. Iterative, since the hierarchy can be very deep.
static void refresh_slot(tables *t, uint32_t slot) {
    t->dirty.chain.count = 0;
    for (; slot != NO_SLOT && is_dirty(t, slot); slot = tables_get_parent(t, slot)) {
        ARRAY_PUSH(t->dirty.chain, slot);
    }
    for (uint32_t parent = slot, i = t->dirty.chain.count; i-- > 0; parent = slot) {
        slot = t->dirty.chain.items[i];
        const ph_transform local = tables_transform(t, slot);
        ph_affine matrix = compose_one(local.at, local.rotation, local.scale);
        if (parent != NO_SLOT)
            apply_parent(TABLES_READ(t, COLUMN_MATRIX, ph_affine, parent), &matrix);
        *TABLES_WRITE(t, COLUMN_MATRIX, ph_affine, slot) = matrix;
        t->dirty.bits.items[slot / 64] &= ~((uint64_t)1 << slot % 64);
    }
}

static inline const ph_affine *get_updated_matrix(tables *t, uint32_t slot) {
    if (is_dirty(t, slot)) refresh_slot(t, slot);
    return TABLES_READ(t, COLUMN_MATRIX, ph_affine, slot);
}

const ph_affine *tables_get_matrix(tables *t, uint32_t slot) {
    t->dirty.refreshed = true;
    flush_dirty(t);
    return get_updated_matrix(t, slot);
}

// The pages that one thread refreshes. In a parallel refresh it may not read the matrices or the
// dirty bits of other pages, so it composes an ancestor there from the transforms, which gives the
// same bits. Past a limit it leaves the slot dirty, for the serial refresh that follows.
typedef struct refresh_task {
    tables *tables;
    uint32_t first_page, end_page; // those whose matrices it may read
    bool is_parallel;
    uint32_t composable_count; // the ancestors that it may still compose for the current page
    uint32_t ancestor_link;    // the slot + 1 of `ancestor`
    ph_affine ancestor;
    bool has_next_page;       // it may read the next page
    prefetch_queue *upcoming; // may be NULL
} refresh_task;

static const ph_affine *compose_ancestor(refresh_task *task, uint32_t slot) {
    if (task->ancestor_link == slot + 1) return &task->ancestor;
    const tables *t = task->tables;
    uint32_t chain[MAX_COMPOSED_ANCESTORS], depth = 0;
    for (uint32_t next = slot; next != NO_SLOT; next = tables_get_parent(t, next)) {
        if (task->composable_count == 0) return NULL;
        task->composable_count--;
        chain[depth++] = next;
    }
    for (uint32_t i = depth; i-- > 0;) {
        const ph_transform local = tables_transform(t, chain[i]);
        ph_affine matrix = compose_one(local.at, local.rotation, local.scale);
        if (i + 1 < depth) apply_parent(&task->ancestor, &matrix);
        task->ancestor = matrix;
    }
    task->ancestor_link = slot + 1;
    return &task->ancestor;
}

// Returns NULL if the child is to be left to the serial refresh.
static inline const ph_affine *get_parent_matrix(refresh_task *task, uint32_t slot) {
    tables *t = task->tables;
    if (!task->is_parallel) return get_updated_matrix(t, slot);
    const uint32_t page = slot / PH_PAGE_SIZE;
    const bool is_stored = page >= task->first_page && page < task->end_page && !is_dirty(t, slot);
    return is_stored ? TABLES_READ(t, COLUMN_MATRIX, ph_affine, slot)
                     : compose_ancestor(task, slot);
}

// A page's input and output rows.
typedef struct page_rows {
    const ph_vec3 *at, *scales;
    const ph_quat *rotations;
    const uint32_t *parents;
    ph_affine *matrices;
} page_rows;

// The caller opens the matrices before it writes them.
static page_rows get_page_rows(const tables *t, uint32_t first) {
    return (page_rows){TABLES_READ(t, COLUMN_POSITION, ph_vec3, first),
                       TABLES_READ(t, COLUMN_SCALE, ph_vec3, first),
                       TABLES_READ(t, COLUMN_ROTATION, ph_quat, first),
                       TABLES_READ(t, COLUMN_PARENT, uint32_t, first),
                       (ph_affine *)TABLES_READ(t, COLUMN_MATRIX, ph_affine, first)};
}

typedef struct page_refresh {
    uint8_t *dirty_bytes;
    page_rows rows, next_rows;
    prefetch_queue *upcoming; // may be NULL
} page_refresh;

// Leaves out the scales, which most pages share.
COMPOSE_INLINE void prefetch_batch(const page_refresh *page, size_t row) {
    const page_rows *next = &page->next_rows;
    prefetch_bytes(&next->at[row], LANES * sizeof *next->at);
    prefetch_bytes(&next->rotations[row], LANES * sizeof *next->rotations);
    prefetch_bytes(&next->parents[row], LANES * sizeof *next->parents);
    prefetch_bytes(&next->matrices[row], LANES * sizeof *next->matrices);
    if (page->upcoming) prefetch_queue_step(page->upcoming);
}

COMPOSE_INLINE void compose_batch(const page_refresh *page, size_t row, wide_affine *locals) {
    prefetch_batch(page, row);
    compose_eight(&page->rows.at[row], &page->rows.rotations[row], &page->rows.scales[row], locals);
}

// Whether the batch at `row` is all dirty, and its parent links all equal `links`.
COMPOSE_INLINE bool is_sibling_batch(const page_refresh *page, size_t row, __m256i links) {
    const __m256i parents = _mm256_loadu_si256((const __m256i *)&page->rows.parents[row]);
    return _mm256_movemask_epi8(_mm256_cmpeq_epi32(parents, links)) == -1 &&
           page->dirty_bytes[row / LANES] == UINT8_MAX;
}

// Refreshes the consecutive sibling batches from `row`, and returns the row after them. `parent` is
// NULL for roots. Out of line, so that `parent` stays in memory and leaves the registers free.
__attribute__((noinline)) static size_t refresh_siblings(const page_refresh *page, size_t row,
                                                         const wide_affine *parent) {
    const uint32_t *link = &page->rows.parents[row];
    do {
        wide_affine matrices;
        compose_batch(page, row, &matrices);
        if (parent) apply_wide_parent(parent, &matrices);
        store_eight(&matrices, &page->rows.matrices[row]);
        page->dirty_bytes[row / LANES] = 0;
        row += LANES;
    } while (row < PH_PAGE_SIZE && is_sibling_batch(page, row, _mm256_set1_epi32((int)*link)));
    return row;
}

// Refreshes the dirty slots of a batch with different parents, which may be in the batch.
static void refresh_mixed_batch(refresh_task *task, const page_refresh *page, size_t row) {
    wide_affine wide_locals;
    ph_affine locals[LANES];
    compose_batch(page, row, &wide_locals);
    store_eight(&wide_locals, locals);
    uint8_t *dirty = &page->dirty_bytes[row / LANES];
    uint32_t link = 0;
    const ph_affine *parent = NULL;
    for (uint32_t i = 0; i < LANES; i++) {
        if (!(*dirty >> i & 1)) continue;
        if (link != page->rows.parents[row + i]) {
            link = page->rows.parents[row + i];
            parent = link ? get_parent_matrix(task, link - 1) : NULL;
        }
        if (link && !parent) continue;
        ph_affine matrix = locals[i];
        if (parent) apply_parent(parent, &matrix);
        page->rows.matrices[row + i] = matrix;
        *dirty &= (uint8_t)~(1u << i);
    }
}

static page_refresh open_page(const refresh_task *task, uint32_t index) {
    tables *t = task->tables;
    const uint64_t *words = &t->dirty.bits.items[index * WORDS_PER_PAGE];
    if ((words[0] & words[1] & words[2] & words[3]) == UINT64_MAX) {
        store_replace_chunk(&t->store, COLUMN_MATRIX, index);
    } else {
        store_open_chunk(&t->store, COLUMN_MATRIX, index);
    }
    const uint32_t first = index * PH_PAGE_SIZE;
    const bool has_next_page = task->has_next_page && is_dirty(t, first + PH_PAGE_SIZE);
    return (page_refresh){get_dirty_byte(t, first), get_page_rows(t, first),
                          get_page_rows(t, first + has_next_page * PH_PAGE_SIZE), task->upcoming};
}

static void refresh_page(refresh_task *task, uint32_t index) {
    const page_refresh page = open_page(task, index);
    for (size_t row = 0; row < PH_PAGE_SIZE;) {
        const uint32_t link = page.rows.parents[row];
        const bool has_siblings = is_sibling_batch(&page, row, _mm256_set1_epi32((int)link));
        const ph_affine *parent = has_siblings && link ? get_parent_matrix(task, link - 1) : NULL;
        if (has_siblings && (parent || !link)) {
            wide_affine wide_parent;
            if (parent) broadcast_matrix(parent, &wide_parent);
            row = refresh_siblings(&page, row, parent ? &wide_parent : NULL);
            continue;
        }
        if (!has_siblings && page.dirty_bytes[row / LANES]) refresh_mixed_batch(task, &page, row);
        row += LANES;
    }
}

static void refresh_page_serially(tables *t, uint32_t page) {
    if (has_dirty_slot(t, page)) refresh_page(&(refresh_task){t, .has_next_page = true}, page);
}

static void refresh_page_range(void *context, uint32_t first, uint32_t end) {
    refresh_task task = {context, first, end, .is_parallel = true};
    for (uint32_t page = first; page < end; page++) {
        task.composable_count = MAX_COMPOSED_ANCESTORS;
        task.has_next_page = page + 1 < end;
        if (has_dirty_slot(task.tables, page)) refresh_page(&task, page);
    }
}

bool tables_begin_page_refreshes(tables *t) {
    if (t->dirty.borrowed.count > 0) return false;
    flush_dirty(t);
    store_open_rows(&t->store, COLUMN_MATRIX, tables_slot_count(t));
    return true;
}

void tables_refresh_page(tables *t, uint32_t first_page, uint32_t page, prefetch_queue *upcoming) {
    refresh_task task = {t,
                         first_page,
                         page + 1,
                         .is_parallel = true,
                         .has_next_page = upcoming != NULL,
                         .upcoming = upcoming};
    if (has_dirty_slot(t, page)) refresh_page(&task, page);
}

static void clear_dirty_pages(tables *t) {
    for (uint32_t i = 0; i < t->dirty.pages.count; i++) {
        const uint32_t page = t->dirty.pages.items[i];
        memset(&t->dirty.bits.items[page * WORDS_PER_PAGE], 0, WORDS_PER_PAGE * sizeof(uint64_t));
        t->dirty.listed.items[page] = 0;
    }
    t->dirty.pages.count = 0;
}

static void refresh_dirty_pages(tables *t) {
    const uint32_t *pages = t->dirty.pages.items, count = t->dirty.pages.count;
    uint32_t dirty_count = 0, end_page = 0;
    for (uint32_t i = 0; count >= MIN_PARALLEL_PAGES && i < count; i++) {
        dirty_count += has_dirty_slot(t, pages[i]);
        end_page = PH_MAX(end_page, pages[i] + 1);
    }
    if (dirty_count >= MIN_PARALLEL_PAGES && store_has_threads(&t->store)) {
        store_open_rows(&t->store, COLUMN_MATRIX, end_page * PH_PAGE_SIZE);
        store_run_parallel(&t->store, end_page, refresh_page_range, t);
    }
    for (uint32_t i = 0; i < count; i++) refresh_page_serially(t, pages[i]);
    clear_dirty_pages(t);
}

const ph_affine *tables_get_matrix_page(tables *t, uint32_t slot) {
    t->dirty.refreshed = true;
    flush_dirty(t);
    // The other pages are likely to be read next, and are needed by the end of the tick. What is
    // refreshed when must not depend on the thread count, or on a write through a borrowed pointer.
    if (t->dirty.pages.count >= MIN_PARALLEL_PAGES && t->dirty.borrowed.count == 0)
        refresh_dirty_pages(t);
    refresh_page_serially(t, slot / PH_PAGE_SIZE);
    return TABLES_READ(t, COLUMN_MATRIX, ph_affine, slot);
}

void tables_refresh_matrices(tables *t) {
    tables_reclaim_ranges(t);
    flush_dirty(t);
    refresh_dirty_pages(t);
}

void tables_reset_dirty_poses(tables *t) {
    clear_dirty_pages(t);
    t->dirty.run.first = t->dirty.run.end;
    t->dirty.borrowed.count = t->dirty.unpropagated.count = t->dirty.unpropagated_in_ranges = 0;
    record_move(t, NO_SLOT);
}

void tables_drop_matrices(tables *t, const tables *base) {
    store_assign_column(&t->store, COLUMN_MATRIX, &base->store);
}

void tables_recompute_matrices(tables *t, const tables *base) {
    static const uint32_t inputs[] = {COLUMN_PARENT, COLUMN_POSITION, COLUMN_ROTATION,
                                      COLUMN_SCALE};
    tables_drop_matrices(t, base);
    for (uint32_t first = 0; first < tables_slot_count(t); first += PH_PAGE_SIZE) {
        bool differs = false;
        for (size_t i = 0; i < PH_COUNT(inputs); i++) {
            differs |= store_read(&t->store, inputs[i], first) !=
                       store_read(&base->store, inputs[i], first);
        }
        if (differs)
            tables_mark_range_moved(t, first, PH_MIN(tables_slot_count(t) - first, PH_PAGE_SIZE));
    }
    tables_seal(t, base);
}
