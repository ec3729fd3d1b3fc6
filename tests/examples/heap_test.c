#include "example_fixture.h"

#include "heap_calls.h"
#include "spinning.h"
#include "workload.h"

static uint64_t count_steady_heap_calls(const char *path, const ph_game *game) {
    const uint32_t warm_up =
        300; // the journal doubles its capacity, then needs no more for a while
    example_run *run = example_start(path, game);
    for (uint32_t tick = 0; tick < warm_up + 60; tick++) {
        if (tick == warm_up) heap_calls_start();
        example_step(run, 1);
        ph_session_hash(run->session);
    }
    const uint64_t calls = heap_calls_stop();
    example_stop(run);
    return calls;
}

static const char *write_crowd(void) {
    return workload_write(test_arena(),
                          (workload){WORKLOAD_CROWD, 2000, "spinner", test_directory()});
}

TEST(the_counter_sees_the_heap_calls_of_the_library) {
    ph_buffer buffer = {0};
    heap_calls_start();
    ph_buffer_extend(&buffer, 1);
    ph_buffer_free(&buffer);
    assert_int_equal(heap_calls_stop(), 2);
}

TEST(a_steady_tick_of_spans_makes_no_heap_call) {
    assert_int_equal(count_steady_heap_calls(write_crowd(), &spin_by_spans), 0);
}

TEST(a_steady_tick_of_behaviours_makes_no_heap_call) {
    assert_int_equal(count_steady_heap_calls(write_crowd(), &spin_by_behaviours), 0);
}
