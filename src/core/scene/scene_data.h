// The scene's interface to the rest of the core.
#ifndef PH_SCENE_DATA_H
#define PH_SCENE_DATA_H

#include "core/tables/tables.h"

#include <playhead/frame.h>
#include <playhead/scene.h>

// Whether `path`, relative to the project root, refers to this scene's file.
bool scene_has_path(const ph_scene *scene, const char *path);

// Sealed, with every hash cached.
const tables *scene_get_tables(const ph_scene *scene);
// In the order of their entries in the tables.
const ph_mesh *scene_get_meshes(const ph_scene *scene, uint32_t *count);
const ph_image *scene_get_images(const ph_scene *scene, uint32_t *count);
// Where `newest`, a later load or NULL, has another version of a font, the result is a copy in
// `arena` with that version.
const ph_font *scene_get_fonts(const ph_scene *scene, const ph_scene *newest, ph_arena *arena,
                               uint32_t *count);
// Returns the font's index plus 1, or 0 if no material of the scene names `file`.
uint32_t scene_find_font(const ph_scene *scene, const char *file);
// Returns NULL if no sound in the scene uses `file`.
const struct asset *scene_get_sound(const ph_scene *scene, const char *file);
// Returns NULL if the scene has no asset with that digest.
const struct asset *scene_find_asset(const ph_scene *scene, uint64_t digest);

// Its [moment] table, or none.
const ph_value *scene_get_moment(const ph_scene *scene);
// Returns the id of the shader that a material names by `path`, or 0.
uint32_t scene_find_shader(const ph_scene *scene, const char *path);
// The name of its `fallback` material, or NULL.
const char *scene_get_fallback(const ph_scene *scene);
// Returns a mesh's [mesh.NAME] table or, for a variant, the object keys that select it. Null for a
// built-in mesh.
ph_value scene_get_mesh_table(const ph_scene *scene, ph_mesh_id mesh);

// An `[object.components.Type]` table. It can't be read until the game's types are known.
typedef struct scene_component {
    uint32_t slot;
    const char *type;
    ph_place place;  // of the type's name
    ph_value fields; // includes `enabled`; object names are unresolved
    const char *file;
    const char *scope; // "" or, in a prefab, "instance/": searched first when resolving names
    const ph_scene *edited_scene; // unless NULL, its edits have moved these positions
} scene_component;

// Returns the present number of a line in the component's positions.
uint32_t component_get_line(const scene_component *component, uint32_t line);

// Components are sorted by slot.
uint32_t scene_component_count(const ph_scene *scene);
scene_component scene_get_component(const ph_scene *scene, uint32_t index);
// Finds the first component of each type. Returns false if `type_index` is past the last type.
bool scene_get_first_component(const ph_scene *scene, uint32_t type_index, scene_component *first);
// Returns the number of components on slots less than `slot`.
uint32_t scene_count_components_before(const ph_scene *scene, uint32_t slot);
// Returns one object's components as a table keyed by type name.
ph_value scene_get_components(const ph_scene *scene, uint32_t slot, ph_arena *arena);

// The functions below work on any tables that started as a copy of the scene's.

// Checks that the scene has a spawnable prefab at `path`.
ph_status scene_check_prefab(const ph_scene *scene, const char *path, ph_error *err);

typedef struct scene_spawn_result {
    const scene_component *components;
    uint32_t component_count;
} scene_spawn_result;

// Instantiates `table`, an `[[object]]` table or prefab instance, in the reserved `slot`. The
// result is allocated in `arena`. On failure every slot is released, including `slot`.
ph_status scene_spawn(const ph_scene *scene, tables *t, uint32_t slot, const ph_value *table,
                      ph_arena *arena, scene_spawn_result *spawned, ph_error *err);

// Adds a tunable, light, mover, sound or rig. It belongs to the prefab instance that prefixes its
// name, if any. A failure may leave `t` partly written.
ph_status scene_spawn_entry(const ph_scene *scene, tables *t, const char *target,
                            const ph_value *table, ph_arena *arena, ph_error *err);

// Deletes a named target other than an object or a terrain. Fails if an object uses it.
ph_status scene_delete_entry(const ph_scene *scene, tables *t, const char *target, ph_error *err);

// Fits the zero sizes of a built-in component (`data`, of the column's type) to the object,
// and validates it against the object's other components and its ancestors.
ph_status scene_finalize_component(const ph_scene *scene, tables *t, uint32_t slot, uint32_t column,
                                   void *data, ph_error *err);

// Targets and keys are those of <playhead/world.h>, less "state" and "components.*", which the
// world handles. The key "" gives the whole table; an object's is as a dump shows it.
ph_status scene_get(const ph_scene *scene, tables *t, const char *target, const char *key,
                    ph_arena *arena, ph_value *value, ph_error *err);

// What an edit changed, for notifying the systems.
typedef struct scene_edit_effect {
    uint32_t slot;       // NO_SLOT unless the target is an object
    const ph_type *type; // of the table that changed; NULL for a transform
    bool refitted;       // mesh-fitted sizes changed in the object's subtree
} scene_edit_effect;

// With `live`, rejects keys that can't change during play. A table value adds a component such as
// "body", and null removes it. Except for a tunable, a failure may leave `t` partly written, so
// apply an edit to a copy first.
ph_status scene_set(const ph_scene *scene, tables *t, const char *target, const char *key,
                    const ph_value *value, bool live, scene_edit_effect *edited, ph_error *err);

// Sets tunables by name from `table`. A nested table declares a tunable, as in project.toml.
ph_status scene_supply_tunables(tables *t, const ph_value *table, ph_error *err);

// Validates constraints between the fields of one row, such as a camera's near and far.
ph_status scene_check_row(const ph_type *type, const void *data, ph_error *err);

#endif
