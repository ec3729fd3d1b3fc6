// Camera rigs, and shake. A rig is a scene's `[[rig]]`, described in <playhead/parts.h>. The one in
// use sets the world's camera at the end of each tick, and the first is in use from the start.
#ifndef PLAYHEAD_CAMERA_H
#define PLAYHEAD_CAMERA_H

#include <playhead/look.h>
#include <playhead/parts.h>
#include <playhead/world.h>

/// Blends the camera to the rig `name`, or cuts to it if `blend_seconds` is 0. A NULL `name` leaves
/// the camera for the game to set. Selecting the active rig does nothing.
PH_API ph_status ph_rig_use(ph_world *world, const char *name, float blend_seconds);
/// Returns the active rig's name, valid until the callback returns, or NULL.
PH_API const char *ph_rig_current(ph_world *world);
PH_API ph_rig ph_rig_get(ph_world *world, const char *name);
PH_API ph_status ph_rig_set(ph_world *world, const char *name, ph_rig rig);

// First-person and third-person rigs share one heading, in degrees: x to the right of -Z and y
// above the horizon. It starts as the scene camera's.

/// Turns the heading by `degrees` times the rig's `sensitivity`. `invert` swaps up and down.
PH_API ph_status ph_rig_look(ph_world *world, ph_vec2 degrees);
PH_API ph_vec2 ph_rig_heading(ph_world *world);
/// Sets the heading immediately, bypassing the rig's smoothing.
PH_API ph_status ph_rig_set_heading(ph_world *world, ph_vec2 degrees);

/// Converts `stick` to a horizontal world direction relative to the camera: up is forward.
PH_API ph_vec3 ph_camera_steer(ph_world *world, ph_vec2 stick);

// Several cameras. A rig whose `view` has an `area` or a `material` runs all the time, with its own
// camera, heading and shake. These calls take such a rig's name, or the active rig's.

/// In late_update and the frame callback, the camera is the interpolated one.
PH_API ph_camera ph_rig_get_camera(ph_world *world, const char *name);
/// As ph_rig_look, ph_rig_heading and ph_camera_steer.
PH_API ph_status ph_rig_turn(ph_world *world, const char *name, ph_vec2 degrees);
PH_API ph_vec2 ph_rig_get_heading(ph_world *world, const char *name);
PH_API ph_vec3 ph_rig_steer(ph_world *world, const char *name, ph_vec2 stick);
/// `screen` is a point of the whole screen or, if the rig draws a texture, of that: from (0, 0) at
/// the top left to (1, 1). Both write their result, and return whether the point is in the rig's
/// area. A point behind the camera returns false, and leaves `screen` untouched.
PH_API bool ph_rig_screen_to_ray(ph_world *world, const char *name, ph_vec2 screen, ph_ray *ray);
PH_API bool ph_rig_world_to_screen(ph_world *world, const char *name, ph_vec3 point,
                                   ph_vec2 *screen);

// Presentation: outside the hash, and the simulation can't read it.

/// Adds `trauma`, which is clamped to 1 and decays by 1 per second. The shake amplitude is its
/// square, times the player's `comfort` setting.
PH_API ph_status ph_camera_shake(ph_world *world, float trauma);
/// The same for one rig's camera.
PH_API ph_status ph_rig_shake(ph_world *world, const char *name, float trauma);

#endif
