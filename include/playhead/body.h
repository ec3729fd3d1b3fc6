// The tables that describe physics: the world's settings, bodies and triggers.
// <playhead/physics.h> has the calls that act on them during play.
#ifndef PLAYHEAD_BODY_H
#define PLAYHEAD_BODY_H

#include <playhead/declare.h>

enum { PH_MAX_LAYERS = 32 };

// clang-format off

PH_BUILTIN_STRUCT(ph_physics,
    PH_FIELD(ph_vec3, gravity, .initial = {0, -9.81, 0}, .range = PH_BETWEEN(-1e6, 1e6), .unit = "m/s²"),
    PH_FIELD(double, rate, .initial = {60}, .range = PH_BETWEEN(1, 1000), .unit = "Hz", .flags = PH_NOT_LIVE),
    PH_FIELD(int32_t, substeps, .initial = {1}, .range = PH_BETWEEN(1, 16)),
    PH_FIELD(int32_t, iterations, .initial = {4}, .range = PH_BETWEEN(1, 64)));

PH_BUILTIN_ENUM(ph_shape_kind,
    PH_OPTION(PH_BOX, "box"),
    PH_OPTION(PH_SPHERE, "sphere"),
    PH_OPTION(PH_CAPSULE, "capsule"),   // along Y; half_height leaves out the caps
    PH_OPTION(PH_CYLINDER, "cylinder"), // along Y
    PH_OPTION(PH_HULL, "hull"),         // the convex hull of the object's mesh
    PH_OPTION(PH_TRIANGLES, "mesh"));   // the mesh itself, for fixed bodies

/// On a body or a trigger, a size left at zero is fitted to the mesh's bounds times the object's
/// scale when it is added. Sizes that are given ignore the scale.
PH_BUILTIN_STRUCT(ph_shape,
    PH_FIELD(ph_shape_kind, shape),
    PH_FIELD(ph_vec3, half, .range = PH_BETWEEN(0, 1e6), .unit = "m"),
    PH_FIELD(float, radius, .range = PH_BETWEEN(0, 1e6), .unit = "m"),
    PH_FIELD(float, half_height, .range = PH_BETWEEN(0, 1e6), .unit = "m"),
    PH_FIELD(ph_vec3, offset, .range = PH_BETWEEN(-1e6, 1e6), .unit = "m"));

PH_BUILTIN_ENUM(ph_body_kind,
    PH_OPTION(PH_DYNAMIC, "dynamic"),     // moved by forces
    PH_OPTION(PH_KINEMATIC, "kinematic"), // follows its object
    PH_OPTION(PH_FIXED, "fixed"));

PH_BUILTIN_ENUM(ph_body_plane,
    PH_OPTION(PH_PLANE_NONE, "none"),
    PH_OPTION(PH_PLANE_XY, "xy")); // 2D: moves in X and Y, and turns about Z

PH_BUILTIN_STRUCT(ph_body,
    PH_FIELD(ph_body_kind, kind),
    PH_FIELD(ph_shape, collider, .flags = PH_INLINE),
    PH_FIELD(float, density, .initial = {1}, .range = PH_ABOVE(0), .unit = "kg/m³"),
    PH_FIELD(float, friction, .initial = {0.5}, .range = PH_AT_LEAST(0)),
    PH_FIELD(float, restitution, .range = PH_BETWEEN(0, 1)),
    PH_FIELD(ph_vec3, velocity, .unit = "m/s"),
    PH_FIELD(ph_vec3, spin, .unit = "°/s"),
    PH_FIELD(float, gravity_scale, .initial = {1}, .range = PH_BETWEEN(-1e6, 1e6)),
    PH_FIELD(ph_vec2, damping, .range = PH_AT_LEAST(0)), // linear, angular
    PH_FIELD(ph_layer_id, layer),                        // none: every layer
    PH_FIELD(ph_body_plane, plane),
    PH_FIELD(bool, ccd)); // swept, so that it can't pass through thin things

PH_BUILTIN_STRUCT(ph_trigger,
    PH_FIELD(ph_shape, collider, .flags = PH_INLINE),
    PH_FIELD(ph_layer_id, layer), // on which queries and other triggers see it; none: every layer
    PH_LIST(ph_layer_id, mask));  // the layers it senses; empty: those its layer collides with

// clang-format on

#endif
