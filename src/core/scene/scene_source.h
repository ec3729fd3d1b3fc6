// The parsed files of a scene. Immutable after loading, so edited scenes share it.
#ifndef PH_SCENE_SOURCE_H
#define PH_SCENE_SOURCE_H

#include "base/text_map.h"
#include "core/scene/sections.h"

#include <playhead/edit.h>

#define ARRAY_APPEND_ALL(array, source)                                                            \
    for (uint32_t i_ = 0; i_ < (source).count; i_++) ARRAY_PUSH(array, (source).items[i_])

typedef struct source_text {
    const char *path;         // relative to the project root
    const char *display_path; // as shown in diagnostics
    uint32_t index;           // in scene_source.strings
} source_text;

// One table of a file: an [[object]], a [sound.NAME], the [camera].
typedef struct source_table {
    section_id section;
    uint32_t index; // among its file's tables of that section
    const source_text *text;
    const char *name, *id; // `id` may be NULL
    ph_value table;
    uint32_t failed_step; // so that a prefab's error is reported once, not per instance
} source_table;

// A scene or a prefab, with the files that it includes.
typedef struct source_unit {
    const char *path;
    source_table *tables; // included files first
    uint32_t table_count;
    uint64_t expanded_count;    // tables, with all prefab instances expanded
    uint64_t value_count;       // the approximate number of values in them
    uint32_t nesting_depth;     // of prefabs within it
    bool loading;               // its nested prefabs are being loaded
    bool unbounded;             // it is recursive or exceeds a limit
    const ph_error *load_error; // why it can't be instantiated, or NULL
} source_unit;

// What an instance named `name` adds to the `value_count` of the unit that has it.
static inline uint64_t count_instance_values(const source_unit *prefab, const char *name) {
    return prefab->value_count + prefab->expanded_count * (1 + strlen(name) / 32);
}

typedef struct source_origin {
    const source_text *text;   // NULL if no file defines it
    const source_unit *prefab; // the prefab that it instantiates, or NULL
    ph_place position;
    uint32_t index;
    uint32_t instance; // the enclosing prefab instance's slot, or NO_SLOT
    bool is_tile;
    uint16_t scope_length; // of the "FILE:" that qualifies the name of a prefab's material or mesh
} source_origin;

// Identifies the table of a material or mesh, so that prefabs that define it identically share it.
typedef struct source_definition {
    uint64_t name_hash, table_hash;
} source_definition;

typedef struct scene_source {
    atomic_uint reference_count;
    struct scene_source *base; // retained; NULL unless it is from source_derive
    bool is_merged;            // it is `base` with a scene's overlay applied
    ph_arena arena;
    ph_project project;
    ARRAY(const source_text *) texts;
    ARRAY(const char *) files;
    ARRAY(const char *) directories; // that were searched for prefabs
    ARRAY(source_unit *) prefabs;
    text_map prefab_paths;
    ARRAY(scene_component) components;
    text_map component_types;
    ARRAY(uint32_t) first_components; // the index in `components` of each type's first
    ph_value moment;
    const char *fallback;
    ARRAY(ph_value) mesh_tables; // by row; the last rows may be missing
    ARRAY(source_definition) definitions;
    // The entries that the scene's files can name. Those of unplaced prefabs follow them.
    uint32_t placed_mesh_count, placed_material_count;
    ARRAY(source_table) tile_maps;               // the scene's own, without their rows and cells
    ARRAY(source_origin) origins[SECTION_COUNT]; // by slot or row
} scene_source;

void source_add_component(scene_source *source, scene_component component);

typedef struct added_component {
    uint32_t index; // among the scene's components
    scene_component component;
} added_component;

// The ascending indices of the items that an array has lost.
typedef ARRAY(uint32_t) removal_list;

static inline uint32_t count_removed_before(const removal_list *removed, uint32_t old_index) {
    LOWER_BOUND(count, removed->count, removed->items[count] < old_index);
    return count;
}

static inline uint32_t get_old_index(const removal_list *removed, uint32_t index) {
    LOWER_BOUND(count, removed->count, removed->items[count] - count <= index);
    return index + count;
}

// `index` is the item's present one. Returns its old index.
static inline uint32_t add_removal(removal_list *removed, uint32_t index) {
    const uint32_t old_index = get_old_index(removed, index);
    ARRAY_INSERT(*removed, old_index - index, old_index);
    return old_index;
}

// The lines of `text` from `first_line` on have moved by `delta`.
typedef struct line_shift {
    const source_text *text;
    uint32_t first_line;
    int32_t delta;
} line_shift;

// What structural edits have changed since a scene's source was made. Its slots, indices and lines
// are the source's, except in the added rows, which are kept current.
typedef struct source_overlay {
    ARRAY(added_component) added_components; // sorted by index; an edited one replaces its original
    ARRAY(source_origin) appended_origins;
    ARRAY(line_shift) line_shifts; // sorted by file and line; each delta includes the earlier ones
    removal_list removed_slots, removed_components;
    removal_list removed_tables;     // the slots of the removed [[object]] tables
    const source_text *removal_text; // the file that had them
    ph_arena arena;                  // owns the components' strings and fields
} source_overlay;

struct ph_scene {
    atomic_uint reference_count;
    source_overlay overlay;
    uint64_t instance_value_count; // of its prefab instances, as counted against MAX_EXPANSION
    tables tables;
    scene_source *source;
    struct scene_assets *assets;
    ph_scene *base;       // of a revision: retained; else NULL
    uint64_t revision_id; // 0 unless it is a revision
    bool is_painted;      // see ph_scene_paint
};

// Returns a scene with one reference and no tables. Takes ownership of both arguments' references.
ph_scene *scene_create(scene_source *source, struct scene_assets *assets);
// Returns a copy to edit and seal. It shares the source, the assets and the rows.
ph_scene *scene_copy(const ph_scene *scene);
// Sets a value in an unsealed scene, as its file would. If that sets `has_new_override`, call
// tables_normalize_overrides before sealing.
ph_status scene_set_authored(ph_scene *scene, const ph_edit *edit, bool *has_new_override,
                             ph_error *err);
// Seals its tables and caches their hashes. `before` may be NULL.
void scene_seal(ph_scene *scene, const ph_scene *before);

scene_source *source_create(void);
// Returns a copy without components, origins or directories. It shares the strings of `base`.
scene_source *source_derive(scene_source *base);
scene_source *source_retain(scene_source *source);
void source_release(scene_source *source);

// Both strings must be in the source's arena.
const source_text *source_add_text(scene_source *source, const char *path,
                                   const char *display_path);
// Replaces any prefab with the same path.
void source_add_prefab(scene_source *source, source_unit *prefab);
// `path` need not be normalized. Returns NULL if the scene has no such prefab.
source_unit *source_find_prefab(const scene_source *source, const char *path);
// Copies `table`.
void source_set_mesh_table(scene_source *source, uint32_t row, const ph_value *table);
void source_set_origin(scene_source *source, section_id kind, uint32_t row, source_origin location);

#endif
