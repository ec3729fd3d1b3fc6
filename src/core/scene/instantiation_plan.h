// A plan lists every table of a unit, with prefab instances expanded and overrides applied. Loading
// and spawning both create a plan and then instantiate it.
#ifndef PH_INSTANTIATION_PLAN_H
#define PH_INSTANTIATION_PLAN_H

#include "core/scene/scene_source.h"
#include "core/scene/table_reader.h"

#define NO_INSTANCE UINT32_MAX

// One instantiation of a source table.
typedef struct planned_table {
    source_table *source; // for a tile, its [[tiles]] table
    const ph_value *table;
    const char *name, *id;     // fully qualified
    const char *scope;         // "" or "instance/"
    const source_unit *prefab; // the prefab that it instantiates, or NULL
    uint32_t parent_instance;  // the enclosing prefab instance, or NO_INSTANCE
    uint32_t row;              // its slot or row, once instantiated
    bool is_removed;           // an override leaves it, or an ancestor, out of its instance
} planned_table;

static inline bool instance_is_object(const planned_table *in) {
    return in->source->section == SECTION_OBJECT || in->source->section == SECTION_TILES;
}

// One value in a prefab instance's `set` table.
typedef struct override {
    const char *key; // as written
    ph_value value;
    ph_place position;
    const char *file, *prefix;
    const section *nearest; // the section of a table whose name prefixes `key`, or NULL
    const char *nearest_key;
    uint32_t first_instance, scope_length; // of the prefab's own tables
    bool used;
    // Once used: the table that it changed, and that table's enclosing instance.
    const char *applied_name;
    uint32_t applied_instance;
} override;

// Grows in an arena, so that a spawn does not use the heap.
#define PLAN_LIST(type)                                                                            \
    struct {                                                                                       \
        type *items;                                                                               \
        uint32_t count, capacity;                                                                  \
    }
void *plan_grow_list(ph_arena *arena, void *items, uint32_t *capacity, uint32_t count,
                     size_t item_size);
#define PLAN_PUSH(arena, list, ...)                                                                \
    ((list).items = plan_grow_list(arena, (list).items, &(list).capacity, (list).count,            \
                                   sizeof *(list).items),                                          \
     (list).items[(list).count] = (__VA_ARGS__), (void)(list).count++)

typedef struct plan {
    const ph_scene *scene;
    struct loader *loader; // NULL during play
    ph_arena *arena;
    reflect_reader reader;
    PLAN_LIST(planned_table) instances;
    PLAN_LIST(override) overrides;
    PLAN_LIST(struct override_link) override_links;
    text_map overrides_by_name; // a qualified name to its last link
    PLAN_LIST(scene_component) components;
    bool has_removals;
    bool is_authored; // its objects are the last of a scene; see authored_labels.h
} plan;

// Adds the source tables, and recursively those of the prefabs they instantiate.
void plan_expand(plan *p, source_table *sources, uint32_t count);

// prefab_overrides.c

// Indexes the values of a `set` table by each name under `scope` that they could apply to.
void plan_add_overrides(plan *p, const source_table *owner, const ph_value *table,
                        const char *scope);
// Replaces the planned table with one that has its overrides applied.
void plan_apply_overrides(plan *p, planned_table *in, section_id kind);
// Reports the overrides from index `first` on that matched no table.
void plan_report_unused(plan *p, uint32_t first);
// Records the overridden keys in `t`, whose objects the plan has declared.
void plan_record_overrides(const plan *p, tables *t);
// An override's value has a placeholder source position. This relocates the problems from index
// `first` on that have such positions to their overrides.
void plan_locate_problems(const plan *p, uint32_t first);
// The copy's overridden values get the line of `replacement` and no column, which identifies them.
ph_value copy_without_override_positions(ph_arena *arena, const ph_value *value,
                                         ph_place replacement);
bool is_from_override(ph_place place);

// instantiate.c

// Writes the valid `tags` of an object's `table` to `joined`, as in object_label. Returns false if
// any is invalid.
bool join_object_tags(const ph_value *table, char joined[static MAX_TEXT_BYTES + 1]);
// Imports the images and creates the mesh variants that the plan needs. Requires a loader.
void plan_import_assets(plan *p);
// Instantiates the plan in `t`. The first object uses `slot`, which is reserved or NO_SLOT.
void plan_build(plan *p, tables *t, uint32_t slot);
// Valid once the plan is built.
source_origin plan_get_origin(const plan *p, const planned_table *in);

#endif
