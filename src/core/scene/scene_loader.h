// The state of one scene load, shared by its stages.
#ifndef PH_SCENE_LOADER_H
#define PH_SCENE_LOADER_H

#include "core/asset/asset_importer.h"
#include "core/scene/file_loader.h"
#include "core/scene/scene_assets.h"
#include "core/scene/scene_source.h"
#include "core/scene/table_reader.h"

typedef struct loader {
    const ph_scene_desc *desc;
    const ph_importer *importer; // may be NULL
    project_location location;
    ph_scene *scene;
    scene_source *source;
    scene_assets *assets;
    tables *tables;
    ph_arena arena; // for temporary data
    ph_problems problems;
    path_list ignored;
    const ph_value *project_root; // the content of project.toml, or NULL
    const source_text *project_text;
    text_map watched;   // the files in `source`
    text_map libraries; // material libraries already read
    text_map heights_files;
    text_map unrendered_keys; // the keys named in `unrendered_warning`
    ph_error unrendered_warning;
    ph_material_id fallback;
    ph_material_id default_material; // `fallback`, or else the default material
    text_map model_materials;        // "asset:index" to the row of a model's material
    text_map model_images;           // likewise for a model's images
    bool is_live;                    // it extends a running scene; see live_import.h
    uint32_t part_count, step_count;
    uint32_t inherited_dependency_count; // of the side files of the previous scene's models
    uint64_t pinned_weight;
} loader;

// The source location of a path, at which errors in its file are reported.
typedef struct path_reference {
    const reflect_reader *reader;
    const char *key;
    const ph_value *path;
} path_reference;

// scene_load.c

// Like ph_scene_load_with, and logs its file accesses in `inputs`, which may be NULL.
ph_scene *scene_load(const ph_scene_desc *desc, struct input_log *inputs, ph_problems *problems);
// Moves the problems to `problems`, which may be NULL, and releases the loader and its scene.
void loader_finish(loader *l, ph_problems *problems);
// Loads an uninstantiated prefab and its assets. If `builds`, instantiates it in a copy of the
// tables. Adds problems to `found`.
void pin_prefab(loader *l, const char *path, bool builds, ph_problems *found);

// source_units.c

// `text` may be NULL.
reflect_reader make_reader(loader *l, const source_text *text);
// Normalizes the path and adds it to the watched files. Returns NULL if it is invalid.
const char *loader_watch(loader *l, path_reference reference);
// Reports an error if the file can't be read.
void loader_expect_file(loader *l, path_reference reference);
// Returns NULL if the file can't be read or parsed, or has an unsupported format version.
const ph_value *loader_read_toml(loader *l, path_reference reference, const char *path,
                                 const source_text **text);
// Returns a copy owned by the scene.
const ph_error *loader_copy_error(loader *l, const ph_error *err);
void loader_warn_unrendered(loader *l, const reflect_reader *r, const char *prefix,
                            const ph_member *member);

// Both load all dependencies, including prefabs, and add the unit's meshes and materials.
source_unit *load_scene_unit(loader *l, const char *path); // a NULL path gives an empty scene
// Returns NULL if the path is invalid.
source_unit *load_prefab(loader *l, path_reference reference, uint32_t depth);

// project_file.c

// Fills the source's project, and adds the layers and the tunables. Returns the scene that
// project.toml names, or NULL.
const char *load_project(loader *l);

// asset_catalogue.c

// Adds a unit's materials and meshes. A prefab's are renamed if their names are in use.
void catalogue_add_unit(loader *l, source_unit *u, const path_reference *fallback, bool is_prefab);
// Adds one material or mesh that no file defines.
void catalogue_add_table(loader *l, const source_table *p);
// Returns the entry name that `name` refers to within the unit's files.
const char *catalogue_resolve_name(loader *l, const source_unit *u, entry_kind kind,
                                   const char *name);
// Does nothing if the scene has the image.
void catalogue_import_image(loader *l, path_reference m);
// Imports the images referenced by a table of `type`.
void catalogue_import_images(loader *l, const reflect_reader *r, const char *prefix,
                             const ph_type *type, const ph_value *table);
// For a game component, whose type is unknown: imports every string that names an image file.
void catalogue_import_image_paths(loader *l, const ph_value *value);

// mesh_import.c

// Returns NO_ASSET on failure.
uint32_t import_asset(loader *l, path_reference reference, ph_asset_kind kind);
ph_image_id add_image(loader *l, const char *name, bool findable, image_source source);
void add_builtin_meshes(loader *l);
// Builds the parts of the most recently added mesh entry.
void add_mesh(loader *l, const source_table *p, const source_unit *owner, ph_material_id fallback);
// Returns the mesh variant with the object's per-node `materials`. Creates it only if `l` is
// non-NULL.
ph_mesh_id resolve_mesh_variant(loader *l, const ph_scene *scene, const reflect_reader *r,
                                const ph_value *object);

#endif
