// The command that gives the scene's camera the free camera's view.
#include "workbench/editing/transform_commands.h"
#include "workbench/workbench_state.h"

static void add_vector_edit(edit_list *edits, const char *key, ph_vec3 value, ph_arena *arena) {
    ARRAY_PUSH(*edits, (ph_edit){"camera", key, vector_value(arena, value)});
}

// Returns the sine of the angle between `a` and `b`.
static float get_sine(ph_vec3 a, ph_vec3 b) {
    return ph_vec3_length(ph_vec3_cross(ph_vec3_normalize(a), ph_vec3_normalize(b)));
}

// Each edit of a batch is validated alone, so no intermediate camera may look at its own position
// or along its `up`.
static void add_pose_edits(edit_list *edits, ph_camera old, const ph_camera *view,
                           ph_arena *arena) {
    const float min_sine = 0.01f, min_distance = 1e-3f;
    const ph_vec3 at = round_position(view->at), look_at = round_position(view->look_at);
    const ph_vec3 old_direction = ph_vec3_sub(old.look_at, old.at);
    if (ph_vec3_distance(at, old.look_at) < min_distance) {
        old.look_at = ph_vec3_add(old.look_at, old_direction);
        add_vector_edit(edits, "look_at", old.look_at, arena);
    }
    const ph_vec3 directions[] = {old_direction, ph_vec3_sub(old.look_at, at),
                                  ph_vec3_sub(look_at, at)};
    // Three directions can be parallel to at most three of these.
    const ph_vec3 ups[] = {old.up, {1, 0, 0}, {0, 0, 1}, {1, 1, 1}, {1, 1, -1}};
    const ph_vec3 *up = ups;
    while (up < ups + PH_COUNT(ups) - 1 &&
           ph_min(get_sine(*up, directions[0]),
                  ph_min(get_sine(*up, directions[1]), get_sine(*up, directions[2]))) < min_sine)
        up++;
    if (up != ups) add_vector_edit(edits, "up", *up, arena);
    add_vector_edit(edits, "at", at, arena);
    add_vector_edit(edits, "look_at", look_at, arena);
    if (!ph_vec3_equal(*up, view->up)) add_vector_edit(edits, "up", view->up, arena);
}

void handle_align_camera(ph_workbench *workbench, command_job *job) {
    if (!ph_workbench_camera_is_free(workbench)) {
        job_reject(job, PH_WRONG_STATE,
                   "the viewport shows the scene's camera; move the view first");
        return;
    }
    const ph_camera old = workbench_get_frame(workbench)->camera;
    const ph_camera view = ph_workbench_camera(workbench);
    edit_list edits = {0};
    add_pose_edits(&edits, old, &view, &job->arena);
    if (view.projection != old.projection) {
        ARRAY_PUSH(edits, (ph_edit){"camera", "projection",
                                    ph_value_text(ph_type_ph_projection.options[view.projection])});
    }
    if (view.projection == PH_ORTHOGRAPHIC && view.height != old.height)
        ARRAY_PUSH(edits, (ph_edit){"camera", "height", ph_value_float(view.height)});
    if (view.projection == PH_PERSPECTIVE && view.fov != old.fov)
        ARRAY_PUSH(edits, (ph_edit){"camera", "fov", ph_value_float(view.fov)});
    if (2 * ph_vec3_distance(view.at, view.look_at) > old.far && view.far > old.far)
        ARRAY_PUSH(edits, (ph_edit){"camera", "far", ph_value_float(ceilf(view.far))});
    workbench_edit(workbench, job, (edit_batch){edits.items, .count = edits.count});
    ARRAY_FREE(edits);
}
