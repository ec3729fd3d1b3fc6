#include "core/systems/camera/camera_rig.h"

static const float lead_seconds = 0.3f;
static const float arm_seconds = 0.25f;
static const float pace_seconds = 0.1f;
static const float arm_radius = 0.2f;
static const float min_arm_length = 0.01f;

// Returns the per-tick interpolation factor for exponential decay with time constant `seconds`.
static float compute_damping_fraction(ph_world *world, float seconds) {
    return seconds > 0 ? 1 - ph_exp(-ph_world_dt(world) / seconds) : 1;
}

static float ease(ph_world *world, float from, float to, float seconds) {
    return seconds > 0 ? ph_lerp(from, to, compute_damping_fraction(world, seconds)) : to;
}

static ph_vec3 ease_vector(ph_world *world, ph_vec3 from, ph_vec3 to, ph_vec3 seconds) {
    return ph_v3(ease(world, from.x, to.x, seconds.x), ease(world, from.y, to.y, seconds.y),
                 ease(world, from.z, to.z, seconds.z));
}

static ph_vec3 clamp_vector(ph_vec3 v, ph_vec3 min, ph_vec3 max) {
    return ph_v3(ph_clamp(v.x, min.x, max.x), ph_clamp(v.y, min.y, max.y),
                 ph_clamp(v.z, min.z, max.z));
}

// Updates the focus point. If `is_new`, the rig snaps to its target.
static void track_target(ph_world *world, const ph_rig *rig, rig_motion *m, ph_vec3 at,
                         bool is_new) {
    if (is_new) *m = (rig_motion){m->rig, rig->target, at, .anchor = at};
    const ph_vec3 velocity = ph_vec3_scale(ph_vec3_sub(at, m->target_at), 1 / ph_world_dt(world));
    const ph_vec3 ahead = ph_vec3_scale(ph_v3(velocity.x, 0, velocity.z), rig->look_ahead);
    m->target_at = at;
    m->lead = ph_vec3_lerp(m->lead, ahead, compute_damping_fraction(world, lead_seconds));
    const ph_vec3 dead_zone = {rig->dead_zone.x, rig->dead_zone.y, rig->dead_zone.x};
    m->anchor = clamp_vector(m->anchor, ph_vec3_sub(at, dead_zone), ph_vec3_add(at, dead_zone));
    const ph_vec3 goal =
        clamp_vector(ph_vec3_add(m->anchor, m->lead), rig->bounds.min, rig->bounds.max);
    m->focus = is_new ? goal : ease_vector(world, m->focus, goal, rig->damping);

    const float walking_speed = 4;
    const bool airborne = PH_HAS(world, rig->target, ph_character) &&
                          PH_ENABLED(world, rig->target, ph_character) &&
                          !ph_character_get_status(world, rig->target).grounded;
    const float speed = airborne ? 0 : ph_vec3_length(ph_v3(velocity.x, 0, velocity.z));
    m->pace = ease(world, m->pace, ph_min(speed / walking_speed, 1), pace_seconds);
}

static void apply_follow(const ph_rig *rig, const rig_motion *m, ph_camera *camera) {
    ph_vec3 offset = rig->offset;
    if (ph_vec3_equal(offset, rig->aim)) offset.z += rig->distance > 0 ? rig->distance : 1;
    camera->at = ph_vec3_add(m->focus, offset);
    camera->look_at = ph_vec3_add(m->focus, rig->aim);
    camera->up = offset.x == rig->aim.x && offset.z == rig->aim.z ? ph_v3(0, 0, -1) : PH_UP;
}

// Returns the unobstructed distance from `pivot` along `back`, with clearance for the near plane.
static float get_free_arm_length(ph_world *world, const ph_rig *rig, ph_vec3 pivot, ph_vec3 back) {
    const ph_volume ball = {.shape = {PH_SPHERE, .radius = arm_radius}, .at = pivot};
    if (ph_object_is_none(rig->target)) return rig->distance;
    ph_filter filter = {.exclude = rig->target};
    const tables *t = &world->tables;
    const uint32_t slot = rig->target.slot;
    const ph_layer_id layer = tables_get_flags(t, COLUMN_CHARACTER, slot)
                                  ? TABLES_READ(t, COLUMN_CHARACTER, ph_character, slot)->layer
                                  : TABLES_READ(t, COLUMN_BODY, ph_body, slot)->layer;
    // The camera uses the target's collision mask.
    if (layer.id) {
        filter.mask =
            TABLES_READ(t, get_entry_column(ENTRY_LAYER), layer_row, layer.id - 1)->collides;
        if (filter.mask == 0) return rig->distance;
    }
    ph_hit hit;
    if (!rig->collide || !ph_cast_shape(world, &ball, back, rig->distance, &filter, &hit))
        return rig->distance;
    // If the sphere overlaps a surface at the pivot, as at a character's feet, fall back to a ray.
    const ph_ray ray = {ph_vec3_add(pivot, ph_vec3_scale(back, min_arm_length)), back};
    if (hit.distance > 0) return hit.distance;
    return ph_cast_ray(world, ray, rig->distance, &filter, &hit) ? hit.distance - arm_radius
                                                                 : rig->distance;
}

static void apply_orbit(ph_world *world, const ph_rig *rig, rig_motion *m, ph_vec2 heading,
                        bool is_new, ph_camera *camera) {
    const ph_quat yaw = ph_quat_about(PH_UP, -heading.x);
    const float pitch = ph_clamp(heading.y, rig->pitch.x, rig->pitch.y);
    const ph_quat turn = ph_quat_mul(yaw, ph_quat_about(ph_v3(1, 0, 0), pitch));
    const ph_vec3 back = ph_quat_rotate(turn, ph_v3(0, 0, 1));
    const ph_vec3 pivot = ph_vec3_add(m->focus, ph_quat_rotate(yaw, rig->offset));
    camera->up = ph_quat_rotate(turn, PH_UP);
    if (rig->kind == PH_RIG_THIRD_PERSON) {
        const float free_length =
            ph_max(get_free_arm_length(world, rig, pivot, back), min_arm_length);
        m->arm = is_new || free_length < m->arm ? free_length
                                                : ease(world, m->arm, free_length, arm_seconds);
    } else {
        m->arm = 0;
    }
    camera->at = ph_vec3_add(pivot, ph_vec3_scale(back, m->arm));
    // At least 1 m ahead, so that the direction stays precise far from the origin.
    camera->look_at = ph_vec3_sub(pivot, ph_vec3_scale(back, ph_max(1 - m->arm, 0)));
}

static void apply_rig(ph_world *world, const ph_rig *rig, rig_motion *motion, ph_vec2 heading,
                      bool is_new, ph_camera *camera) {
    if (rig->kind == PH_RIG_FOLLOW) {
        apply_follow(rig, motion, camera);
    } else {
        apply_orbit(world, rig, motion, heading, is_new, camera);
    }
    camera->projection = rig->orthographic > 0 ? PH_ORTHOGRAPHIC : PH_PERSPECTIVE;
    if (rig->orthographic > 0) camera->height = rig->orthographic;
}

bool rig_step(ph_world *world, rig_motion *motion, ph_vec2 heading, ph_camera *camera) {
    if (motion->rig == 0) return false;
    ph_rig rig = *get_rig(world, motion->rig);
    rig.target = tables_handle(&world->tables, tables_find_slot(&world->tables, rig.target));
    if (ph_object_is_none(rig.target)) return false;
    const bool is_new = !ph_object_equal(motion->target, rig.target);
    track_target(world, &rig, motion, ph_object_position(world, rig.target), is_new);
    apply_rig(world, &rig, motion, heading, is_new, camera);
    return true;
}

void rig_hold(ph_world *world, rig_motion *motion, ph_vec2 heading, ph_camera *camera) {
    ph_rig rig = *get_rig(world, motion->rig);
    rig.target = motion->target = (ph_object){0};
    motion->pace = 0;
    apply_rig(world, &rig, motion, heading, true, camera);
}

rig_heading heading_from_camera(const ph_camera *camera) {
    const ph_vec3 forward = ph_vec3_normalize(ph_vec3_sub(camera->look_at, camera->at));
    const ph_vec2 degrees = {ph_atan2_deg(forward.x, -forward.z), ph_asin_deg(forward.y)};
    return (rig_heading){degrees, degrees};
}

void heading_step(ph_world *world, const ph_rig *rig, rig_heading *heading) {
    const float fraction = compute_damping_fraction(world, rig->smoothing);
    heading->current = (ph_vec2){ph_lerp(heading->current.x, heading->target.x, fraction),
                                 ph_lerp(heading->current.y, heading->target.y, fraction)};
}

ph_camera blend_cameras(const ph_camera *from, const ph_camera *to, float t) {
    const ph_vec3 view_vectors[] = {ph_vec3_sub(from->look_at, from->at),
                                    ph_vec3_sub(to->look_at, to->at)};
    const ph_quat facing = ph_quat_slerp(ph_quat_facing(view_vectors[0], from->up),
                                         ph_quat_facing(view_vectors[1], to->up), t);
    const float distance =
        ph_lerp(ph_vec3_length(view_vectors[0]), ph_vec3_length(view_vectors[1]), t);
    ph_camera camera = t < 0.5f ? *from : *to;
    camera.at = ph_vec3_lerp(from->at, to->at, t);
    camera.look_at = ph_vec3_add(camera.at, ph_quat_rotate(facing, ph_v3(0, 0, -distance)));
    camera.up = ph_quat_rotate(facing, PH_UP);
    camera.height = ph_lerp(from->height, to->height, t);
    camera.fov = to->fov;
    return camera;
}
