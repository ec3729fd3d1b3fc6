// The game's allocator and page tracking, against a model.
#include "memory/heap_arena.h"
#include "support/test.h"

#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ARENA_LIMIT = 32 << 20, MODEL_SIZE = 300 };

typedef struct model_block {
    uint8_t *data;
    size_t size;
    uint8_t fill;
} model_block;

typedef struct heap_model {
    model_block blocks[MODEL_SIZE];
    uint64_t random;
} heap_model;

// Arenas are never destroyed, so each has its own address.
static heap_arena *create_arena(void) {
    static heap_arena arenas[8];
    static uint32_t count;
    heap_arena *arena = &arenas[count++];
    REQUIRE(arena_create(arena, 0x6b0000000000 + count * MAX_ARENA_BYTES, ARENA_LIMIT));
    return arena;
}

static bool is_filled(const uint8_t *data, size_t size, uint8_t fill) {
    return size == 0 || (data[0] == fill && memcmp(data, data + 1, size - 1) == 0);
}

static void run_random_calls(heap_arena *arena, heap_model *model, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        model_block *block = &model->blocks[test_random(&model->random, MODEL_SIZE)];
        const size_t size = test_random(&model->random, 2u << test_random(&model->random, 18));
        if (!block->data) {
            const size_t alignment = (size_t)1 << test_random(&model->random, i % 8 ? 5 : 19);
            block->data = arena_allocate(arena, size, alignment, true);
            REQUIRE(block->data && (uintptr_t)block->data % PH_MAX(alignment, 16) == 0);
            REQUIRE(is_filled(block->data, size, 0));
        } else {
            REQUIRE(is_filled(block->data, block->size, block->fill));
            if (!arena_resize(arena, block->data, size)) {
                arena_release(arena, block->data);
                *block = (model_block){0};
                continue;
            }
        }
        *block = (model_block){block->data, size, (uint8_t)i};
        memset(block->data, block->fill, size);
    }
}

static void add_to_totals(void *context, heap_block block) {
    heap_totals *totals = context;
    *totals = (heap_totals){totals->block_count + 1, totals->byte_count + block.size};
}

static void require_model(heap_arena *arena, const heap_model *model) {
    heap_totals expected = {0}, visited = {0};
    for (const model_block *b = model->blocks; b != model->blocks + MODEL_SIZE; b++) {
        if (!b->data) continue;
        heap_block found;
        REQUIRE(is_filled(b->data, b->size, b->fill));
        REQUIRE(arena_find_block(arena, (uintptr_t)b->data + b->size, &found));
        REQUIRE(found.address == (uintptr_t)b->data && found.size == b->size);
        add_to_totals(&expected, found);
    }
    arena_visit_blocks(arena, add_to_totals, &visited);
    const heap_totals counted = arena_get_totals(arena);
    assert_memory_equal(&visited, &expected, sizeof expected);
    assert_memory_equal(&counted, &expected, sizeof expected);
    arena_check_next_blocks(arena);
}

typedef struct arena_capture {
    page_tree *metadata, *blocks;
    heap_model model;
} arena_capture;

static arena_capture capture_arena(heap_arena *arena, const heap_model *model) {
    region_capture(&arena->metadata);
    region_capture(&arena->blocks);
    return (arena_capture){page_tree_retain(arena->metadata.contents),
                           page_tree_retain(arena->blocks.contents), *model};
}

static void release_capture(const arena_capture *capture) {
    page_tree_release(capture->metadata);
    page_tree_release(capture->blocks);
}

TEST(a_restored_arena_has_its_blocks_and_repeats_its_addresses) {
    enum { CAPTURE_COUNT = 6, CALL_COUNT = 500 };
    heap_arena *arena = create_arena();
    heap_model model = {.random = 1};
    arena_capture captures[CAPTURE_COUNT];
    for (size_t i = 0; i < CAPTURE_COUNT; i++) {
        captures[i] = capture_arena(arena, &model);
        run_random_calls(arena, &model, CALL_COUNT);
        require_model(arena, &model);
    }
    static const size_t order[] = {3, 0, 4, 1};
    for (const size_t *i = order; i != order + PH_COUNT(order); i++) {
        region_capture(&arena->metadata);
        region_capture(&arena->blocks);
        region_restore(&arena->metadata, captures[*i].metadata, &(address_range_list){0});
        region_restore(&arena->blocks, captures[*i].blocks, &(address_range_list){0});
        model = captures[*i].model;
        require_model(arena, &model);
        run_random_calls(arena, &model, CALL_COUNT);
        for (size_t k = 0; k < MODEL_SIZE; k++)
            assert_ptr_equal(model.blocks[k].data, captures[*i + 1].model.blocks[k].data);
    }
    for (size_t i = 0; i < CAPTURE_COUNT; i++) release_capture(&captures[i]);
}

static void count_page(void *count, size_t index, const memory_page *a, const memory_page *b) {
    (void)index, (void)a, (void)b;
    ++*(size_t *)count;
}

static size_t count_captured_pages(tracked_region *region) {
    page_tree *before = page_tree_retain(region->contents);
    region_capture(region);
    size_t count = 0;
    page_tree_visit_unshared(before, region->contents, count_page, &count);
    page_tree_release(before);
    return count;
}

TEST(a_capture_copies_the_pages_that_the_process_a_system_call_or_a_fork_wrote) {
    heap_arena *arena = create_arena();
    uint8_t *block = arena_allocate(arena, 4 << 20, 1, false);
    memset(block, 1, 4 << 20);
    count_captured_pages(&arena->blocks);
    int pipe_ends[2];
    REQUIRE(pipe(pipe_ends) == 0 && write(pipe_ends[1], "x", 1) == 1);
    REQUIRE(read(pipe_ends[0], block + (3 << 20), 1) == 1);
    close(pipe_ends[0]);
    close(pipe_ends[1]);
    block[0] = 2;

    // With no descriptors, userfaultfd is unavailable.
    for (int is_tracked = 0; is_tracked <= 1; is_tracked++) {
        const pid_t child = fork();
        if (child == 0) {
            if (!is_tracked) setrlimit(RLIMIT_NOFILE, &(struct rlimit){0});
            block[1 << 20] = 3;
            _exit((int)count_captured_pages(&arena->blocks));
        }
        int status;
        REQUIRE(waitpid(child, &status, 0) == child && WIFEXITED(status));
        assert_int_equal(WEXITSTATUS(status), 3);
    }
    assert_int_equal(count_captured_pages(&arena->blocks), 2);
    assert_int_equal(count_captured_pages(&arena->blocks), 0);
}

TEST(memory_that_small_blocks_used_serves_a_large_one_up_to_the_limit) {
    heap_arena *arena = create_arena();
    void **last = NULL;
    for (void **block; (block = arena_allocate(arena, 1000, 1, false)); last = block) *block = last;
    REQUIRE(arena_get_totals(arena).byte_count > ARENA_LIMIT / 10 * 9);
    for (void **next; last; last = next) {
        next = *last;
        arena_release(arena, last);
    }
    REQUIRE(!arena_allocate(arena, ARENA_LIMIT, 1, false));
    REQUIRE(!arena_allocate(arena, SIZE_MAX, 1, false));
    REQUIRE(arena_allocate(arena, ARENA_LIMIT / 2, 1, false));
}

typedef enum misuse { OVERFLOW_AND_FREE, OVERFLOW_ONLY, DOUBLE_FREE, INTERIOR_FREE } misuse;

static const char *run_misuse(heap_arena *arena, misuse kind, size_t size) {
    const char *path = test_path("errors");
    const pid_t child = fork();
    if (child == 0) {
        signal(SIGABRT, _exit);
        setvbuf(freopen(path, "w", stderr), NULL, _IONBF, 0);
        uint8_t *block = arena_allocate(arena, size, 1, false);
        if (kind <= OVERFLOW_ONLY) block[size] = 0;
        if (kind == OVERFLOW_ONLY) arena_check_next_blocks(arena);
        if (kind == DOUBLE_FREE) arena_release(arena, block);
        if (kind != OVERFLOW_ONLY) arena_release(arena, kind == INTERIOR_FREE ? block + 8 : block);
        _exit(0);
    }
    int status;
    REQUIRE(waitpid(child, &status, 0) == child && WEXITSTATUS(status) == SIGABRT);
    return (const char *)test_read(path).data;
}

TEST(each_misuse_of_a_block_aborts_with_its_cause) {
    heap_arena *arena = create_arena();
    static const size_t sizes[] = {0, 24, 100, 16376, 65536};
    for (const size_t *size = sizes; size != sizes + PH_COUNT(sizes); size++) {
        assert_contains(run_misuse(arena, OVERFLOW_AND_FREE, *size), "heap overflow");
        assert_contains(run_misuse(arena, OVERFLOW_ONLY, *size), "heap overflow");
        assert_contains(run_misuse(arena, DOUBLE_FREE, *size), "double free");
        assert_contains(run_misuse(arena, INTERIOR_FREE, *size), "invalid pointer");
    }
}
