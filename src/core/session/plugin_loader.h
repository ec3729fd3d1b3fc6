// The plugins that a project names. Each is loaded once, and stays until the session ends.
#ifndef PH_PLUGIN_LOADER_H
#define PH_PLUGIN_LOADER_H

#include "base/allocation.h"

#include <playhead/scene.h>
#include <playhead/system.h>

typedef ARRAY(const ph_system *) system_list;

// Initialize with {0}.
typedef struct plugin_registry {
    bool enabled;
    ARRAY(struct loaded_plugin) loaded;
    ph_problems missing; // the plugins that failed in the latest load
} plugin_registry;

// Appends the plugins' systems to `systems`, in the project's order.
void plugins_load(plugin_registry *registry, const ph_project *project, system_list *systems);
void plugins_free(plugin_registry *registry);

#endif
