// Replaces one level's world with the next.
#include "core/world/world_runtime.h"

#include "core/reflect/migration.h"

void world_end_level(ph_world *world) {
    world_open(world);
    world_stop_behaviours(world);
    world_close(world);
}

// The old systems detach before the new ones attach, as they would between two plays.
ph_world *world_replace(ph_world *old, const world_desc *desc) {
    const world_runtime before = *old->runtime;
    old->runtime->lease = NULL;
    old->runtime->logged = (__typeof__(before.logged)){0};
    world_destroy(old);
    storage_clear_handles(desc->storage);
    ph_world *world = world_create(desc, NULL);
    PH_ASSERT(world);
    world_runtime *run = world->runtime;
    ph_lease_end(run->lease);
    ARRAY_FREE(run->logged);
    run->lease = before.lease;
    run->logged = before.logged;
    run->silent = before.silent;
    run->outcome = before.outcome;
    run->pacing.speed = before.pacing.speed;
    return world;
}

void world_inherit_state(ph_world *world, tables *old, const ph_type *type) {
    tables *t = &world->tables;
    void *state = store_write(&t->store, tables_find_column(t, type, COLUMN_SINGLE), 0);
    tables_free_lists(t, type, state);
    const migration m = {tables_make_heap(old), tables_make_heap(t), type, type,
                         .crosses_scenes = true};
    reflect_migrate(&m, store_read(&old->store, tables_find_column(old, type, COLUMN_SINGLE), 0),
                    state, NULL);
}

// A tunable that was added during play is not in a level that was loaded earlier.
static void inherit_tunables(tables *t, const tables *old) {
    const uint32_t column = get_entry_column(ENTRY_TUNABLE);
    for (uint32_t old_row = 0; old_row < tables_entry_count(old, ENTRY_TUNABLE); old_row++) {
        const char *name = tables_get_entry_name(old, ENTRY_TUNABLE, old_row);
        const uint32_t existing = tables_find_entry(t, ENTRY_TUNABLE, name, NULL);
        const uint32_t row = existing != NO_ROW
                                 ? existing
                                 : tables_add_entry(t, ENTRY_TUNABLE, name, NULL, true, NULL);
        const ph_tunable *from = TABLES_READ(old, column, ph_tunable, old_row);
        ph_tunable *to = TABLES_WRITE(t, column, ph_tunable, row);
        if (existing == NO_ROW) {
            *to = *from;
            to->group = tables_intern(t, tables_get_text(old, from->group));
        } else if (from->type == to->type) {
            memcpy(to->value, from->value, sizeof to->value);
        }
    }
}

void world_inherit(ph_world *world, tables *old) {
    const uint32_t column = tables_find_column(old, &ph_type_world_state, COLUMN_SINGLE);
    const world_state *before = TABLES_READ(old, column, world_state, 0);
    world_state *state = world_write_state(world);
    state->tick = before->tick;
    state->random = before->random;
    world_inherit_state(world, old, &ph_type_random_origin);
    inherit_tunables(&world->tables, old);
    if (world->game && world->game->state) world_inherit_state(world, old, world->game->state);
}
