// Runs the game's behaviours: types in the order listed, and objects in slot order.
#include "core/world/world_runtime.h"

#include "core/store/prefetch_queue.h"

// Marks the enabled components of `column` as started, a page at a time.
static void clear_start_flags(tables *t, uint32_t column) {
    for (uint32_t slot = 0;
         (slot = tables_next_component(t, column, slot, START_PENDING)) != NO_SLOT;) {
        slot -= slot % PH_PAGE_SIZE;
        uint8_t *flags = TABLES_WRITE(t, column + 1, uint8_t, slot);
        for (uint32_t i = 0; i < PH_PAGE_SIZE; i++)
            flags[i] &= flags[i] & ENABLED ? (uint8_t)~START_PENDING : UINT8_MAX;
        slot += PH_PAGE_SIZE;
    }
}

static void run_start_callbacks(ph_world *world, running_behaviour running) {
    tables *t = &world->tables;
    FOR_EACH_COMPONENT (slot, t, running.column, START_PENDING) {
        if (!(tables_get_flags(t, running.column, slot) & ENABLED)) continue;
        *TABLES_WRITE(t, running.column + 1, uint8_t, slot) &= (uint8_t)~START_PENDING;
        running.behaviour->start(world, tables_handle(t, slot));
    }
}

void world_start_behaviours(ph_world *world) {
    if (!world_read_state(world)->has_fresh_components) return;
    world_write_state(world)->has_fresh_components = false;
    for (uint32_t i = 0; i < world->runtime->behaviours.count; i++) {
        const running_behaviour running = world->runtime->behaviours.items[i];
        const double start = profiler_begin_behaviour(&world->runtime->profiler);
        if (running.behaviour->start) {
            run_start_callbacks(world, running);
        } else {
            clear_start_flags(&world->tables, running.column);
        }
        profiler_end_behaviour(&world->runtime->profiler, i, start);
    }
}

void world_stop_behaviours(ph_world *world) {
    for (uint32_t i = 0; i < world->runtime->behaviours.count; i++) {
        const running_behaviour running = world->runtime->behaviours.items[i];
        if (!running.behaviour->destroy) continue;
        FOR_EACH_COMPONENT (slot, &world->tables, running.column, PRESENT) {
            world_end_behaviour(world, running.column, slot);
        }
    }
}

// Updates consecutive running components from `first`, within one chunk. Returns the first slot not
// updated. `flags` is borrowed, so it reflects a callback disabling a later object.
static uint32_t run_fixed_update_range(ph_world *world, running_behaviour running, uint32_t first,
                                       prefetch_queue *prefetches) {
    const tables *t = &world->tables;
    const uint8_t *flags = world_borrow(world, running.column + 1, first);
    const object_record *record = world_borrow(world, COLUMN_RECORD, first);
    const uint8_t *component = world_borrow(world, running.column, first);
    const bool page_has_bodies = store_get_chunk(&t->store, COLUMN_BODY + 1, first / PH_PAGE_SIZE);
    const uint32_t end = store_chunk_end(&t->store, running.column, first);
    const size_t size = running.behaviour->type->size;
    if (first == 0 || first == store_chunk_end(&t->store, running.column, first - 1)) {
        prefetches->count = 0; // what remains of this chunk is no longer worth prefetching
        store_prefetch_after(&world->tables.store, running.column + 1, first);
        store_prefetch_after(&world->tables.store, COLUMN_RECORD, first);
        store_prefetch_after(&world->tables.store, running.column, first);
    }
    void (*const fixed_update)(ph_world *, ph_object) = running.behaviour->fixed_update;
    // In a page with a body, every object takes the full check before it moves.
    const uint32_t needs_check_mask =
        page_has_bodies ? RECORD_ALIVE : RECORD_PREFAB_INSTANCE | RECORD_BODY_GROUP;
    const uint32_t session = t->session;
    world->updating = (update_context){
        .session = session, .type = running.behaviour->type, .column = running.column};
    uint32_t slot = first;
    for (; slot < end && has_running_flags(*flags); slot++, flags++, record++, component += size) {
        const uint64_t identity = (uint64_t)record->generation << 32 | slot;
        world->updating.identity = identity;
        world->updating.component = component;
        world->updating.moves_freely = !(record->flags & needs_check_mask);
        fixed_update(world, object_from_identity(identity, session));
        if (slot % PREFETCH_STEP_LINES == 0) prefetch_queue_step(prefetches);
    }
    world->updating = (update_context){0};
    return slot;
}

void world_run_fixed_updates(ph_world *world) {
    prefetch_queue *prefetches = store_enable_prefetch_queue(world->tables.store.pool);
    for (uint32_t i = 0; i < world->runtime->behaviours.count; i++) {
        const running_behaviour running = world->runtime->behaviours.items[i];
        if (!running.behaviour->fixed_update ||
            (running.behaviour->freezes && ph_world_frozen(world)))
            continue;
        const double start = profiler_begin_behaviour(&world->runtime->profiler);
        for (uint32_t slot = 0;
             (slot = find_next_running(&world->tables, running.column, slot)) != NO_SLOT;) {
            slot = run_fixed_update_range(world, running, slot, prefetches);
        }
        profiler_end_behaviour(&world->runtime->profiler, i, start);
    }
    store_disable_prefetch_queue(world->tables.store.pool);
}

void world_run_updates(ph_world *world, bool late, float seconds) {
    const tables *t = &world->tables;
    for (uint32_t i = 0; i < world->runtime->behaviours.count; i++) {
        const running_behaviour running = world->runtime->behaviours.items[i];
        void (*update)(ph_world *, ph_object, float) =
            late ? running.behaviour->late_update : running.behaviour->update;
        if (!update) continue;
        for (uint32_t slot = 0; (slot = find_next_running(t, running.column, slot)) != NO_SLOT;
             slot++) {
            update(world, tables_handle(t, slot), seconds);
        }
    }
}

static void deliver_collision(ph_world *world, running_behaviour running, ph_object self,
                              ph_object other, const ph_event *event) {
    if (tables_find_slot(&world->tables, self) != NO_SLOT &&
        is_running(&world->tables, running.column, self.slot)) {
        running.behaviour->collision(world, self, other, event);
    }
}

void world_deliver_events(ph_world *world) {
    uint32_t count;
    const ph_event *events = ph_world_events(world, &count);
    if (count == 0 || !world->game) return;
    if (world->game->events) world->game->events(world, events, count);
    for (uint32_t i = 0; i < world->runtime->behaviours.count; i++) {
        const running_behaviour running = world->runtime->behaviours.items[i];
        if (!running.behaviour->collision) continue;
        const double start = profiler_begin_behaviour(&world->runtime->profiler);
        for (uint32_t k = 0; k < count; k++) {
            deliver_collision(world, running, events[k].a, events[k].b, &events[k]);
            deliver_collision(world, running, events[k].b, events[k].a, &events[k]);
        }
        profiler_end_behaviour(&world->runtime->profiler, i, start);
    }
}
