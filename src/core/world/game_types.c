// Validates a game's descriptor and adds its columns.
#include "core/world/world_runtime.h"

#include "base/qualified_targets.h"
#include "core/world/unknown_components.h"

#include <playhead/describe.h>

static ph_status check_game_type(const ph_type *type, const char *role, ph_error *err) {
    if (type->kind != PH_KIND_STRUCT) {
        return ph_error_set(err, PH_WRONG_TYPE, "%s can't be %s; declare a PH_STRUCT", type->name,
                            role);
    }
    if (text_starts_with(type->name, "ph_")) {
        return ph_error_set(err, PH_CONFLICT,
                            "%s can't be %s: names that start with ph_ are Playhead's", type->name,
                            role);
    }
    return ph_type_check(type, err);
}

static ph_status check_component(const ph_game *game, uint32_t index, ph_error *err) {
    const ph_type *type = game->components[index].type;
    for (uint32_t i = 0; i < index; i++) {
        if (!game->components[i].type) {
            return ph_error_set(err, PH_MISSING, "component %u, before %s, has no type", i,
                                type->name);
        }
        if (text_equal(game->components[i].type->name, type->name)) {
            return ph_error_set(err, PH_CONFLICT, "the component %s is listed twice", type->name);
        }
    }
    for (uint32_t i = 0; i < type->field_count; i++) {
        if (type->fields[i].key && text_equal(type->fields[i].key, "enabled")) {
            return ph_error_set(err, PH_CONFLICT,
                                "%s.enabled is reserved: it turns a component on and off",
                                type->name);
        }
    }
    return check_game_type(type, "a component", err);
}

static ph_status check_game_system(const ph_system *system, ph_error *err) {
    const ph_status status = world_check_system(system, err);
    if (status != PH_OK || (!system->state && !system->components[0])) return status;
    return ph_error_set(err, PH_CONFLICT,
                        "the game's system %s has types of its own; list them in PH_GAME, so that "
                        "they survive a reload",
                        system->name);
}

ph_status ph_game_check(const ph_game *game, ph_error *err) {
    if (game->version != PH_GAME_VERSION) {
        return ph_error_set(err, PH_TOO_NEW,
                            "the game was built for version %u of the game interface, and this is "
                            "version %d; build it again, with PH_GAME",
                            game->version, PH_GAME_VERSION);
    }
    ph_status status = game->state ? check_game_type(game->state, "the game's state", err) : PH_OK;
    for (uint32_t i = 0; status == PH_OK && i < PH_MAX_COMPONENT_TYPES; i++) {
        if (game->components[i].type) status = check_component(game, i, err);
    }
    for (uint32_t i = 0; status == PH_OK && i < PH_MAX_GAME_SYSTEMS; i++) {
        if (game->systems[i]) status = check_game_system(game->systems[i], err);
    }
    return status;
}

const ph_behaviour *game_find_behaviour(const ph_game *game, const char *name, bool former) {
    for (uint32_t i = 0; game && i < PH_MAX_COMPONENT_TYPES && game->components[i].type; i++) {
        const ph_behaviour *behaviour = &game->components[i];
        const char *candidate = former ? behaviour->former_name : behaviour->type->name;
        if (candidate && text_equal(candidate, name)) return behaviour;
    }
    return NULL;
}

void world_add_game_types(ph_world *world) {
    const ph_game *game = world->game;
    world->first_game_column = world->tables.store.columns.count;
    if (!game) return;
    if (game->state) tables_add_single(&world->tables, game->state);
    for (uint32_t i = 0; i < PH_MAX_COMPONENT_TYPES && game->components[i].type; i++) {
        tables_add_component_type(&world->tables, game->components[i].type);
        if (game->components[i].coroutine)
            store_add_column(&world->tables.store, &ph_type_coroutine, COLUMN_ROWS);
    }
}

// A running world has read its systems' components already.
static void read_components(ph_world *world, uint32_t first, uint32_t end, ph_problems *problems) {
    const bool has_system_components = world->runtime && world->contributed.count > 0;
    const char *previous_type = "";
    bool is_skipped = false;
    for (uint32_t i = first; i < end && problems->count < PH_MAX_PROBLEMS; i++) {
        const scene_component component = scene_get_component(world->scene, i);
        if (!text_equal(component.type, previous_type)) {
            previous_type = component.type;
            is_skipped =
                !world->rejects_unknown_components && world_lacks_component(world, component.type);
        }
        if (is_skipped) continue;
        if (has_system_components &&
            world_is_system_component(world, world_find_component(world, component.type, NULL)))
            continue;
        world_read_component(world, &world->tables, &component, problems);
    }
}

void world_read_scene_components(ph_world *world, ph_problems *problems) {
    const ph_problems *earlier =
        world->runtime ? &world->runtime->systems.component_problems : NULL;
    for (uint32_t i = 0; earlier && i < earlier->count; i++)
        ph_problems_add(problems, earlier->items[i].severity, &earlier->items[i].error);
    if (world->game) read_components(world, 0, scene_component_count(world->scene), problems);
}

// Adds and fills the system and game columns of a read-only world.
static void load_user_components(ph_world *world, ph_problems *problems) {
    for (uint32_t i = 0; i < world->contributed.count; i++)
        world_add_system_types(&world->tables, world->contributed.items[i]);
    world_add_game_types(world);
    read_components(world, 0, scene_component_count(world->scene), problems);
}

static void copy_user_types(ph_world *to, const ph_world *from) {
    to->game = from->game;
    to->contributed = from->contributed;
    to->skips_unknown_components = from->skips_unknown_components;
}

void world_check_level(const ph_world *world, const ph_scene *level, ph_problems *problems) {
    ph_world *read_only = world_create_read_only(level);
    copy_user_types(read_only, world);
    load_user_components(read_only, problems);
    world_destroy(read_only);
}

ph_world *world_preview_level(const ph_world *world, const ph_scene *level) {
    ph_world *preview = world_create_read_only(level);
    copy_user_types(preview, world);
    preview->importer = world->importer;
    preview->session = world->session;
    ph_problems ignored = {0};
    load_user_components(preview, &ignored);
    ph_problems_free(&ignored);
    world_resume_edits(preview, &world->tables);
    tables_seal(&preview->tables, NULL);
    return preview;
}

ph_world *world_copy_read_only(const ph_world *world) {
    ph_world *copy = world_create_read_only(world->scene);
    copy_user_types(copy, world);
    copy->importer = world->importer;
    copy->session = world->session;
    copy->first_game_column = world->first_game_column;
    tables_assign(&copy->tables, &world->tables);
    return copy;
}

static ph_world *create_check_world(const ph_game *game, const ph_scene *scene) {
    ph_world *world = world_create_read_only(scene);
    world->game = game;
    world->skips_unknown_components = ph_scene_project(scene)->plugin_count > 0;
    world->rejects_unknown_components = game && !world->skips_unknown_components;
    world_add_game_types(world);
    return world;
}

static void check_components(const ph_game *game, const ph_scene *scene, uint32_t first,
                             uint32_t end, ph_problems *problems) {
    ph_world *world = create_check_world(game, scene);
    read_components(world, first, end, problems);
    world_destroy(world);
}

void ph_game_check_scene(const ph_game *game, const ph_scene *scene, ph_problems *problems) {
    check_components(game, scene, 0, scene_component_count(scene), problems);
}

void ph_game_check_object(const ph_game *game, const ph_scene *scene, const char *name,
                          ph_problems *problems) {
    const uint32_t slot = tables_find_object(scene_get_tables(scene), name, NULL);
    if (slot != NO_SLOT) {
        check_components(game, scene, scene_count_components_before(scene, slot),
                         scene_count_components_before(scene, slot + 1), problems);
        return;
    }
    ph_world *world = create_check_world(game, scene);
    const char *target = format_object_target(&world->scratch, name);
    ph_error err;
    if (get_prefab_member(target) &&
        world_spawn_sample(world, &world->tables, target, &err) == NO_SLOT)
        ph_problems_add(problems, PH_ERROR, &err);
    world_destroy(world);
}

void world_adopt_game(ph_world *world, const ph_game *game) {
    world_runtime *run = world->runtime;
    world->game = game;
    copy_user_types(&run->authored, world);
    run->behaviours.count = 0;
    for (uint32_t i = 0; game && i < PH_MAX_COMPONENT_TYPES && game->components[i].type; i++) {
        const ph_behaviour *behaviour = &game->components[i];
        const uint32_t column = tables_find_column(&world->tables, behaviour->type, COLUMN_ROWS);
        ARRAY_PUSH(
            run->behaviours,
            (running_behaviour){behaviour, column, get_coroutine_column(&world->tables, column)});
    }
    tables_assign(&run->authored.tables, scene_get_tables(world->scene));
    run->authored.tables.session = world->tables.session;
    run->authored.first_game_column = 0;
    run->frames_suspended = false;
    world_restart_interpolation(world);
    coroutines_adopt_game(world);
    systems_adopt_game(world);
    world_list_unknown_components(world);
}

ph_world *world_get_authored(ph_world *world) {
    return world->runtime ? &world->runtime->authored : world;
}

// After a reload the scene may have keys that the types no longer have; they are ignored.
ph_world *ph_world_authored(ph_world *world) {
    ph_world *authored = world_get_authored(world);
    if ((authored->game || authored->contributed.count > 0) && authored->first_game_column == 0) {
        ph_problems problems = {0};
        load_user_components(authored, &problems);
        tables_seal(&authored->tables, NULL);
        ph_problems_free(&problems);
    }
    return authored;
}
