#include "memory/game_memory.h"

#include "memory/game_heap.h"
#include "memory/global_access.h"
#include "memory/libc_state.h"
#include "memory/memory_snapshot.h"
#include "memory/start_changes.h"
#include "memory/system_statics.h"
#include "platform/absent_threads.h"

ph_status game_memory_add_game(const ph_game *game, const ph_project *project,
                               const game_memory_observer *observer, ph_problems *problems) {
    static bool is_created;
    if (!is_created) {
        if (!game_heap_create((size_t)project->heap_limit_mib << 20) || !libc_state_create()) {
            ph_error err;
            ph_error_set(&err, PH_UNAVAILABLE,
                         "the address space for the game's heap can't be reserved; raise "
                         "`ulimit -v`, or lower game.heap_limit_mib from %u",
                         project->heap_limit_mib);
            ph_problems_add(problems, PH_ERROR, &err);
            return err.code;
        }
        generation_set_observer(observer);
        streams_start_observing();
        is_created = true;
    }
    generation_add(game, project, problems);
    return PH_OK;
}

bool game_memory_is_game_in_use(const ph_game *game) {
    const game_generation *generation = generation_find(game);
    const game_memory_observer *observer = generation_get_observer();
    return observer->is_in_use && observer->is_in_use(generation->binaries.items[0]);
}

void game_memory_remove_game(const ph_game *game) { generation_remove(game); }

// Of the game's systems. In a seek to other code, they attach before that code's memory is
// restored.
static const game_generation *attached_generation;

static void activate_generation(const game_generation *generation) {
    attached_generation = generation;
    const game_memory_observer *observer = generation_get_observer();
    if (observer->activating) observer->activating(generation);
}

static void begin_play(const ph_game *game) {
    activate_generation(generation_find(game));
    generation_set_running(attached_generation);
    generation_observe_streams(game);
    generation_redirect_plugins();
}

typedef enum static_owner { OWNER_THREADS, OWNER_SYSTEM } static_owner;

// `context` is the static_owner.
static void exclude_changed_units(void *context, uintptr_t address, uint64_t before,
                                  uint64_t after) {
    // A pointer is excluded whole, since some of its bytes may be equal by chance.
    const bool is_pointer = os_is_likely_pointer(before) || os_is_likely_pointer(after);
    const bool is_of_system = *(const static_owner *)context == OWNER_SYSTEM;
    const size_t unit_size = is_pointer ? sizeof before : is_of_system ? sizeof(int) : sizeof(bool);
    for (size_t i = 0; i < sizeof before; i += unit_size) {
        const uint8_t *original = (const uint8_t *)&before + i;
        if (memcmp(original, (const uint8_t *)&after + i, unit_size) == 0) continue;
        if (is_of_system) {
            system_statics_add(address + i, unit_size, original);
        } else {
            game_memory_exclude(address + i, unit_size);
        }
    }
}

static void exclude_changed_statics(const ph_memory_snapshot *before,
                                    const ph_memory_snapshot *after, static_owner owner) {
    for (uint32_t i = REGION_FIRST_BINARY; i < before->region_count; i++) {
        region_visit_changed_words(generation_get_region(before->generation, i), before->regions[i],
                                   after->regions[i], exclude_changed_units, &owner);
    }
}

static void run_quiesce(void *world) { game_memory_get_generation()->game->quiesce(world); }

static void quiesce_absent_threads(ph_world *world) {
    const game_generation *generation = game_memory_get_generation();
    os_binary_list binaries = {0};
    for (uint32_t i = 0; i < generation->binaries.count; i++)
        ARRAY_PUSH(binaries, generation->binaries.items[i]->loaded);
    os_call_without_threads(&binaries, "ph_lease_end", run_quiesce, world);
    ARRAY_FREE(binaries);
}

// The statics that `quiesce` changes describe the game's threads, so they must not rewind.
static void call_quiesce(ph_world *world, void (*quiesce)(ph_world *world), bool has_lease) {
    // A thread without a lease needs its locks.
    if (!has_lease && exclusions_has_running_thread()) return;
    ph_memory_snapshot *before = snapshot_save_statics(game_memory_get_generation());
    (has_lease ? quiesce : quiesce_absent_threads)(world);
    ph_memory_snapshot *after = snapshot_save_statics(game_memory_get_generation());
    exclude_changed_statics(before, after, OWNER_THREADS);
    snapshot_release(before);
    snapshot_release(after);
}

// A system may keep its external blocks in statics. The statics that a callback changes as it
// allocates, such as a capacity, describe those blocks, so they must not rewind either.
static void watch_system_statics(bool is_entering) {
    static ph_memory_snapshot *before;
    static uint64_t allocation_count;
    if (is_entering) {
        before = snapshot_save_statics(attached_generation);
        allocation_count = game_heap_count_external_allocations();
        return;
    }
    PH_ASSERT(before);
    if (game_heap_count_external_allocations() != allocation_count) {
        ph_memory_snapshot *after = snapshot_save_statics(attached_generation);
        if (snapshot_has_found_external_pointer())
            exclude_changed_statics(before, after, OWNER_SYSTEM);
        snapshot_release(after);
    }
    snapshot_release(before);
}

static void set_scope(ph_memory_scope scope) {
    const ph_memory_scope *previous = game_heap_get_scope();
    if (scope.phase == PH_MEMORY_PRESENTING && previous->phase != scope.phase)
        libc_state_reset_frame_clock();
    if (scope.is_external != previous->is_external) watch_system_statics(scope.is_external);
    if (scope.phase == PH_MEMORY_IDLE && previous->phase == PH_MEMORY_SIMULATING)
        start_changes_finish();
    game_heap_set_scope(scope);
}

static void prepare_start(int64_t unix_seconds) {
    libc_state_set_start_time(unix_seconds);
    start_changes_begin();
}

static void finish_tick(void) {
    game_heap_finish_tick();
    streams_flush();
}

static void reset_game(const ph_game *game) {
    const game_generation *from = game_memory_get_generation(), *to = generation_find(game);
    for (uint32_t i = 0; i < from->binaries.count; i++) {
        const game_binary *binary = from->binaries.items[i];
        if (!generation_has_binary(to, binary))
            system_statics_reset((address_range){binary->loaded.begin, binary->loaded.end});
    }
    activate_generation(to);
    address_range_list excluded = exclusions_list_statics();
    for (uint32_t i = 0; i < to->binaries.count; i++) {
        tracked_region *statics = &to->binaries.items[i]->statics;
        if (generation_has_binary(from, to->binaries.items[i])) continue;
        region_capture(statics);
        region_restore(statics, statics->initial, &excluded);
    }
    ARRAY_FREE(excluded);
}

static ph_status swap_game(const ph_game *game, ph_problems *report, ph_error *err) {
    const game_generation *from = game_memory_get_generation(), *to = generation_find(game);
    reset_game(game); // since a seek can pass the same reload again
    game_heap_discard_deferred();
    const game_memory_observer *observer = generation_get_observer();
    const ph_status status = observer->migrate ? observer->migrate(from, to, report, err) : PH_OK;
    if (status == PH_OK) generation_set_running(to);
    return status;
}

const ph_memory_hooks game_memory_hooks = {
    .begin_play = begin_play,
    .set_start_time = prepare_start,
    .set_scope = set_scope,
    .count_external_allocations = game_heap_count_external_allocations,
    .finish_tick = finish_tick,
    .call_quiesce = call_quiesce,
    .reset_game = reset_game,
    .swap_game = swap_game,
    .save = snapshot_save,
    .restore = snapshot_restore,
    .retain = snapshot_retain,
    .release = snapshot_release,
    .get_unshared_size = snapshot_get_unshared_size,
    .find_difference = snapshot_find_difference,
    .get_global = global_get_value,
    .set_global = global_set_value,
    .encode = snapshot_encode,
    .decode = snapshot_decode,
};
