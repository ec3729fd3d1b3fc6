#include "editor/viewport/gizmo.h"

static const float handle_length_points = 84;
static const float hit_radius_points = 8; // hit-test tolerance
static const float max_axis_cosine =
    0.985f; // an axis more parallel to the view direction is hidden
static const float min_plane_cosine = 0.15f; // a plane seen more edge-on is hidden

static ph_vec3 get_axis(const gizmo *g, int index) {
    return ph_quat_rotate(g->rotation, ph_v3(index % 3 == 0, index % 3 == 1, index % 3 == 2));
}

static ph_vec3 get_forward(const gizmo *g) {
    return ph_vec3_normalize(ph_vec3_sub(g->camera.look_at, g->camera.at));
}

// The unit vector from the camera to the pivot.
static ph_vec3 get_view_direction(const gizmo *g) {
    if (g->camera.projection == PH_ORTHOGRAPHIC) return get_forward(g);
    return ph_vec3_normalize(ph_vec3_sub(g->pivot, g->camera.at));
}

// In metres, scaled so that the on-screen size is constant.
static float get_handle_length(const gizmo *g) {
    const float depth = ph_vec3_dot(ph_vec3_sub(g->pivot, g->camera.at), get_forward(g));
    const float span = g->camera.projection == PH_ORTHOGRAPHIC
                           ? g->camera.height
                           : 2 * depth * ph_tan_deg(g->camera.fov / 2);
    return span * handle_length_points / g->rect.height;
}

bool viewport_project(const ph_camera *camera, ui_rect rect, ph_vec3 point, ui_point *position) {
    ph_vec2 fraction;
    if (!ph_camera_project(camera, rect.width / rect.height, point, &fraction)) return false;
    *position = (ui_point){rect.x + fraction.x * rect.width, rect.y + fraction.y * rect.height};
    return true;
}

ph_ray viewport_get_ray(const ph_camera *camera, ui_rect rect, ui_point pointer) {
    const ph_vec2 fraction = {(pointer.x - rect.x) / rect.width,
                              (pointer.y - rect.y) / rect.height};
    return ph_camera_ray(camera, rect.width / rect.height, fraction);
}

// Shapes

// Adds the point at `a` + `b` from the pivot, in handle lengths.
static void add_point(const gizmo *g, handle_shape *shape, ph_vec3 a, ph_vec3 b) {
    const ph_vec3 point =
        ph_vec3_add(g->pivot, ph_vec3_scale(ph_vec3_add(a, b), get_handle_length(g)));
    shape->count += viewport_project(&g->camera, g->rect, point, &shape->points[shape->count]);
}

static float cross_2d(ui_point a, ui_point b, ui_point c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static void build_axis_shape(const gizmo *g, ph_vec3 axis, handle_shape *shape) {
    if (fabsf(ph_vec3_dot(axis, get_view_direction(g))) > max_axis_cosine) return;
    add_point(g, shape, ph_vec3_scale(axis, 0.16f), ph_v3(0, 0, 0));
    add_point(g, shape, axis, ph_v3(0, 0, 0));
    if (shape->count < 2) shape->count = 0;
    shape->anchor = shape->points[1];
}

static void build_plane_shape(const gizmo *g, int normal, handle_shape *shape) {
    if (fabsf(ph_vec3_dot(get_axis(g, normal), get_view_direction(g))) < min_plane_cosine) return;
    static const ph_vec2 corners[] = {{0.3f, 0.3f}, {0.52f, 0.3f}, {0.52f, 0.52f}, {0.3f, 0.52f}};
    for (size_t i = 0; i < PH_COUNT(corners); i++) {
        add_point(g, shape, ph_vec3_scale(get_axis(g, normal + 1), corners[i].x),
                  ph_vec3_scale(get_axis(g, normal + 2), corners[i].y));
    }
    ui_point *p = shape->points;
    if (shape->count < PH_COUNT(corners)) shape->count = 0;
    shape->anchor = (ui_point){(p[0].x + p[2].x) / 2, (p[0].y + p[2].y) / 2};
    if (cross_2d(p[0], p[1], p[2]) >= 0) return;
    const ui_point second = p[1];
    p[1] = p[3];
    p[3] = second;
}

// Builds the half nearest the camera, or the full circle if the ring faces the camera.
static void build_ring_shape(const gizmo *g, int index, handle_shape *shape) {
    const ph_vec3 axis = get_axis(g, index);
    const bool is_full_circle = fabsf(ph_vec3_dot(axis, get_view_direction(g))) > 0.9f;
    const ph_vec3 start = is_full_circle
                              ? get_axis(g, index + 1)
                              : ph_vec3_normalize(ph_vec3_cross(axis, get_view_direction(g)));
    const ph_vec3 toward = ph_vec3_cross(axis, start);
    for (int i = 0; i < MAX_HANDLE_POINTS; i++) {
        const float angle = (is_full_circle ? 360.0f : 180.0f) * (float)i / (MAX_HANDLE_POINTS - 1);
        add_point(g, shape, ph_vec3_scale(start, ph_cos_deg(angle)),
                  ph_vec3_scale(toward, ph_sin_deg(angle)));
    }
    shape->anchor = shape->points[shape->count / 6];
}

handle_shape gizmo_get_shape(const gizmo *g, gizmo_handle h) {
    handle_shape shape = {0};
    ui_point centre;
    if (!viewport_project(&g->camera, g->rect, g->pivot, &centre)) return shape;
    if (h <= HANDLE_Z && g->tool == TOOL_ROTATE) {
        build_ring_shape(g, (int)h, &shape);
    } else if (h <= HANDLE_Z) {
        build_axis_shape(g, get_axis(g, (int)h), &shape);
    } else if (h <= HANDLE_XY && g->tool == TOOL_MOVE) {
        build_plane_shape(g, (int)h, &shape);
    } else if (h == HANDLE_CENTRE && g->tool != TOOL_ROTATE) {
        shape = (handle_shape){{centre}, 1, centre};
    }
    return shape;
}

static float distance_to_segment(ui_point p, ui_point a, ui_point b) {
    const ui_point d = {b.x - a.x, b.y - a.y};
    const float along =
        ((p.x - a.x) * d.x + (p.y - a.y) * d.y) / ph_max(d.x * d.x + d.y * d.y, 1e-6f);
    const float t = ph_clamp(along, 0, 1);
    return hypotf(a.x + t * d.x - p.x, a.y + t * d.y - p.y);
}

gizmo_handle gizmo_pick(const gizmo *g, ui_point point) {
    gizmo_handle best = HANDLE_NONE;
    float nearest = hit_radius_points;
    for (gizmo_handle h = 0; h < HANDLE_NONE; h++) {
        const handle_shape shape = gizmo_get_shape(g, h);
        const ui_point *p = shape.points;
        bool inside = h > HANDLE_Z && shape.count > 0;
        for (uint32_t i = 0; i < shape.count; i++) {
            const bool last = i + 1 == shape.count;
            const float distance = distance_to_segment(point, p[i], p[last ? i : i + 1]);
            inside &= h == HANDLE_CENTRE ? distance < hit_radius_points + 2
                                         : cross_2d(p[i], p[last ? 0 : i + 1], point) >= 0;
            if (h > HANDLE_Z || distance >= nearest) continue;
            best = h;
            nearest = distance;
        }
        if (inside) best = h;
    }
    return best;
}

// Drags

// Intersects the pointer's ray with a plane through the pivot. `offset` is relative to the pivot.
static bool intersect_plane(const gizmo *g, ph_vec3 normal, ui_point pointer, ph_vec3 *offset) {
    const ph_ray ray = viewport_get_ray(&g->camera, g->rect, pointer);
    const ph_vec3 from = ph_vec3_sub(ray.from, g->pivot);
    const float slope = ph_vec3_dot(ray.direction, normal);
    const float distance = -ph_vec3_dot(from, normal) / slope;
    *offset = ph_vec3_add(from, ph_vec3_scale(ray.direction, distance));
    return fabsf(slope) > 0.005f && (distance > 0 || g->camera.projection == PH_ORTHOGRAPHIC);
}

// For an axis handle, uses the plane through the axis that most nearly faces the camera.
static ph_vec3 get_drag_normal(const gizmo *g, gizmo_handle h) {
    if (h == HANDLE_CENTRE) return get_forward(g);
    const ph_vec3 axis = get_axis(g, (int)h);
    if (h > HANDLE_Z || g->tool == TOOL_ROTATE) return axis;
    return ph_vec3_normalize(ph_vec3_cross(axis, ph_vec3_cross(axis, get_view_direction(g))));
}

static float snap_to_step(float x, float step) { return step > 0 ? roundf(x / step) * step : x; }

// With world axes the pivot's position is snapped, not the offset, so objects align to the grid.
static ph_vec3 compute_translation(const gizmo *g, gizmo_handle h, ph_vec3 displacement,
                                   float snap_metres) {
    ph_vec3 move = {0};
    for (int i = 0; i < 3; i++) {
        if (h <= HANDLE_Z ? i != (int)h : i + HANDLE_YZ == (int)h) continue;
        const ph_vec3 axis = get_axis(g, i);
        const float start = fabsf(g->rotation.w) == 1 ? ph_vec3_dot(g->pivot, axis) : 0;
        const float along = ph_vec3_dot(displacement, axis);
        if (fabsf(along) < get_handle_length(g) * 1e-4f) continue; // such as depth in a 2D view
        move = ph_vec3_add(move,
                           ph_vec3_scale(axis, snap_to_step(start + along, snap_metres) - start));
    }
    return move;
}

// An edge-on ring gives no usable angle, so the pointer's displacement is used as an arc length.
static bool compute_rotation(const gizmo *g, ph_vec3 axis, ui_point from, ui_point to,
                             float *degrees) {
    const bool from_side = fabsf(ph_vec3_dot(axis, get_view_direction(g))) < 2 * min_plane_cosine;
    ph_vec3 a, b;
    const ph_vec3 normal = from_side ? get_forward(g) : axis;
    if (!intersect_plane(g, normal, from, &a) || !intersect_plane(g, normal, to, &b)) return false;
    const float arc_length =
        ph_vec3_dot(ph_vec3_sub(b, a), ph_vec3_cross(get_view_direction(g), axis));
    *degrees = from_side ? arc_length / get_handle_length(g) / PH_RADIANS_PER_DEGREE
                         : ph_atan2_deg(ph_vec3_dot(ph_vec3_cross(a, b), axis), ph_vec3_dot(a, b));
    return true;
}

bool gizmo_drag(const gizmo *g, gizmo_handle h, ui_point from, ui_point to, snap_steps steps,
                gizmo_motion *motion) {
    gizmo_motion m = {.axis = get_axis(g, (int)h), .scale = {1, 1, 1}};
    ph_vec3 a, b;
    if (g->tool == TOOL_ROTATE) {
        if (!compute_rotation(g, m.axis, from, to, &m.degrees)) return false;
        m.degrees = snap_to_step(m.degrees, steps.degrees);
    } else if (!intersect_plane(g, get_drag_normal(g, h), from, &a) ||
               !intersect_plane(g, get_drag_normal(g, h), to, &b)) {
        return false;
    } else if (g->tool == TOOL_MOVE) {
        m.move = compute_translation(g, h, ph_vec3_sub(b, a), steps.metres);
    } else {
        const bool all = h == HANDLE_CENTRE;
        const float raw = all ? exp2f((to.x - from.x + from.y - to.y) / handle_length_points)
                              : 1 + ph_vec3_dot(ph_vec3_sub(b, a), m.axis) / get_handle_length(g);
        const float factor = ph_max(snap_to_step(raw, steps.factor), steps.factor);
        m.scale = ph_v3(all || h == HANDLE_X ? factor : 1, all || h == HANDLE_Y ? factor : 1,
                        all || h == HANDLE_Z ? factor : 1);
    }
    *motion = m;
    return true;
}
