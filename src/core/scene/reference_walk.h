// Finds the references in tables as files hold them, by following type descriptions.
#ifndef PH_REFERENCE_WALK_H
#define PH_REFERENCE_WALK_H

#include "core/scene/sections.h"

#include <playhead/references.h>

typedef struct reference {
    section_id section;    // of what it names
    const ph_value *value; // a text
    const ph_value_path *path;
    bool is_untyped; // as in ph_reference
} reference;

typedef struct reference_walk {
    const ph_game *game; // may be NULL
    void (*visit)(void *context, const reference *found);
    void *context;
} reference_walk;

// `value` is that of the dotted `key`, or with the key "" a whole table. Overrides are not visited.
void walk_section_references(const reference_walk *walk, section_id id, const char *key,
                             const ph_value *value, const ph_value_path *path);
void walk_type_references(const reference_walk *walk, const ph_type *type, const char *key,
                          const ph_value *value, const ph_value_path *path);

// By its name or its former name, which is the first `length` bytes of `name`. NULL if `game`,
// which may be NULL, has no such component.
const ph_type *game_find_component_type(const ph_game *game, const char *name, size_t length);
// NULL unless `target` is the game's state or a system's, and `game` describes a state.
const ph_type *game_find_state_type(const ph_game *game, const char *target);

// key_migration.c: `fields` with current keys. It allocates only if `type` has a former key.
ph_value migrate_component_fields(const ph_type *type, const ph_value *fields, ph_arena *arena);

// The section of a target such as "mesh:rock", or SECTION_COUNT.
section_id find_section_of_target(const char *target);
// The part of a target before its colon.
static inline const char *get_section_kind(section_id id) {
    return sections[id].target ? sections[id].target : sections[id].key;
}

#endif
