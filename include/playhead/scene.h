// A scene: files read, checked and laid out as the tables that a world starts from. It never
// changes, so any number of sessions and threads can share one. Loading runs no game code.
#ifndef PLAYHEAD_SCENE_H
#define PLAYHEAD_SCENE_H

#include <playhead/import.h>
#include <playhead/value.h>

typedef struct ph_scene ph_scene;

enum { PH_MAX_TOML_BYTES = 256 << 20 };

/// The project that a scene belongs to. Its strings are valid as long as the scene.
typedef struct ph_project {
    const char *root;        // an absolute path
    const char *name;        // the root directory's, unless project.toml gives one
    const char *scene_file;  // relative to the root
    const char *game_target; // NULL: there is no game code
    const char *game_preset; // NULL: the default
    const char *const *watch;
    const char *const *plugins;
    uint32_t watch_count, plugin_count;
    const char *save_directory; // the name of the player's directory; NULL: derived from `name`
    const char *const *export_include, *const *export_exclude; // the globs of [export]
    uint32_t export_include_count, export_exclude_count;
    const char *const *external_libraries; // the shared libraries whose state does not rewind
    uint32_t external_library_count;
    uint32_t heap_limit_mib;
} ph_project;

/// Loads a scene file, or the scene that a project directory names. Every problem found is added to
/// `problems`; the result is NULL if any is an error.
PH_API ph_scene *ph_scene_load(const char *path, ph_problems *problems);

/// How an editor loads: from files that it holds in memory, and building on its last load.
typedef struct ph_scene_desc {
    const char *path;
    const char *file; // from the root: loaded instead of the scene that `path` leads to; or NULL
    void *context;
    /// The content of a TOML file, named from the root, or NULL to have it read from disk. The
    /// values that these two give must stay valid until the load returns. Either may be NULL.
    const ph_value *(*held)(void *context, const char *file);
    /// Called in place of ph_toml_parse for a file that was read. NULL, with `err`, on failure.
    const ph_value *(*parse)(void *context, const char *file, ph_bytes text, ph_error *err);
    /// The same as `held` for a terrain's heights file; no bytes have it read from disk.
    ph_bytes (*held_heights)(void *context, const char *file);
    /// Called with a valid heights file that was read from disk. May be NULL.
    void (*read_heights)(void *context, const char *file, ph_bytes bytes);
    const ph_scene *previous;    // may be NULL; the result shares with it whatever is equal
    bool same_assets;            // the models and images of `previous` are not read again
    const ph_importer *importer; // NULL: models, images and sounds are decoded in this process
    /// Other scenes, whose models, images and sounds the result shares where the files are equal.
    const ph_scene *const *asset_sources;
    uint32_t asset_source_count;
    /// The bytes of any file, with a terminator after them; no data has it read from disk.
    ph_bytes (*held_file)(void *context, const char *file);
    /// Called with each file that was read, from disk or from `held_file`. Either may be NULL.
    void (*read_file)(void *context, const char *file, ph_bytes bytes);
    const char *const *prefabs; // the project's prefab files; NULL: they are searched for
    uint32_t prefab_count;
} ph_scene_desc;

PH_API ph_scene *ph_scene_load_with(const ph_scene_desc *desc, ph_problems *problems);

/// A scene made in code, with the tables that its files would have; see PH_TABLE.
typedef struct ph_build_desc {
    ph_value scene;
    ph_value project;   // no value: the directory's project.toml, if there is one
    const char *folder; // where its paths start; NULL: it reads no file
} ph_build_desc;

/// As ph_scene_load. A problem's line counts the values, in the order in which they were given.
PH_API ph_scene *ph_scene_build(const ph_build_desc *desc, ph_problems *problems);

/// Adds every problem in a scene file or, for a directory, in all of its project's scenes and
/// prefabs.
PH_API void ph_scene_check(const char *path, ph_problems *problems);

/// A further check for each scene that loads, such as ph_game_check_scene.
typedef struct ph_scene_checker {
    void *context;
    void (*check)(void *context, const ph_scene *scene, ph_problems *problems);
} ph_scene_checker;
PH_API void ph_scene_check_with(const char *path, ph_scene_checker further, ph_problems *problems);
/// The same, with an `importer` as in ph_scene_desc.
PH_API void ph_scene_check_with_importer(const char *path, ph_scene_checker further,
                                         const ph_importer *importer, ph_problems *problems);

/// Scenes are reference-counted. Both functions accept NULL.
PH_API ph_scene *ph_scene_retain(const ph_scene *scene);
PH_API void ph_scene_release(ph_scene *scene);

PH_API const ph_project *ph_scene_project(const ph_scene *scene);

/// The files that the load read or looked for, relative to the root: those worth watching.
PH_API const char *const *ph_scene_files(const ph_scene *scene, uint32_t *count);

/// An authored value. Targets and keys are those of ph_world_get. A component has
/// only the keys that its file gives.
PH_API ph_status ph_scene_get(const ph_scene *scene, const char *target, const char *key,
                              ph_arena *arena, ph_value *value, ph_error *err);
/// A new scene that differs in one value and shares the rest, as if its file said so; sizes that
/// were fitted to a mesh follow. It writes no file. NULL if the value is rejected. A component's
/// key is checked only against a game's types, as a file's is.
PH_API ph_scene *ph_scene_set(const ph_scene *scene, const char *target, const char *key,
                              ph_value value, ph_error *err);

/// Where a target is written. Its strings are valid as long as the scene.
typedef struct ph_origin {
    const char *file;      // relative to the root
    ph_place place;        // of its table, or of a tile's cell
    const char *table;     // the top-level key that holds it, such as "object" or "tiles"
    uint32_t index;        // among that file's tables under that key
    const char *placement; // the instance of the prefab `file`, or NULL
    const char *name;      // as that table gives it; NULL for one that has none, such as the camera
    const char *prefab;    // the prefab that the target instantiates, or NULL
} ph_origin;

/// PH_MISSING for something that no file defines, such as the default camera, and in a decoded
/// scene.
PH_API ph_status ph_scene_origin(const ph_scene *scene, const char *target, ph_origin *origin,
                                 ph_error *err);

/// Parses TOML, which must have a terminator after its bytes. A table's members come sorted by key,
/// every value has its place, and a date or a time becomes text.
PH_API ph_status ph_toml_parse(ph_bytes text, ph_arena *arena, ph_value *root, ph_error *err);

/// Appends `scene` to `out`, for another process that runs the same build. With a `base`, which
/// the receiver must hold too, only what differs is written.
PH_API void ph_scene_encode(const ph_scene *scene, const ph_scene *base, ph_buffer *out);
PH_API ph_scene *ph_scene_decode(ph_bytes bytes, const ph_scene *base, ph_error *err);

#endif
