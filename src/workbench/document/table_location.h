// Locates a target's keys in the open files, and writes them.
#ifndef PH_TABLE_LOCATION_H
#define PH_TABLE_LOCATION_H

#include "workbench/document/document_internal.h"

// A target's table in a file or, for a prefab member, the instance that holds its overrides.
typedef struct table_location {
    open_file *file;
    toml_path table;
    const char *inner;    // the member's name as an override key prefix, or NULL
    const char *inner_id; // likewise for its id, if it has one
    const char *name;     // as written in the table
} table_location;

// Returns the top-level key for the target's kind, or NULL, and whether it is an array of tables.
const char *find_section_key(const char *target, bool *is_listed);

ph_status locate_table(document *doc, const char *target, ph_arena *arena, table_location *found,
                       ph_error *err);
// Included files may each set some keys of the camera, sky and so on. Finds the table with `key`.
ph_status locate_key(document *doc, const char *target, const char *key, ph_arena *arena,
                     table_location *found, ph_error *err);
bool is_written(const table_location *location, const char *key, ph_arena *arena);
// Converts a dotted key to a path, using the file's existing spelling if it has one.
ph_status resolve_key_path(const table_location *location, const char *key, ph_arena *arena,
                           toml_path *path, ph_error *err);

// A table is merged key by key into the existing one. A null value removes the key.
void write_value(document *doc, open_file *file, const toml_path *path, const ph_value *value,
                 bool as_floats, ph_arena *arena);
void append_table(document *doc, open_file *file, const toml_path *array, const ph_value *table,
                  ph_arena *arena);
// Replaces the last key of `path`, wherever it is written.
void rename_key(document *doc, open_file *file, const toml_path *path, const char *new_key,
                ph_arena *arena);
// Returns false if `path` did not exist.
bool remove_value(document *doc, open_file *file, const toml_path *path, ph_arena *arena);

// instance_edits.c

// Whether the target is the tile "name[i,j]" itself, in one of the scene's own [[tiles]] tables.
bool is_whole_tile(const table_location *location);
// Empties the tile's cell, and removes its overrides.
void clear_tile(document *doc, const table_location *location, ph_arena *arena);
// Removes a member's override, and the tables that become empty. Returns false if it had none.
bool remove_override(document *doc, const table_location *location, const char *key,
                     ph_arena *arena);

// references.c

// In each, `types` describes the components and may be NULL.

// Rewrites the references to a target for `edit`, which is about to set its "name" or "id". Files
// of the project that were not open are opened to take their changes. `changes_only_parents` is set
// if each rewritten reference is the `parent` of an object in the target's file.
ph_status rename_references(document *doc, const ph_edit *edit, const ph_game *types,
                            ph_arena *arena, bool *changes_only_parents, ph_error *err);
// The same for targets that are about to become members of an instance; see ph_project_plan_prefix.
ph_status prefix_references(document *doc, const char *const *targets, uint32_t target_count,
                            const char *prefix, const ph_game *types, ph_arena *arena,
                            ph_error *err);
// As ph_project_check_unused.
ph_status check_unreferenced(document *doc, const char *const *targets, uint32_t target_count,
                             const char *ignored_file, const ph_game *types, ph_error *err);

// former_keys.c

// Gives the former keys in an object's own table, or in its overrides, their current spelling.
void migrate_written_keys(document *doc, const table_location *location, const ph_game *types,
                          ph_arena *arena);

#endif
