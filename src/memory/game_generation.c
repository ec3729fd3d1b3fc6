#include "memory/game_generation.h"

#include "base/strings.h"
#include "memory/libc_allocation.h"
#include "memory/libc_state.h"
#include "memory/library_selection.h"
#include "memory/lua_seed.h"
#include "memory/memory_exclusions.h"
#include "memory/program_library.h"
#include "memory/system_statics.h"
#include "platform/observed_streams.h"

static struct {
    game_memory_observer observer;
    ARRAY(game_generation *) loaded;
    const game_generation *running;
    bool keeps_system_heap, uses_game_heap;
} registry;

void generation_set_observer(const game_memory_observer *observer) {
    if (observer) registry.observer = *observer;
}

const game_memory_observer *generation_get_observer(void) { return &registry.observer; }
const game_generation *game_memory_get_generation(void) { return registry.running; }
void generation_set_running(const game_generation *generation) { registry.running = generation; }

static uint32_t find_generation_index(const ph_game *game) {
    uint32_t index = 0;
    while (index < registry.loaded.count && registry.loaded.items[index]->game != game) index++;
    return index;
}

const game_generation *generation_find(const ph_game *game) {
    const uint32_t index = find_generation_index(game);
    PH_ASSERT(index < registry.loaded.count);
    return registry.loaded.items[index];
}

bool generation_has_binary(const game_generation *generation, const game_binary *binary) {
    uint32_t index = 0;
    while (index < generation->binaries.count && generation->binaries.items[index] != binary)
        index++;
    return index < generation->binaries.count;
}

static game_binary *find_tracked_binary(const os_binary *loaded) {
    for (uint32_t i = 0; i < registry.loaded.count; i++) {
        const game_generation *generation = registry.loaded.items[i];
        for (uint32_t k = 0; k < generation->binaries.count; k++) {
            if (generation->binaries.items[k]->loaded.begin == loaded->begin)
                return generation->binaries.items[k];
        }
    }
    return NULL;
}

// Returns whether the binary uses the heap.
static bool redirect_imports(game_binary *binary) {
    libc_state_redirect(&binary->loaded);
    lua_seed_redirect(&binary->loaded);
    binary->creates_threads = exclusions_observe_threads(&binary->loaded);
    return !registry.keeps_system_heap &&
           os_binary_redirect(&binary->loaded, game_allocation_imports);
}

void generation_add(const ph_game *game, const ph_project *project, ph_problems *problems) {
    if (find_generation_index(game) < registry.loaded.count) return;
    library_selection selection = libraries_select((uintptr_t)game, project, problems);
    if (game->program) program_library_bind(game->program, &selection, problems);
    game_generation *generation = HEAP_NEW(game_generation, 1);
    generation->game = game;
    generation->may_export_callbacks = libraries_may_export_callbacks(&selection, game);
    for (uint32_t i = 0; i < selection.tracked.count; i++) {
        const selected_library *library = &selection.tracked.items[i];
        game_binary *binary = find_tracked_binary(library->binary);
        if (!binary) {
            binary = HEAP_NEW(game_binary, 1);
            *binary = (game_binary){*library->binary, .name = text_duplicate(library->name)};
            registry.uses_game_heap |= redirect_imports(binary);
            const size_t size = binary->loaded.data_end - binary->loaded.data_begin;
            binary->statics = region_create(binary->loaded.data_begin, size, size);
            if (registry.observer.binary_added) registry.observer.binary_added(binary);
        }
        binary->reference_count++;
        ARRAY_PUSH(generation->binaries, binary);
    }
    for (uint32_t i = 0; i < selection.foreign.count; i++) {
        const os_binary *foreign = selection.foreign.items[i].binary;
        if (registry.uses_game_heap) os_binary_redirect(foreign, foreign_allocation_imports);
        if (!text_starts_with(selection.foreign.items[i].name, "libc."))
            os_binary_redirect(foreign, os_stream_closing_imports);
    }
    ARRAY_PUSH(registry.loaded, generation);
    library_selection_free(&selection);
}

void generation_observe_streams(const ph_game *game) {
    const game_generation *generation = generation_find(game);
    for (uint32_t i = 0; i < generation->binaries.count; i++) {
        os_binary_redirect(&generation->binaries.items[i]->loaded, os_stream_opening_imports);
        os_binary_redirect(&generation->binaries.items[i]->loaded, os_stream_closing_imports);
    }
}

void generation_keep_system_heap(void) { registry.keeps_system_heap = true; }

void generation_redirect_plugins(void) {
    if (!registry.uses_game_heap) return;
    os_binary_list binaries = os_list_binaries();
    for (const os_binary *b = binaries.items; b != binaries.items + binaries.count; b++) {
        if (!os_binary_has_export(b, "ph_plugin_descriptor") || find_tracked_binary(b)) continue;
        os_binary_redirect(b, foreign_allocation_imports);
        os_binary_redirect(b, os_stream_closing_imports);
    }
    ARRAY_FREE(binaries);
}

static void release_binary(game_binary *binary) {
    if (--binary->reference_count > 0) return;
    if (registry.observer.binary_removed) registry.observer.binary_removed(binary);
    const address_range range = {binary->loaded.begin, binary->loaded.end};
    system_statics_remove_within(range);
    exclusions_remove_within(range);
    region_free(&binary->statics);
    free(binary->name);
    free(binary);
}

void generation_remove(const ph_game *game) {
    const uint32_t index = find_generation_index(game);
    if (index == registry.loaded.count) return;
    game_generation *generation = registry.loaded.items[index];
    registry.loaded.items[index] = registry.loaded.items[--registry.loaded.count];
    if (registry.running == generation) registry.running = NULL;
    for (uint32_t i = 0; i < generation->binaries.count; i++)
        release_binary(generation->binaries.items[i]);
    ARRAY_FREE(generation->binaries);
    free(generation);
}
