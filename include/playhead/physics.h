// Physics during play: forces, joints and spatial queries.
//
// Bodies and triggers are components, described in <playhead/body.h>: pass one to ph_spawn or
// PH_ADD, and change one with PH_WRITE. ph_object_teleport moves a body immediately, and
// <playhead/event.h> has the contact and trigger events.
#ifndef PLAYHEAD_PHYSICS_H
#define PLAYHEAD_PHYSICS_H

#include <playhead/body.h>
#include <playhead/world.h>

/// Gravity and the solver's settings. Changing them wakes every body; `rate` must stay as it is.
PH_API ph_physics ph_world_physics(ph_world *world);
PH_API ph_status ph_world_set_physics(ph_world *world, ph_physics settings);

// Bodies. Each call needs an object with an enabled body, and those that push it or set its motion
// need a dynamic one, which they wake. Points and directions are in the world.

/// Of its centre of mass, in metres a second. A kinematic body's follows from its last move.
PH_API ph_vec3 ph_body_velocity(ph_world *world, ph_object object);
PH_API ph_status ph_body_set_velocity(ph_world *world, ph_object object, ph_vec3 velocity);
/// In degrees a second, about each axis.
PH_API ph_vec3 ph_body_spin(ph_world *world, ph_object object);
PH_API ph_status ph_body_set_spin(ph_world *world, ph_object object, ph_vec3 spin);
/// In kilograms. Setting it changes the density.
PH_API float ph_body_mass(ph_world *world, ph_object object);
PH_API ph_status ph_body_set_mass(ph_world *world, ph_object object, float mass);

/// Forces and torques add up and act during the next step only, so give a lasting one every tick.
PH_API ph_status ph_body_add_force(ph_world *world, ph_object object, ph_vec3 force);
PH_API ph_status ph_body_add_force_at(ph_world *world, ph_object object, ph_vec3 force,
                                      ph_vec3 point);
PH_API ph_status ph_body_add_torque(ph_world *world, ph_object object, ph_vec3 torque);
/// An impulse changes the velocity at once, by impulse / mass.
PH_API ph_status ph_body_add_impulse(ph_world *world, ph_object object, ph_vec3 impulse);
PH_API ph_status ph_body_add_impulse_at(ph_world *world, ph_object object, ph_vec3 impulse,
                                        ph_vec3 point);
PH_API ph_status ph_body_add_angular_impulse(ph_world *world, ph_object object, ph_vec3 impulse);

/// Whether it is within 2 cm of something that it collides with, on a slope of less than about 53°.
/// Up is against gravity. A sleeping body is grounded like any other.
PH_API bool ph_body_grounded(ph_world *world, ph_object object);
/// A body that has come to rest sleeps, and costs nothing until something disturbs it.
PH_API bool ph_body_asleep(ph_world *world, ph_object object);

// Joints. A joint is destroyed with either of its bodies.

// clang-format off

/// A handle, which can be a member of a PH_STRUCT. {0} is none.
PH_BUILTIN_STRUCT(ph_joint,
    PH_FIELD(uint32_t, id));

PH_BUILTIN_ENUM(ph_joint_kind,
    PH_OPTION(PH_JOINT_FIXED, "fixed"),        // the two move as one
    PH_OPTION(PH_JOINT_HINGE, "hinge"),        // they turn about an axis
    PH_OPTION(PH_JOINT_DISTANCE, "distance")); // a rod or a rope between two points

// clang-format on

/// Points and axes are in the world, with the bodies where they are now.
typedef struct ph_joint_desc {
    ph_joint_kind kind;
    ph_object a, b;   // at least one is dynamic; a `b` of {0} is the world itself
    ph_vec3 anchor;   // a hinge's pivot, or a distance joint's end on `a`
    ph_vec3 anchor_b; // a distance joint's end on `b`
    ph_vec3 axis;     // of a hinge
    /// A hinge: how far `a` may turn from here, in degrees, from [-180, 0] to [0, 180]; both zero:
    /// freely. A distance joint: its shortest and longest, in metres; both zero: as long as it is.
    float min, max;
    bool collide; // the two bodies still collide with each other
} ph_joint_desc;

/// The joint takes effect in the next step. Returns {0} on failure.
PH_API ph_joint ph_joint_create(ph_world *world, const ph_joint_desc *desc);
PH_API ph_status ph_joint_destroy(ph_world *world, ph_joint joint);
/// Never an error.
PH_API bool ph_joint_exists(ph_world *world, ph_joint joint);

// Queries. They see every change made so far, work in any callback, and change nothing.

enum { PH_MAX_FILTER_LAYERS = 8 };

/// What a query sees. NULL, like {0}, is every body and no trigger. A body or a trigger that has no
/// layer is on all of them.
typedef struct ph_filter {
    const char *layers[PH_MAX_FILTER_LAYERS]; // only these and those in `mask`, if either is given
    uint32_t mask;                            // of ph_layer_bit
    ph_object exclude;
    bool triggers; // see them too
} ph_filter;

/// The bit of one of the project's layers.
PH_API uint32_t ph_layer_bit(ph_world *world, const char *name);
/// The bits of the layers that it collides with: the mask for a query on behalf of one of its
/// bodies.
PH_API uint32_t ph_layer_collisions(ph_world *world, const char *name);

// clang-format off
PH_BUILTIN_STRUCT(ph_hit,
    PH_FIELD(ph_object, object),
    PH_FIELD(float, distance), // 0 if the cast starts inside it
    PH_FIELD(ph_vec3, point),
    PH_FIELD(ph_vec3, normal), // out of what was hit
    PH_FIELD(bool, trigger));

/// A box, sphere, capsule or cylinder, with all its sizes specified, at a world pose.
PH_BUILTIN_STRUCT(ph_volume,
    PH_FIELD(ph_shape, shape),
    PH_FIELD(ph_vec3, at),
    PH_FIELD(ph_quat, rotation)); // zero: none
// clang-format on

/// Each object once, in slot order. The items are valid until the callback returns.
typedef struct ph_objects {
    const ph_object *items;
    uint32_t count;
} ph_objects;

/// Whether it hits anything within `distance` metres, which counts as 100 km at most. The direction
/// may have any length; zero hits nothing. `hit`, which may be NULL, gets the nearest, and of
/// equally near ones the lowest slot.
PH_API bool ph_cast_ray(ph_world *world, ph_ray ray, float distance, const ph_filter *filter,
                        ph_hit *hit);
PH_API bool ph_cast_shape(ph_world *world, const ph_volume *volume, ph_vec3 direction,
                          float distance, const ph_filter *filter, ph_hit *hit);
PH_API ph_objects ph_overlap_shape(ph_world *world, const ph_volume *volume,
                                   const ph_filter *filter);
PH_API ph_objects ph_overlap_point(ph_world *world, ph_vec3 point, const ph_filter *filter);

// clang-format off
PH_BUILTIN_STRUCT(ph_contact,
    PH_FIELD(ph_object, a), PH_FIELD(ph_object, b),
    PH_FIELD(ph_vec3, point),
    PH_FIELD(ph_vec3, normal)); // from a toward b
// clang-format on

/// Gets the current contact points of the pairs that touched in the latest step, including sleeping
/// ones. A face resting on another gives its corners. Fills at most `capacity`, and returns the
/// count.
PH_API uint32_t ph_world_contacts(ph_world *world, ph_contact *contacts, uint32_t capacity);

/// Returns the objects inside `trigger` as of the latest step, excluding any destroyed since.
PH_API ph_objects ph_trigger_inside(ph_world *world, ph_object trigger);

#endif
