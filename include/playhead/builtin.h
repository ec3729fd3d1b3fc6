// What an editor needs to know about built-in components and targets, beyond their types.
#ifndef PLAYHEAD_BUILTIN_H
#define PLAYHEAD_BUILTIN_H

#include <playhead/type.h>
#include <playhead/value.h>

typedef struct ph_builtin_component {
    const char *key; // of its table in an object, such as "body"; NULL for no component
    const ph_type *type;
    const ph_type *alias;      // NULL, or a struct of one key that is stored as another key
    uint32_t outline_priority; // the highest on an object names its kind; 0 never does
} ph_builtin_component;

/// Built-in components have the indices 0, 1, 2... up to the first whose `key` is NULL.
PH_API ph_builtin_component ph_builtin_get_component(uint32_t index);
/// Returns the type of a target kind such as "light", or NULL if `kind` is not built in.
PH_API const ph_type *ph_builtin_find_target_type(const char *kind);

/// Whether `key` of `type` has an effect, given the other keys of `table`: a box has no radius.
PH_API bool ph_key_applies(const ph_type *type, const char *key, const ph_value *table);

// The functions below take an object's dotted `key`, and allocate their results in `arena`.

/// Returns the key that stores the alias `key`, or NULL if `key` is not an alias.
PH_API const char *ph_key_resolve_alias(const char *key, ph_arena *arena);
/// Returns an array of the keys that a file must not have once `key` is set to `value`.
PH_API ph_value ph_key_list_conflicts(const char *key, const ph_value *value, ph_arena *arena);
/// Whether `key` is within a list that files write as named tables, as a sprite's clips are.
PH_API bool ph_key_is_in_keyed_list(const char *key);

#endif
