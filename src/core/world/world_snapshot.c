// The whole simulation between two ticks: the tables, shared, and what each system saves.
#include "core/world/world_runtime.h"

#include "core/world/prebuilt_components.h"

#include <playhead/describe.h>

void world_save(ph_world *world, world_snapshot *snapshot) {
    tables_assign(&snapshot->tables, &world->tables);
    tables_drop_matrices(&snapshot->tables, scene_get_tables(world->scene));
    snapshot->speed = world->runtime->pacing.speed;
    snapshot->systems.size = 0;
    systems_save(world, &snapshot->systems);
    snapshot->has_lease = world_lease_count(world) > 0;
    snapshot->memory_hooks = world->runtime->memory;
    if (snapshot->memory_hooks) snapshot->memory = snapshot->memory_hooks->save(world);
}

bool world_can_restore(const ph_world *world, const world_snapshot *snapshot) {
    const store *a = &world->tables.store;
    const store *b = &snapshot->tables.store;
    for (uint32_t i = 0; i < a->columns.count && i < b->columns.count; i++) {
        if (a->columns.items[i]->type != b->columns.items[i]->type) return false;
    }
    return a->columns.count == b->columns.count;
}

// The old systems detach with their own memory, and the new ones attach as they would on Play.
static void restore_game(ph_world *world, const world_snapshot *snapshot, const ph_game *game) {
    world_runtime *run = world->runtime;
    const bool has_memory = run->memory && snapshot->memory;
    if (game != world->game) {
        systems_detach_game(&run->systems);
        if (has_memory) run->memory->reset_game(game);
        world_adopt_game(world, game);
    }
    if (has_memory) run->memory->restore(world, snapshot->memory);
}

ph_status world_restore(ph_world *world, const world_snapshot *snapshot, const ph_game *game,
                        ph_error *err) {
    world_runtime *run = world->runtime;
    tables_assign(&world->tables, &snapshot->tables);
    tables_recompute_matrices(&world->tables, scene_get_tables(world->scene));
    restore_game(world, snapshot, game);
    run->authored.tables.session = snapshot->tables.session;
    run->pacing = (world_pacing){.speed = snapshot->speed};
    run->outcome = (world_outcome){0};
    world_restart_interpolation(world);

    const ph_status status = systems_restore(world, ph_buffer_bytes(&snapshot->systems), err);
    tables_seal(&world->tables, &run->previous);
    return status;
}

// Returns a world that has only tables: those of `scene`, and the columns that `world` would add
// for `game`.
static ph_world create_snapshot_base(const ph_world *world, const ph_scene *scene,
                                     const ph_game *game, uint32_t tag) {
    ph_world base = {.scene = scene, .game = game};
    store *s = &base.tables.store;
    tables_assign(&base.tables, scene_get_tables(scene));
    while (s->columns.count < world->first_game_column) {
        const store_column *c = world->tables.store.columns.items[s->columns.count];
        store_add_column(s, c->type, c->role);
    }
    world_add_game_types(&base);
    base.tables.session = tag;
    return base;
}

void world_encode_snapshot(const ph_world *world, const ph_scene *scene,
                           const prebuilt_components *components, const world_snapshot *snapshot,
                           ph_buffer *out) {
    ph_world base = {0};
    if (components)
        base = create_snapshot_base(world, scene, world->game, snapshot->tables.session);
    const bool has_components = prebuilt_components_share(components, &base);
    wire_write_uint(out, snapshot->tables.session);
    wire_write_uint(out, has_components);
    WIRE_WRITE(out, snapshot->speed);
    wire_write_uint(out, snapshot->has_lease);
    wire_write_bytes(out, snapshot->systems.data, snapshot->systems.size);
    const tables *base_tables = has_components ? &base.tables : scene_get_tables(scene);
    store_encode(&snapshot->tables.store, &base_tables->store, out);
    tables_free(&base.tables);
}

// Gives `base` the components that the encoder's had.
static bool rebuild_components(ph_world *base) {
    if (!base->game) return false;
    ph_buffer types = {0};
    ph_game_encode(base->game, &types);
    prebuilt_components *components =
        prebuilt_components_create(base->scene, ph_buffer_bytes(&types), base->tables.session);
    const bool is_shared = prebuilt_components_share(components, base);
    prebuilt_components_destroy(components);
    ph_buffer_free(&types);
    return is_shared;
}

ph_status world_decode_snapshot(const ph_world *world, const ph_scene *scene, const ph_game *game,
                                wire_reader *in, world_snapshot *snapshot, ph_error *err) {
    ph_world decoded =
        create_snapshot_base(world, scene, game, wire_read_below(in, (uint64_t)UINT32_MAX + 1));
    if (wire_read_below(in, 2) && !rebuild_components(&decoded)) in->failed = true;
    WIRE_READ(in, snapshot->speed);
    snapshot->has_lease = wire_read_below(in, 2);
    const ph_bytes systems = wire_read_bytes(in);
    ph_buffer_append(&snapshot->systems, systems.data, systems.size);
    const ph_status status = store_decode(&decoded.tables.store, in, err);
    snapshot->tables = decoded.tables;
    return status;
}

void world_snapshot_free(world_snapshot *snapshot) {
    tables_free(&snapshot->tables);
    ph_buffer_free(&snapshot->systems);
    if (snapshot->memory) snapshot->memory_hooks->release(snapshot->memory);
}
