// Commands that transform and reparent targets in world space.
#include "workbench/editing/transform_commands.h"

#include "base/target_syntax.h"
#include "workbench/workbench_state.h"

static float round_component(float before, float after) {
    if (fabs((double)(after - before)) < ROUNDING_STEP / 2) return before;
    return (float)(round((double)after / ROUNDING_STEP) * ROUNDING_STEP) + 0; // adding 0 avoids -0
}

ph_vec3 round_position(ph_vec3 position) {
    return ph_v3(round_component(0, position.x), round_component(0, position.y),
                 round_component(0, position.z));
}

static ph_value round_vector(ph_arena *arena, ph_vec3 before, ph_vec3 after) {
    return vector_value(arena, ph_v3(round_component(before.x, after.x),
                                     round_component(before.y, after.y),
                                     round_component(before.z, after.z)));
}

// Frees `edits`.
static void send_edits(ph_workbench *workbench, command_job *job, edit_list *edits,
                       uint32_t transient_count) {
    workbench_edit(workbench, job,
                   (edit_batch){edits->items, edits->count, transient_count,
                                .merges = get_bool(&job->params, "continues")});
    ARRAY_FREE(*edits);
}

// transform

typedef struct motion {
    ph_vec3 move, axis, scale, pivot;
    float degrees;
    bool moves, rotates, scales;
} motion;

static motion read_motion(const ph_value *params) {
    motion m = {.scale = {1, 1, 1},
                .degrees = (float)fmod(get_number_or(params, "degrees", 0), 360),
                .rotates = get_value(params, "degrees").kind != PH_VALUE_NONE};
    m.moves = ROW_READ(get_value(params, "move"), m.move);
    m.scales = ROW_READ(get_value(params, "scale"), m.scale);
    ROW_READ(get_value(params, "axis"), m.axis);
    return m;
}

static void add_motion(edit_list *edits, const char *target, const drag_start_row *start,
                       const motion *m, ph_arena *arena) {
    const bool is_light = parse_light_target(target);
    const ph_affine to_local = ph_affine_inverse(&start->parent);
    const ph_vec3 from_pivot = ph_vec3_sub(ph_affine_position(&start->pose), m->pivot);
    const ph_vec3 orbit_offset =
        ph_vec3_sub(ph_quat_rotate(ph_quat_about(m->axis, m->degrees), from_pivot), from_pivot);
    const ph_vec3 at =
        ph_vec3_add(start->at, ph_affine_direction(&to_local, ph_vec3_add(m->move, orbit_offset)));
    if (m->moves || (m->rotates && ph_vec3_length(from_pivot) > 0))
        ARRAY_PUSH(*edits, (ph_edit){target, is_light ? "position" : "at",
                                     round_vector(arena, start->at, at)});
    const ph_quat rotation = ph_quat_about(ph_affine_direction(&to_local, m->axis), m->degrees);
    if (m->rotates && ph_vec3_length(start->direction) > 0)
        ARRAY_PUSH(*edits, (ph_edit){target, "direction",
                                     round_vector(arena, start->direction,
                                                  ph_quat_rotate(rotation, start->direction))});
    if (m->rotates && !is_light) {
        const ph_vec3 angles =
            m->degrees == 0
                ? start->rotate
                : ph_quat_to_angles(ph_quat_mul(rotation, ph_quat_from_angles(start->rotate)));
        ARRAY_PUSH(*edits, (ph_edit){target, "rotate", round_vector(arena, start->rotate, angles)});
    }
    if (m->scales && !is_light)
        ARRAY_PUSH(*edits, (ph_edit){target, "scale",
                                     round_vector(arena, start->scale,
                                                  ph_vec3_mul(start->scale, m->scale))});
}

void transform_add_translation(edit_list *edits, const char *target, const drag_start_row *start,
                               ph_vec3 offset, ph_arena *arena) {
    if ((double)ph_vec3_length(offset) < ROUNDING_STEP) return;
    add_motion(edits, target, start, &(motion){.move = offset, .axis = PH_UP, .moves = true},
               arena);
}

static void move_dragged(ph_workbench *workbench, command_job *job) {
    const ph_value *start_poses = &workbench->viewport.drag.start_poses;
    const ph_value start_rows = get_array(start_poses, "grips");
    motion m = read_motion(&job->params);
    if (start_rows.count == 0) {
        job_reject(job, PH_MISSING, "select an object or a light to move");
        return;
    }
    ph_affine pivot = PH_AFFINE_IDENTITY;
    ROW_READ(get_value(start_poses, "pivot"), pivot);
    m.pivot = ph_affine_position(&pivot);
    edit_list edits = {0};
    ARRAY(const char *) dynamic_bodies = {0};
    for (const ph_value *item = start_rows.items; item != start_rows.items + start_rows.count;
         item++) {
        drag_start_row start;
        if (!ROW_READ(get_value(item, "row"), start)) continue;
        add_motion(&edits, get_text(item, "target"), &start, &m, &job->arena);
        if (start.is_dynamic != 0) ARRAY_PUSH(dynamic_bodies, get_text(item, "target"));
    }
    // Zero the velocities of a dragged body, or it would accelerate.
    const ph_value zero = vector_value(&job->arena, (ph_vec3){0});
    for (uint32_t i = 0; i < dynamic_bodies.count; i++) {
        ARRAY_PUSH(edits, (ph_edit){dynamic_bodies.items[i], "body.velocity", zero});
        ARRAY_PUSH(edits, (ph_edit){dynamic_bodies.items[i], "body.spin", zero});
    }
    send_edits(workbench, job, &edits, 2 * dynamic_bodies.count);
    ARRAY_FREE(dynamic_bodies);
}

static void on_drag_started(ph_workbench *workbench, command_job *job, ph_value result) {
    dragged_targets *drag = &workbench->viewport.drag;
    ph_arena_reset(&drag->arena);
    drag->start_poses = ph_value_copy(&drag->arena, &result);
    drag->session = workbench->status.session;
    move_dragged(workbench, job);
}

void handle_transform(ph_workbench *workbench, command_job *job) {
    const dragged_targets *drag = &workbench->viewport.drag;
    if (!get_bool(&job->params, "continues")) {
        const ph_member targets =
            MEMBER("targets", selection_to_value(&workbench->selection, &job->arena));
        play_request(workbench, job,
                     &(host_request){REQUEST_DRAG_START, .params = ph_value_table(&targets, 1)},
                     on_drag_started);
    } else if (drag->start_poses.kind != PH_VALUE_NONE &&
               drag->session == workbench->status.session) {
        move_dragged(workbench, job);
    } else {
        job_reject(job, PH_WRONG_STATE, "there is no transform to continue");
    }
}

// reparent

static void add_if_changed(edit_list *edits, ph_edit edit, ph_vec3 before, ph_vec3 after,
                           ph_arena *arena) {
    const ph_value old = vector_value(arena, before);
    edit.value = round_vector(arena, before, after);
    if (!ph_value_equal(&old, &edit.value)) ARRAY_PUSH(*edits, edit);
}

static void apply_reparent(ph_workbench *workbench, command_job *job, ph_value result) {
    const ph_value result_copy = ph_value_copy(&job->arena, &result),
                   start_rows = get_array(&result_copy, "grips");
    ph_affine parent_pose = PH_AFFINE_IDENTITY;
    ROW_READ(get_value(&result_copy, "adopter"), parent_pose);
    const ph_affine to_local = ph_affine_inverse(&parent_pose);
    edit_list edits = {0};
    for (const ph_value *item = start_rows.items; item != start_rows.items + start_rows.count;
         item++) {
        const char *target = get_text(item, "target");
        drag_start_row start;
        if (!parse_object_target(target) || !ROW_READ(get_value(item, "row"), start)) continue;
        const ph_affine local = ph_affine_mul(&to_local, &start.pose);
        const ph_transform transform = ph_affine_to_transform(&local);
        const bool has_rotated =
            fabsf(ph_quat_dot(transform.rotation, ph_quat_from_angles(start.rotate))) < 1 - 1e-7f;
        ARRAY_PUSH(edits, (ph_edit){target, "parent", get_value(&job->params, "parent")});
        add_if_changed(&edits, (ph_edit){.target = target, .key = "at"}, start.at, transform.at,
                       &job->arena);
        add_if_changed(&edits, (ph_edit){.target = target, .key = "rotate"}, start.rotate,
                       has_rotated ? ph_quat_to_angles(transform.rotation) : start.rotate,
                       &job->arena);
        add_if_changed(&edits, (ph_edit){.target = target, .key = "scale"}, start.scale,
                       transform.scale, &job->arena);
    }
    if (edits.count == 0) {
        job_reject(job, PH_UNKNOWN_NAME, "none of the targets is an object");
    } else {
        send_edits(workbench, job, &edits, 0);
    }
}

void handle_reparent(ph_workbench *workbench, command_job *job) {
    play_request(workbench, job, &(host_request){REQUEST_DRAG_START, .params = job->params},
                 apply_reparent);
}
