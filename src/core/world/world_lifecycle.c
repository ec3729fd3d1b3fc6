// Creates, starts, stops and destroys a world.
#include "core/world/world_memory.h"

#include "base/problem_list.h"
#include "core/world/prebuilt_components.h"
#include "core/world/unknown_components.h"

#include <playhead/describe.h>

ph_world *world_create_read_only(const ph_scene *scene) {
    ph_world *world = HEAP_NEW(ph_world, 1);
    world->scene = scene;
    world->threads = 1;
    tables_assign(&world->tables, scene_get_tables(scene));
    return world;
}

// Logs every problem, and fails with the first.
static ph_status read_scene_components(ph_world *world, const prebuilt_components *prebuilt,
                                       ph_error *err) {
    ph_problems problems = {0};
    if (world->runtime->systems.component_problems.count > 0 ||
        !prebuilt_components_share(prebuilt, world))
        world_read_scene_components(world, &problems);
    world_write_state(world)->has_fresh_components = true;
    for (uint32_t i = 1; i < problems.count; i++) {
        char text[PH_ERROR_TEXT_SIZE];
        world_log(world, PH_ERROR, "%s", ph_error_format(&problems.items[i].error, PH_ERROR, text));
    }
    return problems_finish(&problems, err);
}

ph_world *world_create(const world_desc *desc, ph_error *err) {
    if (desc->game && ph_game_check(desc->game, err) != PH_OK) return NULL;
    ph_world *world = world_create_read_only(desc->scene);
    world_runtime *run = world->runtime = HEAP_NEW(world_runtime, 1);
    world->session = desc->session;
    world->threads = desc->threads;
    world->tables.session = desc->tag;
    world->tables.store.pool = run->previous.store.pool = run->presented.store.pool = desc->pool;
    run->authored = (ph_world){.scene = desc->scene, .threads = 1, .owner = world};
    tables_assign(&run->authored.tables, &world->tables);
    run->logger = desc->logger;
    run->profiler.clock = desc->clock;
    run->pacing.speed = 1;

    // The game's columns come after any that a system adds, so that a reload moves no others.
    world_open(world);
    run->state_column = tables_add_single(&world->tables, &ph_type_world_state);
    tables_add_single(&world->tables, &ph_type_random_origin);
    ph_random_set_seed(world, desc->seed);
    world->first_game_column = NO_COLUMN;
    ph_error tunable_error;
    if (scene_supply_tunables(&world->tables, &desc->tunables, &tunable_error) != PH_OK) {
        if (err) *err = tunable_error;
        world_destroy(world);
        return NULL;
    }
    world->prebuilt_physics = desc->prebuilt_physics;
    systems_start(world, desc);
    world->prebuilt_physics = NULL;
    world->game = desc->game;
    run->memory = desc->game ? desc->memory : NULL;
    world_add_game_types(world);
    if (!desc->skip_components &&
        read_scene_components(world, desc->prebuilt_components, err) != PH_OK) {
        world_destroy(world);
        return NULL;
    }
    world_close(world);
    world_adopt_game(world, desc->game);
    return world;
}

void world_start(ph_world *world) {
    world_log_unknown_components(world);
    world_open(world);
    // [moment] applies at tick 0 only; a level change starts the scene normally.
    const ph_value *moment = scene_get_moment(world->scene);
    if (moment->kind == PH_VALUE_TABLE && ph_world_tick(world) == 0) {
        world_resume_moment(world, moment);
    } else if (world->game && world->game->start) {
        world->game->start(world);
    }
    world_start_behaviours(world);
    world_close(world);
    world_restart_interpolation(world);
}

void world_stop(ph_world *world) {
    world_open(world);
    if (world->game && world->game->stop) world->game->stop(world);
    world_stop_behaviours(world);
    world->access = ACCESS_READ;
}

static void free_world_parts(ph_world *world) {
    world_free_frame(world);
    tables_free(&world->tables);
    ph_arena_free(&world->scratch);
}

void world_destroy(ph_world *world) {
    if (!world) return;
    world_runtime *run = world->runtime;
    if (run) {
        world_set_memory_scope(world, PH_MEMORY_IDLE, false);
        systems_free(&run->systems);
        coroutines_free(world);
        free_world_parts(&run->authored);
        tables_free(&run->previous);
        tables_free(&run->presented);
        ARRAY_FREE(run->behaviours);
        ARRAY_FREE(run->logged);
        ARRAY_FREE(run->borrowed);
        ARRAY_FREE(run->borrowed_poses);
        reference_cache_free(&run->references);
        ARRAY_FREE(run->teleported);
        ARRAY_FREE(run->profiler.costs);
        ARRAY_FREE(run->profiler.behaviour_costs);
        ph_lease_end(run->lease);
        free(run);
    }
    free_world_parts(world);
    free(world);
}
