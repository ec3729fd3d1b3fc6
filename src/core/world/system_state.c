// State that systems keep outside the world. Each is saved as a name, a size and bytes, so that it
// can be matched to its system after a reload or in another process.
#include "core/world/world_memory.h"

#include "base/strings.h"

#define HASHES_KEY "system_hashes."

static uint32_t count_hashing_systems(const system_registry *registry) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < registry->running.count; i++)
        count += registry->running.items[i].system->hash != NULL;
    return count;
}

void systems_hash(ph_world *world) {
    const system_registry *registry = &world->runtime->systems;
    const uint32_t count = count_hashing_systems(registry);
    if (count == 0 && world_read_state(world)->system_hashes.list.id == 0) return;
    ph_list *list = &world_write_state(world)->system_hashes.list;
    uint64_t *hashes = PH_ARENA_NEW(&world->scratch, uint64_t, count);
    for (uint32_t i = 0, used = 0; used < count; i++) {
        const running_system running = registry->running.items[i];
        if (running.system->hash) hashes[used++] = running.system->hash(world, running.self);
    }
    void *items = tables_list_resize(&world->tables, &ph_type_uint64_t, list, count);
    if (count > 0) memcpy(items, hashes, count * sizeof *hashes);
}

bool systems_explain_hash(const ph_world *world, const char *key, ph_error *err) {
    if (!text_starts_with(key, HASHES_KEY)) return false;
    const system_registry *registry = &world->runtime->systems;
    unsigned long skipped = strtoul(key + strlen(HASHES_KEY), NULL, 10);
    for (uint32_t i = 0; i < registry->running.count; i++) {
        const ph_system *system = registry->running.items[i].system;
        if (!system->hash || skipped-- > 0) continue;
        ph_error_set(err, PH_DIVERGED, "the hash of the system %s; check its save and restore",
                     system->name);
        return true;
    }
    return false;
}

void system_save(ph_world *world, const running_system *running, ph_buffer *out) {
    wire_write_text(out, running->system->name);
    uint64_t size = 0;
    WIRE_WRITE(out, size);
    const size_t start = out->size;
    running->system->save(world, running->self, out);
    size = out->size - start;
    memcpy(out->data + start - sizeof size, &size, sizeof size);
}

void systems_save(ph_world *world, ph_buffer *out) {
    const system_registry *registry = &world->runtime->systems;
    for (uint32_t i = 0; i < registry->running.count; i++) {
        const running_system *running = &registry->running.items[i];
        if (running->system->save) system_save(world, running, out);
    }
}

static bool find_saved(ph_bytes saved, const ph_system *system, ph_bytes *state) {
    for (wire_reader in = {.remaining = saved}; in.remaining.size > 0;) {
        const ph_bytes name = wire_read_bytes(&in);
        uint64_t size;
        WIRE_READ(&in, size);
        const uint8_t *data = wire_consume(&in, size);
        if (in.failed) return false;
        if (name.size != strlen(system->name) || memcmp(name.data, system->name, name.size) != 0)
            continue;
        *state = (ph_bytes){data, size};
        return true;
    }
    return false;
}

static ph_status restore_system(ph_world *world, running_system running, ph_bytes state,
                                ph_error *err) {
    ph_error cause = {0};
    world_set_memory_scope(world, PH_MEMORY_PRESENTING, running.owns_heap);
    const ph_status status = running.system->restore(world, running.self, state, &cause);
    world_set_memory_scope(world, PH_MEMORY_IDLE, false);
    if (status == PH_OK) return PH_OK;
    return ph_error_set(err, status, "%s can't take its saved state: %s", running.system->name,
                        cause.message[0] ? cause.message : ph_status_name(status));
}

ph_status system_restore_saved(ph_world *world, const running_system *running, ph_bytes saved,
                               ph_error *err) {
    ph_bytes state = {0};
    if (running->system->save && !find_saved(saved, running->system, &state))
        return ph_error_set(err, PH_MALFORMED, "the keyframe lacks the state of %s",
                            running->system->name);
    return restore_system(world, *running, state, err);
}

ph_status systems_restore(ph_world *world, ph_bytes saved, ph_error *err) {
    const system_registry *registry = &world->runtime->systems;
    storage_copy_from_world(world);
    ph_status status = PH_OK;
    for (uint32_t i = 0; status == PH_OK && i < registry->running.count; i++) {
        const running_system *running = &registry->running.items[i];
        if (running->system->restore) status = system_restore_saved(world, running, saved, err);
    }
    return status;
}

bool systems_game_saves(const ph_world *world) {
    const system_registry *registry = &world->runtime->systems;
    for (uint32_t i = registry->engine_count; i < registry->running.count; i++) {
        if (registry->running.items[i].system->save) return true;
    }
    return false;
}

ph_status systems_transfer_state(ph_world *world, ph_bytes saved, ph_error *err) {
    const system_registry *registry = &world->runtime->systems;
    for (uint32_t i = registry->engine_count; i < registry->running.count; i++) {
        const running_system running = registry->running.items[i];
        ph_bytes state;
        if (running.system->save && find_saved(saved, running.system, &state) &&
            restore_system(world, running, state, err) != PH_OK)
            return err->code = PH_NEEDS_RESTART;
    }
    return PH_OK;
}
