// Live edits that outlast their objects: those to a prefab, and those to a level that the game may
// enter again.
//
// A *prefab target*, "KIND:PATH:NAME" as in "object:enemy.prefab.toml:body", works in ph_world_get,
// ph_scene_get, ph_scene_origin and ph_session_edit. An edit to it reaches each instance that has
// not overridden the key, in every level, and later spawns. The origin of a member of a nested
// instance is the table that would hold its overrides.
#ifndef PLAYHEAD_PREFAB_H
#define PLAYHEAD_PREFAB_H

#include <playhead/edit.h>

/// The key of an edit that ends a live override in a prefab instance. Its value is the overridden
/// key, which then follows the edits to the prefab again. For a prefab target that is a member of a
/// nested instance, the key follows the edits to the nested prefab again.
#define PH_INHERIT_KEY "inherit"
/// The same, which also ends the override in the outermost instance's `set` table. It sets no value
/// unless the prefab has been edited; see ph_world_get_inherited_values.
#define PH_REVERT_KEY "revert"
/// The override that leaves a member, with its descendants, out of an instance.
#define PH_REMOVED_KEY "removed"

/// The outermost prefab instance that contains a target. The strings are in the arena.
typedef struct ph_instance_member {
    const char *prefab_target; // NULL if no instance contains the target
    const char *instance;      // its name
    bool is_spawned;           // the level's files don't have the instance
} ph_instance_member;

PH_API ph_instance_member ph_world_find_instance_member(ph_world *world, const char *target,
                                                        ph_arena *arena);
/// Converts an edit of `member` to the same edit of its prefab.
PH_API ph_edit ph_prefab_convert_edit(const ph_instance_member *member, ph_edit edit,
                                      ph_arena *arena);

/// Sets the value of each of `members` to the one that the running prefab gives its target and key,
/// with that instance's names. Its item of `is_found` is false if no instance contains the target,
/// or if the prefab lacks the key's table; a key in such a table gets its default value. Each call
/// builds each prefab once.
PH_API void ph_world_get_inherited_values(ph_world *world, ph_edit *members, uint32_t count,
                                          bool *is_found, ph_arena *arena);

/// One value of a `set` table.
typedef struct ph_override {
    const char *kind;   // of its member, as in a target; or "tiles"
    const char *member; // relative to the instance
    const char *label;  // the member as the table spells it, which may be by its id
    const char *key;
    ph_value value;
} ph_override;

/// In these two, `instance` is an object's table with `prefab`, and optionally `set`. The result is
/// in `arena`, and is empty if the scene has no such valid prefab.
PH_API const ph_override *ph_prefab_list_overrides(const ph_scene *scene, const ph_value *instance,
                                                   ph_arena *arena, uint32_t *count);
/// The creation of each prefab target that the instance has, with its overrides applied. It omits
/// the members of nested instances.
PH_API const ph_edit *ph_prefab_list_members(const ph_scene *scene, const ph_value *instance,
                                             ph_arena *arena, uint32_t *count);

/// The changes to the prefabs that both scenes have, as edits of prefab targets. A prefab that has
/// errors in `after` is left out; one that has errors in `before` is taken from `fallback`.
PH_API const ph_edit *ph_scene_diff_prefabs(const ph_scene *before, const ph_scene *after,
                                            const ph_scene *fallback, ph_arena *arena,
                                            uint32_t *count);

/// ph_object_as_table for the undo of a deletion: an instance that it creates in this play still
/// follows its prefab. No file can hold the result.
PH_API ph_value ph_object_as_undo_table(ph_world *world, ph_object object, ph_arena *arena);

/// An edit of a prefab target in a nested instance is an override in that prefab. Returns the edits
/// that restore the present overrides of `key`, which an undo applies after it restores the value.
/// There are none for any other `target`.
PH_API const ph_edit *ph_world_get_nested_override_undo(ph_world *world, const char *target,
                                                        const char *key, ph_arena *arena,
                                                        uint32_t *count);

#define PH_EDIT_LOG_TARGET "edit_log"

/// A world logs its live edits, and applies those of a level again when the game enters it. The
/// result truncates that log to its present length, so it belongs at the end of an undo batch.
PH_API ph_edit ph_world_get_edit_log_undo(ph_world *world);

/// Creates a read-only view of a level as the game would find it on entering, before `start`.
/// Returns NULL if the level does not load. Destroy it before the session next changes.
PH_API ph_world *ph_session_preview_level(ph_session *session, const char *path, ph_error *err);
PH_API void ph_level_preview_destroy(ph_world *preview);

#endif
