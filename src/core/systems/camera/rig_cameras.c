// The cameras of the rigs that have a view, which run beside the world's camera.
#include "core/systems/camera/camera_state.h"

#include "base/screen_areas.h"
#include "core/systems/camera/camera_listener.h"

bool rig_has_camera(const ph_world *world, rig_id rig) {
    const ph_rig_view *view = &get_rig(world, rig)->view;
    return view->material.id || !area_is_empty(view->area);
}

ph_vec4 rig_get_area(const ph_world *world, rig_id rig) {
    const ph_rig_view *view = &get_rig(world, rig)->view;
    const ph_vec4 area = view->area;
    if (view->material.id) return (ph_vec4){0};
    return (ph_vec4){area.x, area.y, ph_min(area.z, 1 - area.x), ph_min(area.w, 1 - area.y)};
}

// Fills `rigs` with the first PH_MAX_CAMERAS that have a camera. Returns how many have one.
static uint32_t list_rigs(const ph_world *world, rig_id rigs[PH_MAX_CAMERAS]) {
    uint32_t count = 0;
    for (rig_id rig = 1; rig <= tables_entry_count(&world->tables, ENTRY_RIG); rig++) {
        if (!rig_has_camera(world, rig)) continue;
        if (count < PH_MAX_CAMERAS) rigs[count] = rig;
        count++;
    }
    return count;
}

static const rig_camera *get_states(const ph_world *world, uint32_t *count) {
    return tables_list_read(&world->tables, &ph_type_rig_camera, get_director(world)->cameras.list,
                            count);
}

static rig_camera *resize_states(ph_world *world, uint32_t count) {
    return tables_list_resize(&world->tables, &ph_type_rig_camera,
                              &write_director(world)->cameras.list, count);
}

// Returns the index of the rig's state, or `count` if it has none.
static uint32_t find_state(const ph_world *world, rig_id rig, uint32_t *count) {
    const rig_camera *states = get_states(world, count);
    uint32_t index = 0;
    while (index < *count && !rig_key_equal(states[index].key, get_rig_key(world, rig))) index++;
    return index;
}

// The lens is the world's camera's, except for what the rig sets.
static void step_camera(ph_world *world, rig_camera *state) {
    const ph_rig *rig = get_rig(world, state->motion.rig);
    const bool cuts = !ph_object_equal(state->motion.target, rig->target);
    state->previous = state->camera;
    state->camera = ph_world_camera(world);
    if (rig->view.fov > 0) state->camera.fov = rig->view.fov;
    heading_step(world, rig, &state->heading);
    if (!rig_step(world, &state->motion, state->heading.current, &state->camera))
        rig_hold(world, &state->motion, state->heading.current, &state->camera);
    if (cuts) state->previous = state->camera;
}

rig_camera rig_camera_read(ph_world *world, rig_id rig) {
    uint32_t count;
    const uint32_t index = find_state(world, rig, &count);
    if (index < count) {
        rig_camera state = get_states(world, &count)[index];
        state.motion.rig = rig;
        return state;
    }
    const ph_camera camera = ph_world_camera(world);
    rig_camera state = {
        get_rig_key(world, rig), {.rig = rig}, .heading = heading_from_camera(&camera)};
    step_camera(world, &state);
    state.previous = state.camera;
    state.motion.target = (ph_object){0}; // the game may still move it in this tick
    return state;
}

rig_camera *rig_camera_write(ph_world *world, rig_id rig) {
    uint32_t count;
    const uint32_t index = find_state(world, rig, &count);
    const rig_camera state = rig_camera_read(world, rig);
    rig_camera *states = resize_states(world, PH_MAX(count, index + 1));
    states[index] = state;
    return &states[index];
}

ph_camera rig_camera_interpolate(const rig_camera *state, float alpha) {
    return alpha < 1 ? blend_cameras(&state->previous, &state->camera, alpha) : state->camera;
}

void rig_cameras_step(ph_world *world) {
    rig_id rigs[PH_MAX_CAMERAS];
    uint32_t count = list_rigs(world, rigs), count_before;
    get_states(world, &count_before);
    if (count == 0 && count_before == 0) return;
    if (count > PH_MAX_CAMERAS) {
        world_fail(world, "cameras", PH_TOO_BIG,
                   "%u rigs have a view, and only the first %d are drawn", count, PH_MAX_CAMERAS);
        count = PH_MAX_CAMERAS;
    }
    rig_camera stepped[PH_MAX_CAMERAS];
    for (uint32_t i = 0; i < count; i++) {
        stepped[i] = rig_camera_read(world, rigs[i]);
        step_camera(world, &stepped[i]);
    }
    rig_camera *states = resize_states(world, count);
    for (uint32_t i = 0; i < count; i++) states[i] = stepped[i];
}

void rig_cameras_cut_to(ph_world *world, ph_object target) {
    uint32_t count;
    get_states(world, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (ph_object_equal(get_states(world, &count)[i].motion.target, target))
            resize_states(world, count)[i].motion.target = (ph_object){0};
    }
}

// Gives `frame` its own copies of the images and materials, for add_image to change.
static void copy_frame_arrays(camera_presenter *p, const ph_frame *frame) {
    p->images.size = p->materials.size = 0;
    ph_buffer_append(&p->images, frame->images, frame->image_count * sizeof(ph_image));
    ph_buffer_append(&p->materials, frame->materials, frame->material_count * sizeof(ph_material));
}

// Adds an image to `frame`, as the texture of `material`.
static ph_image_id add_image(camera_presenter *p, ph_frame *frame, ph_material_id material) {
    static const ph_image black = {1, 1, (const uint8_t *)"\0\0\0\xff", .digest = 2,
                                   .is_generated = true};
    if (frame->materials != (const ph_material *)p->materials.data) copy_frame_arrays(p, frame);
    ph_buffer_append(&p->images, &black, sizeof black);
    ph_material *materials = (ph_material *)p->materials.data;
    frame->images = (const ph_image *)p->images.data;
    frame->materials = materials;
    return materials[material.id - 1].texture = (ph_image_id){++frame->image_count};
}

void rig_cameras_present(ph_world *world, camera_presenter *presenter, ph_frame *frame) {
    rig_id rigs[PH_MAX_CAMERAS];
    const uint32_t count = list_rigs(world, rigs);
    frame->cameras = presenter->cameras;
    frame->camera_count = PH_MIN(count, PH_MAX_CAMERAS);
    for (uint32_t i = 0; i < frame->camera_count; i++) {
        const rig_camera state = rig_camera_read(world, rigs[i]);
        const ph_rig_view *view = &get_rig(world, rigs[i])->view;
        ph_frame_camera *out = &presenter->cameras[i];
        *out = (ph_frame_camera){.camera = rig_camera_interpolate(&state, frame->alpha),
                                 .area = rig_get_area(world, rigs[i]),
                                 .width = (uint32_t)view->size[0],
                                 .height = (uint32_t)view->size[1],
                                 .hidden_layers = view->hidden_layers};
        if (view->material.id) out->image = add_image(presenter, frame, view->material);
        effects_apply(world, &presenter->effects, &state.motion, frame, &out->camera);
    }
}

ph_camera cameras_find_listener(ph_world *world, ph_vec3 at) {
    rig_id rigs[PH_MAX_CAMERAS];
    ph_frame_camera cameras[PH_MAX_CAMERAS];
    const uint32_t rig_count = list_rigs(world, rigs), count = PH_MIN(rig_count, PH_MAX_CAMERAS);
    for (uint32_t i = 0; i < count; i++) cameras[i].area = rig_get_area(world, rigs[i]);
    ph_camera nearest = ph_world_camera(world);
    if (!cameras_cover_screen(cameras, count)) return nearest;
    float min_distance = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        if (area_is_empty(cameras[i].area)) continue;
        const ph_camera camera = rig_camera_read(world, rigs[i]).camera;
        const float distance = ph_vec3_length(get_listener_offset(&camera, at));
        if (distance < min_distance) nearest = camera;
        min_distance = ph_min(distance, min_distance);
    }
    return nearest;
}
