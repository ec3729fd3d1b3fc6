#include "memory/program_library.h"

#include "base/strings.h"
#include "platform/module_placement.h"

#define THREAD_COST                                                                                \
    "a thread does not pause or rewind, so if it writes the game's state, a seek, a replay or a "  \
    "recovery may differ from the recorded run, which is then reported"
#define NETWORK_COST                                                                               \
    "the network is not in the journal, so a tick that runs again sends again, and may differ "    \
    "from the recorded run, which is then reported"

static const struct {
    const char *names[4];
    const char *cost;
} hazards[] = {
    {{"pthread_create", "thrd_create", "SDL_CreateThreadRuntime", "SDL_CreateAsyncIOQueue"},
     THREAD_COST},
    {{"socket", "NET_Init", "enet_initialize", "curl_easy_init"}, NETWORK_COST},
};

static os_library *library_copy;

typedef struct binding_context {
    const ph_program *program;
    bool is_adapter; // its calls go to the library itself
    ph_problems *problems;
    bool is_reported[PH_COUNT(hazards)];
} binding_context;

ph_status program_library_load(const ph_game *game, ph_error *err) {
    const ph_program *program = game->program;
    if (!program || library_copy) return PH_OK;
    os_binary_list binaries = os_list_binaries();
    const os_binary *original = os_find_dependency(&binaries, program->library);
    if (original) {
        library_copy = os_library_load_placed_copy(original->path, err);
    } else {
        ph_error_set(err, PH_MISSING, "the game does not link %s", program->library);
    }
    ARRAY_FREE(binaries);
    return library_copy ? PH_OK : err->code;
}

static os_import find_replacement(const ph_import *imports, const char *name) {
    while (imports->name && !text_equal(imports->name, name)) imports++;
    return (os_import){.name = imports->name, .replacement = imports->replacement};
}

static void report_hazard(binding_context *c, const char *name) {
    for (size_t i = 0; i < PH_COUNT(hazards); i++) {
        for (size_t k = 0; !c->is_reported[i] && k < PH_COUNT(hazards[i].names); k++) {
            if (!text_equal(hazards[i].names[k], name)) continue;
            ph_error warning;
            ph_error_set(&warning, PH_CONFLICT, "the game uses %s: %s", name, hazards[i].cost);
            ph_problems_add(c->problems, PH_WARNING, &warning);
            c->is_reported[i] = true;
        }
    }
}

static os_import resolve_game_import(void *context, const char *name) {
    binding_context *c = context;
    report_hazard(c, name);
    const bool uses_copy = c->is_adapter || c->program->note_import(name);
    for (const ph_import *const *table = c->program->game_imports; !c->is_adapter && *table;
         table++) {
        const os_import import = find_replacement(*table, name);
        if (import.name) return import;
    }
    if (!uses_copy || !text_starts_with(name, c->program->symbol_prefix)) return (os_import){0};
    const void *function = os_library_find_symbol(library_copy, name);
    os_import import = {.name = function ? name : NULL};
    memcpy((void *)&import.replacement, (const void *)&function, sizeof function);
    return import;
}

static os_import resolve_library_import(void *context, const char *name) {
    return find_replacement(((const binding_context *)context)->program->library_imports, name);
}

void program_library_bind(const ph_program *program, library_selection *selection,
                          ph_problems *problems) {
    binding_context context = {program, .problems = problems};
    const os_binary *adapter = os_find_binary(&selection->binaries, (uintptr_t)program);
    for (uint32_t i = 0; i < selection->tracked.count; i++) {
        context.is_adapter = selection->tracked.items[i].binary == adapter;
        os_binary_rebind(selection->tracked.items[i].binary, resolve_game_import, &context);
    }
    const os_binary *copy =
        os_find_binary(&selection->binaries, os_library_get_address(library_copy));
    os_binary_rebind(copy, resolve_library_import, &context);
    ARRAY_PUSH(selection->tracked, (selected_library){copy, program->library});
}
