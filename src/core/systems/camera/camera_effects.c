// Camera effects, applied only to the presented frame.
#include "core/systems/camera/camera_state.h"

#include "base/hash_functions.h"

static const float trauma_per_second = 1;
static const double shakes_per_second = 22;
static const float max_shake = 0.06f; // as a fraction of the view height
static const float max_roll = 3;      // in degrees
static const double steps_per_second = 2.4;

static void decay_shake(ph_world *world, camera_shake *shake) {
    shake->trauma_before = shake->trauma;
    shake->trauma = ph_max(shake->trauma - trauma_per_second * ph_world_dt(world), 0);
}

void effects_decay(ph_world *world, camera_effects *effects) {
    decay_shake(world, &effects->shake);
    for (uint32_t i = 0; i < PH_MAX_CAMERAS; i++) decay_shake(world, &effects->rigs[i].shake);
}

void effects_stop_interpolation(camera_effects *effects) {
    effects->shake.trauma_before = effects->shake.trauma;
    for (uint32_t i = 0; i < PH_MAX_CAMERAS; i++)
        effects->rigs[i].shake.trauma_before = effects->rigs[i].shake.trauma;
}

static float hash_noise(uint64_t channel, uint64_t step) {
    return (float)(hash_combine(channel, step) >> 40) / (1 << 23) - 1;
}

// Smooth, from -1 to 1.
static float sample_noise(uint64_t channel, double seconds) {
    const double position = seconds * shakes_per_second;
    const uint64_t step = (uint64_t)position;
    const float t = (float)(position - (double)step);
    return ph_lerp(hash_noise(channel, step), hash_noise(channel, step + 1), t * t * (3 - 2 * t));
}

static void move_camera(ph_camera *camera, ph_vec3 displacement) {
    camera->at = ph_vec3_add(camera->at, displacement);
    camera->look_at = ph_vec3_add(camera->look_at, displacement);
}

static ph_quat get_orientation(const ph_camera *camera) {
    return ph_quat_facing(ph_vec3_sub(camera->look_at, camera->at), camera->up);
}

// A perspective camera rotates instead of translating, so it cannot enter a wall.
static void apply_shake(ph_camera *camera, float strength, double seconds) {
    const ph_quat facing = get_orientation(camera);
    const ph_vec3 across = {sample_noise(1, seconds), sample_noise(2, seconds), 0};
    const ph_vec3 offset = ph_quat_rotate(facing, ph_vec3_scale(across, strength * max_shake));
    if (camera->projection == PH_ORTHOGRAPHIC) {
        move_camera(camera, ph_vec3_scale(offset, camera->height));
        return;
    }
    const ph_vec3 view_vector = ph_vec3_sub(camera->look_at, camera->at);
    const float height = 2 * ph_vec3_length(view_vector) * ph_tan_deg(camera->fov / 2);
    camera->look_at = ph_vec3_add(camera->look_at, ph_vec3_scale(offset, height));
    const ph_quat roll = ph_quat_about(view_vector, sample_noise(3, seconds) * strength * max_roll);
    camera->up = ph_quat_rotate(roll, camera->up);
}

static void snap_to_pixels(ph_camera *camera, float pixels_per_metre) {
    const ph_quat facing = get_orientation(camera);
    const ph_vec3 at = ph_quat_rotate(ph_quat_inverse(facing), camera->at);
    const ph_vec3 error = {roundf(at.x * pixels_per_metre) / pixels_per_metre - at.x,
                           roundf(at.y * pixels_per_metre) / pixels_per_metre - at.y, 0};
    move_camera(camera, ph_quat_rotate(facing, error));
}

// Returns the index of the rig's shake, or PH_MAX_CAMERAS.
static uint32_t find_shake(const ph_world *world, const camera_effects *effects, rig_id rig) {
    uint32_t index = 0;
    while (index < PH_MAX_CAMERAS &&
           !rig_key_equal(effects->rigs[index].key, get_rig_key(world, rig)))
        index++;
    return index;
}

static float get_trauma(const ph_world *world, const camera_effects *effects, rig_id rig,
                        float alpha) {
    const bool is_on_screen = rig == 0 || !get_rig(world, rig)->view.material.id;
    const uint32_t index = rig ? find_shake(world, effects, rig) : PH_MAX_CAMERAS;
    const camera_shake shared = is_on_screen ? effects->shake : (camera_shake){0};
    const camera_shake own =
        index < PH_MAX_CAMERAS ? effects->rigs[index].shake : (camera_shake){0};
    return ph_min(
        ph_lerp(shared.trauma_before + own.trauma_before, shared.trauma + own.trauma, alpha), 1);
}

void effects_apply(ph_world *world, const camera_effects *effects, const rig_motion *motion,
                   const ph_frame *frame, ph_camera *camera) {
    const float trauma = get_trauma(world, effects, motion->rig, frame->alpha);
    const float strength = trauma * trauma * world->settings->comfort;
    if (strength > 0) apply_shake(camera, strength, frame->seconds);
    if (motion->rig == 0) return;
    const ph_rig *rig = get_rig(world, motion->rig);
    if (rig->kind == PH_RIG_FIRST_PERSON) {
        const float wave = ph_sin_deg(360 * (float)fmod(frame->seconds * steps_per_second, 1));
        move_camera(camera,
                    ph_v3(0, wave * rig->head_bob * motion->pace * world->settings->comfort, 0));
    }
    if (rig->snap > 0) snap_to_pixels(camera, rig->snap);
}

// A rig that has no item takes the one with the least trauma.
static camera_shake *write_shake(const ph_world *world, camera_effects *effects, rig_id rig) {
    uint32_t index = find_shake(world, effects, rig);
    if (index < PH_MAX_CAMERAS) return &effects->rigs[index].shake;
    index = 0;
    for (uint32_t i = 1; i < PH_MAX_CAMERAS; i++) {
        if (effects->rigs[i].shake.trauma < effects->rigs[index].shake.trauma) index = i;
    }
    effects->rigs[index].key = get_rig_key(world, rig);
    effects->rigs[index].shake = (camera_shake){0};
    return &effects->rigs[index].shake;
}

ph_status effects_add_trauma(ph_world *world, const char *call, rig_id rig, float trauma) {
    camera_presenter *presenter = ph_system_self(world, &cameras_system);
    if (!presenter)
        return world_fail(world, call, PH_WRONG_STATE,
                          "the camera moves only in a world that is playing");
    if (!(trauma >= 0)) {
        return world_fail(world, call, PH_OUT_OF_RANGE, "got a trauma of %g, expected 0 to 1",
                          (double)trauma);
    }
    camera_effects *effects = &presenter->effects;
    camera_shake *shake = rig ? write_shake(world, effects, rig) : &effects->shake;
    shake->trauma = ph_min(shake->trauma + trauma, 1);
    return PH_OK;
}
