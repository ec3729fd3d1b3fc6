// The command that selects what is wholly inside a rectangle of the viewport.
#include "workbench/workbench_state.h"

typedef struct selection_box {
    ph_mat4 to_clip;
    ph_vec2 min, max; // in normalized device coordinates
} selection_box;

static selection_box read_box(const ph_camera *camera, const ph_value *params) {
    ph_vec2 from = {0}, to = {0};
    ROW_READ(get_value(params, "from"), from);
    ROW_READ(get_value(params, "to"), to);
    const ph_affine view = ph_camera_view(camera);
    const ph_mat4 to_view = ph_mat4_from_affine(&view);
    const ph_mat4 projection =
        ph_camera_projection(camera, (float)get_number_or(params, "aspect", 1));
    return (selection_box){ph_mat4_mul(&projection, &to_view),
                           {2 * ph_min(from.x, to.x) - 1, 1 - 2 * ph_max(from.y, to.y)},
                           {2 * ph_max(from.x, to.x) - 1, 1 - 2 * ph_min(from.y, to.y)}};
}

static bool contains_point(const selection_box *box, ph_vec3 point) {
    const ph_vec4 p = ph_mat4_point(&box->to_clip, point);
    return fabsf(p.z) <= p.w && p.x >= box->min.x * p.w && p.x <= box->max.x * p.w &&
           p.y >= box->min.y * p.w && p.y <= box->max.y * p.w;
}

static bool contains_bounds(const selection_box *box, const ph_affine *pose, ph_bounds bounds) {
    for (int i = 0; i < 8; i++) {
        const ph_vec3 corner = {(i & 1 ? bounds.max : bounds.min).x,
                                (i & 2 ? bounds.max : bounds.min).y,
                                (i & 4 ? bounds.max : bounds.min).z};
        if (!contains_point(box, ph_affine_point(pose, corner))) return false;
    }
    return true;
}

// An object without a mesh counts as its origin. That includes empty slots, which the request
// skips.
static ph_value list_enclosed_slots(const selection_box *box, const ph_frame *frame,
                                    ph_arena *arena) {
    value_list slots = {0};
    const ph_affine *pose;
    const ph_look *look;
    for (uint32_t slot = 0; frame_read_slot(frame, slot, &pose, &look); slot++) {
        const ph_bounds bounds =
            look->mesh.id ? frame->meshes[look->mesh.id - 1].bounds : (ph_bounds){0};
        if (!look->hidden && !look->concealed && contains_bounds(box, pose, bounds))
            ARRAY_PUSH(slots, count_value(slot));
    }
    return list_finish(&slots, arena);
}

static ph_value list_enclosed_lights(const selection_box *box, const ph_frame *frame,
                                     ph_arena *arena) {
    value_list positions = {0};
    for (uint32_t i = 0; i < frame->light_count; i++) {
        if (contains_point(box, frame->lights[i].position))
            ARRAY_PUSH(positions, ROW_VALUE(arena, frame->lights[i].position));
    }
    return list_finish(&positions, arena);
}

static void select_enclosed(ph_workbench *workbench, command_job *job, ph_value result) {
    ph_value targets = get_array(&result, "");
    for (uint32_t i = 0; i < targets.count; i++) {
        if (targets.items[i].kind != PH_VALUE_TEXT) targets.count = 0;
    }
    selection_change(&workbench->selection, get_text(&job->params, "mode"), targets, &job->arena);
    handle_selection(workbench, job);
}

void handle_select_box(ph_workbench *workbench, command_job *job) {
    const ph_frame *frame = workbench_get_frame(workbench);
    const ph_camera camera = ph_workbench_camera(workbench);
    const selection_box box = read_box(&camera, &job->params);
    const ph_value lights = viewport_shows_lights(workbench)
                                ? list_enclosed_lights(&box, frame, &job->arena)
                                : (ph_value){0};
    const ph_value params =
        TABLE(&job->arena, MEMBER("slots", list_enclosed_slots(&box, frame, &job->arena)),
              MEMBER("lights", lights));
    play_request(workbench, job, &(host_request){REQUEST_IDENTIFY_ALL, .params = params},
                 select_enclosed);
}
