// The tables hold all simulation state, in a store. A scene holds sealed tables, and a world starts
// as a copy of them. This layer maintains invariants and does not validate input.
//
// Objects are identified by slot. Stored links hold slot + 1, so that zero means none.
#ifndef PH_TABLES_H
#define PH_TABLES_H

#include "core/reflect/reflect.h"
#include "core/store/store.h"
#include "core/tables/component_list.h"

#include <playhead/body.h>
#include <playhead/frame.h>
#include <playhead/parts.h>

#define NO_SLOT UINT32_MAX
#define NO_ROW UINT32_MAX
#define NO_COLUMN UINT32_MAX

enum { MAX_OBJECTS = 1 << 22, MAX_TEXT_BYTES = 1023, EDIT_BLOCK_SIZE = 64 };

#define COUNT_COMPONENT(name, NAME) COMPONENT_##NAME,
enum { BUILTIN_COMPONENTS(COUNT_COMPONENT) BUILTIN_COMPONENT_COUNT };

typedef enum record_flag {
    RECORD_ALIVE = 1 << 0,
    RECORD_RESERVED = 1 << 1,        // reserved for a queued spawn
    RECORD_PREFAB_INSTANCE = 1 << 2, // the root of a prefab instance, or a tile
    RECORD_PENDING_DESTROY = 1 << 3, // queued for destruction
    RECORD_OWNER = 1 << 4,           // a prefab instance that owns entries
    RECORD_BODY_GROUP = 1 << 5,      // not an instance, and has had a body or a character below it
} record_flag;

// clang-format off
PH_BUILTIN_STRUCT(object_record,
    PH_FIELD(uint32_t, generation),
    PH_FIELD(uint32_t, flags));

PH_BUILTIN_STRUCT(object_label,
    PH_FIELD(ph_text, name),
    PH_FIELD(ph_text, id),
    PH_FIELD(ph_text, tags)); // in insertion order, each followed by a newline

// The first child's `previous` is the last child. A free slot's `next` is the next free slot.
PH_BUILTIN_STRUCT(object_hierarchy,
    PH_FIELD(uint32_t, first_child),
    PH_FIELD(uint32_t, next),
    PH_FIELD(uint32_t, previous));

// Which sizes of each component are fitted to the mesh, and the mass specified in the file.
PH_BUILTIN_STRUCT(object_fit,
    PH_ARRAY(uint8_t, sizes, BUILTIN_COMPONENT_COUNT),
    PH_FIELD(float, mass));

PH_BUILTIN_STRUCT(slot_allocator,
    PH_FIELD(uint32_t, alive),
    PH_FIELD(uint32_t, first_free));

PH_BUILTIN_STRUCT(entry_label,
    PH_FIELD(ph_text, name),
    PH_FIELD(ph_text, id),
    // The remaining fields apply to lights, movers, sounds and rigs.
    PH_FIELD(ph_object, owner), // the prefab instance that owns it, or none
    PH_FIELD(ph_text, first_name), // with `owner`, a stable identity across renames
    PH_FIELD(uint32_t, born), // the unfrozen tick of its creation
    PH_FIELD(bool, has_begun), // set by its system
    PH_FIELD(bool, is_new)); // a rig that was created since the cameras last ran

PH_BUILTIN_STRUCT(layer_row,
    PH_FIELD(uint32_t, collides)); // bit N is the layer with id N + 1
// clang-format on

// A rig's row + 1; 0 is none. In a system's state, it is updated when rigs are removed.
typedef uint32_t rig_id;
extern const ph_type ph_type_rig_id;

// Tables whose rows have names. A reference's id is its row + 1.
typedef enum entry_kind {
    ENTRY_MESH,  // the scene owns meshes and images, except those in generated_rows.h
    ENTRY_IMAGE, // named by path
    ENTRY_MATERIAL,
    ENTRY_LAYER,
    ENTRY_LIGHT,
    ENTRY_MOVER,
    ENTRY_TUNABLE,
    ENTRY_SOUND,
    ENTRY_RIG,
    ENTRY_TERRAIN,
    ENTRY_KIND_COUNT,
} entry_kind;

// The fixed columns. A component uses two: its data, then its flags.
#define COMPONENT_COLUMNS(name, NAME) COLUMN_##NAME, COLUMN_##NAME##_FLAGS,
enum {
    COLUMN_RECORD,    // object_record; its row count is the number of slots
    COLUMN_LABEL,     // object_label
    COLUMN_PARENT,    // uint32_t
    COLUMN_HIERARCHY, // object_hierarchy
    COLUMN_POSITION,  // ph_vec3
    COLUMN_ROTATION,  // ph_quat
    COLUMN_SCALE,     // ph_vec3
    COLUMN_ANGLES,    // ph_vec3: `rotate` as authored, returned while the rotation is unchanged
    COLUMN_FIT,       // object_fit, derived
    COLUMN_MATRIX,    // ph_affine, derived
    COLUMN_LOOK,      // ph_look
    // clang-format off
    BUILTIN_COMPONENTS(COMPONENT_COLUMNS)
    COLUMN_CAMERA, // these have one row
    // clang-format on
    COLUMN_FINISH,
    COLUMN_SUN,
    COLUMN_SKY,
    COLUMN_PHYSICS,
    COLUMN_ALLOCATOR,
    COLUMN_TEXT,
    COLUMN_NAME_INDEX,
    COLUMN_INSTANCE, // these two are in instance_origins.h
    COLUMN_OVERRIDES,
    COLUMN_LEVEL_EDITS, // these two have rows of EDIT_BLOCK_SIZE bytes; see stored_edits.h
    COLUMN_PREFAB_EDITS,
    COLUMN_PARAMETERS, // ph_parameters, by slot
    COLUMN_ENTRIES,    // two for each entry_kind: its labels, then its data
    FIXED_COLUMN_COUNT = COLUMN_ENTRIES + 2 * ENTRY_KIND_COUNT,
    FIRST_COMPONENT_COLUMN = COLUMN_LOOK + 1,
};

typedef struct slot_range {
    uint32_t first, count;
} slot_range;

// Tracks which world matrices are out of date.
typedef struct dirty_poses {
    ARRAY(uint64_t) bits;  // one bit per slot
    ARRAY(uint32_t) pages; // the pages with any bit set
    ARRAY(uint8_t) listed; // per page: whether it is in `pages`
    ARRAY(uint32_t) chain; // scratch
    // Slots whose descendants are not marked yet: listed individually, and counted for ranges.
    ARRAY(uint32_t) unpropagated;
    uint32_t unpropagated_in_ranges;
    struct {
        uint32_t first, end;
    } run;                      // consecutive moved slots that are not marked yet
    ARRAY(slot_range) borrowed; // ranges that a caller may still be writing
    bool refreshed;             // a matrix was computed since they were borrowed
} dirty_poses;

enum { COLUMN_HINTS = 1024, MOVE_RING_SIZE = 256 };

// Initialize with {0}, then tables_init or tables_assign.
struct tables {
    store store;
    dirty_poses dirty;
    bool has_orphans; // some entries' owner was destroyed; false once sealed
    uint32_t session; // the tag in its handles; 0 in a scene
    // A ring buffer of the most recently moved slots. NO_SLOT means any slot.
    uint64_t move_count;
    uint32_t latest_moves[MOVE_RING_SIZE];
    _Atomic uint16_t hints[COLUMN_HINTS]; // a cache for tables_find_column
};

// sizeof(T) must equal the column's row size.
#define TABLES_READ(t, column, T, row)                                                             \
    ((const T *)store_read_at(&(t)->store, column, STORE_POSITION(T, row)))
#define TABLES_WRITE(t, column, T, row)                                                            \
    ((T *)store_write_at(&(t)->store, column, STORE_POSITION(T, row)))

// schema.c

// Creates empty tables; single-row columns have their initial values.
void tables_init(tables *t);
// Brings the matrices up to date and seals the store. `before` may be NULL; see store_seal.
void tables_seal(tables *t, const tables *before);
// Makes `t` a copy-on-write copy of the sealed `source`.
void tables_assign(tables *t, const tables *source);
void tables_free(tables *t);
// Each returns the data column. A component's flags are in the next column. Its type is also
// registered as a list item, which is how a queued addition stores its data.
uint32_t tables_add_component_type(tables *t, const ph_type *type);
uint32_t tables_add_single(tables *t, const ph_type *type);
uint32_t tables_search_columns(const tables *t, const ph_type *type, column_role role);
// Checks that a list column exists for every list in `type`.
ph_status tables_check_lists(const tables *t, const ph_type *type, ph_error *err);

static inline uint32_t get_column_hint(const ph_type *type, column_role role) {
    return ((uint32_t)((uintptr_t)type / alignof(ph_type)) * 0x9e3779b1u /
                (UINT32_MAX / COLUMN_HINTS + 1) +
            role) %
           COLUMN_HINTS;
}

// Returns NO_COLUMN if not found.
static inline uint32_t tables_find_column(const tables *t, const ph_type *type, column_role role) {
    const uint32_t hint =
        atomic_load_explicit(&t->hints[get_column_hint(type, role)], memory_order_relaxed);
    const store_column *c = hint < t->store.columns.count ? t->store.columns.items[hint] : NULL;
    return c && c->type == type && c->role == role ? hint : tables_search_columns(t, type, role);
}

// reflect_adapter.c

reflect_heap tables_make_heap(tables *t);
ph_value tables_row_to_value(tables *t, uint32_t column, uint32_t row, ph_arena *arena);
// Checks that every reference in `data` is null or names an entry.
ph_status tables_check_references(const tables *t, const ph_type *type, const void *data,
                                  ph_error *err);

// name_index.c

// Equal strings share one id. `text` has at most MAX_TEXT_BYTES bytes.
ph_text tables_intern(tables *t, const char *text);
// Returns "" for an invalid id.
const char *tables_get_text(const tables *t, ph_text text);
// Sets an object's `name` and `id` (which may be NULL). Fails if either is in use or too long, or
// if `name` is empty.
ph_status tables_name_object(tables *t, uint32_t slot, const char *name, const char *id,
                             ph_error *err);
// Looks up `name` as a name, then as an id. On failure `err`, if non-NULL, suggests the closest
// name.
uint32_t tables_find_object(const tables *t, const char *name, ph_error *err);
const char *tables_get_name(const tables *t, uint32_t slot);

// named_entries.c

// Adds a default-initialized row. Returns NO_ROW on the errors of tables_name_object. A row that is
// not `findable`, such as a mesh variant or a model's material, need not have a unique name.
uint32_t tables_add_entry(tables *t, entry_kind kind, const char *name, const char *id,
                          bool findable, ph_error *err);
// Assigns a light, mover, sound or rig to the prefab instance that prefixes its name, if any.
void tables_assign_owner(tables *t, entry_kind kind, uint32_t row);
// A material or mesh only loses its name, so that ids stay valid. Other rows are compacted.
void tables_remove_entry(tables *t, entry_kind kind, uint32_t row);
// `names` is the name, then the id or NULL. Fails like tables_name_object.
ph_status tables_rename_entry(tables *t, entry_kind kind, uint32_t row, const char *const names[2],
                              ph_error *err);
// Compacts the rows, so callers batch it over many destroyed instances. Sealing also calls it.
void tables_remove_orphans(tables *t);
// After a prefab instance is renamed, updates the name prefix of its members.
ph_status tables_rename_instance_members(tables *t, uint32_t instance, const char *former_name,
                                         ph_error *err);
uint32_t tables_find_entry(const tables *t, entry_kind kind, const char *name, ph_error *err);
const char *tables_get_entry_name(const tables *t, entry_kind kind, uint32_t row);
// Returns the kind's name for messages, such as "material".
const char *get_entry_noun(entry_kind kind);

static inline bool entry_can_be_owned(entry_kind kind) {
    return kind == ENTRY_LIGHT || kind == ENTRY_MOVER || kind == ENTRY_SOUND || kind == ENTRY_RIG;
}

static inline uint32_t get_entry_column(entry_kind kind) { return COLUMN_ENTRIES + 2 * kind + 1; }
static inline const entry_label *tables_get_label(const tables *t, entry_kind kind, uint32_t row) {
    return TABLES_READ(t, get_entry_column(kind) - 1, entry_label, row);
}
static inline entry_label *tables_write_entry_label(tables *t, entry_kind kind, uint32_t row) {
    return TABLES_WRITE(t, get_entry_column(kind) - 1, entry_label, row);
}
static inline uint32_t tables_entry_count(const tables *t, entry_kind kind) {
    return store_row_count(&t->store, get_entry_column(kind) - 1);
}

// Returns the object that a light's position is relative to, which may be destroyed, or none.
static inline ph_object tables_get_light_parent(const tables *t, uint32_t row) {
    const ph_object object = TABLES_READ(t, get_entry_column(ENTRY_LIGHT), ph_light, row)->object;
    return object.generation ? object : tables_get_label(t, ENTRY_LIGHT, row)->owner;
}

// tags.c

bool tables_has_tag(const tables *t, uint32_t slot, const char *tag);
// Fails for an empty tag, or one with a newline.
ph_status tables_check_tag(const char *tag, ph_error *err);
// Also fails if the object's tags would exceed MAX_TEXT_BYTES.
ph_status tables_set_tag(tables *t, uint32_t slot, const char *tag, bool on, ph_error *err);
// Returns an array of strings.
ph_value tables_get_tags(const tables *t, uint32_t slot, ph_arena *arena);

// object_slots.c

// Reserves the most recently freed slot, or a new one. Returns NO_SLOT past MAX_OBJECTS.
uint32_t tables_reserve(tables *t, ph_error *err);
// Makes a reserved slot an unnamed root with the identity transform. `flags` is a record_flag mask.
void tables_activate(tables *t, uint32_t slot, uint32_t flags);
// Frees a reserved slot, or a childless object with its name, components and lists.
void tables_release(tables *t, uint32_t slot);
// Appends `slot` to the children of `parent`, which may be NO_SLOT and must not be in its subtree.
void tables_set_parent(tables *t, uint32_t slot, uint32_t parent);
// Fails if `parent`, which may be NO_SLOT, is in the subtree of `slot`.
ph_status tables_check_parent(const tables *t, uint32_t slot, uint32_t parent, ph_error *err);
// Whether `slot` is `root` or one of its descendants.
bool tables_is_within(const tables *t, uint32_t slot, uint32_t root);
// Returns the slot after `slot` in a pre-order traversal of `root`, or NO_SLOT at the end.
uint32_t tables_next_in_subtree(const tables *t, uint32_t slot, uint32_t root);
#define FOR_EACH_SUBTREE_SLOT(slot, t, root)                                                       \
    for (uint32_t slot = root; slot != NO_SLOT; slot = tables_next_in_subtree(t, slot, root))
// Like tables_next_in_subtree, but skips the descendants of `slot`.
uint32_t tables_skip_subtree(const tables *t, uint32_t slot, uint32_t root);
// Recomputes `concealed` in a subtree. Call it after reparenting, or after changing `hidden` on a
// prefab instance.
void tables_refresh_concealed(tables *t, uint32_t root);

static inline uint32_t tables_slot_count(const tables *t) {
    return store_row_count(&t->store, COLUMN_RECORD);
}
static inline const object_record *tables_record(const tables *t, uint32_t slot) {
    return TABLES_READ(t, COLUMN_RECORD, object_record, slot);
}
static inline bool tables_is_alive(const tables *t, uint32_t slot) {
    return tables_record(t, slot)->flags & RECORD_ALIVE;
}
static inline bool tables_is_instance(const tables *t, uint32_t slot) {
    return tables_record(t, slot)->flags & RECORD_PREFAB_INSTANCE;
}
// False only if no descendant has a body or a character.
static inline bool tables_may_contain_bodies(const tables *t, uint32_t slot) {
    return tables_record(t, slot)->flags & (RECORD_PREFAB_INSTANCE | RECORD_BODY_GROUP);
}
static inline uint32_t tables_get_parent(const tables *t, uint32_t slot) {
    return *TABLES_READ(t, COLUMN_PARENT, uint32_t, slot) - 1;
}
// Returns {0} for NO_SLOT.
static inline ph_object tables_handle(const tables *t, uint32_t slot) {
    if (slot == NO_SLOT) return (ph_object){0};
    return (ph_object){slot, tables_record(t, slot)->generation, t->session};
}
// Resolves a handle stored in the tables. Returns NO_SLOT if its object was destroyed.
static inline uint32_t tables_find_slot(const tables *t, ph_object object) {
    const object_record *record = tables_record(t, object.slot);
    const bool alive = record->generation == object.generation && (record->flags & RECORD_ALIVE);
    return alive ? object.slot : NO_SLOT;
}

// object_parameters.c

static inline const ph_parameters *tables_get_parameters(const tables *t, uint32_t slot) {
    return TABLES_READ(t, COLUMN_PARAMETERS, ph_parameters, slot);
}
// Fails if one is an image, since objects with different images could not share a draw call.
ph_status tables_set_parameters(tables *t, uint32_t slot, const ph_parameters *parameters,
                                ph_error *err);
// Returns the first slot at or after `from` that has a parameter, or NO_SLOT.
uint32_t tables_next_with_parameters(const tables *t, uint32_t from);

// component_storage.c

typedef enum component_flag {
    PRESENT = 1 << 0,
    ENABLED = 1 << 1,
    START_PENDING = 1 << 2, // its behaviour's start has not run yet
} component_flag;

static inline uint8_t tables_get_flags(const tables *t, uint32_t column, uint32_t slot) {
    return *TABLES_READ(t, column + 1, uint8_t, slot);
}
// Adds an enabled, default-initialized component and returns its data.
void *tables_add_component(tables *t, uint32_t column, uint32_t slot);
void tables_remove_component(tables *t, uint32_t column, uint32_t slot);
// Returns the first slot at or after `from` whose component has `flag`, or NO_SLOT.
uint32_t tables_next_component(const tables *t, uint32_t column, uint32_t from,
                               component_flag flag);
#define FOR_EACH_COMPONENT(slot, t, column, flag)                                                  \
    for (uint32_t slot = 0; (slot = tables_next_component(t, column, slot, flag)) != NO_SLOT;      \
         slot++)
// Fails with PH_MISSING, for an object that lacks the component `name`.
ph_status tables_reject_missing(const tables *t, uint32_t slot, const char *name, ph_error *err);

// list_storage.c

// Returns false for a stale handle to a freed list, which reads as empty.
bool tables_list_is_valid(const tables *t, const ph_type *item, ph_list list);
const void *tables_list_read(const tables *t, const ph_type *item, ph_list list, uint32_t *count);
// Returns the items of a non-empty list. As with store_borrow, the pointer observes later writes.
const void *tables_list_borrow(tables *t, const ph_type *item, ph_list list);
// Returns the writable items, or NULL if the list was never allocated. Added items are zero, and
// removed items' lists are freed. `count` items must fit in MAX_LIST_BYTES.
void *tables_list_resize(tables *t, const ph_type *item, ph_list *list, uint32_t count);
// Like tables_list_resize, for a caller that writes only the items in `written`.
void *tables_list_write_range(tables *t, const ph_type *item, ph_list *list, uint32_t count,
                              slot_range written);
void tables_list_free(tables *t, const ph_type *item, ph_list *list);
// Frees every list in `data`, recursively.
void tables_free_lists(tables *t, const ph_type *type, void *data);
// Deep-copies the lists of `data`, which is a shallow copy.
void tables_clone_lists(tables *t, const ph_type *type, void *data);

// table_diff.c

// Finds the first differing row, including lists, in two tables with the same types. `err` then has
// the key within the row, and both values.
bool tables_column_differs(tables *a, tables *b, uint32_t column, uint32_t *row, ph_error *err);

// transform_storage.c

ph_transform tables_transform(const tables *t, uint32_t slot);
void tables_set_transform(tables *t, uint32_t slot, ph_transform transform);
// Returns `rotate` in degrees, exactly as last set if the rotation has not changed since.
ph_vec3 tables_get_angles(const tables *t, uint32_t slot);
void tables_set_angles(tables *t, uint32_t slot, ph_vec3 degrees);
// Returns the matrix from world space to the object's parent space.
ph_affine tables_to_parent_space(tables *t, uint32_t slot);
// Whether its ancestors together reverse its handedness.
bool tables_is_parent_mirrored(tables *t, uint32_t slot);
// Drops any shear. The scale has the object's own signs, with X negated under a mirrored parent.
ph_transform tables_get_world_transform(tables *t, uint32_t slot);
// Sets the world position and rotation, preserving the local scale.
void tables_set_world_pose(tables *t, uint32_t slot, ph_vec3 position, ph_quat rotation);

// world_matrices.c. After writing COLUMN_POSITION, COLUMN_ROTATION or COLUMN_SCALE directly, mark
// the slots.

// Flushes the pending run of moved slots, and starts a new one at `slot`.
void tables_start_run(tables *t, uint32_t slot);

// Objects mostly move in slot order, so consecutive slots are marked as one run.
static inline void tables_mark_moved(tables *t, uint32_t slot) {
    if (__builtin_expect(slot == t->dirty.run.end, true)) {
        t->dirty.run.end++;
    } else if (slot < t->dirty.run.first || slot > t->dirty.run.end) {
        tables_start_run(t, slot);
    }
}

// Flushes the pending run, and returns the total number of writes to `latest_moves`.
uint64_t tables_count_moves(tables *t);
void tables_mark_range_moved(tables *t, uint32_t first, uint32_t count);
// Marks slots that the caller is about to write. If a matrix is computed in the meantime,
// tables_reclaim_ranges marks them again, so later writes are not missed. Sealing also reclaims.
void tables_borrow_range(tables *t, uint32_t first, uint32_t count);
void tables_reclaim_ranges(tables *t);
// Returns the up-to-date world matrix. The pointer is valid until the next call.
const ph_affine *tables_get_matrix(tables *t, uint32_t slot);
// Like tables_get_matrix, for `slot` and the remaining slots of its page.
const ph_affine *tables_get_matrix_page(tables *t, uint32_t slot);
void tables_refresh_matrices(tables *t);
// Matrices are most of what a tick writes, so a stored snapshot shares those of `base`, the sealed
// tables of its scene. Recomputing them is linear in the difference from `base`.
void tables_drop_matrices(tables *t, const tables *base);
void tables_recompute_matrices(tables *t, const tables *base);

#endif
