// Controls for the viewport's free camera. It orbits `look_at` and never rolls.
#ifndef PH_FREE_CAMERA_H
#define PH_FREE_CAMERA_H

#include <playhead/look.h>

// Turns the view right by `degrees.x` and down by `degrees.y`: about its target, or in place.
void camera_orbit(ph_camera *camera, ph_vec2 degrees);
void camera_look(ph_camera *camera, ph_vec2 degrees);
// Drags the scene right and down, in fractions of the view's height at the target's depth.
void camera_pan(ph_camera *camera, ph_vec2 drag);
// Each wheel notch moves a fraction of the distance to the target; negative values move away.
void camera_zoom(ph_camera *camera, float notches);
// `direction` is along the view's right, the world's up and the view's forward. Speed scales with
// the view.
void camera_fly(ph_camera *camera, ph_vec3 direction, float seconds);

#endif
