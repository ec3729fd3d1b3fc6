// Plays a game in this process with its memory in history, and reloads it.
#ifndef PH_RELOAD_FIXTURE_H
#define PH_RELOAD_FIXTURE_H

#include "migration/module_compiler.h"
#include "platform/game_module.h"

typedef struct reload_result {
    ph_error error;
    const char *changes; // a line for each, as "key: message"
} reload_result;

// A module's address follows from `generation`, which is 1 or more.
os_module load_game(const char *path, uint32_t generation);
void unload_game(os_module *module);

// Plays `from` with `seed` for a tick, and reloads `to`. Whether or not that is refused, it
// requires the next tick to succeed, also after a seek back to the start.
reload_result play_and_reload(const os_module *from, const os_module *to, uint64_t seed);
// These two call play_and_reload. The first returns the changes.
const char *require_accepted(const os_module *from, const os_module *to, uint64_t seed);
ph_error require_refused(const os_module *from, const os_module *to, uint64_t seed, const char *key,
                         const char *reason);

#endif
