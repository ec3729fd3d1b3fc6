// The move, rotate and scale handles: their screen geometry, and the transform that a drag
// produces.
#ifndef PH_GIZMO_H
#define PH_GIZMO_H

#include "editor/widgets/imgui_bridge.h"

#include <playhead/look.h>

typedef enum gizmo_tool { TOOL_MOVE, TOOL_ROTATE, TOOL_SCALE } gizmo_tool;

// In drawing order.
typedef enum gizmo_handle {
    HANDLE_X,
    HANDLE_Y,
    HANDLE_Z,
    HANDLE_YZ, // each plane is perpendicular to the axis three entries earlier
    HANDLE_XZ,
    HANDLE_XY,
    HANDLE_CENTRE,
    HANDLE_NONE,
} gizmo_handle;

typedef struct gizmo {
    gizmo_tool tool;
    ph_camera camera;
    ui_rect rect; // of the viewport
    ph_vec3 pivot;
    ph_quat rotation; // of its axes
} gizmo;

enum { MAX_HANDLE_POINTS = 49 };

// An axis runs from the inside to its tip. A plane has four corners, clockwise.
typedef struct handle_shape {
    ui_point points[MAX_HANDLE_POINTS];
    uint32_t count;  // 0 if the tool lacks this handle or it is seen edge-on
    ui_point anchor; // a point that reliably hits it
} handle_shape;

handle_shape gizmo_get_shape(const gizmo *g, gizmo_handle h);
gizmo_handle gizmo_pick(const gizmo *g, ui_point point);

// The parameters of the `transform` command.
typedef struct gizmo_motion {
    ph_vec3 move, axis, scale;
    float degrees;
} gizmo_motion;

typedef struct snap_steps {
    float metres, degrees, factor;
} snap_steps;

// Computes the motion of a drag between two points, in multiples of `steps`, of which `metres` may
// be 0. Returns false if the pointer ray misses the handle's plane.
bool gizmo_drag(const gizmo *g, gizmo_handle h, ui_point from, ui_point to, snap_steps steps,
                gizmo_motion *motion);

// Returns false if `point` is behind the camera.
bool viewport_project(const ph_camera *camera, ui_rect rect, ph_vec3 point, ui_point *position);
ph_ray viewport_get_ray(const ph_camera *camera, ui_rect rect, ui_point pointer);

#endif
