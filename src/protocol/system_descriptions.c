#include "protocol/system_descriptions.h"

#include "base/serialization.h"
#include "base/strings.h"

#include <playhead/describe.h>
#include <playhead/system.h>

encoded_systems system_descriptions_encode(const ph_world *world, ph_arena *arena) {
    uint32_t count;
    const ph_system *const *systems = ph_world_contributed_systems(world, &count);
    encoded_system *items = PH_ARENA_NEW(arena, encoded_system, count);
    ph_buffer encoded = {0};
    for (uint32_t i = 0; i < count; i++) {
        ph_game types = {.state = systems[i]->state};
        for (uint32_t k = 0; k < PH_MAX_SYSTEM_TYPES && systems[i]->components[k]; k++)
            types.components[k].type = systems[i]->components[k];
        encoded.size = 0;
        ph_game_encode(&types, &encoded);
        items[i] = (encoded_system){systems[i]->name, bytes_copy(arena, ph_buffer_bytes(&encoded))};
    }
    ph_buffer_free(&encoded);
    return (encoded_systems){items, count};
}

void system_descriptions_decode(system_descriptions *systems, encoded_systems encoded) {
    system_descriptions_free(systems);
    for (uint32_t i = 0; i < encoded.count; i++) {
        const char *name = ph_arena_format(&systems->arena, "%s", encoded.items[i].name);
        const ph_game *types = ph_game_decode(encoded.items[i].types, &systems->arena, NULL);
        if (types) ARRAY_PUSH(systems->all, (system_description){name, types});
    }
}

void system_descriptions_free(system_descriptions *systems) {
    ARRAY_FREE(systems->all);
    ph_arena_free(&systems->arena);
    *systems = (system_descriptions){0};
}

const ph_type *system_descriptions_find_state(const system_descriptions *systems,
                                              const char *name) {
    for (uint32_t i = 0; i < systems->all.count; i++) {
        if (text_equal(systems->all.items[i].name, name)) return systems->all.items[i].types->state;
    }
    return NULL;
}

// Does nothing if `game` has a type of that name, or is full.
static void add_component_type(ph_game *game, const ph_type *type) {
    for (uint32_t i = 0; i < PH_MAX_COMPONENT_TYPES; i++) {
        if (!game->components[i].type) game->components[i].type = type;
        if (text_equal(game->components[i].type->name, type->name)) return;
    }
}

void system_descriptions_add_components(const system_descriptions *systems, ph_game *game) {
    for (uint32_t i = 0; i < systems->all.count; i++) {
        const ph_behaviour *components = systems->all.items[i].types->components;
        for (uint32_t k = 0; k < PH_MAX_COMPONENT_TYPES && components[k].type; k++)
            add_component_type(game, components[k].type);
    }
}
