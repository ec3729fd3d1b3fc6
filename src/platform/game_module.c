#include "platform/game_module.h"

#include "base/strings.h"
#include "platform/elf_image.h"

#define DESCRIPTOR_SYMBOL "ph_game_descriptor"

static ph_status check_descriptor(const os_symbol *symbol, ph_error *err) {
    while (symbol->name && !text_equal(symbol->name, DESCRIPTOR_SYMBOL)) symbol++;
    if (!symbol->name)
        return ph_error_set(err, PH_MISSING, "there is no game in it; define one with PH_GAME");
    uint32_t version = 0;
    if (symbol->initial_value.size >= sizeof version)
        memcpy(&version, symbol->initial_value.data, sizeof version);
    if (version == PH_GAME_VERSION && symbol->size == sizeof(ph_game)) return PH_OK;
    return ph_error_set(err, PH_TOO_NEW,
                        "built for another Playhead (game version %u, and this one takes %d); "
                        "rebuild it with this one's headers",
                        version, PH_GAME_VERSION);
}

ph_status os_module_check(ph_bytes image, ph_error *err) {
    const os_image_state state = os_check_image(image);
    if (state == OS_IMAGE_FOREIGN)
        return ph_error_set(err, PH_MALFORMED, "not a module for Linux on x86-64");
    if (state == OS_IMAGE_TRUNCATED)
        return ph_error_set(err, PH_MALFORMED, "the module is truncated; delete it to rebuild it");
    ph_arena arena = {0};
    const ph_status status = check_descriptor(os_list_image_variables(image, true, &arena), err);
    ph_arena_free(&arena);
    return status;
}

ph_status os_module_load(const char *path, os_module *module, ph_error *err) {
    ph_error cause = {.message = "it has no " DESCRIPTOR_SYMBOL};
    *module = (os_module){.library = os_library_load(path, false, &cause)};
    if (module->library) module->game = os_library_find_symbol(module->library, DESCRIPTOR_SYMBOL);
    if (module->game) return PH_OK;
    os_module_unload(module);
    return ph_error_set(err, PH_MALFORMED, "the game's module can't be loaded: %s", cause.message);
}

void os_module_unload(os_module *module) {
    os_library_unload(module->library);
    *module = (os_module){0};
}
