// Loading, swapping and unloading the generations of a game's code.
#include "host/host_loop.h"
#include "memory/debug_observer.h"
#include "memory/global_tree.h"
#include "memory/program_library.h"
#include "platform/file_query.h"
#include "platform/module_placement.h"
#include "platform/real_time.h"
#include "player/stdio_redirect.h"

#include <playhead/reload.h>

#define LEASE_TIMEOUT_SECONDS 1.0
#define LEASE_RETRY_SECONDS 0.001

static loaded_code *find_loaded(const host *h, uint32_t generation) {
    for (uint32_t i = 0; i < h->code.count; i++) {
        if (h->code.items[i].generation == generation) return &h->code.items[i];
    }
    return NULL;
}

static ph_status load_code(host *h, const char *path, loaded_code *loaded, ph_error *err) {
    ph_status status = os_module_load_placed(path, loaded->generation, &loaded->module, err);
    if (status != PH_OK) return status;
    h->request_state.list_globals = list_global_rows;
    ph_problems problems = {0};
    status = program_library_load(loaded->module.game, err);
    if (status == PH_OK)
        status = game_memory_add_game(loaded->module.game, ph_scene_project(h->scene),
                                      &debug_observer, &problems);
    for (uint32_t i = 0; i < problems.count; i++) {
        if (problems.items[i].severity == PH_ERROR) {
            *err = problems.items[i].error;
        } else if (h->code.count == 0) {
            host_warn(h, "%s", problems.items[i].error.message);
        }
    }
    ph_problems_free(&problems);
    if (status != PH_OK) os_module_unload(&loaded->module);
    return status;
}

ph_status code_find(void *context, uint32_t generation, ph_code *code, ph_error *err) {
    host *h = context;
    const char *path = generation_format_path(&h->arena, h->code_directory, generation, "so");
    if (!find_loaded(h, generation)) {
        loaded_code loaded = {.generation = generation};
        const ph_status status = load_code(h, path, &loaded, err);
        if (status != PH_OK) return status;
        stdio_redirect_game(loaded.module.game, ph_scene_project(h->scene));
        generation_observe_streams(loaded.module.game);
        ARRAY_PUSH(h->code, loaded);
    }
    *code = (ph_code){find_loaded(h, generation)->module.game, generation,
                      os_get_file_stamp(path).size};
    return PH_OK;
}

static void unload_code(host *h, uint32_t generation) {
    loaded_code *loaded = find_loaded(h, generation);
    if (!loaded || game_memory_is_game_in_use(loaded->module.game)) return;
    game_memory_remove_game(loaded->module.game);
    os_module_unload(&loaded->module);
    *loaded = h->code.items[--h->code.count];
}

void code_retire(void *context, uint32_t generation) {
    host *h = context;
    // A game thread may outlive Stop, and the process is about to exit.
    if (h->stopping) return;
    unload_code(h, generation);
    message_send(&h->channel, MESSAGE(MESSAGE_RETIRED, .generation = generation));
}

static uint32_t get_generation(const ph_value *params) {
    return (uint32_t)get_count_or(params, "generation", 0);
}

ph_status code_start(host *h, const ph_value *params, ph_code *code, ph_error *err) {
    *code = (ph_code){0};
    if (get_generation(params) == 0) return PH_OK;
    h->code_directory = text_duplicate(get_text(params, "folder"));
    return code_find(h, get_generation(params), code, err);
}

static ph_status reload_when_unleased(host *h, ph_code code, ph_problems *changes, ph_error *err) {
    const double deadline = os_now() + LEASE_TIMEOUT_SECONDS;
    ph_status status;
    while ((status = ph_session_reload(h->session, code, changes, err)) == PH_BUSY) {
        if (os_now() > deadline) {
            return ph_error_set(err, PH_NEEDS_RESTART,
                                "a lease was still held after %g s; end it in the game's quiesce",
                                LEASE_TIMEOUT_SECONDS);
        }
        host_set_activity(h, ACTIVITY_RELOADING);
        os_sleep(LEASE_RETRY_SECONDS);
    }
    return status;
}

static ph_value changes_to_value(const ph_problems *changes, ph_arena *arena) {
    ph_value *items = PH_ARENA_NEW(arena, ph_value, changes->count);
    for (uint32_t i = 0; i < changes->count; i++) {
        const ph_problem *change = &changes->items[i];
        items[i] = TABLE(arena, MEMBER("key", ph_value_text(change->error.key)),
                         MEMBER("text", ph_value_text(change->error.message)),
                         MEMBER("lossy", ph_value_bool(change->severity != PH_INFO)));
    }
    return ph_value_array(items, changes->count);
}

host_reply code_swap(host *h, const ph_value *params) {
    host_reply reply = {0};
    ph_error *err = &reply.error;
    const double start = os_now();
    ph_code code;
    if (code_find(h, get_generation(params), &code, err) != PH_OK) return reply;
    const double loaded = os_now();

    ph_problems changes = {0};
    err->code = reload_when_unleased(h, code, &changes, err);
    if (err->code != PH_OK) unload_code(h, code.id);
    const double end = os_now();
    reply.result = TABLE(&h->arena, MEMBER("changes", changes_to_value(&changes, &h->arena)),
                         MEMBER("load", ph_value_number(loaded - start)),
                         MEMBER("swap", ph_value_number(end - loaded)));
    ph_problems_free(&changes);
    return reply;
}
