// Internal state of the physics system.
//
// The authoritative state is in the tables, in the rows below and in the engine's saved state. The
// rest of `physics` is an index or scratch memory, rebuilt on restore.
#ifndef PH_PHYSICS_STATE_H
#define PH_PHYSICS_STATE_H

#include "core/systems/physics/height_colliders.h"
#include "core/systems/physics/physics_engine.h"
#include "core/systems/physics/physics_system.h"
#include "core/world/world_internal.h"

#include <playhead/physics.h>

// clang-format off

PH_STRUCT(physics_allocator,
    PH_FIELD(uint32_t, free_collider, .flags = PH_RUNTIME), // the head of the free list, plus 1
    PH_FIELD(uint32_t, joints_made, .flags = PH_RUNTIME));

// One collider. It caches its object's properties, which may change without notification.
PH_STRUCT(collider_row,
    PH_FIELD(uint32_t, owner), // its object's slot plus 1; 0 if the row is free
    PH_FIELD(uint32_t, next_free),
    PH_FIELD(uint8_t, role),
    PH_FIELD(uint8_t, sequence),
    PH_FIELD(bool, driving), // a kinematic body that moved in the latest step
    PH_FIELD(bool, mirrored), // by its object's ancestors
    PH_FIELD(float, mass),
    PH_FIELD(ph_mesh_id, mesh),
    PH_FIELD(ph_vec3, scale),
    // Where a fixed body is, a kinematic one was last sent, or a sensor was at the latest step.
    PH_FIELD(ph_vec3, at),
    PH_FIELD(ph_quat, rotation),
    PH_FIELD(uint64_t, mesh_digest)); // of a generated mesh, else 0

// An object that lost a collider since the latest step. Its events may outlive it.
PH_STRUCT(removal_row,
    PH_FIELD(uint32_t, slot),
    PH_FIELD(uint32_t, generation),
    PH_FIELD(ph_text, name));

// A force to apply in the next step.
PH_STRUCT(force_row,
    PH_FIELD(uint32_t, slot),
    PH_FIELD(uint32_t, generation),
    PH_FIELD(ph_vec3, force),
    PH_FIELD(ph_vec3, torque));

// Sorted by id.
PH_STRUCT(joint_row,
    PH_FIELD(uint32_t, id),
    PH_FIELD(ph_joint_kind, kind),
    PH_ARRAY(uint32_t, slots, 2), // the second is NO_SLOT for the world
    PH_ARRAY(ph_vec3, anchors, 2), // `anchors` and `axes` are in each body's local space
    PH_ARRAY(ph_quat, axes, 2),
    PH_FIELD(float, min),
    PH_FIELD(float, max),
    PH_FIELD(bool, collide));

// Each row is a pair_key. Those of inside_row are in ascending order.
PH_STRUCT(touching_row, PH_FIELD(uint64_t, pair));
PH_STRUCT(inside_row, PH_FIELD(uint64_t, pair));

// clang-format on

typedef ARRAY(uint64_t) key_array;

typedef struct pair_set {
    uint32_t column;
    key_array keys; // a copy of the column
    key_array next;
} pair_set;

#define NO_LINK UINT32_MAX

// An element of one object's list of touching pairs.
typedef struct contact_link {
    uint64_t pair;
    uint32_t previous, next; // link indices, or NO_LINK
} contact_link;

typedef struct contact_graph {
    uint32_t column;
    ARRAY(contact_link) links; // two for each row: its first object's, then its second's
    key_array ended, touched;  // scratch memory for one step
} contact_graph;

static inline uint64_t pair_key(uint32_t a, uint32_t b) { return (uint64_t)a << 32 | b; }
static inline uint32_t pair_first(uint64_t key) { return (uint32_t)(key >> 32); }
static inline uint32_t pair_second(uint64_t key) { return (uint32_t)key; }

typedef struct collider {
    uint32_t slot;
    collider_role role;
    ph_body body;           // as created; a sensor has only a shape and a layer
    uint64_t sensed_layers; // for a sensor
    engine_pose pose;       // the engine's pose of a proxy or sensor
    uint32_t follower;      // its index in `followers`
} collider;

typedef struct physics_object {
    uint32_t solid, proxy, sensor; // collider indices, or NO_COLLIDER
    uint32_t removal;              // a row, or NO_ROW
    uint32_t first_touch;          // for a character, its first index in `touches`
    uint32_t first_link;           // its list in `touching`, or NO_LINK
    bool stepped;                  // its body was active in this step
    bool dirty;                    // triggers must test it again
} physics_object;

typedef ARRAY(engine_command) command_array;

struct physics_prebuilt {
    engine *engine;
    engine_capacity capacity;
    command_array commands; // already executed
};

// The engine, and the command log from which it can be rebuilt.
typedef struct solver {
    engine *engine;
    engine_capacity capacity;
    physics_prebuilt prebuilt; // its engine is adopted on first use
    command_array commands;
    uint32_t base_count, done_count;
    ph_buffer saved;      // the engine's state after the first `base_count` commands
    uint64_t replay_cost; // the estimated cost of replaying the other commands, in body steps
    bool built;
} solver;

typedef struct physics {
    ph_world *world;
    tables *tables;
    uint32_t allocator, collider_rows, removals, forces, joints, fields; // columns
    contact_graph touching;
    pair_set inside;
    solver solver;
    ARRAY(struct mesh_copy *) mesh_copies;
    uint64_t layer_masks[ENGINE_LAYERS];

    ARRAY(collider) colliders;     // by collider index
    ARRAY(physics_object) objects; // by slot, up to the last with a collider
    ARRAY(uint32_t) followers;     // the indices of proxies and sensors
    uint32_t dynamic_count, sensor_count;
    uint64_t followed_moves, stepped_moves; // the tables' move count when each last ran
    bool driving;                           // a kinematic body may have to start or stop

    ARRAY(uint32_t) dirty; // slots
    ARRAY(engine_contact)
    touches; // this tick's character contacts, with the character as first owner
    ARRAY(uint32_t) stepped_characters; // slots
    bool is_shear_reported;
    key_array found;
    key_array crossed; // pairs of a trigger and what met it during this step
    ARRAY(ph_event) events;
} physics;

#define ROW(p, column, T, row) TABLES_READ((p)->tables, (p)->column, T, row)
#define WRITE_ROW(p, column, T, row) TABLES_WRITE((p)->tables, (p)->column, T, row)
#define ROW_COUNT(p, column) store_row_count(&(p)->tables->store, (p)->column)

static inline bool is_heightfield(const physics *p, uint32_t slot) {
    return tables_get_flags(p->tables, p->fields, slot);
}

// height_colliders.c

// Retains the heightfield's shape in the engine, and returns its key.
uint64_t heightfield_get_shape(physics *p, const height_field *field);

// generated_colliders.c

// Returns the mesh from which the collider of `row` is built, or NULL if it has none.
const ph_mesh *collider_get_mesh(physics *p, const collider_row *row);
// Frees the copies that collider_get_mesh has not returned since the last call.
void mesh_copies_release_unused(physics *p);
void mesh_copies_free(physics *p);
// Call after game code has changed or destroyed a mesh.
void colliders_follow_generated_meshes(physics *p);

// physics_rows.c

// Returns the new zero-initialized row.
void *rows_append(tables *t, uint32_t column);
void rows_truncate(tables *t, uint32_t column, uint32_t count);
void pairs_load(const tables *t, pair_set *set);
// Replaces the set's contents with `next`.
void pairs_commit(tables *t, pair_set *set);
// Also removes duplicates.
void keys_sort(key_array *keys);

// contact_graph.c

bool contacts_contain(const physics *p, uint64_t pair);
// `pair` must be absent.
void contacts_add(physics *p, uint64_t pair);
// `pair` must be present.
void contacts_remove(physics *p, uint64_t pair);
// Rebuilds the lists from the rows. Call it after colliders_load.
void contacts_load(physics *p);

// engine_commands.c

// Leaves `start` empty.
void solver_adopt_prebuilt(solver *s, physics_prebuilt *start);
void solver_enqueue(physics *p, const engine_command *command);
static inline void solver_enqueue_kind(physics *p, engine_command_kind kind, uint32_t target) {
    solver_enqueue(p, &(engine_command){.kind = kind, .target = target});
}
// Returns the engine without executing commands, for shape operations only.
engine *solver_get_bare_engine(physics *p);
// Returns the engine after executing all queued commands.
engine *solver_get_engine(physics *p);
// Whether a step would have no effect, so that the engine need not exist.
bool solver_is_idle(const physics *p);
// These two require consistent colliders: do not call them during a collider change.
void solver_reserve(physics *p);
void solver_finish_tick(physics *p, uint32_t bodies_stepped);
void solver_save(physics *p, ph_buffer *out);
ph_status solver_restore(physics *p, ph_bytes saved, ph_error *err);
void solver_free(solver *s);

// collider_sync.c. `column` is COLUMN_BODY or COLUMN_TRIGGER. A character counts as a kinematic
// body.

// Returns an empty entry for a slot that never had a collider.
const physics_object *physics_get_object(const physics *p, uint32_t slot);
// Adds the entry if needed.
physics_object *physics_write_object(physics *p, uint32_t slot);
// Returns the collider that represents the object's body in queries and triggers.
static inline uint32_t get_query_collider(const physics_object *object) {
    return object->proxy != NO_COLLIDER ? object->proxy : object->solid;
}
engine_pose get_object_pose(tables *t, uint32_t slot);
// Like get_object_pose, except that a character's capsule stays upright.
engine_pose get_collider_pose(tables *t, uint32_t slot, collider_role role);
static inline bool is_same_pose(engine_pose a, engine_pose b) {
    return memcmp(&a, &b, sizeof a) == 0;
}
static inline bool is_character(const tables *t, uint32_t slot) {
    return tables_get_flags(t, COLUMN_CHARACTER, slot) != 0;
}
// Returns the height in metres of a character's feet above its origin.
float get_feet_offset(tables *t, uint32_t slot);
ph_shape make_character_shape(const ph_character *character);
void object_mark_dirty(physics *p, uint32_t slot);
// Checks that the sizes used by the shape's kind are positive.
ph_status shape_check_sizes(const ph_shape *shape, ph_error *err);

// Synchronizes the object's colliders with its component, adding them if needed.
void colliders_refresh(physics *p, uint32_t slot, uint32_t column);
// Rebuilds them unconditionally. Call solver_reserve first.
void colliders_rebuild(physics *p, uint32_t slot, uint32_t column, collider_row row);
void colliders_remove(physics *p, uint32_t slot, uint32_t column);
// Adds the bodies whose step diverged again, and reports them.
void colliders_reset_diverged(physics *p);
// Enqueues the creation of a collider from its rows.
void collider_enqueue_add(physics *p, uint32_t collider_index, bool wakes_neighbours);
// Rebuilds the index from the rows.
void colliders_load(physics *p);

// pose_sync.c

// Moves proxies and sensors to their objects.
void motion_follow(physics *p);
// Also covers writes through a span's pointer made after an earlier query.
void motion_follow_all(physics *p);
void motion_follow_collider(physics *p, uint32_t collider_index);
void motion_teleport(physics *p, uint32_t slot);
// Wakes a dynamic body, changes its velocities at once, and copies them to the tables.
void motion_push(physics *p, uint32_t collider_index, engine_command_kind kind, engine_push push);
// Copies velocities to the tables.
void motion_store(physics *p, uint32_t slot, const engine_motion *motion);
// Applies a linear or angular velocity that was written to the tables.
void motion_refresh(physics *p, uint32_t collider_index);
// Steps the engine and writes back what moved.
collider_list motion_step(physics *p);

// physics_events.c

// Records a character contact for the next step. The first owner is the character, and one
// character's contacts must be consecutive.
void events_touch(physics *p, engine_contact touch);
// Finds this step's contacts and overlaps, and emits what changed.
void events_update(physics *p, collider_list moved);

// crossings.c

// Fills `crossed`, in order, and starts each sensor's next path. Call it once after a step.
void crossings_find(physics *p, engine *e);
// The next step sweeps the sensor from `at`.
void crossings_start_path(physics *p, uint32_t sensor, engine_pose pose);

// constraints.c

// Enqueues ENGINE_ADD_JOINT, ENGINE_REMOVE_JOINT or ENGINE_WAKE for the joints of one object, or
// for all joints if `slot` is NO_SLOT.
void joints_enqueue(physics *p, uint32_t slot, engine_command_kind kind);
void joints_remove(physics *p, uint32_t slot);
// Adds a joint with the id that `row` has, unless it exists.
void joints_insert(physics *p, const joint_row *row);

// joint_edits.c

// Call it while the system attaches.
ph_status joints_provide_service(ph_world *world);

// query_api.c

// Returns handles for the sorted slots in `found`.
ph_objects copy_found_objects(physics *p);

// physics_checks.c. Each reports its own failure, under the name `call`.

// Returns the system with all pending changes applied, or NULL unless the world is playing.
physics *physics_get(ph_world *world, const char *call);
// Like physics_get, for a call that writes the simulation.
physics *physics_get_writable(ph_world *world, const char *call);
ph_status check_not_null(ph_world *world, const char *call, const char *parameter,
                         const void *pointer);
// Returns the collider index of the object's body, or NO_COLLIDER on failure.
uint32_t check_body(physics *p, const char *call, ph_object object);

// The body roles that queries and triggers detect.
enum { VISIBLE_BODIES = 1 << ROLE_FIXED | 1 << ROLE_DYNAMIC | 1 << ROLE_PROXY };

#endif
