#include "migration/reload_fixture.h"

#include "memory/debug_observer.h"
#include "memory/game_heap.h"
#include "memory/game_memory.h"
#include "platform/module_placement.h"

#include <playhead/history.h>
#include <playhead/reload.h>

#include <inttypes.h>

static ph_scene *load_empty_scene(void) {
    ph_scene *scene = ph_scene_load(test_write("empty.scene.toml", "format = 1\n"), NULL);
    REQUIRE(scene);
    return scene;
}

os_module load_game(const char *path, uint32_t generation) {
    os_module module;
    REQUIRE_OK(os_module_load_placed(path, generation, &module, &test_error));
    ph_scene *scene = load_empty_scene();
    ph_problems problems = {0};
    REQUIRE_OK(
        game_memory_add_game(module.game, ph_scene_project(scene), &debug_observer, &problems));
    ph_problems_free(&problems);
    ph_scene_release(scene);
    return module;
}

void unload_game(os_module *module) {
    game_memory_remove_game(module->game);
    os_module_unload(module);
}

static const char *format_changes(const ph_problems *changes) {
    const char *text = "";
    for (uint32_t i = 0; i < changes->count; i++) {
        const ph_error *change = &changes->items[i].error;
        text = ph_arena_format(test_arena(), "%s%s: %s\n", text, change->key, change->message);
    }
    return text;
}

static void require_ticks(ph_session *session, uint64_t count, uint64_t seed) {
    if (ph_session_step(session, count, &test_error) != PH_OK)
        FAIL("with seed %" PRIu64 ": %s", seed, test_error.message);
}

typedef ARRAY(uintptr_t) address_list;

static void add_address(void *list, heap_block block) {
    ARRAY_PUSH(*(address_list *)list, block.address);
}

// A host runs one play, but this process runs many.
static void reset_game_memory(const os_module *module) {
    const program_image *image = get_binary_image(generation_find(module->game)->binaries.items[0]);
    memcpy(os_to_pointer(image->data_symbol.address), image->initial_data, image->data_symbol.size);
    address_list blocks = {0};
    game_heap_visit_blocks(add_address, &blocks);
    for (uint32_t i = 0; i < blocks.count; i++) game_heap_release(os_to_pointer(blocks.items[i]));
    ARRAY_FREE(blocks);
}

reload_result play_and_reload(const os_module *from, const os_module *to, uint64_t seed) {
    reset_game_memory(from);
    ph_scene *scene = load_empty_scene();
    ph_session *session = ph_session_create(
        &(ph_session_desc){.scene = scene, .threads = 1, .memory = &game_memory_hooks},
        &test_error);
    const ph_play_desc play = {.game = from->game, .code_id = 1, .seed = seed, .paused = true};
    REQUIRE_OK(ph_session_play(session, &play, &test_error));
    require_ticks(session, 1, seed);

    reload_result result = {0};
    ph_problems changes = {0};
    result.error.code =
        ph_session_reload(session, (ph_code){to->game, .id = 2}, &changes, &result.error);
    result.changes = format_changes(&changes);
    require_ticks(session, 1, seed);
    REQUIRE_OK(ph_session_seek(session, 0, &test_error));
    require_ticks(session, 2, seed);

    ph_problems_free(&changes);
    ph_session_destroy(session);
    ph_scene_release(scene);
    return result;
}

const char *require_accepted(const os_module *from, const os_module *to, uint64_t seed) {
    const reload_result result = play_and_reload(from, to, seed);
    if (result.error.code != PH_OK)
        FAIL("case %d was refused: %s: %s", (int)seed, result.error.key, result.error.message);
    return result.changes;
}

ph_error require_refused(const os_module *from, const os_module *to, uint64_t seed, const char *key,
                         const char *reason) {
    const ph_error error = play_and_reload(from, to, seed).error;
    assert_int_equal(error.code, PH_NEEDS_RESTART);
    assert_contains(error.message, reason);
    assert_contains(error.key, key);
    return error;
}
