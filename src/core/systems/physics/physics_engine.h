// A C interface to the rigid-body engine. It executes commands and answers queries, and has no
// notion of objects, ticks or events. Results do not depend on the thread count or on command
// batching.
//
// A collider is identified by a small index that the caller assigns. Angles are in radians.
#ifndef PH_PHYSICS_ENGINE_H
#define PH_PHYSICS_ENGINE_H

#include <playhead/asset.h>
#include <playhead/body.h>
#include <playhead/memory.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct engine engine;

// Layer 0 is the default layer. Sets of layers and roles are bit masks.
enum { ENGINE_LAYERS = PH_MAX_LAYERS + 1 };

// In m/s. A dynamic body is clamped to it. Any other collider that exceeds it is not swept.
enum { MAX_SPEED = 500 };

typedef enum collider_role {
    ROLE_FIXED,
    ROLE_DYNAMIC,
    ROLE_KINEMATIC,
    // These two are neither simulated nor saved, so moving one never affects later steps.
    ROLE_PROXY, // represents a kinematic body in queries, at its object's current pose
    ROLE_SENSOR,
} collider_role;

typedef struct engine_pose {
    ph_vec3 at;
    ph_quat rotation;
} engine_pose;

typedef struct engine_shape {
    ph_shape form;
    ph_vec3 scale; // `scale` and `mesh` apply to hulls and triangle meshes
    const ph_mesh *mesh;
    uint64_t mesh_digest; // of a generated mesh, whose address a later one may reuse; else 0
    uint64_t field;       // if nonzero, a heightfield's key; the other members are then ignored
    // For a fixed collider, since rounded edges leave a groove at each seam. 64 bits avoid padding.
    uint64_t sharp_edges;
} engine_shape;

typedef struct engine_collider {
    engine_shape shape;
    engine_pose pose;
    collider_role role;
    uint32_t owner; // the sort key and tie-breaker of results
    uint32_t layer;
    uint8_t
        sequence; // differs from the previous collider at this index, to invalidate its contacts
    bool planar;
    bool ccd; // swept at a third of the default speed
    bool wakes_neighbours;
    float mass, friction, restitution, gravity_scale;
    ph_vec2 damping;
    ph_vec3 velocity, spin; // no padding up to here, so that memcmp works
} engine_collider;

#define NO_COLLIDER UINT32_MAX

typedef enum engine_joint_kind { JOINT_WELD, JOINT_HINGE, JOINT_ROPE } engine_joint_kind;

typedef struct engine_joint {
    engine_joint_kind kind;
    uint32_t collider_indices[2]; // the second may be NO_COLLIDER
    engine_pose frames[2];        // in each collider's local space; a hinge rotates about Z
    float min, max;
    bool collide;
} engine_joint;

typedef struct engine_step {
    float seconds;
    ph_vec3 gravity;
    uint32_t substeps, iterations;
} engine_step;

typedef enum engine_command_kind {
    ENGINE_ADD,
    ENGINE_REMOVE,
    ENGINE_TELEPORT, // to `move.pose`
    ENGINE_DRIVE,    // sets the velocity that reaches `move.pose` in `move.seconds`
    ENGINE_HALT,
    ENGINE_WAKE,
    ENGINE_WAKE_NEIGHBOURS,
    ENGINE_SET_VELOCITY, // to `push.linear`
    ENGINE_SET_SPIN,     // to `push.angular`
    ENGINE_IMPULSE,
    ENGINE_FORCE,
    ENGINE_ADD_JOINT,
    ENGINE_REMOVE_JOINT,
    ENGINE_STEP,
} engine_command_kind;

typedef struct engine_move {
    engine_pose pose;
    float seconds;
} engine_move;

typedef struct engine_push {
    ph_vec3 linear, angular; // about the centre of mass
} engine_push;

typedef struct engine_command {
    engine_command_kind kind;
    uint32_t target; // a collider or joint index; joints are solved in index order
    union {
        engine_collider collider;
        engine_move move;
        engine_push push;
        engine_joint joint;
        engine_step step;
    };
} engine_command;

typedef struct engine_capacity {
    uint32_t colliders, contacts;
} engine_capacity;

// Bit B of layer_masks[A] is set if those layers collide. Threads start once a step is large
// enough.
engine *engine_create(const uint64_t layer_masks[ENGINE_LAYERS], uint32_t threads);
void engine_destroy(engine *e);
// Validates a collider's shape.
ph_status engine_check_shape(engine *e, const engine_shape *shape, ph_error *err);

// Creates a square heightfield shape, unless one exists for `key`.
void engine_retain_heightfield(engine *e, uint64_t key, const float *heights, uint32_t samples,
                               float spacing);
// Frees the heightfields not retained since the previous call.
void engine_release_heightfields(engine *e);
// `at` is in the heightfield's local space. Returns false outside it.
bool engine_sample_height(const engine *e, uint64_t key, ph_vec3 at, float *y);

// Creates an empty world, which all functions below require.
void engine_reset(engine *e, engine_capacity capacity);
// Stops and returns false after a step that overflowed the contact capacity.
bool engine_run(engine *e, const engine_command *commands, uint32_t count);
// After such a step: a lower bound on its contacts, up to `max_count`. It moves bodies back to
// their poses before that step.
uint32_t engine_count_contacts(engine *e, uint32_t max_count);
// Saves the dynamic state. Before restoring it, add the same colliders and joints again.
void engine_save(const engine *e, ph_buffer *out);
bool engine_restore(engine *e, ph_bytes saved);

// Results of the latest step. A list is valid until the next query or command.

typedef struct collider_list {
    const uint32_t *items; // unordered
    uint32_t count;
} collider_list;

typedef struct engine_contact {
    uint32_t owners[2]; // in ascending order
    ph_vec3 point, normal;
    float impulse;
} engine_contact;

// Returns the colliders that were active in the step. Valid until the next step.
collider_list engine_get_moved(const engine *e);
// The dynamic bodies that it left non-finite, in ascending order. Each is at rest at its previous
// pose, and must be added again to clear its contacts. This list also lasts until the next step.
collider_list engine_get_diverged(const engine *e);
// A collider's motion up to its present pose.
typedef struct engine_path {
    ph_vec3 travel; // of the point that it turns about
    ph_quat start_rotation;
    bool turns_about_origin; // instead of its centre of mass
} engine_path;
// A body's path in the latest step.
engine_path engine_get_path(const engine *e, uint32_t collider_index);
// Sorted by owners, then by descending impulse. A pair that wakes is reported again.
const engine_contact *engine_get_new_contacts(const engine *e, uint32_t *count);
// Meaningful only if one of the two was active in the step.
bool engine_had_contact(const engine *e, uint32_t collider_index, uint32_t other);

// Queries

typedef struct engine_motion {
    engine_pose pose;
    ph_vec3 centre, velocity, spin;
    bool awake;
} engine_motion;

typedef struct engine_filter {
    uint32_t roles;
    uint64_t layers;
    uint32_t excluded_owner;
} engine_filter;

typedef struct engine_hit {
    uint32_t collider_index;
    float distance;
    ph_vec3 point, normal;
} engine_hit;

engine_motion engine_read(const engine *e, uint32_t collider_index);

// In each cast, `direction` is normalized.
bool engine_cast_ray(const engine *e, ph_vec3 from, ph_vec3 direction, float distance,
                     const engine_filter *filter, engine_hit *hit);
bool engine_cast_shape(const engine *e, const ph_shape *shape, engine_pose from, ph_vec3 direction,
                       float distance, const engine_filter *filter, engine_hit *hit);
// Casts the upright capsule `form`, ignoring initial overlaps which it is moving out of.
bool engine_advance(const engine *e, const ph_shape *form, ph_vec3 from, ph_vec3 direction,
                    float distance, const engine_filter *filter, engine_hit *hit);
// Fills `hits` with up to `max_count` surfaces within `margin` of the upright capsule `form`,
// nearest first, and returns the count. Penetration gives a negative distance.
uint32_t engine_find_surfaces(const engine *e, const ph_shape *form, ph_vec3 at, float margin,
                              const engine_filter *filter, engine_hit *hits, uint32_t max_count);
// A collider may be listed more than once.
collider_list engine_overlap(engine *e, const ph_shape *shape, engine_pose pose,
                             engine_filter filter);
ph_bounds engine_get_bounds(const engine *e, uint32_t collider_index);
// Returns the colliders whose bounds overlap `region`.
collider_list engine_query_box(engine *e, ph_bounds region, engine_filter filter);
// Returns the colliders whose bounds overlap this collider's.
collider_list engine_find_neighbours(engine *e, uint32_t collider_index, engine_filter filter);
bool engine_encloses(const engine *e, uint32_t sensor, uint32_t other);
enum { MAX_TOUCH_POINTS = 8 };
// Finds the deepest contact manifold of two colliders within `margin`. Returns its point count.
uint32_t engine_find_contacts(const engine *e, uint32_t collider_index, uint32_t other,
                              float margin, ph_vec3 points[MAX_TOUCH_POINTS], ph_vec3 *normal);
// Returns the greatest dot product of `up` and a surface normal within `margin`, or -1 if none.
float engine_find_support(const engine *e, uint32_t collider_index, ph_vec3 up, float margin,
                          engine_filter filter);
// Those that a collider may have met on `path`, unless they moved further. None if `path` is too
// short to pass through anything.
collider_list engine_find_along_path(engine *e, uint32_t collider_index, engine_path path,
                                     engine_filter filter);
// Whether `sensor` met `other` as both followed their paths.
bool engine_was_crossed(const engine *e, uint32_t sensor, engine_path sensor_path, uint32_t other,
                        engine_path other_path);

#ifdef __cplusplus
}
#endif

#endif
