// Content that is added during play. A live edit or a spawn loads the image, sound, model or prefab
// that it names, and the journal keeps a copy of each file that this reads. The level then has a
// new revision: a scene with the same authored values and more assets.
#ifndef PLAYHEAD_CONTENT_H
#define PLAYHEAD_CONTENT_H

#include <playhead/edit.h>
#include <playhead/frame.h>
#include <playhead/import.h>

/// Adds what the project's files have gained. Each of `creations` creates a tunable, a material, a
/// mesh, a light or a sound or, for the target "prefab:PATH" with an empty table, loads that
/// prefab. They are for the scene file `level`, or for every level if it is NULL. One that exists
/// is skipped, and one that fails is logged. Like new code, they also apply after a branch and in a
/// loop, and each time the level is entered. With or without creations, a level that failed to load
/// is read again when the game next asks for it.
PH_API ph_status ph_session_add_content(ph_session *session, const char *level,
                                        const ph_edit *creations, uint32_t count, ph_error *err);

/// Returns the creations, in `arena`, that give a world of `before` what a later load has gained:
/// with `is_shared` its tunables and valid prefabs, and otherwise its materials, meshes, lights and
/// sounds. It omits the lights and sounds that belong to a prefab instance or need a new object.
PH_API const ph_edit *ph_scene_list_additions(const ph_scene *before, const ph_scene *after,
                                              bool is_shared, ph_arena *arena, uint32_t *count);
/// Returns the error, if any, that a spawn of the prefab at `path` would give in the scene. It does
/// not check the game's components. `err` may be NULL.
PH_API ph_status ph_scene_check_prefab(const ph_scene *scene, const char *path, ph_error *err);
/// The directories that the load searched for prefabs, from the root; none in a decoded scene.
PH_API const char *const *ph_scene_get_directories(const ph_scene *scene, uint32_t *count);

/// Makes each play copy the levels that it loads into its journal: their TOML files, and any other
/// file that has changed since `start_time_ns`, in nanoseconds since the Unix epoch.
PH_API void ph_session_pin_levels(ph_session *session, int64_t start_time_ns);
/// A pinned level reads these in place of the files on disk. `texts` is copied; it is a table by
/// path from the root. Each value is a TOML text or, for a heights file, an array of its 32-bit
/// words.
PH_API void ph_session_set_unsaved_texts(ph_session *session, ph_value texts);
/// Makes a replay load a level from the project at `root`, if its files are as they were when the
/// play began and no content was added.
PH_API void ph_journal_unpin_unchanged_levels(ph_journal *journal, const char *root);

/// Returns the table that would create a running prefab instance in its current state, with its
/// members: its `prefab`, and its differences from that in `set`. No value if `object` is not an
/// instance, or if no override can express a difference, such as a destroyed member.
PH_API ph_value ph_object_as_instance(ph_world *world, ph_object object, ph_arena *arena);

/// Returns the names of the nodes that have geometry in the mesh `mesh_name`, as an array in
/// `arena`. An object's `materials` table accepts them as keys.
PH_API ph_value ph_world_list_mesh_nodes(ph_world *world, const char *mesh_name, ph_arena *arena);

/// Returns a table, in `arena`, with a key for the path of each shader that the object's subtree
/// uses. Its value is the parameters that apply unless the object has its own.
PH_API ph_value ph_object_list_shaders(ph_world *world, ph_object object, ph_arena *arena);
/// The shaders that a frame of the scene has. They are valid as long as the scene.
PH_API const ph_shader *ph_scene_get_shaders(const ph_scene *scene, uint32_t *count);

/// The running revision of ph_session_level, whose meshes and images the frame has. It is valid
/// until Stop.
PH_API const ph_scene *ph_session_get_revision(ph_session *session);
/// Identifies a level, or one revision of it, within a play and its backup.
PH_API uint64_t ph_scene_get_id(const ph_scene *scene);

typedef struct ph_backup_level {
    uint64_t id, base_id; // as in ph_scene_get_id; `base_id` is 0 unless it is a revision
} ph_backup_level;

/// For bytes that ph_backup_is_level accepts. A base is stored before its revisions.
PH_API ph_backup_level ph_backup_describe_level(ph_bytes kept);
/// `base` is the scene `base_id`, or NULL. Returns NULL if the bytes are damaged.
PH_API ph_scene *ph_backup_decode_level(ph_bytes kept, const ph_scene *base);

/// Returns a new reference to `newest`, a later load of the level of `revision`, with the images,
/// sounds and models that only `revision` has read again from disk. It omits a file that fails, and
/// adds that error to `problems`. `importer` is as in ph_scene_desc.
PH_API ph_scene *ph_scene_reload_imports(const ph_scene *newest, const ph_scene *revision,
                                         const ph_importer *importer, ph_problems *problems);

/// Sets the meshes and images of `frame` to the scene's. Where `newest`, a later load or NULL, has
/// another version of an image or a model file, it takes that. They are valid as long as both
/// scenes and `arena`. Returns false if a changed model has other joints or materials, and so was
/// not taken.
PH_API bool ph_scene_fill_frame_assets(const ph_scene *scene, const ph_scene *newest,
                                       ph_arena *arena, ph_frame *frame);

#endif
