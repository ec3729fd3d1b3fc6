// Live edits. A batch is first validated on a copy of the tables, without notifications.
#include "core/world/edit_context.h"

#include "base/problem_list.h"
#include "base/strings.h"
#include "base/target_syntax.h"
#include "base/value_literals.h"
#include "core/scene/builtin_components.h"
#include "core/scene/live_import.h"
#include "core/scene/tile_targets.h"
#include "core/tables/instance_origins.h"
#include "core/world/creation_order.h"
#include "core/world/joint_service.h"
#include "core/world/player_service.h"

#include <playhead/edit_undo.h>
#include <playhead/references.h>

void batch_cache_free(batch_cache *cache) {
    live_overrides_clear(&cache->overrides);
    ph_arena_free(&cache->arena);
}

// Returns the path of the prefab that `table` instantiates, if it can name no other file, or NULL.
static const char *get_only_prefab(const ph_value *table) {
    for (uint32_t i = 0; i < table->count; i++) {
        const char *const *key = KEYS("name", "prefab", "parent", "at", "rotate", "scale");
        while (*key && !text_equal(*key, table->members[i].key)) key++;
        if (!*key) return NULL;
    }
    const char *prefab = get_text(table, "prefab");
    return prefab[0] ? prefab : NULL;
}

// An import costs more than the spawn, so a batch imports each prefab once.
static uint32_t spawn_object(const edit_context *e, const ph_value *table) {
    const char *prefab = e->cache ? get_only_prefab(table) : NULL;
    if (prefab && map_has(&e->cache->imported_prefabs, prefab)) {
        const uint32_t slot = tables_reserve(e->tables, e->err);
        return slot != NO_SLOT &&
                       world_spawn_table(e->world, e->tables, slot, table, e->err) == PH_OK
                   ? slot
                   : NO_SLOT;
    }
    const uint32_t slot = world_spawn_unannounced(e->world, e->tables, table, e->err);
    if (prefab && slot != NO_SLOT) {
        map_add(&e->cache->imported_prefabs, &e->cache->arena,
                ph_arena_format(&e->cache->arena, "%s", prefab), 0);
    }
    return slot;
}

static ph_status create_object(const edit_context *e, const char *name, const ph_value *table) {
    if (table->kind != PH_VALUE_TABLE)
        return ph_error_set(e->err, PH_WRONG_TYPE, "expected an object's table, or no value");
    ph_arena *arena = &e->world->scratch;
    const ph_value named = table_with(arena, table_without(arena, *table, ORIGIN_KEY),
                                      (ph_member)MEMBER("name", ph_value_text(name)));
    const uint32_t slot = spawn_object(e, &named);
    if (slot == NO_SLOT) return e->err->code;
    restore_instance_origin(e->tables, slot, table);
    if (!e->is_dry_run) world_notify_spawned(e->world, slot);
    return PH_OK;
}

static ph_status delete_object(const edit_context *e, uint32_t slot) {
    if (e->is_dry_run) {
        world_release_subtree(e->tables, slot);
    } else {
        world_destroy_subtree(e->world, slot);
    }
    return PH_OK;
}

static ph_status replace_tile(const edit_context *e, const ph_edit *edit) {
    ph_arena arena = {0};
    tile_replacement tile;
    ph_status status =
        tile_plan_replacement(e->world->scene, e->tables, edit, &arena, &tile, e->err);
    if (status == PH_OK && tile.removed_slot != NO_SLOT) delete_object(e, tile.removed_slot);
    if (status == PH_OK && tile.added_object.kind != PH_VALUE_NONE)
        status = create_object(e, get_name_part(edit->target), &tile.added_object);
    ph_arena_free(&arena);
    return status;
}

static void notify_edited(ph_world *world, uint32_t column, uint32_t slot) {
    if (tables_get_flags(&world->tables, column, slot) & ENABLED)
        world_notify(world, PH_CHANGE_EDITED, slot, world_get_type(world, column));
}

void world_notify_refitted(ph_world *world, uint32_t root) {
    FOR_EACH_SUBTREE_SLOT (slot, &world->tables, root) {
        for (uint32_t i = 0; i < BUILTIN_COMPONENT_COUNT; i++) {
            if (component_get_size_mask(builtin_components[i], NULL))
                notify_edited(world, builtin_components[i]->column, slot);
        }
    }
}

static ph_status set_component_key(const edit_context *e, uint32_t column, uint32_t slot,
                                   const char *key, const ph_value *value) {
    const reflect_heap heap = tables_make_heap(e->tables);
    if (!text_equal(key, "enabled")) {
        const ph_status status =
            reflect_set(&heap, world_get_type(e->world, column),
                        store_write(&e->tables->store, column, slot), key, value, true, e->err);
        if (status == PH_OK && !e->is_dry_run && world_is_system_component(e->world, column))
            notify_edited(e->world, column, slot);
        return status;
    }
    if (value->kind != PH_VALUE_BOOL)
        return ph_error_set(e->err, PH_WRONG_TYPE, "expected true or false");
    if (e->is_dry_run) {
        uint8_t *flags = TABLES_WRITE(e->tables, column + 1, uint8_t, slot);
        *flags = (uint8_t)((*flags & ~ENABLED) | (value->boolean ? ENABLED : 0));
    } else {
        world_set_enabled(e->world, column, slot, value->boolean);
    }
    return PH_OK;
}

static ph_status add_component(const edit_context *e, uint32_t column, uint32_t slot,
                               const ph_value *fields) {
    const scene_component component = {
        .slot = slot, .type = world_get_type(e->world, column)->name, .fields = *fields};
    ph_problems problems = {0};
    ph_status status = world_read_component(e->world, e->tables, &component, &problems);
    if (problems_finish(&problems, e->err) != PH_OK) status = e->err->code;
    if (status == PH_OK && !e->is_dry_run) world_notify_added(e->world, column, slot);
    return status;
}

// `key` is what follows "components.".
static ph_status edit_component(const edit_context *e, uint32_t slot, const char *key,
                                const ph_value *value) {
    const size_t length = strcspn(key, ".");
    const char *type = ph_arena_text(&e->world->scratch, key, length);
    const uint32_t column = world_find_user_component(e->world, type, e->err);
    if (column == NO_COLUMN) return PH_UNKNOWN_NAME;
    const bool whole = !key[length];
    if (whole && value->kind != PH_VALUE_TABLE && value->kind != PH_VALUE_NONE)
        return ph_error_set(e->err, PH_WRONG_TYPE, "expected a table, or no value to remove it");
    if (!tables_get_flags(e->tables, column, slot)) {
        if (whole && value->kind == PH_VALUE_TABLE) return add_component(e, column, slot, value);
        return tables_reject_missing(e->tables, slot, type, e->err);
    }
    if (!whole) return set_component_key(e, column, slot, key + length + 1, value);
    if (value->kind == PH_VALUE_NONE) {
        if (e->is_dry_run) {
            tables_remove_component(e->tables, column, slot);
        } else {
            world_remove_component(e->world, column, slot);
        }
        return PH_OK;
    }
    ph_status status = PH_OK;
    for (uint32_t i = 0; status == PH_OK && i < value->count; i++)
        status =
            set_component_key(e, column, slot, value->members[i].key, &value->members[i].value);
    return status;
}

static ph_status edit_scene(const edit_context *e, uint32_t slot, const ph_edit *edit) {
    ph_world *world = e->world;
    tables *t = e->tables;
    const component_descriptor *component =
        slot == NO_SLOT ? NULL : component_find(edit->key, NULL);
    const uint32_t column = component ? component->column : NO_COLUMN;
    const bool had_component = column != NO_COLUMN && tables_get_flags(t, column, slot);
    if (!e->is_dry_run && had_component && edit->value.kind == PH_VALUE_NONE &&
        !strchr(edit->key, '.'))
        world_notify_removed(world, column, slot);
    scene_edit_effect edited = {0};
    const ph_status status =
        scene_set(world->scene, t, edit->target, edit->key, &edit->value, true, &edited, e->err);
    if (status != PH_OK || e->is_dry_run) return status;

    if (slot == NO_SLOT) {
        world->runtime->camera_teleported |= edited.type == &ph_type_ph_camera;
        if (!e->continues) world_notify(world, PH_CHANGE_EDITED, NO_SLOT, edited.type);
    } else if (column != NO_COLUMN) {
        (had_component ? notify_edited : world_notify_added)(world, column, slot);
    } else if (!edited.type) {
        world_notify_teleport(world, slot);
    }
    if (edited.refitted) world_notify_refitted(world, slot);
    return PH_OK;
}

static ph_status edit_state(const edit_context *e, const ph_edit *edit) {
    running_system *accessors = storage_find_accessors(e->world, edit->target);
    if (accessors && e->is_dry_run) storage_begin_dry_run(e->world, accessors);
    if (accessors) return storage_set(accessors, edit->key, edit->value, e->err);
    const uint32_t column = world_find_state_column(e->world, edit->target, e->err);
    if (column == NO_COLUMN) return e->err->code;
    // A callback of an earlier edit in the batch may have written a bound state.
    if (!e->is_dry_run) storage_copy_to_world(e->world);
    const reflect_heap heap = tables_make_heap(e->tables);
    const ph_status status = reflect_set(&heap, world_get_type(e->world, column),
                                         store_write(&e->tables->store, column, 0), edit->key,
                                         &edit->value, true, e->err);
    if (!e->is_dry_run) storage_copy_from_world(e->world);
    return status;
}

static ph_status edit_entry(const edit_context *e, const ph_edit *edit) {
    if (edit->key[0]) return edit_scene(e, NO_SLOT, edit);
    if (is_import_edit(edit)) return PH_OK;
    if (edit->value.kind == PH_VALUE_NONE)
        return scene_delete_entry(e->world->scene, e->tables, edit->target, e->err);
    return world_spawn_entry(e->world, e->tables, edit->target, &edit->value, e->err);
}

ph_status apply_edit(const edit_context *e, const ph_edit *edit) {
    if (text_equal(edit->target, PLAYERS_TARGET))
        return ph_error_set(e->err, PH_WRONG_STATE,
                            "the players are read-only; `input` sets an action");
    const joint_service *joints =
        !edit->key[0] && text_starts_with(edit->target, PH_JOINT_TARGET_PREFIX)
            ? ph_world_service(e->world, JOINT_SERVICE_NAME)
            : NULL;
    if (joints) return joints->restore(e->world, e->tables, &edit->value, e->err);
    if (is_cell_target(edit->target)) return replace_tile(e, edit);
    const char *name = parse_object_target(edit->target);
    if (name && !edit->key[0] && edit->value.kind != PH_VALUE_NONE)
        return create_object(e, name, &edit->value);
    if (e->world->importer(e->world, e->tables, edit, e->err) != PH_OK) return e->err->code;
    if (world_is_state_target(edit->target)) return edit_state(e, edit);
    if (!name) return edit_entry(e, edit);
    const uint32_t slot = tables_find_object(e->tables, name, e->err);
    if (slot == NO_SLOT) return PH_UNKNOWN_NAME;
    if (!edit->key[0]) return delete_object(e, slot);
    if (!world_get_component_key(edit->target, edit->key)) return edit_scene(e, slot, edit);
    const ph_edit current = ph_game_migrate_edit(e->world->game, *edit, &e->world->scratch);
    const char *component_key = world_get_component_key(edit->target, current.key);
    const ph_status status = edit_component(e, slot, component_key, &current.value);
    if (status != PH_OK && strchr(component_key, '.'))
        ph_error_locate(e->err, NULL, (ph_place){0}, edit->key);
    return status;
}

// A built-in table is validated after it is written, so a failure must restore it.
void try_edit(const edit_context *e, const ph_edit *edit) {
    // The error of a missing object would search for a name to suggest.
    const char *name = parse_object_target(edit->target);
    if (name && (edit->key[0] || edit->value.kind == PH_VALUE_NONE) &&
        tables_find_object(e->tables, name, NULL) == NO_SLOT)
        return;
    ph_arena arena = {0};
    ph_edit undo = {edit->target, .key = edit->key};
    const bool can_restore = edit->key[0] && !world_get_component_key(edit->target, edit->key);
    const bool had_value =
        can_restore && scene_get(e->world->scene, e->tables, edit->target, edit->key, &arena,
                                 &undo.value, e->err) == PH_OK;
    undo.value = had_value ? ph_value_copy(&arena, &undo.value) : (ph_value){0};
    if (apply_edit(e, edit) != PH_OK &&
        (had_value || (can_restore && edit->value.kind == PH_VALUE_TABLE)))
        apply_edit(&(edit_context){e->world, e->tables, true, .err = e->err}, &undo);
    ph_arena_free(&arena);
}

ph_status world_check_edits(ph_world *world, const ph_edit *edits, uint32_t count, ph_error *err) {
    tables copy = {.store.pool = world->tables.store.pool};
    tables_assign(&copy, &world->tables);
    const ph_scene *scene = world->scene; // an import replaces it
    ph_arena_reset(&world->scratch);
    batch_cache cache = {0};
    edits = defer_forward_references(world, edits, &count, &cache.arena);
    ph_status status = PH_OK;
    for (uint32_t i = 0; status == PH_OK && i < count; i++) {
        status = route_edit(&(edit_context){world, &copy, true, err, .cache = &cache}, &edits[i]);
        if (status != PH_OK && !err->key[0])
            ph_error_locate(err, NULL, (ph_place){0}, edits[i].key);
    }
    storage_end_dry_run(world);
    batch_cache_free(&cache);
    tables_free(&copy);
    world->scene = scene;
    return status;
}

// An edit can still fail here, if a destroy callback changed the world since the dry run.
void world_apply_edits(ph_world *world, const ph_edit *edits, uint32_t count) {
    batch_cache cache = {0};
    edits = defer_forward_references(world, edits, &count, &cache.arena);
    world_open(world);
    for (uint32_t i = 0; i < count; i++) {
        ph_error err;
        const bool continues = i + 1 < count && text_equal(edits[i].target, edits[i + 1].target);
        const edit_context e = {world, &world->tables, false, &err, continues, &cache};
        if (route_edit(&e, &edits[i]) != PH_OK) world_report(world, "edit", &err);
    }
    world_close(world);
    batch_cache_free(&cache);
}
