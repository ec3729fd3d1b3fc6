// The state and components of systems. Those of a contributed system are addressed by name, as the
// game's are; those of Playhead's own systems are private.
#include "core/world/world_runtime.h"

#include "base/value_literals.h"

#include <playhead/describe.h>

void world_add_system_types(tables *t, const ph_system *system) {
    if (system->state && tables_find_column(t, system->state, COLUMN_SINGLE) == NO_COLUMN)
        tables_add_single(t, system->state);
    for (uint32_t i = 0; i < PH_MAX_SYSTEM_TYPES && system->components[i]; i++) {
        if (tables_find_column(t, system->components[i], COLUMN_FLAGS) == NO_COLUMN)
            tables_add_component_type(t, system->components[i]);
    }
}

const ph_system *const *ph_world_contributed_systems(const ph_world *world, uint32_t *count) {
    *count = world->contributed.count;
    return world->contributed.items;
}

bool world_is_system_component(const ph_world *world, uint32_t column) {
    if (column < FIXED_COLUMN_COUNT || column >= world->first_game_column) return false;
    const store_column *c = world->tables.store.columns.items[column];
    for (uint32_t i = 0; i < world->contributed.count; i++) {
        const ph_type *const *types = world->contributed.items[i]->components;
        for (uint32_t k = 0; k < PH_MAX_SYSTEM_TYPES && types[k]; k++) {
            if (types[k] == c->type)
                return c->role == COLUMN_ROWS && c->type->kind == PH_KIND_STRUCT;
        }
    }
    return false;
}

uint32_t world_get_system_state_column(const ph_world *world, uint32_t index) {
    const ph_type *type = world->contributed.items[index]->state;
    return type && type->kind == PH_KIND_STRUCT
               ? tables_find_column(&world->tables, type, COLUMN_SINGLE)
               : NO_COLUMN;
}

ph_value world_get_system_states(ph_world *world, ph_arena *arena) {
    ph_value states = ph_value_table(NULL, 0);
    for (uint32_t i = 0; i < world->contributed.count; i++) {
        const uint32_t column = world_get_system_state_column(world, i);
        const char *name = world->contributed.items[i]->name;
        if (column == NO_COLUMN || ph_value_member(&states, name)) continue;
        const ph_value state = tables_row_to_value(&world->tables, column, 0, arena);
        states = table_with(arena, states, (ph_member)MEMBER(name, state));
    }
    for (uint32_t i = 0; world->runtime && i < world->runtime->systems.running.count; i++) {
        const running_system *running = &world->runtime->systems.running.items[i];
        ph_value state;
        if (running->storage.get && storage_get(running, "", arena, &state, NULL) == PH_OK)
            states = table_with(arena, states, (ph_member)MEMBER(running->system->name, state));
    }
    return states;
}

void world_read_system_components(ph_world *world, const ph_game *game, ph_problems *problems) {
    const uint32_t count = world->contributed.count ? scene_component_count(world->scene) : 0;
    for (uint32_t i = 0; i < count && problems->count < PH_MAX_PROBLEMS; i++) {
        const scene_component component = scene_get_component(world->scene, i);
        if (world_is_system_component(world, world_find_component(world, component.type, NULL)) &&
            !game_find_behaviour(game, component.type, false))
            world_read_component(world, &world->tables, &component, problems);
    }
}

bool world_skips_component(const ph_world *world, const char *type_name) {
    return (!world->game || world->skips_unknown_components) &&
           world_find_user_component(world, type_name, NULL) == NO_COLUMN;
}
