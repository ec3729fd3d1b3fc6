// Targets, such as "object:crate". Header-only, so every library can use it.
#ifndef PH_TARGET_SYNTAX_H
#define PH_TARGET_SYNTAX_H

#include "base/strings.h"

#include <playhead/memory.h>

static inline const char *format_object_target(ph_arena *arena, const char *name) {
    return ph_arena_format(arena, "object:%s", name);
}

// "crate" for "object:crate", and "" for "camera".
static inline const char *get_name_part(const char *target) {
    const char *colon = strchr(target, ':');
    return colon ? colon + 1 : "";
}

// A target of the same kind, with that name.
static inline const char *replace_target_name(const char *target, const char *name,
                                              ph_arena *arena) {
    return ph_arena_format(arena, "%.*s:%s", (int)strcspn(target, ":"), target, name);
}

// Returns NULL if `target` is not an object.
static inline const char *parse_object_target(const char *target) {
    return text_strip_prefix(target, "object:");
}
static inline const char *parse_light_target(const char *target) {
    return text_strip_prefix(target, "light:");
}

// A static variable of the game, such as "global:score".
#define GLOBAL_TARGET_PREFIX "global:"

static inline bool is_global_target(const char *target) {
    return text_starts_with(target, GLOBAL_TARGET_PREFIX);
}

// In a journal or a patch, the key of a global starts with a dot.
static inline const char *strip_leading_dots(const char *key) { return key + strspn(key, "."); }

#endif
