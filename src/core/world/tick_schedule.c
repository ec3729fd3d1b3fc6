// Runs the phases of a tick in order.
#include "core/world/world_memory.h"

enum { COST_GAME, COST_WORLD, COST_SYSTEMS };

static void start_profiler(world_runtime *run) {
    world_profiler *profiler = &run->profiler;
    if (!profiler->clock.now) return;
    profiler->costs.count = 0;
    ARRAY_PUSH(profiler->costs, (ph_cost){.name = "game"});
    ARRAY_PUSH(profiler->costs, (ph_cost){.name = "world"});
    for (uint32_t i = 0; i < run->systems.running.count; i++)
        ARRAY_PUSH(profiler->costs, (ph_cost){.name = run->systems.running.items[i].system->name});
    profiler->behaviour_costs.count = 0;
    for (uint32_t i = 0; i < run->behaviours.count; i++) {
        const ph_type *type = run->behaviours.items[i].behaviour->type;
        ARRAY_PUSH(profiler->behaviour_costs, (ph_cost){.name = type->name});
    }
    profiler->last = world_clock_now(profiler->clock);
}

// Adds the time since the previous call to the cost at `cost_index`.
static void record_cost(ph_world *world, uint32_t cost_index) {
    world_profiler *profiler = &world->runtime->profiler;
    if (!profiler->clock.now || world->access != ACCESS_SIMULATE) return;
    const double now = world_clock_now(profiler->clock);
    profiler->costs.items[cost_index].seconds += now - profiler->last;
    profiler->last = now;
}

const ph_cost *world_get_costs(const ph_world *world, uint32_t *count) {
    *count = world->runtime->profiler.costs.count;
    return world->runtime->profiler.costs.items;
}

const ph_cost *world_get_behaviour_costs(const ph_world *world, uint32_t *count) {
    *count = world->runtime->profiler.behaviour_costs.count;
    return world->runtime->profiler.behaviour_costs.items;
}

// After a crash, frames run none of the game's systems.
static uint32_t count_active_systems(const world_runtime *run) {
    return run->frames_suspended ? run->systems.engine_count : run->systems.running.count;
}

void world_run_phase(ph_world *world, ph_phase phase) {
    const system_registry *registry = &world->runtime->systems;
    for (uint32_t i = 0; i < registry->steps[phase].count; i++) {
        const system_step step = registry->steps[phase].items[i];
        if (step.owner >= count_active_systems(world->runtime)) return;
        const bool has_entered = world_enter_system(world, step.owner);
        world->runtime->running_system = registry->running.items[step.owner].system->name;
        step.run(world, step.self);
        world->runtime->running_system = NULL;
        world_leave_system(world, has_entered);
        record_cost(world, COST_SYSTEMS + step.owner);
    }
}

void world_present_systems(ph_world *world, ph_frame *frame) {
    for (uint32_t i = 0; i < count_active_systems(world->runtime); i++) {
        const running_system running = world->runtime->systems.running.items[i];
        if (!running.system->present) continue;
        const bool has_entered = world_enter_system(world, i);
        running.system->present(world, running.self, frame);
        world_leave_system(world, has_entered);
    }
}

void world_notify(ph_world *world, ph_change_kind kind, uint32_t slot, const ph_type *type) {
    const ph_change change = {kind, tables_handle(&world->tables, slot), type};
    for (uint32_t i = 0; i < world->runtime->systems.running.count; i++) {
        const running_system running = world->runtime->systems.running.items[i];
        if (!running.system->changed) continue;
        const bool has_entered = world_enter_system(world, i);
        running.system->changed(world, running.self, &change);
        world_leave_system(world, has_entered);
    }
}

world_outcome *world_get_outcome(ph_world *world) { return &world->runtime->outcome; }
world_pacing *world_get_pacing(ph_world *world) { return &world->runtime->pacing; }

void world_restart_interpolation(ph_world *world) {
    tables_assign(&world->runtime->previous, &world->tables);
    tables_drop_matrices(&world->runtime->previous, scene_get_tables(world->scene));
    world->runtime->teleported.count = 0;
    world->runtime->camera_teleported = false;
}

void world_open(ph_world *world) {
    ph_arena_reset(&world->scratch);
    memset(world->runtime->min_free_rows, 0, sizeof world->runtime->min_free_rows);
    world->access = ACCESS_SIMULATE;
    world_set_memory_scope(world, PH_MEMORY_SIMULATING, false);
}

void world_close(ph_world *world) {
    world_validate_borrowed(world);
    storage_copy_to_world(world);
    systems_hash(world);
    tables_seal(&world->tables, &world->runtime->previous);
    world->access = ACCESS_READ;
    world_set_memory_scope(world, PH_MEMORY_IDLE, false);
}

void world_begin_tick(ph_world *world) {
    start_profiler(world->runtime);
    world->runtime->frames_suspended = false;
    world_restart_interpolation(world);
    world->runtime->outcome.quit = world->runtime->outcome.failed = false;
    world_open(world);
    world_write_state(world)->tick++;
}

// Notifies systems of the game's pending writes, then runs `phase`.
static void run_tick_phase(ph_world *world, ph_phase phase) {
    world_validate_borrowed(world);
    world_run_phase(world, phase);
}

void world_finish_tick(ph_world *world) {
    const ph_game *game = world->game;
    world_apply_commands(world);
    tables_remove_orphans(&world->tables);
    record_cost(world, COST_WORLD);
    run_tick_phase(world, PH_PHASE_EARLY_UPDATE);
    run_tick_phase(world, PH_PHASE_INPUT);
    world_start_behaviours(world);
    if (game && game->tick) game->tick(world);
    tables_reclaim_ranges(&world->tables);
    world_start_behaviours(world);
    world_run_fixed_updates(world);
    tables_reclaim_ranges(&world->tables);
    record_cost(world, COST_GAME);

    world_state *state = world_write_state(world);
    state->unfrozen_ticks += !state->frozen;
    run_tick_phase(world, PH_PHASE_FIXED_UPDATE);
    coroutines_run_tick(world);
    tables_reclaim_ranges(&world->tables);
    record_cost(world, COST_GAME);
    tables_list_resize(&world->tables, &ph_type_ph_event, &state->events.list, 0);
    run_tick_phase(world, PH_PHASE_PHYSICS);
    world_deliver_events(world);
    record_cost(world, COST_GAME);
    run_tick_phase(world, PH_PHASE_ANIMATION);
    tables_refresh_matrices(&world->tables);
    if (world->runtime->memory) world->runtime->memory->finish_tick();
    record_cost(world, COST_WORLD);
    world_close(world);
}
