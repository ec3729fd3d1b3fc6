// What every scene and prefab file of a project defines, and what a name in one of them refers to.
// It follows the loader's scoping rules without placing a prefab or reading an asset, so it also
// covers the scenes that are not open and the prefabs that only the game spawns.
#ifndef PH_PROJECT_INDEX_H
#define PH_PROJECT_INDEX_H

#include "core/scene/instantiation_plan.h"
#include "core/scene/reference_walk.h"
#include "core/scene/scene_limits.h"

// One named table of a file.
typedef struct definition {
    section_id section;
    uint32_t index; // among its file's tables of that section
    const char *name, *id;
    const ph_value *table;
    struct name_scope *prefab; // that an object places, or NULL
    text_map cells;            // of tiles: "[i,j]" to an index in `palette`
    struct name_scope **palette;
} definition;

typedef struct indexed_file {
    const char *path;
    const ph_value *root;
    PLAN_LIST(definition) definitions;
    text_map names[SECTION_COUNT]; // to an index in `definitions`; filled on first use
    struct name_scope *scope;      // of which it is the root, or NULL
} indexed_file;

// A scene or a prefab, with the files that it includes and its libraries.
typedef struct name_scope {
    const char *path;
    bool is_prefab;
    PLAN_LIST(indexed_file *) files;
    PLAN_LIST(definition *) definitions;
    text_map names[SECTION_COUNT], ids[SECTION_COUNT]; // to an index in `definitions`
    PLAN_LIST(struct name_scope *) users; // that instantiate it; every scene if none does
    uint32_t last_search;
} name_scope;

typedef struct project_index {
    const ph_project_desc *desc;
    ph_arena arena;
    text_map file_indices;
    PLAN_LIST(indexed_file *) files;
    PLAN_LIST(name_scope *) scopes;
    uint32_t search_count;
} project_index;

// Sets `err` if a limit has ended the search for files, which may then miss a reference.
void project_index_build(project_index *index, const ph_project_desc *desc, ph_error *err);
void project_index_free(project_index *index);

// The table that defines a target of the desc's scene, or NULL. For a tile that is its layer, and
// `cell` gets its "[i,j]"; otherwise `cell` gets "".
const definition *project_index_find_target(project_index *index, const char *target,
                                            const char **cell);

// Resolving names

enum { MAX_NAME_PARTS = MAX_FILE_DEPTH + 1 };

// One definition that a name passes through: "hut/door" has two.
typedef struct name_part {
    const definition *definition;
    name_scope *scope;  // in which it was found
    const char *text;   // into the name
    size_t length;      // 0 for a prefab instance or a tile layer that the name starts inside of
    size_t cell_length; // of the "[i,j]" that follows a tile layer's name
    bool is_id;
} name_part;

typedef struct resolved_name {
    name_part parts[MAX_NAME_PARTS];
    uint32_t part_count;
} resolved_name;

// A name and an id to assume for one definition.
typedef struct relabeling {
    const definition *definition;
    const char *name, *id;
} relabeling;

// Both look in one scope only. `assumed` may be NULL.
bool resolve_name(name_scope *scope, section_id id, const char *name, const relabeling *assumed,
                  resolved_name *result);
// For an override of the prefab instance or tile layer `owner`, whose names start inside it.
bool resolve_override_name(const definition *owner, section_id id, const char *name,
                           const relabeling *assumed, resolved_name *result);

#endif
