// The world as values: by target and key, and whole.
#include "core/world/world_runtime.h"

#include "base/qualified_targets.h"
#include "base/strings.h"
#include "base/suggestions.h"
#include "base/target_syntax.h"
#include "base/value_literals.h"
#include "core/scene/generated_assets.h"
#include "core/world/player_service.h"
#include "core/world/unknown_components.h"
#include "core/world/world_memory.h"

#include <playhead/references.h>

#include <inttypes.h>

// Returns the components as written in the file.
static ph_value get_authored_components(const ph_world *world, uint32_t slot, ph_arena *arena) {
    const uint32_t authored = world_find_authored_slot(world, slot);
    return authored == NO_SLOT ? ph_value_table(NULL, 0)
                               : scene_get_components(world->scene, authored, arena);
}

static ph_value component_to_value(ph_world *world, uint32_t column, uint32_t slot,
                                   ph_arena *arena) {
    const ph_value fields = tables_row_to_value(&world->tables, column, slot, arena);
    const bool enabled = tables_get_flags(&world->tables, column, slot) & ENABLED;
    return table_with(arena, fields, (ph_member)MEMBER("enabled", ph_value_bool(enabled)));
}

// A component of an unknown type is as its file has it, so that writing the object preserves it.
static ph_value get_components(ph_world *world, uint32_t slot, ph_arena *arena) {
    const ph_value authored = get_authored_components(world, slot, arena);
    if (!world->game && world->contributed.count == 0) return authored;
    ph_value table = ph_value_table(NULL, 0);
    for (uint32_t i = 0; i < authored.count; i++) {
        if (world_lacks_component(world, authored.members[i].key))
            table = table_with(arena, table, authored.members[i]);
    }
    const store *s = &world->tables.store;
    for (uint32_t column = FIXED_COLUMN_COUNT; column + 1 < s->columns.count; column++) {
        if (s->columns.items[column + 1]->role != COLUMN_FLAGS) continue;
        if (column < world->first_game_column && !world_is_system_component(world, column))
            continue;
        const char *name = world_get_type(world, column)->name;
        if (tables_get_flags(&world->tables, column, slot)) {
            table =
                table_with(arena, table,
                           (ph_member)MEMBER(name, component_to_value(world, column, slot, arena)));
        }
    }
    return table;
}

static ph_value add_components_member(ph_world *world, uint32_t slot, ph_value object,
                                      ph_arena *arena) {
    const ph_value components = get_components(world, slot, arena);
    if (components.count == 0) return object;
    return table_with(arena, object, (ph_member)MEMBER("components", components));
}

const char *world_get_component_key(const char *target, const char *key) {
    return parse_object_target(target) ? text_relative_to(key, "components", '.') : NULL;
}

static ph_status get_component(ph_world *world, uint32_t slot, const char *key, ph_arena *arena,
                               ph_value *value, ph_error *err) {
    const ph_value components = get_components(world, slot, arena);
    const ph_value *found = ph_value_at(&components, key);
    if (found) {
        *value = *found;
        return PH_OK;
    }
    const size_t length = strcspn(key, ".");
    const char *type = ph_arena_text(arena, key, length);
    const bool is_described = !world_skips_component(world, type);
    const uint32_t column = is_described ? world_find_component(world, type, err) : NO_COLUMN;
    if (is_described && column == NO_COLUMN) return PH_UNKNOWN_NAME;
    if (!ph_value_member(&components, type))
        return tables_reject_missing(&world->tables, slot, type, err);
    reflect_location location;
    if (column != NO_COLUMN &&
        reflect_find(world_get_type(world, column), key + length + 1, &location, err) != PH_OK) {
        return PH_UNKNOWN_KEY;
    }
    return ph_error_set(err, PH_UNKNOWN_KEY, "the scene does not set this key");
}

static const char *get_system_name(const char *target) {
    return text_strip_prefix(target, "system:");
}

bool world_is_state_target(const char *target) {
    return text_equal(target, "state") || get_system_name(target);
}

static uint32_t find_system_state_column(const ph_world *world, const char *name, ph_error *err) {
    suggestion nearest = {.input = name};
    for (uint32_t i = 0; i < world->contributed.count; i++) {
        const uint32_t column = world_get_system_state_column(world, i);
        if (column == NO_COLUMN) continue;
        if (text_equal(world->contributed.items[i]->name, name)) return column;
        suggestion_add_candidate(&nearest, world->contributed.items[i]->name);
    }
    suggestion_error(&nearest, PH_UNKNOWN_NAME, "system with a state", err);
    return NO_COLUMN;
}

uint32_t world_find_state_column(const ph_world *world, const char *target, ph_error *err) {
    if (get_system_name(target))
        return find_system_state_column(world, get_system_name(target), err);
    if (world->game && world->game->state)
        return tables_find_column(&world->tables, world->game->state, COLUMN_SINGLE);
    ph_error_set(err, PH_MISSING, "there is no state until a game that has one is playing");
    return NO_COLUMN;
}

static ph_status get_global(ph_world *world, const char *target, const char *key, ph_arena *arena,
                            ph_value *value, ph_error *err) {
    const ph_memory_hooks *memory = world_require_memory(world, err);
    return memory ? memory->get_global(target, key, arena, value, err) : PH_MISSING;
}

// For a read-only target, whose whole value is `table`.
static ph_status get_table_key(const ph_value *table, const char *target, const char *key,
                               ph_value *value, ph_error *err) {
    *value = key[0] ? get_value(table, key) : *table;
    return value->kind ? PH_OK
                       : ph_error_set(err, PH_UNKNOWN_NAME, "%s has no key \"%s\"", target, key);
}

static ph_status get_players(ph_world *world, const char *key, ph_arena *arena, ph_value *value,
                             ph_error *err) {
    const player_service *service = ph_world_service(world, PLAYER_SERVICE_NAME);
    if (!service) return ph_error_set(err, PH_MISSING, "there are no players until a play starts");
    const ph_value players = service->describe(world, arena);
    return get_table_key(&players, PLAYERS_TARGET, key, value, err);
}

ph_status world_get_value(ph_world *world, const char *target, const char *key, ph_arena *arena,
                          ph_value *value, ph_error *err) {
    if (is_global_target(target)) return get_global(world, target, key, arena, value, err);
    if (text_equal(target, PLAYERS_TARGET)) return get_players(world, key, arena, value, err);
    if (get_prefab_member(target))
        return world_get_prefab_value(world, target, key, arena, value, err);
    tables *t = &world->tables;
    ph_value summary;
    if (describe_asset(world->scene, t, target, arena, &summary))
        return get_table_key(&summary, target, key, value, err);
    const running_system *accessors = storage_find_accessors(world, target);
    if (accessors) return storage_get(accessors, key, arena, value, err);
    if (world_is_state_target(target)) {
        const uint32_t column = world_find_state_column(world, target, err);
        if (column == NO_COLUMN) return err->code;
        const reflect_heap heap = tables_make_heap(t);
        return reflect_get(&heap, world_get_type(world, column), store_read(&t->store, column, 0),
                           key, arena, value, err);
    }
    const char *component_key =
        world_get_component_key(target, ph_game_migrate_key(world->game, key, arena));
    const bool whole_object = !key[0] && world_get_component_key(target, "components");
    if (!component_key && !whole_object)
        return scene_get(world->scene, t, target, key, arena, value, err);

    const uint32_t slot = tables_find_object(t, parse_object_target(target), err);
    if (slot == NO_SLOT) return PH_UNKNOWN_NAME;
    const ph_status status = component_key
                                 ? get_component(world, slot, component_key, arena, value, err)
                                 : scene_get(world->scene, t, target, key, arena, value, err);
    if (status != PH_OK) ph_error_locate(err, NULL, (ph_place){0}, key);
    if (status == PH_OK && whole_object) *value = add_components_member(world, slot, *value, arena);
    return status;
}

ph_status ph_world_get(ph_world *world, const char *target, const char *key, ph_arena *arena,
                       ph_value *value) {
    if (!target) return world_check_text(world, __func__, "target", target);
    ph_error err = {0};
    ph_value found;
    if (world_get_value(world, target, key ? key : "", arena, &found, &err) != PH_OK)
        return world_report(world, __func__, &err);
    *value = ph_value_copy(arena, &found);
    return PH_OK;
}

static ph_value get_value_or_none(ph_world *world, const char *kind, const char *name,
                                  const char *key, ph_arena *arena) {
    char target[MAX_TEXT_BYTES + 32];
    stpcpy(stpcpy(target, kind), name);
    ph_value value = {0};
    ph_error err = {0};
    world_get_value(world, target, key, arena, &value, &err);
    return value;
}

static ph_value dump_objects(ph_world *world, ph_arena *arena) {
    const tables *t = &world->tables;
    ph_value *items =
        PH_ARENA_NEW(arena, ph_value, TABLES_READ(t, COLUMN_ALLOCATOR, slot_allocator, 0)->alive);
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < tables_slot_count(t); slot++) {
        if (tables_is_alive(t, slot))
            items[count++] =
                get_value_or_none(world, "object:", tables_get_name(t, slot), "", arena);
    }
    return ph_value_array(items, count);
}

static ph_value dump_entries(ph_world *world, entry_kind kind, const char *key, ph_arena *arena) {
    const char *prefix = ph_arena_format(arena, "%s:", get_entry_noun(kind));
    ph_value names;
    ph_world_names(world, get_entry_noun(kind), arena, &names);
    ph_member *members = PH_ARENA_NEW(arena, ph_member, names.count);
    for (uint32_t i = 0; i < names.count; i++) {
        const char *name = names.items[i].text;
        members[i] =
            (ph_member){.key = name, .value = get_value_or_none(world, prefix, name, key, arena)};
    }
    return ph_value_table(members, names.count);
}

ph_value ph_world_dump(ph_world *world, ph_arena *arena) {
    if (world->access == ACCESS_SIMULATE) {
        world_fail(world, __func__, PH_WRONG_STATE, "a dump can't be made in the middle of a tick");
        return (ph_value){0};
    }
    const ph_member members[] = {
        {.key = "tick", .value = ph_value_integer((int64_t)ph_world_tick(world))},
        {.key = "hash",
         .value = ph_value_text(
             ph_arena_format(arena, "%016" PRIx64, store_hash(&world->tables.store)))},
        {.key = "objects", .value = dump_objects(world, arena)},
        {.key = "state", .value = get_value_or_none(world, "state", "", "", arena)},
        {.key = "systems", .value = world_get_system_states(world, arena)},
        {.key = "tunables", .value = dump_entries(world, ENTRY_TUNABLE, "value", arena)},
        {.key = "materials", .value = dump_entries(world, ENTRY_MATERIAL, "", arena)},
        {.key = "lights", .value = dump_entries(world, ENTRY_LIGHT, "", arena)},
        {.key = "camera", .value = get_value_or_none(world, "camera", "", "", arena)},
        {.key = "finish", .value = get_value_or_none(world, "finish", "", "", arena)},
        {.key = "sun", .value = get_value_or_none(world, "sun", "", "", arena)},
        {.key = "sky", .value = get_value_or_none(world, "sky", "", "", arena)},
        {.key = "physics", .value = get_value_or_none(world, "physics", "", "", arena)},
    };
    ph_member *copy = PH_ARENA_NEW(arena, ph_member, PH_COUNT(members));
    memcpy(copy, members, sizeof members);
    return ph_value_table(copy, PH_COUNT(members));
}
