// References to objects, materials and meshes, found through type descriptions: in one table, in a
// running world, or in every file of a project.
#ifndef PLAYHEAD_REFERENCES_H
#define PLAYHEAD_REFERENCES_H

#include <playhead/edit.h>

/// The location of a value in a table, as a list from the value up to the root, which is NULL.
typedef struct ph_value_path {
    const struct ph_value_path *parent;
    const char *key; // NULL for an item of an array
    uint32_t index;
} ph_value_path;

// One table

typedef struct ph_reference {
    const char *kind; // "object", "material" or "mesh"
    const char *name; // or an id
    bool is_untyped;  // a text in a component that has no description, so it may be no reference
} ph_reference;

/// Returns the replacement for the reference's name, or NULL to keep it.
typedef const char *ph_reference_mapper(void *context, ph_reference found);

/// One part of a name within a prefab, such as "door" in "barn/door".
typedef struct ph_prefab_member {
    const char *kind;                        // as in a target
    const char *file, *name;                 // where it is defined, and its name there
    const struct ph_prefab_member *instance; // the part before it, or NULL
} ph_prefab_member;

/// Finds the member `target`, such as "object:barn/door", of the prefab at `path`. The result is in
/// `arena`. NULL if there is none.
PH_API const ph_prefab_member *ph_prefab_find_member(const ph_scene *scene, const char *path,
                                                     const char *target, ph_arena *arena);

typedef struct ph_remap_desc {
    const ph_game *game; // describes the components and the target's state; may be NULL
    ph_reference_mapper *map;
    void *context;
    /// Has the prefabs. Unless it is NULL, the overrides in a prefab instance's table are mapped
    /// too, except for the names that the prefab resolves itself.
    const ph_scene *scene;
    /// May be NULL. Returns the replacement for such a name, or for one in an override's key.
    const char *(*map_member)(void *context, const ph_prefab_member *member);
} ph_remap_desc;

/// Returns a copy of the value of `target` and `key` with each reference mapped. The key "" is the
/// target's whole table.
PH_API ph_value ph_references_remap(const ph_remap_desc *desc, const char *target, const char *key,
                                    const ph_value *value, ph_arena *arena);

// A running world

/// Returns one edit for each field that names one of `objects`, with the field's current value. The
/// components of `objects` themselves are left out. The result is in `arena`.
PH_API const ph_edit *ph_world_find_references(ph_world *world, const ph_object *objects,
                                               uint32_t object_count, ph_arena *arena,
                                               uint32_t *edit_count);

// A project's files

typedef struct ph_project_desc {
    const ph_scene *scene; // targets are looked up in it; it must be loaded from the same strings
    const ph_game *game;   // describes the components; NULL if it has not been built
    /// Returns the content of a TOML file, named from the root, or NULL to skip it. Values must
    /// last until the call that takes this desc returns.
    const ph_value *(*read_file)(void *context, const char *file);
    void *context;
} ph_project_desc;

/// A text in a file, and its replacement.
typedef struct ph_reference_change {
    const char *file;
    const ph_value_path *path;
    bool is_key; // `text` replaces the last key of `path`, instead of the value there
    const char *text;
} ph_reference_change;

/// Lists the changes that keep every reference to a target intact once `edit` sets its "name" or
/// "id". The result is in `arena`. Fails with PH_CONFLICT, located at the reference, if one would
/// name something else afterwards.
PH_API ph_status ph_project_plan_rename(const ph_project_desc *desc, const ph_edit *edit,
                                        ph_arena *arena, const ph_reference_change **changes,
                                        uint32_t *change_count, ph_error *err);

/// The same for moving `targets` into a prefab instance, whose name and a slash are `prefix`. The
/// references in their own tables need no change.
PH_API ph_status ph_project_plan_prefix(const ph_project_desc *desc, const char *const *targets,
                                        uint32_t target_count, const char *prefix, ph_arena *arena,
                                        const ph_reference_change **changes, uint32_t *change_count,
                                        ph_error *err);

/// Fails with PH_CONFLICT, located at the reference, if anything other than `targets` refers to one
/// of them. The references in `ignored_file`, which may be NULL, don't count.
PH_API ph_status ph_project_check_unused(const ph_project_desc *desc, const char *const *targets,
                                         uint32_t target_count, const char *ignored_file,
                                         ph_error *err);

// Renamed fields

/// Returns an object's dotted `key` with each former key of a component's field replaced by the
/// current one. `game` may be NULL.
PH_API const char *ph_game_migrate_key(const ph_game *game, const char *key, ph_arena *arena);
/// The same for the keys inside the value of `key`. The key "" is the object's whole table.
PH_API ph_value ph_game_migrate_value(const ph_game *game, const char *key, const ph_value *value,
                                      ph_arena *arena);
/// Both, for any target. For "state" or "system:NAME", `game->state` describes the fields.
PH_API ph_edit ph_game_migrate_edit(const ph_game *game, ph_edit edit, ph_arena *arena);

#endif
