// Applies structural changes and notifies systems and behaviours.
#include "core/world/world_runtime.h"

#include "base/problem_list.h"
#include "base/target_syntax.h"
#include "core/scene/reference_walk.h"
#include "core/scene/table_reader.h"
#include "core/world/unknown_components.h"

#include <playhead/edit.h>

static bool is_component_column(const tables *t, uint32_t column) {
    return column + 1 < t->store.columns.count &&
           t->store.columns.items[column + 1]->role == COLUMN_FLAGS;
}

static const ph_behaviour *find_behaviour(const ph_world *world, uint32_t column) {
    for (uint32_t i = 0; i < world->runtime->behaviours.count; i++) {
        if (world->runtime->behaviours.items[i].column == column)
            return world->runtime->behaviours.items[i].behaviour;
    }
    return NULL;
}

// NO_COLUMN if the type is unknown, or the object got it already under its other name.
static uint32_t find_absent_component(const ph_world *world, const tables *t,
                                      const scene_component *component, ph_error *err) {
    uint32_t column = world_find_user_component(world, component->type, NULL);
    if (column == NO_COLUMN) {
        const ph_type *renamed =
            game_find_component_type(world->game, component->type, strlen(component->type));
        column = world_find_user_component(world, renamed ? renamed->name : component->type, err);
    }
    if (column == NO_COLUMN || !tables_get_flags(t, column, component->slot)) return column;
    ph_error_set(
        err, PH_CONFLICT,
        "\"%s\" has %s under its former name too; use one name in the prefab and in its overrides",
        tables_get_name(t, component->slot), world_get_type(world, column)->name);
    return NO_COLUMN;
}

static ph_status read_component(ph_world *world, tables *t, const scene_component *component,
                                ph_problems *problems) {
    char key[128] = "components.";
    strncat(key, component->type, sizeof key - sizeof "components.");
    ph_error err;
    const uint32_t column = find_absent_component(world, t, component, &err);
    if (column == NO_COLUMN) {
        ph_error_locate(&err, component->file, component->place, key);
        ph_problems_add(problems, PH_ERROR, &err);
        return err.code;
    }
    reflect_reader reader = {tables_make_heap(t), problems, component->file};
    reader.heap.scope = component->scope;
    void *data = tables_add_component(t, column, component->slot);
    const ph_type *type = world_get_type(world, column);
    ph_arena arena = {0};
    const ph_value fields = migrate_component_fields(type, &component->fields, &arena);
    bool valid = reflect_read(&reader, key, type, data, &fields, KEYS("enabled"));
    ph_arena_free(&arena);
    bool enabled = true;
    const ph_value *flag = ph_value_member(&component->fields, "enabled");
    if (flag) {
        text_append(key, sizeof key, ".enabled");
        valid &=
            reflect_read_field(&reader, key, &(ph_field){.type = &ph_type_bool}, &enabled, flag);
    }
    const bool has_behaviour = column >= world->first_game_column;
    *TABLES_WRITE(t, column + 1, uint8_t, component->slot) =
        PRESENT | (has_behaviour ? START_PENDING : 0) | (enabled ? ENABLED : 0);
    return valid ? PH_OK : PH_WRONG_TYPE;
}

ph_status world_read_component(ph_world *world, tables *t, const scene_component *component,
                               ph_problems *problems) {
    const uint32_t first = problems->count;
    const ph_status status = read_component(world, t, component, problems);
    for (uint32_t i = first; i < problems->count; i++) {
        ph_place *position = &problems->items[i].error.place;
        position->line = component_get_line(component, position->line);
    }
    return status;
}

void world_notify_added(ph_world *world, uint32_t column, uint32_t slot) {
    if (column >= world->first_game_column) {
        *TABLES_WRITE(&world->tables, column + 1, uint8_t, slot) |= START_PENDING;
        world_write_state(world)->has_fresh_components = true;
        const uint32_t coroutines = get_coroutine_column(&world->tables, column);
        if (coroutines != NO_COLUMN)
            *TABLES_WRITE(&world->tables, coroutines, coroutine, slot) = (coroutine){0};
    }
    if (tables_get_flags(&world->tables, column, slot) & ENABLED) {
        world_notify(world, PH_CHANGE_ADDED, slot, world_get_type(world, column));
    }
}

// Systems add their own components when notified, and those need no notification.
static bool needs_notification(const ph_world *world, uint32_t column) {
    return is_component_column(&world->tables, column) &&
           (column < FIXED_COLUMN_COUNT || column >= world->first_game_column);
}

// Call before notifying any system of the objects, while they have only their spawned components.
static void notify_system_components(ph_world *world, uint32_t root) {
    const tables *t = &world->tables;
    for (uint32_t column = FIXED_COLUMN_COUNT;
         column < world->first_game_column && column < t->store.columns.count; column++) {
        if (!world_is_system_component(world, column)) continue;
        FOR_EACH_SUBTREE_SLOT (slot, t, root) world_notify_added(world, column, slot);
    }
}

void world_notify_spawned(ph_world *world, uint32_t root) {
    tables *t = &world->tables;
    world_skip_interpolation(world, root);
    if (world->contributed.count > 0) notify_system_components(world, root);
    FOR_EACH_SUBTREE_SLOT (slot, t, root) {
        for (uint32_t column = FIRST_COMPONENT_COLUMN; column < t->store.columns.count; column++) {
            if (needs_notification(world, column) && tables_get_flags(t, column, slot)) {
                world_notify_added(world, column, slot);
            }
        }
    }
}

void world_end_behaviour(ph_world *world, uint32_t column, uint32_t slot) {
    const ph_behaviour *behaviour = find_behaviour(world, column);
    const uint8_t flags = tables_get_flags(&world->tables, column, slot);
    if (behaviour && behaviour->destroy && flags && !(flags & START_PENDING)) {
        behaviour->destroy(world, tables_handle(&world->tables, slot));
    }
}

void world_notify_removed(ph_world *world, uint32_t column, uint32_t slot) {
    if (tables_get_flags(&world->tables, column, slot) & ENABLED) {
        world_notify(world, PH_CHANGE_REMOVING, slot, world_get_type(world, column));
    }
}

void world_remove_component(ph_world *world, uint32_t column, uint32_t slot) {
    world_end_behaviour(world, column, slot);
    world_validate_borrowed(world);
    world_notify_removed(world, column, slot);
    tables_remove_component(&world->tables, column, slot);
}

// Children first. `before` runs for each while it still exists, and may be NULL.
static void release_subtree(ph_world *world, tables *t, uint32_t root,
                            void (*before)(ph_world *world, uint32_t slot)) {
    for (uint32_t slot = root;;) {
        const uint32_t child =
            TABLES_READ(t, COLUMN_HIERARCHY, object_hierarchy, slot)->first_child;
        if (child) {
            slot = child - 1;
            continue;
        }
        const uint32_t parent = tables_get_parent(t, slot);
        if (before) before(world, slot);
        tables_release(t, slot);
        if (slot == root) return;
        slot = parent;
    }
}

void world_release_subtree(tables *t, uint32_t root) { release_subtree(NULL, t, root, NULL); }

static void notify_destruction(ph_world *world, uint32_t slot) {
    for (uint32_t column = FIRST_COMPONENT_COLUMN; column < world->tables.store.columns.count;
         column++) {
        if (is_component_column(&world->tables, column)) world_notify_removed(world, column, slot);
    }
}

// Runs every destroy callback while the whole subtree is still readable.
void world_destroy_subtree(ph_world *world, uint32_t root) {
    tables *t = &world->tables;
    FOR_EACH_SUBTREE_SLOT (slot, t, root) {
        for (uint32_t i = 0; i < world->runtime->behaviours.count; i++) {
            const running_behaviour *running = &world->runtime->behaviours.items[i];
            if (running->behaviour->destroy) world_end_behaviour(world, running->column, slot);
        }
    }
    world_validate_borrowed(world);
    release_subtree(world, t, root, notify_destruction);
}

static void set_mover_start_ticks(const ph_world *world, tables *t) {
    const uint32_t now = (uint32_t)world_get_unfrozen_ticks(world);
    for (uint32_t row = tables_entry_count(t, ENTRY_MOVER); row-- > 0;) {
        const entry_label *label = tables_get_label(t, ENTRY_MOVER, row);
        if (label->has_begun || label->born != 0 || now == 0) return;
        tables_write_entry_label(t, ENTRY_MOVER, row)->born = now;
    }
}

ph_status world_spawn_entry(ph_world *world, tables *t, const char *target, const ph_value *table,
                            ph_error *err) {
    const ph_status status =
        scene_spawn_entry(world->scene, t, target, table, &world->scratch, err);
    set_mover_start_ticks(world, t);
    return status;
}

ph_status world_spawn_table(ph_world *world, tables *t, uint32_t slot, const ph_value *table,
                            ph_error *err) {
    scene_spawn_result spawned;
    const ph_status status =
        scene_spawn(world->scene, t, slot, table, &world->scratch, &spawned, err);
    if (status != PH_OK) return status;
    set_mover_start_ticks(world, t);
    ph_problems problems = {0};
    for (uint32_t i = 0; i < spawned.component_count; i++) {
        if (!world_skip_spawned_component(world, t, slot, table, &spawned.components[i]))
            world_read_component(world, t, &spawned.components[i], &problems);
    }
    if (problems.count > 0) {
        world_release_subtree(t, slot);
    } else {
        world_initialize_instance(world, t, slot);
    }
    return problems_finish(&problems, err);
}

uint32_t world_spawn_unannounced(ph_world *world, tables *t, const ph_value *table, ph_error *err) {
    const char *name = find_member_text(table, "name");
    const ph_edit creation = {format_object_target(&world->scratch, name ? name : ""), "", *table};
    if (world->importer(world, t, &creation, err) != PH_OK) return NO_SLOT;
    const uint32_t slot = tables_reserve(t, err);
    return slot != NO_SLOT && world_spawn_table(world, t, slot, table, err) == PH_OK ? slot
                                                                                     : NO_SLOT;
}

ph_status world_spawn_now(ph_world *world, tables *t, const ph_value *table, ph_error *err) {
    const uint32_t slot = world_spawn_unannounced(world, t, table, err);
    if (slot == NO_SLOT) return err->code;
    if (t == &world->tables) world_notify_spawned(world, slot);
    return PH_OK;
}

ph_status world_destroy_now(ph_world *world, tables *t, const char *name, ph_error *err) {
    const uint32_t slot = tables_find_object(t, name, err);
    if (slot == NO_SLOT) return PH_UNKNOWN_NAME;
    if (t == &world->tables) {
        world_destroy_subtree(world, slot);
    } else {
        world_release_subtree(t, slot);
    }
    return PH_OK;
}
