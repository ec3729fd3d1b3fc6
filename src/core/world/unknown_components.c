#include "core/world/unknown_components.h"

#include "base/strings.h"
#include "core/scene/prefab_targets.h"
#include "core/scene/reference_walk.h"
#include "core/tables/instance_origins.h"
#include "core/world/world_runtime.h"

#define REPORT_PREFIX "the component "

static const ph_type *find_game_type(const ph_game *game, const char *type_name) {
    return game_find_component_type(game, type_name, strlen(type_name));
}

bool world_lacks_component(const ph_world *world, const char *type_name) {
    return world_find_user_component(world, type_name, NULL) == NO_COLUMN &&
           !find_game_type(world->game, type_name);
}

// Undoing a delete creates the object again, with its name but another handle.
static uint32_t find_counterpart(const tables *from, uint32_t slot, const tables *to) {
    if (tables_find_slot(to, tables_handle(from, slot)) != NO_SLOT) return slot;
    const uint32_t named = tables_find_object(to, tables_get_name(from, slot), NULL);
    const bool is_renamed_original =
        named != NO_SLOT && tables_find_slot(from, tables_handle(to, named)) != NO_SLOT;
    return is_renamed_original ? NO_SLOT : named;
}

uint32_t world_find_authored_slot(const ph_world *world, uint32_t slot) {
    return find_counterpart(&world->tables, slot, scene_get_tables(world->scene));
}

// Returns NULL if its type is already listed, or the play leaves out the project's game on purpose.
static const ph_system_report *list_component(ph_world *world, const scene_component *component) {
    if (!world->game && ph_scene_project(world->scene)->game_target) return NULL;
    system_registry *registry = &world->runtime->systems;
    // `of_game` makes the next reload remove it.
    ph_system_report report = {.state = PH_SYSTEM_MISSING, .of_game = true};
    text_format(report.name, sizeof report.name, REPORT_PREFIX "%s", component->type);
    for (uint32_t i = registry->reports.count; i-- > 0;) {
        if (text_equal(registry->reports.items[i].name, report.name)) return NULL;
    }
    ph_error err;
    world_find_user_component(world, component->type, &err);
    if (component->file)
        text_format(report.problem, sizeof report.problem, "%s:%u: ", component->file,
                    component_get_line(component, component->place.line));
    text_append(report.problem, sizeof report.problem, "%s", err.message);
    ARRAY_PUSH(registry->reports, report);
    return &registry->reports.items[registry->reports.count - 1];
}

static void log_report(ph_world *world, const ph_system_report *report) {
    world_log(world, PH_WARNING, "playing without %s: %s", report->name, report->problem);
}

void world_list_unknown_components(ph_world *world) {
    scene_component component;
    for (uint32_t i = 0; world->runtime->systems.reports.count < PH_MAX_PROBLEMS &&
                         scene_get_first_component(world->scene, i, &component);
         i++) {
        if (world_lacks_component(world, component.type)) list_component(world, &component);
    }
}

void world_log_unknown_components(ph_world *world) {
    const system_registry *registry = &world->runtime->systems;
    for (uint32_t i = 0; i < registry->reports.count; i++) {
        if (text_starts_with(registry->reports.items[i].name, REPORT_PREFIX))
            log_report(world, &registry->reports.items[i]);
    }
}

// Whether `part` is one of the dot-separated parts of a key in `table` or in the tables within it.
static bool has_key_part(const ph_value *table, const char *part) {
    for (uint32_t i = 0; table && table->kind == PH_VALUE_TABLE && i < table->count; i++) {
        for (const char *key = table->members[i].key; key; key = strchr(key, '.')) {
            key += key[0] == '.';
            if (text_relative_to(key, part, '.')) return true;
        }
        if (has_key_part(&table->members[i].value, part)) return true;
    }
    return false;
}

bool world_skip_spawned_component(ph_world *world, const tables *t, uint32_t root,
                                  const ph_value *table, const scene_component *component) {
    if (world->rejects_unknown_components || !world_lacks_component(world, component->type))
        return false;
    // A type that the spawn itself names, and the scene does not, is most likely misspelt.
    const bool is_named_by_spawn =
        component->slot == root || has_key_part(ph_value_member(table, "set"), component->type);
    if (is_named_by_spawn && !world_skips_component(world, component->type) &&
        !map_has(&world->scene->source->component_types, component->type))
        return false;
    const ph_system_report *report =
        t == &world->tables && world->runtime ? list_component(world, component) : NULL;
    if (report) log_report(world, report);
    return true;
}

// Whether `type_name` is one of the game's types, and none of `old_game` became that type.
static bool is_new_type(const ph_world *world, const ph_game *old_game, const char *type_name) {
    const ph_type *type = find_game_type(world->game, type_name);
    if (!type || game_find_behaviour(old_game, type->name, false)) return false;
    const char *former_name = game_find_behaviour(world->game, type->name, false)->former_name;
    return !former_name || !game_find_behaviour(old_game, former_name, false);
}

// Does nothing for NO_SLOT, or if the object has the component.
static void add_new_component(ph_world *world, const scene_component *component,
                              ph_problems *problems) {
    tables *t = &world->tables;
    const uint32_t column =
        tables_find_column(t, find_game_type(world->game, component->type), COLUMN_ROWS);
    if (component->slot == NO_SLOT || tables_get_flags(t, column, component->slot)) return;
    if (world->access != ACCESS_SIMULATE) world_open(world);
    if (world_read_component(world, t, component, problems) == PH_OK) {
        world_notify_added(world, column, component->slot);
    } else {
        tables_remove_component(t, column, component->slot);
    }
}

static bool is_spawned_instance(const ph_world *world, uint32_t slot) {
    return tables_is_instance(&world->tables, slot) &&
           world_find_authored_slot(world, slot) == NO_SLOT;
}

// A nested instance gets its values from the outer prefab, which may override them.
static bool is_spawn_root(const ph_world *world, uint32_t slot) {
    if (!is_spawned_instance(world, slot)) return false;
    const char *name = tables_get_name(&world->tables, slot), *member = name;
    const uint32_t outer = tables_next_enclosing_instance(&world->tables, name, &member);
    return outer == NO_SLOT || !is_spawned_instance(world, outer);
}

// Adds `component` of the sample's table `member` to each spawned instance of the prefab `path`.
static void add_to_instances(ph_world *world, const char *path, const planned_table *member,
                             const ph_member *component, ph_problems *problems) {
    const tables *t = &world->tables;
    const uint64_t prefab_hash = hash_prefab_path(path);
    const uint32_t problem_count = problems->count;
    ph_arena arena = {0};
    // An error in the prefab would be the same for every instance.
    for (uint32_t root = 0; root < tables_slot_count(t) && problems->count == problem_count;
         root++) {
        if (!is_spawn_root(world, root) || tables_get_origin(t, root)->prefab_hash != prefab_hash)
            continue;
        ph_arena_reset(&arena);
        const char *instance = tables_get_name(t, root);
        const char *name = ph_arena_format(&arena, "%s/%s", instance, get_sample_member(member));
        const char *scope =
            ph_arena_format(&arena, "%s%s", instance, member->scope + strlen(SAMPLE_NAME));
        add_new_component(world,
                          &(scene_component){tables_find_object(t, name, NULL), component->key,
                                             component->place, component->value,
                                             member->source->text->display_path, .scope = scope},
                          problems);
    }
    ph_arena_free(&arena);
}

static void read_prefab_components(ph_world *world, const ph_game *old_game, const char *path,
                                   ph_problems *problems) {
    ph_arena arena = {0};
    const plan sample = plan_sample(world->scene, path, &arena);
    for (uint32_t i = 1; i < sample.instances.count; i++) {
        const planned_table *member = &sample.instances.items[i];
        const ph_value *written = ph_value_member(member->table, "components");
        if (!written || written->kind != PH_VALUE_TABLE) continue;
        const ph_value table =
            copy_without_override_positions(&arena, written, member->table->place);
        for (const ph_member *c = table.members; c != table.members + table.count; c++) {
            if (c->value.kind == PH_VALUE_TABLE && is_new_type(world, old_game, c->key))
                add_to_instances(world, path, member, c, problems);
        }
    }
    ph_arena_free(&arena);
}

static bool has_new_types(const ph_world *world, const ph_game *old_game) {
    const ph_game *game = world->game;
    for (uint32_t i = 0; game && i < PH_MAX_COMPONENT_TYPES && game->components[i].type; i++) {
        if (is_new_type(world, old_game, game->components[i].type->name)) return true;
    }
    return false;
}

void world_read_new_components(ph_world *world, const ph_game *old_game, ph_problems *report) {
    if (!has_new_types(world, old_game)) return;
    const ph_scene *scene = world->scene;
    ph_problems problems = {0};
    for (uint32_t i = 0; i < scene_component_count(scene); i++) {
        scene_component component = scene_get_component(scene, i);
        if (!is_new_type(world, old_game, component.type)) continue;
        component.slot = find_counterpart(scene_get_tables(scene), component.slot, &world->tables);
        add_new_component(world, &component, &problems);
    }
    for (uint32_t i = 0; i < scene->source->prefabs.count; i++)
        read_prefab_components(world, old_game, scene->source->prefabs.items[i]->path, &problems);
    if (world->access == ACCESS_SIMULATE) world_close(world);
    for (uint32_t i = 0; report && i < problems.count; i++)
        ph_problems_add(report, PH_WARNING, &problems.items[i].error);
    ph_problems_free(&problems);
}
