// Targets that also name a file: a prefab's, or a level's. Header-only, so every library can use
// it.
#ifndef PH_QUALIFIED_TARGETS_H
#define PH_QUALIFIED_TARGETS_H

#include "base/target_syntax.h"

// A prefab target, such as "object:enemy.prefab.toml:body", is a member of the prefab itself.

// Whether each instance of a prefab has its own target of this kind, unlike a material.
static inline bool is_instanced_kind(const char *target) {
    static const char *const prefixes[] = {"object:", "light:", "mover:", "sound:", "rig:"};
    for (size_t i = 0; i < PH_COUNT(prefixes); i++) {
        if (text_starts_with(target, prefixes[i])) return true;
    }
    return false;
}

// Returns "body", or NULL if `target` is not a prefab target.
static inline const char *get_prefab_member(const char *target) {
    const char *extension = strstr(target, ".toml:");
    return extension && is_instanced_kind(target) ? extension + strlen(".toml:") : NULL;
}

// `target` must be a prefab target.
static inline const char *get_prefab_path(const char *target, ph_arena *arena) {
    const char *path = get_name_part(target);
    return ph_arena_text(arena, path, (size_t)(get_prefab_member(target) - 1 - path));
}

// The result has the kind of `target`.
static inline const char *format_prefab_target(const char *target, const char *path,
                                               const char *member, ph_arena *arena) {
    return replace_target_name(target, ph_arena_format(arena, "%s:%s", path, member), arena);
}

// The counterpart of a prefab target in the instance named `instance`.
static inline const char *format_member_target(const char *prefab_target, const char *instance,
                                               ph_arena *arena) {
    const char *name = ph_arena_format(arena, "%s/%s", instance, get_prefab_member(prefab_target));
    return replace_target_name(prefab_target, name, arena);
}

// Returns "hut" for "object:hut" and for its members, such as "light:hut/porch/lamp".
static inline const char *get_outermost_name(const char *target, ph_arena *arena) {
    const char *name = get_name_part(target);
    return ph_arena_text(arena, name, strcspn(name, "/"));
}

// Whether an edit of `key` leaves a prefab's names and hierarchy as they are.
static inline bool is_value_key(const char *key) {
    return key[0] && !text_equal(key, "name") && !text_equal(key, "id") &&
           !text_equal(key, "parent");
}

// The creation of such a target, with an empty table, loads that prefab file during play.
#define PREFAB_FILE_PREFIX "prefab:"

// Whether the target is the same in every level, so that a level's edit log leaves it out.
static inline bool is_level_independent(const char *target) {
    return text_equal(target, "state") || text_starts_with(target, "system:") ||
           text_starts_with(target, "tunable:") || text_starts_with(target, PREFAB_FILE_PREFIX) ||
           is_global_target(target) || get_prefab_member(target);
}

// A level target addresses an edit to a level that need not be the running one. It is internal to
// the editor and the journal.
typedef struct level_target {
    const char *level; // its scene file; NULL for the running level
    const char *target;
    bool is_from_file; // the edit applies a change to the level's files, and is not undoable
} level_target;

static inline const char *format_level_target(level_target parts, ph_arena *arena) {
    if (!parts.level) return parts.target;
    return ph_arena_format(arena, "%s:%s\n%s", parts.is_from_file ? "file" : "level", parts.level,
                           parts.target);
}

// These two accept any target.
static inline const char *strip_level(const char *target) {
    const bool has_prefix = text_starts_with(target, "file:") || text_starts_with(target, "level:");
    const char *separator = has_prefix ? strchr(target, '\n') : NULL;
    return separator ? separator + 1 : target;
}

static inline level_target parse_level_target(const char *target, ph_arena *arena) {
    const char *inner = strip_level(target), *level = get_name_part(target);
    if (inner == target) return (level_target){.target = target};
    return (level_target){ph_arena_text(arena, level, (size_t)(inner - 1 - level)), inner,
                          text_starts_with(target, "file:")};
}

#endif
