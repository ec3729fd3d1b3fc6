#include "core/world/prebuilt_components.h"

#include "core/world/world_runtime.h"

#include <playhead/describe.h>

struct prebuilt_components {
    ph_arena arena; // for `types` and the world's game
    ph_bytes types;
    ph_world *world; // read-only, with sealed tables
};

prebuilt_components *prebuilt_components_create(const ph_scene *scene, ph_bytes types,
                                                uint32_t tag) {
    prebuilt_components *prebuilt = HEAP_NEW(prebuilt_components, 1);
    prebuilt->types = bytes_copy(&prebuilt->arena, types);
    ph_world *world = prebuilt->world = world_create_read_only(scene);
    world->tables.session = tag;
    world->game = ph_game_decode(types, &prebuilt->arena, NULL);
    world_add_game_types(world);
    ph_problems problems = {0};
    world_read_scene_components(world, &problems);
    const bool is_valid = world->game && problems.count == 0;
    ph_problems_free(&problems);
    if (!is_valid) {
        prebuilt_components_destroy(prebuilt);
        return NULL;
    }
    tables_seal(&world->tables, NULL);
    store_hash(&world->tables.store); // each chunk caches its hash
    return prebuilt;
}

void prebuilt_components_destroy(prebuilt_components *prebuilt) {
    if (!prebuilt) return;
    world_destroy(prebuilt->world);
    ph_arena_free(&prebuilt->arena);
    free(prebuilt);
}

uint32_t prebuilt_components_get_tag(const prebuilt_components *prebuilt) {
    return prebuilt->world->tables.session;
}

static bool has_types(const ph_game *game, ph_bytes types) {
    ph_buffer encoded = {0};
    ph_game_encode(game, &encoded);
    const bool is_equal =
        encoded.size == types.size && memcmp(encoded.data, types.data, types.size) == 0;
    ph_buffer_free(&encoded);
    return is_equal;
}

// Systems and coroutines add columns, so the two worlds number theirs differently.
typedef struct column_mapping {
    const store *scene;
    const tables *source;
    tables *target;
    uint32_t *target_columns; // by source column; NO_COLUMN for one that holds no component
} column_mapping;

static void map_column(const column_mapping *m, const ph_type *source_type,
                       const ph_type *target_type, column_role role) {
    m->target_columns[tables_find_column(m->source, source_type, role)] =
        tables_find_column(m->target, target_type, role);
}

// Maps the lists within a type. Returns false if it is read in a way that its description omits.
static bool map_lists(const column_mapping *m, const ph_type *source_type,
                      const ph_type *target_type) {
    if (source_type->kind != target_type->kind || target_type == &ph_type_ph_parameters)
        return false;
    for (uint32_t i = 0; i < source_type->field_count; i++) {
        const ph_field *source = &source_type->fields[i], *target = &target_type->fields[i];
        if (source->is_list) map_column(m, source->type, target->type, COLUMN_LISTS);
        if (!map_lists(m, source->type, target->type)) return false;
    }
    return true;
}

static bool map_columns(const column_mapping *m, const ph_game *source_game,
                        const ph_world *world) {
    for (uint32_t column = 0; column < m->source->store.columns.count; column++)
        m->target_columns[column] = column < m->scene->columns.count ? column : NO_COLUMN;
    for (uint32_t i = 0; i < PH_MAX_COMPONENT_TYPES && source_game->components[i].type; i++) {
        const ph_behaviour *source = &source_game->components[i];
        const ph_type *target_type = world->game->components[i].type;
        // A system's type takes precedence over a former name.
        if (source->former_name &&
            world_find_component(world, source->former_name, NULL) < world->first_game_column)
            return false;
        map_column(m, source->type, target_type, COLUMN_ROWS);
        map_column(m, source->type, target_type, COLUMN_FLAGS);
        if (!map_lists(m, source->type, target_type)) return false;
    }
    return true;
}

// Whether `column` of `s` differs from `scene_column` of the scene, which is empty if it is absent.
static bool is_modified(const store *s, uint32_t column, const store *scene,
                        uint32_t scene_column) {
    const store_column *c = s->columns.items[column];
    return scene_column < scene->columns.count ? c != scene->columns.items[scene_column]
                                               : c->chunk_count > 0;
}

static bool needs_sharing(const column_mapping *m, uint32_t column) {
    return m->target_columns[column] != NO_COLUMN &&
           is_modified(&m->source->store, column, m->scene, column);
}

// Whether a system, as it attached, changed a column that reading the components uses.
static bool has_conflict(const column_mapping *m) {
    for (uint32_t column = 0; column < m->source->store.columns.count; column++) {
        const bool resolves_names = column == COLUMN_RECORD || column == COLUMN_LABEL ||
                                    column == COLUMN_TEXT || column == COLUMN_NAME_INDEX;
        if ((resolves_names || needs_sharing(m, column)) &&
            is_modified(&m->target->store, m->target_columns[column], m->scene, column))
            return true;
    }
    return false;
}

bool prebuilt_components_share(const prebuilt_components *prebuilt, ph_world *world) {
    if (!prebuilt || !world->game || prebuilt->world->scene != world->scene ||
        prebuilt_components_get_tag(prebuilt) != world->tables.session ||
        !has_types(world->game, prebuilt->types))
        return false;
    const tables *source = &prebuilt->world->tables;
    const uint32_t column_count = source->store.columns.count;
    const column_mapping m = {&scene_get_tables(world->scene)->store, source, &world->tables,
                              HEAP_NEW(uint32_t, column_count)};
    const bool can_share = map_columns(&m, prebuilt->world->game, world) && !has_conflict(&m);
    for (uint32_t column = 0; can_share && column < column_count; column++) {
        if (needs_sharing(&m, column))
            store_share_column(&m.target->store, m.target_columns[column], &source->store, column);
    }
    free(m.target_columns);
    return can_share;
}
