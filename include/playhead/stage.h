// Access to the camera, materials, lights, sky and tunables during play. Read a copy, change it and
// set it; an out-of-range value is rejected.
#ifndef PLAYHEAD_STAGE_H
#define PLAYHEAD_STAGE_H

#include <playhead/look.h>
#include <playhead/value.h>
#include <playhead/world.h>

/// The camera is drawn interpolated, like an object; a cut jumps instead.
PH_API ph_camera ph_world_camera(ph_world *world);
PH_API ph_status ph_world_set_camera(ph_world *world, ph_camera camera);
PH_API ph_status ph_world_cut_camera(ph_world *world, ph_camera camera);
/// Through the camera and the player's viewport, which runs from (0, 0) at the top left to (1, 1).
PH_API ph_ray ph_screen_to_ray(ph_world *world, ph_vec2 screen);
/// False when the point is behind the camera.
PH_API bool ph_world_to_screen(ph_world *world, ph_vec3 point, ph_vec2 *screen);

/// Post-processing: exposure, tone mapping, bloom, vignette and the screen effect.
PH_API ph_finish ph_world_finish(ph_world *world);
PH_API ph_status ph_world_set_finish(ph_world *world, ph_finish finish);
PH_API ph_sun ph_world_sun(ph_world *world);
PH_API ph_status ph_world_set_sun(ph_world *world, ph_sun sun);
PH_API ph_sky ph_world_sky(ph_world *world);
PH_API ph_status ph_world_set_sky(ph_world *world, ph_sky sky);

/// The live copy of a library material, which every object that uses it shows.
PH_API ph_material ph_material_get(ph_world *world, const char *name);
PH_API ph_status ph_material_set(ph_world *world, const char *name, ph_material material);
PH_API ph_light ph_light_get(ph_world *world, const char *name);
PH_API ph_status ph_light_set(ph_world *world, const char *name, ph_light light);
/// Returns what a light's `position` is relative to: its `object`, or else the prefab instance that
/// owns it, or else none. The light is destroyed with its instance.
PH_API ph_object ph_light_placement(ph_world *world, const char *name);

// The uniforms of shaders. `value` is a number, a bool or an array of 2 to 4 numbers, such as
// PH_VALUE(0.5f) or PH_XYZ(1, 0, 0); no value removes the parameter. The simulation does not read
// shaders, so any `name` is accepted. ph_world_get reads the key "parameters.NAME".

/// Replaces the materials' value, for the object and its descendants.
PH_API ph_status ph_object_set_parameter(ph_world *world, ph_object object, const char *name,
                                         ph_value value);
/// These two also take the path of a loaded image.
PH_API ph_status ph_material_set_parameter(ph_world *world, const char *material, const char *name,
                                           ph_value value);
PH_API ph_status ph_finish_set_parameter(ph_world *world, const char *name, ph_value value);

/// References, for the members of ph_look and ph_body.
PH_API ph_mesh_id ph_mesh_find(ph_world *world, const char *name);
PH_API ph_material_id ph_material_find(ph_world *world, const char *name);
PH_API ph_layer_id ph_layer_find(ph_world *world, const char *name);

// Tunables are declared in project.toml, which holds each one's only default.

/// Also reads an int.
PH_API float ph_tunable_float(ph_world *world, const char *name);
PH_API int64_t ph_tunable_int(ph_world *world, const char *name);
PH_API bool ph_tunable_bool(ph_world *world, const char *name);
PH_API ph_vec3 ph_tunable_vector(ph_world *world, const char *name);
PH_API ph_status ph_tunable_set_float(ph_world *world, const char *name, float value);
PH_API ph_status ph_tunable_set_int(ph_world *world, const char *name, int64_t value);
PH_API ph_status ph_tunable_set_bool(ph_world *world, const char *name, bool value);
PH_API ph_status ph_tunable_set_vector(ph_world *world, const char *name, ph_vec3 value);

// Presentation: what this frame shows. It is outside the simulation, which can't read it.
// These work in late_update and the game's frame callback, once poses are interpolated.

/// The game time of those poses, which lies between two ticks.
PH_API double ph_shown_seconds(ph_world *world);
/// Relative to its parent.
PH_API ph_transform ph_shown_transform(ph_world *world, ph_object object);
PH_API ph_status ph_show_transform(ph_world *world, ph_object object, ph_transform transform);
PH_API ph_affine ph_shown_matrix(ph_world *world, ph_object object);
PH_API ph_camera ph_shown_camera(ph_world *world);
PH_API ph_status ph_show_camera(ph_world *world, ph_camera camera);

#endif
