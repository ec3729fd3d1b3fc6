// Access to game state and to single components.
#include "core/world/world_runtime.h"

#include "base/strings.h"
#include "base/suggestions.h"

// Returns the column of a system's or the game's state, or reports an error and returns NO_COLUMN.
static uint32_t find_state_column(ph_world *world, const char *call, const ph_type *type) {
    const uint32_t column = tables_find_column(&world->tables, type, COLUMN_SINGLE);
    if (column != NO_COLUMN && column >= FIXED_COLUMN_COUNT) return column;
    world_fail(world, call, PH_UNKNOWN_NAME,
               "%s is not the game's state; name it in PH_GAME's .state", type->name);
    return NO_COLUMN;
}

const void *ph_state_read(ph_world *world, const ph_type *type) {
    const uint32_t column = find_state_column(world, "PH_READ_STATE", type);
    return column == NO_COLUMN ? NULL : world_borrow(world, column, 0);
}

void *ph_state_write(ph_world *world, const ph_type *type) {
    const uint32_t column = find_state_column(world, "PH_STATE", type);
    if (column == NO_COLUMN) return NULL;
    if (world->access == ACCESS_SIMULATE) return store_write(&world->tables.store, column, 0);
    if (world->access == ACCESS_READ) {
        world_reject_write(world, "PH_STATE");
        return NULL;
    }
    // Frame callbacks often use PH_STATE only to read, so they get a copy instead of NULL.
    world_runtime *run = world->runtime;
    if (!run->state_copy.copy || run->state_copy.column != column) {
        run->state_copy.column = column;
        run->state_copy.copy = ph_arena_alloc(&world->scratch, type->size);
        memcpy(run->state_copy.copy, store_read(&world->tables.store, column, 0), type->size);
    }
    return run->state_copy.copy;
}

uint32_t world_find_component(const ph_world *world, const char *name, ph_error *err) {
    const store *s = &world->tables.store;
    for (uint32_t column = s->columns.count; column-- > 0;) {
        const store_column *c = s->columns.items[column];
        if (c->role == COLUMN_FLAGS && text_equal(c->type->name, name)) return column - 1;
    }
    if (!err) return NO_COLUMN;
    suggestion nearest = {.input = name};
    for (uint32_t i = 0; world->game && i < PH_MAX_COMPONENT_TYPES; i++) {
        const ph_type *type = world->game->components[i].type;
        if (type) suggestion_add_candidate(&nearest, type->name);
    }
    for (uint32_t column = 0; column < s->columns.count; column++) {
        if (world_is_system_component(world, column))
            suggestion_add_candidate(&nearest, world_get_type(world, column)->name);
    }
    suggestion_error(&nearest, PH_UNKNOWN_NAME, "component type", err);
    return NO_COLUMN;
}

uint32_t world_find_user_component(const ph_world *world, const char *name, ph_error *err) {
    const uint32_t column = world_find_component(world, name, err);
    if (column >= world->first_game_column || world_is_system_component(world, column))
        return column;
    ph_error_set(err, PH_UNKNOWN_NAME, "%s is not one of the game's types, or a plugin's", name);
    return NO_COLUMN;
}

static inline uint32_t find_object_column(ph_world *world, const char *call, ph_object object,
                                          const ph_type *type) {
    if (world_check_object(world, call, object) != PH_OK) return NO_COLUMN;
    return world_get_component_column(world, call, type);
}

static inline bool is_own_component(const ph_world *world, ph_object object, const ph_type *type) {
    return type == world->updating.type && world_is_updating(world, object);
}

// Returns the component's column, or reports an error and returns NO_COLUMN if `object` lacks it.
__attribute__((always_inline)) static inline uint32_t
require_component(ph_world *world, const char *call, ph_object object, const ph_type *type) {
    if (is_own_component(world, object, type)) return world->updating.column;
    const uint32_t column = find_object_column(world, call, object, type);
    if (column == NO_COLUMN || tables_get_flags(&world->tables, column, object.slot)) return column;
    world_fail(world, call, PH_MISSING, "\"%s\" has no %s",
               tables_get_name(&world->tables, object.slot), type->name);
    return NO_COLUMN;
}

bool ph_component_has(ph_world *world, ph_object object, const ph_type *type) {
    const uint32_t column = find_object_column(world, "PH_HAS", object, type);
    return column != NO_COLUMN && tables_get_flags(&world->tables, column, object.slot);
}

bool ph_component_enabled(ph_world *world, ph_object object, const ph_type *type) {
    const uint32_t column = find_object_column(world, "PH_ENABLED", object, type);
    return column != NO_COLUMN && (tables_get_flags(&world->tables, column, object.slot) & ENABLED);
}

// The handle is passed in parts, which the caller's fast path then keeps in registers.
__attribute__((noinline)) static const void *
borrow_component(ph_world *world, uint64_t identity, uint32_t session, const ph_type *type) {
    const ph_object object = object_from_identity(identity, session);
    const uint32_t column = require_component(world, "PH_READ", object, type);
    return column == NO_COLUMN ? NULL : world_borrow(world, column, object.slot);
}

const void *ph_component_read(ph_world *world, ph_object object, const ph_type *type) {
    if (__builtin_expect(is_own_component(world, object, type), true))
        return world->updating.component;
    return borrow_component(world, object_get_identity(object), object.session, type);
}

void *ph_component_write(ph_world *world, ph_object object, const ph_type *type) {
    if (world_check_writable(world, "PH_WRITE") != PH_OK) return NULL;
    const uint32_t column = require_component(world, "PH_WRITE", object, type);
    if (column == NO_COLUMN) return NULL;
    if (column < FIXED_COLUMN_COUNT) {
        world_flush_edits(world); // so that a rejected write reverts to a valid value
        world_track_borrowed(world, column, object.slot);
    }
    return store_write(&world->tables.store, column, object.slot);
}

void world_set_enabled(ph_world *world, uint32_t column, uint32_t slot, bool on) {
    const uint8_t flags = tables_get_flags(&world->tables, column, slot);
    if (((flags & ENABLED) != 0) == on) return;
    const ph_type *type = world_get_type(world, column);
    if (!on) world_notify(world, PH_CHANGE_REMOVING, slot, type);
    *TABLES_WRITE(&world->tables, column + 1, uint8_t, slot) = flags ^ ENABLED;
    if (on && (flags & START_PENDING)) world_write_state(world)->has_fresh_components = true;
    if (on) world_notify(world, PH_CHANGE_ADDED, slot, type);
}

ph_status ph_component_enable(ph_world *world, ph_object object, const ph_type *type, bool on) {
    if (world_check_writable(world, "PH_ENABLE") != PH_OK) return world->error.code;
    const uint32_t column = require_component(world, "PH_ENABLE", object, type);
    if (column == NO_COLUMN) return world->error.code;
    world_flush_edits(world);
    world_set_enabled(world, column, object.slot, on);
    return PH_OK;
}

ph_object ph_component_next(ph_world *world, const ph_type *type, ph_object previous) {
    const uint32_t column = world_get_component_column(world, "PH_FOR_EACH", type);
    if (column == NO_COLUMN) return (ph_object){0};
    const uint32_t from = ph_object_is_none(previous) ? 0 : previous.slot + 1;
    return tables_handle(&world->tables,
                         tables_next_component(&world->tables, column, from, ENABLED));
}

void world_track_borrowed(ph_world *world, uint32_t column, uint32_t slot) {
    const size_t size = world_get_type(world, column)->size;
    void *before = ph_arena_alloc(&world->scratch, size);
    memcpy(before, store_read(&world->tables.store, column, slot), size);
    ARRAY_PUSH(world->runtime->borrowed, (borrowed_component){column, slot, before});
}

static bool validate_write(ph_world *world, const borrowed_component *borrowed, void *data) {
    const ph_type *type = world_get_type(world, borrowed->column);
    if (world_check_data(world, "PH_WRITE", type, data) != PH_OK) return false;
    ph_error err;
    if (scene_finalize_component(world->scene, &world->tables, borrowed->slot, borrowed->column,
                                 data, &err) == PH_OK)
        return true;
    world_report(world, "PH_WRITE", &err);
    return false;
}

static void validate_borrowed(ph_world *world, borrowed_component borrowed) {
    const ph_type *type = world_get_type(world, borrowed.column);
    const uint8_t flags = tables_get_flags(&world->tables, borrowed.column, borrowed.slot);
    if (!flags) return;
    void *data = store_write(&world->tables.store, borrowed.column, borrowed.slot);
    // A trigger's mask is a list, whose items can change while its own bytes don't.
    if (memcmp(data, borrowed.before, type->size) == 0 && borrowed.column != COLUMN_TRIGGER) return;
    if (!validate_write(world, &borrowed, data)) {
        memcpy(data, borrowed.before, type->size);
    } else if (flags & ENABLED) {
        world_notify(world, PH_CHANGE_EDITED, borrowed.slot, type);
    }
    memcpy(borrowed.before, data, type->size);
}

// Guards against re-entry: a system notified of an edit may run a query, which flushes edits.
static void validate_borrowed_from(ph_world *world, uint32_t first) {
    world_runtime *run = world->runtime;
    if (run->validating) return;
    run->validating = true;
    for (uint32_t i = first; i < run->borrowed.count; i++)
        validate_borrowed(world, run->borrowed.items[i]);
    run->validated_count = run->borrowed.count;
    run->validating = false;
}

// Revalidates only the latest borrowed pointers, or a loop of writes and queries would be
// quadratic.
void world_flush_edits(ph_world *world) {
    enum { MAX_REVALIDATED = 16 };
    const world_runtime *run = world->runtime;
    if (run && run->borrowed.count > 0)
        validate_borrowed_from(world, run->validated_count -
                                          PH_MIN(run->validated_count, MAX_REVALIDATED));
}

void world_validate_borrowed(ph_world *world) {
    world_validate_poses(world);
    validate_borrowed_from(world, 0);
    world->runtime->borrowed.count = world->runtime->validated_count = 0;
}
