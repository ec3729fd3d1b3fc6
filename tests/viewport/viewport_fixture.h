// A workbench scene with an orthographic front view, 8 m square and centered on the origin.
#ifndef PH_VIEWPORT_FIXTURE_H
#define PH_VIEWPORT_FIXTURE_H

#include "workbench/workbench_fixture.h"

#include <playhead/viewport.h>

#define MESH_OBJECT(name, mesh, more) "[[object]]\nname = '" name "'\nmesh = '" mesh "'\n" more "\n"
#define BOX(name, more) MESH_OBJECT(name, "box", more)
#define LAMP "[[light]]\nname = 'lamp'\nposition = [3, 3, 0]\nintensity = 1\nrange = 2\n"

void open_front_view(const char *scene_text);
// Like call_command, with formatted parameters that use ' in place of ".
PH_PRINTF(2, 3) const ph_value *call_formatted(const char *method, const char *format, ...);
// Clicks at the world position (`x`, `y`), and returns the picked target, or "".
const char *click_at(double x, double y, const char *mode);
ph_vec3 require_vector_at(const ph_value *value, const char *key);
ph_vec3 get_vector(const char *target, const char *key);

#define assert_vector(actual, x_, y_, z_)                                                          \
    do {                                                                                           \
        const ph_vec3 actual_ = (actual);                                                          \
        assert_near(actual_.x, x_, 1e-3);                                                          \
        assert_near(actual_.y, y_, 1e-3);                                                          \
        assert_near(actual_.z, z_, 1e-3);                                                          \
    } while (0)

#endif
