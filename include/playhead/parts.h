// The other tables of a scene: movers, tunables, characters, animation, sounds, rigs and terrain.
#ifndef PLAYHEAD_PARTS_H
#define PLAYHEAD_PARTS_H

#include <playhead/declare.h>

// clang-format off

PH_BUILTIN_ENUM(ph_mover_kind,
    PH_OPTION(PH_MOVER_TURN, "turn"),    // by degrees about `axis` through `pivot`
    PH_OPTION(PH_MOVER_SLIDE, "slide")); // by metres along `axis`

PH_BUILTIN_ENUM(ph_motion,
    PH_OPTION(PH_MOTION_SWING, "swing"), // there and back, eased
    PH_OPTION(PH_MOTION_LOOP, "loop"),
    PH_OPTION(PH_MOTION_ONCE, "once"));

PH_BUILTIN_STRUCT(ph_mover,
    PH_LIST(ph_object, objects, .flags = PH_REQUIRED | PH_NOT_LIVE),
    PH_FIELD(ph_mover_kind, kind, .flags = PH_REQUIRED),
    PH_FIELD(ph_vec3, axis, .initial = {0, 1, 0}, .flags = PH_REQUIRED),
    PH_FIELD(ph_vec2, travel, .flags = PH_REQUIRED), // from, to
    PH_FIELD(ph_vec3, pivot, .unit = "m"),
    PH_FIELD(float, period, .initial = {4}, .range = PH_ABOVE(0), .unit = "s"),
    PH_FIELD(float, offset, .unit = "s"),
    PH_FIELD(ph_motion, motion));

PH_BUILTIN_ENUM(ph_tunable_type,
    PH_OPTION(PH_TUNABLE_FLOAT, "float"),
    PH_OPTION(PH_TUNABLE_INT, "int"),
    PH_OPTION(PH_TUNABLE_BOOL, "bool"),
    PH_OPTION(PH_TUNABLE_VECTOR, "vector"));

/// Only a vector uses all three axes. A missing bound is ±FLT_MAX.
PH_BUILTIN_STRUCT(ph_tunable,
    PH_FIELD(ph_tunable_type, type, .flags = PH_REQUIRED | PH_NOT_LIVE),
    PH_FIELD(ph_text, group, .flags = PH_NOT_LIVE),
    PH_ARRAY(double, value, 3, .flags = PH_RUNTIME),
    PH_ARRAY(double, min, 3, .flags = PH_RUNTIME),
    PH_ARRAY(double, max, 3, .flags = PH_RUNTIME));

PH_BUILTIN_ENUM(ph_grid_plane,
    PH_OPTION(PH_GRID_XY, "xy"),
    PH_OPTION(PH_GRID_YZ, "yz"),
    PH_OPTION(PH_GRID_XZ, "xz"));

PH_BUILTIN_ENUM(ph_character_kind,
    PH_OPTION(PH_CHARACTER_3D, "3d"),
    PH_OPTION(PH_CHARACTER_2D, "2d"));

/// A capsule that stands on its `feet`. A size left at zero is fitted to the mesh.
PH_BUILTIN_STRUCT(ph_character,
    PH_FIELD(ph_character_kind, kind),
    PH_FIELD(float, radius, .range = PH_BETWEEN(0, 1e6), .unit = "m"),
    PH_FIELD(float, height, .range = PH_BETWEEN(0, 1e6), .unit = "m"),
    PH_FIELD(float, max_climb, .initial = {45}, .range = PH_BETWEEN(0, 90), .unit = "°"),
    PH_FIELD(float, max_step, .initial = {0.3}, .range = PH_BETWEEN(0, 1e4), .unit = "m"),
    PH_FIELD(float, snap, .initial = {0.2}, .range = PH_BETWEEN(0, 1e4), .unit = "m"),
    PH_FIELD(int32_t, coyote, .initial = {6}, .range = PH_AT_LEAST(0), .unit = "ticks"),
    PH_FIELD(int32_t, jump_buffer, .initial = {6}, .range = PH_AT_LEAST(0), .unit = "ticks"),
    PH_FIELD(float, jump_speed, .initial = {5}, .range = PH_BETWEEN(0, 500), .unit = "m/s"),
    PH_FIELD(float, speed, .initial = {5}, .range = PH_BETWEEN(0, 500), .unit = "m/s"),
    PH_FIELD(float, acceleration, .initial = {60}, .range = PH_BETWEEN(0, 1e6), .unit = "m/s²"),
    PH_FIELD(float, air_acceleration, .initial = {20}, .range = PH_BETWEEN(0, 1e6), .unit = "m/s²"),
    PH_FIELD(float, max_fall, .initial = {50}, .range = PH_BETWEEN(0, 500), .unit = "m/s"),
    PH_FIELD(float, gravity_scale, .initial = {1}, .range = PH_BETWEEN(0, 1e6)),
    PH_FIELD(float, mass, .initial = {80}, .range = PH_BETWEEN(0, 1e9), .unit = "kg"),
    PH_FIELD(ph_vec3, velocity, .range = PH_BETWEEN(-500, 500), .unit = "m/s"), // without a platform's
    PH_FIELD(ph_layer_id, layer),
    PH_FIELD(ph_grid_plane, plane),
    PH_FIELD(float, variable_jump, .range = PH_BETWEEN(0, 1)),
    PH_FIELD(float, wall_slide, .range = PH_AT_LEAST(0), .unit = "m/s"), // 0: off
    PH_FIELD(ph_vec2, wall_jump, .range = PH_BETWEEN(0, 500), .unit = "m/s"), // away, up; zero: off
    // the Y of the capsule's bottom in the object's space, so it is scaled as the mesh is
    PH_FIELD(float, feet, .range = PH_BETWEEN(-1e6, 1e6)));

PH_BUILTIN_ENUM(ph_loop,
    PH_OPTION(PH_LOOP, "loop"),
    PH_OPTION(PH_ONCE, "once"),
    PH_OPTION(PH_PING_PONG, "ping-pong"));

enum { PH_MAX_BLEND = 6 };

PH_BUILTIN_STRUCT(ph_blend,
    PH_FIELD(ph_text, clip, .flags = PH_REQUIRED),
    PH_FIELD(float, weight, .initial = {1}, .range = PH_BETWEEN(0, 1e6)));

/// A mark in a clip, at a `time` or, for a sprite, a `frame` counted from the clip's first.
PH_BUILTIN_STRUCT(ph_mark,
    PH_FIELD(ph_text, name, .flags = PH_REQUIRED),
    PH_FIELD(ph_text, clip),
    PH_FIELD(float, time, .range = PH_AT_LEAST(0), .unit = "s"),
    PH_FIELD(int32_t, frame, .initial = {-1}, .range = PH_AT_LEAST(-1)));

PH_BUILTIN_STRUCT(ph_sprite_clip,
    PH_FIELD(ph_text, name),
    PH_FIELD(int32_t, from, .range = PH_AT_LEAST(0), .flags = PH_REQUIRED),
    PH_FIELD(int32_t, to, .range = PH_AT_LEAST(0), .flags = PH_REQUIRED),
    PH_FIELD(float, fps, .range = PH_BETWEEN(0, 1e4)), // 0: the animation's
    PH_FIELD(ph_loop, loop));

/// Plays a clip over the object's own, on part of its model. Each node of `bones` and of `except`
/// stands for its descendants too, and the nearest decides.
PH_BUILTIN_STRUCT(ph_animation_layer,
    PH_LIST(ph_text, bones), // none: the whole model
    PH_LIST(ph_text, except),
    PH_FIELD(ph_text, name, .flags = PH_REQUIRED),
    PH_FIELD(ph_text, clip),
    PH_FIELD(float, weight, .initial = {1}, .range = PH_BETWEEN(0, 1)),
    PH_FIELD(float, speed, .initial = {1}, .range = PH_BETWEEN(-1e4, 1e4)),
    PH_FIELD(ph_loop, loop),
    PH_FIELD(float, start, .range = PH_AT_LEAST(0), .unit = "s"));

PH_BUILTIN_STRUCT(ph_animation,
    PH_LIST(ph_blend, blend),
    PH_LIST(ph_mark, events),
    PH_LIST(ph_vec4, frames, .range = PH_AT_LEAST(0)), // x, y, width, height
    PH_LIST(ph_sprite_clip, clips),
    PH_FIELD(ph_text, clip),
    PH_FIELD(float, speed, .initial = {1}, .range = PH_BETWEEN(-1e4, 1e4)),
    PH_FIELD(float, fade, .range = PH_BETWEEN(0, 3600), .unit = "s"), // when an edit changes the clip
    PH_FIELD(ph_loop, loop),
    PH_FIELD(float, start, .range = PH_AT_LEAST(0), .unit = "s"),
    PH_FIELD(ph_image_id, atlas),
    PH_ARRAY(int32_t, grid, 2, .initial = {1}, .range = PH_BETWEEN(1, 4096)), // columns, rows
    PH_FIELD(float, fps, .initial = {12}, .range = PH_BETWEEN(1e-3, 1e4)),
    PH_LIST(ph_animation_layer, layers)); // later ones play over earlier ones

/// Sets the object's position and rotation to those of a node of its parent's model, plus an offset.
PH_BUILTIN_STRUCT(ph_attachment,
    PH_FIELD(ph_text, bone, .flags = PH_REQUIRED),
    PH_FIELD(ph_vec3, at, .range = PH_BETWEEN(-1e6, 1e6), .unit = "m"), // along the bone's axes
    PH_FIELD(ph_vec3, rotate, .range = PH_BETWEEN(-1e6, 1e6), .unit = "°"));

/// The nodes of the object's model that it does not draw, each with its descendants.
PH_BUILTIN_STRUCT(ph_nodes,
    PH_LIST(ph_text, hidden),
    PH_FIELD(ph_mesh_id, resolved_mesh, .flags = PH_RUNTIME)); // of the look's `hidden_parts`

PH_BUILTIN_ENUM(ph_sound_cue,
    PH_OPTION(PH_PLAY_ON_START, "start"),
    PH_OPTION(PH_PLAY_ON_HIT, "hit"),
    PH_OPTION(PH_PLAY_BY_GAME, "game"));

/// Players set a volume for each.
PH_BUILTIN_ENUM(ph_bus,
    PH_OPTION(PH_BUS_EFFECTS, "effects"),
    PH_OPTION(PH_BUS_MUSIC, "music"),
    PH_OPTION(PH_BUS_SPEECH, "speech"),
    PH_OPTION(PH_BUS_INTERFACE, "interface"));
enum { PH_BUS_COUNT = PH_BUS_INTERFACE + 1 };

PH_BUILTIN_STRUCT(ph_sound,
    PH_FIELD(ph_text, file, .flags = PH_REQUIRED),
    PH_FIELD(float, volume, .initial = {1}, .range = PH_BETWEEN(0, 16)),
    PH_FIELD(float, pitch, .initial = {1}, .range = PH_BETWEEN(0.0625, 16)),
    PH_FIELD(float, pan, .range = PH_BETWEEN(-1, 1)),
    PH_FIELD(ph_sound_cue, play),
    PH_FIELD(ph_bus, bus),
    PH_FIELD(ph_object, object), // whose contacts play it, for "hit"; with a range, where it is
    PH_FIELD(float, range, .range = PH_AT_LEAST(0), .unit = "m"), // to silence; 0: heard everywhere
    PH_FIELD(bool, loop));

PH_BUILTIN_ENUM(ph_rig_kind,
    PH_OPTION(PH_RIG_FOLLOW, "follow"),
    PH_OPTION(PH_RIG_FIRST_PERSON, "first-person"),
    PH_OPTION(PH_RIG_THIRD_PERSON, "third-person"));

PH_BUILTIN_STRUCT(ph_rig_bounds,
    PH_FIELD(ph_vec3, min, .initial = {-1e30, -1e30, -1e30}, .unit = "m"),
    PH_FIELD(ph_vec3, max, .initial = {1e30, 1e30, 1e30}, .unit = "m"));

/// A rig with an `area` or a `material` has a camera of its own. See <playhead/camera.h>.
PH_BUILTIN_STRUCT(ph_rig_view,
    PH_FIELD(ph_vec4, area, .range = PH_BETWEEN(0, 1)), // of the screen: left, top, width, height
    PH_FIELD(ph_material_id, material), // it draws this material's texture instead
    PH_ARRAY(int32_t, size, 2, .initial = {256}, .range = PH_BETWEEN(1, 4096), .unit = "pixels"), // of that texture
    PH_FIELD(float, fov, .range = PH_BETWEEN(0, 179), .unit = "°"), // 0: the world's camera's
    PH_FIELD(uint32_t, hidden_layers)); // bit N hides `view_layer` N; also for the world's camera

PH_BUILTIN_STRUCT(ph_rig,
    PH_FIELD(ph_rig_kind, kind, .flags = PH_REQUIRED),
    PH_FIELD(ph_object, target),
    PH_FIELD(ph_vec3, offset, .range = PH_BETWEEN(-1e6, 1e6), .unit = "m"),
    PH_FIELD(ph_vec3, aim, .range = PH_BETWEEN(-1e6, 1e6), .unit = "m"), // what a follow rig looks at
    PH_FIELD(ph_vec2, dead_zone, .range = PH_AT_LEAST(0), .unit = "m", .flags = PH_UNIFORM), // across, up
    PH_FIELD(float, look_ahead, .range = PH_BETWEEN(0, 1e4), .unit = "s"),
    PH_FIELD(ph_vec3, damping, .range = PH_AT_LEAST(0), .unit = "s", .flags = PH_UNIFORM),
    PH_FIELD(ph_rig_bounds, bounds),
    PH_FIELD(float, orthographic, .range = PH_AT_LEAST(0), .unit = "m"), // a height; 0: perspective
    PH_FIELD(float, snap, .range = PH_AT_LEAST(0), .unit = "pixels/m"),  // 0: off
    PH_FIELD(float, sensitivity, .initial = {1}, .range = PH_BETWEEN(0, 1e4)),
    PH_FIELD(float, smoothing, .range = PH_AT_LEAST(0), .unit = "s"),
    PH_FIELD(ph_vec2, pitch, .initial = {-85, 85}, .range = PH_BETWEEN(-90, 90), .unit = "°"),
    PH_FIELD(float, head_bob, .range = PH_BETWEEN(0, 1e4), .unit = "m"),
    PH_FIELD(float, distance, .initial = {4}, .range = PH_BETWEEN(0, 1e4), .unit = "m"),
    PH_FIELD(bool, invert),
    PH_FIELD(bool, collide, .initial = {1}),
    PH_FIELD(ph_rig_view, view));

PH_BUILTIN_STRUCT(ph_terrain_heights, PH_LIST(float, heights));

/// `at` is its corner of least X and Z, at height 0. <playhead/terrain.h> has the calls.
PH_BUILTIN_STRUCT(ph_terrain,
    PH_LIST(ph_terrain_heights, relief, .flags = PH_RUNTIME), // by tile
    PH_FIELD(ph_vec3, at, .range = PH_BETWEEN(-1e6, 1e6), .unit = "m"),
    PH_ARRAY(int32_t, tiles, 2, .initial = {1}, .range = PH_BETWEEN(1, 64), .flags = PH_NOT_LIVE),
    PH_FIELD(int32_t, samples, .initial = {33}, .range = PH_BETWEEN(3, 257), .flags = PH_NOT_LIVE),
    PH_FIELD(float, spacing, .initial = {1}, .range = PH_BETWEEN(0.01, 1000), .unit = "m", .flags = PH_NOT_LIVE),
    PH_FIELD(ph_text, heights, .flags = PH_NOT_LIVE), // a file
    PH_FIELD(ph_material_id, material),
    PH_FIELD(ph_material_id, fallback, .flags = PH_RUNTIME), // the scene's, for no material
    PH_FIELD(float, friction, .initial = {0.5}, .range = PH_AT_LEAST(0)),
    PH_FIELD(ph_layer_id, layer));

// clang-format on

#endif
