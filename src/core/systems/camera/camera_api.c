// The calls of <playhead/camera.h>.
#include "core/systems/camera/camera_state.h"

#include "base/screen_areas.h"
#include "core/systems/input/action_state.h"

ph_status ph_rig_use(ph_world *world, const char *name, float blend_seconds) {
    const float max_blend_seconds = 3600;
    if (world_check_writable(world, __func__) != PH_OK) return world->error.code;
    if (!(blend_seconds >= 0 && blend_seconds <= max_blend_seconds)) {
        return world_fail(world, __func__, PH_OUT_OF_RANGE, "got a blend of %g s, expected 0 to %g",
                          (double)blend_seconds, (double)max_blend_seconds);
    }
    const uint32_t rig = name ? world_find_entry(world, __func__, ENTRY_RIG, name) + 1 : 0;
    if (name && rig == 0) return world->error.code;
    if (rig && rig_has_camera(world, rig)) {
        return world_fail(world, __func__, PH_CONFLICT,
                          "the rig \"%s\" has a view, and so a camera of its own", name);
    }
    if (rig == get_director(world)->current.rig) return PH_OK;
    camera_director *d = write_director(world);
    // A blend that interrupts another starts from the current camera.
    d->leaving = d->blended_ticks < d->blend_ticks ? (rig_motion){0} : d->current;
    d->left = ph_world_camera(world);
    d->current = (rig_motion){.rig = rig};
    d->blend_ticks = (uint32_t)lroundf(blend_seconds / ph_world_dt(world));
    d->blended_ticks = 0;
    return PH_OK;
}

const char *ph_rig_current(ph_world *world) {
    const rig_id rig = get_director(world)->current.rig;
    return rig ? tables_get_entry_name(&world->tables, ENTRY_RIG, rig - 1) : NULL;
}

// Returns the rig `name` if it is active or has a camera. Else reports an error, and returns 0.
static rig_id find_running_rig(ph_world *world, const char *call, const char *name) {
    const rig_id rig = world_find_entry(world, call, ENTRY_RIG, name) + 1;
    if (rig == 0 || rig == get_director(world)->current.rig || rig_has_camera(world, rig))
        return rig;
    world_fail(world, call, PH_WRONG_STATE, "the rig \"%s\" is not in use, and has no view", name);
    return 0;
}

// In the functions below, `rig` may be 0 for a world's camera that has no rig.

static bool is_further_camera(const ph_world *world, rig_id rig) {
    return rig && rig_has_camera(world, rig);
}

// Headings

static ph_vec2 get_target_heading(ph_world *world, rig_id rig) {
    return is_further_camera(world, rig) ? rig_camera_read(world, rig).heading.target
                                         : get_director(world)->heading.target;
}

// Wraps both headings by the same multiple of 360, so that smoothing is unaffected.
static ph_status set_target_heading(ph_world *world, const char *call, rig_id rig, ph_vec2 degrees,
                                    bool is_smoothed) {
    if (world_check_writable(world, call) != PH_OK ||
        world_check_finite(world, call, "degrees", ph_v3(degrees.x, degrees.y, 0)) != PH_OK) {
        return world->error.code;
    }
    rig_heading *h = is_further_camera(world, rig) ? &rig_camera_write(world, rig)->heading
                                                   : &write_director(world)->heading;
    const ph_vec2 pitch = rig ? get_rig(world, rig)->pitch : (ph_vec2){-90, 90};
    h->target = (ph_vec2){remainderf(degrees.x, 360), ph_clamp(degrees.y, pitch.x, pitch.y)};
    h->current.x = h->target.x + remainderf(h->current.x - h->target.x, 360);
    if (!is_smoothed) h->current = h->target;
    return PH_OK;
}

static ph_status turn_heading(ph_world *world, const char *call, rig_id id, ph_vec2 degrees) {
    const ph_rig rig = id ? *get_rig(world, id) : PH_DEFAULT(ph_rig);
    const ph_vec2 heading = get_target_heading(world, id);
    const float rise = rig.invert ? -degrees.y : degrees.y;
    const ph_vec2 turned = {heading.x + degrees.x * rig.sensitivity,
                            heading.y + rise * rig.sensitivity};
    return set_target_heading(world, call, id, turned, true);
}

ph_vec2 ph_rig_heading(ph_world *world) {
    return get_target_heading(world, get_director(world)->current.rig);
}

ph_status ph_rig_look(ph_world *world, ph_vec2 degrees) {
    return turn_heading(world, __func__, get_director(world)->current.rig, degrees);
}

ph_status ph_rig_set_heading(ph_world *world, ph_vec2 degrees) {
    return set_target_heading(world, __func__, get_director(world)->current.rig, degrees, false);
}

ph_vec2 ph_rig_get_heading(ph_world *world, const char *name) {
    const rig_id rig = find_running_rig(world, __func__, name);
    return rig ? get_target_heading(world, rig) : (ph_vec2){0};
}

ph_status ph_rig_turn(ph_world *world, const char *name, ph_vec2 degrees) {
    const rig_id rig = find_running_rig(world, __func__, name);
    return rig ? turn_heading(world, __func__, rig, degrees) : world->error.code;
}

// Cameras

static ph_camera get_camera(ph_world *world, rig_id rig) {
    const bool is_presenting = world->access == ACCESS_PRESENT;
    if (!is_further_camera(world, rig))
        return is_presenting ? ph_shown_camera(world) : ph_world_camera(world);
    const rig_camera state = rig_camera_read(world, rig);
    const double lag = is_presenting ? ph_world_seconds(world) - ph_shown_seconds(world) : 0;
    return rig_camera_interpolate(&state, 1 - (float)lag / ph_world_dt(world));
}

ph_camera ph_rig_get_camera(ph_world *world, const char *name) {
    return get_camera(world, find_running_rig(world, __func__, name));
}

static ph_vec3 steer_camera(ph_camera camera, ph_vec2 stick) {
    const ph_vec3 side = ph_vec3_cross(ph_vec3_sub(camera.look_at, camera.at), camera.up);
    const ph_vec3 right = ph_vec3_normalize(ph_v3(side.x, 0, side.z));
    return ph_v3(right.x * stick.x + right.z * stick.y, 0, right.z * stick.x - right.x * stick.y);
}

ph_vec3 ph_camera_steer(ph_world *world, ph_vec2 stick) {
    return steer_camera(ph_world_camera(world), stick);
}

ph_vec3 ph_rig_steer(ph_world *world, const char *name, ph_vec2 stick) {
    const rig_id rig = find_running_rig(world, __func__, name);
    return rig ? steer_camera(get_camera(world, rig), stick) : (ph_vec3){0};
}

ph_status ph_camera_shake(ph_world *world, float trauma) {
    return effects_add_trauma(world, __func__, 0, trauma);
}

ph_status ph_rig_shake(ph_world *world, const char *name, float trauma) {
    const rig_id rig = find_running_rig(world, __func__, name);
    return rig ? effects_add_trauma(world, __func__, rig, trauma) : world->error.code;
}

// Screen points

// Returns the area of its screen or texture that the rig draws on, and that area's `aspect`.
static ph_vec4 get_drawn_area(ph_world *world, rig_id rig, float *aspect) {
    const ph_rig_view *view = &get_rig(world, rig)->view;
    const ph_vec4 on_screen = rig_get_area(world, rig);
    const ph_vec4 area = area_is_empty(on_screen) ? (ph_vec4){0, 0, 1, 1} : on_screen;
    *aspect = view->material.id ? (float)view->size[0] / (float)view->size[1]
                                : input_get_aspect(world) * area.z / area.w;
    return area;
}

bool ph_rig_screen_to_ray(ph_world *world, const char *name, ph_vec2 screen, ph_ray *ray) {
    const rig_id rig = find_running_rig(world, __func__, name);
    if (!rig ||
        world_check_finite(world, __func__, "screen", ph_v3(screen.x, screen.y, 0)) != PH_OK)
        return false;
    float aspect;
    const ph_vec4 area = get_drawn_area(world, rig, &aspect);
    const ph_camera camera = get_camera(world, rig);
    if (ray) *ray = ph_camera_ray(&camera, aspect, area_from_screen(area, screen));
    return area_contains(area, screen);
}

bool ph_rig_world_to_screen(ph_world *world, const char *name, ph_vec3 point, ph_vec2 *screen) {
    const rig_id rig = find_running_rig(world, __func__, name);
    if (!rig || world_check_finite(world, __func__, "point", point) != PH_OK) return false;
    float aspect;
    const ph_vec4 area = get_drawn_area(world, rig, &aspect);
    const ph_camera camera = get_camera(world, rig);
    ph_vec2 at;
    if (!ph_camera_project(&camera, aspect, point, &at)) return false;
    at = (ph_vec2){area.x + at.x * area.z, area.y + at.y * area.w};
    if (screen) *screen = at;
    return area_contains(area, at);
}
