// Loads each plugin from a copy, since a linker may be writing the file.
#include "core/session/plugin_loader.h"

#include "base/strings.h"
#include "core/scene/file_loader.h"
#include "core/world/tick_schedule.h"
#include "platform/shared_library.h"

enum { MAX_PLUGIN_BYTES = 512 << 20 };

typedef struct loaded_plugin {
    char *path; // absolute
    os_library *library;
    const ph_plugin *plugin;
} loaded_plugin;

static ph_status check_descriptor(const ph_plugin *plugin, ph_error *err) {
    if (!plugin) return ph_error_set(err, PH_MISSING, "it defines no systems with PH_PLUGIN");
    if (plugin->version != PH_PLUGIN_VERSION) {
        return ph_error_set(err, PH_TOO_NEW,
                            "it was built for version %u of the plugin interface, and this is "
                            "version %d; build it again",
                            plugin->version, PH_PLUGIN_VERSION);
    }
    ph_status status = PH_OK;
    for (uint32_t i = 0; status == PH_OK && i < PH_MAX_PLUGIN_SYSTEMS && plugin->systems[i]; i++)
        status = world_check_system(plugin->systems[i], err);
    return status;
}

static const ph_plugin *load_plugin(plugin_registry *registry, const ph_project *project,
                                    const char *file, ph_arena *arena, ph_error *err) {
    const char *path = ph_arena_format(arena, "%s/%s", project->root, file);
    for (uint32_t i = 0; i < registry->loaded.count; i++) {
        if (text_equal(registry->loaded.items[i].path, path))
            return registry->loaded.items[i].plugin;
    }
    char normalized[MAX_PATH_BYTES];
    if (path_normalize(file, normalized, err) != PH_OK ||
        files_read(&(project_location){.root = project->root}, normalized, MAX_PLUGIN_BYTES, arena,
                   NULL, err) != PH_OK)
        return NULL;
    os_library *library = os_library_load(path, true, err);
    if (!library) return NULL;
    const ph_plugin *plugin = os_library_find_symbol(library, "ph_plugin_descriptor");
    if (check_descriptor(plugin, err) != PH_OK) {
        os_library_unload(library);
        return NULL;
    }
    ARRAY_PUSH(registry->loaded, (loaded_plugin){text_duplicate(path), library, plugin});
    return plugin;
}

void plugins_load(plugin_registry *registry, const ph_project *project, system_list *systems) {
    ph_problems_free(&registry->missing);
    for (uint32_t i = 0; registry->enabled && i < project->plugin_count; i++) {
        ph_arena arena = {0};
        ph_error err;
        const ph_plugin *plugin = load_plugin(registry, project, project->plugins[i], &arena, &err);
        ph_arena_free(&arena);
        for (uint32_t k = 0; plugin && k < PH_MAX_PLUGIN_SYSTEMS && plugin->systems[k]; k++)
            ARRAY_PUSH(*systems, plugin->systems[k]);
        if (plugin) continue;
        ph_error_locate(&err, project->plugins[i], (ph_place){0}, NULL);
        ph_problems_add(&registry->missing, PH_ERROR, &err);
    }
}

void plugins_free(plugin_registry *registry) {
    for (uint32_t i = registry->loaded.count; i-- > 0;) {
        os_library_unload(registry->loaded.items[i].library);
        free(registry->loaded.items[i].path);
    }
    ARRAY_FREE(registry->loaded);
    ph_problems_free(&registry->missing);
}
