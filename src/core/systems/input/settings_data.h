// The player's settings. The session owns them, so they persist across levels and plays.
#ifndef PH_SETTINGS_DATA_H
#define PH_SETTINGS_DATA_H

#include "core/systems/input/key_labels.h"

#include <playhead/game.h>
#include <playhead/settings.h>

typedef struct settings {
    ph_settings values;
    ph_value binds; // a table of rebound actions, which may include unknown ones
    ph_arena arena; // owns `binds`
    uint64_t revision;
    key_layout key_layout; // from the window, so it is not stored
} settings;

void settings_init(settings *s);
void settings_free(settings *s);

// If `game` is NULL, only the structure of binds is checked.
ph_status settings_check(const ph_game *game, const char *key, const ph_value *value,
                         ph_error *err);
ph_status settings_set(settings *s, const ph_game *game, const char *key, const ph_value *value,
                       ph_error *err);
// The key "" returns all settings, with only the changed binds.
ph_status settings_get(const settings *s, const ph_game *game, const char *key, ph_arena *arena,
                       ph_value *value, ph_error *err);
// Applies the valid values of a table from settings_get, and reports the others.
void settings_restore(settings *s, const ph_value *table, ph_problems *problems);
// Finds the description of a scalar setting.
ph_status settings_find_field(const char *key, ph_field *field, ph_error *err);

// Writes the key of a player's binds, such as "binds.move" or "binds.1:move".
void settings_format_bind_key(uint32_t player, const ph_action *action, char *key, size_t size);
// Returns the player's binds for an action or, if none is valid, the game's defaults. The strings
// have no player prefix, and are valid until the settings change.
uint32_t settings_get_binds(const settings *s, const ph_game *game, uint32_t player,
                            const ph_action *action, const char *texts[PH_MAX_BINDS]);
// Returns another action in an overlapping context that shares a control with `action`, if the
// player rebound either; else NULL.
const ph_action *settings_find_conflict(const settings *s, const ph_game *game, uint32_t player,
                                        const ph_action *action);

#endif
