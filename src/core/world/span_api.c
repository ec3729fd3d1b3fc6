// The public functions for bulk access to components.
#include "core/world/span_api.h"

#include "base/simd.h"

// A long span is probably followed by another.
static void prefetch_next_chunk(ph_world *world, uint32_t column, uint32_t first, uint32_t count) {
    if (count >= PH_PAGE_SIZE / 4) store_prefetch_after(&world->tables.store, column, first);
}

uint32_t span_measure(const store *s, uint32_t column, uint32_t first) {
    const uint8_t *flags = store_read_at(s, column + 1, STORE_POSITION(uint8_t, first));
    const uint32_t max_count = store_chunk_end(s, column, first) - first;
    const __m256i all_enabled = _mm256_set1_epi8(ENABLED);
    uint32_t count = 0;
    while (count + sizeof all_enabled <= max_count &&
           _mm256_testc_si256(_mm256_loadu_si256((const __m256i *)(flags + count)), all_enabled))
        count += sizeof all_enabled;
    while (count < max_count && (flags[count] & ENABLED)) count++;
    return count;
}

bool ph_span_next(ph_world *world, ph_span *span) {
    const tables *t = &world->tables;
    const uint32_t column = world_get_component_column(world, __func__, span->type);
    if (column == NO_COLUMN) return false;
    const uint32_t first =
        tables_next_component(t, column, span->first_slot + span->count, ENABLED);
    if (first == NO_SLOT) return false;
    const uint32_t count = span_measure(&t->store, column, first);
    // Flags are so quick to scan that the next chunk's would not arrive in time.
    prefetch_next_chunk(world, column + 1, first + 3 * PH_PAGE_SIZE, count);
    *span = (ph_span){span->type, first, count};
    return true;
}

uint32_t ph_component_count(ph_world *world, const ph_type *type) {
    const uint32_t column = world_get_component_column(world, "PH_HOW_MANY", type);
    if (column == NO_COLUMN) return 0;
    const store_column *flags = world->tables.store.columns.items[column + 1];
    const __m256i enabled = _mm256_set1_epi8(ENABLED);
    uint32_t count = 0;
    for (uint32_t page = 0; page < flags->chunk_count; page++) {
        const store_chunk *chunk = flags->chunks[page];
        for (size_t i = 0; chunk && i < PH_PAGE_SIZE / sizeof enabled; i++) {
            const __m256i masked = _mm256_load_si256((const __m256i *)chunk->data + i) & enabled;
            count += (uint32_t)__builtin_popcount(
                (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(masked, enabled)));
        }
    }
    return count;
}

// A span is plain data, so it may be stale or constructed by the game.
static bool check_span(ph_world *world, const char *call, const ph_span *span, uint32_t column) {
    if (column == NO_COLUMN) return false;
    const uint32_t first = span->first_slot;
    if (span->count > 0 && first < tables_slot_count(&world->tables) &&
        span->count <= store_chunk_end(&world->tables.store, column, first) - first) {
        return true;
    }
    world_fail(world, call, PH_OUT_OF_RANGE, "the span is not one that ph_span_next gave");
    return false;
}

ph_object ph_span_object(ph_world *world, const ph_span *span, uint32_t index) {
    if (index < span->count) return tables_handle(&world->tables, span->first_slot + index);
    world_fail(world, __func__, PH_OUT_OF_RANGE, "got the index %u in a span of %u", index,
               span->count);
    return (ph_object){0};
}

static const void *read_column(ph_world *world, const char *call, const ph_span *span,
                               uint32_t column) {
    if (!check_span(world, call, span, column)) return NULL;
    prefetch_next_chunk(world, column, span->first_slot, span->count);
    return world_borrow(world, column, span->first_slot);
}

static uint32_t get_span_column(ph_world *world, const char *call, const ph_span *span,
                                const ph_type *type) {
    if (type == span->type) return world_get_component_column(world, call, type);
    world_fail(world, call, PH_WRONG_TYPE, "the span is of %s, not of %s", span->type->name,
               type->name);
    return NO_COLUMN;
}

const void *ph_span_read(ph_world *world, const ph_span *span, const ph_type *type) {
    return read_column(world, "PH_SPAN_READ", span,
                       get_span_column(world, "PH_SPAN_READ", span, type));
}

void span_track_components(ph_world *world, uint32_t column, const ph_span *span) {
    for (uint32_t i = 0; column < FIXED_COLUMN_COUNT && i < span->count; i++)
        world_track_borrowed(world, column, span->first_slot + i);
}

void *ph_span_write(ph_world *world, const ph_span *span, const ph_type *type) {
    const char *call = "PH_SPAN_WRITE";
    if (world_check_writable(world, call) != PH_OK) return NULL;
    const uint32_t column = get_span_column(world, call, span, type);
    if (!check_span(world, call, span, column)) return NULL;
    world_flush_edits(world);
    span_track_components(world, column, span);
    return store_write(&world->tables.store, column, span->first_slot);
}

ph_status span_check_movable(ph_world *world, const char *call, const ph_span *span) {
    const uint32_t count = span_may_have_bodies(world) ? span->count : 0;
    ph_status status = PH_OK;
    for (uint32_t i = 0; status == PH_OK && i < count; i++)
        status = world_check_movable(world, call, span->first_slot + i);
    return status;
}

static void *write_pose(ph_world *world, const char *call, const ph_span *span, uint32_t column) {
    if (world_check_writable(world, call) != PH_OK || !check_span(world, call, span, column) ||
        span_check_movable(world, call, span) != PH_OK)
        return NULL;
    tables *t = &world->tables;
    tables_borrow_range(t, span->first_slot, span->count);
    ARRAY_PUSH(world->runtime->borrowed_poses,
               (borrowed_poses){column, span->first_slot, span->count});
    return store_write(&t->store, column, span->first_slot);
}

// x - x is nonzero only for an infinity or a NaN.
static bool all_finite(const float *numbers, size_t count) {
    __m256 bits = _mm256_setzero_ps();
    size_t i = 0;
#pragma GCC unroll 4
    for (; i + 8 <= count; i += 8) {
        const __m256 block = _mm256_loadu_ps(numbers + i);
        bits = _mm256_or_ps(bits, _mm256_sub_ps(block, block));
    }
    while (i < count && isfinite(numbers[i])) i++;
    return i == count && _mm256_movemask_ps(_mm256_cmp_ps(bits, bits, _CMP_UNORD_Q)) == 0;
}

bool span_is_finite(const store *s, uint32_t column, slot_range span) {
    const size_t axis_count = column == COLUMN_ROTATION ? 4 : 3;
    return all_finite(store_read(s, column, span.first), span.count * axis_count);
}

// Reverts to the value at the start of the tick, or to the identity for an object spawned since.
static void revert_pose(ph_world *world, uint32_t column, uint32_t slot) {
    tables *t = &world->tables;
    const tables *previous = &world->runtime->previous;
    const bool is_new = tables_find_slot(previous, tables_handle(t, slot)) == NO_SLOT;
    const ph_transform old = is_new ? PH_TRANSFORM_IDENTITY : tables_transform(previous, slot);
    ph_transform reverted = tables_transform(t, slot);
    if (column == COLUMN_POSITION) reverted.at = old.at;
    if (column == COLUMN_ROTATION) reverted.rotation = old.rotation;
    if (column == COLUMN_SCALE) reverted.scale = old.scale;
    tables_set_transform(t, slot, reverted);
    static const char *const calls[] = {[COLUMN_POSITION] = "ph_span_write_positions",
                                        [COLUMN_ROTATION] = "ph_span_write_rotations",
                                        [COLUMN_SCALE] = "ph_span_write_scales"};
    world_fail(world, calls[column], PH_OUT_OF_RANGE,
               "\"%s\" got NaN or infinity, expected finite numbers", tables_get_name(t, slot));
}

static void revert_non_finite_poses(ph_world *world, borrowed_poses borrowed) {
    const store *s = &world->tables.store;
    if (span_is_finite(s, borrowed.column, (slot_range){borrowed.first, borrowed.count})) return;
    for (uint32_t slot = borrowed.first; slot < borrowed.first + borrowed.count; slot++) {
        if (!span_is_finite(s, borrowed.column, (slot_range){slot, 1}))
            revert_pose(world, borrowed.column, slot);
    }
}

void world_validate_poses(ph_world *world) {
    world_runtime *run = world->runtime;
    store *s = &world->tables.store;
    const uint32_t count = run->borrowed_poses.count;
    run->borrowed_poses.count = 0;
    for (uint32_t k = 0; k < count; k++) {
        const borrowed_poses borrowed = run->borrowed_poses.items[k];
        const uint32_t page = borrowed.first / PH_PAGE_SIZE;
        prefetch_next_chunk(world, borrowed.column, borrowed.first, borrowed.count);
        revert_non_finite_poses(world, borrowed);
        // The callback that borrowed the page has returned, so it is hashed while in the cache.
        if (borrowed.count == PH_PAGE_SIZE && store_find_open_chunk(s, borrowed.column, page))
            store_seal_chunk(s, borrowed.column, page, &run->previous.store);
    }
}

const ph_vec3 *ph_span_positions(ph_world *world, const ph_span *span) {
    return read_column(world, __func__, span, COLUMN_POSITION);
}
const ph_quat *ph_span_rotations(ph_world *world, const ph_span *span) {
    return read_column(world, __func__, span, COLUMN_ROTATION);
}
const ph_vec3 *ph_span_scales(ph_world *world, const ph_span *span) {
    return read_column(world, __func__, span, COLUMN_SCALE);
}
ph_vec3 *ph_span_write_positions(ph_world *world, const ph_span *span) {
    return write_pose(world, __func__, span, COLUMN_POSITION);
}
ph_quat *ph_span_write_rotations(ph_world *world, const ph_span *span) {
    return write_pose(world, __func__, span, COLUMN_ROTATION);
}
ph_vec3 *ph_span_write_scales(ph_world *world, const ph_span *span) {
    return write_pose(world, __func__, span, COLUMN_SCALE);
}

const ph_affine *ph_span_matrices(ph_world *world, const ph_span *span) {
    if (!check_span(world, __func__, span, COLUMN_MATRIX)) return NULL;
    return tables_get_matrix_page(&world->tables, span->first_slot);
}
